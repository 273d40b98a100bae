import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recommend } from "../../../shared/engine/recommend.ts";
import { listFact, modelOf, placeFact, userFact } from "../../support/cities.ts";
import { idsOf, placesOf, rated, townFacts, townWithNetwork } from "./towns.ts";

const NOON = Date.UTC(2024, 1, 1, 12);
const timed = (id, placeIds) =>
  userFact(id, [], {
    visits: new Map(placeIds.map((placeId, i) => [placeId, { times: [NOON + i * 60_000], untimed: 0 }])),
  });
const tipsOn = (placeIds) =>
  placeIds.map((placeId) => ({ placeId, text: "made-up", time: null, polarity: 0.8, judgedWords: null }));

const PERSONAL = {
  visits: (id, placeIds) => [userFact(id, placeIds)],
  "timed visits": (id, placeIds) => [timed(id, placeIds)],
  ratings: (id, placeIds) => [userFact(id, [], { ratings: rated(placeIds) })],
  tips: (id, placeIds) => [userFact(id, [], { tips: tipsOn(placeIds) })],
  "owned lists": (id, placeIds) => [
    userFact(id),
    ...[1, 2, 3].map((copy) => listFact(`${id}-${copy}`, placeIds, { ownerId: id })),
  ],
  "a trip's visits and its list": (id, placeIds) => [
    timed(id, placeIds),
    listFact(id, placeIds, { ownerId: id }),
  ],
};

/** So many people with these places. Each has one more of their own, or they would count as one. */
const crowd = (name, count, placeIds, factsOf) =>
  placesOf(name, count).flatMap((id) => [placeFact(`own-${id}`), ...factsOf(id, [...placeIds, `own-${id}`])]);

const START = { lat: 40.002, lon: 22.002 };
const TOWN = [
  ...townFacts(["visits", "coordinates", "categories"], { users: 12, placesPerTheme: 8 }),
  placeFact("start", START),
  ...["decoy", "clinic", "twin"].map((id, i) => placeFact(id, { lat: 40.01 + i / 100, lon: 22.01 })),
];

/**
 * Two towns that differ only in whether the clinic's people or its twin's are the ones who go to "start". Each place
 * has as many visitors in both, so any difference between their answers says where start's people go.
 */
const townsWith = async (peopleOf) => [
  await townWithNetwork([...TOWN, ...peopleOf("a", "start", "clinic"), ...peopleOf("b", "decoy", "twin")]),
  await townWithNetwork([...TOWN, ...peopleOf("a", "decoy", "clinic"), ...peopleOf("b", "start", "twin")]),
];

const atEachNovelty = (queries) => queries.flatMap((query) => [query, { ...query, novelty: 0 }]);
const snoop = timed("snoop", ["start"]).profile;
const QUERIES = atEachNovelty([
  { ratings: rated(["start"]) },
  { ratings: rated(["start", "art-1"]) },
  { ratings: rated(["start"]), interests: rated(["bars"]) },
  { ratings: new Map([...rated(["art-1", "art-2"]), ["start", 1]]) },
  { profile: snoop },
  { profile: { ...snoop, friends: ["u1", "u2"] } },
  { profile: userFact("saver", [], { lists: [{ id: "saved", placeIds: ["start"] }] }).profile },
  { profile: snoop, at: { time: NOON + 60_000 } },
  { at: { ...START, time: NOON } },
  { at: START },
]);

