import { DEFAULT_LIMIT } from "../../domain/limits.ts";
import { distanceMeters } from "../../math/geography.ts";
import { topK } from "../../math/top-k.ts";
import { placeCount, placeNumber } from "../dataset/city.ts";
import type { Model } from "../model/model.ts";
import { hashRequest, hashText, openScroll } from "../pipeline/cursor.ts";
import { type Eligibility, eligibilityOf, narrowed } from "../pipeline/filters.ts";
import { summarisePlace } from "../pipeline/place-summary.ts";
import {
  checkLimit,
  type Filters,
  type PlaceSummary,
  type Presentation,
  type Query,
  type ServingContext,
} from "../pipeline/query.ts";
import { mostPopular, popularityOrder, ranksOf } from "../pipeline/rank.ts";
import { visibilityOf } from "../pipeline/visibility.ts";
import { GOOD_MATCH, matchScores, WHOLE_NAME } from "./match.ts";

export type SearchOptions = Filters & Presentation & Pick<Query, "limit" | "cursor">;

/** Farther than any two points on Earth, for places with no position. */
const NOWHERE_METERS = 3e7;

/** With fewer places of one name, a longer name is as likely to be another business. */
const CHAIN_BRANCHES = 4;

/** Someone who types a chain's name wants its nearest branch, so branches whose names add a word or a street score the same. */
function matchAllBranches({ content: { kinds } }: Model, scores: Uint8Array): void {
  const first = scores.indexOf(WHOLE_NAME);
  if (first < 0) return;
  let [branches, nextBest] = [0, GOOD_MATCH];
  for (let place = 0; place < scores.length; place++) {
    if (scores[place] === WHOLE_NAME) branches++;
    else if (scores[place] > nextBest) nextBest = scores[place];
  }
  if (branches < CHAIN_BRANCHES) return;
  for (let place = 0; place < scores.length; place++)
    if (scores[place] === nextBest && kinds[place] === kinds[first]) scores[place] = WHOLE_NAME;
}

/** Of equal matches the nearer comes first or, with no point to measure from, the more popular. */
function bestMatches(
  model: Model,
  scores: Uint8Array,
  eligibility: Eligibility,
  count: number,
  near: Filters["near"],
) {
  const { lat, lon } = model.places;
  const ranks = ranksOf(popularityOrder(model, eligibility));
  const best = topK(count);
  for (let place = 0; place < scores.length; place++) {
    if (scores[place] === 0 || scores[place] < best.threshold || !eligibility.allows(place)) continue;
    const meters = near ? distanceMeters(near.lat, near.lon, lat[place], lon[place]) : 0;
    const remoteness = Number.isNaN(meters) ? NOWHERE_METERS : Math.round(meters);
    best.offer(place, scores[place], -(remoteness * scores.length + ranks[place]));
  }
  return best.sorted();
}

/** One page of the places whose names, kind, categories or id match a text. Without text, it lists them by popularity. */
export function searchPage(
  model: Model,
  text: string,
  options: SearchOptions = {},
  context: ServingContext = {},
): { items: PlaceSummary[]; nextCursor: string | null } {
  const { places } = model;
  const { limit = DEFAULT_LIMIT } = options;
  checkLimit(limit);
  const scroll = openScroll(places, hashRequest(options) ^ hashText(text), options.cursor);
  const eligibility = narrowed(eligibilityOf(model, options, context), scroll.isUnserved);
  let found: number[];
  if (text.trim() === "") found = mostPopular(model, eligibility, limit + 1);
  else {
    const scores = matchScores(model.search, placeCount(model), text, visibilityOf(places, context), {
      mayMissWord: true,
    });
    const withThatId = placeNumber(places, text.trim());
    if (withThatId >= 0) scores[withThatId] ||= 4;
    if (options.near) matchAllBranches(model, scores);
    found = bestMatches(model, scores, eligibility, limit + 1, options.near);
  }
  const page = found.slice(0, limit);
  return {
    items: page.map((place) => summarisePlace(model, place, options, context)),
    nextCursor: found.length > limit ? scroll.cursorAfter(page) : null,
  };
}

export const searchPlaces = (...search: Parameters<typeof searchPage>): PlaceSummary[] =>
  searchPage(...search).items;
