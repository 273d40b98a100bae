import { DIETS, type Diet, tasteOfDiet } from "../../domain/kinds.ts";
import type { Attributes, AttributeValue } from "../../domain/place.ts";
import { cachedPer } from "../../math/cached.ts";
import { wordsOf } from "../fold-text.ts";
import { isAmong } from "./categories.ts";
import type { Description, Identity } from "./identify.ts";
import { dietShift, LIMITED, NO, TRAIT_SHIFTS, YES } from "./traits.ts";
import lists from "./words/traits.json" with { type: "json" };

const folded = (text: string): string => wordsOf(text).join(" ");

/** A trait shows in one of some whole categories, or in a word of the name or of a category. */
const patternOf = cachedPer(({ categories, words }: { categories: string; words: string }) => {
  const anyOf = (list: string) => list.split(" ").map(folded).join("|");
  // Chinese and Japanese words need no space around them.
  const letter = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\d]";
  return new RegExp(`\\|(${anyOf(categories)})\\||(?<!${letter})(${anyOf(words)})(?!${letter})`, "u");
});

const CODES = new Map([
  ...["yes", "true", "1", "only", "designated"].map((value) => [value, YES] as const),
  ...["no", "false", "0"].map((value) => [value, NO] as const),
  ["limited", LIMITED],
]);

/** The first of these attributes that says yes, no or limited; 0 if none does. */
function stated(attributes: Attributes, ...names: string[]): number {
  for (const name of names) {
    const code = name in attributes && CODES.get(String(attributes[name]).toLowerCase());
    if (code) return code;
  }
  return 0;
}

const GOOGLE_PRICES = ["INEXPENSIVE", "MODERATE", "EXPENSIVE", "VERY_EXPENSIVE"];

/** A number outside the scale is an amount of money, which says nothing without its currency. */
function priceOf(price: AttributeValue | undefined): number {
  const text = String(price);
  if (/^[1-4]$/.test(text)) return Number(text);
  if (/^\p{Sc}{1,4}$/u.test(text)) return text.length;
  return GOOGLE_PRICES.indexOf(text.replace("PRICE_LEVEL_", "")) + 1;
}

/** Unless it says otherwise, a place that is known for one of these has no meal for a vegetarian. */
const MEAT_AND_FISH = new Set(["steak", "barbecue", "seafood", "chicken", "hot dogs"]);

function dietCode(diet: Diet, attributes: Attributes, tastes: string[]): number {
  const code = stated(attributes, `diet:${diet}`);
  // A few dishes are something to eat.
  if (code) return code === NO ? NO : YES;
  if (tastes.includes(tasteOfDiet(diet))) return YES;
  if (diet === "vegetarian" && dietCode("vegan", attributes, tastes) === YES) return YES;
  const isMeatless = diet === "vegan" || diet === "vegetarian";
  return isMeatless && tastes.some((taste) => MEAT_AND_FISH.has(taste)) ? NO : 0;
}

/** The tastes of the diets that a place serves. */
export const dietTastes = (traits: number): string[] =>
  DIETS.filter((diet) => ((traits >>> dietShift(diet)) & 3) === YES).map(tasteOfDiet);

const ADULT_AGE = 18;

/** What a place's own details say of it, packed as traits.ts reads it. */
export function readTraits({ name, names, categories, attributes }: Description, identity: Identity): number {
  const { kind, tastes } = identity;
  const steps = categories.map((category) => folded(category.split(/[>=]/).at(-1) ?? ""));
  const text = `${folded(`${name} ${names.en ?? ""} ${attributes.museum ?? ""}`)} |${steps.join("|")}|`;
  const shows = (trait: Exclude<keyof typeof lists, "closed">) => patternOf(lists[trait]).test(text);
  // A café may be called "Better Than Sex", and a bar's age limit is about drink.
  const isToEat = kind !== null && isAmong(kind, ["meals", "snacks"]);
  const isToDrink = kind !== null && isAmong(kind, ["nightlife", "shows"]);
  const hasAgeLimit = Number(attributes.min_age) >= ADULT_AGE;
  const seemsAdult = kind === "casino" || (!isToEat && (shows("adultsOnly") || (hasAgeLimit && !isToDrink)));
  const adultsOnly = stated(attributes, "adults_only") || (seemsAdult ? YES : 0);
  const children =
    adultsOnly === YES || hasAgeLimit
      ? NO
      : stated(attributes, "good_for_children") ||
        (stated(attributes, "kids_area", "highchair") === YES ? YES : 0) ||
        (shows("notForChildren") ? NO : !isToDrink || kind === "theatre" ? Number(shows("forChildren")) : 0);
  const indoors = stated(attributes, "indoor") || (shows("outdoors") ? NO : shows("indoors") ? YES : 0);

  let traits =
    (children << TRAIT_SHIFTS.children) |
    (adultsOnly << TRAIT_SHIFTS.adultsOnly) |
    (indoors << TRAIT_SHIFTS.indoors) |
    (stated(attributes, "wheelchair") << TRAIT_SHIFTS.wheelchair) |
    ((identity.isBrand ? YES : 0) << TRAIT_SHIFTS.brand) |
    (priceOf(attributes.price) << TRAIT_SHIFTS.price);
  for (const diet of DIETS) traits |= dietCode(diet, attributes, tastes) << dietShift(diet);
  return traits;
}
