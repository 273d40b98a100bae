/** One way to visit a place, on one tour. Times are whole numbers in any one unit, on that tour's own clock. */
export interface Stop {
  /** Stops that share a place, such as its lunch and its dinner, or its Monday and its Tuesday, are alternatives. */
  place: number;
  /** An index into the problem's `tours`. */
  tour: number;
  score: number;
  duration: number;
  /** The whole visit lies inside one of these. A booking is a window as long as the visit. */
  windows: readonly (readonly [opens: number, closes: number])[];
  /** An index into the problem's `groups`. */
  group?: number;
  /** A whole number, for a required stop. A solution whose priorities add up to more beats any other, whatever the scores. */
  priority?: number;
}

/** What one tour, such as a day of a trip, must keep to. */
export interface TourLimits {
  /** Places. For a tour that may finish anywhere, give an end that takes no time to reach. */
  start: number;
  end: number;
  from: number;
  until: number;
  /** For the sum of its legs' `effort`. */
  maxEffort?: number;
  maxStops?: number;
}

/**
 * Team orienteering with time windows: share out among some tours, and order, the stops that are worth most in the time
 * that there is. No place is visited twice.
 */
export interface Problem {
  /** Places are numbered from 0, below this. */
  places: number;
  stops: readonly Stop[];
  /** The direct way from each one's start to its end must be within its limits. */
  tours: readonly TourLimits[];
  /** Between two places. Where a detour is quicker than the direct way, solutions stay feasible but may be poorer. */
  travelTime(from: number, to: number): number;
  /** The score lost on the way between two places. */
  travelCost?(from: number, to: number): number;
  /** What a leg uses of a tour's `maxEffort`, such as the metres on foot. */
  effort?(from: number, to: number): number;
  /** The score lost for each unit of time spent waiting, also before the first stop. Travel must cost no less. */
  waitCost?: number;
  /**
   * For each group, the share of its score that its best stop earns, then its second best, and so on. The number of
   * shares is the group's cap: `[1]` is one lunch, and `[1, 0.5]` is two churches at most. A group lies within one tour.
   */
  groups?: readonly (readonly number[])[];
  /** Lists of places. Those of a list that are visited come in its order, from tour to tour too. A place is in one at most. */
  sequences?: readonly (readonly number[])[];
  /** From 0 to 1: the score lost for each point by which a tour earns less than its share, going by its length. */
  fairness?: number;
  /** About what a stop is worth, which sets how boldly the search moves. Give it if a few scores dwarf the rest. */
  typicalScore?: number;
  /** For each tour, places in order. The search starts from these, and returns nothing worse. */
  initial?: readonly (readonly number[])[];
}

export interface Solution {
  /** For each tour, indexes into the problem's `stops`, in order. */
  tours: number[][];
  /** The scores earned, less the costs. */
  value: number;
}
