import { firstIndex } from "../../domain/collections.ts";
import { type Sparse, sparseFromRows } from "../../math/sparse.ts";
import { packStrings, type Strings, stringAt, stringCount } from "./strings.ts";

/** An inverted index. */
export interface TermIndex {
  /** Sorted, so the terms that start alike are next to each other. */
  terms: Strings;
  /** Term → places, ascending. */
  places: Sparse;
}

export type TermRange = readonly [from: number, to: number];

/** Takes places in ascending order. */
export function createTermIndex() {
  const placesOf = new Map<string, number[]>();
  return {
    add(term: string, place: number): void {
      const places = placesOf.get(term);
      if (!places) placesOf.set(term, [place]);
      else if (places.at(-1) !== place) places.push(place);
    },
    finish(): TermIndex {
      const terms = [...placesOf.keys()].sort();
      return {
        terms: packStrings(terms),
        places: sparseFromRows(terms.map((term) => placesOf.get(term) ?? [])),
      };
    },
  };
}

/** The first term of the range that passes, or the end of the range. Once a term passes, all later ones must. */
export const firstTerm = (terms: Strings, [from, to]: TermRange, passes: (term: string) => boolean): number =>
  firstIndex(from, to, (index) => passes(stringAt(terms, index)));

export function termsStarting({ terms }: TermIndex, prefix: string): TermRange {
  const from = firstTerm(terms, [0, stringCount(terms)], (term) => term >= prefix);
  return [from, firstTerm(terms, [from, stringCount(terms)], (term) => !term.startsWith(prefix))];
}

/** A range of one term, or of none. */
export function termsEqual({ terms }: TermIndex, wanted: string): TermRange {
  const from = firstTerm(terms, [0, stringCount(terms)], (term) => term >= wanted);
  return [from, from + Number(from < stringCount(terms) && stringAt(terms, from) === wanted)];
}

/** The places of all the terms in the range. A place with several of them is repeated. */
export const placesWith = ({ places: { offsets, columns } }: TermIndex, [from, to]: TermRange): Uint32Array =>
  columns.subarray(offsets[from], offsets[to]);
