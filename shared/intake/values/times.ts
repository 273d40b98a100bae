import { utc } from "@date-fns/utc";
import { parse } from "date-fns/parse";
import { MINUTE_MS } from "../../domain/time-zone.ts";
import type { DateOrder } from "../options.ts";

/** Two-digit years fall in the hundred years around this one, whatever the clock says. */
const PIVOT = Date.UTC(2020, 0, 1);
const YEAR_LAST = /^(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const NAMED_FORMATS = ["d MMMM yyyy", "MMMM d yyyy", "yyyy MMMM d"];
const SHORT_YEAR_FORMATS = ["d MMMM yy", "MMMM d yy"];

function parseAs(text: string, formats: readonly string[]): number {
  for (const format of formats) {
    const time = parse(text, format, PIVOT, { in: utc }).getTime();
    if (!Number.isNaN(time)) return time;
  }
  return Number.NaN;
}

/** The order that a date such as 25/12/2024 can only have, if it shows one. */
export function dateOrderShownBy(cell: string): DateOrder | null {
  const match = YEAR_LAST.exec(cell.replace(WEEKDAY, ""));
  if (!match) return null;
  const [first, second] = [Number(match[1]), Number(match[3])];
  if (first > 31 || second > 31 || first > 12 === second > 12) return null;
  return first > 12 ? "dmy" : "mdy";
}

interface DayConventions {
  /** The user's word, which holds for every date with no four-digit year in front. */
  given?: DateOrder;
  /** Told of a date such as 24-03-09, whose two-digit year could stand at either end. */
  assumeYearLast(separator: string): void;
  /** Asked only about a date that could be read both ways. */
  settle(separator: string): DateOrder;
}

/** The UTC midnight that starts a day, in milliseconds; NaN where the text is no date. */
function parseDay(cell: string, conventions: DayConventions): number {
  const text = cell.replace(WEEKDAY, "");
  const words = text
    .replace(/(?<=\d)(st|nd|rd|th)\b|\b(of|at)\b/gi, "")
    .replace(/\bsept\b/i, "Sep")
    .split(/[\s,./年月日-]+/)
    .filter((word) => word !== "");
  const spaced = words.join(" ");
  const hasFullYear = words.some((word) => /^\d{4}$/.test(word));

  if (/^\d{8}$/.test(spaced)) return parseAs(spaced, ["yyyyMMdd"]);
  if (/^\d{4} \d{1,2} \d{1,2}$/.test(spaced)) return parseAs(spaced, ["yyyy M d"]);
  const numeric = YEAR_LAST.exec(text);
  if (!numeric)
    return /[a-z]{3}/i.test(spaced)
      ? parseAs(spaced, hasFullYear ? NAMED_FORMATS : SHORT_YEAR_FORMATS)
      : Number.NaN;

  const year = hasFullYear ? "yyyy" : "yy";
  const formats = { dmy: `d M ${year}`, mdy: `M d ${year}`, ymd: "yy M d" };
  if (conventions.given) return parseAs(spaced, [formats[conventions.given]]);
  const [dayFirst, monthFirst] = [parseAs(spaced, [formats.dmy]), parseAs(spaced, [formats.mdy])];
  if (!hasFullYear && numeric[1].length === 2 && !Number.isNaN(parseAs(spaced, [formats.ymd])))
    conventions.assumeYearLast(numeric[2]);
  if (Number.isNaN(dayFirst) || dayFirst === monthFirst) return monthFirst;
  if (Number.isNaN(monthFirst)) return dayFirst;
  return conventions.settle(numeric[2]) === "dmy" ? dayFirst : monthFirst;
}

/** Spreadsheets count days from 30 December 1899. */
const SERIAL_DAYS_TO_1970 = 25_569;
const CACHED_DAYS = 100_000;
const LONGEST_TIME = 100;

const ISO_UTC = /^\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3})?Z?$/;
const COMPACT = /^((?:19|20)\d\d[01]\d[0-3]\d)T?([0-2]\d)([0-5]\d)([0-5]\d)?(Z|[+-]\d{4})?$/;
/** 18.30 and 18h30 after a date, as Finnish, Danish and French spreadsheets write them. */
const OTHER_CLOCK = /(?<=\d{4}\S* )\d\d?[.h]\d\d(\.\d\d)?$/;
const CLOCK =
  /(?:T|\b)(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)? ?(?:Z|UTC|GMT)?(?: ?([+-])(\d{1,2})(?::?(\d\d))?(?!\d)(?: UTC)?)?/i;

