/** Which sort of place a wish is for, where its words name several: "Italian restaurant with a bar" is for no bar. */
import { type Diet, KIND_NAMES, KINDS, type Kind, tasteOfDiet } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { categoriesNamed } from "../dataset/categories.ts";
import type { Model } from "../model/model.ts";
import { kindOf } from "../places/content.ts";
import { tastesNamed } from "../places/taste-names.ts";
import { priceLevel } from "../places/traits.ts";
import type { Understood } from "./fields.ts";
import type { Asking } from "./read.ts";
import type { Wish } from "./relax.ts";
import { isArticle, singularOf, type Term } from "./terms.ts";

const TO_EAT: Kind[] = ["restaurant", "fast_food"];
/** The last resort of a wish for food or drink. A museum would be no answer. */
const FOOD_AND_DRINK = KIND_NAMES.filter((kind) => /meals|snacks|nightlife/.test(KINDS[kind].group));
const FOR_MEAL: Record<string, Understood[]> = {
  breakfast: [{ kinds: [...TO_EAT, "cafe", "bakery"] }],
  brunch: [{ tastes: ["breakfast"] }, { kinds: ["cafe", "restaurant"] }],
  lunch: [{ kinds: [...TO_EAT, "cafe"] }],
  dinner: [{ kinds: ["restaurant"] }, { kinds: TO_EAT }],
};

/** Where few places are known to serve a diet, these cuisines are the likeliest to. */
const MEATLESS = ["vegetarian food", "Indian food", "Middle Eastern food", "soups and salads"];
const LIKELY_TO_SERVE: Partial<Record<Diet, string[]>> = {
  vegan: MEATLESS,
  vegetarian: MEATLESS,
  halal: ["Middle Eastern food", "Turkish food"],
};
/** What "with the children" or "a rainy day" is about, when no sort of place is named. */
const THINGS_TO_DO: Kind[] = [
  ...(["museum", "gallery", "library", "attraction", "historic_site", "viewpoint", "cinema"] as const),
  ...(["zoo", "amusement", "park", "garden", "beach", "waterfront", "playground"] as const),
];

/** Whether most restaurants have a price. */
export const hasPrices = cachedPer((model: Model) => {
  let lead = 0;
  for (let place = 0; place < model.content.kinds.length; place++)
    if (kindOf(model, place) === "restaurant") lead += priceLevel(model, place) ? 1 : -1;
  return lead > 0;
});

const kindsOf = ({ subject }: Term): Kind[] => subject?.kinds ?? [];
const isAboutFood = (term: Term): boolean => kindsOf(term).some((kind) => FOOD_AND_DRINK.includes(kind));
export const isToEat = (term: Term): boolean =>
  kindsOf(term).some((kind) => /meals|snacks/.test(KINDS[kind].group));
/** A sushi bar is no bar, and a coffee shop no shop. */
const isVagueNoun = ({ words }: Term) => /^(bar|shop|store|lounge)s?$/.test(words);
/** As "things to do" is. */
const isBroad = (term: Term) => kindsOf(term).length > 2;
export const isSubject = ({ subject, named, isNegated }: Term): boolean => !!subject && !named && !isNegated;

/** Of neighbouring words, the one that says what the place is: the garden in "Japanese garden", but "Korean" in "Korean barbecue". */
function headOf(compound: Term[]): Term {
  const nouns = compound.filter((term, i) => i === 0 || !isVagueNoun(term));
  const last = nouns[nouns.length - 1];
  if (!last.subject?.taste && !isAboutFood(last)) return last;
  return (
    nouns.find((term) => specificity(term) === 3) ?? nouns.findLast((term) => term.subject?.taste) ?? last
  );
}

function specificity(term: Term): number {
  const taste = term.subject?.taste;
  if (taste) return taste.endsWith(" food") ? 3 : 2;
  // Hotels and stations are more often where someone is than what they want.
  return kindsOf(term).some((kind) => KINDS[kind].errand) ? 0 : 1;
}

