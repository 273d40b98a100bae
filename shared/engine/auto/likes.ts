import { mix } from "../../math/random.ts";
import { filterEntries, gather, range, type Sparse } from "../../math/sparse.ts";
import { type City, firstTime, gatherInteractions, type Interactions, lastTime } from "../dataset/city.ts";
import { ratingOffsetAt, type UserHistory } from "../dataset/user-history.ts";

/** One of the profile's places. */
export interface Opinion {
  place: number;
  /** Above 0, for likes and dislikes alike. */
  weight: number;
  /** 1 for the place visited last, 1/2 for the one before, and so on; 0 without a time. */
  recency: number;
  /** The logarithm of the number of visits. */
  returns: number;
  firstSeconds: number;
  lastSeconds: number;
}

/** As `ratingOffsetAt`, but a tip's words say little beside the visit itself: only a harsh tip makes a dislike. */
export function preferenceAt(interactions: Interactions, entry: number): number {
  const offset = ratingOffsetAt(interactions, entry);
  if (interactions.ratings?.[entry]) return offset;
  return offset < 0 ? offset / 2 : Math.max(offset, 1);
}

const hasOnlyLikes = ({ ratings, tipLevels }: Interactions): boolean =>
  ratings === null && tipLevels === null;

export const isLiked = (interactions: Interactions, entry: number): boolean =>
  hasOnlyLikes(interactions) || preferenceAt(interactions, entry) > 0;

/** User → the places that they like or just visited, with each pair's entry in the activity. */
export type Liked = Sparse & { entries: Uint32Array };

export const likedPlaces = ({ activity }: City): Liked =>
  filterEntries(activity, (_user, _place, entry) => isLiked(activity, entry));

/** The profile as if it had never met the places that it doesn't like; the same object if it has none. */
export function likesOnly(history: UserHistory): UserHistory {
  if (history.places.every((_, entry) => isLiked(history, entry))) return history;
  const entries = range(history.places.length).filter((entry) => isLiked(history, entry));
  return { ...history, places: gather(history.places, entries), ...gatherInteractions(history, entries) };
}

/** The profile's likes with a `sign` of 1, and its dislikes with -1. The `most` strongest and latest count. */
export function opinionsOf(history: UserHistory, sign: 1 | -1, most: number): Opinion[] {
  const opinions: Opinion[] = [];
  for (let entry = 0; entry < history.places.length; entry++) {
    const weight = sign * preferenceAt(history, entry);
    if (weight <= 0) continue;
    opinions.push({
      place: history.places[entry],
      weight,
      recency: 0,
      returns: history.visits[entry] > 1 ? Math.log(history.visits[entry]) : 0,
      firstSeconds: firstTime(history, entry),
      lastSeconds: lastTime(history, entry),
    });
  }
  const timed = opinions.filter(({ lastSeconds }) => lastSeconds > 0);
  timed.sort((a, b) => b.lastSeconds - a.lastSeconds);
  for (let rank = 0; rank < timed.length; rank++) timed[rank].recency = 1 / (1 + rank);
  if (opinions.length <= most) return opinions;
  return opinions
    .sort((a, b) => b.weight - a.weight || b.lastSeconds - a.lastSeconds || mix(a.place) - mix(b.place))
    .slice(0, most);
}
