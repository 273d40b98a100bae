import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import OpeningHours from "opening_hours";
import { afterEach, expect, test, vi } from "vitest";
import { DAY_MS, fromWallClock, offsetMs } from "../../shared/domain/time-zone.ts";
import { placeColumns } from "../../shared/engine/dataset/place-columns.ts";
import { buildHours } from "../../shared/engine/hours/build.ts";
import { openIntervals, openingAt } from "../../shared/engine/hours/hours.ts";
import { templateOf } from "../../shared/engine/hours/plain-rules.ts";
import { isReadableHours } from "../../shared/engine/hours/rules.ts";
import { inOsmSyntax } from "../../shared/engine/hours/written-hours.ts";
import { needsRealData, realData } from "../support/real-data.ts";

const NOW = Date.UTC(2027, 5, 1);
const COPENHAGEN = { lat: 55.7, lon: 12.6, zone: "Europe/Copenhagen", country: "dk" };
const SYDNEY = { lat: -33.9, lon: 151.2, zone: "Australia/Sydney", country: "au" };
const NEW_YORK = { lat: 40.7, lon: -74, zone: "America/New_York", country: "us" };
const KATHMANDU = { lat: 27.7, lon: 85.3 };

const cityOf = (places) => ({
  hours: buildHours(placeColumns(places.map((place, i) => ({ id: `${i}`, ...place }))), NOW),
});
const cityWith = (rules, { lat, lon }) => cityOf(rules.map((openingHours) => ({ openingHours, lat, lon })));
const openAt = (rule, where, time) => openingAt(cityWith([rule], where), 0, Date.parse(time));

afterEach(() => vi.unstubAllEnvs());

/** Nights, and rules that only say when a place is shut, are read as their owners mean. They have their own tests. */
const isReadByTheLetter = (rule) =>
  (/\d:\d/.test(rule) || !/off|closed/.test(rule)) &&
  ![...rule.matchAll(/(\d+:\d\d) ?- ?(\d+:\d\d)/g)].some((range) => {
    const [start, end] = range.slice(1).map((time) => time.padStart(5, "0"));
    return end !== "00:00" && (end <= start || end > "24:00");
  });

/** The library as its own users run it, with the process in the place's zone. */
function disagreements(allRules, where, stepMinutes) {
  const rules = allRules.filter(isReadByTheLetter);
  const city = cityWith(rules, where);
  vi.stubEnv("TZ", where.zone);
  expect(new Intl.DateTimeFormat().resolvedOptions().timeZone).toBe(where.zone);
  const address = { country_code: where.country };
  return rules.flatMap((rule, place) => {
    const library = new OpeningHours(rule, { lat: `${where.lat}`, lon: `${where.lon}`, address });
    const step = 60_000 * stepMinutes * (library.isWeekStable() ? 20 : 1) - 60_000;
    for (let time = Date.UTC(2026, 0, 2); time < Date.UTC(2029, 11, 31); time += step) {
      // On the night before the clocks go back, the library may find no sunrise, and throws.
      if (rule.includes("sun") && offsetMs(where.zone, time) !== offsetMs(where.zone, time + DAY_MS))
        continue;
      const state = library.getStateString(new Date(time), true);
      const expected = { open: true, closed: false, unknown: null }[state];
      const { open } = openingAt(city, place, time);
      // After "10:00-17:00+", the library's intervals say unknown, and its state says closed.
      const isOpenEnd = () =>
        library
          .getOpenIntervals(new Date(time - DAY_MS), new Date(time + 1))
          .some(([, until, unknown]) => unknown && until > time);
      if (open !== expected && !(open === null && state === "closed" && isOpenEnd()))
        return [[rule, new Date(time).toString(), state]];
    }
    return [];
  });
}

const clock = fc.tuple(
  fc.constantFrom("00", "01", "05", "09", "12", "18", "23"),
  fc.constantFrom("00", "30", "59"),
);
const range = fc
  .tuple(clock, fc.oneof(clock, fc.constant(["24", "00"])))
  .map((ends) => ends.map((end) => end.join(":")).join("-"));
