import { mix } from "../../../math/random.ts";
import {
  columnCounts,
  filterEntries,
  rowCount,
  rowLength,
  rowOf,
  type Sparse,
} from "../../../math/sparse.ts";
import { FLOOR_USERS, hashOfSet } from "../../dataset/privacy.ts";

// The privacy floor is counted apart for each source, among the people whose facts that source uses.
// Otherwise three people's untimed visits would let one person's route through.

/** Those whose facts make one signal. */
export interface Contributors {
  /** 1 for an account that counts for nothing: it has no places, those of another, or nearly those of several. */
  isCopy: Uint8Array;
  /** 1 for a place that enough of the others have to pass the privacy floor. */
  isCommon: Uint8Array;
}

/** Shorter profiles are often much alike by chance. */
const FEWEST_PLACES_OF_A_NEAR_COPY = 8;
const NEAR_COPY_JACCARD = 0.5;
/** Two people who travel together have nearly the same places. A crowd that does is more likely pushing one. */
const MOST_ALIKE = 2;
/** Each band finds a pair at that Jaccard index with a chance of a quarter. */
const BANDS = 8;
const MOST_IN_A_BUCKET = 4;

/** `placesOf` has an ascending row of places for each account. */
export function contributorsOf(placesOf: Sparse, placeCount: number): Contributors {
  const isCopy = new Uint8Array(rowCount(placesOf));
  const known = new Set<number>();
  const isNearCopy = nearCopyFinder(placesOf, placeCount);
  for (let user = 0; user < isCopy.length; user++) {
    const key = hashOfSet(rowOf(placesOf, user));
    isCopy[user] = Number(rowLength(placesOf, user) === 0 || known.has(key) || isNearCopy(user));
    known.add(key);
  }
  const counts = columnCounts(
    filterEntries(placesOf, (user) => isCopy[user] === 0),
    placeCount,
  );
  return { isCopy, isCommon: new Uint8Array(placeCount).map((_, place) => +(counts[place] >= FLOOR_USERS)) };
}

/** Tells whether an account is much like enough of those asked about before. It finds them by MinHash (Broder 1997). */
function nearCopyFinder(placesOf: Sparse, placeCount: number): (user: number) => boolean {
  const buckets = new Map<number, number[]>();
  const holder = new Int32Array(placeCount).fill(-1);
  const { offsets, columns } = placesOf;

  const isAlike = (user: number, other: number): boolean => {
    let shared = 0;
    for (let i = offsets[other]; i < offsets[other + 1]; i++) shared += +(holder[columns[i]] === user);
    return shared >= NEAR_COPY_JACCARD * (rowLength(placesOf, user) + rowLength(placesOf, other) - shared);
  };

  return (user) => {
    if (rowLength(placesOf, user) < FEWEST_PLACES_OF_A_NEAR_COPY) return false;
    const places = rowOf(placesOf, user);
    for (let i = 0; i < places.length; i++) holder[places[i]] = user;
    const keys = Array.from({ length: BANDS }, (_, band) => bandKey(places, band));
    const alike = new Set<number>();
    for (const key of keys)
      for (const other of buckets.get(key) ?? []) if (isAlike(user, other)) alike.add(other);
    if (alike.size >= MOST_ALIKE) return true;
    for (const key of keys) {
      const bucket = buckets.get(key) ?? [];
      // The oldest leaves, so that accounts made in one go always meet, however well trodden their places are.
      if (bucket.push(user) > MOST_IN_A_BUCKET) bucket.shift();
      buckets.set(key, bucket);
    }
    return false;
  };
}

/** The two places that come first in the band's two random orders, as one small integer. */
function bandKey(places: Uint32Array, band: number): number {
  const salt = mix(band + 1);
  let first = 2 ** 31 - 1;
  let second = first;
  for (let i = 0; i < places.length; i++) {
    const hash = mix(places[i] ^ salt);
    first = Math.min(first, hash);
    second = Math.min(second, Math.imul(hash, 0x9e3779b1));
  }
  return mix(first ^ mix(second)) >> 2;
}
