import type { StrategyName } from "../../engine/methods/neighbours/options.ts";
import type { JudgedResult } from "../judged.ts";
import type { ListsResult } from "../lists.ts";
import { type NeighboursResult, type NeighboursRow, variantName } from "../neighbours.ts";
import type { NextResult } from "../next.ts";
import { type RankingResult, type RankingRow, rowName } from "../ranking.ts";
import type { SurveyResult } from "../survey.ts";
import { barChart, boxChart, type LineAxis, lineChart } from "./charts.ts";
import {
  fixed,
  judgedSpreads,
  listRows,
  NEXT_TITLES,
  type Spread,
  surveySpreads,
  whole,
} from "./summaries.ts";

export interface Figure {
  title: string;
  caption: string;
  /** Markup, shown side by side. */
  charts: string[];
}

export function rankingFigures({ results, tradeOff }: RankingResult): Figure[] {
  const chart = (key: "recall" | "ndcg", axis: string): string => {
    const bars = results.map((row) => ({
      name: rowName(row),
      value: row[key],
      error: row[`${key}Error`],
      label: fixed(row[key]),
      isBaseline: row.method === "popular",
    }));
    return barChart(bars, axis, 2);
  };
  return [
    {
      title: "Accuracy by method",
      caption:
        "Recall is the share of a user's held-out places that are in their top 20; NDCG also rewards finding them early. " +
        "Whiskers are one standard error. Grey is the baseline.",
      charts: [chart("recall", "Recall@20"), chart("ndcg", "NDCG@20")],
    },
    ...noveltyFigures([...results, ...tradeOff]),
  ];
}

function noveltyFigures(rows: RankingRow[]): Figure[] {
  const swept = rows.flatMap((row) => (row.novelty === undefined ? [] : { ...row, novelty: row.novelty }));
  if (swept.length < 2) return [];
  const chart = (
    label: string,
    lines: Record<string, (row: RankingRow) => number | undefined>,
    reference?: number,
  ) => {
    const points = Object.entries(lines).flatMap(([name, read]) =>
      swept
        .toSorted((a, b) => a.novelty - b.novelty)
        .map((row) => ({ name, x: row.novelty, value: read(row) ?? null })),
    );
    const highest = Math.max(LEAST_SPAN, reference ?? 0, ...points.map(({ value }) => value ?? 0));
    return lineChart(points, { label, domain: [0, highest], reference }, 2, "novelty");
  };
  const accuracy = chart(
    "NDCG@20",
    {
      "all places": (row) => row.ndcg,
      "no errands": (row) => row.nonErrands?.ndcg,
      "nor best known": (row) => row.discoveries?.ndcg,
    },
    rows.find((row) => row.withoutErrands)?.nonErrands?.ndcg,
  );
  const shares = chart("%", {
    "best known": (row) => 100 * row.bestKnownShare,
    errands: (row) => 100 * row.errandShare,
    coverage: (row) => 100 * row.coverage,
  });
  const caption =
    "On the left, accuracy on three sets of held-out places; a dashed line is popularity with errands removed, on the second. " +
    "On the right, what the answers hold, and how much of the city they cover.";
  return [{ title: "Accuracy against novelty", caption, charts: [accuracy, shares] }];
}

export function nextFigures(result: NextResult): Figure[] {
  return (["newPlaces", "anyPlace", "anyPlaceInTrip"] as const).flatMap((protocol) => {
    const bars = result[protocol]?.results.map((row) => {
      const value = "hit10" in row ? row.hit10 : row.acc1;
      return { name: row.method, value, label: fixed(value), isBaseline: row.method !== "auto" };
    });
    const charts = bars && [barChart(bars, protocol === "newPlaces" ? "Hit@10" : "Acc@1")];
    return charts ? { title: NEXT_TITLES[protocol], caption: "Grey bars are the baselines.", charts } : [];
  });
}

export function listsFigures(result: ListsResult): Figure[] {
  const bars = listRows(result).map((row) => ({ ...row, label: fixed(row.value) }));
  return [
    {
      title: "MRR by measure, against the baselines",
      caption:
        "An MRR of 1 means that the hidden place always came first. Whiskers are the standard deviation over lists. " +
        "The grey baselines ignore the rest of the list.",
      charts: [barChart(bars, "mean reciprocal rank")],
    },
  ];
}

