import { describe, expect, test } from "vitest";
import { unfittedAuto } from "../../../shared/engine/auto/build.ts";
import { defaultMixture, SIGNAL_NAMES } from "../../../shared/engine/auto/candidates/sources.ts";
import { foldsOf } from "../../../shared/engine/auto/training/folds.ts";
import { isForward, requestOfQuery } from "../../../shared/engine/auto/training/queries.ts";
import {
  isRankerHarmful,
  servedAlone,
  validationOf,
} from "../../../shared/engine/auto/training/validation.ts";
import { buildModel } from "../../../shared/engine/build/build.ts";
import { cityFromFacts } from "../../../shared/engine/dataset/builder.ts";
import { indexCity } from "../../../shared/engine/model/index-city.ts";
import { encodeModel, modelChecksum } from "../../../shared/engine/model-file/file.ts";
import { seededRandom, shuffle } from "../../../shared/math/random.ts";
import { rowOf } from "../../../shared/math/sparse.ts";
import { createWorkspace } from "../../../shared/math/workspace.ts";
import { listFact, listsIn, modelOf, placeFact, profilesIn, userFact } from "../../support/cities.ts";
import { EVERYTHING, idsOf, LANDMARKS, placesOf, rated, themeOf, townFacts } from "./towns.ts";

describe("folds", () => {
  const city = indexCity(cityFromFacts(townFacts(EVERYTHING)));
  const timeless = indexCity(cityFromFacts(townFacts(["visits", "ownedLists"])));
  const queriesOf = (task, of = city) =>
    foldsOf(of).flatMap((unprepared) => {
      const fold = { ...unprepared, signals: unfittedAuto(unprepared.city).signals };
      return fold.queries[task].map((query) => ({
        ...query,
        fold,
        isForward: isForward(query),
        request: requestOfQuery(fold, query, createWorkspace()),
      }));
    });
  const timeOf = (user, place) =>
    rowOf(city.activity.times, city.activity.offsets[user] + rowOf(city.activity, user).indexOf(place))[0];

  test.each([
    ["general", city],
    ["next", city],
    ["general", timeless],
  ])("hidden places are gone from their user's visits, lists and request: %s %#", (task, of) => {
    const queries = queriesOf(task, of);
    expect(queries.length).toBeGreaterThan(50);
    for (const { fold, user, hidden, request } of queries) {
      const { activity, lists } = fold.city;
      const known = [
        rowOf(activity, user),
        rowOf(lists.places, lists.owner.indexOf(user)),
        request.history.places,
      ];
      expect(hidden.length).toBeGreaterThan(0);
      for (const places of known) expect(hidden.filter((place) => places.includes(place))).toEqual([]);
      expect(hidden.filter((place) => rowOf(fold.city.visitors, place).includes(user))).toEqual([]);
    }
  });

  test.each(["general", "next"])("a forward query knows nothing from after what it asks for: %s", (task) => {
    const forward = queriesOf(task).filter(({ isForward }) => isForward);
    expect(forward.length).toBeGreaterThan(10);
    for (const { fold, user, hidden, request } of forward) {
      const known = [...fold.city.activity.times.columns, ...(request.history.times?.columns ?? [])];
      expect(Math.min(...hidden.map((place) => timeOf(user, place)))).toBeGreaterThan(Math.max(...known));
    }
  });

  test("a forward fold is the city that the visits and trips before its cut would have made", () => {
    const forward = new Set(queriesOf("next").map(({ fold }) => fold.city));
    expect(forward.size).toBe(2);
    for (const fold of forward) {
      const cut = 1_000 * Math.max(...fold.activity.times.columns);
      const facts = townFacts(EVERYTHING);
      for (const { id, visits } of profilesIn(facts)) {
        for (const [placeId, { times }] of visits) if (times[0] > cut) visits.delete(placeId);
        const trip = listsIn(facts).find(({ ownerId }) => ownerId === id);
        trip.size = trip.placeIds.length;
        trip.placeIds = trip.placeIds.filter((placeId) => visits.has(placeId));
      }
      expect(unfittedAuto(fold).signals).toEqual(unfittedAuto(indexCity(cityFromFacts(facts))).signals);
    }
  });
});

