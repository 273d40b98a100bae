import { KINDS } from "../../domain/kinds.ts";
import type { Attributes } from "../../domain/place.ts";
import { cachedPer } from "../../math/cached.ts";
import { fieldAt, type Places } from "../dataset/place-columns.ts";
import { stringAt, stringCount } from "../dataset/strings.ts";
import { createTermIndex } from "../dataset/term-index.ts";
import { wordsOf } from "../fold-text.ts";
import type { LetterFold, SearchIndex } from "../model/search-index.ts";
import { type Content, kindOf } from "../places/content.ts";
import wordLists from "./words.json" with { type: "json" };

/** Each row of `spellings` has the ways to write one word. The first stands for them all. */
const spellingsOf = new Map<string, string[]>();
for (const row of wordLists.spellings) {
  for (const word of row) spellingsOf.set(word, [...(spellingsOf.get(word) ?? []), ...row]);
}

/** Small words, and those for "&", which people add, leave out or write in another way. */
const OPTIONAL_WORDS = new Set(wordLists.optional);

/** Without the optional words, unless there are no others. */
export function neededWords(words: string[]): string[] {
  const needed = words.filter((word) => !OPTIONAL_WORDS.has(word));
  return needed.length > 0 ? needed : words;
}

/** The same for all the ways to type one name. */
export const nameKey = (words: string[]): string =>
  neededWords(words)
    .map((word) => spellingsOf.get(word)?.[0] ?? word)
    .join("");

/** OpenStreetMap puts semicolons between a tag's values. */
const textsIn = (...values: unknown[]): string[] =>
  values.flat().flatMap((value) => (typeof value === "string" ? value.split(";") : []));

const dietsIn = (attributes: Attributes): string[] =>
  Object.keys(attributes)
    .filter((name) => name.startsWith("diet:") && /^(yes|only|true)$/.test(String(attributes[name])))
    .map((name) => name.slice("diet:".length));

const NON_ASCII = /\P{ASCII}/gu;
const foldsByLetter = cachedPer((folds: LetterFold[]) => new Map(folds));

/** The words of a name or a query, spelled as an index with these folds holds them. */
export const searchWords = (text: string, letterFolds: LetterFold[]): string[] =>
  wordsOf(
    text.normalize("NFKC").replace(NON_ASCII, (letter) => foldsByLetter(letterFolds).get(letter) ?? letter),
  );

function textsOf(city: { places: Places; content: Content }, place: number) {
  const { places } = city;
  const attributes = fieldAt(places, place, "attributes");
  const { alt_name, short_name, cuisine } = attributes;
  const kind = kindOf(city, place);
  return {
    names: [
      fieldAt(places, place, "name") ?? stringAt(places.ids, place),
      ...Object.values(fieldAt(places, place, "names")),
      ...textsIn(alt_name, short_name),
    ],
    labels: [
      ...(kind ? [kind, KINDS[kind].label, KINDS[kind].plural] : []),
      ...fieldAt(places, place, "categories"),
      ...textsIn(cuisine),
      ...dietsIn(attributes),
    ],
  };
}

/** `foldsFor` is passed in so that code which serves requests doesn't import its dictionaries. */
export function buildSearchIndex(
  city: { places: Places; content: Content },
  foldsFor: (letters: Set<string>) => LetterFold[] = () => [],
): SearchIndex {
  const texts = Array.from({ length: stringCount(city.places.ids) }, (_, place) => textsOf(city, place));
  const letters = new Set<string>();
  for (const { names, labels } of texts) {
    for (const letter of `${names}${labels}`.normalize("NFKC").match(NON_ASCII) ?? []) letters.add(letter);
  }
  const letterFolds = foldsFor(letters);
  const [words, joined, keys, labels] = Array.from({ length: 4 }, createTermIndex);
  const labelWords = new Map<string, string[]>();
  texts.forEach((text, place) => {
    for (const name of new Set(text.names)) {
      const written = searchWords(name, letterFolds);
      if (written.length === 0) continue;
      keys.add(nameKey(written), place);
      if (written.length > 2) joined.add(written.join(""), place);
      written.forEach((word, i) => {
        for (const spelling of spellingsOf.get(word) ?? [word]) words.add(spelling, place);
        if (i > 0) joined.add(written[i - 1] + word, place);
      });
    }
    for (const label of text.labels) {
      if (!labelWords.has(label)) labelWords.set(label, searchWords(label, letterFolds));
      for (const word of labelWords.get(label) ?? []) labels.add(word, place);
    }
  });
  return {
    words: words.finish(),
    joined: joined.finish(),
    keys: keys.finish(),
    labels: labels.finish(),
    letterFolds,
  };
}
