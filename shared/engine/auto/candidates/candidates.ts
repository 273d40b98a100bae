import { keepLargest } from "../../../math/top-k.ts";
import { scratchPer } from "../../../math/workspace.ts";
import type { Mixture, Signals } from "../../model/auto-index.ts";
import { LIMITS } from "../parameters.ts";
import type { Request } from "../request.ts";
import { clearSums, createSums, type SourceSums, slotFor } from "./accumulator.ts";
import { isGraphWorthwhile, POPULARITY, SIGNAL_NAMES, SOURCE_NAMES, SOURCES } from "./sources.ts";

/** The places that the sources found for one request. It lives in the request's workspace. */
export interface Candidates {
  request: Request;
  mixture: Mixture;
  /** The profile's own places have the first slots. */
  sums: SourceSums;
  /** What turns each of `SIGNAL_NAMES` into shares that sum to 1; 0 for one that found nothing. */
  scales: number[];
  /** How many of each liked place's links were followed, and how many new places the ranker gets. */
  mostLinks: number;
  topCount: number;
}

const scratchOf = scratchPer(({ popularity: { length } }: Signals) => ({
  sums: createSums(length, SOURCE_NAMES.length),
  keys: new Float32Array(length),
  slots: new Uint32Array(length),
}));

function effortFor({ likes, isShortProfile, context }: Request, mixture: Mixture) {
  const sort = isShortProfile ? "short" : "usual";
  const effort =
    LIMITS.effort[context ? "next" : isGraphWorthwhile(mixture) ? (`${sort}WithGraph` as const) : sort];
  return {
    // One like has time for all of its links.
    mostLinks: likes.length > 1 || context ? effort.links : Infinity,
    topCount: Math.min(effort.top + effort.topPerLike * likes.length, effort.mostTop),
  };
}

/** Asks each source that the mixture weighs, and scores the places reached by that mixture. */
export function findCandidates(request: Request, mixture: Mixture): Candidates {
  const { signals, history, context, workspace } = request;
  const { mostLinks, topCount } = effortFor(request, mixture);
  const sums = clearSums(scratchOf(workspace, signals).sums);
  for (const place of history.places) slotFor(sums, place);
  // Enough popular places to fill the top candidates, so that no place left out can outrank one of them.
  const wanted = Math.min(sums.count + topCount, signals.byPopularity.length);
  for (let rank = 0; sums.count < wanted; rank++) slotFor(sums, signals.byPopularity[rank]);

  // Without `at`, only new places are predicted, so the shares are of what falls outside the profile.
  const seen = context ? 0 : history.places.length;
  const scaleOf = (total: number, amountAt: (slot: number) => number): number => {
    let unseen = total;
    for (let slot = 0; slot < seen; slot++) unseen -= amountAt(slot);
    // If nearly all of a source's weight is on the profile itself, the little that is left must not be scaled up to 1.
    return total > 0 ? 1 / Math.max(unseen, total / 10) : 0;
  };
  const scales = SOURCE_NAMES.map((name, index) => {
    const column = { sums, index, total: 0 };
    if (mixture[name] > 0) SOURCES[name].collect(request, column, mostLinks);
    return scaleOf(column.total, (slot) => sums.cells[slot * sums.width + index]);
  });
  scales[POPULARITY] = scaleOf(1, (slot) => signals.popularity[sums.places[slot]]);
  const candidates = { request, mixture, sums, scales, mostLinks, topCount };
  scoreByMixture(candidates, mixture);
  return candidates;
}

/** The share that one of `SIGNAL_NAMES` gives a place. */
export function shareOf({ request, sums, scales }: Candidates, signal: number, place: number): number {
  if (signal === POPULARITY) return scales[signal] * request.signals.popularity[place];
  return sums.slots[place] < 0 ? 0 : scales[signal] * sums.cells[sums.slots[place] * sums.width + signal];
}

/** Each of `SIGNAL_NAMES`' weight in the mixture, times its scale. */
export const weightsOf = (scales: number[], mixture: Mixture): number[] =>
  scales.map((scale, signal) => scale && scale * mixture[SIGNAL_NAMES[signal]]);

/** Writes each slot's weighted sum of shares to its score. */
export function scoreByMixture({ request, sums, scales }: Candidates, mixture: Mixture): void {
  const { cells, places, scores, count, width } = sums;
  const { popularity } = request.signals;
  const weights = weightsOf(scales, mixture);
  const perPopularity = weights[POPULARITY];
  for (let slot = 0; slot < count; slot++) scores[slot] = perPopularity * popularity[places[slot]];
  for (let source = 0; source < POPULARITY; source++) {
    const weight = weights[source];
    if (!(weight > 0)) continue;
    for (let slot = 0, at = source; slot < count; slot++, at += width) scores[slot] += weight * cells[at];
  }
}

/**
 * The slots of the places that the mixture scores highest, for the ranker: new ones, then any of the user's own.
 * Filters play no part, so they can't change a score.
 */
export function topCandidatesOf({ request, sums, topCount }: Candidates): Uint32Array {
  const { keys, slots } = scratchOf(request.workspace, request.signals);
  let length = 0;
  const takeBest = (from: number, to: number, most: number): void => {
    for (let slot = from; slot < to; slot++) {
      keys[slot - from] = sums.scores[slot];
      slots[length + slot - from] = slot;
    }
    keepLargest(keys, slots.subarray(length), to - from, most);
    length += Math.min(most, to - from);
  };
  const seen = request.history.places.length;
  takeBest(seen, sums.count, topCount);
  if (request.context) takeBest(0, seen, LIMITS.topReturns);
  return slots.subarray(0, length);
}
