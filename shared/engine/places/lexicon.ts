import type { Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { wordsOf } from "../fold-text.ts";
import names from "./words/names.json" with { type: "json" };

// Finds the words of words/names.json in a text. In that file "_" joins a phrase, and a mark says where a word counts:
//
//   museum    anywhere in a name
//   park$     only at its end: "Hyde Park", but not "Park Avenue Dental"
//   ^parc     only at its start
//   -kirche   also as the end of a compound
//   palace$?  only for a well-known place, or to narrow a category: most of a city's "palaces" are restaurants
//   =southern only as a whole category

export type Position = "anywhere" | "end" | "start" | "category";

export interface Entry {
  position: Position;
  isDoubtful: boolean;
  kind: Kind | null;
  taste?: string;
}

export interface Lexicon {
  phrases: Map<string, Entry[]>;
  /** The words that a longer phrase starts with. */
  openers: Set<string>;
  /** The last parts of compounds, by their last three letters, longest first. */
  suffixes: Map<string, [suffix: string, entry: Entry][]>;
  /** Captures the known words of the scripts that are written without spaces. */
  unspaced: RegExp;
  /** The kind that each taste implies. */
  tasteKinds: Map<string, Kind | null>;
  /** These follow a taste without changing its kind: a sushi bar is a restaurant, and a coffee shop a café. */
  vagueNouns: Set<string>;
  streets: Set<string>;
  /** A name that ends in one of these is of a building or a business, whatever sight it mentions. */
  premises: Set<string>;
  /** What follows one of these says where the place is, or whose: "Café at the Museum". */
  prepositions: Set<string>;
  articles: Set<string>;
}

const MOST_WORDS_IN_A_PHRASE = 5;
/** A compound has at least this many letters before its last part. */
const SHORTEST_STEM = 3;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

function positionOf(marked: string): Position {
  if (marked.includes("$")) return "end";
  if (marked.startsWith("^")) return "start";
  return marked.startsWith("=") ? "category" : "anywhere";
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  lists.set(key, [...(lists.get(key) ?? []), value]);
}

const lexiconOf = cachedPer((lists: typeof names): Lexicon => {
  const phrases: Lexicon["phrases"] = new Map();
  const suffixes: Lexicon["suffixes"] = new Map();
  const openers = new Set<string>();
  const unspaced: [word: string, pattern: string][] = [];
  const add = (list: string, kind: Kind | null, taste?: string) => {
    for (const marked of list.split(" ").filter(Boolean)) {
      const words = wordsOf(marked);
      const entry = { position: positionOf(marked), isDoubtful: marked.endsWith("?"), kind, taste };
      const [word] = words;
      append(phrases, words.join(" "), entry);
      if (words.length > 1) openers.add(word);
      if (marked[0] === "-") append(suffixes, word.slice(-3), [word, entry]);
      if (!UNSPACED_SCRIPT.test(word)) continue;
      const start = entry.position === "start" ? "^" : "";
      unspaced.push([word, `${start}${word}${entry.position === "end" ? "$" : ""}`]);
    }
  };
  const tastes = Object.entries(lists.tastes) as [string, { kind: Kind | null; words: string }][];
  for (const [kind, lines] of Object.entries(lists.kinds)) add(lines.join(" "), kind as Kind);
  for (const [taste, { kind, words }] of tastes) add(words, kind, taste);
  for (const some of [...suffixes.values(), unspaced]) some.sort(([a], [b]) => b.length - a.length);
  return {
    phrases,
    openers,
    suffixes,
    unspaced: new RegExp(`(${unspaced.map(([, pattern]) => pattern).join("|")})`),
    tasteKinds: new Map(tastes.map(([taste, { kind }]) => [taste, kind])),
    vagueNouns: new Set(wordsOf(lists.vagueNouns)),
    streets: new Set(wordsOf(lists.streets)),
    premises: new Set(wordsOf(lists.premises)),
    prepositions: new Set(wordsOf(lists.prepositions)),
    articles: new Set(wordsOf(lists.articles)),
  };
});

/** Built at its first use. */
export const lexicon = (): Lexicon => lexiconOf(names);

/** Folded words. Text without spaces is cut around the words that we know: 青山博物館 gives 青山 and 博物館. */
export function splitWords(text: string): string[] {
  const words = wordsOf(text);
  return UNSPACED_SCRIPT.test(text)
    ? words.flatMap((word) => word.split(lexicon().unspaced).filter(Boolean))
    : words;
}

/** English plurals are read as their singulars. */
export function entriesFor(phrase: string): Entry[] | undefined {
  const { phrases } = lexicon();
  const exact = phrases.get(phrase);
  if (exact || !phrase.endsWith("s")) return exact;
  return (
    phrases.get(phrase.slice(0, -1)) ?? phrases.get(phrase.replace(/ies$/, "y").replace(/(?<=h)es$/, ""))
  );
}

function compoundEntries(word: string): Entry[] | undefined {
  const found = lexicon()
    .suffixes.get(word.slice(-3))
    ?.find(([suffix]) => word.length >= suffix.length + SHORTEST_STEM && word.endsWith(suffix));
  return found && [found[1]];
}

/** Whether a word says what sort of place this is, and not which. */
export const isGenericWord = (word: string): boolean =>
  word === "and" || lexicon().prepositions.has(word) || lexicon().articles.has(word) || !!entriesFor(word);

export interface Match {
  entries: Entry[];
  from: number;
  to: number;
}

/** What the words are from. Doubtful words count in a trusted name, and in a category that has no other word. */
export type TextSort = "name" | "trustedName" | "category";

/** The longest known phrases, from left to right, that stand where they count. */
export function matchesIn(words: string[], sort: TextSort): Match[] {
  const { prepositions, articles, openers } = lexicon();
  const first = articles.has(words[0]) ? 1 : 0;
  const endsPhrase = (to: number) =>
    to === words.length || prepositions.has(words[to]) || words[to] === "and" || /^\d+$/.test(words[to]);
  const matches: Match[] = [];
  for (let from = 0; from < words.length; from++) {
    const longest = Math.min(from + (openers.has(words[from]) ? MOST_WORDS_IN_A_PHRASE : 1), words.length);
    for (let to = longest; to > from; to--) {
      const phrase = words.slice(from, to).join(" ");
      const known = entriesFor(phrase) ?? (to === from + 1 ? compoundEntries(phrase) : undefined);
      const entries = known?.filter(({ position, isDoubtful }) => {
        const isWholeCategory = sort === "category" && to - from === words.length;
        if (isDoubtful && sort !== "trustedName" && !isWholeCategory) return false;
        if (position === "end") return endsPhrase(to);
        if (position === "start") return from <= first;
        return position === "anywhere" || isWholeCategory;
      });
      if (!entries?.length) continue;
      matches.push({ entries, from, to });
      from = to - 1;
      break;
    }
  }
  return matches;
}
