// What a query may ask of `lists` and `neighbours`. Each method has a table with a row for every name here.
import type { PreferenceSource } from "../model/neighbour-index.ts";

export type Similarity =
  | "intersection"
  | "jaccard"
  | "dice"
  | "cosine"
  | "overlap"
  | "kulczynski"
  | "phi"
  | "mi"
  | "pmi"
  | "adamic-adar"
  | "simrank-0.6"
  | "simrank-0.8";

export type StrategyName = "all" | "friends" | "covisits" | "residence" | "area" | "fbcf";

export interface NeighbourOptions {
  strategy?: StrategyName;
  /** Steps from 1 to 5 for `friends` and `covisits`; a level of home for `residence`. */
  level?: number | string | null;
  k?: number;
  preferences?: PreferenceSource;
}
