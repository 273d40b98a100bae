import { CsvError, type Options, parse } from "csv-parse/sync";
import { FILE_LIMITS } from "../input-file.ts";

export interface SplitRow {
  line: number;
  cells: string[];
  raw: string;
}

interface Dialect {
  delimiter: string;
  /** The cells that a whole row has. */
  width: number;
  /** The position of the names, if there are any. */
  names?: number;
}

/** Lines given to the parser at once. It starts again after each bare quote, so this bounds the wasted work. */
const RUN_LINES = 256;

function parseLines(
  lines: readonly string[],
  options: Options,
): { records: string[][]; error: string | null } {
  const records: string[][] = [];
  const keep = (record: string[]): null => {
    records.push(record);
    return null;
  };
  try {
    parse(`${lines.join("\n")}\n`, { ...options, record_delimiter: "\n", on_record: keep });
    return { records, error: null };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { records, error: error.code };
  }
}

/** The cells of one line, in which a quote that encloses no cell is text. */
export function splitLine(line: string, delimiter: string): string[] {
  if (!line.includes('"')) return line.split(delimiter);
  const { records } = parseLines([line], { delimiter, ltrim: true, relax_quotes: true });
  return records[0] ?? line.split(delimiter);
}

function linesSpanned(cells: readonly string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes("\n")) lines += cell.split("\n").length - 1;
  return lines;
}

/**
 * In a file written with no quoting, a quote that opens one row's text and another that ends a later row's look
 * like one quoted cell, which would swallow the rows between. Tab-separated files are mostly written so. With
 * other separators only a name is in doubt, since a tip may well have several lines with commas in each.
 */
function areWholeRows(lines: string[], cells: string[], { delimiter, width, names = -1 }: Dialect): boolean {
  if (lines.length === 1 || width < 2) return false;
  const name = cells[names] ?? "";
  // A comma with a space after it is punctuation, not a separator.
  if (delimiter !== "\t" && (!name.includes("\n") || name.includes(`${delimiter} `))) return false;
  return lines.every((line) => line === "" || line.split(delimiter).length >= width);
}

/** Splits lines into rows. Where a quoted cell runs past the last line, `used` stops before it unless `isEnd`. */
function splitBatch(lines: string[], firstLine: number, dialect: Dialect, isEnd: boolean) {
  const { delimiter } = dialect;
  const rows: SplitRow[] = [];
  let used = 0;
  const take = (cells: string[], span: number): void => {
    const raw = span === 1 ? lines[used] : lines.slice(used, used + span).join("\n");
    rows.push({ line: firstLine + used, cells, raw });
    used += span;
  };

  let runLines = RUN_LINES;
  while (used < lines.length) {
    if (!lines[used].includes('"')) {
      take(lines[used].split(delimiter), 1);
      continue;
    }
    const run = lines.slice(used, used + runLines);
    const { records, error } = parseLines(run, { delimiter, trim: true, relax_column_count: true });
    for (const cells of records) {
      const spanned = lines.slice(used, used + linesSpanned(cells));
      if (areWholeRows(spanned, cells, dialect))
        for (const line of spanned) take(splitLine(line, delimiter), 1);
      else take(cells, spanned.length);
    }
    if (records.length === 0) {
      const isOpen = error === "CSV_QUOTE_NOT_CLOSED" && run.join("\n").length <= FILE_LIMITS.rowLength;
      if (isOpen && used + run.length < lines.length) {
        runLines *= 4;
        continue;
      }
      if (isOpen && !isEnd) break;
      take(splitLine(lines[used], delimiter), 1);
    }
    runLines = RUN_LINES;
  }
  return { rows, used };
}

/** Rows as RFC 4180 has them, except that a line whose quotes break its rules is read alone, with those as text. */
export async function* splitRows(
  batches: AsyncIterable<string[]>,
  dialect: Dialect,
): AsyncGenerator<SplitRow[]> {
  let waiting: string[] = [];
  let line = 1;
  for await (const batch of batches) {
    const lines = waiting.concat(batch);
    const { rows, used } = splitBatch(lines, line, dialect, false);
    waiting = lines.slice(used);
    line += used;
    yield rows;
  }
  yield splitBatch(waiting, line, dialect, true).rows;
}
