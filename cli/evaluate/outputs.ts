import { access, constants, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Figure } from "../../shared/evaluation/report/figures.ts";
import type { ResultSummary } from "../../shared/evaluation/report/summaries.ts";
import { note, printJson, printTable, say } from "../output.ts";

export interface OutputOptions {
  json?: boolean;
  report?: string;
}

/** The plotting library is loaded only for a report. */
type FiguresModule = typeof import("../../shared/evaluation/report/figures.ts");

export interface ProtocolResult {
  result: object;
  summary: ResultSummary;
  figures(all: FiguresModule): Figure[];
}

/**
 * Checked first, since the work may take minutes. Requiring .html keeps a typing error from overwriting a data file.
 */
export async function checkReportPath(path: string): Promise<void> {
  if (!/\.html?$/i.test(path)) throw new Error(`--report ${path}: the name must end in .html.`);
  await access(dirname(path), constants.W_OK).catch(() => {
    throw new Error(`--report ${path}: its folder doesn't exist, or can't be written to.`);
  });
}

function printSummary({ lead, tables, notes }: ResultSummary): void {
  say(lead);
  for (const { title, head, rows } of tables) {
    const widths = head.map((name, column) =>
      Math.max(name.length, ...rows.map((row) => row[column].length)),
    );
    say(`\n${title}`);
    printTable(
      head,
      rows.map((row) => row.map((cell, column) => (column === 0 ? cell : cell.padStart(widths[column])))),
    );
  }
  for (const text of notes) say(text);
}

/** `source` heads the report, and says what was run. */
export async function present(
  source: string,
  { result, summary, figures }: ProtocolResult,
  options: OutputOptions,
): Promise<void> {
  if (options.json) printJson(result);
  else printSummary(summary);
  if (options.report === undefined) return;

  const { reportPage } = await import("../../shared/evaluation/report/page.ts");
  const drawn = figures(await import("../../shared/evaluation/report/figures.ts"));
  await writeFile(options.report, reportPage(summary, drawn, source));
  note(`Wrote ${options.report}`);
}
