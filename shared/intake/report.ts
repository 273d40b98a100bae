import type * as z from "zod";
import { IGNORED_CAUSES } from "./ignored-causes.ts";
import { formatCount } from "./input-file.ts";
import type { importReport } from "./report-schema.ts";

export type ImportReport = z.infer<typeof importReport>;
export type FileReport = ImportReport["files"][number];
export type RejectedRow = ImportReport["problems"][number];
export type IgnoredRows = NonNullable<ImportReport["ignored"]>[number];

export function describeIgnored({ table, cause, rows, advice }: IgnoredRows): string {
  return `${table}: ${formatCount(rows)} ${rows === 1 ? "row" : "rows"} ${IGNORED_CAUSES[cause].what}; ${advice}`;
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

export const describeProblem = ({ file, line, cause }: RejectedRow): string =>
  `${file}, line ${line}: ${cause}`;

/** The first few rejected rows, one a line, and how many more there are. */
export function describeProblems(report: Pick<ImportReport, "tables" | "problems">, most = 10): string {
  const lines = report.problems.slice(0, most).map(describeProblem);
  const more = rejectedCount(report) - lines.length;
  return [...lines, ...(more > 0 ? [`and ${formatCount(more)} more`] : [])].join("\n");
}
