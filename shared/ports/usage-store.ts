/**
 * Feedback and its sums. They have a table of their own, so that a rebuild's scan never reads them.
 * docs/internals/feedback.md describes the items. Times are milliseconds since 1970, and days are UTC, as `2027-05-08`.
 */

export const ACTIONS = ["shown", "clicked", "saved"] as const;
export type Action = (typeof ACTIONS)[number];

/** For each action, the indexes of an answer's places. */
export type Marks = Record<Action, number[]>;

/** All that has been reported of one answer, by which a repeat is known. */
export interface Receipt {
  /** How many reports have added something. */
  revision: number;
  marks: Marks;
  /** The latest report's time, and the marks as they were before it. */
  latest: { at: number; before: Marks };
  /** Whether the answer counts in its experiment. Absent until one side has led. */
  votes?: boolean;
}

/** A position, from 1, and how often a place was shown, clicked and saved there. */
export type Cell = [position: number, shown: number, clicked: number, saved: number];

/** The sums of the votes for and against the challenger, each of which is at most 1, and of their squares. */
export interface Tally {
  wins: number;
  losses: number;
  squares: number;
}

export interface Counts {
  /** `scenario` is null for requests without one. A place's numbers are its cells, one after another. */
  scenarios: { scenario: string | null; answers: number; places: [placeId: string, cells: number[]][] }[];
  experiments: [id: string, tally: Tally][];
}

/** What one report added. Its key starts with its time in ISO 8601, so keys sort by time and name the day. */
export interface LogEntry {
  key: string;
  counts: Counts;
}

/** The sum of a stretch of one day's log. A busy day has several. */
export interface Summary extends Counts {
  day: string;
  /** From 0, within the day. */
  part: number;
  /** The key of the last log entry that it holds. */
  through: string;
}

/** A summary as it is read. Most of its size is `scenarios`, which is only unpacked when it is asked for. */
export interface StoredSummary extends Omit<Summary, "scenarios"> {
  bytes: number;
  scenarios(): Counts["scenarios"];
}

/** Every read is consistent. An item is deleted some time after its `expiresAt`. */
export interface UsageStore {
  readReceipt(answer: string): Promise<Receipt | null>;
  /** False unless the stored receipt is the revision before. */
  writeReceipt(answer: string, receipt: Receipt, expiresAt: number): Promise<boolean>;
  /** True if this answer is the first to ask for the voter's vote, however often it asks. */
  claimVote(voter: string, answer: string, expiresAt: number): Promise<boolean>;

  append(entry: LogEntry, expiresAt: number): Promise<void>;
  /** The entries with keys from `from` to `until`, in order. */
  readLog(from: string, until: string): Promise<LogEntry[]>;
  deleteFromLog(keys: readonly string[]): Promise<void>;

  lastSummary(): Promise<StoredSummary | null>;
  /** Of these days and those between, in order. */
  readSummaries(from: string, until: string): AsyncIterable<StoredSummary>;
  /** False unless the stored one goes through `replaces`, or there is none and that is null. Otherwise, as stored. */
  writeSummary(summary: Summary, replaces: string | null, expiresAt: number): Promise<StoredSummary | false>;
}
