/** What holds for every plan, on made-up towns and requests. */
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { KIND_NAMES, kindInfo } from "../../../shared/domain/kinds.ts";
import { QueryError } from "../../../shared/engine/errors.ts";
import { planItinerary, planTrip } from "../../../shared/engine/itinerary/plan.ts";
import { estimatedLeg } from "../../../shared/engine/itinerary/travel.ts";
import { modelOf } from "../../support/cities.ts";
import { CENTRE, placeAt, sentBack } from "./town.ts";

const MINUTE = 60_000;
const DAY_MS = 1_440 * MINUTE;
const WALK_LIMITS = { relaxed: 6_000, normal: 10_000, full: 15_000 };

const whole = (min, max) => fc.integer({ min, max });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const point = fc.tuple(whole(-15, 15), whole(-15, 15)).map(([north, east]) => ({
  lat: CENTRE.lat + north / 1_000,
  lon: CENTRE.lon + east / 1_000,
}));
const anyPlace = fc.record({
  kind: fc.oneof(
    fc.constantFrom(null, "restaurant", "cafe", "museum"),
    fc.constantFrom(...KIND_NAMES.filter((kind) => kind !== "home")),
  ),
  point,
  hours: maybe(fc.tuple(whole(5, 20), whole(1, 12))),
});
const anyStop = fc.record({
  number: whole(0, 19),
  /** -1 for the trip's own list. */
  day: whole(-1, 2),
  bookedShare: fc.oneof(fc.constant(undefined), maybe(whole(0, 99))),
  minutes: maybe(whole(5, 150)),
  meal: fc.constantFrom(undefined, undefined, undefined, null, "lunch", "dinner"),
});
const anyRequest = fc.record({
  start: point,
  end: maybe(point),
  // The clocks go forward on 28 March, and back on 31 October.
  date: fc.constantFrom("2027-03-27", "2027-05-05", "2027-10-30"),
  afterMs: fc.oneof(whole(7 * 60 * MINUTE, 12 * 60 * MINUTE), whole(0, DAY_MS)),
  lengths: fc.array(fc.oneof(whole(400, 800), whole(10, 1_440)), { minLength: 1, maxLength: 3 }),
  travel: fc.constantFrom("transit", "walk", "bike", "drive"),
  pace: fc.constantFrom("relaxed", "normal", "full"),
  maxWalkMeters: maybe(whole(1_000, 8_000)),
  keepOrder: fc.boolean(),
  fill: fc.constantFrom(true, true, false),
  meals: fc.constantFrom({}, { lunch: false }, { dinner: ["21:00", "22:00"] }),
  chosen: fc.uniqueArray(anyStop, { maxLength: 7, selector: ({ number }) => number }),
});

function queryOf({ date, afterMs, lengths, chosen, ...fields }) {
  const spans = lengths.map((minutes, day) => {
    const from = Date.parse(date) + afterMs + day * DAY_MS;
    return { from, until: from + minutes * MINUTE };
  });
  const stopsOn = (day, { from, until }) =>
    chosen
      .filter((stop) => stop.day === day)
      .map(({ number, bookedShare, minutes, meal }) => {
        const at = bookedShare && MINUTE * Math.ceil((from + ((until - from) * bookedShare) / 100) / MINUTE);
        return { placeId: `p${number}`, at: at || undefined, minutes, meal };
      });
  return {
    ...fields,
    stops: stopsOn(-1, spans.at(-1)),
    days: spans.map((span, day) => ({ ...span, stops: stopsOn(day, span) })),
  };
}

const cases = [];
beforeAll(async () => {
  const pad = (hour) => `${String(hour % 24).padStart(2, "0")}:00`;
  const towns = fc.sample(fc.array(anyPlace, { minLength: 20, maxLength: 40 }), { numRuns: 8, seed: 1 });
  for (const [seed, places] of towns.entries()) {
    const facts = places.map(({ kind, point, hours }, n) =>
      placeAt(`p${n}`, kind, 0, 0, {
        ...point,
        openingHours: hours && `${pad(hours[0])}-${pad(hours[0] + hours[1])}`,
      }),
    );
    const model = await modelOf(facts, { methods: ["auto"] });
    for (const query of fc.sample(anyRequest, { numRuns: 15, seed }).map(queryOf)) {
      try {
        const answer = planTrip(model, query);
        const asked = new Map(
          [query, ...query.days].flatMap(({ stops }) => stops).map((stop) => [stop.placeId, stop]),
        );
        cases.push({ places, model, query, answer, asked });
      } catch (error) {
        if (!(error instanceof QueryError)) throw error;
      }
    }
  }
  expect(
    cases.filter(({ answer }) => answer.days.some(({ stops }) => stops.length > 3)).length,
  ).toBeGreaterThan(40);
});

