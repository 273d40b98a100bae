import * as z from "zod";
import type { Profile } from "../../domain/profile.ts";
import { ITINERARY_FORMATS } from "../../engine/itinerary/formats.ts";
import { ITINERARY_LIMITS, planItinerary } from "../../engine/itinerary/plan.ts";
import { TRAVEL_MODES } from "../../engine/itinerary/travel.ts";
import { MEAL_NAMES } from "../../engine/itinerary/visits.ts";
import { partsFor } from "../../engine/model-file/parts.ts";
import { type Caller, isTrusted, profileFor } from "../caller.ts";
import { serving } from "../live.ts";
import { recommendation, unknownNames, unknownPlaces } from "./answer-fields.ts";
import { boundedList, id, lat, lon, timeText } from "./fields.ts";
import { bodyFilters, unknownNamesIn, withCityTime } from "./filter-fields.ts";
import {
  type AnswerSource,
  checkRecommendationRequest,
  recommendationAnswer,
  recommendationRequest,
  withProfile,
} from "./recommendations.ts";
import { route } from "./route.ts";

const endpoint = z.union(
  [z.strictObject({ lat, lon }), z.strictObject({ placeId: id })],
  "must be { lat, lon } in degrees, or { placeId }",
);

const { userId, ratings, interests, novelty, includeSeen } = recommendationRequest.shape;

export const itineraryRequest = z.strictObject({
  start: endpoint,
  end: endpoint.optional().describe("Without it, the day ends at the last stop."),
  from: timeText.describe("Without an offset, local time at `start`."),
  until: timeText.describe(`The same, at most ${ITINERARY_LIMITS.hours} hours later.`),
  travel: z.enum(TRAVEL_MODES).optional().describe("`walk` unless given."),
  include: boundedList(id, ITINERARY_LIMITS.include)
    .optional()
    .describe("Places to visit, whatever the filters say."),
  ...{ userId, ratings, interests, novelty, includeSeen },
  ...bodyFilters,
});

const cityTime = z.iso.datetime({ offset: true });
const terminal = z.object({ placeId: z.string().nullable(), name: z.string().nullable(), lat, lon });
const arrival = {
  arrive: cityTime.describe("For a stop, when the visit starts, after any wait."),
  travelMinutes: z.number().describe("From the place before: an estimate from distance."),
  travelMeters: z.number(),
};

const stop = recommendation.extend({
  lat,
  lon,
  ...arrival,
  leave: cityTime,
  meal: z.enum(MEAL_NAMES).nullable(),
  hoursAssumed: z.boolean().describe("The place's hours are unknown, so its kind's usual ones were taken."),
});

const itineraryAnswer = z.object({
  model: z.string(),
  timeZone: z.string(),
  travel: z.enum(TRAVEL_MODES),
  start: terminal.extend({ leave: cityTime }),
  stops: z.array(stop),
  end: terminal.extend(arrival).nullable(),
  leftOut: z
    .array(z.object({ placeId: z.string(), name: z.string().nullable(), reason: z.string() }))
    .describe("Those of `include` that are not among the stops."),
  notes: z.array(z.string()).describe("What the plan assumes, in sentences for the traveller."),
  unknownPlaces,
  ...unknownNames,
  unknownUser: recommendationAnswer.shape.unknownUser,
});

/** The API and the command line both answer through this. `stored` is the profile of the request's `userId`. */
export function answerItinerary(
  { id: modelId, model, hidden, now }: AnswerSource,
  request: z.output<typeof itineraryRequest>,
  stored: Profile | null,
  caller: Caller,
): z.output<typeof itineraryAnswer> {
  return {
    model: modelId,
    ...planItinerary(model, withProfile(withCityTime(model, request), stored), {
      hidden,
      now,
      privacyFloor: !isTrusted(caller),
    }),
    ...unknownNamesIn(model, request),
    unknownUser: request.userId !== undefined && stored === null,
  };
}

export const itineraryRoutes = [
  route({
    name: "planItinerary",
    method: "POST",
    path: "/v1/itineraries",
    summary: "Plan a day: choose and order the stops that a user will like most",
    role: "public",
    body: itineraryRequest,
    answer: itineraryAnswer,
    formats: Object.values(ITINERARY_FORMATS),
    async handle({ body, caller }, { live, facts }) {
      checkRecommendationRequest(body, caller);
      const [current, stored] = await Promise.all([
        serving(live, ["details", ...partsFor(body)]),
        profileFor(caller, body.userId, facts),
      ]);
      return answerItinerary(current, body, stored, caller);
    },
  }),
];