/** Lists of alternatives, such as "Thai or sushi bars", in which each is a compound of neighbouring words. */
function listsIn(terms: Term[]): Term[][][] {
  const lists: Term[][][] = [];
  let between: Term[] = [];
  for (const term of terms) {
    const list = lists.at(-1);
    if (!isSubject(term)) between.push(term);
    else {
      // Two plurals in a row are a list without its commas.
      const continues =
        between.length === 0 && !(list?.at(-1)?.at(-1)?.words.endsWith("s") && !isVagueNoun(term));
      if (list && continues) list[list.length - 1].push(term);
      else if (
        list &&
        (between.length === 0 || between.some(({ role }) => role === "or" || role === "comma"))
      )
        list.push([term]);
      else lists.push([[term]]);
      between = [];
    }
  }
  return lists;
}

/** A taste that the city lacks is left out of the list, unless it lacks them all. */
function filterFor({ model }: Asking, terms: Term[]): Understood {
  if (terms.every(({ subject }) => !subject?.taste)) return { kinds: [...new Set(terms.flatMap(kindsOf))] };
  const names = [...new Set(terms.flatMap((term) => term.subject?.taste ?? kindsOf(term)))];
  const known = names.filter((name) => tastesNamed(model.content, name).length > 0);
  return { tastes: known.length > 0 ? known : names };
}

/** The city's category for a sort of food, if it has one of the very words. */
function categoryOf({ model }: Asking, term: Term): string | undefined {
  if (!isToEat(term) || kindsOf(term).includes("cafe")) return undefined;
  const words = term.words.replace(/ restaurants?$/, "");
  return [words, `${words}s`, singularOf(words)].find(
    (name) => categoriesNamed(model.places, name).length > 0,
  );
}

/** A wish that the words only imply, so it fills up a short answer with no note. */
export const guess = (steps: Understood[], strength: Wish["strength"], slack = 1): Wish => ({
  words: "",
  strength,
  steps,
  slack,
  isGuess: true,
});

export const wordsOfAll = (terms: Term[]): string => terms.map(({ words }) => words).join(" ");

