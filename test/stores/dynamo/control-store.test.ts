import { afterEach, beforeEach, expect, test } from "vitest";
import { INITIAL_STATE } from "../../../shared/control/records.ts";
import { putItem } from "../../../shared/stores/dynamo/client.ts";
import { dynamoControlStore } from "../../../shared/stores/dynamo/control-store.ts";
import { connectLocalTable, startLocalTable } from "../../../shared/stores/local-table.ts";
import { startFaultyProxy } from "../../support/faulty-proxy.ts";

let local;
let proxy;
let control;
beforeEach(async () => {
  local = await startLocalTable();
  proxy = await startFaultyProxy(local.endpoint);
  control = dynamoControlStore(connectLocalTable(proxy.endpoint));
});
afterEach(async () => {
  await proxy.close();
  await local.close();
});

const addModel = (id) => control.updateState((state) => ({ ...state, modelIds: [...state.modelIds, id] }));

test("a new table has no model, and an update that changes nothing writes nothing", async () => {
  expect(await control.activeModel()).toBeNull();
  expect(await control.updateState((state) => state)).toEqual(INITIAL_STATE);
  expect(await control.updateRecord("waiting", "none", (record) => ({ ...record, since: 1 }))).toBeNull();
  expect(proxy.calls.map(({ isWrite, input }) => [isWrite, input.ConsistentRead])).toEqual(
    Array(3).fill([false, true]),
  );
});

test("updates at the same time lose nothing", async () => {
  const ids = [..."abcdefgh"];
  await Promise.all(ids.map(addModel));
  expect((await control.readState()).modelIds.sort()).toEqual(ids);
});

test("an update whose answer is lost counts once", async () => {
  let writes = 0;
  proxy.inject((call) => call.isWrite && ++writes === 1 && "lose-answer");
  await addModel("a");
  expect((await control.readState()).modelIds).toEqual(["a"]);
});

test("records are added once, listed across pages, and deleted", async () => {
  for (const [since, id] of [..."cbadea"].entries()) await control.addRecord("waiting", { id, since });
  await control.deleteRecord("waiting", "e");
  proxy.inject(() => "small-pages");
  expect((await control.listRecords("waiting")).map(({ id, since }) => id + since)).toEqual([
    "a2",
    "b1",
    "c0",
    "d3",
  ]);
  expect(await control.listRecords("model")).toEqual([]);
});

test("format 1 opens, and a later format is neither read nor overwritten", async () => {
  const active = { id: "m", blobKey: "models/m.bin", bytes: 8 };
  const item = {
    pk: "control",
    sk: "state",
    revision: "r",
    body: JSON.stringify({ ...INITIAL_STATE, active }),
  };
  await putItem(local.table, { ...item, format: 1 });
  expect(await control.activeModel()).toEqual(active);
  await putItem(local.table, { ...item, format: 2 });
  await expect(addModel("a")).rejects.toThrow("newer release");
});
