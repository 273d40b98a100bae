import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Distribution } from "../statistics.ts";

const COLOURS = {
  measure: "#3b6fb6",
  pale: "#c9daf1",
  baseline: "#a3a9b3",
  ink: "#1d2330",
  accent: "#c2571a",
};

/** Told apart with any common colour blindness (Okabe and Ito's palette). */
const LINE_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];

const FULL_WIDTH = 960;
const ROW_HEIGHT = 26;
/** Generous, since the reader's system chooses the font. */
const CHARACTER_WIDTH = 7.5;

/** Markup that is safe to put in a page: the DOM escapes any text in it. */
function draw(options: Plot.PlotOptions): string {
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  return Plot.plot({ document, style: { fontSize: "13px", fontFamily: "inherit" }, ...options }).outerHTML;
}

const rowLayout = (rows: { name: string }[], columns: number, labelWidth = 0): Plot.PlotOptions => ({
  width: FULL_WIDTH / columns,
  height: ROW_HEIGHT * rows.length + 56,
  marginLeft: 16 + labelWidth + CHARACTER_WIDTH * Math.max(0, ...rows.map(({ name }) => name.length)),
  marginRight: 24,
  marginTop: 8,
  marginBottom: 44,
  y: {
    domain: rows.map(({ name }) => name),
    label: null,
    tickSize: 0,
    tickPadding: 9 + labelWidth,
    padding: 0.25,
  },
});

const valueAxis = (label: string, columns: number): Plot.ScaleOptions => ({
  label,
  labelAnchor: "center",
  labelArrow: false,
  grid: true,
  ticks: 8 / columns,
});

export interface Bar {
  name: string;
  value: number;
  label: string;
  isBaseline: boolean;
  /** Drawn to both sides of the value. */
  error?: number;
}

/** Values are printed in a column before the bars. At the end of a bar they would seem to label its error whisker. */
const LABEL_WIDTH = 54;

/** `columns` is how many charts share the page's width. */
export function barChart(bars: Bar[], axis: string, columns = 1): string {
  const start = ({ value, error = 0 }: Bar): number => Math.max(0, value - error);
  const end = ({ value, error = 0 }: Bar): number => value + error;
  const layout = rowLayout(bars, columns, LABEL_WIDTH);
  const whiskers = bars.filter(({ error }) => error);
  const colourOf = ({ isBaseline }: Bar): string => (isBaseline ? COLOURS.baseline : COLOURS.measure);
  return draw({
    ...layout,
    x: { ...valueAxis(axis, columns), domain: [0, Math.max(...bars.map(end)) || 1] },
    marks: [
      Plot.barX(bars, { y: "name", x: "value", fill: colourOf }),
      Plot.ruleY(whiskers, { y: "name", x1: start, x2: end, marker: "tick", strokeOpacity: 0.7 }),
      Plot.text(bars, { y: "name", x: 0, text: "label", textAnchor: "end", dx: -7, fontWeight: 600 }),
      Plot.ruleX([0]),
    ],
  });
}

export function boxChart(boxes: (Distribution & { name: string })[], axis: string): string {
  const values = boxes.flatMap(({ name, values }) => values.map((value) => ({ name, value })));
  // The axis always shows a perfect 1, which Kendall's ratio can pass where scores tie.
  const lowest = Math.min(0.9, ...boxes.map(({ min }) => min));
  const highest = Math.max(1, ...boxes.map(({ max }) => max));
  return draw({
    ...rowLayout(boxes, 2),
    x: { ...valueAxis(axis, 2), inset: 8, nice: true, domain: [lowest, highest] },
    marks: [
      Plot.ruleX(lowest < 0 ? [0] : [], { strokeDasharray: "5 4" }),
      Plot.boxX(values, { y: "name", x: "value", fill: COLOURS.pale, r: 2.5 }),
      Plot.dot(boxes, { y: "name", x: "mean", symbol: "diamond2", fill: COLOURS.accent, r: 4 }),
    ],
  });
}

export interface LinePoint {
  name: string;
  x: number;
  value: number | null;
}

export interface LineAxis {
  label: string;
  /** Shared by the charts of one figure, so that they compare. */
  domain: [number, number];
  /** A dashed line. */
  reference?: number | null;
}

/** The first name's line is the baseline. */
export function lineChart(
  points: LinePoint[],
  { label, domain, reference }: LineAxis,
  columns: number,
  against: "k" | "novelty",
): string {
  const names = [...new Set(points.map(({ name }) => name))];
  const sizes = [...new Set(points.map(({ x }) => x))];
  const ticks =
    sizes.length > 6
      ? [1, 3, 10, 30, 100, 300].filter((k) => k >= Math.min(...sizes) && k <= Math.max(...sizes))
      : sizes;
  const channels = { x: "x", y: "value", z: "name" };
  return draw({
    width: FULL_WIDTH / columns,
    height: 290,
    marginTop: 28,
    marginLeft: 44,
    marginBottom: 42,
    x:
      against === "k"
        ? {
            ...valueAxis("neighbours, k", columns),
            type: "log",
            grid: false,
            ticks,
            tickFormat: "d",
            inset: 6,
          }
        : { ...valueAxis(against, columns), grid: false, domain: [0, 1], inset: 6 },
    y: { label, labelArrow: false, domain, nice: true, grid: true, ticks: 6 },
    color: { domain: names, range: [COLOURS.ink, ...LINE_COLOURS], legend: true },
    marks: [
      Plot.ruleY([reference], { strokeDasharray: "5 4" }),
      Plot.line(points, { ...channels, stroke: "name", strokeWidth: 1.8 }),
      Plot.dot(points, { ...channels, fill: "name", r: sizes.length > 3 ? 2.2 : 3.5 }),
    ],
  });
}
