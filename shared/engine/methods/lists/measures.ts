/**
 * The similarity measures of Stamatelatos et al. 2021, "Point-of-interest lists and their potential in
 * recommendation systems". All are chosen per request; none needs a rebuild.
 */
import type { Similarity } from "../../pipeline/method-options.ts";

/** `n` lists hold both places, `a` the first and `b` the second, of `total` lists. `a` and `b` are above 0. */
export type CountFormula = (n: number, a: number, b: number, total: number) => number;

export type Measure =
  | {
      kind: "counts";
      similarity: CountFormula;
      /** Whether it is non-zero for places that share no list. */
      relatesAll?: boolean;
      /** Where the measure is n × factor(a) × factor(b), which scores several times faster. */
      factor?(degree: number): number;
    }
  | { kind: "weighted"; listWeight(size: number): number }
  | {
      kind: "simrank";
      decay: number;
      /** An even number of walk steps, after which the rest of the series is taken as geometric. */
      steps: number;
    };

/** 0/0 is 0. */
const ratio = (top: number, bottom: number): number => (bottom > 0 ? top / bottom : 0);

/** One cell's share of the mutual information of a 2×2 table, in bits. */
const information = (cell: number, row: number, column: number, total: number): number =>
  cell > 0 && row > 0 && column > 0 ? (cell / total) * Math.log2((cell * total) / (row * column)) : 0;

export const MEASURES: Record<Similarity, Measure> = {
  intersection: { kind: "counts", similarity: (n) => n, factor: () => 1 },
  jaccard: { kind: "counts", similarity: (n, a, b) => n / (a + b - n) },
  dice: { kind: "counts", similarity: (n, a, b) => (2 * n) / (a + b) },
  cosine: { kind: "counts", similarity: (n, a, b) => n / Math.sqrt(a * b), factor: (a) => 1 / Math.sqrt(a) },
  overlap: { kind: "counts", similarity: (n, a, b) => n / Math.min(a, b) },
  kulczynski: { kind: "counts", similarity: (n, a, b) => (n / a + n / b) / 2 },
  phi: {
    kind: "counts",
    relatesAll: true,
    similarity: (n, a, b, total) => ratio(total * n - a * b, Math.sqrt(a * b * (total - a) * (total - b))),
  },
  mi: {
    kind: "counts",
    relatesAll: true,
    similarity: (n, a, b, total) =>
      information(n, a, b, total) +
      information(a - n, a, total - b, total) +
      information(b - n, total - a, b, total) +
      information(total - a - b + n, total - a, total - b, total),
  },
  pmi: { kind: "counts", similarity: (n, a, b, total) => Math.max(0, Math.log2((total * n) / (a * b))) },
  // A list of one place links no two places, and its 1 / ln 1 would be infinite.
  "adamic-adar": { kind: "weighted", listWeight: (size) => ratio(1, Math.log(size)) },
  "simrank-0.6": { kind: "simrank", decay: 0.6, steps: 14 },
  "simrank-0.8": { kind: "simrank", decay: 0.8, steps: 30 },
};

export const SIMILARITY_NAMES = Object.keys(MEASURES) as [Similarity, ...Similarity[]];
export const DEFAULT_SIMILARITY: Similarity = "cosine";

export type MeasureOf<Kind extends Measure["kind"]> = Extract<Measure, { kind: Kind }>;
