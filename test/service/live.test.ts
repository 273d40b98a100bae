import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openFile, readHeader } from "../../shared/engine/model-file/reader.ts";
import { METHOD_NAMES } from "../../shared/engine/pipeline/query.ts";
import { StoreUnavailableError } from "../../shared/ports/problem.ts";
import { createLive } from "../../shared/service/live.ts";
import { placeFact } from "../support/cities.ts";
import { movedClock, startService } from "../support/service.ts";
import { placeIdsOf, smallTown } from "../support/small-town.ts";

let clock;
let service;
beforeEach(async () => {
  clock = movedClock();
  service = await startService({ facts: smallTown, now: clock.now, proxied: true });
});
afterEach(() => service.close());

const ask = (instance, body = {}) => instance.call("POST", "/v1/recommendations", { key: "server", body });
const modelOn = async (instance) => (await ask(instance)).body.model;
const buildAnother = () => service.addFacts([placeFact(`new-${clock.now()}`)]);

/** Changes a byte of the last block of a part, or of the core. */
async function damageActiveModel(parts = []) {
  const { blobKey } = await service.job.control.activeModel();
  const bytes = await service.blobs.read(blobKey);
  bytes[
    openFile(bytes.subarray(0, readHeader(bytes).headLength))
      .missingBlocks(parts)
      .at(-1).from
  ] ^= 1;
  await service.blobs.write(blobKey, bytes);
}

/** Holds back the downloads of one model, until the function that it gives is called. */
function stallDownloads(modelId) {
  const { stream } = service.blobs;
  let resume;
  const stalled = new Promise((resolve) => {
    resume = resolve;
  });
  vi.spyOn(service.blobs, "stream").mockImplementation(async function* (key, ...parameters) {
    if (key.includes(modelId)) await stalled;
    yield* stream(key, ...parameters);
  });
  return resume;
}

test("a warm instance makes no call for an anonymous answer, and one for a stored user's", async () => {
  await ask(service);
  service.proxy.calls.length = 0;
  await ask(service, { ratings: { p0: 5 } });
  await service.clients.public.similarPlaces("p0");
  expect(service.proxy.calls).toEqual([]);
  await ask(service, { userId: "ann" });
  expect(service.proxy.calls).toMatchObject([{ operation: "Query", input: { ConsistentRead: true } }]);
});

test("an instance picks up a new model within five seconds, and reads its file once", async () => {
  const other = await service.startInstance();
  const first = await modelOn(other);
  const second = await buildAnother();
  expect(await modelOn(other)).toBe(first);
  clock.advance(5_000);
  const read = vi.spyOn(service.blobs, "stream");
  expect(await Promise.all([modelOn(other), modelOn(other), modelOn(other)])).toEqual([
    second,
    second,
    second,
  ]);
  expect(read).toHaveBeenCalledTimes(1);
});

test("nothing keeps a replaced model in memory", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  for (const method of METHOD_NAMES) await ask(service, { userId: "ann", method, categories: ["cafe"] });
  await service.client.searchPlaces({ q: "place" });
  const file = new WeakRef((await service.services.live.model()).model.byPopularity.buffer);
  await buildAnother();
  await ask(service);
  await expect.poll(() => collectGarbage() ?? file.deref(), { timeout: 10_000 }).toBeUndefined();
});

test("a closed place leaves this instance's answers at once, and another's within five seconds", async () => {
  const other = await service.startInstance();
  async function mentions({ clients: { server } }) {
    const answers = await Promise.all([
      server.recommend({ ratings: { p1: 5 }, limit: 100 }),
      server.similarPlaces("p1", { method: "lists" }),
      server.searchPlaces({ q: "place 0" }),
      server.starterPlaces({ limit: 100 }),
    ]);
    return answers.filter((answer) => placeIdsOf(answer).includes("p0")).length;
  }
  expect([await mentions(service), await mentions(other)]).toEqual([4, 4]);
  await service.client.patchPlace("p0", { closed: true });
  expect(await mentions(service)).toBe(0);
  clock.advance(5_000);
  expect(await mentions(other)).toBe(0);
});

