import fc from "fast-check";
import { expect, test } from "vitest";
import { indexOfString } from "../../../shared/engine/dataset/strings.ts";
import { QueryError } from "../../../shared/engine/errors.ts";
import { SIMILARITY_NAMES } from "../../../shared/engine/methods/lists/measures.ts";
import { recommend } from "../../../shared/engine/recommend.ts";
import { distanceMeters } from "../../../shared/math/geography.ts";
import {
  CATEGORIES,
  cityFacts,
  listFact,
  listsIn,
  modelOf,
  placeFact,
  placesIn,
  profilesIn,
  ratingsIn,
  userFact,
} from "../../support/cities.ts";

const optional = (fields) => fc.record(fields, { requiredKeys: [] });
const rarely = (arbitrary) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });

/** Each rule with the hours in which it is open in the made-up cities' winter, two hours ahead of UTC. */
const OPEN_HOURS = new Map([
  ["09:00-17:00", (hour) => hour >= 9 && hour < 17],
  ["20:00-03:00", (hour) => hour >= 20 || hour < 3],
  ["ask inside", () => null],
  [null, () => null],
]);
const scalar = fc.constantFrom("a", "b", -1.5, 0, 2, 10, true, false);
const details = fc.record({
  kind: fc.constantFrom("cafe", "museum", "hotel"),
  openingHours: fc.constantFrom(...OPEN_HOURS.keys()),
  attributes: optional({ x: scalar, xy: fc.oneof(scalar, fc.subarray(["a", "b"])) }),
});
const detailedCities = fc
  .tuple(cityFacts, fc.array(details, { minLength: 24, maxLength: 24 }))
  .map(([facts, more]) =>
    facts.map((fact, i) => (fact.place ? placeFact(fact.place.id, { ...fact.place, ...more[i] }) : fact)),
  );

const bound = fc.constantFrom(-2, -1.5, 0, 2, 9);
const condition = fc.oneof(scalar, fc.array(scalar, { maxLength: 4 }), optional({ min: bound, max: bound }));

function meets(value, wanted) {
  if (Array.isArray(value)) return value.some((each) => meets(each, wanted));
  if (typeof wanted !== "object" || Array.isArray(wanted)) return [wanted].flat().includes(value);
  return typeof value === "number" && value >= (wanted.min ?? -Infinity) && value <= (wanted.max ?? Infinity);
}

function questionsAbout(facts) {
  const someIds = fc.subarray([...placesIn(facts).map((place) => place.id), "no-such-place"]);
  const profiles = [...profilesIn(facts), userFact("newcomer", [placesIn(facts)[0].id]).profile];
  const profile = fc.constantFrom(...profiles);
  const hasVisits = profilesIn(facts).some((user) => user.visits.size > 0);
  const method = fc.oneof(
    optional({ profile, ratings: ratingsIn(facts), method: fc.constantFrom("auto", "popular") }),
    fc.record({
      method: fc.constant("lists"),
      profile: rarely(profile),
      ratings: ratingsIn(facts),
      similarity: fc.constantFrom(...SIMILARITY_NAMES),
      order: fc.constantFrom("best", "best", "worst"),
    }),
    fc.record({
      method: fc.constant(hasVisits ? "neighbours" : "auto"),
      profile,
      strategy: fc.constant("all"),
    }),
  );
  const filters = fc.record({
    near: rarely(fc.record({ lat: fc.constant(40.62), lon: fc.constant(22.92), radiusMeters: fc.nat(3000) })),
    bbox: rarely(fc.constant([22.905, 40.6, 22.94, 40.63])),
    categories: rarely(fc.subarray([...CATEGORIES, "BAR"], { minLength: 1 })),
    allCategories: rarely(fc.subarray(CATEGORIES, { maxLength: 1 })),
    excludeCategories: rarely(fc.subarray(CATEGORIES, { maxLength: 2 })),
    kinds: rarely(fc.subarray(["cafe", "museum", "hotel"], { minLength: 1 })),
    where: rarely(optional({ x: condition, xy: condition })),
    openAt: rarely(fc.nat(47).map((hour) => Date.UTC(2027, 0, 3, hour))),
    unknownHours: fc.constantFrom(undefined, "keep"),
    exclude: rarely(someIds),
    candidates: rarely(someIds),
    includeSeen: rarely(fc.boolean()),
    limit: fc.integer({ min: 1, max: 12 }),
  });
  const context = optional({ hidden: someIds.map((ids) => new Set(ids.slice(0, 4))) });
  return fc.array(fc.record({ method, filters, context }), { minLength: 8, maxLength: 8 });
}

