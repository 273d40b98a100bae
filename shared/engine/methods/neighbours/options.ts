import { QUERY_LIMITS } from "../../../domain/limits.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import { QueryError } from "../../errors.ts";
import type { NeighbourModel, PreferenceSource, PreferenceTotals } from "../../model/neighbour-index.ts";
import type { NeighbourOptions, StrategyName } from "../../pipeline/method-options.ts";
import { PREFERENCE_COLUMNS } from "./preferences.ts";
import { type Level, STRATEGIES } from "./strategies.ts";

export type { Level, PreferenceSource, StrategyName };

export const STRATEGY_NAMES = Object.keys(STRATEGIES) as [StrategyName, ...StrategyName[]];
export const PREFERENCE_SOURCES = Object.keys(PREFERENCE_COLUMNS) as [
  PreferenceSource,
  ...PreferenceSource[],
];

export interface NeighbourSettings {
  strategy: StrategyName;
  level: Level | null;
  k: number;
  preferences: PreferenceSource;
}

export const NEIGHBOUR_DEFAULTS = { strategy: "covisits", level: 1, k: 50, preferences: "visits" } as const;

/** Fills in the defaults, and refuses wrong options and a strategy whose data the city lacks. */
export function settingsFor(
  model: NeighbourModel,
  options: NeighbourOptions,
  history?: UserHistory,
): NeighbourSettings {
  const {
    strategy = NEIGHBOUR_DEFAULTS.strategy,
    k = NEIGHBOUR_DEFAULTS.k,
    preferences = NEIGHBOUR_DEFAULTS.preferences,
  } = options;
  if (!STRATEGY_NAMES.includes(strategy)) throw notOneOf("strategy", STRATEGY_NAMES);
  if (!PREFERENCE_SOURCES.includes(preferences)) throw notOneOf("preferences", PREFERENCE_SOURCES);
  if (!Number.isInteger(k) || k < 1 || k > QUERY_LIMITS.neighbours) {
    throw new QueryError("k", `k must be a whole number from 1 to ${QUERY_LIMITS.neighbours}.`);
  }
  const level = levelFor(model, strategy, options.level ?? null);

  const missing = STRATEGIES[strategy].missingData(model, level, history);
  if (missing)
    throw new QueryError(
      "strategy",
      `The strategy "${strategy}" can't be used. This city has no ${missing}.`,
    );
  return { strategy, level, k, preferences };
}

/** Refuses a source from which the city has no preferences. */
export function totalsFor(model: NeighbourModel, source: PreferenceSource): PreferenceTotals {
  const totals = model.neighbourIndex.totals[source];
  if (totals) return totals;
  const cause = `This city has no ${PREFERENCE_COLUMNS[source].missingData}.`;
  throw new QueryError("preferences", `Preferences from ${source} can't be used. ${cause}`);
}

function levelFor(
  model: NeighbourModel,
  strategy: StrategyName,
  asked: number | string | null,
): Level | null {
  const { levels, missingData } = STRATEGIES[strategy];
  if (levels.length === 0) {
    // A client that sends every field with its default is not wrong.
    if (asked === null || asked === NEIGHBOUR_DEFAULTS.level) return null;
    throw new QueryError("level", `The strategy "${strategy}" has no levels: leave level out.`);
  }
  if (asked === null) return levels.find((level) => !missingData(model, level)) ?? levels[0];
  const level = levels.find((known) => known === asked);
  if (level === undefined) throw notOneOf("level", levels, ` for the strategy "${strategy}"`);
  return level;
}

const notOneOf = (field: string, allowed: readonly (string | number)[], context = ""): QueryError =>
  new QueryError(field, `${field} must be one of ${allowed.join(", ")}${context}.`);
