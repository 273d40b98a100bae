/**
 * Every number of the planner's that a person chose. A score or a cost of 1 is an hour at the city's best sight.
 * Tables of facts, such as speeds and mealtimes, stay beside the code that reads them.
 */
export const PLANNER_PARAMETERS = {
  /**
   * Places compete only with those of the same role, since a day needs a lunch however restaurants rank against museums.
   * `depth` places are ranked. The solver gets the `best` of them, and later `nearby` more along its first route.
   * The first is worth `worth`, and the one at `halfRank` half of that.
   */
  roles: {
    sights: { depth: 400, best: 60, nearby: 45, halfRank: 12, worth: 1 },
    meals: { depth: 400, best: 12, nearby: 20, halfRank: 25, worth: 0.8 },
    snacks: { depth: 200, best: 6, nearby: 10, halfRank: 30, worth: 0.45 },
    nightlife: { depth: 200, best: 8, nearby: 12, halfRank: 15, worth: 0.6 },
  },
  /** About so many of the best-ranked sights are worth seeing whatever their kind: a city's emblem may be a bridge. */
  landmarks: 15,
  /** What a stated interest for or against a kind multiplies the worth of its places by. */
  interest: { liked: 1.4, disliked: 0.2 },
  costs: {
    /** An hour of travel takes most of the pleasure of an hour at the best sight. */
    travelMinute: 0.014,
    /** Waiting is less tiring than travel. */
    waitMinute: 0.008,
    /** Times the square of the minutes beyond `easyLegMinutes`, so that a day keeps to a part of town. */
    longLeg: 0.0007,
    /** Every stop takes some attention, so that a day doesn't fill with trifles. */
    stop: 0.06,
    /** A short stop costs up to this much more, and one of an hour nothing more. */
    shortStop: 0.2,
    /** For variety: two churches or two meals in a row are worse than the same two apart. */
    sameKindInARow: 0.3,
    foodAfterFood: 0.6,
  },
  easyLegMinutes: 15,
  scores: {
    /** More than any sight, so that a day which spans a mealtime has that meal. */
    dueMeal: 1.5,
    /** An hour left free for a meal is worth less than a named place, and more than going without. */
    freeTime: 0.8,
    /** For going on to where people most often do, as a share of the lesser stop's score. */
    usualNext: 0.25,
  },
  /** A visit's score grows with its length to this power: one twice as long is worth less than two. */
  lengthPower: 0.4,
  /** Each further stop of a kind earns this share of what the one before did. */
  repeatShare: { usual: 0.55, askedFor: 0.8, unknownKind: 0.6 },
  /** Of kinds that take this long, such as zoos and shows, one a day is enough unless the user asks for more. */
  onceADayMinutes: 120,
  /** Being this far from the start, or from the first route, halves a place's priority for the shortlist. */
  halvingMinutes: { start: 45, route: 5 },
  /** A shorter outing needs no time left for a meal. */
  longDayMinutes: 5 * 60,
  /** The solver's effort on the first route and on the final one. A million steps take about 15 ms. */
  steps: { sketch: 300_000, final: 1_200_000 },
};

export type PlannerParameters = typeof PLANNER_PARAMETERS;
