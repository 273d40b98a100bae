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

/** How a trial shows its profile, and what its request tells. Trials are kept as columns, so these are bits. */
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
export interface Trials {
  /** Each trial's user or, counting on from the last user, its editorial list. */
  subjects: Uint32Array;
  forms: Uint8Array;
  /** For a forward trial, how many of the user's timed visits have happened. */
  visitCounts: Uint32Array;
  /** Trial → places: those that an anonymous profile rates, and the right answers. */
  rated: Sparse;
  hidden: Sparse;
}

/** A city with some facts held aside, and the trials that ask for them. */
export interface Fold {
  city: IndexedCity;
  /** With nothing held aside. A forward trial's profile is read from here, as a live one would be. */
  whole: IndexedCity;
  trials: Record<PredictionTask, Trials>;
}

export type PreparedFold = Fold & SignalledCity;

export interface Trial {
  subject: number;
  form: number;
  visitCount?: number;
  rated?: number[];
  hidden: number[];
}

export const packed = (trials: Trial[]): Trials => ({
  subjects: Uint32Array.from(trials, ({ subject }) => subject),
  forms: Uint8Array.from(trials, ({ form }) => form),
  visitCounts: Uint32Array.from(trials, ({ visitCount = 0 }) => visitCount),
  rated: sparseFromRows(trials.map(({ rated = [] }) => Uint32Array.from(rated).sort())),
  hidden: sparseFromRows(trials.map(({ hidden }) => Uint32Array.from(hidden).sort())),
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

/** The request of one trial, as the service would have received it. */
export function requestOfTrial(
  fold: PreparedFold,
  task: PredictionTask,
  trial: number,
  workspace: Workspace,
): Request {
  const { subjects, forms, visitCounts, rated } = fold.trials[task];
  const { whole } = fold;
  const subject = subjects[trial];
  const has = (form: number): boolean => (forms[trial] & form) !== 0;
  const query: Query = {};
  let history: UserHistory | undefined;
  if (has(FORM.forward)) {
    const live = historyFromCity(whole, subject);
    const { places, seconds } = visitsInOrder(live);
    const count = visitCounts[trial];
    const last = places[count - 1];
    const isPlaced = has(FORM.withPosition) && !Number.isNaN(whole.places.lat[last]);
    query.at = {
      ...(has(FORM.withTime) || (task === "next" && !isPlaced) ? { time: 1000 * seconds[count] } : {}),
      ...(isPlaced && { lat: whole.places.lat[last], lon: whole.places.lon[last] }),
    };
    if (!has(FORM.anonymous))
      history = historyUpTo(live, places.subarray(0, count - Number(has(FORM.withoutLastVisit))));
  } else if (!has(FORM.anonymous)) history = historyFromCity(fold.city, subject);

  history ??= {
    ...historyFromProfile(whole, emptyProfile(""), false),
    ...gatherInteractions({ ...whole.activity, ratings: null, tipLevels: null, times: null }, []),
    user: subject < userCount(whole) ? subject : -1,
    places: rowOf(rated, trial),
    visits: new Uint32Array(rowLength(rated, trial)),
  };
  return requestOf(fold, likesOnly(history), query, workspace);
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
