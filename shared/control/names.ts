import { hash, randomBytes } from "node:crypto";

/** Such as `20260314-020000-9f3a1c2b`: safe in a URL, and in order of time. */
export function newId(now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${randomBytes(4).toString("hex")}`;
}

export const ID_PATTERN = /^\d{8}-\d{6}-[0-9a-f]{8}$/;

export const INBOX = "inbox/";
export const MODELS = "models/";
export const UPLOADS = "uploads/";
export const EXPORTS = "exports/";
export const REPORTS = "reports/";
/** Hashes of what the source files of `serve` or `npm run deploy` last said. */
export const LAST_READ = ".last-read/";

export const modelKey = (id: string): string => `${MODELS}${id}.bin`;
/** The facts that a model was built from. */
export const snapshotKey = (id: string): string => `${MODELS}${id}.facts`;
/** By position, so that nothing a user typed becomes part of a key. */
export const uploadKey = (importId: string, position: number): string => `${UPLOADS}${importId}/${position}`;
export const knownPlacesKey = (importId: string): string => `${UPLOADS}${importId}/known-places.json`;
export const reportKey = (importId: string): string => `${REPORTS}${importId}/report.json`;
export const storedPartKey = (importId: string): string => `${REPORTS}${importId}/lists-and-counts.json`;
export const lastReadKey = (source: string, table?: string): string =>
  LAST_READ + hash("sha256", source) + (table ? `.${table}` : "");
export const sourceReadingKey = (importId: string): string => `${UPLOADS}${importId}/source.json`;
export const rejectedRowsKey = (importId: string): string => `${REPORTS}${importId}/rejected-rows.csv`;
/** By position where the name would make the key longer than S3's 1,024 bytes. */
export const setAsideKey = (importId: string, name: string, position: number): string =>
  `${REPORTS}${importId}/files/${Buffer.byteLength(name) > 900 ? position : name}`;
export const exportFolder = (exportId: string): string => `${EXPORTS}${exportId}/`;

/** The id of the record that an upload, a report or an export belongs to. */
export const ownerOf = (key: string): string => key.split("/")[1];

/** The metrics that the job emits, and that a stack's alarms watch. */
export const JOB_METRICS = {
  /** 1 for each rebuild that failed or was found killed. */
  failed: "RebuildFailed",
  /** 1 for each rebuild that leaves a model of the current facts serving, even with nothing new to build. */
  current: "ModelCurrent",
  /** The number of inbox files set aside. */
  setAside: "InboxFilesSetAside",
} as const;
