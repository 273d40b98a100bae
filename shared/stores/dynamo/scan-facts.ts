import type { Edit, EditedFact } from "../../domain/edit.ts";
import { eventsOf, timeOf } from "../../domain/event.ts";
import type { Fact } from "../../domain/fact.ts";
import { isGuestId, isIdleGuest } from "../../domain/guest.ts";
import type { PlaceList } from "../../domain/list.ts";
import type { Place } from "../../domain/place.ts";
import { isPrivateHome } from "../../domain/private-homes.ts";
import type { Profile } from "../../domain/profile.ts";
import type { PlaceEdit } from "../../ports/fact-store.ts";
import { barredEdits, listEdits, placeEdits } from "./backup.ts";
import { deleteItems, putItem, queryItems, type Table, updateItem } from "./client.ts";
import { type Barred, readBarred } from "./erasure.ts";
import { deleteGuest } from "./guests.ts";
import { reviseImportedHidden } from "./hidden-places.ts";
import {
  EDIT,
  FRIEND,
  GUEST,
  HIDDEN,
  HOME,
  IMPORTED,
  idIn,
  importedKey,
  LIST,
  PLACE,
  USER,
} from "./layout.ts";
import { mergeList, removeErasedVersions } from "./lists.ts";
import { finishPlaceEdit, layOver } from "./places.ts";
import { deleteOrphanChunks, packRecord, parseRecord, readPartition, writeRecord } from "./records.ts";
import { type Partition, scanPartitions } from "./scan.ts";
import {
  editIn,
  editsIn,
  isErased,
  packEdit,
  profileIn,
  withoutTombstone,
  withPrefix,
} from "./user-items.ts";
import { fromUserRecord, toUserRecord, type UserRecord } from "./user-record.ts";

/**
 * The scan reads every item anyway, so it also cleans up after writes that were cut short or overlapped an erasure.
 * Cleaning up changes no fact, so two scans in a row give the same result.
 */

interface Scan {
  table: Table;
  now(): number;
  barred: Barred;
  /** Users whose erasure or merge is under way, and still needs their items. */
  unfinished: ReadonlySet<string>;
  /** Whether each imported place is closed, and whether it is a private home, by its import. */
  importedPlaces: Map<string, { isClosed: boolean; isHome: boolean }>;
}

/** Far more than two servers' clocks can differ by. */
const CLOCK_SLACK_MS = 24 * 60 * 60 * 1000;

async function forgetErasedFriends({ table, barred, now }: Scan, { pk, items }: Partition): Promise<void> {
  const record = parseRecord<UserRecord>(items, IMPORTED);
  if (record?.friends?.some(barred.isBarredUser)) {
    const friends = record.friends.filter((friend) => !barred.isBarredUser(friend));
    const revised = toUserRecord(fromUserRecord(idIn(pk), { ...record, friends }), record.lists);
    await writeRecord(table, packRecord(importedKey(pk), JSON.stringify(revised), now()));
  }
  const ends = withPrefix(items, FRIEND).filter(({ sk }) => barred.isBarredUser(idIn(sk)));
  if (ends.length === 0) return;
  // The user must go on existing without these items.
  await updateItem(table, { pk, sk: HOME }, {});
  await deleteItems(table, ends);
}

/**
 * In format 1, deleting a visit dated in the future hid every imported visit up to that date. This rewrites such a
 * deletion to hide only the future events that it removed.
 */
async function narrowFutureDeletions({ table, now }: Scan, { pk, items }: Partition): Promise<void> {
  for (const item of items) {
    const edit = Number(item.until) > now() + CLOCK_SLACK_MS ? editIn(item, items) : null;
    if (edit?.type !== "deletion") continue;
    const imported = fromUserRecord(idIn(pk), parseRecord(await readPartition(table, pk), IMPORTED) ?? {});
    const times = eventsOf(edit.kind, imported).flatMap(
      (event) => (event.placeId === edit.placeId && timeOf(event)) || [],
    );
    const until = now();
    const later = [...new Set([...times, edit.until, ...edit.later])].filter(
      (time) => time > until && (time <= edit.until || edit.later.includes(time)),
    );
    const { head } = packEdit(idIn(pk), { ...edit, until, later }, until);
    await putItem(table, head, { condition: "#until = :until", values: item });
  }
}

/** Reads the guest again first, since they may have come back after the scan read them. */
async function deleteGuestIfIdle({ table, now, unfinished }: Scan, { pk, items }: Partition): Promise<void> {
  const isIdle = (all: Partition["items"]) => {
    const activeAt = all.find(({ sk }) => sk === GUEST)?.activeAt;
    return isIdleGuest(typeof activeAt === "number" ? activeAt : undefined, now());
  };
  if (unfinished.has(idIn(pk)) || !isIdle(items)) return;
  const latest = await queryItems(table, pk);
  if (isIdle(latest) && !isErased(latest)) await deleteGuest(table, latest, now);
}

