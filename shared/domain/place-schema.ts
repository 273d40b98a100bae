import * as z from "zod";
import { KIND_NAMES } from "./kinds.ts";
import { FACT_LIMITS } from "./limits.ts";
import { type FieldType, type FieldValues, mapFields, type PlaceField, type PlaceValues } from "./place.ts";
import { text, unicode } from "./schemas.ts";

export const languageTag = z
  .string()
  .regex(/^[a-z]{2,3}([-_][a-z0-9]{1,12}){0,4}$/i, "must be a language tag such as en or pt-BR");

export const attributeName = text(FACT_LIMITS.attributeNameLength).min(1, "must not be empty");

export const attributeValue = z.union(
  [unicode, z.number(), z.boolean(), z.array(unicode)],
  "must be a string, a number, a boolean or an array of strings",
);

const SHAPES: { [Type in FieldType]: z.ZodType<FieldValues[Type]> } = {
  text: z.string().nullable(),
  number: z.number().nullable(),
  factor: z.number(),
  flag: z.boolean(),
  kind: z.enum(KIND_NAMES).nullable(),
  categories: z.array(z.string()),
  names: z.record(z.string(), z.string()),
  attributes: z.record(z.string(), attributeValue),
};

export type FieldSchemas = { [Field in PlaceField]: z.ZodType<PlaceValues[Field], PlaceValues[Field]> };

/** Describes a field in an answer. */
export const PLACE_FIELD_SHAPES = mapFields<FieldSchemas>(({ type, description }) =>
  SHAPES[type].describe(description),
);
