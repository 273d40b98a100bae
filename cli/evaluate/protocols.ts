import { writeFile } from "node:fs/promises";
import type { City } from "../../shared/engine/dataset/city.ts";
import { buildListIndex } from "../../shared/engine/methods/lists/build.ts";
import { buildNeighbourIndex } from "../../shared/engine/methods/neighbours/build.ts";
import {
  type PreferenceSource,
  type StrategyName,
  settingsFor,
  totalsFor,
} from "../../shared/engine/methods/neighbours/options.ts";
import { indexCity } from "../../shared/engine/model/index-city.ts";
import type { NeighbourModel } from "../../shared/engine/model/neighbour-index.ts";
import { onThisThread } from "../../shared/engine/model/parallel.ts";
import type { Similarity } from "../../shared/engine/pipeline/method-options.ts";
import type { Method } from "../../shared/engine/pipeline/query.ts";
import { evaluateJudged, questionsFor, suggestionsFor } from "../../shared/evaluation/judged.ts";
import { assertHasLists, evaluateLists } from "../../shared/evaluation/lists.ts";
import { evaluateNeighbours } from "../../shared/evaluation/neighbours.ts";
import { evaluateNext } from "../../shared/evaluation/next.ts";
import { evaluateRanking, type RankingOptions } from "../../shared/evaluation/ranking.ts";
import * as summaries from "../../shared/evaluation/report/summaries.ts";
import { evaluateSights } from "../../shared/evaluation/sights.ts";
import { evaluateSurvey, type ListModel, type SurveyOptions } from "../../shared/evaluation/survey.ts";
import { buildOnWorkers } from "../../shared/jobs/workers.ts";
import { note, printJson, say } from "../output.ts";
import { withSteps } from "../progress.ts";
import { questionnaireCsv, readAnswers } from "./answers.ts";
import { readGuide } from "./guide.ts";
import { readCity, readLaterVisits, readSplit } from "./inputs.ts";
import type { OutputOptions, ProtocolResult } from "./outputs.ts";
import type { DecodingOptions } from "./records.ts";

export type CommonOptions = DecodingOptions & OutputOptions & { test?: string; seed: number };
type MeasureOptions = CommonOptions & { similarity: Similarity[] };
type HeldOutOptions = CommonOptions & { as?: PreferenceSource; users?: number };

/** Stored rows only save time, and a protocol asks for each row too seldom to gain from them. */
const CONTEXT = { parallel: onThisThread, rowBudgetBytes: 0, onStep() {} };

const onStep = (step: string) => note(`${step}…`);
const NOVELTY_SWEEP = [0, 0.25, 0.5, 0.75, 1];

async function listModelOf(city: City): Promise<ListModel> {
  assertHasLists(city);
  note("projecting lists…");
  const indexed = indexCity(city);
  return { ...indexed, listIndex: await buildListIndex(indexed, CONTEXT) };
}

async function neighbourModelOf(city: City): Promise<NeighbourModel> {
  const indexed = indexCity(city);
  return { ...indexed, neighbourIndex: await buildNeighbourIndex(indexed, CONTEXT) };
}

export async function runLists(
  path: string,
  options: MeasureOptions & { folds: number },
): Promise<ProtocolResult> {
  const { city } = await readCity(path, options);
  const { similarity: similarities, folds, seed } = options;
  const result = await withSteps((onProgress) =>
    evaluateLists(city, { similarities, folds, seed, onProgress, parallel: onThisThread }),
  );
  return { result, summary: summaries.listsSummary(result), figures: (all) => all.listsFigures(result) };
}

export async function runSights(
  path: string,
  options: CommonOptions & { test: string },
): Promise<ProtocolResult> {
  const { city } = await readCity(path, options);
  const guide = await readGuide(options.test, options);
  const result = evaluateSights(await buildOnWorkers(city, { onStep }), guide);
  return { result, summary: summaries.sightsSummary(result), figures: () => [] };
}

export async function runSurvey(
  path: string,
  options: MeasureOptions & Pick<SurveyOptions, "divisor"> & { test: string },
): Promise<ProtocolResult> {
  const { city } = await readCity(path, options);
  const survey = await readAnswers(options.test, city, options);
  const { similarity: similarities, divisor } = options;
  const result = await withSteps(async (onProgress) =>
    evaluateSurvey(await listModelOf(city), survey, { similarities, divisor, onProgress }),
  );
  return { result, summary: summaries.surveySummary(result), figures: (all) => all.surveyFigures(result) };
}

