import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { historyFromProfile } from "../../../shared/engine/dataset/user-history.ts";
import { recommend, starterPlaces } from "../../../shared/engine/index.ts";
import { scorePlaces } from "../../../shared/engine/methods/methods.ts";
import { rankPlaces } from "../../../shared/engine/pipeline/rank.ts";
import { range } from "../../../shared/math/sparse.ts";
import { modelOf, placeFact, placesIn, rating, userFact } from "../../support/cities.ts";
import { at, CENTRE, cityFacts } from "./named-city.ts";
import { idsOf, placesOf, rated, scoresOf, themeOf } from "./towns.ts";

const unfitted = (facts) => modelOf(facts, { methods: [] });
const BOOSTS = { "park-59": 900, "museum-1": 2, "square-0": 0 };
const busy = await unfitted(cityFacts());
const quiet = await unfitted(cityFacts({ users: 0 }));
const boosted = await unfitted(cityFacts({ fieldsOf: (id) => ({ boost: BOOSTS[id] ?? 1 }) }));
const IDS = placesIn(cityFacts({ users: 0 })).map(({ id }) => id);

const sortsOf = (model, query) => idsOf(model, query).map(themeOf);
const countOf = (sorts, sort) => sorts.filter((each) => each === sort).length;
const interests = (wishes) => new Map(Object.entries(wishes));
function allPages(model, query) {
  const items = [];
  for (let cursor; cursor !== null; ) {
    const page = recommend(model, { limit: 100, ...query, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

describe.each([
  ["activity", busy],
  ["no activity", quiet],
])("a city with %s", (_, model) => {
  test.each(["museum", "thai", "jazz"])("three liked places give more of their sort: %s", (sort) =>
    expect(countOf(sortsOf(model, { ratings: rated(placesOf(sort, 3)) }), sort)).toBeGreaterThanOrEqual(7),
  );

  test("the mix of sorts follows the profile's", () => {
    const sorts = sortsOf(model, {
      ratings: rated([...placesOf("museum", 4), ...placesOf("jazz", 2)]),
      limit: 12,
    });
    expect(countOf(sorts, "jazz")).toBeGreaterThanOrEqual(2);
    expect(countOf(sorts, "museum")).toBeGreaterThanOrEqual(countOf(sorts, "jazz"));
  });

  test("errands, nameless places and further branches come last, with a profile or without", () => {
    for (const query of [{}, { profile: userFact("new", ["airport-0", "hotel-1", "park-2"]).profile }]) {
      const sorts = allPages(model, query).map(({ placeId }) => themeOf(placeId));
      const firstOfLast = sorts.findIndex((sort) => ["airport", "hotel", "nameless"].includes(sort));
      expect(countOf(sorts.slice(0, firstOfLast), "chain")).toBe(1);
      // Places near the airports are errands too, so this is not every other place.
      expect(firstOfLast).toBeGreaterThan(400);
    }
  });

  test("a liked place's branches don't come back", () =>
    expect(sortsOf(model, { ratings: rated(["chain-0"]), limit: 100 })).not.toContain("chain"));

  test("a rating, an interest or a filter asks for errands", () => {
    const asks = [{ ratings: rated(["hotel-0"]) }, { interests: interests({ hotel: 5 }) }];
    for (const query of [...asks, { kinds: ["hotel", "nightclub"], limit: 60 }])
      expect(sortsOf(model, query)).toContain("hotel");
  });

  test("interests raise and lower kinds and finer tastes, and those sent win over the stored", () => {
    const profile = userFact("new", [], { interests: interests({ Thai: 5, museum: 5 }) }).profile;
    expect(new Set(sortsOf(model, { profile, limit: 6 }))).toEqual(new Set(["thai", "museum"]));
    expect(sortsOf(model, { profile, interests: interests({ museum: 1 }), limit: 100 })).not.toContain(
      "museum",
    );
  });

  test("with `at`, answers are near and suit the hour", () => {
    const wishes = interests({ nightclub: 5, cafe: 5 });
    const [morning, night] = [9, 23].map((hour) =>
      sortsOf(model, { interests: wishes, at: at(hour), limit: 5 }),
    );
    expect(morning).not.toContain("nightclub");
    expect(night).not.toContain("cafe");
    expect(night).toContain("nightclub");
    const { items } = recommend(model, { at: CENTRE, near: CENTRE, limit: 5 });
    for (const { distanceMeters } of items) expect(distanceMeters).toBeLessThan(1_000);
  });

  test("a filter that reaches far from the profile still gives its taste", () => {
    const sorts = sortsOf(model, {
      ratings: rated(placesOf("jazz", 3)),
      bbox: [22.9, 40.6, 22.92, 40.62],
      limit: 5,
    });
    expect(countOf(sorts, "jazz")).toBeGreaterThanOrEqual(4);
  });

  test("starter places are of many sorts, and no errands", () => {
    const sorts = starterPlaces(model, { limit: 6 }).map(({ placeId }) => themeOf(placeId));
    expect(new Set(sorts).size).toBeGreaterThanOrEqual(3);
    for (const errand of ["airport", "hotel"]) expect(sorts).not.toContain(errand);
  });
});

test("liked places whose names say nothing don't drown the taste of one that does", async () => {
  const unknown = { "jazz-1": "Zorbu", "jazz-2": "Quellin" };
  const model = await unfitted(cityFacts({ fieldsOf: (id) => (unknown[id] ? { name: unknown[id] } : {}) }));
  expect(countOf(sortsOf(model, { ratings: rated(placesOf("jazz", 3)) }), "jazz")).toBeGreaterThanOrEqual(4);
});

test("known opening hours outweigh the kind's usual ones", async () => {
  const hours = { "museum-0": "18:00-22:00", "museum-1": "08:00-12:00" };
  const model = await unfitted(
    cityFacts({ users: 0, fieldsOf: (id) => ({ openingHours: hours[id] ?? null }) }),
  );
  const firstAt = (hour) => idsOf(model, { at: { time: at(hour).time }, candidates: Object.keys(hours) })[0];
  expect([firstAt(20), firstAt(11)]).toEqual(["museum-0", "museum-1"]);
});

test("reasons name a taste on the liked place that shows it, an interest, and the distance", () => {
  const [liked] = recommend(quiet, { ratings: rated(["museum-0"]) }).items[0].because;
  expect(liked).toMatchObject({ placeId: "museum-0", text: "you like museums", taste: "museum" });
  const [item] = recommend(quiet, { interests: interests({ jazz: 5 }), at: CENTRE, near: CENTRE }).items;
  expect(item.because).toMatchObject([
    { placeId: null, text: expect.stringMatching(/^\d+ m away$/), meters: Math.round(item.distanceMeters) },
    { placeId: null, text: "you like jazz", taste: "jazz" },
  ]);
});

test("more novelty gives less-known places, and 0 is the plain prediction", () => {
  const { profile } = userFact("new", ["square-3", "museum-5", "park-9"]);
  const visitors = new Map(
    allPages(busy, { method: "popular" }).map(({ placeId, score }) => [placeId, score]),
  );
  const meanPopularity = (novelty) =>
    idsOf(busy, { profile, novelty, limit: 20 }).reduce((sum, id) => sum + visitors.get(id), 0);
  expect(meanPopularity(1)).toBeLessThan(meanPopularity(0.5));
  expect(meanPopularity(0.5)).toBeLessThan(meanPopularity(0));
  for (const { score, steps } of recommend(busy, { profile, novelty: 0, explain: true, limit: 100 }).items)
    expect(score).toBe(steps.chance);
});

const someId = fc.constantFrom(...IDS);
const queries = fc.record(
  {
    ratings: fc.array(fc.tuple(someId, rating), { maxLength: 6 }).map((pairs) => new Map(pairs)),
    profile: fc.array(someId, { maxLength: 8 }).map((ids) => userFact("new", ids).profile),
    interests: fc
      .array(fc.tuple(fc.constantFrom("hotel", "jazz", "park", "Thai food", "no such"), rating), {
        maxLength: 2,
      })
      .map((pairs) => new Map(pairs)),
    novelty: fc.constantFrom(0, 0.1, 0.5, 1),
    at: fc.constantFrom(undefined, undefined, CENTRE, at(9)),
  },
  { requiredKeys: ["ratings"] },
);
const filters = fc.constantFrom(
  {},
  { kinds: ["hotel", "cafe"] },
  { near: { ...CENTRE, radiusMeters: 150 } },
  { near: { ...CENTRE, radiusMeters: 900 } },
  { candidates: [...placesOf("chain", 4), "airport-0", "park-59"] },
);
const models = fc.constantFrom(0, 1, 2).map((i) => () => [busy, quiet, boosted][i]);
const forAll = (numRuns, ...args) => fc.assert(fc.property(...args), { numRuns, endOnFailure: true });
const historyOf = (model, { ratings, profile }) =>
  historyFromProfile(model, { ...(profile ?? userFact("new").profile), ratings }, false);

describe("whatever the request", () => {
  test("the lazy ranking is that of scoring every place", () =>
    forAll(
      200,
      models,
      queries,
      filters,
      fc.integer({ min: 1, max: 150 }),
      (model, query, { kinds }, count) => {
        const scoring = scorePlaces(model(), historyOf(model(), query), { ...query, kinds });
        fc.pre(!Number.isNaN(scoring.score(0)));
        const scores = Array.from(range(IDS.length), scoring.score);
        expect(scores.every((score) => score >= 0 && score < Infinity)).toBe(true);
        const sorted = [...scores.keys()].sort((a, b) => scores[b] - scores[a] || a - b);
        expect(rankPlaces(model(), scoring, { allows: () => true, within: null }, count)).toEqual(
          sorted.slice(0, count),
        );
      },
    ));

  test("filters change no score, and pages of any size hold every eligible place once, in one order", () =>
    forAll(30, models, queries, filters, fc.integer({ min: 20, max: 90 }), (model, query, filter, limit) => {
      const all = new Map(allPages(model(), query).map((item) => [item.placeId, item]));
      const own = new Set([...query.ratings.keys(), ...(query.profile?.visits.keys() ?? [])]);
      expect(all.size).toBe(IDS.length - own.size);
      const paged = allPages(model(), { ...query, ...filter, limit });
      expect(paged).toEqual(allPages(model(), { ...query, ...filter }));
      expect(new Set(paged.map(({ placeId }) => placeId)).size).toBe(paged.length);
      if (filter.kinds)
        expect(paged.length).toBe([...all.values()].filter(({ kind }) => filter.kinds.includes(kind)).length);
      for (const { placeId, score, because } of paged) {
        expect(score).toBe(all.get(placeId).score);
        expect(because.reduce((sum, { contribution }) => sum + contribution, 0)).toBeLessThanOrEqual(
          score ?? 0,
        );
      }
    }));

  test("the steps that explain a score multiply to it", () =>
    forAll(40, models, queries, (model, query) => {
      fc.pre(query.ratings.size > 0);
      for (const { score, steps } of recommend(model(), { ...query, explain: true }).items)
        expect(Object.values(steps).reduce((product, factor) => product * factor) / score).toBeCloseTo(1, 9);
    }));

  test("a dislike raises no score", () =>
    forAll(60, queries, someId, (query, disliked) => {
      fc.pre(query.ratings.size > 0 && !query.ratings.has(disliked) && !query.profile?.visits.has(disliked));
      const before = scoresOf(busy, { ...query, candidates: IDS.filter((_, i) => i % 6 === 0) });
      const ratings = new Map([...query.ratings, [disliked, 1]]);
      for (const [id, score] of scoresOf(busy, { ...query, ratings, candidates: [...before.keys()] }))
        expect(score).toBeLessThanOrEqual(before.get(id) * (1 + 1e-9));
    }));

  test("a boost multiplies the score, and 0 ranks a place last", () =>
    forAll(30, queries, (query) => {
      fc.pre(query.ratings.size > 0);
      const asked = { ...query, candidates: [...Object.keys(BOOSTS), "hotel-3"], includeSeen: true };
      const [plain, scores] = [scoresOf(busy, asked), scoresOf(boosted, asked)];
      for (const [id, score] of scores) expect(score / plain.get(id)).toBeCloseTo(BOOSTS[id] ?? 1, 6);
      expect([...scores.keys()].at(-1)).toBe("square-0");
    }));

  test("scores belong to their caller", () =>
    forAll(20, queries, queries, (query, other) => {
      const scoring = scorePlaces(busy, historyOf(busy, query), query);
      const before = Array.from(range(IDS.length), scoring.score);
      recommend(busy, other);
      scorePlaces(busy, historyOf(busy, other), other);
      expect(Array.from(range(IDS.length), scoring.score)).toEqual(before);
    }));

  test("what two people did at places that only they have changes no answer", async () => {
    const secrets = [
      placeFact("start", { name: "Fern Museum", ...CENTRE }),
      placeFact("secret", { name: "Fern", ...CENTRE }),
    ];
    const pair = [
      userFact("one", ["start", "secret"]),
      userFact("two", ["secret"], { ratings: rated(["start"]) }),
    ];
    const [without, within] = await Promise.all(
      [[], pair].map((people) => unfitted([...cityFacts(), ...secrets, ...people])),
    );
    forAll(40, queries, (query) => {
      const asked = { ...query, ratings: new Map([...query.ratings, ["start", 5]]), limit: 30 };
      expect(idsOf(within, asked)).toEqual(idsOf(without, asked));
    });
  });
});
