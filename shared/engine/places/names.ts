import { KINDS, type Kind } from "../../domain/kinds.ts";
import { wordsOf } from "../fold-text.ts";
import {
  type Entry,
  entriesFor,
  lexicon,
  type Match,
  matchesIn,
  splitWords,
  type TextSort,
} from "./lexicon.ts";

/** What the words of a name say of a place. */
export interface Reading {
  kind: Kind | null;
  /** How sure the kind is: one of `STRENGTH`, less a penalty where the word is an aside. 0 with no kind. */
  strength: number;
  tastes: string[];
  /** The word that gave the kind, where it did so only by its position, as "garden" does. */
  weakWord?: string;
}

export const STRENGTH = { street: 0.2, doubtful: 0.9, positional: 1, taste: 1.5, noun: 2, leadingNoun: 2.1 };
/** Lost by a word that stands after a comma, a bracket or a preposition. */
const ASIDE_PENALTY = 0.7;

/** A "Korean Church" and a "French War Memorial" serve no food, so these words outweigh a cuisine. */
const NEVER_FOOD = new Set<Kind | null>(["place_of_worship", "monument"]);
/** These put their noun first, even in English: "Hotel Opera". */
const LEADING_KINDS = new Set<Kind | null>(["hotel", "restaurant", "cafe", "bar"]);
/** Forms that no one word gives away: "BOS Logan International", "Gate B12", and a multiplex's "Moss Stadium 14". */
const FORMS: [RegExp, Kind][] = [
  [/^[A-Z]{3}\b.* (International|Intl\.?)\s*$|\b[Gg]ate [A-Z]?\d+/, "airport"],
  [/\w Stadium \d+\b/, "cinema"],
];

function strengthOf({ position, isDoubtful, kind, taste }: Entry): number {
  if (kind === null) return 0;
  if (isDoubtful) return STRENGTH.doubtful;
  // Stations, bars and much else are named after their street.
  if (position === "end" && kind === "road") return STRENGTH.street;
  if (position === "end" && NEVER_FOOD.has(kind)) return STRENGTH.taste;
  if (position === "end" || position === "start") return STRENGTH.positional;
  return taste ? STRENGTH.taste : STRENGTH.noun;
}

export const isToSee = (kind: Kind | null): boolean =>
  kind !== null && (kind === "zoo" || ["sights", "outdoors", "exhibits"].includes(KINDS[kind].group));

/** Whether other places get named after such a place, as "City Hall Park" is. */
const isNamesake = ({ kind, position }: Entry): boolean =>
  position === "anywhere" &&
  kind !== null &&
  (["clinic", "school", "office"].includes(kind) || ["sights", "exhibits"].includes(KINDS[kind].group));