const selector = fc.tuple(
  fc.constantFrom(
    "",
    "",
    "Dec 24 ",
    "May-Sep ",
    "Nov-Feb ",
    "Dec 20-Jan 7 ",
    "Jul 12-31 ",
    "Apr 1-Oct 15: ",
    "Dec 31 ",
  ),
  fc.constantFrom("", "Mo-Fr ", "Sa,Su ", "Fr-Mo ", "Su,PH ", "PH ", "We "),
  fc.oneof(fc.constant("off"), range, range, fc.tuple(range, range).map(String)),
);
const plainRule = fc
  .tuple(fc.array(selector, { minLength: 1, maxLength: 4 }), fc.constantFrom("; ", ", "))
  .map(([parts, separator]) => parts.map((part) => part.join("")).join(separator));

test("plain rules, which take the short way, agree with the library", () => {
  const rules = fc.sample(plainRule.filter(isReadByTheLetter), { numRuns: 120, seed: 1 });
  expect(rules.filter(templateOf).length).toBeGreaterThan(100);
  expect(disagreements(rules.slice(0, 60), COPENHAGEN, 4500)).toEqual([]);
  expect(disagreements(rules.slice(60), NEW_YORK, 4500)).toEqual([]);
});

test.each([COPENHAGEN, SYDNEY, NEW_YORK])("other rules agree with the library in $zone", (where) => {
  const rules = [
    "24/7",
    "Mo-Sa 18:00+",
    "Su[1] 12:00-17:00",
    "10:00-18:00; easter off; PH +1 day off",
    // With the process in Sydney's zone, the library takes some days of week 28 for week 29.
    ...(where === SYDNEY ? [] : ["10:00-18:00; week 29 off"]),
    "2027 Jun-Aug 09:00-17:00",
    "09:00-17:00; Feb 29 off",
    'Mo-Fr 9-17 || "by appointment"',
    "sunrise-sunset",
  ];
  expect(disagreements(rules, where, 1500)).toEqual([]);
});

test("a week's number is ISO 8601's, in either hemisphere", () => {
  const city = cityWith(["10:00-18:00; week 29 off"], SYDNEY);
  const openings = [18, 19, 25, 26].map((day) => openingAt(city, 0, Date.UTC(2027, 6, day, 2)).open);
  expect(openings).toEqual([true, false, false, true]);
});

test("every rule in Copenhagen agrees with the library", { timeout: 600_000 }, (context) => {
  needsRealData(context);
  const folder = realData("raw/copenhagen");
  const features = readdirSync(folder).flatMap(
    (file) => JSON.parse(readFileSync(join(folder, file), "utf8")).features,
  );
  const rules = [...new Set(features.flatMap(({ properties }) => properties.opening_hours ?? []))];
  expect(rules.length).toBeGreaterThan(800);
  expect(disagreements(rules, COPENHAGEN, 420)).toEqual([]);
});

test("the process's own time zone leaves no trace", () => {
  const compiledIn = (zone) => {
    vi.stubEnv("TZ", zone);
    return cityWith(["Su 02:30-02:45; PH off", "dawn-dusk"], SYDNEY);
  };
  expect(compiledIn("America/New_York")).toEqual(compiledIn("Asia/Kathmandu"));
});

test("a night runs past midnight, and says when it ends on the place's clocks", () => {
  expect(openAt("Su 22:00-02:00", KATHMANDU, "2027-05-03T01:59:00+05:45")).toEqual({
    open: true,
    nextChange: "2027-05-03T02:00:00+05:45",
  });
  expect(openAt("Su 22:00-02:00", KATHMANDU, "2027-05-03T02:00:00+05:45").open).toBe(false);
  expect(openAt("24/7", KATHMANDU, "1950-01-01")).toEqual({ open: true, nextChange: null });
});

