import { createWorkspace } from "../../../math/workspace.ts";
import type { Mixture } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { findCandidates, shareOf } from "../candidates/candidates.ts";
import { defaultMixture, mixtureOf, type PredictionTask, SIGNAL_NAMES } from "../candidates/sources.ts";
import { type FoldQueries, type PreparedFold, requestOfQuery } from "./queries.ts";

/** The shares that the sources gave to one query's hidden places. */
export interface QueryShares {
  /** 1 for each of `SIGNAL_NAMES` that found any place. */
  isActive: number[];
  /** A row of shares for each hidden place. */
  shares: number[][];
}

/** A dozen weights need far fewer queries than the ranker does. */
const MOST_QUERIES = 1_500;
const MOST_PLACES_A_QUERY = 8;
const ROUNDS = 25;
/** The default mixture weighs as much as this many queries. */
const PRIOR_QUERIES = 10;

export const COLLECT_SHARES: Task<FoldQueries & { mixture: Mixture }, QueryShares[]> = {
  name: "auto/collect-shares",
  run(fold, from, to) {
    const workspace = createWorkspace();
    return fold.queries.slice(from, to).map((query) => {
      const candidates = findCandidates(requestOfQuery(fold, query, workspace), fold.mixture);
      const hidden = query.hidden.toSorted((a, b) => a - b);
      const stride = Math.ceil(hidden.length / MOST_PLACES_A_QUERY);
      return {
        isActive: candidates.scales.map(Math.sign),
        shares: hidden
          .filter((_, position) => position % stride === 0)
          .map((place) => SIGNAL_NAMES.map((_, signal) => shareOf(candidates, signal, place))),
      };
    });
  },
};

/** The weights under which the hidden places are likeliest. */
export async function fitMixture(
  folds: PreparedFold[],
  task: PredictionTask,
  parallel: Parallel,
): Promise<Mixture> {
  const found: QueryShares[][] = [];
  const mixture = defaultMixture(task);
  for (const fold of folds) {
    const queries = fold.queries[task].slice(0, Math.ceil(MOST_QUERIES / folds.length));
    const blocks = blocksOf(queries.length, () => 1, 4);
    found.push(...(await parallel(COLLECT_SHARES, { ...fold, queries, mixture }, blocks)));
  }
  const weights = maximise(found.flat(), mixture);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return mixtureOf((_, signal) => weights[signal] / total);
}

/**
 * Expectation-maximisation, with each query's weights shared among the sources that were active in it
 * (Hunter 2004), so that a source is not blamed for the profiles that lack its data.
 */
function maximise(found: QueryShares[], start: Mixture): number[] {
  const prior = SIGNAL_NAMES.map((signal) => start[signal]);
  let weights = prior;
  for (let round = 0; round < ROUNDS; round++) {
    const credit = prior.map((weight) => PRIOR_QUERIES * weight);
    const exposure = prior.map(() => PRIOR_QUERIES);
    for (const { isActive, shares } of found) {
      const activeWeight = dot(weights, isActive);
      for (let signal = 0; signal < weights.length; signal++)
        exposure[signal] += isActive[signal] / activeWeight;
      for (const row of shares) {
        const mixed = dot(weights, row);
        for (let signal = 0; signal < weights.length; signal++)
          credit[signal] += (weights[signal] * row[signal]) / mixed / shares.length;
      }
    }
    weights = credit.map((amount, signal) => amount / exposure[signal]);
  }
  return weights;
}

function dot(a: number[], b: number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
