import { addToEach, type SparseRow } from "../../../math/projected-row.ts";
import { type Bipartite, rowCosts } from "../../../math/projection.ts";
import { rowCount, rowLength } from "../../../math/sparse.ts";
import { strongestRows } from "../../../math/strongest-rows.ts";
import { keepLargest } from "../../../math/top-k.ts";
import { FLOOR_SUPPORTERS } from "../../dataset/privacy.ts";
import type { Links } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";

/** Links places that share a group: a user's places, a list, a pair of visits in a row, or a category. */
export interface Projection extends Bipartite {
  weights: Float32Array;
  /** A link is (the shared groups' weights × its origin's scale × its target's scale) ^ power. */
  originScales: Float32Array;
  targetScales: Float32Array;
  power: number;
  linksPerPlace: number;
  /** The person behind each group, ascending; null where groups are not personal, and so have no privacy floor. */
  owners: Uint32Array | null;
  keepsSupport: boolean;
}

const FULL_STRENGTH = 0xff;
/** Links are chosen by strength before the floor takes those of one person, so this many times more are tried. */
const TRIED_PER_LINK = 2;

export const strengthAt = ({ strengths, units }: Links, place: number, link: number): number =>
  units[place] * strengths[link] * strengths[link];

export function totalStrength(links: Links, place: number): number {
  let total = 0;
  for (let link = links.offsets[place]; link < links.offsets[place + 1]; link++)
    total += strengthAt(links, place, link);
  return total;
}

export const PROJECT_LINKS: Task<Projection, Links> = {
  name: "auto/project-links",
  run(projection, from, to) {
    const { weights, originScales, targetScales, power, linksPerPlace, owners } = projection;
    // One more, as a row holds its own place too.
    const tried = (owners ? TRIED_PER_LINK : 1) * linksPerPlace + 1;
    const rowAt = strongestRows(projection, weights, tried, targetScales);
    const supportIn = owners && supportCounter(projection, owners);
    const writer = linkWriter(to - from, linksPerPlace, projection.keepsSupport);
    for (let place = from; place < to; place++) {
      const row = rowAt(place);
      const { cells, values } = row;
      const support = supportIn?.(place, row);
      let count = 0;
      for (let i = 0; i < row.count; i++) {
        if (cells[i] === place || (support && support[cells[i]] < FLOOR_SUPPORTERS)) continue;
        values[count] = values[i] * targetScales[cells[i]] * originScales[place];
        cells[count++] = cells[i];
      }
      keepLargest(values, cells, count, linksPerPlace);
      count = Math.min(count, linksPerPlace);
      for (let i = 0; i < count; i++) values[i] = Math.exp(power * Math.log(values[i]));
      writer.add({ cells, values, count }, support);
    }
    return writer.finish();
  },
};

/** Counts, by place, the different people behind the cells of a row. Other places' counts mean nothing. */
function supportCounter({ groupsOf, placesOf }: Bipartite, owners: Uint32Array) {
  const counts = new Float32Array(rowCount(groupsOf));
  const countedFor = new Int32Array(counts.length);
  const { offsets, columns } = placesOf;
  return (place: number, row: SparseRow): Float32Array => {
    for (let i = 0; i < row.count; i++) {
      counts[row.cells[i]] = 0;
      countedFor[row.cells[i]] = -1;
    }
    const [first, end] = [groupsOf.offsets[place], groupsOf.offsets[place + 1]];
    const ownerAt = (entry: number) => (entry >= first && entry < end ? owners[groupsOf.columns[entry]] : -1);
    for (let entry = first; entry < end; entry++) {
      const group = groupsOf.columns[entry];
      const owner = owners[group];
      if (ownerAt(entry - 1) !== owner && ownerAt(entry + 1) !== owner) {
        addToEach(counts, columns, offsets[group], offsets[group + 1], 1);
        continue;
      }
      for (let i = offsets[group]; i < offsets[group + 1]; i++) {
        counts[columns[i]] += Number(countedFor[columns[i]] !== owner);
        countedFor[columns[i]] = owner;
      }
    }
    return counts;
  };
}

export async function projectLinks(projection: Projection, parallel: Parallel): Promise<Links> {
  const costs = rowCosts(projection);
  const costOf = (place: number): number =>
    rowLength(projection.groupsOf, place) > 0 ? costs[place] + 4 * projection.linksPerPlace : 0;
  return joinLinks(await parallel(PROJECT_LINKS, projection, blocksOf(costs.length, costOf, 16)));
}

/** About half a second's work. */
const MOST_QUICK_COST = 4e7;

/** The same on this thread, or no links at all where they would take long. */
export function quickLinks(projection: Projection): Links {
  const costs = rowCosts(projection);
  const isQuick =
    costs.reduce((sum, cost) => sum + cost + (cost > 0 ? 20 * projection.linksPerPlace : 0), 0) <=
    MOST_QUICK_COST;
  return isQuick ? PROJECT_LINKS.run(projection, 0, costs.length) : emptyLinks(costs.length, 0, false);
}

const emptyLinks = (rows: number, links: number, hasSupport: boolean): Links => ({
  offsets: new Uint32Array(rows + 1),
  units: new Float32Array(rows),
  columns: new Uint32Array(links),
  strengths: new Uint8Array(links),
  support: hasSupport ? new Uint8Array(links) : null,
});

/** A link's weakness and its target share 32 bits while its row is sorted. */
const TARGET_BITS = 24;

/** Packs rows of links, one after another. */
export function linkWriter(rows: number, linksPerRow: number, hasSupport = false) {
  const { offsets, units, columns, strengths, support } = emptyLinks(rows, rows * linksPerRow, hasSupport);
  let written = 0;
  return {
    add({ cells, values, count }: SparseRow, supportByPlace?: Float32Array): void {
      const start = offsets[written];
      let peak = 0;
      for (let i = 0; i < count; i++) if (values[i] > peak) peak = values[i];
      for (let i = 0; i < count; i++) {
        const strength = Math.max(1, Math.round(FULL_STRENGTH * Math.sqrt(values[i] / peak)));
        columns[start + i] = ((FULL_STRENGTH - strength) << TARGET_BITS) | cells[i];
      }
      if (count > 1) columns.subarray(start, start + count).sort();
      for (let link = start; link < start + count; link++) {
        strengths[link] = FULL_STRENGTH - (columns[link] >>> TARGET_BITS);
        columns[link] &= (1 << TARGET_BITS) - 1;
        if (support && supportByPlace) support[link] = Math.min(supportByPlace[columns[link]], 0xff);
      }
      units[written] = peak / FULL_STRENGTH ** 2;
      offsets[++written] = start + count;
    },
    finish: (): Links => ({
      offsets,
      units,
      columns: columns.slice(0, offsets[rows]),
      strengths: strengths.slice(0, offsets[rows]),
      support: support?.slice(0, offsets[rows]) ?? null,
    }),
  };
}

function joinLinks(blocks: Links[]): Links {
  const links = emptyLinks(
    blocks.reduce((sum, block) => sum + rowCount(block), 0),
    blocks.reduce((sum, block) => sum + block.columns.length, 0),
    blocks.some((block) => block.support),
  );
  let row = 0;
  for (const block of blocks) {
    const start = links.offsets[row];
    links.units.set(block.units, row);
    links.columns.set(block.columns, start);
    links.strengths.set(block.strengths, start);
    if (block.support) links.support?.set(block.support, start);
    for (const end of block.offsets.subarray(1)) links.offsets[++row] = start + end;
  }
  return links;
}