test("intervals follow the wall clock as it jumps and as it repeats", () => {
  const city = cityWith(["Sa 22:00-02:30"], COPENHAGEN);
  const during = (from, until) =>
    openIntervals(city, 0, Date.parse(from), Date.parse(until)).map((interval) =>
      [interval.from, interval.until].map((time) => new Date(time).toISOString().slice(11, 16)).join("-"),
    );
  expect(during("2027-03-27", "2027-03-29")).toEqual(["21:00-01:00"]);
  expect(during("2027-10-30", "2027-11-01")).toEqual(["20:00-00:30", "01:00-01:30"]);
  expect(fromWallClock(COPENHAGEN.zone, Date.parse("2027-10-31T02:30Z"))).toBe(
    Date.parse("2027-10-31T00:30Z"),
  );
  expect(fromWallClock(COPENHAGEN.zone, Date.parse("2027-10-31T09:00Z"))).toBe(
    Date.parse("2027-10-31T08:00Z"),
  );
});

test("each place keeps its own zone and holidays, and one with no position takes the city's", () => {
  const openingHours = "09:00-17:00; PH off";
  const city = cityOf([NEW_YORK, NEW_YORK, COPENHAGEN, {}].map((where) => ({ ...where, openingHours })));
  const openings = (time) => [0, 2, 3].map((place) => openingAt(city, place, Date.parse(time)).open);
  expect(openings("2028-07-03T08:00Z")).toEqual([false, true, false]);
  expect(openings("2028-07-03T14:00Z")).toEqual([true, true, true]);
  expect(openings("2028-07-04T14:00Z")).toEqual([false, true, false]);
});

test("holidays are those of the territory, or of the state that a place names", () => {
  const openingHours = "09:00-17:00; PH off";
  const [edinburgh, london, munich] = [
    { lat: 55.95, lon: -3.2 },
    { lat: 51.5, lon: -0.1 },
    { lat: 48.1, lon: 11.5 },
  ];
  const places = [edinburgh, london, munich, { ...munich, attributes: { "addr:state": "BY" } }];
  const city = cityOf(places.map((place) => ({ ...place, openingHours })));
  const openings = (day) =>
    places.map((_, place) => openingAt(city, place, Date.parse(`${day}T12:00Z`)).open);
  expect(openings("2027-11-30")).toEqual([false, true, true, true]);
  expect(openings("2027-01-06")).toEqual([true, true, true, false]);
});

test("hours on the 12-hour clock are read as people mean them, or are unknown", () => {
  const doubtful = ["Mon-Fri 9-5", "9:30-5:30", "9-12, 1-5", "10-10", "10-2am"];
  expect(doubtful.filter(isReadableHours)).toEqual([]);
  const clear = [
    "10-6pm",
    "9-11am",
    "9-17",
    "10-12",
    "22:00-2:00",
    "12:00-12:00",
    "Mo 11:00-23:00; Fr 11:00-1:00",
  ];
  const ofDays = ["Dec 1-5 off", "Dec 08,25-26 off", "week 2-8 Mo 10:00-12:00", "Su[1-3] 10:00-12:00"];
  expect([...clear, ...ofDays].filter((rule) => !isReadableHours(rule))).toEqual([]);
  for (const rule of ["Mon-Sat 11am-2pm, 5-10pm", "Monday: 12:00 – 2:00 PM, 5:00 – 10:00 PM"]) {
    const isOpen = (time) => openAt(rule, NEW_YORK, `2027-05-03T${time}-04:00`).open;
    expect(["06:00", "13:00", "15:00", "18:00"].map(isOpen)).toEqual([false, true, false, true]);
  }
});

const DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

