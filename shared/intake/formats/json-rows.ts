import { IntakeError, quote } from "../input-file.ts";
import { layoutReader, namesOf, plainName, type Schema } from "../layout.ts";
import { isObject, type JsonObject } from "../values/printed.ts";

/** Keys under which an object may hold the rows, besides the table's own names. One may stand inside another. */
const WRAPPERS = [
  ...["features", "elements", "businesses", "items", "data", "rows", "records", "results"],
  ...["result", "response"],
];

/** The containers around a value, outermost first. Each but the first has the key that leads on from its `value`. */
type Stack = readonly { key?: string | number; value?: unknown }[];

/** Each array that can be reached through objects alone, with the keys that lead to it. */
function arraysIn(object: JsonObject, path: string[] = []): { path: string[]; items: unknown[] }[] {
  return Object.entries(object).flatMap(([key, value]) => {
    if (Array.isArray(value)) return [{ path: [...path, key], items: value }];
    return isObject(value) ? arraysIn(value, [...path, key]) : [];
  });
}

/** Tells the rows of a JSON document from what is wrapped around them, while it is being parsed. */
export function rowFinder(fileName: string, schema: Schema, note: (text: string) => void) {
  const wrappers = new Set([...WRAPPERS, ...namesOf(schema)]);
  const isWrapper = (key: unknown): boolean => typeof key === "string" && wrappers.has(plainName(key));
  const layoutOf = layoutReader(schema);
  const columnsOf = (value: unknown) => layoutOf(isObject(value) ? Object.keys(value) : []).own;
  /** The path of an array that is known for the rows only by their positions. */
  let guessedPath: string | undefined;
  let triedPath: string | undefined;
  let hasRows = false;

  function isRowInArray(item: unknown, stack: Stack): boolean {
    if (stack.some(({ key }) => typeof key === "number")) return false;
    const keys = stack.slice(1).map(({ key }) => key);
    const isWrapped = keys.every(isWrapper);
    if (!isWrapped && !hasRows && keys.join(".") !== triedPath) {
      triedPath = keys.join(".");
      if (isObject(item) && columnsOf(item).has("lat") && !columnsOf(stack[1].value).has("place_id"))
        guessedPath = triedPath;
    }
    const isRow = isWrapped || (guessedPath !== undefined && keys.join(".") === guessedPath);
    hasRows ||= isRow;
    return isRow;
  }

  /** Whether a whole top-level value is itself a row. Its own rows, if any, have been taken out by then. */
  function isRow(value: unknown): boolean {
    if (!isObject(value)) return !Array.isArray(value);
    const arrays = arraysIn(value);
    const holdsRows = ({ path }: { path: string[] }) =>
      path.every(isWrapper) || path.join(".") === guessedPath;
    if (arrays.some(holdsRows)) {
      // Overpass says so only here when a query ran out of time.
      if (value.remark) note(`it may be incomplete: it says ${quote(value.remark)}`);
      for (const array of arrays)
        if (array.path.length === 1 && array.path[0] !== "bbox" && !holdsRows(array))
          note(`the array ${quote(array.path[0])} was not read`);
      return false;
    }
    const stray = hasRows ? undefined : arrays.find(({ items }) => items.length > 1 && items.every(isObject));
    if (stray && !("geometry" in value) && columnsOf(value).size === 0)
      throw new IntakeError(
        fileName,
        `its rows seem to be under ${quote(stray.path.join("."))}, but are looked for in a bare array, ` +
          `or under keys such as "${schema.name}", "data" and "result"; rename the key`,
      );
    hasRows = true;
    return true;
  }
  return { isRow, isRowInArray };
}
