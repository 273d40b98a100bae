import { isDeepStrictEqual } from "node:util";
import type { Edit, EditOf, UserEdit } from "../../domain/edit.ts";
import { isTimed } from "../../domain/event.ts";
import { emptyPlace } from "../../domain/place.ts";
import type { Changes, ListChange, PlaceChange, UserChange } from "../../intake/changes.ts";
import { NoSuchUserError } from "../../ports/fact-store.ts";
import { getItem, type Item, putItems, type Table } from "./client.ts";
import { type Barred, eraseUser, readBarred } from "./erasure.ts";
import {
  BARRED_LISTS,
  BARRED_USERS,
  digestOf,
  EDIT,
  editKey,
  IMPORTED,
  idIn,
  LIST,
  listPartition,
  placePartition,
  USER,
  userPartition,
} from "./layout.ts";
import { type ListRecord, markDeleted, toListRecord, writeList } from "./lists.ts";
import type { PlaceEditRecord } from "./places.ts";
import { editPlace } from "./places.ts";
import { parseRecord, readPartition, replaceUnlessRewritten } from "./records.ts";
import { inParallel } from "./retries.ts";
import { scanPartitions } from "./scan.ts";
import { editsIn, editsOfKind, isErased, packEdit } from "./user-items.ts";

/**
 * An export's tables show the facts with the API's edits laid over them. Its edits let an import take the two apart
 * again, so that later files have the same effect on the new city as on the old. What the API has written in the
 * importing city always stays, so an old backup undoes nothing there.
 */

export function barredEdits({ erasures, users, lists }: Barred): Edit[] {
  const erased = new Set([
    ...users,
    ...erasures.filter(({ done }) => done).map(({ userId }) => digestOf(userId)),
  ]);
  return [
    ...[...erased].map((id): Edit => ({ type: "erased-user", id })),
    ...[...lists].map((id): Edit => ({ type: "deleted-list", id })),
  ];
}

export function placeEdits(id: string, items: readonly Item[]): Edit[] {
  const edit = parseRecord<PlaceEditRecord>(items, EDIT);
  if (!edit) return [];
  if (edit.deleted) return [{ type: "deleted-place", id }];
  const before = Object.entries({ ...emptyPlace(id), ...parseRecord<object>(items, IMPORTED) });
  const imported = Object.fromEntries(before.filter(([field]) => field in edit.fields));
  return [{ type: "place", id, fields: edit.fields, imported, created: edit.created }];
}

export function listEdits(id: string, items: readonly Item[]): Edit[] {
  if (!items.some(({ sk }) => sk === EDIT)) return [];
  const [edited, imported] = [EDIT, IMPORTED].map((sk) => parseRecord<ListRecord>(items, sk));
  if (!edited) return [{ type: "deleted-list", id: digestOf(id) }];
  const edit: Edit = { type: "list", id, ...edited };
  return imported ? [edit, { type: "imported-list", id, ...imported }] : [edit];
}

/** A value that was changed in the export's table since it was written counts as a file's, and corrects the edit. */
function takePlaceApart(row: PlaceChange, edit: EditOf<"place">): [PlaceChange, EditOf<"place">] {
  const edited = new Map(Object.entries(edit.fields));
  const changed = Object.fromEntries(
    Object.entries(row).filter(
      ([field, value]) => edited.has(field) && !isDeepStrictEqual(value, edited.get(field)),
    ),
  );
  return [
    { ...row, ...edit.imported, ...changed },
    { ...edit, fields: { ...edit.fields, ...changed } },
  ];
}

/** The table of visits includes the counts that merges brought, which come back as edits. */
function withoutMovedCounts(change: UserChange, edits: readonly UserEdit[] = []): UserChange {
  const counts = editsOfKind("visits", edits).posted.filter(({ time }) => time === null);
  if (counts.length === 0) return change;
  const visits = new Map(change.visits);
  for (const { placeId, count } of counts) {
    const row = visits.get(placeId);
    if (row?.untimed) visits.set(placeId, { ...row, untimed: Math.max(0, row.untimed - count) });
  }
  return { ...change, visits };
}

/** Puts one place's, list's or user's edits back. */
export type Restoration = (context: RestoreContext) => Promise<void>;

interface RestoreContext {
  table: Table;
  barred: Barred;
  now: number;
  beforeChange(): Promise<void>;
}

async function restorePlace(
  edit: EditOf<"place" | "deleted-place">,
  { table, beforeChange }: RestoreContext,
) {
  const revise = (own: PlaceEditRecord | null): PlaceEditRecord | null => {
    if (own?.created || own?.deleted) return null;
    if (edit.type === "deleted-place") return { fields: {}, deleted: true };
    const restored = {
      fields: { ...edit.fields, ...own?.fields },
      ...(edit.created && { created: edit.created }),
    };
    return isDeepStrictEqual(restored, own) ? null : restored;
  };
  if (revise(parseRecord(await readPartition(table, placePartition(edit.id)), EDIT))) await beforeChange();
  await editPlace(table, edit.id, (stored) => revise(stored.edit));
}

async function restoreList(list: EditOf<"list">, { table, now, beforeChange }: RestoreContext) {
  if (await getItem(table, editKey(listPartition(list.id)))) return;
  await beforeChange();
  await writeList(table, list, now).catch((error) => {
    if (!(error instanceof NoSuchUserError)) throw error;
  });
}

