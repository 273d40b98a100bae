import { DEFAULT_LIMIT } from "../domain/limits.ts";
import { mainCategory } from "../engine/dataset/categories.ts";
import { placeNumber } from "../engine/dataset/city.ts";
import type { Model } from "../engine/model/model.ts";
import { knownPlaces } from "../engine/pipeline/filters.ts";
import type { Query, Recommendation, Recommendations, ServingContext } from "../engine/pipeline/query.ts";
import { recommend, recommendScored, scrollOf } from "../engine/recommend.ts";
import type { Random } from "../math/random.ts";
import { type GroupLimit, teamDraft } from "./team-draft.ts";

/** One way to answer a query. The two differ in their model, or in their context's `overrides`. */
export interface Ranker {
  model: Model;
  context: ServingContext;
}

/** One page drawn from two rankings, and each place's credit. Its cursor works with either, or with both. */
export function interleavedPage(
  query: Query,
  current: Ranker,
  challenger: Ranker,
  random: Random,
): { page: Recommendations; credits: number[] } {
  const { model } = current;
  const { answer: ours, eligibility, describe } = recommendScored(model, query, current.context);
  const theirs = recommend(challenger.model, query, challenger.context);
  const [ourItems, theirItems] = [ours, theirs].map(
    ({ items }) => new Map(items.map((item) => [placeNumber(model.places, item.placeId), item])),
  );
  // An earlier model only ranks. The current one says which places may be shown, and what they are like now.
  const isEarlier = challenger.model !== model;
  const scroll = scrollOf(model, query);
  const theirPlaces = [...theirItems.keys()].filter(
    (place) => place >= 0 && eligibility.allows(place) && scroll.isUnserved(place),
  );
  const theirItem = (place: number) => (isEarlier ? describe([place])[0] : theirItems.get(place));

  // Pinned places are the app's own choice, so they stay first and earn nothing.
  const pinned = knownPlaces(model.places, query.pinned ?? []);
  const first = [...ourItems.keys()].filter((place) => pinned.has(place));
  const rankings = [[...ourItems.keys()], theirPlaces].map((all) =>
    all.filter((place) => !pinned.has(place)),
  );
  const room = (query.limit ?? DEFAULT_LIMIT) - first.length;
  const picks = [
    ...first.map((place) => ({ place, credit: 0 })),
    ...teamDraft(rankings[0], rankings[1], room, random, limitsOf(model, query, rankings)),
  ];

  const items = picks.flatMap(({ place }) => ourItems.get(place) ?? theirItem(place) ?? []);
  const nextCursor = ours.nextCursor && scroll.cursorAfter(picks.map(({ place }) => place));
  return {
    page: { ...ours, items: withFallingScores(items), nextCursor },
    credits: picks.map(({ credit }) => credit),
  };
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
