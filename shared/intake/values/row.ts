import { FACT_LIMITS } from "../../domain/limits.ts";
import { formatCount, quote, RowFault } from "../input-file.ts";
import { cellOf, type SourceRow } from "../layout.ts";
import type { DateOrder } from "../options.ts";
import { type Conventions, type DecimalMark, meansNoValue, parseNumber } from "./numbers.ts";
import { degreesIn } from "./positions.ts";
import { timeParser } from "./times.ts";

interface NumberRange {
  min: number;
  max: number;
  whole?: boolean;
}

/** Checked values of the row being read. An empty or absent cell is null; a bad one throws a RowFault. */
export interface Row<Column extends string> {
  line(): number;
  /** Whether the row has the column at all, even if empty. */
  has(column: Column): boolean;
  /** Adds a note on the file. */
  note(text: string): void;
  /** As the file has it: text, or any JSON value. */
  cell(column: Column): unknown;
  /** Never empty. */
  id(column: Column): string;
  optionalId(column: Column): string | null;
  text(column: Column, maxLength: number): string | null;
  number(column: Column, range: NumberRange): number | null;
  /** Milliseconds since 1970. */
  time(column: Column): number | null;
  flag(column: Column): boolean | null;
}

interface RowContext {
  current(): SourceRow;
  conventions(): Conventions;
  note(text: string): void;
  dateOrder?: DateOrder;
  /** Whether a spreadsheet may have saved the file. */
  isDelimited: boolean;
}

// The longer words are what spreadsheets write in German, French, Spanish, Italian, Portuguese, Dutch and Greek.
const YES = /^(true|t|yes|y|x|1([.,]0+)?|wahr|vrai|verdadero|vero|verdadeiro|waar|αληθ[εέ]ς)$/i;
const NO = /^(false|f|no|n|0([.,]0+)?|falsch|faux|falso|onwaar|ψευδ[εέ]ς|open)$/i;
/** How spreadsheets and data frames save a long number, having dropped all but its first digits. */
const ROUNDED_ID = /^\d([.,]\d+)?E\+\d{2,3}$/i;
const CLOCK_ONLY = /^\d\d?:\d\d(:\d\d)?( ?[ap]m)?$/i;

const EARLIEST_TIME = Date.UTC(1900, 0);
const END_OF_TIME = Date.UTC(2200, 0);

const fault = (column: string, cell: unknown, cause: string): RowFault =>
  new RowFault(`${column} ${quote(cell)} ${cause}`);

function scalarText(column: string, cell: unknown): string {
  if (typeof cell === "string") return cell;
  if (cell === undefined || cell === null) return "";
  if (typeof cell === "object") throw fault(column, cell, "must be a single value");
  return String(cell);
}

export function checkedId(column: string, cell: unknown): string {
  const id = scalarText(column, cell);
  if (id === "") throw new RowFault(`${column} is missing`);
  if (typeof cell === "boolean" || !id.isWellFormed()) throw fault(column, cell, "is not an id");
  if (typeof cell === "number" && !Number.isSafeInteger(cell))
    throw fault(column, cell, "may have been rounded as a number; write it in quotes");
  // No UTF-16 unit takes more than three bytes, which spares most ids the count.
  if (id.length * 3 > FACT_LIMITS.idBytes && Buffer.byteLength(id) > FACT_LIMITS.idBytes) {
    throw fault(column, id, `is longer than ${FACT_LIMITS.idBytes} bytes`);
  }
  return id;
}

export function checkedText(column: string, cell: unknown, maxLength: number): string {
  const text = scalarText(column, cell);
  if (text.length > maxLength)
    throw fault(column, text, `is longer than ${formatCount(maxLength)} characters`);
  if (!text.isWellFormed()) throw fault(column, text, "holds half of a character");
  return text;
}

/** Without the differences that nobody can see: split accents, no-break spaces and padding with NUL. */
export const plainText = (text: string): string =>
  text.normalize().replaceAll("\u00a0", " ").replaceAll("\0", "");

function describeRange({ min, max, whole }: NumberRange): string {
  const kind = whole ? "a whole number" : "a number";
  return max >= Number.MAX_SAFE_INTEGER
    ? `${kind} from ${min} up`
    : `${kind} from ${min} to ${formatCount(max)}`;
}

/** Why a latitude or a longitude may be out of range. */
function positionHint(degrees: number, lonCell: unknown): string {
  if (Math.abs(degrees) > 1000) return "; save positions in WGS 84 (EPSG:4326)";
  const isSwapped = Math.abs(degrees) <= 180 && Math.abs(Number.parseFloat(String(lonCell))) <= 90;
  return isSwapped ? "; lat and lon look swapped, so swap them back" : "";
}

