import { topK } from "../../../math/top-k.ts";
import { createWorkspace, scratchPer } from "../../../math/workspace.ts";
import { userCount } from "../../dataset/city.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import type { NeighbourOptions } from "../../pipeline/method-options.ts";
import type { EligibleUsers } from "./candidates.ts";
import { type NeighbourSettings, settingsFor, totalsFor } from "./options.ts";
import { STRATEGIES } from "./strategies.ts";
import type { Comparison } from "./weights.ts";

export interface Neighbour {
  user: number;
  weight: number;
}

export interface Neighbourhood extends Comparison {
  settings: NeighbourSettings;
  /** The k candidates of highest weight above 0, highest first, ties by id. */
  neighbours: Neighbour[];
  /** The number of candidates. NaN unless it was asked for, since it can cost more than the neighbours. */
  compared: number;
}

/** Chosen once for the user, whatever places are then asked about. */
export function neighbourhoodOf(
  model: NeighbourModel,
  history: UserHistory,
  options: NeighbourOptions,
  { workspace = createWorkspace(), countsCandidates = false } = {},
): Neighbourhood {
  const settings = settingsFor(model, options, history);
  const source = settings.preferences;
  const comparison: Comparison = { model, history, source, totals: totalsFor(model, source), workspace };
  const candidates = STRATEGIES[settings.strategy].candidates(model, history, settings.level);
  // First, because counting finds every candidate, after which none needs a search of their own.
  const compared = countsCandidates ? candidates.count() : Number.NaN;
  return {
    ...comparison,
    settings,
    compared,
    neighbours: chooseNeighbours(comparison, settings, candidates),
  };
}

const weightsOf = scratchPer((model: NeighbourModel) => new Float64Array(userCount(model)));

function chooseNeighbours(
  comparison: Comparison,
  { strategy, k }: NeighbourSettings,
  candidates: EligibleUsers,
): Neighbour[] {
  const best = topK(k);
  const weights = weightsOf(comparison.workspace, comparison.model);
  STRATEGIES[strategy].weighting.weigh(comparison, (user, weight) => {
    // Whether a user is a candidate is the costly question, so it comes last.
    if (weight <= 0 || weight < best.threshold || !candidates.has(user)) return;
    best.offer(user, weight);
    weights[user] = weight;
  });
  return best.sorted().map((user) => ({ user, weight: weights[user] }));
}
