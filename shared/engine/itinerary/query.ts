/** What the planner is asked, and what it answers. */
import type { Query, Recommendation } from "../pipeline/query.ts";
import type { Meal, MealChoices } from "./meals.ts";
import type { Pace } from "./parameters.ts";
import type { Point, Position, Travel } from "./travel.ts";

/** `include` and `stops` are for each list, and `chosen` for all the lists of a trip together. */
export const ITINERARY_LIMITS = {
  hours: 24,
  include: 20,
  stops: 40,
  chosen: 300,
  days: 14,
  visitMinutes: 12 * 60,
};

/** A `Terminal` is for a place that the model doesn't have yet. */
export type Endpoint = Point | { placeId: string } | Terminal;

/** Milliseconds since 1970, or ISO 8601. Without an offset it is the local time. */
export type Time = number | string;

export interface StopQuery {
  placeId: string;
  /** A booking: the visit starts then. */
  at?: Time | null;
  minutes?: number | null;
  /** Null says that it is no meal. Unless it is given, the planner decides. */
  meal?: Meal | null;
}

export interface DayQuery {
  from: Time;
  until: Time;
  start?: Endpoint;
  /** Without it, the day ends at its last stop. */
  end?: Endpoint;
  /** Places to visit, whatever the filters say. */
  stops?: readonly StopQuery[];
  /** The same, by id alone and in no order. */
  include?: readonly string[];
  meals?: MealChoices;
}

/** A day's own `start`, `end` and `meals` win over those given here. */
export interface TripQuery
  extends Omit<Query, "at" | "limit" | "cursor" | "order" | "maxPerCategory">,
    Omit<DayQuery, "from" | "until"> {
  days: readonly DayQuery[];
  travel?: Travel;
  pace?: Pace;
  /** For each day. */
  maxWalkMeters?: number;
  keepOrder?: boolean;
  /** False adds no stop to those that were asked for. */
  fill?: boolean;
}

export interface ItineraryQuery extends Omit<TripQuery, "days">, DayQuery {
  start: Endpoint;
}

export interface Terminal extends Point {
  placeId: string | null;
  name: string | null;
}

/** The way from the place before. Times in an answer are ISO 8601, on the local clocks. */
export interface Arrival {
  arrive: string;
  travel: Travel;
  travelMinutes: number;
  travelMeters: number;
  /** Only where a router gave the leg. */
  path?: Position[];
}

export interface ItineraryStop extends Omit<Recommendation, "lat" | "lon">, Point, Arrival {
  leave: string;
  /** Its booking, if it has one. */
  at: string | null;
  minutes: number;
  meal: Meal | null;
  /** The place's hours for that time are unknown, so its kind's usual ones were taken. */
  hoursAssumed: boolean;
}

/** A place that was asked for and is not among the stops. */
export interface LeftOut {
  placeId: string;
  name: string | null;
  reason: string;
}

export interface PlannedDay {
  timeZone: string;
  travel: Travel;
  start: Terminal & { leave: string };
  stops: ItineraryStop[];
  end: (Terminal & Arrival) | null;
  walkMeters: number;
  leftOut: LeftOut[];
  notes: string[];
}

export interface Itinerary extends PlannedDay {
  unknownPlaces: string[];
}

export interface PlannedTrip {
  days: PlannedDay[];
  /** Of the places that were asked for on no particular day. */
  leftOut: LeftOut[];
  notes: string[];
  unknownPlaces: string[];
}