test("only a city with times has a score for the latest places", async () => {
  const validationWith = async (has) => (await modelOf(townFacts(has))).auto.validation;
  expect((await validationWith(["visits"])).latest).toBeNull();
  const { latest } = await validationWith(["visits", "times"]);
  expect(latest.blend).toBeGreaterThan(latest.popularity);
});

test("where visits are random, the blend claims no more than chance, though owned lists repeat them", async () => {
  const random = seededRandom(2);
  const ids = placesOf("p", 200);
  const people = placesOf("u", 320).flatMap((id) => {
    const placeIds = shuffle([...ids], random).slice(0, 8);
    return [userFact(id, placeIds), listFact(id, placeIds, { ownerId: id })];
  });
  const { validation } = (await modelOf([...ids.map((id) => placeFact(id)), ...people])).auto;
  // Chance is about 0.05.
  expect(Math.max(validation.blend, validation.bestSignal.score)).toBeLessThan(0.09);
});

test("where editorial lists are random, the blend claims no more than chance, though the prior counts them", async () => {
  const random = seededRandom(2);
  const ids = placesOf("p", 400);
  const lists = placesOf("list", 500).map((id) => listFact(id, shuffle([...ids], random).slice(0, 4)));
  const { validation } = (await modelOf([...ids.map((id) => placeFact(id)), ...lists])).auto;
  // Chance is about 0.018.
  expect(Math.max(validation.blend, validation.bestSignal.score)).toBeLessThan(0.03);
});

test("the winner is the blend, unless a single signal scores higher", () => {
  const winner = (mixture, scores) => {
    const signals = SIGNAL_NAMES.map((name) => scores[name] ?? scores.popularity);
    return validationOf([{ user: 0, isForward: false, mixture, signals }], "mixture").serving;
  };
  expect(winner(0.3, { popularity: 0.2, lists: 0.3 })).toBe("blend");
  expect(winner(0.3, { popularity: 0.2, lists: 0.4 })).toBe("lists");
  expect(winner(0.1, { popularity: 0.2 })).toBe("popularity");
});

test("an index that isn't fitted has the same signals, and serves the default weights", async () => {
  const model = await modelOf(townFacts(["visits"]));
  const auto = unfittedAuto(model);
  expect(auto.signals).toEqual(model.auto.signals);
  expect(model.auto.validation).not.toBeNull();
  expect(auto.general).toEqual({ mixture: defaultMixture("general"), ranker: null });
  const ids = idsOf({ ...model, auto }, { ratings: rated(placesOf("art", 3)), exclude: LANDMARKS, limit: 3 });
  expect(ids.map(themeOf)).toEqual(["art", "art", "art"]);
});

test("the ranker is dropped only for a clear loss to the mixture", () => {
  const results = (leads) => leads.map((lead) => ({ mixture: 0.5 + lead, ranker: 0.5 }));
  expect(isRankerHarmful(results([0.3, -0.2, 0.1, -0.1]))).toBe(false);
  expect(isRankerHarmful(results([0.3, 0.2, 0.1, 0.1]))).toBe(true);
});

test("a winning signal is what serves", async () => {
  const model = await modelOf(townFacts(EVERYTHING));
  const servedBy = (serving, limit) =>
    idsOf(
      {
        ...model,
        auto: {
          ...model.auto,
          general: { mixture: servedAlone(serving, model.auto.general.mixture), ranker: null },
        },
      },
      { ratings: rated(placesOf("art", 2)), limit, novelty: 0 },
    );
  expect(servedBy("popularity", 2).sort()).toEqual(LANDMARKS.toSorted());
  expect(servedBy("categories", 14).map(themeOf)).toEqual(Array(14).fill("art"));
});

test("a build with a network gives the same bytes when its blocks run apart and in another order", async () => {
  const city = cityFromFacts(townFacts(EVERYTHING, { users: 340, placesPerTheme: 40 }));
  const tasks = new Set();
  const backwards = async (task, input, blocks) => {
    tasks.add(task.name);
    const copy = structuredClone(input);
    return blocks
      .toReversed()
      .map((block) => structuredClone(task.run(copy, ...block)))
      .toReversed();
  };
  const [plain, apart] = [await buildModel(city), await buildModel(city, { parallel: backwards })];
  expect(tasks).toContain("auto/train-networks");
  expect(plain.auto.general.ranker.adviceNetwork).not.toBeNull();
  expect(modelChecksum(encodeModel(apart))).toBe(modelChecksum(encodeModel(plain)));
});
