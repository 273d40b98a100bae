import { groupBy } from "../../domain/collections.ts";
import { mix } from "../../math/random.ts";
import { rowOf } from "../../math/sparse.ts";
import { type City, placeCount, userCount } from "./city.ts";

// The privacy floor keeps an answer from being read as one person's history. Personal data may bring a place into
// an answer only if that place, and the one that leads to it, are both common, and if enough people support the link.

/** A place is common when this many people have it. */
export const FLOOR_USERS = 3;
/** A link or a vote needs this many different people. */
export const FLOOR_SUPPORTERS = 2;

export interface People {
  /** Accounts with exactly the same places count as one person. For each user, this is the first such account. */
  personOf: Uint32Array;
  /** 1 for a place that enough people have. */
  isCommon: Uint8Array;
}

export function findPeople(city: City): People {
  const { activity, lists } = city;
  const ownedLists = groupBy(lists.owner.keys(), (list) => lists.owner[list]);
  const personOf = new Uint32Array(userCount(city));
  const peopleAt = new Uint32Array(placeCount(city));
  const personByPlaces = new Map<number, number>();
  for (let user = 0; user < personOf.length; user++) {
    const rows = ownedLists.get(user)?.map((list) => rowOf(lists.places, list));
    const places = rows ? union([rowOf(activity, user), ...rows]) : rowOf(activity, user);
    const key = hashOfSet(places);
    personOf[user] = personByPlaces.get(key) ?? user;
    if (personOf[user] !== user) continue;
    personByPlaces.set(key, user);
    for (let i = 0; i < places.length; i++) peopleAt[places[i]]++;
  }
  return { personOf, isCommon: Uint8Array.from(peopleAt, (people) => Number(people >= FLOOR_USERS)) };
}

function union(rows: Uint32Array[]): Uint32Array {
  const places = new Set<number>();
  for (const row of rows) for (const place of row) places.add(place);
  return Uint32Array.from(places);
}

/** 53 bits, the same in any order. A collision counts two people as one, which errs on the safe side. */
export function hashOfSet(places: Uint32Array): number {
  let low = 0;
  let high = 0;
  for (let i = 0; i < places.length; i++) {
    const hash = mix(places[i] + 1);
    low = (low + hash) | 0;
    high = (high + mix(hash ^ 0x9e3779b9)) | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
