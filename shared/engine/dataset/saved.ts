import { firstIndex } from "../../domain/collections.ts";
import { RATING_RANGE } from "../../domain/event.ts";
import type { ProfileView } from "../../domain/profile.ts";
import { cachedPer } from "../../math/cached.ts";
import { findAscending, rowOf } from "../../math/sparse.ts";
import { type City, type Lists, placeNumber } from "./city.ts";
import { stringAt } from "./strings.ts";
import { historyOf, interactionsIn, type UserHistory } from "./user-history.ts";

/** Saving a place states a taste, as rating it does. */
const SAVED_RATING = RATING_RANGE.max;

/** The numbers of the lists that have an owner, by owner. */
const byOwner = cachedPer((lists: Lists) => {
  const owned = Uint32Array.from(lists.owner.keys()).filter((list) => lists.owner[list] >= 0);
  return owned.sort((a, b) => lists.owner[a] - lists.owner[b]);
});

function listsOf(lists: Lists, user: number): Uint32Array {
  const owned = byOwner(lists);
  const startOf = (owner: number) => firstIndex(0, owned.length, (at) => lists.owner[owned[at]] >= owner);
  return owned.subarray(startOf(user), startOf(user + 1));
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
  const known = interactionsIn(history);
  for (const each of known) if (saved.delete(each.place) && each.tipLevel === 0) each.rating ||= SAVED_RATING;
  for (const place of saved) known.push({ place, visits: 0, rating: SAVED_RATING, tipLevel: 0, times: [] });
  known.sort((a, b) => a.place - b.place);
  return historyOf(history, known);
}