/** Every place's score, then the sum of its reasons that name a place, as logarithms. */
function answerOf(model, query) {
  const items = [];
  for (let cursor; cursor !== null; ) {
    const page = recommend(model, { ...query, limit: 100, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return new Map(
    items.flatMap(({ placeId, score, because }) => [
      [placeId, Math.log(score ?? 1)],
      ...because.map((reason) => [`${placeId} by ${reason.placeId}`, Math.log(reason.contribution)]),
    ]),
  );
}

/** The scores and reasons that differ between two answers. */
const differences = (one, other, tolerance = 1e-4) =>
  [...new Set([...one.keys(), ...other.keys()])].filter(
    (key) => !(Math.abs(one.get(key) - other.get(key)) < tolerance),
  );

function expectNoTrace(towns) {
  for (const [i, query] of QUERIES.entries())
    expect(differences(...towns.map((model) => answerOf(model, query))), `query ${i}`).toEqual([]);
}

describe.each(Object.entries(PERSONAL))("%s", (kind, factsOf) => {
  const towns = ({ both = 0, copies = 0, startOnly = 0, clinicOnly = 0 }) =>
    townsWith((name, start, clinic) => [
      ...crowd(name, both, [start, clinic], factsOf),
      ...placesOf(`${name}-copy`, copies).flatMap((id) => factsOf(id, [start, clinic])),
      ...crowd(`${name}-start`, startOnly, [start], factsOf),
      ...crowd(`${name}-clinic`, clinicOnly, [clinic], factsOf),
    ]);

  test.each([
    ["lead nowhere from a place that 2 people have", { both: 2, clinicOnly: 3 }],
    ["lead to no place that 2 people have", { both: 2, startOnly: 3 }],
    ["make no link of one person's", { both: 1, startOnly: 3, clinicOnly: 3 }],
    ["count accounts with the same places as one", { copies: 5, startOnly: 3, clinicOnly: 3 }],
  ])("%s", async (_, counts) => expectNoTrace(await towns(counts)));

  test("link two common places that 2 people have", async () => {
    const linked = await towns({ both: 2, startOnly: 1, clinicOnly: 1 });
    // Only visits in a row lead on from a place that the user merely stands at.
    const hasRoutes = kind === "timed visits" || kind === "a trip's visits and its list";
    for (const query of QUERIES.filter(({ ratings, profile }) => ratings || profile || hasRoutes)) {
      const [one, other] = linked.map((model) => answerOf(model, query));
      expect(differences(one, other, 0.1)).toContain("clinic");
    }
  });
});

test("one person's places come no nearer the top than an unrelated person's", async () => {
  const kinds = fc.constantFrom(...Object.values(PERSONAL));
  const counts = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(
      kinds,
      kinds,
      counts,
      fc.nat(4),
      async (personFacts, otherFacts, othersAt, othersAtStart) =>
        expectNoTrace(
          await townsWith((name, start) => [
            ...othersAt.map((_, i) => placeFact(`${name}-place-${i}`)),
            ...personFacts(name, [start, ...placesOf(`${name}-place`, othersAt.length)]),
            ...crowd(`${name}-start`, othersAtStart, [start], otherFacts),
            ...othersAt.flatMap((count, i) =>
              crowd(`${name}-at-${i}`, count, [`${name}-place-${i}`], otherFacts),
            ),
          ]),
        ),
    ),
    { numRuns: 15 },
  );
});

const DISLIKES = (id, placeIds) => [userFact(id, [], { ratings: rated(placeIds, 1) })];
const SHRUGS = (id, placeIds) => [userFact(id, [], { ratings: rated(placeIds, 3) })];

test.each([
  ["dislikes", "visits", DISLIKES],
  ["neutral ratings", "timed visits", SHRUGS],
])("others' %s don't lift one person's %s over the floor", async (_, kind, bystander) => {
  expectNoTrace(
    await townsWith((name, start, clinic) => [
      ...crowd(name, 1, [start, clinic], PERSONAL[kind]),
      ...crowd(`${name}-by`, 3, [start, clinic], bystander),
    ]),
  );
});

test("visits without times don't lift one person's route or hours over the floor", async () => {
  const signalsWith = async (factsOf) => {
    const model = await townWithNetwork([
      ...TOWN,
      ...crowd("one", 1, ["start", "clinic"], PERSONAL["timed visits"]),
      ...crowd("by", 2, ["start", "clinic"], factsOf),
    ]);
    return model.auto.signals;
  };
  const untimed = await signalsWith(PERSONAL.visits);
  const withTimes = await signalsWith(PERSONAL["timed visits"]);
  for (const name of ["sequence", "transitions"]) {
    expect(untimed.links[name].columns).toHaveLength(0);
    expect(withTimes.links[name].columns.length).toBeGreaterThan(0);
  }
  expect(new Set(untimed.times.placeLifts).size).toBe(1);
});

test.each([
  ["2 people", (id) => crowd("pair", 2, [id], PERSONAL.visits)],
  [
    "5 accounts with the same places",
    (id) => placesOf("copy", 5).map((user) => userFact(user, [id, "known"])),
  ],
])("a place that only %s have is no more popular than one that nobody has", async (_, peopleAt) => {
  const places = ["known", "clinic", "twin"].map((id) => placeFact(id));
  const towns = [
    await modelOf([...places, ...peopleAt("clinic")]),
    await modelOf([...places, ...peopleAt("twin")]),
  ];
  for (const query of atEachNovelty([{}, { profile: userFact("snoop", ["known"]).profile }])) {
    const [one, other] = towns.map((model) => recommend(model, query).items);
    expect(one).toEqual(other);
  }
});

test("an editorial list has no floor", async () => {
  const model = await modelOf([...TOWN, listFact("guide", ["start", "clinic"])]);
  expect(idsOf(model, { ratings: rated(["start"]), novelty: 0, limit: 1 })).toEqual(["clinic"]);
});

test.each([
  ["one friend among 3 people", 3, 1, false],
  ["2 friends and nobody else", 2, 2, false],
  ["2 friends among 3 people", 3, 2, true],
])("whether the vote of %s counts", async (_, people, friendCount, counts) => {
  const [model] = await townsWith((name, _start, clinic) => crowd(name, people, [clinic], PERSONAL.visits));
  for (const query of atEachNovelty([{}, { ratings: rated(["art-1"]) }, { at: START }])) {
    const [one, other] = ["a", "b"].map((name) => {
      const friends = [...placesOf(name, friendCount), "u1"];
      return answerOf(model, { ...query, profile: userFact("visitor", [], { friends }).profile });
    });
    if (counts) expect(differences(one, other, 0.1)).toContain("clinic");
    else expect(differences(one, other)).toEqual([]);
  }
});
