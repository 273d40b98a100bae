import { expect, test } from "vitest";
import { FILES, runUntil, startCityRig } from "./rig.ts";

async function rolledBack() {
  const rig = await startCityRig();
  const old = (await rig.active()).id;
  await rig.addPlace("new");
  await rig.run();
  const activate = (id) => rig.call("POST", `/v1/models/${id}/activate`);
  expect((await rig.get("/v1/health")).model).not.toBe(old);
  expect((await activate(old)).body).toMatchObject({ id: old, active: true });
  // At once, though the clock stands still.
  expect((await rig.get("/v1/health")).model).toBe(old);
  return { ...rig, old, activate, activeId: async () => (await rig.active()).id };
}

test("nights, edits and the inbox build beside a rollback, and never delete its model", async () => {
  const rig = await rolledBack();
  const current = rig.metric("ModelCurrent");
  expect((await rig.night()).built).toEqual([]);
  await rig.drop({ "places.csv": "place_id\ndropped\n" });
  await rig.run();
  for (let day = 0; day < 11; day++) {
    await rig.addPlace(`place-${day}`);
    expect((await rig.night()).built).toHaveLength(1);
  }
  expect((await rig.get("/v1/health")).model).toBe(rig.old);
  expect((await rig.get("/v1/models")).rolledBack).toBe(true);
  expect(await rig.models()).toHaveLength(12);
  expect(await rig.modelFiles()).toHaveLength(12);
  expect(await rig.job.control.listRecords("model")).toHaveLength(12);
  expect(rig.metric("ModelCurrent")).toBe(current);
});

test.each([
  ["a rebuild", (rig) => rig.requestRebuild()],
  ["an import of new data", (rig) => rig.commit({ "places.csv": "place_id,name\np1,Renamed\n" })],
  ["activating the newest model", async (rig) => rig.activate((await rig.models())[0].id)],
])("%s ends a rollback", async (_, ask) => {
  const rig = await rolledBack();
  await ask(rig);
  await rig.run();
  expect(await rig.get("/v1/models")).toMatchObject({ rolledBack: false });
  expect((await rig.active()).counts.places).toBe(4);
});

test("a rebuild that was asked for before the rollback doesn't undo it", async () => {
  const rig = await rolledBack();
  const id = await rig.requestRebuild();
  const paused = await runUntil(rig, (call) => call === "blobs.write");
  await rig.requestRebuild();
  await rig.activate(rig.old);
  await paused.resume();
  expect(await rig.activeId()).toBe(rig.old);
  expect(await rig.get(`/v1/rebuilds/${id}`)).toMatchObject({ status: "succeeded", activated: false });
});

test("a rollback to a model that is later damaged ends at night", async () => {
  const rig = await rolledBack();
  await rig.blobs.write(`models/${rig.old}.bin`, Buffer.from("not a model"));
  await rig.night();
  expect(await rig.models()).toMatchObject([{ active: true, counts: { places: 4 } }]);
});

test("a damaged, missing or unknown model can't be activated", async () => {
  const rig = await rolledBack();
  const [newest] = await rig.models();
  await rig.blobs.write(`models/${newest.id}.bin`, new Uint8Array(newest.bytes));
  expect((await rig.activate(newest.id)).status).toBe(409);
  await rig.blobs.delete(`models/${newest.id}.bin`);
  expect((await rig.activate(newest.id)).status).toBe(409);
  expect((await rig.activate("nothing")).status).toBe(404);
  expect(await rig.activeId()).toBe(rig.old);
});

test("a model that the job is about to delete can't be activated", async () => {
  const rig = await rolledBack();
  while ((await rig.models()).length < 11) await rig.rebuild();
  await rig.requestRebuild();
  const paused = await runUntil(rig, (call) => call === "blobs.delete");
  expect((await rig.activate(rig.old)).status).toBe(404);
  await paused.resume();
  expect(await rig.modelFiles()).not.toContain(`models/${rig.old}.bin`);
});

test("an import that is refused, or was committed before the rollback, doesn't undo it", async () => {
  const rig = await rolledBack();
  expect((await rig.importFiles({ "places.csv": "place_id,lat,lon\np9,140,0\n" })).status).toBe("failed");
  expect(await rig.activeId()).toBe(rig.old);
  await rig.commit({ "places.csv": "place_id\np9\n" });
  await rig.activate(rig.old);
  expect((await rig.run()).built).toHaveLength(1);
  expect(await rig.activeId()).toBe(rig.old);
});

test("an import that changes nothing doesn't undo it, even where live writes are new", async () => {
  const rig = await rolledBack();
  await rig.client.putRating("user-ann", "p3", { rating: 5 });
  expect((await rig.importFiles(FILES)).status).toBe("succeeded");
  expect(await rig.activeId()).toBe(rig.old);
});

test("an import that is killed after storing its change still ends it", async () => {
  const rig = await rolledBack();
  await rig.commit({ "places.csv": "place_id\np9\n" });
  let isStored = false;
  const isAfterStoring = (call) => {
    isStored ||= call === "facts.importChanges";
    return isStored && call === "blobs.delete";
  };
  expect(await runUntil(rig, isAfterStoring, { isAlone: true })).not.toBeNull();
  await rig.run({ isAlone: true });
  expect((await rig.active()).counts.places).toBe(5);
});

test("a model that the request function can't hold is neither activated nor kept serving", async () => {
  const rig = await rolledBack();
  await rig.job.control.updateRecord("model", rig.old, (record) => ({ ...record, memoryBytes: 2 ** 30 }));
  rig.services.requestMemoryMb = 1_024;
  expect((await rig.activate(rig.old)).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining("1024 MB"),
  });
  await rig.night();
  expect((await rig.active()).counts.places).toBe(4);
});

test("a live write during an import that changes nothing doesn't undo it", async () => {
  const rig = await rolledBack();
  await rig.commit(FILES);
  const paused = await runUntil(rig, (call) => call === "facts.importChanges");
  await rig.client.putRating("user-ann", "p3", { rating: 5 });
  expect((await paused.resume()).built).toHaveLength(1);
  expect(await rig.activeId()).toBe(rig.old);
});
