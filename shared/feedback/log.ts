/**
 * A report adds one entry to a log, rather than one write for each place. Now and then a report also folds the log into
 * its days' summaries. No write adds to a stored number, so none counts twice when it is repeated.
 */

import { DAY_MS, MINUTE_MS } from "../control/records.ts";
import type { LogEntry, StoredSummary, UsageStore } from "../ports/usage-store.ts";
import { sumOf } from "./counts.ts";

/** The longest 13 months. */
export const USAGE_KEPT_DAYS = 397;

/** A request ends within 30 seconds, so no entry this old is still on its way. */
export const SETTLED_MS = MINUTE_MS;
/** The log is folded about once for each so many bytes that it gains: every 150 reports of ten places. */
const BYTES_PER_FOLD = 64_000;
/** A summary of this size is left alone, and the day gets another. With `BATCH_BYTES` it keeps an item under 400 KB. */
const FULL_SUMMARY_BYTES = 64_000;
const BATCH_BYTES = 250_000;

/** Sorts after every key. */
const END = "~";

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
const dayOfEntry = ({ key }: LogEntry): string => key.slice(0, 10);
const bytesOf = (entry: LogEntry): number => Buffer.byteLength(JSON.stringify(entry));
const expiryOf = (day: string): number => Date.parse(day) + (USAGE_KEPT_DAYS + 1) * DAY_MS;

export const appendToLog = (store: UsageStore, entry: LogEntry): Promise<void> =>
  store.append(entry, expiryOf(dayOfEntry(entry)));

/** By chance, so that instances need share no count. */
export const isFoldDue = (entry: LogEntry): boolean => Math.random() < bytesOf(entry) / BYTES_PER_FOLD;

/** Runs of one day's entries, each small enough to add to a summary. */
function batchesOf(entries: readonly LogEntry[]): LogEntry[][] {
  const batches: LogEntry[][] = [];
  let bytes = 0;
  for (const [i, entry] of entries.entries()) {
    if (i === 0 || bytes >= BATCH_BYTES || dayOfEntry(entry) !== dayOfEntry(entries[i - 1])) {
      batches.push([]);
      bytes = 0;
    }
    batches[batches.length - 1].push(entry);
    bytes += bytesOf(entry);
  }
  return batches;
}

/** Moves the settled entries into summaries. It may stop at any step, and gives way to another fold that got ahead. */
export async function foldLog(store: UsageStore, now: number): Promise<void> {
  let last = await store.lastSummary();
  const entries = await store.readLog("0", new Date(now - SETTLED_MS).toISOString());
  const foldedThrough = last?.through ?? "";
  for (const batch of batchesOf(entries.filter(({ key }) => key > foldedThrough))) {
    const day = dayOfEntry(batch[0]);
    const open = last?.day === day && last.bytes < FULL_SUMMARY_BYTES ? last : null;
    const part = open?.part ?? (last?.day === day ? last.part + 1 : 0);
    const held = open ? [{ scenarios: open.scenarios(), experiments: open.experiments }] : [];
    const sum = sumOf([...held, ...batch.map(({ counts }) => counts)]);
    const summary = { ...sum, day, part, through: batch[batch.length - 1].key };
    const stored = await store.writeSummary(summary, open?.through ?? null, expiryOf(day));
    if (!stored) return;
    last = stored;
  }
  await store.deleteFromLog(entries.map(({ key }) => key));
}

export type DayCounts = Pick<StoredSummary, "day" | "scenarios" | "experiments">;

/** Every count of these days and those between, once, whether or not it has been folded. */
export async function* countsBetween(
  store: UsageStore,
  from: string,
  until: string,
): AsyncIterable<DayCounts> {
  if (from > until) return;
  // The log is read first. An entry that a fold deletes meanwhile is then in a summary.
  const entries = await store.readLog(from, until + END);
  let foldedThrough = "";
  for await (const summary of store.readSummaries(from, until)) {
    foldedThrough = summary.through;
    yield summary;
  }
  for (const entry of entries) {
    const { scenarios, experiments } = entry.counts;
    if (entry.key > foldedThrough) yield { day: dayOfEntry(entry), scenarios: () => scenarios, experiments };
  }
}
