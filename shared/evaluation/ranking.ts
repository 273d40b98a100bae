import { emptyProfile } from "../domain/profile.ts";
import { placeCount } from "../engine/dataset/city.ts";
import type { UserHistory } from "../engine/dataset/user-history.ts";
import { scorePlaces } from "../engine/methods/methods.ts";
import type { Model } from "../engine/model/model.ts";
import { rankVaried } from "../engine/pipeline/diversify.ts";
import type { Method, Query } from "../engine/pipeline/query.ts";
import { ranksOf } from "../engine/pipeline/rank.ts";
import { isErrand } from "../engine/places/content.ts";
import { createWorkspace, type Workspace } from "../math/workspace.ts";
import { EvaluationError, eachWithProgress, type ProtocolOptions } from "./run.ts";
import { newPlacesOf, sampleOf, type TestUser } from "./split.ts";
import { discountedGain, mean, standardDeviation, sum } from "./statistics.ts";

const CUTOFF = 20;
/** This share of all places, the most popular, are the best known. */
const BEST_KNOWN_SHARE = 0.01;

export interface RankingOptions extends ProtocolOptions {
  methods: readonly Method[];
  /** Settings for the methods that have them. */
  settings?: Pick<Query, "similarity" | "strategy" | "level" | "k" | "preferences" | "parameters">;
  /** For `auto`; 0 unless given. The first is among the results, and the others in the trade-off. */
  novelties?: readonly number[];
  /** Test a sample of at most this many users. */
  users?: number;
}

/** Means over the users who have a test place that counts, and their standard errors. */
interface Accuracy {
  users: number;
  recall: number;
  ndcg: number;
  recallError: number;
  ndcgError: number;
}

interface Measures extends Accuracy {
  /** Shares of all that was recommended. */
  errandShare: number;
  bestKnownShare: number;
  /** The share of the city's places that were in anybody's answer. */
  coverage: number;
  /** On the test places that are no errands; null if there are none. */
  nonErrands: Accuracy | null;
  /** On those that are not among the best known either. */
  discoveries: Accuracy | null;
}

/** How the answers of one row were asked for. */
type RowSettings = { method: Method; novelty?: number; withoutErrands?: boolean };
export type RankingRow = Measures & RowSettings;

export interface RankingResult {
  users: number;
  /** Test pairs left out because the training part has them too, so that no ranking could hold them. */
  pairsAlreadySeen: number;
  results: RankingRow[];
  /** `auto` at the further novelties, and popularity with errands removed, where the city has errands. */
  tradeOff: RankingRow[];
}

interface Answer {
  wanted: Set<number>;
  top: number[];
}

/** Recall@20 and NDCG@20 as in the LightGCN paper (He et al. 2020). The model must hold the training part only. */
export function evaluateRanking(
  model: Model,
  testUsers: readonly TestUser[],
  options: RankingOptions,
): RankingResult {
  const all = testUsers.map((user) => ({ ...user, wanted: newPlacesOf(user) }));
  const withNewPlaces = all.filter(({ wanted }) => wanted.size > 0);
  const tests = sampleOf(withNewPlaces, options.users, options.seed);
  if (tests.length === 0) {
    throw new EvaluationError(
      all.length === 0
        ? "No user has visits both before and after the cut. Try --split random."
        : "Every test place is one that its user has in the city's own files too, so none can be recommended.",
    );
  }
  const workspace = createWorkspace();
  function measure(row: RowSettings): RankingRow {
    const query = { ...options.settings, method: row.method, novelty: row.novelty };
    const answers = Array.from(
      eachWithProgress(tests, rowName(row), options.onProgress),
      ({ history, wanted }) => {
        const seen = new Set(history.places);
        const allows = (place: number) => !seen.has(place) && !(row.withoutErrands && isErrand(model, place));
        return { wanted, top: topPlaces(model, history, query, allows, CUTOFF, workspace) };
      },
    );
    return { ...row, ...measuresOf(model, answers) };
  }

  const [novelty = 0, ...novelties] = new Set(options.novelties);
  const methods = [...new Set(options.methods)];
  const results = methods.map((method) => measure(method === "auto" ? { method, novelty } : { method }));
  const tradeOff = [
    ...(methods.includes("auto") ? novelties : []).map((novelty) => measure({ method: "auto", novelty })),
    ...(model.content.errands.includes(1) ? [measure({ method: "popular", withoutErrands: true })] : []),
  ];
  const pairsAlreadySeen = sum(all.map(({ heldOut, wanted }) => heldOut.places.length - wanted.size));
  return { users: tests.length, pairsAlreadySeen, results, tradeOff };
}

export function rowName({ method, novelty, withoutErrands }: RowSettings) {
  if (withoutErrands) return `${method}, no errands`;
  return novelty === undefined ? method : `${method}, novelty ${novelty}`;
}

/** What a stored user would be served, fallbacks included, if no place had closed since the visits were made. */
export function topPlaces(
  model: Model,
  history: UserHistory,
  query: Query,
  allows: (place: number) => boolean,
  count: number,
  workspace: Workspace,
): number[] {
  // The history stands for the profile, which a method looks at only to see that there is a stored user.
  const scoring = scorePlaces(model, history, { ...query, profile: emptyProfile("") }, {}, workspace);
  return rankVaried(model, scoring, { allows, within: null }, count);
}

function measuresOf(model: Model, answers: Answer[]): Measures {
  const places = placeCount(model);
  const ranks = ranksOf(model.byPopularity);
  const isBestKnown = (place: number) => ranks[place] < BEST_KNOWN_SHARE * places;
  const shown = answers.flatMap(({ top }) => top);
  const accuracyOn = (counts: (place: number) => boolean) => {
    const accuracy = accuracyOf(
      answers.map(({ wanted, top }) => ({ wanted: new Set([...wanted].filter(counts)), top })),
    );
    return accuracy.users > 0 ? accuracy : null;
  };
  return {
    ...accuracyOf(answers),
    errandShare: mean(shown.map((place) => Number(isErrand(model, place)))),
    bestKnownShare: mean(shown.map((place) => Number(isBestKnown(place)))),
    coverage: new Set(shown).size / places,
    nonErrands: accuracyOn((place) => !isErrand(model, place)),
    discoveries: accuracyOn((place) => !isErrand(model, place) && !isBestKnown(place)),
  };
}

function accuracyOf(answers: Answer[]): Accuracy {
  const recalls: number[] = [];
  const ndcgs: number[] = [];
  for (const { wanted, top } of answers) {
    if (wanted.size === 0) continue;
    const hits = top.map((place) => Number(wanted.has(place)));
    const ideal = new Array<number>(Math.min(CUTOFF, wanted.size)).fill(1);
    recalls.push(sum(hits) / wanted.size);
    ndcgs.push(discountedGain(hits) / discountedGain(ideal));
  }
  const [recallError, ndcgError] = [recalls, ndcgs].map(
    (values) => standardDeviation(values) / Math.sqrt(values.length),
  );
  return { users: recalls.length, recall: mean(recalls), ndcg: mean(ndcgs), recallError, ndcgError };
}