test("a night belongs to the day on which it starts, whatever other days' rules say", () => {
  const hour = fc.integer({ min: 0, max: 23 });
  const part = fc.tuple(fc.subarray(DAYS, { minLength: 1 }), fc.option(fc.tuple(hour, hour), { freq: 4 }));
  const at = (each) => `${String(each).padStart(2, "0")}:00`;
  const weeks = fc
    .sample(fc.array(part, { minLength: 1, maxLength: 4 }), { numRuns: 150, seed: 2 })
    .filter((parts) => parts.some(([, span]) => span));
  const rules = weeks.map((parts) =>
    parts.map(([days, span]) => `${days} ${span?.map(at).join("-") ?? "off"}`).join("; "),
  );
  const city = cityWith(rules, { lat: 64.1, lon: -21.9 });
  weeks.forEach((parts, place) => {
    const expected = Array(7 * 24).fill(false);
    DAYS.forEach((name, day) => {
      const span = parts.findLast(([days]) => days.includes(name))?.[1];
      const length = span ? (span[1] - span[0] + 24) % 24 || 24 : 0;
      for (let i = 0; i < length; i++) expected[(24 * day + span[0] + i) % (7 * 24)] = true;
    });
    const found = expected.map((_, i) => openingAt(city, place, Date.UTC(2027, 4, 3, i, 30)).open);
    expect(found, rules[place]).toEqual(expected);
  });
});

test.each([
  "Fr 16:00-03:00; Sa 14:00-03:00",
  "Fr 16:00-27:00; Sa off",
  "Friday: 7:00 PM – 3:00 AM; Saturday: Closed",
  'Fr[1] 16:00-03:00 "music 20:00-22:00"; Sa sunrise-sunset',
  "16:00-03:00; May 08 off",
  "Fr 16:00-03:00; Sa 18:00+; PH off",
])("%s is open until three on Saturday morning", (rule) => {
  expect(openAt(rule, COPENHAGEN, "2027-05-07T23:00+02:00").nextChange).toBe("2027-05-08T03:00:00+02:00");
});

test("where holidays are not known, the weekly rule holds", () => {
  const istanbul = { lat: 41.01, lon: 28.98 };
  const rules = [
    "Tu-Su 09:00-17:00; PH off",
    "PH,Tu-Su 09:00-17:00",
    "09:00-17:00; Mo, PH off; PH -1 day off",
    "Tu-Su 09:00-17:00; SH Mo-Su 09:00-19:00",
    "SH off; Tu-Su 09:00-01:00",
  ];
  expect(rules.filter((rule) => !isReadableHours(rule))).toEqual([]);
  for (const where of [istanbul, COPENHAGEN, { lat: 52.5, lon: 13.4 }]) {
    const city = cityWith(rules, where);
    const openings = (day) =>
      rules.map((_, place) => openingAt(city, place, Date.UTC(2029, 10, day, 11)).open);
    expect(openings(12)).toEqual(rules.map(() => false));
    expect(openings(13)).toEqual(rules.map(() => true));
  }
  expect(openAt("09:00-17:00; PH off; SH off", COPENHAGEN, "2027-12-25T11:00Z").open).toBe(false);
  expect(openAt("SH 09:00-17:00", istanbul, "2027-07-01T11:00Z").open).toBeNull();
});

test("a rule that only names closed days leaves the others unknown", () => {
  const openings = (rule) => [2, 3].map((day) => openAt(rule, COPENHAGEN, `2027-05-0${day}T11:00Z`).open);
  expect(openings("Su off")).toEqual([false, null]);
  expect(openings("Closed Sundays")).toEqual([false, null]);
  expect(openings("off")).toEqual([false, false]);
});

