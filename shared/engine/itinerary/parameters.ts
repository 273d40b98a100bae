/**
 * Every number of the planner's that a person chose. Scores and costs share one scale, on which an hour at the city's best
 * sight is `roles.sights.worth`. Tables of facts, such as speeds and mealtimes, stay beside the code that reads them.
 */
export const PLANNER_PARAMETERS = {
  /**
   * A pace sets the day's walking limit, its number of stops with meals counted, the least time to spare on each leg,
   * and what the usual length of a visit is multiplied by.
   */
  paces: {
    relaxed: { maxWalkMeters: 6_000, stopsPerHour: 0.65, spareMinutes: 10, visitFactor: 1.3 },
    normal: { maxWalkMeters: 10_000, stopsPerHour: 0.9, spareMinutes: 5, visitFactor: 1 },
    full: { maxWalkMeters: 15_000, stopsPerHour: 1.3, spareMinutes: 1, visitFactor: 0.85 },
  },
  /**
   * Places compete only with those of the same role, since a day needs a lunch however restaurants rank against museums.
   * `depth` places are ranked. The solver gets the `best` of them, and later `nearby` more along each day's first route.
   * The first is worth `worth`, the one at `halfRank` half of that, and the one at twice that rank a third.
   * In a trip, that rank is times the days.
   */
  roles: {
    sights: { depth: 300, best: 45, nearby: 30, halfRank: 5, worth: 4.5 },
    meals: { depth: 400, best: 10, nearby: 16, halfRank: 40, worth: 1.3 },
    snacks: { depth: 150, best: 4, nearby: 8, halfRank: 30, worth: 1.1 },
    nightlife: { depth: 150, best: 4, nearby: 8, halfRank: 20, worth: 1.3 },
  },
  /** Each further day of a trip lengthens the first shortlist by this share. */
  shortlistPerDay: 0.35,
  /** About so many of the best-ranked sights are worth seeing whatever their kind: a city's emblem may be a bridge. */
  landmarks: 20,
  /** Among those, the best of each kind counts as if at this share of its rank: a bridge beats a fifth museum. */
  bestOfKindRank: 0.4,
  /** What the worth of a place is multiplied by. */
  factors: {
    /** A saved place is worth more than any that was only recommended, and a ride across town. */
    saved: 3,
    /** The best place of a kind that the traveller named outranks the city's best sight. */
    liked: 1.3,
    disliked: 0.2,
    /** Few places serve a diet by chance, so one that is known to is worth a short ride. */
    servesDiet: 3.5,
    /** Enough to keep a stop in the day once it has been given five stars. */
    rated: 1.6,
    /** Nobody needs a plan to find a branch of a chain, or wants a stop that has no name. */
    chain: 0.15,
    nameless: 0.1,
    /** A restaurant in the top price range is an occasion, not a stop between two sights. */
    dearest: 0.3,
    /** For each better sight on the same spot, so that a day isn't spent on the doors of one cathedral. */
    sameSpot: 0.7,
  },
  costs: {
    /** Half an hour of travel costs about what a middling sight is worth. */
    travelMinute: 0.03,
    /** Waiting is less tiring than travel. */
    waitMinute: 0.003,
    /** Times the square of the minutes beyond `easyLegMinutes`, so that a day keeps to a part of town. */
    longLeg: 0.002,
    /** The most that this comes to, so that what is worth crossing town for is still reached. */
    longestLeg: 1.1,
    /** The share of the way back that a day without an end pays for, since the traveller must get home anyway. */
    wayBack: 0.9,
    /** Every stop takes some attention, so that a day doesn't fill with trifles. */
    stop: 0.25,
    /** For leaving the spot at all, so that a day sees all of a square at once and doesn't come back. */
    movingOn: 0.35,
    /** For variety: two museums or two meals in a row are worse than the same two apart. */
    sameKindInARow: 0.45,
    foodAfterFood: 0.8,
    /** For a meal at a place that hardly suits it, such as a dinner of fast food, however much time that saves. */
    poorMeal: 1.5,
    /** Any place that can be named is better than an hour in which to look for one. */
    freeHour: 2.3,
    /** For each point by which a day of a trip is worth less than its share, so that none gets the leftovers. */
    unevenDays: 0.3,
    /** What another order must gain before the traveller's own is changed: about twenty minutes of travel. */
    reordering: 0.6,
  },
  easyLegMinutes: 10,
  /** Places this near are one spot. */
  sameSpotMeters: 120,
  /** A walk this short stays on the spot. */
  nextDoorMeters: 240,
  scores: {
    /** Tells the solver the scale of its choices, which the large scores below would hide. */
    typical: 0.6,
    /** More than any sight that it displaces, or any wait, so that a day which spans a mealtime has that meal. */
    dueMeal: 15,
    /** For a day's first stop of each kind that is named as an interest: enough to cross town for the only zoo. */
    namedKind: 6,
    /** For each minute at a sight, however slight. Without it the day ends once the best have been seen. */
    occupiedMinute: 0.004,
    /** For going on to a sight next door, or to where people most often go, as a share of the lesser stop's worth. */
    usualNext: 0.25,
  },
  /** A visit's score grows with its length to this power: one twice as long is worth far less than two. */
  lengthPower: 0.12,
  /**
   * Each further stop of a kind in a day earns this share of what the one before did. `varied` kinds hold unlike places,
   * and children soon tire of more of the same. The second of a named kind earns a small share, since the first one's
   * score has `namedKind` in it.
   */
  repeatShare: { usual: 0.8, varied: 1, withChildren: 0.3, afterNamedKind: 0.3 },
  /** A day has at most so many stops of a kind that is named as an interest, or it would fill up with the least of them. */
  mostOfANamedKind: 3,
  /** Of kinds that take this long, such as zoos and shows, one a day is enough unless a filter asks for them. */
  onceADayMinutes: 120,
  /** Being this far from the start, or from the first route, halves a place's priority for the shortlist. */
  halvingMinutes: { start: 45, route: 5 },
  /** A shorter outing needs no time left for a meal. */
  longDayMinutes: 5 * 60,
  /** The solver's effort for each day: at most on the chosen stops alone, then on the first route and the final one. */
  steps: { arrange: 100_000, sketch: 300_000, final: 900_000 },
};

export type PlannerParameters = typeof PLANNER_PARAMETERS;
export type Pace = keyof PlannerParameters["paces"];
export const PACE_NAMES = Object.keys(PLANNER_PARAMETERS.paces) as [Pace, ...Pace[]];
