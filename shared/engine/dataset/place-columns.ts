import { isKind } from "../../domain/kinds.ts";
import {
  emptyValue,
  type FieldType,
  type FieldValues,
  mapFields,
  type PartialPlace,
  PLACE_FIELD_NAMES,
  PLACE_FIELDS,
  type Place,
  type PlaceField,
  type PlaceValues,
  type TypeOfField,
} from "../../domain/place.ts";
import { type Sparse, sparseFromRows } from "../../math/sparse.ts";
import { packStrings, type Strings, stringAt, stringCount } from "./strings.ts";

/** Texts that repeat, each stored once. */
export interface Dictionary {
  /** Sorted. The first is always "". */
  values: Strings;
  /** Each place's index into `values`. */
  codes: Uint32Array;
}

/** NaN stands for an absent number, and "" for an absent text or an empty object. Objects are JSON. */
interface Columns {
  text: Dictionary;
  number: Float64Array;
  factor: Float64Array;
  flag: Uint8Array;
  kind: Dictionary;
  names: Strings;
  attributes: Strings;
}

/** The main name and the categories are laid out for the loops that read them. Other fields follow their type. */
type PlainField = Exclude<PlaceField, "name" | "categories">;
type DetailField = {
  [Field in PlainField]: Columns[TypeOfField<Field>] extends Strings ? Field : never;
}[PlainField];
type ColumnsOf<Fields extends PlainField> = { [Field in Fields]: Columns[TypeOfField<Field>] };

/** The objects, which are most of a city's bytes and which many requests never read. */
export type PlaceDetails = ColumnsOf<DetailField>;

export interface Places extends ColumnsOf<Exclude<PlainField, DetailField>> {
  ids: Strings;
  /** The main names. */
  names: Strings;
  /** Sorted. */
  categoryNames: Strings;
  /** Place → categories, the main one first. */
  categories: Sparse;
  details: PlaceDetails;
  /**
   * The place that answers show for each: itself, another record of the same real place, or `NEVER_SHOWN` for one that
   * is gone. A build sets it, unless every place is shown as itself.
   */
  shownAs?: Int32Array;
}

export const NEVER_SHOWN = -1;

interface Codec<Value, Column> {
  pack(values: Value[]): Column;
  read(column: Column, place: number): Value;
  isDetail?: true;
}

function numbered(texts: Iterable<string>) {
  const sorted = [...new Set(texts)].sort();
  const numbers = new Map(sorted.map((text, number) => [text, number]));
  return { values: packStrings(sorted), numberOf: (text: string) => numbers.get(text) ?? 0 };
}

const TEXT: Codec<string | null, Dictionary> = {
  pack(texts) {
    const { values, numberOf } = numbered(["", ...texts.map((text) => text ?? "")]);
    return { values, codes: Uint32Array.from(texts, (text) => numberOf(text ?? "")) };
  },
  read: ({ values, codes }, place) => stringAt(values, codes[place]) || null,
};

const json = <Value extends object>(): Codec<Value, Strings> => ({
  pack: (objects) =>
    packStrings(objects.map((each) => (Object.keys(each).length > 0 ? JSON.stringify(each) : ""))),
  // Not through `stringAt`, whose cache would come to hold every place's details twice.
  read({ offsets, utf8 }, place) {
    const length = offsets[place + 1] - offsets[place];
    if (length === 0) return {};
    return JSON.parse(Buffer.from(utf8.buffer, utf8.byteOffset + offsets[place], length).toString());
  },
  isDetail: true,
});

export const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

const CODECS: { [Type in Exclude<FieldType, "categories">]: Codec<FieldValues[Type], Columns[Type]> } = {
  text: TEXT,
  number: {
    pack: (numbers) => Float64Array.from(numbers, (number) => number ?? NaN),
    read: (column, place) => orNull(column[place]),
  },
  factor: { pack: (factors) => Float64Array.from(factors), read: (column, place) => column[place] },
  flag: { pack: (flags) => Uint8Array.from(flags, Number), read: (column, place) => column[place] === 1 },
  kind: {
    pack: TEXT.pack,
    read(column, place) {
      const name = TEXT.read(column, place);
      return name !== null && isKind(name) ? name : null;
    },
  },
  names: json(),
  attributes: json(),
};

const isPlain = (field: PlaceField): field is PlainField => field !== "name" && field !== "categories";
const codecOf = (field: PlainField): Codec<unknown, unknown> => CODECS[PLACE_FIELDS[field].type];

const PLAIN_FIELDS = PLACE_FIELD_NAMES.filter(isPlain);

export function placeColumns(places: readonly PartialPlace[]): Places {
  const { values: categoryNames, numberOf } = numbered(places.flatMap((place) => place.categories ?? []));
  const columns: Record<string, unknown> = {
    ids: packStrings(places.map((place) => place.id)),
    names: packStrings(places.map((place) => place.name ?? "")),
    categoryNames,
    categories: sparseFromRows(places.map((place) => [...new Set(place.categories)].map(numberOf))),
  };
  const details: Record<string, unknown> = {};
  for (const field of PLAIN_FIELDS) {
    const codec = codecOf(field);
    const empty = emptyValue(PLACE_FIELDS[field].type);
    (codec.isDetail ? details : columns)[field] = codec.pack(places.map((place) => place[field] ?? empty));
  }
  return { ...columns, details } as Places;
}

/** For each field, where its column is in `Places`, and how to make one in which no place has a value. */
export const COLUMN_LAYOUT = PLAIN_FIELDS.map((field) => ({
  path: codecOf(field).isDetail ? `details.${field}` : field,
  emptyColumn: ({ ids }: Places) =>
    codecOf(field).pack(new Array(stringCount(ids)).fill(emptyValue(PLACE_FIELDS[field].type))),
}));

function categoriesAt({ categories: { offsets, columns }, categoryNames }: Places, place: number): string[] {
  const names: string[] = [];
  for (let entry = offsets[place]; entry < offsets[place + 1]; entry++) {
    names.push(stringAt(categoryNames, columns[entry]));
  }
  return names;
}

type Reader = (places: Places, place: number) => unknown;

function readerOf(field: PlaceField): Reader {
  if (field === "name") return (places, place) => stringAt(places.names, place) || null;
  if (field === "categories") return categoriesAt;
  const { read, isDetail } = codecOf(field);
  return (places, place) =>
    read(((isDetail ? places.details : places) as Partial<Record<PlainField, unknown>>)[field], place);
}

/** For each field, a function that reads it at a place, as the place's fact gave it. */
export const FIELD_READERS = mapFields<{
  [Field in PlaceField]: (places: Places, place: number) => PlaceValues[Field];
}>((_, field) => readerOf(field));

export const fieldAt = <Field extends PlaceField>(places: Places, place: number, field: Field) =>
  FIELD_READERS[field](places, place);

export const placeAt = (places: Places, place: number): Place => ({
  id: stringAt(places.ids, place),
  ...mapFields<PlaceValues>((_, field) => fieldAt(places, place, field)),
});
