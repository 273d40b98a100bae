import * as z from "zod";
import { KIND_NAMES } from "../../domain/kinds.ts";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import { attributeName, languageTag } from "../../domain/place-schema.ts";
import { keyed } from "../../domain/schemas.ts";
import { fromWallClock } from "../../domain/time-zone.ts";
import {
  type AttributeScalar,
  hasAttribute,
  type NumberRange,
} from "../../engine/dataset/attribute-index.ts";
import { categoriesNamed } from "../../engine/dataset/categories.ts";
import { placeNumber } from "../../engine/dataset/city.ts";
import type { Model } from "../../engine/model/model.ts";
import type { Filters, Presentation, Query } from "../../engine/pipeline/query.ts";
import { tastesNamed } from "../../engine/places/taste-names.ts";
import { timeZoneAt } from "../../engine/time-zones/time-zones.ts";
import { Problem } from "../../ports/problem.ts";
import { type Caller, isTrusted, PUBLIC_LIMITS, TRUSTED_LIMITS } from "../caller.ts";
import {
  boundedList,
  category,
  hasZone,
  id,
  lat,
  lon,
  numberFromText,
  parseTime,
  queryNumber,
  text,
  timeText,
  toIsoTime,
} from "./fields.ts";

const MAX_NAMES = 200;

export const limit = z.int().min(1).max(QUERY_LIMITS.limit).describe("How many places; 10 unless given.");
export const cursor = z.string().min(1).max(16_384).describe("The `nextCursor` of the page before.");
export const maxPerCategory = z
  .int()
  .min(1)
  .describe("Demotes a page's further places of one first category.");

/** One field as a JSON body has it, and as a query string or an option of the command line has it. */
const field = <Body extends z.ZodType, Query extends z.ZodType<z.output<Body>>>(
  description: string,
  body: Body,
  query: Query,
) => ({ body: body.optional().describe(description), query: query.optional().describe(description) });

/**
 * Ids and names may hold commas, so a query repeats the parameter instead. A lone empty value is the empty list,
 * which a query has no other way to say.
 */
function listField<Item extends z.ZodType>(description: string, item: Item, maxItems = MAX_NAMES) {
  const asList = (value: unknown) => (typeof value === "string" ? [value].filter(Boolean) : value);
  return field(description, boundedList(item, maxItems), z.preprocess(asList, z.array(item).max(maxItems)));
}

const commaNumbers = z
  .string()
  .transform((text) => text.split(",").map((part) => numberFromText(part.trim())));

const near = z.strictObject({ lat, lon, radiusMeters: z.number().positive().optional() });
const nearFromText = commaNumbers
  .refine(({ length }) => length === 2 || length === 3, "must be LAT,LON or LAT,LON,RADIUS_METERS")
  .transform((parts): unknown => ({ lat: parts[0], lon: parts[1], radiusMeters: parts[2] }))
  .pipe(near);

const circle = near.required();
const circlesFromText = z.preprocess(
  (texts) => [texts].flat(),
  z.array(nearFromText.transform((point): unknown => point).pipe(circle)).max(QUERY_LIMITS.awayFrom),
);

const bbox = z
  .tuple([lon, lat, lon, lat], "must be four numbers: west, south, east, north")
  .refine(
    ([, south, , north]) => south <= north,
    "is west, south, east, north, and its south is above its north",
  );

const scalar = z.union([text(QUERY_LIMITS.whereValueLength), z.number(), z.boolean()]);
const range = z
  .strictObject({ min: z.number().optional(), max: z.number().optional() })
  .refine(({ min, max }) => (min ?? max) !== undefined, "needs min, max or both")
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, "has its min above its max");
const condition = z.union(
  [scalar, boundedList(scalar, MAX_NAMES), range],
  `must be a value of up to ${QUERY_LIMITS.whereValueLength} characters, an array of up to ${MAX_NAMES} values, or { min, max }`,
);
const where = keyed(attributeName, condition, QUERY_LIMITS.whereConditions).transform((conditions) =>
  Object.fromEntries(conditions),
);

const COMPARISON = /^(.+?)\s*(<=|>=|=)\s*(.*)$/s;
const WHERE_RULE = "must be NAME=VALUE, NAME<=NUMBER, NAME>=NUMBER or a JSON object";

