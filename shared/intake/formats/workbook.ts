import { posix } from "node:path";
import { stringify } from "csv-stringify/sync";
import { assertAtMost, damaged, FILE_LIMITS, type InputFile, quote, ROW_LIMIT } from "../input-file.ts";
import { layoutReader, missingColumns, namesOf, plainName, type Schema } from "../layout.ts";
import type { ReadOptions } from "../options.ts";
import { fromDayNumber } from "../values/times.ts";
import { tooLarge, unzipped } from "./archives.ts";
import { textPieces } from "./text.ts";
import { type XmlAttributes, type XmlHandlers, xmlItems } from "./xml.ts";

// An xlsx file is a zip of XML parts (ECMA-376, part 1, chapter 18). They are streamed, so no sheet is held as cells.

/** Excel's own limits. */
const LAST_ROW = 1_048_576;
const LAST_COLUMN = 16_384;
/** Sheets, links between parts, or styles. Excel allows 65,490 styles. */
const MOST_ENTRIES = 100_000;
const PIECE_LENGTH = 64 * 1024;
/** The built-in number formats that show a date or a time. */
const DATE_FORMAT_ID = /^(1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;

type PartReader = <Item>(
  path: string | undefined,
  handlersFor: (emit: (item: Item) => void) => XmlHandlers,
) => AsyncIterable<Item[]> | Item[][];

interface Workbook {
  fileName: string;
  readPart: PartReader;
  sheets: { name: string; path?: string }[];
  /** Cells refer to these by number. */
  strings: string[];
  isDateStyle: boolean[];
  /** The day number of 1 January 1970. */
  epochDay: number;
}

/** A control character is written as in _x000D_. */
const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** Japanese text carries its reading in `rPh`, which is no part of it. */
const isTextRun = (path: readonly string[]): boolean => path.at(-1) === "t" && path.at(-2) !== "rPh";

const isDateFormat = (code: string): boolean =>
  /[dmyhs]/i.test(code.replace(/"[^"]*"|\[[^[\]]*\]|[\\_*]./g, ""));

const CELLS_LIMIT = "a sheet may span at most N cells; delete any that lie far beside the table";

async function sharedStrings(fileName: string, readPart: PartReader, path?: string): Promise<string[]> {
  const strings: string[] = [];
  const batches = readPart<string>(path, (emit) => {
    let runs: string[] = [];
    return {
      open: (at) => (isTextRun(at) ? (text) => runs.push(text) : undefined),
      close(name) {
        if (name !== "si") return;
        emit(unescaped(runs.join("")));
        runs = [];
      },
    };
  });
  for await (const batch of batches)
    assertAtMost(fileName, strings.push(...batch), FILE_LIMITS.workbookCells, CELLS_LIMIT);
  return strings;
}

async function openWorkbook(file: InputFile): Promise<Workbook> {
  const parts = await unzipped(file, "xlsx", /\.(xml|rels)$/i, FILE_LIMITS.workbookBytes);
  const readPart: PartReader = (path, handlersFor) => {
    if (path === undefined) return [];
    const chunks = parts.get(path);
    if (!chunks) throw damaged(file.name, "xlsx", `it lacks ${quote(path)}`);
    const text = textPieces({ name: file.name, open: () => chunks });
    return xmlItems({ name: file.name, format: "xlsx" }, text, handlersFor);
  };
  /** The attributes of a part's elements that have this parent and name. */
  async function entriesOf(path: string | undefined, parent: string, name: string): Promise<XmlAttributes[]> {
    const entries: XmlAttributes[] = [];
    const batches = readPart<XmlAttributes>(path, (emit) => ({
      open: (at, attributes) => void (at.at(-1) === name && at.at(-2) === parent && emit(attributes)),
    }));
    for await (const batch of batches)
      if (entries.push(...batch) > MOST_ENTRIES)
        throw damaged(file.name, "xlsx", `it has too many of <${name}>`);
    return entries;
  }

  const links = await entriesOf("xl/_rels/workbook.xml.rels", "Relationships", "Relationship");
  const pathOf = (link?: XmlAttributes) => link && posix.resolve("/xl", link.Target ?? "").slice(1);
  function partOfType(type: string): string | undefined {
    const path = pathOf(links.find(({ Type }) => Type?.endsWith(`/${type}`)));
    return path && parts.has(path) ? path : undefined;
  }
  const pathsById = new Map(links.map((link) => [link.Id, pathOf(link)]));
  const sheets = (await entriesOf("xl/workbook.xml", "sheets", "sheet")).map((sheet) => ({
    name: sheet.name ?? "",
    path: pathsById.get(Object.entries(sheet).find(([key]) => key.endsWith(":id"))?.[1]),
  }));
  const formats = await entriesOf(partOfType("styles"), "numFmts", "numFmt");
  const isDate = new Map(
    formats.map(({ numFmtId, formatCode = "" }) => [numFmtId, isDateFormat(formatCode)]),
  );
  const styles = await entriesOf(partOfType("styles"), "cellXfs", "xf");
  const [properties] = await entriesOf("xl/workbook.xml", "workbook", "workbookPr");
  return {
    fileName: file.name,
    readPart,
    sheets,
    strings: await sharedStrings(file.name, readPart, partOfType("sharedStrings")),
    isDateStyle: styles.map(({ numFmtId = "" }) => isDate.get(numFmtId) ?? DATE_FORMAT_ID.test(numFmtId)),
    epochDay: /^(1|true)$/.test(properties?.date1904 ?? "") ? 24_107 : 25_569,
  };
}

function cellText(workbook: Workbook, { t: type = "n", s: style }: XmlAttributes, value: string): string {
  if (value === "" || type === "e") return "";
  if (type === "b") return String(value === "1" || value === "true");
  if (type === "s") return workbook.strings[Number(value)] ?? "";
  if (type !== "n") return unescaped(value);
  const number = Number(value);
  if (Number.isNaN(number)) return value;
  if (workbook.isDateStyle[Number(style)])
    return new Date(fromDayNumber(number, workbook.epochDay)).toJSON() ?? "#DATE";
  // A number too long to be exact is written as a spreadsheet would, and is then rejected as an id.
  return Math.abs(number) < 1e15
    ? String(Number(number.toPrecision(15)))
    : number.toExponential().toUpperCase();
}

/** From 0, for a reference such as "AB12". */
function columnOf(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) >= 65; i++) column = column * 26 + reference.charCodeAt(i) - 64;
  return column - 1;
}

