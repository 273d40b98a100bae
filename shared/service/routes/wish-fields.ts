/** A wish in words, and what an answer says of it. */
import * as z from "zod";
import { DIETS, KIND_NAMES } from "../../domain/kinds.ts";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import type { Model } from "../../engine/model/model.ts";
import type { Query, ServingContext } from "../../engine/pipeline/query.ts";
import type { Understanding } from "../../engine/wishes/understand.ts";

export const q = z
  .string()
  .max(QUERY_LIMITS.wishLength)
  .optional()
  .describe('A wish in words, such as "cheap vegan lunch near the station". The other fields win over it.');

const [names, kinds] = [z.array(z.string()), z.array(z.enum(KIND_NAMES))];
const ratings = z.record(z.string(), z.number());
const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** The fields that words can become in any request. Each route adds its own. */
const understood = z.object({
  kinds,
  excludeKinds: kinds,
  categories: names,
  tastes: names,
  excludeTastes: names,
  party: z
    .object({
      children: z.boolean(),
      wheelchair: z.boolean(),
      diet: z.array(z.enum(DIETS)),
      maxPrice: z.number(),
    })
    .partial(),
  near: z.object({ lat: z.number(), lon: z.number(), radiusMeters: z.number().optional() }),
  awayFrom: z.array(z.object({ lat: z.number(), lon: z.number(), radiusMeters: z.number() })),
  where: z.record(
    z.string(),
    z.union([scalar, z.array(scalar), z.object({ min: z.number(), max: z.number() }).partial()]),
  ),
  minRating: z.number(),
  minPrice: z.number(),
  indoors: z.boolean(),
  openAt: z.string(),
  unknownHours: z.enum(["keep", "drop"]),
  candidates: names,
  exclude: names,
  ratings,
  interests: ratings,
  novelty: z.number(),
  includeSeen: z.boolean(),
});

export const wishAnswer = <Own extends z.ZodRawShape>(own: Own) => ({
  understood: understood
    .extend(own)
    .partial()
    .optional()
    .describe(
      "With `q`: the fields that it became. Laid over the request in its place, they give the same answer.",
    ),
  ignored: names.optional().describe("With `q`: the words that had no effect."),
});

/** The query with the fields that its `q` stands for. Only a request that has one loads the code and its word lists. */
export async function withWish<Request extends Query & { q?: string }>(
  model: Model,
  request: Request,
  context: ServingContext,
): Promise<{ query: Request } & Partial<Understanding>> {
  if (request.q === undefined) return { query: request };
  const { understand } = await import("../../engine/wishes/understand.ts");
  return understand(model, request.q, request, context);
}
