import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listen } from "../../cli/local/listener.ts";
import { jobRunner } from "../../cli/local/threaded-job.ts";
import { createClient } from "../../client/index.ts";
import { queueRebuild } from "../../shared/control/queue.ts";
import { ROLES } from "../../shared/domain/role.ts";
import { buildModel } from "../../shared/engine/build/build.ts";
import { DEFAULT_REBUILD_MEMORY_MB, DEFAULT_REQUEST_MEMORY_MB } from "../../shared/engine/build/capacity.ts";
import { runJob } from "../../shared/jobs/run.ts";
import { createLog } from "../../shared/ports/log.ts";
import { createApp } from "../../shared/service/app.ts";
import { issueKey } from "../../shared/service/keys.ts";
import { createServices } from "../../shared/service/services.ts";
import { dynamoBulkFactStore } from "../../shared/stores/dynamo/bulk-fact-store.ts";
import { dynamoControlStore } from "../../shared/stores/dynamo/control-store.ts";
import { dynamoFactStore } from "../../shared/stores/dynamo/fact-store.ts";
import { dynamoGuestStore } from "../../shared/stores/dynamo/guests.ts";
import { dynamoKeyStore } from "../../shared/stores/dynamo/keys.ts";
import { dynamoUsageStore } from "../../shared/stores/dynamo/usage.ts";
import { BLOB_PATH, folderBlobStore } from "../../shared/stores/folder.ts";
import { connectLocalTable, createTable, startLocalTable } from "../../shared/stores/local-table.ts";
import { listsIn, placesIn, profilesIn } from "./cities.ts";
import { startFaultyProxy } from "./faulty-proxy.ts";

/** A clock that moves only when told. */
export function movedClock(start = Date.UTC(2030, 0, 1)) {
  let time = start;
  const advance = (ms) => {
    time += ms;
  };
  return { now: () => time, advance };
}

/** Facts as the import that would bring them. */
export function changesOf(facts) {
  const byId = (records) => records.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const [places, lists, users] = [placesIn(facts), listsIn(facts), profilesIn(facts)].map(byId);
  return {
    tables: new Set(["places", "lists", "visits", "tips", "ratings", "dismissed", "friends", "users"]),
    counts: { places: places.length, lists: lists.length, users: users.length },
    places: () => places,
    lists: () => lists,
    users: () => users,
  };
}

/**
 * A whole city in this process: the real app on a loopback port, the real stores on an in-memory table and a
 * temporary folder, and the real job.
 *
 * - `facts` are imported and built first; without them the city is empty and has no model.
 * - `now` replaces the clock.
 * - `autoJob: true` runs the job whenever it is woken. Otherwise wakes are only counted, and `runJob()` runs it.
 * - `proxied: true` puts `proxy`, a faulty proxy, between the app and the table.
 * - `app` goes to `createApp`, and `job` overrides the job's services.
 */
export async function startService(options = {}) {
  const { city = "testville", now = Date.now, facts, autoJob = false } = options;
  const folder = await mkdtemp(join(tmpdir(), "placewise-test-"));
  const local = await startLocalTable();
  const proxy = options.proxied ? await startFaultyProxy(local.endpoint) : undefined;
  const appTable = proxy ? connectLocalTable(proxy.endpoint, { maxAttempts: 1 }) : local.table;
  const usageTable = { ...local.table, name: "usage" };
  await createTable(usageTable);
  const logLines = [];
  const log = createLog({ city, now, write: (line) => logLines.push(line) });
  const blobs = folderBlobStore(folder, { baseUrl: () => first.url, now });
  const wakes = { count: 0 };
  const listeners = [];

  async function wakeJob() {
    wakes.count++;
    if (autoJob) runner.wake();
  }

  const job = {
    city,
    facts: dynamoBulkFactStore(local.table, now),
    control: dynamoControlStore(local.table, now),
    blobs,
    log,
    now,
    wakeJob,
    sleep: async () => {},
    remainingMs: () => Number.POSITIVE_INFINITY,
    requestMemoryMb: DEFAULT_REQUEST_MEMORY_MB,
    rebuildMemoryMb: DEFAULT_REBUILD_MEMORY_MB,
    inboxQuietMs: 0,
    editGapMs: () => 0,
    build: buildModel,
    ...options.job,
  };
  const runJobNow = (trigger = "wake") => runJob(job, trigger).finally(first.services.live.expire);
  const runner = jobRunner((trigger) => runJobNow(trigger).catch(() => {}));

  const keys = {};
  for (const role of ROLES) {
    keys[role] = (await issueKey(dynamoKeyStore(local.table), { role, name: null, createdAt: now() })).key;
  }

  /** Another request function of the same city, with caches of its own. */
  async function startInstance() {
    const services = createServices({
      city,
      facts: dynamoFactStore(appTable, now),
      control: dynamoControlStore(appTable, now),
      keys: dynamoKeyStore(appTable),
      guests: dynamoGuestStore(appTable),
      usage: dynamoUsageStore({ ...appTable, name: usageTable.name }),
      blobs,
      wakeJob,
      now,
      log,
    });
    const app = createApp(services, options.app);
    const listener = await listen(0, (request) =>
      new URL(request.url).pathname.startsWith(BLOB_PATH) ? blobs.handle(request) : app.fetch(request),
    );
    listeners.push(listener);
    const { url } = listener;
    const clients = Object.fromEntries(
      ROLES.map((role) => [role, createClient({ url, key: keys[role], retries: 0 })]),
    );

    /** `key` is a role, a key or null. A `body` that isn't text or bytes is sent as JSON. */
    async function call(method, path, { key = "admin", body, headers = {} } = {}) {
      const authorization = key === null ? {} : { authorization: `Bearer ${keys[key] ?? key}` };
      const isRaw = typeof body === "string" || body instanceof Uint8Array;
      const init = {
        method,
        headers: { ...authorization, ...headers },
        body: isRaw ? body : JSON.stringify(body),
      };
      const response = await fetch(url + path, init);
      const text = await response.text();
      const isJson = text !== "" && /json/.test(response.headers.get("content-type") ?? "");
      return {
        status: response.status,
        headers: response.headers,
        text,
        body: isJson ? JSON.parse(text) : undefined,
      };
    }
    return { url, app, services, call, clients, client: clients.admin };
  }
  const first = await startInstance();

  /** Builds from the stored facts, and gives the id of the model that then serves. */
  async function rebuild() {
    await queueRebuild(job, "request");
    await (autoJob ? runner.idle() : runJobNow());
    return (await job.control.activeModel()).id;
  }

  async function addFacts(more) {
    await job.facts.importChanges(changesOf(more));
    return rebuild();
  }

  async function close() {
    await runner.idle();
    await Promise.all(listeners.map((listener) => listener.close()));
    appTable.disconnect?.();
    await proxy?.close();
    await local.close();
    await rm(folder, { recursive: true, force: true });
  }

  if (facts) await addFacts(facts);
  const stores = { table: local.table, usageTable, endpoint: local.endpoint, proxy, blobs, folder };
  const jobs = { job, wakes, runJob: runJobNow, idle: runner.idle, rebuild, addFacts };
  return { ...first, ...stores, ...jobs, keys, logLines, startInstance, close };
}
