import { FILE_LIMITS, formatCount } from "../intake/input-file.ts";
import { describeIgnored, type IgnoredRows, type ImportReport, rejectedCount } from "../intake/report.ts";
import type { BlobStore } from "../ports/blob-store.ts";
import { rejectedRowsKey, reportKey, sourceReadingKey } from "./names.ts";
import type { ImportFile, ImportOptions, ImportRecord, SourceReading } from "./records.ts";

/** With names of up to 1 KB, an import's record stays under DynamoDB's 400 KB. */
export const MAX_IMPORT_FILES = 250;

export const FILE_SIZE_RULE = `a file may have at most ${FILE_LIMITS.fileBytes / 1024 ** 3} GB; split it`;

export function newImport(id: string, files: ImportFile[], now: number): ImportRecord {
  return {
    id,
    source: "upload",
    status: "uploading",
    files,
    options: {},
    createdAt: now,
    updatedAt: now,
    rebuildId: null,
    rollbacks: null,
    tables: [],
    progress: null,
    checkpoint: null,
    attempts: 0,
    outages: 0,
    error: null,
  };
}

export const hasEnded = ({ status }: ImportRecord): boolean => status === "succeeded" || status === "failed";

/** It quotes users' files, so it is a blob that the job deletes, and no record in the table. */
export interface StoredReport extends ImportReport {
  /** Files that could not be read at all. Each message starts with its file's name. */
  unreadable: { file: string; message: string }[];
}

export const EMPTY_REPORT: StoredReport = { tables: {}, files: [], problems: [], notes: [], unreadable: [] };

export function writeReport(blobs: BlobStore, importId: string, report: StoredReport): Promise<void> {
  return blobs.write(reportKey(importId), Buffer.from(`${JSON.stringify(report, null, 2)}\n`));
}

export async function readReport(blobs: BlobStore, importId: string): Promise<StoredReport | null> {
  const bytes = await blobs.read(reportKey(importId));
  return bytes && JSON.parse(new TextDecoder().decode(bytes));
}

/** A local command can't reach the table of a running server, so it leaves this beside the upload. */
export const writeSourceReading = (
  blobs: BlobStore,
  importId: string,
  reading: SourceReading,
): Promise<void> => blobs.write(sourceReadingKey(importId), Buffer.from(JSON.stringify(reading)));

export async function readSourceReading(blobs: BlobStore, importId: string): Promise<SourceReading | null> {
  const bytes = await blobs.read(sourceReadingKey(importId));
  return bytes && JSON.parse(new TextDecoder().decode(bytes));
}

export async function reportIgnoredRows(
  blobs: BlobStore,
  importId: string,
  ignored: IgnoredRows[],
): Promise<void> {
  const report = ignored.length > 0 && (await readReport(blobs, importId));
  if (!report) return;
  await writeReport(blobs, importId, {
    ...report,
    ignored,
    notes: [...report.notes, ...ignored.map(describeIgnored)],
  });
}

export function writeRejectedRows(blobs: BlobStore, importId: string, csv: Iterable<string>): Promise<void> {
  async function* chunks() {
    for (const piece of csv) yield Buffer.from(piece);
  }
  return blobs.write(rejectedRowsKey(importId), chunks());
}

/** Why checked files must not be stored, in words that quote nothing from them; null if they may be. */
export function refusalOf(report: ImportReport, { replace = [], skipInvalid }: ImportOptions): string | null {
  const rejected = rejectedCount(report);
  if (rejected > 0 && !skipInvalid) {
    const rows = rejected === 1 ? "1 row is" : `${formatCount(rejected)} rows are`;
    return `${rows} invalid; --skip-invalid imports the others.`;
  }
  if (replace.includes("edits")) return "--replace edits would undo erasures, which are for good.";
  for (const table of replace) {
    const counts = report.tables[table];
    if (!counts) return `--replace ${table} needs a file of ${table}.`;
    if (counts.rejected > 0 && counts.accepted === 0) {
      return `Every row of ${table} is invalid, so --replace ${table} would only empty the table.`;
    }
  }
  return null;
}
