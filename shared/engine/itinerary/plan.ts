import { kindInfo } from "../../domain/kinds.ts";
import { fromWallClock, MINUTE_MS, toZonedTime } from "../../domain/time-zone.ts";
import { placeNumber } from "../dataset/city.ts";
import { QueryError } from "../errors.ts";
import { openingAt } from "../hours/hours.ts";
import type { Model } from "../model/model.ts";
import { narrowed } from "../pipeline/filters.ts";
import { placeName } from "../pipeline/place-summary.ts";
import type { Query, Recommendation, ServingContext } from "../pipeline/query.ts";
import { rankPlaces } from "../pipeline/rank.ts";
import { isKnownPlace, visibilityOf } from "../pipeline/visibility.ts";
import { scoreQuery } from "../recommend.ts";
import { timeZoneAt } from "../time-zones/time-zones.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { dayOf } from "./day.ts";
import { PLANNER_PARAMETERS } from "./parameters.ts";
import { type Outing, pointOf, type Schedule } from "./schedule.ts";
import { searchSchedule } from "./search.ts";
import { type Point, type Travel, travelMeters, travelMinutes } from "./travel.ts";
import { anyTimeVisit, availabilityOf, dueDates, MEAL_NAMES, type Meal, usualVisits } from "./visits.ts";

export const ITINERARY_LIMITS = { hours: 24, include: 20 };

/** A place that takes longer than this share of the time to reach would push nearer ones out of the ranking. */
const MOST_SHARE_TRAVELLING = 0.5;

type Endpoint = Point | { placeId: string };

export interface ItineraryQuery extends Omit<Query, "at" | "limit" | "cursor" | "order" | "maxPerCategory"> {
  start: Endpoint;
  /** Without it, the day ends at its last stop. */
  end?: Endpoint;
  /** Milliseconds since 1970, or ISO 8601. Without an offset it is the city's local time. */
  from: number | string;
  until: number | string;
  travel?: Travel;
  /** Places to visit, whatever the filters say. */
  include?: readonly string[];
}

interface Terminal extends Point {
  placeId: string | null;
  name: string | null;
}

/** The way from the place before. Times in an itinerary are ISO 8601, on the city's clocks. */
interface Arrival {
  arrive: string;
  travelMinutes: number;
  travelMeters: number;
}

export interface ItineraryStop extends Omit<Recommendation, "lat" | "lon">, Point, Arrival {
  leave: string;
  meal: Meal | null;
  /** The place's hours for that time are unknown, so its kind's usual ones were taken. */
  hoursAssumed: boolean;
}

export interface Itinerary {
  timeZone: string;
  travel: Travel;
  start: Terminal & { leave: string };
  stops: ItineraryStop[];
  end: (Terminal & Arrival) | null;
  /** Those of `include` that are not among the stops. */
  leftOut: { placeId: string; name: string | null; reason: string }[];
  notes: string[];
  unknownPlaces: string[];
}

function timeOf(field: "from" | "until", time: number | string, zone: string): number {
  const isLocal = typeof time === "string" && !/(Z|[+-]\d\d:\d\d)$/.test(time);
  const parsed = typeof time === "string" ? Date.parse(isLocal ? `${time}Z` : time) : time;
  if (!Number.isFinite(parsed))
    throw new QueryError(field, `${field}: must be a time such as 2027-05-01T10:00.`);
  return isLocal ? fromWallClock(zone, parsed) : parsed;
}

function terminalOf(
  field: "start" | "end",
  at: Endpoint,
  model: Model,
  query: Query,
  context: ServingContext,
) {
  if (!("placeId" in at)) return { placeId: null, name: null, lat: at.lat, lon: at.lon };
  const { placeId } = at;
  if (!isKnownPlace(model.places, placeId, context, query.profile))
    throw new QueryError(`${field}.placeId`, `${field}.placeId: no place has this id.`);
  const place = placeNumber(model.places, placeId);
  const point = pointOf(model, place);
  if (Number.isNaN(point.lat))
    throw new QueryError(
      `${field}.placeId`,
      `${field}.placeId: this place has no position, so give lat and lon.`,
    );
  return { placeId, name: placeName(model.places, place, query), ...point };
}

