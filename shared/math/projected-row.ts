import type { Bipartite, GroupWeights } from "./projection.ts";
import { rowCount } from "./sparse.ts";
import { createWorkspace, scratchPer } from "./workspace.ts";

// The loops here take four cells at a time and read all four before writing any. Cloud processors keep a read
// waiting until every earlier write knows its address, which makes the plain loop two to three times slower.

/** A sparse vector: the first `count` cells are distinct, in no order, and each has a value above 0. */
export interface SparseRow<Values = Float32Array> {
  cells: Uint32Array;
  values: Values;
  count: number;
}

const scratchOf = scratchPer(({ groupsOf }: Bipartite) => {
  const places = rowCount(groupsOf);
  // The spare slot takes the write for a cell that turns out to be a repeat.
  const row: SparseRow = {
    cells: new Uint32Array(places + 1),
    values: new Float32Array(places + 1),
    count: 0,
  };
  return { row, sums: new Float32Array(places) };
});

/** One row of the projection, the place itself included. It lives in the workspace. */
export function projectRow(
  graph: Bipartite,
  weights: GroupWeights,
  place: number,
  workspace = createWorkspace(),
): SparseRow {
  const { row, sums } = scratchOf(workspace, graph);
  const { offsets, columns } = graph.placesOf;
  const groups = graph.groupsOf.columns;
  const first = graph.groupsOf.offsets[place];
  const end = graph.groupsOf.offsets[place + 1];
  for (let entry = first; entry < end; entry++) {
    const group = groups[entry];
    addToEach(sums, columns, offsets[group], offsets[group + 1], weights ? weights[group] : 1);
  }
  // Walking the groups again finds the cells for less than it costs to list them on the way in.
  row.count = 0;
  for (let entry = first; entry < end; entry++) {
    const group = groups[entry];
    moveToRow(sums, columns, offsets[group], offsets[group + 1], row);
  }
  return row;
}

/** Adds one amount to the distinct cells `cells[from]` up to `cells[to]`. */
export function addToEach(
  sums: Float32Array,
  cells: Uint32Array,
  from: number,
  to: number,
  amount: number,
): void {
  let i = from;
  for (; i + 3 < to; i += 4) {
    const a = cells[i];
    const b = cells[i + 1];
    const c = cells[i + 2];
    const d = cells[i + 3];
    const sumA = sums[a];
    const sumB = sums[b];
    const sumC = sums[c];
    const sumD = sums[d];
    sums[a] = sumA + amount;
    sums[b] = sumB + amount;
    sums[c] = sumC + amount;
    sums[d] = sumD + amount;
  }
  for (; i < to; i++) sums[cells[i]] += amount;
}

/** Clears these cells of `sums`, and appends those that weren't clear already to the row. */
function moveToRow(sums: Float32Array, cells: Uint32Array, from: number, to: number, row: SparseRow): void {
  const { cells: rowCells, values } = row;
  let { count } = row;
  let i = from;
  for (; i + 3 < to; i += 4) {
    const a = cells[i];
    const b = cells[i + 1];
    const c = cells[i + 2];
    const d = cells[i + 3];
    const sumA = sums[a];
    const sumB = sums[b];
    const sumC = sums[c];
    const sumD = sums[d];
    sums[a] = sums[b] = sums[c] = sums[d] = 0;
    rowCells[count] = a;
    values[count] = sumA;
    count += +(sumA > 0);
    rowCells[count] = b;
    values[count] = sumB;
    count += +(sumB > 0);
    rowCells[count] = c;
    values[count] = sumC;
    count += +(sumC > 0);
    rowCells[count] = d;
    values[count] = sumD;
    count += +(sumD > 0);
  }
  for (; i < to; i++) {
    const cell = cells[i];
    const sum = sums[cell];
    sums[cell] = 0;
    rowCells[count] = cell;
    values[count] = sum;
    count += +(sum > 0);
  }
  row.count = count;
}
