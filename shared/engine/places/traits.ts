import { DIETS, type Diet, type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import type { Content } from "./content.ts";

// Whom a place suits. Each answer is one array read, and null where nobody has said.

type WithContent = { content: Content };

/** Where each trait is in a place's 32 bits of `content.traits`. Each has 3 bits for the price or else 2, and 0 is unknown. */
export const TRAIT_SHIFTS = {
  children: 0,
  adultsOnly: 2,
  indoors: 4,
  wheelchair: 6,
  price: 8,
  firstDiet: 11,
  brand: 30,
};
export const [YES, NO, LIMITED] = [1, 2, 3];

const codeAt = ({ content }: WithContent, place: number, shift: number): number =>
  (content.traits[place] >>> shift) & 3;

const yesOrNo = (code: number): boolean | null => (code === 0 ? null : code === YES);

/** What holds for a kind or a group, where the place itself says nothing. */
type Defaults = Partial<Record<Kind | KindGroup, boolean | null>>;

/** Filters ask this of every place in a city, so each kind's answer is worked out once. */
function byKind(defaults: Defaults): (model: WithContent, place: number) => boolean | null {
  const answersOf = cachedPer(({ kindNames }: Content) => [
    null,
    ...kindNames.map((kind) => (kind in defaults ? defaults[kind] : defaults[kindInfo(kind).group]) ?? null),
  ]);
  return ({ content }, place) => answersOf(content)[content.kinds[place]];
}

const FOR_CHILDREN: Defaults = {
  ...{ zoo: true, playground: true, park: true, beach: true, amusement: true, dessert: true },
  ...{ nightlife: false, casino: false },
};

const childrenByKind = byKind(FOR_CHILDREN);

export const suitsChildren = (model: WithContent, place: number): boolean | null =>
  yesOrNo(codeAt(model, place, TRAIT_SHIFTS.children)) ?? childrenByKind(model, place);

/** Sex, gambling or cannabis. A bar doesn't suit children, but is not for adults only in this sense. */
export const isAdultsOnly = (model: WithContent, place: number): boolean =>
  codeAt(model, place, TRAIT_SHIFTS.adultsOnly) === YES;

const INDOORS: Defaults = {
  ...{ meals: true, snacks: true, nightlife: true, exhibits: true, shows: true, shopping: true },
  ...{ lodging: true, services: true, place_of_worship: true, spa: true, casino: true, event_venue: true },
  ...{
    outdoors: false,
    monument: false,
    viewpoint: false,
    square: false,
    bridge: false,
    neighbourhood: false,
  },
  ...{ zoo: false, market: null },
};

const indoorsByKind = byKind(INDOORS);

export const isIndoors = (model: WithContent, place: number): boolean | null =>
  yesOrNo(codeAt(model, place, TRAIT_SHIFTS.indoors)) ?? indoorsByKind(model, place);

const ACCESS = [null, "yes", "no", "limited"] as const;

export const wheelchairAccess = (model: WithContent, place: number): (typeof ACCESS)[number] =>
  ACCESS[codeAt(model, place, TRAIT_SHIFTS.wheelchair)];

/** From 1, the cheapest, to 4. */
export const priceLevel = ({ content }: WithContent, place: number): number | null =>
  (content.traits[place] >>> TRAIT_SHIFTS.price) & 7 || null;

export const dietShift = (diet: Diet): number => TRAIT_SHIFTS.firstDiet + 2 * DIETS.indexOf(diet);

export const servesDiet = (model: WithContent, place: number, diet: Diet): boolean | null =>
  yesOrNo(codeAt(model, place, dietShift(diet)));

/** A branch of a known chain, however few of its branches the city has. */
export const isBrand = (model: WithContent, place: number): boolean =>
  codeAt(model, place, TRAIT_SHIFTS.brand) === YES;

/** The sight that a place is part of, such as a ride's park; -1 for a place of its own. */
export const wholeOf = ({ content }: WithContent, place: number): number => content.wholes[place] - 1;
