import { findEntry, range, rowLength } from "../../../math/sparse.ts";
import { topK } from "../../../math/top-k.ts";
import { createWorkspace } from "../../../math/workspace.ts";
import type { Mixture, Predictor, Validation } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { type Candidates, findCandidates, scoreByMixture } from "../candidates/candidates.ts";
import { mixtureOf, POPULARITY, SIGNAL_NAMES } from "../candidates/sources.ts";
import { applyRanker } from "../ranker/ranker.ts";
import { isValidationSubject } from "./fit-ranker.ts";
import { FORM, type PreparedFold, requestOfTrial } from "./trials.ts";

/** The NDCG of each way to rank, on one trial. */
export interface TrialResult {
  subject: number;
  isForward: boolean;
  /** For each of `SIGNAL_NAMES`, served alone. */
  signals: number[];
  mixture: number;
  /** The mixture's, where there is no ranker. */
  ranker: number;
}

const MOST_TRIALS = 2_000;
const DEPTH = 20;
/** A weight that does little more than decide ties. */
const SLIGHT = 1e-6;

/** One signal, with its ties and silences left to popularity, and popularity's to the fitted mixture. */
export const servedAlone = (winner: string, mixture: Mixture): Mixture =>
  mixtureOf((signal) => {
    if (signal === winner) return 1;
    if (signal === "popularity") return SLIGHT;
    return (winner === "popularity" ? SLIGHT : SLIGHT * SLIGHT) * mixture[signal];
  });

export const RUN_TRIALS: Task<Predictor & { fold: PreparedFold; chosen: Uint32Array }, TrialResult[]> = {
  name: "auto/run-trials",
  run({ fold, chosen, mixture, ranker }, from, to) {
    const workspace = createWorkspace();
    const { subjects, forms, hidden } = fold.trials.general;
    const alone = SIGNAL_NAMES.map((signal) => servedAlone(signal, mixture));
    return Array.from(chosen.subarray(from, to), (trial) => {
      const candidates = findCandidates(requestOfTrial(fold, "general", trial, workspace), mixture);
      const ndcg = () =>
        ndcgOf(candidates, (place) => findEntry(hidden, trial, place) >= 0, rowLength(hidden, trial));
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
      const isForward = (forms[trial] & FORM.forward) !== 0;
      return { subject: subjects[trial], isForward, signals, mixture: mixed, ranker: ranked };
    });
  },
};

/** NDCG@20 of the new places by their present scores, where `wanted` hits were to be found. */
function ndcgOf({ request, sums }: Candidates, isHit: (place: number) => boolean, wanted: number): number {
  const best = topK(DEPTH);
  for (let slot = request.history.places.length; slot < sums.count; slot++) {
    if (sums.scores[slot] > best.threshold) best.offer(sums.places[slot], sums.scores[slot]);
  }
  const gainAt = (rank: number): number => 1 / Math.log2(rank + 2);
  let ideal = 0;
  for (let rank = 0; rank < Math.min(DEPTH, wanted); rank++) ideal += gainAt(rank);
  return best.sorted().reduce((sum, place, rank) => sum + (isHit(place) ? gainAt(rank) : 0), 0) / ideal;
}

/** With a ranker, only the validation subjects are tried, and it must not have been fitted on them. */
export async function runTrials(
  folds: PreparedFold[],
  predictor: Predictor,
  parallel: Parallel,
): Promise<TrialResult[]> {
  const eligible = folds.map(({ trials: { general } }) =>
    range(general.subjects.length).filter(
      (trial) => !predictor.ranker || isValidationSubject(general.subjects[trial]),
    ),
  );
  const share = MOST_TRIALS / eligible.reduce((sum, { length }) => sum + length, 0);
  const results: TrialResult[][] = [];
  for (const [i, fold] of folds.entries()) {
    const chosen = eligible[i].slice(0, Math.ceil(share * eligible[i].length));
    const blocks = blocksOf(chosen.length, () => 1, 4);
    results.push(...(await parallel(RUN_TRIALS, { ...predictor, fold, chosen }, blocks)));
  }
  return results.flat();
}

const meanOf = (results: TrialResult[], scoreOf: (result: TrialResult) => number): number =>
  results.reduce((sum, result) => sum + scoreOf(result), 0) / results.length;

/**
 * Whether the mixture alone beat the ranker by over two standard errors. A smaller lead proves nothing:
 * the ranker on trial has seen half the profiles that the one to be served has.
 */
export function isRankerHarmful(results: TrialResult[]): boolean {
  const lead = meanOf(results, ({ mixture, ranker }) => mixture - ranker);
  const variance = meanOf(results, ({ mixture, ranker }) => (mixture - ranker - lead) ** 2);
  return lead > 2 * Math.sqrt(variance / results.length);
}

/** Sets one form of the blend against every single signal. A tie goes to the blend. */
export function validationOf(results: TrialResult[], form: "mixture" | "ranker"): Validation {
  const scoresOn = (some: TrialResult[]) => ({
    blend: meanOf(some, (result) => result[form]),
    popularity: meanOf(some, (result) => result.signals[POPULARITY]),
  });
  const { blend, popularity } = scoresOn(results);
  const singles = SIGNAL_NAMES.map((name, signal) => ({
    name,
    score: meanOf(results, (result) => result.signals[signal]),
  }));
  // A signal that never spoke has popularity's score, and must not take its name.
  const bestSignal = singles.reduce(
    (best, single) => (single.score > best.score ? single : best),
    singles[POPULARITY],
  );
  const forward = results.filter(({ isForward }) => isForward);
  return {
    metric: "ndcg@20",
    users: new Set(results.map(({ subject }) => subject)).size,
    blend,
    popularity,
    bestSignal,
    latest: forward.length > 0 ? scoresOn(forward) : null,
    serving: blend >= bestSignal.score ? "blend" : bestSignal.name,
  };
}
