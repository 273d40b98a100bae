import type { Deletion, UserEdit } from "../../domain/edit.ts";
import { type EventKind, eventsOf, isTimed, timeOf } from "../../domain/event.ts";
import { isGuestId } from "../../domain/guest.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import { HOME_LEVELS, type HomeEdit, type Profile } from "../../domain/profile.ts";
import { compareIds } from "../../engine/dataset/strings.ts";
import { type Account, NoSuchUserError } from "../../ports/fact-store.ts";
import { Problem, StoreUnavailableError } from "../../ports/problem.ts";
import {
  deleteItem,
  deleteItems,
  getItem,
  getItems,
  type Item,
  type Key,
  putItem,
  queryItems,
  type Table,
  updateItem,
} from "./client.ts";
import {
  BARRED_USERS,
  digestOf,
  ERASURES,
  GUEST,
  HOME,
  idIn,
  TOMBSTONE,
  userKey,
  userPartition,
} from "./layout.ts";
import { readPartition, replaceUnlessRewritten } from "./records.ts";
import { backOff } from "./retries.ts";
import { editIn, editsIn, editsOfKind, isErased, levelTime, packEdit, profileIn } from "./user-items.ts";

/** Writers wait a random time between tries, so this is enough for a hundred at once. */
const MOST_CONFLICTS = 16;

export async function readUser(table: Table, id: string): Promise<Profile | null> {
  return profileIn(id, await readPartition(table, userPartition(id)));
}

function bytesOf(item: Item): number {
  const size = (value: unknown) =>
    value instanceof Uint8Array ? value.length : Buffer.byteLength(String(value));
  return Object.entries(item).reduce((sum, [name, value]) => sum + name.length + size(value), 0);
}

export async function readAccount(table: Table, id: string): Promise<Account> {
  const items = await readPartition(table, userPartition(id));
  const guest = items.find(({ sk }) => sk === GUEST);
  return {
    profile: profileIn(id, items),
    erased: isErased(items),
    guest: guest ? { activeAt: Number(guest.activeAt) } : null,
    bytes: items.reduce((sum, item) => sum + bytesOf(item), 0),
  };
}

export async function erasedAmong(table: Table, ids: readonly string[]): Promise<Set<string>> {
  const keys = ids.map((id) => userKey(id, TOMBSTONE));
  return new Set((await getItems(table, keys)).map(({ pk }) => idIn(pk)));
}

/** The first of these who was erased here or in the city of a backup, or is a guest who is gone. */
async function firstErased(table: Table, ids: string[]): Promise<string | undefined> {
  const marksOf = (id: string) => [
    userKey(id, TOMBSTONE),
    isGuestId(id) ? userKey(id, GUEST) : { pk: BARRED_USERS, sk: digestOf(id) },
  ];
  const found = await getItems(table, ids.flatMap(marksOf));
  const isFound = (key: Key) => found.some(({ pk, sk }) => pk === key.pk && sk === key.sk);
  return ids.find((id) => {
    const [hasTombstone, hasMark] = marksOf(id).map(isFound);
    return hasTombstone || (isGuestId(id) ? !hasMark : hasMark);
  });
}

export async function assertNotErased(table: Table, ...ids: string[]): Promise<void> {
  const erased = await firstErased(table, ids);
  if (erased !== undefined) throw new NoSuchUserError(erased, true);
}

export async function assertKnown(table: Table, id: string): Promise<void> {
  const first = await queryItems(table, userPartition(id), { limit: 1 });
  if (first.length === 0 || isErased(first)) throw new NoSuchUserError(id, isErased(first));
}

/**
 * Writes one item of a user. An erasure or a merge that begins meanwhile either finds the item, or has left its
 * tombstone before the second look, and then the item is taken back here.
 */
export async function writeUnlessErased<Answer>(
  table: Table,
  id: string,
  sk: string,
  write: (key: Item) => Promise<Answer>,
): Promise<Answer> {
  await assertNotErased(table, id);
  const answer = await write(userKey(id, sk));
  // A guest's tombstone doesn't outlast the merge.
  const isGone = isGuestId(id)
    ? await firstErased(table, [id])
    : await getItem(table, userKey(id, TOMBSTONE));
  if (!isGone) return answer;
  // A merge that has yet to copy the user still needs the item, which may hold more than this write.
  if (!(await isBeingMerged(table, id))) await deleteItem(table, userKey(id, sk));
  throw new NoSuchUserError(id, true);
}