interface SheetRow {
  number: number;
  cells: string[];
}

/** The rows that hold something, each up to its last filled cell. */
const sheetRows = (workbook: Workbook, path?: string) =>
  workbook.readPart<SheetRow>(path, (emit) => {
    let row: SheetRow = { number: 0, cells: [] };
    let cell: XmlAttributes = {};
    let column = -1;
    let value = "";
    let spanned = 0;
    const addText = (text: string): void => {
      value += text;
    };
    return {
      open(at, attributes) {
        const name = at[at.length - 1];
        if (name === "row")
          [row, column] = [{ number: Number(attributes.r ?? row.number + 1), cells: [] }, -1];
        else if (name === "c")
          [cell, column, value] = [attributes, attributes.r ? columnOf(attributes.r) : column + 1, ""];
        if (!(row.number <= LAST_ROW && column < LAST_COLUMN))
          throw damaged(workbook.fileName, "xlsx", "a cell lies outside the largest sheet");
        return name === "v" || isTextRun(at) ? addText : undefined;
      },
      close(name) {
        if (name === "c" && value !== "") row.cells[column] = cellText(workbook, cell, value);
        if (name !== "row" || row.cells.length === 0) return;
        spanned += row.cells.length;
        assertAtMost(workbook.fileName, spanned, FILE_LIMITS.workbookCells, CELLS_LIMIT);
        emit(row);
      },
    };
  });

/** The rows among which a sheet's header may stand. Empty only for an empty sheet. */
async function topRows(workbook: Workbook, path?: string): Promise<SheetRow[]> {
  const top: SheetRow[] = [];
  for await (const rows of sheetRows(workbook, path))
    if (top.push(...rows) > FILE_LIMITS.linesAboveHeader) break;
  return top.slice(0, FILE_LIMITS.linesAboveHeader + 1);
}

/** Below a sheet's first row, one known word is no header: a cover sheet may say "Name" or "Date". */
function hasHeader(rows: SheetRow[], schema: Schema): boolean {
  const layoutOf = layoutReader(schema);
  return rows.some(({ cells }, index) => {
    if (cells.length > FILE_LIMITS.columns) return false;
    const layout = layoutOf(Array.from(cells, (cell = "") => cell.trim()));
    return layout.own.size > (index === 0 ? 0 : 1) && missingColumns(schema, layout).length === 0;
  });
}

/**
 * As CSV, the sheet that is named after the table, or else the first with its header, or else the first with rows.
 * Sheets have the same titles, gaps and totals as the CSV files that are saved from them, so one reader serves both.
 */
export async function* sheetText(
  file: InputFile,
  schema: Schema,
  { columns }: ReadOptions,
  note: (text: string) => void,
): AsyncGenerator<string> {
  const workbook = await openWorkbook(file);
  const sheets: (Workbook["sheets"][number] & { isTable: boolean })[] = [];
  for (const sheet of new Map(workbook.sheets.map((each) => [each.path, each])).values()) {
    const top = await topRows(workbook, sheet.path);
    if (top.length > 0) sheets.push({ ...sheet, isTable: columns !== undefined || hasHeader(top, schema) });
  }
  const named = sheets.find(({ name }) => namesOf(schema).includes(plainName(name)));
  const chosen = named ?? sheets.find(({ isTable }) => isTable) ?? sheets[0];
  if (!chosen) return;
  if (sheets.length > 1)
    note(
      `only the sheet ${quote(chosen.name)} was read as ${schema.name}; save any other as a file of its own`,
    );

  let piece = "";
  let lastRow = 0;
  let length = 0;
  for await (const rows of sheetRows(workbook, chosen.path)) {
    for (const { number, cells } of rows) {
      // Many cells can refer to one long text.
      const rowLength = cells.reduce((sum, cell) => sum + cell.length, 0);
      assertAtMost(file.name, rowLength, FILE_LIMITS.rowLength, ROW_LIMIT, number);
      length += rowLength;
      if (length > FILE_LIMITS.fileBytes) throw tooLarge(file, FILE_LIMITS.fileBytes);
      // Empty rows are kept, so that a message's line is the sheet's row.
      piece += "\n".repeat(Math.max(0, number - lastRow - 1));
      piece += stringify([Array.from(cells)], { quoted_match: /[;|\t\r]/ });
      lastRow = number;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = "";
    }
  }
  yield piece;
}
