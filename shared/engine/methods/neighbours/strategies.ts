import { HOME_LEVELS, type HomeLevel } from "../../../domain/profile.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import type { StrategyName } from "../../pipeline/method-options.ts";
import { type EligibleUsers, everyone, friendsWithin, sameArea, sameHome } from "./candidates.ts";
import { covisitorsWithin } from "./covisits.ts";
import { PREFERENCE_COLUMNS } from "./preferences.ts";
import { COSINE, FRIENDS_AND_PLACES, type UserSimilarity } from "./weights.ts";

const STEPS = [1, 2, 3, 4, 5] as const;

type Steps = (typeof STEPS)[number];
export type Level = Steps | HomeLevel;

export interface Strategy<Levels extends Level | null = Level | null> {
  /** Narrowest first. The default is the first that the city has data for. */
  levels: readonly NonNullable<Levels>[];
  weighting: UserSimilarity;
  candidates(model: NeighbourModel, history: UserHistory, level: Levels): EligibleUsers;
  /** What the city lacks for this strategy, and how to supply it; null if nothing. */
  missingData(model: NeighbourModel, level: Levels, history?: UserHistory): string | null;
}

/** Checks an entry against its own kind of level. */
const strategy = <Levels extends Level | null>(entry: Strategy<Levels>): Strategy => entry;

/** The ways to choose candidates in "A study of neighbour selection strategies for POI recommendation in LBSNs". */
export const STRATEGIES = {
  all: strategy<null>({ levels: [], weighting: COSINE, candidates: everyone, missingData: () => null }),
  friends: strategy<Steps>({
    levels: STEPS,
    weighting: COSINE,
    candidates: friendsWithin,
    missingData: missingFriends,
  }),
  covisits: strategy<Steps>({
    levels: STEPS,
    weighting: COSINE,
    candidates: covisitorsWithin,
    missingData: missingVisits,
  }),
  residence: strategy<HomeLevel>({
    levels: HOME_LEVELS,
    weighting: COSINE,
    candidates: sameHome,
    missingData: missingHomes,
  }),
  area: strategy<null>({ levels: [], weighting: COSINE, candidates: sameArea, missingData: missingCentres }),
  // Friend-based collaborative filtering (Ye et al. 2011), the paper's second baseline.
  fbcf: strategy<null>({
    levels: [],
    weighting: FRIENDS_AND_PLACES,
    candidates: (model, history) => friendsWithin(model, history, 1),
    missingData: missingFriends,
  }),
} satisfies Record<StrategyName, Strategy>;

function missingFriends(
  { users }: NeighbourModel,
  _level: Level | null,
  history?: UserHistory,
): string | null {
  // The city's first friendship counts at once, before any rebuild.
  const friendships = users.friends.columns.length + (history?.friends.length ?? 0);
  return friendships > 0 ? null : "friendships: supply friends.csv";
}

function missingVisits({ neighbourIndex }: NeighbourModel): string | null {
  return neighbourIndex.totals.visits ? null : PREFERENCE_COLUMNS.visits.missingData;
}

function missingHomes({ neighbourIndex }: NeighbourModel, level: HomeLevel): string | null {
  if (neighbourIndex.homeLevels.includes(level)) return null;
  return `homes at the level "${level}": supply users.csv with a ${level} column`;
}

function missingCentres(model: NeighbourModel): string | null {
  if (model.neighbourIndex.hasCentres) return null;
  return (
    missingVisits(model) ?? "visited places with coordinates: supply places.csv with lat and lon columns"
  );
}
