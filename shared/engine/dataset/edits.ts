import type { PlaceList } from "../../domain/list.ts";
import type { Place } from "../../domain/place.ts";
import { columnCounts, filterEntries } from "../../math/sparse.ts";
import { listColumns, numbering, type Snapshot, sourceColumns } from "./builder.ts";
import { type Activity, gatherInteractions } from "./city.ts";
import { placeAt, placeColumns } from "./place-columns.ts";
import { byId, type Strings, stringAt, stringCount } from "./strings.ts";

/** What some places and lists are now, by id. Null for one that has been deleted. */
export interface Edits {
  places: ReadonlyMap<string, Place | null>;
  lists: ReadonlyMap<string, PlaceList | null>;
}

const unpacked = (strings: Strings): string[] =>
  Array.from({ length: stringCount(strings) }, (_, i) => stringAt(strings, i));

function editedRows<Row extends { id: string }>(rows: Row[], edits: ReadonlyMap<string, Row | null>): Row[] {
  const edited = [...edits.values()].filter((row) => row !== null);
  return [...rows.filter(({ id }) => !edits.has(id)), ...edited].sort(byId);
}

/**
 * The snapshot that the edited facts would give. Null where that takes facts which a snapshot lacks: the visits of a
 * place that has come back, or the owner of a list.
 */
export function withEdits(before: Snapshot, edits: Edits): Snapshot | null {
  const missingIds = unpacked(before.source.missingPlaceIds);
  const oldLists = unpacked(before.source.lists).map((json): PlaceList => JSON.parse(json));
  const touchedLists = [...oldLists.filter(({ id }) => edits.lists.has(id)), ...edits.lists.values()];
  if (missingIds.some((id) => edits.places.get(id)) || touchedLists.some((list) => list?.ownerId))
    return null;

  const oldIds = unpacked(before.places.ids);
  const oldPlaces = oldIds.map((_, place) => placeAt(before.places, place));
  const places = editedRows(oldPlaces, edits.places);
  const placeNumbers = numbering(places.map(({ id }) => id));
  const newNumbers = Int32Array.from(oldIds, (id) => placeNumbers.get(id) ?? -1);
  const visitors = columnCounts(before.activity, oldIds.length);
  missingIds.push(...oldIds.filter((_, place) => newNumbers[place] < 0 && visitors[place] > 0));
  // Users' own lists have no id, and come last.
  const cityLists = oldLists.filter(({ id }) => id !== "");
  const lists = [...editedRows(cityLists, edits.lists), ...oldLists.slice(cityLists.length)];
  return {
    places: placeColumns(places),
    users: before.users,
    activity: renumbered(before.activity, newNumbers),
    lists: listColumns(lists, placeNumbers, numbering(unpacked(before.users.ids))),
    source: sourceColumns(lists, missingIds),
  };
}

/** The new numbers keep the places' order, so each row stays ascending. */
function renumbered(activity: Activity, newNumbers: Int32Array): Activity {
  const { offsets, columns, entries } = filterEntries(activity, (_user, place) => newNumbers[place] >= 0);
  const { visits, ratings, tipLevels, times } = gatherInteractions(activity, entries);
  return {
    offsets,
    columns: columns.map((place) => newNumbers[place]),
    visits,
    ratings: ratings?.some(Boolean) ? ratings : null,
    tipLevels: tipLevels?.some(Boolean) ? tipLevels : null,
    times: times?.columns.length ? times : null,
  };
}
