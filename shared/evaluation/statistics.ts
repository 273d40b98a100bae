export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Null, which JSON can carry, where there is nothing to divide by. */
export const ratio = (total: number, count: number): number | null => (count === 0 ? null : total / count);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The population standard deviation: it divides by n, not n − 1. */
export function standardDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

export interface Distribution {
  count: number;
  mean: number;
  min: number;
  q1: number;
  median: number;
  q3: number;
  max: number;
  /** Ascending, so that their order doesn't tell whose they are. */
  values: number[];
}

/** Of the values that are not null; null if there are none. Quartiles interpolate linearly between ranks. */
export function distributionOf(given: readonly (number | null)[]): Distribution | null {
  const values = given.filter((value) => value !== null).sort((a, b) => a - b);
  if (values.length === 0) return null;
  const [min, q1, median, q3, max] = [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const rank = share * (values.length - 1);
    const below = values[Math.floor(rank)];
    return below + (values[Math.ceil(rank)] - below) * (rank % 1);
  });
  return { count: values.length, mean: mean(values), min, q1, median, q3, max, values };
}

/** Scores this close differ only by the order in which floats were added. */
export const areTied = (a: number, b: number): boolean =>
  a === b || Math.abs(a - b) <= 1e-6 * Math.min(Math.abs(a), Math.abs(b));

export const areAllTied = (values: readonly number[]): boolean =>
  values.every((value) => areTied(value, values[0]));

/** 0 where either side is constant, and so tells nothing of the other. */
export function pearson(xs: readonly number[], ys: readonly number[]): number {
  if (areAllTied(xs) || areAllTied(ys)) return 0;
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const covariance = mean(xs.map((x, i) => (x - meanX) * (ys[i] - meanY)));
  return covariance / (standardDeviation(xs) * standardDeviation(ys));
}

/**
 * Kendall's τ-b over the most that untied scores could reach against these answers (equation 2 of the
 * lists paper). 0 where either side is constant.
 */
export function kendallOverMax(scores: readonly number[], answers: readonly number[]): number {
  const order = (a: number, b: number): number => (areTied(a, b) ? 0 : Math.sign(a - b));
  let pairs = 0;
  let untiedScores = 0;
  let untiedAnswers = 0;
  let agreement = 0;
  for (let i = 0; i < scores.length; i++) {
    for (let j = 0; j < i; j++) {
      const byScore = order(scores[i], scores[j]);
      const byAnswer = order(answers[i], answers[j]);
      pairs++;
      untiedScores += Math.abs(byScore);
      untiedAnswers += Math.abs(byAnswer);
      agreement += byScore * byAnswer;
    }
  }
  if (untiedScores === 0 || untiedAnswers === 0) return 0;
  const tauB = agreement / Math.sqrt(untiedScores * untiedAnswers);
  return tauB / Math.sqrt(untiedAnswers / pairs);
}

export const discountedGain = (gains: readonly number[]): number =>
  sum(gains.map((gain, position) => gain / Math.log2(position + 2)));
