import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { DAY_MS } from "../../../shared/control/records.ts";
import { placeFact } from "../../support/cities.ts";
import { movedClock, startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";

const clock = movedClock();
let service;
let admin;
beforeAll(async () => {
  service = await startService({ facts: smallTown, now: clock.now });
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
const POPULAR = { method: "popular" };

/** Asks, and clicks the first place that one side picked. */
async function vote(request, side) {
  const answer = await ask(request);
  const { placeId } = answer.items[draftOf(answer).sides.indexOf(side)];
  await service.clients.public.sendFeedback({ answerId: answer.answerId, clicked: [placeId] });
}

test("a challenger that users prefer wins, becomes the default, and can be undone", async () => {
  const request = { userId: "ann", scenario: "home" };
  const [before, popular] = [await ask(request), await ask({ ...request, ...POPULAR })];
  expect(placeIdsOf(popular)).not.toEqual(placeIdsOf(before));
  const id = await start(POPULAR, { scenario: "home" });
  for (let i = 0; i < 20; i++) await vote({ scenario: "home" }, 1);
  expect(await admin.getExperiment(id)).toMatchObject({ verdict: "challenger", wins: 20, losses: 0 });

  const other = await service.startInstance();
  await other.client.recommend(request);
  expect(await admin.adoptExperiment(id)).toMatchObject({ status: "adopted", wins: 20 });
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
  for (let i = 0; i < 20; i++) await vote({}, -1);
  await expect(admin.adoptExperiment(id)).rejects.toMatchObject({ status: 409 });
  expect(await admin.adoptExperiment(id, { force: true })).toMatchObject({
    verdict: "current",
    status: "adopted",
  });
});

test("a person sees the same page all day and counts once, while strangers get coins of their own", async () => {
  const id = await start(POPULAR);
  for (const request of [{ userId: "ann" }, { ratings: { p4: 5 } }, { people: [{}, { userId: "ann" }] }]) {
    expect((await ask(request)).items).toEqual((await ask(request)).items);
    for (const limit of [10, 9]) await vote({ ...request, limit }, 1);
  }
  expect((await admin.getExperiment(id)).wins).toBe(2);
  clock.advance(DAY_MS);
  await vote({ userId: "ann" }, 1);
  expect((await admin.getExperiment(id)).wins).toBe(3);

  const firstSides = new Set();
  for (let i = 0; i < 30; i++) firstSides.add(draftOf(await ask({})).sides.find(Boolean));
  expect(firstSides).toEqual(new Set([1, -1]));
});

test("requests that set the tested field stay out, and a scenario's own experiment comes first", async () => {
  const everywhere = await start({ novelty: 1 });
  const atHome = await start({ parameters: { tasteOdds: 0 } }, { scenario: "home", signedInOnly: true });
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
  await service.addFacts([placeFact("new", { name: "New", categories: ["cafe"] })]);
  const id = await start({ model: earlier });
  const cafes = await ask({ kinds: ["cafe"], limit: 100 });
  expect(draftOf(cafes).experiment).toBe(id);
  expect(placeIdsOf(cafes).sort()).toEqual(["new", "node/123", "p3", "p6", "p9"]);
  expect((await ask({ limit: 100 })).items.find(({ placeId }) => placeId === "p0").name).toBe("Renamed");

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

test.each([
  [{}, "challenger"],
  [{ novelty: 2 }, "challenger.novelty"],
  [{ parameters: { nonsense: 1 } }, "challenger.parameters"],
  [{ parameters: { balance: -1 } }, "challenger.parameters"],
  [{ model: "20300101-000000-00000000" }, "challenger.model"],
  [{ method: "lists", novelty: 1 }, "challenger.method"],
  [{ method: "popular", similarity: "phi" }, "challenger.similarity"],
])("the challenger %j is refused", async (challenger, field) => {
  await expect(start(challenger)).rejects.toMatchObject({ status: 400, field });
});
