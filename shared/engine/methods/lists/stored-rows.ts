import { append, growable, trimmed } from "../../../math/growable.ts";
import { projectRow } from "../../../math/projected-row.ts";
import { type Bipartite, rowCosts } from "../../../math/projection.ts";
import { range, rowCount, rowLength } from "../../../math/sparse.ts";
import { createWorkspace } from "../../../math/workspace.ts";
import type { StoredRows } from "../../model/list-index.ts";
import type { BuildContext } from "../../model/parallel.ts";
import { blocksOf, type Task } from "../../model/parallel.ts";
import { flooredRow } from "./floor.ts";

const BYTES_PER_ENTRY = 8;

/** Stores the rows that are costliest to compute, up to the byte budget. With `personOf`, they are under the floor. */
export async function storeRows(
  graph: Bipartite,
  personOf: Int32Array | null,
  { parallel, rowBudgetBytes }: Pick<BuildContext, "parallel" | "rowBudgetBytes">,
): Promise<StoredRows> {
  const costs = rowCosts(graph);
  const chosen = chooseRows(graph, costs, rowBudgetBytes / BYTES_PER_ENTRY);
  const blocks = blocksOf(costs.length, (place) => chosen[place] * costs[place]);
  const input = { groupsOf: graph.groupsOf, placesOf: graph.placesOf, personOf, chosen };
  return joinRows(await parallel(projectRows, input, blocks));
}

function chooseRows(graph: Bipartite, costs: Float64Array, entryBudget: number): Uint8Array {
  const chosen = new Uint8Array(costs.length);
  let entriesLeft = entryBudget;
  // The row of a place in one group is that group, which the graph already holds.
  const worthStoring = range(costs.length).filter((place) => rowLength(graph.groupsOf, place) > 1);
  for (const place of worthStoring.sort((a, b) => costs[b] - costs[a] || a - b)) {
    entriesLeft -= Math.min(costs[place], costs.length);
    if (entriesLeft < 0) break;
    chosen[place] = 1;
  }
  return chosen;
}

interface RowsInput extends Bipartite {
  personOf: Int32Array | null;
  chosen: Uint8Array;
}

export const projectRows: Task<RowsInput, StoredRows> = {
  name: "project-rows",
  run(input, from, to) {
    const byCell = new Float32Array(rowCount(input.groupsOf));
    const workspace = createWorkspace();
    const offsets = new Uint32Array(to - from + 1);
    const columns = growable(Uint32Array);
    const values = growable(Float32Array);
    for (let place = from; place < to; place++) {
      if (input.chosen[place]) {
        const row = input.personOf
          ? flooredRow(input, input.personOf, null, place, workspace)
          : projectRow(input, null, place, workspace);
        for (let i = 0; i < row.count; i++) byCell[row.cells[i]] = row.values[i];
        for (const cell of row.cells.subarray(0, row.count).sort()) {
          append(columns, cell);
          append(values, byCell[cell]);
        }
      }
      offsets[place - from + 1] = columns.length;
    }
    return { offsets, columns: trimmed(columns), values: trimmed(values) };
  },
};

/** Stacks blocks of consecutive rows. */
function joinRows(blocks: readonly StoredRows[]): StoredRows {
  const entries = blocks.reduce((sum, block) => sum + block.columns.length, 0);
  const joined = {
    offsets: new Uint32Array(blocks.reduce((sum, block) => sum + rowCount(block), 1)),
    columns: new Uint32Array(entries),
    values: new Float32Array(entries),
  };
  let row = 0;
  for (const block of blocks) {
    const start = joined.offsets[row];
    joined.columns.set(block.columns, start);
    joined.values.set(block.values, start);
    for (let i = 1; i < block.offsets.length; i++) joined.offsets[++row] = start + block.offsets[i];
  }
  return joined;
}
