import { RATING_RANGE } from "../../domain/event.ts";
import type { ProfileView } from "../../domain/profile.ts";
import { cachedPer } from "../../math/cached.ts";
import { findAscending, rowOf } from "../../math/sparse.ts";
import { type City, type Lists, placeNumber } from "./city.ts";
import type { Interaction } from "./interactions.ts";
import { stringAt } from "./strings.ts";
import { historyOf, type UserHistory } from "./user-history.ts";

/** Saving a place states a taste, as rating it does. */
const SAVED_RATING = RATING_RANGE.max;

/** The numbers of the lists that have an owner, by owner. */
const byOwner = cachedPer((lists: Lists) => {
  const owned = Uint32Array.from(lists.owner.keys()).filter((list) => lists.owner[list] >= 0);
  owned.sort((a, b) => lists.owner[a] - lists.owner[b]);
  return { owned, owners: owned.map((list) => lists.owner[list]) };
});

function listsOf(lists: Lists, user: number): Uint32Array {
  const { owned, owners } = byOwner(lists);
  let from = findAscending(owners, user);
  if (from < 0) return owned.subarray(0, 0);
  let to = from;
  while (owners[from - 1] === user) from--;
  while (owners[to] === user) to++;
  return owned.subarray(from, to);
}

/**
 * The places in a user's lists. Lists made through the API come from the live profile, and imported ones from the
 * model, which saves a read. Imported lists are often past trips, so a place from one is skipped if it is already in
 * the history.
 */
function savedPlaces({ places, lists }: City, history: UserHistory, profile: ProfileView): Set<number> {
  const { lists: own = [], deletedLists = [] } = profile;
  const saved = new Set(own.flatMap(({ placeIds }) => placeIds.map((id) => placeNumber(places, id))));
  saved.delete(-1);
  if (history.user < 0 || profile.isUnknown || !lists.ids) return saved;
  const outdated = new Set(["", ...own.map(({ id }) => id), ...deletedLists]);
  for (const list of listsOf(lists, history.user)) {
    if (outdated.has(stringAt(lists.ids, list))) continue;
    for (const place of rowOf(lists.places, list))
      if (findAscending(history.places, place) < 0) saved.add(place);
  }
  return saved;
}

/** The history as `auto` reads it: a saved place counts as liked, unless a rating or a tip says what the user thinks. */
export function withSavedPlaces(
  city: City,
  history: UserHistory,
  profile: ProfileView | undefined,
): UserHistory {
  if (!profile) return history;
  const saved = savedPlaces(city, history, profile);
  if (saved.size === 0) return history;
  const known = Array.from(history.places, (place, entry): Interaction => {
    const tipLevel = history.tipLevels?.[entry] ?? 0;
    const rating = history.ratings?.[entry] || (saved.has(place) && tipLevel === 0 ? SAVED_RATING : 0);
    const times = history.times ? [...rowOf(history.times, entry)] : [];
    saved.delete(place);
    return { place, visits: history.visits[entry], rating, tipLevel, times };
  });
  for (const place of saved) known.push({ place, visits: 0, rating: SAVED_RATING, tipLevel: 0, times: [] });
  return historyOf(
    history,
    known.sort((a, b) => a.place - b.place),
  );
}
