import { cachedPer } from "../../math/cached.ts";
import { type TopK, topK } from "../../math/top-k.ts";
import { placeCount } from "../dataset/city.ts";
import type { IndexedCity } from "../model/model.ts";
import type { Eligibility } from "./filters.ts";
import type { LazyScores, Scoring } from "./scoring.ts";
import type { PlaceTest } from "./visibility.ts";

export type Order = "best" | "worst";

/** A ceiling costs more than a filter, which may pass few places of a long run. */
const PLACES_PER_CEILING = 8;

/** The first `count` eligible places. In `best` order, those without a score follow by popularity. */
export function rankPlaces(
  city: IndexedCity,
  scoring: Scoring,
  eligibility: Eligibility,
  count: number,
  order: Order = "best",
): number[] {
  const within = scoring.shortlist && Uint32Array.from(new Set(scoring.shortlist(eligibility, count)));
  const scored = rankScored(
    scoring,
    within ? { ...eligibility, within } : scoring.lazy ? cheapest(city, eligibility) : eligibility,
    count,
    order === "best" ? 1 : -1,
  );
  if (order === "worst" || scored.length === count) return scored;
  const isFallback = (place: number) => eligibility.allows(place) && Number.isNaN(scoring.score(place));
  return scored.concat(mostPopular(city, { ...eligibility, allows: isFallback }, count - scored.length));
}

/** Past this share of the city, it is quicker to follow the runs and skip the places outside than to bound each one inside. */
const MOST_SHARE_SCANNED = 0.03;

function cheapest(city: IndexedCity, eligibility: Eligibility): Eligibility {
  const { allows, within } = eligibility;
  if (!within || within.length <= MOST_SHARE_SCANNED * placeCount(city)) return eligibility;
  const mask = new Uint8Array(placeCount(city));
  for (let i = 0; i < within.length; i++) mask[within[i]] = 1;
  return { allows: (place) => mask[place] === 1 && allows(place), within: null };
}

function rankScored(
  scoring: Scoring,
  { allows, within }: Eligibility,
  count: number,
  sign: number,
): number[] {
  const best = topK(count);
  // Few places pass the threshold, so the filters run on few.
  const consider = (place: number, score: number): boolean => {
    if (!allows(place)) return false;
    best.offer(place, score, scoring.tieBreak?.(place));
    return true;
  };

  const places = within ?? scoring.reached;
  if (scoring.scan)
    scoring.scan(places, sign, best, (place) => {
      if (allows(place)) best.offer(place, sign * scoring.score(place), scoring.tieBreak?.(place));
    });
  else {
    for (let i = 0; i < places.length; i++) {
      if (scoring.lazy && scoring.lazy.bound(places[i]) < best.threshold) continue;
      const score = sign * scoring.score(places[i]);
      if (score >= best.threshold) consider(places[i], score);
    }
  }
  if (within) return best.sorted();

  if (scoring.lazy) offerRuns(scoring, scoring.lazy, allows, best);

  let wanted = count;
  for (const place of scoring.rest) {
    if (scoring.isReached(place)) continue;
    const score = sign * scoring.score(place);
    if (wanted === 0 || score < best.threshold) break;
    if (!Number.isNaN(score) && consider(place, score)) wanted--;
  }
  return best.sorted();
}

function offerRuns(
  scoring: Scoring,
  { runs, ceiling, bound }: LazyScores,
  allows: PlaceTest,
  best: TopK,
): void {
  for (const { places, factor } of runs) {
    for (let i = 0; i < places.length; i++) {
      const place = places[i];
      if (i % PLACES_PER_CEILING === 0 && factor * ceiling(place) < best.threshold) break;
      if (!scoring.isReached(place) && allows(place) && bound(place) >= best.threshold)
        best.offer(place, scoring.score(place));
    }
  }
}

export const popularityOrder = (
  city: IndexedCity,
  { privacyFloor }: { privacyFloor?: boolean },
): Uint32Array => (privacyFloor ? city.byFlooredPopularity : city.byPopularity);

/** Each place's position in an order of all places, from 0. */
export const ranksOf = cachedPer((order: Uint32Array) => {
  const ranks = new Uint32Array(order.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  return ranks;
});

export function mostPopular(city: IndexedCity, eligibility: Eligibility, count: number): number[] {
  const { allows, within } = eligibility;
  const order = popularityOrder(city, eligibility);
  if (within) {
    const ranks = ranksOf(order);
    const best = topK(count);
    for (let i = 0; i < within.length; i++) {
      const place = within[i];
      if (-ranks[place] >= best.threshold && allows(place)) best.offer(place, -ranks[place]);
    }
    return best.sorted();
  }
  const found: number[] = [];
  for (let rank = 0; rank < order.length && found.length < count; rank++) {
    if (allows(order[rank])) found.push(order[rank]);
  }
  return found;
}
