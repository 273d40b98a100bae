/** The engine on its own: facts in, a model, answers out. It does no I/O. */

export type { Tip, Visits } from "../domain/event.ts";
export type { Fact } from "../domain/fact.ts";
export { KINDS, type Kind } from "../domain/kinds.ts";
export type { PlaceList } from "../domain/list.ts";
export type { Attributes, Place } from "../domain/place.ts";
export { emptyPlace } from "../domain/place.ts";
export type { Home, Profile } from "../domain/profile.ts";
export { emptyProfile } from "../domain/profile.ts";
export { type BuildOptions, buildModel } from "./build/build.ts";
export { findPlace, listCategories, listKinds } from "./catalogue.ts";
export { cityFromFacts, createCityBuilder } from "./dataset/builder.ts";
export type { City } from "./dataset/city.ts";
export { CityTooLargeError, ModelFileError, QueryError } from "./errors.ts";
export { openIntervals } from "./hours/hours.ts";
export { planItinerary, planTrip } from "./itinerary/plan.ts";
export type { Itinerary, ItineraryQuery, PlannedTrip, TripQuery } from "./itinerary/query.ts";
export { SIMILARITY_NAMES } from "./methods/lists/measures.ts";
export { PREFERENCE_SOURCES, STRATEGY_NAMES } from "./methods/neighbours/options.ts";
export { predict } from "./methods/neighbours/predict.ts";
export type { Model } from "./model/model.ts";
export { type ModelSummary, summariseModel } from "./model/model.ts";
export { encodeModel, openModel } from "./model-file/file.ts";
export type { NeighbourOptions, Similarity } from "./pipeline/method-options.ts";
export type {
  Filters,
  Party,
  Person,
  PlaceSummary,
  Query,
  Recommendation,
  Recommendations,
  ServingContext,
} from "./pipeline/query.ts";
export { METHOD_NAMES, type Method } from "./pipeline/query.ts";
export { recommend } from "./recommend.ts";
export { searchPage, searchPlaces } from "./search/search.ts";
export { starterPlaces } from "./starters.ts";
export type { Understood } from "./wishes/fields.ts";
export { type Understanding, understand } from "./wishes/understand.ts";
