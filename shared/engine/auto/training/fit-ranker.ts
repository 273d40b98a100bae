import { MOST_ROWS, type Network } from "../../../math/network.ts";
import { mix, seededRandom } from "../../../math/random.ts";
import { range } from "../../../math/sparse.ts";
import {
  type RankingExamples,
  standardise,
  type TrainingOptions,
  trainNetwork,
} from "../../../math/train-network.ts";
import { createWorkspace } from "../../../math/workspace.ts";
import type { Mixture, Ranker } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { findCandidates, topCandidatesOf } from "../candidates/candidates.ts";
import { isGraphWorthwhile, type PredictionTask } from "../candidates/sources.ts";
import { featuresOf } from "../features/features.ts";
import { TRAINING } from "../parameters.ts";
import { computeFeatures } from "../ranker.ts";
import { type FoldQueries, isForward, type PreparedFold, requestOfQuery } from "./queries.ts";

/** A sample of one training query's top candidates. The hidden places are the positive rows. */
export interface Example {
  user: number;
  isForward: boolean;
  /** The features of each place, row by row. */
  table: Float32Array;
  rows: { label: number; baseLogit: number; isErrand: boolean }[];
}

/** Half of the users are kept from one network, so that it can be validated on them. */
export const isValidationUser = (user: number): boolean => (mix(user) & 1) === 1;

export const COLLECT_EXAMPLES: Task<FoldQueries & { task: PredictionTask; mixture: Mixture }, Example[]> = {
  name: "auto/collect-examples",
  run({ task, mixture, queries, ...fold }, from, to) {
    const workspace = createWorkspace();
    const features = featuresOf(task, isGraphWorthwhile(mixture));
    const columns = features.length + 1;
    const examples: Example[] = [];
    for (let index = from; index < to; index++) {
      const query = queries[index];
      const hidden = new Set(query.hidden);
      const candidates = findCandidates(requestOfQuery(fold, query, workspace), mixture);
      const { scores, places } = candidates.sums;
      const topSlots = topCandidatesOf(candidates);
      const isHidden = (slot: number): boolean => hidden.has(places[slot]);
      if (!topSlots.some(isHidden)) continue;

      const random = seededRandom(index);
      // The ranker's mistakes lie further down the list than the mixture's own odds suggest, so sample by their root.
      const total = topSlots.reduce((sum, slot) => sum + Math.sqrt(scores[slot]), 0);
      const chanceOf = (slot: number): number =>
        isHidden(slot) ? 1 : Math.min(1, (TRAINING.negatives[task] * Math.sqrt(scores[slot])) / total);
      const sample = topSlots.filter((slot) => random() < chanceOf(slot));
      const inputs = computeFeatures(candidates, features, topSlots, sample);
      const table = new Float32Array(sample.length * columns);
      for (let i = 0; i < table.length; i++)
        table[i] = inputs[(i % columns) * MOST_ROWS + Math.floor(i / columns)];
      const rows = Array.from(sample, (slot) => ({
        label: isHidden(slot) ? hidden.size ** -TRAINING.labelPower : 0,
        baseLogit: Math.log(scores[slot] / chanceOf(slot)),
        isErrand: fold.city.content.errands[places[slot]] === 1,
      }));
      examples.push({ user: query.user, isForward: isForward(query), table, rows });
    }
    return examples;
  },
};

export interface Fit {
  examples: RankingExamples;
  options: TrainingOptions;
}

export const TRAIN_NETWORKS: Task<{ fits: Fit[] }, Network> = {
  name: "auto/train-networks",
  run: ({ fits }, index) => trainNetwork(fits[index].examples, fits[index].options),
};

/** Low enough to take a row out of its group's softmax. */
const LEFT_OUT_LOGIT = -100;

/**
 * Fits the ranker of one task. For the general task it also gives `onTest`, which has seen no validation user,
 * and fits a second network on what advice is about: later visits, where the city has times, that are not errands.
 */
export async function fitRanker(
  folds: PreparedFold[],
  task: PredictionTask,
  mixture: Mixture,
  parallel: Parallel,
): Promise<{ ranker: Ranker; onTest: Ranker }> {
  const found: Example[] = [];
  for (const fold of folds) {
    const queries = fold.queries[task];
    const blocks = blocksOf(queries.length, () => 1, 8);
    found.push(...(await parallel(COLLECT_EXAMPLES, { ...fold, queries, task, mixture }, blocks)).flat());
  }
  const features = featuresOf(task, isGraphWorthwhile(mixture));
  const columns = features.length + 1;
  const rows = found.flatMap((example) => example.rows);
  const all: RankingExamples = {
    // Shared, or handing it to the workers would copy it.
    table: new Float32Array(new SharedArrayBuffer(4 * rows.length * columns)),
    columns,
    offsets: new Uint32Array(found.length + 1),
    labels: Float32Array.from(rows, ({ label }) => label),
    baseLogits: Float32Array.from(rows, ({ baseLogit }) => baseLogit),
  };
  found.forEach((example, group) => {
    all.table.set(example.table, all.offsets[group] * columns);
    all.offsets[group + 1] = all.offsets[group] + example.rows.length;
    example.table = new Float32Array(0);
  });
  const scaling = standardise(all);

  const commonPlaces = folds[0].signals.isCommon.filter(Boolean).length || 1;
  const { decay } = TRAINING;
  const decayFor = (count: number) =>
    Math.min(decay.least + decay.examples / count + decay.places / commonPlaces, decay.most);
  const { fewest, most, examplesPerExtra } = TRAINING.epochs;
  const epochs = Math.min(most, fewest + Math.ceil(found.length / examplesPerExtra));
  function fitOn(
    examples: RankingExamples,
    isUsed: (example: Example) => boolean,
    weightDecay = decayFor(found.length),
  ): Fit {
    const groups = range(found.length).filter((group) => isUsed(found[group]));
    return { examples, options: { groups, scaling, epochs, weightDecay } };
  }
  const fits = [fitOn(all, () => true)];
  if (task === "general") fits.push(fitOn(all, ({ user }) => !isValidationUser(user)));
  const hasTimes = found.some((example) => example.isForward);
  if (task === "general" && (hasTimes || rows.some(({ isErrand }) => isErrand))) {
    const isAdvice = (example: Example) =>
      example.isForward === hasTimes && example.rows.some(({ label, isErrand }) => label > 0 && !isErrand);
    const labels = all.labels.map((label, row) => (rows[row].isErrand ? 0 : label));
    const baseLogits = all.baseLogits.map((logit, row) => (rows[row].isErrand ? LEFT_OUT_LOGIT : logit));
    const weightDecay = TRAINING.adviceDecay * decayFor(found.filter(isAdvice).length);
    fits.push(fitOn({ ...all, labels, baseLogits }, isAdvice, weightDecay));
  }
  const [network, tested = network, adviceNetwork = null] = await parallel(
    TRAIN_NETWORKS,
    { fits },
    blocksOf(fits.length),
  );
  return {
    ranker: { features, network, adviceNetwork },
    onTest: { features, network: tested, adviceNetwork: null },
  };
}
