/**
 * A confidence sequence for the challenger's share of wins: intervals that all hold the true share at once, with 95%
 * confidence, however often they are read. This is the beta-binomial mixture of Robbins (1970); see Howard, Ramdas,
 * McAuliffe and Sekhon (2021).
 */

import type { Tally } from "../control/experiments.ts";

export const VERDICTS = ["undecided", "challenger", "current", "no difference"] as const;
export type Verdict = (typeof VERDICTS)[number];

const ERROR_RATE = 0.05;
/**
 * The mixture is Beta(20, 20), which expects shares from about 0.35 to 0.65. The guarantee holds for any choice. This
 * one decides sooner on small differences, and needs 20 straight wins for a large one.
 */
const PRIOR = 20;
/** Shares this close to one half are no difference. */
const MARGIN = 0.02;

/** Stirling's series, which is right to 9 decimals from `PRIOR` up. */
const logGamma = (x: number): number =>
  (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + 1 / (12 * x) - 1 / (360 * x * x * x);

const logBeta = (a: number, b: number): number => logGamma(a) + logGamma(b) - logGamma(a + b);

/** Whether the mixture explains the tally 20 times better than this share does. For the true share that is rare. */
function rulesOut({ wins, losses }: Tally, share: number): boolean {
  const mixture = logBeta(PRIOR + wins, PRIOR + losses) - logBeta(PRIOR, PRIOR);
  const given = (wins && wins * Math.log(share)) + (losses && losses * Math.log(1 - share));
  return mixture - given >= -Math.log(ERROR_RATE);
}

/** The shares that are not ruled out. They lie around the share observed, so bisection finds both ends. */
export function intervalOf(tally: Tally): [low: number, high: number] {
  const observed = tally.wins / (tally.wins + tally.losses) || 0;
  function endTowards(outside: number): number {
    let inside = observed;
    for (let step = 0; step < 40; step++) {
      const middle = (inside + outside) / 2;
      if (rulesOut(tally, middle)) outside = middle;
      else inside = middle;
    }
    return outside;
  }
  return [endTowards(0), endTowards(1)];
}

export function verdictOf(tally: Tally): Verdict {
  if (rulesOut(tally, 0.5)) return tally.wins > tally.losses ? "challenger" : "current";
  const isNearHalf = Math.abs(tally.wins / (tally.wins + tally.losses) - 0.5) < MARGIN;
  const isNarrow = isNearHalf && rulesOut(tally, 0.5 - MARGIN) && rulesOut(tally, 0.5 + MARGIN);
  return isNarrow ? "no difference" : "undecided";
}
