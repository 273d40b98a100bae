import type { SparseRow } from "./projected-row.ts";
import { lessNoise } from "./rounding.ts";
import { SCATTER_CODE } from "./scatter-code.ts";
import type { TopK } from "./top-k.ts";
import { asDoubles, asFloats, ITEM_BYTES, memoryLayoutFor } from "./wasm.ts";

interface Kernels {
  addRow(cells: number, values: number, count: number, weight: number): void;
  nextReaching(cells: number, end: number, factors: number, sign: number, bar: number): number;
  nextReachingInOrder(at: number, end: number, factors: number, sign: number, bar: number): number;
}

/** Past this share of the places, it is quicker to pass over all sums in order than to visit those that were written. */
const MOST_SHARE_NOTED = 1 / 5;
const SUM_BYTES = 8;

export type ScoreSheet = ReturnType<typeof createSheet>;

/**
 * Sums by place, in WebAssembly's memory. Unlike an accumulator it never asks whether a cell is new, which is the slow
 * part. A place's score is its sum times its factor.
 */
export function createSheet(places: number) {
  const { kernels, arrays } = memoryLayoutFor<Kernels>(SCATTER_CODE)([
    2 * places,
    2 * places,
    2 * places,
    // `nextReachingInOrder` reads up to eight doubles past the factors.
    places + 16,
  ]);
  const [sums, factorsCopy] = arrays.slice(0, 2).map(asDoubles);
  /** The cells written, repeats included, then room for one more list. Past `mostNoted`, any may have been. */
  const cells = arrays[2];
  const rowValues = asFloats(arrays[3]);
  const [factorsAt, cellsAt, valuesAt] = arrays.slice(1).map((array) => array.byteOffset);
  const mostNoted = Math.floor(MOST_SHARE_NOTED * places);
  let count = 0;
  let factors: Float64Array | undefined;

  /**
   * Records cells of `sums` that the caller wrote directly. Returns where their numbers are in WebAssembly's memory.
   */
  function noteCells(written: Uint32Array): number {
    const start = Math.min(count, mostNoted);
    cells.set(written, start);
    count += written.length;
    return cellsAt + ITEM_BYTES * start;
  }

  return {
    sums,
    /** A scan has just read these, so they are in the cache. */
    factors: factorsCopy,
    noteCells,
    noteEveryCell(): void {
      count = places + 1;
    },
    /** With repeats; null where any cell may have been. */
    written: (): Uint32Array | null => (count > mostNoted ? null : cells.subarray(0, count)),

    /** Empties the sheet, and sets its factors, which must never change. */
    reset(newFactors: Float64Array): void {
      if (count > places / 16) sums.fill(0);
      else for (let i = 0; i < count; i++) sums[cells[i]] = 0;
      count = 0;
      if (newFactors !== factors) factorsCopy.set(newFactors);
      factors = newFactors;
    },

    /** The row's values must be exact as floats, as counts are. */
    addRow(row: SparseRow<Float32Array | Float64Array>, weight: number): void {
      const isWhole = row.count === row.cells.length;
      rowValues.set(isWhole ? row.values : row.values.subarray(0, row.count));
      kernels.addRow(
        noteCells(isWhole ? row.cells : row.cells.subarray(0, row.count)),
        valuesAt,
        row.count,
        weight,
      );
    },

    /** As `scan`, among all places whose sum isn't 0. */
    scanAll(sign: number, best: TopK, visit: (place: number) => void): void {
      const end = SUM_BYTES * places;
      for (let at = 0; ; at += SUM_BYTES) {
        at = kernels.nextReachingInOrder(at, end, factorsAt, sign, lessNoise(best.threshold));
        if (at === end) return;
        visit(at / SUM_BYTES);
      }
    },

    /** Calls `visit` once for each place of `among` whose score, times `sign`, may be high enough to enter `best`. */
    scan(among: Uint32Array, sign: number, best: TopK, visit: (place: number) => void): void {
      const first = among.buffer === cells.buffer ? 0 : places;
      if (first > 0) cells.set(among, first);
      const end = cellsAt + ITEM_BYTES * (first + among.length);
      // `among` has repeats. A visited place's sum is set to NaN until the scan ends, so that it is skipped.
      const visited: number[] = [];
      const hidden: number[] = [];
      for (let at = cellsAt + ITEM_BYTES * first; ; at += ITEM_BYTES) {
        at = kernels.nextReaching(at, end, factorsAt, sign, lessNoise(best.threshold));
        if (at === end) break;
        const place = cells[(at - cellsAt) / ITEM_BYTES];
        visit(place);
        visited.push(place);
        hidden.push(sums[place]);
        sums[place] = NaN;
      }
      for (let i = 0; i < visited.length; i++) sums[visited[i]] = hidden[i];
    },
  };
}
