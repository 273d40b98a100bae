import { groupBy } from "../../../domain/collections.ts";
import { addToCells, clearAccumulator, createAccumulator } from "../../../math/accumulator.ts";
import { cachedPer } from "../../../math/cached.ts";
import { projectRow, type SparseRow } from "../../../math/projected-row.ts";
import type { GroupWeights } from "../../../math/projection.ts";
import type { ScoreSheet } from "../../../math/score-sheet.ts";
import { rowCount, rowLength, rowOf } from "../../../math/sparse.ts";
import { scratchPer, type Workspace } from "../../../math/workspace.ts";
import type { ListGraph } from "../../model/list-index.ts";
import { flooredRow } from "./floor.ts";
import type { Measure, MeasureOf } from "./measures.ts";
import { simRankScores } from "./simrank.ts";

/** A profile's places that are in the graph's lists, ascending, each with its rating less 3. */
export interface WeightedProfile {
  graph: ListGraph;
  measure: Measure;
  places: number[];
  weights: number[];
  workspace: Workspace;
}

export type AnyRow = SparseRow<Float32Array | Float64Array>;

/**
 * One place's row of links: how many lists it shares with each other place. Under the privacy floor, `listWeights`
 * may weigh the lists. The next call may overwrite the row.
 */
export function linksOf(
  { graph, workspace }: WeightedProfile,
  listWeights: GroupWeights,
  place: number,
): AnyRow {
  const { offsets, columns, values } = graph.shared;
  const from = offsets[place];
  const to = offsets[place + 1];
  if (from < to && !listWeights)
    return { cells: columns.subarray(from, to), values: values.subarray(from, to), count: to - from };
  if (graph.floor) return flooredRow(graph, graph.floor.personOf, listWeights, place, workspace);
  return projectRow(graph, null, place, workspace);
}

/**
 * Adds the paper's equation 1, w(q) = Σ P(i) · S(i, q), for every place q where it may not be 0.
 * Each sum lacks its place's factor, which is cheaper to apply when it is read.
 */
export function addWeightedSum(sheet: ScoreSheet, profile: WeightedProfile): void {
  const { graph, measure, places, weights, workspace } = profile;
  if (measure.kind === "weighted") addByListWeights(sheet, profile, listWeightsOf(measure)(graph));
  else if (measure.kind === "simrank") {
    sheet.sums.set(simRankScores(graph.simRank, measure, places, weights, workspace));
    sheet.noteEveryCell();
  } else if (measure.factor) {
    const factors = factorsOf(measure, graph);
    for (let i = 0; i < places.length; i++) {
      sheet.addRow(linksOf(profile, null, places[i]), weights[i] * factors[places[i]]);
    }
  } else addByFormula(sheet, profile, measure);
}

/**
 * Each place's factor, for a measure such as cosine that is a count times two factors. For other measures all are 1.
 */
export function factorsOf(measure: Measure, graph: ListGraph): Float64Array {
  return factorsBy((measure.kind === "counts" && measure.factor) || NO_FACTOR)(graph);
}

const NO_FACTOR = () => 1;
const factorsBy = cachedPer((factor: (degree: number) => number) =>
  cachedPer(({ groupsOf }: ListGraph) =>
    new Float64Array(rowCount(groupsOf)).map((_, place) => factor(rowLength(groupsOf, place) || 1)),
  ),
);

/**
 * A place's degree is its number of lists. This gives the few distinct degrees, and each place's index among them.
 */
export const degreesOf = cachedPer(({ listed, groupsOf }: ListGraph) => {
  const slotOfDegree = new Map<number, number>();
  const slots = new Uint32Array(rowCount(groupsOf));
  for (const place of listed) {
    slots[place] = slotOfDegree.get(rowLength(groupsOf, place)) ?? slotOfDegree.size;
    slotOfDegree.set(rowLength(groupsOf, place), slots[place]);
  }
  return { degrees: [...slotOfDegree.keys()], slots };
});

/**
 * Most pairs share one list or none, and then a measure depends on their two degrees alone. So the profile is taken by
 * degree, and those two cases are worked out once for each pair of degrees.
 */
function addByFormula(
  sheet: ScoreSheet,
  profile: WeightedProfile,
  { similarity, relatesAll }: MeasureOf<"counts">,
): void {
  const { graph, places, weights } = profile;
  const { degrees, slots } = degreesOf(graph);
  const total = rowCount(graph.placesOf);
  const byDegree = groupBy(places.keys(), (i) => degrees[slots[places[i]]]);
  const [ifNone, ifOne, unrelatedSums] = [0, 1, 2].map(() => new Float64Array(degrees.length));
  for (const [a, entries] of byDegree) {
    const weight = entries.reduce((sum, i) => sum + weights[i], 0);
    for (let slot = 0; slot < degrees.length; slot++) {
      if (relatesAll) ifNone[slot] = similarity(0, a, degrees[slot], total);
      ifOne[slot] = similarity(1, a, degrees[slot], total);
      unrelatedSums[slot] += weight * ifNone[slot];
    }
    for (const i of entries) {
      const { cells, values, count } = linksOf(profile, null, places[i]);
      for (let j = 0; j < count; j++) {
        const slot = slots[cells[j]];
        const value = values[j] === 1 ? ifOne[slot] : similarity(values[j], a, degrees[slot], total);
        sheet.sums[cells[j]] += weights[i] * (value - ifNone[slot]);
      }
      sheet.noteCells(cells.subarray(0, count));
    }
  }
  if (!relatesAll) return;
  const { listed } = graph;
  for (let i = 0; i < listed.length; i++) sheet.sums[listed[i]] += unrelatedSums[slots[listed[i]]];
  sheet.noteEveryCell();
}

export const listWeightsOf = cachedPer((measure: MeasureOf<"weighted">) =>
  cachedPer((graph: ListGraph) => Float64Array.from(graph.sizes, measure.listWeight)),
);

const listSumsOf = scratchPer((graph: ListGraph) => createAccumulator(rowCount(graph.placesOf)));

/** Without the floor the sum is linear in the lists, so each is walked once however many of the profile's places it holds. */
function addByListWeights(sheet: ScoreSheet, profile: WeightedProfile, listWeights: Float64Array): void {
  const { graph, places, weights, workspace } = profile;
  if (graph.floor) {
    for (const [i, place] of places.entries()) {
      const { cells, values, count } = linksOf(profile, listWeights, place);
      for (let j = 0; j < count; j++) sheet.sums[cells[j]] += weights[i] * values[j];
      sheet.noteCells(cells.subarray(0, count));
    }
    return;
  }
  const { groupsOf, placesOf } = graph;
  const lists = listSumsOf(workspace, graph);
  for (const [i, place] of places.entries()) {
    addToCells(lists, groupsOf.columns, groupsOf.offsets[place], groupsOf.offsets[place + 1], weights[i]);
  }
  for (let cell = 0; cell < lists.count; cell++) {
    const list = lists.touched[cell];
    const amount = lists.values[list] * listWeights[list];
    const end = placesOf.offsets[list + 1];
    for (let entry = placesOf.offsets[list]; entry < end; entry++)
      sheet.sums[placesOf.columns[entry]] += amount;
    sheet.noteCells(rowOf(placesOf, list));
  }
  clearAccumulator(lists);
}
