import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCandidates, shareOf } from "../../../shared/engine/auto/candidates/candidates.ts";
import { projectLinks, strengthAt } from "../../../shared/engine/auto/candidates/links.ts";
import { contributorsOf } from "../../../shared/engine/auto/candidates/people.ts";
import { mixtureOf, SOURCE_NAMES } from "../../../shared/engine/auto/candidates/sources.ts";
import { featuresOf } from "../../../shared/engine/auto/features/features.ts";
import { onThisThread } from "../../../shared/engine/model/parallel.ts";
import { range, rowOf, sparseFromRows, transpose } from "../../../shared/math/sparse.ts";
import { listFact, placeFact, placesIn, userFact } from "../../support/cities.ts";
import { numberOf, placesOf, rated, requestFor, unfittedModelOf, visitsAt } from "./towns.ts";

const NOON = Date.UTC(2024, 1, 1, 12);
const HOUR = 3_600_000;
const IDS = ["start", "best", "second", "none"];

const visiting = (id, placeIds) => [userFact(id, placeIds)];
const listing = (ownerOf) => (id, placeIds) => [listFact(id, placeIds, { ownerId: ownerOf(id) })];
const hourly =
  (from, step = 1) =>
  (id, placeIds) => [
    userFact(id, [], {
      visits: visitsAt(placeIds.map((placeId, i) => [placeId, NOON + (from + i * step) * HOUR])),
    }),
  ];

/** So many people with these places. Each has one more of their own, or they would count as one. */
const crowd = (count, placeIds, factsOf, name = placeIds.join("+")) =>
  placesOf(name, count).flatMap((id) => [placeFact(`own-${id}`), ...factsOf(id, [...placeIds, `own-${id}`])]);
const places = (fieldsOf = () => ({})) => IDS.map((id, i) => placeFact(id, fieldsOf(i)));
/** More people tie "best" to the start than "second". "none" is the most popular, and tied by `others` if at all. */
const tied = (factsOf, others = crowd(9, ["none"], factsOf)) => [
  ...places(),
  ...crowd(5, ["start", "best"], factsOf),
  ...crowd(3, ["start", "second"], factsOf),
  ...others,
];
const inARow = places((i) => (i < 3 ? { lat: 40 + i / 1_000, lon: 22 } : {}));
const [{ profile: visitor }] = hourly(0)("visitor", ["start"]);

/** For each source, a town and a query under which it prefers "best" to "second", and gives "none" nothing. */
const CASES = {
  covisits: [tied(visiting)],
  lists: [
    tied(
      listing(() => null),
      crowd(
        9,
        ["start", "none"],
        listing((id) => id),
      ),
    ),
  ],
  ownedLists: [
    tied(
      listing((id) => id),
      crowd(
        9,
        ["start", "none"],
        listing(() => null),
      ),
    ),
  ],
  sequence: [tied(hourly(0, -24), crowd(9, ["start", "none"], hourly(0, 24 * 30)))],
  transitions: [
    tied(hourly(0), crowd(9, ["none", "start"], hourly(0))),
    { profile: visitor, at: { time: NOON + HOUR } },
  ],
  distance: [inARow],
  nearby: [inARow, { at: { lat: 40, lon: 22 } }],
  categories: [
    places((i) => ({ categories: [["zither", "quoits"], ["zither", "quoits"], ["zither"], ["other"]][i] })),
  ],
  neighbours: [tied(visiting)],
  friends: [
    tied(visiting),
    {
      profile: userFact("visitor", [], {
        friends: [...placesOf("start+best", 3), ...placesOf("start+second", 2), "none-0"],
      }).profile,
    },
  ],
  returns: [
    tied(hourly(0)),
    {
      profile: userFact("visitor", [], {
        visits: visitsAt(["best", "best", "second", "none"].map((id, i) => [id, NOON + i * HOUR])),
      }).profile,
      at: { time: NOON + 2.5 * HOUR },
    },
  ],
};

test("every source has a test", () => expect(Object.keys(CASES).sort()).toEqual(SOURCE_NAMES.toSorted()));

test.each(Object.entries(CASES))("the source %s", async (name, [facts, query = { profile: visitor }]) => {
  const model = await unfittedModelOf(facts);
  const sharesWith = (weight, ids) => {
    const mixture = mixtureOf((signal) => (signal === name ? weight : 1));
    const candidates = findCandidates(requestFor(model, query), mixture);
    return ids.map((id) => shareOf(candidates, SOURCE_NAMES.indexOf(name), numberOf(model, id)));
  };
  const [, best, second, none] = sharesWith(1, IDS);
  expect(best).toBeGreaterThan(second);
  expect(second).toBeGreaterThan(0);
  expect(none).toBe(0);
  expect(sharesWith(0, IDS)).toEqual([0, 0, 0, 0]);
  // Without `at`, the shares are of what lies outside the profile.
  const wanted = placesIn(facts)
    .map(({ id }) => id)
    .filter((id) => query.at || !query.profile.visits.has(id));
  expect(sharesWith(1, wanted).reduce((sum, share) => sum + share)).toBeCloseTo(1);
});

test("a liked place leads on by how much it is liked", async () => {
  const model = await unfittedModelOf([
    ...places(),
    listFact("a", ["start", "best"]),
    listFact("b", ["none", "second"]),
  ]);
  const ratings = new Map([...rated(["start"], 5), ...rated(["none"], 4)]);
  const candidates = findCandidates(
    requestFor(model, { ratings }),
    mixtureOf(() => 1),
  );
  expect(shareOf(candidates, SOURCE_NAMES.indexOf("lists"), numberOf(model, "best"))).toBeCloseTo(2 / 3);
});

