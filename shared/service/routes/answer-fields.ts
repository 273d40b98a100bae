import * as z from "zod";
import { ITEM_FIELDS, type ItemField } from "../../domain/place.ts";
import { PLACE_FIELD_SHAPES } from "../../domain/place-schema.ts";
import { METHOD_NAMES } from "../../engine/pipeline/query.ts";

const placeFields = z.object({ placeId: z.string(), ...PLACE_FIELD_SHAPES });

export const storedPlace = placeFields.extend({
  derivedKind: PLACE_FIELD_SHAPES.kind.describe("The same as `kind`, unless the place states its own."),
  duplicateOf: z
    .string()
    .optional()
    .describe("For an admin key: the place that answers show in place of this one."),
});

const inItems = Object.fromEntries(ITEM_FIELDS.map((field) => [field, true])) as Record<ItemField, true>;

export const placeSummary = z.object({
  ...placeFields.pick({ placeId: true, ...inItems }).shape,
  open: z
    .boolean()
    .nullable()
    .describe("At `openAt`, else at `at.time`, else now. Null where it isn't known."),
  nextChange: z.iso
    .datetime({ offset: true })
    .nullable()
    .describe("When `open` next changes, on the place's clocks; null if not within a week."),
  moreCategories: z.int().optional().describe("How many were left off to keep the answer under 6 MB."),
  distanceMeters: z.number().nullable().describe("From `near`; null without it."),
});

export const unknownPlaces = z.array(z.string()).describe("Ids in the request that the model doesn't know.");

export const unknownCategories = z.array(z.string()).describe("Categories in the filters that no place has.");

export const unknownNames = {
  unknownCategories,
  unknownAttributes: z
    .array(z.string())
    .optional()
    .describe("With `where`: its attributes that no place has."),
  unknownInterests: z
    .array(z.string())
    .optional()
    .describe("With `interests`: those that name no kind, taste or category, and so count for nothing."),
};

const reason = z.object({
  placeId: z.string().nullable().describe("Null only for an interest, and for the distance from `at`."),
  name: z.string().nullable(),
  contribution: z.number(),
  text: z
    .string()
    .optional()
    .describe('As "you like museums" or "300 m away"; absent where the place is the reason.'),
  taste: z.string().optional().describe("What `text` says that the user likes, as `interests` takes it."),
  meters: z.number().optional().describe("The distance that `text` gives."),
});

export const recommendation = placeSummary.extend({
  score: z.number().nullable().describe("Compares places within one answer. Null where the method has none."),
  source: z.enum(METHOD_NAMES).describe("`popular` where the method couldn't score the place."),
  because: z.array(reason).describe("Up to three places, tastes or distances that weigh most in the score."),
  boosted: z.literal(true).optional().describe("Present where a `boost` above 1 raised the score."),
  suits: z.array(z.int()).optional().describe("With `people`: the positions there of those whom it suits."),
});

export const recommendationPage = z.object({
  model: z.string(),
  method: z.enum(METHOD_NAMES).describe("The method that answered."),
  items: z.array(recommendation),
  nextCursor: z.string().nullable(),
  unknownPlaces,
  ...unknownNames,
});
