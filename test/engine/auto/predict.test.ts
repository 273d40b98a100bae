import { beforeAll, describe, expect, test } from "vitest";
import { scoreAuto } from "../../../shared/engine/auto/recommend.ts";
import { recommend } from "../../../shared/engine/recommend.ts";
import { scoreTip } from "../../../shared/intake/sentiment.ts";
import { seededRandom, shuffle } from "../../../shared/math/random.ts";
import { range } from "../../../shared/math/sparse.ts";
import { createWorkspace } from "../../../shared/math/workspace.ts";
import { modelOf, placeFact, profilesIn, userFact } from "../../support/cities.ts";
import {
  EVERYTHING,
  historyFor,
  idsOf,
  LANDMARKS,
  placesOf,
  rated,
  scoresOf,
  THEMES,
  themeOf,
  townFacts,
  townWithNetwork,
  unfittedModelOf,
  visitsAt,
} from "./towns.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const NOVELTIES = [0, undefined];

describe("a model with a network", () => {
  let model;
  beforeAll(async () => {
    model = await townWithNetwork(townFacts(EVERYTHING, { placesPerTheme: 60, users: 240 }));
  });
  const queries = [
    { ratings: rated(placesOf("art", 2)) },
    { profile: userFact("ann", placesOf("bars", 3), { ratings: rated(["art-1"], 1) }).profile },
    { ratings: rated(["parks-1"]), at: { lat: 40, lon: 22, time: Date.UTC(2024, 5) } },
  ];
  const withPredictors = (change) => ({
    ...model,
    auto: { ...model.auto, general: change(model.auto.general), next: change(model.auto.next) },
  });

  test("scoring a second profile leaves the first one's scores and reasons alone", () => {
    const places = [...range(model.auto.signals.popularity.length)];
    const predicted = (query) => scoreAuto(model, historyFor(model, query), query, createWorkspace());
    const read = (prediction) => [places.map(prediction.score), prediction.because(places)];
    const alone = queries.map((query) => read(predicted(query)));
    expect(queries.map(predicted).map(read)).toEqual(alone);
  });

  test("a ranker that names an unknown feature gives way to the mixture", () => {
    const outdated = withPredictors(({ mixture, ranker }) => ({
      mixture: { ...mixture, gone: 0.5 },
      ranker: { ...ranker, features: ranker.features.with(3, "gone") },
    }));
    const unranked = withPredictors(({ mixture }) => ({ mixture, ranker: null }));
    for (const query of queries) {
      const plain = { ...query, novelty: 0 };
      expect(scoresOf(outdated, plain)).toEqual(scoresOf(unranked, plain));
      expect(scoresOf(outdated, plain)).not.toEqual(scoresOf(model, plain));
      expect(idsOf(outdated, { ...query, limit: 10 })).toHaveLength(10);
    }
  });

  test("the advice network counts for visits, but not for a few ratings or at a novelty of 0", () => {
    const advised = withPredictors(({ mixture, ranker }) => ({
      mixture,
      ranker: { ...ranker, adviceNetwork: ranker.network.toReversed() },
    }));
    const [ratings, query] = queries;
    expect(scoresOf(advised, query)).not.toEqual(scoresOf(model, query));
    expect(scoresOf(advised, { ...query, parameters: { adviceWeight: 0 } })).toEqual(scoresOf(model, query));
    for (const same of [ratings, { ...query, novelty: 0 }])
      expect(scoresOf(advised, same)).toEqual(scoresOf(model, same));
  });

  test("one harsh word in a tip makes no dislike, and two do", () => {
    const scoresAfter = (text) => {
      const tips = [{ placeId: "bars-1", text, time: null, ...scoreTip(text) }];
      return scoresOf(model, { profile: userFact("ann", ["art-1"], { tips }).profile, categories: ["bars"] });
    };
    const total = (scores) => [...scores.values()].reduce((sum, score) => sum + score);
    expect(scoresAfter("the jerk chicken is a must")).toEqual(scoresAfter("we had the chicken"));
    expect(total(scoresAfter("terrible service, awful food"))).toBeLessThan(
      total(scoresAfter("we had the chicken")),
    );
  });
});

