import type { UserHistory } from "../engine/dataset/user-history.ts";
import { neighbourhoodOf } from "../engine/methods/neighbours/neighbourhood.ts";
import {
  type Level,
  type PreferenceSource,
  STRATEGY_NAMES,
  type StrategyName,
  settingsFor,
  totalsFor,
} from "../engine/methods/neighbours/options.ts";
import { preferenceAt, preferenceColumn, totalsOf } from "../engine/methods/neighbours/preferences.ts";
import { STRATEGIES } from "../engine/methods/neighbours/strategies.ts";
import { startVotes } from "../engine/methods/neighbours/votes.ts";
import type { NeighbourModel } from "../engine/model/neighbour-index.ts";
import { EvaluationError, eachWithProgress, type ProtocolOptions } from "./run.ts";
import { sampleOf, type TestUser } from "./split.ts";
import { ratio, sum } from "./statistics.ts";

export const DEFAULT_SIZES = [1, 2, 5, 10, 20, 30, 50, 100, 150, 200, 300];

interface NeighboursOptions extends ProtocolOptions {
  preferences: PreferenceSource;
  /** The values of k. */
  sizes: readonly number[];
  /** Without it, all that the city has data for. `all` is always run, as the baseline. */
  strategies?: readonly StrategyName[];
  /** Test a sample of at most this many users. */
  users?: number;
}

interface Variant {
  strategy: StrategyName;
  level: Level | null;
}

/** An error is null where no pair got a prediction. */
export interface NeighboursRow extends Variant {
  k: number;
  mae: number | null;
  coverage: number;
  compared: number;
  /** How far `mae` is below that of `all` at the same k. */
  percentBelowAll: number | null;
  /** Of the user's own mean, on the pairs that this row covers. */
  userMeanMae: number | null;
  /** On the pairs that both this row and `all` cover. */
  shared: { pairs: number; mae: number | null; allMae: number | null; percentBelowAll: number | null };
}

export interface NeighboursResult {
  preferences: PreferenceSource;
  pairs: number;
  users: number;
  /** Test pairs left out because the user has a preference for the place in training, which would give it away. */
  pairsAlreadySeen: number;
  userMeanMae: number | null;
  results: NeighboursRow[];
  skipped: (Variant & { reason: string })[];
}

interface TestPairs {
  history: UserHistory;
  /** `meanError` is NaN for a user with no training preferences. */
  pairs: { place: number; value: number; meanError: number }[];
  alreadySeen: number;
}

/** Section 4 of the neighbour-selection paper. The model must hold the training part only. */
export function evaluateNeighbours(
  model: NeighbourModel,
  testUsers: readonly TestUser[],
  options: NeighboursOptions,
): NeighboursResult {
  const { preferences } = options;
  const sizes = [...new Set(options.sizes)].sort((a, b) => a - b);
  for (const k of sizes) settingsFor(model, { strategy: "all", k });
  totalsFor(model, preferences);
  const { variants, skipped } = variantsFor(model, options.strategies);
  const all = testUsers.map((user) => pairsOf(user, preferences));
  const withPairs = all.filter(({ pairs }) => pairs.length > 0);
  const tests = sampleOf(withPairs, options.users, options.seed);
  if (tests.length === 0)
    throw new EvaluationError(
      `The test part holds no preferences from ${preferences} that the training part lacks.`,
    );

  const meanErrors = tests.flatMap(({ pairs }) => pairs.map(({ meanError }) => meanError));
  const results: NeighboursRow[] = [];
  let baseline: Float64Array[] | undefined;
  for (const variant of variants) {
    const { errors, compared } = errorsOf(model, tests, variant, { ...options, sizes });
    baseline ??= errors;
    for (const [i, k] of sizes.entries()) {
      results.push({ ...variant, k, ...summarise(errors[i], baseline[i], meanErrors), compared });
    }
  }
  const userMeanMae = pooled(meanErrors, meanErrors).mae;
  const pairsAlreadySeen = sum(all.map(({ alreadySeen }) => alreadySeen));
  return {
    preferences,
    pairs: meanErrors.length,
    users: tests.length,
    pairsAlreadySeen,
    userMeanMae,
    results,
    skipped,
  };
}

