import * as z from "zod";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import { METHOD_NAMES, type ServingContext } from "../../engine/pipeline/query.ts";
import { recommend } from "../../engine/recommend.ts";
import { withFields } from "../../math/with-fields.ts";
import { Problem } from "../../ports/problem.ts";
import { planAnswer } from "../answer-plan.ts";
import { type Caller, checkActsFor, isTrusted, TRUSTED_LIMITS } from "../caller.ts";
import type { ServedModel } from "../model-cache.ts";
import type { Services } from "../services.ts";
import { recommendationPage } from "./answer-fields.ts";
import { boundedList, byId, id, rating, scenarioName } from "./fields.ts";
import {
  bodyFilters,
  checkPublicLimits,
  cityTime,
  cursor,
  limit,
  maxPerCategory,
  unknownNamesIn,
  withCityTime,
} from "./filter-fields.ts";
import {
  autoFields,
  checkMethodOptions,
  neighbourFields,
  similarity,
  withImpliedMethod,
} from "./method-fields.ts";
import {
  checkPeople,
  hasUnknownUser,
  partyFields,
  readProfiles,
  type StoredProfiles,
  userIdsIn,
  withProfiles,
} from "./party-fields.ts";
import { route } from "./route.ts";
import { q, wishAnswer, withWish } from "./wish-fields.ts";

export const recommendationRequest = z
  .strictObject({
    q,
    userId: id.optional().describe("A stored user. Needs a server key, or that user's token."),
    ratings: byId(rating, TRUSTED_LIMITS.ratings)
      .optional()
      .describe("By place id; they override stored ones."),
    method: z
      .enum(METHOD_NAMES)
      .optional()
      .describe("`auto` unless given, or implied by `similarity` or `strategy`."),
    ...autoFields,
    ...partyFields,
    similarity: similarity.optional(),
    ...neighbourFields,
    order: z.enum(["best", "worst"]).optional().describe("`worst` is for `lists`."),
    limit: limit.optional(),
    cursor: cursor.optional(),
    ...bodyFilters,
    pinned: boundedList(id, QUERY_LIMITS.pinned)
      .optional()
      .describe("These come first, if they pass the filters."),
    maxPerCategory: maxPerCategory.optional(),
    includeSeen: z.boolean().optional().describe("Lets the profile's own places be recommended."),
    scenario: scenarioName.optional().describe("Where the answer is shown: one of `GET /v1/scenarios`."),
  })
  .overwrite(withImpliedMethod);
export type RecommendationRequest = z.output<typeof recommendationRequest>;

export const recommendationAnswer = recommendationPage.extend({
  ...wishAnswer({ pinned: z.array(z.string()) }),
  notes: z
    .array(z.string())
    .optional()
    .describe("With `q`: what was relaxed or isn't known, for the traveller."),
  unknownUser: z
    .boolean()
    .describe("Nothing is stored for a `userId`, so only the request's own ratings count for them."),
});

export const servedRecommendation = recommendationAnswer.extend({
  answerId: z.string().describe("For `POST /v1/feedback`."),
});

export function checkRecommendationRequest(request: RecommendationRequest, caller: Caller): void {
  checkActsFor(caller, request.userId);
  checkPeople(request, caller);
  if (!isTrusted(caller) && request.method === "neighbours") {
    throw new Problem(403, 'method: "neighbours" needs a server key', "method");
  }
  checkPublicLimits(caller, request);
  checkMethodOptions(request);
  if (
    request.method === "neighbours" &&
    (request.people ?? [request]).some(({ userId }) => userId === undefined)
  ) {
    throw new Problem(400, 'userId: is required for method "neighbours"', "userId");
  }
}

export type AnswerSource = ServedModel & Pick<ServingContext, "hidden" | "now">;

/** The API and the command line both answer through this. */
export async function answerRecommendation(
  { id: modelId, model, hidden, now }: AnswerSource,
  request: RecommendationRequest,
  stored: StoredProfiles,
  caller: Caller,
  rank = recommend,
): Promise<z.output<typeof recommendationAnswer>> {
  const { at } = request;
  const time = at?.time === undefined ? undefined : cityTime(model, at.time, request);
  const context = { hidden, now, privacyFloor: !isTrusted(caller) };
  const asked = withProfiles(
    withFields(withCityTime(model, request), { at: at && withFields(at, { time }) }),
    stored,
  );
  const { query, ...wish } = await withWish(model, asked, context);
  const page = rank(model, query, context);
  const unknownUser = hasUnknownUser(request, stored);
  const tellsOfUser =
    query.people || query.ratings?.size || (page.method === "auto" && (request.interests?.size || at));
  const method = unknownUser && !tellsOfUser ? "popular" : page.method;
  return {
    model: modelId,
    method,
    items: page.items,
    nextCursor: page.nextCursor,
    unknownPlaces: page.unknownPlaces,
    ...unknownNamesIn(model, request),
    unknownUser,
    ...wish,
  };
}

const NO_PROFILES: StoredProfiles = new Map();

/** Answers a request to the API, or one of its rows, which leaves out the places of the rows before. */
export async function serveRecommendation(
  request: RecommendationRequest,
  caller: Caller,
  { live, facts }: Pick<Services, "live" | "facts">,
  alreadyShown?: readonly string[],
): Promise<z.output<typeof servedRecommendation>> {
  checkRecommendationRequest(request, caller);
  const planning = planAnswer(live, request, caller, alreadyShown);
  const [plan, stored] =
    userIdsIn(request).length > 0
      ? await Promise.all([planning, readProfiles(request, caller, facts)])
      : [await planning, NO_PROFILES];
  const answer = await answerRecommendation(plan.source, request, stored, caller, plan.rank);
  return Object.assign(answer, { answerId: plan.answerId(answer) });
}

export const recommendationRoutes = [
  route({
    name: "recommend",
    method: "POST",
    path: "/v1/recommendations",
    summary: "Recommend places from ratings, a stored user or both",
    role: "public",
    body: recommendationRequest,
    answer: servedRecommendation,
    handle: ({ body, caller }, services) => serveRecommendation(body, caller, services),
  }),
];
