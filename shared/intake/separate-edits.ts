import { isDeepStrictEqual } from "node:util";
import type { Edit, EditOf } from "../domain/edit.ts";
import type { Changes, ListChange, PlaceChange, UserChange } from "./changes.ts";

/**
 * A backup's tables show the facts with the API's edits laid over them. Before it is stored, the edits are taken out
 * of the rows again, so that later files have the same effect on the restored city as on the original.
 * A value that someone has changed in an exported table replaces both the row's and the edit's.
 */

function editsById<Type extends Edit["type"]>(edits: readonly Edit[], type: Type): Map<string, EditOf<Type>> {
  const ofType = edits.filter((edit): edit is EditOf<Type> => edit.type === type);
  return new Map(ofType.map((edit) => [edit.id, edit]));
}

function importedPlace(row: PlaceChange, edit: EditOf<"place"> | undefined): PlaceChange {
  if (!edit) return row;
  const edited = new Map(Object.entries(edit.fields));
  const changedByHand = Object.fromEntries(
    Object.entries(row).filter(
      ([field, value]) => edited.has(field) && !isDeepStrictEqual(value, edited.get(field)),
    ),
  );
  edit.fields = { ...edit.fields, ...changedByHand };
  return { ...row, ...edit.imported, ...changedByHand };
}

function importedLists(rows: Iterable<ListChange>, edits: Edit[], places: ReadonlySet<string>): ListChange[] {
  const edited = editsById(edits, "list");
  const lists = new Map<string, ListChange>();
  for (const [id, { type, at, ...list }] of editsById(edits, "imported-list")) lists.set(id, list);
  for (const row of rows) {
    const edit = edited.get(row.id);
    const exported = (edit ?? lists.get(row.id))?.placeIds.filter((id) => places.has(id));
    if (isDeepStrictEqual(exported, row.placeIds)) continue;
    lists.set(row.id, row);
    if (edit) Object.assign(edit, row);
  }
  return [...lists.values()];
}

/** The table of visits includes the counts that merges brought, which come back as edits. */
function* withoutMergedCounts(users: Iterable<UserChange>, edits: readonly Edit[]): Generator<UserChange> {
  const counts = new Map<string, { placeId: string; count: number }[]>();
  for (const edit of edits) {
    if (edit.type !== "event" || !("count" in edit.event) || edit.event.time !== null) continue;
    if (!counts.get(edit.id)?.push(edit.event)) counts.set(edit.id, [edit.event]);
  }
  for (const user of users) {
    const visits = new Map(user.visits);
    for (const { placeId, count } of counts.get(user.id) ?? []) {
      const row = visits.get(placeId);
      if (row?.untimed) visits.set(placeId, { ...row, untimed: Math.max(0, row.untimed - count) });
    }
    yield { ...user, visits };
  }
}

/** An import that is no backup, or is separated already, comes back as it is. */
export function separateEdits(changes: Changes): Changes {
  if (changes.isSeparated || !changes.tables.has("edits")) return changes;
  // Copies, since values that were changed by hand are written into them.
  const edits = (changes.edits ?? []).map((edit) => ({ ...edit }));
  const placeEdits = editsById(edits, "place");
  const places = Array.from(changes.places(), (row) => importedPlace(row, placeEdits.get(row.id)));
  const lists = importedLists(changes.lists(), edits, new Set(places.map(({ id }) => id)));
  return {
    tables: changes.tables,
    counts: { ...changes.counts, lists: lists.length },
    places: () => places,
    lists: () => lists,
    users: () => withoutMergedCounts(changes.users(), edits),
    edits: edits.filter(({ type }) => type !== "imported-list"),
    isSeparated: true,
  };
}
