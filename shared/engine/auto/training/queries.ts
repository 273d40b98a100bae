import { emptyProfile } from "../../../domain/profile.ts";
import { filterEntries, gather, range, rowLength } from "../../../math/sparse.ts";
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

/** A request whose right answers are known. */
export interface TrainingQuery {
  /** An editorial list that stands in for a user is numbered after the last one. */
  user: number;
  /** The right answers. */
  hidden: number[];
  /** Set where the profile is only these places, as ratings from nobody known. */
  rated?: number[];
  /** Set for a forward query, which asks for what came after this many of the user's timed visits. */
  visitCount?: number;
  /** What its `at` has. Without the last visit, the user is at that place but didn't check in there. */
  at?: { hasTime: boolean; hasPosition?: boolean; lacksLastVisit?: boolean };
}

/** A city with some facts held out, and the queries that ask for them. */
export interface Fold {
  city: IndexedCity;
  /** With nothing held out. A forward query's profile is read from here, as a live one would be. */
  whole: IndexedCity;
  queries: Record<PredictionTask, TrainingQuery[]>;
}

export type PreparedFold = Fold & SignalledCity;

/** Some of a fold's queries, as a task gets them. */
export type FoldQueries = Omit<PreparedFold, "queries"> & { queries: TrainingQuery[] };

export const isForward = ({ visitCount }: TrainingQuery): boolean => visitCount !== undefined;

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
  fold: Omit<PreparedFold, "queries">,
  { user, rated, visitCount, at }: TrainingQuery,
  workspace: Workspace,
): Request {
  const { whole } = fold;
  const asked: Query = {};
  let history: UserHistory | undefined;
  if (visitCount !== undefined) {
    const live = historyFromCity(whole, user);
    const { places, seconds } = visitsInOrder(live);
    const last = places[visitCount - 1];
    const isPlaced = at?.hasPosition && !Number.isNaN(whole.places.lat[last]);
    asked.at = at && {
      ...((at.hasTime || !isPlaced) && { time: 1000 * seconds[visitCount] }),
      ...(isPlaced && { lat: whole.places.lat[last], lon: whole.places.lon[last] }),
    };
    if (!rated) history = historyUpTo(live, places.subarray(0, visitCount - (at?.lacksLastVisit ? 1 : 0)));
  } else if (!rated) history = historyFromCity(fold.city, user);

  history ??= {
    ...historyFromProfile(whole, emptyProfile(""), false),
    ...gatherInteractions({ ...whole.activity, ratings: null, tipLevels: null, times: null }, []),
    user: user < userCount(whole) ? user : -1,
    places: Uint32Array.from(rated ?? []).sort(),
    visits: new Uint32Array(rated?.length ?? 0),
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
