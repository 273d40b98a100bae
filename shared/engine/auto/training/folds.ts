import { type Random, randomBelow, seededRandom, shuffle } from "../../../math/random.ts";
import { filterEntries, findEntry, rowLength, rowOf, transposeWithEntries } from "../../../math/sparse.ts";
import { firstTime, gatherInteractions, placeCount, userCount } from "../../dataset/city.ts";
import { historyFromCity, visitsInOrder } from "../../dataset/user-history.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { priorWithLists } from "../../places/prior.ts";
import { contributorsOf } from "../candidates/people.ts";
import { isLiked, type Liked, likedPlaces } from "../likes.ts";
import { TRAINING } from "../parameters.ts";
import { OUTING_SECONDS } from "../request.ts";
import { type Fold, type TrainingQuery, withTimesOnly } from "./queries.ts";

/** Each fold takes about as much memory as the model. In so large a city, one has queries enough. */
const MOST_PAIRS_FOR_SEVERAL_FOLDS = 1_500_000;
/** Long profiles must not outweigh the others. */
const MOST_HIDDEN = 60;
const MOST_ANONYMOUS_PLACES = 6;
const FEWEST_TIMED_VISITS = 200;

/**
 * A fold is a copy of the city with some visits held out. Random folds teach which places go together.
 * Where visits have times, forward folds are cut at a moment, and teach what comes later.
 */
export function foldsOf(city: IndexedCity): Fold[] {
  const liked = likedPlaces(city);
  const { isCopy } = contributorsOf(liked, placeCount(city));
  const placesOf = placesByUser(city, liked, isCopy);
  if (placesOf.size < TRAINING.fewestProfiles) return [];
  const random = seededRandom(1);
  const isLarge = liked.columns.length > MOST_PAIRS_FOR_SEVERAL_FOLDS;
  const forward = forwardFolds(city, isCopy, isLarge ? 1 : TRAINING.timeFolds, random);
  if (forward.length === 0) return randomFolds(city, placesOf, isLarge ? 1 : TRAINING.folds, random);
  return [...randomFolds(city, placesOf, isLarge ? 0 : TRAINING.folds - forward.length, random), ...forward];
}

/** The places of each user that has at least two. A user with no activity is known by the lists they own. */
function placesByUser(city: IndexedCity, liked: Liked, isCopy: Uint8Array): Map<number, number[]> {
  const listed = new Map<number, Set<number>>();
  city.lists.owner.forEach((owner, list) => {
    if (owner >= 0 && rowLength(city.activity, owner) > 0) return;
    const user = owner >= 0 ? owner : userCount(city) + list;
    const places = listed.get(user) ?? new Set();
    for (const place of rowOf(city.lists.places, list)) places.add(place);
    listed.set(user, places);
  });
  const byUser = new Map<number, number[]>();
  for (let user = 0; user < userCount(city); user++) {
    const places = [...(listed.get(user) ?? (isCopy[user] ? [] : rowOf(liked, user)))];
    if (places.length > 1) byUser.set(user, places);
  }
  if (byUser.size >= TRAINING.fewUsers) return byUser;
  for (const [user, places] of listed) if (places.size > 1) byUser.set(user, [...places]);
  return byUser;
}

/** A fold hides places from at most half of the profiles, so that it stays much like the whole city. Small cities get more folds. */
function randomFolds(
  city: IndexedCity,
  placesOf: Map<number, number[]>,
  most: number,
  random: Random,
): Fold[] {
  const users = [...placesOf.keys()];
  const size = Math.min(TRAINING.queries.general, Math.floor(users.length / 2));
  return Array.from({ length: Math.min(most, Math.round(TRAINING.queries.general / size)) }, (_, fold) => {
    if (fold % 2 === 0) shuffle(users, random);
    const queries = users.slice((fold % 2) * size, ((fold % 2) + 1) * size).map((user): TrainingQuery => {
      const places = shuffle([...(placesOf.get(user) ?? [])], random);
      const isAnonymous = random() < TRAINING.anonymousShare && places.length <= MOST_HIDDEN;
      const count = Math.max(
        Math.min(MOST_HIDDEN, Math.max(1, Math.round(TRAINING.hiddenShare * places.length))),
        isAnonymous ? places.length - 1 - randomBelow(random, MOST_ANONYMOUS_PLACES) : 0,
      );
      const isUser = user < userCount(city) && rowLength(city.activity, user) > 0;
      return {
        user,
        hidden: places.slice(0, count),
        rated: isAnonymous || !isUser ? places.slice(count) : undefined,
      };
    });
    const hiddenOf = new Map(queries.map(({ user, hidden }) => [user, new Set(hidden)]));
    const rest = withPlacesOnly(city, (user, place) => !hiddenOf.get(user)?.has(place));
    return { city: rest, whole: city, queries: { general: queries, next: [] } };
  });
}

