import { BROAD_INTERESTS, KINDS } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { foldCase } from "../dataset/city.ts";
import { stringAt } from "../dataset/strings.ts";
import type { Content } from "./content.ts";

// A user can have a taste for anything that places have in common. Tastes are numbered: the kinds first, from 0 for
// an unknown one, and then `content.tastes`, which holds the finer tastes, the categories and the words of names.

/** A place's kind, where that is known, and its other tastes. */
export function tastesAt({ likelyKinds: kinds, kindNames, tastes }: Content, place: number): number[] {
  const own = kinds[place] > 0 ? [kinds[place]] : [];
  for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++)
    own.push(kindNames.length + 1 + tastes.columns[i]);
  return own;
}

/** What a request calls a taste: a kind's name, a finer taste, or a category or a word in lower case. */
export const tasteName = ({ kindNames, tasteNames }: Content, taste: number): string =>
  taste <= kindNames.length ? kindNames[taste - 1] : stringAt(tasteNames, taste - kindNames.length - 1);

const spelling = (name: string): string => foldCase(name).replace(/[_-]/g, " ");

const tastesByName = cachedPer((content: Content) => {
  const byName = new Map<string, number[]>();
  const add = (taste: number, ...names: string[]) => {
    for (const name of new Set(names.map(spelling))) byName.set(name, [...(byName.get(name) ?? []), taste]);
  };
  content.kindNames.forEach((kind, i) => {
    add(i + 1, kind, KINDS[kind].label, KINDS[kind].plural);
    for (const [name, kinds] of Object.entries<string[]>(BROAD_INTERESTS))
      if (kinds.includes(kind)) add(i + 1, name);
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
export const tastesNamed = (content: Content, name: string): number[] =>
  tastesByName(content).get(spelling(name)) ?? [];
