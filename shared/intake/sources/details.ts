import { FACT_LIMITS } from "../../domain/limits.ts";
import type { AttributeValue } from "../../domain/place.ts";
import { languageTag } from "../../domain/place-schema.ts";
import type { CoveredKeys } from "../changes.ts";
import { quote } from "../input-file.ts";
import { isObject, itemsOf, type JsonObject, structured } from "../values/printed.ts";
import { fromDayNumber } from "../values/times.ts";
import { areaIn } from "./inferred.ts";
import publicDetails from "./public-details.json" with { type: "json" };
import { type Fields, type pathFinder, read, type Source, TAG_OBJECTS } from "./source.ts";

/**
 * The attributes that are kept by default, each with its other headings. Public keys see attributes, so any other
 * column is kept only on request. `addr:state` is there because public holidays differ by state.
 */
const PUBLIC_DETAILS: Record<string, string[]> = publicDetails;

const DIET = /^diet[:_]([a-z_]+)$/i;
const NAME_IN_LANGUAGE = /^(?:name:([a-z]{2,3})|names?[_. ]([a-z]{2}))((?:[-_][A-Z][a-zA-Z]+)*)$/i;
/** What follows "name" in some headings, and only looks like a language. */
const NO_LANGUAGE = /^(id|no|old|alt|abb|ipa)$/i;

/** The attribute that a heading such as `diet:vegan` stands for. */
const dietOf = (heading: string): string | undefined =>
  DIET.test(heading) ? `diet:${heading.slice(5).toLowerCase()}` : undefined;

const isLanguage = (tag: string): boolean => languageTag.safeParse(tag).success;

/** The language of a heading such as `name:en` or `name_pt-BR`. */
function languageOf(heading: string): string | undefined {
  const [, tagged, loose, rest] = NAME_IN_LANGUAGE.exec(heading) ?? [];
  if (!tagged && (!loose || NO_LANGUAGE.test(loose))) return undefined;
  const tag = (tagged ?? loose).toLowerCase() + rest;
  return isLanguage(tag) ? tag : undefined;
}

const scalarOf = (value: unknown): string | number | boolean | undefined =>
  (typeof value === "string" && value !== "") || typeof value === "boolean" || Number.isFinite(value)
    ? (value as string | number | boolean)
    : undefined;

/** A cell has no types, so what can only be a plain number is one. A postcode's leading zero keeps it text. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,8})(\.\d{1,8})?$/;
const typed = (value: unknown): unknown =>
  typeof value === "string" && PLAIN_NUMBER.test(value) ? Number(value) : structured(value);

/** Whether a heading names a detail that is kept unasked. */
export const isDetail = (heading: string): boolean =>
  Object.hasOwn(PUBLIC_DETAILS, heading) || Boolean(dietOf(heading) ?? languageOf(heading));

/** A spreadsheet may store a date as its number of days, which has five digits where a year has four, or as a time. */
function tidyDate(value: unknown): unknown {
  const isDayNumber = /^\d{5}(\.\d+)?$/.test(String(value));
  const text = isDayNumber ? new Date(fromDayNumber(Number(value))).toJSON() : String(value);
  return /^\d{4}-\d\d-\d\d(?=[T ]\d\d:)/.exec(text)?.[0] ?? value;
}

/** The same detail in one form, whatever the source: `where` compares them. */
function tidyDetail(name: string, value: unknown): unknown {
  if (name === "opening_date" || name === "end_date") value = tidyDate(value);
  if (name === "price")
    return typeof value === "string" && /^[$€£¥]{1,4}$/.test(value) ? value.length : typed(value);
  if (name !== "cuisine" && name !== "sport") return isObject(structured(value)) ? undefined : value;
  const items = itemsOf(value);
  return items.length > 1 ? items : items[0];
}

/** An object's values as attributes. One inside another goes by its path, as in "Parking.garage". */
function flatEntries(value: unknown, key = ""): [string, AttributeValue][] {
  if (isObject(value))
    return Object.entries(value).flatMap(([inner, each]) =>
      flatEntries(each, key ? `${key}.${inner}` : inner),
    );
  if (Array.isArray(value))
    return [[key, value.map((item) => (typeof item === "string" ? item : JSON.stringify(item)))]];
  const scalar = value === "" ? value : scalarOf(value);
  return scalar === undefined ? [] : [[key, scalar]];
}

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Leaves out the longest of the entries that nobody asked for, until the rest fit. */
function fitted<Value>(
  entries: Map<string, Value>,
  maxBytes: number,
  isAsked: (key: string) => boolean,
  onDrop: (key: string) => void,
): Record<string, Value> {
  const spare = [...entries.keys()].filter((key) => !isAsked(key));
  for (const key of spare) if (key.length > FACT_LIMITS.attributeNameLength) entries.delete(key);
  let excess = bytesOf(Object.fromEntries(entries)) - maxBytes;
  if (excess > 0) {
    const sizes = spare.map((key) => ({ key, bytes: bytesOf([key, entries.get(key)]) - 1 }));
    for (const { key, bytes } of sizes.sort((a, b) => b.bytes - a.bytes)) {
      if (excess <= 0 || !entries.delete(key)) continue;
      excess -= bytes;
      onDrop(key);
    }
  }
  return Object.fromEntries(entries);
}

