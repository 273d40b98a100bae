import type { Sparse } from "../../math/sparse.ts";
import type { AutoIndex, Predictor } from "../model/auto-index.ts";
import type { IndexedCity } from "../model/index-city.ts";
import type { BuildContext } from "../model/parallel.ts";
import { FIND_NEAREST, nearestPlaces } from "./candidates/content-links.ts";
import { PROJECT_LINKS } from "./candidates/links.ts";
import { type EarlierNearest, nearestAgain } from "./candidates/nearest-again.ts";
import { defaultMixture, SOURCE_NAMES } from "./candidates/sources.ts";
import { featuresOf } from "./features/features.ts";
import { LIMITS, LINKS, TRAINING } from "./parameters.ts";
import { buildSignals, quickSignals } from "./signals.ts";
import { COLLECT_SHARES, fitMixture } from "./training/fit-mixture.ts";
import { COLLECT_EXAMPLES, fitRanker, TRAIN_NETWORKS } from "./training/fit-ranker.ts";
import { foldsOf } from "./training/folds.ts";
import type { PreparedFold } from "./training/queries.ts";
import {
  isRankerHarmful,
  SCORE_QUERIES,
  scoreQueries,
  servedAlone,
  validationOf,
} from "./training/validation.ts";

/** The work that a build of `auto` may hand to a worker thread. */
export const AUTO_TASKS = [
  FIND_NEAREST,
  PROJECT_LINKS,
  COLLECT_SHARES,
  COLLECT_EXAMPLES,
  TRAIN_NETWORKS,
  SCORE_QUERIES,
];

/** What a rebuild fits. It is part of a model's fingerprint, so a new feature or source is fitted at the next nightly run. */
export const autoRecipe = () => [
  SOURCE_NAMES,
  featuresOf("general"),
  featuresOf("next"),
  TRAINING,
  LIMITS,
  LINKS,
];

type Fitted = Omit<AutoIndex, "signals">;

const UNFITTED: Fitted = {
  general: { mixture: defaultMixture("general"), ranker: null },
  next: { mixture: defaultMixture("next"), ranker: null },
  validation: null,
};

/**
 * Fits both predictors on folds that have some facts held out, then derives the signals again from all the facts.
 * Without `fits`, the default weights serve.
 */
export async function buildAuto(
  city: IndexedCity,
  context: Pick<BuildContext, "parallel" | "onStep">,
  { fits = true, earlier }: { fits?: boolean; earlier?: EarlierNearest } = {},
): Promise<AutoIndex> {
  context.onStep("finding nearby places");
  const nearest = (earlier && nearestAgain(earlier, city)) ?? (await nearestPlaces(city, context.parallel));
  const fitted = fits ? await fit(city, nearest, context) : UNFITTED;
  // These come last, once the folds' memory is free.
  context.onStep("linking places");
  return { signals: await buildSignals(city, nearest, context.parallel), ...fitted };
}

/** What serves a model that was built without an index of this form, until the next rebuild. */
export const unfittedAuto = (city: IndexedCity): AutoIndex => ({ signals: quickSignals(city), ...UNFITTED });

async function fit(
  city: IndexedCity,
  nearest: Sparse,
  { parallel, onStep }: Pick<BuildContext, "parallel" | "onStep">,
): Promise<Fitted> {
  onStep("linking places with some held out");
  const folds: PreparedFold[] = [];
  for (const fold of foldsOf(city))
    folds.push({ ...fold, signals: await buildSignals(fold.city, nearest, parallel) });
  if (folds.length === 0) return UNFITTED;
  const forward = folds.filter(({ queries }) => queries.next.length > 0);

  onStep("fitting the mixtures");
  const mixture = await fitMixture(folds, "general", parallel);
  const nextMixture = await fitMixture(forward, "next", parallel);

  onStep("fitting the rankers");
  const users = new Set(folds.flatMap(({ queries }) => queries.general.map(({ user }) => user))).size;
  const { ranker = null, onTest = null } =
    users >= TRAINING.fewestForRanker.general ? await fitRanker(folds, "general", mixture, parallel) : {};
  const next: Predictor = { mixture: nextMixture, ranker: null };
  if (forward.reduce((sum, { queries }) => sum + queries.next.length, 0) >= TRAINING.fewestForRanker.next)
    next.ranker = (await fitRanker(forward, "next", nextMixture, parallel)).ranker;

  onStep("validating");
  const results = await scoreQueries(folds, { mixture, ranker: onTest }, parallel);
  const ranked = validationOf(results, "ranker");
  if (ranked.serving === "blend" && !isRankerHarmful(results))
    return { general: { mixture, ranker }, next, validation: ranked };
  const validation = validationOf(results, "mixture");
  const serving = validation.serving === "blend" ? mixture : servedAlone(validation.serving, mixture);
  return { general: { mixture: serving, ranker: null }, next, validation };
}
