import { stringAt, stringCount } from "../dataset/strings.ts";
import {
  firstTerm,
  placesWith,
  type TermIndex,
  type TermRun,
  termsEqual,
  termsStarting,
} from "../dataset/term-index.ts";
import { wordsOf } from "../fold-text.ts";
import type { SearchIndex } from "../model/search-index.ts";
import { nameKey, neededWords } from "./search-index.ts";

/** What each word of the text earns a place, by its best match. */
const POINTS = {
  /** It is a word of the name, or starts one. */
  name: 9,
  label: 8,
  /** It starts a word of the name, but it is a kind or a category: "bar" hardly asks for "Barclays". */
  unlikelyStart: 7,
  joined: 6,
  labelStart: 5,
  inside: 4,
  /** Less one for each edit. */
  typo: 4,
  labelTypo: 3,
  /** With an edit, it starts a word. */
  typoInStart: 1,
};
export const WHOLE_NAME = 255;
/** The score of a text of one word that is a word of the name. */
export const GOOD_MATCH = 1 + POINTS.name;
/** Further words are ignored, which bounds a request's work. */
const MOST_WORDS = 12;

/** Searches the packed bytes, so that only likely terms are decoded. */
function termsHolding({ terms }: TermIndex, word: string): TermRun[] {
  const { offsets, utf8 } = terms;
  const bytes = Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length);
  const wanted = Buffer.from(word);
  const found: TermRun[] = [];
  let term = 0;
  for (let at = bytes.indexOf(wanted); at >= 0; at = bytes.indexOf(wanted, offsets[term + 1])) {
    while (offsets[term + 1] <= at) term++;
    if (at + wanted.length <= offsets[term + 1]) found.push([term, term + 1]);
  }
  return found;
}

/** A short word or a number with an edit is another word. */
const editsAllowed = (word: string): number =>
  word.length < 4 || /\d/.test(word) ? 0 : word.length < 8 ? 1 : 2;

/**
 * The terms within a few edits of a word, where a swap of two letters is one edit (Damerau, 1964). Sorted terms
 * are walked as a trie, with a row of the distance table for each letter, and most branches end early.
 */
function visitTypos(
  { terms }: TermIndex,
  word: string,
  visit: (run: TermRun, edits: number, isWhole: boolean) => void,
) {
  const most = editsAllowed(word);
  function walk([start, end]: TermRun, prefix: string, row: number[], rowBefore: number[]): void {
    const depth = prefix.length;
    const edits = row[word.length];
    if (edits <= most) visit([start, end], edits, false);
    let from = start;
    if (from < end && stringAt(terms, from) === prefix) {
      if (edits <= most) visit([from, from + 1], edits, true);
      from++;
    }
    while (from < end) {
      const letter = stringAt(terms, from)[depth];
      const to = firstTerm(terms, [from, end], (term) => term[depth] > letter);
      const next = [depth + 1];
      for (let i = 1; i <= word.length; i++) {
        next[i] = Math.min(row[i] + 1, next[i - 1] + 1, row[i - 1] + Number(word[i - 1] !== letter));
        const isSwap = i > 1 && depth > 0 && word[i - 2] === letter && word[i - 1] === prefix[depth - 1];
        if (isSwap) next[i] = Math.min(next[i], rowBefore[i - 2] + 1);
      }
      if (Math.min(...next) <= most) walk([from, to], prefix + letter, next, row);
      from = to;
    }
  }
  if (most > 0)
    walk(
      [0, stringCount(terms)],
      "",
      Array.from({ length: word.length + 1 }, (_, i) => i),
      [],
    );
}

/** Writes what one word earns each place. */
function scoreWord(
  { words, joined, labels }: SearchIndex,
  word: string,
  { isAlone, forgivesTypos }: { isAlone: boolean; forgivesTypos: boolean },
  points: Uint8Array,
) {
  const award = (index: TermIndex, run: TermRun, earned: number) => {
    const places = placesWith(index, run);
    for (let i = 0; i < places.length; i++) if (points[places[i]] < earned) points[places[i]] = earned;
  };
  const label = termsEqual(labels, word);
  award(words, termsEqual(words, word), POINTS.name);
  award(words, termsStarting(words, word), label[0] < label[1] ? POINTS.unlikelyStart : POINTS.name);
  // "Cafe" alone asks for the nearest or best café, whatever its name.
  award(labels, label, isAlone ? POINTS.name : POINTS.label);
  award(joined, termsStarting(joined, word), POINTS.joined);
  if (word.length > 2) award(labels, termsStarting(labels, word), POINTS.labelStart);
  for (const run of termsHolding(words, word)) award(words, run, POINTS.inside);
  if (!forgivesTypos) return;
  visitTypos(words, word, (run, edits, isWhole) => {
    if (isWhole) award(words, run, POINTS.typo - edits);
    else if (word.length > 4 && edits === 1) award(words, run, POINTS.typoInStart);
  });
  visitTypos(
    joined,
    word,
    (run, edits, isWhole) => isWhole && edits === 1 && award(joined, run, POINTS.typo - 2),
  );
  visitTypos(labels, word, (run, edits, isWhole) => isWhole && award(labels, run, POINTS.labelTypo - edits));
}

/**
 * How well each place matches a text; 0 for one that fails any of its words. Typos are forgiven only where no
 * place that the caller may see matches well as it was typed.
 */
export function matchScores(
  index: SearchIndex,
  placeCount: number,
  text: string,
  isVisible: (place: number) => boolean,
): Uint8Array {
  const typed = wordsOf(text);
  const words = [...new Set(neededWords(typed))].slice(0, MOST_WORDS);
  const points = new Uint8Array(placeCount);
  function scoresOf(forgivesTypos: boolean): Uint8Array {
    const scores = new Uint8Array(placeCount).fill(Math.sign(words.length));
    for (const word of words) {
      scoreWord(index, word, { isAlone: words.length === 1, forgivesTypos }, points.fill(0));
      let left = 0;
      for (let place = 0; place < placeCount; place++) {
        scores[place] = scores[place] && points[place] && scores[place] + points[place];
        left |= scores[place];
      }
      if (left === 0) break;
    }
    for (const place of placesWith(index.keys, termsEqual(index.keys, nameKey(typed))))
      scores[place] = WHOLE_NAME;
    return scores;
  }
  const asTyped = scoresOf(false);
  const good = 1 + POINTS.labelStart * words.length;
  return asTyped.some((score, place) => score >= good && isVisible(place)) ? asTyped : scoresOf(true);
}