test("while the table fails, anonymous answers last a minute and stored users get a 503 at once", async () => {
  await ask(service);
  service.proxy.inject(() => "error");
  expect((await ask(service, { userId: "ann" })).status).toBe(503);
  clock.advance(59_000);
  expect((await ask(service)).status).toBe(200);
  clock.advance(1_000);
  const refused = await ask(service);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
  expect((await service.call("GET", "/v1/health")).status).toBe(503);
  service.proxy.inject();
  expect((await ask(service, { userId: "ann" })).status).toBe(200);
});

test("a damaged new model leaves the last good one serving, on old and new instances alike", async () => {
  const good = await modelOn(service);
  await buildAnother();
  await damageActiveModel();
  const read = vi.spyOn(service.blobs, "stream");
  expect([await modelOn(service), await modelOn(service)]).toEqual([good, good]);
  expect(read).toHaveBeenCalledTimes(1);
  expect(await modelOn(await service.startInstance())).toBe(good);
  expect(service.logLines.join()).toContain('"ModelLoadFailures":1');
});

test("with no good model answers get a 503, and the admin routes still work", async () => {
  await damageActiveModel();
  expect((await ask(service)).status).toBe(503);
  expect((await service.client.listModels()).items).toHaveLength(1);
  const mended = await buildAnother();
  expect(await modelOn(service)).toBe(mended);
});

test("a model that couldn't be fetched is tried again", async () => {
  const failOnce = () =>
    vi.spyOn(service.blobs, "stream").mockImplementationOnce(() => {
      throw new StoreUnavailableError();
    });
  failOnce();
  expect((await ask(service)).status).toBe(503);
  const first = await modelOn(service);
  const second = await buildAnother();
  failOnce();
  expect(await modelOn(service)).toBe(first);
  clock.advance(5_000);
  expect(await modelOn(service)).toBe(second);
});

test("a part of the model is downloaded when it is first asked for, and comes with the next model", async () => {
  const stream = vi.spyOn(service.blobs, "stream");
  const simRank = { ratings: { p0: 5 }, similarity: "simrank-0.8" };
  await ask(service, { ratings: { p0: 5 } });
  expect((await service.services.live.model()).model.listIndex).toBeUndefined();
  const answers = await Promise.all([ask(service, simRank), ask(service, simRank)]);
  expect(answers.map(({ body }) => body.items[0].source)).toEqual(["lists", "lists"]);
  expect(stream).toHaveBeenCalledTimes(2);
  await buildAnother();
  await ask(service);
  stream.mockClear();
  expect((await ask(service, simRank)).status).toBe(200);
  expect(stream).not.toHaveBeenCalled();
});

test("damage in a part that is asked for later brings back the model before", async () => {
  const good = await modelOn(service);
  const damaged = await buildAnother();
  await damageActiveModel(["neighbours"]);
  expect(await modelOn(service)).toBe(damaged);
  expect((await ask(service, { userId: "ann", method: "neighbours" })).body.model).toBe(good);
  clock.advance(60_000);
  expect(await modelOn(service)).toBe(good);
});

async function startSlicedSwap() {
  const live = createLive({ ...service.services, swapSliceMs: 1 });
  const served = async () => (await live.model()).id;
  const first = await served();
  const second = await buildAnother();
  clock.advance(5_000);
  return { served, first, second };
}

test("with a time slice, two requests answer from the old model, and the third waits for a new one or a rollback", async () => {
  const { served, first, second } = await startSlicedSwap();
  for (const [from, to] of [
    [first, second],
    [second, first],
  ]) {
    await service.clients.admin.activateModel(to);
    clock.advance(5_000);
    const resume = stallDownloads(to);
    expect([await served(), await served()]).toEqual([from, from]);
    setTimeout(resume, 150);
    expect(await served()).toBe(to);
    vi.restoreAllMocks();
  }
});

