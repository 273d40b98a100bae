import { EVENT_KIND_NAMES, type EventKind, eventKey, eventsOf, isTimed } from "../../domain/event.ts";
import { emptyProfile, HOME_LEVELS, type Profile } from "../../domain/profile.ts";
import { NoSuchUserError } from "../../ports/fact-store.ts";
import { type Item, putItems, type Table } from "./client.ts";
import { addFriend } from "./friendships.ts";
import { digestOf } from "./layout.ts";
import { listIn } from "./own-lists.ts";
import { inParallel } from "./retries.ts";
import { packEdit } from "./user-items.ts";
import { assertNotErased, editHome, readUser, reviseUser } from "./users.ts";

/** The items that give `into` those of `from`'s events that it lacks. Their keys are the same on every try. */
function missingEvents<Kind extends EventKind>(kind: Kind, from: Profile, into: Profile): Item[] {
  const present = new Set(eventsOf(kind, into).map((event) => eventKey(kind, event)));
  return eventsOf(kind, from).flatMap((event) => {
    const key = eventKey(kind, event);
    if (key !== null && present.has(key)) return [];
    const origin = isTimed(kind) ? digestOf(`${from.id} ${key}`).slice(0, 16) : undefined;
    return packEdit(into.id, { type: "event", kind, event, origin }, 0).head;
  });
}

/**
 * Gives a user all that another has, as the API's writes. Lists with one id are joined, and counts of visits add up.
 * Where both have a rating of a place, an interest or a level of their home, `id`'s stays. It may be repeated.
 */
export async function copyUser(table: Table, from: Profile, id: string, now: number): Promise<void> {
  const into = (await readUser(table, id)) ?? emptyProfile(id);
  const levels = HOME_LEVELS.filter((level) => !into.home[level]);
  await editHome(table, id, Object.fromEntries(levels.map((level) => [level, from.home[level]])));
  await putItems(
    table,
    EVENT_KIND_NAMES.flatMap((kind) => missingEvents(kind, from, into)),
  );

  await inParallel(from.lists ?? [], (list) =>
    reviseUser(table, id, now, async (profile, items) => {
      const own = await listIn(table, profile, items, list.id);
      const placeIds = [...new Set([...(own?.placeIds ?? []), ...list.placeIds])];
      return { type: "own-list", listId: list.id, name: own?.name ?? list.name, placeIds };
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
  await inParallel([...newFriends], (friend) =>
    addFriend(table, id, friend).catch((error) => {
      if (!(error instanceof NoSuchUserError)) throw error;
    }),
  );
  await assertNotErased(table, id);
}
