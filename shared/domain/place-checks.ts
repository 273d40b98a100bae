import * as z from "zod";
import { KIND_NAMES } from "./kinds.ts";
import { FACT_LIMITS } from "./limits.ts";
import { emptyValue, type FieldSpec, type FieldType, type FieldValues, mapFields } from "./place.ts";
import { attributeName, attributeValue, type FieldSchemas, languageTag } from "./place-schema.ts";
import { boundedList, keyed, text } from "./schemas.ts";

/** An object whose JSON takes at most `maxBytes`. */
const sized = <Value extends z.ZodType>(key: z.ZodType<string, string>, value: Value, maxBytes: number) =>
  keyed(key, value, maxBytes)
    .transform((entries) => Object.fromEntries(entries))
    .refine((object) => Buffer.byteLength(JSON.stringify(object)) <= maxBytes, {
      error: `must take at most ${maxBytes / 1024} KB as JSON`,
    });

function numberIn({ min, max, whole }: FieldSpec) {
  const number = whole ? z.int() : z.number();
  const above = min === undefined ? number : number.min(min);
  return max === undefined ? above : above.max(max);
}

const filled = (maxLength: number) => text(maxLength).trim().min(1, "must not be empty");

const orEmpty = <Type extends FieldType>(type: Type, schema: z.ZodType<FieldValues[Type]>) =>
  schema.nullable().transform((value) => value ?? emptyValue(type));

const CHECKS: { [Type in FieldType]: (spec: FieldSpec) => z.ZodType<FieldValues[Type]> } = {
  // As in a file, an empty text is no text.
  text: ({ max = FACT_LIMITS.nameLength }) =>
    text(max)
      .trim()
      .nullable()
      .transform((value) => value || null),
  number: (spec) => numberIn(spec).nullable(),
  factor: (spec) => orEmpty("factor", numberIn(spec)),
  flag: () => z.boolean(),
  kind: () => z.enum(KIND_NAMES, "must be one of the kinds that GET /v1/kinds lists").nullable(),
  categories: () =>
    boundedList(filled(FACT_LIMITS.categoryLength), FACT_LIMITS.categoriesPerPlace).transform((names) => [
      ...new Set(names),
    ]),
  names: () => orEmpty("names", sized(languageTag, filled(FACT_LIMITS.nameLength), FACT_LIMITS.namesBytes)),
  attributes: () => orEmpty("attributes", sized(attributeName, attributeValue, FACT_LIMITS.attributesBytes)),
};

/** Checks and tidies a value that is given for a field. */
export const PLACE_FIELD_CHECKS = mapFields<FieldSchemas>((spec) =>
  CHECKS[spec.type](spec).describe(spec.description),
);

/** Some of a place's fields, as an edit gives them. */
export const placeFieldsSchema = z.strictObject(PLACE_FIELD_CHECKS).partial();
