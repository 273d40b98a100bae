import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../domain/collections.ts";
import { type FieldTimes, fieldTimes } from "../../domain/edit.ts";
import { emptyPlace, isEmptyField, PLACE_FIELD_NAMES, type Place } from "../../domain/place.ts";
import { becomesPrivateHome } from "../../domain/private-homes.ts";
import { fieldsOfChange } from "../../intake/apply-changes.ts";
import type { PlaceChange } from "../../intake/changes.ts";
import type { PlaceEdit } from "../../ports/fact-store.ts";
import { StoreUnavailableError } from "../../ports/problem.ts";
import { getItems, type Item, type Table, updateItem } from "./client.ts";
import { announceVisibility } from "./hidden-places.ts";
import { EDIT, editKey, IMPORTED, idIn, importedKey, placePartition } from "./layout.ts";
import { inlineText, parseRecord, putIfLater, readPartition } from "./records.ts";
import { backOff } from "./retries.ts";

/** What the API has said of a place, as stored. */
export interface PlaceEditRecord {
  /** These outrank the imported ones. */
  fields: PlaceEdit;
  /** After a PUT the place exists with or without an imported record. */
  created?: true;
  deleted?: true;
  /** When it was created or deleted, and when each field was written. Absent before format 3. */
  at?: number;
  times?: FieldTimes;
}

function withFields(edit: PlaceEditRecord | null, fields: PlaceEdit, now: number): PlaceEditRecord {
  const times = { ...edit?.times, ...fieldTimes(fields, () => now) };
  return { ...edit, fields: { ...edit?.fields, ...fields }, times };
}

/** A place's fields that are not empty: how an imported place is stored. */
export function filledFields(place: Place): PlaceEdit {
  const filled = PLACE_FIELD_NAMES.filter((field) => !isEmptyField(field, place[field]));
  return Object.fromEntries(filled.map((field) => [field, place[field]]));
}

/** What a file says differently from the imports before it. A position changes as a whole. */
export function changedFields(imported: PlaceEdit, change: PlaceChange): PlaceEdit {
  const before: Record<string, unknown> = { ...emptyPlace(change.id), ...imported };
  const changed = Object.fromEntries(
    Object.entries(fieldsOfChange(imported, change)).filter(
      ([field, value]) => !isDeepStrictEqual(value, before[field]),
    ),
  );
  return "lat" in changed || "lon" in changed ? { ...changed, lat: change.lat, lon: change.lon } : changed;
}

export function layOver(id: string, imported: PlaceEdit | null, edit: PlaceEditRecord | null): Place | null {
  if (edit?.deleted || !(imported || edit?.created)) return null;
  return { ...emptyPlace(id), ...imported, ...edit?.fields };
}

export function mergePlace(id: string, items: readonly Item[]): Place | null {
  return layOver(id, parseRecord(items, IMPORTED), parseRecord(items, EDIT));
}

const MOST_CONFLICTS = 12;

export async function readPlace(table: Table, id: string): Promise<Place | null> {
  return mergePlace(id, await readPartition(table, placePartition(id)));
}

export async function readPlaces(table: Table, ids: readonly string[]): Promise<Place[]> {
  const keys = [...new Set(ids)].map(placePartition).flatMap((pk) => [importedKey(pk), editKey(pk)]);
  const partitions = groupBy(await getItems(table, keys), ({ pk }) => pk);
  return [...partitions].flatMap(([pk, items]) => mergePlace(idIn(pk), items) ?? []);
}

/** Updates the set of hidden places for an edit that is still flagged `unannounced`, and removes the flag. */
export async function finishPlaceEdit(table: Table, edit: Item | undefined): Promise<boolean> {
  const record = edit?.unannounced ? parseRecord<PlaceEditRecord>([edit], EDIT) : null;
  if (!edit || !record) return false;
  const turn = Number(edit.turn);
  await announceVisibility(table, idIn(edit.pk), turn, visibilityOf(record));
  await updateItem(table, edit, {
    update: "REMOVE #unannounced",
    condition: "#turn = :turn",
    values: { turn },
  });
  return true;
}

function visibilityOf(edit: PlaceEditRecord | null) {
  const home = becomesPrivateHome(edit?.fields ?? {});
  return { closed: edit?.deleted ?? edit?.fields.closed, home, created: edit?.created };
}

interface StoredPlace {
  edit: PlaceEditRecord | null;
  exists: boolean;
}

/** Reads, revises and writes back unless another edit came between. `revise` returns null to write nothing. */
export async function editPlace(
  table: Table,
  id: string,
  revise: (stored: StoredPlace) => PlaceEditRecord | null,
): Promise<{ place: Place | null; acted: boolean }> {
  for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
    const items = await readPartition(table, placePartition(id));
    const old = items.find(({ sk }) => sk === EDIT);
    const imported = parseRecord<PlaceEdit>(items, IMPORTED);
    const edit = parseRecord<PlaceEditRecord>(items, EDIT);
    const revised = revise({ edit, exists: layOver(id, imported, edit) !== null });
    if (!revised) return { place: null, acted: await finishPlaceEdit(table, old) };

    const turn = Number(old?.turn ?? 0) + 1;
    const changesVisibility = JSON.stringify(visibilityOf(revised)) !== JSON.stringify(visibilityOf(edit));
    const unannounced = changesVisibility ? true : old?.unannounced;
    // Even the largest place that the limits allow deflates to one item.
    const item = { ...editKey(placePartition(id)), ...inlineText(JSON.stringify(revised)), unannounced };
    if (await putIfLater(table, item, turn)) {
      await finishPlaceEdit(table, { ...item, turn });
      return { place: layOver(id, imported, revised), acted: true };
    }
    await backOff(conflicts);
  }
  throw new StoreUnavailableError("Too many edits of this place are under way at once.");
}

export async function putPlace(table: Table, id: string, fields: PlaceEdit, now: number): Promise<Place> {
  const place = { ...emptyPlace(id), ...fields };
  const { id: _, ...everyField } = place;
  await editPlace(table, id, () => withFields({ fields: {}, created: true, at: now }, everyField, now));
  return place;
}

/** For imports: gives new values to those of the fields that the API has set. */
export async function correctPlace(table: Table, id: string, fields: PlaceEdit, now: number): Promise<void> {
  await editPlace(table, id, ({ edit }) => {
    const corrected = Object.entries(fields).filter(([field]) => edit && field in edit.fields);
    if (corrected.length === 0) return null;
    return withFields(edit, Object.fromEntries(corrected), now);
  });
}

export async function patchPlace(
  table: Table,
  id: string,
  fields: PlaceEdit,
  now: number,
): Promise<Place | null> {
  const { place } = await editPlace(table, id, ({ edit, exists }) =>
    exists ? withFields(edit, fields, now) : null,
  );
  return place;
}

export async function deletePlace(table: Table, id: string, now: number): Promise<boolean> {
  const { acted } = await editPlace(table, id, ({ exists }) =>
    exists ? { fields: {}, deleted: true, at: now } : null,
  );
  return acted;
}
