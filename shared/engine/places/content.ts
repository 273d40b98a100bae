import type { Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { filterEntries, range, rowOf, type Sparse, transpose } from "../../math/sparse.ts";
import { packStrings, type Strings } from "../dataset/strings.ts";

/** What places are, derived at each build from their names, categories and details. */
export interface Content {
  /** The model keeps its own list, so that the table of kinds may change. */
  kindNames: Kind[];
  /** A position in `kindNames` plus 1; 0 for an unknown kind. */
  kinds: Uint8Array;
  /** The same, with a guess for some of unknown kind. These guesses only help to rank. */
  likelyKinds: Uint8Array;
  /** 1 for a place of an errand's kind, and for one inside an airport. */
  errands: Uint8Array;
  /** Branches of a chain and copies of a place share a number above 0. */
  chains: Uint32Array;
  /** Whom each place suits. Read them with traits.ts. */
  traits: Uint32Array;
  /** The sight that each place is part of, plus 1; 0 for none. */
  wholes: Uint32Array;
  /** How a place stands by what its source knows, with no activity: above 0, and about 1 for an ordinary place. */
  prior: Float32Array;
  /** Place → its finer tastes, then its categories, then the words of its name that other places have too. */
  tastes: Sparse;
  tasteNames: Strings;
  /** Where categories and words start among `tasteNames`. Each of the three runs is sorted. */
  firstCategory: number;
  firstWord: number;
}

export const kindOf = ({ content }: { content: Content }, place: number): Kind | null =>
  content.kindNames[content.kinds[place] - 1] ?? null;

export const isErrand = ({ content }: { content: Content }, place: number): boolean =>
  content.errands[place] === 1;

const placesByChain = cachedPer((chains: Uint32Array) => {
  const chainOf = { offsets: range(chains.length + 1), columns: chains };
  return transpose(
    filterEntries(chainOf, (_place, chain) => chain > 0),
    chains.length + 1,
  );
});

/** The places that have this number in `chains`. There are none for 0. */
export const branchesOf = (chains: Uint32Array, chain: number): Uint32Array =>
  rowOf(placesByChain(chains), chain);

/** For a model that was built without it. This needs no vocabulary, which would slow every cold start. */
export const unknownContent = (places: number): Content => ({
  kindNames: [],
  kinds: new Uint8Array(places),
  likelyKinds: new Uint8Array(places),
  errands: new Uint8Array(places),
  chains: new Uint32Array(places),
  traits: new Uint32Array(places),
  wholes: new Uint32Array(places),
  prior: new Float32Array(places).fill(1),
  tastes: { offsets: new Uint32Array(places + 1), columns: new Uint32Array(0) },
  tasteNames: packStrings([]),
  firstCategory: 0,
  firstWord: 0,
});
