/** Turns the recommendations for a traveller into the places that the solver chooses among, with what each is worth. */
import {
  BROAD_INTERESTS,
  isKind,
  KIND_NAMES,
  type Kind,
  type KindGroup,
  kindInfo,
} from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { boxAround, isInBox } from "../../math/geography.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import { stringAt } from "../dataset/strings.ts";
import type { Model } from "../model/model.ts";
import { eligibilityOf, narrowed } from "../pipeline/filters.ts";
import { rankPlaces } from "../pipeline/rank.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { isErrand, kindOf } from "../places/content.ts";
import { isAdultsOnly, wholeOf } from "../places/traits.ts";
import { scoreQuery } from "../recommend.ts";
import type { TripQuery } from "./query.ts";
import { estimatedLeg } from "./travel.ts";
import { pointOf, type Trip } from "./trip.ts";
import { type Candidate, hasProgramme, ROLES, type Role, roleOf } from "./visits.ts";

/** These need a ticket or a reason of one's own, so they fill a day only for someone who asks for them. */
const NEEDS_A_REASON: ReadonlySet<Kind | null> = new Set<Kind>([
  "event_venue",
  "sports",
  "cinema",
  "spa",
  "playground",
  "food_shop",
  "nightclub",
  "casino",
  "tour",
]);

/** The best-ranked of these are worth seeing whatever their kind. */
const LANDMARK_GROUPS: readonly KindGroup[] = ["sights", "exhibits", "outdoors"];

/** Only places to eat and drink have a diet or a price range, and only the others have an entrance fee. */
const OF_FOOD = /^(price|cuisine|diet|takeaway|delivery|outdoor_seating|reservation)/i;
const OF_SIGHTS = /^fee$/i;

/** A place that takes longer than this share of the day to reach would push nearer ones out of the ranking. */
const MOST_SHARE_TRAVELLING = 0.5;
/** A name with fewer branches than this may be a well-loved place and its offshoot. */
const LEAST_BRANCHES = 4;
/** Of each kind that is named as an interest, so many are ranked apart from the rest. */
const DEPTH_PER_INTEREST = 12;
const LIKED = 4;

const branchesOf = cachedPer(({ chains }: Model["content"]) => {
  const branches = new Uint32Array(chains.length + 1);
  for (const chain of chains) if (chain > 0) branches[chain]++;
  return branches;
});

export function candidateAt({ model, parameters }: Trip, place: number): Candidate {
  const kind = kindOf(model, place);
  const role = roleOf(kind);
  return {
    place,
    ...pointOf(model, place),
    kind,
    role,
    worth: parameters.roles[role].worth,
    availability: [],
  };
}

/** The scores last until the model scores its next query. `where` is left to `findCandidates`. */
export const scoresFor = ({ model, query, context }: Trip) =>
  scoreQuery(model, { ...query, where: undefined, isCalibrated: false }, context);
export type Scores = ReturnType<typeof scoresFor>;

/** What the request itself says of each kind: from 1 to 5, and 3 if nothing. */
function interestsOf({ kinds, interests, profile, categories, allCategories, candidates }: TripQuery) {
  const stated = [...new Map([...(profile?.interests ?? []), ...(interests ?? [])])];
  const named = stated.flatMap(([name, rating]) => (isKind(name) && rating >= LIKED ? name : []));
  const ratings = new Map<string | null, number>([
    ...Object.entries(BROAD_INTERESTS).flatMap(([broad, kinds]) =>
      stated.flatMap(([name, rating]) =>
        name === broad ? kinds.map((kind) => [kind, rating] as const) : [],
      ),
    ),
    ...stated,
  ]);
  const broadlyLiked = KIND_NAMES.filter(
    (kind) => (ratings.get(kind) ?? 0) >= LIKED && !named.includes(kind),
  );
  const isFiltered = Boolean(kinds?.length || categories?.length || allCategories?.length || candidates);
  const hasChildren = (ratings.get("playground") ?? 0) >= LIKED;
  const ratingOf = (kind: Kind | null) =>
    ratings.get(kind) ?? (hasChildren && roleOf(kind) === "nightlife" ? 1 : 3);
  return { isFiltered, named, broadlyLiked, ratingOf };
}

