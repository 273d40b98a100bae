/** The ways in which a place can be visited on a day: for how long, when, and as which meal. */
import { type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import { openIntervals } from "../hours/hours.ts";
import type { Model } from "../model/model.ts";
import { isErrand, kindOf } from "../places/content.ts";
import { type ClockHours, joined, overlap, type Window } from "./day.ts";
import { type Meal, type Mealtime, mealtimeNear } from "./meals.ts";
import type { PlannerParameters } from "./parameters.ts";
import { ITINERARY_LIMITS } from "./query.ts";
import { estimatedLeg, type Point } from "./travel.ts";
import type { Trip, TripDay } from "./trip.ts";

/** What a place is for in a day. */
export type Role = keyof PlannerParameters["roles"];
export const ROLES: Role[] = ["sights", "meals", "snacks", "nightlife"];

export function roleOf(kind: Kind | null): Role {
  const { group } = kindInfo(kind);
  return group === "meals" || group === "snacks" || group === "nightlife" ? group : "sights";
}

export const isForFood = (role: Role): boolean => role === "meals" || role === "snacks";

/** What the traveller said of a stop that they chose. */
export interface Choice {
  /** Unless it has a booking or stands in a day's own list, any day will do. */
  day?: number;
  /** In minutes after that day's start. */
  booking?: number;
  minutes?: number;
  meal?: Meal | null;
}

/** A place that may become a stop. */
export interface Candidate extends Point {
  place: number;
  kind: Kind | null;
  role: Role;
  /** What an hour there is worth. */
  worth: number;
  /** Why it is wanted, beyond its rank: it is saved, or the request names its kind in a filter or as an interest. */
  wantedAs?: "saved" | "filter" | "interest" | "contested interest" | "for children" | "broad interest";
  choice?: Choice;
  /** By day, as `availabilityOf` works them out. */
  availability: Availability[];
}

/** How much of a treat each kind is, where the place suits children. An amusement may be only a bowling alley. */
const TREATS: Partial<Record<Kind, number>> = {
  zoo: 1,
  museum: 0.8,
  attraction: 0.8,
  playground: 0.5,
  amusement: 0.3,
};

/** From 0 to 1: how firmly a day promises a stop that is wanted in this way. */
export function promiseOf(kind: Kind | null, wantedAs: Candidate["wantedAs"]): number {
  if (wantedAs === "for children") return (kind && TREATS[kind]) ?? 0;
  return Number(wantedAs === "interest" || wantedAs === "contested interest");
}

export interface Availability {
  minutes: number;
  /** When the place is open or, where that is unknown, when its kind usually is. */
  open: Window[];
  /** The part of `open` that is known. */
  certain: Window[];
  /** When it is not known to be closed. */
  notClosed: Window[];
  /** The part of `open` in which a visitor would go: bars in the evening, and parks by daylight. */
  wellTimed: Window[];
}

const GOOD_HOURS: Partial<Record<KindGroup, ClockHours>> = { nightlife: [17, 27], shows: [18.5, 25] };
const LATE_EVENING: ClockHours = [20, 27];
const WAKING_HOURS: ClockHours = [7, 23];

/** A famous opera house or stadium is a sight too. A visit this short is to see the building, by day. */
const LOOK = { minutes: 30, longestMinutes: 60, hours: [9, 18] as ClockHours };
export const hasProgramme = (kind: Kind | null): boolean =>
  kindInfo(kind).group === "shows" || kind === "stadium";
export const isLook = (kind: Kind | null, minutes: number): boolean =>
  hasProgramme(kind) && minutes < LOOK.longestMinutes;

/** The usual time for a park holds for one of this size. One a hundred times as large takes about three times as long. */
const USUAL_PARK = { squareMeters: 100_000, power: 0.22, least: 0.45, most: 2.5 };
/** A statue or a bridge takes longer if it is among so many of the city's best-known places, or the traveller chose it. */
const HIGHLIGHT = { places: 25, leastMinutes: 25, perMinuteAway: 1.5, farMinutes: 60 };
/** Of kinds that may mean a palace or one room, a place that is no highlight takes this share of the usual time. */
const LESSER = { kinds: new Set<Kind | null>(["museum", "amusement", "mall", "neighbourhood"]), share: 0.55 };

/** The city's best-known sights, whoever asks. */
const highlightsOf = cachedPer((model: Model) => {
  const highlights = new Set<number>();
  for (const place of model.byFlooredPopularity) {
    if (highlights.size === HIGHLIGHT.places) break;
    if (roleOf(kindOf(model, place)) === "sights" && !isErrand(model, place)) highlights.add(place);
  }
  return highlights;
});

/** On a day out, even a quick meal is a rest. */
const SHORTEST_MEAL_MINUTES = 40;
const CHILDREN_MUSEUM_MINUTES = 60;

/** Two places of one of these kinds may have little in common. */
export const isVaried = (kind: Kind | null): boolean =>
  kind === null || kind === "attraction" || kind === "historic_site";

function minutesAt({ model, query, pace, travel, days }: Trip, candidate: Candidate): number {
  const { place, kind, role, choice, wantedAs } = candidate;
  if (choice?.minutes) return choice.minutes;
  const attributes = fieldAt(model.places, place, "attributes");
  const stated = Math.round(Number(attributes.visitMinutes));
  if (stated >= 1 && stated <= ITINERARY_LIMITS.visitMinutes) return stated;
  const { visitMinutes, group, errand } = kindInfo(kind);
  if (hasProgramme(kind)) return choice || wantedAs ? visitMinutes : LOOK.minutes;

  if (role === "meals") return Math.max(visitMinutes, SHORTEST_MEAL_MINUTES);

  let minutes = visitMinutes;
  if (group === "outdoors" && kind !== "playground") {
    const size = (Number(attributes.area_m2) / USUAL_PARK.squareMeters) ** USUAL_PARK.power || 1;
    minutes *= Math.min(Math.max(size, USUAL_PARK.least), USUAL_PARK.most);
  }
  const isHighlight = choice || wantedAs === "saved" || highlightsOf(model).has(place);
  if (isHighlight && role === "sights" && !errand) {
    // Nobody rides for 40 minutes to stay for 10.
    const forTheWay = Math.min(
      HIGHLIGHT.perMinuteAway * estimatedLeg(travel, days[0].start, candidate).minutes,
      HIGHLIGHT.farMinutes,
    );
    minutes = Math.max(minutes, HIGHLIGHT.leastMinutes, forTheWay);
  } else if (isVaried(kind) || LESSER.kinds.has(kind)) minutes *= LESSER.share;
  if (query.party?.children && kind === "museum") minutes = Math.min(minutes, CHILDREN_MUSEUM_MINUTES);
  return 5 * Math.max(1, Math.round((minutes * pace.visitFactor) / 5));
}

/** When a visit of so many minutes may be, if it is to start within a mealtime. */
export const spanOf = ({ starts: [first, last] }: Mealtime, minutes: number): Window => [
  first,
  last + minutes,
];

export function availabilityOf(trip: Trip, candidate: Candidate, day: TripDay): Availability {
  candidate.availability[day.index] ??= findAvailability(trip, candidate, day);
  return candidate.availability[day.index];
}

function findAvailability(trip: Trip, candidate: Candidate, day: TripDay): Availability {
  const { place, kind, role } = candidate;
  const minutes = candidate.availability.find(Boolean)?.minutes ?? minutesAt(trip, candidate);
  const intervals = openIntervals(trip.model, place, day.timeAt(0), day.timeAt(day.minutes));
  const [certain, uncertain] = [true, false].map((isCertain) =>
    intervals
      .filter((span) => span.isCertain === isCertain)
      .map((span) => day.windowOf(span.from, span.until)),
  );
  const { group, usualHours } = kindInfo(kind);
  const usual = day.daily(isLook(kind, minutes) ? LOOK.hours : usualHours);
  // Where people dine late, restaurants stay open late.
  const meals = role === "meals" ? day.mealtimes.filter(({ meal }) => meal === "dinner") : [];
  const assumed = [...usual, ...meals.map((mealtime) => spanOf(mealtime, minutes))];
  const open = joined([...certain, ...overlap(uncertain, assumed)]);

  // Hours of 24/7 say nothing of when a place is worth a visit.
  const isAlwaysOpen = fieldAt(trip.model.places, place, "openingHours") === "24/7";
  const goodHours = isLook(kind, minutes) ? undefined : GOOD_HOURS[group];
  let good = overlap(open, goodHours ? day.daily(goodHours) : isAlwaysOpen ? usual : day.daily(WAKING_HOURS));
  // A monument whose hours are unknown may have a gate, or a last boat.
  if (kind === "monument" && certain.length === 0) good = overlap(good, day.daily(LOOK.hours));
  const needsLight = (group === "outdoors" && kind !== "waterfront") || kind === "monument";
  return {
    minutes,
    open,
    certain,
    notClosed: joined([...certain, ...uncertain]),
    wellTimed: needsLight ? overlap(good, day.daylight) : good,
  };
}

export interface Visit {
  /** The whole visit lies in one of these. */
  windows: Window[];
  meal: Meal | null;
  /** The meal or the break that it fills. */
  mealtime?: Mealtime;
  /** Only for a chosen stop that can't be had at a good time. */
  isLastResort?: boolean;
}

const lasting = (visits: Visit[], minutes: number): Visit[] =>
  visits
    .map((visit) => ({ ...visit, windows: visit.windows.filter(([from, until]) => until - from >= minutes) }))
    .filter(({ windows }) => windows.length > 0);

const during = ({ open, minutes }: Availability, mealtime: Mealtime): Visit => ({
  windows: overlap(open, [spanOf(mealtime, minutes)]),
  meal: mealtime.meal,
  mealtime,
});

export const fitOf = (kind: Kind | null, { fits }: Mealtime): number => (kind && fits[kind]) || 0;

/** `isCrawl` says that there is nothing to see, as in a tour of bakeries, so that food and drink are the day itself. */
export function visitsOf(trip: Trip, candidate: Candidate, day: TripDay, isCrawl = false): Visit[] {
  const { kind, role, choice, place } = candidate;
  if (choice) return chosenVisits(trip, candidate, choice, day);
  if (day.terminals.includes(place)) return [];
  const availability = availabilityOf(trip, candidate, day);
  const { minutes, open, wellTimed } = availability;
  const mealtimes = day.mealtimes.filter(
    (mealtime) => fitOf(kind, mealtime) && (mealtime.isDue || !mealtime.meal || (isCrawl && !mealtime.isOff)),
  );
  // A bar that nobody asked for ends the evening, and doesn't fill a gap in the afternoon.
  const isNightcap = role === "nightlife" && !candidate.wantedAs && !isCrawl;
  const usual = lasting(
    isForFood(role)
      ? mealtimes.map((mealtime) => during(availability, mealtime))
      : [{ windows: isNightcap ? overlap(wellTimed, day.daily(LATE_EVENING)) : wellTimed, meal: null }],
    minutes,
  );
  const isAnyTime =
    isCrawl &&
    (role === "meals"
      ? !day.mealtimes.some(({ isDue }) => isDue)
      : candidate.wantedAs === "filter" || usual.length === 0);
  return isAnyTime ? [...usual, ...lasting([{ windows: open, meal: null }], minutes)] : usual;
}

function chosenVisits(
  trip: Trip,
  candidate: Candidate,
  { day: ownDay, booking, meal }: Choice,
  day: TripDay,
): Visit[] {
  if ((ownDay ?? day.index) !== day.index) return [];
  const { kind, role } = candidate;
  const availability = availabilityOf(trip, candidate, day);
  const { minutes, open, wellTimed } = availability;
  // Unless the traveller says so, a café is for breakfast or a break, and never their lunch.
  const suits = (mealtime: Mealtime) =>
    meal
      ? mealtime.meal === meal
      : fitOf(kind, mealtime) &&
        (meal === null ? !mealtime.meal : role === "meals" || mealtime.meal !== "lunch");

  if (booking !== undefined) {
    const mealtime = mealtimeNear(day.mealtimes, booking, suits);
    const booked: Visit = { windows: [[booking, booking + minutes]], meal: meal ?? mealtime?.meal ?? null };
    return mealtime ? [{ ...booked, mealtime }, booked] : [booked];
  }
  const mealtimes = day.mealtimes.filter((mealtime) => suits(mealtime) && (meal || !mealtime.isOff));
  const needsMealtime = meal || (role === "meals" && meal === undefined);
  return lasting(
    [
      ...mealtimes.map((mealtime) => during(availability, mealtime)),
      ...(needsMealtime ? [] : [{ windows: isForFood(role) ? open : wellTimed, meal: null }]),
      { windows: open, meal: meal ?? null, isLastResort: true },
    ],
    minutes,
  );
}
