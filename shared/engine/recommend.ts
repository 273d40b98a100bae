import { DEFAULT_LIMIT, QUERY_LIMITS } from "../domain/limits.ts";
import { emptyProfile, type ProfileView } from "../domain/profile.ts";
import { cachedPer } from "../math/cached.ts";
import { findAscending } from "../math/sparse.ts";
import { withFields } from "../math/with-fields.ts";
import { createWorkspace } from "../math/workspace.ts";
import { withSavedPlaces } from "./dataset/saved.ts";
import { historyFromProfile } from "./dataset/user-history.ts";
import { QueryError } from "./errors.ts";
import { scorePlaces } from "./methods/methods.ts";
import type { Model } from "./model/model.ts";
import { hashRequest, openScroll } from "./pipeline/cursor.ts";
import { rankVaried } from "./pipeline/diversify.ts";
import { type Eligibility, eligibilityOf, knownPlaces, narrowed } from "./pipeline/filters.ts";
import { describePage } from "./pipeline/page.ts";
import { unlessForAdults } from "./pipeline/party.ts";
import { scoreTogether } from "./pipeline/people.ts";
import {
  checkLimit,
  DEFAULT_METHOD,
  type Query,
  type Recommendations,
  type ServingContext,
  type Settings,
} from "./pipeline/query.ts";
import { unknownPlacesIn, visibilityOf } from "./pipeline/visibility.ts";

/** A page is copied out before `recommend` returns, so all calls on one model can share a workspace for each person. */
const workspacesOf = cachedPer((_model: Model) =>
  Array.from({ length: QUERY_LIMITS.people }, createWorkspace),
);

function historyOf(model: Model, query: Query, unknownPlaces: string[]) {
  const own = historyFromProfile(model, profileOf(query, unknownPlaces), query.profile !== undefined);
  // The papers' methods keep the papers' profiles.
  return (query.method ?? DEFAULT_METHOD) === "auto" ? withSavedPlaces(model, own, query.profile) : own;
}

/** The places that only `includeSeen` lets into the answer. */
export const seenPlaces = (model: Model, query: Query): number[] =>
  (query.people ? queriesOf(query) : [query]).flatMap((each) => [...historyOf(model, each, []).places]);

function scorePerson(model: Model, query: Query, context: ServingContext, position: number) {
  const settings = settingsOf(query);
  const unknownPlaces = unknownPlacesIn(model.places, query, context);
  const history = historyOf(model, query, unknownPlaces);
  const scoring = scorePlaces(model, history, query, context, workspacesOf(model)[position]);

  let eligibility = narrowed(eligibilityOf(model, query, context), unlessForAdults(model, query, history));
  if (settings.method === "auto") eligibility.privacyFloor = true;
  if (!settings.includeSeen) eligibility = without(eligibility, history.places);
  return { query, settings, history, scoring, eligibility, unknownPlaces };
}

/** Each of `people` as a query of their own. */
function queriesOf({ people = [], ...shared }: Query): Query[] {
  if (people.length < 2 || people.length > QUERY_LIMITS.people || shared.profile)
    throw new QueryError("people", `It takes 2 to ${QUERY_LIMITS.people} people, in place of one profile.`);
  if (shared.order === "worst") throw new QueryError("order", 'The order "worst" is for one person.');
  return people.map(({ profile, ratings = [], interests = [] }) => ({
    ...shared,
    profile,
    ratings: new Map([...(shared.ratings ?? []), ...ratings]),
    interests: new Map([...(shared.interests ?? []), ...interests]),
  }));
}

/**
 * A query's scores and the places that it allows, which hold until the next query on this model is scored.
 * `travellers` has the `query` and `history` of each of `people`, or of the one who asks. `history` is the first's.
 */
export function scoreQuery(model: Model, query: Query, context: ServingContext) {
  const queries = query.people ? queriesOf(query) : [query];
  const travellers = queries.map((each, position) => scorePerson(model, each, context, position));
  let { settings, history, scoring, eligibility, unknownPlaces } = travellers[0];
  if (query.people) {
    for (const other of travellers.slice(1)) eligibility = narrowed(eligibility, other.eligibility.allows);
    const scorings = travellers.map((each) => each.scoring);
    scoring = scoreTogether(model, scorings, eligibility);
    unknownPlaces = [...new Set(travellers.flatMap((each) => each.unknownPlaces))];
  }
  const isVisible = visibilityOf(model.places, context, query.profile);
  const describe = (page: number[]) =>
    describePage(page, { city: model, scoring, settings, query, serving: context, isVisible });
  return { settings, history, travellers, scoring, eligibility, unknownPlaces, describe };
}

