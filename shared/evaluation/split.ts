import { emptyProfile, type Profile } from "../domain/profile.ts";
import {
  type Activity,
  type City,
  gatherInteractions,
  type Interactions,
  type Lists,
  userCount,
} from "../engine/dataset/city.ts";
import { historyFromCity, historyFromProfile, type UserHistory } from "../engine/dataset/user-history.ts";
import { selectLists } from "../engine/methods/lists/build.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { filterEntries, findEntry, range, rowLength, rowOf } from "../math/sparse.ts";
import { EvaluationError } from "./run.ts";

const HELD_OUT_PERCENT = 30;
const TRAINING_PERCENT = 80;

export interface TestUser {
  /** What the training part knows of them. */
  history: UserHistory;
  heldOut: Interactions & { places: Uint32Array };
}

export interface Split {
  training: City;
  testUsers: TestUser[];
}

/** Holds out a random 30% of each user's places, rounded down, with all that the user did there. */
export function randomSplit(city: City, seed: number): Split {
  const random = seededRandom(seed);
  const { activity } = city;
  const isHeldOut = new Uint8Array(activity.columns.length);
  for (let user = 0; user < userCount(city); user++) {
    const count = rowLength(activity, user);
    const chosen = shuffle(range(count), random).subarray(0, Math.floor((count * HELD_OUT_PERCENT) / 100));
    for (const i of chosen) isHeldOut[activity.offsets[user] + i] = 1;
  }
  const training = { ...city, activity: selectActivity(activity, (entry) => isHeldOut[entry] === 0) };
  const test = { ...city, activity: selectActivity(activity, (entry) => isHeldOut[entry] === 1) };
  const heldOut = Array.from(range(userCount(city)), (user) => historyFromCity(test, user));
  if (test.activity.columns.length === 0) {
    throw new EvaluationError(
      "Nothing can be held out: that takes a user with at least 4 places. Supply visits.csv.",
    );
  }
  return splitOf(training, heldOut);
}

/** A visit after the cut. */
export interface LaterVisit {
  /** Any number for each user. Below the city's count of users, it is the city's own. */
  user: number;
  place: number;
  seconds: number;
  trip?: string | null;
  /** Marks it for the any-place protocol. */
  scored?: boolean;
  /** It only joins its user's profile. */
  isHistory?: boolean;
}

/** Whether most visits have a time. */
export const hasTimes = ({ activity }: City): boolean =>
  2 * (activity.times?.columns.length ?? 0) > activity.visits.reduce((sum, visits) => sum + visits, 0);

/**
 * Trains on the first 80% of all timed visits, and holds out the rest. What has no time stays, but for the rating of a
 * place that its user first visits after the cut.
 */
export function timeSplit(city: City): Split & { laterVisits: LaterVisit[] } {
  const { activity } = city;
  const { times } = activity;
  const sorted = times?.columns.toSorted() ?? [];
  const cut = sorted[Math.floor((sorted.length * TRAINING_PERCENT) / 100)];
  if (!times || !(sorted[0] < cut)) {
    throw new EvaluationError(
      "The city can't be split in time: that takes visits.csv with a column of different times.",
    );
  }
  const earlier = filterEntries(times, (_entry, seconds) => seconds < cut);
  const laterCount = (entry: number) => rowLength(times, entry) - rowLength(earlier, entry);
  const visits = activity.visits.map((count, entry) => count - laterCount(entry));
  const before = { ...activity, visits, times: { offsets: earlier.offsets, columns: earlier.columns } };
  const training = {
    ...city,
    activity: selectActivity(before, (entry) => visits[entry] > 0 || laterCount(entry) === 0),
  };
  const test = { ...city, activity: selectActivity(activity, (entry) => laterCount(entry) > 0) };

  const heldOut = Array.from(range(userCount(city)), (user) => historyFromCity(test, user));
  const laterVisits = heldOut.flatMap(({ user, places, times }) =>
    Array.from(places).flatMap((place, entry) =>
      Array.from(times ? rowOf(times, entry) : [], (seconds) => ({ user, place, seconds })).filter(
        ({ seconds }) => seconds >= cut,
      ),
    ),
  );
  return { ...knownAtCut(splitOf(training, heldOut)), laterVisits };
}

/** Leaves out the test users of whom the training part has no places. */
export const knownAtCut = ({ training, testUsers }: Split): Split => ({
  training,
  testUsers: testUsers.filter(({ history }) => history.places.length > 0),
});

/** Trains on the whole city and tests on these profiles, of users whom the city may not know. */
export function givenSplit(city: City, testProfiles: readonly Profile[]): Split {
  const heldOut = testProfiles.map((profile) => historyFromProfile(city, profile, true));
  if (heldOut.every(({ places }) => places.length === 0))
    throw new EvaluationError("The test file has no rows.");
  return splitOf(city, heldOut);
}

/** At most `most` of the items, chosen at random, in their own order. */
export function sampleOf<Item>(items: readonly Item[], most: number | undefined, seed: number): Item[] {
  const chosen = shuffle(range(items.length), seededRandom(seed)).subarray(0, most);
  return Array.from(chosen.sort(), (index) => items[index]);
}

function splitOf(training: City, heldOut: readonly UserHistory[]): Split {
  const stranger = historyFromProfile(training, emptyProfile(""), false);
  const testUsers = heldOut
    .filter(({ places }) => places.length > 0)
    .map((held) => ({
      history: held.user < 0 ? stranger : historyFromCity(training, held.user),
      heldOut: held,
    }));
  const owners = new Set(training.lists.owner.filter((owner) => owner >= 0));
  const secrets = new Map(
    testUsers
      .filter(({ history }) => owners.has(history.user))
      .map((user) => [user.history.user, newPlacesOf(user)]),
  );
  return { training: { ...training, lists: withoutHeldOut(training.lists, secrets) }, testUsers };
}

/** The held-out places that the user has not been to in training. */
export function newPlacesOf({ history, heldOut }: TestUser): Set<number> {
  const places = new Set(heldOut.places);
  for (const place of history.places) places.delete(place);
  return places;
}

/** The city with the places that users first visit later taken out of their own lists. */
export function withoutLaterPlaces(city: City, laterVisits: readonly LaterVisit[]): City {
  const secrets = new Map<number, Set<number>>();
  for (const { user, place } of laterVisits) {
    if (user >= userCount(city) || findEntry(city.activity, user, place) >= 0) continue;
    secrets.set(user, (secrets.get(user) ?? new Set<number>()).add(place));
  }
  return { ...city, lists: withoutHeldOut(city.lists, secrets) };
}

/** A user's own lists would give away the places held out from them. */
function withoutHeldOut(lists: Lists, secrets: Map<number, Set<number>>): Lists {
  const places = filterEntries(lists.places, (list, place) => !secrets.get(lists.owner[list])?.has(place));
  const size = lists.size.map(
    (whole, list) => whole - rowLength(lists.places, list) + rowLength(places, list),
  );
  return selectLists({ ...lists, places, size }, (list) => rowLength(places, list) > 0);
}

function selectActivity(activity: Activity, keep: (entry: number) => boolean): Activity {
  const { offsets, columns, entries } = filterEntries(activity, (_user, _place, entry) => keep(entry));
  return { offsets, columns, ...gatherInteractions(activity, entries) };
}
