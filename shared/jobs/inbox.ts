import { hash } from "node:crypto";
import {
  EMPTY_REPORT,
  FILE_SIZE_RULE,
  newImport,
  type StoredReport,
  writeRejectedRows,
  writeReport,
} from "../control/import-records.ts";
import { INBOX, JOB_METRICS, newId, setAsideKey, uploadKey } from "../control/names.ts";
import { type Fate, type ImportFile, type ImportRecord, MINUTE_MS } from "../control/records.ts";
import type { Changes } from "../intake/changes.ts";
import type { CheckedImport } from "../intake/import.ts";
import { FILE_LIMITS, IntakeError } from "../intake/input-file.ts";
import { REPORTED_PROBLEMS } from "../intake/report.ts";
import { BlobGoneError, type BlobInfo } from "../ports/blob-store.ts";
import { type Batch, inboxBatches, mendedFiles } from "./arrivals.ts";
import type { Run } from "./context.ts";
import type { ImportReader } from "./import-reader.ts";
import { KEPT_MS } from "./retention.ts";
import { deleteUploads, endImport, updateImport } from "./update-import.ts";

const DEFAULT_QUIET_MS = 20_000;
/** A feed that never pauses is imported anyway, except for the files that are still changing. */
const LONGEST_WAIT_MS = 5 * MINUTE_MS;

/** Hidden files, and the temporary ones of editors, browsers and copying tools. */
const TEMPORARY =
  /\/(\.|~\$|__MACOSX\/)|(~|\.(tmp|part|partial|filepart|crdownload)|\/(thumbs\.db|desktop\.ini))$/i;

const isSkipped = (file: BlobInfo): boolean => TEMPORARY.test(file.key) || file.bytes > FILE_LIMITS.fileBytes;

const asImportFile = ({ key, bytes, version }: BlobInfo): ImportFile => ({
  name: key.slice(INBOX.length),
  bytes,
  version,
});

const waitingId = (key: string, version: string): string => hash("sha256", JSON.stringify([key, version]));
const waitingIdOf = ({ name, version }: ImportFile): string => waitingId(INBOX + name, version ?? "");
const idOf = (file: BlobInfo): string => waitingId(file.key, file.version);

/** When each file that stays in the inbox was first left there, by `waitingId`. */
async function waitingSince(run: Run): Promise<Map<string, number>> {
  return new Map((await run.control.listRecords("waiting")).map(({ id, since }) => [id, since]));
}

/** Compares listings rather than files' times, which a copy may keep and another clock has set. */
async function listWhenQuiet(run: Run, first: BlobInfo[]): Promise<BlobInfo[]> {
  const quietMs = run.inboxQuietMs ?? DEFAULT_QUIET_MS;
  let before = first;
  for (let waitedMs = quietMs; ; waitedMs += quietMs) {
    await run.sleep(quietMs);
    const after = await run.blobs.list(INBOX);
    const known = new Set(before.map(idOf));
    const unchanged = after.filter((file) => known.has(idOf(file)));
    const mustGoOn = waitedMs >= LONGEST_WAIT_MS || run.remainingMs() < LONGEST_WAIT_MS;
    if (unchanged.length === after.length || mustGoOn) return unchanged;
    before = after;
  }
}

/** Records a failed import for the file, so that the operator is told. The file is not copied. */
async function refuseAsTooLarge(run: Run, file: BlobInfo): Promise<void> {
  const record = newImport(newId(run.now()), [asImportFile(file)], run.now());
  const error = `Nothing was stored: ${FILE_SIZE_RULE}.`;
  await run.control.addRecord("import", { ...record, source: "inbox", status: "failed", error });
  run.log.warn("inbox file is too large", { job: record.id, bytes: file.bytes });
  run.log.metric(JOB_METRICS.setAside, 1);
}

