import { type AnswerOf, createClient, type PlaceSummary, PlacewiseError } from "../client/index.ts";

export type {
  Client,
  Recommendation,
  RecommendationRequest,
  Recommendations,
  Trip,
  TripRequest,
} from "../client/index.ts";

/** What every answer says of a place, with whatever else this one said. */
export type Place = Pick<PlaceSummary, "placeId" | "name" | "lat" | "lon" | "categories"> &
  Partial<PlaceSummary> & { gone?: "closed" | "deleted" };
export type Stop = AnswerOf<"planTrip">["days"][number]["stops"][number];
export type Meal = NonNullable<Stop["meal"]>;
export type User = AnswerOf<"getUser">;
export type KindInfo = AnswerOf<"listKinds">["items"][number];
export type Interest = AnswerOf<"listInterests">["items"][number];
export type Model = AnswerOf<"listModels">["items"][number];
export type Rebuild = AnswerOf<"getRebuild">;
export type Import = AnswerOf<"getImport">;

export interface Point {
  lat: number;
  lon: number;
}

/** Leaves out what holds for one answer only, such as a distance or a reason. */
export const lasting = ({ placeId, name, lat, lon, categories, kind }: Place): Place => ({
  placeId,
  name,
  lat,
  lon,
  categories,
  kind: kind ?? null,
});

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof PlacewiseError && error.status === status;

export function nullIfMissing(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}

/** The city has refused the request itself, so it would refuse it again. */
export const isRefusal = (error: unknown): boolean =>
  [400, 401, 403, 404, 409, 413].some((status) => hasStatus(error, status));

export function explain(error: unknown): string {
  if (hasStatus(error, 401))
    return "The city no longer accepts this key. Choose “Change key” to give another.";
  return error instanceof Error ? error.message : String(error);
}

export interface Health {
  city: string;
  /** Null before the first build, and after a failed check. */
  model: string | null;
  timeZone?: string | null;
  error?: unknown;
}

/** It never rejects: a city whose model can't be loaded fails the check, and its admin must still get in. */
export async function checkHealth(): Promise<Health> {
  try {
    return await createClient({ url: location.origin, retries: 0 }).health();
  } catch (error) {
    return { city: "", model: null, error };
  }
}

export interface Settings {
  /** Null for OpenStreetMap's, and `none` for a map without streets. */
  tileUrl: string | null;
  tileCredit: string | null;
}

export async function readSettings(): Promise<Settings> {
  return createClient({ url: location.origin }).request("GET", "/assets/settings.json");
}
