import type { Fact } from "../../domain/fact.ts";
import type { PlaceList } from "../../domain/list.ts";
import type { PartialPlace } from "../../domain/place.ts";
import { HOME_LEVELS, type Home, type HomeLevel, type Profile } from "../../domain/profile.ts";
import { append, growable } from "../../math/growable.ts";
import { gather, gatherRows, type NumberArray, sparseFromRows } from "../../math/sparse.ts";
import { type Activity, type City, foldCase, type Lists, type Users } from "./city.ts";
import { interactionsOf } from "./interactions.ts";
import { placeColumns } from "./place-columns.ts";
import { byId, compareIds, packStrings, type Strings } from "./strings.ts";

/** A city, with what its columns leave out of its facts, so that places and lists can be edited later. */
export interface Snapshot extends City {
  source: {
    /** Each list as JSON: the city's by id, then users' own. */
    lists: Strings;
    /** The ids that users' activity names, but no place has. Sorted. */
    missingPlaceIds: Strings;
  };
}

export interface CityBuilder {
  /** Takes facts in any order, each id once. */
  add(fact: Fact): void;
  /**
   * Leaves out references to places and friends that were never added. The result is the same in whatever order
   * facts came.
   */
  finish(): City;
  /** In place of `finish`. */
  snapshot(): Snapshot;
}

/** A user's interactions are the entries `from` up to `to` of the log. */
interface LoggedUser {
  id: string;
  home: Home;
  friends: readonly string[];
  from: number;
  to: number;
}

type Numbering = ReadonlyMap<string, number>;

/** Profiles go straight into typed columns, so that millions of visits never exist as objects at once. */
const createLog = () => ({
  /** Numbers in order of arrival, until all places are known and sorted. */
  draftNumbers: new Map<string, number>(),
  place: growable(Uint32Array),
  visits: growable(Uint32Array),
  rating: growable(Float64Array),
  tipLevel: growable(Uint8Array),
  times: growable(Uint32Array),
  timeOffsets: { ...growable(Uint32Array), length: 1 },
});
type InteractionLog = ReturnType<typeof createLog>;

export function createCityBuilder(): CityBuilder {
  const places: PartialPlace[] = [];
  const lists: PlaceList[] = [];
  const ownLists: PlaceList[] = [];
  const users = new Map<string, LoggedUser>();
  const log = createLog();
  const sortedLists = () => [...lists.sort(byId), ...ownLists.sort(byOwner)];
  const builder: CityBuilder = {
    add(fact) {
      if (fact.kind === "place") places.push(fact.place);
      else if (fact.kind === "list") lists.push(fact.list);
      else {
        const { id: ownerId, lists: own = [] } = fact.profile;
        users.set(ownerId, logProfile(log, fact.profile));
        for (const { placeIds } of own)
          ownLists.push({ id: "", placeIds, ownerId, size: null, collaborative: false });
      }
    },
    finish() {
      for (const { ownerId: id } of lists) {
        if (id !== null && !users.has(id)) users.set(id, { id, home: {}, friends: [], from: 0, to: 0 });
      }
      const sortedUsers = [...users.values()].sort(byId);
      const placeNumbers = numbering(places.sort(byId).map(({ id }) => id));
      const userNumbers = numbering(sortedUsers.map(({ id }) => id));
      return {
        places: placeColumns(places),
        users: userColumns(sortedUsers, userNumbers),
        activity: activityColumns(log, sortedUsers, placeNumbers),
        lists: listColumns(sortedLists(), placeNumbers, userNumbers),
      };
    },
    snapshot() {
      const known = new Set(places.map(({ id }) => id));
      const named = new Set(log.place.values.subarray(0, log.place.length));
      const missing = [...log.draftNumbers.keys()].filter((id, draft) => named.has(draft) && !known.has(id));
      return { ...builder.finish(), source: sourceColumns(sortedLists(), missing) };
    },
  };
  return builder;
}

export const sourceColumns = (lists: PlaceList[], missingPlaceIds: string[]): Snapshot["source"] => ({
  lists: packStrings(
    lists.map(({ id, placeIds, ownerId, size, collaborative }) =>
      JSON.stringify({ id, placeIds, ownerId, size, collaborative }),
    ),
  ),
  missingPlaceIds: packStrings(missingPlaceIds.sort()),
});

export function cityFromFacts(facts: Iterable<Fact>): City {
  const builder = createCityBuilder();
  for (const fact of facts) builder.add(fact);
  return builder.finish();
}

export const byOwner = (a: PlaceList, b: PlaceList): number => compareIds(a.ownerId ?? "", b.ownerId ?? "");

export const numbering = (keys: readonly string[]): Numbering =>
  new Map(keys.map((key, number) => [key, number]));

