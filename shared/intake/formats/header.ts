import { isDeepStrictEqual } from "node:util";
import { assertAtMost, FILE_LIMITS, IntakeError, quote } from "../input-file.ts";
import { type Layout, layoutReader, missingColumns, type Schema } from "../layout.ts";
import { splitLine } from "./split-lines.ts";

const COLUMNS_LIMIT = "a file may have at most N columns";
const DELIMITERS = ["\t", ",", ";", "|"];

export interface SheetHeader {
  delimiter: string;
  /** 0 where the file has none. */
  line: number;
  headings: string[];
  layout: Layout;
}

const headingsOf = (line: string, delimiter: string): string[] =>
  splitLine(line, delimiter).map((heading) => heading.trim());

function assertUsable(fileName: string, schema: Schema, { line, headings, layout }: SheetHeader): void {
  const fail = (cause: string) => new IntakeError(fileName, cause, line || undefined);
  if (layout.repeated !== null)
    throw fail(`two columns are called ${quote(layout.repeated)}; remove or rename one`);
  const missing = missingColumns(schema, layout);
  if (missing.length === 0) return;
  const found = headings.slice(0, 12).map(quote).join(", ");
  const user = missing.includes("user_id") ? ", pass --user ID if the rows are one user's," : "";
  if (line === 0) throw fail(`--columns lacks ${missing.join(" and ")}, which ${schema.name} need`);
  throw fail(
    `no column is called ${missing.join(" or ")}; this line has ${found}. ` +
      `Say which one it is with --map ${missing[0]}=HEADING${user} or, for a file with no header, name them with --columns`,
  );
}

const shapeOf = (cell: string): string => cell.replace(/\d+/g, "0");

/** Whether a cell such as "user1" has a twin such as "user7" on another line. If so, the line holds ids, not headings. */
function hasNumberedIds(cells: readonly string[], lines: readonly string[], delimiter: string): boolean {
  if (!cells.some((cell) => /\d/.test(cell))) return false;
  const isAlike = (other: string, i: number): boolean =>
    i < cells.length && other !== cells[i] && shapeOf(other) === shapeOf(cells[i]);
  return lines.some((line) => headingsOf(line, delimiter).some(isAlike));
}

/** Whether a line names all the required columns, and more than one. A single known word could be a title. */
const isWhole = (schema: Schema, layout: Layout): boolean =>
  layout.own.size > 1 && missingColumns(schema, layout).length === 0;

/** Recognises a second header, as in files that were joined, and says whether it has the first one's columns. */
export function laterHeaderReader(
  schema: Schema,
  { headings, layout: { own } }: SheetHeader,
): (cells: readonly string[]) => "same" | "other" | null {
  const layoutOf = layoutReader(schema);
  return (cells) => {
    if (headings.length > 1 && cells.every((cell, i) => cell === (headings[i] ?? ""))) return "same";
    // Nearly every data row has a digit, so this skips the slower check below.
    if (cells.some((cell) => /\d/.test(cell))) return null;
    const layout = layoutOf(cells);
    if (!isWhole(schema, layout) || layout.repeated !== null) return null;
    if (layout.own.size < own.size && layout.unknown.length > 0) return null;
    return isDeepStrictEqual(layout.own, own) ? "same" : "other";
  };
}

/** The header is the line that, with one of the delimiters, names the most of the schema's columns. */
export function findHeader(fileName: string, lines: readonly string[], schema: Schema): SheetHeader {
  const layoutOf = layoutReader(schema);
  let best: SheetHeader | null = null;
  for (const [index, text] of lines.entries()) {
    // Look one line past a complete header, since headings may take two lines. Anything lower is data.
    if (best && index > best.line && isWhole(schema, best.layout)) break;
    if (text.trim() === "") continue;
    for (const delimiter of DELIMITERS) {
      const headings = headingsOf(text, delimiter);
      if (headings.length > FILE_LIMITS.columns && best && missingColumns(schema, best.layout).length === 0)
        continue;
      assertAtMost(fileName, headings.length, FILE_LIMITS.columns, COLUMNS_LIMIT, index + 1);
      const header = { delimiter, line: index + 1, headings, layout: layoutOf(headings) };
      if (!best || isBetter(header, best)) best = header;
    }
  }
  if (!best) throw new IntakeError(fileName, "has no header; add one, or name the columns with --columns");
  assertUsable(fileName, schema, best);
  const named = best.headings.map((heading) => (best.layout.unknown.includes(heading) ? "" : heading));
  if (hasNumberedIds(named, lines, best.delimiter)) {
    throw new IntakeError(
      fileName,
      "this may be the header or a row of ids; use headings with no digits or, if the file has none, --columns",
      best.line,
    );
  }
  return best;
}

function isBetter(header: SheetHeader, best: SheetHeader): boolean {
  if (header.layout.fit !== best.layout.fit) return header.layout.fit > best.layout.fit;
  return header.line === best.line && header.headings.length > best.headings.length;
}

/** With the columns given, the delimiter is the one that splits the most lines into that many cells. */
export function givenHeader(
  fileName: string,
  lines: readonly string[],
  schema: Schema,
  columns: readonly string[],
): SheetHeader {
  const layoutOf = layoutReader(schema);
  const headings = columns.map((name) => (name.trim() === "-" ? "" : name.trim()));
  const layout = layoutOf(headings);
  const stray = layout.unknown[0] ?? layout.outranked[0]?.heading;
  if (stray !== undefined) {
    const names = Object.keys(schema.columns).join(", ");
    throw new IntakeError(
      fileName,
      `--columns can't use ${quote(stray)}: name each of ${names} at most once, with - for a column to pass over`,
    );
  }

  const fitOf = (delimiter: string): number => {
    const widths = lines.map((line) => splitLine(line, delimiter).length);
    const exact = widths.filter((width) => width === headings.length).length;
    return exact * lines.length + widths.filter((width) => width > 1).length;
  };
  const delimiter = DELIMITERS.reduce((best, next) => (fitOf(next) > fitOf(best) ? next : best));
  const header = { delimiter, line: 0, headings, layout };
  assertUsable(fileName, schema, header);

  // A file may have a header all the same, in words that we only partly know.
  const rows = lines.map((line) => headingsOf(line, delimiter));
  const isFull = (cells: string[]) => cells.filter((cell) => cell !== "").length >= layout.own.size;
  const first = rows.findIndex(isFull);
  if (first < 0 || rows[first].some((cell) => /^[+-]?\d/.test(cell))) return header;
  if (hasNumberedIds(rows[first], lines, delimiter)) return header;
  const found = layoutOf(rows[first]).own;
  const agreeing = [...found].filter(([column, position]) => layout.own.get(column) === position);
  // A row with empty cells may be data as well as a title, so only a header that is all known may follow one.
  const isTop = rows.slice(0, first).every((cells) => cells.every((cell) => cell === ""));
  const { size } = layout.own;
  const isHeader = found.size >= size || (isTop && agreeing.length >= size / 2);
  return isHeader ? { ...header, line: first + 1 } : header;
}
