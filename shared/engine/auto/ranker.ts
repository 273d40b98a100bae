import { cachedPer } from "../../math/cached.ts";
import { applyNetwork, createNetworkWorkspace, MOST_ROWS, type Network } from "../../math/network.ts";
import { roughLog } from "../../math/rough-log.ts";
import { keepLargest } from "../../math/top-k.ts";
import { scratchPer } from "../../math/workspace.ts";
import type { Mixture, Ranker, Signals } from "../model/auto-index.ts";
import { type Candidates, topCandidatesOf } from "./candidates/candidates.ts";
import { covisitTrust } from "./candidates/sources.ts";
import { FEATURE_GROUPS } from "./features/features.ts";
import { TRAINING } from "./parameters.ts";

const scratchOf = scratchPer(({ popularity }: Signals) => {
  const network = createNetworkWorkspace();
  return {
    network,
    places: new Uint32Array(MOST_ROWS),
    rows: new Uint16Array(popularity.length),
    keys: new Float32Array(MOST_ROWS),
    layouts: new WeakMap<readonly string[], FeatureLayout>(),
  };
});

type FeatureLayout = ReturnType<typeof layoutOf>;

/** Gives each named feature its column of the inputs. One of a group that the ranker doesn't read gets a spare column. */
function layoutOf(names: readonly string[], inputs: Float32Array) {
  const columnAt = (index: number) => inputs.subarray(index * MOST_ROWS, (index + 1) * MOST_ROWS);
  const columnOf = (name: string) =>
    names.includes(name) ? columnAt(names.indexOf(name)) : new Float32Array(MOST_ROWS);
  const groups = FEATURE_GROUPS.filter(({ features }) => names.some((name) => name in features)).map(
    (group) => ({
      group,
      columns: Object.fromEntries(Object.keys(group.features).map((name) => [name, columnOf(name)])),
    }),
  );
  const logarithmic = groups.flatMap(({ group, columns }) =>
    Object.entries(group.features).flatMap(([name, scale]) =>
      scale === "linear" ? [] : [{ column: columns[name], offset: scale }],
    ),
  );
  return { groups, logarithmic, constant: columnAt(names.length) };
}

/** The named features of some of the top candidates' slots, then a constant: columns of `MOST_ROWS`, in a scratch array. */
export function computeFeatures(
  candidates: Candidates,
  names: readonly string[],
  topSlots: Uint32Array,
  slots: Uint32Array = topSlots,
): Float32Array {
  const { request, sums } = candidates;
  const scratch = scratchOf(request.workspace, request.signals);
  const { rows, layouts } = scratch;
  const { inputs } = scratch.network;
  const layout = layouts.get(names) ?? layoutOf(names, inputs);
  layouts.set(names, layout);

  const count = slots.length;
  const places = scratch.places.subarray(0, count);
  for (let row = 0; row < count; row++) {
    places[row] = sums.places[slots[row]];
    rows[places[row]] = row + 1;
  }
  for (let i = 0; i < names.length; i++) inputs.fill(0, i * MOST_ROWS, i * MOST_ROWS + count);
  const batch = { request, candidates, topSlots, places, rows };
  for (const { group, columns } of layout.groups) group.write(batch, columns);
  for (const { column, offset } of layout.logarithmic)
    for (let row = 0; row < count; row++) column[row] = roughLog(column[row] + offset);
  layout.constant.fill(1, 0, count);
  for (let row = 0; row < count; row++) rows[places[row]] = 0;
  return inputs;
}

const KNOWN_FEATURES = new Set(FEATURE_GROUPS.flatMap(({ features }) => Object.keys(features)));

/** A ranker that was fitted on a feature which has since gone can't serve. */
export const canServe = cachedPer(({ features }: Ranker) =>
  features.every((name) => KNOWN_FEATURES.has(name)),
);

/** How far the network may move a place from the mixture's odds, as a natural logarithm. It keeps every score above 0. */
const MOST_LOG_ODDS = 30;

/**
 * Rescores the top candidates with the network, and keeps their total. The other places are scaled down if they would
 * otherwise pass the median top candidate, and the result is that scale. `adviceWeight` blends in the advice network.
 */
export function applyRanker(candidates: Candidates, ranker: Ranker, adviceWeight = 0): number {
  const { request, sums } = candidates;
  const { scores, count } = sums;
  const { network, keys, places } = scratchOf(request.workspace, request.signals);
  const topSlots = topCandidatesOf(candidates);
  const inputs = computeFeatures(candidates, ranker.features, topSlots);
  const outputsOf = (weights: Network) => applyNetwork(network, weights, topSlots.length, [1, MOST_ROWS]);
  const advice =
    adviceWeight > 0 && ranker.adviceNetwork && outputsOf(ranker.adviceNetwork).slice(0, topSlots.length);
  const odds = outputsOf(ranker.network);
  for (let i = 0; advice && i < advice.length; i++) odds[i] += adviceWeight * (advice[i] - odds[i]);

  let highest = -Infinity;
  for (let i = 0; i < topSlots.length; i++) highest = Math.max(highest, odds[i]);
  for (let i = 0; i < topSlots.length; i++)
    odds[i] = scores[topSlots[i]] * Math.exp(Math.max(odds[i] - highest, -MOST_LOG_ODDS));
  if (!request.signals.times && !request.isShortProfile)
    addGraphFilter(odds.subarray(0, topSlots.length), inputs, ranker.features, candidates.mixture);

  let total = 0;
  let totalOdds = 0;
  let cut = Infinity;
  let unseen = 0;
  for (let i = 0; i < topSlots.length; i++) {
    total += scores[topSlots[i]];
    totalOdds += odds[i];
    if (topSlots[i] < request.history.places.length) continue;
    cut = Math.min(cut, scores[topSlots[i]]);
    keys[unseen++] = odds[i];
  }
  if (totalOdds === 0) return 1;

  keepLargest(keys, places, unseen, unseen >> 1);
  let median = Infinity;
  for (let i = 0; i < unseen >> 1; i++) median = Math.min(median, keys[i]);
  const scale = Math.min(1, (median * total) / totalOdds / cut) || 1;
  for (let slot = 0; slot < count; slot++) scores[slot] *= scale;
  for (let i = 0; i < topSlots.length; i++) scores[topSlots[i]] = (odds[i] * total) / totalOdds;
  return scale;
}

/**
 * In a city without times, the network learns only to fill gaps in profiles, and not what comes later.
 * The two-hop graph filter is not fitted at all, so adding it makes up for some of that bias.
 */
function addGraphFilter(
  odds: Float32Array,
  inputs: Float32Array,
  features: readonly string[],
  mixture: Mixture,
): void {
  const start = features.indexOf("graphFilter") * MOST_ROWS;
  if (start < 0) return;
  const filter = inputs.slice(start, start + odds.length).map(Math.expm1);
  // In a city where co-visits predict less than popularity does, the filter would add mostly noise.
  const scale =
    (TRAINING.graphFilterWeight * covisitTrust(mixture) * Math.max(...odds)) / (Math.max(...filter) || 1);
  for (let i = 0; i < odds.length; i++) odds[i] += scale * filter[i];
}
