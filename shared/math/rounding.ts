const DIGITS = 12;
/** A sum this small is what is left of terms that cancel. */
const RESIDUE = 1e-14;
const POWERS_OF_TEN = Float64Array.from({ length: 32 }, (_, power) => Number(`1e${power}`));

/** Rounds to 12 significant digits, so that sums which are equal on paper tie, in whatever order they were added. */
export function withoutNoise(sum: number): number {
  const size = Math.abs(sum);
  if (size < RESIDUE) return 0;
  let decimals = DIGITS - 4;
  while (size * POWERS_OF_TEN[decimals] < POWERS_OF_TEN[DIGITS - 1]) decimals++;
  return Math.round(sum * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
}

/** A safe lower bound: a sum below it is still below `value` after `withoutNoise`. */
export const lessNoise = (value: number): number => value - Math.abs(value) * 1e-11 - RESIDUE;
