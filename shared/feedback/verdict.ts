/**
 * A confidence sequence for the challenger's share of wins: intervals that all hold the true share at once, with 95%
 * confidence, however often they are read. This is Robbins's normal mixture, scaled by the votes' own squares (de la
 * Peña, Klass and Lai 2004; Howard, Ramdas, McAuliffe and Sekhon 2021).
 */

import type { Tally } from "../ports/usage-store.ts";

export const VERDICTS = ["undecided", "challenger", "current", "no difference"] as const;
export type Verdict = (typeof VERDICTS)[number];

const ERROR_RATE = 0.05;
/**
 * The mixture's width, in whole votes. The guarantee holds for any choice. This one suits shares from about 0.35 to
 * 0.65, and needs 20 straight wins for a larger one.
 */
const PRIOR_VOTES = 40;
/** Shares this close to one half are no difference. */
const MARGIN = 0.02;

export const NO_VOTES: Tally = { wins: 0, losses: 0, squares: 0 };

/** `times` of -1 takes the other tally away. */
export const addTally = (tally: Tally, other: Tally, times = 1): Tally => ({
  wins: tally.wins + times * other.wins,
  losses: tally.losses + times * other.losses,
  squares: tally.squares + times * other.squares,
});

/** One vote, which is positive for the challenger. */
export const tallyOf = (vote: number): Tally => ({
  wins: Math.max(0, vote),
  losses: Math.max(0, -vote),
  squares: vote * vote,
});

export function intervalOf({ wins, losses, squares }: Tally): [low: number, high: number] {
  const total = wins + losses;
  if (total === 0) return [0, 1];
  const spread = squares + PRIOR_VOTES;
  // Between equal rankings, `wins - losses` ever passes this in at most 5% of experiments.
  const chanceLead = Math.sqrt(spread * Math.log(spread / PRIOR_VOTES / ERROR_RATE ** 2));
  return [Math.max(0, (wins - chanceLead / 2) / total), Math.min(1, (wins + chanceLead / 2) / total)];
}

export function verdictOf(tally: Tally): Verdict {
  const [low, high] = intervalOf(tally);
  if (low > 0.5) return "challenger";
  if (high < 0.5) return "current";
  return low >= 0.5 - MARGIN && high <= 0.5 + MARGIN ? "no difference" : "undecided";
}
