import { expect, it } from "vitest";
import { buildModel } from "../../shared/engine/build/build.ts";
import { cityFromFacts } from "../../shared/engine/dataset/builder.ts";
import { METHOD_NAMES } from "../../shared/engine/pipeline/query.ts";
import { recommend } from "../../shared/engine/recommend.ts";
import { evaluateRanking } from "../../shared/evaluation/ranking.ts";
import { rankingFigures } from "../../shared/evaluation/report/figures.ts";
import { givenSplit } from "../../shared/evaluation/split.ts";
import { factsOf, madeUpTown, visitor } from "../engine/methods/neighbours/towns.ts";
import { listFact, modelOf, placeFact, userFact } from "../support/cities.ts";
import { RUN } from "./run.ts";

const discount = (rank) => 1 / Math.log2(rank + 1);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const ids = Array.from({ length: 40 }, (_, i) => `p${String(i).padStart(2, "0")}`);

/** Popularity puts these places in the order of their ids. */
async function popularResult(tests) {
  const city = cityFromFacts([
    ...ids.map((id) => placeFact(id, { closed: id === "p01" })),
    userFact("ann", ["p00"]),
  ]);
  const { training, testUsers } = givenSplit(city, tests);
  return evaluateRanking(await buildModel(training), testUsers, { ...RUN, methods: ["popular"] });
}

it("averages recall and NDCG over users, ranking what each has not visited", async () => {
  // Ann is shown p01 to p20, and finds two of her three new places. The newcomer finds 20 of 25.
  const tests = [visitor("ann", ["p00", "p01", "p20", "p21"]), visitor("new", ids.slice(0, 25))];
  const annsNdcg = (discount(1) + discount(20)) / (discount(1) + discount(2) + discount(3));
  expect(await popularResult(tests)).toMatchObject({
    users: 2,
    pairsAlreadySeen: 1,
    results: [
      {
        method: "popular",
        recall: expect.closeTo((2 / 3 + 20 / 25) / 2, 12),
        ndcg: expect.closeTo((annsNdcg + 1) / 2, 12),
      },
    ],
  });
});

it("refuses a test part that repeats the training part", async () => {
  await expect(popularResult([visitor("ann", ["p00"])])).rejects.toThrow(/none can be recommended/);
});

it("measures what a stored user is served from the model file, under every method", async () => {
  const town = madeUpTown(3, 90, 200);
  const lists = town.profiles.map(({ id, visits }) => listFact(id, ["p0", ...visits.keys()]).list);
  const facts = factsOf({ ...town, lists });
  const unseenBy = ({ visits, ratings, tips }) =>
    town.places.flatMap(({ id }, i) =>
      i % 4 > 0 || visits.has(id) || ratings.has(id) || tips.some((tip) => tip.placeId === id) ? [] : id,
    );
  const tests = town.profiles.map((profile) => visitor(profile.id, unseenBy(profile)));
  const { training, testUsers } = givenSplit(cityFromFacts(facts), tests);
  const settings = { similarity: "phi", strategy: "friends", level: 3, k: 7 };
  const { results } = evaluateRanking(await buildModel(training), testUsers, {
    ...RUN,
    methods: METHOD_NAMES,
    settings,
  });

  const served = await modelOf(facts);
  expect(results.map(({ method }) => method)).toEqual(METHOD_NAMES);
  for (const { method, ndcg } of results) {
    const byUser = town.profiles.map((profile, user) => {
      const wanted = tests[user].visits;
      const { items } = recommend(served, { ...settings, novelty: 0, method, profile, limit: 20 });
      const found = sum(items.map(({ placeId }, i) => (wanted.has(placeId) ? discount(i + 1) : 0)));
      return found / sum(items.slice(0, wanted.size).map((_, i) => discount(i + 1)));
    });
    expect(ndcg, method).toBeCloseTo(sum(byUser) / byUser.length, 9);
  }
});

it("reports errands, the best known and coverage, and accuracy without them", async () => {
  const names = { p00: "Linden Airport", p01: "Salt Museum" };
  const city = cityFromFacts([
    ...ids.map((id) => placeFact(id, { name: names[id] ?? id })),
    ...["ann", "bob", "cy"].map((id) => userFact(id, ["p00"])),
  ]);
  const { training, testUsers } = givenSplit(city, [visitor("new", ["p00", "p01"])]);
  const options = { ...RUN, methods: ["popular", "auto"], novelties: [0, 0.5] };
  const result = evaluateRanking(await buildModel(training), testUsers, options);
  const { results, tradeOff } = result;
  const second = { ndcg: expect.closeTo(discount(2), 12) };
  expect(results[0]).toMatchObject({
    ndcg: 1,
    errandShare: 0.05,
    bestKnownShare: 0.05,
    coverage: 0.5,
    nonErrands: second,
    discoveries: second,
  });
  expect(tradeOff).toMatchObject([
    { method: "auto", novelty: 0.5 },
    { method: "popular", withoutErrands: true, errandShare: 0, nonErrands: { ndcg: 1 } },
  ]);

  const plotOf = (some) => rankingFigures(some).find(({ title }) => title === "Accuracy against novelty");
  // Each chart has three lines, with a dot for each novelty.
  expect(plotOf(result).charts.map((chart) => chart.match(/<circle/g).length)).toEqual([6, 6]);
  expect(plotOf(result).charts[0]).toContain('stroke-dasharray="5 4"');
  expect(plotOf({ ...result, tradeOff: [] })).toBeUndefined();
});
