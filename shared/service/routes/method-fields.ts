import * as z from "zod";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import { HOME_LEVELS } from "../../domain/profile.ts";
import { SIMILARITY_NAMES } from "../../engine/methods/lists/measures.ts";
import { PREFERENCE_SOURCES, STRATEGY_NAMES } from "../../engine/methods/neighbours/options.ts";
import type { Query } from "../../engine/pipeline/query.ts";
import { DEFAULT_METHOD, type Method } from "../../engine/pipeline/query.ts";
import { withFields } from "../../math/with-fields.ts";
import { Problem } from "../../ports/problem.ts";
import { byId, lat, lon, rating, timeText } from "./fields.ts";

export const similarity = z.enum(SIMILARITY_NAMES).describe("For `lists`; `cosine` unless given.");

export const novelty = z
  .number()
  .min(0)
  .max(1)
  .describe("For `auto`: 0 is the plain prediction, and more favours less obvious places. 0.5 unless given.");

const MAX_INTERESTS = 200;

export const autoFields = {
  novelty: novelty.optional(),
  interests: byId(rating, MAX_INTERESTS)
    .optional()
    .describe("For `auto`: kinds, tastes such as `jazz`, or categories, rated as places are."),
  at: z
    .strictObject({ lat: lat.optional(), lon: lon.optional(), time: timeText.optional() })
    .refine((at) => (at.lat === undefined) === (at.lon === undefined), "needs both lat and lon, or neither")
    .optional()
    .describe(
      "For `auto`: where and when the user is. The point, the time or both. Without a zone, the city's time.",
    ),
};

const LEVEL_RULE = `must be 1 to 5, or one of ${HOME_LEVELS.join(", ")}`;

export const neighbourFields = {
  strategy: z.enum(STRATEGY_NAMES).optional().describe("Who may be a neighbour; `covisits` unless given."),
  level: z
    .union([z.int().min(1, LEVEL_RULE).max(5, LEVEL_RULE), z.enum(HOME_LEVELS)], LEVEL_RULE)
    .optional()
    .describe("Steps for `friends` and `covisits`; a kind of region for `residence`."),
  k: z.int().min(1).max(QUERY_LIMITS.neighbours).optional().describe("How many neighbours; 50 unless given."),
  preferences: z.enum(PREFERENCE_SOURCES).optional().describe("`visits` unless given."),
};

const OWN_OPTIONS = [
  ["similarity", "lists"],
  ["strategy", "neighbours"],
  ["level", "neighbours"],
  ["k", "neighbours"],
  ["preferences", "neighbours"],
] as const satisfies readonly [keyof Query, Method][];

/** A similarity or a strategy says which method is meant. A lone `k` doesn't: it may be a mistake for `limit`. */
export function withImpliedMethod<Request extends Pick<Query, "method" | "similarity" | "strategy">>(
  request: Request,
): Request {
  const { method, similarity, strategy } = request;
  if (method !== undefined || (similarity === undefined) === (strategy === undefined)) return request;
  return withFields(request, { method: similarity === undefined ? "neighbours" : "lists" }) as Request;
}

/**
 * A request that has a method may carry the other methods' options, so that an app can switch with one field.
 * One that has none would get `auto` with its option ignored.
 */
export function checkMethodOptions(query: Omit<Query, "at">): void {
  const { method = DEFAULT_METHOD } = query;
  for (const [option, owner] of query.method === undefined ? OWN_OPTIONS : []) {
    if (query[option] !== undefined) {
      throw new Problem(400, `${option}: is for method "${owner}", so give that method too`, option);
    }
  }
  if (query.order === "worst" && method !== "lists") {
    throw new Problem(400, `order: "worst" is for method "lists", and the method is "${method}"`, "order");
  }
}
