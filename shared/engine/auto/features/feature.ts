import type { Candidates } from "../candidates/candidates.ts";
import type { PredictionTask } from "../candidates/sources.ts";
import type { Request } from "../request.ts";

/** The places that the ranker is about to score: all the top candidates or, in training, a sample of them. */
export interface FeatureBatch {
  request: Request;
  candidates: Candidates;
  /** Slots. */
  topSlots: Uint32Array;
  /** The place in each row. */
  places: Uint32Array;
  /** By place, its row plus 1; 0 for one that is not in the batch. */
  rows: Uint16Array;
}

/** The network gets a value as it is, or the logarithm of the value plus this number. */
export type Scale = "linear" | number;

/** Features that one pass computes together. */
export interface FeatureGroup<Name extends string = string> {
  /** The one task that has them; both, if left out. */
  task?: PredictionTask;
  /** It is costly, so a ranker has it only where `isGraphWorthwhile`. */
  needsGraph?: boolean;
  features: Record<Name, Scale>;
  /** Writes each feature's value for each row of the batch. The columns start as zeros. */
  write(batch: FeatureBatch, columns: Record<Name, Float32Array>): void;
}

export const featureGroup = <Name extends string>(group: FeatureGroup<Name>): FeatureGroup<Name> => group;

/** Features of the request alone, and so the same in every row. */
export function requestFeatures<Name extends string>(
  task: PredictionTask | undefined,
  features: Record<Name, (request: Request) => number>,
): FeatureGroup<Name> {
  const names = Object.keys(features) as Name[];
  return {
    task,
    features: Object.fromEntries(names.map((name) => [name, "linear"])) as Record<Name, Scale>,
    write({ request, places }, columns) {
      for (const name of names) columns[name].fill(features[name](request), 0, places.length);
    },
  };
}
