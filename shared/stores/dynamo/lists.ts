import { groupBy } from "../../domain/collections.ts";
import { UNDATED_IN_BACKUP } from "../../domain/edit.ts";
import type { PlaceList } from "../../domain/list.ts";
import type { ListChange } from "../../intake/changes.ts";
import { NoSuchUserError } from "../../ports/fact-store.ts";
import { getItem, getItems, type Item, putItem, type Table } from "./client.ts";
import {
  EDIT,
  editKey,
  IMPORTED,
  idIn,
  importedKey,
  listPartition,
  OWN_LIST,
  OWNS,
  TOMBSTONE,
  userKey,
  writtenAt,
} from "./layout.ts";
import {
  deleteRecord,
  isWhole,
  type PackedRecord,
  packRecord,
  parseRecord,
  readPartition,
  replaceUnlessRewritten,
  writeRecord,
} from "./records.ts";
import { packEdit as packUserEdit } from "./user-items.ts";
import { erasedAmong, readUser, writeUnlessErased } from "./users.ts";

/** A list as stored, by an import or by the API. */
export type ListRecord = Omit<PlaceList, "id">;

export function toListRecord({ placeIds, ownerId, size, collaborative }: ListRecord): ListRecord {
  return { placeIds, ownerId, size, collaborative };
}

/** The API's version of a list stands in whole for the imported one. It is `null` after a deletion. */
export function mergeList(id: string, items: readonly Item[]): PlaceList | null {
  const record = parseRecord<ListRecord>(items, items.some(({ sk }) => sk === EDIT) ? EDIT : IMPORTED);
  return record && { id, ...record };
}

const packEdit = (list: PlaceList, now: number, at = now): PackedRecord =>
  packRecord({ ...editKey(listPartition(list.id)), at }, JSON.stringify(toListRecord(list)), now);

export const deletionOf = (id: string, at: number): PackedRecord => ({
  head: { ...editKey(listPartition(id)), json: "null", at },
  chunks: [],
});

/** Removes each stored version of a list that an erased user owns. */
export async function removeErasedVersions(
  table: Table,
  { id, items }: { id: string; items: readonly Item[] },
  isErasedUser: (userId: string) => boolean,
): Promise<void> {
  const isTheirs = (list: ListRecord | null) =>
    typeof list?.ownerId === "string" && isErasedUser(list.ownerId);
  // Without a recorded deletion, a file that lacks the owner column would bring the list back as an editorial one.
  if (isTheirs(mergeList(id, items))) {
    const edit = items.find(({ sk }) => sk === EDIT);
    // The deletion is dated as the version that it removes, so that a backup's later version can replace it.
    await replaceUnlessRewritten(table, edit, deletionOf(id, edit ? writtenAt(edit) : UNDATED_IN_BACKUP));
  }
  const imported = items.find(({ sk }) => sk === IMPORTED);
  if (imported && isTheirs(parseRecord(items, IMPORTED))) await deleteRecord(table, imported);
}

export async function removeListOf(table: Table, id: string, erasedId: string): Promise<void> {
  const items = await readPartition(table, listPartition(id));
  await removeErasedVersions(table, { id, items }, (userId) => userId === erasedId);
}

/** The city's versions of those of these lists that the user owns. */
export async function listsOwnedBy(
  table: Table,
  ownerId: string,
  ids: readonly string[],
): Promise<PlaceList[]> {
  const keys = ids.map(listPartition).flatMap((pk) => [editKey(pk), importedKey(pk)]);
  const heads = groupBy(await getItems(table, keys), ({ pk }) => idIn(pk));
  const lists: PlaceList[] = [];
  for (const [id, items] of heads) {
    const list = mergeList(id, isWhole(items) ? items : await readPartition(table, listPartition(id)));
    if (list?.ownerId === ownerId) lists.push(list);
  }
  return lists;
}

/** A list of the city, with any change that its owner has made. */
export async function readList(table: Table, id: string): Promise<PlaceList | null> {
  const list = mergeList(id, await readPartition(table, listPartition(id)));
  if (!list?.ownerId) return list;
  const { ownerId } = list;
  const found = await getItems(table, [userKey(ownerId, TOMBSTONE), userKey(ownerId, OWN_LIST + id)]);
  if (found.length === 0) return list;
  // An import under way may have written the list after its owner's erasure, and then there is no profile.
  const owner = await readUser(table, ownerId);
  if (!owner || owner.deletedLists?.includes(id)) return null;
  return { ...list, placeIds: (owner.lists?.find((own) => own.id === id) ?? list).placeIds };
}

/** Stores the API's version of a list, and leaves any version of its owner's alone. */
export async function writeList(table: Table, list: PlaceList, now: number, at = now): Promise<void> {
  const { id, ownerId } = list;
  // The owner's pointer comes first, so that an erasure can find every list.
  if (ownerId !== null) await writeUnlessErased(table, ownerId, OWNS + id, (key) => putItem(table, key));
  await writeRecord(table, packEdit(list, now, at));
  if (ownerId === null || (await erasedAmong(table, [ownerId])).size === 0) return;
  await removeListOf(table, id, ownerId);
  throw new NoSuchUserError(ownerId, true);
}

/** An administrator's write replaces the owner's version of the list. A marker stays, for backups to carry. */
async function resetOwnVersion(table: Table, { id, ownerId }: PlaceList, now: number): Promise<void> {
  if (ownerId === null) return;
  const own = await getItem(table, userKey(ownerId, OWN_LIST + id));
  const marker = packUserEdit(ownerId, { type: "reset-own-list", listId: id }, now);
  if (own) await replaceUnlessRewritten(table, own, marker);
}

export async function putList(table: Table, list: PlaceList, now: number): Promise<void> {
  await writeList(table, list, now);
  await resetOwnVersion(table, list, now);
}

/** For imports: replaces the API's version, except in columns that the file lacks. A deletion stays. */
export async function correctList(table: Table, change: ListChange, now: number): Promise<void> {
  const items = await readPartition(table, listPartition(change.id));
  const edited = parseRecord<ListRecord>(items, EDIT);
  const head = items.find(({ sk }) => sk === EDIT);
  if (!edited) return;
  // The API's version outlasts `--replace lists`, so its new owner needs a pointer that does too.
  if (change.ownerId && change.ownerId !== edited.ownerId)
    await putItem(table, userKey(change.ownerId, OWNS + change.id));
  await replaceUnlessRewritten(table, head, packEdit({ ...edited, ...change }, now));
}

export async function deleteList(table: Table, id: string, now: number): Promise<boolean> {
  const list = await readList(table, id);
  if (!list) return false;
  await resetOwnVersion(table, list, now);
  await writeRecord(table, deletionOf(id, now));
  return true;
}
