import { isDeepStrictEqual } from "node:util";
import type { Bipartite } from "../../../math/projection.ts";
import {
  filterEntries,
  gather,
  gatherRows,
  range,
  rowCount,
  rowLength,
  type Sparse,
  transpose,
} from "../../../math/sparse.ts";
import { type Lists, placeCount } from "../../dataset/city.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import type { ListGraph, ListIndex, SimRankGraph } from "../../model/list-index.ts";
import type { BuildContext, Parallel } from "../../model/parallel.ts";
import { compacted } from "./diagonal-solver.ts";
import { findDiagonals, QUICK_ROUND, roughDiagonals } from "./diagonals.ts";
import { supportedParts } from "./floor.ts";
import { storeRows } from "./stored-rows.ts";

type ListBuildContext = Pick<BuildContext, "parallel" | "rowBudgetBytes">;

/** `earlier` are another model's graphs, whose diagonals are reused where the lists are the same. */
export async function buildListIndex(
  city: IndexedCity,
  context: ListBuildContext,
  earlier: SimRankGraph[] = [],
): Promise<ListIndex> {
  const { lists } = city;
  const graph = bipartiteOf(lists.places, placeCount(city));
  const floored = flooredGraph(city);
  const budget = { ...context, rowBudgetBytes: context.rowBudgetBytes / (floored ? 2 : 1) };
  const all = {
    ...graph,
    sizes: lists.size,
    listed: listedIn(graph),
    shared: await storeRows(graph, null, budget),
    simRank: withDiagonalsOf(earlier[0], graph) ?? (await buildSimRankGraph(graph, context.parallel)),
    floor: null,
  };
  if (floored?.floor) {
    floored.shared = await storeRows(floored, floored.floor.personOf, budget);
    floored.simRank =
      withDiagonalsOf(earlier[1], floored.simRank) ??
      (await buildSimRankGraph(floored.simRank, context.parallel, QUICK_ROUND));
  }
  return { all, floored };
}

/**
 * The graph of lists under the privacy floor. A list with an owner keeps only the places that enough people have,
 * and links that only one person supports are dropped at request time. This is quick to make: `buildListIndex` adds
 * the stored rows and exact SimRank diagonals.
 */
export function flooredGraph(city: IndexedCity): ListGraph | null {
  const { lists, people } = city;
  if (lists.owner.every((owner) => owner < 0)) return null;
  const personOf = lists.owner.map((owner) => (owner < 0 ? -1 : people.personOf[owner]));
  const { offsets, columns } = filterEntries(
    lists.places,
    (list, place) => personOf[list] < 0 || people.isCommon[place] === 1,
  );
  const graph = bipartiteOf({ offsets, columns }, placeCount(city));
  const parts = bipartiteOf(supportedParts(graph, personOf), placeCount(city));
  const isLinked = new Uint8Array(placeCount(city));
  for (const place of parts.placesOf.columns) isLinked[place] = 1;
  return {
    ...graph,
    sizes: lists.size,
    listed: listedIn(graph),
    shared: {
      offsets: new Uint32Array(placeCount(city) + 1),
      columns: new Uint32Array(0),
      values: new Float32Array(0),
    },
    simRank: { ...parts, diagonals: roughDiagonals(parts) },
    floor: { personOf, isLinked },
  };
}

export const bipartiteOf = (lists: Sparse, places: number): Bipartite => ({
  placesOf: lists,
  groupsOf: transpose(lists, places),
});

export const listedIn = ({ groupsOf }: Bipartite): Uint32Array =>
  range(rowCount(groupsOf)).filter((place) => rowLength(groupsOf, place) > 0);

export const buildSimRankGraph = async (
  graph: Bipartite,
  parallel: Parallel,
  mostWork?: number,
): Promise<SimRankGraph> => ({
  ...graph,
  diagonals: await findDiagonals(graph, parallel, mostWork),
});

/** Null unless the two graphs are the same but for places that are in no list. */
function withDiagonalsOf(earlier: SimRankGraph | undefined, graph: Bipartite): SimRankGraph | null {
  if (!earlier) return null;
  const [before, after] = [earlier, graph].map(compacted);
  if (!isDeepStrictEqual(before.graph.placesOf, after.graph.placesOf)) return null;
  const diagonals = earlier.diagonals.map((diagonal) => {
    const places = new Float32Array(rowCount(graph.groupsOf)).fill(1);
    for (const [i, place] of after.places.entries()) places[place] = diagonal.places[before.places[i]];
    return { ...diagonal, places };
  });
  return { ...graph, diagonals };
}

export function selectLists(lists: Lists, keep: (list: number) => boolean): Lists {
  const kept = range(rowCount(lists.places)).filter(keep);
  return {
    places: gatherRows(lists.places, kept),
    owner: gather(lists.owner, kept),
    size: gather(lists.size, kept),
    collaborative: gather(lists.collaborative, kept),
  };
}
