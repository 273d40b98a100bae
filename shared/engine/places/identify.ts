import { KINDS, type Kind } from "../../domain/kinds.ts";
import type { Attributes } from "../../domain/place.ts";
import { brandFinder } from "./brands.ts";
import { type CategoryReading, isAmong, OPENSTREETMAP_KEYS, readCategory } from "./categories.ts";
import { isGenericWord, lexicon, type TextSort } from "./lexicon.ts";
import { isToSee, nameKey, type Reading, readName, STRENGTH } from "./names.ts";

/** All that a place says of itself. */
export interface Description {
  name: string;
  /** By language. */
  names: Record<string, string>;
  categories: string[];
  kind: Kind | null;
  attributes: Attributes;
  isWellKnown: boolean;
}

export interface Identity {
  kind: Kind | null;
  /** Whether only the name gave the kind, or would have. */
  isByName: boolean;
  tastes: string[];
  /** The brand, or else the folded first part of the name; "" with neither. */
  key: string;
  isBrand: boolean;
}

export const cuisinesOf = ({ cuisine }: Attributes): string[] =>
  [cuisine].flat().filter((each) => typeof each === "string");

/** OpenStreetMap's categories are the values of tags. Where the attributes still have a value's key, it goes back on. */
function withKey(category: string, attributes: Attributes): string {
  const key = OPENSTREETMAP_KEYS.find((each) => attributes[each] === category);
  return key ? `${key}=${category}` : category;
}

/** Mappers add these to a town hall or a station that people come to see. */
const WORTH_SEEING = new Set(["attraction", "tourist_attraction"]);

const FOOD_AND_DRINK = ["meals", "snacks", "nightlife"];

/** The first known category decides. A broad one gives way to a later category, or else to the name, that it covers. */
function kindByCategories(readings: CategoryReading[], named: Reading): Kind | null {
  const [main] = readings;
  if (!main?.kind) return null;
  // Yelp lists "Bars" and "Pizza", or "Art Galleries" and "Museums", in no order, so between those the name may choose.
  const areAlike = [FOOD_AND_DRINK, ["exhibits"]].some((groups) =>
    [main.kind, named.kind].every((kind) => kind && isAmong(kind, groups)),
  );
  // Its lists have broad categories in them, and in those a clear name may choose any.
  const isClear = named.strength >= STRENGTH.noun && readings.some(({ narrowsTo }) => narrowsTo);
  if ((areAlike || isClear) && readings.some(({ kind }) => kind === named.kind)) return named.kind;
  const { narrowsTo } = main;
  if (!narrowsTo) return main.kind;
  const covered = readings.filter(({ kind }) => kind && isAmong(kind, narrowsTo));
  const narrow = covered.find((reading) => !reading.narrowsTo);
  if (narrow) return narrow.kind;
  const lessBroad = covered.find((reading) => reading !== main);
  if (lessBroad) return kindByCategories(readings.slice(readings.indexOf(lessBroad)), named);
  return named.kind && isAmong(named.kind, narrowsTo) ? named.kind : main.kind;
}

/** Whether a taste in a name is meant as one: "China" in a restaurant's name is a cuisine, and in a bank's it is not. */
function suits(kind: Kind | null, taste: string): boolean {
  const usual = lexicon().tasteKinds.get(taste);
  if (!usual) return kind !== null && KINDS[kind].group === "exhibits";
  if (!kind || KINDS[kind].group === KINDS[usual].group) return true;
  return isAmong(kind, FOOD_AND_DRINK) && isAmong(usual, [...FOOD_AND_DRINK, "shows"]);
}

/** The main name, or the English one where that says more. */
function readNames({ name, names }: Description, sort: TextSort): Reading {
  const reading = readName(name, sort);
  return reading.kind || !names.en ? reading : readName(names.en, sort);
}

/** Where this many places have one sight's name, most are the stops and car parks beside it. */
const FEWEST_NAMESAKES = 3;

/** Whether a name is probably borrowed from a sight, as in a hotel's "Moss Linden Square". `uses` counts the city's keys. */
function isNamedAfterSight(key: string, { kind, strength }: Reading, uses: Map<string, number>): boolean {
  if (!kind || !isAmong(kind, ["sights", "outdoors", "museum"])) return false;
  if ((uses.get(key) ?? 0) >= FEWEST_NAMESAKES) return true;
  const words = key.split(" ");
  return (
    strength <= STRENGTH.positional &&
    words.some((word, from) => from > 0 && !isGenericWord(word) && uses.has(words.slice(from).join(" ")))
  );
}

/**
 * A weak word that is rarer than both of these in a city's names is probably not of its language: the one "Royal Garden"
 * among two thousand Danish names is a restaurant.
 */
const RARE_WORD = { uses: 3, share: 1 / 500 };

/** Gives each place its kind, its tastes and the key that its branches share. */
export function identifyPlaces(descriptions: Description[]): Identity[] {
  const categoryReadings = new Map<string, CategoryReading>();
  const readingOf = (category: string): CategoryReading => {
    const reading = categoryReadings.get(category) ?? readCategory(category);
    categoryReadings.set(category, reading);
    return reading;
  };
  const keys = descriptions.map(({ name, names, attributes: { brand } }) => {
    // Brands are known in European scripts only.
    const known = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u.test(name) ? name : (names.en ?? name);
    return nameKey(typeof brand === "string" ? brand : known);
  });
  const uses = new Map<string, number>();
  for (const key of keys) uses.set(key, (uses.get(key) ?? 0) + 1);
  const brandOf = brandFinder(uses);

  const weakUses = new Map<string, number>();
  const firstReadings = descriptions.map((description) => {
    const { categories, attributes } = description;
    const readings = categories.map((category) => readingOf(withKey(category, attributes)));
    // A name that only has to narrow a category may be taken at its word.
    const isTrusted = description.isWellKnown || readings.some(({ kind }) => kind);
    const read = readNames(description, isTrusted ? "trustedName" : "name");
    if (read.weakWord) weakUses.set(read.weakWord, (weakUses.get(read.weakWord) ?? 0) + 1);
    return { readings, isTrusted, read };
  });
  const fewestUses = Math.min(RARE_WORD.uses, RARE_WORD.share * descriptions.length);
  const isForeign = ({ kind, weakWord }: Reading) =>
    isToSee(kind) && weakWord !== undefined && (weakUses.get(weakWord) ?? 0) < fewestUses;

  return descriptions.map((description, place) => {
    const { categories, attributes } = description;
    const { readings, isTrusted, read } = firstReadings[place];
    if (!isTrusted && (isForeign(read) || isNamedAfterSight(keys[place], read, uses))) read.kind = null;
    const brand = brandOf(keys[place], read);
    const named = brand
      ? { kind: brand.kind, strength: STRENGTH.noun, tastes: [...brand.tastes, ...read.tastes] }
      : read;
    let byCategory = kindByCategories(
      readings.filter(({ kind }) => kind),
      named,
    );
    if (byCategory && KINDS[byCategory].errand && categories.some((category) => WORTH_SEEING.has(category)))
      byCategory = "attraction";
    const kind = description.kind ?? byCategory ?? named.kind;
    const tastes = [
      ...[...readings, ...cuisinesOf(attributes).map(readingOf)].flatMap((reading) => reading.tastes),
      ...named.tastes.filter((taste) => suits(kind, taste)),
    ];
    return {
      kind,
      isByName: !description.kind && !byCategory,
      tastes: [...new Set(tastes)],
      key: brand?.key ?? keys[place],
      isBrand: !!brand || typeof attributes.brand === "string",
    };
  });
}
