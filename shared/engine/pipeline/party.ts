/** Who is travelling. Open data says little, so this drops what is known not to suit, and prefers what is known to. */
import { type Diet, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { ratingOffsetAt, type UserHistory } from "../dataset/user-history.ts";
import type { Model } from "../model/model.ts";
import type { Content } from "../places/content.ts";
import { tastesAt, tastesNamed } from "../places/taste-names.ts";
import { isAdultsOnly, priceLevel, servesDiet, suitsChildren, wheelchairAccess } from "../places/traits.ts";
import type { Party, Query } from "./query.ts";
import type { PlaceTest } from "./visibility.ts";

/** What a place keeps of its score where it isn't known to suit. A diet matters most: few places serve one by chance. */
const IF_UNKNOWN = { children: 0.3, wheelchair: 0.2, diet: 0.01 };
/** A place that feeds vegetarians is the next best for a vegan. */
const IF_ONLY_VEGETARIAN = 0.7;

const TO_EAT: readonly KindGroup[] = ["meals", "snacks"];
const TO_EAT_OR_DRINK: readonly KindGroup[] = [...TO_EAT, "nightlife"];
const LIKED = 4;

/** Tells whether a place's kind is in one of these groups. */
function inGroups({ content: { kinds, kindNames } }: Model, groups: readonly KindGroup[]): PlaceTest {
  const isInGroups = [false, ...kindNames.map((kind) => groups.includes(kindInfo(kind).group))];
  return (place) => isInGroups[kinds[place]];
}

/** False for a place that is known not to suit. */
export function suitsParty(model: Model, { children, wheelchair, diet = [], maxPrice }: Party): PlaceTest {
  const [isToEat, isToEatOrDrink] = [inGroups(model, TO_EAT), inGroups(model, TO_EAT_OR_DRINK)];
  return (place) =>
    !(children && suitsChildren(model, place) === false) &&
    !(wheelchair && wheelchairAccess(model, place) === "no") &&
    !(isToEat(place) && diet.some((each) => servesDiet(model, place, each) === false)) &&
    !((priceLevel(model, place) ?? 0) > (maxPrice ?? Infinity) && isToEatOrDrink(place));
}

/** A factor of the score: 1 for a place that is known to suit in every way, and less for each thing that isn't known. */
export function partyFactor(model: Model, party: Party | undefined): (place: number) => number {
  if (!party) return () => 1;
  const { children, wheelchair, diet = [] } = party;
  const isToEat = inGroups(model, TO_EAT);
  return (place) => {
    let factor = 1;
    if (children && !suitsChildren(model, place)) factor *= IF_UNKNOWN.children;
    if (wheelchair && wheelchairAccess(model, place) !== "yes") factor *= IF_UNKNOWN.wheelchair;
    return diet.length > 0 && isToEat(place) ? factor * dietFactor(model, place, diet) : factor;
  };
}

/** 1 for a place that is known to serve all these diets, and far less for each that it may not. */
export function dietFactor(model: Model, place: number, diets: readonly Diet[]): number {
  let factor = 1;
  for (const diet of diets) {
    if (servesDiet(model, place, diet)) continue;
    factor *=
      diet === "vegan" && servesDiet(model, place, "vegetarian") ? IF_ONLY_VEGETARIAN : IF_UNKNOWN.diet;
  }
  return factor;
}

/** By taste, how many more of its places are for adults only than are not. */
const adultLeadOf = cachedPer((content: Content) => {
  const leads = new Map<number, number>();
  for (let place = 0; place < content.kinds.length; place++) {
    const step = isAdultsOnly({ content }, place) ? 1 : -1;
    for (const taste of tastesAt(content, place)) leads.set(taste, (leads.get(taste) ?? 0) + step);
  }
  return leads;
});

/**
 * False for a place for adults only, unless the request asks for such places: by id, by naming a kind or category that
 * mostly they have, or by liking another of its kind. Asking for museums is not asking for the one about sex.
 */
export function unlessForAdults(model: Model, query: Query, history: UserHistory): PlaceTest {
  if (query.candidates || query.where?.adults_only !== undefined) return () => true;
  const { content } = model;
  function isAskedFor(place: number): boolean {
    const { kinds = [], tastes = [], categories = [], allCategories = [] } = query;
    const interests = new Map([...(query.profile?.interests ?? []), ...(query.interests ?? [])]);
    const liked = [...interests].flatMap(([name, rating]) => (rating >= LIKED ? name : []));
    const own = tastesAt(content, place);
    const named = [...kinds, ...tastes, ...categories, ...allCategories, ...liked]
      .flatMap((name) => tastesNamed(content, name))
      .filter((taste) => own.includes(taste));
    return (
      named.some((taste) => (adultLeadOf(content).get(taste) ?? 0) > 0) ||
      history.places.some(
        (other, entry) =>
          isAdultsOnly(model, other) &&
          content.kinds[other] === content.kinds[place] &&
          ratingOffsetAt(history, entry) > 0,
      )
    );
  }
  return (place) => !isAdultsOnly(model, place) || isAskedFor(place);
}
