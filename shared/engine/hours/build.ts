import tzLookup from "@photostructure/tz-lookup";
import { feature, iso1A2Code } from "@rapideditor/country-coder";
import { groupBy } from "../../domain/collections.ts";
import { DAY_MS, MINUTE_MS } from "../../domain/time-zone.ts";
import { range, sparseFromRows } from "../../math/sparse.ts";
import { fieldAt, type Places } from "../dataset/place-columns.ts";
import {
  CLOSED,
  compiledYears,
  type Hours,
  noHours,
  STATES,
  UNKNOWN,
  WEEK_MS,
  weekOf,
  weekStart,
} from "./hours.ts";
import { type Locality, parseRule, type Rule } from "./library.ts";
import { templateOf, weekKinds } from "./plain-rules.ts";
import { readRule } from "./rules.ts";
import { inOsmSyntax } from "./written-hours.ts";

function remembered<Value>(cache: Map<string, Value>, key: string, compute: () => Value): Value {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Value;
}

/** Rows of numbers, each kept once. */
function distinctRows() {
  const rows: number[][] = [];
  const numbers = new Map<string, number>();
  return { rows, add: (row: number[]) => remembered(numbers, row.join(), () => rows.push(row) - 1) };
}

const isLocated = ({ lat, lon }: Places, place: number): boolean =>
  Math.abs(lat[place]) <= 90 && Math.abs(lon[place]) <= 180;

/** A place in the time zone that most places are in; -1 if none has a position. */
function typicalPlace(places: Places): number {
  const located = range(places.lat.length).filter((place) => isLocated(places, place));
  const byZone = groupBy(located, (place) => tzLookup(places.lat[place], places.lon[place]));
  return [...byZone.values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? -1;
}

function changesIn(rule: Rule, week: number): number[] {
  const start = weekStart(week);
  const changes = rule.changes(start, start + WEEK_MS) ?? [{ time: start, state: UNKNOWN }];
  return changes.map(({ time, state }) => STATES * Math.round((time - start) / MINUTE_MS) + state);
}

const regionOf = ({ country, state }: Locality): string => `${country}|${state}`;

const USES_SUN = /sunrise|sunset|dawn|dusk/;

/** Turns rules into rows of `calendars`, asking the library as little as it can. */
function createCompiler(now: number) {
  const [firstYear, lastYear] = compiledYears(now);
  const firstWeek = weekOf(Date.UTC(firstYear, 0));
  const endWeek = weekOf(Date.UTC(lastYear + 1, 0)) + 1;
  const weeks = distinctRows();
  const calendars = distinctRows();
  const unknownWeek = weeks.add([UNKNOWN]);
  const holidaysByRegion = new Map<string, Set<number>>();
  const compiled = new Map<string, number | "by position">();

  const holidaysIn = (locality: Locality) =>
    remembered(holidaysByRegion, regionOf(locality), () => {
      const days = new Set<number>();
      const rule = parseRule("PH", locality);
      for (let day = weekStart(firstWeek - 1); rule && day < weekStart(endWeek); day += DAY_MS) {
        if (rule.changes(day, day + 1)?.[0].state !== CLOSED) days.add(day);
      }
      return days;
    });

  function compile(rule: Rule | null, kindOfWeek: (start: number) => string): number {
    if (!rule) return calendars.add([0, unknownWeek]);
    if (rule.isWeekly) return calendars.add([0, weeks.add(changesIn(rule, firstWeek))]);
    const byKind = new Map<string, number>();
    const runs = [0, unknownWeek];
    for (let week = firstWeek; week < endWeek; week++) {
      const row = remembered(byKind, kindOfWeek(weekStart(week)), () => weeks.add(changesIn(rule, week)));
      if (row !== runs.at(-1)) runs.push(week, row);
    }
    return calendars.add([...runs, endWeek, unknownWeek]);
  }

  function calendarOf(text: string, isPlain: boolean, locality: Locality): number {
    const general = remembered(compiled, `${regionOf(locality)}|${text}`, () => {
      const rule = readRule(text, locality);
      if (isPlain)
        return compile(
          rule,
          weekKinds(text, (day) => holidaysIn(locality).has(day)),
        );
      return rule && USES_SUN.test(parseRule(text, locality)?.canonical() ?? text)
        ? "by position"
        : compile(rule, String);
    });
    if (general !== "by position") return general;
    const key = `${JSON.stringify(locality)}|${text}`;
    return Number(remembered(compiled, key, () => compile(readRule(text, locality), String)));
  }
  return { weeks, calendars, calendarOf };
}

/** Within a tenth of a degree, the sun sets at the same minute. */
const rounded = (degrees: number): number => Math.round(10 * degrees) / 10;

/** Hong Kong keeps its own holidays, and so does Scotland. */
const territoryAt = (lat: number, lon: number) => ({
  country: iso1A2Code([lon, lat], { level: "territory" })?.toLowerCase() ?? "",
  state: feature([lon, lat], { level: "territory" })?.properties.nameEn ?? "",
});

/** A place with no position takes its city's. Where no place has one there is no time zone, and all hours are unknown. */
export function buildHours(places: Places, now: number): Hours {
  const typical = places.openingHours.codes.some(Boolean) ? typicalPlace(places) : -1;
  if (typical < 0) return noHours();
  const compiler = createCompiler(now);
  const zones: string[] = [];
  const schedules = [{ zone: 0, calendar: 0, times: [] as number[] }];
  const known = new Map<string, number>();
  const territories = new Map<string, ReturnType<typeof territoryAt>>();
  const translated = new Map<string, string | null>();

  const scheduleOf = places.openingHours.codes.map((_, place) => {
    const written = fieldAt(places, place, "openingHours");
    const text = written === null ? null : remembered(translated, written, () => inOsmSyntax(written));
    if (text === null) return 0;
    const located = isLocated(places, place) ? place : typical;
    const [lat, lon] = [places.lat[located], places.lon[located]];
    const zone = tzLookup(lat, lon);
    if (!zones.includes(zone)) zones.push(zone);
    const { country, state } = remembered(territories, `${lat.toFixed(2)} ${lon.toFixed(2)}`, () =>
      territoryAt(lat, lon),
    );
    const ownState = /[PS]H/i.test(text) && fieldAt(places, place, "attributes")["addr:state"];
    const locality = {
      country,
      // Britain's holidays differ by nation, and its addresses name counties.
      state: ownState && country !== "gb" ? String(ownState) : state,
      zone,
      lat: rounded(lat),
      lon: rounded(lon),
    };
    const template = templateOf(text);
    const calendar = compiler.calendarOf(template?.text ?? text, template !== null, locality);
    const schedule = { zone: zones.indexOf(zone), calendar, times: template?.times ?? [] };
    return remembered(known, JSON.stringify(schedule), () => schedules.push(schedule) - 1);
  });
  return {
    scheduleOf,
    zones,
    zoneOf: Uint16Array.from(schedules, ({ zone }) => zone),
    calendarOf: Uint32Array.from(schedules, ({ calendar }) => calendar),
    times: sparseFromRows(schedules.map(({ times }) => times)),
    calendars: sparseFromRows(compiler.calendars.rows),
    weeks: sparseFromRows(compiler.weeks.rows),
  };
}
