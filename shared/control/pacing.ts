/**
 * Spaces out the rebuilds that edits cause. Each adds its gap to a debt, which runs off with time, and the next waits
 * for a share of that debt. So a lone edit waits for nothing, a few wait some seconds, and a stream gets one rebuild
 * in each gap.
 */
import { type ControlState, MINUTE_MS, type RebuildRequest } from "./records.ts";

const DEBT_SHARE = 1 / 15;
/** Lambda's limits, which a laptop may exceed. */
const [LONGEST_RUN_MS, MOST_MEMORY_MB] = [15 * MINUTE_MS, 10_240];
/** A function of this many MB, running all the time, costs US$4.40 a month. */
const AFFORDABLE_MB = 130;
/** What a rebuild's calls to S3 and DynamoDB, its logs and the loading of its model cost, as a function's time. */
const CALLS_MEGABYTE_MS = 5.4e6;
/** The same for a scan of a 20 MB table. That of a larger one is reckoned as a share of its rebuild's own cost. */
const [SCAN_MEGABYTE_MS, SCAN_SHARE] = [47e6, 0.7];

export interface RebuildCost {
  durationMs: number;
  memoryMb: number;
  scanned: boolean;
}

/** How long the month's allowance takes to pay for a rebuild. bench/costs.mjs has the prices. */
export function editGapMs({ durationMs, memoryMb, scanned }: RebuildCost): number {
  const megabyteMs = Math.min(durationMs, LONGEST_RUN_MS) * Math.min(memoryMb, MOST_MEMORY_MB);
  const scanMegabyteMs = scanned ? Math.max(SCAN_MEGABYTE_MS, SCAN_SHARE * megabyteMs) : 0;
  return (megabyteMs + CALLS_MEGABYTE_MS + scanMegabyteMs) / AFFORDABLE_MB;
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