/** The kind that one match gives, in the light of the match before it. */
function weigh(
  words: string[],
  match: Match,
  previous: Match | undefined,
  sort: TextSort,
): [Kind | null, number] {
  const { from, to, entries } = match;
  const { kind, position, isDoubtful, taste } = entries[0];
  const strength = strengthOf(entries[0]);
  const before = previous?.to === from ? previous.entries[0] : undefined;
  const isLast = to === words.length;
  // "Sushi Bar"
  if (
    before?.taste &&
    before.kind &&
    to === from + 1 &&
    lexicon().vagueNouns.has(words[from].replace(/s$/, ""))
  )
    return [before.kind, Math.max(strength, STRENGTH.taste)];
  if (isToSee(kind)) {
    // "3 Linden Square" is an address, and "The Garden" could be anything.
    const isAddress = /^(\d+|one)$/.test(words[0]) && from > 1;
    const others = [...words.slice(0, from), ...words.slice(to)];
    const isBare = others.every((word) => lexicon().articles.has(word) || /^\d+$/.test(word));
    const isWeak = strength <= STRENGTH.positional;
    if (isAddress && isWeak) return [null, 0];
    if (sort === "name") {
      const isCompound = to === from + 1 && !entriesFor(words[from]);
      // Stops and shops take the bare name of their square.
      if (isBare && (isCompound ? kind === "square" : isWeak || others.length > 0)) return [null, 0];
      // "Moss Fountain Center" is no fountain, whatever it is.
      if (!isLast && lexicon().premises.has(words[words.length - 1])) return [null, 0];
      // "Lindenplatz" is a whole name already, so "Moss Lindenplatz" is something on that square.
      if (isWeak && from > 0 && isCompound) return [null, 0];
    }
  }
  // "de Beers" is a surname.
  if (taste && from === 1 && isLast && lexicon().prepositions.has(words[0])) return [null, 0];
  // "Chapel Street"
  if (before && isLast && from === 1 && lexicon().streets.has(words[from])) return [kind, STRENGTH.noun];
  // "Botanical Garden North Station"
  if (isLast && kind === "station" && (before || (previous && words[from] === "station")))
    return [kind, STRENGTH.noun];
  // A railway's or an airline's lounge is a waiting room, and no bar.
  const host = previous?.entries[0].kind;
  if (words[from] === "lounge" && (host === "station" || host === "airport")) return [host, STRENGTH.noun];
  // "City Hall Park", but not "Hotel Hyde Park"
  if (before && isLast && position === "end" && kind !== "road" && !isDoubtful && isNamesake(before))
    return [kind, STRENGTH.noun];
  const isLeading = from === 0 && LEADING_KINDS.has(kind) && strength === STRENGTH.noun;
  return [kind, isLeading ? STRENGTH.leadingNoun : strength];
}

/** A name's parts: "Magnolia Bakery, Downtown" has two. */
export const partsOf = (name: string): string[] =>
  name.split(/[,(|@:—–（]|\s-\s/).filter((part) => /[\p{L}\p{N}]/u.test(part));

/**
 * The head noun tells the kind. It is the last one in English ("Museum Café"), but it comes before a preposition
 * ("Café du Musée").
 */
export function readName(name: string, sort: TextSort = "name"): Reading {
  const byForm = FORMS.find(([form]) => form.test(name));
  if (byForm) return { kind: byForm[1], strength: STRENGTH.noun, tastes: [] };
  const reading: Reading = { kind: null, strength: 0, tastes: [] };
  (sort === "category" ? [name] : partsOf(name)).forEach((part, index) => {
    const words = splitWords(part);
    const preposition = words.findIndex((word, i) => i > 0 && lexicon().prepositions.has(word));
    matchesIn(words, sort).forEach((match, i, matches) => {
      for (const { taste } of match.entries) if (taste) reading.tastes.push(taste);
      let [kind, strength] = weigh(words, match, matches[i - 1], sort);
      // "Moss at Hyde Park" is no park, while "Hamlet at the Moss Theatre" is a theatre.
      const isAside = index > 0 || (preposition >= 0 && match.from > preposition);
      const stillCounts = strength > STRENGTH.positional || (index > 0 && kind === "station");
      if (isAside) strength = stillCounts ? strength - ASIDE_PENALTY : 0;
      // "Moss Hotel Tiergarten" is named after the zoo.
      if (isToSee(kind) && LEADING_KINDS.has(reading.kind) && reading.strength >= STRENGTH.noun) return;
      const word = words.slice(match.from, match.to).join(" ");
      const weakWord = strength <= STRENGTH.positional && entriesFor(word) ? word : undefined;
      if (strength > 0 && strength >= reading.strength) Object.assign(reading, { kind, strength, weakWord });
    });
  });
  return reading;
}

/** What branches of a chain have in common: the first part of the name, folded, without its article. */
export function nameKey(name: string): string {
  const words = wordsOf(partsOf(name)[0] ?? "");
  return words.slice(words.length > 1 && lexicon().articles.has(words[0]) ? 1 : 0).join(" ");
}
