import { rowLength } from "../../math/sparse.ts";
import { createWorkspace, type Workspace } from "../../math/workspace.ts";
import { scoreAuto } from "../auto/recommend.ts";
import type { UserHistory } from "../dataset/user-history.ts";
import { QueryError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import type { Query, ServingContext } from "../pipeline/query.ts";
import { DEFAULT_METHOD, type Method } from "../pipeline/query.ts";
import { popularityOrder, ranksOf } from "../pipeline/rank.ts";
import type { Scoring } from "../pipeline/scoring.ts";
import { DEFAULT_SIMILARITY } from "./lists/measures.ts";
import { isBelowFloor, scoreLists } from "./lists/score.ts";
import { scoreNeighbours } from "./neighbours/score.ts";

/** For a profile that gives a method nothing to go on. Every place then comes by popularity. */
const NO_SCORES: Scoring = {
  score: () => NaN,
  reached: new Uint32Array(0),
  rest: [],
  isReached: () => false,
  because: (places) => places.map(() => []),
};

export type Scorer = (
  model: Model,
  history: UserHistory,
  query: Query,
  context: ServingContext,
  workspace: Workspace,
) => Scoring;

const METHODS: Record<Method, Scorer> = {
  auto: (model, history, query, _context, workspace) =>
    scoreAuto(model, history, query, workspace) ?? NO_SCORES,

  lists(model, history, { similarity = DEFAULT_SIMILARITY, order }, { privacyFloor }, workspace) {
    if (history.places.length === 0 || (privacyFloor && isBelowFloor(model.listIndex, history)))
      return NO_SCORES;
    return scoreLists(model.listIndex, history, { similarity, privacyFloor, order }, workspace);
  },

  neighbours(model, history, query, { privacyFloor }, workspace) {
    if (!query.profile) throw new QueryError("userId", "The neighbours method needs a userId.");
    if (privacyFloor)
      throw new QueryError("method", "The neighbours method has no privacy floor, so it needs a server key.");
    return scoreNeighbours(model, history, query, workspace);
  },

  popular(model, _history, _query, context) {
    const order = popularityOrder(model, context);
    const ranks = ranksOf(order);
    const isCounted = (place: number) => !context.privacyFloor || model.people.isCommon[place] === 1;
    return {
      ...NO_SCORES,
      score: (place) => (isCounted(place) ? rowLength(model.visitors, place) : 0),
      tieBreak: (place) => -ranks[place],
      rest: order,
    };
  },
};

/** The scores of the query's method. They belong to the caller: nothing changes them but a later use of the same workspace. */
export const scorePlaces = (
  model: Model,
  history: UserHistory,
  query: Query,
  context: ServingContext = {},
  workspace: Workspace = createWorkspace(),
): Scoring => METHODS[query.method ?? DEFAULT_METHOD](model, history, query, context, workspace);
