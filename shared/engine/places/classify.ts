import { isKind, KIND_NAMES, KINDS, type Kind } from "../../domain/kinds.ts";
import { wordsOf } from "../fold-text.ts";
import { ARTICLES, KIND_WORDS, PREPOSITIONS, TASTE_WORDS, VAGUE_NOUNS } from "./words.ts";

/** What a name or a category says of a place. */
export interface Reading {
  kind: Kind | null;
  /** 0 with no kind. One of the values of `STRENGTH`, or a little off it. */
  strength: number;
  tastes: string[];
}

export const STRENGTH = { broad: 0.4, positional: 1, taste: 1.5, noun: 2 };
/** Lost by a word that stands after a comma, a bracket or a preposition. */
const ASIDE_PENALTY = 0.7;
const LONGEST_PHRASE = 4;
/** A compound has at least this many letters before its last part. */
const SHORTEST_STEM = 3;

type Position = "anywhere" | "end" | "start" | "category" | "broad";
const MARKS: Record<string, Position> = { "^": "start", "=": "category", "~": "broad" };

interface Entry {
  position: Position;
  kind: Kind | null;
  taste?: string;
}

export interface Lexicon {
  phrases: Map<string, Entry[]>;
  /** The words that a longer phrase starts with. */
  openers: Set<string>;
  /** The last parts of compounds, by their last three letters, longest first. */
  suffixes: Map<string, [suffix: string, entry: Entry][]>;
  tasteKinds: Map<string, Kind | null>;
  vague: Set<string>;
  prepositions: Set<string>;
  articles: Set<string>;
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  lists.set(key, [...(lists.get(key) ?? []), value]);
}

export function buildLexicon(): Lexicon {
  const lexicon: Lexicon = {
    phrases: new Map(),
    openers: new Set(),
    suffixes: new Map(),
    tasteKinds: new Map(TASTE_WORDS.map(([taste, kind]) => [taste, kind])),
    vague: new Set(wordsOf(VAGUE_NOUNS)),
    prepositions: new Set(wordsOf(PREPOSITIONS)),
    articles: new Set(wordsOf(ARTICLES)),
  };
  const add = (list: string, kind: Kind | null, taste?: string) => {
    for (const marked of list.trim().split(/\s+/)) {
      const words = wordsOf(marked);
      const entry = {
        position: marked.endsWith("$") ? "end" : (MARKS[marked[0]] ?? "anywhere"),
        kind,
        taste,
      } as const;
      append(lexicon.phrases, words.join(" "), entry);
      if (words.length > 1) lexicon.openers.add(words[0]);
      if (marked[0] === "-") append(lexicon.suffixes, words[0].slice(-3), [words[0], entry]);
    }
  };
  for (const kind of KIND_NAMES) add(KIND_WORDS[kind], kind);
  for (const [taste, kind, words] of TASTE_WORDS) add(words, kind, taste);
  for (const suffixes of lexicon.suffixes.values()) suffixes.sort(([a], [b]) => b.length - a.length);
  return lexicon;
}

/** English plurals are read as their singulars. */
function entriesFor({ phrases }: Lexicon, phrase: string): Entry[] | undefined {
  const exact = phrases.get(phrase);
  if (exact || !phrase.endsWith("s")) return exact;
  return (
    phrases.get(phrase.slice(0, -1)) ?? phrases.get(phrase.replace(/ies$/, "y").replace(/(?<=h)es$/, ""))
  );
}

function compoundEntries({ suffixes }: Lexicon, word: string): Entry[] | undefined {
  const found = suffixes
    .get(word.slice(-3))
    ?.find(([suffix]) => word.length >= suffix.length + SHORTEST_STEM && word.endsWith(suffix));
  return found && [found[1]];
}

/** Whether a word says what sort of place this is, and not which. */
export const isGenericWord = (lexicon: Lexicon, word: string): boolean =>
  word === "and" ||
  lexicon.prepositions.has(word) ||
  lexicon.articles.has(word) ||
  !!entriesFor(lexicon, word);

interface Match {
  entries: Entry[];
  from: number;
  to: number;
}

/** The longest known phrases, from left to right, that stand where they count. */
function matchesIn(lexicon: Lexicon, words: string[], isCategory: boolean): Match[] {
  const { prepositions, articles, openers } = lexicon;
  const first = articles.has(words[0]) ? 1 : 0;
  const endsPhrase = (to: number) =>
    to === words.length || prepositions.has(words[to]) || words[to] === "and" || /^\d+$/.test(words[to]);
  const matches: Match[] = [];
  for (let from = 0; from < words.length; from++) {
    const longest = openers.has(words[from]) ? Math.min(from + LONGEST_PHRASE + 1, words.length) : from + 1;
    for (let to = longest; to > from; to--) {
      const phrase = words.slice(from, to).join(" ");
      const known =
        entriesFor(lexicon, phrase) ?? (to === from + 1 ? compoundEntries(lexicon, phrase) : undefined);
      const entries = known?.filter(({ position }) => {
        if (position === "end") return endsPhrase(to);
        if (position === "start") return from <= first;
        return position === "anywhere" || (isCategory && to - from === words.length);
      });
      if (!entries?.length) continue;
      matches.push({ entries, from, to });
      from = to - 1;
      break;
    }
  }
  return matches;
}

const NEVER_FOOD = new Set<Kind>(["place_of_worship", "monument"]);

