import { AVERAGES_CODE } from "./averages-code.ts";
import type { Bipartite } from "./projection.ts";
import { rowCount } from "./sparse.ts";
import { asFloats, ITEM_BYTES, memoryLayoutFor } from "./wasm.ts";

/** The floats in a line of averages.wat, which is also one cache line. */
const LINE = 16;

interface Kernels {
  averageLines(
    offsets: number,
    columns: number,
    rows: number,
    source: number,
    target: number,
    scale: number,
  ): void;
}

const layOut = memoryLayoutFor<Kernels>(AVERAGES_CODE);

/** A symmetric table of places by places, at first all 0. */
export interface PlaceTable {
  /** Strips of 16 columns, one after another, so that a step works within the cache. */
  values: Float32Array;
  /** Rows, padding included. */
  height: number;
  /** Replaces each value by `scale` times its mean over where a walk from each place, through one of its groups, may end. */
  smooth(scale: number): void;
}

export const cellOf = (height: number, x: number, y: number): number =>
  (y & -LINE) * height + x * LINE + (y & (LINE - 1));

/** Every place must be in a group, and every group hold a place. The table is good until the next call. */
export function placeTable({ groupsOf, placesOf }: Bipartite): PlaceTable {
  const [places, groups] = [rowCount(groupsOf), rowCount(placesOf)];
  const height = Math.ceil(places / LINE) * LINE;
  const graph = [placesOf.offsets, placesOf.columns, groupsOf.offsets, groupsOf.columns];
  const { kernels, arrays } = layOut([height * height, groups * LINE, ...graph]);
  const { averageLines } = kernels;
  const [table, atGroups, groupOffsets, members, placeOffsets, memberships] = arrays.map(
    (array) => array.byteOffset,
  );
  const values = asFloats(arrays[0]);

  function smoothColumns(scale: number): void {
    for (let column = 0; column < height; column += LINE) {
      const strip = table + column * height * ITEM_BYTES;
      averageLines(groupOffsets, members, groups, strip, atGroups, 1);
      averageLines(placeOffsets, memberships, places, atGroups, strip, scale);
    }
  }
  function smooth(scale: number): void {
    smoothColumns(1);
    transposeTable(values, height);
    smoothColumns(scale);
  }
  return { values, height, smooth };
}

function transposeTable(values: Float32Array, height: number): void {
  for (let left = 0; left < height; left += LINE) {
    for (let x = left; x < height; x++) {
      const here = cellOf(height, x, left);
      const mirrored = cellOf(height, left, x);
      const belowDiagonal = Math.min(LINE, x - left);
      for (let i = 0; i < belowDiagonal; i++) {
        const value = values[here + i];
        values[here + i] = values[mirrored + i * LINE];
        values[mirrored + i * LINE] = value;
      }
    }
  }
}
