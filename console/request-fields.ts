/** From what the reader has chosen to the fields of a request. */
import type { Question } from "./address.ts";
import type { KindInfo, RecommendationRequest, Recommendations } from "./api.ts";
import { listOf, nameOf } from "./format.ts";
import type { Person, Session } from "./session.tsx";

export const orNone = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

const objectOrNone = <Value>(entries: (readonly [string, Value])[]) =>
  entries.length > 0 ? Object.fromEntries(entries) : undefined;

type Party = NonNullable<RecommendationRequest["party"]>;

export const DIETS: Record<NonNullable<Party["diet"]>[number], string> = {
  vegetarian: "Vegetarian",
  vegan: "Vegan",
  halal: "Halal",
  kosher: "Kosher",
  gluten_free: "Gluten-free",
};
/** By the highest price level that will do. */
export const PRICES = ["Any price", "Cheap", "Cheap or mid-priced", "All but the dearest"];
export const NEUTRAL_RATING = 3;
export const USUAL_NOVELTY = 0.5;

export function partyOf({ children, wheelchair, diet, maxPrice }: Question): Party {
  // No button could take back a diet that only the address names.
  const diets = diet.split(",").filter((each) => Object.hasOwn(DIETS, each));
  const party = {
    children: children !== "",
    wheelchair: wheelchair !== "",
    diet: orNone(diets),
    maxPrice: Number(maxPrice),
  };
  return Object.fromEntries(Object.entries(party).filter(([, value]) => value));
}

const personOf = ({ userId, interests }: Person) => ({
  userId: userId.trim() || undefined,
  interests: objectOrNone(Object.entries(interests)),
});

/** The fields that say who is asking. A companion of whom nothing is known yet changes nothing. */
export function profileOf({
  taste,
  question,
}: Session): Pick<RecommendationRequest, "userId" | "ratings" | "interests" | "people" | "party"> {
  const own = {
    ...personOf(taste),
    ratings: objectOrNone(taste.ratings.map(({ place, rating }) => [place.placeId, rating])),
  };
  const others = taste.companions.map(personOf);
  return {
    ...(others.some(hasAny) ? { people: [own, ...others] } : own),
    party: objectOrNone(Object.entries(partyOf(question))),
  };
}

export const noveltyOf = ({ novelty }: Question): number | undefined =>
  novelty ? Number(novelty) : undefined;

function conditionOf(text: string): NonNullable<RecommendationRequest["where"]>[string] {
  const [, sign, bound] = /^\s*([<>])=\s*(-?\d*\.?\d+)\s*$/.exec(text) ?? [];
  if (sign) return sign === "<" ? { max: Number(bound) } : { min: Number(bound) };
  return text.split(",").map((value) => value.trim());
}

/** The filters of the Filters drawer, which hold on every page. */
const drawerFiltersOf = ({ category, circle, where }: Question) => ({
  categories: category ? [category] : undefined,
  near: circle ?? undefined,
  where: objectOrNone(where.map(([name, text]) => [name, conditionOf(text)])),
});

export const filtersOf = (question: Question) => ({
  ...drawerFiltersOf(question),
  kinds: question.kind ? [question.kind as KindInfo["kind"]] : undefined,
  openAt: question.open || undefined,
  unknownHours: question.open && question.hours ? ("keep" as const) : undefined,
});

/** What a list and a trip both leave out. */
export const sharedFiltersOf = ({ question, dismissals }: Session) => ({
  ...drawerFiltersOf(question),
  exclude: dismissals.isStored ? undefined : orNone(dismissals.places.map(({ placeId }) => placeId)),
});

export const hasAny = (fields: object): boolean => Object.values(fields).some(Boolean);

/** The filters and, where no circle is drawn, distances from where the reader is. */
export const listFieldsOf = ({ question, taste }: Session) => ({
  ...filtersOf(question),
  near: question.circle ?? taste.here ?? undefined,
});

/** The names in a request that meant nothing to the city, in sentences. */
export function unknownsIn(
  { taste, user }: Session,
  {
    unknownUser,
    unknownPlaces,
    unknownAttributes = [],
  }: Pick<Recommendations, "unknownUser" | "unknownPlaces" | "unknownAttributes">,
): string[] {
  const names = taste.ratings.flatMap(({ place }) =>
    unknownPlaces.includes(place.placeId) ? nameOf(place) : [],
  );
  return [
    ...(names.length > 0 ? [`The city no longer has ${listOf(names).join("")}, which you rated.`] : []),
    ...(unknownUser && (user.record || !user.id) ? ["Nothing is stored under a companion's user id."] : []),
    ...unknownAttributes.map((name) => `No place has the attribute “${name}”.`),
  ];
}
