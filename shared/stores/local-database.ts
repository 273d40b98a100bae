/** dynalite, with the LevelDB behind it made fit to keep a city: it outlasts a full disk, and forgets when told to. */

import { open, rm } from "node:fs/promises";
import type { Server } from "node:http";
import { ClassicLevel } from "classic-level";
import dynalite from "dynalite";
import storage, { type Store } from "dynalite/db/index.js";

const DISK_FULL = "DiskFullOrFailing";

/** More than LevelDB needs to open again, which turns its log of up to 4 MB into a table file. */
const ROOM_BYTES = 8 * 2 ** 20;
const ROOM_CHECK_MS = 1_000;

type Callback = (error?: unknown) => void;

export interface LocalDatabase {
  server: Server;
  store: Store;
  /** Rewrites the files without the values that were deleted or replaced, which LevelDB otherwise keeps for any time. */
  compact(): Promise<void>;
  /** Whether writes are refused although the disk has room again. */
  canRecover(): Promise<boolean>;
  /** Takes writes again. No call may be under way. */
  recover(): Promise<void>;
}

/** dynalite doesn't give out its database, so it is caught on being made. */
function createServer(path?: string): { server: Server; store: Store } {
  const { create } = storage;
  const stores: Store[] = [];
  storage.create = (options) => {
    const store = create(options);
    stores.push(store);
    return store;
  };
  try {
    return { server: dynalite({ path, createTableMs: 0 }), store: stores[0] };
  } finally {
    storage.create = create;
  }
}

/**
 * dynalite 4 ends a query by calling its iterator's `return`, if there is one, and LevelDB's has only `close`. Left open,
 * each would hold its memory and every table file of its time until the process ends: gigabytes after a large import.
 */
function closeIteratorsAfterQueries(level: ClassicLevel): void {
  level.values = new Proxy(level.values, {
    apply(values, database, inputs) {
      const iterator = Reflect.apply(values, database, inputs);
      return Object.assign(iterator, { return: () => iterator.close() });
    },
  });
}

/**
 * dynalite stores an item with two reads and a write, and each trip to LevelDB's threads costs more than its work. So
 * reads stay on this thread, and the writes of one turn of the event loop go as one batch.
 */
function saveThreadTrips(level: ClassicLevel): void {
  // Beneath the public `get`, which waits for the database to open. A key as text may be cut short at a wide letter.
  const _get = async (key: string | Uint8Array, options: object) =>
    Reflect.get(level, "_getSync").call(level, Buffer.from(key), { ...options, keyEncoding: "buffer" });

  const waiting: { key: string; value: unknown; done: Callback }[] = [];
  function flush(): void {
    const puts = waiting.splice(0);
    const afterBatch: Callback = (error) => {
      for (const { done } of puts) done(error);
    };
    Reflect.apply(level.batch, level, [
      puts.map(({ key, value }) => ({ type: "put", key, value })),
      afterBatch,
    ]);
  }
  function put(key: string, value: unknown, done: Callback): void {
    if (waiting.push({ key, value, done }) === 1) setImmediate(flush);
  }
  Object.assign(level, { _get, put });
}

async function hasRoom(path: string): Promise<boolean> {
  try {
    const file = await open(path, "w");
    await file.writeFile(Buffer.alloc(ROOM_BYTES)).finally(() => file.close());
    return true;
  } catch {
    return false;
  } finally {
    await rm(path, { force: true });
  }
}

export function openLocalDatabase(path?: string): LocalDatabase {
  const { server, store } = createServer(path);
  const level = store.db;
  closeIteratorsAfterQueries(level);
  saveThreadTrips(level);

  // A failed write may leave half an entry in LevelDB's log, and entries after it would be dropped at the next start.
  // So all are refused from then on, until the database is opened again. dynalite throws any error without a status.
  let hasFailed = false;
  let checkedAt = 0;
  const refusal = { statusCode: 400, body: { __type: DISK_FULL, message: "The disk can't be written to." } };
  for (const method of ["del", "batch"] as const) {
    const write = level[method];
    const guardedWrite = (...inputs: unknown[]) => {
      const done = inputs.pop() as Callback;
      const afterWrite: Callback = (error) => {
        hasFailed ||= Boolean(error);
        done(hasFailed ? refusal : null);
      };
      if (hasFailed) setImmediate(done, refusal);
      else Reflect.apply(write, level, [...inputs, afterWrite]);
    };
    Object.assign(level, { [method]: guardedWrite });
  }

  return {
    server,
    store,
    async compact() {
      if (!path) return;
      const [first, last] = ["\0", "\u{10FFFF}"];
      // The lowest level is only rewritten where a higher one overlaps it, which two keys at the ends make sure of.
      await level.compactRange(first, last);
      const ends = [first, last].map((key) => ({ type: "put", key, value: "end" }));
      await new Promise<void>((resolve, reject) => {
        const done: Callback = (error) => (error ? reject(new Error(refusal.body.message)) : resolve());
        Reflect.apply(level.batch, level, [ends, done]);
      });
      await level.compactRange(first, last);
    },
    async canRecover() {
      if (!hasFailed || Date.now() - checkedAt < ROOM_CHECK_MS) return false;
      checkedAt = Date.now();
      return hasRoom(`${path}.room`);
    },
    async recover() {
      // dynalite has replaced `close` with one that is final.
      await ClassicLevel.prototype.close.call(level);
      await level.open();
      hasFailed = false;
    },
  };
}
