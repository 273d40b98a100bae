import { scratchPer } from "../../../math/workspace.ts";
import type { Signals } from "../../model/auto-index.ts";
import { DEFAULT_NOVELTY } from "../../pipeline/query.ts";
import { LIMITS } from "../parameters.ts";
import type { AdviceRequest } from "../request.ts";

/** The best-known places are at least this many. */
const FEWEST_BEST_KNOWN = 10;

/** Each place's discount is worked out when first needed, and kept for as long as requests ask for the same curve. */
const scratchOf = scratchPer(({ popularity }: Signals) => ({
  power: NaN,
  famous: NaN,
  discounts: new Float32Array(popularity.length),
}));

/**
 * From 0 to 1: (1 + popularity / that of the least of the best-known places) ^ -power. The power grows with novelty.
 * Above 1, the best-known places fall behind those that fewer people know, which gives hidden gems.
 */
export function popularityDiscount({ signals, novelty, parameters, workspace }: AdviceRequest) {
  const { popularity, byPopularity } = signals;
  const { discountAtDefault, discountAtMost } = parameters;
  const past = Math.max(0, novelty - DEFAULT_NOVELTY) / (1 - DEFAULT_NOVELTY);
  const power =
    (1 - past ** 2) * discountAtDefault * (novelty / DEFAULT_NOVELTY) + past ** 2 * discountAtMost;
  const rank = Math.max(FEWEST_BEST_KNOWN, Math.ceil(parameters.bestKnownShare * popularity.length));
  const famous = popularity[byPopularity[Math.min(rank, popularity.length) - 1]];
  const discountOf = (share: number) => (1 + share / famous) ** -power;

  const scratch = scratchOf(workspace, signals);
  const { discounts } = scratch;
  if (scratch.power !== power || scratch.famous !== famous) discounts.fill(0);
  scratch.power = power;
  scratch.famous = famous;
  const at = (place: number) => (discounts[place] ||= Math.fround(discountOf(popularity[place])));
  // Popularity times its discount is highest here.
  const peak = power > 1 ? famous / (power - 1) : Infinity;
  return {
    /** The places that lead when nothing else is known: the best known, and those around the peak. */
    leading: [
      byPopularity.subarray(0, LIMITS.leading),
      byPopularity.subarray(rank, power > 1 ? rank + 4 * LIMITS.leading : 0),
    ],
    at,
    /** No place that is at most this popular has a higher popularity times discount. The margin covers rounding. */
    ceiling: (place: number) =>
      1.001 * (popularity[place] < peak ? popularity[place] * at(place) : peak * discountOf(peak)),
  };
}
