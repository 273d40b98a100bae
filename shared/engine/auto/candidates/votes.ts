import {
  type Accumulator,
  addToCell,
  clearAccumulator,
  createAccumulator,
} from "../../../math/accumulator.ts";
import { cachedPer } from "../../../math/cached.ts";
import { rowLength, type Sparse, transpose } from "../../../math/sparse.ts";
import { keepLargest } from "../../../math/top-k.ts";
import { scratchPer } from "../../../math/workspace.ts";
import { placeCount, userCount } from "../../dataset/city.ts";
import { FLOOR_SUPPORTERS } from "../../dataset/privacy.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { isLiked, likedPlaces } from "../likes.ts";
import { LIMITS } from "../parameters.ts";
import type { Request } from "../request.ts";
import { addPlace, type Column } from "./accumulator.ts";

// Candidates from other users' places. By the privacy floor, users are matched only through places that several
// people have, and a place counts only if several of the matched users have it.

/** Place → the users who like it. */
export const likersOf = cachedPer((city: IndexedCity): Sparse => {
  const { activity, visitors } = city;
  let entry = 0;
  while (entry < activity.columns.length && isLiked(activity, entry)) entry++;
  return entry === activity.columns.length ? visitors : transpose(likedPlaces(city), placeCount(city));
});

/** The step that takes an even sample of a place's users. */
export const strideOver = (users: Sparse, place: number): number =>
  Math.ceil(rowLength(users, place) / LIMITS.visitors);

const scratchOf = scratchPer((city: IndexedCity) => ({
  overlaps: createAccumulator(userCount(city)),
  voters: createAccumulator(userCount(city)),
  closest: new Uint32Array(userCount(city)),
  closeness: new Float32Array(userCount(city)),
  votes: createAccumulator(placeCount(city)),
  heads: new Uint32Array(placeCount(city)),
}));

/** By user, how much of the profile they share. A place counts for less the more people like it. */
export function overlapsOf(request: Request): Accumulator {
  if (request.overlaps) return request.overlaps;
  const { city, signals, history, likes, workspace } = request;
  const { overlaps } = scratchOf(workspace, city);
  const likers = likersOf(city);
  clearAccumulator(overlaps);
  for (const { place, weight } of likes) {
    if (!signals.isCommon[place]) continue;
    const stride = strideOver(likers, place);
    const amount = weight * stride * rowLength(likers, place) ** -0.75;
    for (let i = likers.offsets[place]; i < likers.offsets[place + 1]; i += stride) {
      const user = likers.columns[i];
      if (user !== history.user && signals.likeCounts[user] > 0) addToCell(overlaps, user, amount);
    }
  }
  request.overlaps = overlaps;
  return overlaps;
}

export const addNeighbours = (request: Request, column: Column): void =>
  addVotes(request, column, overlapsOf(request), LIMITS.neighbours);

export function addFriends(request: Request, column: Column): void {
  const { voters } = scratchOf(request.workspace, request.city);
  clearAccumulator(voters);
  for (const friend of request.history.friends) addToCell(voters, friend, 1);
  addVotes(request, column, voters, LIMITS.friends);
}

/** Counts the users of highest sum² / places, which is a squared cosine but for a constant. */
function addVotes(request: Request, column: Column, voters: Accumulator, most: number): void {
  const { city, signals, history, workspace } = request;
  const { activity } = city;
  const { closest, closeness, votes, heads } = scratchOf(workspace, city);
  let count = 0;
  for (let i = 0; i < voters.count; i++) {
    const user = voters.touched[i];
    const places = signals.likeCounts[user];
    if (user === history.user || places === 0 || places > LIMITS.placesOfVoter) continue;
    closeness[count] = (voters.values[user] * voters.values[user]) / places;
    closest[count++] = user;
  }
  keepLargest(closeness, closest, count, most);

  for (let i = 0; i < Math.min(count, most); i++) {
    for (let entry = activity.offsets[closest[i]]; entry < activity.offsets[closest[i] + 1]; entry++) {
      if (!isLiked(activity, entry)) continue;
      addToCell(votes, activity.columns[entry], closeness[i]);
      heads[activity.columns[entry]]++;
    }
  }
  for (let i = 0; i < votes.count; i++) {
    const place = votes.touched[i];
    if (heads[place] >= FLOOR_SUPPORTERS && signals.isCommon[place])
      addPlace(column, place, votes.values[place]);
    heads[place] = 0;
  }
  clearAccumulator(votes);
}
