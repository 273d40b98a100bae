import type { Network } from "../../math/network.ts";
import type { Sparse } from "../../math/sparse.ts";
import type { IndexedCity } from "./index-city.ts";

// What `auto` stores in a model. Sources and features go by name, so a model still opens when their tables change.

/** Place → its most related places, the strongest first. */
export interface Links extends Sparse {
  /** A link is worth the square of this times its row's unit, which keeps weak links apart in 8 bits. */
  strengths: Uint8Array;
  units: Float32Array;
  /** How many people each link rests on, up to 255; null where that isn't kept. */
  support: Uint8Array | null;
}

export type LinkName =
  "covisits" | "lists" | "ownedLists" | "sequence" | "transitions" | "distance" | "categories";

/** When places are visited. Each value is a lift: how much likelier than usual a visit is, times `EVEN_LIFT`. */
export interface VisitTimes {
  /** Seconds that cut the city's visits into periods of equal count. */
  periodStarts: Uint32Array;
  /** The time that nearly all visits are before. */
  nowSeconds: number;
  /** Each place's row of `placeLifts`. Row 0 is even, and serves all places below the privacy floor. */
  rows: Uint32Array;
  placeLifts: Uint8Array;
  /** Each place's row of `typeLifts`: that of its main category, or else of its kind. */
  types: Uint32Array;
  typeLifts: Uint8Array;
  /** A row for each kind, of the kinds visited next. */
  nextKindLifts: Uint8Array;
}

/** All that is derived from the facts to score a profile. */
export interface Signals {
  links: Record<LinkName, Links>;
  /** 1 for a place that enough people like to pass the privacy floor. */
  isCommon: Uint8Array;
  /** How many places each user likes; 0 for an account that copies others, which counts for nothing. */
  likeCounts: Uint32Array;
  /** Above 0, and summing to 1. */
  popularity: Float32Array;
  /** By `popularity`, then by id. */
  byPopularity: Uint32Array;
  /** A column for each of `PLACE_FEATURES`. */
  placeFeatures: Record<string, Int8Array>;
  /** Null for a city without times. */
  times: VisitTimes | null;
}

/** A city and the signals derived from it: the model, or a fold that has some facts held out. */
export interface SignalledCity {
  city: IndexedCity;
  signals: Signals;
}

/** How much each candidate source counts, by name. One with no weight is not asked. */
export type Mixture = Record<string, number>;

export interface Ranker {
  /** The network's inputs, in order. A constant 1 follows them. */
  features: string[];
  network: Network;
  /** Has the same inputs, and is fitted only on later visits that are not errands. Null where that makes no difference. */
  adviceNetwork: Network | null;
}

/** What is fitted for one task. */
export interface Predictor {
  mixture: Mixture;
  /** Reorders the mixture's best places; null where it has too little to learn from, or doesn't help. */
  ranker: Ranker | null;
}

/** Scores on places that were held out. No profile is scored by a ranker that was fitted on it. */
export interface Validation {
  metric: "ndcg@20";
  /** The profiles tried: users and, where those are few, editorial lists. */
  users: number;
  blend: number;
  popularity: number;
  bestSignal: { name: string; score: number };
  /** The same on later visits alone; null without times. */
  latest: { blend: number; popularity: number } | null;
  /** "blend", or the source that beat it. */
  serving: string;
}

export interface AutoIndex {
  signals: Signals;
  /** Predicts the new places that a user will go to, some day. */
  general: Predictor;
  /** Predicts the very next visit, for a request with `at`. */
  next: Predictor;
  /** Null where there is too little activity to hold any out. */
  validation: Validation | null;
}
