/** Turns the recommendations for a traveller into the places that the solver chooses among. */
import type { Kind } from "../../domain/kinds.ts";
import { eligibilityOf, narrowed } from "../pipeline/filters.ts";
import { dietFactor } from "../pipeline/party.ts";
import { rankPlaces } from "../pipeline/rank.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { isErrand, kindOf } from "../places/content.ts";
import { wholeOf } from "../places/traits.ts";
import { scoreQuery } from "../recommend.ts";
import { interestsOf, LIKED, type NamedInterest, NEUTRAL, ownPlacesOf } from "./preferences.ts";
import { estimatedLeg } from "./travel.ts";
import { pointOf, type Trip } from "./trip.ts";
import { type Candidate, promiseOf, ROLES, roleOf } from "./visits.ts";
import { appealOf, discountSameSpots, needsAReason, worthAt } from "./worth.ts";

/** Only places to eat and drink have a diet or a price range, and only the others have an entrance fee. */
const OF_FOOD = /^(price|cuisine|diet|takeaway|delivery|outdoor_seating|reservation)/i;
const OF_SIGHTS = /^fee$/i;

/** A place that takes longer than this share of the day to reach would push nearer ones out of the ranking. */
const MOST_SHARE_TRAVELLING = 0.5;
/** Of each kind that is named as an interest, so many are ranked apart from the rest. */
const DEPTH_PER_INTEREST = 12;
/** More of those that serve a diet, since each meal needs one near the way. */
const DEPTH_PER_DIET = 100;
/** A kind that is rated this low never fills a day. */
const HATED = 1.5;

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

/** The scores last until the model scores its next query. `conditionsOf` deals with what is left out here. */
export const scoresFor = ({ model, query, context }: Trip) =>
  scoreQuery(
    model,
    { ...query, where: undefined, minPrice: undefined, indoors: undefined, isCalibrated: false },
    context,
  );
export type Scores = ReturnType<typeof scoresFor>;

export interface Findings {
  /** The best first. */
  candidates: Candidate[];
  /** Some place passes the filters, even if it is too far away. */
  hasPlaces: boolean;
  /** Those that should each have a stop. */
  interests: NamedInterest[];
}

/** Whether a place meets the conditions that `scoresFor` leaves out, of those that apply to its role. */
function conditionsOf({ model, query, context }: Trip): PlaceTest {
  const [sightsMeet, foodMeets] = [OF_FOOD, OF_SIGHTS].map((others) => {
    const where = Object.fromEntries(
      Object.entries(query.where ?? {}).filter(([name]) => !others.test(name)),
    );
    const own = others === OF_FOOD ? { indoors: query.indoors } : { minPrice: query.minPrice };
    return eligibilityOf(model, { where, ...own, profile: query.profile }, context).allows;
  });
  return (place) => (roleOf(kindOf(model, place)) === "sights" ? sightsMeet : foodMeets)(place);
}

function isInReach({ model, days, travel }: Trip, place: number): boolean {
  const point = pointOf(model, place);
  return days.some(({ start, end, minutes }) => {
    const back = end ? estimatedLeg(travel, point, end).minutes : 0;
    return estimatedLeg(travel, start, point).minutes <= MOST_SHARE_TRAVELLING * (minutes - back);
  });
}

/** What a place must be to fill a day at all. */
function possibilityOf(trip: Trip) {
  const { model, query } = trip;
  const meetsConditions = conditionsOf(trip);
  const possibility = {
    hasPlaces: false,
    allows(place: number): boolean {
      const kind = kindOf(model, place);
      if (isErrand(model, place) && !(kind && query.kinds?.includes(kind))) return false;
      if (!meetsConditions(place)) return false;
      possibility.hasPlaces = true;
      return isInReach(trip, place);
    },
  };
  return possibility;
}

