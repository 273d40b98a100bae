import {
  EMPTY_REPORT,
  readReport,
  readSourceReading,
  refusalOf,
  reportIgnoredRows,
  writeRejectedRows,
  writeReport,
} from "../control/import-records.ts";
import { JOB_METRICS } from "../control/names.ts";
import { hasExpired, withFactsChanged } from "../control/pointer.ts";
import { type ImportRecord, MINUTE_MS, type RunningRebuild } from "../control/records.ts";
import type { Changes } from "../intake/changes.ts";
import { otherCityNotes } from "../intake/far-places.ts";
import { IntakeError } from "../intake/input-file.ts";
import { rejectedCount } from "../intake/report.ts";
import { BlobGoneError, type BlobInfo } from "../ports/blob-store.ts";
import { StoreUnavailableError } from "../ports/problem.ts";
import { withEarlierParts } from "./arrivals.ts";
import { activeRecord, causeOf, type Ending, HalfImportedError, type Run } from "./context.ts";
import { createImportReader, type ImportReader } from "./import-reader.ts";
import { checkInbox, claimInboxFiles, endInboxImport, planInbox, setAsideAll } from "./inbox.ts";
import { type NewRows, sinceLastRead } from "./last-read.ts";
import { KEPT_MS } from "./retention.ts";
import { endImport, updateImport } from "./update-import.ts";

/** Lambda tries one event this many times. */
const MAX_ATTEMPTS = 3;

/** An import that is under way comes first; the others go in the order of their commits. */
export async function unfinishedImports(run: Run): Promise<ImportRecord[]> {
  const records = (await run.control.listRecords("import")).sort((a, b) => a.updatedAt - b.updatedAt);
  return ["running", "queued"].flatMap((status) => records.filter((record) => record.status === status));
}

async function* importsToRun(
  run: Run,
  rebuild: RunningRebuild,
  inbox: BlobInfo[],
): AsyncIterable<ImportRecord> {
  yield* await unfinishedImports(run);
  const batches = await planInbox(run, inbox, rebuild.id);
  // Files that still wait are tried once more, since a later batch may have brought their places.
  for (const batch of [...batches, ...batches.slice(0, -1)]) {
    const record = await claimInboxFiles(run, batch, rebuild.id);
    if (record) yield record;
  }
}

/** When this has finished, no import is incomplete. */
export async function runImports(run: Run, rebuild: RunningRebuild, inbox: BlobInfo[]): Promise<Ending> {
  let isFirst = true;
  for await (const record of importsToRun(run, rebuild, inbox)) {
    if (!isFirst && !run.isFresh()) return "out of time";
    if ((await runImport(run, record, rebuild.id)) === "out of time") return "out of time";
    isFirst = false;
  }
  return "finished";
}

/** Whether a rebuild was asked for only by imports, all of which were refused before they stored anything. */
export async function wasForNothing(run: Run, { id, reasons }: RunningRebuild): Promise<boolean> {
  if (reasons.join() !== "import") return false;
  const own = (await run.control.listRecords("import")).filter(({ rebuildId }) => rebuildId === id);
  return own.length > 0 && own.every(({ status, checkpoint }) => status === "failed" && checkpoint === null);
}

/**
 * Files that keep killing the job before anything is stored are dropped at once. An import that has stored some
 * rows is worth finishing, so it gets a day; so does one that a failing store, not its files, has stopped.
 */
function isHopeless(record: ImportRecord, now: number): boolean {
  if (record.checkpoint === null && record.attempts - record.outages >= MAX_ATTEMPTS) return true;
  return record.attempts >= MAX_ATTEMPTS && now - record.updatedAt >= KEPT_MS.stalledImport;
}

async function abandon(run: Run, record: ImportRecord, cause: string): Promise<Ending> {
  const stored =
    record.checkpoint === null ? "Nothing was stored." : "Some rows were stored: import the files again.";
  const error = `The import was given up. ${cause} ${stored}`;
  await markHalfImported(run, record);
  if (record.source === "inbox") await setAsideAll(run, record, error);
  await endImport(run, record.id, error);
  run.log.error("import given up", { job: record.id, cause });
  run.log.metric(JOB_METRICS.failed, 1);
  return "finished";
}

async function runImport(run: Run, stored: ImportRecord, rebuildId: string): Promise<Ending> {
  if (isHopeless(stored, run.now())) {
    const cause =
      stored.error ?? "The job ran out of memory or time on it, or was killed. Try smaller files.";
    return abandon(run, stored, cause);
  }
  // Counted beforehand, since a run that is killed can't count afterwards.
  const record = await updateImport(run, stored.id, {
    status: "running",
    rebuildId,
    attempts: stored.attempts + 1,
    error: null,
  });
  try {
    return await checkAndStore(run, record);
  } catch (error) {
    if (error instanceof BlobGoneError)
      return abandon(run, await updateImport(run, record.id, {}), error.message);
    const outages = error instanceof StoreUnavailableError ? 1 : 0;
    await updateImport(run, record.id, (latest) => ({
      error: causeOf(error),
      outages: latest.outages + outages,
    })).catch(() => {});
    throw error;
  }
}

/** Ample for one more step of storing, and for passing the lease on. */
const RESERVE_MS = MINUTE_MS;

/** Null if there is nothing to store, and the import is over. */
async function check(run: Run, record: ImportRecord, reader: ImportReader): Promise<Changes | null> {
  const changes = await (record.source === "inbox" ? checkInbox : checkUpload)(run, record, reader);
  if (!changes) return null;
  await reader.keepKnownPlaces();
  return changes;
}

