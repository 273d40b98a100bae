import { type City, placeCount } from "../engine/dataset/city.ts";
import { bipartiteOf, buildSimRankGraph, selectLists } from "../engine/methods/lists/build.ts";
import { MEASURES, type MeasureOf } from "../engine/methods/lists/measures.ts";
import { simRankScores } from "../engine/methods/lists/simrank.ts";
import type { Parallel } from "../engine/model/parallel.ts";
import type { Similarity } from "../engine/pipeline/method-options.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { gather, range, rowCount, rowLength, rowOf } from "../math/sparse.ts";
import { createWorkspace } from "../math/workspace.ts";
import { type ListCounts, listCountsOf, meanReciprocalRank, withoutList } from "./held-out-list.ts";
import { EvaluationError, eachWithProgress, type ProtocolOptions } from "./run.ts";
import { mean, standardDeviation } from "./statistics.ts";

const FEWEST_PLACES = 6;
const FEWEST_LISTS_PER_PLACE = 3;
export const DEFAULT_FOLDS = 5;

export const BASELINES = ["degree", "likes", "rating"] as const;
type MeasureOrBaseline = Similarity | (typeof BASELINES)[number];

interface ListsOptions extends ProtocolOptions {
  similarities: readonly Similarity[];
  /** SimRank is rebuilt once for each. */
  folds: number;
  parallel: Parallel;
}

export interface ListsResult {
  profiles: number;
  /** The mean over lists of each list's mean reciprocal rank. */
  mrr: Partial<Record<MeasureOrBaseline, number>>;
  /** Over lists. */
  standardDeviation: Partial<Record<MeasureOrBaseline, number>>;
  /** Null where no SimRank measure was run. */
  simRankFolds: number | null;
}

type RecordRank = (ranker: MeasureOrBaseline, reciprocalRank: number) => void;

/** Section 5.3 of the lists paper: each list in turn stands for a person, and each of its places is hidden in turn. */
export async function evaluateLists(city: City, options: ListsOptions): Promise<ListsResult> {
  assertHasLists(city);
  const counts = listCountsOf(city);
  const profiles = profileLists(city, counts);
  const similarities = [...new Set(options.similarities)];
  const byRanker = new Map<MeasureOrBaseline, number[]>(similarities.map((name) => [name, []]));
  const record: RecordRank = (ranker, value) => {
    if (!byRanker.has(ranker)) byRanker.set(ranker, []);
    byRanker.get(ranker)?.push(value);
  };

  const baselines = placeBaselines(city, counts.listed);
  for (const list of eachWithProgress(profiles, "lists", options.onProgress)) {
    const heldOut = withoutList(counts, list);
    for (const name of similarities) {
      const measure = MEASURES[name];
      if (measure.kind !== "simrank") record(name, heldOut.meanReciprocalRank(measure));
    }
    const members = rowOf(counts.placesOf, list);
    const rankBy = (scores: Float64Array) => meanReciprocalRank(members, counts.listed, () => scores);
    record("degree", rankBy(heldOut.degrees));
    for (const [name, scores] of baselines) record(name, rankBy(scores));
  }
  const simRankFolds = await evaluateSimRank(city, counts, profiles, { ...options, similarities }, record);

  const summary = (summarise: (values: number[]) => number) =>
    Object.fromEntries(Array.from(byRanker, ([ranker, values]) => [ranker, summarise(values)]));
  return {
    profiles: profiles.length,
    mrr: summary(mean),
    standardDeviation: summary(standardDeviation),
    simRankFolds,
  };
}

export function assertHasLists({ lists }: City): void {
  if (rowCount(lists.places) === 0) throw new EvaluationError("This city has no lists: supply lists.csv.");
}

function profileLists({ lists }: City, { placesOf, groupsOf }: ListCounts): number[] {
  const profiles = range(rowCount(placesOf)).filter(
    (list) =>
      !lists.collaborative[list] &&
      rowLength(placesOf, list) >= FEWEST_PLACES &&
      rowOf(placesOf, list).every((place) => rowLength(groupsOf, place) >= FEWEST_LISTS_PER_PLACE),
  );
  if (profiles.length > 0) return Array.from(profiles);
  throw new EvaluationError(
    `No list can stand for a person: that takes at least ${FEWEST_PLACES} places, each in at least ` +
      `${FEWEST_LISTS_PER_PLACE} lists, in a list that is not collaborative.`,
  );
}

/** The scores of the baselines that the city has. Places without a value tie for last. */
function placeBaselines({ places }: City, listed: Uint32Array) {
  return (["likes", "rating"] as const)
    .filter((name) => !gather(places[name], listed).every(Number.isNaN))
    .map((name) => [name, places[name].map((value) => (Number.isNaN(value) ? -Infinity : value))] as const);
}

/** SimRank depends on the whole graph, so no list can be subtracted from it. Returns the number of folds. */
async function evaluateSimRank(
  city: City,
  counts: ListCounts,
  profiles: readonly number[],
  { similarities, folds, seed, parallel, onProgress }: ListsOptions,
  record: RecordRank,
): Promise<number | null> {
  const measures = new Map<Similarity, MeasureOf<"simrank">>();
  for (const name of similarities) {
    const measure = MEASURES[name];
    if (measure.kind === "simrank") measures.set(name, measure);
  }
  if (measures.size === 0) return null;

  const shuffled = shuffle([...profiles], seededRandom(seed));
  const workspace = createWorkspace();
  const foldCount = Math.min(folds, profiles.length);
  for (let fold = 0; fold < foldCount; fold++) {
    const step = `SimRank, fold ${fold + 1} of ${foldCount}`;
    const heldOut = new Set(shuffled.filter((_, i) => i % foldCount === fold));
    onProgress(step, 0, heldOut.size);
    const kept = selectLists(city.lists, (list) => !heldOut.has(list));
    const graph = await buildSimRankGraph(bipartiteOf(kept.places, placeCount(city)), parallel);
    for (const list of eachWithProgress([...heldOut], step, onProgress)) {
      const members = rowOf(counts.placesOf, list);
      const equalWeights = new Array<number>(members.length - 1).fill(1);
      const others = (hidden: number) => members.filter((place) => place !== hidden);
      for (const [name, measure] of measures) {
        const scoresWithout = (hidden: number) =>
          simRankScores(graph, measure, others(hidden), equalWeights, workspace);
        record(name, meanReciprocalRank(members, counts.listed, scoresWithout));
      }
    }
  }
  return foldCount;
}
