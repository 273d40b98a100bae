import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Client, createClient } from "../../client/index.ts";
import { INBOX } from "../../shared/control/names.ts";
import { wakeIfDue } from "../../shared/control/queue.ts";
import { DAY_MS } from "../../shared/control/records.ts";
import { createLog, describeError, type Log, silentLog } from "../../shared/ports/log.ts";
import { createApp } from "../../shared/service/app.ts";
import type { ConsoleAssets } from "../../shared/service/console-assets.ts";
import { problemResponse, toProblem } from "../../shared/service/http/responses.ts";
import { createServices, type Services } from "../../shared/service/services.ts";
import { dynamoBulkFactStore } from "../../shared/stores/dynamo/bulk-fact-store.ts";
import { dynamoControlStore } from "../../shared/stores/dynamo/control-store.ts";
import { dynamoFactStore } from "../../shared/stores/dynamo/fact-store.ts";
import { dynamoGuestStore, lastGuestDeletionAt } from "../../shared/stores/dynamo/guests.ts";
import { dynamoKeyStore } from "../../shared/stores/dynamo/keys.ts";
import { dynamoUsageStore } from "../../shared/stores/dynamo/usage.ts";
import { BLOB_PATH, folderBlobStore } from "../../shared/stores/folder.ts";
import { deleteExpired } from "../../shared/stores/local-expiry.ts";
import { startLocalTable } from "../../shared/stores/local-table.ts";
import { publishAddress, withdrawAddress } from "./claim-folder.ts";
import { cityNameOf, type FolderLock, installAdminKey, partsOf, writeManifest } from "./data-folder.ts";
import type { LocalCity } from "./find-city.ts";
import { withSettledInbox } from "./inbox.ts";
import { type Handler, listen } from "./listener.ts";
import { machineMemoryMb } from "./start-job-thread.ts";
import { type ThreadedJob, threadedJob } from "./threaded-job.ts";
import { erasureCheck, triggerCheck, unusableNotes } from "./triggers.ts";

export interface StartOptions {
  port?: number;
  consoleAssets?: ConsoleAssets;
  router?: Services["router"];
  verbose?: boolean;
}

export interface RunningCity {
  url: string;
  adminKey: string;
  services: Services;
  job: ThreadedJob;
  /** Calls the app in this process, so it works before `open`. */
  client: Client;
  /** Answers outside requests, which have waited until now, and starts the inbox watch and the schedule. */
  open(): Promise<void>;
  close(): Promise<void>;
}

const TRIGGER_CHECK_MS = 1_000;

const TABLE_CHECK_MS = 5_000;

type Undo = () => unknown;

/** Calls `check`, which must not reject, with this pause between calls. Undoing it waits for the call under way. */
function repeat(pauseMs: number, check: () => Promise<unknown>): Undo {
  let underWay: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    underWay ??= check().finally(() => {
      underWay = undefined;
    });
  }, pauseMs);
  return () => {
    clearInterval(timer);
    return underWay;
  };
}

