import { describe, expect, test } from "vitest";
import { TABLES } from "../../../shared/intake/changes.ts";
import { dynamoBulkFactStore } from "../../../shared/stores/dynamo/bulk-fact-store.ts";
import {
  atEachStep,
  bulkyIds,
  importOf,
  interleave,
  scanned,
  startTable,
  tipOn,
} from "../../support/table.ts";

function city(size, from = 0) {
  const ids = Array.from({ length: size }, (_, n) => from + n);
  return importOf({
    places: ids.map((n) => ({ id: `p${n}`, name: `Place ${n}`, closed: n % 2 === 1 })),
    lists: ids.map((n) => ({ id: `l${n}`, placeIds: [`p${n}`], ownerId: `owner${n % 3}` })),
    users: ids.map((n) => ({
      id: `u${n}`,
      visits: { [`p${n}`]: [n], p0: 2 },
      tips: [tipOn("p0", `Tip ${n}`)],
    })),
  });
}

const stateOf = async ({ scan, facts }) => ({ hidden: await facts.hiddenPlaces(), ...(await scan()) });

test.each([[[]], [TABLES]])("the same files again write nothing, replacing %j", async (replace) => {
  const { bulk, faulty, proxy } = await startTable();
  await bulk.importChanges(city(30));
  expect(await faulty.bulk.importChanges(city(30), { replace })).toMatchObject({ done: true });
  await scanned(faulty.bulk);
  expect(proxy.calls.filter(({ isWrite }) => isWrite)).toEqual([]);
  const reads = proxy.calls.map(({ input }) => input.RequestItems?.placewise ?? input);
  expect(reads.filter((read) => !read.ConsistentRead)).toEqual([]);
});

test("only an import that changes something says so, before it writes", async () => {
  const { bulk, facts } = await startTable();
  const seen = [];
  const onChange = async () => void seen.push(await facts.readPlace("p0"));
  for (let times = 0; times < 2; times++) await bulk.importChanges(city(3), { onChange });
  expect(seen).toEqual([null]);
});

test("a first import reads no record, and one into a table of several pages still adds to each", async () => {
  const { facts, faulty, proxy } = await startTable();
  const visitTo = (placeId) =>
    importOf({ users: ["ana", "bo", "cy"].map((id) => ({ id, visits: { [placeId]: 1 } })) });
  await faulty.bulk.importChanges(visitTo("park"));
  expect(proxy.calls.filter(({ operation }) => operation === "BatchGetItem")).toEqual([]);
  proxy.inject(() => "small-pages");
  await faulty.bulk.importChanges(visitTo("tower"));
  for (const id of ["ana", "bo", "cy"])
    expect([...(await facts.readUser(id)).visits.keys()]).toEqual(["park", "tower"]);
});

test("an import that stops at every checkpoint ends as one that never stops", async () => {
  const [whole, stopping] = [await startTable(), await startTable()];
  await whole.bulk.importChanges(city(1_100));
  const checkpoints = [];
  const options = {
    shouldStop: () => true,
    onProgress: (done, total) => void checkpoints.push([done, total]),
  };
  let outcome = { done: false, next: 0 };
  while (!outcome.done)
    outcome = await stopping.bulk.importChanges(city(1_100), { ...options, from: outcome.next });
  expect(checkpoints).toEqual([1_000, 1_100, 2_100, 2_200, 2_203, 3_203, 3_303].map((done) => [done, 3_303]));
  expect(await stopping.items()).toEqual(await whole.items());
});

test("a replacing import that is cut short at any write is mended by running it again", async () => {
  const fresh = await startTable();
  await fresh.bulk.importChanges(city(4, 2));
  const expected = { ...(await stateOf(fresh)), hidden: new Set(["p0", "p1", "p3", "p5"]) };
  await atEachStep(async (table, cutShort) => {
    await table.bulk.importChanges(city(4));
    await cutShort(() => table.faulty.bulk.importChanges(city(4, 2), { replace: TABLES }));
    await table.bulk.importChanges(city(4, 2), { replace: TABLES });
    expect(await stateOf(table)).toEqual(expected);
  });
});

