import { type HiddenPlaces, hasBeenTo, isClosedNow, isPrivateCategory } from "../../domain/private-homes.ts";
import { cachedPer } from "../../math/cached.ts";
import type { Places } from "../dataset/city.ts";
import { indexOfString, stringAt, stringCount } from "../dataset/strings.ts";
import type { Query, ServingContext } from "./query.ts";

export type PlaceTest = (place: number) => boolean;

const CLOSED = 1;
const PRIVATE_HOME = 2;

/** Read from the categories at run time, so that the rule also holds for a model that was built without it. */
const homeMaskOf = cachedPer((places: Places) => {
  const { offsets, columns } = places.categories;
  const isPrivate = Array.from({ length: stringCount(places.categoryNames) }, (_, category) =>
    isPrivateCategory(stringAt(places.categoryNames, category)),
  );
  const mask = new Uint8Array(places.closed.length);
  const homeKind = indexOfString(places.kind.values, "home");
  if (homeKind < 0 && !isPrivate.includes(true)) return mask;
  for (let place = 0; place < mask.length; place++) {
    if (places.kind.codes[place] === homeKind) mask[place] = PRIVATE_HOME;
    for (let entry = offsets[place]; entry < offsets[place + 1]; entry++) {
      if (isPrivate[columns[entry]]) mask[place] = PRIVATE_HOME;
    }
  }
  return mask;
});

/** Duplicates and places that are gone count as closed, whatever the table says of them. */
const lastingMaskOf = cachedPer((places: Places) => {
  const { shownAs } = places;
  const homes = homeMaskOf(places);
  return shownAs ? homes.map((home, place) => (shownAs[place] === place ? home : home | CLOSED)) : homes;
});

const builtMaskOf = cachedPer((places: Places) =>
  lastingMaskOf(places).map((home, place) => home | (CLOSED * places.closed[place])),
);

const liveMaskOf = cachedPer((places: Places) =>
  cachedPer((hidden: HiddenPlaces) => {
    const mask = lastingMaskOf(places).slice();
    for (const id of hidden) {
      const place = indexOfString(places.ids, id);
      if (place >= 0) mask[place] |= isClosedNow(hidden, id) ? CLOSED : PRIVATE_HOME;
    }
    return mask;
  }),
);

/** 0 for each place that anyone may see. */
export const hiddenMask = (places: Places, { hidden }: ServingContext): Uint8Array =>
  hidden ? liveMaskOf(places)(hidden) : builtMaskOf(places);

/** Whether an answer may name a place, as an item or as a reason. A private home shows only to a user who has been there. */
export function visibilityOf(places: Places, context: ServingContext, profile?: Query["profile"]): PlaceTest {
  const mask = hiddenMask(places, context);
  if (!profile) return (place) => mask[place] === 0;
  return (place) =>
    mask[place] === 0 || (mask[place] === PRIVATE_HOME && hasBeenTo(profile, stringAt(places.ids, place)));
}

/**
 * Whether the caller may know that the model has this id. Under the privacy floor, someone else's home is an
 * unknown id: the places recommended for it would tell where it lies.
 */
export function isKnownPlace(
  places: Places,
  id: string,
  context: ServingContext,
  profile?: Query["profile"],
): boolean {
  const place = indexOfString(places.ids, id);
  if (place < 0) return false;
  if (!context.privacyFloor || (hiddenMask(places, context)[place] & PRIVATE_HOME) === 0) return true;
  return profile !== undefined && hasBeenTo(profile, id);
}

/** The ids in a request that the model doesn't know, each once. */
export function unknownPlacesIn(
  places: Places,
  { ratings, candidates = [], exclude = [], profile }: Query,
  context: ServingContext,
): string[] {
  const unknown: string[] = [];
  for (const ids of [ratings?.keys() ?? [], candidates, exclude])
    for (const id of ids) if (!isKnownPlace(places, id, context, profile)) unknown.push(id);
  return unknown.length > 1 ? [...new Set(unknown)] : unknown;
}
