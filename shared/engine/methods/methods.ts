import { rowLength } from "../../math/sparse.ts";
import { createWorkspace, type Workspace } from "../../math/workspace.ts";
import { scoreAuto } from "../auto/recommend.ts";
import type { UserHistory } from "../dataset/user-history.ts";
import { QueryError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import { narrowed } from "../pipeline/filters.ts";
import { partyFactor } from "../pipeline/party.ts";
import type { Query, ServingContext } from "../pipeline/query.ts";
import { DEFAULT_METHOD, type Method } from "../pipeline/query.ts";
import { popularityOrder, rankPlaces, ranksOf } from "../pipeline/rank.ts";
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
      reached: NO_SCORES.reached,
      isReached: NO_SCORES.isReached,
      because: NO_SCORES.because,
      score: (place) => (isCounted(place) ? rowLength(model.visitors, place) : 0),
      tieBreak: (place) => -ranks[place],
      rest: order,
    };
  },
};

/** Lowers the scores of places that aren't known to suit the party. `auto` does that itself, before it calibrates. */
function forParty(model: Model, scoring: Scoring, { method = DEFAULT_METHOD, party, order }: Query): Scoring {
  if (!party || method === "auto" || order === "worst") return scoring;
  const factor = partyFactor(model, party);
  return {
    ...scoring,
    score: (place) => Math.min(scoring.score(place), scoring.score(place) * factor(place)),
    scan: undefined,
    shortlist: (eligibility, count) =>
      [eligibility, narrowed(eligibility, (place) => factor(place) === 1)].flatMap((allowed) =>
        rankPlaces(model, scoring, allowed, count),
      ),
    because: (places) =>
      scoring
        .because(places)
        .map((reasons, i) =>
          reasons.map((each) => ({ ...each, contribution: each.contribution * factor(places[i]) })),
        ),
  };
}

/** The scores of the query's method. They belong to the caller: nothing changes them but a later use of the same workspace. */
export const scorePlaces = (
  model: Model,
  history: UserHistory,
  query: Query,
  context: ServingContext = {},
  workspace: Workspace = createWorkspace(),
): Scoring =>
  forParty(model, METHODS[query.method ?? DEFAULT_METHOD](model, history, query, context, workspace), query);
