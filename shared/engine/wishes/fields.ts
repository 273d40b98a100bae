/** The request's fields that words can become, and how they join those that the request gives. */
import type { Diet, Kind } from "../../domain/kinds.ts";
import type { Query } from "../pipeline/query.ts";

export type Circle = { lat: number; lon: number; radiusMeters: number };
type Mealtime = boolean | [from: string, until: string];

/** As JSON, so that it can be sent back. */
export interface Understood
  extends Pick<
    Query,
    "near" | "minRating" | "minPrice" | "indoors" | "unknownHours" | "novelty" | "includeSeen"
  > {
  awayFrom?: Circle[];
  kinds?: Kind[];
  excludeKinds?: Kind[];
  categories?: string[];
  tastes?: string[];
  excludeTastes?: string[];
  party?: { children?: boolean; wheelchair?: boolean; diet?: Diet[]; maxPrice?: number };
  where?: Record<
    string,
    string | number | boolean | (string | number | boolean)[] | { min?: number; max?: number }
  >;
  openAt?: string;
  candidates?: string[];
  exclude?: string[];
  pinned?: string[];
  ratings?: Record<string, number>;
  interests?: Record<string, number>;
  // For a day or a trip.
  include?: string[];
  pace?: "relaxed" | "normal" | "full";
  travel?: "walk" | "bike" | "drive" | "transit";
  maxWalkMeters?: number;
  meals?: { breakfast?: Mealtime; lunch?: Mealtime; dinner?: Mealtime };
}

/** These lists add up, so that no diet or negation is lost to another. */
const ADDED = new Set(["diet", "excludeKinds", "excludeTastes", "exclude", "awayFrom", "include"]);
const JOINED_BY_KEY = new Set(["party", "where", "meals", "ratings", "interests", "near"]);

const asObject = (value: unknown): Record<string, unknown> =>
  value instanceof Map ? Object.fromEntries(value) : (value as Record<string, unknown>);

/** The fields of `weak`, each joined with the same field of `strong`, which wins where only one can hold. */
export function under(weak: object, strong: object): Understood {
  const entries = Object.entries(weak).map(([name, value]) => {
    const given = Object.hasOwn(strong, name) ? asObject(strong)[name] : undefined;
    if (given === undefined) return [name, value];
    if (ADDED.has(name) && Array.isArray(given)) return [name, [...new Set([...given, ...value])]];
    if (!JOINED_BY_KEY.has(name)) return [name, given];
    return [name, { ...asObject(given), ...under(value, asObject(given)) }];
  });
  return Object.fromEntries(entries);
}

export const joined = (strong: Understood, weak: Understood): Understood => ({
  ...strong,
  ...under(weak, strong),
});

export function withUnderstood<Request extends object>(
  request: Request,
  { ratings, interests, ...fields }: Understood,
): Request {
  return {
    ...request,
    ...fields,
    ...(ratings && { ratings: new Map(Object.entries(ratings)) }),
    ...(interests && { interests: new Map(Object.entries(interests)) }),
  };
}
