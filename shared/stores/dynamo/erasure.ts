import { UNDATED_IN_BACKUP } from "../../domain/edit.ts";
import { isGuestId } from "../../domain/guest.ts";
import { NoSuchUserError } from "../../ports/fact-store.ts";
import {
  deleteItem,
  deleteItems,
  getItem,
  type Item,
  type Key,
  putItem,
  putItems,
  queryItems,
  type Table,
  updateItem,
} from "./client.ts";
import { copyUser } from "./copy-user.ts";
import { severedEnd } from "./friendships.ts";
import { deleteGuest } from "./guests.ts";
import {
  BARRED_LISTS,
  BARRED_USERS,
  digestOf,
  ERASURES,
  TOMBSTONE,
  userKey,
  userPartition,
} from "./layout.ts";
import { removeListOf } from "./lists.ts";
import { fullProfileIn } from "./own-lists.ts";
import { inParallel } from "./retries.ts";
import { listPointers, profileIn, withoutTombstone } from "./user-items.ts";
import { assertKnown, assertNotErased, erasedAmong } from "./users.ts";

/** A merge is an erasure that first copies the user to another, so both have one intent and one way to finish. */
interface Erasure {
  userId: string;
  /** When it was completed or, until then, begun. */
  at: number;
  done: boolean;
  /** The user that a merge moves this one into. */
  into: string | null;
  /** Whether that user has everything now. */
  copied: boolean;
}

const intentKey = (id: string): Key => ({ pk: ERASURES, sk: id });

function erasureIn({ sk, at, done, into, copied }: Item): Erasure {
  const target = typeof into === "string" ? into : null;
  return { userId: sk, at: Number(at), done: done === true, into: target, copied: copied === true };
}

async function readErasure(table: Table, id: string): Promise<Erasure | null> {
  const item = await getItem(table, intentKey(id));
  return item && erasureIn(item);
}

export async function readErasures(table: Table): Promise<Erasure[]> {
  return (await queryItems(table, ERASURES)).map(erasureIn);
}

/** What imports and scans must keep out of the city. */
export interface Barred {
  erasures: Erasure[];
  /** Digests of ids, from backups. */
  users: ReadonlySet<string>;
  /** Digests of the ids of lists that backups name as deleted, each with the time of its deletion. */
  lists: ReadonlyMap<string, number>;
  /** Erased here or in the city of a backup, or else a guest. A user whom a merge has yet to copy is not. */
  isBarredUser(userId: string): boolean;
  /** When it was deleted in the city of a backup, if it was. */
  listDeletedAt(listId: string): number | undefined;
}

export async function readBarred(table: Table): Promise<Barred> {
  const [erasures, userItems, listItems] = await Promise.all([
    readErasures(table),
    queryItems(table, BARRED_USERS),
    queryItems(table, BARRED_LISTS),
  ]);
  const users = new Set(userItems.map(({ sk }) => sk));
  const lists = new Map(listItems.map(({ sk, at = UNDATED_IN_BACKUP }) => [sk, Number(at)]));
  const erased = new Set(
    erasures.filter(({ into, copied }) => into === null || copied).map(({ userId }) => userId),
  );
  return {
    erasures,
    users,
    lists,
    isBarredUser: (id) => erased.has(id) || isGuestId(id) || (users.size > 0 && users.has(digestOf(id))),
    listDeletedAt: (id) => (lists.size > 0 ? lists.get(digestOf(id)) : undefined),
  };
}

/** The user's own items go last, since they are what leads a second attempt to the friends and the lists. */
async function removeTraces(table: Table, id: string): Promise<void> {
  await putItem(table, userKey(id, TOMBSTONE));
  const items = withoutTombstone(await queryItems(table, userPartition(id)));

  const friends = profileIn(id, items)?.friends ?? [];
  const erasedFriends = await erasedAmong(table, friends);
  const ends = friends.filter((friend) => !erasedFriends.has(friend)).map((friend) => severedEnd(friend, id));
  await putItems(table, ends);
  await inParallel(listPointers(items), (listId) => removeListOf(table, listId, id));
  await deleteItems(table, items);
}

