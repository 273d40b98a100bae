import * as z from "zod";
import { DEFAULT_LIMIT } from "../../domain/limits.ts";
import { Problem } from "../../ports/problem.ts";
import { toProblem } from "../http/responses.ts";
import { withImpliedMethod } from "./method-fields.ts";
import { recommendationRequest, servedRecommendation, serveRecommendation } from "./recommendations.ts";
import { route } from "./route.ts";

export const ROW_LIMITS = { rows: 12, places: 240 };

const { cursor, ...sharedFields } = recommendationRequest.shape;

/** Names the row in a refusal, unless the field at fault is a shared one. */
function refusalOf(error: unknown, row: object, index: number): unknown {
  const { status, message, field } = toProblem(error);
  if (field === undefined || !Object.hasOwn(row, field.split(".")[0])) return error;
  const detail = message.startsWith(field) ? message : `${field}: ${message}`;
  return new Problem(status, `rows.${index}.${detail}`, `rows.${index}.${field}`);
}

export const rowRoutes = [
  route({
    name: "recommendRows",
    method: "POST",
    path: "/v1/rows",
    summary: "Recommend several rows for one screen, with no place twice",
    role: "public",
    body: z.strictObject({
      ...sharedFields,
      rows: z
        .array(recommendationRequest)
        .min(1)
        .max(ROW_LIMITS.rows)
        .describe("A row's field replaces the shared one. Earlier rows choose first."),
    }),
    answer: z.object({ rows: z.array(servedRecommendation) }),
    async handle({ body: { rows, ...shared }, caller }, services) {
      const requests = rows.map((row) => withImpliedMethod({ ...shared, ...row }));
      if (requests.reduce((sum, { limit = DEFAULT_LIMIT }) => sum + limit, 0) > ROW_LIMITS.places) {
        throw new Problem(400, `rows: their limits must add up to at most ${ROW_LIMITS.places}`, "rows");
      }
      const profiles = new Map<string, ReturnType<typeof services.facts.readUser>>();
      function readUser(userId: string) {
        const profile = profiles.get(userId) ?? services.facts.readUser(userId);
        profiles.set(userId, profile);
        return profile;
      }
      const readingOnce = { live: services.live, facts: { ...services.facts, readUser } };

      const answers: z.output<typeof servedRecommendation>[] = [];
      for (const [index, request] of requests.entries()) {
        const shown = answers.flatMap(({ items }) => items.map(({ placeId }) => placeId));
        try {
          answers.push(await serveRecommendation(request, caller, readingOnce, shown));
        } catch (error) {
          throw refusalOf(error, rows[index], index);
        }
      }
      return { rows: answers };
    },
  }),
];
