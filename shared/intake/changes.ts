import type { Edit } from "../domain/edit.ts";
import { EVENT_KIND_NAMES, type UserEvents } from "../domain/event.ts";
import type { PlaceList } from "../domain/list.ts";
import type { PartialPlace } from "../domain/place.ts";
import type { Home } from "../domain/profile.ts";

/** In the order of reading. Only exports write `edits`. */
export const TABLES = ["places", "lists", ...EVENT_KIND_NAMES, "friends", "users", "edits"] as const;
export type Table = (typeof TABLES)[number];

/** An absent key is an absent column, which keeps what is stored; null is an empty cell, which clears it. */
export type PlaceChange = PartialPlace & { covered?: CoveredKeys };

/** The languages and attributes that a file has columns for. Others keep what is stored. Absent, the object is replaced whole. */
export type CoveredKeys = { names?: string[]; attributes?: string[] };

/** `placeIds` replaces the stored list's places. */
export type ListChange = Pick<PlaceList, "id" | "placeIds"> & Partial<PlaceList>;

/** All that one import says of one user. */
export interface UserChange extends Omit<UserEvents, "visits"> {
  id: string;
  /** An absent level keeps what is stored; "" clears it. */
  home: Home;
  /** `times` join the stored ones; `untimed` replaces the stored count unless it is null. */
  visits: Map<string, { times: number[]; untimed: number | null }>;
  /** Both ends of a friendship name each other. */
  friends: string[];
}

/** One import's checked rows, grouped by what they change. Each walk gives the same order, by id. */
export interface Changes {
  /** The tables that the files held, even if empty. */
  tables: ReadonlySet<Table>;
  counts: { places: number; lists: number; users: number };
  places(): Iterable<PlaceChange>;
  lists(): Iterable<ListChange>;
  users(): Iterable<UserChange>;
  /** What the API had written in the city that a backup comes from. */
  edits?: readonly Edit[];
  /** Set on a backup once `separateEdits` has left in its rows only what files had said. */
  isSeparated?: true;
}
