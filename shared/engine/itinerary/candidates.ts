/** Turns the recommendations for a traveller into the places that the solver chooses among, with what each is worth. */
import { type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { boxAround, isInBox } from "../../math/geography.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import type { Model } from "../model/model.ts";
import { eligibilityOf, narrowed } from "../pipeline/filters.ts";
import { dietFactor } from "../pipeline/party.ts";
import { rankPlaces } from "../pipeline/rank.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { isErrand, kindOf } from "../places/content.ts";
import { isBrand, priceLevel, wholeOf } from "../places/traits.ts";
import { scoreQuery } from "../recommend.ts";
import { interestsOf, LIKED, NEUTRAL, ownPlacesOf } from "./preferences.ts";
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

/** So does a pool hall, a cigar shop or a jazz club that its source counts as nightlife. */
function needsAReason(model: Model, place: number): boolean {
  const kind = kindOf(model, place);
  const isForTheNight = () =>
    fieldAt(model.places, place, "categories").some((name) => /nightlife/i.test(name));
  return NEEDS_A_REASON.has(kind) || (roleOf(kind) === "sights" && isForTheNight());
}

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
const DEPTH_PER_DIET = 100;
/** A kind that is rated this low never fills a day. */
const HATED = 1.5;
const DEAREST = 4;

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

/** The scores last until the model scores its next query. `conditionsOf` deals with what is left out here. */
export const scoresFor = ({ model, query, context }: Trip) =>
  scoreQuery(model, { ...query, where: undefined, minPrice: undefined, isCalibrated: false }, context);
export type Scores = ReturnType<typeof scoresFor>;

export interface Findings {
  /** The best first. */
  candidates: Candidate[];
  /** Some place passes the filters, even if it is too far away. */
  hasPlaces: boolean;
}

/** Whether a place meets the conditions that `scoresFor` leaves out, of those that apply to its role. */
function conditionsOf({ model, query, context }: Trip): PlaceTest {
  const [sightsMeet, foodMeets] = [OF_FOOD, OF_SIGHTS].map((others) => {
    const where = Object.fromEntries(
      Object.entries(query.where ?? {}).filter(([name]) => !others.test(name)),
    );
    const minPrice = others === OF_FOOD ? undefined : query.minPrice;
    return eligibilityOf(model, { where, minPrice, profile: query.profile }, context).allows;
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

/** A place's worth follows from its rank, since scores have no scale that holds for every city and profile. */
function rankedCandidate(trip: Trip, place: number, rank: number, factor: number): Candidate {
  const { model, query, days } = trip;
  const { factors, roles } = trip.parameters;
  const candidate = candidateAt(trip, place);
  candidate.worth *= factor / (1 + rank / (roles[candidate.role].halfRank * days.length));
  // Places that are named after a sight share its number too, and don't make it a chain.
  const isBusiness = candidate.role !== "sights" || kindInfo(candidate.kind).group === "shopping";
  const branches = branchesOf(model.content)[model.content.chains[place]];
  if (isBusiness && (branches >= LEAST_BRANCHES || isBrand(model, place))) candidate.worth *= factors.chain;
  const hasNames = model.places.names.offsets.at(-1) !== 0;
  if (hasNames && fieldAt(model.places, place, "name") === null) candidate.worth *= factors.nameless;
  const mayBeDear =
    candidate.role !== "meals" || query.minPrice !== undefined || query.where?.price !== undefined;
  if (!mayBeDear && priceLevel(model, place) === DEAREST) candidate.worth *= factors.dearest;
  return candidate;
}

export function findCandidates(trip: Trip, scores: Scores): Findings {
  const { model, query, context, parameters } = trip;
  const { factors } = parameters;
  const { named, broadlyLiked, ratingOf } = interestsOf(trip, scores.travellers);
  const isFiltered = [
    query.kinds,
    query.tastes,
    query.categories,
    query.allCategories,
    query.candidates,
  ].some((names) => names?.length);
  const meetsConditions = conditionsOf(trip);
  let hasPlaces = false;
  function isPossible(place: number): boolean {
    const kind = kindOf(model, place);
    if ((isErrand(model, place) && !(kind && query.kinds?.includes(kind))) || !meetsConditions(place))
      return false;
    hasPlaces = true;
    return isInReach(trip, place);
  }
  function isWanted(place: number): boolean {
    const kind = kindOf(model, place);
    const rating = ratingOf(kind);
    return isFiltered || (rating > HATED && (rating >= LIKED || !needsAReason(model, place)));
  }
  // A room of a museum, or a ride in a park, is seen on the visit to the whole.
  const isWhole = (place: number) => query.candidates !== undefined || wholeOf(model, place) < 0;
  const best = (test: PlaceTest, count: number) =>
    rankPlaces(
      model,
      scores.scoring,
      narrowed(scores.eligibility, (place) => test(place) && isWhole(place) && isPossible(place)),
      count,
    );

  const found = new Map<number, Candidate>();
  function offer(place: number, rank: number, factor: number, wantedAs?: Candidate["wantedAs"]): void {
    const candidate = rankedCandidate(trip, place, rank, factor);
    const earlier = found.get(place);
    candidate.worth = Math.max(candidate.worth, earlier?.worth ?? 0);
    candidate.wantedAs = wantedAs ?? earlier?.wantedAs;
    found.set(place, candidate);
  }
  const roleAt = (place: number) => roleOf(kindOf(model, place));
  const interests = isFiltered ? [] : named;

  const roleByKind = [null, ...model.content.kindNames].map(roleOf);
  const kindsMet = new Set<Kind | null>();
  for (const role of ROLES) {
    const ranked = best(
      (place) => roleByKind[model.content.kinds[place]] === role && isWanted(place),
      parameters.roles[role].depth,
    );
    ranked.forEach((place, position) => {
      const kind = kindOf(model, place);
      const isBestOfKind = role === "sights" && position < parameters.landmarks && !kindsMet.has(kind);
      kindsMet.add(kind);
      const rank = isBestOfKind ? position * parameters.bestOfKindRank : position;
      const rating = ratingOf(kind);
      const interest = interests.find(({ has }) => has(place));
      if (isFiltered) offer(place, rank, 1, "filter");
      else if (interest) offer(place, rank, 1, interest.wantedAs);
      else if (rating >= LIKED) offer(place, rank, 1, "broad interest");
      else
        offer(place, rank, appealOf(trip, place, role, position) * (rating < NEUTRAL ? factors.disliked : 1));
    });
  }
  // A broad interest, such as `food`, doesn't promise each of its kinds, so the less appealing ones count for less.
  for (const kind of isFiltered ? [] : broadlyLiked) {
    best((place) => kindOf(model, place) === kind, DEPTH_PER_INTEREST).forEach((place, rank) => {
      const wantedAs = interests.find(({ has }) => has(place))?.wantedAs ?? "broad interest";
      offer(place, rank * broadlyLiked.length, kindInfo(kind).appeal, wantedAs);
    });
  }
  // A city's few zoos may all rank below its many museums, so each interest is ranked by itself too.
  for (const { has, wantedAs } of interests) {
    const ranked = best((place) => has(place) && ratingOf(kindOf(model, place)) > HATED, DEPTH_PER_INTEREST);
    ranked.forEach((place, rank) => {
      // A zoo is a greater treat than a playground.
      const appeal = wantedAs === "for children" ? kindInfo(kindOf(model, place)).appeal : 1;
      offer(place, rank * interests.length, factors.liked * appeal, wantedAs);
    });
  }
  // The few places that are known to serve a diet may all rank low too.
  const { diet = [] } = query.party ?? {};
  const dietGain = (place: number) => factors.servesDiet * dietFactor(model, place, diet);
  if (diet.length > 0) {
    const ranked = best((place) => roleAt(place) === "meals" && dietGain(place) > 1, DEPTH_PER_DIET);
    for (const [rank, place] of ranked.entries()) offer(place, rank, dietGain(place));
  }
  discountSameSpots(trip, [...found.values()]);

  const filters = scores.travellers.map(({ query }) => eligibilityOf(model, query, context).allows);
  const own = ownPlacesOf(trip, scores.travellers).filter(
    ({ place }) => filters.every((allows) => allows(place)) && isPossible(place),
  );
  const rated = own.filter(({ isSaved }) => !isSaved);
  // A few stars say "I want that", and many are the record of a life, so each counts for less.
  for (const { place } of rated) offer(place, rated.length - 1, factors.rated);
  const worth = factors.saved * parameters.roles.sights.worth;
  for (const { place, isSaved } of own)
    if (isSaved) found.set(place, { ...candidateAt(trip, place), worth, wantedAs: "saved" });

  return { candidates: [...found.values()].sort((a, b) => b.worth - a.worth), hasPlaces };
}

/** The landmarks themselves lose nothing: a city's best square may have four of them. */
function discountSameSpots({ parameters }: Trip, candidates: Candidate[]): void {
  const sights = candidates.filter(({ role }) => role === "sights").sort((a, b) => b.worth - a.worth);
  sights.forEach((sight, rank) => {
    if (rank < parameters.landmarks) return;
    const spot = boxAround(sight.lat, sight.lon, parameters.sameSpotMeters);
    for (let better = 0; better < rank; better++)
      if (isInBox(spot, sights[better].lat, sights[better].lon)) sight.worth *= parameters.factors.sameSpot;
  });
}

/** From 0 to 1: how much a visitor who didn't ask for its kind would want a place. */
function appealOf({ model, parameters }: Trip, place: number, role: Role, rank: number): number {
  if (role !== "sights") return 1;
  // A guess from the times of visits is good enough to say that a place is no sight, and not to plan a meal on.
  const likely = model.content.kindNames[model.content.likelyKinds[place] - 1] ?? null;
  if (roleOf(likely) !== "sights" || kindInfo(likely).errand) return 0;
  const kind = kindOf(model, place);
  const { appeal, group } = kindInfo(kind);
  const fame = parameters.landmarks / (rank + parameters.landmarks);
  if (fieldAt(model.places, place, "categories").some((name) => /attraction/i.test(name))) return 1;
  // Without a show to see, only a famous house is worth a look.
  if (hasProgramme(kind)) return fame ** 2;
  return LANDMARK_GROUPS.includes(group) ? appeal ** (1 - fame) : appeal;
}
