import { emptyProfile } from "../../../domain/profile.ts";
import {
  filterEntries,
  gather,
  range,
  rowLength,
  rowOf,
  type Sparse,
  sparseFromRows,
} from "../../../math/sparse.ts";
import type { Workspace } from "../../../math/workspace.ts";
import { firstTime, gatherInteractions, type Interactions, userCount } from "../../dataset/city.ts";
import {
  historyFromCity,
  historyFromProfile,
  type UserHistory,
  visitsInOrder,
} from "../../dataset/user-history.ts";
import type { SignalledCity } from "../../model/auto-index.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import type { Query } from "../../pipeline/query.ts";
import type { PredictionTask } from "../candidates/sources.ts";
import { likesOnly } from "../likes.ts";
import { type Request, requestOf } from "../request.ts";

/** Bit flags for how a training query gives its profile and its `at`. */
export const FORM = {
  /** The places come as ratings from nobody known. */
  anonymous: 1,
  /** The hidden places come after all that the fold knows. */
  forward: 2,
  withTime: 4,
  withPosition: 8,
  /** The user is where their last visit was, but didn't check in there. */
  withoutLastVisit: 16,
} as const;

/** Requests whose right answers are known. */
export interface TrainingQueries {
  /** Each query's user. An editorial list that stands in for one is numbered after the last user. */
  users: Uint32Array;
  forms: Uint8Array;
  /** For a forward query, how many of the user's timed visits have happened. */
  visitCounts: Uint32Array;
  /** Query → places: those that an anonymous profile rates, and the right answers. */
  rated: Sparse;
  hidden: Sparse;
}

/** A city with some facts held out, and the queries that ask for them. */
export interface Fold {
  city: IndexedCity;
  /** With nothing held out. A forward query's profile is read from here, as a live one would be. */
  whole: IndexedCity;
  queries: Record<PredictionTask, TrainingQueries>;
}

export type PreparedFold = Fold & SignalledCity;

export interface TrainingQuery {
  user: number;
  form: number;
  visitCount?: number;
  rated?: number[];
  hidden: number[];
}

export const packed = (queries: TrainingQuery[]): TrainingQueries => ({
  users: Uint32Array.from(queries, ({ user }) => user),
  forms: Uint8Array.from(queries, ({ form }) => form),
  visitCounts: Uint32Array.from(queries, ({ visitCount = 0 }) => visitCount),
  rated: sparseFromRows(queries.map(({ rated = [] }) => Uint32Array.from(rated).sort())),
  hidden: sparseFromRows(queries.map(({ hidden }) => Uint32Array.from(hidden).sort())),
});

export function withTimesOnly<Some extends Interactions>(
  some: Some,
  isKept: (entry: number, seconds: number) => boolean,
): Some {
  const { times, visits } = some;
  if (!times) return some;
  const { offsets, columns } = filterEntries(times, isKept);
  const kept = { offsets, columns };
  return {
    ...some,
    times: kept,
    visits: visits.map((count, entry) => count - rowLength(times, entry) + rowLength(kept, entry)),
  };
}

/** The request of one query, as the service would have received it. */
export function requestOfQuery(
  fold: PreparedFold,
  task: PredictionTask,
  query: number,
  workspace: Workspace,
): Request {
  const { users, forms, visitCounts, rated } = fold.queries[task];
  const { whole } = fold;
  const user = users[query];
  const has = (form: number): boolean => (forms[query] & form) !== 0;
  const asked: Query = {};
  let history: UserHistory | undefined;
  if (has(FORM.forward)) {
    const live = historyFromCity(whole, user);
    const { places, seconds } = visitsInOrder(live);
    const count = visitCounts[query];
    const last = places[count - 1];
    const isPlaced = has(FORM.withPosition) && !Number.isNaN(whole.places.lat[last]);
    asked.at = {
      ...(has(FORM.withTime) || (task === "next" && !isPlaced) ? { time: 1000 * seconds[count] } : {}),
      ...(isPlaced && { lat: whole.places.lat[last], lon: whole.places.lon[last] }),
    };
    if (!has(FORM.anonymous))
      history = historyUpTo(live, places.subarray(0, count - Number(has(FORM.withoutLastVisit))));
  } else if (!has(FORM.anonymous)) history = historyFromCity(fold.city, user);

  history ??= {
    ...historyFromProfile(whole, emptyProfile(""), false),
    ...gatherInteractions({ ...whole.activity, ratings: null, tipLevels: null, times: null }, []),
    user: user < userCount(whole) ? user : -1,
    places: rowOf(rated, query),
    visits: new Uint32Array(rowLength(rated, query)),
  };
  return requestOf(fold, likesOnly(history), asked, workspace);
}

/** The history when only these of its timed visits, its first ones, had happened. */
function historyUpTo(history: UserHistory, visited: Uint32Array): UserHistory {
  const left = new Map<number, number>();
  for (const place of visited) left.set(place, (left.get(place) ?? 0) + 1);
  const entries = range(history.places.length).filter(
    (entry) => left.has(history.places[entry]) || firstTime(history, entry) === 0,
  );
  const places = gather(history.places, entries);
  return withTimesOnly({ ...history, places, ...gatherInteractions(history, entries) }, (entry) => {
    const count = left.get(places[entry]) ?? 0;
    left.set(places[entry], count - 1);
    return count > 0;
  });
}
