import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { UTCDateMini } from "@date-fns/utc/date/mini";
import type { nominatim_object, opening_hours } from "opening_hours";
import { getTimes } from "suncalc";
import { DAY_MS, MINUTE_MS, offsetMs } from "../../domain/time-zone.ts";
import { CLOSED, OPEN, UNKNOWN } from "./hours.ts";

/** The library is under the LGPL, so it ships unchanged beside each bundle that uses it, and may be replaced. */
export const LIBRARY_FILE = "opening_hours.cjs";

/** Where a rule applies. Holidays follow the country, and the sun the position. */
export interface Locality {
  /** ISO 3166-1, in lower case. */
  country: string;
  /** A state's name or code, or "". */
  state: string;
  zone: string;
  lat: number;
  lon: number;
}

export interface Change {
  time: number;
  state: number;
}

/** Times are on the wall clock: milliseconds since 1970 as if the place's zone were UTC. */
export interface Rule {
  /** Every week is the same. */
  isWeekly: boolean;
  /** The state at `from`, and each change of it. Null where the library lacks something, such as that year's school holidays. */
  changes(from: number, until: number): Change[] | null;
}

/** A `Date` that is always in UTC. The library makes hundreds for each question on holidays, so it must be quick. */
class WallDate extends Date {
  constructor(
    first: number | Date = Date.now(),
    month?: number,
    day = 1,
    hours = 0,
    minutes = 0,
    seconds = 0,
    ms = 0,
  ) {
    super(month === undefined ? first : Date.UTC(+first, month, day, hours, minutes, seconds, ms));
  }
}
Object.setPrototypeOf(WallDate.prototype, UTCDateMini.prototype);

/**
 * The library reads the process's own time zone, and a city has its own. So it is given a `Date` that is always in
 * UTC, which stands for the wall clock, and times of the sun that are moved to that clock.
 */
function loadLibrary() {
  const beside = new URL(LIBRARY_FILE, import.meta.url);
  const file = existsSync(beside) ? beside : createRequire(import.meta.url).resolve("opening_hours");
  const sky = { zone: "UTC" };
  const suncalc = {
    getTimes(wall: Date, lat: number, lon: number) {
      const noon = DAY_MS * (Math.floor(+wall / DAY_MS) + 0.5);
      const times = Object.entries(getTimes(new Date(noon - offsetMs(sky.zone, noon)), lat, lon));
      const onWall = (time: unknown) =>
        time instanceof Date && +time ? new WallDate(+time + offsetMs(sky.zone, +time)) : null;
      return Object.fromEntries(times.map(([event, time]) => [event, onWall(time)]));
    },
  };
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require: () => suncalc,
    Date: WallDate,
    console: SILENT,
  };
  compileFunction(readFileSync(file, "utf8"), Object.keys(scope))(...Object.values(scope));
  return { OpeningHours: module.exports as typeof opening_hours, sky };
}

/** The library prints what it throws. */
const SILENT = { error() {}, warn() {} };

let library: ReturnType<typeof loadLibrary> | undefined;

function orNull<Value>(compute: () => Value): Value | null {
  try {
    return compute();
  } catch {
    return null;
  }
}

/** The rule by the letter of the syntax; null if the library can't read it. `canonical` gives it in the library's own spelling. */
export function parseRule(
  text: string,
  { country, state, zone, lat, lon }: Locality,
): (Rule & { canonical(): string }) | null {
  library ??= loadLibrary();
  const { OpeningHours, sky } = library;
  // The library's types ask for numbers, and it reads only strings.
  const place = {
    lat: `${lat}`,
    lon: `${lon}`,
    address: { country_code: country, state, "ISO3166-2-lvl4": state },
  };
  const hours = orNull(() => new OpeningHours(text, place as unknown as nominatim_object));
  if (!hours) return null;
  return {
    isWeekly: hours.isWeekStable(),
    canonical: () => orNull(() => hours.prettifyValue()) ?? text,
    changes(from, until) {
      sky.zone = zone;
      return orNull(() => changesOf(hours, from, until));
    },
  };
}

/** Each day is asked about afresh: around holidays that move, the library's own iterator skips changes, or throws. */
function changesOf(hours: opening_hours, from: number, until: number) {
  const changes: Change[] = [];
  for (let time = from; time < until; ) {
    const [isOpen, next, isUnknown] = hours.getStatePair(new WallDate(time));
    const state = isOpen ? OPEN : isUnknown ? UNKNOWN : CLOSED;
    if (state !== changes.at(-1)?.state) changes.push({ time, state });
    const midnight = DAY_MS * (Math.floor(time / DAY_MS) + 1);
    time = Math.max(Math.min(Number(next) || midnight, midnight), time + MINUTE_MS);
  }
  return changes;
}
