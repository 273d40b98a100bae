import type { HomeLevel } from "../../domain/profile.ts";
import type { IndexedCity } from "./index-city.ts";

export type PreferenceSource = "visits" | "tips" | "ratings";

/** A few numbers per user and per place. Links between users are found when asked for, never stored. */
export interface NeighbourIndex {
  /** Null where nobody has a preference from that source. */
  totals: Record<PreferenceSource, PreferenceTotals | null>;
  /** How many distinct places each user visited. */
  visitedCounts: Uint32Array;
  hubs: Hubs;
  /** Each user's centre, as a place; -1 for none. */
  centres: Int32Array;
  /** How many users have their centre at each place. */
  centredUsers: Uint32Array;
  hasCentres: boolean;
  /** The levels at which somebody has a home, narrowest first. */
  homeLevels: HomeLevel[];
}

/** Of each user's preferences. */
export interface PreferenceTotals {
  means: Float64Array;
  sumsOfSquares: Float64Array;
}

export const HUB_COUNT = 32;

/** The most popular places, whose visitors are too many to walk through: one bit each stands for them. */
export interface Hubs {
  /** Each place's bit; 0 for a place that is no hub. */
  ofPlace: Int32Array;
  /** The bits of the hubs that each user visited. */
  ofUser: Int32Array;
}

/** The part of a model that this method reads. */
export interface NeighbourModel extends IndexedCity {
  neighbourIndex: NeighbourIndex;
}
