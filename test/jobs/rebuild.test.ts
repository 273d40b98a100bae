import { expect, test } from "vitest";
import { listRebuilds } from "../../shared/control/queue.ts";
import { DAY, FILES, intercepted, MINUTE, runUntil, startCityRig, startRig } from "./rig.ts";

const isScan = (call) => call === "facts.scanFacts";
const isWrite = (call) => call === "blobs.write";

test("a rebuild goes from queued through running to succeeded, and its model serves", async () => {
  const rig = await startCityRig();
  rig.clock.advance(MINUTE);
  const { status, body } = await rig.call("POST", "/v1/rebuilds");
  const read = () => rig.get(`/v1/rebuilds/${body.id}`);
  expect([status, (await read()).status]).toEqual([202, "queued"]);
  const paused = await runUntil(rig, isScan);
  expect((await read()).status).toBe("running");
  const { built } = await paused.resume();
  expect(await read()).toMatchObject({ status: "succeeded", model: built[0], built: true, activated: true });
  expect((await rig.get("/v1/health")).model).toBe(built[0]);
  expect((await rig.active()).counts).toMatchObject({ places: 3, users: 2, visits: 3 });
  expect((await rig.get("/v1/rebuilds")).items.map((rebuild) => rebuild.reasons)).toEqual([
    ["request"],
    ["import"],
  ]);
});

test.each(["rebuilds", "imports", "exports"])("an unknown id among %s is a 404", async (resource) => {
  const rig = await startRig();
  for (const id of ["nothing", "20300101-000000-00000000"]) {
    expect((await rig.call("GET", `/v1/${resource}/${id}`)).status).toBe(404);
  }
});

test("a night builds only if facts or settings have changed, and reports the model as current either way", async () => {
  const rig = await startCityRig();
  expect((await rig.night()).built).toEqual([]);
  await rig.importFiles(FILES);
  expect(await rig.models()).toHaveLength(1);
  await rig.call("PUT", "/v1/users/user-ann/ratings/p3", { body: { rating: 5 } });
  expect((await rig.night()).built).toHaveLength(1);
  expect((await rig.night({ requestMemoryMb: 2_048 })).built).toHaveLength(1);
  expect(rig.metric("ModelCurrent")).toBe(5);
});

test("a night builds when a place's opening date or end date has passed", async () => {
  const rig = await startCityRig();
  const inDays = (days) => new Date(rig.clock.now() + days * DAY).toISOString().slice(0, 10);
  const attributes = { opening_date: inDays(3), end_date: inDays(6) };
  await rig.call("PUT", "/v1/places/fair", { body: { name: "A made-up fair", attributes } });
  const isShownAfter = async (days) => {
    rig.clock.advance(days * DAY);
    await rig.night();
    const { client } = await rig.startInstance();
    return (await client.recommend({ limit: 100 })).items.some(({ placeId }) => placeId === "fair");
  };
  expect([await isShownAfter(1), await isShownAfter(3), await isShownAfter(4)]).toEqual([false, true, false]);
});

test("a city with no places gets no model", async () => {
  const rig = await startRig();
  expect(await rig.night()).toEqual({ status: "done", built: [] });
  expect((await rig.get("/v1/health")).model).toBeNull();
});

test("a burst of edits shares one rebuild", async () => {
  const rig = await startCityRig();
  await Promise.all(["a", "b", "c", "d", "e", "f"].map(rig.addPlace));
  expect((await rig.run()).built).toHaveLength(1);
  expect((await rig.active()).counts.places).toBe(9);
});

test("of several runs at once, one builds", async () => {
  const rig = await startCityRig();
  await rig.requestRebuild();
  const outcomes = await Promise.all([rig.run(), rig.run(), rig.run()]);
  expect(outcomes.flatMap((outcome) => outcome.built)).toHaveLength(1);
});

test("a request at any moment of a run gets its rebuild", async () => {
  const rig = await startCityRig();
  for (let step = 1; ; step++) {
    await rig.requestRebuild();
    let writes = 0;
    const paused = await runUntil(rig, (call) => call === "control.updateState" && ++writes === step);
    if (!paused) return expect(step).toBeGreaterThan(6);
    await rig.addPlace(`late-${step}`);
    await rig.run();
    await paused.resume();
    expect((await rig.active()).counts.places).toBe(3 + step);
  }
});