export const variantName = ({ strategy, level }: Variant): string =>
  level ? `${strategy} ${level}` : strategy;

function variantsFor(model: NeighbourModel, asked: readonly StrategyName[] | undefined) {
  const variants: Variant[] = [];
  const skipped: NeighboursResult["skipped"] = [];
  for (const strategy of new Set<StrategyName>(["all", ...(asked ?? STRATEGY_NAMES)])) {
    // Throws if a strategy that was asked for by name has data at no level.
    if (asked) settingsFor(model, { strategy });
    const { levels, missingData } = STRATEGIES[strategy];
    for (const level of levels.length > 0 ? levels : [null]) {
      const lacking = missingData(model, level);
      if (lacking) skipped.push({ strategy, level, reason: `This city has no ${lacking}.` });
      else variants.push({ strategy, level });
    }
  }
  return { variants, skipped };
}

function pairsOf({ history, heldOut }: TestUser, source: PreferenceSource): TestPairs {
  const ownColumn = preferenceColumn(history, source);
  const own = totalsOf(ownColumn);
  const seen = new Set(history.places.filter((_, i) => ownColumn[i] > 0));
  const column = preferenceColumn(heldOut, source);
  const pairs = Array.from(column, (_, i) => {
    const value = preferenceAt(column, i);
    return {
      place: heldOut.places[i],
      value,
      meanError: own.count > 0 ? Math.abs(own.mean - value) : Number.NaN,
    };
  }).filter(({ value }) => value > 0);
  const unseen = pairs.filter(({ place }) => !seen.has(place));
  return { history, pairs: unseen, alreadySeen: pairs.length - unseen.length };
}

/** For each k, every pair's absolute error; NaN where it got no prediction. */
function errorsOf(
  model: NeighbourModel,
  tests: readonly TestPairs[],
  variant: Variant,
  options: NeighboursOptions,
) {
  const { sizes, preferences, onProgress } = options;
  const pairCount = tests.reduce((count, { pairs }) => count + pairs.length, 0);
  const errors = sizes.map(() => new Float64Array(pairCount));
  let compared = 0;
  let firstPair = 0;
  for (const { history, pairs } of eachWithProgress(tests, variantName(variant), onProgress)) {
    const largest = { ...variant, preferences, k: sizes.at(-1) };
    const neighbourhood = neighbourhoodOf(model, history, largest, { countsCandidates: true });
    compared += neighbourhood.compared;
    const votes = startVotes(neighbourhood);
    // A smaller neighbourhood is the start of a larger one, so each k only adds votes.
    for (const [i, k] of sizes.entries()) {
      votes.add(neighbourhood.neighbours.slice(sizes[i - 1] ?? 0, k));
      for (const [j, { place, value }] of pairs.entries()) {
        errors[i][firstPair + j] = Math.abs(votes.prediction(place) - value);
      }
    }
    firstPair += pairs.length;
  }
  return { errors, compared: compared / tests.length };
}

function summarise(errors: Float64Array, baseline: Float64Array, meanErrors: readonly number[]) {
  const own = pooled(errors, errors);
  const shared = pooled(errors, baseline);
  const allMae = pooled(baseline, errors).mae;
  return {
    mae: own.mae,
    coverage: own.pairs / errors.length,
    percentBelowAll: percentBelow(own.mae, pooled(baseline, baseline).mae),
    userMeanMae: pooled(meanErrors, errors).mae,
    shared: { ...shared, allMae, percentBelowAll: percentBelow(shared.mae, allMae) },
  };
}

/** The mean of `errors` over the pairs where neither array is NaN. */
function pooled(errors: ArrayLike<number>, others: ArrayLike<number>): { pairs: number; mae: number | null } {
  let pairs = 0;
  let total = 0;
  for (let pair = 0; pair < errors.length; pair++) {
    if (Number.isNaN(errors[pair] + others[pair])) continue;
    pairs++;
    total += errors[pair];
  }
  return { pairs, mae: ratio(total, pairs) };
}

const percentBelow = (mae: number | null, baseline: number | null): number | null =>
  mae === null || baseline === null ? null : ratio(100 * (baseline - mae), baseline);
