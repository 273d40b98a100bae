import { cachedPer } from "../../../math/cached.ts";
import type { Model } from "../../model/model.ts";

/** Whether any place has a boost, the highest one, and the places that one raises, the most popular first. */
export const boostsOf = cachedPer(({ places: { boost }, auto: { signals } }: Model) => {
  const boosted = signals.byPopularity.filter((place) => boost[place] !== 1);
  return {
    isUsed: boosted.length > 0,
    most: boosted.reduce((most, place) => Math.max(most, boost[place]), 1),
    raised: boosted.filter((place) => boost[place] > 1),
  };
});
