import Table from "cli-table3";
import { describeProblems, type ImportReport } from "../shared/intake/report.ts";

/** Users' text can hold escape sequences, which a terminal would obey. Line breaks stay. */
export const plain = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ");

/** A result, on standard output. */
export function say(text = ""): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** Anything else, on standard error, so that `--json` output stays one value. */
export function note(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export type TableCell = string | number | boolean | null | undefined;

export function printTable(head: string[], rows: TableCell[][]): void {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const row of rows) {
    const align = (cell: TableCell) => (typeof cell === "number" ? "right" : "left");
    table.push(row.map((cell) => ({ content: plain(String(cell ?? "")), hAlign: align(cell) })));
  }
  say(table.toString());
}

/** What a failure says to the person at the terminal: its message, and the system's reason where there is one. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  let root = error;
  while (root.cause instanceof Error && root.cause !== root) root = root.cause;
  const message = error.message || error.name;
  return message.includes(root.message) ? message : `${message} (${root.message})`;
}

/** The notes and the first rejected rows, on standard error. */
export function noteFindings(report: ImportReport): void {
  for (const text of report.notes) note(text);
  if (report.problems.length > 0) note(describeProblems(report, 20));
}

export function printCounts({ tables }: ImportReport): void {
  const columns = ["read", "accepted", "duplicates", "rejected"] as const;
  const rows = Object.entries(tables).map(([table, counts]) => [
    table,
    ...columns.map((name) => counts[name]),
  ]);
  if (rows.length > 0) printTable(["table", ...columns], rows);
}
