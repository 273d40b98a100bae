import { stringAt } from "../engine/dataset/strings.ts";
import { scoreLists } from "../engine/methods/lists/score.ts";
import type { Similarity } from "../engine/pipeline/method-options.ts";
import { rankPlaces } from "../engine/pipeline/rank.ts";
import { visibilityOf } from "../engine/pipeline/visibility.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { createWorkspace } from "../math/workspace.ts";
import { EvaluationError, eachWithProgress, type OnProgress } from "./run.ts";
import { type Distribution, discountedGain, distributionOf, ratio } from "./statistics.ts";
import { type Answers, type ListModel, opinionsIn, respondentOf } from "./survey.ts";

const TOP = 5;
const LOWEST_RELEVANT = 4;

/** Respondent → measure → the ids of its best places for them, best first. */
type Suggestions = Map<string, Map<Similarity, string[]>>;

export interface JudgedResult {
  respondents: number;
  /** Respondents of the survey who gave no opinion on any of their suggestions. */
  notReturned: number;
  /** Suggestions that have no row in a returned questionnaire. They count as "no opinion". */
  missingRows: number;
  /** Opinions in the questionnaire on places that were not suggested to that respondent. They are not used. */
  strayRows: number;
  /** Over respondents. */
  results: {
    similarity: Similarity;
    precision: Distribution | null;
    ndcg: Distribution | null;
    mrr: Distribution | null;
  }[];
}

/** Every measure's top 5 open places for each respondent, with their survey answers as the profile. */
export function suggestionsFor(
  model: ListModel,
  survey: Answers,
  similarities: readonly Similarity[],
  onProgress: OnProgress,
): Suggestions {
  const suggestions: Suggestions = new Map();
  const workspace = createWorkspace();
  for (const [respondent, answers] of eachWithProgress([...survey], "suggestions", onProgress)) {
    const opinions = opinionsIn(answers);
    if (opinions.size === 0) continue;
    const history = respondentOf(model, opinions);
    const isVisible = visibilityOf(model.places, {});
    const allows = (place: number) => isVisible(place) && !opinions.has(stringAt(model.places.ids, place));
    const eligibility = { allows, within: null };
    const bestBy = (similarity: Similarity): string[] => {
      const scoring = scoreLists(model.listIndex, history, { similarity }, workspace);
      // A place that came by popularity would say nothing of the measure.
      const scored = rankPlaces(model, scoring, eligibility, TOP).filter(
        (place) => !Number.isNaN(scoring.score(place)),
      );
      return scored.map((place) => stringAt(model.places.ids, place));
    };
    suggestions.set(respondent, new Map(similarities.map((similarity) => [similarity, bestBy(similarity)])));
  }
  if (suggestions.size === 0) throw new EvaluationError("Nobody in the survey gave an opinion.");
  return suggestions;
}

const pooled = (byMeasure: Map<Similarity, string[]>): string[] => [
  ...new Set([...byMeasure.values()].flat()),
];

/** Each respondent's suggestions, pooled and shuffled, so that their order hints at no rank or measure. */
export function questionsFor(
  suggestions: Suggestions,
  seed: number,
): { respondent: string; placeId: string }[] {
  const random = seededRandom(seed);
  return [...suggestions].flatMap(([respondent, byMeasure]) =>
    shuffle(pooled(byMeasure), random).map((placeId) => ({ respondent, placeId })),
  );
}

/** Section 5.2 of the lists paper, after the TREC 2016 Contextual Suggestion Track. */
export function evaluateJudged(suggestions: Suggestions, questionnaire: Answers): JudgedResult {
  const returned = [...suggestions]
    .map(([respondent, byMeasure]) => ({
      byMeasure,
      answers: questionnaire.get(respondent) ?? new Map<string, null>(),
    }))
    .filter(({ byMeasure, answers }) => pooled(byMeasure).some((placeId) => answers.get(placeId)));
  if (returned.length === 0) {
    throw new EvaluationError(
      "The questionnaire holds no opinion on any suggested place: fill in its rating column.",
    );
  }
  const results = Array.from(returned[0].byMeasure.keys(), (similarity) => {
    const judgements = returned.map(({ byMeasure, answers }) =>
      judge((byMeasure.get(similarity) ?? []).map((placeId) => answers.get(placeId) ?? null)),
    );
    return {
      similarity,
      precision: distributionOf(judgements.map(({ precision }) => precision)),
      ndcg: distributionOf(judgements.map(({ ndcg }) => ndcg)),
      mrr: distributionOf(judgements.map(({ reciprocalRank }) => reciprocalRank)),
    };
  });
  const missing = returned.flatMap(({ byMeasure, answers }) =>
    pooled(byMeasure).filter((id) => !answers.has(id)),
  );
  const stray = [...questionnaire].flatMap(([respondent, answers]) => {
    const asked = pooled(suggestions.get(respondent) ?? new Map());
    return [...opinionsIn(answers).keys()].filter((id) => !asked.includes(id));
  });
  return {
    respondents: returned.length,
    notReturned: suggestions.size - returned.length,
    missingRows: missing.length,
    strayRows: stray.length,
    results,
  };
}

/** One ranking's figures, from the answers in its order. A figure is null where "no opinion" leaves it unknown. */
function judge(answers: readonly (number | null)[]) {
  const isRelevant = (answer: number | null): boolean => answer !== null && answer >= LOWEST_RELEVANT;
  const gains = answers.filter((answer) => answer !== null);
  const rank = answers.findIndex(isRelevant) + 1;
  const isRankUnknown = gains.length === 0 || answers.slice(0, rank).includes(null);
  return {
    precision: ratio(gains.filter(isRelevant).length, gains.length),
    ndcg: ratio(discountedGain(gains), discountedGain(gains.toSorted((a, b) => b - a))),
    reciprocalRank: isRankUnknown ? null : (ratio(1, rank) ?? 0),
  };
}
