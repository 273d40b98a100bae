import type { NumberArray } from "../../../math/sparse.ts";
import type { Interactions } from "../../dataset/city.ts";
import type { PreferenceSource } from "../../model/neighbour-index.ts";

export const LOWEST_PREFERENCE = 1;
export const HIGHEST_PREFERENCE = 5;

interface PreferenceColumn {
  column(interactions: Interactions): NumberArray | null;
  /** What a city without such preferences lacks, and how to supply it. */
  missingData: string;
}

export const PREFERENCE_COLUMNS = {
  visits: { column: ({ visits }) => visits, missingData: "visits: supply visits.csv" },
  tips: {
    column: ({ tipLevels }) => tipLevels,
    missingData: "tips whose sentiment is known: supply tips.csv, in English or with a polarity column",
  },
  ratings: { column: ({ ratings }) => ratings, missingData: "users' ratings: supply ratings.csv" },
} satisfies Record<PreferenceSource, PreferenceColumn>;

const NO_VALUES = new Uint8Array(0);

/** One value per entry, to be read with `preferenceAt`; empty where there is no such column. */
export const preferenceColumn = (interactions: Interactions, source: PreferenceSource): NumberArray =>
  PREFERENCE_COLUMNS[source].column(interactions) ?? NO_VALUES;

/** From 1 to 5, or 0 for none. Only a count of visits can be above the cap. */
export const preferenceAt = (column: NumberArray, entry: number): number =>
  Math.min(column[entry], HIGHEST_PREFERENCE);

/** Of the entries `from` up to `to`. The mean of no preferences is 0. */
export function totalsOf(column: NumberArray, from = 0, to = column.length) {
  let count = 0;
  let sum = 0;
  let sumOfSquares = 0;
  for (let entry = from; entry < to; entry++) {
    const preference = preferenceAt(column, entry);
    if (preference > 0) count++;
    sum += preference;
    sumOfSquares += preference * preference;
  }
  return { count, mean: count > 0 ? sum / count : 0, sumOfSquares };
}
