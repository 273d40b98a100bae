import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { DAY_MS } from "../../../shared/control/records.ts";
import { DEFAULT_PARAMETERS } from "../../../shared/engine/auto/parameters.ts";
import { recommend } from "../../../shared/engine/recommend.ts";
import { placeFact } from "../../support/cities.ts";
import { movedClock, startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";

const clock = movedClock();
let service;
let admin;
beforeAll(async () => {
  service = await startService({ facts: smallTown, now: clock.now, app: { addressOf: () => "192.0.2.1" } });
  admin = service.client;
});
afterAll(() => service.close());
afterEach(async () => {
  for (const { id, status } of (await admin.listExperiments()).items) {
    if (status !== "stopped") await admin.stopExperiment(id);
  }
});

const start = async (challenger, more) =>
  (await admin.startExperiment({ name: "Test", challenger, ...more })).id;
const draftOf = ({ answerId }) =>
  JSON.parse(Buffer.from(answerId.split(".")[0].replace("pw_answer1_", ""), "base64url").toString()).at(-1);
const ask = (request) => service.clients.server.recommend(request);
const takesPart = async (request) => draftOf(await ask(request)) !== null;
const [PARAMETER] = Object.keys(DEFAULT_PARAMETERS);
const POPULAR = { method: "popular" };

/** Asks, clicks the first place that one side picked, and gives its credit. */
async function vote(request, side, city = service.clients.server) {
  const answer = await city.recommend(request);
  const { credits } = draftOf(answer);
  const index = credits.findIndex((credit) => side * credit > 0);
  await city.sendFeedback({ answerId: answer.answerId, clicked: [answer.items[index].placeId] });
  return Math.abs(credits[index]);
}

/** Votes for one side until there is a verdict, and gives the votes' sum. */
async function decide(id, request, side) {
  let sum = 0;
  while (sum < 15 || (await admin.getExperiment(id)).verdict === "undecided")
    sum += await vote(request, side);
  return expect.closeTo(sum);
}

test("a challenger that users prefer wins, becomes the default, and can be undone", async () => {
  const request = { userId: "ann", scenario: "home" };
  const [before, popular] = [await ask(request), await ask({ ...request, ...POPULAR })];
  expect(placeIdsOf(popular)).not.toEqual(placeIdsOf(before));
  const id = await start(POPULAR, { scenario: "home" });
  const wins = await decide(id, { scenario: "home", limit: 4 }, 1);
  expect(await admin.getExperiment(id)).toMatchObject({ verdict: "challenger", wins, losses: 0 });

  const other = await service.startInstance();
  await other.client.recommend(request);
  expect(await admin.adoptExperiment(id)).toMatchObject({ status: "adopted", wins });
  clock.advance(5_000);
  expect(await other.client.recommend(request)).toMatchObject({ method: "popular", items: popular.items });
  expect((await ask({ userId: "ann" })).method).toBe("auto");
  expect((await ask({ ...request, interests: { bar: 5 } })).method).toBe("auto");

  await admin.stopExperiment(id);
  expect((await ask(request)).items).toEqual(before.items);
  expect(await admin.getExperiment(id)).toMatchObject({ status: "stopped", verdict: "challenger" });
});

test("a challenger that lost is adopted only by force", async () => {
  const id = await start(POPULAR);
  await decide(id, { limit: 4 }, -1);
  await expect(admin.adoptExperiment(id)).rejects.toMatchObject({ status: 409 });
  expect(await admin.adoptExperiment(id, { force: true })).toMatchObject({
    verdict: "current",
    status: "adopted",
  });
});

test("a person sees the same page all day and counts once, while strangers get coins of their own", async () => {
  const id = await start(POPULAR);
  const wins = async () => (await admin.getExperiment(id)).wins;
  const votes = [];
  for (const request of [{ userId: "ann" }, { ratings: { p4: 5 } }, { people: [{}, { userId: "ann" }] }]) {
    expect((await ask(request)).items).toEqual((await ask(request)).items);
    for (const limit of [10, 9]) votes.push(await vote({ ...request, limit }, 1));
  }
  expect(await wins()).toBeCloseTo(votes[0] + votes[2]);
  clock.advance(DAY_MS);
  const nextDay = await vote({ userId: "ann" }, 1);
  expect(await wins()).toBeCloseTo(votes[0] + votes[2] + nextDay);

  const firstSides = new Set();
  for (let i = 0; i < 30; i++)
    firstSides.add(
      draftOf(await ask({}))
        .credits.map(Math.sign)
        .find(Boolean),
    );
  expect(firstSides).toEqual(new Set([1, -1]));
});

test("a browser with no user counts once a day by its address, whatever it sends", async () => {
  const id = await start(POPULAR);
  const first = await vote({}, 1, service.clients.public);
  for (const request of [{}, { ratings: { p4: 5 } }]) await vote(request, 1, service.clients.public);
  expect((await admin.getExperiment(id)).wins).toBe(first);
});

test("pinned places stay first and earn nothing, even past maxPerCategory", async () => {
  await start(POPULAR);
  const answer = await ask({ pinned: ["p9", "p6"], maxPerCategory: 1, limit: 5 });
  expect(placeIdsOf(answer).slice(0, 2).sort()).toEqual(["p6", "p9"]);
  expect(draftOf(answer).credits.slice(0, 2)).toEqual([0, 0]);
});

test("a parameter that this release lacks pauses its experiment, and changes nothing once adopted", async () => {
  const before = await ask({ userId: "ann" });
  const id = await start({ novelty: 1 });
  const challenger = { parameters: { dropped: 2 } };
  await service.job.control.updateRecord("experiment", id, (record) => ({ ...record, challenger }));
  await service.job.control.updateState(({ experiments, ...state }) => ({
    ...state,
    experiments: { ...experiments, running: [{ ...experiments.running[0], challenger }] },
  }));
  expect((await admin.getExperiment(id)).status).toBe("paused");
  expect(await takesPart({ userId: "ann" })).toBe(false);
  await admin.adoptExperiment(id);
  expect((await ask({ userId: "ann" })).items).toEqual(before.items);
});

test("every parameter gives a full page at both ends of its range", async () => {
  const [ratings, interests] = [
    { p4: 5, p5: 1 },
    { cafe: 5, bar: 1 },
  ].map((each) => new Map(Object.entries(each)));
  const { model } = await service.services.live.model();
  const query = { ratings, interests, at: { lat: 40, lon: 22 } };
  const broken = Object.entries(DEFAULT_PARAMETERS).flatMap(([name, usual]) =>
    [0, Math.max(1, 10 * usual)]
      .filter((value) => {
        const { items } = recommend(model, { ...query, parameters: { [name]: value } });
        return items.length < 10;
      })
      .map((value) => `${name}=${value}`),
  );
  expect(broken).toEqual([]);
});

test("requests that set the tested field stay out, and a scenario's own experiment comes first", async () => {
  const everywhere = await start({ novelty: 1 });
  const atHome = await start({ parameters: { [PARAMETER]: 0 } }, { scenario: "home", signedInOnly: true });
  expect(draftOf(await ask({ scenario: "email" })).experiment).toBe(everywhere);
  expect(draftOf(await ask({ scenario: "home", userId: "ann", novelty: 0.2 })).experiment).toBe(atHome);
  const { key } = await admin.createKey({ role: "public", guests: true });
  const guest = (await service.call("POST", "/v1/guests", { key })).body.userId;
  for (const request of [
    { novelty: 0.5 },
    POPULAR,
    { scenario: "home" },
    { scenario: "home", userId: guest },
  ]) {
    expect([request, await takesPart(request)]).toEqual([request, false]);
  }
  await expect(start({ novelty: 0 }, { scenario: "home" })).rejects.toMatchObject({ status: 409 });
  await expect(admin.putScenarios({ scenarios: [] })).rejects.toMatchObject({ status: 409 });
});

test("neighbours are tried only where they could have been asked for", async () => {
  await start({ strategy: "friends" });
  expect([await takesPart({ userId: "ann" }), await takesPart({})]).toEqual([true, false]);
  const { token } = await admin.createToken({ userId: "ann" });
  const { body } = await service.call("POST", "/v1/recommendations", { key: token, body: { userId: "ann" } });
  expect(draftOf(body)).toBeNull();
});

test.each([{ novelty: 1 }, { similarity: "phi" }, POPULAR])(
  "with %j, filters hold, pages are full, and a scroll outlasts the experiment's start and adoption",
  async (challenger) => {
    const request = {
      ratings: { p4: 5 },
      exclude: ["p0"],
      bbox: [21, 39, 23, 40.5],
      maxPerCategory: 1,
      limit: 3,
    };
    const eligible = placeIdsOf(await ask({ ...request, limit: 100 }));
    const pages = [await ask(request)];
    const id = await start(challenger);
    while (pages.at(-1).nextCursor) {
      if (pages.length === 3) await admin.adoptExperiment(id);
      pages.push(await ask({ ...request, cursor: pages.at(-1).nextCursor }));
    }
    expect(pages.flatMap(placeIdsOf).sort()).toEqual(eligible.sort());
    expect(pages.map(({ items }) => items.length)).toEqual([3, 3, 3, 1]);
    expect(draftOf(pages[1]).experiment).toBe(id);
    expect(new Set(pages[1].items.map(({ categories }) => categories[0])).size).toBe(3);
    const scores = pages[1].items.flatMap(({ score }) => score ?? []);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  },
);

test("an export stays out of an experiment, and follows what is adopted", async () => {
  async function exported() {
    const { id } = await admin.startExport({ recommendations: {} });
    await service.runJob();
    const text = await (await fetch((await admin.getExport(id)).files[0].url)).text();
    return placeIdsOf(JSON.parse(text.split("\n")[0]));
  }
  const before = await exported();
  const id = await start(POPULAR);
  expect(await exported()).toEqual(before);
  await admin.adoptExperiment(id);
  expect(await exported()).toEqual(placeIdsOf(await ask({ userId: "ann", ...POPULAR })));
});

test("an earlier model ranks by today's facts, is kept while it is tried, and serves once adopted", async () => {
  const earlier = (await admin.health()).model;
  const id0 = start({ model: earlier });
  await expect(id0).rejects.toMatchObject({ status: 400, field: "challenger.model" });
  await admin.patchPlace("p0", { name: "Renamed", categories: ["bar"] });
  await admin.patchPlace("p1", { attributes: { adults_only: "yes" } });
  await service.addFacts([placeFact("new", { name: "New", categories: ["cafe"] })]);
  const id = await start({ model: earlier });
  const cafes = await ask({ kinds: ["cafe"], limit: 100 });
  expect(draftOf(cafes).experiment).toBe(id);
  expect(placeIdsOf(cafes).sort()).toEqual(["new", "node/123", "p3", "p6", "p9"]);
  expect((await ask({ limit: 100 })).items.find(({ placeId }) => placeId === "p0").name).toBe("Renamed");
  const liking = await ask({ ratings: { p0: 5 }, limit: 100 });
  expect(JSON.stringify(liking.items)).not.toContain("Place 0");
  expect(placeIdsOf(await ask({ limit: 100 }))).not.toContain("p1");
  expect(await takesPart({ ratings: { p0: 5 }, method: "lists", order: "worst" })).toBe(false);

  clock.advance(8 * DAY_MS);
  await service.job.control.updateState((state) => ({
    ...state,
    modelIds: [state.modelIds[0], ...Array.from({ length: 10 }, (_, i) => `filler-${i}`), earlier],
  }));
  const newest = await service.addFacts([placeFact("newer")]);
  expect((await admin.getExperiment(id)).status).toBe("running");

  await admin.adoptExperiment(id);
  expect((await ask({})).model).toBe(earlier);
  await admin.stopExperiment(id);
  expect((await ask({})).model).toBe(newest);

  await start({ model: earlier });
  await service.blobs.delete(`models/${earlier}.bin`);
  const cold = await service.startInstance();
  expect(draftOf(await cold.client.recommend())).toBeNull();
});

test("a rebuild that is asked for ends a model's adoption, and it can be adopted again", async () => {
  const earlier = (await admin.health()).model;
  await service.addFacts([placeFact("later")]);
  const id = await start({ model: earlier });
  const served = async () => [(await ask({})).model, (await admin.getExperiment(id)).status];
  await admin.adoptExperiment(id);
  const rebuilt = await service.addFacts([placeFact("latest")]);
  expect(await served()).toEqual([rebuilt, "stopped"]);
  await admin.adoptExperiment(id);
  expect(await served()).toEqual([earlier, "adopted"]);
});

test.each([
  [{}, "challenger"],
  [{ novelty: 2 }, "challenger.novelty"],
  [{ parameters: { nonsense: 1 } }, "challenger.parameters"],
  [{ parameters: { [PARAMETER]: -1 } }, "challenger.parameters"],
  [{ parameters: { [PARAMETER]: 1e9 } }, "challenger.parameters"],
  [{ strategy: "residence" }, "challenger.strategy"],
  [{ model: "20300101-000000-00000000" }, "challenger.model"],
  [{ method: "lists", novelty: 1 }, "challenger.method"],
  [{ method: "popular", similarity: "phi" }, "challenger.similarity"],
])("the challenger %j is refused", async (challenger, field) => {
  await expect(start(challenger)).rejects.toMatchObject({ status: 400, field });
});