/** The keys of a row's object of tags, but for those that are fields of their own. */
const otherTagsOf = ({ tags }: Fields): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(tags).filter(([key]) => key !== "name" && key !== "opening_hours" && !languageOf(key)),
  );

interface DetailRules {
  source?: Source;
  find: ReturnType<typeof pathFinder>;
  /** By attribute or language: where the user said to find it. */
  attributes: Map<string, string>;
  names: Map<string, string>;
  /** Reads a path that the user gave. */
  follow(row: Fields, path: string): unknown;
  note(text: string): void;
}

/** Gathers a place's `names` and `attributes` from rows under these headings. */
export function detailsReader(headings: readonly string[], rules: DetailRules) {
  const { source, find, follow, note } = rules;
  const hasTags = TAG_OBJECTS.some(find);
  const known = Object.entries(PUBLIC_DETAILS)
    .map(([name, others]) => ({
      name,
      paths: [name, ...others].filter((path) => !source?.hides?.includes(path) && (hasTags || find(path))),
    }))
    .filter(({ paths }) => paths.length > 0);
  const patterned = (keys: readonly string[], nameOf: (key: string) => string | undefined) =>
    keys.map((key) => ({ key, name: nameOf(key) ?? "" })).filter(({ name }) => name !== "");
  const [diets, languages] = [patterned(headings, dietOf), patterned(headings, languageOf)];
  const leftOut = (key: string) =>
    note(`${quote(key)} was left out of some places' details, which may take 8 KB`);

  /** The file's own object, which replaces the stored one. */
  function objectIn(cell: unknown, column: string): JsonObject | undefined {
    const value = cell === undefined ? undefined : structured(cell) || {};
    if (value === undefined || isObject(value)) return value;
    if (String(value) === "") return {};
    note(`column "${column}" holds no JSON objects, and was not read`);
    return undefined;
  }

  function attributesOf(row: Fields, cell: unknown): [unknown, string[] | undefined] {
    const whole = objectIn(cell, "attributes");
    const found = new Map<string, unknown>();
    const put = (name: string, value: unknown) => value !== undefined && found.set(name, value);
    for (const [key, value] of Object.entries(otherTagsOf(row))) put(key, value);
    for (const { name, paths } of known) put(name, tidyDetail(name, row.get(...paths)));
    for (const { key, name } of diets) put(name, row.get(key));
    for (const [name, getter] of Object.entries(source?.details ?? {})) put(name, read(getter, row));
    put("area_m2", areaIn(row));
    const asked = new Map(flatEntries(whole ?? {}));
    for (const [name, path] of rules.attributes) {
      const value = follow(row, path);
      put(name, Object.hasOwn(PUBLIC_DETAILS, name) ? tidyDetail(name, value) : typed(value));
    }
    if (whole === undefined && found.size === 0)
      return cell === undefined ? [undefined, undefined] : [{}, []];
    const entries = new Map([...asked, ...flatEntries(Object.fromEntries(found))]);
    const isAsked = (key: string) => rules.attributes.has(key) || (!source && asked.has(key));
    const covered = whole === undefined ? [...found.keys()] : undefined;
    return [fitted(entries, FACT_LIMITS.attributesBytes, isAsked, leftOut), covered];
  }

  function namesOf(row: Fields, cell: unknown): [unknown, string[] | undefined] {
    const whole = objectIn(cell, "names");
    const found = [
      ...[...languages, ...patterned(Object.keys(row.tags), languageOf)].map(({ key, name }) => [
        name,
        row.get(key),
      ]),
      ...[...rules.names].map(([language, path]) => [language, follow(row, path)]),
    ].filter(([, name]) => name !== undefined) as [string, unknown][];
    if (!source && found.length === 0 && whole) return [whole, undefined];
    if (whole === undefined && found.length === 0)
      return cell === undefined ? [undefined, undefined] : [{}, []];
    const entries = [...Object.entries(whole ?? {}), ...found]
      .filter(([language, name]) => scalarOf(name) !== undefined && isLanguage(language))
      .map(([language, name]): [string, string] => [language, String(name).trim()])
      .filter(([, name]) => name !== "" && name.length <= FACT_LIMITS.nameLength);
    const covered = whole === undefined ? found.map(([language]) => language) : undefined;
    return [fitted(new Map(entries), FACT_LIMITS.namesBytes, () => false, leftOut), covered];
  }

  return (row: Fields, whole: { names: unknown; attributes: unknown }) => {
    const [names, languagesCovered] = namesOf(row, whole.names);
    const [attributes, attributesCovered] = attributesOf(row, whole.attributes);
    const covered: CoveredKeys = { names: languagesCovered, attributes: attributesCovered };
    return { names, attributes, covered };
  };
}