const BOX_CAPTION =
  "Each box spans the middle half of the respondents, with a line at the median and a diamond at the mean. Circles are outliers.";

const boxCharts = (spreads: Spread[]): string[] =>
  spreads.map(({ title, rows }) =>
    boxChart(
      rows.flatMap(({ name, distribution }) => (distribution ? [{ name, ...distribution }] : [])),
      title,
    ),
  );

export const surveyFigures = (result: SurveyResult): Figure[] => [
  { title: "Agreement by measure", caption: BOX_CAPTION, charts: boxCharts(surveySpreads(result)) },
];

export const judgedFigures = (result: JudgedResult): Figure[] => [
  { title: "Judgements by measure", caption: BOX_CAPTION, charts: boxCharts(judgedSpreads(result)) },
];

/** The paper's three panels: friendships, co-visits, and the rest. */
const PANELS: Partial<Record<StrategyName, number>> = { friends: 0, fbcf: 0, covisits: 1 };
const panelOf = (strategy: StrategyName): number => PANELS[strategy] ?? 2;

/** The least range of an axis, so that nearly equal values don't look far apart. */
const LEAST_SPAN = 0.05;

function linesAgainstK(
  rows: NeighboursRow[],
  read: (row: NeighboursRow) => number | null,
  axis: Omit<LineAxis, "domain">,
): string[] {
  const values = [...rows.map(read), axis.reference ?? null].filter((value) => value !== null);
  if (values.length === 0) return [];
  const lowest = Math.min(...values);
  const domain: LineAxis["domain"] = [lowest, Math.max(lowest + LEAST_SPAN, ...values)];
  const panels = [
    ...new Set(rows.filter((row) => row.strategy !== "all").map((row) => panelOf(row.strategy))),
  ];
  return (panels.length > 0 ? panels : [0]).map((panel, _, { length }) => {
    const shown = rows.filter((row) => row.strategy === "all" || panelOf(row.strategy) === panel);
    const points = shown.map((row) => ({ name: variantName(row), x: row.k, value: read(row) }));
    return lineChart(points, { ...axis, domain }, length, "k");
  });
}

/** Below this, chance swings a point far enough to flatten every other line. */
const FEWEST_PAIRS = 30;
const TOO_FEW = `A point that would rest on fewer than ${FEWEST_PAIRS} pairs is left out.`;

export function neighboursFigures({ results, pairs, userMeanMae }: NeighboursResult): Figure[] {
  const compared = results
    .filter(({ k }) => k === results[0].k)
    .map((row) => ({
      name: variantName(row),
      value: row.compared,
      label: whole(row.compared),
      isBaseline: row.strategy === "all",
    }))
    .sort((a, b) => b.value - a.value);
  const figures = [
    {
      title: "Error against k",
      caption:
        "Each strategy's error on the pairs that it covers; lower is better. The dashed line is each user's own mean, on all pairs. " +
        TOO_FEW,
      charts: linesAgainstK(
        results,
        ({ mae, coverage }) => (Math.round(coverage * pairs) < FEWEST_PAIRS ? null : mae),
        { label: "MAE", reference: userMeanMae },
      ),
    },
    {
      title: "Like for like",
      caption:
        "How far the error is below that of all users as candidates, on the pairs that both cover; higher is better. " +
        TOO_FEW,
      charts: linesAgainstK(
        results,
        ({ shared }) => (shared.pairs < FEWEST_PAIRS ? null : shared.percentBelowAll),
        { label: "% below all" },
      ),
    },
    {
      title: "Coverage against k",
      caption: "The share of held-out pairs that got a prediction; higher is better.",
      charts: linesAgainstK(results, (row) => 100 * row.coverage, { label: "% of pairs" }),
    },
    {
      title: "Users compared",
      caption: "The candidates from which a strategy chooses a user's neighbours, on average.",
      charts: [barChart(compared, "candidates per user")],
    },
  ];
  return figures.filter(({ charts }) => charts.length > 0);
}
