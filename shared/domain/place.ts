import type { Kind } from "./kinds.ts";
import { FACT_LIMITS } from "./limits.ts";

export type AttributeValue = string | number | boolean | string[];
/** Any text can be a key, `__proto__` too: read one with `Object.hasOwn`, and make them with `Object.fromEntries`. */
export type Attributes = Record<string, AttributeValue>;

/** The types that a field can have. Each layer has a table of them: validation, cells of files, and columns. */
export interface FieldValues {
  text: string | null;
  number: number | null;
  /** A number that is 1 unless given. */
  factor: number;
  flag: boolean;
  kind: Kind | null;
  categories: string[];
  names: Record<string, string>;
  attributes: Attributes;
}
export type FieldType = keyof FieldValues;

export interface FieldSpec {
  type: FieldType;
  /** Its heading in files. */
  column: string;
  description: string;
  /** Whether the items of every answer show it. A place that is read by its id shows all its fields. */
  inItems: boolean;
  /** Of a number, or of a text's length. */
  min?: number;
  max?: number;
  whole?: boolean;
}

/**
 * Every field of a place but its id. The types, validation, storage, import, export, the dataset's columns, the
 * API and its description all follow from this table. Its order is the order of an export's columns.
 */
export const PLACE_FIELDS = {
  name: {
    type: "text",
    column: "name",
    inItems: true,
    max: FACT_LIMITS.nameLength,
    description: "The main name.",
  },
  lat: {
    type: "number",
    column: "lat",
    inItems: true,
    min: -90,
    max: 90,
    description: "Goes together with `lon`.",
  },
  lon: {
    type: "number",
    column: "lon",
    inItems: true,
    min: -180,
    max: 180,
    description: "Goes together with `lat`.",
  },
  categories: {
    type: "categories",
    column: "categories",
    inItems: true,
    description: "The first is the main one.",
  },
  rating: {
    type: "number",
    column: "rating",
    inItems: true,
    min: 0,
    description: "The source's own score, on any scale.",
  },
  likes: {
    type: "number",
    column: "likes",
    inItems: true,
    min: 0,
    whole: true,
    description: "Or reviews, at the source.",
  },
  closed: {
    type: "flag",
    column: "closed",
    inItems: false,
    description: "A closed place leaves every answer within 10 seconds.",
  },
  kind: {
    type: "kind",
    column: "kind",
    inItems: true,
    description: "One of `GET /v1/kinds`; derived at each build unless stated.",
  },
  names: {
    type: "names",
    column: "names",
    inItems: false,
    description: "By language tag, such as `en` or `pt-BR`.",
  },
  openingHours: {
    type: "text",
    column: "opening_hours",
    inItems: true,
    max: FACT_LIMITS.openingHoursLength,
    description: "In OpenStreetMap's syntax and the place's time zone.",
  },
  boost: {
    type: "factor",
    column: "boost",
    inItems: false,
    min: 0,
    max: FACT_LIMITS.boost,
    description: "Multiplies the place's `auto` score; 0 ranks it last.",
  },
  attributes: {
    type: "attributes",
    column: "attributes",
    inItems: true,
    description: "Details that any key may read.",
  },
} as const satisfies Record<string, FieldSpec>;

export type PlaceField = keyof typeof PLACE_FIELDS;
export type TypeOfField<Field extends PlaceField> = (typeof PLACE_FIELDS)[Field]["type"];
export type PlaceColumn = (typeof PLACE_FIELDS)[PlaceField]["column"];
export type PlaceValues = { [Field in PlaceField]: FieldValues[TypeOfField<Field>] };

export interface Place extends PlaceValues {
  id: string;
}

/** What a file, an edit or a program says of a place. A field that it leaves out is empty, or stays as it was. */
export type PartialPlace = Pick<Place, "id"> & Partial<PlaceValues>;

export const PLACE_FIELD_NAMES = Object.keys(PLACE_FIELDS) as PlaceField[];

export type ItemField = {
  [Field in PlaceField]: (typeof PLACE_FIELDS)[Field]["inItems"] extends true ? Field : never;
}[PlaceField];
export const ITEM_FIELDS = PLACE_FIELD_NAMES.filter((field) => PLACE_FIELDS[field].inItems) as ItemField[];

/** An object with one entry for each field. The caller's type says which entry has which type. */
export const mapFields = <Result extends Record<PlaceField, unknown>>(
  entryOf: (spec: FieldSpec, field: PlaceField) => unknown,
): Result => {
  const result: Record<string, unknown> = {};
  for (const field of PLACE_FIELD_NAMES) result[field] = entryOf(PLACE_FIELDS[field], field);
  return result as Result;
};

const EMPTY: { [Type in FieldType]: () => FieldValues[Type] } = {
  text: () => null,
  number: () => null,
  factor: () => 1,
  flag: () => false,
  kind: () => null,
  categories: () => [],
  names: () => ({}),
  attributes: () => ({}),
};

export const emptyValue = <Type extends FieldType>(type: Type): FieldValues[Type] => EMPTY[type]();

export const emptyPlace = (id: string): Place => ({
  id,
  ...mapFields<PlaceValues>(({ type }) => emptyValue(type)),
});

export function isEmptyField(field: PlaceField, value: PlaceValues[PlaceField]): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return value === emptyValue(PLACE_FIELDS[field].type);
}

/** The script that a tag names or implies: `Hant` for `zh-TW`, and `Hans` for `zh`. */
function scriptOf(tag: string): string | undefined {
  try {
    return new Intl.Locale(tag).maximize().script;
  } catch {
    return undefined;
  }
}

/** A language with at most a script and a region. It leaves out transcriptions, such as `ja_rm` and `zh_pinyin`. */
const PLAIN_LANGUAGE = /^[a-z]{2,3}(-[a-zA-Z]{4})?(-[A-Z]{2})?$/;

/**
 * The name in a language, whatever the letter case. Failing that, one in the same script (`zh-Hant` for `zh-TW`,
 * and `pt` for `pt-BR`), or else in the parent language.
 */
export function nameInLanguage(names: PlaceValues["names"], language: string): string | undefined {
  const byTag = new Map(Object.entries(names).map(([tag, name]) => [plainTag(tag), name]));
  const asked = plainTag(language);
  const [base] = asked.split("-");
  const candidates = [asked];
  const variants = Object.keys(names).filter((tag) => plainTag(tag).startsWith(`${base}-`));
  if (!byTag.has(asked) && variants.length > 0) {
    const script = scriptOf(asked);
    const inScript = [base, ...variants]
      .map((tag) => tag.replaceAll("_", "-"))
      .filter((tag) => PLAIN_LANGUAGE.test(tag) && scriptOf(tag) === script);
    candidates.push(`${base}-${script}`, ...inScript);
  }
  for (const parts = asked.split("-"); parts.pop() && parts.length > 0; ) candidates.push(parts.join("-"));
  return candidates.map((tag) => byTag.get(plainTag(tag))).find(Boolean);
}

const plainTag = (tag: string): string => tag.toLowerCase().replaceAll("_", "-");
