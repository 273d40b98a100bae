/** Rewrites ranges of time as people write them ("5-10pm", "9.30 to 17") in OpenStreetMap's form ("17:00-22:00"). */
import { DAY_MINUTES } from "../../domain/time-zone.ts";

const TIME = String.raw`(\d\d?)(?:[:.](\d\d))?(?:\s*([ap])\.?m\b\.?)?`;
/** Ranges such as "Dec 1-5", "week 2-8" and "Su[1-3]" are of days or weeks. */
const NO_DAYS = String.raw`(?<![\d:.[]|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|week)[a-z]*\.? ?(?:\d\d?,)*(?=\d\d?\s*-\s*\d\d?(?![:.]?\d|\s*[ap]m)))`;
const RANGE = new RegExp(String.raw`${NO_DAYS}${TIME}\s*(?:[-–—]|to)\s*${TIME}(?![\d\]]| ?:\d)`, "gi");
const HOUR_OF_24 = /(?<![\d:.])(?:0\d|1[3-9]|2[0-4])[:.]\d\d/;
const OSM_RANGE = /^\d\d:\d\d-\d\d:\d\d$/;
/** Few places open before this hour in the morning, and many in the afternoon. */
const EARLIEST_HOUR = 6;
const NOON = 12 * 60;

const twoDigits = (number: number): string => String(number).padStart(2, "0");
export const clockOf = (minutes: number): string =>
  `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
export const minutesOf = (clock: string): number => 60 * Number(clock.slice(0, 2)) + Number(clock.slice(3));

interface WrittenTime {
  /** Minutes after midnight. Unless the time is exact, it may also be 12 hours later. */
  minutes: number;
  isExact: boolean;
  hasHalf: boolean;
}

function writtenTime(hour: string, minute = "0", half?: string): WrittenTime {
  const hasHalf = half !== undefined && Number(hour) <= 12;
  const hours = hasHalf ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const isExact = hasHalf || hours > 12 || hour.startsWith("0");
  return { minutes: 60 * hours + Number(minute), isExact, hasHalf };
}

/** How far the hands of a 12-hour clock move from one time to the other: at most 12 hours. */
const shortestSpan = (from: number, to: number): number => (((to - from) % NOON) + NOON) % NOON || NOON;

/** The start and the end in minutes, or null where they may be in either half of the day. */
function resolve(start: WrittenTime, end: WrittenTime, isOn24: boolean): [number, number] | null {
  const span = shortestSpan(start.minutes, end.minutes);
  if (start.hasHalf && !end.isExact) return [start.minutes, (start.minutes + span) % DAY_MINUTES];
  // "10-2am" may start in the morning or at night.
  if (end.hasHalf && !start.isExact) return end.minutes >= span ? [end.minutes - span, end.minutes] : null;
  const isMorning = start.minutes >= 60 * EARLIEST_HOUR && start.minutes < end.minutes;
  return start.isExact || end.isExact || isOn24 || isMorning ? [start.minutes, end.minutes] : null;
}

/** Null where a time may be in either half of the day, as in "9-5". */
export function on24HourClock(rule: string): string | null {
  const isOn24 = HOUR_OF_24.test(rule);
  let isDoubtful = false;
  const text = rule.replace(RANGE, (range, ...parts: string[]) => {
    const [hour, minute, half, endHour, endMinute, endHalf] = parts;
    if (OSM_RANGE.test(range) || Number(minute) > 59 || Number(endMinute) > 59) return range;
    // In "02:00pm-05:00", a leading zero is no sign of the 24-hour clock.
    const isPadded = half !== undefined && hour.startsWith("0");
    const end = writtenTime(isPadded ? endHour.replace(/^0(?=[1-9])/, "") : endHour, endMinute, endHalf);
    const times = resolve(writtenTime(hour, minute, half), end, isOn24);
    isDoubtful ||= times === null;
    return times ? `${clockOf(times[0])}-${clockOf(times[1] || DAY_MINUTES)}` : range;
  });
  return isDoubtful ? null : text;
}
