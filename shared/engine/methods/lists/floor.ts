import { append, growable, trimmed } from "../../../math/growable.ts";
import type { SparseRow } from "../../../math/projected-row.ts";
import type { Bipartite, GroupWeights } from "../../../math/projection.ts";
import { rowCount, rowLength, rowOf, type Sparse } from "../../../math/sparse.ts";
import { scratchPer, type Workspace } from "../../../math/workspace.ts";

// Under the privacy floor, owned lists count for a pair of places only if two different people have a list that
// holds both. Editorial lists always count. Throughout, `personOf` gives each list's person, or -1 if it is editorial.

const NOBODY = -1;
const SEVERAL = -2;

/** Adds a person to a link's supporters, who are NOBODY, one person's number, or SEVERAL. */
const withSupporter = (supporter: number, person: number): number =>
  supporter === NOBODY || supporter === person ? person : SEVERAL;

const scratchOf = scratchPer(({ groupsOf }: Bipartite) => {
  const places = rowCount(groupsOf);
  return {
    cells: new Uint32Array(places),
    values: new Float64Array(places),
    editorial: new Float64Array(places),
    owned: new Float64Array(places),
    supporters: new Int32Array(places).fill(NOBODY),
  };
});

/** One row of the projection, with only the links that pass the floor. It lives in the workspace. */
export function flooredRow(
  graph: Bipartite,
  personOf: Int32Array,
  weights: GroupWeights,
  place: number,
  workspace: Workspace,
): SparseRow<Float64Array> {
  const { cells, values, editorial, owned, supporters } = scratchOf(workspace, graph);
  const { offsets, columns } = graph.placesOf;
  let touched = 0;
  for (const list of rowOf(graph.groupsOf, place)) {
    const weight = weights ? weights[list] : 1;
    const person = personOf[list];
    const sums = person < 0 ? editorial : owned;
    for (let entry = offsets[list]; weight > 0 && entry < offsets[list + 1]; entry++) {
      const cell = columns[entry];
      if (editorial[cell] + owned[cell] === 0) cells[touched++] = cell;
      sums[cell] += weight;
      if (person >= 0) supporters[cell] = withSupporter(supporters[cell], person);
    }
  }
  let count = 0;
  for (let i = 0; i < touched; i++) {
    const cell = cells[i];
    cells[count] = cell;
    values[count] = editorial[cell] + (supporters[cell] === SEVERAL ? owned[cell] : 0);
    if (values[count] > 0) count++;
    editorial[cell] = owned[cell] = 0;
    supporters[cell] = NOBODY;
  }
  return { cells, values, count };
}

/** How many other lists are searched for a match. It bounds the work for places that are in very many. */
const MOST_WITNESSES = 64;

/**
 * SimRank walks through whole lists, so it can't drop single links. Each owned list is therefore split into parts. A
 * part is what the list shares with a list of another person, called its witness. Every step of a walk then has the
 * support of two people.
 */
export function supportedParts(graph: Bipartite, personOf: Int32Array): Sparse {
  const { groupsOf, placesOf } = graph;
  const offsets = { ...growable(Uint32Array), length: 1 };
  const columns = growable(Uint32Array);
  /** By place: 1 while it is in the list at hand, and 2 until one of the list's parts holds it. */
  const states = new Uint8Array(rowCount(groupsOf));
  const addPart = (places: Uint32Array) => {
    for (const place of places) append(columns, place);
    append(offsets, columns.length);
  };

  for (let list = 0; list < personOf.length; list++) {
    const members = rowOf(placesOf, list);
    if (personOf[list] < 0) addPart(members);
    if (personOf[list] < 0 || members.length < 2) continue;
    for (const place of members) states[place] = 2;
    // Parts may overlap until they hold twice the list, which bounds the graph.
    const overlapEnd = columns.length + 2 * members.length;
    for (const place of members
      .slice()
      .sort((a, b) => rowLength(groupsOf, a) - rowLength(groupsOf, b) || a - b)) {
      const witness = states[place] === 2 ? bestWitness(graph, personOf, list, place, states) : -1;
      if (witness < 0) continue;
      const shared = rowOf(placesOf, witness).filter((other) => states[other] > 0);
      const fresh = shared.filter((other) => states[other] === 2);
      addPart(columns.length < overlapEnd ? shared : fresh.length > 1 ? fresh : pairIn(shared, place));
      for (const other of fresh) states[other] = 1;
    }
    for (const place of members) states[place] = 0;
  }
  return { offsets: trimmed(offsets), columns: trimmed(columns) };
}

const pairIn = (shared: Uint32Array, place: number): Uint32Array =>
  Uint32Array.of(place, shared[shared[0] === place ? 1 : 0]).sort();

/** The list of another person that holds this place and most of the list's others; -1 if none holds any other. */
function bestWitness(
  { groupsOf, placesOf }: Bipartite,
  personOf: Int32Array,
  list: number,
  place: number,
  states: Uint8Array,
): number {
  const { offsets, columns } = placesOf;
  let best = -1;
  let bestOverlap = states[place];
  let tried = 0;
  for (const other of rowOf(groupsOf, place)) {
    if (personOf[other] < 0 || personOf[other] === personOf[list]) continue;
    let overlap = 0;
    for (let entry = offsets[other]; entry < offsets[other + 1]; entry++) overlap += states[columns[entry]];
    if (overlap > bestOverlap) [best, bestOverlap] = [other, overlap];
    if (++tried === MOST_WITNESSES) break;
  }
  return best;
}
