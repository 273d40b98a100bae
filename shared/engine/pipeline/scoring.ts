import type { TopK } from "../../math/top-k.ts";
import type { Eligibility } from "./filters.ts";
import type { Reason } from "./query.ts";

/** How much one of the profile's places added to a score. */
export interface Contribution {
  /** -1 for a reason that is only `words`. */
  place: number;
  contribution: number;
  words?: Pick<Reason, "text" | "taste" | "meters">;
}

/** Places in falling order of popularity. `factor` times the ceiling at one of them bounds the scores from there on. */
export interface BoundedRun {
  places: Uint32Array;
  factor: number;
}

/** Upper bounds, which let the ranking find the best places without scoring them all. */
export interface LazyScores {
  /** Every place that wasn't reached is in at least one run that bounds its score. */
  runs: BoundedRun[];
  /** An upper bound. It lets the ranking stop early, because it never rises as popularity falls. */
  ceiling(place: number): number;
  /** For any place, a quick number that is no lower than its score. */
  bound(place: number): number;
}

/**
 * One method's scores for one profile. Filters never change the score that is shown.
 * It lives in the workspace that it was made with, until that is used again.
 */
export interface Scoring {
  /** The score of any place: finite, or NaN where the method has none. */
  score(place: number): number;
  /** Decides between equal scores, highest first, before ids do. */
  tieBreak?(place: number): number;
  /** The places that the ranking must look at one by one, in any order. A place may stand more than once. */
  reached: Uint32Array;
  /** Where the method has it, a quick pass that visits those of the places whose signed score may reach the threshold. */
  scan?(places: Uint32Array, sign: number, best: TopK, visit: (place: number) => void): void;
  /**
   * Every other place that has a score, in the order asked for, ties included, so that the ranking can stop
   * early. It may also hold places that `isReached`, which are passed over, and those may be out of order.
   */
  rest: Iterable<number>;
  /** In place of `rest`. */
  lazy?: LazyScores;
  /** In place of `reached` and `rest`, for scores made from other scorings: some places that include the best `count`. */
  shortlist?(eligibility: Eligibility, count: number): number[];
  /** 1 where the profile has a taste for the place, -1 where it has shown a dislike, and otherwise 0. */
  opinion?(place: number): number;
  /** For several people, the positions of those whom the place suits. */
  suits?(place: number): number[];
  /** Where further branches of a chain come last, each place's chain; 0 for none. */
  chains?: Uint32Array;
  /** The score that an answer gives, where that is not the one that it is ranked by. */
  shown?(place: number): number;
  isReached(place: number): boolean;
  /** For each of the places given, what the profile's places added to its score, in any order. */
  because(places: readonly number[]): Contribution[][];
  /** The named factors whose product is the score that is shown. */
  explain?(place: number): Record<string, number>;
}
