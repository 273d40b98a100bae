import type { UserHistory } from "../dataset/user-history.ts";
import type { LinkName } from "../model/auto-index.ts";
import { addLinks, slotFor } from "./candidates/accumulator.ts";
import type { Candidates } from "./candidates/candidates.ts";
import { totalStrength } from "./candidates/links.ts";
import { leaningAt, opinionsOf } from "./likes.ts";

/** What makes two places look alike. No held-aside visit can tell this. */
export const LIKENESS = {
  covisits: 0.3,
  lists: 0.25,
  ownedLists: 0.15,
  sequence: 0.05,
  distance: 0.1,
  categories: 0.3,
} satisfies Partial<Record<LinkName, number>>;

/** No place that wasn't reached scores less than this part of the most that it could. */
const LEAST_UNREACHED = 1e-12;

/**
 * Divides each score by 1 + how much likelier the place is beside the disliked ones than anywhere, and puts those
 * last. The candidates and the ranker know nothing of them, so a dislike can't raise any score.
 */
export function applyDislikes(
  { request, sums }: Candidates,
  history: UserHistory,
  unreachedScore: (place: number) => number,
): void {
  const { links, popularity, byPopularity } = request.signals;
  const { cells, places, scores, width, count: scored } = sums;
  const column = { sums, index: width - 1, total: 0 };
  for (const { place, weight } of opinionsOf(history, -1)) {
    for (const [name, share] of Object.entries(LIKENESS) as [LinkName, number][])
      addLinks(column, links[name], place, (weight * share) / (totalStrength(links[name], place) || 1));
  }
  let lowest = LEAST_UNREACHED * unreachedScore(byPopularity[byPopularity.length - 1]);
  for (let slot = 0; slot < sums.count; slot++) {
    if (slot >= scored) scores[slot] = unreachedScore(places[slot]);
    scores[slot] /= 1 + cells[slot * width + column.index] / popularity[places[slot]];
    lowest = Math.min(lowest, scores[slot]);
  }
  history.places.forEach((place, entry) => {
    const leaning = leaningAt(history, entry);
    if (leaning < 0) scores[slotFor(sums, place)] = lowest / (1 - leaning);
    else if (leaning === 0 && sums.slots[place] < 0) scores[slotFor(sums, place)] = unreachedScore(place);
  });
}
