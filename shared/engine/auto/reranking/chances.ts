import type { Workspace } from "../../../math/workspace.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { Predictor } from "../../model/auto-index.ts";
import type { Model } from "../../model/model.ts";
import type { Query } from "../../pipeline/query.ts";
import { LIKENESS } from "../dislikes.ts";
import { likesOnly } from "../likes.ts";
import { type Prediction, predict } from "../predict.ts";

// Held-aside visits tell where people go next, which is mostly next door, and not what is alike. So a request that
// only states a taste takes fixed weights in place of the fitted ones.

const SIMILAR: Predictor = { mixture: { ...LIKENESS, popularity: 1e-6 }, ranker: null };
/** Who else likes the places. The re-ranking judges what sort they are. */
const AUDIENCE = {
  covisits: 0.3,
  lists: 0.25,
  ownedLists: 0.05,
  friends: 0.05,
  sequence: 0.02,
  popularity: 0.1,
};
const BY_AUDIENCE: Predictor = { mixture: AUDIENCE, ranker: null };
/** For places with no audience, being near or alike in name breaks ties. With no kind either, it is all that is known. */
const BY_SORT: Predictor = { mixture: { ...AUDIENCE, distance: 0.0005, categories: 0.0002 }, ranker: null };
const BY_SPOT: Predictor = { mixture: { ...AUDIENCE, distance: 0.1, categories: 0.1 }, ranker: null };
/** A longer profile of ratings is what a ranker fitted on ratings has learnt from. */
const MOST_PLACES_OF_A_STATED_TASTE = 20;

/** Where the places' sort is known, their audience lifts no place much past this, or a few people's haunts would lead. */
const MOST_LIFT = 40;

function predictorFor({ auto, content }: Model, likes: UserHistory, novelty: number): Predictor | undefined {
  const { user, friends, places, visits } = likes;
  if (places.length === 0 || visits.some((count) => count > 0)) return undefined;
  if (novelty === 0) return user < 0 && friends.length === 0 && places.length === 1 ? SIMILAR : undefined;
  if (places.length > MOST_PLACES_OF_A_STATED_TASTE) return undefined;
  if (places.some((place) => auto.signals.isCommon[place])) return BY_AUDIENCE;
  return places.some((place) => content.kinds[place]) ? BY_SORT : BY_SPOT;
}

/**
 * The prediction that the re-ranking starts from. Unfitted weights overrate a link that two people made, or a place
 * that is a few steps nearer, so above a novelty of 0 each place keeps only the root of its lift over popularity.
 */
export function chancesOf(
  model: Model,
  history: UserHistory,
  query: Query,
  novelty: number,
  workspace: Workspace,
): Prediction {
  const likes = likesOnly(history);
  const predictor = query.at ? undefined : predictorFor(model, likes, novelty);
  const plain = predict(model, history, query, workspace, predictor);
  const isFitted = query.at ? model.auto.next.ranker !== null : predictor === undefined;
  if (novelty === 0 || isFitted) return plain;
  const isOfKnownSort =
    predictor === BY_AUDIENCE && likes.places.every((place) => model.content.kinds[place] > 0);
  const mostLift = isOfKnownSort ? MOST_LIFT : Infinity;
  function score(place: number): number {
    const ceiling = plain.ceiling(place);
    return ceiling / Math.sqrt(ceiling / plain.score(place) + 1 / mostLift);
  }
  return {
    reached: plain.reached,
    isReached: plain.isReached,
    ceiling: plain.ceiling,
    score,
    because: (places) =>
      plain.because(places).map((links, i) => {
        for (const link of links) link.contribution *= score(places[i]) / plain.score(places[i]);
        return links;
      }),
  };
}
