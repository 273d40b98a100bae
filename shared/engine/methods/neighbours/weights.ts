import { addToCell, clearAccumulator, createAccumulator } from "../../../math/accumulator.ts";
import { cachedPer } from "../../../math/cached.ts";
import { findEntry, rowLength } from "../../../math/sparse.ts";
import { scratchPer, type Workspace } from "../../../math/workspace.ts";
import { userCount } from "../../dataset/city.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { NeighbourModel, PreferenceSource, PreferenceTotals } from "../../model/neighbour-index.ts";
import { preferenceAt, preferenceColumn, totalsOf } from "./preferences.ts";

/** All that is needed to compare the asking user with the city's other users. */
export interface Comparison {
  model: NeighbourModel;
  history: UserHistory;
  source: PreferenceSource;
  totals: PreferenceTotals;
  workspace: Workspace;
}

/**
 * How alike two users are. A weight is computed with a single division, so that mathematically equal weights are
 * equal floats too, and their tie is broken by user id.
 */
export interface UserSimilarity {
  /** Calls back once for each user whose weight may be above 0. */
  weigh(comparison: Comparison, offer: (user: number, weight: number) => void): void;
  /** The part of one user's weight that is owed to each place which they share with the user. */
  partsOf(comparison: Comparison, user: number): { place: number; part: number }[];
}

const productsOf = scratchPer((model: NeighbourModel) => createAccumulator(userCount(model)));

/** The cosine of two whole preference vectors. The inverted index finds the users who share a place. */
export const COSINE: UserSimilarity = {
  weigh({ model, history, source, totals, workspace }, offer) {
    const { offsets, columns, entries } = model.visitors;
    const own = preferenceColumn(history, source);
    const theirs = preferenceColumn(model.activity, source);
    const products = productsOf(workspace, model);
    clearAccumulator(products);
    for (let i = 0; i < own.length; i++) {
      const preference = preferenceAt(own, i);
      if (preference === 0) continue;
      const place = history.places[i];
      for (let at = offsets[place]; at < offsets[place + 1]; at++) {
        addToCell(products, columns[at], preference * preferenceAt(theirs, entries[at]));
      }
    }
    const { sumOfSquares } = totalsOf(own);
    for (let i = 0; i < products.count; i++) {
      const user = products.touched[i];
      const product = products.values[user];
      if (product > 0)
        offer(user, Math.sqrt((product * product) / (sumOfSquares * totals.sumsOfSquares[user])));
    }
  },

  partsOf({ model, history, source, totals }, user) {
    const own = preferenceColumn(history, source);
    const theirs = preferenceColumn(model.activity, source);
    const lengths = Math.sqrt(totalsOf(own).sumOfSquares * totals.sumsOfSquares[user]);
    return commonEntries(model, history, user).map(({ place, ownEntry, entry }) => ({
      place,
      part: (preferenceAt(own, ownEntry) * preferenceAt(theirs, entry)) / lengths,
    }));
  },
};

/** The mean of two Jaccard indices: of the friend sets, and of the visited places. For the user's friends only. */
export const FRIENDS_AND_PLACES: UserSimilarity = {
  weigh({ model, history }, offer) {
    const { friends } = model.users;
    const isFriend = new Uint8Array(userCount(model));
    for (const friend of history.friends) isFriend[friend] = 1;
    const visitsInCommon = visitOverlap(model, history);
    for (const friend of history.friends) {
      let mutual = 0;
      for (let at = friends.offsets[friend]; at < friends.offsets[friend + 1]; at++) {
        mutual += isFriend[friends.columns[at]];
      }
      // The user is among this friend's friends now, whether or not the model knows it yet.
      const isKnown = history.user >= 0 && findEntry(friends, friend, history.user) >= 0;
      const allFriends = history.friends.length + rowLength(friends, friend) + (isKnown ? 0 : 1) - mutual;
      const { common, allPlaces } = visitsInCommon(friend);
      offer(friend, (mutual * allPlaces + common.length * allFriends) / (2 * allFriends * allPlaces));
    }
  },

  partsOf({ model, history }, user) {
    const { common, allPlaces } = visitOverlap(model, history)(user);
    return common.map((place) => ({ place, part: 1 / (2 * allPlaces) }));
  },
};

function visitOverlap(model: NeighbourModel, history: UserHistory) {
  const ownCount = totalsOf(history.visits).count;
  return (user: number) => {
    const common = commonEntries(model, history, user)
      .filter(({ ownEntry, entry }) => history.visits[ownEntry] > 0 && model.activity.visits[entry] > 0)
      .map(({ place }) => place);
    // At least 1, so that the index of two empty sets is 0.
    const allPlaces = Math.max(ownCount + model.neighbourIndex.visitedCounts[user] - common.length, 1);
    return { common, allPlaces };
  };
}

const entriesByPlace = cachedPer(
  (history: UserHistory) => new Map(Array.from(history.places, (place, i) => [place, i])),
);

function commonEntries({ activity }: NeighbourModel, history: UserHistory, user: number) {
  const ownEntries = entriesByPlace(history);
  const common = [];
  for (let entry = activity.offsets[user]; entry < activity.offsets[user + 1]; entry++) {
    const place = activity.columns[entry];
    const ownEntry = ownEntries.get(place);
    if (ownEntry !== undefined) common.push({ place, ownEntry, entry });
  }
  return common;
}