/** Runs a check on many questions about many cities, giving it the eligible items in their unfiltered order. */
function forAllQuestions(check) {
  const cases = detailedCities.chain((facts) => fc.tuple(fc.constant(facts), questionsAbout(facts)));
  const property = fc.asyncProperty(cases, async ([facts, questions]) => {
    const model = await modelOf(facts);
    for (const { method: asked, filters, context } of questions) {
      // Above 0, chains and filtered errands bend the order: test/engine/auto/reranking.test.ts has those rules.
      const method = { ...asked, novelty: 0 };
      const isAuto = (method.method ?? "auto") === "auto";
      const own = listsIn(facts).filter(({ ownerId }) => isAuto && ownerId === method.profile?.id);
      const query = { ...method, ...filters, saved: own.flatMap(({ placeIds }) => placeIds) };
      const everything = recommend(
        model,
        { ...method, includeSeen: true, limit: 100 },
        { hidden: new Set() },
      ).items;
      const byId = new Map(placesIn(facts).map((place) => [place.id, place]));
      const eligible = everything.filter(
        (item) =>
          isEligible(byId.get(item.placeId), query, context) &&
          hasDetails(byId.get(item.placeId), query, model),
      );
      const ask = (more = {}) => recommend(model, { ...query, ...more }, context);
      check({ facts, model, query, context, everything, eligible, ask, byId });
    }
  });
  return fc.assert(property, { numRuns: 40, endOnFailure: true });
}

const isClosed = (place, { hidden }) => (hidden ? hidden.has(place.id) : place.closed);

const isOwn = (id, { profile, ratings, saved }) =>
  saved?.includes(id) ||
  ratings?.has(id) ||
  profile?.ratings.has(id) ||
  profile?.visits.has(id) ||
  profile?.tips.some((tip) => tip.placeId === id);

function isEligible(place, query, context) {
  const { near, bbox, categories, exclude, candidates } = query;
  const { id, lat, lon } = place;
  if (isClosed(place, context) || exclude?.includes(id) || candidates?.includes(id) === false) return false;
  if (!query.includeSeen && isOwn(id, query)) return false;
  if ((near || bbox) && lat === null) return false;
  if (near && distanceMeters(near.lat, near.lon, lat, lon) > near.radiusMeters) return false;
  if (bbox && (lon < bbox[0] || lat < bbox[1] || lon > bbox[2] || lat > bbox[3])) return false;
  return (
    !categories ||
    categories.some((name) => place.categories.some((own) => own.toLowerCase() === name.toLowerCase()))
  );
}

function hasDetails(place, query, { timeZone }) {
  const { allCategories = [], excludeCategories = [], kinds, where = {}, openAt, unknownHours } = query;
  const has = (name) => place.categories.some((own) => own.toLowerCase() === name.toLowerCase());
  if (!allCategories.every(has) || excludeCategories.some(has) || kinds?.includes(place.kind) === false)
    return false;
  if (!Object.entries(where).every(([name, wanted]) => meets(place.attributes[name], wanted))) return false;
  if (openAt === undefined) return true;
  const open = timeZone && OPEN_HOURS.get(place.openingHours)((new Date(openAt).getUTCHours() + 2) % 24);
  return open ?? unknownHours === "keep";
}

const ranking = (items) => items.map(({ placeId, score, source }) => ({ placeId, score, source }));
const ids = (items) => items.map((item) => item.placeId);

function byPopularity(facts, model) {
  const prior = (id) => model.content.prior[indexOfString(model.places.ids, id)];
  const users = (id) => profilesIn(facts).filter((profile) => isOwn(id, { profile })).length;
  const lists = (id) => listsIn(facts).filter((list) => list.placeIds.includes(id)).length;
  return placesIn(facts)
    .map((place) => place.id)
    .sort((a, b) => users(b) - users(a) || lists(b) - lists(a) || prior(b) - prior(a) || (a < b ? -1 : 1));
}

test("scores are finite and in order, and places without one follow by popularity", () =>
  forAllQuestions(({ facts, model, query, everything }) => {
    const scored = everything.filter((item) => item.score !== null);
    const sign = query.order === "worst" ? -1 : 1;
    expect(scored.every((item) => Number.isFinite(item.score))).toBe(true);
    expect(everything.slice(0, scored.length)).toEqual(scored.toSorted((a, b) => sign * (b.score - a.score)));
    const floored = recommend(
      model,
      { method: "popular", limit: 100, includeSeen: true },
      { privacyFloor: true, hidden: new Set() },
    );
    const fill = (query.method ?? "auto") === "auto" ? ids(floored.items) : byPopularity(facts, model);
    if (query.method === "popular") expect(ids(everything)).toEqual(byPopularity(facts, model));
    if (query.method === "lists") {
      expect(scored).toEqual(
        scored.toSorted((a, b) => sign * (b.score - a.score) || (a.placeId < b.placeId ? -1 : 1)),
      );
    }
    const unscored = query.order === "worst" ? [] : fill.filter((id) => !ids(scored).includes(id));
    expect(ranking(everything.slice(scored.length))).toEqual(
      unscored.map((placeId) => ({ placeId, score: null, source: "popular" })),
    );
  }));

