/** The ways in which a place can be visited: for how long, when, as what, and in which of the solver's groups. */
import { type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import { openIntervals } from "../hours/hours.ts";
import type { Model } from "../model/model.ts";
import { kindOf } from "../places/content.ts";
import { type ClockHours, type Day, joined, overlap, type Window } from "./day.ts";

export const MEAL_NAMES = ["breakfast", "lunch", "dinner"] as const;
export type Meal = (typeof MEAL_NAMES)[number];

interface Slot {
  /** When the visit may start. */
  starts: ClockHours;
  /** The kinds that can fill it, and how well. */
  kinds: Partial<Record<Kind, number>>;
  /** A day that covers one of these hours and the hour after it should not go without. */
  dueAt?: ClockHours;
  /** Nobody needs a break until the day is this many minutes old. */
  afterMinutes?: number;
}

/** Times to eat and drink. Each takes one stop a day. */
const SLOTS = {
  breakfast: { starts: [7, 9.5], kinds: { cafe: 1, bakery: 1 }, dueAt: [7, 8.25] },
  morningBreak: { starts: [10, 11], kinds: { cafe: 0.35, bakery: 0.35 }, afterMinutes: 90 },
  lunch: { starts: [12, 13.75], kinds: { restaurant: 1, fast_food: 0.8, cafe: 0.3 }, dueAt: [12.5, 13.25] },
  afternoonBreak: { starts: [15, 17], kinds: { cafe: 1, bakery: 1, dessert: 1 }, afterMinutes: 45 },
  dinner: { starts: [18.25, 20.75], kinds: { restaurant: 1, fast_food: 0.25 }, dueAt: [19, 20.5] },
  eveningTreat: { starts: [20, 22], kinds: { dessert: 0.5 } },
} satisfies Record<string, Slot>;
type SlotName = keyof typeof SLOTS;
const SLOT_NAMES = Object.keys(SLOTS) as SlotName[];

export const isForFood = (kind: Kind | null): boolean => ["meals", "snacks"].includes(kindInfo(kind).group);

/** When a visitor would go, however long the doors are open. */
const GOOD_HOURS: Partial<Record<KindGroup, ClockHours>> = { nightlife: [17, 27], shows: [18.5, 25] };
const WAKING_HOURS: ClockHours = [7, 23];

const LONGEST_VISIT_MINUTES = 12 * 60;

export interface Availability {
  kind: Kind | null;
  minutes: number;
  /** When the place is open or, where that is unknown, when its kind usually is. */
  open: Window[];
  /** The part of `open` that is known. */
  certain: Window[];
  /** Its hours say nothing of when it is worth a visit. */
  isAlwaysOpen?: boolean;
}

export function availabilityOf(model: Model, place: number, day: Day): Availability {
  const kind = kindOf(model, place);
  const { visitMinutes, usualHours } = kindInfo(kind);
  const stated = Math.round(Number(fieldAt(model.places, place, "attributes").visitMinutes));
  const intervals = openIntervals(model, place, day.timeAt(0), day.timeAt(day.minutes));
  const windows = (isCertain: boolean) =>
    intervals
      .filter((span) => span.isCertain === isCertain)
      .map((span) => day.windowOf(span.from, span.until));
  const certain = windows(true);
  return {
    kind,
    minutes: stated >= 1 && stated <= LONGEST_VISIT_MINUTES ? stated : visitMinutes,
    open: joined([...certain, ...overlap(windows(false), day.daily(usualHours))]),
    certain,
    isAlwaysOpen: fieldAt(model.places, place, "openingHours") === "24/7",
  };
}

export interface Visit {
  slot: SlotName | null;
  /** The whole visit lies in one of these. */
  windows: Window[];
  /** Of the visits with one name, such as the lunches of one date, a day has at most one. */
  group?: string;
  /** From 0 to 1: how well the place suits the slot. */
  fit: number;
  /** The day calls for this meal. */
  isDue: boolean;
}

const longEnough = (windows: Window[], minutes: number) =>
  windows.filter(([from, until]) => until - from >= minutes);

/** For each date, whether the day calls for a slot's meal. */
export function dueDates(slot: SlotName, day: Day): boolean[] {
  const { dueAt }: Slot = SLOTS[slot];
  return dueAt
    ? day.daily(dueAt).map(([from, until]) => until >= 0 && Math.max(from, 0) + 60 <= day.minutes)
    : [];
}

function slotVisits({ kind, minutes, open }: Availability, day: Day): Visit[] {
  return SLOT_NAMES.flatMap((slot) => {
    const { starts, kinds, afterMinutes = 0 }: Slot = SLOTS[slot];
    const fit = kind && kinds[kind];
    if (!fit) return [];
    return day.daily(starts).flatMap(([first, last], date) => {
      const windows = longEnough(overlap(open, [[Math.max(first, afterMinutes), last + minutes]]), minutes);
      if (windows.length === 0) return [];
      return { slot, windows, group: `${slot} ${date}`, fit, isDue: dueDates(slot, day)[date] ?? false };
    });
  });
}

const FREE_MINUTES = 60;

/** Time in which to find a meal for oneself, for each lunch and dinner that the day calls for. */
export function freeTime(day: Day): { availability: Availability; visits: Visit[] } {
  const availability: Availability = {
    kind: "restaurant",
    minutes: FREE_MINUTES,
    open: [[0, day.minutes]],
    certain: [],
  };
  return { availability, visits: slotVisits(availability, day).filter(({ isDue }) => isDue) };
}

/** A visit at any time at which the place is open. */
export function anyTimeVisit({ minutes, open }: Availability): Visit[] {
  const windows = longEnough(open, minutes);
  return windows.length === 0 ? [] : [{ slot: null, windows, fit: 1, isDue: false }];
}

/** A visit at a good time for its kind: bars in the evening, and parks by daylight. */
function wellTimedVisit(availability: Availability, day: Day): Visit[] {
  const { group, usualHours } = kindInfo(availability.kind);
  const hours = GOOD_HOURS[group] ?? (availability.isAlwaysOpen ? usualHours : WAKING_HOURS);
  const good = overlap(availability.open, day.daily(hours));
  const needsLight = group === "outdoors" && availability.kind !== "waterfront";
  return anyTimeVisit({ ...availability, open: needsLight ? overlap(good, day.daylight) : good });
}

export const usualVisits = (availability: Availability, day: Day): Visit[] =>
  (isForFood(availability.kind) ? slotVisits : wellTimedVisit)(availability, day);