const distinctNumbers = (keys: readonly string[], numbers: Numbering): number[] =>
  [...new Set(keys.map((key) => numbers.get(key) ?? -1))].filter((number) => number >= 0);

const ascending = (numbers: Iterable<number>): Uint32Array => Uint32Array.from(numbers).sort();

function logProfile(log: InteractionLog, profile: Profile): LoggedUser {
  const from = log.place.length;
  const draftNumberOf = (placeId: string): number => {
    const known = log.draftNumbers.get(placeId);
    if (known === undefined) log.draftNumbers.set(placeId, log.draftNumbers.size);
    return known ?? log.draftNumbers.size - 1;
  };
  for (const interaction of interactionsOf(profile, draftNumberOf)) {
    append(log.place, interaction.place);
    append(log.visits, interaction.visits);
    append(log.rating, interaction.rating);
    append(log.tipLevel, interaction.tipLevel);
    for (const time of interaction.times) append(log.times, time);
    append(log.timeOffsets, log.times.length);
  }
  return { id: profile.id, home: profile.home, friends: profile.friends, from, to: log.place.length };
}

function userColumns(users: readonly LoggedUser[], userNumbers: Numbering): Users {
  const friends = users.map((): number[] => []);
  users.forEach((record, user) => {
    for (const friend of distinctNumbers(record.friends, userNumbers)) {
      if (friend === user) continue;
      friends[user].push(friend);
      friends[friend].push(user);
    }
  });
  const nameAt = (user: LoggedUser, level: HomeLevel) => foldCase(user.home[level] ?? "");
  const names = new Set([""]);
  for (const user of users) for (const level of HOME_LEVELS) names.add(nameAt(user, level));
  const homeNames = [...names].sort();
  const homeNumbers = numbering(homeNames);
  const column = (level: HomeLevel) =>
    Uint32Array.from(users, (user) => homeNumbers.get(nameAt(user, level)) ?? 0);
  return {
    ids: packStrings(users.map((user) => user.id)),
    friends: sparseFromRows(friends.map((row) => ascending(new Set(row)))),
    homeNames: packStrings(homeNames),
    homes: Object.fromEntries(HOME_LEVELS.map((level) => [level, column(level)])) as Users["homes"],
  };
}

function activityColumns(
  log: InteractionLog,
  users: readonly LoggedUser[],
  placeNumbers: Numbering,
): Activity {
  const finalNumbers = Int32Array.from(log.draftNumbers.keys(), (id) => placeNumbers.get(id) ?? -1);
  const offsets = new Uint32Array(users.length + 1);
  const places = new Uint32Array(log.place.length);
  const entries = new Uint32Array(log.place.length);
  const entryOfPlace = new Uint32Array(placeNumbers.size);
  let count = 0;
  users.forEach(({ from, to }, user) => {
    for (let entry = from; entry < to; entry++) {
      const place = finalNumbers[log.place.values[entry]];
      if (place < 0) continue;
      places[count++] = place;
      entryOfPlace[place] = entry;
    }
    places.subarray(offsets[user], count).sort();
    for (let i = offsets[user]; i < count; i++) entries[i] = entryOfPlace[places[i]];
    offsets[user + 1] = count;
  });
  const kept = entries.subarray(0, count);
  const optional = <Values extends NumberArray>(values: Values): Values | null => {
    if (!kept.some((entry) => values[entry] !== 0)) return null;
    return gather(values, kept);
  };
  const times = gatherRows({ offsets: log.timeOffsets.values, columns: log.times.values }, kept);
  return {
    offsets,
    columns: places.slice(0, count),
    visits: gather(log.visits.values, kept),
    ratings: optional(log.rating.values),
    tipLevels: optional(log.tipLevel.values),
    times: times.columns.length > 0 ? times : null,
  };
}

export function listColumns(
  lists: readonly PlaceList[],
  placeNumbers: Numbering,
  userNumbers: Numbering,
): Lists {
  const kept = lists
    .map((list) => ({ list, places: ascending(distinctNumbers(list.placeIds, placeNumbers)) }))
    .filter(({ places }) => places.length > 0);
  return {
    places: sparseFromRows(kept.map(({ places }) => places)),
    owner: Int32Array.from(kept, ({ list }) =>
      list.ownerId === null ? -1 : (userNumbers.get(list.ownerId) ?? -1),
    ),
    size: Uint32Array.from(kept, ({ list, places }) => Math.max(list.size ?? 0, places.length)),
    collaborative: Uint8Array.from(kept, ({ list }) => Number(list.collaborative)),
    ids: packStrings(kept.map(({ list }) => (list.ownerId === null ? "" : list.id))),
  };
}
