import homeCategories from "./home-categories.json" with { type: "json" };
import type { Profile } from "./profile.ts";

/**
 * Whole category names, as check-in apps spell them. "Apartment" and "house" are left out: in OpenStreetMap
 * they are holiday lodgings and historic houses.
 */
const HOME_CATEGORIES = new Set(homeCategories);

const wordsOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .match(/\p{L}+/gu)
    ?.join(" ") ?? "";

/** A path such as "Residence > Home (private)" or "Other:Home" is judged by its last step. */
export const isPrivateCategory = (category: string): boolean =>
  HOME_CATEGORIES.has(wordsOf(category.split(/[>:]/).at(-1) ?? ""));

/** Never by name, or "Home Depot" would vanish. */
export const isPrivateHome = (place: { categories?: readonly string[]; kind?: string | null }): boolean =>
  place.kind === "home" || (place.categories ?? []).some(isPrivateCategory);

/** What a change to some fields says of it; undefined where it leaves those fields alone. */
export const becomesPrivateHome = (change: Parameters<typeof isPrivateHome>[0]): boolean | undefined =>
  isPrivateHome(change) || (change.categories === undefined && change.kind === undefined ? undefined : false);

/** A rating or a bookmark doesn't count: anyone can give one to a place that they have never seen. */
export const hasBeenTo = ({ visits, tips }: Pick<Profile, "visits" | "tips">, placeId: string): boolean =>
  visits.has(placeId) || tips.some((tip) => tip.placeId === placeId);

/** The ids that answers leave out now: closed and deleted places, and private homes. */
export interface HiddenPlaces extends ReadonlySet<string> {
  /** Those of them that are hidden only for being private homes. */
  readonly homes?: ReadonlySet<string>;
}

export const isClosedNow = (hidden: HiddenPlaces, placeId: string): boolean =>
  hidden.has(placeId) && !hidden.homes?.has(placeId);
