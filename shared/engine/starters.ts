import { kindInfo } from "../domain/kinds.ts";
import { distanceMeters } from "../math/geography.ts";
import { rowOf } from "../math/sparse.ts";
import { mainCategory } from "./dataset/categories.ts";
import type { Model } from "./model/model.ts";
import { rankVaried } from "./pipeline/diversify.ts";
import { narrowed } from "./pipeline/filters.ts";
import { summarisePlace } from "./pipeline/place-summary.ts";
import type { Filters, PlaceSummary, Presentation, ServingContext } from "./pipeline/query.ts";
import { kindOf } from "./places/content.ts";
import { scoreQuery } from "./recommend.ts";

const POOL_PER_PLACE = 3;
const FURTHER_ROUNDS = 3;
const SAME_SPOT_METERS = 250;

/** Well-known places that differ from each other, so that a new user's first ratings say as much as possible. */
export function starterPlaces(
  model: Model,
  options: Filters & Presentation & { limit?: number } = {},
  context: ServingContext = {},
): PlaceSummary[] {
  const { settings, scoring, eligibility } = scoreQuery(model, options, context);
  const { kinds } = model.content;
  const pool = rankVaried(model, scoring, eligibility, POOL_PER_PLACE * settings.limit);
  // A city with no activity may open with pages of museums, so further rounds leave out the kinds that the pool has.
  for (let round = 0; round < FURTHER_ROUNDS; round++) {
    const pooled = new Set(pool.map((place) => kinds[place]));
    const others = narrowed(eligibility, (place) => !pooled.has(kinds[place]));
    pool.push(...rankVaried(model, scoring, others, settings.limit));
  }
  const appeal = pool.map((place) => scoring.score(place));
  const chosen: PlaceSummary[] = [];
  while (chosen.length < Math.min(settings.limit, pool.length)) {
    const best = appeal.indexOf(Math.max(...appeal));
    chosen.push(summarisePlace(model, pool[best], options, context));
    appeal[best] = -Infinity;
    for (let i = 0; i < pool.length; i++) appeal[i] *= unlikeness(model, pool[best], pool[i]);
  }
  return chosen;
}

/** How much of its appeal a place keeps once another is chosen. */
function unlikeness(model: Model, chosen: number, other: number): number {
  const { places, content } = model;
  const { lat, lon } = places;
  if (content.chains[chosen] > 0 && content.chains[chosen] === content.chains[other]) return 0.001;
  const [kind, otherKind] = [kindOf(model, chosen), kindOf(model, other)];
  const category = mainCategory(places, chosen);
  const isSameKind = kind ? kind === otherKind : category >= 0 && category === mainCategory(places, other);
  const isSameGroup = kind && otherKind && kindInfo(kind).group === kindInfo(otherKind).group;
  const isSameSpot = distanceMeters(lat[chosen], lon[chosen], lat[other], lon[other]) < SAME_SPOT_METERS;
  const otherTastes = rowOf(content.tastes, other);
  const isSameTaste = rowOf(content.tastes, chosen).some(
    (taste) => taste < content.firstCategory && otherTastes.includes(taste),
  );
  return (isSameKind ? 0.4 : isSameGroup ? 0.7 : 1) * (isSameTaste ? 0.4 : 1) * (isSameSpot ? 0.7 : 1);
}
