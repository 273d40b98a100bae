import { withoutNoise } from "../../../math/rounding.ts";
import { createSheet } from "../../../math/score-sheet.ts";
import { rowCount, rowLength } from "../../../math/sparse.ts";
import { createWorkspace, scratchPer } from "../../../math/workspace.ts";
import { ratingOffsetAt, type UserHistory } from "../../dataset/user-history.ts";
import type { ListIndex } from "../../model/list-index.ts";
import type { Similarity } from "../../pipeline/method-options.ts";
import type { Scoring } from "../../pipeline/scoring.ts";
import { MEASURES } from "./measures.ts";
import { reasonsFor } from "./reasons.ts";
import { addWeightedSum, factorsOf, type WeightedProfile } from "./weighted-sum.ts";

export interface ListOptions {
  similarity: Similarity;
  privacyFloor?: boolean;
  /** Which end of the ranking the reasons are for. */
  order?: "best" | "worst";
}

const sheetOf = scratchPer((index: ListIndex) => createSheet(rowCount(index.all.groupsOf)));

/** The weighted sum of similarities (Stamatelatos et al. 2021, equation 1), for every place that is in a list. */
export function scoreLists(
  index: ListIndex,
  history: UserHistory,
  options: ListOptions,
  workspace = createWorkspace(),
): Scoring {
  const measure = MEASURES[options.similarity];
  const graph = (options.privacyFloor && index.floored) || index.all;
  const profile: WeightedProfile = { graph, measure, places: [], weights: [], workspace };
  for (let entry = 0; entry < history.places.length; entry++) {
    const weight = ratingOffsetAt(history, entry);
    if (weight === 0 || rowLength(graph.groupsOf, history.places[entry]) === 0) continue;
    profile.places.push(history.places[entry]);
    profile.weights.push(weight);
  }
  const sheet = sheetOf(workspace, index);
  sheet.reset(factorsOf(measure, graph));
  addWeightedSum(sheet, profile);

  const { sums, factors } = sheet;
  const { groupsOf, listed } = graph;
  return {
    score: (place) =>
      sums[place] !== 0 || rowLength(groupsOf, place) > 0 ? withoutNoise(sums[place] * factors[place]) : NaN,
    reached: sheet.written() ?? listed,
    scan: (places, sign, best, visit) =>
      places === listed ? sheet.scanAll(sign, best, visit) : sheet.scan(places, sign, best, visit),
    // All of the rest score 0, so they stand by id in either order.
    rest: listed,
    isReached: (place) => sums[place] !== 0,
    because(targets) {
      const [only] = profile.places;
      if (profile.places.length === 1)
        return targets.map((target) => [{ place: only, contribution: sums[target] * factors[target] }]);
      return reasonsFor(profile, targets, options.order === "worst" ? -1 : 1);
    },
  };
}

/**
 * Whether the privacy floor removes all of a profile's links. Every place would then score 0, so popularity answers
 * instead.
 */
export const isBelowFloor = ({ floored }: ListIndex, history: UserHistory): boolean =>
  floored !== null && !history.places.some((place) => floored.floor?.isLinked[place]);
