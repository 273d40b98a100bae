/** What a place is worth to a day, from its rank and from what sort of place it is. */
import { type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { boxAround, isInBox } from "../../math/geography.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import type { Model } from "../model/model.ts";
import { kindOf } from "../places/content.ts";
import { isBrand, priceLevel } from "../places/traits.ts";
import type { Trip } from "./trip.ts";
import { type Candidate, hasProgramme, roleOf } from "./visits.ts";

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
export function needsAReason(model: Model, place: number): boolean {
  const kind = kindOf(model, place);
  const isForTheNight = () =>
    fieldAt(model.places, place, "categories").some((name) => /nightlife/i.test(name));
  return NEEDS_A_REASON.has(kind) || (roleOf(kind) === "sights" && isForTheNight());
}

/** A name with fewer branches than this may be a well-loved place and its offshoot. */
const LEAST_BRANCHES = 4;

const branchesOf = cachedPer(({ chains }: Model["content"]) => {
  const branches = new Uint32Array(chains.length + 1);
  for (const chain of chains) if (chain > 0) branches[chain]++;
  return branches;
});

function isChain(model: Model, { place, kind, role }: Candidate): boolean {
  const hasBranches = branchesOf(model.content)[model.content.chains[place]] >= LEAST_BRANCHES;
  if (role !== "sights") return hasBranches || isBrand(model, place);
  // A brand's only shop in town may be its flagship. Places that are named after a sight don't make it a chain.
  return hasBranches && kindInfo(kind).group === "shopping";
}

const DEAREST_PRICE = 4;

/** It follows from the rank, since scores have no scale that holds for every city and profile. */
export function worthAt(
  { model, query, days, parameters }: Trip,
  candidate: Candidate,
  rank: number,
): number {
  const { place, role } = candidate;
  const { factors, roles } = parameters;
  let worth = roles[role].worth / (1 + rank / (roles[role].halfRank * days.length));
  if (isChain(model, candidate)) worth *= factors.chain;
  const hasNames = model.places.names.offsets.at(-1) !== 0;
  if (hasNames && fieldAt(model.places, place, "name") === null) worth *= factors.nameless;
  const asksForAPrice = (query.minPrice ?? query.where?.price) !== undefined;
  if (role === "meals" && priceLevel(model, place) === DEAREST_PRICE && !asksForAPrice)
    worth *= factors.dearest;
  return worth;
}

/** The landmarks themselves lose nothing: a city's best square may have four of them. */
export function discountSameSpots({ parameters }: Trip, candidates: Candidate[]): void {
  const sights = candidates.filter(({ role }) => role === "sights").sort((a, b) => b.worth - a.worth);
  sights.forEach((sight, rank) => {
    if (rank < parameters.landmarks) return;
    const spot = boxAround(sight.lat, sight.lon, parameters.sameSpotMeters);
    for (let better = 0; better < rank; better++)
      if (isInBox(spot, sights[better].lat, sights[better].lon)) sight.worth *= parameters.factors.sameSpot;
  });
}

/** The best-ranked of these are worth seeing whatever their kind. */
const LANDMARK_GROUPS: readonly KindGroup[] = ["sights", "exhibits", "outdoors"];

const knownSightsOf = cachedPer(
  ({ kinds, kindNames }: Model["content"]) =>
    kinds.filter((kind) => LANDMARK_GROUPS.includes(kindInfo(kindNames[kind - 1] ?? null).group)).length,
);

/** From 0 to 1: how much a visitor who didn't ask for its kind would want a place. */
export function appealOf({ model, parameters }: Trip, place: number, rank: number): number {
  // A guess from the times of visits is good enough to say that a place is no sight, and not to plan a meal on.
  const likely = model.content.kindNames[model.content.likelyKinds[place] - 1] ?? null;
  if (roleOf(likely) !== "sights" || kindInfo(likely).errand) return 0;
  const kind = kindOf(model, place);
  const { appeal, group } = kindInfo(kind);
  const fame = parameters.landmarks / (rank + parameters.landmarks);
  const categories = fieldAt(model.places, place, "categories");
  if (categories.some((name) => /attraction/i.test(name))) return 1;
  // A name that tells nothing is mostly an office's, a shop's or a restaurant's: a risk to take only where sights are few.
  const isMystery = kind === null && categories.length === 0 && likely !== "attraction";
  if (isMystery && knownSightsOf(model.content) >= parameters.roles.sights.best) return 0;
  // Without a show to see, only a famous house is worth a look.
  if (hasProgramme(kind)) return fame ** 2;
  return LANDMARK_GROUPS.includes(group) ? appeal ** (1 - fame) : appeal;
}
