import { DAY_MS, fromWallClock, offsetMs, toZonedTime } from "../../domain/time-zone.ts";
import type { Time } from "./terms.ts";

const HOUR_MS = DAY_MS / 24;
/** Until this hour it is still the night before. */
const DAY_STARTS = 4;
/** For this long after its hour, a meal or a time of day is still going on. */
const LASTS_HOURS = 2;
/** For a day that is named with no hour. */
const USUAL_HOUR = 13;

export function hourOf(times: Time[]): number | undefined {
  const hours = times.flatMap(({ clock, hour }) => (clock ? [] : (hour ?? [])));
  const named = hours.length > 0 ? Math.max(...hours) : undefined;
  const { clock, hour = named } = times.find((time) => time.clock) ?? {};
  // "At 8" is in the evening, unless it is for breakfast.
  const isEvening = clock === "eitherHalf" && hour !== undefined && hour < 11 && (named ?? 12) >= 12;
  return isEvening ? hour + 12 : hour;
}

/** As in "20:30". */
export const clockTimeOf = (hour: number): string =>
  new Date(Math.round(hour * 60) * 60_000).toISOString().slice(11, 16);

/** The next time that all the words fit, as `openAt` takes it. */
export function timeOf(times: Time[], zone: string, now: number): string {
  const first = <Name extends keyof Time>(name: Name) =>
    times.find((time) => time[name] !== undefined)?.[name];
  const [weekday, daysAhead] = [first("weekday"), first("daysAhead")];
  const hour = hourOf(times);
  const isExact = times.some(({ clock }) => clock);
  if (hour === undefined && weekday === undefined && !daysAhead) return "now";

  const wall = now + offsetMs(zone, now);
  const today = Math.floor((wall - DAY_STARTS * HOUR_MS) / DAY_MS) * DAY_MS;
  const days = weekday === undefined ? (daysAhead ?? 0) : (weekday - new Date(today).getUTCDay() + 7) % 7;
  let wanted = today + days * DAY_MS + Math.round((hour ?? USUAL_HOUR) * 60) * 60_000;
  if (wanted < wall) {
    if (hour === undefined || daysAhead === 0 || (!isExact && wall - wanted < LASTS_HOURS * HOUR_MS))
      return "now";
    wanted += (weekday === undefined ? 1 : 7) * DAY_MS;
  }
  return toZonedTime(zone, fromWallClock(zone, wanted));
}