/** The places that the traveller has saved or rated highly, and is not known to have been to. */
function ownPlacesOf({ model, query: { profile, ratings, includeSeen } }: Trip, { history }: Scores) {
  const listed = new Set(profile?.lists?.flatMap(({ placeIds }) => placeIds));
  return Array.from(history.places).flatMap((place, entry) => {
    const hasBeen = history.visits[entry] > 0;
    if ((history.ratings?.[entry] ?? 0) < LIKED || (hasBeen && !includeSeen)) return [];
    // The history gives a saved place a rating too.
    const id = stringAt(model.places.ids, place);
    return { place, isSaved: listed.has(id) || !(ratings?.has(id) || profile?.ratings.has(id)) };
  });
}

export interface Findings {
  /** The best first. */
  candidates: Candidate[];
  /** Some place passes the filters, even if it is too far away. */
  hasPlaces: boolean;
}

/** A place's worth follows from its rank, since scores have no scale that holds for every city and profile. */
export function findCandidates(trip: Trip, scores: Scores): Findings {
  const { model, query, context, parameters, days } = trip;
  const { factors } = parameters;
  const { isFiltered, named, broadlyLiked, ratingOf } = interestsOf(query);
  const [sightsMeet, foodMeets] = [OF_FOOD, OF_SIGHTS].map((others) => {
    const where = Object.fromEntries(
      Object.entries(query.where ?? {}).filter(([name]) => !others.test(name)),
    );
    return eligibilityOf(model, { where, profile: query.profile }, context).allows;
  });
  let hasPlaces = false;
  function isPossible(place: number): boolean {
    const kind = kindOf(model, place);
    if (isErrand(model, place) && !(kind && query.kinds?.includes(kind))) return false;
    if (!(roleOf(kind) === "sights" ? sightsMeet : foodMeets)(place)) return false;
    hasPlaces = true;
    const point = pointOf(model, place);
    return days.some(({ start, end, minutes }) => {
      const back = end ? estimatedLeg(trip.travel, point, end).minutes : 0;
      return estimatedLeg(trip.travel, start, point).minutes <= MOST_SHARE_TRAVELLING * (minutes - back);
    });
  }
  const asksForAdults = (kind: Kind | null) =>
    kind === "casino" && (query.kinds?.includes(kind) || named.includes(kind));
  function isWanted(place: number): boolean {
    const kind = kindOf(model, place);
    const rating = ratingOf(kind);
    // Asking for museums is not asking for the one about sex, or for each room of the great one.
    if (
      !query.candidates &&
      (wholeOf(model, place) >= 0 || (isAdultsOnly(model, place) && !asksForAdults(kind)))
    )
      return false;
    return isFiltered || (rating > 1.5 && (rating >= LIKED || !NEEDS_A_REASON.has(kind)));
  }
  const best = (test: PlaceTest, count: number) =>
    rankPlaces(
      model,
      scores.scoring,
      narrowed(scores.eligibility, (place) => test(place) && isWanted(place) && isPossible(place)),
      count,
    );

  const hasNames = model.places.names.offsets.at(-1) !== 0;
  const found = new Map<number, Candidate>();
  function offer(place: number, rank: number, factor: number, wantedAs?: Candidate["wantedAs"]): void {
    const candidate = candidateAt(trip, place);
    candidate.worth *=
      factor / Math.sqrt(1 + (3 * rank) / (parameters.roles[candidate.role].halfRank * days.length));
    if (wantedAs === "saved") candidate.worth = factor * parameters.roles.sights.worth;
    else {
      // Places that are named after a sight share its number too, and don't make it a chain.
      const isBusiness = !LANDMARK_GROUPS.includes(kindInfo(candidate.kind).group);
      if (isBusiness && branchesOf(model.content)[model.content.chains[place]] >= LEAST_BRANCHES)
        candidate.worth *= factors.chain;
      if (hasNames && fieldAt(model.places, place, "name") === null) candidate.worth *= factors.nameless;
    }
    if (candidate.worth > (found.get(place)?.worth ?? 0))
      found.set(place, Object.assign(candidate, { wantedAs }));
  }

  const roleByKind = [null, ...model.content.kindNames].map(roleOf);
  const kindsMet = new Set<Kind | null>();
  for (const role of ROLES) {
    const ranked = best(
      (place) => roleByKind[model.content.kinds[place]] === role,
      parameters.roles[role].depth,
    );
    ranked.forEach((place, position) => {
      const kind = kindOf(model, place);
      const isBestOfKind = !kindsMet.has(kind) && LANDMARK_GROUPS.includes(kindInfo(kind).group);
      kindsMet.add(kind);
      const rank = isBestOfKind ? position * parameters.bestOfKindRank : position;
      const rating = ratingOf(kind);
      if (isFiltered) offer(place, rank, 1, "filter");
      else if (kind && named.includes(kind)) offer(place, rank, 1, "interest");
      else if (rating >= LIKED) offer(place, rank, 1, "broad interest");
      else offer(place, rank, appealOf(trip, place, role, position) * (rating < 3 ? factors.disliked : 1));
    });
  }
  // A city's few zoos may all rank below its many museums, so each kind that was named is ranked by itself too.
  for (const kind of isFiltered ? [] : named) {
    best((place) => kindOf(model, place) === kind, DEPTH_PER_INTEREST).forEach((place, rank) => {
      offer(place, rank * named.length, factors.liked, "interest");
    });
  }

  for (const kind of isFiltered ? [] : broadlyLiked) {
    best((place) => kindOf(model, place) === kind, DEPTH_PER_INTEREST).forEach((place, rank) => {
      offer(place, rank * broadlyLiked.length, factors.broadlyLiked, "broad interest");
    });
  }
  discountSameSpots(trip, [...found.values()]);

  const { allows } = eligibilityOf(model, { ...query, where: undefined }, context);
  const own = ownPlacesOf(trip, scores).filter(({ place }) => allows(place) && isPossible(place));
  const rated = own.filter(({ isSaved }) => !isSaved).length;
  // A few stars say "I want that", and many are the record of a life, so each counts for less.
  for (const { place, isSaved } of own)
    offer(
      place,
      isSaved ? 0 : rated - 1,
      isSaved ? factors.saved : factors.rated,
      isSaved ? "saved" : undefined,
    );

  return { candidates: [...found.values()].sort((a, b) => b.worth - a.worth), hasPlaces };
}

