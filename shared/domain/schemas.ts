/** Pieces of validation that the API and the readers of files share. */

import * as z from "zod";
import type { EventColumn } from "./event.ts";
import { FACT_LIMITS } from "./limits.ts";

/** Half of a surrogate pair has no UTF-8 form, so a store would keep something else than was sent. */
export const unicode = z
  .string()
  .refine((value) => value.isWellFormed(), "must be valid Unicode, with no lone surrogate");

export const text = (maxLength: number) => unicode.max(maxLength);

/** An opaque id of a place, a list or a user. */
export const id = unicode
  .min(1, "must not be empty")
  .refine(
    (value) => Buffer.byteLength(value) <= FACT_LIMITS.idBytes,
    `must be at most ${FACT_LIMITS.idBytes} bytes`,
  )
  .meta({ maxLength: FACT_LIMITS.idBytes });

const FEW_ITEMS = 100;

/** zod describes every fault, which for thousands of them is slow, and only the first is ever shown. */
function upToFirstFault<Item>(items: Item[], schema: z.ZodType): Item[] {
  const fault = items.length > FEW_ITEMS ? items.findIndex((item) => !schema.safeParse(item).success) : -1;
  return fault < 0 ? items : items.slice(0, fault + 1);
}

/**
 * A JSON object read into a Map. `z.record` would silently drop the key `__proto__`.
 * For answers use `z.record` with `Object.fromEntries`, which keeps it.
 */
export function keyed<Value extends z.ZodType>(
  key: z.ZodType<string, string>,
  value: Value,
  maxEntries: number,
  rule = "must be an object",
) {
  const described = {
    type: "object",
    // Worked out when a document is written, rather than at each cold start.
    get additionalProperties() {
      const { $schema: _, ...valueSchema } = z.toJSONSchema(value, { io: "input" });
      return valueSchema;
    },
    maxProperties: maxEntries,
  };
  const isObject = (input: unknown) => typeof input === "object" && input !== null && !Array.isArray(input);
  const entry = z.tuple([key, value]);
  return z
    .custom<Record<string, z.input<Value>>>(isObject, rule)
    .refine((input) => Object.keys(input).length <= maxEntries, `must have at most ${maxEntries} entries`)
    .meta(described)
    .transform((input) => new Map(upToFirstFault(Object.entries(input), entry)))
    .pipe(z.map(key, value));
}

/** zod checks every item before the length, so a list that is far too long is cut to one too many first. */
export const boundedList = <Item extends z.ZodType>(item: Item, maxItems: number) =>
  z.preprocess(
    (value: z.input<Item>[]) =>
      Array.isArray(value) ? upToFirstFault(value.slice(0, maxItems + 1), item) : value,
    z.array(item).max(maxItems),
  );

/** Checks a value of an event's column. Callers differ in how they spell a time. */
export function columnCheck(column: EventColumn, time: z.ZodType<number>): z.ZodType<string | number> {
  if (column.type === "time") return time;
  if (column.type === "text") return text(column.maxLength);
  return (column.whole ? z.int() : z.number()).min(column.min).max(column.max);
}
