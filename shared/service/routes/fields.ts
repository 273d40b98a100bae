import * as z from "zod";
import { ID_PATTERN } from "../../control/names.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import { id, keyed, text } from "../../domain/schemas.ts";
import { Problem } from "../../ports/problem.ts";

export { boundedList, id, text } from "../../domain/schemas.ts";

/** The parameters of a path whose only one is `{id}`. */
export const idParams = z.strictObject({ id });

export const scenarioName = z
  .string()
  .regex(/^[\w-]{1,40}$/, "must be 1 to 40 letters, digits, hyphens or underscores");

export const rating = z.number().min(1).max(5);
export const lat = z.number().min(-90).max(90);
export const lon = z.number().min(-180).max(180);
export const category = text(FACT_LIMITS.categoryLength).min(1, "must not be empty");

export const hasZone = (text: string): boolean => /(Z|[+-]\d\d:\d\d)$/.test(text);

/** ISO 8601, with or without seconds and a zone. */
export const timeText = z.stringFormat("date-time", (text) => TIME_FORMS.some((form) => form.test(text)), {
  error: (issue) =>
    issue.input === undefined
      ? undefined
      : "must be a date and time such as 2026-05-01T18:30 or 2026-05-01T18:30:00+02:00",
});
const TIME_FORMS = [{ local: true }, { precision: -1 }].map((form) =>
  z.regexes.datetime({ offset: true, ...form }),
);

/** In milliseconds since 1970. A time without a zone is UTC. */
export const parseTime = (text: string): number => Date.parse(hasZone(text) ? text : `${text}Z`);
export const time = timeText.transform(parseTime);

/** A time in an answer, and the way to write one. */
export const isoTime = z.iso.datetime();
export const toIsoTime = (milliseconds: number): string => new Date(milliseconds).toISOString();

export const byId = <Value extends z.ZodType>(value: Value, maxEntries: number) =>
  keyed(id, value, maxEntries, "must be an object keyed by id");

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Anything but a number's text is left as it is, for the schema to refuse: `Number("")` would be 0. */
export const numberFromText = (value: unknown): unknown =>
  typeof value === "string" && DECIMAL.test(value) ? Number(value) : value;

/** Query parameters arrive as text, or as an array of texts where one is repeated. */
export const queryNumber = (schema: z.ZodType<number>) => z.preprocess(numberFromText, schema);
export const queryBoolean = z.preprocess(
  (value) => (value === "true" || value === "false" ? value === "true" : value),
  z.boolean(),
);

export const collection = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item) });

export const toIsoTimeOrNull = (milliseconds: number | null): string | null =>
  milliseconds === null ? null : toIsoTime(milliseconds);

export async function findOr404<Found>(
  kind: string,
  id: string,
  find: (id: string) => Promise<Found | null>,
): Promise<Found> {
  const found = ID_PATTERN.test(id) ? await find(id) : null;
  if (found === null) throw new Problem(404, `There is no such ${kind}, or it is no longer kept.`, "id");
  return found;
}
