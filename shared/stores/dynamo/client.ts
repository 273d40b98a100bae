/** Reading and writing items. Every read made through this file is consistent. */

import type { AttributeValue, WriteRequest } from "@aws-sdk/client-dynamodb";
import type { Table, WireItem } from "./connection.ts";
import { guarded, inParallel, untilProcessed } from "./retries.ts";

/** Items are flat: anything nested is stored as JSON text. An undefined attribute is left out. */
export type Value = string | number | boolean | Uint8Array | null;
export type Values = Record<string, Value | undefined>;
export type Key = { pk: string; sk: string };
export type Item = Key & Values;

export { connectTable, type Table } from "./connection.ts";

export const keyOf = ({ pk, sk }: Key): Key => ({ pk, sk });

/** DynamoDB refuses a number nearer to zero than this. */
const SMALLEST_NUMBER = 1e-130;

function valueToWire(value: Value): AttributeValue {
  if (value === null) return { NULL: true };
  if (typeof value === "string") return { S: value };
  if (typeof value === "number") return { N: Math.abs(value) < SMALLEST_NUMBER ? "0" : String(value) };
  if (typeof value === "boolean") return { BOOL: value };
  return { B: value };
}

function toWire(values: Values): WireItem {
  const wire: WireItem = {};
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined) wire[name] = valueToWire(value);
  }
  return wire;
}

export function fromWire(wire: WireItem): Item {
  const item: Item = { pk: "", sk: "" };
  for (const name in wire) {
    const value = wire[name];
    item[name] = value.N === undefined ? (value.S ?? value.B ?? value.BOOL ?? null) : Number(value.N);
  }
  return item;
}

const KEYS_PER_BATCH = 100;
const WRITES_PER_BATCH = 25;

/** In an expression, `#lease` stands for the attribute `lease`, and `:now` for `values.now`. */
export interface Condition {
  condition?: string;
  values?: Values;
}

function expressionFields({ condition, values = {} }: Condition, expression = "") {
  const text = `${expression} ${condition ?? ""}`;
  const names = (text.match(/#\w+/g) ?? []).map((name) => [name, name.slice(1)]);
  const used = (text.match(/:\w+/g) ?? []).map((name) => [name, values[name.slice(1)]]);
  return {
    ConditionExpression: condition,
    ExpressionAttributeNames: names.length > 0 ? Object.fromEntries(names) : undefined,
    ExpressionAttributeValues: used.length > 0 ? toWire(Object.fromEntries(used)) : undefined,
  };
}

async function unlessConditionFails<Answer>(call: Promise<Answer>): Promise<Answer | null> {
  try {
    return await guarded(call);
  } catch (error) {
    if (error instanceof Error && error.name === "ConditionalCheckFailedException") return null;
    throw error;
  }
}

export async function getItem(table: Table, key: Key): Promise<Item | null> {
  const input = { TableName: table.name, Key: toWire(keyOf(key)), ConsistentRead: true };
  const answer = await guarded(table.call("GetItem", input));
  return answer.Item ? fromWire(answer.Item) : null;
}

/** False if the condition failed, which a retry also reports when its first try was stored but not answered. */
export async function putItem(table: Table, item: Item, condition: Condition = {}): Promise<boolean> {
  const input = { TableName: table.name, Item: toWire(item), ...expressionFields(condition) };
  return (await unlessConditionFails(table.call("PutItem", input))) !== null;
}

/** Stores an item and returns the one that it replaced. */
export async function swapItem(table: Table, item: Item): Promise<Item | null> {
  const call = table.call("PutItem", { TableName: table.name, Item: toWire(item), ReturnValues: "ALL_OLD" });
  const answer = await guarded(call);
  return answer.Attributes ? fromWire(answer.Attributes) : null;
}

/** Returns the item as updated, or null if the condition failed. Without `update` it only makes the item exist. */
export async function updateItem(
  table: Table,
  key: Key,
  { update, ...condition }: Condition & { update?: string },
): Promise<Item | null> {
  const call = table.call("UpdateItem", {
    TableName: table.name,
    Key: toWire(keyOf(key)),
    UpdateExpression: update,
    ReturnValues: "ALL_NEW",
    ...expressionFields(condition, update),
  });
  const answer = await unlessConditionFails(call);
  return answer && fromWire(answer.Attributes ?? toWire(keyOf(key)));
}

/** False if the condition failed. */
export async function deleteItem(table: Table, key: Key, condition: Condition = {}): Promise<boolean> {
  const input = { TableName: table.name, Key: toWire(keyOf(key)), ...expressionFields(condition) };
  return (await unlessConditionFails(table.call("DeleteItem", input))) !== null;
}

/** A partition's items, or the first `limit`, in the order of their sort keys, from as many pages as it takes. */
export async function queryItems(
  table: Table,
  pk: string,
  { limit }: { limit?: number } = {},
): Promise<Item[]> {
  if (table.readPartition) return (await table.readPartition(table.name, pk, limit)).map(fromWire);
  const items: Item[] = [];
  let after: Record<string, AttributeValue> | undefined;
  do {
    const call = table.call("Query", {
      TableName: table.name,
      KeyConditionExpression: "pk = :pk",
      ExpressionAttributeValues: { ":pk": { S: pk } },
      ConsistentRead: true,
      Limit: limit === undefined ? undefined : limit - items.length,
      ExclusiveStartKey: after,
    });
    const page = await guarded(call);
    for (const item of page.Items ?? []) items.push(fromWire(item));
    after = page.LastEvaluatedKey;
  } while (after && items.length !== limit);
  return items;
}

export function inGroupsOf<T>(size: number, all: readonly T[]): T[][] {
  const count = Math.ceil(all.length / size);
  return Array.from({ length: count }, (_, group) => all.slice(group * size, (group + 1) * size));
}

/** The items that exist among any number of distinct keys, in no order. */
export async function getItems(table: Table, keys: readonly Key[]): Promise<Item[]> {
  const items: Item[] = [];
  const wireKeys = keys.map((key) => toWire(keyOf(key)));
  await inParallel(inGroupsOf(KEYS_PER_BATCH, wireKeys), (batch) =>
    untilProcessed(batch, async (Keys) => {
      const RequestItems = { [table.name]: { Keys, ConsistentRead: true } };
      const answer = await guarded(table.call("BatchGetItem", { RequestItems }));
      for (const item of answer.Responses?.[table.name] ?? []) items.push(fromWire(item));
      return answer.UnprocessedKeys?.[table.name]?.Keys ?? [];
    }),
  );
  return items;
}

function writeInBatches(table: Table, requests: WriteRequest[]): Promise<void> {
  return inParallel(inGroupsOf(WRITES_PER_BATCH, requests), (batch) =>
    untilProcessed(batch, async (pending) => {
      const call = table.call("BatchWriteItem", { RequestItems: { [table.name]: pending } });
      const answer = await guarded(call);
      return answer.UnprocessedItems?.[table.name] ?? [];
    }),
  );
}

/** Stores any number of items with distinct keys, in no order. */
export function putItems(table: Table, items: readonly Item[]): Promise<void> {
  const requests = items.map((item) => ({ PutRequest: { Item: toWire(item) } }));
  return writeInBatches(table, requests);
}

export function deleteItems(table: Table, keys: readonly Key[]): Promise<void> {
  const requests = keys.map((key) => ({ DeleteRequest: { Key: toWire(keyOf(key)) } }));
  return writeInBatches(table, requests);
}
