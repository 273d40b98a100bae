import { append, growable, reserve, trimmed } from "../../../math/growable.ts";
import { MOST_ROWS, type Network } from "../../../math/network.ts";
import { mix, seededRandom } from "../../../math/random.ts";
import { findEntry, range, rowLength } from "../../../math/sparse.ts";
import {
  type RankingExamples,
  type Scaling,
  standardise,
  type TrainingOptions,
  trainNetwork,
} from "../../../math/train-network.ts";
import { createWorkspace } from "../../../math/workspace.ts";
import type { Mixture, Ranker } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { findCandidates, topCandidatesOf } from "../candidates/candidates.ts";
import type { PredictionTask } from "../candidates/sources.ts";
import { featuresOf } from "../features/features.ts";
import { computeFeatures } from "../ranker.ts";
import { type PreparedFold, requestOfQuery } from "./queries.ts";

/** Samples of queries' top candidates, with a row of features for each place. The hidden places are the positive rows. */
export interface TrainingExamples extends RankingExamples {
  /** Each group's user. */
  users: Uint32Array;
}

/** About this many of a query's other candidates are set against its hidden ones. */
const SAMPLED_PLACES: Record<PredictionTask, number> = { general: 40, next: 24 };
const EPOCHS: Record<PredictionTask, number> = { general: 9, next: 6 };

/** Half of the profiles are kept from one ranker, so that it can be validated on them. */
export const isValidationUser = (user: number): boolean => (mix(user) & 1) === 1;

export const COLLECT_EXAMPLES: Task<
  { fold: PreparedFold; task: PredictionTask; mixture: Mixture },
  TrainingExamples
> = {
  name: "auto/collect-examples",
  run({ fold, task, mixture }, from, to) {
    const workspace = createWorkspace();
    const features = featuresOf(task);
    const columns = features.length + 1;
    const { hidden, users } = fold.queries[task];
    const [table, labels, baseLogits] = [
      growable(Float32Array),
      growable(Float32Array),
      growable(Float32Array),
    ];
    const [offsets, groupUsers] = [growable(Uint32Array), growable(Uint32Array)];
    append(offsets, 0);
    for (let query = from; query < to; query++) {
      const candidates = findCandidates(requestOfQuery(fold, task, query, workspace), mixture);
      const { scores, places } = candidates.sums;
      const topSlots = topCandidatesOf(candidates);
      const isHidden = (slot: number): boolean => findEntry(hidden, query, places[slot]) >= 0;
      if (!topSlots.some(isHidden)) continue;

      const random = seededRandom(query);
      // The ranker's mistakes lie further down the list than the mixture's own odds suggest.
      const total = topSlots.reduce((sum, slot) => sum + Math.sqrt(scores[slot]), 0);
      const chanceOf = (slot: number): number =>
        isHidden(slot) ? 1 : Math.min(1, (SAMPLED_PLACES[task] * Math.sqrt(scores[slot])) / total);
      const sample = topSlots.filter((slot) => random() < chanceOf(slot));
      const inputs = computeFeatures(candidates, features, topSlots, sample);
      // Between one vote a profile, as the metric has it, and one a hidden place, which wastes no data.
      const weight = rowLength(hidden, query) ** -0.7;
      reserve(table, sample.length * columns);
      sample.forEach((slot, row) => {
        for (let column = 0; column < columns; column++)
          table.values[table.length++] = inputs[column * MOST_ROWS + row];
        append(labels, isHidden(slot) ? weight : 0);
        append(baseLogits, Math.log(scores[slot] / chanceOf(slot)));
      });
      append(offsets, labels.length);
      append(groupUsers, users[query]);
    }
    return {
      table: trimmed(table),
      columns,
      offsets: trimmed(offsets),
      labels: trimmed(labels),
      baseLogits: trimmed(baseLogits),
      users: trimmed(groupUsers),
    };
  },
};

export async function collectExamples(
  folds: PreparedFold[],
  task: PredictionTask,
  mixture: Mixture,
  parallel: Parallel,
): Promise<TrainingExamples> {
  const parts: TrainingExamples[] = [];
  for (const fold of folds) {
    const blocks = blocksOf(fold.queries[task].users.length, () => 1, 8);
    parts.push(...(await parallel(COLLECT_EXAMPLES, { fold, task, mixture }, blocks)));
  }
  const columns = featuresOf(task).length + 1;
  const rows = parts.reduce((sum, part) => sum + part.labels.length, 0);
  const groups = parts.reduce((sum, part) => sum + part.users.length, 0);
  const joined = {
    // Shared, or handing it to the workers would copy it.
    table: new Float32Array(new SharedArrayBuffer(4 * rows * columns)),
    columns,
    offsets: new Uint32Array(groups + 1),
    labels: new Float32Array(rows),
    baseLogits: new Float32Array(rows),
    users: new Uint32Array(groups),
  };
  let group = 0;
  for (let part = parts.shift(); part; part = parts.shift()) {
    const row = joined.offsets[group];
    joined.table.set(part.table, row * columns);
    joined.labels.set(part.labels, row);
    joined.baseLogits.set(part.baseLogits, row);
    joined.users.set(part.users, group);
    for (const end of part.offsets.subarray(1)) joined.offsets[++group] = row + end;
  }
  return joined;
}

export interface Fit {
  examples: RankingExamples;
  options: TrainingOptions;
}

export const TRAIN_NETWORKS: Task<{ fits: Fit[] }, Network> = {
  name: "auto/train-networks",
  run: ({ fits }, index) => trainNetwork(fits[index].examples, fits[index].options),
};

/** One ranker for each wish, side by side. One that is `forValidation` has seen none of the validation users. */
export async function fitRankers(
  wishes: { task: PredictionTask; examples: TrainingExamples; forValidation?: boolean }[],
  commonPlaces: number,
  parallel: Parallel,
): Promise<Ranker[]> {
  const scalings = new Map<TrainingExamples, Scaling>();
  const fits = wishes.map(({ task, examples, forValidation }): Fit => {
    const { users } = examples;
    const groups = range(users.length).filter(
      (group) => !forValidation || !isValidationUser(users[group]),
    );
    // With few examples, or so few places that the features tell them apart, the network would learn their luck by heart.
    const weightDecay = Math.min(0.1 + 1_100 / (users.length || 1) + 50 / (commonPlaces || 1), 3);
    const scaling = scalings.get(examples) ?? standardise(examples);
    scalings.set(examples, scaling);
    return { examples, options: { groups, scaling, epochs: EPOCHS[task], weightDecay } };
  });
  const networks = await parallel(TRAIN_NETWORKS, { fits }, blocksOf(fits.length));
  return networks.map((network, i) => ({ features: featuresOf(wishes[i].task), network }));
}