/** The same files and the same known places give the same changes, so the checkpoint still holds. */
async function readAgain(reader: ImportReader): Promise<Changes> {
  const checked = await reader.read(({ fate = "imported" }) => fate === "imported");
  if (checked instanceof IntakeError) throw checked;
  return checked.changes;
}

async function endUpload(run: Run, record: ImportRecord): Promise<void> {
  await clearHalfImported(run, record);
  await endImport(run, record.id, null);
}

/** The rows to store, which depend on where the checked files came from. */
async function rowsToStore(run: Run, id: string, checked: Changes): Promise<NewRows> {
  const record = await updateImport(run, id, {});
  if (record.arrival) return withEarlierParts(run, record, checked);
  const reading = record.reading ?? (await readSourceReading(run.blobs, id));
  if (!reading) return { changes: checked };
  const changed = new Set(reading.changedFiles?.map((position) => record.files[position].name));
  const { files = [] } = (await readReport(run.blobs, id)) ?? {};
  const tables = files.filter(({ name }) => changed.has(name)).map(({ table }) => table);
  return sinceLastRead(run.blobs, reading, checked, new Set(tables));
}

/** Checks every row, then stores from the checkpoint on. */
async function checkAndStore(run: Run, record: ImportRecord): Promise<Ending> {
  const { id, checkpoint } = record;
  const options = { replace: record.options.replace, session: {} };
  const reader = createImportReader(run, record, options.session);
  const checked = await (checkpoint === null ? check(run, record, reader) : readAgain(reader));
  if (!checked) return "finished";
  const { changes, ifMissing, remember } = await rowsToStore(run, id, checked);
  if (checkpoint === null) {
    await reportIgnoredRows(run.blobs, id, await run.facts.ignoredRows(changes, options));
    await noteOtherCity(run, record, changes);
    await updateImport(run, id, { checkpoint: 0, tables: [...changes.tables] });
  }

  const { done } = await run.facts.importChanges(changes, {
    ...options,
    ifMissing,
    from: checkpoint ?? 0,
    // An upload that changes nothing, as when `serve` starts on the same files again, leaves a rollback alone.
    onChange: async () => void (await run.lease.update((state) => withFactsChanged(state, record))),
    shouldStop: () => run.remainingMs() < RESERVE_MS,
    async onProgress(next, total) {
      const progress = { step: "storing" as const, done: next, total };
      await updateImport(run, id, {
        checkpoint: next,
        progress,
        updatedAt: run.now(),
        attempts: 1,
        outages: 0,
      });
    },
  });
  if (!done) return "out of time";
  await remember?.();

  await (record.source === "inbox" ? endInboxImport : endUpload)(run, await updateImport(run, id, {}));
  return "finished";
}

async function noteOtherCity(run: Run, { id, options }: ImportRecord, changes: Changes): Promise<void> {
  const { extent, timeZone } = (changes.counts.places > 0 && (await activeRecord(run))) || {};
  const keepsPlaces = !options.replace?.includes("places");
  const notes = otherCityNotes(changes.places(), { extent: keepsPlaces ? extent : null, timeZone });
  const report = notes.length > 0 && (await readReport(run.blobs, id));
  if (report) await writeReport(run.blobs, id, { ...report, notes: [...report.notes, ...notes] });
}

/** An upload's files are stored all or none. Null if the import was refused, and has ended. */
async function checkUpload(
  run: Run,
  { id, options }: ImportRecord,
  reader: ImportReader,
): Promise<Changes | null> {
  const checked = await reader.read();
  if (checked instanceof IntakeError) {
    const { file, message } = checked;
    await writeReport(run.blobs, id, { ...EMPTY_REPORT, unreadable: [{ file, message }] });
    await endImport(run, id, "A file could not be read. Nothing was stored.");
    return null;
  }
  if (rejectedCount(checked.report) > 0) await writeRejectedRows(run.blobs, id, checked.rejectedCsv());
  await writeReport(run.blobs, id, { ...checked.report, unreadable: [] });
  const refusal = refusalOf(checked.report, options);
  if (refusal === null) return checked.changes;
  await endImport(run, id, `${refusal} Nothing was stored.`);
  return null;
}

/** For an import that is given up. It has no tables until it begins to store. */
async function markHalfImported(run: Run, { tables }: ImportRecord): Promise<void> {
  await run.lease.update((state) => ({
    ...state,
    halfImported: [...new Set([...state.halfImported, ...tables])],
  }));
}

/** For an upload that is stored. The inbox doesn't count, since its next file would clear the mark before anyone saw it. */
async function clearHalfImported(run: Run, { tables }: ImportRecord): Promise<void> {
  await run.lease.update((state) => {
    const halfImported = state.halfImported.filter((table) => !tables.includes(table));
    return halfImported.length === state.halfImported.length ? state : { ...state, halfImported };
  });
}

/** Refuses to build from half an import, unless the active model has expired because it may hold an erased user. */
export async function assertNothingHalfImported(run: Run): Promise<void> {
  const { halfImported, active } = await run.lease.check();
  if (halfImported.length === 0) return;
  const model = active && (await run.control.readRecord("model", active.id));
  if (model && hasExpired(model, run.now())) return;
  throw new HalfImportedError(
    'An import was given up half way. No model is built until "placewise import" has brought these tables ' +
      `again: ${halfImported.join(", ")}.`,
  );
}
