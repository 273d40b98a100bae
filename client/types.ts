/** The client's types follow from the service's route table. Nothing of the service is imported at run time. */
import type { AnyRoute } from "../shared/service/routes/index.ts";
import type { Route, RouteSignature } from "../shared/service/routes/route.ts";

export type OperationName = AnyRoute["name"];
type RouteNamed<Name> = Extract<AnyRoute, { name: Name }>;

export type PathOf<Name extends OperationName> = RouteNamed<Name>["path"];

type BodyOf<Name> = RouteNamed<Name> extends RouteSignature<string, string, infer Sent> ? Sent : never;
type QueryOf<Name> = Parameters<RouteNamed<Name>["handle"]>[0]["query"];

/** An operation's body, or else its query; `unknown` where it takes neither. */
export type InputOf<Name extends OperationName> = unknown extends BodyOf<Name> ? QueryOf<Name> : BodyOf<Name>;

export type AnswerOf<Name extends OperationName> = Awaited<ReturnType<RouteNamed<Name>["handle"]>>;

type Ids<Path> = Path extends `${string}{${string}}${infer Rest}` ? [id: string, ...Ids<Rest>] : [];

type InputArgument<Input> = unknown extends Input
  ? []
  : Record<never, never> extends Input
    ? [input?: Input]
    : [input: Input];

/** One method a route: the path's ids in their order, then the body or the query. */
export type Operations = {
  [Name in OperationName]: (
    ...args: [...Ids<PathOf<Name>>, ...InputArgument<InputOf<Name>>]
  ) => Promise<AnswerOf<Name>>;
};

export type HttpMethod = Route["method"];

export type RecommendationRequest = InputOf<"recommend">;
export type Recommendations = AnswerOf<"recommend">;
export type Recommendation = Recommendations["items"][number];
export type Usage = AnswerOf<"getUsage">;
export type Experiment = AnswerOf<"getExperiment">;
export type Place = AnswerOf<"getPlace">;
export type PlaceSummary = AnswerOf<"searchPlaces">["items"][number];
export type Predictions = AnswerOf<"predict">;

export type ItineraryRequest = InputOf<"planItinerary">;
export type Itinerary = AnswerOf<"planItinerary">;
export type TripRequest = InputOf<"planTrip">;
export type Trip = AnswerOf<"planTrip">;
