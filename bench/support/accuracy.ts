// How well the default answer foretells held-out visits, for four ways of asking.
import type { UserHistory } from "../../shared/engine/dataset/user-history.ts";
import { historyOf } from "../../shared/engine/dataset/user-history.ts";
import type { Model, Query } from "../../shared/engine/index.ts";
import { ranksOf } from "../../shared/engine/pipeline/rank.ts";
import { topPlaces } from "../../shared/evaluation/ranking.ts";
import { newPlacesOf, sampleOf, type TestUser } from "../../shared/evaluation/split.ts";
import { discountedGain, mean } from "../../shared/evaluation/statistics.ts";
import { distanceMeters } from "../../shared/math/geography.ts";
import { createWorkspace } from "../../shared/math/workspace.ts";

const DEPTH = 20;
const FILTER_METERS = 1_000;

/** NDCG@20 on the held-out places that are not errands, and what the answers are made of. */
export function measureAccuracy(model: Model, testUsers: readonly TestUser[], query: Query) {
  const { errands, kinds } = model.content;
  const { lat, lon } = model.places;
  const ranks = ranksOf(model.byPopularity);
  const workspace = createWorkspace();
  const rows = testUsers.flatMap((user, seed) => {
    const wanted = [...newPlacesOf(user)].filter((place) => !errands[place]);
    if (wanted.length === 0) return [];
    const seen = new Set(user.history.places);
    function ask(history: UserHistory, passes = (_place: number) => true) {
      const allows = (place: number) => passes(place) && !seen.has(place);
      const top = topPlaces(model, history, query, allows, DEPTH, workspace);
      const ideal = wanted.filter(passes).slice(0, DEPTH).fill(1);
      return {
        top,
        ndcg: discountedGain(top.map((place) => +wanted.includes(place))) / discountedGain(ideal),
      };
    }
    const own = [...seen].filter((place) => !errands[place]);
    const ratings = sampleOf(own, 3, seed).map((place) => ({
      place,
      visits: 0,
      rating: 5,
      tipLevel: 0,
      times: [],
    }));
    const [centre] = sampleOf(wanted, 1, seed);
    const { top, ndcg } = ask(user.history);
    const rater = historyOf({ ...user.history, friends: new Uint32Array(0) }, ratings);
    const isNear = (place: number) =>
      !(distanceMeters(lat[centre], lon[centre], lat[place], lon[place]) > FILTER_METERS);
    const kindShare = (places: number[], kind: number) =>
      mean(places.map((place) => +(kinds[place] === kind)));
    return {
      visits: ndcg,
      ratings: ask(rater).ndcg,
      filtered: ask(user.history, isNear).ndcg,
      filteredRatings: ask(rater, isNear).ndcg,
      bestKnown: mean(top.map((place) => +(ranks[place] < ranks.length / 100))),
      kindMix: [...new Set(own.map((place) => kinds[place]))].reduce(
        (sum, kind) => sum + Math.min(kindShare(own, kind), kindShare(top, kind)),
        0,
      ),
    };
  });
  const meanOf = (key: keyof (typeof rows)[number]) => Number(mean(rows.map((row) => row[key])).toFixed(4));
  return {
    /** Asked with the user's earlier visits. */
    visits: meanOf("visits"),
    /** Asked with three of those places, rated 5. */
    ratings: meanOf("ratings"),
    /** Asked with the visits, within a kilometre of one held-out place. */
    filtered: meanOf("filtered"),
    /** The same, asked with the ratings. */
    filteredRatings: meanOf("filteredRatings"),
    /** The share of answers that are among the 1% best-known places. */
    bestKnown: meanOf("bestKnown"),
    /** How far the answer's mix of kinds overlaps the profile's, from 0 to 1. */
    kindMix: meanOf("kindMix"),
  };
}
