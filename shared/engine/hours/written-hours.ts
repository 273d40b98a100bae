/** Translates hours as people write them, such as "Mon-Fri 11am-2:30pm, 5-10pm" or "每日09:00~17:00", into OpenStreetMap's syntax. */
import { WEEKDAYS, withOsmDays, withOsmWords } from "./phrases.ts";
import { templateOf } from "./plain-rules.ts";
import { romanceInEnglish } from "./romance-days.ts";
import { minutesOf, on24HourClock } from "./twelve-hours.ts";

const DAY = `(?:${WEEKDAYS.join("|")})`;
const RANGE = String.raw`\d\d:\d\d-\d\d:\d\d`;
const TOKEN = new RegExp(String.raw`(${DAY}(?:\s*-\s*${DAY})?|PH)|(${RANGE})|off`, "g");
const CLAUSE_END = /[\n\r;。|()〔〕【】]/;
const EAST_ASIAN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
/** A remark such as "last entry at 16:30" can be left out, unless it speaks of days, hours, closing or booking, or heads other hours. */
const CHANGES_HOURS = new RegExp(
  `${DAY}|${RANGE}|off|[休閉闭停暫暂止關关휴月월季]|[預预予][約约]|예약|:\\s*$`,
);
const LAST_ENTRY =
  /停止(?:售票|入[場场館馆園园])|最[後后終][售入受]|ラストオーダー|L\.?O\b|\blast (?:entry|admission|orders?)\b/i;

/** Neighbouring days (D), ranges of time (T), or the word "off" (X). */
interface Group {
  type: "D" | "T" | "X";
  items: string[];
  startsClause: boolean;
}

/** Null where a word that matters is unknown. */
function groupsOf(text: string): Group[] | null {
  const groups: Group[] = [];
  const translated = on24HourClock(withOsmWords(text));
  if (translated === null) return null;
  for (const clause of translated.split(CLAUSE_END)) {
    if (/[^\s,.:/]/.test(clause.replace(TOKEN, ""))) {
      const isRemark = LAST_ENTRY.test(clause)
        ? !new RegExp(`${RANGE}|off`).test(clause)
        : EAST_ASIAN.test(clause) && !CHANGES_HOURS.test(clause);
      if (isRemark) continue;
      return null;
    }
    [...clause.matchAll(TOKEN)].forEach(([token, days, range], i) => {
      const type = days ? "D" : range ? "T" : "X";
      const last = groups.at(-1);
      const item = token.replace(/\s/g, "");
      // Times on a line of their own, after the days that are closed, are for all other days.
      if (
        type === "T" &&
        i === 0 &&
        (last?.type === "X" || (groups.at(-2)?.type === "X" && !last?.startsClause))
      )
        groups.push({ type: "D", items: ["Mo-Su"], startsClause: true });
      if (last?.type === type && (i > 0 || type === "T")) last.items.push(item);
      else groups.push({ type, items: [item], startsClause: i === 0 });
    });
  }
  return groups;
}

function overlap(a: string, b: string): boolean {
  const [[start, end], [otherStart, otherEnd]] = [a, b].map((range) => range.split("-").map(minutesOf));
  return (start < otherEnd || otherEnd <= otherStart) && (otherStart < end || end <= start);
}

/** Days come before their times throughout, or after them throughout. "Closed Mon, Tue-Sun 9-17" fits neither. */
const ORDERS = [/DT|DX|XDX?(?!T)|^T/g, /TD|DX|XD/g];

function ruleOf(groups: Group[]): string | null {
  const types = groups.map(({ type }) => type).join("");
  const order = ORDERS.find((pattern) => types.replace(pattern, "") === "");
  if (!order) return null;
  let [open, closed] = ["", ""];
  let before: { days: string; ranges: string[] } | undefined;
  for (const { 0: match, index } of types.matchAll(order)) {
    const parts = groups.slice(index, index + match.length);
    const itemsOf = (type: Group["type"]) => parts.find((group) => group.type === type)?.items ?? [];
    const [days, ranges] = [[...new Set(itemsOf("D"))].join() || "Mo-Su", itemsOf("T")];
    if (ranges.length === 0) {
      closed += `; ${days} off`;
      continue;
    }
    // After a comma, hours add to the earlier ones, as dinner does to lunch. After a semicolon they replace them.
    const isSameTime = before?.ranges.some((earlier) => ranges.some((range) => overlap(earlier, range)));
    const adds = !isSameTime && (days === before?.days || !parts[0].startsClause);
    open += `${adds ? "," : ";"} ${days} ${ranges.join()}`;
    before = { days, ranges };
  }
  return (open + closed).slice(2) || null;
}

/** A rule with OpenStreetMap's own days keeps that syntax's meaning. */
const OSM_DAYS = new RegExp(String.raw`\b(?:${DAY}|[PS]H)\b`);
const QUOTED = /("[^"]*")/;

/** What can't be translated is left for the library, which knows more of the syntax. Null where a time is doubtful. */
export function inOsmSyntax(written: string): string | null {
  if (templateOf(written)) return written;
  const text = romanceInEnglish(written.normalize("NFKC"));
  const groups = OSM_DAYS.test(text) ? null : groupsOf(text);
  const rule = groups && ruleOf(groups);
  if (rule) return rule;
  // Days with no times don't mean that a place is open all day.
  if (groups?.every(({ type }) => type === "D")) return null;
  const parts = text
    .split(QUOTED)
    .map((part) => (QUOTED.test(part) ? part : on24HourClock(withOsmDays(part))));
  return parts.includes(null) ? null : parts.join("");
}
