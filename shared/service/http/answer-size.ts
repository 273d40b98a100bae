import * as z from "zod";
import { Problem } from "../../ports/problem.ts";
import { queryNumber } from "../routes/fields.ts";

/** Lambda returns at most 6 MB, counted after the answer is quoted as a string beside its headers. */
const MAX_ANSWER_BYTES = 5_900_000;
/** Leaves a page of 100 room for the largest names, reasons and details. */
const CUT_CATEGORY_BYTES = 4_000;

const quotedBytes = (text: string): number => Buffer.byteLength(JSON.stringify(text));
const sizeOf = (value: unknown): number => quotedBytes(JSON.stringify(value));

/** A UTF-16 unit takes at most 6 bytes when quoted, so most answers need no measuring. */
export const fitsAnswer = (text: string): boolean =>
  6 * text.length <= MAX_ANSWER_BYTES || quotedBytes(text) <= MAX_ANSWER_BYTES;

const hasCategories = (value: unknown): value is { categories: unknown[] } =>
  typeof value === "object" &&
  value !== null &&
  "placeId" in value &&
  "categories" in value &&
  Array.isArray(value.categories);

function withFewerCategories(_key: string, value: unknown): unknown {
  if (!hasCategories(value)) return value;
  const [categories] = runsOf(value.categories, CUT_CATEGORY_BYTES);
  const moreCategories = value.categories.length - categories.length;
  return moreCategories > 0 ? { ...value, categories, moreCategories } : value;
}

/** An answer's JSON. One that is too large keeps all of its places, and shows only the first categories of each. */
export function answerText(answer: unknown): string {
  const whole = JSON.stringify(answer);
  if (fitsAnswer(whole)) return whole;
  const cut = JSON.stringify(answer, withFewerCategories);
  if (fitsAnswer(cut)) return cut;
  throw new Problem(422, "The answer would be larger than 6 MB. Ask about fewer places at once.");
}

/** Cuts values into runs of at most `bytes`. There is always a first run, and a value that is larger stands alone. */
function runsOf<Value>(values: readonly Value[], bytes: number): Value[][] {
  const runs: Value[][] = [[]];
  let filled = 0;
  for (const value of values) {
    const size = sizeOf(value);
    if (filled > 0 && filled + size > bytes) {
      runs.push([]);
      filled = 0;
    }
    runs[runs.length - 1].push(value);
    filled += size;
  }
  return runs;
}

/** For the query and the answer of a route that reads a record of any size. */
export const partQuery = {
  part: queryNumber(z.int().min(1)).optional().describe("Reads an answer of over 6 MB in parts, from 1."),
};
export const partAnswer = { parts: z.int().optional().describe("With `part`: how many there are.") };

/** Leaves room for the answer's other fields. */
const PART_BYTES = MAX_ANSWER_BYTES - 100_000;

/**
 * The whole answer, or one part of it: the same fields, with a share of the entries of each array and object.
 * A caller who didn't ask for a part never gets one, since they would take it for the whole.
 */
export function partOf<Answer extends object>(answer: Answer, part?: number): Answer & { parts?: number } {
  if (part === undefined && fitsAnswer(JSON.stringify(answer))) return answer;
  const collections = Object.entries(answer).filter(([, value]) => typeof value === "object" && value);
  const entries = collections.flatMap(([field, value]) =>
    (Array.isArray(value) ? value : Object.entries(value)).map((entry) => [field, entry]),
  );
  const runs = runsOf(entries, PART_BYTES);
  if (part === undefined) {
    throw new Problem(422, `part: this answer is over 6 MB, so ask for parts 1 to ${runs.length}`, "part");
  }
  if (part > runs.length) throw new Problem(400, `part: must be at most ${runs.length}`, "part");
  const shares = collections.map(([field, value]) => {
    const share = runs[part - 1].filter(([owner]) => owner === field).map(([, entry]) => entry);
    return [field, Array.isArray(value) ? share : Object.fromEntries(share)];
  });
  return { ...answer, ...Object.fromEntries(shares), parts: runs.length };
}
