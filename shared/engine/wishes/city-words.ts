/** The words that only this city gives a meaning: its places' names, its categories and its attributes. */
import { cachedPer } from "../../math/cached.ts";
import { distanceMeters } from "../../math/geography.ts";
import { findAscending } from "../../math/sparse.ts";
import { placesMeeting } from "../dataset/attribute-index.ts";
import { stringAt, stringCount } from "../dataset/strings.ts";
import { placesWith, type TermIndex, termsEqual, termsStarting } from "../dataset/term-index.ts";
import { wordsOf } from "../fold-text.ts";
import type { Model } from "../model/model.ts";
import { ranksOf } from "../pipeline/rank.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { nameKey, neededWords, searchWords } from "../search/search-index.ts";

/** By their names as words, the attributes that are "yes" for some place. */
const flagsOf = cachedPer((index: TermIndex) => {
  const flags = new Map<string, string>();
  for (let term = 0; term < stringCount(index.terms); ) {
    const [quoted] = /^"(?:[^"\\]|\\.)*"/.exec(stringAt(index.terms, term)) ?? ['""'];
    const name: string = JSON.parse(quoted);
    if (placesMeeting(index, name, true)[0].length > 0) flags.set(wordsOf(name).join(" "), name);
    term = Math.max(term + 1, termsStarting(index, quoted)[1]);
  }
  return flags;
});

export const flagNamed = (model: Model, phrase: string): string | undefined =>
  flagsOf(model.attributeIndex).get(phrase);

/** Looks places up by name. Only those that the caller may see are found, the best known first. */
export function namesIn(model: Model, isVisible: PlaceTest) {
  const { keys, words, labels, letterFolds } = model.search;
  const ranks = ranksOf(model.byFlooredPopularity);
  const having = (index: TermIndex, term: string) => placesWith(index, termsEqual(index, term));
  const inOrder = (places: Iterable<number>) =>
    [...new Set(places)].filter(isVisible).sort((a, b) => ranks[a] - ranks[b]);

  /** "Katz" finds "Katz's", whose apostrophe the index leaves out. */
  function withAll(phrase: string, indexes: TermIndex[]): number[] {
    const [rarest = [], ...others] = neededWords(searchWords(phrase, letterFolds))
      .map((word) => indexes.flatMap((index) => [having(index, word), having(index, `${word}s`)]))
      .sort((a, b) => a[0].length - b[0].length);
    const places = rarest.flatMap((some) => [...some]);
    return inOrder(
      places.filter((place) =>
        others.every((lists) => lists.some((some) => findAscending(some, place) >= 0)),
      ),
    );
  }
  return {
    rankOf: (place: number) => ranks[place],
    hasWord: (word: string) => having(words, word).some(isVisible),
    whole: (phrase: string) => inOrder(having(keys, nameKey(searchWords(phrase, letterFolds)))),
    partly: (phrase: string) => withAll(phrase, [words]),
    /** By name, category or cuisine. */
    described: (phrase: string) => withAll(phrase, [words, labels]),
  };
}
export type Names = ReturnType<typeof namesIn>;

/** It takes this many places with a word in their names to show where that word lies. */
const FEWEST_NAMESAKES = 5;
const LEAST_AREA_METERS = 700;
const SAMPLED_PLACES = 200;

const medianOf = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

/** A district's name is in the names of its places. This is the circle where they gather, if they do. */
export function areaOf({ places: { lat, lon } }: Model, namesakes: number[]) {
  const placed = namesakes.filter((place) => !Number.isNaN(lat[place]));
  if (placed.length < FEWEST_NAMESAKES) return undefined;
  const centre = {
    lat: medianOf(placed.map((place) => lat[place])),
    lon: medianOf(placed.map((place) => lon[place])),
  };
  const metersTo = (place: number) => distanceMeters(centre.lat, centre.lon, lat[place], lon[place]);
  const radiusMeters = Math.round(Math.max(LEAST_AREA_METERS, medianOf(placed.map(metersTo))));
  const sample = Array.from({ length: SAMPLED_PLACES }, (_, i) =>
    Math.floor((i * lat.length) / SAMPLED_PLACES),
  );
  // A circle with a quarter of the city in it is no district.
  const isDistrict = sample.filter((place) => metersTo(place) <= radiusMeters).length < SAMPLED_PLACES / 4;
  return isDistrict ? { ...centre, radiusMeters } : undefined;
}
