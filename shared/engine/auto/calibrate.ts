import { keepLargest, type TopK, topK } from "../../math/top-k.ts";
import { scratchPer } from "../../math/workspace.ts";
import { placeCount } from "../dataset/city.ts";
import type { Model } from "../model/model.ts";
import type { Preferences } from "./adjust/preferences.ts";
import { tasteIndexOf } from "./adjust/tastes.ts";
import type { SourceSums } from "./candidates/accumulator.ts";
import { LIMITS } from "./parameters.ts";
import type { AdviceRequest, Factor } from "./request.ts";

interface Contest {
  /** Two of the factors that a score has besides its chance and taste: one that is quick to find, and the rest. */
  discount: Factor;
  suitability: Factor;
  /** False for a place that comes last anyway, and so takes none of its taste's quota. */
  competes(place: number): boolean;
}

/** By candidate. A bound is its chance times its lift and discount. */
const scratchOf = scratchPer((model: Model) => ({
  tastes: new Uint32Array(placeCount(model)),
  bounds: new Float64Array(placeCount(model)),
  factors: new Float64Array(placeCount(model)),
  keys: new Float32Array(placeCount(model)),
  order: new Uint32Array(placeCount(model)),
  /** By taste that has a share: the factor of its places past the quota. */
  rests: new Float64Array(tasteIndexOf(model).popularity.length),
}));

/** How firmly the quotas hold. Visits get none, because the ranker follows habits already. */
export function calibrationPower(
  { model, query, likes, strength, parameters }: AdviceRequest,
  { stated, shares }: Preferences,
) {
  if (query.isCalibrated === false) return 0;
  if (shares.size > 0) return strength * stated * parameters.calibrationStated;
  const hasHabits = stated === 0 && likes.some(({ place }) => !model.content.errands[place]);
  return hasHabits ? 0 : strength * parameters.calibrationNoProfile;
}

/**
 * Calibration (Steck 2018) makes the answer's mix of tastes follow the profile's. Each place counts as one taste, so
 * it comes down to quotas by the Sainte-Laguë method: a taste's place after n others counts by share / (2n + 1).
 * It is a factor of the score, settled before any filter, so filters and pages can't change it.
 */
export function calibrate(
  request: AdviceRequest,
  preferences: Preferences,
  { slots, places, scores, count }: SourceSums,
  { discount, suitability, competes }: Contest,
) {
  const { model, history, query, context, strength, parameters, workspace } = request;
  const { stated, shares, hasShare, lifts, tasteAt } = preferences;
  const { tastes, bounds, factors, keys, order, rests } = scratchOf(workspace, model);
  for (let slot = 0; slot < count; slot++) {
    tastes[slot] = tasteAt(places[slot]);
    bounds[slot] = scores[slot] * (1 + lifts[tastes[slot]]) * discount(places[slot]);
  }
  const power = calibrationPower(request, preferences);
  if (power === 0) return { at: () => 1, most: () => 1, boundAt: (slot: number) => bounds[slot] };

  // The user's own places take nothing from a quota. Of the other tastes' places only the best few do, unless the
  // time, the position or the party may put those behind.
  const first = history.places.length;
  let cut = 0;
  if (shares.size > 0 && !query.at && !query.party && count - first > LIMITS.rivals) {
    for (let slot = first; slot < count; slot++) keys[slot - first] = bounds[slot];
    keepLargest(keys, order, count - first, LIMITS.rivals);
    cut = keys[LIMITS.rivals];
  }
  const depth = Math.ceil(parameters.calibrationDepth);
  const leaders = new Map<number, TopK>();
  const scoreAt = (slot: number) => bounds[slot] * suitability(places[slot]);
  for (let slot = first; slot < count; slot++) {
    if (bounds[slot] < cut && !hasShare[tastes[slot]]) continue;
    let best = leaders.get(tastes[slot]);
    if (!best) {
      best = topK(depth);
      leaders.set(tastes[slot], best);
    }
    if (bounds[slot] > best.threshold && competes(places[slot])) best.offer(slot, scoreAt(slot));
  }

  const { kindInfos } = tasteIndexOf(model);
  const divisors = [1];
  while (divisors.length <= depth) divisors.push(Math.exp(power * Math.log(2 * divisors.length + 1)));
  // With no taste to follow, kinds get shares by how much a visitor would want them.
  const otherWeight = parameters.otherShare ** power;
  const weights = shares.size > 0 ? [] : kindInfos.map(({ appeal }) => (appeal || 0.5) ** (2 * power));
  const weightOf = (taste: number) => (taste < weights.length ? weights[taste] : otherWeight);
  const restOf = (taste: number) => (hasShare[taste] ? rests[taste] : weightOf(taste) / divisors[depth]);

  let bestScore = 0;
  for (const taste of shares.keys()) {
    const slot = leaders.get(taste)?.sorted()[0];
    rests[taste] = otherWeight / divisors[depth];
    if (slot !== undefined) bestScore = Math.max(bestScore, scoreAt(slot));
  }
  // With `at`, a taste whose best place is far away or shut must stay behind.
  const balance = context ? 0 : parameters.balance * stated * strength;
  const { chains } = model.content;
  factors.fill(1, 0, first).fill(0, first, count);
  for (const [taste, best] of leaders) {
    const share = shares.get(taste);
    const weight = share ? Math.max(share ** power, otherWeight) : weightOf(taste);
    const taken: number[] = [];
    let raise = 1;
    for (const slot of best.sorted()) {
      // Raising each liked taste towards the best lets the shares decide the mix, and not which taste is more popular.
      if (share) raise = Math.min(parameters.mostRaise, (bestScore / scoreAt(slot)) ** balance) || 1;
      factors[slot] = (raise * weight) / divisors[taken.length];
      // A chain counts once, as a page shows one of its branches.
      const chain = chains[places[slot]];
      if (chain === 0 || !taken.includes(chain)) taken.push(chain);
    }
    rests[taste] = (raise * weight) / divisors[depth];
  }
  const factorAt = (slot: number) => factors[slot] || restOf(tastes[slot]);
  return {
    at: (place: number) => (slots[place] >= 0 ? factorAt(slots[place]) : restOf(tasteAt(place))),
    /** The factor of a taste's places outside the candidates. With -1, the highest among the kinds that have no share. */
    most: (taste: number) =>
      taste >= 0 ? restOf(taste) : Math.max(otherWeight, ...weights) / divisors[depth],
    /** An upper bound on a candidate's score, but for its boost. */
    boundAt: (slot: number) => bounds[slot] * factorAt(slot),
  };
}