/** The wishes for a sort of place, whether that sort is for eating or drinking, and the terms that had no part in them. */
export function subjectWishes(
  asking: Asking,
  terms: Term[],
): { wishes: Wish[]; isFood: boolean; unused: Term[] } {
  const stated = terms.filter(({ isNegated }) => !isNegated);
  const meal = stated.find(({ time }) => time?.meal);
  const diet = stated.find(({ need }) => need?.party?.diet);
  const food: Term | undefined =
    stated.find(({ role }) => role === "food") ??
    meal ??
    diet ??
    // "No Chinese, no Thai" is about a meal.
    (terms.some((term) => term.isNegated && term.subject?.taste?.endsWith(" food"))
      ? { words: "" }
      : undefined);
  const rank = (list: Term[][]) => Math.max(...list.map((compound) => specificity(headOf(compound))));
  const saysWhen = (term: Term) =>
    /^(before|after)$/.test(
      terms.slice(0, terms.indexOf(term)).findLast((each) => !isArticle(each))?.words ?? "",
    );
  // "A restaurant with a view" is for a restaurant, and "a park with a restaurant" for a park.
  const isAside = (list: Term[][]) =>
    food !== undefined &&
    (food === meal || /^(restaurant|eater)/.test(food.words) || saysWhen(list[0][0])) &&
    rank(list) < 2 &&
    !list.flat().some(isToEat) &&
    terms.indexOf(food) < terms.indexOf(list[0][0]) - 1 &&
    !isOr(terms, food, list[0][0]);
  const [list] = listsIn(terms)
    .filter((each) => !isAside(each))
    .sort((a, b) => rank(b) - rank(a) || Number(isBroad(a[0][0])) - Number(isBroad(b[0][0])));
  const unused = terms.filter((term) => isSubject(term) && !list?.flat().includes(term));

  if (!list) {
    if (!food) {
      const isOuting = terms.some(
        ({ need, fields }) => need?.party?.children || fields?.indoors !== undefined,
      );
      return { wishes: isOuting ? [guess([{ kinds: THINGS_TO_DO }], "quality")] : [], isFood: false, unused };
    }
    const steps = FOR_MEAL[meal?.time?.meal ?? ""] ?? [{ kinds: diet ? [...TO_EAT, "cafe"] : TO_EAT }];
    const wishes: Wish[] = [
      {
        ...guess([...steps, { kinds: FOOD_AND_DRINK }], "subject", steps.length - 1),
        words: food.words,
        isKept: true,
      },
    ];
    if (meal?.time?.meal === "breakfast")
      wishes.push(guess([{ tastes: ["breakfast"] }, { tastes: ["breakfast", "cafe", "bakery"] }], "detail"));
    // Where prices aren't known, the sort of place is the only sign of a cheap one.
    if (stated.some(({ fields }) => fields?.party?.maxPrice === 1) && !diet && !hasPrices(asking.model))
      wishes.push(guess([{ tastes: ["fast_food", "cafe", "bakery"] }], "detail"));
    const [wanted] = diet?.need?.party?.diet ?? [];
    if (wanted) {
      const known = tasteOfDiet(wanted);
      const likely = (LIKELY_TO_SERVE[wanted] ?? []).filter(
        (name) => tastesNamed(asking.model.content, name).length > 0,
      );
      wishes.push(guess([{ tastes: [known] }, { tastes: [known, ...likely] }], "subject"));
    }
    return { wishes, isFood: true, unused };
  }

  const heads = list.map(headOf);
  const alsoFood =
    food?.role === "food" &&
    heads.every((head) => !isAboutFood(head)) &&
    heads.some((head) => isOr(terms, food, head));
  if (alsoFood) heads.push({ words: food.words, subject: { kinds: ["restaurant"] } });
  const [filter, usualKinds] = [filterFor(asking, heads), [...new Set(heads.flatMap(kindsOf))]];
  const steps = filter.tastes && usualKinds.length > 0 ? [filter, { kinds: usualKinds }] : [filter];
  const isFood = heads.every(isAboutFood);
  const groups = usualKinds.map((kind) => KINDS[kind].group);
  // A gallery can stand in for a museum, but not a bank for a pharmacy.
  const alike = KIND_NAMES.filter((kind) => groups.includes(KINDS[kind].group) && !KINDS[kind].errand);
  if (alike.length > 0) steps.push({ kinds: alike });
  if (isFood) steps.push({ kinds: FOOD_AND_DRINK });
  const words = heads.map((head) => head.words).join(", ");
  const wishes: Wish[] = [{ words, strength: "subject", steps, isKept: isFood }];
  // The city's own category is more exact than our kind or taste: a deli is `fast_food`, but not "Fast Food".
  const categories = heads.flatMap((head) => categoryOf(asking, head) ?? []);
  // Its few places would come first, even ahead of those that are known to serve the diet.
  const hasDiet = !!(diet ?? asking.request.party?.diet);
  // "A café that has cakes" is for both.
  const venue = filter.tastes && isFood && unused.find((term) => isToEat(term) && !term.subject?.taste);
  if (venue) {
    const category = !hasDiet && categoryOf(asking, venue);
    const step = category ? { categories: [category] } : { kinds: kindsOf(venue) };
    wishes.push({ words: venue.words, strength: "detail", steps: [step], slack: 1 });
  }
  if (categories.length === heads.length && !hasDiet) wishes.push(guess([{ categories }], "detail"));
  for (const term of list.flat()) {
    const isHead = heads.includes(term);
    if (list.length > 1 || isVagueNoun(term) || (isHead && !term.subject?.isNarrow)) continue;
    const own = filterFor(asking, [term]);
    // One request has one list of tastes, so a second is met by the places that have its word.
    const byWord = isHead || Object.keys(own)[0] in filter;
    const word = singularOf(term.words);
    // Every zoo is described as a "zoo or aquarium".
    const isInLabel = kindsOf(term).some((kind) => KINDS[kind].label.includes(word));
    const step = byWord
      ? { candidates: asking.idsOf(asking.names[isInLabel ? "partly" : "described"](word)) }
      : own;
    wishes.push({ words: term.words, strength: "detail", steps: [step], slack: 1 });
  }
  return { wishes, isFood, unused: unused.filter((term) => term !== venue) };
}

function isOr(terms: Term[], one: Term, other: Term): boolean {
  const [from, to] = [terms.indexOf(one), terms.indexOf(other)].sort((a, b) => a - b);
  return terms.slice(from, to).some(({ role }) => role === "or" || role === "comma");
}
