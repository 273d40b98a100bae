import * as z from "zod";
import { KIND_GROUPS, KIND_NAMES } from "../../domain/kinds.ts";
import { nameInLanguage, type Place } from "../../domain/place.ts";
import { INTEREST_TYPES, listCategories, listInterests, listKinds } from "../../engine/catalogue.ts";
import { placeNumber } from "../../engine/dataset/city.ts";
import { stringAt } from "../../engine/dataset/strings.ts";
import type { Model } from "../../engine/model/model.ts";
import { type ModelPart, partsFor } from "../../engine/model-file/parts.ts";
import { onlyAttributes } from "../../engine/pipeline/place-summary.ts";
import type { Filters } from "../../engine/pipeline/query.ts";
import { METHOD_NAMES, type ServingContext } from "../../engine/pipeline/query.ts";
import { isKnownPlace, unknownPlacesIn } from "../../engine/pipeline/visibility.ts";
import { kindOf } from "../../engine/places/content.ts";
import { recommend } from "../../engine/recommend.ts";
import { searchPage } from "../../engine/search/search.ts";
import { starterPlaces } from "../../engine/starters.ts";
import { type Caller, isTrusted } from "../caller.ts";
import { partAnswer, partOf, partQuery } from "../http/answer-size.ts";
import { type Live, serving } from "../live.ts";
import {
  placeSummary,
  recommendationPage,
  storedPlace,
  unknownNames,
  unknownPlaces,
} from "./answer-fields.ts";
import { readVisiblePlace } from "./fact-checks.ts";
import { collection, idParams, queryBoolean, queryNumber, text } from "./fields.ts";
import {
  checkPublicLimits,
  cursor,
  maxPerCategory,
  queryFilters,
  queryPresentation,
  unknownNamesIn,
  withCityTime,
} from "./filter-fields.ts";
import { checkMethodOptions, novelty, similarity, withImpliedMethod } from "./method-fields.ts";
import { route } from "./route.ts";

const placeCollection = collection(placeSummary).extend({ unknownPlaces, ...unknownNames });

const similarQuery = z
  .strictObject({
    method: z
      .enum(METHOD_NAMES)
      .exclude(["neighbours"])
      .optional()
      .describe("`auto` unless given, or implied by `similarity`."),
    novelty: queryNumber(novelty).optional(),
    similarity: similarity.optional(),
    order: z.enum(["best", "worst"]).optional().describe("`worst` is for `lists`."),
    ...queryFilters,
    cursor: cursor.optional(),
    maxPerCategory: queryNumber(maxPerCategory).optional(),
    includeSeen: queryBoolean.optional().describe("Lets the place itself be listed."),
  })
  .overwrite(withImpliedMethod);

/** A stored place, with the kind that the serving model derived for it. It can be read while there is no usable model. */
export async function shownPlace(
  { id, ...fields }: Place,
  live: Live,
): Promise<z.output<typeof storedPlace>> {
  const served = fields.kind === null ? await live.model().catch(() => null) : null;
  const place = served ? placeNumber(served.model.places, id) : -1;
  const derivedKind = served && place >= 0 ? kindOf(served.model, place) : null;
  return { placeId: id, ...fields, kind: fields.kind ?? derivedKind, derivedKind };
}

/** The ids of the records that the serving model takes for the same place as this one. The shown one is first. */
export async function recordsOfPlace(id: string, live: Live): Promise<string[]> {
  const places = (await live.model().catch(() => null))?.model.places;
  const shown = places ? placeNumber(places, id) : -1;
  if (!places?.shownAs || shown < 0) return [id];
  const ids = [stringAt(places.ids, shown)];
  places.shownAs.forEach((main, place) => {
    if (main === shown && place !== shown) ids.push(stringAt(places.ids, place));
  });
  return ids;
}

/** The serving model with these parts, and the context in which it answers this caller. */
async function servingFor(caller: Caller, live: Live, parts: ModelPart[]) {
  const { id, model, hidden, now } = await serving(live, parts);
  return { modelId: id, model, context: { now, hidden, privacyFloor: !isTrusted(caller) } };
}

const unknownIn = (model: Model, filters: Filters, context: ServingContext) => ({
  unknownPlaces: unknownPlacesIn(model.places, filters, context),
  ...unknownNamesIn(model, filters),
});

