import * as z from "zod";
import { fieldAt, type Places } from "../../engine/dataset/place-columns.ts";
import { hiddenMask } from "../../engine/pipeline/visibility.ts";
import { cachedPer } from "../../math/cached.ts";
import { degrees, localTime, weekdayOf } from "./compact.ts";
import { language } from "./fields.ts";
import { callRoute, type ToolCall, tool } from "./tool.ts";

/** Reading a place's attributes means parsing them, so a larger city's counts are estimated from this many places. */
const SAMPLE_PLACES = 5_000;
const ATTRIBUTES_SHOWN = 40;
const VALUES_SHOWN = 6;
const LEAST_COVERED = 1 / 3;
const LONGEST_VALUE = 30;
const TASTES_SHOWN = 60;
const BEST_KNOWN = 12;

/** Addresses, contacts and a mapper's records, which nobody chooses a place by. */
const BOOKKEEPING = /^(addr|contact|source|ref|check_date|note|fixme)\b|wiki(data|pedia)$/;

/** Its range if it is a number, or else its commonest values. Those of a website or a phone number are too rare to show. */
function usualValues(values: unknown[]) {
  const numbers = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
  if (2 * numbers.length > values.length) return { min: numbers[0], max: numbers.at(-1) };
  const counts = new Map<unknown, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const usual = [...counts]
    .filter(([value]) => String(value).length <= LONGEST_VALUE)
    .sort((a, b) => b[1] - a[1])
    .slice(0, VALUES_SHOWN);
  const covered = usual.reduce((sum, [, count]) => sum + count, 0);
  return { values: covered >= LEAST_COVERED * values.length ? usual.map(([value]) => value) : [] };
}

function attributesOf(places: Places, visible: number[]) {
  const step = Math.ceil(visible.length / SAMPLE_PLACES);
  const byName = new Map<string, unknown[]>();
  for (let i = 0; i < visible.length; i += step) {
    for (const [name, value] of Object.entries(fieldAt(places, visible[i], "attributes"))) {
      const values = byName.get(name) ?? [];
      values.push(value);
      byName.set(name, values);
    }
  }
  const commonest = [...byName]
    .filter(([name]) => !BOOKKEEPING.test(name))
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, ATTRIBUTES_SHOWN);
  return Object.fromEntries(
    commonest.map(([name, values]) => [
      name,
      { places: step * values.length, ...usualValues(values.flat()) },
    ]),
  );
}

/** Closed places and private homes count for nothing here, so that not even the bounds tell of a home. */
const surveyOf = cachedPer((places: Places) =>
  cachedPer((hidden: Uint8Array) => {
    const visible = [...hidden.keys()].filter((place) => !hidden[place]);
    const located = visible.filter((place) => !Number.isNaN(places.lat[place]));
    const [[south, north], [west, east]] = [places.lat, places.lon].map((column) => {
      const sorted = Float64Array.from(located, (place) => column[place]).sort();
      return [sorted[0], sorted[sorted.length - 1]].map((end) => degrees(end ?? null));
    });
    return {
      placeCount: visible.length,
      bounds: located.length > 0 ? { south, west, north, east } : null,
      attributes: attributesOf(places, visible),
    };
  }),
);

/** The best-known places, and the point in the middle of them. Null if they have no positions. */
export async function bestKnown(call: ToolCall, language?: string) {
  const { items } = await callRoute(
    "searchPlaces",
    { query: { limit: BEST_KNOWN, attributes: [], language } },
    call,
  );
  const [lat, lon] = (["lat", "lon"] as const).map((axis) => {
    const sorted = items.flatMap((item) => item[axis] ?? []).sort((a, b) => a - b);
    return degrees(sorted[sorted.length >> 1] ?? null);
  });
  return { items, centre: lat === null || lon === null ? null : { lat, lon } };
}

export const describeCity = tool({
  name: "describe_city",
  title: "Describe the city",
  description:
    "Call this first. Says which city these tools cover, its bounds, its local date and time, its best-known places, " +
    "and the kinds, interests and attributes that the other tools take, each with its number of places.",
  input: z.strictObject({ language }),
  example: {},
  async run(args, call) {
    const { model, context, services } = call;
    const [kinds, interests, { items, centre }] = await Promise.all([
      callRoute("listKinds", {}, call),
      callRoute("listInterests", {}, call),
      bestKnown(call, args.language),
    ]);
    const { placeCount, bounds, attributes } = surveyOf(model.places)(hiddenMask(model.places, context));
    const present = kinds.items.filter(({ places }) => places > 0).sort((a, b) => b.places - a.places);
    const named = (type: string) => interests.items.filter((interest) => interest.type === type);
    const shown = [...named("broad"), ...named("diet"), ...named("taste").slice(0, TASTES_SHOWN)];
    const now = localTime(model, context.now);
    return {
      city: services.city,
      placeCount,
      bounds,
      centre,
      timeZone: model.timeZone,
      now,
      weekday: weekdayOf(now),
      bestKnown: items.map(({ placeId, name, kind }) => ({ id: placeId, name, kind })),
      kinds: Object.fromEntries(present.map(({ kind, places }) => [kind, places])),
      interests: Object.fromEntries(shown.map(({ interest, places }) => [interest, places])),
      attributes,
    };
  },
});
