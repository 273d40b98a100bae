import { createHash } from "node:crypto";
import storage from "dynalite/db/index.js";
import { onTestFinished } from "vitest";
import { dynamoBulkFactStore } from "../../shared/stores/dynamo/bulk-fact-store.ts";
import { fromWire } from "../../shared/stores/dynamo/client.ts";
import { dynamoFactStore } from "../../shared/stores/dynamo/fact-store.ts";
import { localCalls } from "../../shared/stores/local-calls.ts";
import { connectLocalTable, createTable, startLocalTable } from "../../shared/stores/local-table.ts";
import { startFaultyProxy } from "./faulty-proxy.ts";

export async function allItems(table) {
  const items = [];
  let after;
  do {
    const page = await table.call("Scan", { TableName: table.name, ExclusiveStartKey: after });
    items.push(...page.Items.map(fromWire));
    after = page.LastEvaluatedKey;
  } while (after);
  return items;
}

/** What a scan gives, as Maps by id. */
export async function scanned(bulk) {
  const found = { place: new Map(), list: new Map(), user: new Map() };
  for await (const fact of bulk.scanFacts()) {
    const record = fact.place ?? fact.list ?? fact.profile;
    if (found[fact.kind].has(record.id)) throw new Error(`The scan gave ${record.id} twice.`);
    found[fact.kind].set(record.id, record);
  }
  return { places: found.place, lists: found.list, users: found.user };
}

function cityOn(table, now) {
  const bulk = dynamoBulkFactStore(table, now);
  return {
    table,
    facts: dynamoFactStore(table, now),
    bulk,
    items: () => allItems(table),
    scan: () => scanned(bulk),
  };
}

/** A table without a server, for property tests that make hundreds. */
export async function openDirectTable({ now = Date.now } = {}) {
  const table = { name: "placewise", ...localCalls(storage.create({ createTableMs: 0 }), (call) => call()) };
  await createTable(table);
  return cityOn(table, now);
}

/** An in-memory table. `facts` and `bulk` reach it directly, and `faulty.facts` and `faulty.bulk` through `proxy`. */
export async function openTable({ now = Date.now, ...clientOptions } = {}) {
  const local = await startLocalTable();
  const proxy = await startFaultyProxy(local.endpoint);
  const proxied = connectLocalTable(proxy.endpoint, clientOptions);
  return {
    ...cityOn(local.table, now),
    proxy,
    faulty: cityOn(proxied, now),
    async close() {
      proxied.disconnect();
      await proxy.close();
      await local.close();
    },
  };
}

/** The same, closed when the test ends. */
export async function startTable(options) {
  const opened = await openTable(options);
  onTestFinished(opened.close);
  return opened;
}

/**
 * Runs `attempt(city, cutShort)` on a new table for each step of an operation: `cutShort(operation)` lets that many
 * of its writes through and refuses all calls after them, as if the process had died. Returns how many steps there were.
 */
export async function atEachStep(attempt, options) {
  for (let step = 0; ; step++) {
    const city = await openTable(options);
    let wasCut = false;
    async function cutShort(operation) {
      let writes = 0;
      city.proxy.inject(({ isWrite }) => {
        wasCut ||= isWrite && writes++ === step;
        return wasCut ? "refuse" : undefined;
      });
      const failure = await operation().then(
        () => null,
        (error) => error,
      );
      city.proxy.inject();
      if (wasCut && !failure) throw new Error(`Step ${step} failed, yet the operation was acknowledged.`);
      if (failure && !wasCut) throw failure;
      return wasCut;
    }
    await attempt(city, cutShort).finally(city.close);
    if (!wasCut) return step;
  }
}

/** Holds the first call that matches until `meanwhile` has run. */
export function interleave(proxy, matches, meanwhile) {
  const state = { happened: false };
  proxy.inject(async (call) => {
    if (state.happened || !matches(call)) return;
    state.happened = true;
    await meanwhile();
  });
  return state;
}

/** An import from plain values: a user's `ratings` are `{ place: 4 }`, and `visits` are `{ place: count or [times] }`. */
export function importOf({ places = [], lists = [], users = [] }) {
  const toVisits = (given) =>
    Array.isArray(given) ? { times: given, untimed: null } : { times: [], untimed: given };
  const userChange = ({
    id,
    home = {},
    ratings = {},
    visits = {},
    tips = [],
    dismissed = [],
    friends = [],
  }) => ({
    id,
    home,
    ratings: new Map(Object.entries(ratings)),
    visits: new Map(Object.entries(visits).map(([placeId, given]) => [placeId, toVisits(given)])),
    tips,
    dismissed,
    friends,
  });
  return {
    tables: new Set(),
    counts: { places: places.length, lists: lists.length, users: users.length },
    places: () => structuredClone(places),
    lists: () => structuredClone(lists),
    users: () => structuredClone(users).map(userChange),
  };
}

export const tipOn = (placeId, text, time = null) => ({
  placeId,
  text,
  time,
  polarity: 0.5,
  judgedWords: null,
});

/** As AWS counts it, in bytes; dynalite counts characters. */
export function largestItemBytes(items) {
  const bytesOf = (value) => (value instanceof Uint8Array ? value.length : Buffer.byteLength(String(value)));
  const sizeOf = (item) =>
    Object.entries(item)
      .flat()
      .reduce((sum, part) => sum + bytesOf(part), 0);
  return Math.max(...items.map(sizeOf));
}

/** Ids that hardly compress, so that 20,000 of them overflow an item. Their first letter takes three bytes. */
export function bulkyIds(count, salt = "") {
  const digest = (index) => createHash("sha256").update(`${salt}${index}`).digest("base64url");
  return Array.from({ length: count }, (_, index) => `東${digest(index)}`);
}
