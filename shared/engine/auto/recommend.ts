import { rowOf } from "../../math/sparse.ts";
import type { Workspace } from "../../math/workspace.ts";
import type { UserHistory } from "../dataset/user-history.ts";
import type { Model } from "../model/model.ts";
import { partyFactor } from "../pipeline/party.ts";
import { DEFAULT_NOVELTY, type Query } from "../pipeline/query.ts";
import type { Scoring } from "../pipeline/scoring.ts";
import { boostsOf } from "./adjust/boosts.ts";
import { contextScore } from "./adjust/context.ts";
import { demotionOf } from "./adjust/demotion.ts";
import { dislikesOf } from "./adjust/dislikes.ts";
import { popularityDiscount } from "./adjust/popularity.ts";
import { LIKED_LIFT, preferencesOf } from "./adjust/preferences.ts";
import { tasteIndexOf } from "./adjust/tastes.ts";
import { calibrate, calibrationPower } from "./calibrate.ts";
import { findCandidates } from "./candidates/candidates.ts";
import { likesOnly } from "./likes.ts";
import { parametersWith } from "./parameters.ts";
import { predictorFor, rankCandidates } from "./predict.ts";
import { reasonsFor } from "./reasons.ts";
import { type AdviceRequest, requestOf } from "./request.ts";

/** Below this factor, the profile is taken to dislike a place. One bad museum makes no dislike, and two do. */
const DISLIKED = 0.7;
/** Keeps an upper bound above a score whose factors were multiplied in another order. */
const ROUNDING_MARGIN = 1 + 1e-9;

/**
 * Scores places for one profile: candidates → features → rank → adjust → calibrate. A score is the predicted chance
 * of a visit times one factor for each later step. Null means that the answer is just the most popular places.
 */
export function scoreAuto(
  model: Model,
  history: UserHistory,
  query: Query,
  workspace: Workspace,
): Scoring | null {
  const { novelty = DEFAULT_NOVELTY } = query;
  const interests = new Map([...(query.profile?.interests ?? []), ...(query.interests ?? [])]);
  const boosts = boostsOf(model);
  const isPersonal = history.places.length + history.friends.length + interests.size > 0 || !!query.at;
  if (!isPersonal && novelty === 0 && !boosts.isUsed && !query.party) return null;
  // Only the step for dislikes sees them, so adding one can never raise a score.
  const request: AdviceRequest = Object.assign(
    requestOf({ city: model, signals: model.auto.signals }, likesOnly(history), query, workspace),
    { model, novelty, interests, strength: Math.min(1, novelty / DEFAULT_NOVELTY) },
    { parameters: parametersWith(query.parameters) },
  );

  // 1. Candidates: the places that the sources lead to, and the best known of each taste that the user likes.
  const predictor = predictorFor(request);
  const candidates = findCandidates(request, predictor.mixture);
  const preferences = preferencesOf(request);
  const discount = popularityDiscount(request);
  const forQuotas = preferences.shares.size > 0 ? preferences.bestKnown : discount.leading;
  const extra = calibrationPower(request, preferences) > 0 ? forQuotas : [];

  // 2. Features, and 3. Rank: each place's chance of a visit.
  const prediction = rankCandidates(request, candidates, predictor.ranker, extra);
  const { chance, isReached } = prediction;

  // 4. Adjust: from where the user will go to what is worth telling them. Only taste and boost can be above 1.
  const taste = preferences.liftAt;
  const popularity = discount.at;
  const context = contextScore(request, prediction.isRanked);
  const dislikes = dislikesOf(request, history, preferences);
  const demotion = demotionOf(request, preferences);
  const party = partyFactor(model, query.party);
  const boost = (place: number) => (boosts.isUsed ? model.places.boost[place] : 1);
  const suitability = (place: number) => context(place) * party(place);

  // 5. Calibrate: give each of the user's tastes its share of the answer.
  const calibration = calibrate(request, preferences, candidates.sums, {
    discount: popularity,
    suitability,
    competes: (place) => demotion.shown(place) === 1,
  });

  const adjustment = (place: number) =>
    taste(place) * popularity(place) * calibration.at(place) * boost(place);
  const undemoted = (place: number) =>
    chance(place) * adjustment(place) * suitability(place) * dislikes(place);
  const shown = (place: number) => undemoted(place) * demotion.shown(place);
  const steps = { chance, taste, popularity, context, party, dislikes, demotion: demotion.shown, boost };

  // The other places are scored only if they could enter the answer. These upper bounds tell the ranking that.
  const mostAt = (liked: number) =>
    (1 + (preferences.lifts[liked] ?? 0)) * calibration.most(liked) * demotion.most;
  const { places } = tasteIndexOf(model);
  const runs = Array.from(preferences.all.keys(), (taste) => ({
    places: rowOf(places, taste),
    factor: mostAt(taste),
  }));
  runs.push({ places: model.auto.signals.byPopularity, factor: mostAt(-1) });
  runs.push({ places: boosts.raised, factor: boosts.most * Math.max(...runs.map(({ factor }) => factor)) });
  const { slots } = candidates.sums;
  const boundAt = (place: number) =>
    slots[place] >= 0 ? calibration.boundAt(slots[place]) * boost(place) : chance(place) * adjustment(place);

  return {
    score: (place) => undemoted(place) * demotion.ranked(place),
    shown: isPersonal ? shown : () => NaN,
    reached: prediction.reached,
    isReached,
    rest: [],
    lazy: {
      runs,
      ceiling: (place) => prediction.perPopularity * discount.ceiling(place),
      bound: (place) => ROUNDING_MARGIN * demotion.most * boundAt(place),
    },
    chains: novelty > 0 ? model.content.chains : undefined,
    opinion: (place) => (dislikes(place) < DISLIKED ? -1 : Number(taste(place) >= LIKED_LIFT)),
    because: (page) => reasonsFor(request, candidates, preferences, page, shown),
    explain: (place) =>
      Object.fromEntries(
        Object.entries({ ...steps, calibration: calibration.at }).map(([name, step]) => [name, step(place)]),
      ),
  };
}
