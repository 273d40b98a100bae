import { rowLength } from "../../math/sparse.ts";
import { FLOOR_SUPPORTERS } from "../dataset/privacy.ts";
import type { Predictor, Ranker } from "../model/auto-index.ts";
import { slotFor } from "./candidates/accumulator.ts";
import type { Candidates } from "./candidates/candidates.ts";
import { POPULARITY } from "./candidates/sources.ts";
import { likersOf, overlapsOf, strideOver } from "./candidates/votes.ts";
import { applyRanker, canServe } from "./ranker.ts";
import type { AdviceRequest, Request } from "./request.ts";

const BY_AUDIENCE: Predictor = { mixture: {
  covisits: 0.3,
  lists: 0.25,
  ownedLists: 0.05,
  friends: 0.05,
  sequence: 0.02,
  popularity: 0.1, distance: 0.0005, categories: 0.0002
}, ranker: null };

/** Which of the model's predictors answers the request. */
export function predictorFor({ model: { auto }, context, novelty, history, parameters }: AdviceRequest): Predictor {
  if (context) return auto.next;
  if (novelty === 0) return auto.general;
  const fitted = auto.advice ?? auto.general;
  const isStated = history.visits.every((count) => count === 0);
  return isStated && !(fitted.ranker && parameters.fittedStated) ? BY_AUDIENCE : fitted;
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
    mixture.popularity * scales[POPULARITY] * (isRanked ? applyRanker(candidates, ranker) : 1);

  // Without a ranker, the sources overrate a link that two people made, or a place that is a few steps nearer.
  const isStated = request.history.visits.every((count) => count === 0);
  const power = request.novelty === 0 || !(isStated || request.context) ? 1 : !isRanked ? request.parameters.liftPower : request.context ? 1 : request.parameters.rankedLiftPower;
  for (let slot = 0; power !== 1 && slot < sums.count; slot++) {
    const usual = perPopularity * popularity[places[slot]];
    scores[slot] = usual * (scores[slot] / usual) ** power;
  }

  let audience: ((place: number) => number) | undefined;
  function unreached(place: number): number {
    audience ??= audienceFactor(request);
    return perPopularity * popularity[place] * audience(place) ** power;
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
    /** At least `chance`, and quicker. */
    bound: (place: number) => (slots[place] >= 0 ? scores[slots[place]] : perPopularity * popularity[place]),
  };
}

/**
 * From 0 to 1: how much a place's visitors are like the user, for a place that no source reached.
 * This keeps an answer personal under a filter that leads far from the profile.
 */
function audienceFactor(request: AdviceRequest): (place: number) => number {
  const { city, signals, likes, parameters } = request;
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
  return (place) => rising(kindShares[kinds[place]], 0.2, 0.3) ** parameters.unreachedKind * rising(audienceLift(place), 2, 0.25) ** parameters.audience;
}
