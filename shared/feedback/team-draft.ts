import type { Random } from "../math/random.ts";

/** 1 is the challenger, -1 the current ranking, and 0 neither. */
export type Side = 1 | -1 | 0;

export interface Pick {
  place: number;
  side: Side;
}

/** A limit on how many places of each group a page has. */
export interface GroupLimit {
  groupOf(place: number): number;
  most(group: number): number;
}

/**
 * Team-draft interleaving (Radlinski, Kurup and Joachims 2008). In each round a coin says which side picks first, and
 * each takes its best place that is left. A place that both would pick next belongs to neither, and so does one that
 * had no rival. Where the page can't be filled within the limits, they are given up, the last one first.
 */
export function teamDraft(
  current: readonly number[],
  challenger: readonly number[],
  size: number,
  random: Random,
  limits: readonly GroupLimit[] = [],
): Pick[] {
  const page = new Map<number, Side>();
  const counted = limits.map((limit) => ({ ...limit, counts: new Map<number, number>() }));
  const fits = (place: number) =>
    !page.has(place) &&
    counted.every(({ groupOf, most, counts }) => (counts.get(groupOf(place)) ?? 0) < most(groupOf(place)));

  function take(place: number | undefined, side: Side): void {
    if (place === undefined || page.size === size) return;
    page.set(place, side);
    for (const { groupOf, counts } of counted)
      counts.set(groupOf(place), (counts.get(groupOf(place)) ?? 0) + 1);
  }

  while (page.size < size) {
    const [ours, theirs] = [current.find(fits), challenger.find(fits)];
    if (ours === undefined && theirs === undefined) {
      if (!counted.pop()) break;
    } else if (ours === undefined || theirs === undefined || ours === theirs) take(ours ?? theirs, 0);
    else if (random() < 0.5) {
      take(ours, -1);
      take(challenger.find(fits), 1);
    } else {
      take(theirs, 1);
      take(current.find(fits), -1);
    }
  }
  return Array.from(page, ([place, side]) => ({ place, side }));
}

/** The side with more of the chosen places, by their indexes, or 0 for a tie. */
export const winnerOf = (sides: readonly number[], chosen: Iterable<number>): number =>
  Math.sign([...new Set(chosen)].reduce((lead, index) => lead + sides[index], 0));
