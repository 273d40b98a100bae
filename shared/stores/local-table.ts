import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { ClassicLevel } from "classic-level";
import { connectTable, type Table, type TableOptions } from "./dynamo/connection.ts";
import { formatGuard } from "./dynamo/layout.ts";
import { localCalls } from "./local-calls.ts";
import { openLocalDatabase } from "./local-database.ts";

export interface LocalTable {
  table: Table;
  /** For other threads and processes. Its path is the secret that opens the table. */
  endpoint: string;
  /** Takes deleted and replaced values out of the files. */
  compact(): Promise<void>;
  close(): Promise<void>;
}

const NAME = "placewise";

/** A client for a local table, or for a proxy in front of one. It looks for no AWS credentials. */
export function connectLocalTable(endpoint: string, options: Partial<TableOptions> = {}) {
  return connectTable({
    name: NAME,
    endpoint,
    region: "us-east-1",
    credentials: { accessKeyId: "local", secretAccessKey: "local" },
    // The table may share its thread with the caller, and a long computation must not look like a timeout.
    timeoutMs: 120_000,
    ...options,
  });
}

export async function createTable({ call, name: TableName }: Table): Promise<void> {
  await call("CreateTable", {
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: [
      { AttributeName: "pk", AttributeType: "S" },
      { AttributeName: "sk", AttributeType: "S" },
    ],
    KeySchema: [
      { AttributeName: "pk", KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ],
  });
  while ((await call("DescribeTable", { TableName })).Table?.TableStatus !== "ACTIVE") {
    await sleep(2);
  }
}

/** Adds a call to `underWay` until it is answered. No event tells when one ends whose caller has gone. */
function track(request: IncomingMessage, response: ServerResponse, underWay: Set<object>): void {
  underWay.add(response);
  request.once("close", () => request.readableEnded || underWay.delete(response));
  response.end = new Proxy(response.end, {
    apply(end, self, inputs) {
      underWay.delete(response);
      return Reflect.apply(end, self, inputs);
    },
  });
}

async function serve(path?: string): Promise<LocalTable> {
  const { server, store, compact, canRecover, recover } = openLocalDatabase(path);
  const secretPath = `/${randomUUID()}`;
  const underWay = new Set<object>();
  let recovery: Promise<void> | undefined;
  let isClosed = false;
  let compaction = Promise.resolve();

  /** dynalite crashes if its database closes under a call. */
  async function untilIdle(): Promise<void> {
    await compaction.catch(() => {});
    while (underWay.size > 0) await sleep(2);
  }

  async function untilRecovered(): Promise<void> {
    if (await canRecover()) {
      recovery ??= untilIdle()
        .then(recover)
        .finally(() => {
          recovery = undefined;
        });
    }
    await recovery;
  }

  async function admit<Answer>(call: () => Promise<Answer>): Promise<Answer> {
    await untilRecovered();
    if (isClosed) throw new Error("The table is closed.");
    underWay.add(call);
    try {
      return await call();
    } finally {
      underWay.delete(call);
    }
  }

  const [answer] = server.listeners("request");
  server.removeAllListeners("request").on("request", async (request, response) => {
    // dynalite checks no signature, so web pages and the computer's other users could read the table.
    if (!request.url?.startsWith(secretPath)) return void response.writeHead(403).end();
    await untilRecovered();
    if (request.destroyed) return;
    track(request, response, underWay);
    answer(request, response);
    // It also throws when a caller hangs up mid-request.
    request.removeAllListeners("error");
  });
  // A connection that the server closes just as it is reused would fail a call.
  server.keepAliveTimeout = 0;

  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`;
  return {
    table: { name: NAME, ...localCalls(store, admit) },
    endpoint,
    compact() {
      compaction = Promise.allSettled([compaction, recovery]).then(compact);
      return compaction;
    },
    async close() {
      isClosed = true;
      // A client's retries may still connect.
      server.on("connection", (socket) => socket.destroy());
      server.closeAllConnections();
      await recovery;
      await untilIdle();
      await promisify(server.close.bind(server))();
    },
  };
}

/** A table whose creation was cut short stays unusable, so it is made under another name and then moved. */
async function createOnDisk(folder: string, path: string): Promise<void> {
  const unfinished = `${path}.new`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await rm(unfinished, { recursive: true, force: true });
  const local = await serve(unfinished);
  await createTable(local.table).finally(local.close);
  await rename(unfinished, path);
}

/** dynalite doesn't report a database that it can't open: it crashes the process at the first call. */
async function assertOpens(path: string): Promise<void> {
  const database = new ClassicLevel(path, { createIfMissing: false });
  try {
    await database.open();
  } catch (error) {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const isLocked = cause instanceof Error && "code" in cause && cause.code === "LEVEL_LOCKED";
    const reason = isLocked ? "is in use by another process" : `can't be opened (${cause})`;
    throw new Error(`The table in ${path} ${reason}.`, { cause });
  }
  await database.close();
}

/** DynamoDB in this process, on 127.0.0.1: kept in `folder`, which one process may use at a time, or else in memory. */
export async function startLocalTable(folder?: string): Promise<LocalTable> {
  const path = folder && join(folder, "leveldb");
  if (folder && path && !existsSync(path)) await createOnDisk(folder, path);
  if (path) await assertOpens(path);
  const local = await serve(path);
  try {
    await (path ? formatGuard(local.table).beforeReading() : createTable(local.table));
    return local;
  } catch (error) {
    await local.close();
    throw error;
  }
}
