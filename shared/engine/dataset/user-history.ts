import { NEUTRAL_RATING } from "../../domain/event.ts";
import { HOME_LEVELS, type Home, type ProfileView } from "../../domain/profile.ts";
import { rowOf, sparseFromRows } from "../../math/sparse.ts";
import { type City, foldCase, type Interactions, placeNumber } from "./city.ts";
import { type Interaction, interactionsOf } from "./interactions.ts";
import { indexOfString, stringAt } from "./strings.ts";

/**
 * The asking user's profile, with ids turned into the model's numbers. It is read live, so it may be newer than the
 * model.
 */
export interface UserHistory extends Interactions {
  /** The user's own row in the model, which is stale and never counts as another user; -1 if there is none. */
  user: number;
  /** Ascending. The `Interactions` columns run alongside. */
  places: Uint32Array;
  /** The friends that the model knows, ascending. */
  friends: Uint32Array;
  /** As `foldCase` spells it. */
  home: Home;
}

/** Places and friends that the city doesn't know are left out. */
export function historyFromProfile(city: City, profile: ProfileView, isStored: boolean): UserHistory {
  const known = interactionsOf(profile, (id) => placeNumber(city.places, id));
  const user = isStored ? indexOfString(city.users.ids, profile.id) : -1;
  const home: Home = {};
  for (const level of HOME_LEVELS) {
    const name = profile.home[level] && foldCase(profile.home[level]);
    if (name) home[level] = name;
  }
  const friends = profile.friends.length > 0 ? knownFriends(city, profile, user) : NOBODY;
  return historyOf({ user, friends, home }, known);
}

/** The reverse of `historyOf`: new objects, which the caller may change. */
export const interactionsIn = ({ places, visits, ratings, tipLevels, times }: UserHistory): Interaction[] =>
  Array.from(places, (place, entry) => ({
    place,
    visits: visits[entry],
    rating: ratings?.[entry] ?? 0,
    tipLevel: tipLevels?.[entry] ?? 0,
    times: times ? [...rowOf(times, entry)] : [],
  }));

/** The interactions are by ascending place. */
export function historyOf(
  { user, friends, home }: Pick<UserHistory, "user" | "friends" | "home">,
  known: readonly Interaction[],
): UserHistory {
  const history = {
    user,
    friends,
    home,
    places: new Uint32Array(known.length),
    visits: new Uint32Array(known.length),
    ratings: new Float64Array(known.length),
    tipLevels: new Uint8Array(known.length),
    times: known.some(({ times }) => times.length > 0)
      ? sparseFromRows(known.map(({ times }) => times))
      : null,
  };
  known.forEach((interaction, i) => {
    history.places[i] = interaction.place;
    history.visits[i] = interaction.visits;
    history.ratings[i] = interaction.rating;
    history.tipLevels[i] = interaction.tipLevel;
  });
  return history;
}

const NOBODY = new Uint32Array(0);

function knownFriends({ users }: City, profile: ProfileView, user: number): Uint32Array {
  const friends = profile.friends.map((id) => indexOfString(users.ids, id));
  return new Uint32Array(friends.filter((friend) => friend >= 0 && friend !== user)).sort();
}

/** A user as the city holds them, for evaluation and tuning. */
export function historyFromCity({ activity, users }: City, user: number): UserHistory {
  const from = activity.offsets[user];
  const to = activity.offsets[user + 1];
  const home: Home = {};
  for (const level of HOME_LEVELS) {
    if (users.homes[level][user] > 0) home[level] = stringAt(users.homeNames, users.homes[level][user]);
  }
  return {
    user,
    friends: rowOf(users.friends, user),
    home,
    places: activity.columns.subarray(from, to),
    visits: activity.visits.subarray(from, to),
    ratings: activity.ratings?.subarray(from, to) ?? null,
    tipLevels: activity.tipLevels?.subarray(from, to) ?? null,
    times: activity.times && {
      offsets: activity.times.offsets.subarray(from, to + 1),
      columns: activity.times.columns,
    },
  };
}

/** From -2 to 2: the rating less 3, else the tips' level less 3, else +1 for a place that was only visited. */
export function ratingOffsetAt(interactions: Interactions, entry: number): number {
  const level = interactions.ratings?.[entry] || interactions.tipLevels?.[entry];
  return level ? level - NEUTRAL_RATING : 1;
}

/** One user's timed visits, the earliest first. */
export interface VisitSequence {
  places: Uint32Array;
  /** Since 1970. */
  seconds: Uint32Array;
}

/** Every user's sequence, which need not all be in memory at once. */
export interface VisitSequences {
  forEach(use: (visits: VisitSequence, user: number) => void): void;
}

/** A time and an entry share one double, so that a plain numeric sort orders the visits. */
const ENTRIES = 2 ** 21;

/** Visits at the same second go by place. */
export function visitsInOrder({ places, times }: Pick<UserHistory, "places" | "times">): VisitSequence {
  const keys = new Float64Array(times ? times.offsets[places.length] - times.offsets[0] : 0);
  for (let entry = 0, at = 0; times && entry < places.length; entry++) {
    for (let i = times.offsets[entry]; i < times.offsets[entry + 1]; i++)
      keys[at++] = times.columns[i] * ENTRIES + entry;
  }
  keys.sort();
  const sequence = { places: new Uint32Array(keys.length), seconds: new Uint32Array(keys.length) };
  for (let i = 0; i < keys.length; i++) {
    sequence.seconds[i] = keys[i] / ENTRIES;
    sequence.places[i] = places[keys[i] - sequence.seconds[i] * ENTRIES];
  }
  return sequence;
}
