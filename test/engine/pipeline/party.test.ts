import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { recommend } from "../../../shared/engine/recommend.ts";
import { listFact, modelOf, placeFact, userFact } from "../../support/cities.ts";

const many = (count, category, fields = (_i) => ({})) =>
  Array.from({ length: count }, (_, i) =>
    placeFact(`${category}${i}`, {
      name: `${category} ${"abcdefghijklmnop"[i]}`,
      categories: [category],
      likes: 100 - i,
      ...fields(i),
    }),
  );
const places = [
  ...many(14, "museum", (i) => ({
    likes: 5_000 - i,
    attributes: [{ wheelchair: "no" }, {}, { wheelchair: "yes" }][i % 3],
  })),
  ...many(12, "park"),
  ...many(12, "bar", (i) => ({ attributes: { price: 1 + (i % 4) } })),
  ...many(9, "restaurant", (i) => ({
    rating: 1 + i / 2,
    attributes: [{ "diet:vegan": "no" }, {}, { "diet:vegan": "yes", cuisine: "pizza" }][i % 3],
  })),
  placeFact("zoo", { name: "City Zoo", categories: ["zoo"], boost: 2 }),
  placeFact("adults", { name: "Museum of Sex", categories: ["museum"], likes: 9_000 }),
  placeFact("casino", { name: "The Wheel", categories: ["casino"] }),
];
const allIds = places.map(({ place }) => place.id);
let model;
beforeAll(async () => {
  const regulars = ["ann", "bob", "cat"].map((id) => userFact(id, allIds));
  model = await modelOf([...places, listFact("all", allIds), ...regulars]);
});

const mapOf = (object) => new Map(Object.entries(object));
const itemsFor = (query) => recommend(model, query).items;
const idsFor = (query) => itemsFor({ limit: 100, ...query }).map(({ placeId }) => placeId);
const countOf = (items, kind) => items.filter((item) => item.kind === kind).length;

describe.each(["auto", "lists", "neighbours", "popular"])("party with %s", (method) => {
  const { profile } = userFact("dan", ["park0", "park1"]);
  const asked = method === "neighbours" ? { method, profile } : { method, ratings: mapOf({ park0: 5 }) };

  test("drops what is known not to suit, and only of the kinds that it applies to", () => {
    const party = { wheelchair: true, diet: ["vegan"], maxPrice: 2 };
    const left = idsFor({ ...asked, party });
    expect(
      idsFor(asked)
        .filter((id) => !left.includes(id))
        .sort(),
    ).toEqual(
      [
        ...[0, 3, 6, 9, 12].map((i) => `museum${i}`),
        ...[0, 3, 6].map((i) => `restaurant${i}`),
        ...[2, 3, 6, 7, 10, 11].map((i) => `bar${i}`),
      ].sort(),
    );
    expect(countOf(itemsFor({ ...asked, limit: 100, party: { children: true } }), "bar")).toBe(0);
  });

  test("puts what is known to suit first", () => {
    const first = idsFor({ ...asked, kinds: ["restaurant"], party: { diet: ["vegetarian"] }, limit: 3 });
    expect(first.sort()).toEqual(["restaurant2", "restaurant5", "restaurant8"]);
  });

  test("a place for adults only needs asking for", () => {
    expect(idsFor(asked).filter((id) => id === "adults" || id === "casino")).toEqual([]);
    expect(idsFor({ ...asked, kinds: ["museum"] })).not.toContain("adults");
    expect(idsFor({ ...asked, kinds: ["casino"] })).toEqual(["casino"]);
    expect(idsFor({ ...asked, candidates: ["adults"] })).toEqual(["adults"]);
    expect(idsFor({ ...asked, kinds: ["casino"], party: { children: true } })).toEqual([]);
  });
});

describe("people", () => {
  test("one who hates museums gets a share, and the other's museums neither lead nor vanish", () => {
    const items = itemsFor({
      people: [{ interests: mapOf({ museum: 5 }) }, { interests: mapOf({ museum: 1, bar: 5 }) }],
    });
    expect(countOf(items.slice(0, 3), "museum")).toBe(0);
    expect([1, 2]).toContain(countOf(items, "museum"));
    expect(countOf(items, "bar")).toBeGreaterThanOrEqual(4);
    for (const { kind, suits } of items) {
      if (kind === "museum") expect(suits).toEqual([0]);
      if (kind === "bar") expect(suits).toContain(1);
    }
  });

  test("each taste gets its share, however popular", () => {
    const people = ["museum", "park", "bar"].map((kind) => ({ interests: mapOf({ [kind]: 5 }) }));
    const items = itemsFor({ people, limit: 9 });
    expect(["museum", "park", "bar"].map((kind) => countOf(items, kind))).toEqual([3, 3, 3]);
  });

  test("pages join into the one long answer, without anybody's own places", () => {
    const rated = (names) =>
      fc.dictionary(fc.constantFrom(...names), fc.constantFrom(1, 2, 4, 5), { maxKeys: 3 }).map(mapOf);
    const person = fc.record({ interests: rated(["museum", "park", "bar"]), ratings: rated(allIds) });
    const people = fc.array(person, { minLength: 2, maxLength: 4 });
    fc.assert(
      fc.property(people, fc.constantFrom("auto", "popular"), (people, method) => {
        const paged = [];
        let cursor;
        do {
          const page = recommend(model, { people, method, limit: 7, cursor });
          paged.push(...page.items.map(({ placeId }) => placeId));
          cursor = page.nextCursor;
        } while (cursor);
        const whole = idsFor({ people, method });
        expect(paged.slice(0, 14)).toEqual(whole.slice(0, 14));
        expect(paged.toSorted()).toEqual(whole.toSorted());
        expect(paged.filter((id) => people.some(({ ratings }) => ratings.has(id)))).toEqual([]);
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test("takes 2 to 8", () => {
    for (const length of [1, 9]) expect(() => itemsFor({ people: Array(length).fill({}) })).toThrow("2 to 8");
  });
});

test("filters on kind, taste, rating, price and being indoors", () => {
  expect(idsFor({ excludeKinds: ["museum", "park", "bar", "restaurant"] })).toEqual(["zoo"]);
  expect(idsFor({ minRating: 4.5 }).sort()).toEqual(["restaurant7", "restaurant8"]);
  expect(idsFor({ minPrice: 4 }).sort()).toEqual(["bar11", "bar3", "bar7"]);
  expect(idsFor({ tastes: ["Pizza"] }).sort()).toEqual(["restaurant2", "restaurant5", "restaurant8"]);
  expect(idsFor({ kinds: ["restaurant"], excludeTastes: ["pizza"] })).toHaveLength(6);
  expect(new Set(itemsFor({ indoors: false, limit: 100 }).map(({ kind }) => kind))).toEqual(
    new Set(["park", "zoo"]),
  );
});

test("items have their rating and likes, and say when a boost raised them", () => {
  const items = itemsFor({ limit: 100 });
  expect(items.find(({ placeId }) => placeId === "restaurant8")).toMatchObject({ rating: 5, likes: 92 });
  expect(items.filter(({ boosted }) => boosted).map(({ placeId }) => placeId)).toEqual(["zoo"]);
  expect(itemsFor({ limit: 100, method: "popular" }).some(({ boosted }) => boosted)).toBe(false);
});
