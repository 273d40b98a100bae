import { compareIds } from "../../engine/dataset/strings.ts";
import { NoSuchUserError } from "../../ports/fact-store.ts";
import { deleteItem, getItems, type Item, type Key, putItem, queryItems, type Table } from "./client.ts";
import { FRIEND, FRIENDSHIP_INTENTS, idIn, TOMBSTONE, userKey, userPartition, writtenAt } from "./layout.ts";
import { putIfLater } from "./records.ts";
import { inParallel } from "./retries.ts";
import { isErased, isFriendly } from "./user-items.ts";
import { assertKnown, assertNotErased, erasedAmong, readUser } from "./users.ts";

/**
 * Each change of a friendship takes a higher turn than any before it, and both ends keep the highest that they are
 * given. So changes may overlap, repeat or be finished late, and the ends still agree on the latest.
 */

type Pair = [string, string];

/** An even turn, meaning "not friends", that is higher than any later change can take. */
const LAST_TURN = 2 ** 52;

const endKey = (id: string, friendId: string): Key => userKey(id, FRIEND + friendId);

/** What is left at a user's end of a friendship with someone erased. */
export const severedEnd = (id: string, erasedId: string): Item => ({
  ...endKey(id, erasedId),
  turn: LAST_TURN,
});

function intentKey(pair: Pair): Key {
  const [first, second] = pair.toSorted(compareIds);
  return { pk: FRIENDSHIP_INTENTS, sk: `${Buffer.byteLength(first)}#${first}${second}` };
}

/** Returns those of the two who were erased meanwhile. */
async function writeBothEnds(table: Table, [a, b]: Pair, turn: number, at: number): Promise<Set<string>> {
  const ends: Pair[] = [
    [a, b],
    [b, a],
  ];
  await inParallel(ends, (end) => putIfLater(table, { ...endKey(...end), at }, turn));
  const erased = await erasedAmong(table, [a, b]);
  for (const [id, friendId] of ends) {
    if (erased.has(id)) await deleteItem(table, endKey(id, friendId));
    else if (erased.has(friendId)) await putItem(table, severedEnd(id, friendId));
  }
  await deleteItem(table, intentKey([a, b]), { condition: "#turn <= :turn", values: { turn } });
  return erased;
}

/** Returns those of the two who are erased, in which case there is no friendship. */
async function setFriendship(
  table: Table,
  [a, b]: Pair,
  friendly: boolean,
  at: number,
): Promise<Set<string>> {
  const intent = intentKey([a, b]);
  const tombstones = [userKey(a, TOMBSTONE), userKey(b, TOMBSTONE)];
  const found = await getItems(table, [intent, endKey(a, b), endKey(b, a), ...tombstones]);
  const erased = found.filter(({ sk }) => sk === TOMBSTONE).map(({ pk }) => idIn(pk));
  if (erased.length > 0) return new Set(erased);
  const latest = Math.max(0, ...found.map(({ turn }) => Number(turn)));
  const turn = latest + (isFriendly(latest) === friendly ? 2 : 1);
  await putIfLater(table, { ...intent, a, b, at }, turn);
  return writeBothEnds(table, [a, b], turn, at);
}

export async function addFriend(table: Table, id: string, friendId: string, now: number): Promise<void> {
  await assertNotErased(table, id, friendId);
  const erased = await setFriendship(table, [id, friendId], true, now);
  if (erased.size > 0) throw new NoSuchUserError(erased.has(id) ? id : friendId, true);
}

export async function deleteFriend(table: Table, id: string, friendId: string, now: number): Promise<void> {
  await assertKnown(table, id);
  const friendsFirstItem = await queryItems(table, userPartition(friendId), { limit: 1 });
  if (isErased(friendsFirstItem)) return;
  // Storing the deletion would create the unknown friend, so it is skipped, unless a running import has already named them.
  if (friendsFirstItem.length === 0 && !(await readUser(table, id))?.friends.includes(friendId)) return;
  await setFriendship(table, [id, friendId], false, now);
}

/** Returns how many interrupted changes there were. */
export async function finishFriendships(table: Table): Promise<number> {
  const intents = await queryItems(table, FRIENDSHIP_INTENTS);
  await inParallel(intents, (intent) =>
    writeBothEnds(table, [String(intent.a), String(intent.b)], Number(intent.turn), writtenAt(intent)),
  );
  return intents.length;
}
