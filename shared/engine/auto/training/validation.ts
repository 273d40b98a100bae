import { topK } from "../../../math/top-k.ts";
import { createWorkspace } from "../../../math/workspace.ts";
import type { Mixture, Predictor, Validation } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { type Candidates, findCandidates, scoreByMixture } from "../candidates/candidates.ts";
import { mixtureOf, POPULARITY, SIGNAL_NAMES } from "../candidates/sources.ts";
import { applyRanker } from "../ranker.ts";
import { isValidationUser } from "./fit-ranker.ts";
import { type FoldQueries, isForward, type PreparedFold, requestOfQuery } from "./queries.ts";

/** The NDCG of each way to rank, on one query. */
export interface QueryResult {
  user: number;
  isForward: boolean;
  /** For each of `SIGNAL_NAMES`, served alone. */
  signals: number[];
  mixture: number;
  /** The mixture's, where there is no ranker. */
  ranker: number;
}

const MOST_QUERIES = 2_000;
const DEPTH = 20;
/** A weight that does little more than decide ties. */
const SLIGHT = 1e-6;

/** A mixture in which one source ranks alone. Popularity breaks its ties, and the fitted mixture breaks the rest. */
export const servedAlone = (winner: string, mixture: Mixture): Mixture =>
  mixtureOf((signal) => {
    if (signal === winner) return 1;
    if (signal === "popularity") return SLIGHT;
    return (winner === "popularity" ? SLIGHT : SLIGHT * SLIGHT) * mixture[signal];
  });

export const SCORE_QUERIES: Task<Predictor & FoldQueries, QueryResult[]> = {
  name: "auto/score-queries",
  run({ queries, mixture, ranker, ...fold }, from, to) {
    const workspace = createWorkspace();
    const alone = SIGNAL_NAMES.map((signal) => servedAlone(signal, mixture));
    return queries.slice(from, to).map((query) => {
      const candidates = findCandidates(requestOfQuery(fold, query, workspace), mixture);
      const ndcg = () => ndcgOf(candidates, query.hidden);
      const ndcgAlone = (signal: number): number => {
        scoreByMixture(candidates, alone[signal]);
        return ndcg();
      };
      const mixed = ndcg();
      if (ranker) applyRanker(candidates, ranker);
      const ranked = ndcg();
      const popularity = ndcgAlone(POPULARITY);
      const signals = candidates.scales.map((scale, signal) =>
        signal === POPULARITY || scale === 0 ? popularity : ndcgAlone(signal),
      );
      return { user: query.user, isForward: isForward(query), signals, mixture: mixed, ranker: ranked };
    });
  },
};

/** NDCG@20 of the new places by their present scores. */
function ndcgOf({ request, sums }: Candidates, hidden: number[]): number {
  const best = topK(DEPTH);
  for (let slot = request.history.places.length; slot < sums.count; slot++) {
    if (sums.scores[slot] > best.threshold) best.offer(sums.places[slot], sums.scores[slot]);
  }
  const gainAt = (rank: number): number => 1 / Math.log2(rank + 2);
  let ideal = 0;
  for (let rank = 0; rank < Math.min(DEPTH, hidden.length); rank++) ideal += gainAt(rank);
  return (
    best.sorted().reduce((sum, place, rank) => sum + (hidden.includes(place) ? gainAt(rank) : 0), 0) / ideal
  );
}

/** With a ranker, only the validation users are tried, and it must not have been fitted on them. */
export async function scoreQueries(
  folds: PreparedFold[],
  predictor: Predictor,
  parallel: Parallel,
): Promise<QueryResult[]> {
  const eligible = folds.map(({ queries }) =>
    queries.general.filter(({ user }) => !predictor.ranker || isValidationUser(user)),
  );
  const share = MOST_QUERIES / eligible.reduce((sum, { length }) => sum + length, 0);
  const results: QueryResult[][] = [];
  for (const [i, fold] of folds.entries()) {
    const queries = eligible[i].slice(0, Math.ceil(share * eligible[i].length));
    const blocks = blocksOf(queries.length, () => 1, 4);
    results.push(...(await parallel(SCORE_QUERIES, { ...predictor, ...fold, queries }, blocks)));
  }
  return results.flat();
}

const meanOf = (results: QueryResult[], scoreOf: (result: QueryResult) => number): number =>
  results.reduce((sum, result) => sum + scoreOf(result), 0) / results.length;

/**
 * Whether the mixture alone beat the ranker by over two standard errors. A smaller lead proves nothing:
 * the ranker on test has seen half the profiles that the one to be served has.
 */
export function isRankerHarmful(results: QueryResult[]): boolean {
  const lead = meanOf(results, ({ mixture, ranker }) => mixture - ranker);
  const variance = meanOf(results, ({ mixture, ranker }) => (mixture - ranker - lead) ** 2);
  return lead > 2 * Math.sqrt(variance / results.length);
}

/** Sets one form of the blend against every single signal. A tie goes to the blend. */
export function validationOf(results: QueryResult[], form: "mixture" | "ranker"): Validation {
  const scoresOn = (some: QueryResult[]) => ({
    blend: meanOf(some, (result) => result[form]),
    popularity: meanOf(some, (result) => result.signals[POPULARITY]),
  });
  const { blend, popularity } = scoresOn(results);
  const singles = SIGNAL_NAMES.map((name, signal) => ({
    name,
    score: meanOf(results, (result) => result.signals[signal]),
  }));
  // A source that never found a place has popularity's score, and must not take its name.
  const bestSignal = singles.reduce(
    (best, single) => (single.score > best.score ? single : best),
    singles[POPULARITY],
  );
  const forward = results.filter((result) => result.isForward);
  return {
    metric: "ndcg@20",
    users: new Set(results.map(({ user }) => user)).size,
    blend,
    popularity,
    bestSignal,
    latest: forward.length > 0 ? scoresOn(forward) : null,
    serving: blend >= bestSignal.score ? "blend" : bestSignal.name,
  };
}
