import { scratchPer } from "../../math/workspace.ts";
import type { Signals } from "../model/auto-index.ts";
import type { Contribution } from "../pipeline/scoring.ts";
import { type Candidates, shareOf } from "./candidates/candidates.ts";
import { linksFollowed, SIGNAL_NAMES, SOURCE_NAMES, SOURCES, type Source } from "./candidates/sources.ts";

/** By place, its position among those asked about, plus 1. */
const positionsOf = scratchPer(({ popularity }: Signals) => new Uint32Array(popularity.length));

/**
 * Splits each score among the liked places as their links split the mixture. The parts of popularity, of other
 * users' votes and of where the user is belong to no liked place, and are left out.
 */
export function reasonsFor(candidates: Candidates, asked: readonly number[]): Contribution[][] {
  const { sums, mixture } = candidates;
  return linksInto(candidates, asked).map((gains, i) => {
    if (gains.length === 0) return gains;
    const mixed = SIGNAL_NAMES.reduce(
      (sum, name, signal) => sum + (mixture[name] ?? 0) * shareOf(candidates, signal, asked[i]),
      0,
    );
    for (const gain of gains) gain.contribution *= sums.scores[sums.slots[asked[i]]] / mixed;
    return gains;
  });
}

/** For each asked place, the weighted sum of the links that reach it from each liked place. */
function linksInto({ request, mixture, scales }: Candidates, asked: readonly number[]): Contribution[][] {
  const { signals, likes, workspace } = request;
  const positions = positionsOf(workspace, signals);
  const found = asked.map((place, i): Contribution[] => {
    positions[place] = i + 1;
    return [];
  });
  const followed = SOURCE_NAMES.flatMap((name, index) => {
    const { links }: Source = SOURCES[name];
    const share = mixture[name] * scales[index];
    return links && share > 0 ? [{ links: signals.links[links], share }] : [];
  });
  const most = linksFollowed(request);
  for (const { place, weight } of likes) {
    for (const { links, share } of followed) {
      const { offsets, columns, strengths, units } = links;
      const end = Math.min(offsets[place + 1], offsets[place] + most);
      for (let link = offsets[place]; link < end; link++) {
        const position = positions[columns[link]];
        if (position === 0) continue;
        const last = found[position - 1].at(-1);
        const contribution = weight * share * units[place] * strengths[link] ** 2;
        if (last?.place === place) last.contribution += contribution;
        else found[position - 1].push({ place, contribution });
      }
    }
  }
  for (const place of asked) positions[place] = 0;
  return found;
}
