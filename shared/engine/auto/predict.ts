import type { Predictor, Ranker } from "../model/auto-index.ts";
import { slotFor } from "./candidates/accumulator.ts";
import type { Candidates } from "./candidates/candidates.ts";
import { POPULARITY } from "./candidates/sources.ts";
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
  // A few ratings gain nothing from the advice network.
  const adviceWeight = request.isShortProfile ? 0 : request.strength * request.parameters.adviceWeight;
  const perPopularity =
    mixture.popularity * scales[POPULARITY] * (isRanked ? applyRanker(candidates, ranker, adviceWeight) : 1);

  // A stated taste should outweigh being next door, and an unranked mixture overrates being a few steps nearer.
  const isTempered = request.novelty > 0 && (request.context ? !isRanked : isStated(request));
  const power = isTempered ? request.parameters.liftPower : 1;
  for (let slot = 0; power !== 1 && slot < sums.count; slot++) {
    const usual = perPopularity * popularity[places[slot]];
    // A root is several times quicker than a power.
    scores[slot] = power === 0.5 ? Math.sqrt(scores[slot] * usual) : usual * (scores[slot] / usual) ** power;
  }

  const unreached = (place: number) => perPopularity * popularity[place];
  for (const some of extra) {
    for (let i = 0; i < some.length; i++)
      if (slots[some[i]] < 0) scores[slotFor(sums, some[i])] = unreached(some[i]);
  }
  return {
    isRanked,
    reached: places.subarray(0, sums.count),
    isReached: (place: number) => slots[place] >= 0,
    chance: (place: number) => (slots[place] >= 0 ? scores[slots[place]] : unreached(place)),
    /** A place outside the candidates has a chance of this times its popularity. */
    perPopularity,
  };
}
