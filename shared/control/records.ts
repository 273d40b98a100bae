/**
 * The control records, a stored format that docs/internals/jobs.md describes. Times are milliseconds since 1970.
 * No record holds anything from inside a user's file, since the table's backups outlive what the job deletes.
 */

import type { ModelSummary } from "../engine/model/model.ts";
import type { Table } from "../intake/changes.ts";
import type { ExportFormat } from "../intake/export.ts";
import type { Extent } from "../intake/far-places.ts";
import type { ReadOptions } from "../intake/options.ts";
import type { ExperimentRecord, Experiments } from "./experiments.ts";

export const CONTROL_FORMAT = 1;

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

export const REBUILD_REASONS = [
  "request",
  "import",
  "inbox",
  "edit",
  "schedule",
  "retry",
  "upgrade",
] as const;
export type RebuildReason = (typeof REBUILD_REASONS)[number];

/** The ids of places and lists that were edited through the API. */
export type Edited = Record<"places" | "lists", string[]>;

export interface RebuildRequest {
  id: string;
  /** Requests that arrive before a rebuild starts share it. */
  reasons: RebuildReason[];
  requestedAt: number;
  /** Since the last rollback, an operator asked for it, or committed an import that has changed the facts. */
  endsRollback: boolean;
  /** Present while these edits are all that it is for, so that the table need not be scanned. */
  edited?: Edited;
}

export interface RunningRebuild extends RebuildRequest {
  startedAt: number;
  /** Past `import`, no import is incomplete. */
  stage: "import" | "build";
}

export interface Lease {
  /** Random, for each run; null while the lease is being passed to a run that hasn't started. */
  token: string | null;
  /** The `eventId` of the run that holds it. */
  runner: string | null;
  expiresAt: number;
}

/** One item, so that the lease fences the pointer without a transaction. */
export interface ControlState {
  active: ActiveModel | null;
  /** An operator chose `active`, and new models wait beside it. */
  rolledBack: boolean;
  /** How many rollbacks there have been, by which an import tells whether one came after its commit. */
  rollbacks: number;
  /** The tables that a given-up import left half stored. No model is built until an upload has brought each again. */
  halfImported: Table[];
  /** The models that may be activated, newest first. */
  modelIds: string[];
  lease: Lease | null;
  pending: RebuildRequest | null;
  running: RunningRebuild | null;
  /** The last rebuild, if it failed. The next run tries again. */
  failed: RebuildRequest | null;
  /** Something other than a rebuild request has arrived since the job last looked. */
  lookAgain: boolean;
  /** See pacing.ts. `heldUntil` is null once the job has been woken for the edits that were held. */
  edits?: { paidUntil: number; heldUntil: number | null };
  /** Absent until an operator sets scenarios or starts an experiment. */
  experiments?: Experiments;
}

export const INITIAL_STATE: ControlState = {
  active: null,
  rolledBack: false,
  rollbacks: 0,
  halfImported: [],
  modelIds: [],
  lease: null,
  pending: null,
  running: null,
  failed: null,
  lookAgain: false,
};

/** Written once, when a rebuild ends. */
export interface RebuildRecord {
  id: string;
  reasons: RebuildReason[];
  requestedAt: number;
  startedAt: number;
  finishedAt: number;
  status: "succeeded" | "failed";
  error: string | null;
  /** The model of the current facts. */
  modelId: string | null;
  /** False where nothing was new. */
  built: boolean;
  /** False where a rollback kept another model serving. */
  activated: boolean;
}

export interface ModelRecord extends ActiveModel {
  builtAt: number;
  buildMs: number;
  /** Once it is loaded. Absent for a model of format 1, which takes its `bytes`. */
  memoryBytes?: number;
  sha256: string;
  /** Of the facts, the settings and the engine version. */
  fingerprint: string;
  /** Of the engine version and what it fits. Only a model of the same recipe is reused. Absent from older records. */
  recipe?: string;
  /** Present where `auto`'s weights were fitted for an earlier model: when, and how much of the city has changed since. */
  reusedFit?: { fittedAt: number; drift: number };
  summary: ModelSummary;
  /** Where its places are, which the next import compares its own with. Absent from older records. */
  extent?: Extent | null;
  timeZone?: string | null;
  /** Only edits asked for it. */
  forEdits?: boolean;
  /** The latest erasure that the model is known to honour. */
  erasureAt: number | null;
  /** Set once it may hold an erased user. */
  expiresAt: number | null;
}