test("throttling, unprocessed batches and small pages change nothing", async () => {
  const [calm, troubled] = [await startTable(), await startTable()];
  await calm.bulk.importChanges(city(12));
  const throttled = new Set();
  troubled.proxy.inject(({ operation }) => {
    if (throttled.has(operation)) return operation.startsWith("Batch") ? "unprocessed" : "small-pages";
    throttled.add(operation);
    return "throttle";
  });
  await troubled.faulty.bulk.importChanges(city(12));
  expect(await scanned(troubled.faulty.bulk)).toEqual(await calm.scan());
});

describe("a user of several chunks", () => {
  const places = bulkyIds(24_000);
  const withVisits = (count) =>
    importOf({ users: [{ id: "ana", visits: Object.fromEntries(places.map((id) => [id, count])) }] });
  const summary = ({ visits }) => [
    visits.size,
    ...new Set([...visits.values()].map(({ untimed }) => untimed)),
  ];
  const chunkCount = async ({ items }) => (await items()).filter(({ sk }) => sk.startsWith("chunk#")).length;

  test("is whole wherever its rewrite is cut short, and stray chunks go later", async () => {
    let time = 0;
    const seen = [];
    await atEachStep(
      async (table, cutShort) => {
        await table.bulk.importChanges(withVisits(1));
        await cutShort(() => table.faulty.bulk.importChanges(withVisits(2)));
        time += 2 * 60 * 60 * 1000;
        await table.scan();
        seen.push(summary(await table.facts.readUser("ana")));
        expect(await chunkCount(table)).toBe(3);
      },
      { now: () => time },
    );
    expect(seen).toEqual([1, 1, 2, 2].map((count) => [24_000, count]));
  });

  test.each([
    ["read", ({ facts }) => facts.readUser("ana")],
    ["scan", async ({ bulk }) => (await scanned(bulk)).users.get("ana")],
  ])("is whole in a %s that a rewrite overtakes", async (_, read) => {
    const { bulk, faulty, proxy } = await startTable();
    await bulk.importChanges(withVisits(1));
    let rewritten = false;
    proxy.inject(async ({ input }) => {
      if (!rewritten && input.ExclusiveStartKey?.sk.S.startsWith("chunk#")) {
        rewritten = true;
        await bulk.importChanges(withVisits(2));
      }
      return rewritten ? undefined : "small-pages";
    });
    expect(summary(await read(faulty))).toEqual([24_000, 2]);
  });

  test.each([
    ["apart", (items) => items.toSorted((a, b) => b.sk.S.startsWith("chunk#") - a.sk.S.startsWith("chunk#"))],
    ["backwards", (items) => items.toReversed()],
  ])("fails a scan that gives its items %s, and loses no chunk to it", async (_, reorder) => {
    const { bulk, facts, table } = await startTable({ now: () => 0 });
    await bulk.importChanges(withVisits(1));
    await facts.putPlace("tower", {});
    async function call(action, input) {
      if (action !== "Scan") return table.call(action, input);
      const items = [];
      let after;
      do {
        const page = await table.call("Scan", { TableName: table.name, ExclusiveStartKey: after });
        items.push(...page.Items);
        after = page.LastEvaluatedKey;
      } while (after);
      return { Items: reorder(items.sort((a, b) => (a.pk.S > b.pk.S) - (a.pk.S < b.pk.S))) };
    }
    const scattered = dynamoBulkFactStore({ ...table, call });
    await expect(scanned(scattered)).rejects.toThrow(/apart or out of order/);
    expect(summary(await facts.readUser("ana"))).toEqual([24_000, 1]);
  });

  test("keeps its new chunks when the swap is retried, or a scan passes before it", async () => {
    const table = await startTable();
    table.proxy.inject(({ input }) => {
      if (input.ReturnValues !== "ALL_OLD") return;
      table.proxy.inject();
      return "lose-answer";
    });
    await table.faulty.bulk.importChanges(withVisits(1));
    expect(summary(await table.facts.readUser("ana"))).toEqual([24_000, 1]);

    const race = interleave(table.proxy, ({ input }) => input.ReturnValues === "ALL_OLD", table.scan);
    await table.faulty.bulk.importChanges(withVisits(2));
    expect([race.happened, ...summary(await table.facts.readUser("ana"))]).toEqual([true, 24_000, 2]);

    await table.bulk.importChanges(importOf({}), { replace: ["visits"] });
    expect([await table.facts.readUser("ana"), await chunkCount(table)]).toEqual([null, 0]);
  });
});
