import type * as z from "zod";
import { placeNumber } from "../../engine/dataset/city.ts";
import { ITINERARY_FORMATS } from "../../engine/itinerary/formats.ts";
import { planItinerary, planRoutedItinerary, planRoutedTrip, planTrip } from "../../engine/itinerary/plan.ts";
import type { Router } from "../../engine/itinerary/router.ts";
import { partsFor } from "../../engine/model-file/parts.ts";
import { type Caller, isTrusted } from "../caller.ts";
import { serving } from "../live.ts";
import type { Services } from "../services.ts";
import { mayKnowOf } from "./fact-checks.ts";
import { unknownNamesIn, withCityTime } from "./filter-fields.ts";
import { itineraryAnswer, itineraryRequest, tripAnswer, tripRequest } from "./itinerary-fields.ts";
import { hasUnknownUser, readProfiles, type StoredProfiles, withProfiles } from "./party-fields.ts";
import { type AnswerSource, checkRecommendationRequest } from "./recommendations.ts";
import { route } from "./route.ts";
import { withWish } from "./wish-fields.ts";

type ItineraryRequest = z.output<typeof itineraryRequest>;
type TripRequest = z.output<typeof tripRequest>;
export type PlanSource = AnswerSource & { router?: Router };

/** What a day and a trip have in common: the engine's query and context, and the answer's fields about the request. */
async function asked<Request extends ItineraryRequest | TripRequest>(
  { id, model, hidden, now }: PlanSource,
  request: Request,
  stored: StoredProfiles,
  caller: Caller,
) {
  const context = { hidden, now, privacyFloor: !isTrusted(caller) };
  const {
    query,
    notes = [],
    ...wish
  } = await withWish(model, withProfiles(withCityTime(model, request), stored), context);
  return {
    query,
    context,
    notes,
    about: {
      ...wish,
      model: id,
      ...unknownNamesIn(model, request),
      unknownUser: hasUnknownUser(request, stored),
    },
  };
}

/** The API and the command line both answer through this. */
export async function answerItinerary(
  source: PlanSource,
  request: ItineraryRequest,
  stored: StoredProfiles,
  caller: Caller,
): Promise<z.output<typeof itineraryAnswer>> {
  const { model, router } = source;
  const { query, context, notes, about } = await asked(source, request, stored, caller);
  const day = router
    ? await planRoutedItinerary(model, query, router, context)
    : planItinerary(model, query, context);
  return { ...about, ...day, notes: [...notes, ...day.notes] };
}

export async function answerTrip(
  source: PlanSource,
  request: TripRequest,
  stored: StoredProfiles,
  caller: Caller,
): Promise<z.output<typeof tripAnswer>> {
  const { model, router } = source;
  const { query, context, notes, about } = await asked(source, request, stored, caller);
  const trip = router ? await planRoutedTrip(model, query, router, context) : planTrip(model, query, context);
  return { ...about, ...trip, notes: [...notes, ...trip.notes] };
}

async function sourceFor(
  body: ItineraryRequest | TripRequest,
  caller: Caller,
  { live, facts, router }: Services,
) {
  checkRecommendationRequest(body, caller);
  const [current, stored] = await Promise.all([
    serving(live, ["details", ...partsFor(body)]),
    readProfiles(body, caller, facts),
  ]);

  // A hotel that was added a moment ago is in no model yet. Its position is all that a start or an end needs.
  const parts = "days" in body ? [body, ...body.days] : [body];
  const named = parts
    .flatMap(({ start, end }) => [start, end])
    .filter((at) => at !== undefined && "placeId" in at);
  const newIds = [...new Set(named.map(({ placeId }) => placeId))].filter(
    (id) => placeNumber(current.model.places, id) < 0,
  );
  const newPlaces = await Promise.all(newIds.map((id) => facts.readPlace(id)));
  for (const place of newPlaces) {
    if (!place || place.lat === null || place.lon === null || !mayKnowOf(caller, place)) continue;
    const { id, name, lat, lon } = place;
    for (const at of named) if (at.placeId === id) Object.assign(at, { name, lat, lon });
  }
  return { source: { ...current, router }, stored };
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
    async handle({ body, caller }, services) {
      const { source, stored } = await sourceFor(body, caller, services);
      return answerItinerary(source, body, stored, caller);
    },
  }),
  route({
    name: "planTrip",
    method: "POST",
    path: "/v1/trips",
    summary: "Plan several days together, with no place twice",
    role: "public",
    body: tripRequest,
    answer: tripAnswer,
    formats: Object.values(ITINERARY_FORMATS),
    async handle({ body, caller }, services) {
      const { source, stored } = await sourceFor(body, caller, services);
      return answerTrip(source, body, stored, caller);
    },
  }),
];