test.each(["blobs.write", "blobs.read", "control.addRecord", "the pointer's move"])(
  "a run that outlives its lease at %s can't replace or delete a newer model",
  async (point) => {
    const rig = await startCityRig();
    await rig.addPlace("early");
    let previous;
    const stale = await runUntil(rig, (call) => {
      const isMove = previous === "control.addRecord" && point === "the pointer's move";
      previous = call;
      return call === point || isMove;
    });
    rig.clock.advance(16 * MINUTE);
    await rig.addPlace("late");
    const { built } = await rig.run();
    expect((await stale.resume()).status).toBe("busy");
    expect(await rig.active()).toMatchObject({ id: built[0], counts: { places: 5 } });
    expect((await rig.night()).built).toEqual([]);
    expect(await rig.modelFiles()).toHaveLength(2);
  },
);

test("a killed run reads as failed once its lease expires, and the next run makes up for it", async () => {
  const rig = await startCityRig();
  await rig.addPlace("new");
  const id = await rig.requestRebuild();
  await runUntil(rig, isScan);
  expect((await rig.run()).status).toBe("busy");
  rig.clock.advance(15 * MINUTE);
  const failure = { status: "failed", error: expect.stringContaining("killed") };
  expect(await rig.get(`/v1/rebuilds/${id}`)).toMatchObject(failure);
  expect((await rig.run()).built).toHaveLength(1);
  expect(await rig.get(`/v1/rebuilds/${id}`)).toMatchObject(failure);
  expect(rig.metric("RebuildFailed")).toBe(1);
});

test("work that was left to a dead run wakes the job when it is next read after the lease", async () => {
  const rig = await startCityRig();
  await rig.requestRebuild();
  await runUntil(rig, isScan);
  const paths = [
    `/v1/rebuilds/${await rig.requestRebuild()}`,
    `/v1/imports/${(await rig.commit(FILES)).id}`,
    `/v1/exports/${(await rig.client.startExport()).id}`,
  ];
  const wakes = rig.wakes.count;
  await Promise.all(paths.map(rig.get));
  expect(rig.wakes.count).toBe(wakes);
  rig.clock.advance(15 * MINUTE);
  await Promise.all(paths.map(rig.get));
  expect(rig.wakes.count).toBe(wakes + 3);
  await rig.run();
  for (const path of paths) expect((await rig.get(path)).status).toBe("succeeded");
});

test("a restarted runner doesn't wait for its own dead lease", async () => {
  const rig = await startCityRig();
  const local = { isAlone: true, remainingMs: () => Number.POSITIVE_INFINITY };
  await rig.addPlace("new");
  await runUntil(rig, isWrite, local);
  expect((await rig.run()).status).toBe("busy");
  expect((await rig.run(local)).built).toHaveLength(1);
});

test("a failed build shows its cause without users' data, keeps the old model, and fails again when retried", async () => {
  const rig = await startCityRig();
  const before = await rig.active();
  await rig.addPlace("new");
  const id = await rig.requestRebuild();
  const wakes = rig.wakes.count;
  const build = () => Promise.reject(new RangeError("user-ann is odd"));
  for (let attempt = 0; attempt < 3; attempt++) {
    await expect(rig.run({ build })).rejects.toThrow(/^Unexpected RangeError(?!.*user-ann)/);
  }
  expect(await rig.get(`/v1/rebuilds/${id}`)).toMatchObject({
    status: "failed",
    error: expect.stringContaining("RangeError"),
  });
  expect(await rig.active()).toEqual(before);
  expect([rig.metric("RebuildFailed"), rig.wakes.count]).toEqual([3, wakes]);
  expect(rig.logLines.join()).not.toContain("user-ann");
  expect((await rig.run()).built).toHaveLength(1);
});