test("in a quiet city the second request has the new model, though the store hung up in between", async () => {
  const { served, first, second } = await startSlicedSwap();
  let hangUp;
  const hungUp = new Promise((resolve) => {
    hangUp = resolve;
  });
  vi.spyOn(service.blobs, "stream").mockImplementationOnce(async function* () {
    yield await hungUp.then(() => Promise.reject(new StoreUnavailableError()));
  });
  expect(await served()).toBe(first);
  clock.advance(60_000);
  setTimeout(hangUp, 50);
  expect(await served()).toBe(second);
});

test("a download that hangs holds up one request, and all of them only after five minutes", async () => {
  const { served, first, second } = await startSlicedSwap();
  const resume = stallDownloads(second);
  await served();
  await served();
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const third = served();
  await vi.advanceTimersByTimeAsync(10_000);
  vi.useRealTimers();
  expect([await third, await served()]).toEqual([first, first]);
  clock.advance(301_000);
  setTimeout(resume, 50);
  expect(await served()).toBe(second);
});

test("a model that is rolled back while it downloads never serves", async () => {
  const info = vi.fn();
  const live = createLive({ ...service.services, log: { ...service.services.log, info }, swapSliceMs: 1 });
  const first = (await live.model()).id;
  const second = await buildAnother();
  const resume = stallDownloads(second);
  clock.advance(5_000);
  await live.model();
  await service.clients.admin.activateModel(first);
  clock.advance(5_000);
  await live.model();
  resume();
  await vi.waitFor(() =>
    expect(info).toHaveBeenCalledWith("model loaded", expect.objectContaining({ model: second })),
  );
  vi.restoreAllMocks();
  stallDownloads(first);
  expect((await live.model()).id).toBe(first);
});

test("a request that is loading a part when the model changes gets that part of the new one", async () => {
  const live = createLive(service.services);
  const first = (await live.model()).id;
  const resume = stallDownloads(first);
  const searching = live.model(["search"]);
  const second = await buildAnother();
  clock.advance(5_000);
  expect((await live.model()).id).toBe(second);
  resume();
  expect(await searching).toMatchObject({ id: second, model: { search: expect.anything() } });
});

test("where two models don't fit, requests wait for the new one, and a damaged one brings back the old", async () => {
  const live = createLive({ ...service.services, swapSliceMs: 1, requestMemoryMb: 1 });
  await live.model();
  const second = await buildAnother();
  const { stream } = service.blobs;
  let resume;
  const stalled = new Promise((resolve) => {
    resume = resolve;
  });
  const headSent = new Promise((resolve) => {
    vi.spyOn(service.blobs, "stream").mockImplementationOnce(async function* (key) {
      const bytes = await buffer(stream(key));
      yield bytes.subarray(0, readHeader(bytes).headLength);
      resolve();
      await stalled;
      yield bytes.subarray(readHeader(bytes).headLength);
    });
  });
  clock.advance(5_000);
  const early = live.model();
  await headSent;
  const late = live.model();
  setTimeout(resume, 50);
  await early;
  expect((await late).id).toBe(second);

  await buildAnother();
  await damageActiveModel();
  clock.advance(5_000);
  const failures = () => service.logLines.filter((line) => line.includes("model not loaded"));
  while (failures().length === 0) expect((await live.model()).id).toBe(second);
  expect((await live.model()).id).toBe(second);
});

const fixture = (name) => readFileSync(new URL(`../engine/fixtures/${name}`, import.meta.url));

test.each([
  ["0.1", gunzipSync(fixture("format-1.bin.gz"))],
  ["0.2", fixture("format-2.bin")],
])("a model of release %s serves at once, and the city rebuilds by itself", async (_, bytes) => {
  const active = { id: "old", blobKey: "models/old.bin", bytes: bytes.length };
  await service.blobs.write(active.blobKey, bytes);
  await service.job.control.updateState((state) => ({ ...state, active, modelIds: ["old"] }));
  const wakes = service.wakes.count;
  for (const method of METHOD_NAMES) {
    expect(await ask(service, { userId: "ann", method })).toMatchObject({
      status: 200,
      body: { model: "old" },
    });
  }
  expect(await modelOn(await service.startInstance())).toBe("old");
  expect(service.wakes.count).toBe(wakes + 1);
  const { built } = await service.runJob();
  expect([await modelOn(service)]).toEqual(built);
});