export interface ImportOptions extends ReadOptions {
  replace?: Table[];
  skipInvalid?: boolean;
}

export const FATES = ["imported", "waiting", "set aside"] as const;
export type Fate = (typeof FATES)[number];

export interface ImportFile {
  name: string;
  bytes: number;
  /** The blob's version, once committed. */
  version: string | null;
  /** Of an inbox file, once it is checked. */
  fate?: Fate;
}

export const IMPORT_STATUSES = ["uploading", "queued", "running", "succeeded", "failed"] as const;

/** Marks an upload as a reading of the city's source files. See jobs/last-read.ts. */
export interface SourceReading {
  /** The names under which the hashes of this reading and of the one before are kept. */
  name: string;
  previousName?: string;
  /** Stores every value, new or not. */
  storesAll?: true;
  /** The positions of the files that have changed since the last reading. */
  changedFiles?: number[];
  /** Where no hashes were kept, a changed file's values are all taken as new, except in these tables. */
  keptTables?: Table[];
}

export interface ImportRecord {
  id: string;
  source: "upload" | "inbox";
  status: (typeof IMPORT_STATUSES)[number];
  files: ImportFile[];
  options: ImportOptions;
  reading?: SourceReading;
  /** The same for inbox files that arrived together. See jobs/arrivals.ts. */
  arrival?: string;
  createdAt: number;
  /** When it was committed, last advanced or ended. */
  updatedAt: number;
  rebuildId: string | null;
  /** The state's `rollbacks` when an upload was committed. */
  rollbacks: number | null;
  /** The tables that its rows are for, once they are checked. */
  tables: Table[];
  progress: { step: "checking" | "storing"; done: number; total: number } | null;
  /** Where storing resumes; null while nothing has been stored. */
  checkpoint: number | null;
  /** Tries since it last advanced, and how many of those a failing store ended. */
  attempts: number;
  outages: number;
  error: string | null;
}

export const EXPORT_FORMATS = ["jsonl", "csv"] as const satisfies ExportFormat[];

export interface ExportRecord {
  id: string;
  format: ExportFormat;
  /** An export of recommendations is `queued` again between its runs. */
  status: "queued" | "running" | "succeeded" | "failed";
  createdAt: number;
  error: string | null;
  /** The request to answer for every user, from `packRequest`. Without it, the city's tables are written. */
  recommendations?: string;
  /** The last user answered, and how many parts of the file are written. */
  checkpoint?: { after: string | null; parts: number; hasMore: boolean };
}

/** JSON that keeps a checked request's maps. */
export const packRequest = (request: object): string =>
  JSON.stringify(request, (_, value) => (value instanceof Map ? { $map: [...value] } : value));

export const unpackRequest = <Request>(text: string): Request =>
  JSON.parse(text, (_, value) => (value?.$map ? new Map(value.$map) : value));

/** A file that stays in the inbox. Its id is a hash of its key and version. */
interface WaitingRecord {
  id: string;
  since: number;
  arrival?: string;
}

export interface ControlRecords {
  rebuild: RebuildRecord;
  model: ModelRecord;
  import: ImportRecord;
  export: ExportRecord;
  experiment: ExperimentRecord;
  waiting: WaitingRecord;
}
export type RecordKind = keyof ControlRecords;

export interface ActiveModel {
  id: string;
  blobKey: string;
  bytes: number;
}

/**
 * What the rebuild job and the admin routes share. Every read is consistent, and every update is atomic:
 * `change` gets the current value, and runs again if another writer came first, so it must have no effects.
 * Returning its argument writes nothing, and throwing cancels the update.
 */
export interface ControlStore {
  activeModel(): Promise<ActiveModel | null>;
  readState(): Promise<ControlState>;
  updateState(change: (state: ControlState) => ControlState): Promise<ControlState>;

  readRecord<Kind extends RecordKind>(kind: Kind, id: string): Promise<ControlRecords[Kind] | null>;
  /** By id. */
  listRecords<Kind extends RecordKind>(kind: Kind): Promise<ControlRecords[Kind][]>;
  /** Where the id is taken, the stored record stays. */
  addRecord<Kind extends RecordKind>(kind: Kind, record: ControlRecords[Kind]): Promise<void>;
  /** Null where there is no such record. */
  updateRecord<Kind extends RecordKind>(
    kind: Kind,
    id: string,
    change: (record: ControlRecords[Kind]) => ControlRecords[Kind],
  ): Promise<ControlRecords[Kind] | null>;
  deleteRecord(kind: RecordKind, id: string): Promise<void>;
}
