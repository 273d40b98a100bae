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
import type { Circle } from "./fields.ts";
import { isTypoOf } from "./terms.ts";

/** A name that is all ordinary words, such as "Tower Bridge", counts only for one of this many best-known places. */
export const FAMOUS = 150;
/** Shorter words are too often one letter from a name. */
const SHORTEST_CORRECTED = 7;

/** By their names as words, the attributes that are "yes" for some place. "Parking.valet" is also "valet parking" and ".valet". */
const flagsOf = cachedPer((index: TermIndex) => {
  const flags = new Map<string, string>();
  for (let term = 0; term < stringCount(index.terms); ) {
    const [quoted] = /^"(?:[^"\\]|\\.)*"/.exec(stringAt(index.terms, term)) ?? ['""'];
    const name: string = JSON.parse(quoted);
    if (placesMeeting(index, name, true)[0].length > 0) {
      const [group, own] = name.split(".").map((part) => wordsOf(part).join(" "));
      flags.set(wordsOf(name).join(" "), name);
      if (own) flags.set(`${own} ${group}`, name).set(`.${own}`, name);
    }
    term = Math.max(term + 1, termsStarting(index, quoted)[1]);
  }
  return flags;
});

export const flagNamed = (model: Model, phrase: string): string | undefined =>
  flagsOf(model.attributeIndex).get(phrase);

/** The values of the attribute `neighbourhood`, by their words. "Allston/Brighton" goes by either name too. */
const districtsOf = cachedPer((index: TermIndex) => {
  const districts = new Map<string, string[]>();
  const prefix = '"neighbourhood"=';
  const [from, to] = termsStarting(index, prefix);
  for (let term = from; term < to; term++) {
    const value = stringAt(index.terms, term).slice(prefix.length);
    for (const name of new Set([value, ...value.split("/")].map((each) => wordsOf(each).join(" "))))
      districts.set(name, [...(districts.get(name) ?? []), value]);
  }
  return districts;
});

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
    /** The word of a famous place's name that this is a typo of. */
    corrected(word: string): string | undefined {
      const [from, to] = word.length < SHORTEST_CORRECTED ? [0, 0] : termsStarting(words, word.slice(0, 2));
      const isFamous = (place: number) => ranks[place] < FAMOUS && isVisible(place);
      for (let term = from; term < to; term++) {
        const known = placesWith(words, [term, term + 1]).some(isFamous) && stringAt(words.terms, term);
        if (known && isTypoOf(word, known)) return known;
      }
      return undefined;
    },
    /** The district that the data calls so, with the circle that its places gather in. */
    district(phrase: string) {
      const districts = districtsOf(model.attributeIndex).get(phrase);
      const lists = districts ? placesMeeting(model.attributeIndex, "neighbourhood", districts) : [];
      const residents = lists.flatMap((some) => [...some]).filter(isVisible);
      return residents.length > 0
        ? { districts, circle: circleOf(model, residents, MOST_OF_A_DISTRICT) }
        : undefined;
    },
    whole: (phrase: string) => inOrder(having(keys, nameKey(searchWords(phrase, letterFolds)))),
    partly: (phrase: string) => withAll(phrase, [words]),
    /** By name, category or cuisine. */
    described: (phrase: string) => withAll(phrase, [words, labels]),
  };
}
export type Names = ReturnType<typeof namesIn>;

/** It takes this many places with a word in their names to show where that word lies, or fewer that are close together. */
const FEWEST_NAMESAKES = 5;
const FEWEST_CLOSE = { namesakes: 3, meters: 1_500 };
const LEAST_AREA_METERS = 700;
/** The rest of a district's places may be wrongly marked. */
const MOST_OF_A_DISTRICT = 0.95;
const SAMPLED_PLACES = 200;

const quantileOf = (values: number[], share: number): number =>
  values.sort((a, b) => a - b)[Math.floor(share * values.length)];

/** The circle around the middle of some places that holds a share of them. */
function circleOf({ places: { lat, lon } }: Model, places: number[], share: number): Circle | undefined {
  const placed = places.filter((place) => !Number.isNaN(lat[place]));
  if (placed.length === 0) return undefined;
  const [midLat, midLon] = [lat, lon].map((column) =>
    quantileOf(
      placed.map((place) => column[place]),
      0.5,
    ),
  );
  const meters = placed.map((place) => distanceMeters(midLat, midLon, lat[place], lon[place]));
  return { lat: midLat, lon: midLon, radiusMeters: Math.max(1, Math.ceil(quantileOf(meters, share))) };
}

/** A district's name is in the names of its places. This is the circle where they gather, if they do. */
export function areaOf(model: Model, places: number[]): Circle | undefined {
  // The branches of a "Chicago Grill" don't show where Chicago is.
  const { chains } = model.content;
  const namesakes = [...new Map(places.map((place) => [chains[place] || -1 - place, place])).values()];
  const circle = namesakes.length >= FEWEST_CLOSE.namesakes && circleOf(model, namesakes, 0.5);
  if (!circle || (namesakes.length < FEWEST_NAMESAKES && circle.radiusMeters > FEWEST_CLOSE.meters))
    return undefined;
  const { lat, lon } = model.places;
  const inside = Array.from({ length: SAMPLED_PLACES }, (_, i) =>
    Math.floor((i * lat.length) / SAMPLED_PLACES),
  ).filter((place) => distanceMeters(circle.lat, circle.lon, lat[place], lon[place]) <= circle.radiusMeters);
  // A circle with a quarter of the city in it is no district.
  if (inside.length >= SAMPLED_PLACES / 4) return undefined;
  return { ...circle, radiusMeters: Math.max(LEAST_AREA_METERS, circle.radiusMeters) };
}