async function isBeingMerged(table: Table, id: string): Promise<boolean> {
  const intent = await getItem(table, { pk: ERASURES, sk: id });
  return intent?.into !== undefined && !intent.copied;
}

/**
 * Reads a user, and stores the edit that `revise` makes of what it finds, unless that is null. If another writer
 * changed the same item in between, it starts again. For edits that are stored as records.
 */
export async function reviseUser(
  table: Table,
  id: string,
  now: number,
  revise: (profile: Profile | null, items: readonly Item[]) => Promise<UserEdit | null> | UserEdit | null,
): Promise<void> {
  for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
    const items = await readPartition(table, userPartition(id));
    if (isErased(items)) throw new NoSuchUserError(id, true);
    const edit = await revise(profileIn(id, items), items);
    if (!edit) return;
    const record = packEdit(id, edit, now);
    const read = items.find(({ sk }) => sk === record.head.sk);
    if (await writeUnlessErased(table, id, record.head.sk, () => replaceUnlessRewritten(table, read, record)))
      return;
    await backOff(conflicts);
  }
  throw new StoreUnavailableError("Too many changes to this user are under way at once.");
}

export async function editHome(table: Table, id: string, home: HomeEdit, now: number): Promise<void> {
  const levels = HOME_LEVELS.filter((level) => home[level] !== undefined);
  const settings = levels.map((level) => `#${level} = :${level}, #${levelTime(level)} = :now`);
  const update = levels.length > 0 ? `SET ${settings.join(", ")}` : undefined;
  await writeUnlessErased(table, id, HOME, (key) =>
    updateItem(table, key, { update, values: { ...home, now } }),
  );
}

export function editInterests(
  table: Table,
  id: string,
  edits: ReadonlyMap<string, number | null> | null,
  now: number,
): Promise<void> {
  return reviseUser(table, id, now, (profile) => {
    const all = edits ? new Map([...(profile?.interests ?? []), ...edits]) : [];
    const interests = [...all].filter((entry): entry is [string, number] => entry[1] !== null);
    const most = FACT_LIMITS.interestsPerUser;
    if (interests.length > Math.max(most, profile?.interests?.size ?? 0)) {
      throw new Problem(400, `interests: a user may have at most ${most}; null removes one`, "interests");
    }
    // Removals are free for a guest, so one that removes nothing must not rewrite the record.
    const onlyRemoves = edits && [...edits.values()].every((rating) => rating === null);
    if (onlyRemoves && interests.length === profile?.interests?.size) return null;
    return { type: "interests", interests: interests.sort(([a], [b]) => compareIds(a, b)) };
  });
}

export async function putEdit(table: Table, id: string, edit: UserEdit, now: number): Promise<void> {
  const { head } = packEdit(id, edit, now);
  await writeUnlessErased(table, id, head.sk, () => putItem(table, head));
}

/** Removes the events that the API wrote, and hides imported ones dated before now, even those that are imported later. */
export async function deleteEvents(
  table: Table,
  { kind, id, placeId, now }: { kind: EventKind; id: string; placeId: string; now: number },
): Promise<void> {
  const deletion: Deletion = { type: "deletion", kind, placeId, until: 0, later: [] };
  if (!isTimed(kind) && !isGuestId(id)) {
    await assertKnown(table, id);
    return putEdit(table, id, deletion, now);
  }
  const items = await readPartition(table, userPartition(id));
  const profile = profileIn(id, items);
  if (!profile) throw new NoSuchUserError(id, isErased(items));
  const posted = items.filter((item) => {
    const edit = editIn(item, items);
    return edit?.type === "event" && edit.kind === kind && edit.event.placeId === placeId;
  });
  // Imports pass over guests, so there is nothing to hide, and a marker would only use up their room.
  if (isGuestId(id)) return deleteItems(table, posted).then(() => assertNotErased(table, id));
  const earlier = editsOfKind(kind, editsIn(items)).deletions.get(placeId) ?? deletion;
  const until = Math.max(now, earlier.until);
  const times = eventsOf(kind, profile).flatMap(
    (event) => (event.placeId === placeId && timeOf(event)) || [],
  );
  const later = [...new Set([...earlier.later, ...times])].filter((time) => time > until);
  await putEdit(table, id, { ...deletion, until, later }, now);
  await deleteItems(table, posted);
}
