import { mix } from "../../math/random.ts";
import { rowCount, rowOf, type Sparse } from "../../math/sparse.ts";
import { type City, lastTime } from "../dataset/city.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import { type Strings, stringAt, stringCount } from "../dataset/strings.ts";
import { hashText } from "../pipeline/cursor.ts";

/** Fitted weights are reused until this share of the city has changed. docs/performance.md gives what that costs. */
export const MOST_DRIFT = 0.05;

/**
 * How much of what a fit learns from has changed: the share of the places, of users' activity, or of all links with
 * lists and friendships, whichever is largest. A thing that was altered counts twice, as one gone and one new.
 */
export function driftBetween(before: City, after: City): number {
  const [old, current] = [before, after].map(hashesOf);
  return Math.max(...old.map((hashes, i) => changedShare(hashes, current[i])));
}

const hashEach = (strings: Strings): Uint32Array =>
  new Uint32Array(stringCount(strings)).map((_, i) => hashText(stringAt(strings, i)));

const joined = (a: number, b: number): number => mix(mix(a) + b);

/** They go by ids, since one new place changes the numbers of the others. */
function hashesOf({ places, users, activity, lists }: City) {
  const [placeIds, userIds] = [places.ids, users.ids].map(hashEach);
  const categories = hashEach(places.categoryNames);
  const links = new Uint32Array(
    activity.columns.length + lists.places.columns.length + users.friends.columns.length,
  );
  let count = 0;
  function add(matrix: Sparse, hashOf: (row: number, column: number, entry: number) => number): void {
    for (let row = 0; row < rowCount(matrix); row++) {
      for (let entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; entry++)
        links[count++] = hashOf(row, matrix.columns[entry], entry);
    }
  }
  add(activity, (user, place, entry) => {
    const opinion = 100 * (activity.ratings?.[entry] ?? 0) + (activity.tipLevels?.[entry] ?? 0);
    const visits = joined(activity.visits[entry], lastTime(activity, entry));
    return joined(joined(userIds[user], placeIds[place]), joined(opinion, visits));
  });
  // A list is known by its first place and its owner, since editorial ones keep no id.
  add(lists.places, (list, place) => {
    const first = placeIds[lists.places.columns[lists.places.offsets[list]]];
    return joined(joined(userIds[lists.owner[list]] ?? 0, first), placeIds[place]);
  });
  add(users.friends, (user, friend) => joined(userIds[user], userIds[friend]));
  const described = placeIds.map((id, place) => {
    const named = rowOf(places.categories, place).reduce((sum, name) => joined(sum, categories[name]), id);
    const position = joined(1e4 * places.lat[place] || 0, 1e4 * places.lon[place] || 0);
    return joined(joined(named, position), hashText(fieldAt(places, place, "kind") ?? ""));
  });
  return [described, links.slice(0, activity.columns.length), links].map((hashes) => hashes.sort());
}

/** Of two ascending arrays, the values that only one has, as a share of the first. */
function changedShare(before: Uint32Array, after: Uint32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    const step = before[i] - after[j];
    if (step === 0) shared++;
    if (step <= 0) i++;
    if (step >= 0) j++;
  }
  return (before.length + after.length - 2 * shared) / Math.max(1, before.length);
}
