import { type City, placeCount } from "../engine/dataset/city.ts";
import { bipartiteOf, listedIn } from "../engine/methods/lists/build.ts";
import type { MeasureOf } from "../engine/methods/lists/measures.ts";
import {
  type Accumulator,
  addToCells,
  clearAccumulator,
  createAccumulator,
  touchedCells,
} from "../math/accumulator.ts";
import { addProjectedRow, type Bipartite } from "../math/projection.ts";
import { range, rowCount, rowLength, rowOf } from "../math/sparse.ts";
import { areTied } from "./statistics.ts";

type LocalMeasure = MeasureOf<"counts" | "weighted">;

/** The whole city's lists, from which one at a time is subtracted. */
export interface ListCounts extends Bipartite {
  sizes: Uint32Array;
  /** The candidates. A profile's places are in at least 3 lists, so they stay candidates without theirs. */
  listed: Uint32Array;
  row: Accumulator;
}

export function listCountsOf(city: City): ListCounts {
  const graph = bipartiteOf(city.lists.places, placeCount(city));
  return {
    ...graph,
    sizes: city.lists.size,
    listed: listedIn(graph),
    row: createAccumulator(placeCount(city)),
  };
}

/** The measures as they would be had this list never existed: its share comes off n, a, b and N. */
export function withoutList(counts: ListCounts, list: number) {
  const { placesOf, groupsOf, listed, sizes, row } = counts;
  const members = rowOf(placesOf, list);
  const total = rowCount(placesOf) - 1;
  const degrees = Float64Array.from(range(rowCount(groupsOf)), (place) => rowLength(groupsOf, place));
  for (const place of members) degrees[place]--;

  /** Adds `sign` times S(place, ·) to `scores`. */
  function addRow(scores: Float64Array, measure: LocalMeasure, place: number, sign: number): void {
    clearAccumulator(row);
    if (measure.kind === "weighted") {
      for (const other of rowOf(groupsOf, place).filter((holder) => holder !== list)) {
        const weight = measure.listWeight(sizes[other]);
        addToCells(row, placesOf.columns, placesOf.offsets[other], placesOf.offsets[other + 1], weight);
      }
      for (const other of touchedCells(row)) scores[other] += sign * row.values[other];
      return;
    }
    addProjectedRow(row, counts, null, place, 1);
    addToCells(row, members, 0, members.length, -1);
    const similarity = (n: number, b: number): number => measure.similarity(n, degrees[place], b, total);
    const unrelatedByDegree: number[] = [];
    for (const other of measure.relatesAll ? listed : touchedCells(row)) {
      const n = row.values[other];
      const b = degrees[other];
      if (n === 0) unrelatedByDegree[b] ??= similarity(0, b);
      scores[other] += sign * (n === 0 ? unrelatedByDegree[b] : similarity(n, b));
    }
  }

  return {
    degrees,
    meanReciprocalRank(measure: LocalMeasure): number {
      // Every place of the profile has the same rating, so its size changes no rank.
      const whole = new Float64Array(degrees.length);
      for (const place of members) addRow(whole, measure, place, 1);
      const scores = new Float64Array(degrees.length);
      return meanReciprocalRank(members, listed, (hidden) => {
        scores.set(whole);
        addRow(scores, measure, hidden, -1);
        return scores;
      });
    },
  };
}

/** Hides each member in turn, and ranks it among the candidates outside the list. A tie takes its middle rank. */
export function meanReciprocalRank(
  members: Uint32Array,
  candidates: Uint32Array,
  scoresWithout: (hidden: number) => Float64Array,
): number {
  let total = 0;
  for (const hidden of members) {
    const scores = scoresWithout(hidden);
    const own = scores[hidden];
    total += 1 / (1 + countAhead(scores, candidates, own) - countAhead(scores, members, own));
  }
  return total / members.length;
}

function countAhead(scores: Float64Array, places: Uint32Array, own: number): number {
  let ahead = 0;
  for (let i = 0; i < places.length; i++) {
    const score = scores[places[i]];
    if (areTied(score, own)) ahead += 0.5;
    else if (score > own) ahead++;
  }
  return ahead;
}