async function restoreUser(
  id: string,
  edits: UserEdit[],
  { table, barred, now, beforeChange }: RestoreContext,
) {
  const items = await readPartition(table, userPartition(id));
  if (barred.isBarredUser(id) || isErased(items)) return;
  const deletionKey = (kind: string, placeId: string) => `${kind} ${placeId}`;
  const deletedAt = (all: UserEdit[]) =>
    new Map(
      all.flatMap((edit) =>
        edit.type === "deletion" ? [[deletionKey(edit.kind, edit.placeId), edit.until]] : [],
      ),
    );
  const [here, there] = [deletedAt(editsIn(items)), deletedAt(edits)];
  const stored = new Set(items.map(({ sk }) => sk));

  const missing = edits.flatMap((edit) => {
    if (edit.type === "friendship" && barred.isBarredUser(edit.friendId)) return [];
    const key = edit.type === "event" ? deletionKey(edit.kind, edit.event.placeId) : "";
    const wasDeletedSince = (here.get(key) ?? -Infinity) > (there.get(key) ?? -Infinity);
    const record = packEdit(id, edit, now);
    // No later write can be lost by storing a timed event, so these go in batches.
    const isBulk = edit.type === "event" && isTimed(edit.kind);
    return wasDeletedSince || stored.has(record.head.sk)
      ? []
      : [[record.head.sk, { record, isBulk }] as const];
  });
  if (missing.length === 0) return;
  await beforeChange();
  const distinct = [...new Map(missing).values()];
  await putItems(
    table,
    distinct.flatMap(({ record, isBulk }) => (isBulk ? record.head : [])),
  );
  const others = distinct.filter(({ isBulk }) => !isBulk);
  await inParallel(others, ({ record }) => replaceUnlessRewritten(table, undefined, record));
}

/** Splits a backup into what files had said and the edits to lay over it. Other imports come out as they are. */
export function takeApart(changes: Changes): { imported: Changes; restorations: Restoration[] } {
  if (!changes.edits?.length) return { imported: changes, restorations: [] };
  const places = new Map<string, EditOf<"place" | "deleted-place">>();
  const lists = new Map<string, EditOf<"list">>();
  const importedLists = new Map<string, ListChange>();
  const users = new Map<string, UserEdit[]>();
  for (const edit of changes.edits) {
    if (edit.type === "erased-user" || edit.type === "deleted-list" || edit.type === "dormant-event")
      continue;
    if (edit.type === "place" || edit.type === "deleted-place") places.set(edit.id, edit);
    else if (edit.type === "list") lists.set(edit.id, edit);
    else if (edit.type === "imported-list")
      importedLists.set(edit.id, { id: edit.id, ...toListRecord(edit) });
    else if (!users.get(edit.id)?.push(edit)) users.set(edit.id, [edit]);
  }

  const placeRows = Array.from(changes.places(), (row) => {
    const edit = places.get(row.id);
    if (edit?.type !== "place") return row;
    const [imported, corrected] = takePlaceApart(row, edit);
    places.set(row.id, corrected);
    return imported;
  });
  const exported = new Set(placeRows.map(({ id }) => id));
  const listRows = [...changes.lists()].flatMap((row) => {
    const shown = (lists.get(row.id) ?? importedLists.get(row.id))?.placeIds.filter((id) => exported.has(id));
    if (isDeepStrictEqual(shown, row.placeIds)) return importedLists.get(row.id) ?? [];
    // The list has no edit, or was changed in the export's table, and then it counts as a file's.
    lists.delete(row.id);
    return row;
  });

  const imported: Changes = {
    tables: changes.tables,
    counts: { ...changes.counts, lists: listRows.length },
    places: () => placeRows,
    lists: () => listRows,
    *users() {
      for (const change of changes.users()) yield withoutMovedCounts(change, users.get(change.id));
    },
  };
  const restorations = [
    ...Array.from(
      places.values(),
      (edit): Restoration =>
        (context) =>
          restorePlace(edit, context),
    ),
    ...Array.from(
      lists.values(),
      (edit): Restoration =>
        (context) =>
          restoreList(edit, context),
    ),
    ...Array.from(
      users,
      ([id, edits]): Restoration =>
        (context) =>
          restoreUser(id, edits, context),
    ),
  ];
  return { imported, restorations };
}

/** Takes on a backup's erasures and deletions of lists, which also remove whatever this city has under those ids. */
export async function adoptBarred(
  table: Table,
  { edits = [] }: Changes,
  now: () => number,
  beforeChange: () => Promise<void>,
): Promise<Barred> {
  const barred = await readBarred(table);
  const fresh = (type: Edit["type"], known: ReadonlySet<string>) =>
    new Set(edits.filter((edit) => edit.type === type && !known.has(edit.id)).map(({ id }) => id));
  const [users, lists] = [fresh("erased-user", barred.users), fresh("deleted-list", barred.lists)];
  if (users.size + lists.size === 0) return barred;

  for await (const { pk, items } of scanPartitions(table)) {
    const id = idIn(pk);
    if (pk.startsWith(USER) && !isErased(items) && users.has(digestOf(id))) {
      await beforeChange();
      await eraseUser(table, id, now).catch((error) => {
        if (!(error instanceof NoSuchUserError)) throw error;
      });
    } else if (pk.startsWith(LIST) && items.every(({ sk }) => sk !== EDIT) && lists.has(digestOf(id))) {
      await beforeChange();
      await markDeleted(table, id);
    }
  }
  // Last, so that a second attempt still takes them for new.
  const marks = (pk: string, digests: Set<string>) => [...digests].map((sk) => ({ pk, sk }));
  await putItems(table, [...marks(BARRED_USERS, users), ...marks(BARRED_LISTS, lists)]);
  return readBarred(table);
}
