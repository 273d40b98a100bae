import { type Random, randomBelow, seededRandom, shuffle } from "../../../math/random.ts";
import { filterEntries, findEntry, rowLength, rowOf, transposeWithEntries } from "../../../math/sparse.ts";
import { firstTime, gatherInteractions, placeCount, userCount } from "../../dataset/city.ts";
import { historyFromCity, visitsInOrder } from "../../dataset/user-history.ts";
import type { Links } from "../../model/auto-index.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { priorWithLists } from "../../places/prior.ts";
import { contributorsOf } from "../candidates/people.ts";
import { isLiked, type Liked, likedPlaces } from "../likes.ts";
import { OUTING_SECONDS } from "../request.ts";

import { FORM, type Fold, packed, type Trial, withTimesOnly } from "./trials.ts";

/** With fewer profiles, a fit would be mostly noise. */
const FEWEST_SUBJECTS = 20;
/** With fewer users than this, editorial lists stand in as profiles too. */
const FEW_USERS = 100;
const WANTED_TRIALS = 14_000;
const MOST_FOLDS = 4;
/** Each fold takes about as much memory as the model. In so large a city, one has trials enough. */
const MOST_PAIRS_FOR_SEVERAL_FOLDS = 1_500_000;
const HIDDEN_SHARE = 0.25;
const MOST_HIDDEN = 60;
const FOLLOWS_A_LINK = 0.9;
const ANONYMOUS_SHARE = 0.1;
const MOST_ANONYMOUS_PLACES = 6;

/** Each forward fold is cut this share of all visits before the next, or before the end. */
const FORWARD_SHARE = 0.15;
const FORWARD_FOLDS = 2;
const FEWEST_TIMED_VISITS = 200;
const WANTED_NEXT_TRIALS = 16_000;

export const hasForwardFolds = ({ activity }: IndexedCity): boolean =>
  (activity.times?.columns.length ?? 0) >= FEWEST_TIMED_VISITS;

/** Random folds teach what goes with what. Where there are times, forward folds teach what comes later. */
export function foldsOf(city: IndexedCity, covisits: Links | null): Fold[] {
  const liked = likedPlaces(city);
  const { isCopy } = contributorsOf(liked, placeCount(city));
  const placesOf = subjectPlaces(city, liked, isCopy);
  if (placesOf.size < FEWEST_SUBJECTS) return [];
  const random = seededRandom(1);
  const isLarge = liked.columns.length > MOST_PAIRS_FOR_SEVERAL_FOLDS;
  const forward = forwardFolds(city, isCopy, isLarge ? 1 : FORWARD_FOLDS, random);
  if (forward.length === 0) return randomFolds(city, placesOf, covisits, isLarge ? 1 : MOST_FOLDS, random);
  return [
    ...randomFolds(city, placesOf, null, isLarge ? 0 : MOST_FOLDS - forward.length, random),
    ...forward,
  ];
}

/** The places of each subject that has at least two. A user with no activity is known by the lists they own. */
function subjectPlaces(city: IndexedCity, liked: Liked, isCopy: Uint8Array): Map<number, number[]> {
  const listed = new Map<number, Set<number>>();
  city.lists.owner.forEach((owner, list) => {
    if (owner >= 0 && rowLength(city.activity, owner) > 0) return;
    const subject = owner >= 0 ? owner : userCount(city) + list;
    const places = listed.get(subject) ?? new Set();
    for (const place of rowOf(city.lists.places, list)) places.add(place);
    listed.set(subject, places);
  });
  const subjects = new Map<number, number[]>();
  for (let user = 0; user < userCount(city); user++) {
    const places = [...(listed.get(user) ?? (isCopy[user] ? [] : rowOf(liked, user)))];
    if (places.length > 1) subjects.set(user, places);
  }
  if (subjects.size >= FEW_USERS) return subjects;
  for (const [subject, places] of listed) if (places.size > 1) subjects.set(subject, [...places]);
  return subjects;
}

/** A fold tries at most half of the profiles, so that it stays much like the whole city. Small cities get more folds. */
function randomFolds(
  city: IndexedCity,
  placesOf: Map<number, number[]>,
  covisits: Links | null,
  most: number,
  random: Random,
): Fold[] {
  const subjects = [...placesOf.keys()];
  const size = Math.min(WANTED_TRIALS, Math.floor(subjects.length / 2));
  return Array.from({ length: Math.min(most, Math.round(WANTED_TRIALS / size)) }, (_, fold) => {
    if (fold % 2 === 0) shuffle(subjects, random);
    const trials = subjects.slice((fold % 2) * size, ((fold % 2) + 1) * size).map((subject): Trial => {
      let places = shuffle([...(placesOf.get(subject) ?? [])], random);
      const isAnonymous = random() < ANONYMOUS_SHARE && places.length <= MOST_HIDDEN;
      if (covisits && !isAnonymous) places = inLikelyOrder(places, covisits, random);
      const count = Math.max(
        Math.min(MOST_HIDDEN, Math.max(1, Math.round(HIDDEN_SHARE * places.length))),
        isAnonymous ? places.length - 1 - randomBelow(random, MOST_ANONYMOUS_PLACES) : 0,
      );
      const isUser = subject < userCount(city) && rowLength(city.activity, subject) > 0;
      const form = isAnonymous || !isUser ? FORM.anonymous : 0;
      return { subject, form, hidden: places.slice(0, count), rated: form ? places.slice(count) : [] };
    });
    const hiddenOf = new Map(trials.map(({ subject, hidden }) => [subject, new Set(hidden)]));
    const rest = withPlacesOnly(city, (subject, place) => !hiddenOf.get(subject)?.has(place));
    return { city: rest, whole: city, trials: { general: packed(trials), next: packed([]) } };
  });
}

