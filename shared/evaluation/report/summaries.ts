import { groupBy } from "../../domain/collections.ts";
import type { JudgedResult } from "../judged.ts";
import { BASELINES, type ListsResult } from "../lists.ts";
import { type NeighboursResult, type NeighboursRow, variantName } from "../neighbours.ts";
import type { NextResult } from "../next.ts";
import { type RankingResult, rowName } from "../ranking.ts";
import type { SightsResult } from "../sights.ts";
import type { Distribution } from "../statistics.ts";
import type { SurveyResult } from "../survey.ts";

/** A result in words and tables, for the terminal and the report alike. */
export interface ResultSummary {
  title: string;
  lead: string;
  /** The first column names the row; the others hold figures. */
  tables: { title: string; head: string[]; rows: string[][] }[];
  notes: string[];
}

const NO_VALUE = "–";

export const fixed = (value: number | null | undefined, digits = 3): string =>
  value?.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  }) ?? NO_VALUE;
export const whole = (value: number): string => Math.round(value).toLocaleString("en");
const percent = (value: number | null): string => (value === null ? NO_VALUE : `${fixed(value, 1)}%`);
const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
/** As in "Skipped for this: 2 respondents.", and nothing for a count of 0. */
const countNote = (text: string, count: number, noun: string, advice = ""): string[] =>
  count > 0 ? [`${text}: ${counted(count, noun)}. ${advice}`.trim()] : [];
const alreadySeenNote = (pairs: number) =>
  countNote("Left out, being in the training part too", pairs, "test pair");

const share = (value: number): string => percent(100 * value);

export function rankingSummary({ users, pairsAlreadySeen, results, tradeOff }: RankingResult): ResultSummary {
  const rows = [...results, ...tradeOff];
  return {
    title: "Ranking held-out places",
    lead: `How well the top 20 finds the held-out places of ${counted(users, "user")}. Higher is better.`,
    tables: [
      {
        title: "Means over users, ± one standard error",
        head: ["method", "Recall@20", "NDCG@20"],
        rows: rows.map((row) => [
          rowName(row),
          `${fixed(row.recall, 4)} ± ${fixed(row.recallError, 4)}`,
          `${fixed(row.ndcg, 4)} ± ${fixed(row.ndcgError, 4)}`,
        ]),
      },
      {
        title: "What a traveller would notice",
        head: ["method", "errands", "best known", "coverage", "NDCG, no errands", "NDCG, neither"],
        rows: rows.map((row) => [
          rowName(row),
          ...[row.errandShare, row.bestKnownShare, row.coverage].map(share),
          ...[row.nonErrands, row.discoveries].map((accuracy) => fixed(accuracy?.ndcg, 4)),
        ]),
      },
    ],
    notes: [
      "The best known are the 1% most visited places. Coverage is the share of places that were in any answer. " +
        "The last two columns count only the held-out places that are no errands, and that are not best known either.",
      ...alreadySeenNote(pairsAlreadySeen),
    ],
  };
}

export const NEXT_TITLES = {
  newPlaces: "A new place, within 6 hours of the last",
  anyPlace: "Any place, with live profiles",
  anyPlaceInTrip: "Any place, with the training visits and the current trip",
};

export function nextSummary(result: NextResult): ResultSummary {
  const table = (key: keyof typeof NEXT_TITLES, head: string[]) => {
    const protocol = result[key];
    if (!protocol) return [];
    const rows = protocol.results.map(({ method, ...figures }) => [
      method,
      ...Object.values(figures).map((value) => fixed(value)),
    ]);
    return [
      { title: `${NEXT_TITLES[key]}: ${counted(protocol.visits, "visit")}`, head: ["method", ...head], rows },
    ];
  };
  const accuracies = ["Acc@1", "Acc@5", "Acc@10", "MRR"];
  return {
    title: "Predicting the next place",
    lead: `How high the place that a user went to next was ranked, with auto at novelty ${result.novelty}. Higher is better.`,
    tables: [
      ...table("newPlaces", ["Hit@10", "NDCG@20"]),
      ...table("anyPlace", accuracies),
      ...table("anyPlaceInTrip", accuracies),
    ],
    notes: [],
  };
}

