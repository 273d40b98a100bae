import type { HomeLevel } from "../../../domain/profile.ts";
import { boxAround, distanceMeters } from "../../../math/geography.ts";
import { pointsInBox } from "../../../math/spatial-index.ts";
import { userCount } from "../../dataset/city.ts";
import { indexOfString } from "../../dataset/strings.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import { CENTRE_RADIUS_METERS, centreOf } from "./centre.ts";

/** The users that a strategy allows as neighbours. The user's own stale row is never one. */
export interface EligibleUsers {
  has(user: number): boolean;
  /** May cost more than the neighbours themselves, so only predictions ask for it. */
  count(): number;
}

const NOBODY: EligibleUsers = { has: () => false, count: () => 0 };

export function everyone(model: NeighbourModel, history: UserHistory): EligibleUsers {
  return {
    has: (user) => user !== history.user,
    count: () => userCount(model) - (history.user >= 0 ? 1 : 0),
  };
}

export function friendsWithin(model: NeighbourModel, history: UserHistory, steps: number): EligibleUsers {
  const { offsets, columns } = model.users.friends;
  const isReached = new Uint8Array(userCount(model));
  const reached = Array.from(history.friends);
  for (const friend of reached) isReached[friend] = 1;
  // Marked but never queued, so that no path runs through friendships which have since ended.
  if (history.user >= 0) isReached[history.user] = 1;

  let next = 0;
  for (let step = 2; step <= steps; step++) {
    for (const end = reached.length; next < end; next++) {
      const user = reached[next];
      for (let entry = offsets[user]; entry < offsets[user + 1]; entry++) {
        const friend = columns[entry];
        if (isReached[friend] === 1) continue;
        isReached[friend] = 1;
        reached.push(friend);
      }
    }
  }
  return { has: (user) => isReached[user] === 1 && user !== history.user, count: () => reached.length };
}

/** A city may span counties and a county may hold cities, so neither is wider than the other. */
const LEVELS_COMPARED: Record<HomeLevel, HomeLevel[]> = {
  county: ["county", "state", "country"],
  city: ["city", "state", "country"],
  state: ["state", "country"],
  country: ["country"],
};

export function sameHome(model: NeighbourModel, history: UserHistory, level: HomeLevel): EligibleUsers {
  if (!history.home[level]) return NOBODY;
  const { homes, homeNames } = model.users;
  const wanted = LEVELS_COMPARED[level].map((compared) => ({
    names: homes[compared],
    name: indexOfString(homeNames, history.home[compared] ?? ""),
  }));
  const has = (user: number): boolean => {
    for (const { names, name } of wanted) if (names[user] !== name) return false;
    return user !== history.user;
  };
  const count = (): number => {
    let found = 0;
    for (let user = userCount(model) - 1; user >= 0; user--) if (has(user)) found++;
    return found;
  };
  return { has, count };
}

/** Two users share an area when the circles around their centres overlap. */
const AREA_METERS = 2 * CENTRE_RADIUS_METERS;

export function sameArea(model: NeighbourModel, history: UserHistory): EligibleUsers {
  const centre = centreOf(model.places, history.places, history.visits);
  if (centre < 0) return NOBODY;
  const { lat, lon } = model.places;
  const { centres, centredUsers } = model.neighbourIndex;
  const isNear = (place: number): boolean =>
    place >= 0 && distanceMeters(lat[centre], lon[centre], lat[place], lon[place]) <= AREA_METERS;
  const count = (): number => {
    let found = history.user >= 0 && isNear(centres[history.user]) ? -1 : 0;
    for (const place of pointsInBox(model.spatial, boxAround(lat[centre], lon[centre], AREA_METERS))) {
      if (centredUsers[place] > 0 && isNear(place)) found += centredUsers[place];
    }
    return found;
  };
  return { has: (user) => user !== history.user && isNear(centres[user]), count };
}
