import type { Table } from "./changes.ts";
import { formatCount } from "./input-file.ts";
import type { Problem } from "./read-rows.ts";

export type { Problem };

/** `read` is always the sum of the other three. */
interface RowCounts {
  read: number;
  accepted: number;
  duplicates: number;
  rejected: number;
}

export interface FileReport extends RowCounts {
  name: string;
  table: Table;
  /** Some rows were rejected, and all of them only for naming a place that the city lacks. */
  onlyUnknownPlaces: boolean;
}

const FROM_API = "through the API";

/** Why a valid row may have no effect, or not the one that it seems to have, and how to get the intended one. */
export const IGNORED_CAUSES = {
  "erased-user": {
    what: "had no effect, since the user was erased or merged into another",
    advice:
      "give a returning person a new id, or a merged one the id that they were merged into, and import with --replace",
  },
  guest: {
    what: "had no effect, since files can't add to a guest",
    advice: "merge the guest into a user, and give the rows that user's id",
  },
  "deleted-place": {
    what: `had no effect, since the place was deleted ${FROM_API}`,
    advice: "PUT /v1/places/{id} brings the place back, with all that names it",
  },
  "deleted-list": {
    what: `had no effect, since the list was deleted ${FROM_API}`,
    advice: "PUT /v1/lists/{id} brings the list back, or give it a new id",
  },
  edited: {
    what: `repeated what earlier files said, and left an edit made ${FROM_API} as it is`,
    advice: `to undo the edit, make another ${FROM_API}`,
  },
  outranked: {
    what: `had no effect, since what the user wrote ${FROM_API} outranks files`,
    advice: "change it through the routes under /v1/users/{id}",
  },
  superseded: {
    what: "of the backup had no effect, since the city has a later change to the same thing",
    advice: `to go back to the older value, write it ${FROM_API}`,
  },
  "deleted-activity": {
    what: `had no effect, since the user deleted their activity there ${FROM_API}`,
    advice: "only rows dated after the deletion count; POST an earlier one to bring it back",
  },
  "smaller-count": {
    what: "replaced a larger count of visits without a time",
    advice: "a count is the total so far, so import totals, or give each visit a time",
  },
};
export type IgnoredCause = keyof typeof IGNORED_CAUSES;

/** Accepted rows. Those that add up to one fact, such as visits without a time, count once. */
export interface IgnoredRows {
  table: Table;
  cause: IgnoredCause;
  rows: number;
  advice: string;
}

export function describeIgnored({ table, cause, rows, advice }: IgnoredRows): string {
  return `${table}: ${formatCount(rows)} ${rows === 1 ? "row" : "rows"} ${IGNORED_CAUSES[cause].what}; ${advice}`;
}

/** Plain JSON. */
export interface ImportReport {
  tables: Partial<Record<Table, RowCounts>>;
  /** The files that were read, in the order of reading. */
  files: FileReport[];
  /** The first `REPORTED_PROBLEMS` rejected rows. */
  problems: Problem[];
  /** What was passed over or decided, though no row was rejected for it. */
  notes: string[];
  /** Also among the notes. Only an import into a city can tell, and it leaves this out if there are none. */
  ignored?: IgnoredRows[];
}

export const REPORTED_PROBLEMS = 100;

export function countsByTable(files: readonly FileReport[]): ImportReport["tables"] {
  const tables: ImportReport["tables"] = {};
  for (const file of files) {
    const sum = tables[file.table] ?? { read: 0, accepted: 0, duplicates: 0, rejected: 0 };
    for (const count of ["read", "accepted", "duplicates", "rejected"] as const) sum[count] += file[count];
    tables[file.table] = sum;
  }
  return tables;
}

export const rejectedCount = (report: Pick<ImportReport, "tables">): number =>
  Object.values(report.tables).reduce((sum, counts) => sum + counts.rejected, 0);

export const describeProblem = ({ file, line, cause }: Problem): string => `${file}, line ${line}: ${cause}`;

/** The first few rejected rows, one a line, and how many more there are. */
export function describeProblems(report: Pick<ImportReport, "tables" | "problems">, most = 10): string {
  const lines = report.problems.slice(0, most).map(describeProblem);
  const more = rejectedCount(report) - lines.length;
  return [...lines, ...(more > 0 ? [`and ${formatCount(more)} more`] : [])].join("\n");
}