/** One reader serves all of a file's rows, so nothing is allocated for each row. */
export function rowReader<Column extends string>(context: RowContext): Row<Column> {
  const cell = (column: string): unknown => cellOf(context.current(), column);
  const filledText = (column: string): string | null => {
    const text = scalarText(column, cell(column)).trim();
    return text.length <= 4 && meansNoValue(text) ? null : text;
  };
  const id = (column: string): string => {
    const value = checkedId(column, cell(column));
    if (context.isDelimited && value.includes("+") && ROUNDED_ID.test(value)) {
      throw fault(column, value, "was rounded by a spreadsheet; save the column as text");
    }
    return value;
  };

  const isThousands = (column: string, range: NumberRange, mark: DecimalMark): boolean => {
    if (range.max < 1000) return false;
    const { decimalMarks } = context.conventions();
    if (decimalMarks.size === 1) return !decimalMarks.has(mark);
    if (mark === "." && !range.whole) return false;
    // As a fraction, 1,250 would be no whole number; 1,000 would.
    if (range.whole && !String(cell(column)).trim().endsWith("000")) return true;
    const fix = range.whole
      ? "write it with digits only"
      : "write it with a decimal point and no thousands separator";
    throw new RowFault(
      `${column} ${quote(cell(column))} is ambiguous: "${mark}" may mark decimals or thousands; ${fix}`,
      "ambiguous",
    );
  };

  let timeColumn = "";
  const parseTime = timeParser({
    given: context.dateOrder,
    assumeYearLast(separator) {
      if (separator !== "-") return context.note("two-digit years were read as the last part of a date");
      const fix = "write it as YYYY-MM-DD, or pass --date-order ymd, dmy or mdy";
      throw new RowFault(
        `${timeColumn} ${quote(cell(timeColumn))} is ambiguous: the year may come first or last; ${fix}`,
        "ambiguous",
      );
    },
    settle(separator) {
      const orders = [...context.conventions().dateOrders];
      // No country writes the month first with full stops.
      if (orders.length === 0 && separator === ".") orders.push("dmy");
      if (orders.length !== 1) {
        const fix = "write it as YYYY-MM-DD, or pass --date-order dmy or --date-order mdy";
        throw new RowFault(
          `${timeColumn} ${quote(cell(timeColumn))} is ambiguous: the day or the month may come first; ${fix}`,
          "ambiguous",
        );
      }
      context.note(
        `dates were read with the ${orders[0] === "dmy" ? "day" : "month"} first; --date-order changes that`,
      );
      return orders[0];
    },
  });

  return {
    line: () => context.current().line,
    has: (column) => cell(column) !== undefined,
    note: context.note,
    cell,
    id,
    optionalId: (column) => ((cell(column) ?? "") === "" ? null : id(column)),
    text(column, maxLength) {
      const value = cell(column);
      // JSON is taken to the letter, so that an export comes back as it left.
      const isTyped = context.isDelimited && typeof value === "string";
      return checkedText(column, isTyped ? plainText(value) : value, maxLength) || null;
    },
    number(column, range) {
      let value = cell(column);
      if (value === undefined) return null;
      if (typeof value !== "number") {
        const text = filledText(column);
        if (text === null) return null;
        value = parseNumber(text, (mark) => isThousands(column, range, mark));
        if (Number.isNaN(value) && (column === "lat" || column === "lon"))
          value = degreesIn(text, column as "lat" | "lon");
      }
      const number = Number(value);
      // Adding 0 turns -0 into 0, which is how it would be stored.
      if (number >= range.min && number <= range.max && (!range.whole || Number.isInteger(number)))
        return number + 0;
      const hint = /^l(at|on)$/.test(column) ? positionHint(number, cell("lon")) : "";
      throw fault(column, cell(column), `is not ${describeRange(range)}${hint}`);
    },
    time(column) {
      const text = cell(column) === undefined ? null : filledText(column);
      if (text === null) return null;
      timeColumn = column;
      const time = parseTime(text);
      if (time >= EARLIEST_TIME && time < END_OF_TIME) return time;
      if (!Number.isNaN(time))
        throw fault(column, text, "is not in the years 1900 to 2199; leave it empty if the time is unknown");
      if (CLOCK_ONLY.test(text))
        throw fault(column, text, "has no date; put the date and the time in one column");
      const order = context.dateOrder ? ` in the order ${context.dateOrder}` : "";
      throw fault(
        column,
        text,
        `is not a time${order}; write it like 2024-03-09T18:30:00Z, or as seconds since 1970`,
      );
    },
    flag(column) {
      const text = filledText(column);
      if (text === null) return null;
      if (YES.test(text) || text.toLowerCase() === column) return true;
      if (NO.test(text)) return false;
      throw fault(column, text, "is neither true nor false");
    },
  };
}
