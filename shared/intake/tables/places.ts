import { isDeepStrictEqual } from "node:util";
import { isKind } from "../../domain/kinds.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import {
  type FieldSpec,
  type FieldType,
  type FieldValues,
  PLACE_FIELD_NAMES,
  PLACE_FIELDS,
  type PlaceColumn,
} from "../../domain/place.ts";
import { PLACE_FIELD_CHECKS } from "../../domain/place-checks.ts";
import { fieldsOfChange, joinPlaceChanges } from "../apply-changes.ts";
import type { CoveredKeys, PlaceChange } from "../changes.ts";
import type { ColumnOf } from "../columns.ts";
import { formatCount, RowFault } from "../input-file.ts";
import { isObject, itemsOf, structured } from "../values/printed.ts";
import { checkedText, type Row } from "../values/row.ts";
import type { ImportDraft, RowOutcome } from "./draft.ts";

type PlaceRow = Row<ColumnOf<"places"> | "covered">;

/** Venue APIs give a category as an object with a name or a title. */
const nameOf = (item: unknown): unknown => (isObject(item) ? (item.name ?? item.title ?? item) : item);

function categoriesOf(row: PlaceRow): string[] {
  const cell = row.cell("categories");
  const listed = itemsOf(typeof cell === "string" ? row.text("categories", Infinity) : cell);
  const names = new Set(
    listed.map((item) => checkedText("category", nameOf(item), FACT_LIMITS.categoryLength)),
  );
  names.delete("");
  if (names.size > FACT_LIMITS.categoriesPerPlace) {
    throw new RowFault(`a place may have at most ${FACT_LIMITS.categoriesPerPlace} categories`);
  }
  return [...names];
}

type ColumnField = FieldSpec & { column: PlaceColumn };

const numberOf = (row: PlaceRow, { column, min = 0, max, whole }: ColumnField): number | null =>
  row.number(column, { min, max: max ?? (whole ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE), whole });

/** A JSON object, or its text in a cell, checked as the API checks it. */
function objectOf<Field extends "names" | "attributes">(row: PlaceRow, field: Field): FieldValues[Field] {
  const { data, error } = PLACE_FIELD_CHECKS[field].safeParse(structured(row.cell(field)) || null);
  if (error) throw new RowFault(`${[field, ...error.issues[0].path].join(".")} ${error.issues[0].message}`);
  return data as FieldValues[Field];
}

/** Hours that can't be read are unknown, and no reason to reject a place. */
function hoursOf(row: PlaceRow, maxLength: number): string | null {
  const cell = row.cell("opening_hours") ?? "";
  if (typeof cell === "string" && cell.length <= maxLength) return row.text("opening_hours", maxLength);
  row.note(`opening hours that are no text of up to ${formatCount(maxLength)} characters were not read`);
  return null;
}

const READERS: { [Type in FieldType]: (row: PlaceRow, spec: ColumnField) => FieldValues[Type] } = {
  text: (row, { column, max = FACT_LIMITS.nameLength }) =>
    column === "opening_hours" ? hoursOf(row, max) : row.text(column, max),
  number: numberOf,
  factor: (row, spec) => numberOf(row, spec) ?? 1,
  flag: (row, { column }) => row.flag(column) ?? false,
  kind(row, { column }) {
    const name = row.text(column, Infinity)?.toLowerCase() ?? "";
    if (name !== "" && !isKind(name))
      row.note(`a "kind" that GET /v1/kinds lacks counts as a category, where the file has no other`);
    return isKind(name) ? name : null;
  },
  categories: categoriesOf,
  names: (row) => objectOf(row, "names"),
  attributes: (row) => objectOf(row, "attributes"),
};

function valuesOf(row: PlaceRow): Omit<PlaceChange, "id"> {
  const hasPosition = row.has("lat") || row.has("lon");
  const values: Omit<PlaceChange, "id"> = hasPosition ? { lat: null, lon: null } : {};
  for (const field of PLACE_FIELD_NAMES) {
    const spec = PLACE_FIELDS[field];
    if (row.has(spec.column)) Reflect.set(values, field, READERS[spec.type](row, spec));
  }
  if ((values.lat === null) !== (values.lon === null)) {
    throw new RowFault(
      `${values.lat === null ? "lat" : "lon"} is missing: give both lat and lon, or neither`,
    );
  }
  if (values.lat === 0 && values.lon === 0) {
    row.note("a position of 0, 0 was taken to mean that it is unknown");
    Object.assign(values, { lat: null, lon: null });
  }
  return values;
}

/** A file of rejected rows no longer shows which columns its objects came from, so they replace only their own keys. */
function coveredBy(row: PlaceRow, { names, attributes }: Omit<PlaceChange, "id">): CoveredKeys {
  const covered = row.cell("covered") as CoveredKeys | undefined;
  return covered ?? { names: names && Object.keys(names), attributes: attributes && Object.keys(attributes) };
}

/** Whether a later row gives another value for something that an earlier one gave. */
export function overrides(earlier: object, later: object): boolean {
  const before = new Map(Object.entries(earlier));
  return Object.entries(later).some(
    ([key, value]) => before.has(key) && !isDeepStrictEqual(before.get(key), value),
  );
}

export function addPlace(draft: ImportDraft, row: PlaceRow): RowOutcome {
  const cell = row.id("place_id");
  // Until its values pass, the place counts as rejected.
  draft.rejectedPlaces.add(cell);
  const values = valuesOf(row);
  draft.rejectedPlaces.delete(cell);

  const id = draft.placeIds.names[draft.placeIds.add(cell)];
  const earlier = draft.places.get(id);
  const { names, attributes } = coveredBy(row, values);
  const change: PlaceChange = {
    id,
    ...values,
    ...((names ?? attributes) && { covered: { names, attributes } }),
  };
  draft.places.set(id, earlier ? joinPlaceChanges(earlier, change) : change);
  if (!earlier) return "new";
  return overrides(earlier, fieldsOfChange(earlier, change)) ? "differs" : "repeats";
}
