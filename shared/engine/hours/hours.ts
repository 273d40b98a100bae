import { firstIndex } from "../../domain/collections.ts";
import {
  DAY_MINUTES,
  DAY_MS,
  MINUTE_MS,
  nextClockChange,
  offsetMs,
  toZonedTime,
} from "../../domain/time-zone.ts";
import { cachedPer } from "../../math/cached.ts";
import type { Sparse } from "../../math/sparse.ts";
import { rowLength, sparseFromRows } from "../../math/sparse.ts";

/**
 * Opening hours, compiled at the build so that a request needs no parser. A place has a schedule: a time zone, a
 * calendar that says which week applies when, and the clock times that its weeks refer to.
 */
export interface Hours {
  /** By place; 0 for unknown hours. Null where no place has any. */
  scheduleOf: Uint32Array | null;
  zones: string[];
  /** By schedule. */
  zoneOf: Uint16Array;
  calendarOf: Uint32Array;
  /** Schedule → minutes after midnight. Where it has any, minute n of a day in its weeks stands for the nth of them. */
  times: Sparse;
  /** Calendar → pairs of a week's number and the row of `weeks` that holds from then on. The first has no start. */
  calendars: Sparse;
  /** Week → its changes, the first at minute 0, each as `STATES` × minutes after Monday's midnight + the new state. */
  weeks: Sparse;
}

export const CLOSED = 0;
export const OPEN = 1;
/** No hours, or the rule leaves it open, as after "18:00+". */
export const UNKNOWN = 2;
export const STATES = 3;

export const WEEK_MS = 7 * DAY_MS;
/** Weeks count from the Monday before 1970, on the wall clock. */
export const weekStart = (week: number): number => week * WEEK_MS - 3 * DAY_MS;
export const weekOf = (wall: number): number => Math.floor((wall + 3 * DAY_MS) / WEEK_MS);

export const noHours = (): Hours => ({
  scheduleOf: null,
  zones: [],
  zoneOf: new Uint16Array(0),
  calendarOf: new Uint32Array(0),
  times: sparseFromRows([]),
  calendars: sparseFromRows([]),
  weeks: sparseFromRows([]),
});

/** Rules that differ from week to week are compiled for the year before the build's, and up to two after it. */
export function compiledYears(now: number): [first: number, last: number] {
  const year = new Date(now).getUTCFullYear();
  return [year - 1, year + 2];
}

function weekRowAt({ calendars, calendarOf }: Hours, schedule: number, week: number): number {
  const { offsets, columns } = calendars;
  const first = offsets[calendarOf[schedule]];
  const pairs = rowLength(calendars, calendarOf[schedule]) / 2;
  const next = firstIndex(1, pairs, (pair) => columns[first + 2 * pair] > week);
  return columns[first + 2 * next - 1];
}

/** The state at a time on the wall clock, and a later one until which it holds at least. */
function stateOnWall(hours: Hours, schedule: number, wall: number): { state: number; until: number } {
  const week = weekOf(wall);
  const row = weekRowAt(hours, schedule, week);
  const { offsets, columns } = hours.weeks;
  const firstTime = hours.times.offsets[schedule];
  const hasTimes = hours.times.offsets[schedule + 1] > firstTime;
  let state = UNKNOWN;
  for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
    let minute = Math.floor(columns[entry] / STATES);
    const ofDay = minute % DAY_MINUTES;
    if (hasTimes && ofDay > 0) minute += hours.times.columns[firstTime + ofDay - 1] - ofDay;
    const change = weekStart(week) + minute * MINUTE_MS;
    if (change > wall) return { state, until: change };
    state = columns[entry] % STATES;
  }
  return { state, until: weekStart(week + 1) };
}

/** By minute, each schedule's state plus 1, or 0 until it is asked for. Most requests ask about now. */
const recentStatesOf = cachedPer((_: Hours) => new Map<number, Uint8Array>());
const MINUTES_KEPT = 16;

/** Gives each place's state at one time, in milliseconds since 1970. */
export function statesAt(hours: Hours, time: number): (place: number) => number {
  const { scheduleOf, zoneOf } = hours;
  if (!scheduleOf) return () => UNKNOWN;
  const recent = recentStatesOf(hours);
  const minute = Math.floor(time / MINUTE_MS);
  const known = recent.get(minute) ?? new Uint8Array(zoneOf.length).fill(UNKNOWN + 1, 0, 1);
  if (recent.size >= MINUTES_KEPT) recent.clear();
  recent.set(minute, known);
  const walls = hours.zones.map((zone) => time + offsetMs(zone, time));
  return (place) => {
    const schedule = scheduleOf[place];
    known[schedule] ||= stateOnWall(hours, schedule, walls[zoneOf[schedule]]).state + 1;
    return known[schedule] - 1;
  };
}

/** The state at `from`, and when it first changes, or else `until`. The wall clock decides, also as it jumps. */
function runFrom(
  hours: Hours,
  schedule: number,
  from: number,
  until: number,
): { state: number; until: number } {
  const zone = hours.zones[hours.zoneOf[schedule]];
  const { state } = stateOnWall(hours, schedule, from + offsetMs(zone, from));
  let time = from;
  while (time < until) {
    const offset = offsetMs(zone, time);
    const step = stateOnWall(hours, schedule, time + offset);
    if (step.state !== state) break;
    time = nextClockChange(zone, time, Math.min(until, step.until - offset));
  }
  return { state, until: time };
}

export interface OpenInterval {
  /** In milliseconds since 1970. The place is shut at `until` itself. */
  from: number;
  until: number;
  /** False where the place may be open. */
  isCertain: boolean;
}

/** When a place is open or may be, within a span, in order. Unknown hours are one uncertain interval. */
export function openIntervals(
  { hours }: { hours: Hours },
  place: number,
  from: number,
  until: number,
): OpenInterval[] {
  const schedule = hours.scheduleOf?.[place];
  if (!schedule) return [{ from, until, isCertain: false }];
  const intervals: OpenInterval[] = [];
  for (let time = from; time < until; ) {
    const run = runFrom(hours, schedule, time, until);
    if (run.state !== CLOSED) intervals.push({ from: time, until: run.until, isCertain: run.state === OPEN });
    time = run.until;
  }
  return intervals;
}

export interface Opening {
  /** Null where it isn't known. */
  open: boolean | null;
  /** When `open` next changes, on the place's clocks; null if not within a week. */
  nextChange: string | null;
}

export function openingAt({ hours }: { hours: Hours }, place: number, time: number): Opening {
  const schedule = hours.scheduleOf?.[place];
  if (!schedule) return { open: null, nextChange: null };
  const { state, until } = runFrom(hours, schedule, time, time + WEEK_MS);
  return {
    open: state === UNKNOWN ? null : state === OPEN,
    nextChange: until < time + WEEK_MS ? toZonedTime(hours.zones[hours.zoneOf[schedule]], until) : null,
  };
}
