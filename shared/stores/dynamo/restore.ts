import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../domain/collections.ts";
import {
  type Deletion,
  type Edit,
  type EditOf,
  timeOfEdit,
  UNDATED_IN_BACKUP,
  UNDATED_IN_TABLE,
  type UserEdit,
} from "../../domain/edit.ts";
import { isTimed } from "../../domain/event.ts";
import { HOME_LEVELS } from "../../domain/profile.ts";
import { deleteItems, getItem, type Item, putItems, type Table, updateItem } from "./client.ts";
import { unlessNoSuchUser } from "./copy-user.ts";
import { type Barred, eraseUser, readBarred } from "./erasure.ts";
import {
  BARRED_LISTS,
  BARRED_USERS,
  digestOf,
  EDIT,
  editKey,
  HOME,
  LIST,
  listPartition,
  placePartition,
  USER,
  userKey,
  userPartition,
  writtenAt,
} from "./layout.ts";
import { deletionOf, writeList } from "./lists.ts";
import { editPlace, type PlaceEditRecord } from "./places.ts";
import { parseRecord, readPartition, recordText, replaceUnlessRewritten } from "./records.ts";
import { inParallel } from "./retries.ts";
import { type Survey, surveyed } from "./survey.ts";
import { editIn, isErased, levelTime, packEdit } from "./user-items.ts";

/** Stores a backup's edits. Each replaces the city's edit of the same value, unless that one is later. */

export interface Restoring {
  table: Table;
  barred: Barred;
  survey: Survey;
  now(): number;
  beforeChange(): Promise<void>;
}

type BackedUpPlace = EditOf<"place" | "deleted-place">;

/** Whether the place exists is one value, and each field is another. */
export function laterPlaceEdit(stored: PlaceEditRecord | null, edit: BackedUpPlace): PlaceEditRecord {
  const at = timeOfEdit(edit);
  const isLater = !(stored?.created || stored?.deleted) || at >= (stored.at ?? UNDATED_IN_TABLE);
  if (edit.type === "deleted-place") return isLater || !stored ? { fields: {}, deleted: true, at } : stored;
  const creates = edit.created && isLater;
  if (stored?.deleted && !creates) return stored;

  const { deleted, ...later }: PlaceEditRecord = structuredClone(stored ?? { fields: {} });
  for (const [field, value] of Object.entries(edit.fields)) {
    const time = edit.times?.[field] ?? UNDATED_IN_BACKUP;
    if (field in later.fields && time < (later.times?.[field] ?? UNDATED_IN_TABLE)) continue;
    Reflect.set(later.fields, field, value);
    later.times = { ...later.times, [field]: time };
  }
  return creates ? { ...later, created: true, at } : later;
}

/** For comparing two edits. One from before format 3 has no times, while its backup gives `UNDATED_IN_TABLE`. */
const withTimes = ({ fields, created, deleted, at, times }: PlaceEditRecord) => [
  [created, deleted, at ?? UNDATED_IN_TABLE],
  new Map(
    Object.entries(fields).map(([field, value]) => [field, [value, times?.[field] ?? UNDATED_IN_TABLE]]),
  ),
];

async function restorePlace(edit: BackedUpPlace, { table, beforeChange }: Restoring): Promise<void> {
  function revise(stored: PlaceEditRecord | null): PlaceEditRecord | null {
    const later = laterPlaceEdit(stored, edit);
    return stored && isDeepStrictEqual(withTimes(later), withTimes(stored)) ? null : later;
  }
  if (revise(parseRecord(await readPartition(table, placePartition(edit.id)), EDIT))) await beforeChange();
  await editPlace(table, edit.id, (stored) => revise(stored.edit));
}

/** When the API last wrote or deleted a list, here or in the city of a backup. */
export function listChangedAt(id: string, items: readonly Item[], barred: Barred): number {
  const head = items.find(({ sk }) => sk === EDIT);
  return Math.max(head ? writtenAt(head) : -Infinity, barred.listDeletedAt(id) ?? -Infinity);
}

async function restoreList(edit: EditOf<"list">, { table, barred, now, beforeChange }: Restoring) {
  const { type, id, at = UNDATED_IN_BACKUP, ...list } = edit;
  const items = await readPartition(table, listPartition(id));
  if (at < listChangedAt(id, items, barred)) return;
  const head = items.find(({ sk }) => sk === EDIT);
  if (head && at === writtenAt(head) && isDeepStrictEqual(parseRecord(items, EDIT), list)) return;
  await beforeChange();
  await writeList(table, { id, ...list }, now(), at).catch(unlessNoSuchUser);
}

