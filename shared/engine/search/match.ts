import { stringAt, stringCount } from "../dataset/strings.ts";
import {
  firstTerm,
  placesWith,
  type TermIndex,
  type TermRange,
  termsEqual,
  termsStarting,
} from "../dataset/term-index.ts";
import type { SearchIndex } from "../model/search-index.ts";
import { nameKey, neededWords, searchWords } from "./search-index.ts";

/** What each word of the text earns a place, by its best match. */
const POINTS = {
  /** It is a word of the name, or starts one. */
  name: 9,
  label: 8,
  /** It starts a word of the name, but it is a kind or a category: "bar" hardly asks for "Barclays". */
  unlikelyStart: 7,
  /** It starts two words in a row, typed as one. */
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
/** The least score of a place that matches so many words well. Typos alone never reach it. */
export const goodScore = (wordCount: number): number => 1 + POINTS.labelStart * wordCount;
/** Further words are ignored, which bounds a request's work. */
const MOST_WORDS = 12;

const bytesOf = ({ terms: { utf8 } }: TermIndex) => Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length);

/** The terms that contain a word. It searches their packed bytes, which is quicker than decoding each. */
function termsHolding(index: TermIndex, word: string): TermRange[] {
  const { offsets } = index.terms;
  const bytes = bytesOf(index);
  const wanted = Buffer.from(word);
  const found: TermRange[] = [];
  let term = 0;
  for (let at = bytes.indexOf(wanted); at >= 0; at = bytes.indexOf(wanted, offsets[term + 1])) {
    while (offsets[term + 1] <= at) term++;
    if (at + wanted.length <= offsets[term + 1]) found.push([term, term + 1]);
  }
  return found;
}

/** Scripts in which names have no spaces between words, so that a part of a term may be a whole word. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** In letters. It bounds the work of splitting a word. */
const LONGEST_UNSPACED = 40;

/** Splits "青山博物馆" into the longest pieces that names hold. A word that won't split into pieces of two letters or more stays whole. */
function splitUnspaced({ words, labels }: SearchIndex, word: string): string[] {
  if (!UNSPACED.test(word) || word.length > LONGEST_UNSPACED) return [word];
  const isKnown = (piece: string) => {
    const [from, to] = termsStarting(labels, piece);
    return from < to || bytesOf(words).includes(piece);
  };
  // Korean is folded into its letters, and must be cut between syllables.
  const letters = [...word.normalize("NFC")].map((letter) => letter.normalize("NFD"));
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < letters.length; start = end) {
    while (end < letters.length && isKnown(letters.slice(start, end + 1).join(""))) end++;
    if (end - start < 2) return [word];
    pieces.push(letters.slice(start, end).join(""));
  }
  return pieces;
}

/** With one edit, a short word or a number becomes a different word, so it gets none. */
const editsAllowed = (word: string): number =>
  word.length < 4 || /\d/.test(word) ? 0 : word.length < 8 ? 1 : 2;

/**
 * The terms within a few edits of a word, where a swap of two letters is one edit (Damerau, 1964). Sorted terms
 * are walked as a trie, with a row of the distance table for each letter, and most branches end early.
 */
function visitTypos(
  { terms }: TermIndex,
  word: string,
  visit: (run: TermRange, edits: number, isWhole: boolean) => void,
) {
  const most = editsAllowed(word);
  function walk([start, end]: TermRange, prefix: string, row: number[], rowBefore: number[]): void {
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
  const award = (index: TermIndex, run: TermRange, earned: number) => {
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
  const inside = UNSPACED.test(word) ? POINTS.joined : POINTS.inside;
  for (const run of termsHolding(words, word)) award(words, run, inside);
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
 * How well each place matches a text, or 0. A place must match every word. Typos are forgiven only where no place
 * that the caller may see matches well as typed. If there is still none, a place may miss one word and match the rest well.
 */
export function matchScores(
  index: SearchIndex,
  placeCount: number,
  text: string,
  isVisible: (place: number) => boolean,
  { mayMissWord = false } = {},
): Uint8Array {
  const typed = searchWords(text, index.letterFolds);
  const needed = neededWords(typed).slice(0, MOST_WORDS);
  const words = [...new Set(needed.flatMap((word) => splitUnspaced(index, word)))].slice(0, MOST_WORDS);
  const pointsOf = (word: string, forgivesTypos: boolean) => {
    const points = new Uint8Array(placeCount);
    scoreWord(index, word, { isAlone: words.length === 1, forgivesTypos }, points);
    return points;
  };
  const withTypos = new Map<string, Uint8Array>();
  const forgivingPointsOf = (word: string) => {
    const points = withTypos.get(word) ?? pointsOf(word, true);
    withTypos.set(word, points);
    return points;
  };
  const wholeNames = placesWith(index.keys, termsEqual(index.keys, nameKey(typed)));
  function scoresOf(pointsFor: (word: string) => Uint8Array): Uint8Array {
    const scores = new Uint8Array(placeCount).fill(Math.sign(words.length));
    for (const word of words) if (!addPoints(scores, pointsFor(word))) break;
    for (const place of wholeNames) scores[place] = WHOLE_NAME;
    return scores;
  }

  const asTyped = scoresOf((word) => pointsOf(word, false));
  if (anyReaches(asTyped, goodScore(words.length), isVisible)) return asTyped;
  const forgiving = scoresOf(forgivingPointsOf);
  if (!mayMissWord || words.length < 2 || anyReaches(forgiving, 1, isVisible)) return forgiving;
  return scoresMissingOne(words.map(forgivingPointsOf));
}

/** Adds one word's points, and drops the places that earn none. False if no place is left. */
function addPoints(scores: Uint8Array, points: Uint8Array): boolean {
  let left = 0;
  for (let place = 0; place < scores.length; place++) {
    if (scores[place] === 0) continue;
    scores[place] = points[place] && scores[place] + points[place];
    left |= scores[place];
  }
  return left !== 0;
}

function anyReaches(scores: Uint8Array, least: number, isVisible: (place: number) => boolean): boolean {
  for (let place = 0; place < scores.length; place++)
    if (scores[place] >= least && isVisible(place)) return true;
  return false;
}

/** Each place's score without its worst word, where it matches all the others well. */
function scoresMissingOne(pointsByWord: Uint8Array[]): Uint8Array {
  const least = goodScore(pointsByWord.length - 1);
  const [first, second] = pointsByWord;
  const scores = new Uint8Array(first.length);
  for (let place = 0; place < scores.length; place++) {
    if ((first[place] | second[place]) === 0) continue;
    let [sum, worst, missed] = [1, Infinity, 0];
    for (const points of pointsByWord) {
      sum += points[place];
      worst = Math.min(worst, points[place]);
      if (points[place] === 0) missed++;
    }
    if (missed <= 1 && sum - worst >= least) scores[place] = sum - worst;
  }
  return scores;
}
