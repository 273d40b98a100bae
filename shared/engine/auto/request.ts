import type { Accumulator } from "../../math/accumulator.ts";
import { distanceMeters } from "../../math/geography.ts";
import { nearestPoints } from "../../math/spatial-index.ts";
import type { Workspace } from "../../math/workspace.ts";
import { secondsOf } from "../dataset/interactions.ts";
import type { UserHistory } from "../dataset/user-history.ts";
import { type VisitSequence, visitsInOrder } from "../dataset/user-history.ts";
import type { SignalledCity } from "../model/auto-index.ts";
import type { IndexedCity } from "../model/index-city.ts";
import type { Model } from "../model/model.ts";
import type { Query } from "../pipeline/query.ts";
import { type Opinion, opinionsOf } from "./likes.ts";
import { LIMITS, type Parameters, TRAINING } from "./parameters.ts";

/** One question, as every candidate source and feature reads it. */
export interface Request extends SignalledCity {
  query: Query;
  /** Without the places that the user dislikes. */
  history: UserHistory;
  likes: Opinion[];
  /**
   * A few ratings and nothing else, as a visitor with no account gives. Such requests are the commonest and say
   * the least, so they follow only the strongest links, and get few candidates and no costly feature.
   */
  isShortProfile: boolean;
  /** Null without `at`. */
  context: VisitContext | null;
  workspace: Workspace;
  /** Kept by `overlapsOf`, which several steps ask. */
  overlaps: Accumulator | null;
}

/** A request that is being served. Training stops at the prediction, so its requests lack these fields. */
export interface AdviceRequest extends Request {
  model: Model;
  novelty: number;
  /** How much taste and calibration count: from 0 at a novelty of 0, to 1 at the default and above. */
  strength: number;
  /** The stored user's and the query's, from 1 to 5. */
  interests: ReadonlyMap<string, number>;
  parameters: Parameters;
}

/** What one step multiplies a place's score by. */
export type Factor = (place: number) => number;

/** Where and when the user is, and how they came there. */
export interface VisitContext {
  /** NaN where neither the request nor an earlier visit tells. */
  lat: number;
  lon: number;
  /** Since 1970; 0 where the request has no time. */
  seconds: number;
  /** The place that the user is at or has just left; -1 for none. */
  place: number;
  /** Whether that is the user's last visit, and not only the place nearest to their position. */
  isLastVisit: boolean;
  /** The user's latest visits up to that time. */
  visits: VisitSequence;
  /** The places nearest to the position, the nearest first. */
  nearest: number[];
}

/** Someone this close to a place is taken to be there. */
const AT_A_PLACE_METERS = 100;
/** Visits further apart than this are not one outing. */
export const OUTING_SECONDS = 6 * 3_600;

export function requestOf(
  { city, signals }: SignalledCity,
  history: UserHistory,
  query: Query,
  workspace: Workspace,
): Request {
  const found = contextOf(city, history, query);
  // In a city without times, a time alone tells the prediction nothing.
  const context = found && (signals.times || found.nearest.length > 0) ? found : null;
  const likes = opinionsOf(history, 1, context ? LIMITS.likesWithContext : LIMITS.likes);
  const { recencyWeight, returnWeight } = TRAINING;
  // With `at`, the ranker has features of its own for habits.
  for (const like of context ? [] : likes)
    like.weight *= (1 + recencyWeight * Math.sqrt(like.recency)) * (1 + returnWeight * like.returns);
  // Likes count only against one another, so that five stars for each place predicts what a visit to each does.
  const mean = likes.reduce((sum, { weight }) => sum + weight, 0) / likes.length;
  for (const like of likes) like.weight /= mean;
  const isShortProfile =
    history.places.length <= LIMITS.shortProfile &&
    history.friends.length === 0 &&
    history.visits.every((count) => count === 0);
  return { city, signals, query, history, likes, isShortProfile, context, workspace, overlaps: null };
}

function contextOf(
  { places, spatial }: IndexedCity,
  history: UserHistory,
  { at }: Query,
): VisitContext | null {
  if (at?.lat === undefined && at?.time === undefined) return null;
  const seconds = at.time === undefined ? 0 : secondsOf(at.time);
  const all = visitsInOrder(history);
  const end = seconds > 0 ? all.seconds.findLastIndex((time) => time <= seconds) + 1 : all.seconds.length;
  const from = Math.max(0, end - LIMITS.visits);
  const visits = { places: all.places.subarray(from, end), seconds: all.seconds.subarray(from, end) };

  const last = end > 0 ? all.places[end - 1] : -1;
  const lat = at.lat ?? places.lat[last] ?? NaN;
  const lon = at.lon ?? places.lon[last] ?? NaN;
  const isAt = (place: number): boolean =>
    distanceMeters(lat, lon, places.lat[place], places.lon[place]) <= AT_A_PLACE_METERS;
  const isLastVisit =
    last >= 0 && (at.lat === undefined || (isAt(last) && seconds - all.seconds[end - 1] <= OUTING_SECONDS));
  const nearest = Number.isNaN(lat) ? [] : nearestPoints(spatial, lat, lon, LIMITS.nearest);
  const place = isLastVisit ? last : nearest.length > 0 && isAt(nearest[0]) ? nearest[0] : -1;
  return { lat, lon, seconds, place, isLastVisit, visits, nearest };
}