/** A JSON object, or comparisons. Several values of one name mean any of them. Null for anything else. */
function readConditions(texts: string[]): unknown {
  try {
    if (texts.length === 1 && texts[0].trimStart().startsWith("{")) return JSON.parse(texts[0]);
  } catch {
    return null;
  }
  const conditions = new Map<string, AttributeScalar[] | NumberRange>();
  for (const text of texts) {
    const [, name, sign, value] = COMPARISON.exec(text) ?? [];
    const earlier = conditions.get(name) ?? (sign === "=" ? [] : {});
    const bound = numberFromText(value);
    if (Array.isArray(earlier) && sign === "=") conditions.set(name, [...earlier, value]);
    else if (Array.isArray(earlier) || sign === "=" || typeof bound !== "number") return null;
    else conditions.set(name, { ...earlier, [sign === "<=" ? "max" : "min"]: bound });
  }
  return Object.fromEntries(conditions);
}

const whereFromText = z
  .union([z.string(), z.array(z.string())])
  .transform((texts) => readConditions([texts].flat()))
  .refine((conditions) => conditions !== null, WHERE_RULE)
  .pipe(where);

const openAt = z
  .string()
  // In a URL, the plus sign of an offset that wasn't escaped arrives as a space.
  .overwrite((text) => text.replace(/(?<=T[\d:.]+) (?=\d\d:\d\d$)/, "+"))
  .refine((text) => text === "now" || timeText.safeParse(text).success, {
    error: 'must be "now", or a date and time such as 2027-05-01T12:30',
  });

type Position = { lat?: number; lon?: number };

/** The fields by which a request can say where it is. */
interface Located extends Pick<Filters, "near" | "bbox"> {
  start?: Position | { placeId: string };
  at?: Position;
  /** The place that the request is about. */
  placeId?: string;
}

function positionOf({ places }: Model, { start, at, near, bbox, placeId }: Located): Position | undefined {
  if (start && !("placeId" in start)) return start;
  if (near ?? at?.lat !== undefined) return near ?? at;
  if (bbox) return { lat: (bbox[1] + bbox[3]) / 2, lon: bbox[0] <= bbox[2] ? (bbox[0] + bbox[2]) / 2 : 180 };
  const place = placeNumber(places, start?.placeId ?? placeId ?? "");
  return place < 0 || Number.isNaN(places.lat[place])
    ? undefined
    : { lat: places.lat[place], lon: places.lon[place] };
}

/** Reads a time. Without an offset it is on the clocks at the request's position, or else on the city's. */
export function cityTime(model: Model, text: string, request: Located): number {
  const zone = hasZone(text) ? null : timeZoneAt(model, positionOf(model, request));
  return zone ? fromWallClock(zone, parseTime(text)) : parseTime(text);
}

export function withCityTime<Request extends Located & { openAt?: string }>(
  model: Model,
  request: Request,
  placeId?: string,
): Request {
  const { openAt = "now" } = request;
  if (openAt === "now") return request;
  return { ...request, openAt: toIsoTime(cityTime(model, openAt, { ...request, placeId })) };
}

const unknownHours = z.enum(["keep", "drop"]);

const kind = z.enum(KIND_NAMES, "must be one of the kinds that GET /v1/kinds lists");
const minRating = z.number().min(0);
export const price = z.int().min(1).max(4);

const PRESENTATION_FIELDS = {
  attributes: listField("Which attributes come back; all unless given.", attributeName),
  language: field(
    "Which name comes back. A place with none in this language keeps its main one.",
    languageTag,
    languageTag,
  ),
} satisfies Record<keyof Presentation, unknown>;

