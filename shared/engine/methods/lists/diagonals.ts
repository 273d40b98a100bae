import type { Bipartite } from "../../../math/projection.ts";
import { rowCount, rowLength, type Sparse } from "../../../math/sparse.ts";
import type { Diagonal } from "../../model/list-index.ts";
import { type Block, blocksOf, type Parallel } from "../../model/parallel.ts";
import { sampleDiagonals } from "./diagonal-sampler.ts";
import { compacted, MOST_PLACES_SOLVED, solveDiagonal, swapped, workPerRound } from "./diagonal-solver.ts";
import { MEASURES } from "./measures.ts";

/**
 * The most work that one round of the solver may take, in `workPerRound`'s units. A whole solution takes about 25
 * seconds at the first limit, and one second at the second.
 */
const SLOW_ROUND = 300_000_000;
export const QUICK_ROUND = 12_000_000;

const DECAYS = Object.values(MEASURES).flatMap((measure) =>
  measure.kind === "simrank" ? [measure.decay] : [],
);

/** An approximation that is free to compute: it counts only the walks that meet at their first step. */
export function roughDiagonals({ groupsOf, placesOf }: Bipartite): Diagonal[] {
  const diagonalOf = (side: Sparse, decay: number) =>
    new Float32Array(rowCount(side)).map((_, node) => 1 - decay / (rowLength(side, node) || Infinity));
  return DECAYS.map((decay) => ({
    decay,
    places: diagonalOf(groupsOf, decay),
    lists: diagonalOf(placesOf, decay),
  }));
}

/**
 * One diagonal for each SimRank measure. It is solved exactly if a round takes at most `mostWork`, and otherwise
 * estimated by sampling. By default, graphs of up to `MOST_PLACES_SOLVED` places get the higher limit.
 */
export async function findDiagonals(
  { groupsOf, placesOf }: Bipartite,
  parallel: Parallel,
  mostWork?: number,
): Promise<Diagonal[]> {
  const input = { groupsOf, placesOf, decays: DECAYS };
  const { graph, places: listed } = compacted(input);
  const work = Math.min(workPerRound(graph), workPerRound(swapped(graph)));
  if (work <= (mostWork ?? (listed.length <= MOST_PLACES_SOLVED ? SLOW_ROUND : QUICK_ROUND))) {
    const onePerDecay = DECAYS.map((_, i): Block => [i, i + 1]);
    return parallel(solveDiagonal, input, onePerDecay);
  }

  const places = rowCount(groupsOf);
  const nodes = places + rowCount(placesOf);
  const blocks = blocksOf(nodes);
  const outputs = await parallel(sampleDiagonals, input, blocks);
  return DECAYS.map((decay, i) => {
    const diagonal = new Float32Array(nodes);
    for (const [block, [from]] of blocks.entries()) diagonal.set(outputs[block][i], from);
    return { decay, places: diagonal.subarray(0, places), lists: diagonal.subarray(places) };
  });
}
