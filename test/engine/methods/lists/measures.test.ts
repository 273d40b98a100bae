import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { emptyProfile } from "../../../../shared/domain/profile.ts";
import { cityFromFacts } from "../../../../shared/engine/dataset/builder.ts";
import { indexOfString, stringAt } from "../../../../shared/engine/dataset/strings.ts";
import { historyFromProfile } from "../../../../shared/engine/dataset/user-history.ts";
import { buildListIndex } from "../../../../shared/engine/methods/lists/build.ts";
import { SIMILARITY_NAMES } from "../../../../shared/engine/methods/lists/measures.ts";
import { scoreLists } from "../../../../shared/engine/methods/lists/score.ts";
import { scorePlaces } from "../../../../shared/engine/methods/methods.ts";
import { indexCity } from "../../../../shared/engine/model/index-city.ts";
import { onThisThread } from "../../../../shared/engine/model/parallel.ts";
import { recommend } from "../../../../shared/engine/recommend.ts";
import { seededRandom, shuffle } from "../../../../shared/math/random.ts";
import {
  cityFacts,
  listFact,
  listsIn,
  modelOf,
  placeFact,
  placesIn,
  ratingsIn,
  userFact,
} from "../../../support/cities.ts";
import { denseSimilarity, weightedSum } from "./reference.ts";

const withLists = (change) =>
  cityFacts.map((facts) => {
    const lists = change(listsIn(facts), placesIn(facts)[0].id);
    const listFacts = lists.map((list, i) => ({ kind: "list", list: { ...list, id: `list-${i}` } }));
    return [...facts.filter((fact) => fact.kind !== "list"), ...listFacts];
  });

const CITIES = {
  "any city": cityFacts,
  "no lists": withLists(() => []),
  "one list": withLists((lists) => lists.slice(0, 1)),
  "identical lists": withLists((lists) => lists.map(() => lists[0])),
  "a place in every list": withLists((lists, id) =>
    lists.map((list) => ({ ...list, placeIds: [...new Set([...list.placeIds, id])] })),
  ),
};

describe.each(Object.entries(CITIES))("%s", (_name, cities) => {
  const cases = cities.chain((facts) =>
    fc.tuple(fc.constant(facts), ratingsIn(facts), fc.constantFrom(0, 200, 1e6)),
  );

  test("every measure gives the dense reference's scores and reasons, whichever rows are stored", async () => {
    await fc.assert(
      fc.asyncProperty(cases, async ([facts, ratings, rowBudgetBytes]) => {
        const city = cityFromFacts(facts);
        const index = await buildListIndex(indexCity(city), { parallel: onThisThread, rowBudgetBytes });
        const history = historyFromProfile(city, { ...emptyProfile(""), ratings }, false);
        const listed = new Set(listsIn(facts).flatMap((list) => list.placeIds));
        for (const similarity of SIMILARITY_NAMES) {
          const reference = denseSimilarity(listsIn(facts), similarity);
          const tolerance = similarity.startsWith("simrank") ? 1e-3 : 1e-9;
          const scoring = scoreLists(index, history, { similarity });
          for (const { id } of placesIn(facts)) {
            const place = indexOfString(city.places.ids, id);
            expect(Number.isNaN(scoring.score(place))).toBe(!listed.has(id));
            if (!listed.has(id)) continue;
            expect(Math.abs(scoring.score(place) - weightedSum(reference, ratings, id))).toBeLessThan(
              tolerance,
            );
            const reasons = scoring.because([place])[0];
            const total = reasons.reduce((sum, reason) => sum + reason.contribution, 0);
            expect(Math.abs(total - scoring.score(place))).toBeLessThan(tolerance);
            for (const reason of reasons) {
              const rated = stringAt(city.places.ids, reason.place);
              const expected = (ratings.get(rated) - 3) * reference(rated, id);
              expect(Math.abs(reason.contribution - expected)).toBeLessThan(tolerance);
            }
          }
        }
      }),
      { numRuns: 25 },
    );
  });
});

