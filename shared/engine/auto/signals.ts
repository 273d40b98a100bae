import { columnCounts, filterEntries, gather, range, rowLength, type Sparse } from "../../math/sparse.ts";
import { placeCount, userCount } from "../dataset/city.ts";
import { historyFromCity, type VisitSequences, visitsInOrder } from "../dataset/user-history.ts";
import type { LinkName, Links, Signals } from "../model/auto-index.ts";
import type { IndexedCity } from "../model/index-city.ts";
import type { Parallel } from "../model/parallel.ts";
import {
  covisitProjection,
  editorialListProjection,
  ownedListProjection,
  sequenceProjection,
  transitionProjection,
} from "./candidates/behaviour-links.ts";
import { categoryProjection, distanceLinks, quickNearestPlaces } from "./candidates/content-links.ts";
import { type Projection, projectLinks, quickLinks } from "./candidates/links.ts";
import { type Contributors, contributorsOf } from "./candidates/people.ts";
import { placeFeaturesOf } from "./features/place-features.ts";
import { visitTimesOf } from "./features/visit-times.ts";
import { type Liked, likedPlaces, likesOnly } from "./likes.ts";
import { TRAINING } from "./parameters.ts";

type Projected = Exclude<LinkName, "distance">;

/** Derives from a city all that scoring reads. `nearest` is what `nearestPlaces` gives. */
export async function buildSignals(city: IndexedCity, nearest: Sparse, parallel: Parallel): Promise<Signals> {
  const { projections, withLinks } = planSignals(city, nearest);
  const links: [string, Links][] = [];
  for (const [name, projectionOf] of Object.entries(projections))
    links.push([name, await projectLinks(projectionOf(), parallel)]);
  return withLinks(Object.fromEntries(links) as Record<Projected, Links>);
}

/** The same on this thread, in about a second: links that would take longer are left out. */
export function quickSignals(city: IndexedCity): Signals {
  const { projections, withLinks } = planSignals(city, quickNearestPlaces(city));
  const links = Object.entries(projections).map(([name, projectionOf]) => [name, quickLinks(projectionOf())]);
  return withLinks(Object.fromEntries(links));
}

/** Does all but project the links, which is the heavy part. */
function planSignals(city: IndexedCity, nearest: Sparse) {
  const allLiked = likedPlaces(city);
  const people = contributorsOf(allLiked, placeCount(city));
  const counted = filterEntries(allLiked, (user) => !people.isCopy[user]);
  const liked = { ...counted, entries: gather(allLiked.entries, counted.entries) };
  const owned = ownedListProjection(city);
  const editorial = editorialListProjection(city);
  const popularity = popularityOf(city, liked, people, [owned, editorial]);

  const { sequences, timedPeople } = timedVisitsOf(city, allLiked, people);
  const times = city.activity.times && visitTimesOf(city, sequences, timedPeople);
  const distance = distanceLinks(city, nearest, popularity);
  const projections: Record<Projected, () => Projection> = {
    covisits: () => covisitProjection(allLiked, people),
    lists: () => editorial,
    ownedLists: () => owned,
    sequence: () => sequenceProjection(sequences, timedPeople),
    transitions: () => transitionProjection(sequences, timedPeople),
    categories: () => categoryProjection(city, popularity),
  };
  const withLinks = (links: Record<Projected, Links>): Signals => ({
    links: { ...links, distance: distance.links },
    isCommon: people.isCommon,
    likeCounts: range(userCount(city)).map((user) => (people.isCopy[user] ? 0 : rowLength(allLiked, user))),
    popularity,
    byPopularity: range(popularity.length).sort((a, b) => popularity[b] - popularity[a] || a - b),
    placeFeatures: placeFeaturesOf({
      city,
      liked,
      covisits: links.covisits,
      density: distance.density,
      nowSeconds: times?.nowSeconds ?? 0,
    }),
    times,
  });
  return { projections, withLinks };
}

/** Each user's visits to places that they like, in order, and who counts among the users that have some. */
function timedVisitsOf(city: IndexedCity, liked: Liked, people: Contributors) {
  const { times } = city.activity;
  const timed = filterEntries(
    liked,
    (user, _place, entry) => !!times && !people.isCopy[user] && rowLength(times, liked.entries[entry]) > 0,
  );
  const sequences: VisitSequences = {
    forEach(use) {
      for (let user = 0; times && user < userCount(city); user++)
        use(visitsInOrder(likesOnly(historyFromCity(city, user))), user);
    },
  };
  return { sequences, timedPeople: contributorsOf(timed, placeCount(city)) };
}

/**
 * Each place's share of the users who like it; below the privacy floor it has none. Lists add to it, mainly where
 * users are few. So does the prior, which fades as visits arrive.
 */
function popularityOf(
  city: IndexedCity,
  liked: Sparse,
  { isCommon }: Contributors,
  lists: Projection[],
): Float32Array {
  const users = columnCounts(liked, placeCount(city)).map((count, place) => count * isCommon[place]);
  const listed = lists.reduce((sum, { placesOf }) => sum + placesOf.columns.length, 0);
  const perList =
    listed / (listed + TRAINING.usersPerList * users.reduce((sum, count) => sum + count, 0) || 1);
  const fading = 1 / (1 + users.reduce((sum, count) => sum + count, 0) / users.length);
  const counts = new Float64Array(users).map((count, place) => {
    const listCount = lists.reduce((sum, { groupsOf }) => sum + rowLength(groupsOf, place), 0);
    return count + perList * listCount + TRAINING.priorUsers * city.content.prior[place] ** fading;
  });
  const total = counts.reduce((sum, count) => sum + count, 0);
  return new Float32Array(counts.map((count) => count / total));
}