function strengthOf({ position, kind, taste }: Entry): number {
  if (kind === null) return 0;
  // Stations, bars and much else are named after their street.
  if (kind === "road" && position === "end") return STRENGTH.broad / 2;
  // A "Korean Church" and a "French War Memorial" serve no food.
  if (position === "end" && NEVER_FOOD.has(kind)) return STRENGTH.taste;
  if (position === "broad") return STRENGTH.broad;
  if (position === "end" || position === "start") return STRENGTH.positional;
  return taste ? STRENGTH.taste : STRENGTH.noun;
}

/** A name's parts: "Magnolia Bakery, Downtown" has two. */
export const partsOf = (name: string): string[] =>
  name.split(/[,(|@:—–]|\s-\s/).filter((part) => /[\p{L}\p{N}]/u.test(part));

/**
 * The head noun tells the kind. It is the last one in English ("Museum Café"), but it comes before a preposition
 * ("Café du Musée"), and hotels, bars and restaurants also put it first ("Hotel Opera").
 */
function read(lexicon: Lexicon, parts: string[], isCategory: boolean): Reading {
  const reading: Reading = { kind: null, strength: 0, tastes: [] };
  parts.forEach((part, index) => {
    const words = wordsOf(part);
    const preposition = words.findIndex((word, i) => i > 0 && lexicon.prepositions.has(word));
    let previous: Match | undefined;
    for (const match of matchesIn(lexicon, words, isCategory)) {
      const { entries, from, to } = match;
      for (const { taste } of entries) if (taste) reading.tastes.push(taste);
      let [entry] = entries;
      let strength = strengthOf(entry);
      if (
        previous?.to === from &&
        previous.entries[0].taste &&
        previous.entries[0].kind &&
        lexicon.vague.has(words[from].replace(/s$/, "")) &&
        to === from + 1
      ) {
        [entry] = previous.entries;
        strength = Math.max(strength, STRENGTH.taste);
      }
      // "Chapel Street" is no chapel.
      if (
        !isCategory &&
        previous?.to === from &&
        to === words.length &&
        STREETS.has(words[from]) &&
        from === 1
      )
        reading.strength = 0;
      // "City Hall Park" is a park, while "Hotel Hyde Park" is a hotel.
      if (
        !isCategory &&
        previous?.to === from &&
        to === words.length &&
        (entry.kind === "station" || lendsItsName(previous.entries[0]))
      ) {
        strength = Math.max(strength, entry.kind === "road" ? 0 : STRENGTH.noun);
      }
      // Stations are named after what is near them.
      if (previous && to === words.length && words[from] === "station") strength = STRENGTH.noun;
      if (!isCategory && from === 0 && LEADING_KINDS.has(entry.kind) && strength === STRENGTH.noun)
        strength += 0.1;
      // "Moss at Hyde Park" is no park, while "Hamlet at the Moss Theatre" is a theatre.
      if ((preposition >= 0 && from > preposition) || (index > 0 && !isCategory && entry.kind !== "station"))
        strength -= strength > STRENGTH.positional ? ASIDE_PENALTY : strength;
      else if (index > 0) strength -= ASIDE_PENALTY;
      if (strength >= reading.strength && strength > 0)
        Object.assign(reading, { kind: entry.kind, strength });
      previous = match;
    }
  });
  return reading;
}

const lendsItsName = ({ kind, position }: Entry): boolean =>
  position === "anywhere" && kind !== null && ["services", "sights", "exhibits"].includes(KINDS[kind].group);

const STREETS = new Set(["street", "road", "avenue", "boulevard"]);

const LEADING_KINDS = new Set<Kind | null>(["hotel", "restaurant", "bar"]);

/** Forms that no single word gives away: "BOS Logan International", "Gate B12", "Riverside Stadium 14". */
const NAME_FORMS: [RegExp, Kind][] = [
  [/^[A-Z]{3}\b.* (International|Intl\.?)\s*$|\b[Gg]ate [A-Z]?\d+/, "airport"],
  [/\w Stadium \d+\b/, "cinema"],
];

export function readName(lexicon: Lexicon, name: string): Reading {
  const kind = NAME_FORMS.find(([form]) => form.test(name))?.[1];
  return kind ? { kind, strength: STRENGTH.noun, tastes: [] } : read(lexicon, partsOf(name), false);
}

/** Reads an OpenStreetMap value, or a category of Foursquare, Yelp or Overture. Of a path, the last known step counts. */
export function readCategory(lexicon: Lexicon, category: string): Reading {
  if (isKind(category) && category !== "attraction") {
    return { ...read(lexicon, [category], true), kind: category, strength: STRENGTH.noun };
  }
  const readings = category.split(/[>=]/).map((step) => read(lexicon, [step], true));
  const reading = readings.findLast(({ kind }) => kind !== null) ?? readings[0];
  // In a category, "Park" is as sure as "Museum".
  return reading.kind && reading.strength !== STRENGTH.broad
    ? { ...reading, strength: STRENGTH.noun }
    : reading;
}

/** What branches of a chain have in common: the first part of the name, folded, without its article. */
export function nameKey({ articles }: Lexicon, name: string): string {
  const words = wordsOf(partsOf(name)[0] ?? "");
  return words.slice(words.length > 1 && articles.has(words[0]) ? 1 : 0).join(" ");
}
