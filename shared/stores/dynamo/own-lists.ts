import { FACT_LIMITS } from "../../domain/limits.ts";
import type { OwnList } from "../../domain/list.ts";
import type { Profile } from "../../domain/profile.ts";
import { byId } from "../../engine/dataset/strings.ts";
import type { ListRevision } from "../../ports/fact-store.ts";
import { Problem } from "../../ports/problem.ts";
import type { Item, Table } from "./client.ts";
import { userPartition } from "./layout.ts";
import { listsOwnedBy } from "./lists.ts";
import { readPartition } from "./records.ts";
import { listPointers, profileIn } from "./user-items.ts";
import { erasedAmong, reviseUser } from "./users.ts";

/**
 * A user's own lists are records in their partition, so the Query that reads a profile reads them too. A list of the
 * city that the user owns shows among them, and their first change to it makes an own list that stands in for it.
 */

/** The own lists, and those among `cityListIds` that the user owns and has not changed. */
async function allListsOf(table: Table, profile: Profile, cityListIds: string[]): Promise<OwnList[]> {
  const { lists = [], deletedLists = [] } = profile;
  const changed = new Set([...lists.map(({ id }) => id), ...deletedLists]);
  const unchanged = cityListIds.filter((id) => !changed.has(id));
  const given = await listsOwnedBy(table, profile.id, unchanged);
  const all = [...lists, ...given.map(({ id, placeIds }) => ({ id, name: null, placeIds }))];
  return all.sort(byId);
}

export async function listIn(
  table: Table,
  profile: Profile | null,
  items: readonly Item[],
  listId: string,
): Promise<OwnList | null> {
  const pointers = listPointers(items).filter((pointer) => pointer === listId);
  const lists = profile ? await allListsOf(table, profile, pointers) : [];
  return lists.find(({ id }) => id === listId) ?? null;
}

export async function readOwnList(table: Table, id: string, listId: string): Promise<OwnList | null> {
  const items = await readPartition(table, userPartition(id));
  return listIn(table, profileIn(id, items), items, listId);
}

/** A profile from its partition, with all of the user's lists and without friends who are erased. */
export async function fullProfileIn(
  table: Table,
  id: string,
  items: readonly Item[],
): Promise<Profile | null> {
  const profile = profileIn(id, items);
  if (!profile) return null;
  const [erased, lists] = await Promise.all([
    erasedAmong(table, profile.friends),
    allListsOf(table, profile, listPointers(items)),
  ]);
  const friends = profile.friends.filter((friend) => !erased.has(friend));
  return { ...profile, friends, ...(lists.length > 0 && { lists }) };
}

export async function describeUser(table: Table, id: string): Promise<Profile | null> {
  return fullProfileIn(table, id, await readPartition(table, userPartition(id)));
}

/** Only growth is refused, so a user whom a merge or an import took past a limit can still tidy up. */
function checkRoom(own: readonly OwnList[], before: OwnList | null, after: Omit<OwnList, "id">): void {
  const { listsPerUser, savedPlacesPerUser } = FACT_LIMITS;
  if (!before && own.length >= listsPerUser) {
    throw new Problem(409, `A user may keep at most ${listsPerUser} lists. Delete one first.`);
  }
  const elsewhere = own.reduce((sum, list) => sum + (list.id === before?.id ? 0 : list.placeIds.length), 0);
  const count = after.placeIds.length;
  if (count > (before?.placeIds.length ?? 0) && elsewhere + count > savedPlacesPerUser) {
    throw new Problem(
      409,
      `A user's lists may hold at most ${savedPlacesPerUser} places in all. Remove some first.`,
    );
  }
}

export async function reviseOwnList(
  table: Table,
  { id, listId, now }: { id: string; listId: string; now: number },
  revise: ListRevision,
): Promise<{ before: OwnList | null; after: OwnList | null }> {
  let [before, after]: (OwnList | null)[] = [null, null];
  let first: OwnList | null | undefined;
  await reviseUser(table, id, now, async (profile, items) => {
    before = await listIn(table, profile, items, listId);
    // A write that was stored but not answered looks like a conflict, and the next try finds its own result.
    first ??= before;
    const revised = revise(before);
    after = revised && { id: listId, name: revised.name, placeIds: revised.placeIds };
    if (JSON.stringify(after) === JSON.stringify(before)) return null;
    if (!after) return { type: "deleted-own-list", listId };
    checkRoom(profile?.lists ?? [], before, after);
    return { type: "own-list", listId, name: after.name, placeIds: after.placeIds };
  });
  return { before: first ?? null, after };
}
