import { clearAccumulator, createAccumulator } from "../../../math/accumulator.ts";
import { addProjectedRow, type Bipartite, type GroupWeights } from "../../../math/projection.ts";
import { rowCount, rowLength } from "../../../math/sparse.ts";
import { topK } from "../../../math/top-k.ts";
import { scratchPer } from "../../../math/workspace.ts";
import type { ListGraph } from "../../model/list-index.ts";
import type { Contribution } from "../../pipeline/scoring.ts";
import type { MeasureOf } from "./measures.ts";
import { diagonalFor, simRankScores } from "./simrank.ts";
import { type AnyRow, degreesOf, linksOf, listWeightsOf, type WeightedProfile } from "./weighted-sum.ts";

/** The most work, in walk steps times edges, that explaining one SimRank answer may take. */
const SIMRANK_WORK = 1_000_000;
/** A long profile gives only its strongest contributions. An answer shows three, but some may be hidden places. */
const MOST_CONTRIBUTIONS = 32;

/** Writes S(start, end) for each of the ends. */
type Similarities = (start: number, ends: readonly number[], similarities: Float64Array) => void;

/** What each of the profile's places added to each target's score. `sign` says which are the strongest. */
export function reasonsFor(
  profile: WeightedProfile,
  targets: readonly number[],
  sign: number,
): Contribution[][] {
  const { places, weights } = profile;
  // The measures are symmetric, and the work is for each start, so the shorter side gives the starts.
  const similaritiesOf = similaritiesFor(profile, Math.min(places.length, targets.length));
  const table = (places.length <= targets.length ? places : []).map((place) => {
    const row = new Float64Array(targets.length);
    similaritiesOf(place, targets, row);
    return row;
  });
  const similarities = new Float64Array(places.length);
  return targets.map((target, j) => {
    if (table.length === places.length) for (let i = 0; i < places.length; i++) similarities[i] = table[i][j];
    else similaritiesOf(target, places, similarities);
    const reasons: Contribution[] = [];
    for (const i of strongest(weights, similarities, sign)) {
      const contribution = weights[i] * similarities[i];
      if (contribution !== 0) reasons.push({ place: places[i], contribution });
    }
    return reasons;
  });
}

function strongest(weights: number[], similarities: Float64Array, sign: number): Iterable<number> {
  if (weights.length <= MOST_CONTRIBUTIONS) return weights.keys();
  const best = topK(MOST_CONTRIBUTIONS);
  for (let i = 0, bar = 0; i < weights.length; i++) {
    const strength = sign * weights[i] * similarities[i];
    if (strength <= bar) continue;
    best.offer(i, strength);
    bar = Math.max(best.threshold, 0);
  }
  return best.sorted();
}

function similaritiesFor(profile: WeightedProfile, starts: number): Similarities {
  const { graph, measure } = profile;
  if (measure.kind === "simrank") return simRankSimilarities(profile, measure, starts);
  if (measure.kind === "weighted") {
    const listWeights = listWeightsOf(measure)(graph);
    if (!graph.floor) return weightedLinks(profile, graph, listWeights);
    return (start, ends, sums) => pick(profile, linksOf(profile, listWeights, start), ends, sums);
  }
  const { degrees, slots } = degreesOf(graph);
  const total = rowCount(graph.placesOf);
  return (start, ends, values) => {
    const a = rowLength(graph.groupsOf, start);
    pick(profile, linksOf(profile, null, start), ends, values);
    const unrelated = measure.relatesAll ? new Float64Array(degrees.length).fill(NaN) : null;
    for (let i = 0; i < ends.length; i++) {
      const slot = slots[ends[i]];
      if (values[i] > 0) values[i] = measure.similarity(values[i], a, degrees[slot], total);
      else if (unrelated) {
        if (Number.isNaN(unrelated[slot])) unrelated[slot] = measure.similarity(0, a, degrees[slot], total);
        values[i] = unrelated[slot];
      }
    }
  };
}

const byPlaceOf = scratchPer((graph: ListGraph) => createAccumulator(rowCount(graph.groupsOf)));

/** Reads a row's values at the ends. */
function pick(
  { graph, workspace }: WeightedProfile,
  { cells, values, count }: AnyRow,
  ends: readonly number[],
  picked: Float64Array,
): void {
  const byPlace = byPlaceOf(workspace, graph).values;
  for (let i = 0; i < count; i++) byPlace[cells[i]] = values[i];
  for (let i = 0; i < ends.length; i++) picked[i] = byPlace[ends[i]];
  for (let i = 0; i < count; i++) byPlace[cells[i]] = 0;
}

const weightedLinks =
  ({ graph, workspace }: WeightedProfile, lists: Bipartite, weights: GroupWeights): Similarities =>
  (start, ends, values) => {
    const sums = byPlaceOf(workspace, graph);
    addProjectedRow(sums, lists, weights, start, 1);
    for (let i = 0; i < ends.length; i++) values[i] = sums.values[ends[i]];
    clearAccumulator(sums);
  };

/** Each start costs a walk over the whole graph. To bound the time, walks get shorter as starts and edges grow. */
function simRankSimilarities(
  profile: WeightedProfile,
  measure: MeasureOf<"simrank">,
  starts: number,
): Similarities {
  const { workspace } = profile;
  const graph = profile.graph.simRank;
  const steps = Math.min(measure.steps, Math.floor(SIMRANK_WORK / (starts * graph.placesOf.columns.length)));
  if (steps > 1) {
    return (start, ends, values) => {
      const scores = simRankScores(graph, measure, [start], [1], workspace, steps);
      for (let i = 0; i < ends.length; i++) values[i] = scores[ends[i]];
    };
  }
  const meetingsOf = weightedLinks(profile, graph, diagonalFor(graph, measure).lists);
  const degreeOf = (place: number) => Math.max(1, rowLength(graph.groupsOf, place));
  return (start, ends, values) => {
    meetingsOf(start, ends, values);
    for (let i = 0; i < ends.length; i++) values[i] *= measure.decay / (degreeOf(start) * degreeOf(ends[i]));
  };
}