/** A deletion of visits or tips has an item of its own, so it is compared with the events at its place. */
function deletionTest(edits: readonly UserEdit[], alreadyKnown: readonly UserEdit[]) {
  const untils = (all: readonly UserEdit[]) => {
    const deletions = all.filter((edit): edit is Deletion => edit.type === "deletion" && isTimed(edit.kind));
    return new Map(deletions.map(({ kind, placeId, until }) => [`${kind} ${placeId}`, until]));
  };
  const [deleted, known] = [untils(edits), untils(alreadyKnown)];
  return function isDeleted(edit: UserEdit): boolean {
    if (edit.type !== "event") return false;
    const key = `${edit.kind} ${edit.event.placeId}`;
    const until = deleted.get(key) ?? -Infinity;
    return until > (known.get(key) ?? -Infinity) && until >= timeOfEdit(edit);
  };
}

/** Compares a backup's edits of a user with the stored ones. The home is left out, as its levels have their own times. */
export function compareEdits(id: string, items: readonly Item[], edits: readonly UserEdit[]) {
  const stored = new Map(items.map((item) => [item.sk, { item, edit: editIn(item, items) }]));
  const storedEdits = [...stored.values()].flatMap(({ edit }) => edit ?? []);
  const [isDeletedHere, isDeletedThere] = [
    deletionTest(storedEdits, edits),
    deletionTest(edits, storedEdits),
  ];
  const newer = new Map<string, { edit: UserEdit; replaces?: Item }>();
  const older: UserEdit[] = [];
  const repeated = new Set<string>();
  for (const given of edits.filter(({ type }) => type !== "home")) {
    const edit = { ...given, at: timeOfEdit(given) };
    const { head, chunks } = packEdit(id, edit, 0);
    const own = stored.get(head.sk);
    const storedAt = own ? writtenAt(own.item) : -Infinity;
    const isSame = isDeepStrictEqual({ ...own?.edit, at: 0 }, { ...editIn(head, [head, ...chunks]), at: 0 });
    if (isSame && edit.at <= storedAt) repeated.add(head.sk);
    else if (edit.at < storedAt || isDeletedHere(edit)) older.push(edit);
    else newer.set(head.sk, { edit, replaces: own?.item });
  }
  const deleted = [...stored].flatMap(([sk, { item, edit }]) =>
    edit && !repeated.has(sk) && !newer.has(sk) && isDeletedThere(edit) ? item : [],
  );
  return { newer, older, deleted };
}

async function restoreHome(id: string, items: readonly Item[], edit: UserEdit, restoring: Restoring) {
  if (edit.type !== "home") return;
  const { table, beforeChange } = restoring;
  const stored = items.find(({ sk }) => sk === HOME);
  // Even without a level, the item says that the API has created the user.
  if (!stored) await updateItem(table, userKey(id, HOME), {});
  for (const level of HOME_LEVELS) {
    const [name, at = UNDATED_IN_BACKUP] = [edit.home[level], edit.times?.[level]];
    const storedAt =
      stored?.[level] === undefined ? -Infinity : Number(stored[levelTime(level)] ?? UNDATED_IN_TABLE);
    if (name === undefined || at < storedAt || (at === storedAt && name === stored?.[level])) continue;
    await beforeChange();
    await updateItem(table, userKey(id, HOME), {
      update: `SET #${level} = :name, #${levelTime(level)} = :at`,
      condition: `attribute_not_exists(#${levelTime(level)}) OR #${levelTime(level)} <= :at`,
      values: { name, at },
    });
  }
}

async function restoreUser(id: string, edits: UserEdit[], restoring: Restoring): Promise<void> {
  const { table, barred, now, beforeChange } = restoring;
  const items = await readPartition(table, userPartition(id));
  if (barred.isBarredUser(id) || isErased(items)) return;
  for (const edit of edits) await restoreHome(id, items, edit, restoring);
  const living = edits.filter((edit) => edit.type !== "friendship" || !barred.isBarredUser(edit.friendId));
  const { newer, deleted } = compareEdits(id, items, living);
  if (newer.size + deleted.length === 0) return;
  await beforeChange();
  // Deleted events go first. If their deletion were stored and this was then cut short, a retry would keep them.
  await deleteItems(table, deleted);
  const writes = [...newer.values()];
  // Visits and tips are many, and each has a key of its own, so they go in batches without a condition.
  const isBatched = ({ edit }: { edit: UserEdit }) => edit.type === "event" && isTimed(edit.kind);
  await putItems(
    table,
    writes.filter(isBatched).map(({ edit }) => packEdit(id, edit, now()).head),
  );
  await inParallel(
    writes.filter((write) => !isBatched(write)),
    ({ edit, replaces }) => replaceUnlessRewritten(table, replaces, packEdit(id, edit, now())),
  );
}