test("filters and reranking cut the one ranking, and change no score", () =>
  forAllQuestions(({ query, eligible, ask }) => {
    const answer = ask();
    expect(ranking(answer.items)).toEqual(ranking(eligible.slice(0, query.limit)));
    expect(answer.nextCursor !== null).toBe(eligible.length > query.limit);
    const namesUnknown = [...(query.exclude ?? []), ...(query.candidates ?? [])].includes("no-such-place");
    expect(answer.unknownPlaces).toEqual(namesUnknown ? ["no-such-place"] : []);
  }));

test("reasons are the profile's own open places", () =>
  forAllQuestions(({ query, context, ask, byId }) => {
    for (const item of ask().items) {
      const fit = ({ placeId, contribution }) =>
        isOwn(placeId, query) && !isClosed(byId.get(placeId), context) && Number.isFinite(contribution);
      expect(item.because.filter(fit)).toEqual(item.because);
    }
  }));

test("pages hold every eligible place once, with or without a cap per category", () =>
  forAllQuestions(({ query, eligible, ask }) => {
    for (const maxPerCategory of [undefined, 1]) {
      const served = [];
      let cursor;
      do {
        const page = ask({ cursor, maxPerCategory });
        expect(page.items.length).toBe(Math.min(query.limit, eligible.length - served.length));
        served.push(...ids(page.items));
        cursor = page.nextCursor;
      } while (cursor);
      if (maxPerCategory) expect(served.sort()).toEqual(ids(eligible).sort());
      else expect(served).toEqual(ids(eligible));
    }
  }));

test("maxPerCategory demotes a category's later places, and drops none", () =>
  forAllQuestions(({ query, eligible, ask }) => {
    const main = (item) => item.categories[0]?.toLowerCase();
    const isOver = (item, i) =>
      main(item) && eligible.slice(0, i).filter((other) => main(other) === main(item)).length >= 2;
    const page = [...eligible.filter((item, i) => !isOver(item, i)), ...eligible.filter(isOver)].slice(
      0,
      query.limit,
    );
    page.sort((a, b) => Number(a.score === null) - Number(b.score === null));
    expect(ranking(ask({ maxPerCategory: 2 }).items)).toEqual(ranking(page));
  }));

const street = (length, step) => [
  ...Array.from({ length }, (_, i) => placeFact(`p${i}`)),
  ...Array.from({ length }, (_, i) => listFact(`l${i}`, ["p0", `p${i}`, `p${(i * step) % length}`])),
];
const ratings = new Map([["p3", 5]]);

test("a cursor continues on another model and after a new rating, with no repeat and no gap", async () => {
  const [before, after] = [await modelOf(street(30, 2)), await modelOf(street(40, 7))];
  const { profile } = userFact("u", ["p3"]);
  const first = recommend(before, { method: "lists", profile });
  const changed = { ...profile, ratings: new Map([["p3", 1]]) };
  const rest = recommend(after, { method: "lists", profile: changed, cursor: first.nextCursor, limit: 100 });
  const expected = Array.from({ length: 40 }, (_, i) => `p${i}`).filter((id) => id !== "p3");
  expect([...ids(first.items), ...ids(rest.items)].sort()).toEqual(expected.sort());
});

test("paging ends at a depth of 1,000, with a cursor that still fits a URL", async () => {
  const model = await modelOf(Array.from({ length: 1200 }, (_, i) => placeFact(`p${i}`)));
  const served = new Set();
  for (let cursor; cursor !== null; ) {
    expect(cursor?.length ?? 0).toBeLessThan(7000);
    const page = recommend(model, { cursor, limit: 100 });
    for (const id of ids(page.items)) served.add(id);
    cursor = page.nextCursor;
  }
  expect(served.size).toBe(1000);
});

test("refuses a cursor from another request, a damaged cursor, and what no method can do, by field", async () => {
  const model = await modelOf(street(30, 2));
  const cursor = recommend(model, { ratings }).nextCursor;
  const refusals = [
    ["cursor", { cursor, ratings: new Map([["p4", 5]]) }],
    ["cursor", { cursor, ratings, method: "lists" }],
    ["cursor", { cursor, ratings, categories: ["bar"] }],
    ["cursor", { cursor: cursor.slice(0, 40), ratings }],
    ["cursor", { cursor: "", ratings }],
    ["order", { order: "worst" }],
    ["userId", { method: "neighbours", ratings }],
    ["limit", { limit: 101 }],
    ["ratings", { ratings: new Map([["p3", NaN]]) }],
  ];
  for (const [field, query] of refusals) {
    expect(() => recommend(model, query)).toThrow(
      expect.objectContaining({ constructor: QueryError, field }),
    );
  }
});

test("a city with no places answers with nothing, and lists what it doesn't know", async () => {
  expect(recommend(await modelOf([]), { ratings })).toEqual({
    method: "auto",
    items: [],
    nextCursor: null,
    unknownPlaces: ["p3"],
  });
});
