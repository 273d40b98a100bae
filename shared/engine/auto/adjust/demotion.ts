import { cachedPer } from "../../../math/cached.ts";
import { findAscending } from "../../../math/sparse.ts";
import type { Signals } from "../../model/auto-index.ts";
import { errandHandicap } from "../../places/prior.ts";
import { tastesAt, tastesNamed } from "../../places/taste-names.ts";
import type { AdviceRequest, Factor } from "../request.ts";
import type { Preferences } from "./preferences.ts";
import { tasteIndexOf } from "./tastes.ts";

/** What a place that comes last keeps of its score: less than any other place has, with their own order intact. */
export const LAST = 1e-20;

/** From 0 to 1: how much of popularity comes from the places' priors, and not from people. */
const priorShareOf = cachedPer(({ popularity, isCommon }: Signals) =>
  popularity.reduce((sum, share, place) => sum + (isCommon[place] ? 0 : share), 0),
);

/**
 * Above a novelty of 0, these come last: errands that nothing asks for, nameless places, and copies or branches of the
 * user's own places. Errands that only a filter asks for are `ranked` like any other place, but their `shown` score
 * stays low, because filters never change a score. `most` is the highest that `ranked` can be.
 */
export function demotionOf({ model, history, query, novelty }: AdviceRequest, { askedErrands }: Preferences) {
  const { content } = model;
  const { errands, likelyKinds, chains } = content;
  const { offsets, utf8 } = model.places.names;
  const { kindInfos, isErrand } = tasteIndexOf(model);
  const ownChains = new Set(history.places.map((place) => chains[place]));
  const { kinds = [], tastes = [], categories = [], allCategories = [] } = query;
  const filtered = [...kinds, ...tastes, ...categories, ...allCategories]
    .flatMap((name) => tastesNamed(content, name))
    .filter((taste) => isErrand[taste]);
  // The prior holds errands back too, so this undoes that for those that a filter asks for.
  const most = filtered.length > 0 ? errandHandicap(0.5) ** priorShareOf(model.auto.signals) : 1;

  const demotion =
    (asked: ReadonlySet<number>, askedFactor: number): Factor =>
    (place) => {
      if (novelty === 0) return 1;
      if (utf8.length > 0 && offsets[place] === offsets[place + 1]) return LAST;
      if (chains[place] > 0 && ownChains.has(chains[place]) && findAscending(history.places, place) < 0)
        return LAST;
      if (!errands[place] && !kindInfos[likelyKinds[place]].errand) return 1;
      return asked.size > 0 && tastesAt(content, place).some((taste) => asked.has(taste))
        ? askedFactor
        : LAST;
    };
  return {
    shown: demotion(askedErrands, 1),
    ranked: demotion(new Set([...askedErrands, ...filtered]), most),
    most,
  };
}
