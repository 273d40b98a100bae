import { KINDS, type KindInfo, kindInfo } from "../../../domain/kinds.ts";
import { cachedPer } from "../../../math/cached.ts";
import { rowLength, rowOf, type Sparse, transpose } from "../../../math/sparse.ts";
import { foldCase } from "../../dataset/city.ts";
import { stringAt, stringCount } from "../../dataset/strings.ts";
import type { Model } from "../../model/model.ts";
import type { Content } from "../../places/content.ts";

// A term is whatever places can have in common. Terms are numbered: the kinds first, from 0 for an unknown one, and
// then `content.tastes`: finer tastes, categories and words of names.

export interface Terms {
  /** The number of the first term that is not a kind. */
  firstTaste: number;
  firstCategory: number;
  firstWord: number;
  /** By kind. */
  kindInfos: KindInfo[];
  /** Term → its places, the most popular first. */
  places: Sparse;
  /** The rows of the kinds. */
  kindPlaces: Uint32Array[];
  /** The share of the city's popularity that each term's places have. */
  mass: Float32Array;
  groupMass: Record<string, number>;
  /** 1 for a term that mostly errands have, such as the kind `hotel` or the category "Hostels". */
  isErrand: Uint8Array;
}

/** Derived on first use, which costs less than reading it from a model file. */
export const termsOf = cachedPer(({ content, auto: { signals } }: Model): Terms => {
  const { likelyKinds: kinds, tastes, errands } = content;
  const { byPopularity, popularity } = signals;
  const firstTaste = content.kindNames.length + 1;
  const count = firstTaste + stringCount(content.tasteNames);
  const offsets = new Uint32Array(kinds.length + 1);
  const columns = new Uint32Array(kinds.length + tastes.columns.length);
  for (let rank = 0, at = 0; rank < kinds.length; rank++) {
    const place = byPopularity[rank];
    columns[at++] = kinds[place];
    for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++)
      columns[at++] = firstTaste + tastes.columns[i];
    offsets[rank + 1] = at;
  }
  const places = transpose({ offsets, columns }, count);
  const kindInfos = [null, ...content.kindNames].map(kindInfo);
  const mass = new Float32Array(count);
  const isErrand = new Uint8Array(count);
  for (let term = 0; term < count; term++) {
    let errandCount = 0;
    for (let i = places.offsets[term]; i < places.offsets[term + 1]; i++) {
      const place = byPopularity[places.columns[i]];
      places.columns[i] = place;
      mass[term] += popularity[place];
      errandCount += errands[place];
    }
    isErrand[term] = Number(
      term < firstTaste ? kindInfos[term].errand : 2 * errandCount > rowLength(places, term),
    );
  }
  const [firstCategory, firstWord] = [firstTaste + content.firstCategory, firstTaste + content.firstWord];
  const kindPlaces = kindInfos.map((_, kind) => rowOf(places, kind));
  const groupMass: Record<string, number> = {};
  for (let kind = 1; kind < firstTaste; kind++)
    groupMass[kindInfos[kind].group] = (groupMass[kindInfos[kind].group] ?? 0) + mass[kind];
  return { firstTaste, firstCategory, firstWord, kindInfos, places, kindPlaces, mass, groupMass, isErrand };
});

/** A place's kind, where that is known, and its other terms. */
export function termsAt({ likelyKinds: kinds, kindNames, tastes }: Content, place: number): number[] {
  const terms = kinds[place] > 0 ? [kinds[place]] : [];
  for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++)
    terms.push(kindNames.length + 1 + tastes.columns[i]);
  return terms;
}

/** What a request calls a term: a kind's name, a finer taste, or a category or a word in lower case. */
export const termName = ({ kindNames, tasteNames }: Content, term: number): string =>
  term <= kindNames.length ? kindNames[term - 1] : stringAt(tasteNames, term - kindNames.length - 1);

const spelling = (name: string): string => foldCase(name).replaceAll("_", " ");

const termsByName = cachedPer((content: Content) => {
  const byName = new Map<string, number[]>();
  const add = (term: number, ...names: string[]) => {
    for (const name of new Set(names.map(spelling))) byName.set(name, [...(byName.get(name) ?? []), term]);
  };
  content.kindNames.forEach((kind, i) => {
    add(i + 1, kind, KINDS[kind].label, KINDS[kind].plural);
  });
  for (let taste = 0; taste < content.firstWord; taste++) {
    const name = stringAt(content.tasteNames, taste);
    // "thai" for "Thai food", and "burger" for "burgers".
    const short = taste < content.firstCategory ? name.replace(/( food|s)$/, "") : name;
    add(content.kindNames.length + 1 + taste, name, short);
  }
  return byName;
});

/** The kinds, finer tastes and categories that go by a name, in any letter case. */
export const termsNamed = (content: Content, name: string): number[] =>
  termsByName(content).get(spelling(name)) ?? [];
