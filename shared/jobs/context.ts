import type { Claimant, HeldLease } from "../control/lease.ts";
import type { RebuildCost } from "../control/pacing.ts";
import type { ModelRecord } from "../control/records.ts";
import type { BuildOptions } from "../engine/build/build.ts";
import type { City } from "../engine/dataset/city.ts";
import { CityTooLargeError, ModelFileError } from "../engine/errors.ts";
import type { Model } from "../engine/model/model.ts";
import { BlobGoneError, type BlobStore } from "../ports/blob-store.ts";
import type { BulkFactStore } from "../ports/fact-store.ts";
import { describeError, type Log } from "../ports/log.ts";
import { StoreUnavailableError } from "../ports/problem.ts";

export interface JobServices extends Claimant {
  city: string;
  facts: BulkFactStore;
  blobs: BlobStore;
  log: Log;
  /** Starts another run without waiting for it. It is also called during a run, to continue that run's work. */
  wakeJob(): Promise<void>;
  requestMemoryMb: number;
  rebuildMemoryMb: number;
  /** How long the inbox must stay the same before it is imported; 20 seconds unless given. */
  inboxQuietMs?: number;
  /** The one in pacing.ts unless given. */
  editGapMs?(cost: RebuildCost): number;
  /** `buildOnWorkers` unless given. */
  build?(city: City, options: BuildOptions): Promise<Model>;
}

export type JobTrigger = "schedule" | "wake";

export interface JobOutcome {
  /** `busy`: another run holds the lease and will do the work. `continued`: time ran short, and a new run was woken. */
  status: "done" | "busy" | "continued";
  /** The models that this run built. */
  built: string[];
}

/** One invocation of the job, which holds the lease. */
export interface Run extends JobServices {
  lease: HeldLease;
  /** Whether a step that can't be interrupted would have nearly a whole run's time. */
  isFresh(): boolean;
  /** The ids of the models built so far. */
  built: string[];
}

/** Whether a step reached its end, or stopped so that a new run can go on. */
export type Ending = "finished" | "out of time";

export class HalfImportedError extends Error {
  override name = "HalfImportedError";
}

export class KilledError extends Error {
  override name = "KilledError";
}

const EXPLAINED = [
  KilledError,
  CityTooLargeError,
  ModelFileError,
  StoreUnavailableError,
  BlobGoneError,
  HalfImportedError,
];

/** A failure's cause, fit for the table and the logs: other errors' messages could quote users' data. */
export function causeOf(error: unknown): string {
  const isExplained = EXPLAINED.some((kind) => error instanceof kind);
  if (isExplained && error instanceof Error) return error.message;
  const [kinds] = describeError(error).split(";");
  return `Unexpected ${kinds}. The job's log says where.`;
}

export async function activeRecord({ control }: Run): Promise<ModelRecord | null> {
  const active = await control.activeModel();
  return active && control.readRecord("model", active.id);
}