/** Days are stored as fractions, so a time is rounded to the second. */
export const fromDayNumber = (day: number, dayOf1970 = SERIAL_DAYS_TO_1970): number =>
  Math.round((day - dayOf1970) * 86_400) * 1000;

/** The count of digits tells the unit, since the ranges of plausible years don't overlap. */
function fromEpoch(value: number): number {
  if (value >= SERIAL_DAYS_TO_1970 && value < 80_000) return fromDayNumber(value);
  for (const perSecond of [1, 1e3, 1e6, 1e9]) {
    const seconds = value / perSecond;
    if (seconds >= 1e8 && seconds < 1e10) return Math.round(seconds * 1000);
  }
  return Number.NaN;
}

/** Milliseconds from UTC midnight; NaN for the likes of 25:61. */
function clockTime(match: RegExpExecArray): number {
  const [, hour, minute = "0", second = "0", fraction = "0", half, sign, zoneHour = "0", zoneMinute = "0"] =
    match;
  const isValid = Number(hour) <= (half ? 12 : 23) && Number(minute) < 60 && Number(second) <= 60;
  if (!isValid || Number(zoneHour) > 14 || Number(zoneMinute) >= 60) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  const zoneMinutes = (sign === "-" ? -1 : 1) * (Number(zoneHour) * 60 + Number(zoneMinute));
  const milliseconds = Number(second) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  return (hours * 60 + Number(minute) - zoneMinutes) * MINUTE_MS + milliseconds;
}

const twoDigits = (text: string, at: number): number =>
  (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;

/**
 * Reads one file's times as milliseconds since 1970, or NaN. A time without a zone is UTC.
 * The date library takes some 20 µs a call, so it sees each distinct day once, without its clock time.
 */
export function timeParser(conventions: DayConventions): (cell: string) => number {
  const days = new Map<string, number>();
  const dayOf = (text: string): number => {
    let day = days.get(text);
    if (day === undefined) {
      day = parseDay(text, conventions);
      if (days.size < CACHED_DAYS) days.set(text, day);
    }
    return day;
  };

  return (cell) => {
    if (ISO_UTC.test(cell)) {
      const seconds = twoDigits(cell, 11) * 3600 + twoDigits(cell, 14) * 60 + twoDigits(cell, 17);
      return dayOf(cell.slice(0, 10)) + seconds * 1000 + (cell.length > 20 ? Number(cell.slice(20, 23)) : 0);
    }
    if (cell.length > LONGEST_TIME) return Number.NaN;
    const text = cell
      .normalize("NFKC")
      .replace(/(?<=\d{4}) \([\p{L} ]+\)$|(?<=[\dZ])\[[\w/+-]+\]$/u, "")
      .replace(OTHER_CLOCK, (clock) => clock.replace(/[.h]/g, ":"))
      .replace(
        COMPACT,
        (_, day, hour, minute, second = "00", zone = "") => `${day} ${hour}:${minute}:${second}${zone}`,
      );
    if (/^\d{8}$/.test(text)) return dayOf(text);
    // Fewer digits before an exponent mean that a spreadsheet has rounded the time away.
    if (/^(\d+([.,]\d+)?|\d[.,]\d{7,}e\+?\d+)$/i.test(text)) return fromEpoch(Number(text.replace(",", ".")));
    const clock = CLOCK.exec(text);
    if (!clock) return dayOf(text);
    return (
      dayOf(`${text.slice(0, clock.index)} ${text.slice(clock.index + clock[0].length)}`.trim()) +
      clockTime(clock)
    );
  };
}
