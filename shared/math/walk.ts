import type { Bipartite } from "./projection.ts";
import { range, rowCount, rowLength, type Sparse } from "./sparse.ts";
import { WALK_CODE } from "./walk-code.ts";
import { asDoubles, ITEM_BYTES, memoryLayoutFor } from "./wasm.ts";

/** The nodes of one side that have an edge, by degree, so that four rows in a row are about equally long. */
export interface Side {
  /** The place or group behind each row. */
  nodes: Uint32Array;
  /** The row of each place or group that has an edge. */
  rows: Uint32Array;
  /** By row. `step` takes no others. */
  vectors: Float64Array[];
  /** target = scale × the mean of the source over each row's neighbours + weight × left × right. */
  step(source: Float64Array, target: Float64Array, scale: number, meeting?: Meeting): void;
}

interface Meeting {
  weight: number;
  left: Float64Array;
  right: Float64Array;
}

const LANES = 4;

/** The places' side and the groups', each with this many vectors, for walks in WebAssembly SIMD. */
export function walkableSides({ groupsOf, placesOf }: Bipartite, vectorCount: number): Side[] {
  const numberings = [groupsOf, placesOf].map((graph) => {
    const nodes = range(rowCount(graph))
      .filter((node) => rowLength(graph, node) > 0)
      .sort((a, b) => rowLength(graph, a) - rowLength(graph, b) || a - b);
    const rows = new Uint32Array(rowCount(graph));
    for (let row = 0; row < nodes.length; row++) rows[nodes[row]] = row;
    // At least one more than the rows. It stays 0, and pads the shorter rows of the other side.
    return { graph, nodes, rows, length: LANES * Math.ceil((nodes.length + 1) / LANES) };
  });
  const { kernels, arrays } = memoryLayoutFor<{ step(...parameters: number[]): void }>(WALK_CODE)([
    ...numberings.flatMap(({ length }) => new Array<number>(1 + vectorCount).fill(2 * length)),
    ...numberings.flatMap(({ graph, nodes }, side) => interleaved(graph, nodes, numberings[1 - side])),
  ]);
  return numberings.map(({ graph, nodes, rows }, side) => {
    const [shares, ...vectors] = arrays
      .slice(side * (1 + vectorCount), (side + 1) * (1 + vectorCount))
      .map(asDoubles);
    const [ends, edges] = arrays.slice(2 * (1 + vectorCount + side)).map((array) => array.byteOffset);
    for (let row = 0; row < nodes.length; row++) shares[row] = 1 / rowLength(graph, nodes[row]);
    const none = { weight: 0, left: shares, right: shares };
    const step: Side["step"] = (source, target, scale, { weight, left, right } = none) => {
      const [from, to, a, b] = [source, target, left, right].map((vector) => vector.byteOffset);
      kernels.step(nodes.length, ends, edges, shares.byteOffset, from, to, scale, a, b, weight);
    };
    return { nodes, rows, vectors, step };
  });
}

/** Where each four rows' edges end, and the edges, both in bytes (sliced ELLPACK: Monakov et al. 2010). */
function interleaved(graph: Sparse, nodes: Uint32Array, other: Pick<Side, "nodes" | "rows">): Uint32Array[] {
  const ends = new Uint32Array(Math.ceil(nodes.length / LANES));
  let count = 0;
  for (let four = 0; four < ends.length; four++) {
    count += LANES * rowLength(graph, nodes[Math.min(LANES * (four + 1), nodes.length) - 1]);
    ends[four] = ITEM_BYTES * count;
  }
  const edges = new Uint32Array(count).fill(Float64Array.BYTES_PER_ELEMENT * other.nodes.length);
  for (let row = 0; row < nodes.length; row++) {
    let at = (ends[Math.floor(row / LANES) - 1] ?? 0) / ITEM_BYTES + (row % LANES);
    for (let entry = graph.offsets[nodes[row]]; entry < graph.offsets[nodes[row] + 1]; entry++, at += LANES)
      edges[at] = Float64Array.BYTES_PER_ELEMENT * other.rows[graph.columns[entry]];
  }
  return [ends, edges];
}
