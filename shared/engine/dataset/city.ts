import type { HomeLevel } from "../../domain/profile.ts";
import { gather, gatherRows, rowLength, type Sparse } from "../../math/sparse.ts";
import { NEVER_SHOWN, type Places } from "./place-columns.ts";
import { indexOfString, type Strings, stringCount } from "./strings.ts";

/**
 * A city's facts as columns. Places, users and lists are numbered in the order of their ids,
 * so a tie that goes by id goes by the lower number. Rows are ascending unless they say otherwise.
 */
export interface City {
  places: Places;
  users: Users;
  activity: Activity;
  lists: Lists;
}

export type { Places };

export interface Users {
  ids: Strings;
  /** User → users; symmetric, with no loops. */
  friends: Sparse;
  /** Sorted, as `foldCase` spells them. The first is always "". */
  homeNames: Strings;
  /** Each user's home at each level, as an index into `homeNames`. */
  homes: Record<HomeLevel, Uint32Array>;
}

/** What users did at places, one value per entry. A column is null where nobody has such a value. */
export interface Interactions {
  /** Tips included; 0 for a place that was only rated. */
  visits: Uint32Array;
  /** 0 for none. */
  ratings: Float64Array | null;
  /** The joined tips' level from 1 to 5; 0 for none. */
  tipLevels: Uint8Array | null;
  /** Entry → the time of each timed visit or tip, ascending, in seconds since 1970. */
  times: Sparse | null;
}

/** When an entry's first timed visit was, in seconds since 1970; 0 if it has none. */
export const firstTime = ({ times }: Interactions, entry: number): number =>
  times && rowLength(times, entry) > 0 ? times.columns[times.offsets[entry]] : 0;

export const lastTime = ({ times }: Interactions, entry: number): number =>
  times && rowLength(times, entry) > 0 ? times.columns[times.offsets[entry + 1] - 1] : 0;

/** A copy of these entries, in the order given. */
export function gatherInteractions(source: Interactions, entries: ArrayLike<number>): Interactions {
  const { visits, ratings, tipLevels, times } = source;
  return {
    visits: gather(visits, entries),
    ratings: ratings && gather(ratings, entries),
    tipLevels: tipLevels && gather(tipLevels, entries),
    times: times && gatherRows(times, entries),
  };
}

/** User → the places that they visited, tipped or rated. */
export interface Activity extends Sparse, Interactions {}

export interface Lists {
  /** List → places. Empty lists are left out. */
  places: Sparse;
  /** A user, or -1 for an editorial list. */
  owner: Int32Array;
  /** The larger of the declared size and the count of places. */
  size: Uint32Array;
  collaborative: Uint8Array;
  /** The id of a city's list that has an owner, or else "". Absent from a migrated model. */
  ids?: Strings;
}

export const placeCount = (city: Pick<City, "places">): number => stringCount(city.places.ids);

/** The number of the place that an id stands for; -1 for an unknown id. A duplicate's id gives the place that is shown. */
export function placeNumber({ ids, shownAs }: Places, id: string): number {
  const place = indexOfString(ids, id);
  return place >= 0 && shownAs && shownAs[place] !== NEVER_SHOWN ? shownAs[place] : place;
}

export const userCount = (city: Pick<City, "users">): number => stringCount(city.users.ids);

/** Homes and categories match whatever their letter case and outer spaces. */
export const foldCase = (text: string): string => text.normalize("NFKC").trim().toUpperCase().toLowerCase();
