import { isLive } from "./lease.ts";
import { newId } from "./names.ts";
import { dueRequest } from "./pacing.ts";
import type {
  ControlState,
  ControlStore,
  Edited,
  RebuildReason,
  RebuildRecord,
  RebuildRequest,
  RunningRebuild,
} from "./records.ts";

export interface QueueServices {
  control: ControlStore;
  now(): number;
  wakeJob(): Promise<void>;
}

/** More ids would make the state, which every request function reads, large. */
const MOST_EDITED = 100;
/** Listing an id is a write. When many edits compete for it, one asks for a scan, and the rest need not write. */
const TRIES_TO_LIST = 5;

/** A place or a list that has been edited. */
export type EditedId = [table: keyof Edited, id: string];

function withEdited(edited: Edited | undefined, one?: EditedId): Edited | undefined {
  if (!edited || !one) return undefined;
  const [table, id] = one;
  if (edited[table].includes(id)) return edited;
  const hasRoom = edited.places.length + edited.lists.length < MOST_EDITED;
  return hasRoom ? { ...edited, [table]: [...edited[table], id] } : undefined;
}

/** Joins the pending request if there is one, so that a burst of edits costs one rebuild. */
export function withRequest(
  state: ControlState,
  reason: RebuildReason,
  now: number,
  editedId?: EditedId,
): ControlState {
  const pending: RebuildRequest = state.pending ?? {
    id: newId(now),
    reasons: [],
    requestedAt: now,
    endsRollback: false,
    edited: { places: [], lists: [] },
  };
  const endsRollback = pending.endsRollback || reason === "request";
  const edited = withEdited(pending.edited, editedId);
  if (pending.reasons.includes(reason) && endsRollback === pending.endsRollback && edited === pending.edited)
    return state;
  const reasons = [...new Set([...pending.reasons, reason])];
  return { ...state, pending: { ...pending, reasons, endsRollback, edited } };
}

/** Gives the id of a rebuild that will see everything written before this call or, given `editedId`, that edit. */
export async function queueRebuild(
  services: QueueServices,
  reason: RebuildReason,
  editedId?: EditedId,
): Promise<string> {
  let tries = 0;
  const state = await services.control.updateState((stored) =>
    withRequest(stored, reason, services.now(), tries++ < TRIES_TO_LIST ? editedId : undefined),
  );
  if (!state.pending) throw new Error("The rebuild request was not recorded.");
  if (dueRequest(state, services.now())) await services.wakeJob();
  return state.pending.id;
}

/**
 * Wakes the job for edits that have been held long enough. A city on AWS has no timer, so its request functions call
 * this as they read the model pointer: while nobody asks, the edits can wait for the nightly run.
 */
export async function wakeIfDue(
  { control, now, wakeJob }: QueueServices,
  known?: ControlState,
): Promise<void> {
  const isDue = (state: ControlState) =>
    state.pending !== null && (state.edits?.heldUntil ?? Infinity) <= now() && !isLive(state.lease, now());
  if (known && !isDue(known)) return;
  let isFirst = false;
  await control.updateState((state) => {
    isFirst = isDue(state);
    return isFirst && state.edits ? { ...state, edits: { ...state.edits, heldUntil: null } } : state;
  });
  if (isFirst) await wakeJob();
}

/** For work that is found still queued: the run that its own wake-up left it to may since have been killed. */
export async function wakeIfAbandoned({ control, now, wakeJob }: QueueServices): Promise<void> {
  const { lease } = await control.readState();
  if (lease !== null && !isLive(lease, now())) await wakeJob();
}

export interface RebuildStatus extends Omit<RebuildRecord, "status" | "startedAt" | "finishedAt"> {
  status: "queued" | "running" | RebuildRecord["status"];
  startedAt: number | null;
  finishedAt: number | null;
}

export const KILLED =
  "The job stopped without reporting: it was killed, or ran out of time or memory. The next run tries again.";

export const EXPORT_KILLED = "The job was killed, or ran out of time or memory. Start another export.";

export function withoutResult({ id, reasons, requestedAt }: RebuildRequest) {
  return { id, reasons, requestedAt, error: null, modelId: null, built: false, activated: false };
}

export function failedRebuild(rebuild: RunningRebuild, error: string, finishedAt: number): RebuildRecord {
  return { ...withoutResult(rebuild), status: "failed", startedAt: rebuild.startedAt, finishedAt, error };
}

/** The rebuilds that have no record yet. A killed job can't write one, so an expired lease reads as a failure. */
function unrecorded({ pending, running, lease }: ControlState, now: number): RebuildStatus[] {
  const statuses: RebuildStatus[] = [];
  if (running && isLive(lease, now)) {
    statuses.push({
      ...withoutResult(running),
      status: "running",
      startedAt: running.startedAt,
      finishedAt: null,
    });
  } else if (running) {
    statuses.push(failedRebuild(running, KILLED, lease?.expiresAt ?? now));
  }
  if (pending)
    statuses.push({ ...withoutResult(pending), status: "queued", startedAt: null, finishedAt: null });
  return statuses;
}

// Both read the state first: the job writes a rebuild's record before it takes the rebuild out of the state.

export async function readRebuild(
  control: ControlStore,
  id: string,
  now: number,
): Promise<RebuildStatus | null> {
  const state = await control.readState();
  const record = await control.readRecord("rebuild", id);
  return record ?? unrecorded(state, now).find((rebuild) => rebuild.id === id) ?? null;
}

/** Newest first. */
export async function listRebuilds(control: ControlStore, now: number): Promise<RebuildStatus[]> {
  const state = await control.readState();
  const records = await control.listRecords("rebuild");
  const open = unrecorded(state, now).filter(({ id }) => !records.some((record) => record.id === id));
  return [...records.sort((a, b) => a.finishedAt - b.finishedAt), ...open].reverse();
}