describe("at", () => {
  /** Two districts, 5 km apart. An outing keeps to one, mostly the person's own: cafés in the morning, bars at night. */
  const DISTRICTS = { north: 40.645, south: 40.6 };
  const SORTS = { cafe: 7, bar: 19 };
  const MONDAY = Date.UTC(2024, 0, 1);
  function factsWith(hasTimes) {
    const random = seededRandom(1);
    const places = Object.entries(DISTRICTS).flatMap(([district, lat]) =>
      Object.keys(SORTS).flatMap((sort) =>
        placesOf(`${district}-${sort}`, 10).map((id) =>
          placeFact(id, { lat: lat + random() / 500, lon: 22.9 + random() / 500 }),
        ),
      ),
    );
    const people = placesOf("u", 240).map((id, user) => {
      const districts = Array.from(
        range(8),
        () => Object.keys(DISTRICTS)[(user + Number(random() < 0.3)) % 2],
      );
      const visits = Array.from({ length: 16 }, (_, i) => {
        const [sort, hour] = Object.entries(SORTS)[(i >> 1) % 2];
        const placeId = `${districts[i >> 1]}-${sort}-${Math.floor(10 * random())}`;
        return [placeId, MONDAY + ((user >> 2) + (i >> 2)) * DAY + (hour + (i % 2)) * HOUR];
      });
      // Places of their own keep those of one district from counting as copies.
      const own = placesOf(`own-${id}`, 6);
      const fact = userFact(id, [...own, ...visits.map(([placeId]) => placeId)]);
      if (hasTimes) for (const entry of visitsAt(visits)) fact.profile.visits.set(...entry);
      return [fact, ...own.map((placeId) => placeFact(placeId))];
    });
    return [...places, ...people.flat()];
  }
  const models = {};
  beforeAll(async () => {
    models.timed = await modelOf(factsWith(true));
    models.timeless = await modelOf(factsWith(false));
    expect(models.timed.auto.next.ranker).not.toBeNull();
  }, 120_000);

  const timeAt = (hour) => MONDAY + 70 * DAY + hour * HOUR;
  const pointIn = (district) => ({ lat: DISTRICTS[district] + 0.001, lon: 22.901 });
  const newcomer = (...pairs) => userFact("new", [], { visits: visitsAt(pairs) }).profile;
  const wasNorthThenSouth = newcomer(["north-cafe-1", timeAt(-17)], ["south-cafe-1", timeAt(7)]);

  test.each([
    ["timed", "nobody known, with a point", { at: pointIn("south") }, /^south/],
    ["timed", "nobody known, in the morning", { at: { time: timeAt(7) } }, /cafe/],
    ["timed", "nobody known, at night", { at: { time: timeAt(19) } }, /bar/],
    ["timed", "nobody known, with both", { at: { ...pointIn("north"), time: timeAt(20) } }, /^north-bar/],
    [
      "timed",
      "a new user with no visit",
      { profile: newcomer(), at: { ...pointIn("south"), time: timeAt(8) } },
      /^south-cafe/,
    ],
    [
      "timed",
      "a new user, where they last were",
      { profile: wasNorthThenSouth, at: { time: timeAt(8) } },
      /^south-cafe/,
    ],
    [
      "timed",
      "a new user, where they were before that",
      { profile: wasNorthThenSouth, at: { time: timeAt(-16) } },
      /^north-cafe/,
    ],
    [
      "timed",
      "ratings from elsewhere",
      { ratings: rated(["north-bar-1", "north-bar-2"]), at: { ...pointIn("south"), time: timeAt(20) } },
      /^south-bar/,
    ],
    ["timeless", "nobody known, with a point", { at: { ...pointIn("north"), time: timeAt(8) } }, /^north/],
    [
      "timeless",
      "ratings from elsewhere",
      { ratings: rated(["north-bar-1", "north-bar-2"]), at: pointIn("south") },
      /^south/,
    ],
    [
      "timeless",
      "a new user, where they last were",
      { profile: wasNorthThenSouth, at: { time: timeAt(8) } },
      /^south/,
    ],
  ])("a %s town: %s", (town, _, query, pattern) => {
    for (const novelty of NOVELTIES) {
      const ids = idsOf(models[town], { ...query, novelty, limit: 5 });
      expect(ids, `novelty ${novelty}`).toEqual(Array(5).fill(expect.stringMatching(pattern)));
    }
  });

  test("in a town without times, a time alone doesn't change the prediction", () => {
    const query = { ratings: rated(["north-bar-1", "north-bar-2"]), novelty: 0 };
    expect(scoresOf(models.timeless, { ...query, at: { time: timeAt(8) } })).toEqual(
      scoresOf(models.timeless, query),
    );
  });

  test("a point on the other side of the world still gets a full answer", () => {
    for (const model of Object.values(models)) {
      const { items } = recommend(model, { at: { lat: -40, lon: -157, time: 0 }, limit: 5 });
      expect(items.map(({ score }) => score > 0)).toEqual(Array(5).fill(true));
    }
  });
});

