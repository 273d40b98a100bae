import type { Random } from "../math/random.ts";

export interface Pick {
  place: number;
  /** What a click on it is worth: up to 1 for the challenger, down to -1 for the current ranking, and 0 for neither. */
  credit: number;
}

/** A limit on how many places of each group a page has. */
export interface GroupLimit {
  groupOf(place: number): number;
  most(group: number): number;
}

/** How much attention a ranking gives a place: the discount of DCG, and none for a place that is off its page. */
function attention(ranking: readonly number[], place: number): number {
  const index = ranking.indexOf(place);
  return index < 0 ? 0 : 1 / Math.log2(index + 2);
}

/**
 * How far two rankings disagree about their two picks, in tenths from 0.1 to 1. It is 1 if neither shows the other's
 * pick, and slight if they only swap neighbours, where a click says little about which page is better.
 */
function disagreement(
  current: readonly number[],
  challenger: readonly number[],
  ours: number,
  theirs: number,
) {
  const own = attention(current, ours) + attention(challenger, theirs);
  const rival = attention(current, theirs) + attention(challenger, ours);
  return Math.ceil(10 * (1 - rival / own)) / 10;
}

/**
 * Team-draft interleaving (Radlinski, Kurup and Joachims 2008). In each round both sides pick their best place that is
 * left, and a coin says which of the two stands first. Both earn the same credit, so position favours neither side.
 * A place that both pick, or that has no rival, earns none. Where the page can't be filled within the limits, they are
 * given up, the last one first.
 */
export function teamDraft(
  current: readonly number[],
  challenger: readonly number[],
  size: number,
  random: Random,
  limits: readonly GroupLimit[] = [],
): Pick[] {
  const page = new Map<number, number>();
  const counted = limits.map((limit) => ({ ...limit, counts: new Map<number, number>() }));
  const fits = (place: number) =>
    !page.has(place) &&
    counted.every(({ groupOf, most, counts }) => (counts.get(groupOf(place)) ?? 0) < most(groupOf(place)));

  function take(place: number, credit: number): void {
    if (page.size === size || !fits(place)) return;
    page.set(place, credit);
    for (const { groupOf, counts } of counted)
      counts.set(groupOf(place), (counts.get(groupOf(place)) ?? 0) + 1);
  }

  while (page.size < size) {
    const ours = current.find(fits) ?? challenger.find(fits);
    if (ours === undefined) {
      if (counted.pop()) continue;
      break;
    }
    const theirs = challenger.find(fits) ?? ours;
    if (ours === theirs) take(ours, 0);
    else {
      const credit = disagreement(current, challenger, ours, theirs);
      if (random() < 0.5) take(ours, -credit);
      take(theirs, credit);
      take(ours, -credit);
    }
  }
  return Array.from(page, ([place, credit]) => ({ place, credit }));
}

/** An answer's vote: the credits of the chosen places, by their indexes. No one answer counts for more than 1. */
export function voteOf(credits: readonly number[], chosen: Iterable<number>): number {
  const tenths = [...new Set(chosen)].reduce((sum, index) => sum + Math.round(10 * credits[index]), 0);
  return Math.max(-1, Math.min(1, tenths / 10));
}