function outingOf(model: Model, query: ItineraryQuery, context: ServingContext) {
  const start: Terminal = terminalOf("start", query.start, model, query, context);
  const zone = timeZoneAt(model, start);
  if (!zone) throw new QueryError("start", "No place in this city has a position, so no day can be planned.");
  const [from, until] = [timeOf("from", query.from, zone), timeOf("until", query.until, zone)];
  if (until - from > ITINERARY_LIMITS.hours * 60 * MINUTE_MS)
    throw new QueryError(
      "until",
      `until: a plan covers at most ${ITINERARY_LIMITS.hours} hours. Ask for each day.`,
    );

  const { travel = "walk" } = query;
  const end: Terminal | undefined = query.end && terminalOf("end", query.end, model, query, context);
  const day = dayOf(zone, from, until, start);
  if (day.minutes < 1)
    throw new QueryError("until", "until: must be later than from, by a whole minute at least.");
  const directMinutes = end ? travelMinutes(travel, start, end) : 0;
  if (directMinutes > day.minutes) {
    const times = `The way from start to end takes about ${directMinutes} minutes, and there are ${day.minutes}`;
    throw new QueryError("end", `${times}. Allow more time, or choose a faster way to travel.`);
  }
  return { zone, day, travel, start, end };
}

/** The first and the last minute at which the user can be at a point; not numbers where it has no position. */
const reachOf = ({ day, travel, start, end }: Outing, point: Point): [first: number, last: number] => [
  travelMinutes(travel, start, point),
  day.minutes - (end ? travelMinutes(travel, point, end) : 0),
];

/** A place that the user asked for as a candidate, or else why no plan can have it. */
function included(model: Model, outing: Outing, place: number): Candidate | string {
  const [first, last] = reachOf(outing, pointOf(model, place));
  if (Number.isNaN(first)) return "It has no position.";
  const availability = availabilityOf(model, place, outing.day);
  const { kind, minutes, open } = availability;
  const isAssumed = openingAt(model, place, outing.day.timeAt(first)).open === null;
  const closed = isAssumed
    ? `Its hours are unknown, and ${kindInfo(kind).plural} are usually closed`
    : "It is closed";
  if (open.length === 0) return `${closed} at these times.`;
  if (first + minutes > last)
    return `There is no time for it: the way takes ${first + outing.day.minutes - last} minutes, and a visit ${minutes}.`;
  if (!open.some(([opens, closes]) => Math.max(opens, first) + minutes <= Math.min(closes, last)))
    return `${closed} for part of any ${minutes}-minute visit that there is time for.`;

  // Worth less than nothing, so that it is taken only where the usual times don't work.
  const lastResort = anyTimeVisit(availability).map((visit) => ({ ...visit, fit: -3 }));
  return {
    place,
    role: "sights",
    availability,
    visits: [...usualVisits(availability, outing.day), ...lastResort],
    isAskedFor: true,
    preference: 1,
  };
}

function notesOn(
  { day, travel }: Outing,
  stops: ItineraryStop[],
  { freeTimes }: Schedule,
  clock: (minute: number) => string,
): string[] {
  const notes = [`Travel times are estimates from distance${travel === "drive" ? ", without traffic" : ""}.`];
  const namesOf = (some: ItineraryStop[]) => some.map(({ name, placeId }) => name ?? placeId).join(", ");
  const assumed = stops.filter(({ hoursAssumed }) => hoursAssumed);
  if (assumed.length > 0) {
    const which = assumed.length === stops.length ? "these stops" : namesOf(assumed);
    notes.push(
      `Opening hours are unknown for ${which}, so the usual ones of each kind of place are assumed.`,
    );
  }
  const shows = stops.filter(({ kind }) => kindInfo(kind).group === "shows" || kind === "stadium");
  if (shows.length > 0) notes.push(`Check what is on at ${namesOf(shows)}.`);
  for (const meal of ["lunch", "dinner"] as const) {
    const free = freeTimes.find(({ visit }) => visit.slot === meal);
    const span = free && [free.arrive, free.leave].map((minute) => clock(minute).slice(11, 16)).join(" to ");
    if (span) notes.push(`No place for ${meal} fits this plan, so ${span} is left free for it.`);
    else if (dueDates(meal, day).includes(true) && !stops.some((stop) => stop.meal === meal))
      notes.push(`No place for ${meal} fits this plan.`);
  }
  return notes;
}

/** How far the search for places got. */
interface Findings {
  hasPlaces: boolean;
  hasPlacesInReach: boolean;
}