/** The whole service on one data folder. It takes over the folder's lock, and releases it on closing or failing. */
export async function startCity(
  city: LocalCity,
  lock: FolderLock,
  options: StartOptions,
): Promise<RunningCity> {
  const undoings: Undo[] = [lock.release];
  async function close(): Promise<void> {
    for (const undo of undoings.splice(0).reverse()) await undo();
  }
  try {
    return { ...(await startParts(city, options, undoings)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function startParts({ folder, manifest }: LocalCity, options: StartOptions, undoings: Undo[]) {
  const parts = partsOf(folder);
  const city = cityNameOf(manifest);
  await writeManifest(folder, manifest);

  const { table, endpoint, compact, close: closeTable } = await startLocalTable(parts.table);
  undoings.push(closeTable);
  const usage = await startLocalTable(parts.usageTable);
  undoings.push(usage.close);
  const { log, write } = terminalLog(city, options.verbose ?? false);
  const warnOf = (event: string) => (error: unknown) => log.warn(event, { cause: describeError(error) });
  const erasureChecks = [dynamoBulkFactStore(table).lastErasureAt, () => lastGuestDeletionAt(table)].map(
    (lastAt) => erasureCheck(lastAt, compact),
  );
  const forgetErased = (jobStartedAt?: number) =>
    Promise.all(erasureChecks.map((check) => check(jobStartedAt))).catch(
      warnOf("erased data not yet removed"),
    );
  undoings.push(() => forgetErased());
  const requestMemoryMb = manifest.requestMemoryMb ?? machineMemoryMb();
  const job = threadedJob(
    { city, tableEndpoint: endpoint, blobFolder: parts.blobs, requestMemoryMb },
    {
      log,
      write,
      async afterRun(startedAt) {
        services.live.expire();
        await forgetErased(startedAt);
      },
    },
  );
  undoings.push(job.stop);

  const blobs = folderBlobStore(parts.blobs, {
    baseUrl: () => listener.url,
    onUnusable: unusableNotes(parts.blobs),
  });
  const services = createServices({
    city,
    facts: dynamoFactStore(table),
    control: dynamoControlStore(table),
    keys: dynamoKeyStore(table),
    guests: dynamoGuestStore(table),
    usage: dynamoUsageStore(usage.table),
    blobs,
    log,
    requestMemoryMb,
    router: options.router,
    wakeJob: async () => job.wake(),
  });
  const adminKey = await installAdminKey(folder, services.keys);
  const app = createApp(services, { consoleAssets: options.consoleAssets });
  const api = gated((request) => app.fetch(request));
  const isForBlob = ({ url }: Request) => url.startsWith(BLOB_PATH, url.indexOf("/", "http://".length));
  const transfer: Handler = (request) =>
    blobs.handle(request).catch((error) => {
      log.error("transfer failed", { cause: describeError(error) });
      return problemResponse(toProblem(error));
    });
  const listener = await listen(options.port, (request) =>
    isForBlob(request) ? transfer(request) : api.handle(request),
  );
  undoings.push(listener.close);
  const { url } = listener;

  async function open(): Promise<void> {
    await mkdir(join(parts.blobs, INBOX), { recursive: true });
    const checkTriggers = triggerCheck(withSettledInbox(blobs, parts.blobs), job.wake);
    let expiredAt = 0;
    async function expireUsageDaily(): Promise<void> {
      if (Date.now() - expiredAt < DAY_MS) return;
      expiredAt = Date.now();
      await deleteExpired(usage.table, expiredAt).then(usage.compact).catch(warnOf("old usage not deleted"));
    }
    undoings.push(
      repeat(TABLE_CHECK_MS, expireUsageDaily),
      repeat(TRIGGER_CHECK_MS, () => checkTriggers().catch(warnOf("inbox not read"))),
      repeat(TABLE_CHECK_MS, () => wakeIfDue(services).catch(warnOf("edits not checked"))),
      repeat(TABLE_CHECK_MS, forgetErased),
    );
    await publishAddress(folder, url);
    undoings.push(() => withdrawAddress(folder));
    api.open();
  }

  const calls = new AbortController();
  undoings.push(() => calls.abort());
  const client = createClient({
    url,
    key: adminKey,
    signal: calls.signal,
    fetch: (to, init) => app.fetch(new Request(to, { ...init, signal: null })),
  });
  return { url, adminKey, services, job, client, open };
}

/** Holds requests back until `open`, so that whoever gets an answer gets it from the city as imported. */
function gated(handle: Handler): { handle: Handler; open(): void } {
  const waiting: (() => void)[] = [];
  let isOpen = false;
  return {
    handle: (request) =>
      isOpen
        ? handle(request)
        : new Promise<void>((resume) => waiting.push(resume)).then(() => handle(request)),
    open() {
      isOpen = true;
      for (const resume of waiting.splice(0)) resume();
    },
  };
}

export interface TerminalLog {
  log: Log;
  /** For lines from the job's thread. */
  write(line: string): void;
}

/** The service's JSON lines on standard error: warnings and errors, or with `verbose` all but the metrics. */
function terminalLog(city: string, verbose: boolean): TerminalLog {
  function write(line: string): void {
    const { level } = JSON.parse(line);
    if (level === "warn" || level === "error" || (verbose && level)) process.stderr.write(`${line}\n`);
  }
  const log = createLog({ city, write });
  // Every request logs a line, so one that nobody will see is not even made.
  return { log: verbose ? log : { ...log, info: silentLog.info }, write };
}
