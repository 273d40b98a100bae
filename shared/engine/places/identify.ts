import { KINDS, type Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { wordsOf } from "../fold-text.ts";
import { brandFinder } from "./brands.ts";
import { type Lexicon, nameKey, type Reading, readCategory, readName, STRENGTH } from "./classify.ts";
import vocabulary from "./vocabulary.json" with { type: "json" };

/** All that a place says of itself. */
export interface Description {
  name: string;
  categories: string[];
  kind?: Kind | null;
  brand?: string;
  cuisines?: string[];
}

export interface Identity {
  kind: Kind | null;
  tastes: string[];
  /** The brand, or else the folded first part of the name; "" with neither. */
  key: string;
  isBrand: boolean;
}

const kindsByCategory = cachedPer(
  ({ categories }: typeof vocabulary) =>
    new Map(
      Object.entries(categories).flatMap(([kind, list]) =>
        list.split("|").map((name) => [name, kind as Kind]),
      ),
    ),
);

function categoryReader(lexicon: Lexicon): (category: string) => Reading {
  const readings = new Map<string, Reading>();
  return (category) => {
    let reading = readings.get(category);
    if (!reading) {
      reading = readCategory(lexicon, category);
      const kind = kindsByCategory(vocabulary).get(wordsOf(category).join(" "));
      if (kind) reading = { ...reading, kind, strength: STRENGTH.taste };
      readings.set(category, reading);
    }
    return reading;
  };
}

const FAMILIES: Record<string, string> = {
  meals: "food",
  snacks: "food",
  nightlife: "food",
  outdoors: "sights",
};
const familyOf = (kind: Kind): string => FAMILIES[KINDS[kind].group] ?? KINDS[kind].group;

/** Names can mislead, so one only decides among the categories' kinds, or where they say little. */
const NAME_WEIGHT = 0.45;
const MAIN_CATEGORY_BONUS = 0.3;

/** Sources list kinds and cuisines side by side, so each kind counts its strongest category and a little for the others. */
function electKind(categories: Reading[], named: Reading): Kind | null {
  const votes = new Map<Kind, number>();
  categories.forEach(({ kind, strength }, position) => {
    if (!kind) return;
    const earlier = votes.get(kind) ?? 0;
    const vote = strength + (position === 0 ? MAIN_CATEGORY_BONUS : 0);
    votes.set(kind, Math.max(earlier, vote) + 0.2 * Math.min(earlier, vote));
  });
  if (named.kind) {
    // "Transport" holds bridges too, and "Shopping" markets. But a restaurant may well be named after a square.
    const family = familyOf(named.kind);
    const narrows = categories.every(
      ({ kind, strength }) =>
        !kind || (strength === STRENGTH.broad && (KINDS[kind].errand || familyOf(kind) === family)),
    );
    votes.set(named.kind, (votes.get(named.kind) ?? 0) + (narrows ? 1 : NAME_WEIGHT) * named.strength);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0] ?? null;
}

/** "China" in a restaurant's name is a cuisine, and in a bank's it is not. */
function suits(kind: Kind | null, taste: string, { tasteKinds }: Lexicon): boolean {
  const usual = tasteKinds.get(taste);
  if (usual === null) return kind !== null && KINDS[kind].group === "exhibits";
  return (
    !kind ||
    !usual ||
    familyOf(kind) === familyOf(usual) ||
    (KINDS[usual].group === "shows" && familyOf(kind) === "food")
  );
}

/** Gives each place its kind, its finer tastes and the key that its branches share. */
export function identifyPlaces(descriptions: Description[], lexicon: Lexicon): Identity[] {
  const readingOf = categoryReader(lexicon);
  const keys = descriptions.map(({ name, brand }) => nameKey(lexicon, brand ?? name));
  const brandOf = brandFinder(keys);

  return descriptions.map(({ name, categories, kind: stated, brand: statedBrand, cuisines = [] }, place) => {
    const read = readName(lexicon, name);
    const brand = brandOf(keys[place], read);
    const named = brand
      ? { ...brand, strength: STRENGTH.noun, tastes: [...brand.tastes, ...read.tastes] }
      : read;
    const readings = categories.map(readingOf);
    const kind = stated ?? electKind(readings, named);
    const tastes = [
      ...[...readings, ...cuisines.map(readingOf)].flatMap((reading) => reading.tastes),
      ...named.tastes.filter((taste) => suits(kind, taste, lexicon)),
    ];
    return {
      kind,
      tastes: [...new Set(tastes)],
      key: brand?.key ?? keys[place],
      isBrand: !!(brand ?? statedBrand),
    };
  });
}
