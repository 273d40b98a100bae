import { rowLength } from "../../math/sparse.ts";
import { FLOOR_SUPPORTERS } from "../dataset/privacy.ts";
import type { Predictor, Ranker } from "../model/auto-index.ts";
import { slotFor } from "./candidates/accumulator.ts";
import type { Candidates } from "./candidates/candidates.ts";
import { POPULARITY } from "./candidates/sources.ts";
import { likersOf, overlapsOf, strideOver } from "./candidates/votes.ts";
import { STATED_MIXTURE } from "./parameters.ts";
import { applyRanker, canServe } from "./ranker.ts";
import type { AdviceRequest, Request } from "./request.ts";

/** Ratings, saved places and interests, and no visits. */
const isStated = ({ history }: Request): boolean => history.visits.every((count) => count === 0);

/** Which of the model's predictors answers the request. */
export function predictorFor(request: AdviceRequest): Predictor {
  const { general, next } = request.model.auto;
  if (request.context) return next;
  const isFitted = general.ranker !== null && canServe(general.ranker);
  return request.novelty > 0 && isStated(request) && !isFitted
    ? { mixture: STATED_MIXTURE, ranker: null }
    : general;
}

/** Gives every place a chance of being visited, above 0. The `extra` places become candidates too. */
export function rankCandidates(
  request: AdviceRequest,
  candidates: Candidates,
  ranker: Ranker | null,
  extra: readonly Uint32Array[],
) {
  const { sums, mixture, scales } = candidates;
  const { slots, places, scores } = sums;
  const { popularity } = request.signals;
  const isRanked = !!ranker && canServe(ranker) && (!!request.context || request.likes.length > 0);
  const perPopularity =
    mixture.popularity *
    scales[POPULARITY] *
    (isRanked ? applyRanker(candidates, ranker, request.strength * request.parameters.adviceWeight) : 1);

  // A stated taste should outweigh being next door, and an unranked mixture overrates being a few steps nearer.
  const isTempered = request.novelty > 0 && (request.context ? !isRanked : isStated(request));
  const power = isTempered ? request.parameters.liftPower : 1;
  // A root is several times quicker than a power.
  const tempered = (lift: number) => (power === 0.5 ? Math.sqrt(lift) : lift ** power);
  for (let slot = 0; power !== 1 && slot < sums.count; slot++) {
    const usual = perPopularity * popularity[places[slot]];
    scores[slot] = usual * tempered(scores[slot] / usual);
  }

  let audience: ((place: number) => number) | undefined;
  function unreached(place: number): number {
    audience ??= audienceFactor(request);
    return perPopularity * popularity[place] * tempered(audience(place));
  }
  for (const some of extra) {
    for (const place of some) if (slots[place] < 0) scores[slotFor(sums, place)] = unreached(place);
  }
  return {
    isRanked,
    reached: places.subarray(0, sums.count),
    isReached: (place: number) => slots[place] >= 0,
    chance: (place: number) => (slots[place] >= 0 ? scores[slots[place]] : unreached(place)),
    /** No place outside the candidates has a higher chance than this times its popularity. */
    perPopularity,
  };
}

/**
 * From 0 to 1: how much a place's visitors are like the user, for a place that no source reached.
 * This keeps an answer personal under a filter that leads far from the profile.
 */
function audienceFactor(request: AdviceRequest): (place: number) => number {
  const { city, signals, likes, parameters } = request;
  if (likes.length === 0) return () => 1;
  const likers = likersOf(city);
  const { values, touched, count } = overlapsOf(request);
  let total = 0;
  for (let i = 0; i < count; i++) total += values[touched[i]];

  /** How many times more of the profile the place's visitors share than just any do. */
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
  return (place) => 1 - Math.min(1, parameters.audienceWeight) / (1 + audienceLift(place) / 2);
}