/**
 * Puts shuffled places in an order that they might have been visited in: most follow one that they are linked to.
 * Later visits come in outings of their own, so in a city without times, a stretch of this order stands for them.
 * Places hidden one by one would teach the ranker to fill in past outings.
 */
function inLikelyOrder(order: number[], { offsets, columns, strengths }: Links, random: Random): number[] {
  const positions = new Map(order.map((place, i) => [place, i]));
  for (let i = 1; i < order.length; i++) {
    if (random() >= FOLLOWS_A_LINK) continue;
    let chosen = i;
    let total = 0;
    for (let link = offsets[order[i - 1]]; link < offsets[order[i - 1] + 1]; link++) {
      const position = positions.get(columns[link]) ?? -1;
      if (position < i) continue;
      const weight = (strengths[link] * strengths[link]) ** 2;
      total += weight;
      if (random() * total < weight) chosen = position;
    }
    [order[i], order[chosen]] = [order[chosen], order[i]];
    positions.set(order[i], i).set(order[chosen], chosen);
  }
  // Well-linked places come early. From a random start, each place is as likely to be hidden as any other.
  const start = randomBelow(random, order.length);
  return [...order.slice(start), ...order.slice(0, start)];
}

/** Each knows the city up to a time, and asks for the visits between then and the next fold's. */
function forwardFolds(city: IndexedCity, isCopy: Uint8Array, count: number, random: Random): Fold[] {
  if (!hasForwardFolds(city)) return [];
  const sorted = city.activity.times?.columns.toSorted() ?? [];
  const timeAt = (fold: number): number =>
    sorted[Math.floor(sorted.length * (1 - fold * FORWARD_SHARE))] ?? Infinity;
  const nextShare = WANTED_NEXT_TRIALS / (count * FORWARD_SHARE * sorted.length);
  return Array.from({ length: count }, (_, fold) => {
    const [cut, end] = [timeAt(fold + 1), timeAt(fold)];
    const general: Trial[] = [];
    const next: Trial[] = [];
    for (let user = 0; user < userCount(city); user++) {
      if (isCopy[user] && rowLength(city.activity, user) > MOST_ANONYMOUS_PLACES) continue;
      const history = historyFromCity(city, user);
      const { places, seconds } = visitsInOrder(history);
      const from = seconds.findIndex((time) => time >= cut);
      const to = seconds.findLastIndex((time) => time < end) + 1;
      if (from < 0 || from >= to) continue;
      const isWanted = (place: number) => isLiked(city.activity, findEntry(city.activity, user, place));
      // From the cut, and from some time later, as a profile is live while the model grows old.
      for (const visitCount of new Set([from, from + randomBelow(random, to - from)])) {
        const known = new Set(places.subarray(0, visitCount));
        const hidden = [...new Set(places.subarray(visitCount, to))].filter(
          (place) => !known.has(place) && isWanted(place),
        );
        if (visitCount === 0 || hidden.length === 0) continue;
        const trial = { subject: user, form: FORM.forward, visitCount, hidden: hidden.slice(0, MOST_HIDDEN) };
        general.push(random() < ANONYMOUS_SHARE ? anonymously(trial, [...known], 1, random) : trial);
      }
      for (let visit = from; visit < to; visit++) {
        if (random() < nextShare && isWanted(places[visit]))
          next.push(nextTrial(user, places, seconds, visit, random));
      }
    }
    const trials = {
      general: packed(shuffle(general, random).slice(0, WANTED_TRIALS / count ** 2)),
      next: packed(shuffle(next, random)),
    };
    return { city: cityBefore(city, cut), whole: city, trials };
  }).filter(({ city: { activity } }) => activity.columns.length > 0);
}

/** Most tell the time alone. Of those on an outing, some take the other forms that a request with `at` may have. */
function nextTrial(
  user: number,
  places: Uint32Array,
  seconds: Uint32Array,
  visit: number,
  random: Random,
): Trial {
  const trial = {
    subject: user,
    form: FORM.forward | FORM.withTime,
    visitCount: visit,
    hidden: [places[visit]],
  };
  const isOnOuting = visit > 0 && seconds[visit] - seconds[visit - 1] <= OUTING_SECONDS;
  if (!isOnOuting || random() < 0.75) return trial;
  const form = FORM.forward | FORM.withPosition | (random() < 0.6 ? FORM.withTime : 0);
  if (random() < 0.5) return { ...trial, form: form | (random() < 0.7 ? FORM.withoutLastVisit : 0) };
  const earlier = [...new Set(places.subarray(0, visit - 1))].filter((place) => place !== places[visit]);
  return anonymously({ ...trial, form }, earlier, 0, random);
}

/** The trial as asked by nobody known, who rates a few of these places. */
const anonymously = (trial: Trial, places: number[], fewest: number, random: Random): Trial => ({
  ...trial,
  form: trial.form | FORM.anonymous,
  rated: shuffle(places, random).slice(0, fewest + randomBelow(random, MOST_ANONYMOUS_PLACES)),
});

/** Takes the other places out of each subject's activity, and out of the lists that they own, which would give them away. */
function withPlacesOnly(city: IndexedCity, isKept: (subject: number, place: number) => boolean): IndexedCity {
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
  const earlier = withPlacesOnly(city, (subject, place) => {
    const entry = subject < userCount(city) ? findEntry(city.activity, subject, place) : -1;
    return entry < 0 || firstTime(city.activity, entry) < cutSeconds;
  });
  return { ...earlier, activity: withTimesOnly(earlier.activity, (_entry, seconds) => seconds < cutSeconds) };
}
