import { byEventKind, EVENT_KINDS, type UserEvents } from "./event.ts";
import type { OwnList } from "./list.ts";

export const HOME_LEVELS = ["county", "city", "state", "country"] as const;
export type HomeLevel = (typeof HOME_LEVELS)[number];
export type Home = Partial<Record<HomeLevel, string>>;
/** An absent level keeps what is stored; null clears it. */
export type HomeEdit = Partial<Record<HomeLevel, string | null>>;

/** A user, with their `visits`, `tips`, `ratings` (from 1 to 5, by place id) and `dismissed` places. */
export interface Profile extends UserEvents {
  id: string;
  home: Home;
  friends: string[];
  /** The lists that the user keeps. Each stands in for a list of the city with the same id and this owner. */
  lists?: OwnList[];
  /** Ids of lists that the user has deleted, which a model may still hold. */
  deletedLists?: string[];
  /** Kinds or categories, rated from 1 to 5. */
  interests?: Map<string, number>;
}

/** A profile that is only read, so that it can hold a request's ratings without a copy. */
export type ProfileView = Omit<Profile, "ratings"> & {
  ratings: ReadonlyMap<string, number>;
  /** Nothing is stored under the id, so nothing that a model still holds of it may count. */
  isUnknown?: true;
};

export function emptyProfile(id: string): Profile {
  return { id, home: {}, ...byEventKind<UserEvents>((kind) => EVENT_KINDS[kind].gather([])), friends: [] };
}