/** Stops the user's writes and copies what they have. False if the merge was called off, with the user untouched. */
async function copyBeforeErasing(table: Table, id: string, into: string, now: number): Promise<boolean> {
  // Two merges in opposite directions would wait for each other. Each has its intent by now, so one sees the other's.
  if ((await erasedAmong(table, [id])).size === 0 && (await readErasure(table, into))) {
    await deleteItem(table, intentKey(id), { condition: "attribute_not_exists(#copied)" });
    return false;
  }
  await putItem(table, userKey(id, TOMBSTONE));
  const items = withoutTombstone(await queryItems(table, userPartition(id)));
  const profile = await fullProfileIn(table, id, items);
  // Another try may have got further, and then what was just read is only a part.
  if ((await readErasure(table, id))?.copied !== false) return true;
  for (let target: string | null = into; profile && target !== null && target !== id; ) {
    try {
      await copyUser(table, { profile, items }, target, now);
      break;
    } catch (error) {
      if (!(error instanceof NoSuchUserError)) throw error;
      // The target has just been merged or erased itself. The facts go where its own went.
      target = (await readErasure(table, target))?.into ?? null;
    }
  }
  const values = { copied: true };
  await updateItem(table, intentKey(id), {
    update: "SET #copied = :copied",
    condition: "attribute_exists(#pk)",
    values,
  });
  return true;
}

/** False for a merge that was called off. */
export async function finishErasure(table: Table, erasure: Erasure, now: () => number): Promise<boolean> {
  const { userId, into, copied } = erasure;
  if (into !== null && !copied && !(await copyBeforeErasing(table, userId, into, now()))) return false;
  await removeTraces(table, userId);
  if (isGuestId(userId)) {
    // Imports pass over guests anyway, so no tombstone has to stay.
    await deleteItem(table, userKey(userId, TOMBSTONE));
    await deleteItem(table, intentKey(userId));
  } else {
    const merge = into !== null && { into, copied: true };
    await putItem(table, { ...intentKey(userId), at: now(), done: true, ...merge });
  }
  return true;
}

/** Stores the intent to erase or merge a user, and returns it. If there is one already, it returns that one. */
async function begin(table: Table, id: string, into: string | null, at: number): Promise<Erasure> {
  const item = { ...intentKey(id), at, done: false, into: into ?? undefined };
  if (await putItem(table, item, { condition: "attribute_not_exists(#pk)" })) return erasureIn(item);
  return (await readErasure(table, id)) ?? erasureIn(item);
}

export async function eraseUser(table: Table, id: string, now: () => number): Promise<void> {
  let erasure = await readErasure(table, id);
  if (erasure?.done) throw new NoSuchUserError(id, true);
  if (!erasure) {
    await assertKnown(table, id);
    if (isGuestId(id)) return deleteGuest(table, await queryItems(table, userPartition(id)), now);
    erasure = await begin(table, id, null, now());
  }
  if (!(await finishErasure(table, erasure, now))) await eraseUser(table, id, now);
}

export async function mergeUser(table: Table, into: string, from: string, now: () => number): Promise<void> {
  let erasure = await readErasure(table, from);
  if (!erasure) {
    await assertNotErased(table, into);
    // A merged guest leaves no trace, so a missing guest is taken to mean that the merge is being repeated.
    if (isGuestId(from) && (await queryItems(table, userPartition(from), { limit: 1 })).length === 0) return;
    await assertKnown(table, from);
    erasure = await begin(table, from, into, now());
  }
  if (erasure.into !== into) throw new NoSuchUserError(from, true);
  if (!erasure.done && !(await finishErasure(table, erasure, now))) throw new NoSuchUserError(into, true);
}
