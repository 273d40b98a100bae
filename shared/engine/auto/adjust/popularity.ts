import { scratchPer } from "../../../math/workspace.ts";
import type { Signals } from "../../model/auto-index.ts";
import { DEFAULT_NOVELTY } from "../../pipeline/query.ts";
import type { AdviceRequest } from "../request.ts";
import { tasteIndexOf } from "./tastes.ts";

/** However small a city is, this many of its places are the best known. */
const FEWEST_BEST_KNOWN = 10;

/** Each place's discount is worked out when first needed, and kept for as long as requests ask for the same curve. */
const scratchOf = scratchPer(({ popularity }: Signals) => ({ curve: "", discounts: new Float32Array(popularity.length) }));

/**
 * From 0 to 1: (1 + popularity / that of the least of the best-known places) ^ -power. The power grows with novelty.
 * Above 1, the best-known places fall behind those that fewer people know, which gives hidden gems.
 */
export function popularityDiscount({ model, signals, novelty, parameters, workspace }: AdviceRequest) {
  const { popularity, byPopularity } = signals;
  const { discountAtDefault, discountAtMost, bestKnownShare, obscure, appeal } = parameters;
  const past = Math.max(0, novelty - DEFAULT_NOVELTY) / (1 - DEFAULT_NOVELTY);
  const power = (1 - past ** 2) * discountAtDefault * (novelty / DEFAULT_NOVELTY) + past ** 2 * discountAtMost;
  const rank = Math.max(FEWEST_BEST_KNOWN, Math.ceil(bestKnownShare * popularity.length));
  const famous = popularity[byPopularity[Math.min(rank, popularity.length) - 1]];
  const discountOf = (share: number) => (1 + share / famous) ** -power;
  const { kindInfos } = tasteIndexOf(model);

  const scratch = scratchOf(workspace, signals);
  const { discounts } = scratch;
  const curve = `${power} ${famous} ${obscure} ${appeal}`;
  if (scratch.curve !== curve) discounts.fill(0);
  scratch.curve = curve;
  // Popularity times its discount is highest here.
  const peak = power > 1 ? famous / (power - 1) : Infinity;
  return {
    at: (place: number) => (discounts[place] ||= Math.fround(discountOf(popularity[place]) * popularity[place] / (popularity[place] + obscure * famous) * (kindInfos[model.content.likelyKinds[place]].appeal || .25) ** appeal)),
    /** No place that is at most this popular has a higher popularity times discount. The margin covers rounding. */
    ceiling(place: number): number {
      const share = Math.min(popularity[place], peak);
      return 1.001 * share * discountOf(share);
    },
  };
}
