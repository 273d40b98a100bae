/**
 * The library takes half a millisecond to read a rule, and 30 to walk it through four years. Most rules are plain:
 * weekdays, dates, public holidays and clock times. For those, it is asked once for each form of rule and kind of week.
 */
import { DAY_MS } from "../../domain/time-zone.ts";
import { clockOf, minutesOf } from "./twelve-hours.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MONTH = `(?:${MONTHS.join("|")})`;
const DAY_NUMBER = String.raw`(?:0?[1-9]|[12]\d|3[01])(?!:?\d)`;
const DATES = `${MONTH}(?: ${DAY_NUMBER})?(?:-(?:${MONTH}(?: ${DAY_NUMBER})?|${DAY_NUMBER}))?`;
const WEEKDAY = "(?:Mo|Tu|We|Th|Fr|Sa|Su)";
const CLOCK = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const WORD = `(?:${CLOCK}-(?:${CLOCK}|24:00)|${WEEKDAY}(?:-${WEEKDAY})?|${DATES}|PH|off|closed)`;
const PLAIN = new RegExp(`^${WORD}(?:(?:[,;]|:? ) *${WORD})*;?$`);

/** Only the order of a plain rule's times matters to the library. */
export interface Template {
  /** The rule with 00:01 for its earliest time, 00:02 for the next, and so on. Midnight stays. */
  text: string;
  /** The times that they stand for, in minutes after midnight. */
  times: number[];
}

const LATER_CLOCKS = new RegExp(`(?!00:00)${CLOCK}`, "g");

/** The last days of short months: in most years the 29th of February spills into March, and the library refuses the others. */
const ODD_DATE = /Feb (\d+-)?(29|3\d)|(Apr|Jun|Sep|Nov) (\d+-)?31/;

/** Null for a rule that isn't plain. */
export function templateOf(rule: string): Template | null {
  if (!PLAIN.test(rule) || ODD_DATE.test(rule)) return null;
  const clocks = [...new Set(rule.match(LATER_CLOCKS))].sort();
  return {
    text: rule.replace(LATER_CLOCKS, (time) => clockOf(clocks.indexOf(time) + 1)),
    times: clocks.map(minutesOf),
  };
}

/** Gives the same text for weeks that a plain rule can't tell apart. A week starts at a Monday's midnight. */
export function weekKinds(rule: string, isHoliday: (day: number) => boolean): (start: number) => string {
  const numbers = (rule.match(new RegExp(`(?<![\\d:])${DAY_NUMBER}`, "g")) ?? []).map(Number);
  const days = [1, 32, ...numbers.flatMap((day) => [day, day + 1])];
  // The dates, as 40 × month + day, on which the rule may start to say something else.
  const cuts = MONTHS.flatMap((name, month) =>
    rule.includes(name) ? days.map((day) => 40 * month + day) : [],
  );
  const hasHolidays = rule.includes("PH");
  return (start) => {
    let kind = "";
    // From the day before, whose night may run into Monday.
    for (let day = start - DAY_MS; day < start + 7 * DAY_MS; day += DAY_MS) {
      const date = new Date(day);
      const position = 40 * date.getUTCMonth() + date.getUTCDate();
      kind += cuts.reduce((passed, cut) => passed + Number(cut <= position), 0);
      kind += hasHolidays && isHoliday(day) ? "!" : ",";
    }
    return kind;
  };
}