export const placeRoutes = [
  route({
    name: "searchPlaces",
    method: "GET",
    path: "/v1/places",
    summary: "Search places by name, kind or category; without `q`, list the most popular",
    role: "public",
    query: z.strictObject({
      q: text(200).optional().describe("Case, accents, spacing and small typos don't matter."),
      cursor: cursor.optional(),
      ...queryFilters,
    }),
    answer: placeCollection.extend({ nextCursor: z.string().nullable() }),
    async handle({ query: { q = "", ...options }, caller }, { live }) {
      checkPublicLimits(caller, options);
      const { model, context } = await servingFor(caller, live, ["search", ...partsFor(options)]);
      const page = searchPage(model, q, withCityTime(model, options), context);
      return { ...page, ...unknownIn(model, options, context) };
    },
  }),
  route({
    name: "getPlace",
    method: "GET",
    path: "/v1/places/{id}",
    summary: "Read a place as it is stored now, even a new or closed one",
    role: "public",
    params: idParams,
    query: z.strictObject(queryPresentation),
    answer: storedPlace,
    async handle({ params, query, caller }, { facts, live }) {
      const place = await readVisiblePlace(facts, params.id, caller);
      const name = (query.language && nameInLanguage(place.names, query.language)) || place.name;
      const attributes = onlyAttributes(place.attributes, query.attributes);
      // Only an admin can act on it, and it takes the model, which other callers needn't wait for.
      const [shownId] = caller.role === "admin" ? await recordsOfPlace(place.id, live) : [place.id];
      return {
        ...(await shownPlace({ ...place, name, attributes }, live)),
        ...(shownId !== place.id && { duplicateOf: shownId }),
      };
    },
  }),
  route({
    name: "similarPlaces",
    method: "GET",
    path: "/v1/places/{id}/similar",
    summary: "Recommend for a profile that loves only this place",
    role: "public",
    params: idParams,
    query: similarQuery,
    answer: recommendationPage,
    async handle({ params: { id }, query, caller }, { live, facts }) {
      checkPublicLimits(caller, query);
      checkMethodOptions(query);
      const { modelId, model, context } = await servingFor(caller, live, partsFor(query));
      // Only the table knows whether such a place is new or merely closed, rather than deleted or private.
      const isInDoubt = !isKnownPlace(model.places, id, context) || context.hidden.has(id);
      if (isInDoubt) await readVisiblePlace(facts, id, caller);
      const ratings = new Map([[id, 5]]);
      const page = recommend(model, { ...withCityTime(model, query, id), ratings }, context);
      return { model: modelId, ...page, ...unknownNamesIn(model, query) };
    },
  }),
  route({
    name: "starterPlaces",
    method: "GET",
    path: "/v1/starter-places",
    summary: "List well-known, varied places for a new user to rate",
    role: "public",
    query: z.strictObject(queryFilters),
    answer: placeCollection,
    async handle({ query, caller }, { live }) {
      checkPublicLimits(caller, query);
      const { model, context } = await servingFor(caller, live, partsFor(query));
      const items = starterPlaces(model, withCityTime(model, query), context);
      return { items, ...unknownIn(model, query, context) };
    },
  }),
  route({
    name: "listKinds",
    method: "GET",
    path: "/v1/kinds",
    summary: "List the kinds of place, with how many open places each has",
    role: "public",
    answer: collection(
      z.object({
        kind: z.enum(KIND_NAMES),
        label: z.string(),
        group: z.enum(KIND_GROUPS),
        errand: z.boolean().describe("People go there because they must, so it is recommended last."),
        visitMinutes: z.int().describe("The usual length of a visit."),
        places: z.int(),
      }),
    ),
    async handle(_request, { live }) {
      const { model, hidden } = await serving(live, []);
      return { items: listKinds(model, { hidden }) };
    },
  }),
  route({
    name: "listInterests",
    method: "GET",
    path: "/v1/interests",
    summary: "List the interests that the city can serve, with how many open places each has",
    role: "public",
    answer: collection(
      z.object({
        interest: z.string().describe("The name to rate in `interests`."),
        label: z.string(),
        type: z.enum(INTEREST_TYPES),
        places: z.int(),
      }),
    ),
    async handle(_request, { live }) {
      const { model, hidden } = await serving(live, []);
      return { items: listInterests(model, { hidden }) };
    },
  }),
  route({
    name: "listCategories",
    method: "GET",
    path: "/v1/categories",
    summary: "List the categories, with how many open places each has",
    role: "public",
    query: z.strictObject({
      limit: queryFilters.limit.describe("How many; all unless given."),
      ...partQuery,
    }),
    answer: collection(z.object({ name: z.string(), places: z.int() })).extend(partAnswer),
    async handle({ query }, { live }) {
      const { model, hidden } = await serving(live, []);
      return partOf({ items: listCategories(model, { hidden }).slice(0, query.limit) }, query.part);
    },
  }),
];