/** The files to try in the next rebuild, and whether they are a reason to start one. */
export async function lookAtInbox(run: Run): Promise<{ files: BlobInfo[]; isDue: boolean }> {
  const since = await waitingSince(run);
  const isNew = (file: BlobInfo) => !isSkipped(file) && !since.has(idOf(file));
  const hasWaited = (file: BlobInfo, ms: number) => run.now() - (since.get(idOf(file)) ?? Infinity) >= ms;

  const first = await run.blobs.list(INBOX);
  const present = new Set(first.map(idOf));
  for (const id of since.keys()) if (!present.has(id)) await run.control.deleteRecord("waiting", id);
  for (const file of first.filter(isSkipped)) {
    if (hasWaited(file, KEPT_MS.skippedInboxFile)) await run.blobs.delete(file.key, file.version);
    if (since.has(idOf(file))) continue;
    if (!TEMPORARY.test(file.key)) await refuseAsTooLarge(run, file);
    await run.control.addRecord("waiting", { id: idOf(file), since: run.now() });
  }

  const settled = first.some(isNew) ? await listWhenQuiet(run, first) : first;
  const files = settled.filter((file) => !isSkipped(file));
  return { files, isDue: files.some((file) => isNew(file) || hasWaited(file, KEPT_MS.fileAwaitingPlaces)) };
}

/** Splits the inbox's files into imports. */
export async function planInbox(run: Run, files: BlobInfo[], rebuildId: string): Promise<Batch[]> {
  if (files.length === 0) return [];
  const records = await run.control.listRecords("waiting");
  const byId = new Map(records.map((record) => [record.id, record]));
  const since = (file: BlobInfo) => byId.get(idOf(file))?.since ?? 0;
  const waiting = files.filter((file) => byId.has(idOf(file))).sort((a, b) => since(a) - since(b));
  const arrivals = new Map(waiting.map((file) => [file, byId.get(idOf(file))?.arrival ?? ""]));
  const fresh = files.filter((file) => !arrivals.has(file));
  for (const [file, arrival] of mendedFiles(fresh, await run.control.listRecords("import")))
    arrivals.set(file, arrival);
  return inboxBatches(
    arrivals,
    files.filter((file) => !arrivals.has(file)),
    rebuildId,
  );
}

/**
 * Makes an import of copies, so that a newer upload of the same name can't change one that is under way.
 * Null if all the files have been replaced or removed since they were listed.
 */
export async function claimInboxFiles(
  run: Run,
  { arrival, files: listed }: Batch,
  rebuildId: string,
): Promise<ImportRecord | null> {
  const id = newId(run.now());
  const files: ImportFile[] = [];
  for (const file of listed) {
    try {
      await run.blobs.copy(file, uploadKey(id, files.length));
      files.push(asImportFile(file));
    } catch (error) {
      if (!(error instanceof BlobGoneError)) throw error;
    }
  }
  if (files.length === 0) return null;
  const record: ImportRecord = {
    ...newImport(id, files, run.now()),
    source: "inbox",
    arrival,
    status: "queued",
    rebuildId,
  };
  await run.lease.check();
  await run.control.addRecord("import", record);
  return record;
}

/** Leaves out faulty files and reads the rest again, until none has a fault. A file left out may have held others' places. */
async function readGoodFiles(
  files: ImportFile[],
  reader: ImportReader,
  mayWait: (file: ImportFile) => boolean,
) {
  const leftOut = new Map<string, Fate>();
  const faults = structuredClone(EMPTY_REPORT);
  let firstRejections: CheckedImport["rejectedCsv"] | undefined;
  for (;;) {
    const rest = files.filter(({ name }) => !leftOut.has(name));
    const checked = await reader.read((file) => rest.includes(file));
    if (checked instanceof IntakeError) {
      if (!rest.some(({ name }) => name === checked.file)) throw checked;
      leftOut.set(checked.file, "set aside");
      faults.unreadable.push({ file: checked.file, message: checked.message });
      continue;
    }
    const faulty = checked.report.files.filter(({ rejected }) => rejected > 0);
    if (faulty.length === 0) return { checked, leftOut, faults, firstRejections };
    firstRejections ??= checked.rejectedCsv;
    faults.files.push(...faulty);
    faults.problems.push(...checked.report.problems);
    for (const file of rest) {
      const own = faulty.filter(({ name }) => name === file.name);
      const waits = mayWait(file) && own.every(({ onlyUnknownPlaces }) => onlyUnknownPlaces);
      if (own.length > 0) leftOut.set(file.name, waits ? "waiting" : "set aside");
    }
  }
}