/** Null for the first of its two rounds, which only writes the questionnaire. */
export async function runJudged(
  path: string,
  options: MeasureOptions & { survey: string; questionnaire?: string },
): Promise<ProtocolResult | null> {
  const { test, questionnaire } = options;
  if (test === undefined && questionnaire === undefined) {
    throw new Error(
      "Pass --questionnaire FILE to write the questionnaire, then --test FILE once it is filled in.",
    );
  }
  const { city } = await readCity(path, options);
  const survey = await readAnswers(options.survey, city, options);
  const answers = test === undefined ? null : await readAnswers(test, city, options);
  const suggestions = await withSteps(async (onProgress) =>
    suggestionsFor(await listModelOf(city), survey, options.similarity, onProgress),
  );
  if (answers) {
    const result = evaluateJudged(suggestions, answers);
    return { result, summary: summaries.judgedSummary(result), figures: (all) => all.judgedFigures(result) };
  }
  const questions = questionsFor(suggestions, options.seed);
  await writeFile(String(questionnaire), questionnaireCsv(city, questions), { flag: "wx" }).catch((error) => {
    throw error.code === "EEXIST"
      ? new Error(`${questionnaire} exists, and may hold answers: choose another name.`)
      : error;
  });
  if (options.json) printJson({ questionnaire, respondents: suggestions.size, questions: questions.length });
  else
    say(
      `Wrote ${questions.length} questions to ${questionnaire}. Fill in its rating column, then pass it with --test.`,
    );
  return null;
}

export async function runNeighbours(
  path: string,
  options: HeldOutOptions & { k: number[]; preferences: PreferenceSource; strategy?: StrategyName[] },
): Promise<ProtocolResult> {
  const { k: sizes, strategy: strategies, preferences, users, seed, as = preferences } = options;
  const split = options.test === undefined ? "random" : undefined;
  const { training, testUsers } = await readSplit(path, { ...options, as, split });
  const model = await neighbourModelOf(training);
  const result = await withSteps(async (onProgress) =>
    evaluateNeighbours(model, testUsers, { sizes, strategies, preferences, users, seed, onProgress }),
  );
  return {
    result,
    summary: summaries.neighboursSummary(result),
    figures: (all) => all.neighboursFigures(result),
  };
}

export async function runRanking(
  path: string,
  options: HeldOutOptions &
    RankingOptions["settings"] & { method: Method[]; novelty?: number[]; split?: "time" | "random" },
): Promise<ProtocolResult> {
  const { method: methods, users, seed, as = "visits" } = options;
  const { similarity, strategy, level, k, preferences } = options;
  const settings = { similarity, strategy, level, k, preferences };
  for (const [name, value] of Object.entries(settings)) {
    const method = name === "similarity" ? "lists" : "neighbours";
    if (value !== undefined && !methods.includes(method))
      throw new Error(`--${name} is for the method ${method}: add it to --method.`);
  }
  if (options.novelty && !methods.includes("auto"))
    throw new Error("--novelty is for the method auto: add it to --method.");
  const novelties = options.novelty ?? (options.report === undefined ? [0] : NOVELTY_SWEEP);
  const { training, testUsers } = await readSplit(path, { ...options, as });
  // Missing data is told before the build, which may take minutes.
  if (methods.includes("lists")) assertHasLists(training);
  if (methods.includes("neighbours")) {
    const partial = await neighbourModelOf(training);
    totalsFor(partial, settingsFor(partial, settings).preferences);
  }
  const model = await buildOnWorkers(training, { methods, onStep });
  const result = await withSteps(async (onProgress) =>
    evaluateRanking(model, testUsers, { methods, settings, novelties, users, seed, onProgress }),
  );
  return { result, summary: summaries.rankingSummary(result), figures: (all) => all.rankingFigures(result) };
}

export async function runNext(
  path: string,
  options: CommonOptions & { history?: string; novelty: number; visits?: number },
): Promise<ProtocolResult> {
  const { training, laterVisits } = await readLaterVisits(path, options);
  const model = await buildOnWorkers(training, { onStep });
  const { novelty, visits, seed } = options;
  const result = await withSteps(async (onProgress) =>
    evaluateNext(model, laterVisits, { novelty, visits, seed, onProgress }),
  );
  return { result, summary: summaries.nextSummary(result), figures: (all) => all.nextFigures(result) };
}
