import { DEFAULT_LIMIT } from "../domain/limits.ts";
import { mainCategory } from "../engine/dataset/categories.ts";
import { placeNumber } from "../engine/dataset/city.ts";
import { stringAt } from "../engine/dataset/strings.ts";
import type { Model } from "../engine/model/model.ts";
import { eligibilityOf } from "../engine/pipeline/filters.ts";
import { summarisePlace } from "../engine/pipeline/place-summary.ts";
import type { Query, Recommendation, Recommendations, ServingContext } from "../engine/pipeline/query.ts";
import { recommend, scrollOf } from "../engine/recommend.ts";
import type { Random } from "../math/random.ts";
import { type GroupLimit, type Side, teamDraft } from "./team-draft.ts";

/** One way to answer a query. The two differ in their model, or in their context's `overrides`. */
export interface Ranker {
  model: Model;
  context: ServingContext;
}

/** One page drawn from two rankings, and the side of each place. Its cursor works with either, or with both. */
export function interleavedPage(
  query: Query,
  current: Ranker,
  challenger: Ranker,
  random: Random,
): { page: Recommendations; sides: Side[] } {
  const { model } = current;
  const [ours, theirs] = [current, challenger].map((each) => recommend(each.model, query, each.context));
  const theirItems = challenger.model === model ? theirs.items : upToDate(theirs.items, query, current);
  const [ourPlaces, theirPlaces] = [ours.items, theirItems].map(
    (items) => new Map(items.map((item) => [placeNumber(model.places, item.placeId), item])),
  );
  const rankings = [[...ourPlaces.keys()], [...theirPlaces.keys()]];
  const size = query.limit ?? DEFAULT_LIMIT;
  const picks = teamDraft(rankings[0], rankings[1], size, random, limitsOf(model, query, rankings));

  const items = picks.flatMap(
    ({ place, side }) => (side === 1 ? null : ourPlaces.get(place)) ?? theirPlaces.get(place) ?? [],
  );
  const hasMore =
    ours.nextCursor !== null || rankings.flat().some((place) => !picks.some((pick) => pick.place === place));
  const nextCursor = hasMore ? scrollOf(model, query).cursorAfter(picks.map(({ place }) => place)) : null;
  return {
    page: { ...ours, items: withFallingScores(items), nextCursor },
    sides: picks.map(({ side }) => side),
  };
}

/** An earlier model only ranks. The current one says which places pass the filters, and what they are like now. */
function upToDate(items: Recommendation[], query: Query, { model, context }: Ranker): Recommendation[] {
  const { allows } = eligibilityOf(model, { ...query, ...context.overrides }, context);
  return items.flatMap((item) => {
    const place = placeNumber(model.places, item.placeId);
    if (place < 0 || stringAt(model.places.ids, place) !== item.placeId || !allows(place)) return [];
    return { ...item, ...summarisePlace(model, place, query, context) };
  });
}

/** Two varied pages could make one that isn't, so `maxPerCategory` and the spread of chains are held again. */
function limitsOf(model: Model, { maxPerCategory }: Query, rankings: number[][]): GroupLimit[] {
  const countIn = (ranking: number[], groupOf: GroupLimit["groupOf"], group: number) =>
    ranking.filter((place) => groupOf(place) === group).length;
  const chainOf = (place: number) => model.content.chains[place];
  const chains: GroupLimit = {
    groupOf: chainOf,
    most: (chain) => (chain ? Math.max(...rankings.map((each) => countIn(each, chainOf, chain))) : Infinity),
  };
  if (maxPerCategory === undefined) return [chains];
  const categories: GroupLimit = {
    groupOf: (place) => mainCategory(model.places, place),
    most: (category) => (category < 0 ? Infinity : maxPerCategory),
  };
  return [categories, chains];
}

/** The two sides' scores don't compare. An app that sorted by them would undo the draft, so none may rise. */
function withFallingScores(items: Recommendation[]): Recommendation[] {
  let lowest = Infinity;
  for (const item of items) {
    if (item.score !== null) item.score = lowest = Math.min(lowest, item.score);
  }
  return items;
}
