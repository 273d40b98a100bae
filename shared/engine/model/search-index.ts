import type { TermIndex } from "../dataset/term-index.ts";

/** A letter, and what stands for it in the index: "館" and "馆". */
export type LetterFold = [letter: string, folded: string];

/** All of it is folded, and covers a place's names in every language. A place without a name goes by its id. */
export interface SearchIndex {
  words: TermIndex;
  /** Two words in a row, and whole names, with no space between. */
  joined: TermIndex;
  /** Each name's `nameKey`. */
  keys: TermIndex;
  /** The words of its kind, its categories, its cuisines and the diets that it caters for. */
  labels: TermIndex;
  /** They were applied to all of the above, and so must be applied to a query. */
  letterFolds: LetterFold[];
}
