import { rowCount } from "../../math/sparse.ts";
import { placeCount, userCount } from "../dataset/city.ts";
import type { TermIndex } from "../dataset/term-index.ts";
import type { Hours } from "../hours/hours.ts";
import type { PlaceZones } from "../time-zones/time-zones.ts";
import type { AutoIndex } from "./auto-index.ts";
import type { IndexedCity } from "./index-city.ts";
import type { ListIndex } from "./list-index.ts";
import type { NeighbourIndex } from "./neighbour-index.ts";
import type { SearchIndex } from "./search-index.ts";

/** Raised whenever the same facts would give another model, so that the next scheduled run rebuilds. */
export const ENGINE_VERSION = 3;

export type { BuildContext } from "./parallel.ts";
export type { IndexedCity };

/** Plain JSON values and typed arrays only, so that a model file and a worker thread can both take it as it is. */
export interface Model extends IndexedCity {
  placeZones: PlaceZones | null;
  search: SearchIndex;
  attributeIndex: TermIndex;
  hours: Hours;
  listIndex: ListIndex;
  neighbourIndex: NeighbourIndex;
  auto: AutoIndex;
}

export interface ModelSummary {
  /** `visits` includes tips; `tips` counts the user and place pairs whose tips give a preference. */
  counts: Record<"places" | "lists" | "users" | "visits" | "ratings" | "tips" | "friendships", number>;
  validation: AutoIndex["validation"];
}

export function summariseModel(model: Model): ModelSummary {
  const { visits, ratings, tipLevels } = model.activity;
  return {
    counts: {
      places: placeCount(model),
      lists: rowCount(model.lists.places),
      users: userCount(model),
      visits: visits.reduce((sum, count) => sum + count, 0),
      ratings: ratings?.filter(Boolean).length ?? 0,
      tips: tipLevels?.filter(Boolean).length ?? 0,
      friendships: model.users.friends.columns.length / 2,
    },
    validation: model.auto.validation,
  };
}