/**
 * Each inbox file is imported whole or not at all. Records each one's fate, and gives the rows of the good ones.
 * Null if the import only found that some files must go on waiting, in which case it leaves no trace.
 */
export async function checkInbox(
  run: Run,
  record: ImportRecord,
  reader: ImportReader,
): Promise<Changes | null> {
  const { id, files } = record;
  const since = await waitingSince(run);
  const mayWait = (file: ImportFile) =>
    run.now() - (since.get(waitingIdOf(file)) ?? Infinity) < KEPT_MS.fileAwaitingPlaces;
  const { checked, leftOut, faults, firstRejections } = await readGoodFiles(files, reader, mayWait);

  if (files.every((file) => leftOut.get(file.name) === "waiting" && since.has(waitingIdOf(file)))) {
    await run.control.deleteRecord("import", id);
    await deleteUploads(run, id);
    return null;
  }

  const report: StoredReport = {
    ...checked.report,
    files: [...checked.report.files, ...faults.files],
    problems: faults.problems.slice(0, REPORTED_PROBLEMS),
    unreadable: faults.unreadable,
  };
  if (firstRejections) await writeRejectedRows(run.blobs, id, firstRejections());
  await writeReport(run.blobs, id, report);
  await updateImport(run, id, {
    files: files.map((file) => ({ ...file, fate: leftOut.get(file.name) ?? "imported" })),
  });
  return checked.changes;
}

const countOf = ({ files }: ImportRecord, fate: Fate): number =>
  files.filter((file) => file.fate === fate).length;

/** Safe to repeat. A file leaves the inbox only at the version that was read, and after its copy is safe. */
async function carryOutFates(run: Run, record: ImportRecord): Promise<void> {
  for (const [position, file] of record.files.entries()) {
    if (file.fate === "waiting") {
      await run.control.addRecord("waiting", {
        id: waitingIdOf(file),
        since: run.now(),
        arrival: record.arrival,
      });
      continue;
    }
    if (file.fate === "set aside") {
      const copy = await run.blobs.stat(uploadKey(record.id, position));
      // The original stays in the inbox, for the next import.
      if (!copy) continue;
      await run.blobs.copy(copy, setAsideKey(record.id, file.name, position));
    }
    // First, since on S3 the same bytes have the same version when they are sent again.
    await run.control.deleteRecord("waiting", waitingIdOf(file));
    await run.blobs.delete(INBOX + file.name, file.version ?? "");
  }
  const count = countOf(record, "set aside");
  if (count === 0) return;
  run.log.warn("inbox files set aside", { job: record.id, count });
  run.log.metric(JOB_METRICS.setAside, count);
}

/** Ends an inbox import whose good files are stored. */
export async function endInboxImport(run: Run, record: ImportRecord): Promise<void> {
  await carryOutFates(run, record);
  const others = `${countOf(record, "waiting")} waiting for places, ${countOf(record, "set aside")} set aside`;
  await endImport(
    run,
    record.id,
    countOf(record, "imported") > 0 ? null : `No file was imported: ${others}.`,
  );
}

/** For an import that is given up, so that its files don't start another. */
export async function setAsideAll(run: Run, { id, files }: ImportRecord, cause: string): Promise<void> {
  const unreadable = files.map(({ name }) => ({ file: name, message: `${name}: ${cause}` }));
  await writeReport(run.blobs, id, { ...EMPTY_REPORT, unreadable });
  const setAside = files.map((file) => ({ ...file, fate: "set aside" as const }));
  await carryOutFates(run, await updateImport(run, id, { files: setAside }));
}