const wallClock = new Intl.DateTimeFormat("en-GB", { timeZone: "Europe/Lisbon", timeStyle: "short" });
function isWithin([opens, closes], time) {
  const [hour, minute] = wallClock.format(time).split(":").map(Number);
  return [0, 24].some((day) => opens <= day + hour + minute / 60 && day + hour + minute / 60 < closes);
}

test("every day can be travelled in its time and within its walking limit", () => {
  for (const { query, answer } of cases) {
    answer.days.forEach(({ stops, end, walkMeters }, day) => {
      let [at, time, walked] = [query.start, query.days[day].from, 0];
      for (const stop of [...stops, ...(end ? [end] : [])]) {
        const leg = estimatedLeg(query.travel, at, stop);
        expect([stop.travel, stop.travelMinutes]).toEqual([leg.travel, leg.minutes]);
        expect(Date.parse(stop.arrive)).toBeGreaterThanOrEqual(time + leg.minutes * MINUTE);
        [at, time, walked] = [stop, Date.parse(stop.leave ?? stop.arrive), walked + leg.walkMeters];
      }
      expect(time).toBeLessThanOrEqual(query.days[day].until);
      expect(walkMeters).toBe(walked);
      expect(walked).toBeLessThanOrEqual(query.maxWalkMeters ?? WALK_LIMITS[query.pace]);
    });
  }
});

test("every stop keeps its booking, length and meal, and without a booking is open throughout", () => {
  for (const { places, answer, asked } of cases) {
    for (const stop of answer.days.flatMap(({ stops }) => stops)) {
      const [arrive, leave] = [Date.parse(stop.arrive), Date.parse(stop.leave)];
      const { at, minutes = stop.minutes, meal = stop.meal } = asked.get(stop.placeId) ?? {};
      expect([arrive, leave - arrive, stop.meal]).toEqual([at ?? arrive, minutes * MINUTE, meal]);
      if (at) continue;
      const { hours } = places[stop.placeId.slice(1)];
      const { usualHours, group } = kindInfo(stop.kind);
      expect(stop.hoursAssumed).toBe(hours === undefined);
      // What is assumed of these kinds depends on the mealtimes, or on the length of the visit.
      if (!hours && (group === "meals" || group === "shows" || stop.kind === "stadium")) continue;
      for (const moment of [arrive, (arrive + leave) / 2, leave - MINUTE])
        expect(isWithin(hours ? [hours[0], hours[0] + hours[1]] : usualHours, moment)).toBe(true);
    }
  }
});

test("every chosen stop is on its own day or explained, in order if asked, and no place comes twice", () => {
  const idsOf = (some) => some.map(({ placeId }) => placeId);
  for (const { query, answer, asked } of cases) {
    const stops = answer.days.flatMap(({ stops }) => stops);
    expect(new Set(idsOf(stops)).size).toBe(stops.length);
    const parts = [
      [query, { ...answer, stops }],
      ...query.days.map((day, index) => [day, answer.days[index]]),
    ];
    for (const [request, { stops, leftOut }] of parts) {
      const wanted = idsOf(request.stops);
      const got = idsOf(stops).filter((id) => wanted.includes(id));
      expect([...got, ...idsOf(leftOut)].sort()).toEqual(wanted.toSorted());
      if (query.keepOrder) expect(got).toEqual(wanted.filter((id) => got.includes(id)));
    }
    const added = stops.filter(({ placeId }) => !asked.has(placeId));
    expect(
      added.filter(({ kind, meal }) => !query.fill || kindInfo(kind).errand || query.meals[meal] === false),
    ).toEqual([]);
  }
});

test("each day, sent back as an itinerary, gives the same stops at the same times", () => {
  for (const {
    model,
    query: { days, ...shared },
    answer,
  } of cases) {
    answer.days.forEach(({ stops, start, end }, day) => {
      const again = planItinerary(model, {
        ...shared,
        ...days[day],
        stops: sentBack(stops),
        keepOrder: true,
        fill: false,
      });
      expect([again.start, again.stops, again.end]).toEqual([start, stops, end]);
    });
  }
});
