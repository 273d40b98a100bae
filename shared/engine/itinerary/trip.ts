/** Checks a query, and works out what holds on each of its days. A single day is planned as a trip of one. */
import { kindInfo } from "../../domain/kinds.ts";
import { fromWallClock, MINUTE_MS } from "../../domain/time-zone.ts";
import { placeNumber } from "../dataset/city.ts";
import { QueryError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import { placeName } from "../pipeline/place-summary.ts";
import type { ServingContext } from "../pipeline/query.ts";
import { isKnownPlace } from "../pipeline/visibility.ts";
import { kindOf } from "../places/content.ts";
import { timeZoneAt } from "../time-zones/time-zones.ts";
import { type Day, dayOf } from "./day.ts";
import { type Mealtime, mealtimesOf } from "./meals.ts";
import type { Pace, PlannerParameters } from "./parameters.ts";
import {
  type DayQuery,
  type Endpoint,
  ITINERARY_LIMITS,
  type Terminal,
  type Time,
  type TripQuery,
} from "./query.ts";
import { estimatedLeg, type Leg, type Point, type Travel } from "./travel.ts";

export interface TripDay extends Day {
  /** From 0. */
  index: number;
  zone: string;
  start: Terminal;
  end?: Terminal;
  mealtimes: Mealtime[];
  maxWalkMeters: number;
  /** The places at which it starts and ends, which are no stops. */
  terminals: number[];
  /** Its field's name in the request, for errors. */
  field(name: string): string;
}

export interface Trip {
  model: Model;
  query: TripQuery;
  context: ServingContext;
  parameters: PlannerParameters;
  travel: Travel;
  pace: PlannerParameters["paces"][Pace];
  days: TripDay[];
  /** What a router has said so far, by `legKey`. */
  routed: Map<string, Leg>;
  /** How many times longer than their estimates the routed legs were; at least 1. */
  slowdown: number;
  hasRouterFailed?: boolean;
}

export const pointOf = ({ places }: Model, place: number): Point => ({
  lat: places.lat[place],
  lon: places.lon[place],
});

export const legKey = (from: Point, to: Point): string => `${from.lat} ${from.lon} ${to.lat} ${to.lon}`;

export const legBetween = ({ travel, routed, slowdown }: Trip, from: Point, to: Point): Leg =>
  (routed.size > 0 && routed.get(legKey(from, to))) || estimatedLeg(travel, from, to, slowdown);

/** In milliseconds since 1970. */
export function timeOf(field: string, time: Time, zone: string): number {
  const isLocal = typeof time === "string" && !/(Z|[+-]\d\d:\d\d)$/.test(time);
  const parsed = typeof time === "string" ? Date.parse(isLocal ? `${time}Z` : time) : time;
  if (!Number.isFinite(parsed))
    throw new QueryError(field, `${field}: must be a time such as 2027-05-01T10:00.`);
  return isLocal ? fromWallClock(zone, parsed) : parsed;
}

export const inKm = (meters: number): string => `${Math.round(meters / 100) / 10} km`;

type Settings = Omit<Trip, "days">;

function terminalOf({ model, query, context }: Settings, field: string, at: Endpoint) {
  if ("lat" in at) return { place: -1, terminal: { placeId: null, name: null, ...at } };
  const { placeId } = at;
  const refusal = (cause: string) => new QueryError(`${field}.placeId`, `${field}.placeId: ${cause}.`);
  if (!isKnownPlace(model.places, placeId, context, query.profile)) throw refusal("no place has this id");
  const place = placeNumber(model.places, placeId);
  const point = pointOf(model, place);
  if (Number.isNaN(point.lat)) throw refusal("this place has no position, so give lat and lon");
  return { place, terminal: { placeId, name: placeName(model.places, place, query), ...point } };
}

function tripDayOf(trip: Settings, own: DayQuery, index: number, field: TripDay["field"]): TripDay {
  const { model, query, travel, pace } = trip;
  const refusal = (name: string, cause: string) => new QueryError(field(name), `${field(name)}: ${cause}.`);
  const [start, end] = (["start", "end"] as const).map((name) => {
    const at = own[name] ?? query[name];
    return at && terminalOf(trip, own[name] ? field(name) : name, at);
  });
  if (!start) throw refusal("start", "is required, unless the whole trip has a start");
  const zone = timeZoneAt(model, start.terminal);
  if (!zone) throw new QueryError("start", "No place in this city has a position, so no day can be planned.");

  const [from, until] = [timeOf(field("from"), own.from, zone), timeOf(field("until"), own.until, zone)];
  if (until - from > ITINERARY_LIMITS.hours * 60 * MINUTE_MS)
    throw refusal("until", `a day covers at most ${ITINERARY_LIMITS.hours} hours. Plan a trip for more`);
  const day = dayOf(zone, from, until, start.terminal);
  if (day.minutes < 1) throw refusal("until", "must be later than from, by a whole minute at least");

  const direct = estimatedLeg(travel, start.terminal, (end ?? start).terminal);
  if (direct.minutes > day.minutes) {
    const times = `the way from start to end takes about ${direct.minutes} minutes, and there are ${day.minutes}`;
    throw refusal("end", `${times}. Allow more time, or choose a faster way to travel`);
  }
  const { maxWalkMeters = Math.max(pace.maxWalkMeters, direct.walkMeters) } = query;
  if (direct.walkMeters > maxWalkMeters) {
    const cause = `the way from start to end alone is about ${inKm(direct.walkMeters)} on foot`;
    throw new QueryError("maxWalkMeters", `maxWalkMeters: ${cause}. Allow more, or end somewhere nearer.`);
  }

  const isRestaurant = (place = -1) => place >= 0 && kindInfo(kindOf(model, place)).group === "meals";
  const mealsAt = [
    ...(isRestaurant(start.place) ? [0] : []),
    ...(isRestaurant(end?.place) ? [day.minutes] : []),
  ];
  return {
    ...day,
    index,
    zone,
    start: start.terminal,
    end: end?.terminal,
    mealtimes: mealtimesOf(zone, day, { ...query.meals, ...own.meals }, mealsAt),
    maxWalkMeters,
    terminals: [start.place, end?.place ?? -1],
    field,
  };
}

/** `isOneDay` says that the request was for an itinerary, whose fields are not inside `days`. */
export function tripOf(
  given: Pick<Trip, "model" | "query" | "context" | "parameters">,
  isOneDay: boolean,
): Trip {
  const { query, parameters } = given;
  const { travel = "transit", pace = "normal" } = query;
  if (query.days.length < 1 || query.days.length > ITINERARY_LIMITS.days)
    throw new QueryError("days", `days: a trip has from 1 to ${ITINERARY_LIMITS.days} days.`);
  const settings = { ...given, travel, pace: parameters.paces[pace], routed: new Map(), slowdown: 1 };
  const days = query.days.map((own, index) =>
    tripDayOf(settings, own, index, (name) => (isOneDay ? name : `days.${index}.${name}`)),
  );
  days.slice(1).forEach((day, before) => {
    const field = day.field("from");
    if (day.timeAt(0) < days[before].timeAt(days[before].minutes))
      throw new QueryError(field, `${field}: must not be earlier than the end of the day before it.`);
  });
  return { ...settings, days };
}