/** Best first. `value` is the mean, and `error` the standard deviation. */
export function listRows({ mrr, standardDeviation }: ListsResult) {
  const deviations = new Map(Object.entries(standardDeviation));
  return Object.entries(mrr)
    .map(([ranker, value]) => {
      const isBaseline = BASELINES.some((baseline) => baseline === ranker);
      const name = isBaseline ? `${ranker} (baseline)` : ranker;
      return { name, isBaseline, value, error: deviations.get(ranker) ?? 0 };
    })
    .sort((a, b) => b.value - a.value);
}

export function listsSummary(result: ListsResult): ResultSummary {
  const rows = listRows(result).map(({ name, value, error }) => [name, fixed(value), fixed(error)]);
  const folds = result.simRankFolds ?? 0;
  return {
    title: "Completing held-out lists",
    lead: `How high each measure ranks a place hidden from its list, over ${counted(result.profiles, "list")}. Higher is better.`,
    tables: [{ title: "Mean reciprocal rank", head: ["measure", "MRR", "standard deviation"], rows }],
    notes:
      folds > 0 ? [`SimRank was rebuilt for ${counted(folds, "fold")}, each without that fold's lists.`] : [],
  };
}

/** One figure's spread over respondents, for each measure: a table of quartiles, or a box plot. */
export interface Spread {
  title: string;
  rows: { name: string; distribution: Distribution | null }[];
}

/** Sorts a measure that has no figure last, since no correlation is below -1. */
const NO_FIGURE = -2;

/** Measures keep one order throughout, best first by the first figure. */
function spreadsOf<Key extends string>(
  results: ({ similarity: string } & Record<NoInfer<Key>, Distribution | null>)[],
  titles: Record<Key, string>,
  orderBy: "median" | "mean",
): Spread[] {
  const keys = Object.keys(titles) as Key[];
  const [first] = keys;
  const rankOf = (distribution: Distribution | null): number => distribution?.[orderBy] ?? NO_FIGURE;
  const ordered = results.toSorted((a, b) => rankOf(b[first]) - rankOf(a[first]));
  return keys.map((key) => ({
    title: titles[key],
    rows: ordered.map((row) => ({ name: row.similarity, distribution: row[key] })),
  }));
}

/** Ordered as in Figure 8 of the lists paper. */
export const surveySpreads = ({ results }: SurveyResult): Spread[] =>
  spreadsOf(results, { pearson: "Pearson's r", kendall: "Kendall's τ-b over τ-max" }, "median");

/** Ordered as in its Figure 10. */
export const judgedSpreads = ({ results }: JudgedResult): Spread[] =>
  spreadsOf(
    results,
    { precision: "P@5", ndcg: "NDCG@5", mrr: "Reciprocal rank (its mean is the MRR)" },
    "mean",
  );

function quartileTable({ title, rows }: Spread): ResultSummary["tables"][number] {
  const figures = ["mean", "min", "q1", "median", "q3", "max"] as const;
  return {
    title,
    head: ["measure", "respondents", ...figures],
    rows: rows.map(({ name, distribution }) => [
      name,
      whole(distribution?.count ?? 0),
      ...figures.map((figure) => fixed(distribution?.[figure])),
    ]),
  };
}

export function surveySummary(result: SurveyResult): ResultSummary {
  const { places, respondents, skipped, unlistedPlaces, divisor } = result;
  return {
    title: "Predicting survey answers",
    lead: `How well scores agree with the answers of ${counted(respondents, "respondent")} on ${counted(places, "place")}. Higher is better; 0 is no agreement.`,
    tables: surveySpreads(result).map(quartileTable),
    notes: [
      `Scores are divided by the sum of the remaining preferences${divisor === "absolute" ? "' absolute values" : ", as in the paper"}.`,
      ...countNote("Skipped for answering under half", skipped.underHalfAnswered, "respondent"),
      ...countNote("Skipped for giving one answer throughout", skipped.allAnswersEqual, "respondent"),
      ...(unlistedPlaces.length > 0
        ? [`In no list, and so always scored 0: ${unlistedPlaces.join(", ")}.`]
        : []),
    ],
  };
}

