import type { Diet, Kind } from "../../domain/kinds.ts";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import type { ItemField, PlaceValues } from "../../domain/place.ts";
import type { HiddenPlaces } from "../../domain/private-homes.ts";
import type { Profile } from "../../domain/profile.ts";
import type { BoundingBox } from "../../math/geography.ts";
import type { Condition } from "../dataset/attribute-index.ts";
import { QueryError } from "../errors.ts";
import type { Opening } from "../hours/hours.ts";
import type { NeighbourOptions, Similarity } from "./method-options.ts";

export const METHOD_NAMES = ["auto", "lists", "neighbours", "popular"] as const;
export type Method = (typeof METHOD_NAMES)[number];
export const DEFAULT_METHOD: Method = "auto";
export const DEFAULT_NOVELTY = 0.5;

export interface Filters {
  near?: { lat: number; lon: number; radiusMeters?: number };
  /** A place in any of these circles is left out. */
  awayFrom?: readonly { lat: number; lon: number; radiusMeters: number }[];
  bbox?: BoundingBox;
  /** A place passes with any one of these, in any letter case. */
  categories?: readonly string[];
  allCategories?: readonly string[];
  excludeCategories?: readonly string[];
  /** A place passes with any one of these. */
  kinds?: readonly Kind[];
  excludeKinds?: readonly Kind[];
  /** A place passes with any one of these names, as `interests` takes them: "pizza", "jazz" or "nightlife". */
  tastes?: readonly string[];
  excludeTastes?: readonly string[];
  /** On the scale of the places' own `rating`. A place with none is left out. */
  minRating?: number;
  /** From 1 to 4. A place with no price is left out. */
  minPrice?: number;
  /** True keeps the places that are known to be indoors, and false those known to be outdoors. */
  indoors?: boolean;
  /** By attribute. All must hold. */
  where?: Readonly<Record<string, Condition>>;
  /** Milliseconds since 1970, ISO 8601 with a zone, or "now". Keeps the places that are known to be open then. */
  openAt?: number | string;
  /** Whether `openAt` keeps places whose hours are unknown too. */
  unknownHours?: "keep" | "drop";
  exclude?: readonly string[];
  /** Only these places. */
  candidates?: readonly string[];
}

/** What the travellers need. It drops the places that are known not to suit, and prefers those known to. */
export interface Party {
  children?: boolean;
  wheelchair?: boolean;
  /** For places to eat. */
  diet?: readonly Diet[];
  /** From 1 to 4, for places to eat or drink. */
  maxPrice?: number;
}

export type Person = Pick<Query, "profile" | "ratings" | "interests">;

export interface Query extends Filters, Presentation, NeighbourOptions {
  /** The stored user that the answer is for. */
  profile?: Profile;
  /** From 1 to 5, by place id; they override the profile's. */
  ratings?: ReadonlyMap<string, number>;
  /** From 1 to 5, by kind, finer taste or category. For `auto`. */
  interests?: ReadonlyMap<string, number>;
  /** Several profiles in place of one. The query's own `ratings` and `interests` then count for each of them. */
  people?: readonly Person[];
  party?: Party;
  /** From 0, the plain prediction, to 1. For `auto`. */
  novelty?: number;
  /** Where and when the user is: the point, the time in milliseconds since 1970, or both. For `auto`. */
  at?: { lat?: number; lon?: number; time?: number };
  /** False leaves the mix of kinds to the caller, as a day plan needs. For `auto`. */
  isCalibrated?: boolean;
  /** Overrides some of `DEFAULT_PARAMETERS` in `auto/parameters.ts`. For `auto`. */
  parameters?: Readonly<Record<string, number>>;
  /** Gives each item its `steps`. For `auto`. */
  explain?: boolean;
  method?: Method;
  similarity?: Similarity;
  order?: "best" | "worst";
  limit?: number;
  cursor?: string;
  /** Those of these places that pass the filters come before all others. */
  pinned?: readonly string[];
  maxPerCategory?: number;
  includeSeen?: boolean;
}

/** The fields of a query that every method has defaults for. */
export type Settings = Required<Pick<Query, "method" | "order" | "limit" | "includeSeen">>;

/** What the service knows beyond the model. */
export interface ServingContext {
  /**
   * The places that are closed, deleted or private homes now, in place of the model's own closed flags.
   * Pass the same set for as long as it holds: work on it is cached.
   */
  hidden?: HiddenPlaces;
  /** Holds every method, and popularity, to the privacy floor, as `auto` always is. */
  privacyFloor?: boolean;
  /** In milliseconds since 1970; the system's clock unless given. */
  now?: number;
  /** Fields laid over the query, such as a city's own defaults. A cursor is not tied to them. */
  overrides?: Query;
}

/** What a request asks to be shown of each place. None of it changes which places come back. */
export interface Presentation {
  /** Which attributes; all unless given. */
  attributes?: readonly string[];
  /** A language tag. A place with no name in that language keeps its main one. */
  language?: string;
}

export interface PlaceSummary extends Pick<PlaceValues, ItemField>, Opening {
  placeId: string;
  /** From `near`; null without it. */
  distanceMeters: number | null;
}

export interface Recommendation extends PlaceSummary {
  /** Null where the method has no score and the place is here by popularity. */
  score: number | null;
  source: Method;
  because: Reason[];
  /** Present where a `boost` above 1 raised the score. */
  boosted?: true;
  /** With `people`: the positions there of those whom the place suits. */
  suits?: number[];
  /** With `explain`: the predicted chance, and what each later step multiplied it by. Their product is the score. */
  steps?: Record<string, number>;
}

export interface Reason {
  /** One of the profile's places. Null only for an interest, and for the distance from `at`. */
  placeId: string | null;
  name: string | null;
  /** Its part of the score. */
  contribution: number;
  /** In English, as "you like museums" or "300 m away". Absent where the place itself is the reason. */
  text?: string;
  /** The kind, finer taste or category that `text` names, as `interests` takes it. */
  taste?: string;
  /** The distance that `text` names. */
  meters?: number;
}

export interface Recommendations {
  method: Method;
  items: Recommendation[];
  nextCursor: string | null;
  /** Ids in the request that the model doesn't know. */
  unknownPlaces: string[];
}

/** The time for which an answer says whether places are open, in milliseconds since 1970. */
export function momentOf({ openAt, at }: Pick<Query, "openAt" | "at">, { now }: ServingContext): number {
  const given = openAt === "now" ? undefined : (openAt ?? at?.time);
  const time = given === undefined ? (now ?? Date.now()) : new Date(given).getTime();
  if (Number.isNaN(time))
    throw new QueryError("openAt", 'The time is "now", ISO 8601 or milliseconds since 1970.');
  return time;
}

export function checkLimit(limit: number): void {
  if (Number.isInteger(limit) && limit >= 1 && limit <= QUERY_LIMITS.limit) return;
  throw new QueryError("limit", `The limit is a whole number from 1 to ${QUERY_LIMITS.limit}.`);
}
