import { isDeepStrictEqual } from "node:util";
import type { EventEdit } from "../../domain/edit.ts";
import { EVENT_KIND_NAMES, type EventKind, eventKey, eventsOf, isTimed } from "../../domain/event.ts";
import { emptyProfile, HOME_LEVELS, type Profile } from "../../domain/profile.ts";
import { NoSuchUserError } from "../../ports/fact-store.ts";
import { type Item, putItems, type Table } from "./client.ts";
import { addFriend } from "./friendships.ts";
import { digestOf, IMPORTED, userPartition } from "./layout.ts";
import { listIn } from "./own-lists.ts";
import { parseRecord, readPartition } from "./records.ts";
import { inParallel } from "./retries.ts";
import { editsIn, editsOfKind, packEdit, profileIn } from "./user-items.ts";
import { fromUserRecord } from "./user-record.ts";
import { assertNotErased, editHome, reviseUser } from "./users.ts";

interface StoredUser {
  profile: Profile;
  items: readonly Item[];
}

export function unlessNoSuchUser(error: unknown): void {
  if (!(error instanceof NoSuchUserError)) throw error;
}

export const shortDigest = (text: string): string => digestOf(text).slice(0, 16);

/** Every stored event of a kind that shows in a user's profile, with the imported ones marked as such. */
function shownEvents<Kind extends EventKind>(kind: Kind, { profile, items }: StoredUser): EventEdit<Kind>[] {
  const { fromFiles, posted, isDeleted } = editsOfKind(kind, editsIn(items));
  const fromFilesOf = shortDigest(profile.id);
  const imported = eventsOf(kind, fromUserRecord(profile.id, parseRecord(items, IMPORTED) ?? {}))
    .filter((event) => !isDeleted(event))
    .map((event): EventEdit<Kind> => ({ type: "event", kind, event, fromFilesOf }));
  const shown = eventsByKey(kind, profile);
  return [...fromFiles, ...imported, ...posted].filter(({ event }) => {
    const key = eventKey(kind, event);
    return key === null || isDeepStrictEqual(event, shown.get(key));
  });
}

const eventsByKey = <Kind extends EventKind>(kind: Kind, profile: Profile) =>
  new Map(eventsOf(kind, profile).map((event) => [eventKey(kind, event), event]));

/** The items that give `into` the events of `from`. Their keys are the same on every try. */
function copiedEvents<Kind extends EventKind>(kind: Kind, from: StoredUser, into: StoredUser, now: number) {
  const present = eventsByKey(kind, into.profile);
  const { deletions } = editsOfKind(kind, editsIn(into.items));
  const items = new Map<string, Item>();
  for (const { event, origin, fromFilesOf } of shownEvents(kind, from)) {
    const key = eventKey(kind, event);
    const own = key === null ? undefined : present.get(key);
    const copy: EventEdit<Kind> = { type: "event", kind, event, fromFilesOf };
    if (isTimed(kind)) {
      // An equal event is copied too, so that it stays if `--replace` removes the other one.
      if (own && !isDeepStrictEqual(own, event)) continue;
      copy.origin = shortDigest(`${from.profile.id} ${key}${origin ?? ""}`);
    } else {
      if (own) continue;
      // The copy takes the item of the deletion, so it must go on hiding what files say.
      if (deletions.has(event.placeId)) copy.fromFilesOf = undefined;
    }
    const { head } = packEdit(into.profile.id, { ...copy, at: now }, now);
    items.set(head.sk, head);
  }
  return [...items.values()];
}

/** An import names a user's lists `USER/NAME` where files give only their names. The old id must not stay in those. */
const renamedList = (listId: string, from: string, into: string): string =>
  listId.startsWith(`${from}/`) ? into + listId.slice(from.length) : listId;

/**
 * Gives a user all that another has. Lists with one id are joined, and counts of visits add up. Where both have a
 * rating of a place, an interest or a level of their home, `id`'s stays. It may be repeated.
 */
export async function copyUser(table: Table, source: StoredUser, id: string, now: number): Promise<void> {
  const from = source.profile;
  const items = await readPartition(table, userPartition(id));
  const into = profileIn(id, items) ?? emptyProfile(id);
  const levels = HOME_LEVELS.filter((level) => !into.home[level]);
  await editHome(table, id, Object.fromEntries(levels.map((level) => [level, from.home[level]])), now);
  await putItems(
    table,
    EVENT_KIND_NAMES.flatMap((kind) => copiedEvents(kind, source, { profile: into, items }, now)),
  );

  await inParallel(from.lists ?? [], (list) =>
    reviseUser(table, id, now, async (profile, latest) => {
      const listId = renamedList(list.id, from.id, id);
      const own = await listIn(table, profile, latest, listId);
      const placeIds = [...new Set([...(own?.placeIds ?? []), ...list.placeIds])];
      return { type: "own-list", listId, name: own?.name ?? list.name, placeIds };
    }),
  );
  const { interests } = from;
  if (interests) {
    await reviseUser(table, id, now, (profile) => ({
      type: "interests",
      interests: [...new Map([...interests, ...(profile?.interests ?? [])])],
    }));
  }
  const newFriends = new Set(from.friends);
  for (const known of [id, ...into.friends]) newFriends.delete(known);
  await inParallel([...newFriends], (friend) => addFriend(table, id, friend, now).catch(unlessNoSuchUser));
  await assertNotErased(table, id);
}