/** Where the scroll of a query stands. */
export const scrollOf = (model: Model, query: Query) =>
  openScroll(model.places, hashRequest(query, settingsOf(query)), query.cursor);

/** One page of the answer to a query. Throws `QueryError` for a query that can't be answered as asked. */
export const recommend = (model: Model, query: Query = {}, context: ServingContext = {}): Recommendations =>
  recommendScored(model, query, context).answer;

/** The same, with the means to test and describe other places. They hold until this model scores its next query. */
export function recommendScored(model: Model, asked: Query, context: ServingContext) {
  const query = context.overrides ? withFields(asked, context.overrides) : asked;
  const { settings, scoring, eligibility, unknownPlaces, describe } = scoreQuery(model, query, context);
  const scroll = scrollOf(model, asked);
  const unserved = query.cursor ? narrowed(eligibility, scroll.isUnserved) : eligibility;
  const { limit, order } = settings;
  const wasServed = query.cursor ? (place: number) => !scroll.isUnserved(place) : undefined;
  const { maxPerCategory } = query;
  const rank = (allowed: Eligibility) =>
    rankVaried(model, scoring, allowed, limit + 1, { order, maxPerCategory, wasServed });
  const pinned = query.pinned && knownPlaces(model.places, query.pinned);
  const ranked = pinned
    ? [
        ...rank({ ...narrowed(unserved, (place) => pinned.has(place)), within: Uint32Array.from(pinned) }),
        ...rank(narrowed(unserved, (place) => !pinned.has(place))),
      ]
    : rank(unserved);
  const lacksScore = (place: number) => Number(Number.isNaN(scoring.score(place)));
  const page = ranked.slice(0, limit);
  if (maxPerCategory !== undefined) page.sort((a, b) => lacksScore(a) - lacksScore(b));
  const answer: Recommendations = {
    method: settings.method,
    items: describe(page),
    nextCursor: ranked.length > limit ? scroll.cursorAfter(page) : null,
    unknownPlaces,
  };
  return { answer, eligibility, describe };
}

function settingsOf(query: Query): Settings {
  const { method = DEFAULT_METHOD, order = "best", limit = DEFAULT_LIMIT, includeSeen = false } = query;
  checkLimit(limit);
  if (order === "worst" && method !== "lists")
    throw new QueryError("order", 'The order "worst" needs the lists method.');
  for (const field of ["ratings", "interests"] as const) {
    query[field]?.forEach((rating) => {
      if (!(rating >= 1 && rating <= 5))
        throw new QueryError(field, `A rating is from 1 to 5, not ${rating}.`);
    });
  }
  const { novelty = 0, at: { lat, lon, time = 0 } = {} } = query;
  if (!(novelty >= 0 && novelty <= 1))
    throw new QueryError("novelty", `Novelty is from 0 to 1, not ${novelty}.`);
  const isPoint = Math.abs(lat ?? NaN) <= 90 && Math.abs(lon ?? NaN) <= 180;
  if (!Number.isFinite(time) || (!isPoint && (lat ?? lon) !== undefined))
    throw new QueryError("at", "It takes both lat and lon, a time in milliseconds, or all three.");
  return { method, order, limit, includeSeen };
}

const STRANGER = emptyProfile("");

function profileOf({ profile = STRANGER, ratings }: Query, unknownPlaces: string[]): ProfileView {
  if (!ratings) return profile;
  if (profile.ratings.size + unknownPlaces.length === 0) return { ...profile, ratings };
  const merged = new Map([...profile.ratings, ...ratings]);
  for (const placeId of unknownPlaces) merged.delete(placeId);
  return { ...profile, ratings: merged };
}

const without = (eligibility: Eligibility, ascending: Uint32Array): Eligibility =>
  narrowed(eligibility, (place) => findAscending(ascending, place) < 0);