export function judgedSummary(result: JudgedResult): ResultSummary {
  const { respondents, notReturned, missingRows, strayRows } = result;
  return {
    title: "Recommendations as people judged them",
    lead: `What ${counted(respondents, "respondent")} made of each measure's top 5 for them. Higher is better.`,
    tables: judgedSpreads(result).map(quartileTable),
    notes: [
      ...countNote("Skipped for giving no opinion in the questionnaire", notReturned, "respondent"),
      ...countNote(
        'Missing from the questionnaire, and taken as "no opinion"',
        missingRows,
        "suggestion",
        "If no rows were deleted, then the city, the survey or the measures have changed since it was written.",
      ),
      ...countNote(
        "Not used, since none of these measures suggests that place to that respondent",
        strayRows,
        "answer",
        "A spreadsheet may have changed an id, such as 007 to 7.",
      ),
    ],
  };
}

/** The values of k in Table 2 of the neighbour-selection paper. */
const TABLED_SIZES = [10, 50, 300];

/** The columns of a strategy's row, by their headings. */
const STRATEGY_COLUMNS: Record<string, (row: NeighboursRow) => string> = {
  strategy: variantName,
  MAE: (row) => fixed(row.mae),
  "own mean's MAE": (row) => fixed(row.userMeanMae),
  coverage: (row) => share(row.coverage),
  compared: (row) => whole(row.compared),
  "below all": (row) => percent(row.percentBelowAll),
  "on shared pairs": (row) => percent(row.shared.percentBelowAll),
  shared: (row) => whole(row.shared.pairs),
};

export function neighboursSummary(result: NeighboursResult): ResultSummary {
  const { preferences, pairs, users, pairsAlreadySeen, userMeanMae, results, skipped } = result;
  const byK = groupBy(results, ({ k }) => k);
  const sizes = [...byK.keys()];
  const isAbridged = sizes.length > TABLED_SIZES.length && TABLED_SIZES.every((k) => sizes.includes(k));
  const tables = (isAbridged ? TABLED_SIZES : sizes).map((k) => ({
    title: `k = ${k}`,
    head: Object.keys(STRATEGY_COLUMNS),
    rows: (byK.get(k) ?? []).map((row) => Object.values(STRATEGY_COLUMNS).map((cellOf) => cellOf(row))),
  }));
  const byReason = groupBy(skipped, ({ reason }) => reason);
  return {
    title: `Predicting ${preferences} from neighbours`,
    lead:
      `Mean absolute error (MAE) on ${counted(pairs, "held-out pair")} of ${counted(users, "user")}. Lower is better. ` +
      `Predicting each user's own mean gives ${fixed(userMeanMae)}.`,
    tables,
    notes: [
      "Both MAEs in a row are over the pairs that its strategy covers.",
      '"Below all" is how far the MAE is below that of the strategy all; "on shared pairs", the same on the pairs that both cover, which "shared" counts.',
      ...alreadySeenNote(pairsAlreadySeen),
      ...(isAbridged ? ["The JSON and the report's figures hold every k."] : []),
      ...[...byReason].map(([reason, all]) => `Not run: ${all.map(variantName).join(", ")}. ${reason}`),
    ],
  };
}

export function sightsSummary({ found, possible, answer }: SightsResult): ResultSummary {
  const rows = answer.map(({ placeId, name, kind, sight }) => [
    name ?? placeId,
    kind ?? NO_VALUE,
    sight ? "yes" : "no",
  ]);
  return {
    title: "Sights for a newcomer",
    lead: `The top 20 holds ${found} of a possible ${counted(possible, "sight")} from the guide.`,
    tables: [{ title: "The answer with no profile", head: ["place", "kind", "in the guide"], rows }],
    notes: [],
  };
}
