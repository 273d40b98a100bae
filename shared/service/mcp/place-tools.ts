import * as z from "zod";
import { text } from "../routes/fields.ts";
import { bodyFilters } from "../routes/filter-fields.ts";
import { q } from "../routes/wish-fields.ts";
import { degrees, listedPlace, noteUnknown, traitsOf, WHEREABOUTS, wishOf } from "./compact.ts";
import { language, listFields, place, travellerFields } from "./fields.ts";
import { placeFinder } from "./place-names.ts";
import { callRoute, type ToolCall, tool } from "./tool.ts";

const SIMILAR_SHOWN = 5;
const CATEGORIES_SHOWN = 20;

export const searchPlaces = tool({
  name: "search_places",
  title: "Find a place",
  description:
    "Finds places by name, kind or category, forgiving typos: to check that a place exists, to tell namesakes apart, " +
    "or for the nearest pharmacy. It knows no street addresses. For advice on where to go, use recommend.",
  input: z.strictObject({
    q: text(200).min(1, "must not be empty").describe("A name or part of one, a kind or a category."),
    ...listFields,
  }),
  example: { q: "pharmacy", near: { lat: 48.85, lon: 2.35 }, limit: 3 },
  async run({ near, radiusMeters, where, ...fields }, call) {
    const circle = await placeFinder(call).circle({ near, radiusMeters });
    const query = {
      ...fields,
      near: circle && [circle.lat, circle.lon, ...(radiusMeters ? [radiusMeters] : [])].join(),
      where: where && JSON.stringify(where),
      attributes: [...WHEREABOUTS, ...Object.keys(where ?? {})],
    };
    const answer = await callRoute("searchPlaces", { query }, call);
    noteUnknown(answer, call);
    if (answer.items.length === 0)
      call.notes.push("Nothing matches. Try fewer words or filters, or the local name.");
    return { places: answer.items.map((item) => listedPlace(item, fields.openAt, call)) };
  },
});

export const getPlace = tool({
  name: "get_place",
  title: "Read about a place",
  description:
    "All that is known of one place: position, opening hours, details such as its address, website or fee, and " +
    "similar places. `hours` are in OpenStreetMap's syntax. In every result, a missing field is unknown, not no.",
  input: z.strictObject({ place: place.describe("Its name or id."), language }),
  example: { place: "Old Market Hall" },
  async run({ place, language }, call) {
    const params = { id: await placeFinder(call).idOf(place, "place") };
    const [stored, listed, similar] = await Promise.all([
      callRoute("getPlace", { params, query: { language } }, call),
      callRoute("searchPlaces", { query: { candidates: [params.id], attributes: [] } }, call),
      callRoute("similarPlaces", { params, query: { limit: SIMILAR_SHOWN, attributes: [], language } }, call),
    ]);
    const [{ open = null, nextChange = null } = {}] = listed.items;
    return {
      id: stored.placeId,
      name: stored.name,
      closedForGood: stored.closed || null,
      kind: stored.kind,
      categories: stored.categories.slice(0, CATEGORIES_SHOWN),
      lat: degrees(stored.lat),
      lon: degrees(stored.lon),
      rating: stored.rating,
      likes: stored.likes,
      hours: stored.openingHours,
      openNow: open,
      [open ? "closesAt" : "opensAt"]: nextChange?.slice(0, 16),
      ...traitsOf(call.model, stored.placeId),
      attributes: stored.attributes,
      similar: similar.items.map(({ placeId, name, kind }) => ({ id: placeId, name, kind })),
    };
  },
});

async function whyEmpty(kinds: string[] = [], call: ToolCall): Promise<string> {
  const { items } = await callRoute("listKinds", {}, call);
  const isLacking = (kind: string) => items.some((each) => each.kind === kind && each.places === 0);
  return kinds.length > 0 && kinds.every(isLacking)
    ? `This city's data has no ${kinds.join(" or ")}. describe_city lists the kinds that it has.`
    : 'No place passes every filter. Drop one, widen radiusMeters, or with openAt send unknownHours "keep".';
}

export const recommend = tool({
  name: "recommend",
  title: "Recommend places",
  description:
    "Advises where to go, eat or drink, best first, with any personal reasons in `why`. With no arguments it gives the " +
    "city's highlights. Put the wish in q, and say who it is for with interests, ratings or party. " +
    "`price` runs from 1 to 4. For a timetable, use plan_day.",
  input: z.strictObject({
    q: q.describe(
      'A short wish in English, as "cheap vegan lunch near the station" or "rainy day with kids, no museums". It is read by keywords, and the other arguments win over it. Check `understood` and `ignoredWords` in the result.',
    ),
    ...travellerFields,
    ...listFields,
    tastes: bodyFilters.tastes.describe(
      'Only places with one of these of describe_city\'s interests, as ["pizza"].',
    ),
    indoors: bodyFilters.indoors,
    minRating: bodyFilters.minRating,
  }),
  example: { q: "museums open now", interests: { history: 5 }, limit: 5 },
  async run({ near, radiusMeters, ...fields }, call) {
    const finder = placeFinder(call);
    const circle = await finder.circle({ near, radiusMeters });
    const body = {
      ...fields,
      ...(await finder.traveller(fields)),
      // The route's `near` only filters and measures. Its `at` is what prefers nearer places.
      near: circle,
      at: circle && { lat: circle.lat, lon: circle.lon },
      attributes: Object.keys(fields.where ?? {}),
    };
    const answer = await callRoute("recommend", { body }, call);
    noteUnknown(answer, call);
    const asked = { ...answer.understood, ...fields };
    if (answer.items.length === 0) call.notes.push(await whyEmpty(asked.kinds, call));
    return {
      places: answer.items.map((item) => listedPlace(item, asked.openAt, call)),
      ...wishOf(answer),
      notes: answer.notes,
    };
  },
});
