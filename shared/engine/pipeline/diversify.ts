import { mainCategory } from "../dataset/categories.ts";
import type { Model } from "../model/model.ts";
import { branchesOf } from "../places/content.ts";
import { type Eligibility, narrowed } from "./filters.ts";
import { type Order, rankPlaces } from "./rank.ts";
import type { Scoring } from "./scoring.ts";
import type { PlaceTest } from "./visibility.ts";

/** A limit on how many places of one group an answer has. */
interface Cap {
  hasRoom: PlaceTest;
  take(place: number): void;
}

/** A place of group -1 is under no limit. */
function capOf(groupOf: (place: number) => number, most: number, before = (_group: number) => 0): Cap {
  const counts = new Map<number, number>();
  function countOf(group: number): number {
    const count = counts.get(group) ?? before(group);
    counts.set(group, count);
    return count;
  }
  return {
    hasRoom: (place) => groupOf(place) < 0 || countOf(groupOf(place)) < most,
    take: (place) => groupOf(place) < 0 || counts.set(groupOf(place), countOf(groupOf(place)) + 1),
  };
}

export interface Variety {
  order?: Order;
  maxPerCategory?: number;
  /** Whether an earlier page had a place. Its chain has then had its turn. */
  wasServed?: PlaceTest;
}

/**
 * The first `count` eligible places, with one branch of a chain where the scoring asks for that, and at most
 * `maxPerCategory` of each main category, however deep that reaches into the ranking. If too few places keep to a
 * cap, the best of those passed over follow the others.
 */
export function rankVaried(
  model: Model,
  scoring: Scoring,
  eligibility: Eligibility,
  count: number,
  { order, maxPerCategory, wasServed }: Variety = {},
): number[] {
  const { chains } = scoring;
  const caps: Cap[] = [];
  if (chains) {
    const served = wasServed && ((chain: number) => Number(branchesOf(chains, chain).some(wasServed)));
    caps.push(capOf((place) => chains[place] || -1, 1, served));
  }
  if (maxPerCategory !== undefined)
    caps.push(capOf((place) => mainCategory(model.places, place), maxPerCategory));
  if (caps.length === 0) return rankPlaces(model, scoring, eligibility, count, order);

  const page = new Set<number>();
  // A round ranks more places than are wanted, so that one is usually enough, and twice as many as the last.
  let depth = Math.ceil(1.2 * count) + 2;
  for (; page.size < count; caps.pop()) {
    const fits = (place: number) => !page.has(place) && caps.every(({ hasRoom }) => hasRoom(place));
    for (let isExhausted = false; page.size < count && !isExhausted; ) {
      const next = rankPlaces(
        model,
        scoring,
        page.size > 0 || wasServed ? narrowed(eligibility, fits) : eligibility,
        depth,
        order,
      );
      isExhausted = next.length < depth;
      depth = Math.min(2 * depth, 4 * count);
      for (const place of next) {
        if (page.size === count || !fits(place)) continue;
        page.add(place);
        for (const { take } of caps) take(place);
      }
    }
    if (caps.length === 0) break;
  }
  return [...page];
}
