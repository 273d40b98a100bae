import { expect, test } from "vitest";
import { StoreUnavailableError } from "../../../shared/ports/problem.ts";
import {
  deleteItem,
  deleteItems,
  getItem,
  getItems,
  putItem,
  putItems,
  queryItems,
  updateItem,
} from "../../../shared/stores/dynamo/client.ts";
import { startTable } from "../../support/table.ts";

const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ pk: "things", sk: String(n).padStart(3, "0"), n }));

test("every kind of value comes back as it was stored", async () => {
  const { table } = await startTable();
  const item = {
    pk: "a",
    sk: "b",
    text: "",
    count: 0,
    flag: false,
    nothing: null,
    bytes: new Uint8Array([0, 255]),
  };
  await putItem(table, { ...item, absent: undefined });
  expect(await getItem(table, item)).toStrictEqual(item);
});

test("a failed condition is an answer, not an error", async () => {
  const { table } = await startTable();
  const key = { pk: "a", sk: "b" };
  const isNew = { condition: "attribute_not_exists(#pk)" };
  expect(await putItem(table, { ...key, count: 1 }, isNew)).toBe(true);
  expect(await putItem(table, key, isNew)).toBe(false);
  const step = { update: "ADD #count :one", condition: "#count = :one", values: { one: 1 } };
  expect(await updateItem(table, key, step)).toEqual({ ...key, count: 2 });
  expect(await updateItem(table, key, step)).toBeNull();
  expect(await deleteItem(table, key, isNew)).toBe(false);
});

test("unprocessed parts of batches are sent again", async () => {
  const { faulty, proxy, items } = await startTable();
  proxy.inject(() => "unprocessed");
  await putItems(faulty.table, numbered(130));
  expect(await items()).toEqual(numbered(130));
  expect((await getItems(faulty.table, numbered(140))).toSorted((a, b) => a.n - b.n)).toEqual(numbered(130));
  await deleteItems(faulty.table, numbered(130));
  expect(await items()).toEqual([]);
  expect(proxy.calls.length).toBeGreaterThan(40);
});

test("a query follows its pages, up to its limit", async () => {
  const { table, faulty, proxy } = await startTable();
  await putItems(table, numbered(15));
  proxy.inject(() => "small-pages");
  expect(await queryItems(faulty.table, "things")).toEqual(numbered(15));
  expect(await queryItems(faulty.table, "things", { limit: 5 })).toEqual(numbered(5));
});

test.each(["throttle", "error", "drop", "hang"])(
  "a passing %s is retried, and a lasting one reported",
  async (fault) => {
    const { table, faulty, proxy } = await startTable({
      maxAttempts: 2,
      timeoutMs: fault === "hang" ? 1_500 : 60_000,
    });
    const [item] = numbered(1);
    await putItem(table, item);
    proxy.inject(() => (proxy.calls.length === 1 ? fault : undefined));
    expect(await getItem(faulty.table, item)).toEqual(item);
    proxy.inject(() => fault);
    await expect(getItem(faulty.table, item)).rejects.toThrow(StoreUnavailableError);
  },
);
