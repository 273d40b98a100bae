/** What the travellers have said that they want, beyond what the ranking makes of it. */
import { BROAD_INTERESTS, isKind, KIND_NAMES, KINDS, type Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { stringAt } from "../dataset/strings.ts";
import type { UserHistory } from "../dataset/user-history.ts";
import type { Query } from "../pipeline/query.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { type Content, isErrand, kindOf } from "../places/content.ts";
import { tastesAt, tastesNamed } from "../places/taste-names.ts";
import { suitsChildren } from "../places/traits.ts";
import type { Trip } from "./trip.ts";
import { promiseOf, ROLES, type Role, roleOf } from "./visits.ts";

export interface Traveller {
  query: Query;
  history: UserHistory;
}

export const LIKED = 4;
export const NEUTRAL = 3;
/** A day can't have a stop for more interests than this, and each one takes a ranking of its own. */
const MOST_INTERESTS = 12;

/** An interest that a day should have a stop for: a kind, a finer taste or a category. It is contested if someone dislikes it. */
export interface NamedInterest {
  /** As in "your interest in zoos". It has none if nobody named it, or if no plan in this city could meet it. */
  label?: string;
  has: PlaceTest;
  wantedAs: "interest" | "contested interest" | "for children";
}

/** By role and then by taste, the number of places that are not errands. */
const holdersOf = cachedPer((content: Content) => {
  const holders = new Map(ROLES.map((role) => [role, new Map<number, number>()]));
  for (let place = 0; place < content.kinds.length; place++) {
    if (isErrand({ content }, place)) continue;
    const counts = holders.get(roleOf(kindOf({ content }, place)));
    for (const taste of tastesAt(content, place)) counts?.set(taste, (counts.get(taste) ?? 0) + 1);
  }
  return holders;
});

export function interestsOf({ model, query: { party } }: Trip, travellers: Traveller[]) {
  const stated = travellers.map(
    ({ query }) => new Map([...(query.profile?.interests ?? []), ...(query.interests ?? [])]),
  );
  // A kind that is rated by name wins over a broad interest that covers it.
  const ratings = stated.map((own) => {
    const broad = Object.entries(BROAD_INTERESTS).flatMap(([name, kinds]) => {
      const rating = own.get(name);
      return rating === undefined ? [] : kinds.map((kind) => [kind, rating] as const);
    });
    return new Map<string | null, number>([...broad.sort((a, b) => a[1] - b[1]), ...own]);
  });
  const opinionsOf = (name: string | null) => ratings.flatMap((own) => own.get(name) ?? []);
  const isLiked = (name: string | null) => opinionsOf(name).some((rating) => rating >= LIKED);
  const isDisliked = (name: string | null) => opinionsOf(name).some((rating) => rating < NEUTRAL);

  // Every day has sights and meals, so a broad interest in those only chooses among them, unless someone dislikes it.
  // A day need not have a bar, so nightlife is promised a stop.
  const needsAStop = (name: string) =>
    !Object.hasOwn(BROAD_INTERESTS, name) || name === "nightlife" || isDisliked(name);
  const liked = stated.flatMap((own) =>
    [...own].filter(([name, rating]) => rating >= LIKED && needsAStop(name)),
  );
  const names = [...new Set(liked.sort((a, b) => b[1] - a[1]).map(([name]) => name))].slice(
    0,
    MOST_INTERESTS,
  );
  const named = names.map((name): NamedInterest => {
    const wantedAs = isDisliked(name) ? "contested interest" : "interest";
    const tastes = tastesNamed(model.content, name);
    const holders = (role: Role) =>
      tastes.reduce((sum, taste) => sum + (holdersOf(model.content).get(role)?.get(taste) ?? 0), 0);
    // Not every place with a category of that name: an arena may be an "attraction" too.
    if (isKind(name)) {
      const label = !KINDS[name].errand && holders(roleOf(name)) > 0 ? KINDS[name].plural : undefined;
      return { label, has: (place) => kindOf(model, place) === name, wantedAs };
    }
    // Someone who likes pizza wants it as a meal, and not in a bar before and after too.
    const [role] = ROLES.toSorted((a, b) => holders(b) - holders(a));
    return {
      label: holders(role) > 0 ? name : undefined,
      has: (place) =>
        roleOf(kindOf(model, place)) === role &&
        tastesAt(model.content, place).some((taste) => tastes.includes(taste)),
      wantedAs,
    };
  });
  // Every day of a family's has a zoo, a playground or the like.
  if (party?.children || isLiked("kids")) {
    const has = (place: number) =>
      promiseOf(kindOf(model, place), "for children") > 0 && suitsChildren(model, place) === true;
    named.push({ has, wantedAs: "for children" });
  }

  /** From 1 to 5. A kind that one likes and another dislikes is neutral. */
  function ratingOf(kind: Kind | null): number {
    if (isLiked(kind)) return isDisliked(kind) ? NEUTRAL : LIKED;
    // Whoever asks for playgrounds has children with them.
    return Math.min(...opinionsOf(kind), roleOf(kind) === "nightlife" && isLiked("playground") ? 1 : NEUTRAL);
  }
  const byKind = new Map([null, ...KIND_NAMES].map((kind) => [kind, ratingOf(kind)]));
  return {
    named,
    ratingOf: (kind: Kind | null) => byKind.get(kind) ?? NEUTRAL,
  };
}

/** The places that someone has saved or rated highly, and that nobody has been to or rated low. */
export function ownPlacesOf({ model, query: { includeSeen } }: Trip, travellers: Traveller[]) {
  const wanted: { place: number; isSaved: boolean }[] = [];
  const refused = new Set<number>();
  for (const {
    query: { profile, ratings },
    history,
  } of travellers) {
    const listed = new Set(profile?.lists?.flatMap(({ placeIds }) => placeIds));
    history.places.forEach((place, entry) => {
      if ((history.ratings?.[entry] ?? 0) < LIKED || (history.visits[entry] > 0 && !includeSeen))
        refused.add(place);
      else {
        // The history gives a saved place a rating too.
        const id = stringAt(model.places.ids, place);
        wanted.push({ place, isSaved: listed.has(id) || !(ratings?.has(id) || profile?.ratings.has(id)) });
      }
    });
  }
  return wanted.filter(({ place }) => !refused.has(place));
}