export function findCandidates(trip: Trip, scores: Scores): Findings {
  const { model, query, context, parameters } = trip;
  const { factors } = parameters;
  const { kinds, tastes, categories, allCategories, candidates } = query;
  const isFiltered = [kinds, tastes, categories, allCategories, candidates].some((names) => names?.length);
  const { named, ratingOf } = interestsOf(trip, scores.travellers);
  const interests = isFiltered ? [] : named;
  const possibility = possibilityOf(trip);
  const roleByKind = [null, ...model.content.kindNames].map(roleOf);
  const roleAt = (place: number) => roleByKind[model.content.kinds[place]];
  const ratingAt = (place: number) => ratingOf(kindOf(model, place));

  // A room of a museum, or a ride in a park, is seen on the visit to the whole.
  const isWhole = (place: number) => candidates !== undefined || wholeOf(model, place) < 0;
  function best(test: PlaceTest, count: number): number[] {
    const allows: PlaceTest = (place) => test(place) && isWhole(place) && possibility.allows(place);
    return rankPlaces(model, scores.scoring, narrowed(scores.eligibility, allows), count);
  }

  // A place may be offered by several of the rankings below, and keeps its highest worth and its first reason.
  const found = new Map<number, Candidate>();
  function offer(place: number, rank: number, factor: number, wantedAs?: Candidate["wantedAs"]): void {
    const candidate = found.get(place) ?? Object.assign(candidateAt(trip, place), { worth: 0 });
    candidate.worth = Math.max(candidate.worth, factor * worthAt(trip, candidate, rank));
    candidate.wantedAs ??= wantedAs;
    found.set(place, candidate);
  }

  const isWanted = (place: number) =>
    isFiltered || ratingAt(place) >= LIKED || (ratingAt(place) > HATED && !needsAReason(model, place));
  const kindsMet = new Set<Kind | null>();
  for (const role of ROLES) {
    const ranked = best((place) => roleAt(place) === role && isWanted(place), parameters.roles[role].depth);
    // Places of the kinds that the traveller likes crowd the top, and would bury the city's landmarks. So any other
    // gets the geometric mean of its rank among all and its rank among those others.
    let others = 0;
    ranked.forEach((place, overall) => {
      const kind = kindOf(model, place);
      const interest = interests.find(({ has }) => has(place));
      const position =
        interest || ratingOf(kind) >= LIKED ? overall : Math.sqrt((overall + 1) * ++others) - 1;
      const isBestOfKind = role === "sights" && position < parameters.landmarks && !kindsMet.has(kind);
      kindsMet.add(kind);
      const rank = isBestOfKind ? position * parameters.bestOfKindRank : position;
      const appeal = role === "sights" ? appealOf(trip, place, position) : 1;
      if (isFiltered) offer(place, rank, 1, "filter");
      else if (interest) offer(place, rank, 1, interest.wantedAs);
      // A broad interest, such as `food`, doesn't promise each of its kinds, so their appeal still counts for something.
      else if (ratingOf(kind) >= LIKED) offer(place, rank, Math.sqrt(appeal), "broad interest");
      else offer(place, rank, appeal * (ratingOf(kind) < NEUTRAL ? factors.disliked : 1));
    });
  }

  // A city's few zoos may all rank below its many museums, so each interest is ranked by itself too, and so is a diet.
  for (const { has, wantedAs } of interests) {
    best((place) => has(place) && ratingAt(place) > HATED, DEPTH_PER_INTEREST).forEach((place, rank) => {
      const promise = promiseOf(kindOf(model, place), wantedAs);
      offer(place, rank * interests.length, factors.liked * promise, wantedAs);
    });
  }
  const { diet = [] } = query.party ?? {};
  if (diet.length > 0) {
    const gainAt = (place: number) => factors.servesDiet * dietFactor(model, place, diet);
    const ranked = best((place) => roleAt(place) === "meals" && gainAt(place) > 1, DEPTH_PER_DIET);
    for (const [rank, place] of ranked.entries()) offer(place, rank, gainAt(place));
  }
  discountSameSpots(trip, [...found.values()]);

  const filters = scores.travellers.map(({ query }) => eligibilityOf(model, query, context).allows);
  const own = ownPlacesOf(trip, scores.travellers).filter(
    ({ place }) => filters.every((allows) => allows(place)) && possibility.allows(place),
  );
  const rated = own.filter(({ isSaved }) => !isSaved);
  // A few stars say "I want that", and many are the record of a life, so each counts for less.
  for (const { place } of rated) offer(place, rated.length - 1, factors.rated);
  const worth = factors.saved * parameters.roles.sights.worth;
  for (const { place, isSaved } of own)
    if (isSaved) found.set(place, { ...candidateAt(trip, place), worth, wantedAs: "saved" });

  return {
    candidates: [...found.values()].sort((a, b) => b.worth - a.worth),
    hasPlaces: possibility.hasPlaces,
    interests,
  };
}