test("under a filter that leads far from the profile, the answer follows who else likes the places", async () => {
  // Each theme's people have their own haunts in a far suburb.
  const random = seededRandom(1);
  const facts = townFacts(["visits", "coordinates"], { users: 1_200, placesPerTheme: 150 });
  for (const [user, { visits }] of profilesIn(facts).entries()) {
    if (random() < 0.4)
      visits.set(`${THEMES[user % 4]}-far-${Math.floor(3 * random())}`, { times: [], untimed: 1 });
  }
  const suburb = THEMES.flatMap((theme) => placesOf(`${theme}-far`, 3));
  const model = await unfittedModelOf([...facts, ...suburb.map((id) => placeFact(id, { lat: 41, lon: 22 }))]);
  const near = { lat: 41, lon: 22, radiusMeters: 1_000 };
  for (const theme of THEMES) {
    for (const query of [
      { ratings: rated(placesOf(theme, 5)) },
      { profile: userFact("new", placesOf(theme, 5)).profile },
    ]) {
      for (const novelty of NOVELTIES)
        expect(idsOf(model, { ...query, near, novelty, limit: 2 }).map(themeOf)).toEqual([theme, theme]);
    }
  }
});

test.each([
  ["the same 21 places", 0],
  ["those places, but for 2 of each account's own choosing", 2],
])("fifty accounts with %s don't push a restaurant into top tens", async (_, varied) => {
  const facts = [...townFacts(["visits"], { users: 300 }), placeFact("restaurant")];
  const users = profilesIn(facts).slice(0, 100);
  for (const { visits } of users.slice(0, 3)) visits.set("restaurant", { times: [], untimed: 1 });
  const random = seededRandom(1);
  const decoys = [...LANDMARKS, ...placesOf("art", 9), ...placesOf("bars", 9)];
  const others = [...placesOf("cafes", 20), ...placesOf("parks", 20)];
  const accounts = placesOf("pusher", 50).map((id) =>
    userFact(id, [
      "restaurant",
      ...shuffle(decoys, random).slice(varied),
      ...shuffle(others, random).slice(0, varied),
    ]),
  );
  const [before, after] = [await unfittedModelOf(facts), await unfittedModelOf([...facts, ...accounts])];
  for (const novelty of NOVELTIES) {
    const reach = (model) =>
      users.filter((profile) => idsOf(model, { profile, novelty, limit: 10 }).includes("restaurant")).length;
    expect(reach(after)).toBeLessThanOrEqual(reach(before) + 2);
  }
});
