import { FILE_LIMITS } from "../input-file.ts";

// Tools that flatten a table print its lists and objects into cells, each in a notation of its own.

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function isNestedPast(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isNestedPast(inner, depth - 1));
}

const TOKEN = /([[\]{},:])|u?'((?:[^'\\]|\\.)*)'|u?"((?:[^"\\]|\\.)*)"|([^\s[\]{},][^[\]{},]*)/gs;
const CONSTANTS = new Map<string, unknown>([
  ["none", null],
  ["null", null],
  ["nan", null],
  ["true", true],
  ["false", false],
]);

function scalarOf([, , single, double, bare]: RegExpMatchArray): unknown {
  if (bare === undefined) return (single ?? double).replace(/\\(['"\\])/g, "$1");
  const word = bare.trim();
  return CONSTANTS.has(word.toLowerCase()) ? CONSTANTS.get(word.toLowerCase()) : word;
}

/** As Python, NumPy, DuckDB and PostgreSQL print: quotes and commas are optional. Undefined for other text. */
export function parsePrinted(text: string): unknown {
  const tokens = [...text.replace(/array\((?=\[)|(?<=\]),\s+dtype=[\w'<]+\)/g, "").matchAll(TOKEN)];
  let at = 0;
  function value(depth: number): unknown {
    const token = tokens[at++];
    if (!token || depth > FILE_LIMITS.jsonDepth) return undefined;
    if (token[1] === undefined) return scalarOf(token);
    if (token[1] !== "[" && token[1] !== "{") return undefined;
    const items: unknown[] = [];
    const entries: [string, unknown][] = [];
    while (tokens[at]?.[1] !== (token[1] === "[" ? "]" : "}")) {
      const item = value(depth + 1);
      if (item === undefined) return undefined;
      if (tokens[at]?.[1] === ":") {
        at++;
        entries.push([String(item), value(depth + 1)]);
      } else if (entries.length > 0) {
        // An unquoted text that holds a comma.
        entries[entries.length - 1][1] += `, ${item}`;
      } else items.push(item);
      if (tokens[at]?.[1] === ",") at++;
    }
    at++;
    return entries.length > 0 ? Object.fromEntries(entries) : items;
  }
  const parsed = value(0);
  return at === tokens.length ? parsed : undefined;
}

/** GDAL's lists, `(2:a,b)`, and PostgreSQL's hstore, `"a"=>"b"`. */
const GDAL_LIST = /^\(\d+:(.*)\)$/s;
const HSTORE = /^"[^"]*"=>"/;

/** The list or object that a cell spells, or else the cell itself. */
export function structured(cell: unknown): unknown {
  if (typeof cell !== "string" || !/^[[{("]/.test(cell)) return cell;
  if (HSTORE.test(cell)) return parsePrinted(`{${cell.replaceAll('"=>"', '":"')}}`) ?? cell;
  if (!/^[[{]/.test(cell)) return GDAL_LIST.exec(cell)?.[1].split(",") ?? cell;
  try {
    const parsed: unknown = JSON.parse(cell);
    return isNestedPast(parsed, FILE_LIMITS.jsonDepth) ? cell : parsed;
  } catch {
    return parsePrinted(cell) ?? cell;
  }
}

/** Yelp's and Foursquare's own names that hold a comma. */
const WITH_COMMAS = [
  "Beer, Wine & Spirits",
  "Books, Mags, Music & Video",
  "Books, Mags, Music and Video",
  "Used, Vintage & Consignment",
  "Wills, Trusts, & Probates",
  "Cafe, Coffee, and Tea House",
];
const COMMA_ITEM = new RegExp(` ?(?:[^,]*> )?(?:${WITH_COMMAS.join("|")})[^,]*|(?:\\([^()]*\\)|[^,])+`, "g");

/** DuckDB printed its lists with no quotes, even around a name with commas. */
const unquotedList = (cell: unknown): string | undefined =>
  typeof cell === "string" && WITH_COMMAS.some((name) => cell.includes(name))
    ? /^\[([^'"]*)\]$/.exec(cell)?.[1]
    : undefined;

/** The items of an array, a printed list, or a text with bars, else semicolons, else commas between them. */
export function itemsOf(cell: unknown): unknown[] {
  const value = unquotedList(cell) ?? structured(cell) ?? [];
  if (Array.isArray(value)) return value.filter((item) => item !== null);
  if (typeof value !== "string") return [value];
  const separator = ["|", ";"].find((mark) => value.includes(mark));
  const items = separator ? value.split(separator) : (value.match(COMMA_ITEM) ?? []);
  return items.map((item) => item.trim()).filter((item) => item !== "");
}