test.each([
  [
    "the later of two visits",
    [
      ["none", NOON],
      ["start", NOON + HOUR],
    ],
  ],
  [
    "a place that the user went back to",
    [
      ["start", NOON],
      ["start", NOON + HOUR],
      ["start", NOON + 2 * HOUR],
      ["none", NOON + 3 * HOUR],
    ],
  ],
])("%s leads on more", async (_, visits) => {
  const model = await unfittedModelOf([
    ...places(),
    listFact("a", ["start", "best"]),
    listFact("b", ["none", "second"]),
  ]);
  const { profile } = userFact("visitor", [], { visits: visitsAt(visits) });
  const candidates = findCandidates(
    requestFor(model, { profile }),
    mixtureOf(() => 1),
  );
  expect(shareOf(candidates, SOURCE_NAMES.indexOf("lists"), numberOf(model, "best"))).toBeGreaterThan(0.52);
});

test("where co-visits predict little, a request follows fewer links and its ranker has no features of the graph", async () => {
  const many = placesOf("far", 60);
  const model = await unfittedModelOf([
    ...places(),
    ...many.map((id) => placeFact(id)),
    listFact("a", ["start", ...many]),
  ]);
  const reachedWith = (popularity) => {
    const mixture = mixtureOf((signal) => (signal === "popularity" ? popularity : 1));
    const candidates = findCandidates(
      requestFor(model, { profile: userFact("visitor", ["start", "none"]).profile }),
      mixture,
    );
    return many.filter((id) => shareOf(candidates, SOURCE_NAMES.indexOf("lists"), numberOf(model, id)) > 0)
      .length;
  };
  expect([reachedWith(1), reachedWith(100)]).toEqual([60, 48]);
  expect([true, false].map((hasGraph) => featuresOf("general", hasGraph).includes("firstHop"))).toEqual([
    true,
    false,
  ]);
});

test("projected links are the strongest cells of the dense projection that 2 people support", async () => {
  const PLACES = 12;
  const amount = fc.integer({ min: 100, max: 1_000 }).map((value) => value / 1_000);
  const scales = fc
    .array(amount, { minLength: PLACES, maxLength: PLACES })
    .map((values) => Float32Array.from(values));
  const group = fc.record({
    members: fc.subarray([...range(PLACES)], { minLength: 1 }),
    weight: amount,
    owner: fc.nat(4),
  });
  const settings = fc.record({
    originScales: scales,
    targetScales: scales,
    power: fc.constantFrom(0.8, 1, 1.5),
    linksPerPlace: fc.integer({ min: 1, max: PLACES }),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(group, { minLength: 1, maxLength: 15 }),
      settings,
      fc.boolean(),
      async (groups, chosen, isPersonal) => {
        groups.sort((a, b) => a.owner - b.owner);
        const { originScales, targetScales, power, linksPerPlace } = chosen;
        const placesOf = sparseFromRows(groups.map(({ members }) => members));
        const links = await projectLinks(
          {
            ...chosen,
            placesOf,
            groupsOf: transpose(placesOf, PLACES),
            weights: Float32Array.from(groups, ({ weight }) => weight),
            owners: isPersonal ? Uint32Array.from(groups, ({ owner }) => owner) : null,
            keepsSupport: isPersonal,
          },
          onThisThread,
        );
        for (const from of range(PLACES)) {
          const dense = Array.from(range(PLACES), (to) => {
            const shared = groups.filter(
              ({ members }) => to !== from && members.includes(from) && members.includes(to),
            );
            const support = new Set(shared.map(({ owner }) => owner)).size;
            const weight =
              isPersonal && support < 2 ? 0 : shared.reduce((sum, { weight }) => sum + weight, 0);
            return { support, strength: (weight * originScales[from] * targetScales[to]) ** power };
          });
          const best = dense
            .map(({ strength }) => strength)
            .filter(Boolean)
            .sort((a, b) => b - a);
          const row = rowOf(links, from);
          // Only twice as many are tried as are kept, so the floor may leave a row short.
          if (!isPersonal || 2 * linksPerPlace >= PLACES)
            expect(row).toHaveLength(Math.min(best.length, linksPerPlace));
          for (const [rank, to] of row.entries()) {
            const link = links.offsets[from] + rank;
            // Strengths are kept in 8 bits.
            for (const exact of [dense[to].strength, best[rank]])
              expect(Math.abs(strengthAt(links, from, link) - exact)).toBeLessThan(best[0] / 200);
            if (isPersonal) expect(links.support[link]).toBe(dense[to].support);
          }
        }
      },
    ),
    { numRuns: 60 },
  );
});

describe("which accounts count", () => {
  const copiesAmong = (...rows) => [...contributorsOf(sparseFromRows(rows), 100).isCopy];
  const varied = (own) => [...range(20), 50 + own];

  test("not one with another's places, or with none", () =>
    expect(copiesAmong([], [1, 2], [1, 2], [1, 2, 3])).toEqual([1, 0, 1, 0]));
  test("two who travel together, but not a crowd with nearly the same places", () =>
    expect(copiesAmong(...[1, 2, 3, 4, 5].map(varied))).toEqual([0, 0, 1, 1, 1]));
  test("short ones that are much alike", () =>
    expect(copiesAmong(...[4, 5, 6, 7].map((own) => [1, 2, 3, own]))).toEqual([0, 0, 0, 0]));
});
