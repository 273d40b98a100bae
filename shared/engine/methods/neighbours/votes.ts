import {
  type Accumulator,
  addToCell,
  clearAccumulator,
  createAccumulator,
} from "../../../math/accumulator.ts";
import { scratchPer } from "../../../math/workspace.ts";
import { placeCount } from "../../dataset/city.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import type { Neighbour } from "./neighbourhood.ts";
import {
  HIGHEST_PREFERENCE,
  LOWEST_PREFERENCE,
  preferenceAt,
  preferenceColumn,
  totalsOf,
} from "./preferences.ts";
import type { Comparison } from "./weights.ts";

/** What the neighbours added so far say of each place. It lasts until the workspace's next `startVotes`. */
export interface Votes {
  add(neighbours: readonly Neighbour[]): void;
  /** From 1 to 5; NaN where no neighbour has a value for the place. */
  prediction(place: number): number;
  /** How many neighbours have a value for each place. */
  voters: Accumulator;
  /** The sum of those neighbours' weights. */
  weights: Float64Array;
}

const scratchOf = scratchPer((model: NeighbourModel) => ({
  voters: createAccumulator(placeCount(model)),
  weights: new Float64Array(placeCount(model)),
  deviations: new Float64Array(placeCount(model)),
}));

/** Equations 1 and 2 of the neighbour-selection paper, divided by the summed weight and kept to the scale. */
export function startVotes({ model, history, source, totals, workspace }: Comparison): Votes {
  const { voters, weights, deviations } = scratchOf(workspace, model);
  for (let i = 0; i < voters.count; i++) {
    weights[voters.touched[i]] = 0;
    deviations[voters.touched[i]] = 0;
  }
  clearAccumulator(voters);

  const { offsets, columns } = model.activity;
  const theirs = preferenceColumn(model.activity, source);
  const own = totalsOf(preferenceColumn(history, source));
  return {
    voters,
    weights,
    add(neighbours) {
      // `fbcf` finds neighbours even for a user who has no mean to add their votes to.
      if (own.count === 0) return;
      for (const { user, weight } of neighbours) {
        for (let entry = offsets[user]; entry < offsets[user + 1]; entry++) {
          const preference = preferenceAt(theirs, entry);
          if (preference === 0) continue;
          const place = columns[entry];
          addToCell(voters, place, 1);
          weights[place] += weight;
          deviations[place] += weight * (preference - totals.means[user]);
        }
      }
    },
    prediction(place) {
      const unbounded = own.mean + deviations[place] / weights[place];
      // Rounded, so that predictions which are equal on paper tie, and the summed weight decides.
      const rounded = Math.round(unbounded * 1e12) / 1e12;
      return Math.min(Math.max(rounded, LOWEST_PREFERENCE), HIGHEST_PREFERENCE);
    },
  };
}