test("a stored user's place counts by its rating, else by its tips, else +1", async () => {
  const own = ["rated", "tipped", "visited"];
  const model = await modelOf(
    own.flatMap((id) => [placeFact(id), placeFact(`like-${id}`), listFact(id, [id, `like-${id}`])]),
  );
  const tip = (placeId) => ({ placeId, text: "made-up", time: null, polarity: -0.9, judgedWords: 3 });
  const { profile } = userFact("u", own, {
    ratings: new Map([["rated", 4.5]]),
    tips: [tip("rated"), tip("tipped")],
  });

  const scores = (query) =>
    recommend(model, { method: "lists", profile, ...query }).items.map((item) => [item.placeId, item.score]);
  expect(scores()).toEqual([
    ["like-rated", 1.5],
    ["like-visited", 1],
    ["like-tipped", -2],
  ]);
  expect(scores({ ratings: new Map([["rated", 2]]) })).toEqual([
    ["like-visited", 1],
    ["like-rated", -1],
    ["like-tipped", -2],
  ]);
});

test("scores that are equal on paper tie, and go by id", async () => {
  const copies = (count, name, placeIds) =>
    Array.from({ length: count }, (_, i) => listFact(`${name}${i}`, placeIds));
  const places = [..."abqxyz", "c"].map((id) => placeFact(id));
  const roots = [
    copies(1, "qb", ["q", "b"]),
    copies(1, "b", ["b"]),
    copies(3, "qa", ["q", "a"]),
    copies(15, "a", ["a"]),
  ];
  const model = await modelOf([...places, ...roots.flat(), listFact("sum", ["x", "y", "z", "c"])]);
  const ask = (ratings, limit) =>
    recommend(model, { method: "lists", limit, ratings: new Map(Object.entries(ratings)) }).items;

  // 3 / √(4 × 18) and 1 / √(4 × 2).
  expect(ask({ q: 5 }, 1)).toMatchObject([{ placeId: "a", score: ask({ q: 5 }, 2)[1].score }]);
  const cancelled = ask({ x: 3.1, y: 3.2, z: 2.7 }, 4);
  expect(cancelled.map(({ placeId, score }) => [placeId, score])).toEqual([..."abcq"].map((id) => [id, 0]));
});

test.each(["cosine", "mi", "adamic-adar"])(
  "%s: a long profile gets its strongest reasons, in either order",
  async (similarity) => {
    const random = seededRandom(1);
    const ids = Array.from({ length: 120 }, (_, i) => `p${100 + i}`);
    const lists = ids.map((id) => listFact(id, shuffle([...ids], random).slice(0, 12)));
    const model = await modelOf([...ids.map((id) => placeFact(id)), ...lists], { methods: ["lists"] });
    const ratings = new Map(ids.slice(20).map((id) => [id, 1 + 4 * random()]));
    const reference = denseSimilarity(listsIn(lists), similarity);
    for (const [order, sign] of [
      ["best", 1],
      ["worst", -1],
    ]) {
      for (const { placeId, because } of recommend(model, { method: "lists", similarity, order, ratings })
        .items) {
        const all = [...ratings]
          .map(([id, rating]) => (rating - 3) * reference(id, placeId))
          .sort((a, b) => sign * (b - a));
        expect(because.map((reason) => reason.contribution)).toEqual(
          all.slice(0, 3).map((value) => expect.closeTo(value, 5)),
        );
      }
    }
  },
);

test("scoring a second profile leaves the first one's scores and reasons alone", async () => {
  const model = await modelOf(
    [..."abcd"].flatMap((id, i) => [placeFact(id), listFact(id, [id, "abcd"[(i + 1) % 4]])]),
  );
  const score = (similarity, ...ids) => {
    const history = historyFromProfile(
      model,
      { ...emptyProfile(""), ratings: new Map(ids.map((id) => [id, 5])) },
      false,
    );
    return scorePlaces(model, history, { method: "lists", similarity });
  };
  const read = (scoring) => [[0, 1, 2, 3].map(scoring.score), scoring.because([2, 3])];
  for (const similarity of SIMILARITY_NAMES) {
    const first = score(similarity, "a", "b");
    const before = read(first);
    expect(read(score(similarity, "c"))).not.toEqual(before);
    expect(read(first)).toEqual(before);
  }
});
