import { byEventKind, eventsOf, mergeEvents, type UserEvents, visitCount } from "../domain/event.ts";
import type { Fact } from "../domain/fact.ts";
import { FACT_LIMITS } from "../domain/limits.ts";
import type { PlaceList } from "../domain/list.ts";
import { emptyPlace, type PartialPlace, type Place } from "../domain/place.ts";
import { emptyProfile, HOME_LEVELS, type Home, type Profile } from "../domain/profile.ts";
import { cityFromFacts } from "../engine/dataset/builder.ts";
import type { City } from "../engine/dataset/city.ts";
import type { Changes, CoveredKeys, ListChange, PlaceChange, UserChange } from "./changes.ts";

// None of these alters its arguments, and applying a change twice is the same as applying it once.

const KEYED_BYTES = { names: FACT_LIMITS.namesBytes, attributes: FACT_LIMITS.attributesBytes };

/** The fields that a change gives a place, with the stored names and attributes that it has no column for. */
export function fieldsOfChange(
  stored: Partial<Place> | null,
  { covered, ...fields }: PlaceChange,
): PartialPlace {
  for (const field of ["names", "attributes"] as const) {
    const keys = covered?.[field];
    if (!keys || !stored?.[field]) continue;
    const kept = Object.entries(stored[field]).filter(([key]) => !keys.includes(key));
    const joined = { ...Object.fromEntries(kept), ...fields[field] };
    if (Buffer.byteLength(JSON.stringify(joined)) <= KEYED_BYTES[field]) Reflect.set(fields, field, joined);
  }
  return fields;
}

/** One change that does what two would, one after the other. */
export function joinPlaceChanges(earlier: PlaceChange, later: PlaceChange): PlaceChange {
  function keysOf(field: keyof CoveredKeys): string[] | undefined {
    const lists = [earlier, later].filter((change) => field in change).map(({ covered }) => covered?.[field]);
    return lists.length > 0 && lists.every(Array.isArray) ? [...new Set(lists.flat())] : undefined;
  }
  return {
    ...earlier,
    ...fieldsOfChange(earlier, later),
    covered: { names: keysOf("names"), attributes: keysOf("attributes") },
  };
}

export function applyPlaceChange(stored: Place | null, change: PlaceChange): Place {
  return { ...(stored ?? emptyPlace(change.id)), ...fieldsOfChange(stored, change) };
}

export function applyListChange(stored: PlaceList | null, change: ListChange): PlaceList {
  return { ownerId: null, size: null, collaborative: false, ...stored, ...change };
}

function mergeHomes(stored: Home, change: Home): Home {
  const home: Home = {};
  for (const level of HOME_LEVELS) {
    const name = change[level] ?? stored[level];
    if (name) home[level] = name;
  }
  return home;
}

function mergeVisits(stored: Profile["visits"], change: UserChange["visits"]): Profile["visits"] {
  const visits = new Map(stored);
  for (const [placeId, { times, untimed }] of change) {
    const before = stored.get(placeId);
    const merged = {
      times: (before ? [...new Set([...before.times, ...times])] : [...times]).sort((a, b) => a - b),
      untimed: untimed ?? before?.untimed ?? 0,
    };
    if (visitCount(merged) > 0) visits.set(placeId, merged);
    else visits.delete(placeId);
  }
  return visits;
}

export function applyUserChange(stored: Profile | null, change: UserChange): Profile {
  const before = stored ?? emptyProfile(change.id);
  // A file's count of visits replaces the stored one, where the merge rule would add the two.
  const after: UserEvents = { ...change, visits: mergeVisits(before.visits, change.visits) };
  const events = byEventKind<UserEvents>((kind) =>
    kind === "visits"
      ? after[kind]
      : mergeEvents(kind, [...eventsOf(kind, before), ...eventsOf(kind, after)]),
  );
  return {
    id: change.id,
    home: mergeHomes(before.home, change.home),
    ...events,
    friends: [...new Set([...before.friends, ...change.friends])].sort(),
  };
}

/** The facts that the changes would leave in an empty city. */
export function* factsFromChanges(changes: Changes): Generator<Fact> {
  for (const change of changes.places()) yield { kind: "place", place: applyPlaceChange(null, change) };
  for (const change of changes.lists()) yield { kind: "list", list: applyListChange(null, change) };
  // A backup's tables already show its edits, except for users' own lists and interests.
  const own = new Map<string, Pick<Profile, "lists" | "interests">>();
  for (const edit of changes.edits ?? []) {
    const parts = own.get(edit.id);
    if (edit.type === "interests") own.set(edit.id, { ...parts, interests: new Map(edit.interests) });
    if (edit.type !== "own-list") continue;
    const list = { id: edit.listId, name: edit.name, placeIds: edit.placeIds };
    own.set(edit.id, { ...parts, lists: [...(parts?.lists ?? []), list] });
  }
  for (const change of changes.users()) {
    yield { kind: "user", profile: { ...applyUserChange(null, change), ...own.get(change.id) } };
  }
}

export const cityFromChanges = (changes: Changes): City => cityFromFacts(factsFromChanges(changes));
