import { expect, onTestFinished, test } from "vitest";
import { openModel } from "../../shared/engine/model-file/file.ts";
import { StoreUnavailableError } from "../../shared/ports/problem.ts";
import { dynamoBulkFactStore } from "../../shared/stores/dynamo/bulk-fact-store.ts";
import { dynamoControlStore } from "../../shared/stores/dynamo/control-store.ts";
import { connectLocalTable } from "../../shared/stores/local-table.ts";
import { startFaultyProxy } from "../support/faulty-proxy.ts";
import { intercepted, MINUTE, runUntil, startCityRig } from "./rig.ts";

/** One more place and one more visit, so that a model with half of it can be told. */
const batch = (n) => ({
  "places.csv": `place_id\nnew-${n}\n`,
  "visits.csv": `user_id,place_id\nuser-ann,new-${n}\n`,
});

const touchesInbox = (call, args) =>
  /inbox|waiting/.test(JSON.stringify(args[0] ?? "")) || call === "facts.importChanges";

/** With the calls to stop at, and how many there are at least. The inbox shares its other steps with an upload. */
const SOURCES = [
  ["an upload", (rig, files) => rig.commit(files), () => true, 10],
  ["the inbox", (rig, files) => rig.drop(files), touchesInbox, 5],
];

async function servedBatches(rig) {
  const { blobKey } = await rig.job.control.activeModel();
  openModel(await rig.blobs.read(blobKey));
  const { counts } = await rig.active();
  expect(counts.visits).toBe(counts.places);
  return counts.places - 3;
}

async function expectMended(rig, batches) {
  expect(await servedBatches(rig)).toBe(batches);
  expect([...(await rig.keysUnder("inbox/")), ...(await rig.keysUnder("uploads/"))]).toEqual([]);
  expect(await rig.job.control.readState()).toMatchObject({ lease: null, running: null, failed: null });
  // So that every round makes the same calls, and a count reaches each of them in turn.
  for (const { id } of await rig.job.control.listRecords("import"))
    await rig.job.control.deleteRecord("import", id);
}

const isWrite = (call) => /write|copy|delete|add|update|import|finish/.test(call);

test.each(SOURCES)(
  "killed before each write while importing from %s, the job loses nothing",
  async (_, bring, isOwn, fewest) => {
    const rig = await startCityRig();
    for (let step = 1; ; step++) {
      await bring(rig, batch(step));
      let writes = 0;
      const wasKilled = await runUntil(
        rig,
        (call, args) => isWrite(call) && isOwn(call, args) && ++writes === step,
      );
      expect(await servedBatches(rig)).toBeGreaterThanOrEqual(step - 1);
      rig.clock.advance(16 * MINUTE);
      await rig.run();
      await expectMended(rig, step);
      if (!wasKilled) return expect(step).toBeGreaterThan(fewest);
    }
  },
);

test.each(SOURCES)(
  "when the bucket fails from any call on, %s is imported after it recovers",
  async (_, bring, isOwn, fewest) => {
    const rig = await startCityRig();
    for (let step = 1; ; step++) {
      await bring(rig, batch(step));
      let calls = 0;
      const failing = intercepted(rig.job, (call, args) => {
        if (!call.startsWith("blobs.")) return;
        if (isOwn(call, args)) calls++;
        if (calls >= step) throw new StoreUnavailableError("The bucket is down.");
      });
      const failure = await rig.run(failing).then(
        () => null,
        (error) => error.message,
      );
      if (failure === null) return expect(step).toBeGreaterThan(fewest);
      expect(failure).toBe("The bucket is down.");
      expect(await servedBatches(rig)).toBeGreaterThanOrEqual(step - 1);
      await rig.run();
      await expectMended(rig, step);
    }
  },
);

async function behindProxy(rig, maxAttempts) {
  const proxy = await startFaultyProxy(rig.endpoint);
  onTestFinished(proxy.close);
  const table = connectLocalTable(proxy.endpoint, { maxAttempts });
  const stores = { facts: dynamoBulkFactStore(table, rig.clock.now), control: dynamoControlStore(table) };
  return { proxy, stores };
}

test("when the table fails from any write on, Lambda's retry finishes the work", async () => {
  const rig = await startCityRig();
  const { proxy, stores } = await behindProxy(rig, 1);
  for (let step = 1; ; step++) {
    await rig.commit(batch(step));
    let writes = 0;
    proxy.inject((call) => {
      if (call.isWrite) writes++;
      return writes === step && call.isWrite ? "lose-answer" : writes >= step && "error";
    });
    const eventId = `request-${step}`;
    const failure = await rig.run({ ...stores, eventId }).then(
      () => null,
      (error) => error.message,
    );
    if (failure === null) return expect(step).toBeGreaterThan(10);
    expect(failure).toContain("DynamoDB");
    expect(await servedBatches(rig)).toBeGreaterThanOrEqual(step - 1);
    // The first retry may have to wait out a lease that could not be given up.
    await rig.run({ eventId }).catch(() => rig.run({ eventId }));
    await expectMended(rig, step);
  }
});

test("a run in which every write's first answer is lost still builds once", async () => {
  const rig = await startCityRig();
  const { proxy, stores } = await behindProxy(rig, 2);
  const seen = new Set();
  proxy.inject(({ isWrite, input }) => {
    const text = JSON.stringify(input);
    return isWrite && !seen.has(text) && seen.add(text) && "lose-answer";
  });
  await rig.commit(batch(1));
  expect((await rig.run(stores)).built).toHaveLength(1);
  await expectMended(rig, 1);
});

test("writes that are acknowledged during a run outlast it", async () => {
  const rig = await startCityRig();
  await rig.commit(batch(1));
  const paused = await runUntil(rig, (call) => call === "facts.importChanges");
  await rig.call("PUT", "/v1/users/user-ann/ratings/p3", { body: { rating: 4 } });
  await paused.resume();
  expect(await rig.get("/v1/users/user-ann")).toMatchObject({ ratings: { p3: 4 }, visits: { "new-1": 1 } });
});

test("a run that can't wake its successor fails, so that Lambda's retry goes on", async () => {
  const rig = await startCityRig();
  await rig.commit(batch(1));
  const wakeJob = () => Promise.reject(new StoreUnavailableError("Lambda is down."));
  await expect(rig.run({ remainingMs: () => 1_000, wakeJob })).rejects.toThrow("Lambda is down.");
  await rig.run();
  await expectMended(rig, 1);
});