const NOT_OF_A_USER = new Set<Edit["type"]>([
  ...(["place", "deleted-place", "list", "imported-list"] as const),
  ...(["deleted-list", "erased-user", "dormant-event"] as const),
]);

export function editsByUser(edits: readonly Edit[] = []): Map<string, UserEdit[]> {
  const ofUsers = edits.filter((edit): edit is Edit & UserEdit => !NOT_OF_A_USER.has(edit.type));
  return groupBy(ofUsers, ({ id }) => id);
}

/** One step for each place, list and user that the backup has edits of. */
export function restoringSteps(edits: readonly Edit[], restoring: Restoring): (() => Promise<void>)[] {
  const steps = edits.flatMap((edit) => {
    if (edit.type === "place" || edit.type === "deleted-place") return () => restorePlace(edit, restoring);
    return edit.type === "list" ? () => restoreList(edit, restoring) : [];
  });
  for (const [id, own] of editsByUser(edits)) steps.push(() => restoreUser(id, own, restoring));
  return steps;
}

/** The ids that the edits of one type name. Those of erased users and deleted lists are digests. */
export const idsIn = (edits: readonly Edit[], type: Edit["type"]): Set<string> =>
  new Set(edits.flatMap((edit) => (edit.type === type ? edit.id : [])));

/** Adds a backup's erased users and deleted lists to the city's own, and gives them all. */
export async function addBarred(table: Table, edits: readonly Edit[]): Promise<Barred> {
  const barred = await readBarred(table);
  const users = [...idsIn(edits, "erased-user")].filter((digest) => !barred.users.has(digest));
  const lists = new Map<string, number>();
  for (const edit of edits) {
    const knownAt = lists.get(edit.id) ?? barred.lists.get(edit.id) ?? -Infinity;
    if (edit.type === "deleted-list" && timeOfEdit(edit) > knownAt) lists.set(edit.id, timeOfEdit(edit));
  }
  if (users.length + lists.size === 0) return barred;
  await putItems(table, [
    ...users.map((sk) => ({ pk: BARRED_USERS, sk })),
    ...Array.from(lists, ([sk, at]) => ({ pk: BARRED_LISTS, sk, at })),
  ]);
  return readBarred(table);
}

/** A backup names a deleted list only by its digest. It is marked as deleted once the city or a file gives its id. */
export async function deleteBarredLists(
  importedIds: Iterable<string>,
  edits: readonly Edit[],
  { table, barred, survey, beforeChange }: Restoring,
): Promise<void> {
  const deletedThere = idsIn(edits, "deleted-list");
  const storedIds = deletedThere.size > 0 ? Array.from(surveyed(survey, LIST), ([id]) => id) : [];
  const writtenThere = new Map(
    edits.flatMap((edit) => (edit.type === "list" ? [[edit.id, timeOfEdit(edit)]] : [])),
  );
  await inParallel([...new Set([...importedIds, ...storedIds])], async (id) => {
    const at = barred.listDeletedAt(id);
    if (at === undefined || at <= (writtenThere.get(id) ?? -Infinity)) return;
    const head = await getItem(table, editKey(listPartition(id)));
    if (
      head &&
      (!deletedThere.has(digestOf(id)) || at < writtenAt(head) || recordText([head], EDIT) === "null")
    )
      return;
    await beforeChange();
    await replaceUnlessRewritten(table, head ?? undefined, deletionOf(id, at));
  });
}

/** Erases the city's users whom a backup names as erased. Call it last: the backup may give their lists to others. */
export async function eraseBarredUsers(
  edits: readonly Edit[],
  { table, survey, now, beforeChange }: Restoring,
) {
  const erased = idsIn(edits, "erased-user");
  for (const [id, items] of erased.size > 0 ? surveyed(survey, USER) : []) {
    if (isErased(items) || !erased.has(digestOf(id))) continue;
    await beforeChange();
    await eraseUser(table, id, now).catch(unlessNoSuchUser);
  }
}
