/** Plans a day or a trip: check the query → arrange the chosen stops → fill in around them → time each day → describe. */
import { QueryError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import type { ServingContext } from "../pipeline/query.ts";
import { describeTrip } from "./answer.ts";
import { type Findings, findCandidates, scoresFor } from "./candidates.ts";
import { type ChosenStop, candidatesIn, chosenStopsOf } from "./chosen.ts";
import { PLANNER_PARAMETERS } from "./parameters.ts";
import type { Itinerary, ItineraryQuery, PlannedTrip, TripQuery } from "./query.ts";
import { learnLegs, type Router } from "./router.ts";
import { arrange, fill } from "./search.ts";
import { type Stop, type Timetable, timetableOf } from "./timetable.ts";
import { type Trip, type TripDay, tripOf } from "./trip.ts";

/** The day that the traveller will like most. Throws `QueryError`, with the cause, where there can be none. */
export function planItinerary(
  model: Model,
  query: ItineraryQuery,
  context: ServingContext = {},
  parameters = PLANNER_PARAMETERS,
): Itinerary {
  return onlyDayOf(planOnEstimates(tripOf({ model, query: asTrip(query), context, parameters }, true)));
}

/** The same for several days, which are planned together. */
export function planTrip(
  model: Model,
  query: TripQuery,
  context: ServingContext = {},
  parameters = PLANNER_PARAMETERS,
): PlannedTrip {
  return planOnEstimates(tripOf({ model, query, context, parameters }, false));
}

/** `planItinerary` with a router's true times and paths. Where the router fails, estimates stay, and a note says so. */
export async function planRoutedItinerary(
  model: Model,
  query: ItineraryQuery,
  router: Router,
  context: ServingContext = {},
): Promise<Itinerary> {
  const trip = tripOf({ model, query: asTrip(query), context, parameters: PLANNER_PARAMETERS }, true);
  return onlyDayOf(await planWithRouter(trip, router));
}

export async function planRoutedTrip(
  model: Model,
  query: TripQuery,
  router: Router,
  context: ServingContext = {},
): Promise<PlannedTrip> {
  return planWithRouter(tripOf({ model, query, context, parameters: PLANNER_PARAMETERS }, false), router);
}

function asTrip({ from, until, start, end, stops, include, meals, ...shared }: ItineraryQuery): TripQuery {
  return { ...shared, days: [{ from, until, start, end, stops, include, meals }] };
}

const onlyDayOf = ({ days: [day], notes, unknownPlaces }: PlannedTrip): Itinerary => ({
  ...day,
  notes: [...day.notes, ...notes],
  unknownPlaces,
});

/** What there is to plan with. */
function placesFor(trip: Trip) {
  const chosen = chosenStopsOf(trip);
  const scores = scoresFor(trip);
  const findings =
    trip.query.fill === false
      ? { candidates: [], hasPlaces: true, interests: [] }
      : findCandidates(trip, scores);
  const taken = new Set(candidatesIn(chosen).map(({ place }) => place));
  return {
    chosen,
    scores,
    ...findings,
    candidates: findings.candidates.filter(({ place }) => !taken.has(place)),
  };
}

function findStops(trip: Trip, places: Findings & { chosen: ChosenStop[] }): Stop[][] {
  const arrangement = arrange(trip, places.chosen);
  if (trip.query.fill === false) return arrangement.plan;
  const plan = fill(trip, arrangement, places.candidates);
  if (plan.flat().length === 0 && places.chosen.length === 0) throw nothingToDo(trip, places);
  return plan;
}

function planOnEstimates(trip: Trip): PlannedTrip {
  const places = placesFor(trip);
  const plan = findStops(trip, places);
  return describeTrip(trip, timetablesOf(trip, plan), places);
}

/** Plans on estimates, routes the legs that were chosen, and plans once more if a day then no longer fits. */
async function planWithRouter(trip: Trip, router: Router): Promise<PlannedTrip> {
  const places = placesFor(trip);
  // An answer that is sent back may fit by its true times and not by the estimates.
  if (trip.query.fill === false) {
    const given = places.chosen.flatMap(({ candidate, listedOn }) =>
      typeof candidate === "string" ? [] : { candidate, listedOn },
    );
    await learnLegs(
      trip,
      router,
      trip.days.map(({ index }) => given.filter(({ listedOn }) => listedOn === index)),
    );
  }
  let plan = findStops(trip, places);
  await learnLegs(trip, router, plan);
  if (!trip.days.every((day) => timetableOf(trip, day, plan[day.index]))) {
    plan = findStops(trip, places);
    await learnLegs(trip, router, plan);
    plan = timetablesOf(trip, plan).map(({ stops }) => stops);
    await learnLegs(trip, router, plan);
  }
  // Other requests have used the model's scores during the wait.
  return describeTrip(trip, timetablesOf(trip, plan), { ...places, scores: scoresFor(trip) });
}

const timetablesOf = (trip: Trip, plan: Stop[][]): Timetable[] =>
  trip.days.map((day) => fitted(trip, day, plan[day.index]));

/** Times a day's stops. Where they don't fit, as when a router finds a leg longer, it drops those that matter least. */
function fitted(trip: Trip, day: TripDay, stops: Stop[]): Timetable {
  const timetable = timetableOf(trip, day, stops);
  if (timetable) return timetable;
  // By the estimates, the end is always within reach of the start.
  if (stops.length === 0) return fitted({ ...trip, routed: new Map(), slowdown: 1 }, day, []);
  const rank = ({ candidate: { choice }, meal }: Stop) =>
    choice ? 2 + Number(choice.booking !== undefined) : Number(meal !== null);
  const byNeed = stops.toSorted((a, b) => rank(a) - rank(b) || a.candidate.worth - b.candidate.worth);
  const without = (dropped: Stop) => stops.filter((stop) => stop !== dropped);
  const enough = byNeed.find(
    (stop) => rank(stop) === rank(byNeed[0]) && timetableOf(trip, day, without(stop)),
  );
  return fitted(trip, day, without(enough ?? byNeed[0]));
}

function nothingToDo({ days, query }: Trip, { hasPlaces, candidates }: Findings): QueryError {
  if (!hasPlaces) {
    const cause = "No place that is worth a visit passes the filters, or the user has been to them all.";
    return new QueryError("start", `${cause} Check the filters' spelling, or pass includeSeen.`);
  }
  if (candidates.length === 0) {
    const cause = "No place to visit is within reach of the start in this time.";
    return new QueryError("start", `${cause} Check the start's lat and lon, or allow more time.`);
  }
  const [{ minutes, field }] = days;
  const cause = `Nothing within reach is open long enough for a visit in these ${minutes} minutes.`;
  const more = query.maxWalkMeters === undefined ? "time" : "time or walking";
  return new QueryError(field("until"), `${cause} Choose other hours, or allow more ${more}.`);
}
