/**
 * Spaces out the rebuilds that edits cause. Each adds its gap to a debt, which runs off with time, and the next waits
 * for a share of that debt. So a lone edit waits for nothing, a few wait a minute or two, and a stream gets one rebuild
 * in each gap.
 */
import { type ControlState, MINUTE_MS, type RebuildRequest } from "./records.ts";

const DEBT_SHARE = 1 / 15;
/** Bounds the cost of the scans and calls that even a short rebuild makes. */
const LEAST_GAP_MS = 15 * MINUTE_MS;
/** A function of this many MB, running all the time, costs US$2.60 a month. */
const AFFORDABLE_MB = 77;
/** Lambda's limits, which a laptop may exceed. */
const [LONGEST_RUN_MS, MOST_MEMORY_MB] = [15 * MINUTE_MS, 10_240];

export function editGapMs(durationMs: number, memoryMb: number): number {
  const megabyteMs = Math.min(durationMs, LONGEST_RUN_MS) * Math.min(memoryMb, MOST_MEMORY_MB);
  return Math.max(LEAST_GAP_MS, megabyteMs / AFFORDABLE_MB);
}

export const isForEdits = ({ reasons }: RebuildRequest): boolean =>
  reasons.includes("edit") && reasons.every((reason) => reason === "edit" || reason === "retry");

/** The pending request, unless it is gathering edits. Any other reason for a rebuild takes those along. */
export function dueRequest({ pending, edits }: ControlState, now: number): RebuildRequest | null {
  const isGathering = pending?.reasons.join() === "edit" && now < (edits?.heldUntil ?? now);
  return isGathering ? null : pending;
}

export function withEditsCharged(state: ControlState, gapMs: number, now: number): ControlState {
  const debtMs = Math.max(0, (state.edits?.paidUntil ?? now) - now) + gapMs;
  return { ...state, edits: { paidUntil: now + debtMs, heldUntil: now + debtMs * DEBT_SHARE } };
}
