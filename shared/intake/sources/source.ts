import type { Table } from "../changes.ts";
import { plainName } from "../layout.ts";
import { isObject, type JsonObject, structured } from "../values/printed.ts";

/** One row of a file, by the file's own names. */
export interface Fields {
  /**
   * The first of these that holds something. A path is a heading, or goes into JSON: `addresses.0.freeform`.
   * Null if one is there but empty, undefined if none is there.
   */
  get(...paths: string[]): unknown;
  /** One heading's cell, without marking the column as read. */
  peek(heading: string): unknown;
  /** Like `get`, as text; empty where there is none. */
  text(...paths: string[]): string;
  /** The row's object of tags, whose keys count as headings too. */
  tags: JsonObject;
  headings: readonly string[];
  cells: readonly unknown[];
  /** The file's name, without folders and extensions. */
  fileStem: string;
  /** Whose file it is, if the user said so. */
  user?: string;
}

/** Paths, of which the first filled one counts, or a function. Undefined leaves a field to the usual headings. */
export type Getter = string[] | ((row: Fields) => unknown);

export const read = (getter: Getter, row: Fields): unknown =>
  Array.isArray(getter) ? row.get(...getter) : getter(row);

/** Where one publisher's files keep our columns. */
export interface Source {
  /** Absent for a form of file that has no one publisher. */
  name?: string;
  /** `has` says whether the file has any of these headings. */
  recognises(has: (...headings: string[]) => boolean, headings: readonly string[]): boolean;
  /** By table, then by column. */
  tables: Partial<Record<Table, Record<string, Getter>>>;
  /** Attributes of a place, where they are not under their usual headings. */
  details?: Record<string, Getter>;
  /** Headings that mean something else here than they usually do. */
  hides?: string[];
  /** Whether a row is to be passed over, such as a building's corner among places. */
  skips?(row: Fields, table: Table): boolean;
  /** The tables that one file fills at once, judged by its first row. */
  holds?(row: Fields): Table[];
}

/** Objects that a reader has flattened into the row. */
const FLATTENED = /^(properties|location|position|coordinates|home)\./i;
export const TAG_OBJECTS = ["tags", "other_tags", "all_tags"];

function child(parent: unknown, key: string): unknown {
  const value = structured(parent);
  if (Array.isArray(value))
    return /^\d+$/.test(key) ? (value[Number(key)] ?? null) : value.flatMap((item) => child(item, key) ?? []);
  if (!isObject(value)) return value === null ? null : undefined;
  if (Object.hasOwn(value, key)) return value[key];
  const plain = plainName(key);
  return Object.entries(value).find(([other]) => plainName(other) === plain)?.[1];
}

/** Finds where a path starts among a file's headings, and the keys that lead on from there. */
export function pathFinder(headings: readonly string[]) {
  const plain = headings.map(plainName);
  function find(path: string): { position: number; keys: string[] } | null {
    if (headings.includes(path)) return { position: headings.indexOf(path), keys: [] };
    const parts = path.replace(/\[(\d+)\]/g, ".$1").split(".");
    for (let length = parts.length; length > 0; length--) {
      const position = plain.indexOf(plainName(parts.slice(0, length).join(".")));
      if (position >= 0 && plain[position] !== "") return { position, keys: parts.slice(length) };
    }
    return FLATTENED.test(path) ? find(path.replace(FLATTENED, "")) : null;
  }
  const found = new Map<string, ReturnType<typeof find>>();
  return (path: string) => {
    if (!found.has(path)) found.set(path, find(path));
    return found.get(path) ?? null;
  };
}

/** Makes `Fields` of the rows under one set of headings. `onRead` hears of each heading that is asked for. */
export function fieldsReader(
  headings: readonly string[],
  find: ReturnType<typeof pathFinder>,
  file: Pick<Fields, "fileStem" | "user">,
  onRead: (heading: string) => void = () => {},
): (cells: readonly unknown[]) => Fields {
  const tagsAt = TAG_OBJECTS.flatMap((name) => find(name)?.position ?? []);
  return (cells) => {
    const parsed = new Map<number, unknown>();
    function own(path: string): unknown {
      const start = find(path);
      if (!start) return undefined;
      const { position, keys } = start;
      onRead(headings[position]);
      if (keys.length === 0) return cells[position];
      if (!parsed.has(position)) parsed.set(position, structured(cells[position] || null));
      return keys.reduce(child, parsed.get(position));
    }
    const tags = tagsAt.map((position) => structured(cells[position])).find(isObject) ?? {};
    if (Object.keys(tags).length > 0) for (const position of tagsAt) onRead(headings[position]);
    function get(...paths: string[]): unknown {
      let empty: null | undefined;
      for (const path of paths) {
        const value = own(path);
        if (value !== undefined && value !== null && value !== "") return value;
        if (Object.hasOwn(tags, path)) return tags[path];
        if (value !== undefined) empty = null;
      }
      return empty;
    }
    function text(...paths: string[]): string {
      const value = get(...paths) ?? "";
      return typeof value === "object" ? "" : String(value).trim();
    }
    const peek = (heading: string): unknown => cells[find(heading)?.position ?? cells.length];
    return { get, peek, text, tags, headings, cells, ...file };
  };
}

/** The filled parts, as one line; null if there are none. */
export const joined = (parts: string[], separator = ", "): string | null =>
  parts.filter((part) => part !== "").join(separator) || null;
