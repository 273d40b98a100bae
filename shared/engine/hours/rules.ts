/** Reads a rule as its owner means it, where the letter of OpenStreetMap's syntax says something else. */
import { DAY_MINUTES, DAY_MS, MINUTE_MS } from "../../domain/time-zone.ts";
import { CLOSED, OPEN } from "./hours.ts";
import { type Change, type Locality, parseRule, type Rule } from "./library.ts";
import { templateOf } from "./plain-rules.ts";
import { clockOf, minutesOf } from "./twelve-hours.ts";
import { inOsmSyntax } from "./written-hours.ts";

/** The library has both public and school holidays for this state, so only a rule's own form can fail there. */
const ANYWHERE: Locality = { country: "de", state: "Berlin", zone: "UTC", lat: 0, lon: 0 };

/** Half a millisecond a call, unless the rule is plain. */
export function isReadableHours(written: string): boolean {
  const text = inOsmSyntax(written);
  return text !== null && (templateOf(text) !== null || parseRule(text, ANYWHERE) !== null);
}

/** In the library's spelling, each part of a rule with the separator before it. */
const partsOf = (rule: string): string[] => rule.split(/(?=; |, | \|\| )/);

/** The rule for days that are no holidays of these types: "Sa,PH 10:00-12:00; SH off" is "Sa 10:00-12:00". */
function withoutHolidays(rule: string, type: "SH" | "[PS]H"): string {
  const holiday = String.raw`${type}(?: [+-]\d+ days?)?`;
  return partsOf(rule.replace(new RegExp(String.raw`,${holiday}|${holiday},(?=\S)`, "g"), ""))
    .filter((part) => !new RegExp(type).test(part))
    .join("")
    .replace(/^(; |, | \|\| )/, "");
}

/** The library lacks many countries' holidays, and school holidays of later years. There, the rest of the rule holds. */
function parseWithKnownHolidays(rule: string, locality: Locality): Rule | null {
  const texts = new Set([rule, withoutHolidays(rule, "SH"), withoutHolidays(rule, "[PS]H")]);
  const rules = [...texts].flatMap((text) => parseRule(text, locality) ?? []);
  if (rules.length === 0) return null;
  return {
    isWeekly: rules[0].isWeekly,
    changes: (from, until) =>
      rules.reduce<Change[] | null>((found, each) => found ?? each.changes(from, until), null),
  };
}

const CLOCK_RANGE = /^(\d\d:\d\d)-(\d\d:\d\d)\+?$/;
/** A range of clock times or of the sun's, or a start with an open end. */
const TIME = String.raw`(?:\d\d:\d\d|sunrise|sunset|dawn|dusk|\([^)]*\))`;
const TIME_RANGE = new RegExp(String.raw`${TIME}(?:-${TIME})?\+?`, "g");
/** Stands for a range that ends by midnight. Its day's rule must stay, to replace earlier rules for that day. */
const NO_NIGHT = "23:59-24:00";

/** How many minutes a range runs past midnight. */
function minutesPastMidnight(range: string): number {
  const [start, end] = CLOCK_RANGE.exec(range)?.slice(1).map(minutesOf) ?? [0, 0];
  return end <= start ? end : Math.max(0, end - DAY_MINUTES);
}

/** Adds each day's night to the next day's hours. `nights` has a night at the start of the day that it follows. */
function withNights(days: Rule, nights: Rule): Rule {
  const stateAt = (changes: Change[], time: number) =>
    changes.findLast((change) => change.time <= time)?.state ?? CLOSED;
  return {
    isWeekly: days.isWeekly && nights.isWeekly,
    changes(from, until) {
      const [byDay, before] = [days.changes(from, until), nights.changes(from - DAY_MS, until - DAY_MS)];
      if (!byDay || !before) return null;
      const byNight = before.map(({ time, state }) => ({ time: time + DAY_MS, state }));
      const times = new Set([...byDay, ...byNight].map(({ time }) => time));
      for (let midnight = from; midnight < until; midnight += DAY_MS) times.add(midnight);
      const changes: Change[] = [];
      for (const time of [...times].sort((a, b) => a - b)) {
        // A night has ended before the last two minutes. What is open then is `NO_NIGHT`, or a day with no times.
        const late = DAY_MS * (Math.floor(time / DAY_MS) + 1) - 2 * MINUTE_MS;
        const night = time < late && stateAt(byNight, late) === CLOSED ? stateAt(byNight, time) : CLOSED;
        const day = stateAt(byDay, time);
        const state = day === OPEN || night === CLOSED ? day : night;
        if (state !== changes.at(-1)?.state) changes.push({ time, state });
      }
      return changes;
    },
  };
}

/**
 * A night belongs to the day on which it starts. By the letter of the syntax, Saturday's part of
 * "Fr 16:00-03:00; Sa 14:00-03:00" cancels Friday's last three hours, and "18:00-03:00; Su off" is open early on Monday.
 * So the library is asked separately about the hours before midnight and those after it.
 */
function asMeant(spelled: string, locality: Locality): Rule | null {
  // A comment's words are never shown, and must not be taken for times.
  let rule = spelled.replace(/"[^"]*"/g, '"comment"');
  // "Su off" alone says nothing of the other days.
  if (partsOf(rule).every((part) => /\w:? (off|closed)\b/.test(part))) rule = `24/7 unknown; ${rule}`;

  const hasNights = rule.match(TIME_RANGE)?.some(minutesPastMidnight);
  // A break, such as "Su 02:00-04:00 off", may cut into the night before.
  if (!hasNights || /:\d\d (off|closed)/.test(rule)) return parseWithKnownHolidays(rule, locality);
  const [days, nights] = [
    (range: string) =>
      minutesPastMidnight(range) && !range.endsWith("+") ? `${range.slice(0, 5)}-24:00` : range,
    (range: string) =>
      minutesPastMidnight(range) ? `00:00-${clockOf(minutesPastMidnight(range))}` : NO_NIGHT,
  ].map((rewrite) => parseWithKnownHolidays(rule.replace(TIME_RANGE, rewrite), locality));
  return days && nights && withNights(days, nights);
}

/** Null for a rule that can't be read. Ask its `changes` from a midnight. */
export function readRule(text: string, locality: Locality): Rule | null {
  const spelled = parseRule(text, ANYWHERE)?.canonical();
  if (!spelled) return null;
  // The library can't read all that it writes.
  return asMeant(spelled, locality) ?? parseRule(text, locality);
}
