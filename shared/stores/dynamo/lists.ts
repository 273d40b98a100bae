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

const packEdit = (list: PlaceList, now: number): PackedRecord =>
  packRecord(editKey(listPartition(list.id)), JSON.stringify(toListRecord(list)), now);

const deletionOf = (id: string): PackedRecord => ({
  head: { ...editKey(listPartition(id)), json: "null" },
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
    await replaceUnlessRewritten(table, edit, deletionOf(id));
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
  const heads = new Map(ids.map((id): [string, Item[]] => [id, []]));
  for (const head of await getItems(table, keys)) heads.get(idIn(head.pk))?.push(head);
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
  const own = (await readUser(table, ownerId))?.lists?.find((other) => other.id === id);
  return own ? { ...list, placeIds: own.placeIds } : null;
}

/** Stores the API's version of a list, and leaves any version of its owner's alone. */
export async function writeList(table: Table, list: PlaceList, now: number): Promise<void> {
  const { id, ownerId } = list;
  // The owner's pointer comes first, so that an erasure can find every list.
  if (ownerId !== null) await writeUnlessErased(table, ownerId, OWNS + id, (key) => putItem(table, key));
  await writeRecord(table, packEdit(list, now));
  if (ownerId === null || (await erasedAmong(table, [ownerId])).size === 0) return;
  await removeListOf(table, id, ownerId);
  throw new NoSuchUserError(ownerId, true);
}

/** The owner's version would go on standing in for what an administrator has written since. */
async function dropOwnVersion(table: Table, { id, ownerId }: PlaceList): Promise<void> {
  const own = ownerId === null ? null : await getItem(table, userKey(ownerId, OWN_LIST + id));
  if (own) await deleteRecord(table, own);
}

export async function putList(table: Table, list: PlaceList, now: number): Promise<void> {
  await writeList(table, list, now);
  await dropOwnVersion(table, list);
}

/** For imports: replaces the API's version, but for the columns that the file lacks. A deletion stays. */
export async function correctList(table: Table, change: ListChange, now: number): Promise<void> {
  const items = await readPartition(table, listPartition(change.id));
  const edited = parseRecord<ListRecord>(items, EDIT);
  const head = items.find(({ sk }) => sk === EDIT);
  if (edited) await replaceUnlessRewritten(table, head, packEdit({ ...edited, ...change }, now));
}

export async function deleteList(table: Table, id: string): Promise<boolean> {
  const list = await readList(table, id);
  if (!list) return false;
  await dropOwnVersion(table, list);
  await writeRecord(table, deletionOf(id));
  return true;
}

/** Records a deletion that a backup carried, unless the API has written the list here. */
export function markDeleted(table: Table, id: string): Promise<boolean> {
  return replaceUnlessRewritten(table, undefined, deletionOf(id));
}