const FILTER_FIELDS = {
  near: field(
    "A circle; in a query, LAT,LON[,RADIUS_METERS]. Without a radius it only adds distances.",
    near,
    nearFromText,
  ),
  awayFrom: field(
    "A place in any of these circles is left out. In a query, each is LAT,LON,RADIUS_METERS.",
    boundedList(circle, QUERY_LIMITS.awayFrom),
    circlesFromText,
  ),
  bbox: field("West, south, east, north, in degrees.", bbox, commaNumbers.pipe(bbox)),
  categories: listField("A place passes with any one of these, whatever their case and accents.", category),
  allCategories: listField("A place needs all of these.", category),
  excludeCategories: listField("A place with any of these is left out.", category),
  kinds: listField("A place passes with any one of these kinds.", kind),
  excludeKinds: listField("A place of any of these kinds is left out.", kind),
  tastes: listField(
    "A place passes with any one of these, named as in `interests`, such as `pizza`.",
    category,
  ),
  excludeTastes: listField("A place with any of these is left out.", category),
  minRating: field("The least `rating`. A place with none is left out.", minRating, queryNumber(minRating)),
  minPrice: field("The least price, from 1 to 4. A place with none is left out.", price, queryNumber(price)),
  indoors: field("True keeps places known to be indoors, and false outdoors.", z.boolean(), z.stringbool()),
  where: field(
    `Conditions on attributes, which must all hold. In a query, each ${WHERE_RULE}.`,
    where,
    whereFromText,
  ),
  openAt: field(
    "A time, on the local clocks unless it has an offset, or `now`. Keeps the places known to be open then.",
    openAt,
    openAt,
  ),
  unknownHours: field(
    "With `openAt`, `keep` also keeps places whose hours are unknown.",
    unknownHours,
    unknownHours,
  ),
  exclude: listField("Places to leave out.", id, TRUSTED_LIMITS.exclude),
  candidates: listField("Only these places.", id, TRUSTED_LIMITS.candidates),
} satisfies Record<keyof Filters, unknown>;

type Form = "body" | "query";
const inForm = <Fields extends Record<string, Record<Form, z.ZodType>>, Wanted extends Form>(
  fields: Fields,
  form: Wanted,
) =>
  Object.fromEntries(Object.entries(fields).map(([name, forms]) => [name, forms[form]])) as {
    [Name in keyof Fields]: Fields[Name][Wanted];
  };

export const queryPresentation = inForm(PRESENTATION_FIELDS, "query");

/** The filters, and what to show of each place. */
export const bodyFilters = inForm({ ...FILTER_FIELDS, ...PRESENTATION_FIELDS }, "body");
export const queryFilters = {
  ...inForm(FILTER_FIELDS, "query"),
  ...queryPresentation,
  limit: queryNumber(limit).optional(),
};

/** They match nothing, and an empty answer would not say why. */
function unknownCategoriesIn({ places, content }: Model, filters: Filters): string[] {
  const {
    categories = [],
    allCategories = [],
    excludeCategories = [],
    tastes = [],
    excludeTastes = [],
  } = filters;
  const names = new Set([...categories, ...allCategories, ...excludeCategories]);
  return [
    ...[...names].filter((name) => categoriesNamed(places, name).length === 0),
    ...[...tastes, ...excludeTastes].filter((name) => tastesNamed(content, name).length === 0),
  ];
}

const everyone = (request: Pick<Query, "ratings" | "interests" | "people">) => [
  request,
  ...(request.people ?? []),
];

/** The fields of an answer that name what was asked for and no place has. */
export const unknownNamesIn = (model: Model, filters: Filters & Pick<Query, "interests" | "people">) => ({
  unknownCategories: unknownCategoriesIn(model, filters),
  ...(filters.where && {
    unknownAttributes: Object.keys(filters.where).filter((name) => !hasAttribute(model.attributeIndex, name)),
  }),
  ...(everyone(filters).some(({ interests }) => interests) && {
    unknownInterests: [
      ...new Set(everyone(filters).flatMap(({ interests }) => [...(interests?.keys() ?? [])])),
    ].filter((name) => tastesNamed(model.content, name).length === 0),
  }),
});

export function checkPublicLimits(
  caller: Caller,
  request: Filters & Pick<Query, "ratings" | "people">,
): void {
  if (isTrusted(caller)) return;
  checkCount(
    "ratings",
    everyone(request).reduce((sum, { ratings }) => sum + (ratings?.size ?? 0), 0),
  );
  checkCount("exclude", request.exclude?.length);
  checkCount("candidates", request.candidates?.length);
}

function checkCount(field: "ratings" | "exclude" | "candidates", count = 0): void {
  if (count <= PUBLIC_LIMITS[field]) return;
  const limits = `${PUBLIC_LIMITS[field]} places with a public key, and ${TRUSTED_LIMITS[field]} with a server key`;
  throw new Problem(400, `${field}: takes at most ${limits}`, field);
}
