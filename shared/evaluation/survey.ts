import { NEUTRAL_RATING } from "../domain/event.ts";
import { emptyProfile } from "../domain/profile.ts";
import type { City } from "../engine/dataset/city.ts";
import { indexOfString } from "../engine/dataset/strings.ts";
import { historyFromProfile } from "../engine/dataset/user-history.ts";
import { scoreLists } from "../engine/methods/lists/score.ts";
import type { ListIndex } from "../engine/model/list-index.ts";
import type { IndexedCity } from "../engine/model/model.ts";
import type { Similarity } from "../engine/pipeline/method-options.ts";
import { rowLength } from "../math/sparse.ts";
import { createWorkspace, type Workspace } from "../math/workspace.ts";
import { EvaluationError, eachWithProgress, type OnProgress } from "./run.ts";
import { areAllTied, type Distribution, distributionOf, kendallOverMax, pearson, sum } from "./statistics.ts";

/** Respondent → place id → an answer from 1 to 5, or null for "no opinion". */
export type Answers = ReadonlyMap<string, ReadonlyMap<string, number | null>>;

export type ListModel = IndexedCity & { listIndex: ListIndex };

/** What a score is divided by, given the remaining preferences. Null leaves the place out. */
export const DIVISORS = {
  // If every answer is neutral the score is 0, and dividing by 1 keeps it so.
  absolute: (preferences) => sum(preferences.map(Math.abs)) || 1,
  paper: (preferences) => (Math.abs(sum(preferences)) < 1e-9 ? null : sum(preferences)),
} satisfies Record<string, (preferences: number[]) => number | null>;

export interface SurveyOptions {
  similarities: readonly Similarity[];
  divisor: keyof typeof DIVISORS;
  onProgress: OnProgress;
}

export interface SurveyResult {
  places: number;
  respondents: number;
  skipped: { underHalfAnswered: number; allAnswersEqual: number };
  /** The survey's places that are in no list, and so score 0 under every measure. */
  unlistedPlaces: string[];
  divisor: SurveyOptions["divisor"];
  /** Over respondents. `kendall` is τ-b over τ-max. */
  results: { similarity: Similarity; pearson: Distribution | null; kendall: Distribution | null }[];
}

export function opinionsIn(answers: ReadonlyMap<string, number | null>): Map<string, number> {
  const opinions = new Map<string, number>();
  for (const [placeId, answer] of answers) if (answer !== null) opinions.set(placeId, answer);
  return opinions;
}

/** A respondent is not one of the city's users, whatever their id. */
export const respondentOf = (city: City, ratings: Map<string, number>) =>
  historyFromProfile(city, { ...emptyProfile(""), ratings }, false);

/** Section 5.1 of the lists paper: how well each answer is predicted from the respondent's other answers. */
export function evaluateSurvey(model: ListModel, survey: Answers, options: SurveyOptions): SurveyResult {
  const placeIds = new Set([...survey.values()].flatMap((answers) => [...answers.keys()]));
  const thorough = Array.from(survey.values(), opinionsIn).filter(({ size }) => 2 * size >= placeIds.size);
  const respondents = thorough.filter((opinions) => !areAllTied([...opinions.values()]));
  if (respondents.length === 0) {
    throw new EvaluationError(
      `No respondent answered at least half of the survey's ${placeIds.size} places with answers that differ.`,
    );
  }
  const workspace = createWorkspace();
  const results = [...new Set(options.similarities)].map((similarity) => {
    const agreements = Array.from(eachWithProgress(respondents, similarity, options.onProgress), (opinions) =>
      agreementOf(model, opinions, similarity, options.divisor, workspace),
    ).filter((agreement) => agreement !== null);
    return {
      similarity,
      pearson: distributionOf(agreements.map((agreement) => agreement.pearson)),
      kendall: distributionOf(agreements.map((agreement) => agreement.kendall)),
    };
  });
  const isUnlisted = (id: string) =>
    rowLength(model.listIndex.all.groupsOf, indexOfString(model.places.ids, id)) === 0;
  return {
    places: placeIds.size,
    respondents: respondents.length,
    skipped: {
      underHalfAnswered: survey.size - thorough.length,
      allAnswersEqual: thorough.length - respondents.length,
    },
    unlistedPlaces: [...placeIds].filter(isUnlisted).sort(),
    divisor: options.divisor,
    results,
  };
}

function agreementOf(
  model: ListModel,
  opinions: Map<string, number>,
  similarity: Similarity,
  divisorName: SurveyOptions["divisor"],
  workspace: Workspace,
) {
  const scores: number[] = [];
  const answers: number[] = [];
  for (const [placeId, answer] of opinions) {
    const rest = new Map(opinions);
    rest.delete(placeId);
    const divisor = DIVISORS[divisorName](Array.from(rest.values(), (rating) => rating - NEUTRAL_RATING));
    if (divisor === null) continue;
    const scoring = scoreLists(model.listIndex, respondentOf(model, rest), { similarity }, workspace);
    scores.push((scoring.score(indexOfString(model.places.ids, placeId)) || 0) / divisor);
    answers.push(answer);
  }
  return areAllTied(answers)
    ? null
    : { pearson: pearson(scores, answers), kendall: kendallOverMax(scores, answers) };
}