function discountSameSpots({ parameters }: Trip, candidates: Candidate[]): void {
  const sights = candidates.filter(({ role }) => role === "sights").sort((a, b) => b.worth - a.worth);
  sights.forEach((sight, rank) => {
    const spot = boxAround(sight.lat, sight.lon, parameters.sameSpotMeters);
    for (let better = 0; better < rank; better++)
      if (isInBox(spot, sights[better].lat, sights[better].lon)) sight.worth *= parameters.factors.sameSpot;
  });
}

/** From 0 to 1: how much a visitor who didn't ask for its kind would want a place. */
function appealOf({ model, parameters }: Trip, place: number, role: Role, rank: number): number {
  if (role !== "sights") return 1;
  // A guess at an unknown kind is good enough to tell how much a place is worth, and not to plan a meal on.
  const likely = model.content.kindNames[model.content.likelyKinds[place] - 1] ?? null;
  const kind = kindOf(model, place) ?? (roleOf(likely) === "sights" ? likely : null);
  const { appeal, group } = kindInfo(kind);
  const fame = parameters.landmarks / (rank + parameters.landmarks);
  // Without a show to see, only a famous house is worth a look.
  if (hasProgramme(kind)) return appeal * fame;
  if (fieldAt(model.places, place, "categories").some((name) => /attraction/i.test(name))) return 1;
  return LANDMARK_GROUPS.includes(group) ? appeal ** (1 - fame) : appeal;
}
