import type { Bipartite } from "../../math/projection.ts";
import type { Sparse } from "../../math/sparse.ts";

/**
 * Whole rows of a projection, by place, with ascending columns. An empty row is one that isn't stored:
 * it is computed from the graph when asked for, so the budget costs time and never changes a score.
 */
export interface StoredRows extends Sparse {
  values: Float32Array;
}

/** SimRank's diagonal correction for one decay: all that must be stored of it (Maehara et al. 2014). */
export interface Diagonal {
  decay: number;
  places: Float32Array;
  lists: Float32Array;
}

/** What finding the diagonals takes. */
export interface DiagonalInput extends Bipartite {
  decays: number[];
}

/** The graph that SimRank walks. */
export interface SimRankGraph extends Bipartite {
  diagonals: Diagonal[];
}

/** Places and lists, with what the measures need of them. */
export interface ListGraph extends Bipartite {
  /** The larger of each list's declared size and its count of places. */
  sizes: Uint32Array;
  /** The places that are in a list, ascending: the method's candidates. */
  listed: Uint32Array;
  /** How many lists each two places share. */
  shared: StoredRows;
  simRank: SimRankGraph;
  /** Under the privacy floor, the person behind each list, or -1 for an editorial one. */
  floor: {
    personOf: Int32Array;
    /** 1 for a place that is linked to another. */
    isLinked: Uint8Array;
  } | null;
}

export interface ListIndex {
  all: ListGraph;
  /** The lists under the privacy floor; null where no list has an owner. */
  floored: ListGraph | null;
}
