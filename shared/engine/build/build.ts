import { buildAuto } from "../auto/build.ts";
import type { EarlierNearest } from "../auto/candidates/nearest-again.ts";
import { buildAttributeIndex } from "../dataset/attribute-index.ts";
import type { City } from "../dataset/city.ts";
import { buildHours } from "../hours/build.ts";
import { buildListIndex } from "../methods/lists/build.ts";
import { buildNeighbourIndex } from "../methods/neighbours/build.ts";
import { indexCity } from "../model/index-city.ts";
import type { SimRankGraph } from "../model/list-index.ts";
import type { Model } from "../model/model.ts";
import { onThisThread, type Parallel } from "../model/parallel.ts";
import type { Method } from "../pipeline/query.ts";
import { buildContent } from "../places/build.ts";
import { withEachPlaceOnce } from "../places/duplicates.ts";
import type { PriorWeights } from "../places/prior.ts";
import { letterFolds } from "../search/letter-folds.ts";
import { buildSearchIndex } from "../search/search-index.ts";
import { findTimeZones } from "../time-zones/find.ts";
import { DEFAULT_REQUEST_MEMORY_MB, rowBudgetBytes } from "./capacity.ts";

export interface BuildOptions {
  /** Where row blocks run. The model is the same wherever they do. */
  parallel?: Parallel;
  /** The memory of the function that will serve the model, which sets how many projection rows are stored. */
  requestMemoryMb?: number;
  /** The methods that the model will be asked for. Without `auto` among them, its slow fitting is left out. */
  methods?: readonly Method[];
  /** In milliseconds since 1970. It decides which years' opening hours are compiled, and which places are gone. */
  now?: number;
  /** In place of the fitted ones, for the script that fits them. */
  priorWeights?: PriorWeights;
  /** From a model of nearly the same facts, built by this version of the engine. */
  reuse?: Reusable;
  onStep?(step: string): void;
}

/** The slowest parts of a model, which a small change of the facts leaves valid. */
export interface Reusable {
  /** It names no place or user. */
  fitted: Omit<Model["auto"], "signals">;
  nearest: EarlierNearest;
  /** Each is used only if the lists are still the same. */
  simRankGraphs: SimRankGraph[];
}

export function reusableOf({
  places: { ids, lat, lon },
  auto,
  listIndex: { all, floored },
}: Model): Reusable {
  const { signals, ...fitted } = auto;
  return {
    fitted,
    nearest: { ids, lat, lon, nearest: signals.links.distance },
    simRankGraphs: floored ? [all.simRank, floored.simRank] : [all.simRank],
  };
}

export async function buildModel(given: City, options: BuildOptions = {}): Promise<Model> {
  const { parallel = onThisThread, requestMemoryMb = DEFAULT_REQUEST_MEMORY_MB, onStep = () => {} } = options;
  const budget = rowBudgetBytes(given, requestMemoryMb);
  const context = (share: number) => ({ parallel, onStep, rowBudgetBytes: share * budget });

  onStep("indexing places");
  const now = options.now ?? Date.now();
  const city = withEachPlaceOnce(given, now);
  const { timeZone, placeZones } = findTimeZones(city.places);
  const indexed = indexCity(city, buildContent(city, options.priorWeights), timeZone);
  const search = buildSearchIndex(indexed, letterFolds);
  const attributeIndex = buildAttributeIndex(city.places);
  const hours = buildHours(city.places, now);
  onStep("projecting lists");
  const listIndex = await buildListIndex(indexed, context(0.3), options.reuse?.simRankGraphs);
  onStep("preparing neighbours");
  const neighbourIndex = await buildNeighbourIndex(indexed, context(0));
  onStep("fitting auto");
  const fits = !options.reuse && (options.methods?.includes("auto") ?? true);
  const auto = {
    ...(await buildAuto(indexed, context(0), { fits, earlier: options.reuse?.nearest })),
    ...options.reuse?.fitted,
  };
  return { ...indexed, placeZones, search, attributeIndex, hours, listIndex, neighbourIndex, auto };
}
