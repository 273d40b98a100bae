import { type TopK, topK } from "../../math/top-k.ts";
import type { Preferences } from "./adjust/preferences.ts";
import { tasteIndexOf } from "./adjust/tastes.ts";
import type { AdviceRequest } from "./request.ts";

interface Contest {
  scoreAt(place: number): number;
  /** False for a place that comes last anyway, and so takes none of its taste's quota. */
  competes(place: number): boolean;
}

/** A taste whose best place is this many times weaker than the best of all has nothing worth raising further. */
const MOST_RAISE = 200;

/**
 * Calibration (Steck 2018) makes the answer's mix of tastes follow the profile's. Each place counts as one taste, so
 * it comes down to quotas by the Sainte-Laguë method: a taste's place after n others counts by share / (2n + 1).
 * It is a factor of the score, settled before any filter, so filters and pages can't change it.
 */
export function calibrate(
  { model, query, context, strength, parameters }: AdviceRequest,
  { all, stated, tasteAt }: Preferences,
  candidates: Uint32Array,
  { scoreAt, competes }: Contest,
) {
  const { calibrationStated, calibrationHabit, calibrationNoProfile, calibrationDepth, otherShare } =
    parameters;
  const shares = new Map(all.filter(({ share }) => share > 0).map(({ taste, share }) => [taste, share]));
  const power =
    strength *
    (shares.size > 0 ? stated * calibrationStated + (1 - stated) * calibrationHabit : calibrationNoProfile);
  if (power === 0 || query.isCalibrated === false)
    return { at: (_place: number) => 1, most: (_taste: number) => 1 };

  const leaders: TopK[] = [];
  const { kindInfos, kindCount } = tasteIndexOf(model);
  // Kinds are numbered as they are, and the finer tastes that the user likes follow them.
  const tastes = [
    ...kindInfos.keys(),
    ...all.map(({ taste }) => taste).filter((taste) => taste >= kindCount),
  ];
  const quotaOf = (taste: number) => (taste < kindCount ? taste : tastes.indexOf(taste, kindCount));
  for (let i = 0; i < candidates.length; i++) {
    const place = candidates[i];
    const quota = quotaOf(tasteAt(place));
    const score = scoreAt(place);
    leaders[quota] ??= topK(Math.ceil(calibrationDepth));
    if (score > leaders[quota].threshold && competes(place)) leaders[quota].offer(place, score);
  }

  const bestOf = (taste: number) => leaders[quotaOf(taste)]?.sorted().slice(0, 1).map(scoreAt) ?? [];
  const best = Math.max(...[...shares.keys()].flatMap(bestOf));
  // With `at`, a taste whose best place is far away or shut must stay behind.
  const balance = context ? 0 : parameters.balance * stated * strength;
  const { chains } = model.content;
  const factors = new Map<number, number>();
  const restFactors = tastes.map((taste, quota) => {
    // With no taste to follow, kinds get shares by how much a visitor would want them.
    const share =
      shares.size > 0 ? Math.max(shares.get(taste) ?? 0, otherShare) : (kindInfos[taste]?.appeal || 0.5) ** 2;
    const taken = new Set<number>();
    let raise = 1;
    const factorAfter = (others: number) => raise * (share / (2 * others + 1)) ** power;
    for (const place of leaders[quota]?.sorted() ?? []) {
      // Raising each liked taste towards the best lets the shares decide the mix, and not which taste is more popular.
      if (shares.has(taste)) raise = Math.min(MOST_RAISE, (best / scoreAt(place)) ** balance);
      factors.set(place, factorAfter(taken.size));
      // A chain counts once, as a page shows one of its branches.
      taken.add(-chains[place] || place + 1);
    }
    return factorAfter(calibrationDepth);
  });
  return {
    at: (place: number) => factors.get(place) ?? restFactors[quotaOf(tasteAt(place))],
    /** The factor of a taste's places outside the candidates. With -1, the highest among the kinds that aren't liked. */
    most: (taste: number) =>
      taste >= 0
        ? restFactors[quotaOf(taste)]
        : Math.max(...restFactors.filter((_, i) => !shares.has(tastes[i]))),
  };
}