/** Each fold has the city's visits up to its cut, and asks for those between there and the next fold's cut. */
function forwardFolds(city: IndexedCity, isCopy: Uint8Array, count: number, random: Random): Fold[] {
  const sorted = city.activity.times?.columns.toSorted() ?? [];
  if (sorted.length < FEWEST_TIMED_VISITS) return [];
  const timeAt = (fold: number): number =>
    sorted[Math.floor(sorted.length * (1 - fold * TRAINING.timeFoldShare))] ?? Infinity;
  const nextShare = TRAINING.queries.next / (count * TRAINING.timeFoldShare * sorted.length);
  return Array.from({ length: count }, (_, fold) => {
    const [cut, end] = [timeAt(fold + 1), timeAt(fold)];
    const general: TrainingQuery[] = [];
    const next: TrainingQuery[] = [];
    for (let user = 0; user < userCount(city); user++) {
      if (isCopy[user] && rowLength(city.activity, user) > MOST_ANONYMOUS_PLACES) continue;
      const history = historyFromCity(city, user);
      const { places, seconds } = visitsInOrder(history);
      const from = seconds.findIndex((time) => time >= cut);
      const to = seconds.findLastIndex((time) => time < end) + 1;
      if (from < 0 || from >= to) continue;
      const isWanted = (place: number) => isLiked(city.activity, findEntry(city.activity, user, place));
      // Ask at the cut and again later, since in service a profile keeps growing after the model was built.
      for (const visitCount of new Set([from, from + randomBelow(random, to - from)])) {
        const known = new Set(places.subarray(0, visitCount));
        const hidden = [...new Set(places.subarray(visitCount, to))].filter(
          (place) => !known.has(place) && isWanted(place),
        );
        if (visitCount === 0 || hidden.length === 0) continue;
        const query = { user, visitCount, hidden: hidden.slice(0, MOST_HIDDEN) };
        general.push(random() < TRAINING.anonymousShare ? anonymously(query, [...known], 1, random) : query);
      }
      for (let visit = from; visit < to; visit++) {
        if (random() < nextShare && isWanted(places[visit]))
          next.push(nextQuery(user, places, seconds, visit, random));
      }
    }
    const queries = {
      general: shuffle(general, random).slice(0, TRAINING.queries.general / count ** 2),
      next: shuffle(next, random),
    };
    return { city: cityBefore(city, cut), whole: city, queries };
  }).filter(({ city: { activity } }) => activity.columns.length > 0);
}

/** A query for one visit. Most give only the time. Some give a position or no user, as a request with `at` may. */
function nextQuery(
  user: number,
  places: Uint32Array,
  seconds: Uint32Array,
  visit: number,
  random: Random,
): TrainingQuery {
  const query = { user, visitCount: visit, hidden: [places[visit]], at: { hasTime: true } };
  const isOnOuting = visit > 0 && seconds[visit] - seconds[visit - 1] <= OUTING_SECONDS;
  if (!isOnOuting || random() < 0.75) return query;
  const at = { hasTime: random() < 0.6, hasPosition: true };
  if (random() < 0.5) return { ...query, at: { ...at, lacksLastVisit: random() < 0.7 } };
  const earlier = [...new Set(places.subarray(0, visit - 1))].filter((place) => place !== places[visit]);
  return anonymously({ ...query, at }, earlier, 0, random);
}

/** The query as asked by nobody known, who rates a few of these places. */
const anonymously = (
  query: TrainingQuery,
  places: number[],
  fewest: number,
  random: Random,
): TrainingQuery => ({
  ...query,
  rated: shuffle(places, random).slice(0, fewest + randomBelow(random, MOST_ANONYMOUS_PLACES)),
});

/** Takes the other places out of each user's activity, and out of the lists that they own, which would give them away. */
function withPlacesOnly(city: IndexedCity, isKept: (user: number, place: number) => boolean): IndexedCity {
  const { activity, lists } = city;
  const { entries, ...kept } = filterEntries(activity, isKept);
  const { offsets, columns } = filterEntries(lists.places, (list, place) =>
    isKept(lists.owner[list] >= 0 ? lists.owner[list] : userCount(city) + list, place),
  );
  const fewerLists = { ...lists, places: { offsets, columns } };
  return {
    ...city,
    content: { ...city.content, prior: priorWithLists(city, fewerLists) },
    activity: { ...kept, ...gatherInteractions(activity, entries) },
    lists: fewerLists,
    visitors: transposeWithEntries(kept, placeCount(city)),
  };
}

function cityBefore(city: IndexedCity, cutSeconds: number): IndexedCity {
  const earlier = withPlacesOnly(city, (user, place) => {
    const entry = user < userCount(city) ? findEntry(city.activity, user, place) : -1;
    return entry < 0 || firstTime(city.activity, entry) < cutSeconds;
  });
  return { ...earlier, activity: withTimesOnly(earlier.activity, (_entry, seconds) => seconds < cutSeconds) };
}
