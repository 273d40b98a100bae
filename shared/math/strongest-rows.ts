import type { SparseRow } from "./projected-row.ts";
import type { Bipartite } from "./projection.ts";
import { rowCount } from "./sparse.ts";
import { STRONGEST_CODE } from "./strongest-code.ts";
import { asFloats, ITEM_BYTES, memoryLayoutFor } from "./wasm.ts";

/** Addresses and lengths are in bytes. */
type Kernel = (...parameters: number[]) => number;
type Kernels = Record<
  "prefetchGroups" | "addGroups" | "dropRepeats" | "takeSums" | "countAbove" | "gapToNearest" | "keepAbove",
  Kernel
>;

/** The kernels read and write up to this many items past a row's end. */
const SPARE_ITEMS = 16;
const PREFETCHED_ITEMS = 64;
const INFINITY_BITS = 0x7f800000;

/** For each set of a vector's four lanes, the numbers of their bytes. */
const PACKINGS = new Uint32Array(16 * 4);
for (let set = 0; set < 16; set++) {
  const lanes = [0, 1, 2, 3].filter((lane) => set & (1 << lane));
  for (const [i, lane] of lanes.entries()) PACKINGS[4 * set + i] = 0x03020100 + 0x04040404 * lane;
}

const layOut = memoryLayoutFor<Kernels>(STRONGEST_CODE);

/**
 * Gives the rows of `projectRow`, each cut down to the k cells whose value times their scale is largest. They keep their
 * order, and the first wins a tie. It first copies the graph for WebAssembly, so it pays only for many rows. Each row is
 * scratch, and the function is good until the next call of this one.
 */
export function strongestRows(
  { groupsOf, placesOf }: Bipartite,
  groupWeights: Float32Array | null,
  k: number,
  placeScales: Float32Array,
): (place: number) => SparseRow {
  const places = rowCount(groupsOf);
  const room = places + SPARE_ITEMS;
  const reached = placesOf.columns.length + SPARE_ITEMS;
  const copied = [PACKINGS, groupsOf.columns, placesOf.offsets, placesOf.columns];
  const { kernels, arrays } = layOut([
    2 * places,
    reached,
    room,
    room,
    rowCount(placesOf),
    ...copied,
    PREFETCHED_ITEMS,
  ]);
  const { prefetchGroups, addGroups, dropRepeats, takeSums, countAbove, gapToNearest, keepAbove } = kernels;
  const [_pairs, cells, values, keys, weights, packings, groups, offsets, members] = arrays.map(
    (array) => array.byteOffset,
  );
  const pairs = asFloats(arrays[0]);
  for (let place = 0; place < places; place++) pairs[2 * place + 1] = placeScales[place];
  if (groupWeights) asFloats(arrays[4]).set(groupWeights);
  else asFloats(arrays[4]).fill(1);
  const row: SparseRow = { cells: arrays[1], values: asFloats(arrays[2]), count: 0 };

  /** Finds the k-th key by halving a range of their bits, which many equal keys can't slow down. */
  function keepStrongest(length: number): void {
    let low = 0;
    let high = INFINITY_BITS;
    let fromLow = length / ITEM_BYTES;
    let aboveHigh = 0;
    for (let isSlack = true; aboveHigh < k; ) {
      if (isSlack) {
        low += gapToNearest(keys, length, low, 0);
        high -= gapToNearest(keys, length, high, -1);
      }
      if (low === high) break;
      const middle = (low + high) >>> 1;
      const above = countAbove(keys, length, middle);
      // Half of the range held no key, so its ends move in to the nearest ones.
      isSlack = above === aboveHigh || above === fromLow;
      if (above <= k) {
        high = middle;
        aboveHigh = above;
      } else {
        low = middle + 1;
        fromLow = above;
      }
    }
    keepAbove(cells, values, keys, length, high, k - aboveHigh, packings);
  }

  return (place) => {
    const first = groups + ITEM_BYTES * groupsOf.offsets[place];
    const end = groups + ITEM_BYTES * groupsOf.offsets[place + 1];
    prefetchGroups(first, end, offsets, members, weights);
    const length =
      dropRepeats(cells, addGroups(first, end, offsets, members, weights, cells), packings) - cells;
    takeSums(cells, values, keys, length);
    if (length > ITEM_BYTES * k) keepStrongest(length);
    row.count = Math.min(k, length / ITEM_BYTES);
    return row;
  };
}
