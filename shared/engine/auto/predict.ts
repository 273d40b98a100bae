import { positionOf, squareMetersBetween } from "../../math/geography.ts";
import { rowLength } from "../../math/sparse.ts";
import type { Workspace } from "../../math/workspace.ts";
import { FLOOR_SUPPORTERS } from "../dataset/privacy.ts";
import type { UserHistory } from "../dataset/user-history.ts";
import type { Predictor } from "../model/auto-index.ts";
import type { Model } from "../model/model.ts";
import type { Query } from "../pipeline/query.ts";
import type { Contribution } from "../pipeline/scoring.ts";
import { type Candidates, findCandidates } from "./candidates/candidates.ts";
import { placePositions } from "./candidates/content-links.ts";
import { POPULARITY } from "./candidates/sources.ts";
import { likersOf, overlapsOf, strideOver } from "./candidates/votes.ts";
import { applyDislikes } from "./dislikes.ts";
import { likesOnly } from "./likes.ts";
import { applyRanker, canServe } from "./ranker/ranker.ts";
import { reasonsFor } from "./reasons.ts";
import { type Request, requestOf } from "./request.ts";

/** Roughly each place's chance of being the user's next. It lives in the workspace that it was made with. */
export interface Prediction {
  /** The places that some source reached, and the profile's own. */
  reached: Uint32Array;
  isReached(place: number): boolean;
  /** Above 0 for every place. That of a place which wasn't reached costs a pass over its visitors. */
  score(place: number): number;
  /** No place that wasn't reached scores more than this, which falls along `signals.byPopularity`. */
  ceiling(place: number): number;
  because(places: readonly number[]): Contribution[][];
}

/** Candidates, then features and the ranker, then dislikes. `predictor` takes the place of the model's own. */
export function predict(
  model: Model,
  history: UserHistory,
  query: Query,
  workspace: Workspace,
  predictor?: Predictor,
): Prediction {
  const { signals, general, next } = model.auto;
  const request = requestOf({ city: model, signals }, likesOnly(history), query, workspace);
  const { mixture, ranker } = predictor ?? (request.context ? next : general);
  const candidates = findCandidates(request, mixture);
  const { slots, places, scores } = candidates.sums;

  let perPopularity = mixture.popularity * candidates.scales[POPULARITY];
  const suitsContext = contextFactor(request);
  if (ranker && canServe(ranker) && (request.context || request.likes.length > 0)) {
    perPopularity *= applyRanker(candidates, ranker);
  } else if (request.context) {
    for (let slot = 0; slot < candidates.sums.count; slot++) scores[slot] *= suitsContext(places[slot]);
  }

  const ceiling = (place: number): number => perPopularity * signals.popularity[place];
  let suitsProfile: ((place: number) => number) | undefined;
  const unreachedScore = (place: number): number => {
    suitsProfile ??= profileFactor(candidates);
    return ceiling(place) * suitsProfile(place) * suitsContext(place);
  };
  if (request.history !== history) applyDislikes(candidates, history, unreachedScore);
  return {
    reached: places.subarray(0, candidates.sums.count),
    isReached: (place) => slots[place] >= 0,
    score: (place) => (slots[place] >= 0 ? scores[slots[place]] : unreachedScore(place)),
    ceiling,
    because: (asked) => reasonsFor(candidates, asked),
  };
}

/** A place this far from the user counts for half. */
const NEAR_METERS = 500;
/** What a place with no position counts for. */
const NOWHERE = 0.01;

/** From 0 to 1: how a place suits `at`, where no ranker has judged that. */
function contextFactor({ city, context }: Request): (place: number) => number {
  if (!context || context.nearest.length === 0) return () => 1;
  const positions = placePositions(city.places);
  const here = positionOf(context.lat, context.lon);
  return (place) => 1 / (1 + squareMetersBetween(here, 0, positions, place) / NEAR_METERS ** 2) || NOWHERE;
}

/**
 * From 0 to 1: how a place that no source reached suits the profile, by its kind and by how much its visitors are
 * like the user. This keeps an answer personal under a filter that leads far from the profile.
 */
function profileFactor({ request }: Candidates): (place: number) => number {
  const { city, signals, likes } = request;
  if (likes.length === 0) return () => 1;
  const { kinds, kindNames } = city.content;
  const kindShares = new Array<number>(kindNames.length + 1).fill(0);
  for (const { place } of likes) if (kinds[place] > 0) kindShares[kinds[place]] += 1 / likes.length;
  const likers = likersOf(city);
  const { values, touched, count } = overlapsOf(request);
  let total = 0;
  for (let i = 0; i < count; i++) total += values[touched[i]];

  const audienceLift = (place: number): number => {
    if (!signals.isCommon[place]) return 0;
    const stride = strideOver(likers, place);
    let sum = 0;
    let supporters = 0;
    for (let i = likers.offsets[place]; i < likers.offsets[place + 1]; i += stride) {
      const user = likers.columns[i];
      if (values[user] === 0) continue;
      sum += values[user] / signals.likeCounts[user];
      supporters++;
    }
    if (supporters < FLOOR_SUPPORTERS) return 0;
    return (sum * stride * likers.columns.length) / (total * rowLength(likers, place));
  };
  const rising = (amount: number, half: number, least: number): number =>
    least + ((1 - least) * amount) / (amount + half);
  return (place) => rising(kindShares[kinds[place]], 0.2, 0.3) * rising(audienceLift(place), 2, 0.25);
}