function emptyDay(outing: Outing, { hasPlaces, hasPlacesInReach }: Findings): QueryError {
  if (!hasPlaces) {
    const cause = "No place that is worth a visit passes the filters, or the user has been to them all.";
    return new QueryError("start", `${cause} Check the filters' spelling, or pass includeSeen.`);
  }
  if (!hasPlacesInReach) {
    const cause = "No place to visit is within reach of the start in this time.";
    return new QueryError("start", `${cause} Check the start's lat and lon, or allow more time.`);
  }
  const cause = `Nothing within reach is open long enough for a visit in these ${outing.day.minutes} minutes.`;
  return new QueryError("until", `${cause} Choose other hours, or allow more time.`);
}

/** The day that the user will like most. Throws `QueryError`, with the cause, where there can be none. */
export function planItinerary(
  model: Model,
  query: ItineraryQuery,
  context: ServingContext = {},
  parameters = PLANNER_PARAMETERS,
): Itinerary {
  const { places } = model;
  const outing = { ...outingOf(model, query, context), parameters };
  const { zone, day, travel, start, end } = outing;
  const { scoring, eligibility, describe, unknownPlaces } = scoreQuery(
    model,
    { ...query, isCalibrated: false },
    context,
  );

  const isVisible = visibilityOf(places, context, query.profile);
  const wishes = [...new Set(query.include)].map((placeId) => {
    if (!isKnownPlace(places, placeId, context, query.profile))
      return { placeId, name: null, outcome: "No place has this id." };
    const place = placeNumber(places, placeId);
    if (!isVisible(place))
      return { placeId, name: null, outcome: "It has closed, or is not open to the public." };
    return { placeId, name: placeName(places, place, query), outcome: included(model, outing, place) };
  });
  const required = wishes.flatMap(({ outcome }) => (typeof outcome === "string" ? [] : [outcome]));

  const terminals = [start, end].map((terminal) =>
    terminal?.placeId ? placeNumber(places, terminal.placeId) : -1,
  );
  const findings: Findings = { hasPlaces: false, hasPlacesInReach: false };
  function isInReach(place: number): boolean {
    const [first, last] = reachOf(outing, pointOf(model, place));
    const isNear = first <= MOST_SHARE_TRAVELLING * last && !terminals.includes(place);
    findings.hasPlaces = true;
    findings.hasPlacesInReach ||= isNear;
    return isNear;
  }
  const candidates = findCandidates(model, query, outing, (test, count) =>
    rankPlaces(
      model,
      scoring,
      narrowed(eligibility, (place) => test(place) && isInReach(place)),
      count,
    ),
  );
  const route = searchSchedule(model, outing, candidates, required);
  if (route.stops.length === 0 && wishes.length === 0) throw emptyDay(outing, findings);

  const clock = (minute: number) => toZonedTime(zone, day.timeAt(minute));
  const points = [start, ...route.stops.map(({ candidate }) => pointOf(model, candidate.place))];
  const leg = (from: Point, to: Point) => ({
    travelMinutes: travelMinutes(travel, from, to),
    travelMeters: Math.round(travelMeters(from, to)),
  });
  const stops = route.stops.map(({ candidate: { place, availability }, visit, arrive, leave }, index) => ({
    ...describe([place])[0],
    ...openingAt(model, place, day.timeAt(arrive)),
    ...points[index + 1],
    arrive: clock(arrive),
    leave: clock(leave),
    ...leg(points[index], points[index + 1]),
    meal: MEAL_NAMES.find((meal) => meal === visit.slot) ?? null,
    hoursAssumed: !availability.certain.some(([opens, closes]) => opens <= arrive && leave <= closes),
  }));
  const leftOut = wishes
    .filter(({ placeId }) => !stops.some((stop) => stop.placeId === placeId))
    .map(({ outcome, ...wish }) => ({
      ...wish,
      reason:
        typeof outcome === "string"
          ? outcome
          : "It doesn't fit in with the other places that were asked for.",
    }));

  return {
    timeZone: zone,
    travel,
    start: { ...start, leave: clock(route.leave) },
    stops,
    end: end ? { ...end, arrive: clock(route.finish), ...leg(points[stops.length], end) } : null,
    leftOut,
    notes: notesOn(outing, stops, route, clock),
    unknownPlaces,
  };
}
