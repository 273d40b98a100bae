/** The requests and answers of a day and of a trip. */
import * as z from "zod";
import { MEAL_NAMES } from "../../engine/itinerary/meals.ts";
import { PACE_NAMES } from "../../engine/itinerary/parameters.ts";
import { ITINERARY_LIMITS } from "../../engine/itinerary/query.ts";
import { TRAVEL_MODES } from "../../engine/itinerary/travel.ts";
import { recommendation, unknownNames, unknownPlaces } from "./answer-fields.ts";
import { boundedList, id, lat, lon, timeText } from "./fields.ts";
import { bodyFilters } from "./filter-fields.ts";
import { partyFields } from "./party-fields.ts";
import { recommendationAnswer, recommendationRequest } from "./recommendations.ts";
import { q, wishAnswer } from "./wish-fields.ts";

const endpoint = z.union(
  [z.strictObject({ lat, lon }), z.strictObject({ placeId: id })],
  "must be { lat, lon } in degrees, or { placeId }",
);

const chosenStop = z.strictObject({
  placeId: id,
  at: timeText.nullish().describe("A booking: the visit starts then."),
  minutes: z
    .int()
    .min(1)
    .max(ITINERARY_LIMITS.visitMinutes)
    .nullish()
    .describe("The usual time for the place unless given."),
  meal: z.enum(MEAL_NAMES).nullish().describe("Null for no meal. Unless given, the planner decides."),
});

const clockTime = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "must be a time such as 20:30");
const mealChoice = z
  .union(
    [z.boolean(), z.tuple([clockTime, clockTime])],
    'must be false, or the first and last time to start, as in ["20:30", "22:00"]',
  )
  .optional();

const span = {
  from: timeText.describe("Without an offset, the local time."),
  until: timeText.describe(`The same, at most ${ITINERARY_LIMITS.hours} hours later.`),
};

/** A trip gives these for all its days, or a day for itself. */
const dayFields = {
  start: endpoint.optional(),
  end: endpoint.optional().describe("Without it, the day ends at the last stop."),
  stops: boundedList(chosenStop, ITINERARY_LIMITS.stops)
    .optional()
    .describe("Places to visit, whatever the filters say."),
  include: boundedList(id, ITINERARY_LIMITS.include)
    .optional()
    .describe("The same, by id alone and in no order."),
  meals: z
    .strictObject({ breakfast: mealChoice, lunch: mealChoice, dinner: mealChoice })
    .optional()
    .describe("For each meal, false for none, or when it may start. Otherwise the country's usual times."),
};

const { userId, ratings, interests, novelty, includeSeen } = recommendationRequest.shape;

const sharedFields = {
  q,
  keepOrder: z.boolean().optional().describe("`stops` stay in their order."),
  fill: z.boolean().optional().describe("False adds nothing: it only times the stops that are given."),
  pace: z.enum(PACE_NAMES).optional().describe("`normal` unless given."),
  travel: z
    .enum(TRAVEL_MODES)
    .optional()
    .describe("`transit` unless given: short legs on foot, and long ones by public transport."),
  maxWalkMeters: z.number().min(0).optional().describe("For a whole day. The pace gives the default."),
  ...{ userId, ratings, interests, novelty, includeSeen },
  ...partyFields,
  ...bodyFilters,
};

export const itineraryRequest = z.strictObject({ ...dayFields, start: endpoint, ...span, ...sharedFields });

export const tripRequest = z.strictObject({
  days: boundedList(z.strictObject({ ...span, ...dayFields }), ITINERARY_LIMITS.days).describe(
    "In order. A day's own `start`, `end` and `meals` win over the trip's. The trip's `stops` go on whichever day suits them.",
  ),
  ...dayFields,
  ...sharedFields,
});

const localTime = z.iso.datetime({ offset: true });
const terminal = z.object({ placeId: z.string().nullable(), name: z.string().nullable(), lat, lon });
const arrival = {
  arrive: localTime.describe("For a stop, when the visit starts, after any wait."),
  travel: z.enum(TRAVEL_MODES).describe("How it is reached from the place before."),
  travelMinutes: z.number().describe("An estimate from distance, unless the leg has a `path`."),
  travelMeters: z.number(),
  path: z
    .array(z.tuple([lon, lat]))
    .optional()
    .describe("The leg as GeoJSON positions, where a router gave it."),
};

const stop = recommendation.extend({
  lat,
  lon,
  ...arrival,
  leave: localTime,
  at: localTime
    .nullable()
    .describe("Its booking. With `placeId`, `minutes` and `meal`, it can be sent back in `stops`."),
  minutes: z.number(),
  meal: z.enum(MEAL_NAMES).nullable(),
  hoursAssumed: z.boolean().describe("The place's hours are unknown, so its kind's usual ones were taken."),
});

const remarks = {
  leftOut: z
    .array(z.object({ placeId: z.string(), name: z.string().nullable(), reason: z.string() }))
    .describe("Those of `stops` and `include` that can't be visited."),
  notes: z
    .array(z.string())
    .describe("What the plan assumes or couldn't do, in sentences for the traveller."),
};

const plannedDay = z.object({
  timeZone: z.string(),
  travel: z.enum(TRAVEL_MODES),
  start: terminal.extend({ leave: localTime }),
  stops: z.array(stop),
  end: terminal.extend(arrival).nullable(),
  walkMeters: z.number().describe("On foot between the stops, including the way to and from each ride."),
  ...remarks,
});

const mealtime = z.union([z.boolean(), z.tuple([z.string(), z.string()])]);

const about = {
  ...wishAnswer({
    include: z.array(z.string()),
    pace: z.enum(PACE_NAMES),
    travel: z.enum(TRAVEL_MODES),
    maxWalkMeters: z.number(),
    meals: z.object({ breakfast: mealtime, lunch: mealtime, dinner: mealtime }).partial(),
  }),
  model: z.string(),
  unknownPlaces,
  ...unknownNames,
  unknownUser: recommendationAnswer.shape.unknownUser,
};

export const itineraryAnswer = plannedDay.extend(about);
export const tripAnswer = z.object({ days: z.array(plannedDay), ...remarks, ...about });
