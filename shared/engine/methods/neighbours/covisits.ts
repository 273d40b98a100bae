import { rowOf } from "../../../math/sparse.ts";
import { userCount } from "../../dataset/city.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import { QueryError } from "../../errors.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import type { EligibleUsers } from "./candidates.ts";
import {
  createSearchScratch,
  type Frontier,
  frontierOf,
  type SearchScratch,
  someCovisitor,
} from "./covisit-frontier.ts";

/** Reading this many visits takes a few seconds. Real cities stay far below it. */
const MOST_READS = 400_000_000;

const UNREACHED = 0;
const REACHED = 1;
/** The asking user's own row in the model. It may be out of date, so the search never passes through it. */
const BARRED = 2;

/** A breadth-first search from the user, which has found everyone within `depth` steps. */
interface CovisitSearch {
  model: NeighbourModel;
  states: Uint8Array;
  depth: number;
  reachedCount: number;
  /** The users at exactly `depth` steps. */
  newest: number[];
  frontier: Frontier | null;
  work: SearchScratch;
  /** Once this many visits are read, searching back from single users has cost as much as one more full step. */
  stepAfter: number;
}

/**
 * The users within `level` steps, where a step joins two users with at least two visited places in common. That
 * graph can be nearly complete, so it is never stored. `has` is asked about few users, so it searches back from each
 * until it meets the search from the asking user. Only `count` explores the whole graph.
 */
export function covisitorsWithin(
  model: NeighbourModel,
  history: UserHistory,
  level: number,
  mostReads = MOST_READS,
): EligibleUsers {
  const search = startSearch(model, history);
  const isOpen = (): boolean => search.depth < level && search.newest.length > 0;
  const isLinked = (user: number): boolean => {
    if (search.work.reads > mostReads) {
      throw new QueryError(
        "level",
        `Co-visits ${level} steps away take too long to search here: use a lower level.`,
      );
    }
    search.frontier ??= frontierOf(model, search.newest, search.work);
    return search.frontier.isLinkedTo(user);
  };
  return {
    has(user) {
      while (isOpen() && mayBeReached(search, user)) {
        const isNear = isLinked(user) || searchBack(search, user, level - search.depth - 1, isLinked);
        if (isNear !== null) return isNear;
        takeStep(search, isLinked);
      }
      return search.states[user] === REACHED;
    },
    count() {
      while (isOpen()) takeStep(search, isLinked);
      return search.reachedCount;
    },
  };
}

function startSearch(model: NeighbourModel, history: UserHistory): CovisitSearch {
  const states = new Uint8Array(userCount(model));
  if (history.user >= 0) states[history.user] = BARRED;
  const work = createSearchScratch(model);
  const search = { model, states, depth: 0, reachedCount: 0, newest: [], frontier: null, work, stepAfter: 0 };
  const linked: number[] = [];
  const visited = history.places.filter((_, i) => history.visits[i] > 0);
  someCovisitor(model, visited, work, (user) => {
    if (user !== history.user) linked.push(user);
    return false;
  });
  advance(search, linked);
  return search;
}

const mayBeReached = ({ model, states }: CovisitSearch, user: number): boolean =>
  states[user] === UNREACHED && model.neighbourIndex.visitedCounts[user] >= 2;

/** Bottom-up, as in Beamer et al. (2012): each user left needs one link to the frontier, not all of them. */
function takeStep(search: CovisitSearch, isLinked: (user: number) => boolean): void {
  const linked: number[] = [];
  for (let user = 0; user < search.states.length; user++) {
    if (mayBeReached(search, user) && isLinked(user)) linked.push(user);
  }
  advance(search, linked);
}

function advance(search: CovisitSearch, linked: number[]): void {
  for (const user of linked) search.states[user] = REACHED;
  search.depth++;
  search.reachedCount += linked.length;
  search.newest = linked;
  search.frontier = null;
  search.stepAfter = search.work.reads + search.model.activity.columns.length;
}

/** Whether someone at most `steps` from this user is linked to the frontier; null if finding out costs too much. */
function searchBack(
  search: CovisitSearch,
  start: number,
  steps: number,
  isLinked: (user: number) => boolean,
): boolean | null {
  if (steps === 0) return false;
  const { model, states, work } = search;
  const { activity } = model;
  const isTooCostly = (): boolean => work.reads > search.stepAfter;
  const seen = new Set([start]);
  let ring = [start];
  for (let step = 1; step <= steps; step++) {
    const next: number[] = [];
    let isFound = false;
    for (const user of ring) {
      const visited = rowOf(activity, user).filter((_, i) => activity.visits[activity.offsets[user] + i] > 0);
      someCovisitor(model, visited, work, (other) => {
        if (states[other] === BARRED || seen.has(other)) return false;
        seen.add(other);
        next.push(other);
        isFound = isLinked(other);
        return isFound || isTooCostly();
      });
      if (isFound) return true;
      if (isTooCostly()) return null;
    }
    ring = next;
  }
  return false;
}