test("a request that came during a failed rebuild is passed to a new run", async () => {
  const rig = await startCityRig();
  await rig.requestRebuild();
  let id;
  let wakes;
  async function build() {
    id = await rig.requestRebuild();
    wakes = rig.wakes.count;
    throw new Error("no");
  }
  await expect(rig.run({ build })).rejects.toThrow();
  expect(rig.wakes.count).toBe(wakes + 1);
  await rig.run();
  expect((await rig.get(`/v1/rebuilds/${id}`)).status).toBe("succeeded");
});

test("a city too large for its functions is refused by name", async () => {
  const rig = await startCityRig();
  const id = await rig.requestRebuild();
  await expect(rig.run({ rebuildMemoryMb: 1 })).rejects.toThrow(/rebuild/i);
  expect((await rig.get(`/v1/rebuilds/${id}`)).error).toMatch(/MB/);
  await expect(rig.run({ requestMemoryMb: 1 })).rejects.toThrow(/request/i);
  expect(await rig.modelFiles()).toHaveLength(1);
});

test("a model that is damaged on its way to the store is never published", async () => {
  const rig = await startCityRig();
  const before = await rig.active();
  await rig.requestRebuild();
  const write = (key, bytes) => rig.blobs.write(key, bytes.subarray(0, -1));
  await expect(rig.run({ blobs: { ...rig.blobs, write } })).rejects.toThrow("did not read back");
  expect(await rig.models()).toEqual([before]);
  await rig.run();
  expect(await rig.modelFiles()).toEqual([`models/${before.id}.bin`]);
});

test.each([
  ["damaged", (blobs, key) => blobs.write(key, Buffer.from("not a model"))],
  ["missing", (blobs, key) => blobs.delete(key)],
])("a %s active model is rebuilt though nothing is new", async (_, spoil) => {
  const rig = await startCityRig();
  await spoil(rig.blobs, `models/${(await rig.active()).id}.bin`);
  const { client } = await rig.startInstance();
  await expect(client.recommend()).rejects.toMatchObject({ status: 503 });
  const { built } = await rig.night();
  expect(await rig.models()).toMatchObject([{ id: built[0], active: true }]);
  expect((await client.recommend()).model).toBe(built[0]);
});

test("a build is left to a new run if this one has used much of its time", async () => {
  const rig = await startRig();
  const { rebuild } = await rig.commit(FILES);
  const deadline = rig.clock.now() + 15 * MINUTE;
  const slow = intercepted(
    rig.job,
    (call) => call === "facts.importChanges" && rig.clock.advance(5 * MINUTE),
  );
  const outcome = await rig.run({ ...slow, remainingMs: () => deadline - rig.clock.now() });
  expect(outcome).toEqual({ status: "continued", built: [] });
  expect((await rig.run()).built).toHaveLength(1);
  expect(await listRebuilds(rig.job.control, rig.clock.now())).toMatchObject([
    { id: rebuild, status: "succeeded" },
  ]);
});

test("a duplicate of an event leaves the live run its lease", async () => {
  const rig = await startCityRig();
  const id = await rig.requestRebuild();
  const first = await runUntil(rig, isScan, { eventId: "twice" });
  let outcome;
  async function sleep() {
    outcome = await first.resume();
  }
  expect(await rig.run({ eventId: "twice", sleep })).toEqual({ status: "busy", built: [] });
  expect(outcome).toMatchObject({ status: "done", built: [expect.any(String)] });
  expect((await rig.get(`/v1/rebuilds/${id}`)).status).toBe("succeeded");
  expect(rig.metric("RebuildFailed")).toBe(0);
});

test("the retry of a killed run outwaits its lease and reports it, and the next retry does the work", async () => {
  const rig = await startCityRig();
  await rig.addPlace("new");
  const wakes = rig.wakes.count;
  await runUntil(rig, isWrite, { eventId: "killed" });
  await expect(rig.run({ eventId: "killed" })).rejects.toThrow("killed");
  expect([rig.metric("RebuildFailed"), rig.wakes.count]).toEqual([1, wakes]);
  expect((await rig.run({ eventId: "killed" })).built).toHaveLength(1);
});
