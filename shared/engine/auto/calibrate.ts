import { type TopK, topK } from "../../math/top-k.ts";
import { scratchPer } from "../../math/workspace.ts";
import type { Signals } from "../model/auto-index.ts";
import type { Preferences } from "./adjust/preferences.ts";
import { tasteIndexOf } from "./adjust/tastes.ts";
import type { SourceSums } from "./candidates/accumulator.ts";
import type { AdviceRequest, Factor } from "./request.ts";

interface Contest {
  scoreAt: Factor;
  /** False for a place that comes last anyway, and so takes none of its taste's quota. */
  competes(place: number): boolean;
}

/** A place that is far weaker than the best of all is not worth raising further than this. */
const MOST_RAISE = 200;

/** By candidate: its score before calibration, and its factor. */
const scratchOf = scratchPer(({ popularity: { length } }: Signals) => ({
  scores: new Float64Array(length),
  factors: new Float64Array(length),
}));

/**
 * Calibration (Steck 2018) makes the answer's mix of tastes follow the profile's. Each place counts as one taste, so
 * it comes down to quotas by the Sainte-Laguë method: a taste's place after n others counts by share / (2n + 1).
 * It is a factor of the score, settled before any filter, so filters and pages can't change it.
 */
export function calibrate(
  { model, signals, query, context, strength, parameters, workspace }: AdviceRequest,
  { all, stated, tasteAt }: Preferences,
  { slots, places, count }: SourceSums,
  { scoreAt, competes }: Contest,
) {
  const { calibrationStated, calibrationHabit, calibrationNoProfile, otherShare } = parameters;
  const shares = new Map(all.filter(({ share }) => share > 0).map(({ taste, share }) => [taste, share]));
  const fullPower =
    shares.size > 0 ? stated * calibrationStated + (1 - stated) * calibrationHabit : calibrationNoProfile;
  const power = query.isCalibrated === false ? 0 : strength * fullPower;
  const depth = power > 0 ? Math.ceil(parameters.calibrationDepth) : 0;

  // Each kind has a quota under its own number, and the finer tastes that the user likes follow.
  const { kindInfos, kindCount } = tasteIndexOf(model);
  const tastes = [...kindInfos.keys(), ...[...shares.keys()].filter((taste) => taste >= kindCount)];
  const quotaOf = (taste: number) => (taste < kindCount ? taste : tastes.indexOf(taste, kindCount));
  const { scores, factors } = scratchOf(workspace, signals);
  const leaders: TopK[] = [];
  for (let slot = 0; slot < count; slot++) {
    const place = places[slot];
    const quota = quotaOf(tasteAt(place));
    scores[slot] = scoreAt(place);
    factors[slot] = NaN;
    leaders[quota] ??= topK(depth);
    if (scores[slot] > leaders[quota].threshold && competes(place)) leaders[quota].offer(place, scores[slot]);
  }

  const best = Math.max(
    ...[...shares.keys()].map((taste) => scores[slots[leaders[quotaOf(taste)]?.sorted()[0]]] ?? 0),
  );
  // With `at`, a taste whose best place is far away or shut must stay behind.
  const balance = context ? 0 : parameters.balance * stated * strength;
  const divisors = Array.from({ length: depth + 1 }, (_, others) => (2 * others + 1) ** power);
  const { chains } = model.content;
  const restFactors = tastes.map((taste, quota) => {
    // With no taste to follow, kinds get shares by how much a visitor would want them.
    const share =
      shares.size > 0 ? Math.max(shares.get(taste) ?? 0, otherShare) : (kindInfos[taste].appeal || 0.5) ** 2;
    const weight = share ** power;
    const taken: number[] = [];
    let raise = 1;
    for (const place of leaders[quota]?.sorted() ?? []) {
      // Raising each liked taste towards the best lets the shares decide the mix, and not which taste is more popular.
      if (shares.has(taste)) raise = Math.min(MOST_RAISE, (best / scores[slots[place]]) ** balance);
      factors[slots[place]] = (raise * weight) / divisors[taken.length];
      // A chain counts once, as a page shows one of its branches.
      if (chains[place] === 0 || !taken.includes(chains[place])) taken.push(chains[place]);
    }
    return (raise * weight) / divisors[depth];
  });
  const at: Factor = (place) =>
    (slots[place] >= 0 && factors[slots[place]]) || restFactors[quotaOf(tasteAt(place))];
  return {
    at,
    /** A candidate's score with its factor. */
    calibrated: (place: number) => scores[slots[place]] * at(place),
    /** The factor of a taste's places outside the candidates. With -1, the highest among the kinds that have no share. */
    most: (taste: number) =>
      taste >= 0
        ? restFactors[quotaOf(taste)]
        : Math.max(...restFactors.filter((_, i) => !shares.has(tastes[i]))),
  };
}