async function scannedUser(scan: Scan, partition: Partition): Promise<Profile | null> {
  const { table, barred, unfinished } = scan;
  const { pk, items } = partition;
  const id = idIn(pk);
  if (isGuestId(id)) {
    await deleteGuestIfIdle(scan, partition);
    return null;
  }
  if (barred.isBarredUser(id)) {
    // After a finished erasure, this scan meets the friends and the lists itself.
    if (!unfinished.has(id)) await deleteItems(table, withoutTombstone(items));
    return null;
  }
  const profile = profileIn(id, items);
  if (!profile) return null;
  await narrowFutureDeletions(scan, partition);
  const friends = profile.friends.filter((friend) => !barred.isBarredUser(friend));
  if (friends.length < profile.friends.length || withPrefix(items, FRIEND).length > 0) {
    await forgetErasedFriends(scan, partition);
  }
  return { ...profile, friends };
}

async function scannedList({ table, barred }: Scan, { pk, items }: Partition): Promise<PlaceList | null> {
  const id = idIn(pk);
  await removeErasedVersions(table, { id, items }, barred.isBarredUser);
  const list = mergeList(id, items);
  return list?.ownerId && barred.isBarredUser(list.ownerId) ? null : list;
}

async function scannedPlace(
  { table, importedPlaces }: Scan,
  { pk, items }: Partition,
): Promise<Place | null> {
  const imported = parseRecord<PlaceEdit>(items, IMPORTED);
  if (imported)
    importedPlaces.set(idIn(pk), { isClosed: imported.closed === true, isHome: isPrivateHome(imported) });
  const edit = items.find(({ sk }) => sk === EDIT);
  if (edit) await finishPlaceEdit(table, edit);
  return layOver(idIn(pk), imported, parseRecord(items, EDIT));
}

/** An import that was given up half way has changed places without getting as far as the hidden ones. */
function matchHiddenPlaces({ table, now, importedPlaces }: Scan): Promise<void> {
  return reviseImportedHidden(table, now(), ({ closed, removed, homes }) => {
    closed.clear();
    homes.clear();
    for (const [id, { isClosed, isHome }] of importedPlaces) {
      removed.delete(id);
      if (isClosed) closed.add(id);
      if (isHome) homes.add(id);
    }
  });
}

export async function* scanTable(
  table: Table,
  now: () => number,
  withEdits: boolean,
): AsyncGenerator<EditedFact> {
  const barred = await readBarred(table);
  const unfinished = new Set(barred.erasures.filter(({ done }) => !done).map(({ userId }) => userId));
  const scan: Scan = { table, now, barred, unfinished, importedPlaces: new Map() };
  const isLiving = (edit: Edit) =>
    !(edit.type === "friendship" && barred.isBarredUser(edit.friendId)) &&
    !("ownerId" in edit && edit.ownerId !== null && barred.isBarredUser(edit.ownerId));
  const scanned = (fact: Fact | null, edits: () => Edit[]) => ({
    fact,
    edits: withEdits ? edits().filter(isLiving) : [],
  });
  yield scanned(null, () => barredEdits(barred));

  // Owned lists wait for the end, when it is known which of them their owners have changed or deleted.
  const ownedLists = new Map<string, EditedFact>();
  const ownVersions: string[] = [];
  const ownerKey = (ownerId: string, listId: string) => JSON.stringify([ownerId, listId]);

  for await (const partition of scanPartitions(table)) {
    const { pk, items } = partition;
    const id = idIn(pk);
    if (pk.startsWith(PLACE)) {
      const place = await scannedPlace(scan, partition);
      yield scanned(place && { kind: "place", place }, () => placeEdits(id, items));
    } else if (pk.startsWith(LIST)) {
      const list = await scannedList(scan, partition);
      const found = scanned(list && { kind: "list", list }, () => listEdits(id, items));
      if (list?.ownerId) ownedLists.set(ownerKey(list.ownerId, id), found);
      else yield found;
    } else if (pk.startsWith(USER)) {
      const profile = await scannedUser(scan, partition);
      if (!profile) continue;
      const listIds = [...(profile.lists ?? []).map((list) => list.id), ...(profile.deletedLists ?? [])];
      for (const listId of listIds) ownVersions.push(ownerKey(id, listId));
      yield scanned({ kind: "user", profile }, () => editsIn(items).map((edit) => ({ id, ...edit })));
    } else if (pk !== HIDDEN) {
      continue;
    }
    await deleteOrphanChunks(table, items, now());
  }
  for (const key of ownVersions) {
    const { fact, edits = [] } = ownedLists.get(key) ?? {};
    if (fact?.kind !== "list") continue;
    // The owner's version is the fact, but a backup needs the city's list too.
    ownedLists.set(
      key,
      scanned(null, () => (edits.length > 0 ? edits : [{ type: "imported-list", ...fact.list }])),
    );
  }
  yield* ownedLists.values();
  await matchHiddenPlaces(scan);
}
