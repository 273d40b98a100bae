import type { Bipartite } from "../../../math/projection.ts";
import { cellOf, type PlaceTable, placeTable } from "../../../math/smoothing.ts";
import { range, rowCount, rowLength, rowOf, transpose } from "../../../math/sparse.ts";
import type { Diagonal, DiagonalInput } from "../../model/list-index.ts";
import type { Task } from "../../model/parallel.ts";

/** The solver holds a table of this many nodes squared: 64 MB. */
export const MOST_PLACES_SOLVED = 4_000;
/** How far a diagonal value may still be from its limit. Scores then agree with the dense result to about 1e-4. */
const TOLERANCE = 2e-5;
/** More than decay 0.8 can need. It keeps rounding noise from prolonging the loop. */
const MOST_ROUNDS = 40;

/** A block is one decay. SimRank treats places and lists alike, so the table is of whichever side is less work. */
export const solveDiagonal: Task<DiagonalInput, Diagonal> = {
  name: "solve-simrank-diagonal",
  run(input, decayIndex) {
    const decay = input.decays[decayIndex];
    const { graph, places: listed } = compacted(input);
    const isSwapped = workPerRound(swapped(graph)) < workPerRound(graph);
    const [ofListed, lists] = isSwapped ? solve(swapped(graph), decay).reverse() : solve(graph, decay);
    const places = new Float32Array(rowCount(input.groupsOf)).fill(1);
    for (const [row, place] of listed.entries()) places[place] = ofListed[row];
    return { decay, places, lists };
  },
};

/** Runs Jeh and Widom's iteration on the places' side until the diagonal settles. Gives the places' part, then the lists'. */
function solve(graph: Bipartite, decay: number): Float32Array[] {
  const similarity = placeTable(graph);
  const { values, height } = similarity;
  const lists = new Float32Array(rowCount(graph.placesOf));
  const places = new Float32Array(rowCount(graph.groupsOf)).fill(1);
  for (let place = 0; place < places.length; place++) values[cellOf(height, place, place)] = 1;

  // Each round shrinks the change by decay² or better, so what is left is a geometric series.
  const remainderPerChange = decay ** 2 / (1 - decay ** 2);
  for (let round = 0, change = 1; round < MOST_ROUNDS && change * remainderPerChange > TOLERANCE; round++) {
    change = 0;
    for (let list = 0; list < lists.length; list++) {
      const next = 1 - decay * meanOverPairs(similarity, rowOf(graph.placesOf, list));
      change = Math.max(change, Math.abs(next - lists[list]));
      lists[list] = next;
    }
    similarity.smooth(decay ** 2);
    addMeetingsInLists(similarity, graph, lists, decay);
    for (let place = 0; place < places.length; place++) {
      const next = 1 - values[cellOf(height, place, place)];
      change = Math.max(change, Math.abs(next - places[place]));
      places[place] = next;
      values[cellOf(height, place, place)] = 1;
    }
  }
  return [places, lists];
}

/** The graph without the places that are in no list, and which place each of its rows is. */
export function compacted({ groupsOf, placesOf }: Bipartite): { graph: Bipartite; places: Uint32Array } {
  const places = range(rowCount(groupsOf)).filter((place) => rowLength(groupsOf, place) > 0);
  const rows = new Uint32Array(rowCount(groupsOf));
  for (const [row, place] of places.entries()) rows[place] = row;
  const compact = { offsets: placesOf.offsets, columns: placesOf.columns.map((place) => rows[place]) };
  return { graph: { placesOf: compact, groupsOf: transpose(compact, places.length) }, places };
}

export const swapped = ({ groupsOf, placesOf }: Bipartite): Bipartite => ({
  groupsOf: placesOf,
  placesOf: groupsOf,
});

/**
 * An estimate, in units of a nanosecond or two. It counts passes over the table, smoothing, and the pairs in each
 * list.
 */
export function workPerRound({ groupsOf, placesOf }: Bipartite): number {
  const places = rowCount(groupsOf);
  if (places > MOST_PLACES_SOLVED) return Infinity;
  let work = 2 * places ** 2 + (places * placesOf.columns.length) / 4;
  for (let list = 0; list < rowCount(placesOf); list++) work += 1.5 * rowLength(placesOf, list) ** 2;
  return work;
}

function meanOverPairs({ values, height }: PlaceTable, places: Uint32Array): number {
  // Each place with itself gives 1, and the table is symmetric.
  let sum = places.length;
  for (let i = 1; i < places.length; i++) {
    for (let j = 0; j < i; j++) sum += 2 * values[cellOf(height, places[j], places[i])];
  }
  return sum / places.length ** 2;
}

function addMeetingsInLists(
  { values, height }: PlaceTable,
  graph: Bipartite,
  lists: Float32Array,
  decay: number,
): void {
  const { groupsOf, placesOf } = graph;
  // Summed in doubles: a place may be in more lists than single precision can add up.
  const meetings = new Float64Array(rowCount(groupsOf));
  for (let place = 0; place < meetings.length; place++) {
    for (const list of rowOf(groupsOf, place)) {
      for (let entry = placesOf.offsets[list]; entry < placesOf.offsets[list + 1]; entry++) {
        meetings[placesOf.columns[entry]] += lists[list];
      }
    }
    const scale = decay / rowLength(groupsOf, place);
    for (let other = 0; other < meetings.length; other++) {
      if (meetings[other] === 0) continue;
      values[cellOf(height, other, place)] += (scale * meetings[other]) / rowLength(groupsOf, other);
      meetings[other] = 0;
    }
  }
}
