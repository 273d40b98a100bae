import { MOST_PREFERENCE, NEUTRAL_RATING } from "../../../domain/event.ts";
import { addToCell, clearAccumulator, createAccumulator } from "../../../math/accumulator.ts";
import { findAscending } from "../../../math/sparse.ts";
import { scratchPer } from "../../../math/workspace.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { Signals } from "../../model/auto-index.ts";
import { tastesAt, tastesNamed } from "../../places/taste-names.ts";
import { strengthAt, totalStrength } from "../candidates/links.ts";
import { opinionsOf, preferenceAt } from "../likes.ts";
import { LIMITS } from "../parameters.ts";
import type { AdviceRequest, Factor } from "../request.ts";
import { LAST } from "./demotion.ts";
import type { Preferences } from "./preferences.ts";
import { tasteIndexOf } from "./tastes.ts";

/** The links that make two places alike. Being next door does not. */
const LIKENESS = ["covisits", "lists", "ownedLists", "categories"] as const;

const scratchOf = scratchPer(({ popularity }: Signals) => createAccumulator(popularity.length));

/**
 * From 0 to 1: 1 / (1 + the evidence against a place). Evidence comes from its links to disliked places, and from
 * the tastes that it shares with them or with low interests. The disliked places come last, the worst at the end.
 */
export function dislikesOf(request: AdviceRequest, history: UserHistory, { lifts }: Preferences): Factor {
  const { model, signals, interests, novelty, parameters } = request;
  const { content } = model;
  const { kindCount, firstCategory } = tasteIndexOf(model);
  const byTaste = new Map<number, number>();
  const against = (taste: number, amount: number) => byTaste.set(taste, (byTaste.get(taste) ?? 0) + amount);
  for (const [name, rating] of interests) {
    const amount = parameters.lowInterestFactor ** ((rating - NEUTRAL_RATING) / MOST_PREFERENCE) - 1;
    if (amount > 0) for (const taste of tastesNamed(content, name)) against(taste, amount);
  }
  if (byTaste.size === 0 && history === request.history) return () => 1;

  const byLinks = scratchOf(request.workspace, signals);
  const chains = new Set<number>();
  const likedTastes = new Set(request.likes.flatMap(({ place }) => tastesAt(content, place)));
  clearAccumulator(byLinks);
  for (const { place, weight } of opinionsOf(history, -1, LIMITS.likes)) {
    for (const name of LIKENESS) {
      const links = signals.links[name];
      const unit = (weight * parameters.dislikeLinks) / LIKENESS.length / totalStrength(links, place);
      for (let link = links.offsets[place]; link < links.offsets[place + 1]; link++)
        addToCell(byLinks, links.columns[link], unit * strengthAt(links, place, link));
    }
    // Someone who likes three bars and dislikes a fourth has nothing against bars.
    for (const taste of tastesAt(content, place))
      if (taste < firstCategory && lifts[taste] === 0 && !likedTastes.has(taste))
        against(taste, weight * parameters.dislikeTaste);
    if (novelty > 0 && content.chains[place] > 0) chains.add(content.chains[place]);
  }

  const { offsets, columns } = content.tastes;
  return (place) => {
    const entry = findAscending(history.places, place);
    if (entry >= 0 && preferenceAt(history, entry) < 0) return LAST ** (3 - 2 * preferenceAt(history, entry));
    let evidence =
      byLinks.values[place] / signals.popularity[place] + (byTaste.get(content.likelyKinds[place]) ?? 0);
    for (let i = offsets[place]; i < offsets[place + 1]; i++)
      evidence += byTaste.get(kindCount + columns[i]) ?? 0;
    return (entry < 0 && chains.has(content.chains[place]) ? LAST : 1) / (1 + evidence);
  };
}