test.each(["MA", "US-MA", "Massachusetts"])("the state %s keeps Patriots' Day", (state) => {
  const boston = { lat: 42.36, lon: -71.06, openingHours: "09:00-17:00; PH off" };
  const city = cityOf([boston, { ...boston, attributes: { "addr:state": state } }]);
  expect([0, 1].map((place) => openingAt(city, place, Date.UTC(2027, 3, 19, 16)).open)).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["Mon-Sun 12am-12am", "Mo-Su 00:00-24:00"],
  ["Mo-Thu 4pm-11pm; Dec 27-30: 9-17", "Mo-Th 16:00-23:00; Dec 27-30: 09:00-17:00"],
  ["Thu - Sat", null],
  ["Mon thru Fri 8a-5p", "Mo-Fr 08:00-17:00"],
  ["24h", "Mo-Su 00:00-24:00"],
  ["L-V 9:00-14:00 y 16:00-20:00", "Mo-Fr 09:00-14:00,16:00-20:00"],
  ["du mardi au dimanche de 10h à 18h, fermé le lundi", "Tu-Su 10:00-18:00; Mo off"],
  ["mar-dom 10:00-18:00", "Tu-Su 10:00-18:00"],
  ["Mar-Oct lun-ven 10:00-18:00", "Mar-Oct Mo-Fr 10:00-18:00"],
  ["Mon-Thu 4pm-11pm", "Mo-Th 16:00-23:00"],
  ["Mon-Fri 11am-2:30pm, 5pm-10pm", "Mo-Fr 11:00-14:30,17:00-22:00"],
  ["Mon-Fri 11am-2pm; Mon-Fri 5pm-10", "Mo-Fr 11:00-14:00, Mo-Fr 17:00-22:00"],
  ["Daily 9am-9pm, Sun 10am-5pm", "Mo-Su 09:00-21:00; Su 10:00-17:00"],
  ["Closed Mondays\nOpen noon to midnight", "Mo-Su 12:00-24:00; Mo off"],
  ["9 a.m. - 5 p.m. Tues thru Sat (last entry 4pm)", "Tu-Sa 09:00-17:00"],
  ["Saturday: Open 24 hours | Sunday: Closed", "Sa 00:00-24:00; Su off"],
  ["Weekdays 10h-18h30, weekends 1000-1400", "Mo-Fr 10:00-18:30; Sa-Su 10:00-14:00"],
  ["９：００～１７：００", "Mo-Su 09:00-17:00"],
  ["9時～17時半（月曜休館）", "Mo-Su 09:00-17:30; Mo off"],
  ["月～金 18:00～翌2:00 土日祝 17:00～26:00", "Mo-Fr 18:00-02:00; Sa,Su,PH 17:00-26:00"],
  ["午前10時から午後6時まで 定休日：水曜日", "Mo-Su 10:00-18:00; We off"],
  ["每日09:00-17:00", "Mo-Su 09:00-17:00"],
  ["每天5點到晚上八點", "Mo-Su 05:00-20:00"],
  ["周三至五：下午01:00～06:00，周六、日休息", "We-Fr 13:00-18:00; Sa,Su off"],
  ["화~일 오전 10시~오후 6시, 월요일 휴관", "Tu-Su 10:00-18:00; Mo off"],
])("%s is read as %s", (written, rule) => {
  expect(inOsmSyntax(written)).toBe(rule);
});

test("a remark that may change the hours makes them unknown", () => {
  const rules = [
    "10:00-18:00(整修中,暫停開放)",
    "10:00~18:00 第2月曜休館",
    "4月~9月 9:00~18:00",
    "花園:\n8:00-20:00\n茶館:\n11:00-15:00",
  ];
  expect(rules.filter(isReadableHours)).toEqual([]);
});

test("what can't be known is unknown, never a guess", () => {
  expect(["ring the bell", "Apr 31 off", "Feb 2-30 off", "Mo 25:61-26:00"].filter(isReadableHours)).toEqual(
    [],
  );
  expect(openAt("ring the bell", COPENHAGEN, "2027-05-03T10:00Z").open).toBeNull();
  expect(openAt("09:00-17:00", {}, "2027-05-03T10:00Z").open).toBeNull();
  expect(openAt("09:00-17:00; Dec 25 off", COPENHAGEN, "2031-12-25T10:00Z").open).toBeNull();
  expect(openAt("09:00-17:00", COPENHAGEN, "2131-12-25T10:00Z").open).toBe(true);
  expect(openIntervals(cityOf([{}]), 0, 1, 2)).toEqual([{ from: 1, until: 2, isCertain: false }]);
});
