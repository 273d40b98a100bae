import { FILE_LIMITS, IntakeError } from "../input-file.ts";
import type { Schema, SourceRow } from "../layout.ts";
import type { ReadOptions } from "../options.ts";
import { tidy, widthChecker, widthOf } from "./cells.ts";
import { findHeader, givenHeader, laterHeaderReader } from "./header.ts";
import { type SplitRow, splitRows } from "./split-lines.ts";
import { blankLineCounter, lineBatches, peek } from "./text.ts";

const TOTAL = /^(Grand [Tt]otal|Totals?|GRAND TOTAL|TOTALS?|Sum|SUM):?$/;
/** Excel may name the separator in a first line, such as "sep=;". */
const SEPARATOR_LINE = /^sep=.$/;
/** What may stand right below a header: a Markdown rule, or dashes for columns with no unit. */
const RULE = /^[-–:=\s]*$/;

function isTotalsRow({ cells }: SourceRow): boolean {
  const [label, ...others] = cells.map(String).filter((cell) => cell !== "");
  return cells.length > 1 && TOTAL.test(label) && others.every((cell) => !/\p{L}/u.test(cell));
}

/** The rows of CSV or TSV text, under a header that is found or given. */
export async function* delimitedRows(
  fileName: string,
  pieces: AsyncIterable<string>,
  schema: Schema,
  /** `isRagged`: rows end at their last filled cell, as a workbook's do. */
  options: ReadOptions & { isRagged?: boolean },
  note: (text: string) => void,
): AsyncGenerator<SourceRow[]> {
  const headLines = FILE_LIMITS.linesAboveHeader + 1;
  const { head, whole } = await peek(
    lineBatches(fileName, pieces),
    (seen) => seen.flat().length >= headLines,
  );
  const lines = head.flat().slice(0, headLines);
  const header = options.columns
    ? givenHeader(fileName, lines, schema, options.columns)
    : findHeader(fileName, lines, schema);
  const { headings, layout } = header;
  if (options.columns && header.line > 0) note(`line ${header.line} is a header, and was not read as a row`);
  else if (options.columns && !/\d/.test(lines[0]) && /\d/.test(lines[1] ?? ""))
    note(
      "line 1 was read as data; if it is a header, name its columns with --map FIELD=HEADING, not --columns",
    );

  const widthFault = widthChecker(header);
  const unnamed = options.columns ? [] : [...headings.keys()].filter((position) => headings[position] === "");
  const laterHeaderIn = laterHeaderReader(schema, header);
  const isRow = ({ line, cells, raw }: SplitRow): boolean => {
    if (line === header.line || (cells.length <= 2 && SEPARATOR_LINE.test(raw))) return false;
    if (line === header.line + 1 && cells.length > 1 && RULE.test(cells.join(""))) return false;
    if (!tidy(cells)) return false;
    if (line < header.line) {
      note(`what stands above the header on line ${header.line} was not read`);
      return false;
    }
    const laterHeader = header.line > 0 ? laterHeaderIn(cells) : null;
    if (laterHeader === "other")
      throw new IntakeError(
        fileName,
        "a second header has other columns; save each part as its own file",
        line,
      );
    if (laterHeader) note("the header is repeated further down, and was not read as a row");
    return laterHeader === null;
  };

  const countLine = blankLineCounter(fileName);
  // Each batch's last row is held back, because only the file's last row can be a row of totals.
  let held: SourceRow | undefined;
  const dialect = {
    delimiter: header.delimiter,
    width: widthOf(header),
    names: layout.own.get("name"),
  };
  for await (const batch of splitRows(whole, dialect)) {
    const rows = held ? [held] : [];
    for (const row of batch) {
      if (!countLine(isRow(row), row.line)) continue;
      if (options.isRagged) {
        while (row.cells.length < headings.length) row.cells.push("");
        const stray = options.columns ? [] : row.cells.splice(headings.length);
        const position = stray.findIndex(Boolean);
        if (position >= 0) note(`column ${headings.length + position + 1} has no name, and was not read`);
      }
      for (const position of unnamed) {
        if (row.cells[position]) note(`column ${position + 1} has no name, and was not read`);
      }
      rows.push({ line: row.line, cells: row.cells, layout, raw: row.raw, fault: widthFault(row.cells) });
    }
    held = rows.pop();
    yield rows;
  }
  if (held && isTotalsRow(held))
    held.fault = "this looks like a row of totals; delete it or, if it is data, move it up";
  if (held) yield [held];
}
