import type { Links } from "../../model/auto-index.ts";

/** Each source's sum for the places that one request reaches, packed into slots so that no step walks the whole city. */
export interface SourceSums {
  /** Each place's slot, or -1. */
  slots: Int32Array;
  /** The place in each of the first `count` slots. */
  places: Uint32Array;
  count: number;
  /** How many values each slot has in `cells`. */
  width: number;
  cells: Float32Array;
  /** By slot. */
  scores: Float64Array;
}

/** One source's part of the sums. */
export interface Column {
  sums: SourceSums;
  index: number;
  /** All that has been added. */
  total: number;
}

export const createSums = (placeCount: number, width: number): SourceSums => ({
  slots: new Int32Array(placeCount).fill(-1),
  places: new Uint32Array(placeCount),
  count: 0,
  width,
  cells: new Float32Array(placeCount * width),
  scores: new Float64Array(placeCount),
});

export function clearSums(sums: SourceSums): SourceSums {
  const { slots, places, count } = sums;
  for (let slot = 0; slot < count; slot++) slots[places[slot]] = -1;
  sums.cells.fill(0, 0, count * sums.width);
  sums.count = 0;
  return sums;
}

/** The place's slot, which is made if it has none. */
export function slotFor(sums: SourceSums, place: number): number {
  const slot = sums.slots[place];
  if (slot >= 0) return slot;
  sums.slots[place] = sums.count;
  sums.places[sums.count] = place;
  return sums.count++;
}

export function addPlace(column: Column, place: number, amount: number): void {
  const { sums } = column;
  sums.cells[slotFor(sums, place) * sums.width + column.index] += amount;
  column.total += amount;
}

/** Adds a place's strongest links, up to `most`. */
export function addLinks(column: Column, links: Links, place: number, weight: number, most = Infinity): void {
  const { sums, index } = column;
  const { cells, width } = sums;
  const { offsets, columns, strengths } = links;
  const unit = weight * links.units[place];
  const end = Math.min(offsets[place + 1], offsets[place] + most);
  let total = 0;
  for (let link = offsets[place]; link < end; link++) {
    const strength = strengths[link] * strengths[link];
    cells[slotFor(sums, columns[link]) * width + index] += unit * strength;
    total += strength;
  }
  column.total += unit * total;
}
