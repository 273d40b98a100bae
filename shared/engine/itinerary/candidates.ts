/** Turns the recommendations for a user into the stops that the solver chooses among, with what each is worth. */
import { isKind, type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import type { Model } from "../model/model.ts";
import type { Query } from "../pipeline/query.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { isErrand, kindOf } from "../places/content.ts";
import type { Day } from "./day.ts";
import type { PlannerParameters } from "./parameters.ts";
import { type Availability, anyTimeVisit, availabilityOf, usualVisits, type Visit } from "./visits.ts";

/** What a place is for in a day. */
export type Role = keyof PlannerParameters["roles"];
export const ROLES: Role[] = ["sights", "meals", "snacks", "nightlife"];

function roleOf(kind: Kind | null): Role {
  const { group } = kindInfo(kind);
  return group === "meals" || group === "snacks" || group === "nightlife" ? group : "sights";
}

/** These need a programme, a ticket or a reason of one's own, so they fill a day only for someone who asks for them. */
const NEEDS_A_REASON: ReadonlySet<Kind | null> = new Set<Kind>([
  "stadium",
  "event_venue",
  "sports",
  "cinema",
  "spa",
  "playground",
  "food_shop",
]);

export interface Candidate {
  place: number;
  role: Role;
  availability: Availability;
  visits: Visit[];
  /** The user named its kind, in a filter or as an interest. */
  isAskedFor: boolean;
  /** What an hour there is worth; about 1 for the best sights. */
  preference: number;
  /** No visit, but time left for a meal near this place. */
  isFreeTime?: boolean;
}

/** How much the request itself says of a kind. */
function wishesOf({ kinds = [], interests, profile, categories, allCategories, candidates }: Query) {
  const isFiltered = Boolean(kinds.length || categories?.length || allCategories?.length || candidates);
  const stated = new Map(
    [...(profile?.interests ?? []), ...(interests ?? [])].filter(([name]) => isKind(name)),
  );
  return {
    isFiltered,
    rating: (kind: Kind | null) => (isFiltered ? 5 : ((kind && stated.get(kind)) ?? 3)),
  };
}

/** Shows are half as likely to have something on that the user wants as other places are to be worth the visit. */
const GROUP_WEIGHTS: Partial<Record<KindGroup, number>> = { shows: 0.5, shopping: 0.8 };

/** The best-ranked sights are worth seeing whatever their kind: a city's emblem may be a bridge or a statue. */
const LANDMARK_GROUPS: readonly KindGroup[] = ["sights", "exhibits", "outdoors"];

function appealOf(kind: Kind | null, position: number, landmarks: number): number {
  const { appeal, group } = kindInfo(kind);
  if (roleOf(kind) !== "sights") return 1;
  if (LANDMARK_GROUPS.includes(group)) return appeal ** (position / (position + landmarks));
  return appeal * (GROUP_WEIGHTS[group] ?? 1);
}

/** Where there is nothing else to do, one stop to eat or drink may be at an unusual hour. */
const OUT_OF_HOURS = "out of hours";

/**
 * The best places of each role that can be visited in the day, best first. A place's worth follows from its rank, since
 * scores have no scale that holds for every city and profile.
 */
export function findCandidates(
  model: Model,
  query: Query,
  { day, parameters }: { day: Day; parameters: PlannerParameters },
  best: (test: PlaceTest, count: number) => number[],
): Candidate[] {
  const wishes = wishesOf(query);
  const { kinds, likelyKinds, kindNames } = model.content;
  /** A guess at an unknown kind is good enough to tell how much a place is worth, and not to plan a meal on. */
  function appealAt(place: number, position: number): number {
    const likely = kindNames[likelyKinds[place] - 1] ?? null;
    return appealOf(
      kindOf(model, place) ?? (roleOf(likely) === "sights" ? likely : null),
      position,
      parameters.landmarks,
    );
  }
  function isWanted(place: number): boolean {
    const kind = kindOf(model, place);
    if (isErrand(model, place)) return kind !== null && (query.kinds?.includes(kind) ?? false);
    const rating = wishes.rating(kind);
    return rating > 1.5 && (rating >= 4 || !NEEDS_A_REASON.has(kind));
  }

  const roleByKind = [null, ...kindNames].map(roleOf);
  const ranked = ROLES.map((role) =>
    best((place) => roleByKind[kinds[place]] === role && isWanted(place), parameters.roles[role].depth),
  );
  // With nothing to see in between, as in a crawl of bakeries, food and drink are the day itself.
  const isCrawl = ranked[ROLES.indexOf("sights")].length === 0;

  // Most places of a kind have the same hours, or none.
  const knownVisits = new Map<string, Visit[]>();
  function visitsOf(availability: Availability, role: Role): Visit[] {
    const { kind, minutes, open, isAlwaysOpen } = availability;
    const key = `${kind} ${minutes} ${open} ${isAlwaysOpen}`;
    const visits = knownVisits.get(key) ?? usualVisits(availability, day);
    if (isCrawl && !knownVisits.has(key)) {
      if (role !== "meals" && wishes.isFiltered) visits.push(...anyTimeVisit(availability));
      else if (visits.length === 0)
        visits.push(...anyTimeVisit(availability).map((visit) => ({ ...visit, group: OUT_OF_HOURS })));
    }
    knownVisits.set(key, visits);
    return visits;
  }

  return ROLES.flatMap((role, index) => {
    const { halfRank, worth } = parameters.roles[role];
    let askedFor = 0;
    const candidates = ranked[index].flatMap((place, rank): Candidate[] => {
      const availability = availabilityOf(model, place, day);
      const { kind } = availability;
      const rating = wishes.rating(kind);
      const visits = visitsOf(availability, role);
      const isNameless = fieldAt(model.places, place, "name") === null;
      const isAskedFor = rating >= 4;
      // The kinds that the user named compete among themselves.
      const position = isAskedFor ? askedFor++ : rank;
      const appeal = isAskedFor
        ? parameters.interest.liked
        : appealAt(place, position) * (rating < 3 ? parameters.interest.disliked : 1);
      const preference = (appeal * (isNameless ? 0.2 : 1)) / Math.sqrt(1 + (3 * position) / halfRank);
      return visits.length === 0 ? [] : [{ place, role, availability, visits, isAskedFor, preference }];
    });
    candidates.sort((a, b) => b.preference - a.preference);
    // Where the best places are shut or far away, the best of the rest must still be worth the walk.
    const scale = worth / Math.min(1, candidates[0]?.preference ?? 1);
    return candidates.map((candidate) => ({ ...candidate, preference: candidate.preference * scale }));
  });
}
