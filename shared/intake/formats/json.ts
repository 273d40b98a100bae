import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { assertAtMost, FILE_LIMITS, IntakeError, ROW_LIMIT, SHAPE_LIMIT } from "../input-file.ts";
import type { Schema } from "../layout.ts";
import { isNestedPast } from "../values/printed.ts";
import { rowFinder } from "./json-rows.ts";
import { blankLineCounter, lineBatches } from "./text.ts";

/** What should be one row, and the line that it starts on. */
export interface JsonValue {
  line: number;
  value: unknown;
  /** The line itself, where the value is one. */
  raw?: string;
  fault?: string;
}

/** An id of 16 digits or more may not fit a double; it is kept as the text that the file has. */
const LONG_INTEGER = /([:[,]\s*)(-?\d{16,})(?=\s*[,\]}])|"(?:[^"\\]|\\.)*"/g;
const hasLongInteger = /[:[,\s-]\d{16}/;

function exactTokenizer(): Tokenizer {
  const parseNumber = (text: string) => (/^-?\d{16,}$/.test(text) ? text : Number(text));
  return Object.assign(new Tokenizer(), { parseNumber });
}

const tooDeep = (fileName: string, line: number): IntakeError =>
  new IntakeError(fileName, `JSON may be nested at most ${FILE_LIMITS.jsonDepth} deep`, line);

const HINTS: [RegExp, string][] = [
  [/,\s*$/, "remove the comma at its end"],
  [/: ?(NaN|-?Infinity|None) ?[,}]/, "write null for a missing value"],
];

function parseLine(raw: string, line: number): JsonValue {
  try {
    const value: unknown = JSON.parse(raw);
    if (!hasLongInteger.test(raw)) return { line, raw, value };
    const quoted = raw.replace(LONG_INTEGER, (text, before, digits) =>
      digits ? `${before}"${digits}"` : text,
    );
    return { line, raw, value: JSON.parse(quoted) };
  } catch {
    const hint = HINTS.find(([pattern]) => pattern.test(raw))?.[1] ?? "each line must be one whole object";
    return { line, raw, value: null, fault: `the line is not valid JSON; ${hint}` };
  }
}

/** JSON Lines, where a damaged line spoils only itself. */
export async function* jsonLineValues(
  fileName: string,
  pieces: AsyncIterable<string>,
): AsyncGenerator<JsonValue[]> {
  const countLine = blankLineCounter(fileName);
  let line = 0;
  for await (const lines of lineBatches(fileName, pieces)) {
    const values: JsonValue[] = [];
    for (const raw of lines) {
      line++;
      if (!countLine(raw.trim() !== "", line)) continue;
      // A JSON text sequence starts each record with a separator (RFC 7464).
      const parsed = parseLine(raw[0] === "\x1e" ? raw.slice(1) : raw, line);
      if (isNestedPast(parsed.value, FILE_LIMITS.jsonDepth)) throw tooDeep(fileName, line);
      values.push(parsed);
    }
    yield values;
  }
}

/** The items of an array, bare or inside a wrapping object, or objects one after another. None is kept once given. */
export async function* jsonDocumentValues(
  fileName: string,
  pieces: AsyncIterable<string>,
  schema: Schema,
  note: (text: string) => void,
): AsyncGenerator<JsonValue[]> {
  const rows = rowFinder(fileName, schema, note);
  const countLine = blankLineCounter(fileName);
  const tokenizer = exactTokenizer();
  const parser = new TokenParser({ separator: "" });
  const openedOn: number[] = [];
  let values: JsonValue[] = [];
  let line = 1;
  let valueLine = 1;
  let sinceLastRow = 0;
  let nestedSinceLastRow = 0;
  let longest: number = FILE_LIMITS.rowLength;

  tokenizer.onToken = (parsed) => {
    const { token } = parsed;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      openedOn.push(line);
      assertAtMost(fileName, ++nestedSinceLastRow, FILE_LIMITS.shapeCorners, SHAPE_LIMIT, line);
    }
    const closes = token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET;
    valueLine = (closes ? openedOn.pop() : undefined) ?? line;
    if (openedOn.length > FILE_LIMITS.jsonDepth) throw tooDeep(fileName, line);
    if (parsed.value === "geometry") longest = FILE_LIMITS.shapeLength;
    parser.write(parsed);
  };
  parser.onValue = ({ value, parent, stack }) => {
    if (stack.length === 0) {
      if (!rows.isRow(value)) return;
    } else if (Array.isArray(parent) && rows.isRowInArray(value, stack)) parent.pop();
    else return;
    values.push({ line: valueLine, value });
    sinceLastRow = 0;
    nestedSinceLastRow = 0;
  };

  const write = (text: string): void => {
    sinceLastRow += text.length;
    try {
      tokenizer.write(text);
    } catch (error) {
      if (error instanceof IntakeError || !(error instanceof Error)) throw error;
      const cause = error.message
        .replace(/ at (chunk )?position.*| in state.*/s, "")
        .replace(/\p{Cc}/gu, " ");
      throw new IntakeError(
        fileName,
        `is not valid JSON, which has no comments, no NaN and no comma after a last item (${cause.slice(0, 80)})`,
        line,
      );
    }
    assertAtMost(fileName, sinceLastRow, longest, ROW_LIMIT, line);
  };
  for await (const piece of pieces) {
    for (const text of piece.split(/(?<=\n)/)) {
      write(text);
      countLine(text.trim() !== "", line);
      if (text.endsWith("\n")) line++;
    }
    yield values;
    values = [];
  }
  const cutShort = () =>
    new IntakeError(fileName, "the JSON ends before it is complete; the file may have been cut short", line);
  if (openedOn.length > 0) throw cutShort();
  try {
    tokenizer.end();
  } catch {
    throw cutShort();
  }
  yield values;
}
