import { firstIndex } from "./collections.ts";

export const MINUTE_MS = 60_000;
export const DAY_MINUTES = 24 * 60;
export const DAY_MS = DAY_MINUTES * MINUTE_MS;

/** Asking `Intl` takes microseconds, and a zone's offset changes at most once a day. */
const zones = new Map<string, { format: Intl.DateTimeFormat; byDay: Map<number, number> }>();
const MOST_DAYS_KEPT = 5_000;

function zoneNamed(timeZone: string) {
  const zone = zones.get(timeZone) ?? {
    format: new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }),
    byDay: new Map<number, number>(),
  };
  zones.set(timeZone, zone);
  return zone;
}

function exactOffset(format: Intl.DateTimeFormat, time: number): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
  return (sign === "+" || sign === undefined ? 1 : -1) * (60 * Number(hours) + Number(minutes)) * MINUTE_MS;
}

/** How far a zone's clocks are ahead of UTC at a time. `zone` is an IANA name, such as Europe/Athens. */
export function offsetMs(zone: string, time: number): number {
  const { format, byDay } = zoneNamed(zone);
  if (byDay.size > MOST_DAYS_KEPT) byDay.clear();
  const atStartOf = (day: number): number => {
    const offset = byDay.get(day) ?? exactOffset(format, day * DAY_MS);
    byDay.set(day, offset);
    return offset;
  };
  const day = Math.floor(time / DAY_MS);
  return atStartOf(day) === atStartOf(day + 1) ? atStartOf(day) : exactOffset(format, time);
}

/** The first minute after `from` at which the zone's clocks change, or else `until`. */
export function nextClockChange(zone: string, from: number, until: number): number {
  const offset = offsetMs(zone, from);
  for (let before = from; before < until; before += DAY_MS) {
    const last = Math.ceil(Math.min(before + DAY_MS, until) / MINUTE_MS);
    const hasChanged = (minute: number) => offsetMs(zone, minute * MINUTE_MS) !== offset;
    if (!hasChanged(last)) continue;
    return Math.min(firstIndex(Math.floor(before / MINUTE_MS) + 1, last, hasChanged) * MINUTE_MS, until);
  }
  return until;
}

/** The time at which a zone's clocks show `wall`, which is given as if it were UTC. If the clocks show it twice, the first. */
export function fromWallClock(zone: string, wall: number): number {
  const [before, after] = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - offsetMs(zone, near));
  const shows = (time: number) => time + offsetMs(zone, time) === wall;
  return shows(before) || !shows(after) ? before : after;
}

/** ISO 8601 as the zone's clocks show it: 2027-05-01T12:30:00+02:00. */
export function toZonedTime(zone: string, time: number): string {
  const offset = offsetMs(zone, time);
  const clock = (ms: number) => new Date(ms).toISOString();
  return `${clock(time + offset).slice(0, 19)}${offset < 0 ? "-" : "+"}${clock(Math.abs(offset)).slice(11, 16)}`;
}
