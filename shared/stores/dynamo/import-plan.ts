import { EVENT_KIND_NAMES } from "../../domain/event.ts";
import { emptyPlace } from "../../domain/place.ts";
import { applyListChange, applyPlaceChange, applyUserChange } from "../../intake/apply-changes.ts";
import type { Changes, ListChange, PlaceChange, Table, UserChange } from "../../intake/changes.ts";
import type { Table as DynamoTable } from "./client.ts";
import type { Barred } from "./erasure.ts";
import { IMPORTED, idIn, LIST, listPartition, PLACE, placePartition, USER, userPartition } from "./layout.ts";
import { correctList, toListRecord } from "./lists.ts";
import { changedFields, correctPlace, filledFields } from "./places.ts";
import { recordText } from "./records.ts";
import type { Survey } from "./survey.ts";
import { fromUserRecord, toUserRecord, type UserRecord } from "./user-record.ts";

/** A change to one imported record: from its stored text to what it should hold, null being no record. */
export interface Revision {
  pk: string;
  revise(stored: string | null): object | null;
  /** Writes the changed values into the API's edit of the same place or list, which would otherwise hide them. */
  correctEdit?(table: DynamoTable, stored: string | null, now: number): Promise<void>;
}

export interface ImportPlan {
  changes: Changes;
  replace: ReadonlySet<Table>;
  barred: Barred;
  /** List ids by owner. */
  owned: ReadonlyMap<string, string[]>;
}

export function listsByOwner(changes: Changes): Map<string, string[]> {
  const owned = new Map<string, string[]>();
  for (const { id, ownerId } of changes.lists()) {
    if (ownerId && !owned.get(ownerId)?.push(id)) owned.set(ownerId, [id]);
  }
  return owned;
}

/** The part of a user's record that each table fills. */
const USER_PARTS = new Map<Table, keyof UserRecord>([
  ["users", "home"],
  ["friends", "friends"],
  ...EVENT_KIND_NAMES.map((kind) => [kind, kind] as const),
]);

function withoutReplaced(record: UserRecord, replace: ReadonlySet<Table>): UserRecord {
  const kept = { ...record };
  for (const [table, part] of USER_PARTS) if (replace.has(table)) delete kept[part];
  return kept;
}

function placeRevision(change: PlaceChange, { replace }: ImportPlan): Revision {
  return {
    pk: placePartition(change.id),
    revise(stored) {
      const place =
        stored && !replace.has("places") ? { ...emptyPlace(change.id), ...JSON.parse(stored) } : null;
      return filledFields(applyPlaceChange(place, change));
    },
    correctEdit: (table, stored, now) =>
      correctPlace(table, change.id, changedFields(JSON.parse(stored ?? "{}"), change), now),
  };
}

function userRevision(change: UserChange, { replace, barred }: ImportPlan): Revision {
  return {
    pk: userPartition(change.id),
    revise(stored) {
      if (barred.isBarredUser(change.id)) return null;
      const record = withoutReplaced(JSON.parse(stored ?? "{}"), replace);
      const profile = applyUserChange(fromUserRecord(change.id, record), change);
      const friends = profile.friends.filter((friend) => !barred.isBarredUser(friend));
      return toUserRecord({ ...profile, friends }, record.lists);
    },
  };
}

function ownerRevision(id: string, listIds: string[], { replace, barred }: ImportPlan): Revision {
  return {
    pk: userPartition(id),
    revise(stored) {
      if (barred.isBarredUser(id)) return null;
      const record: UserRecord = JSON.parse(stored ?? "{}");
      const kept = replace.has("lists") ? [] : (record.lists ?? []);
      return toUserRecord(fromUserRecord(id, record), [...kept, ...listIds]);
    },
  };
}

function listRevision(change: ListChange, { replace, barred }: ImportPlan): Revision {
  return {
    pk: listPartition(change.id),
    revise(stored) {
      const old = stored && !replace.has("lists") ? { id: change.id, ...JSON.parse(stored) } : null;
      const list = applyListChange(old, change);
      return list.ownerId !== null && barred.isBarredUser(list.ownerId) ? null : toListRecord(list);
    },
    correctEdit: (table, _, now) => correctList(table, change, now),
  };
}

/** For a place or list that is stored only if the city has no imported one. */
const ifMissing = (revision: Revision): Revision => ({
  ...revision,
  revise: (stored) => (stored ? JSON.parse(stored) : revision.revise(null)),
});

/** Adds the rows that the user's record lacks, and changes none that it has. */
function missingRowsRevision(change: UserChange, plan: ImportPlan): Revision {
  return {
    pk: userPartition(change.id),
    revise(stored) {
      const record: UserRecord = JSON.parse(stored ?? "{}");
      const whole = userRevision({ ...change, home: record.home ? {} : change.home }, plan).revise(null);
      const { visits, ...kept } = fromUserRecord(change.id, record);
      // A stored count of 0 is no count, so it must not replace the file's.
      const keptVisits = new Map(
        Array.from(visits, ([placeId, { times, untimed }]) => [placeId, { times, untimed: untimed || null }]),
      );
      const rows =
        whole && applyUserChange(fromUserRecord(change.id, whole), { ...kept, visits: keptVisits });
      return rows && toUserRecord(rows, record.lists);
    },
  };
}

interface Stage {
  count: number;
  revisions: Iterable<Revision>;
}

function stage<T>(count: number, all: () => Iterable<T>, toRevision: (one: T) => Revision): Stage {
  function* revisions() {
    for (const one of all()) yield toRevision(one);
  }
  return { count, revisions: revisions() };
}

/**
 * An import's revisions, in stages that each touch a partition once. The order depends on the changes alone, so a
 * position in it is a checkpoint. Owners point to their lists before those exist, so that an erasure finds them all.
 */
export function importStages(plan: ImportPlan, { onlyMissing = false } = {}): Stage[] {
  const { changes, owned } = plan;
  const { counts, places, users, lists } = changes;
  // A backup brings its own edits, with the corrections that files had made to them.
  const uncorrecting = (revision: Revision) =>
    changes.isSeparated ? { ...revision, correctEdit: undefined } : revision;
  const adapted = (revision: Revision) => uncorrecting(onlyMissing ? ifMissing(revision) : revision);
  return [
    stage(counts.places, places, (change) => adapted(placeRevision(change, plan))),
    stage(counts.users, users, (change) => (onlyMissing ? missingRowsRevision : userRevision)(change, plan)),
    stage(
      owned.size,
      () => owned,
      ([id, listIds]) => ownerRevision(id, listIds, plan),
    ),
    stage(counts.lists, lists, (change) => adapted(listRevision(change, plan))),
  ];
}

function idsOf(all: Iterable<{ id: string }>): Set<string> {
  return new Set(Array.from(all, ({ id }) => id));
}

/** A user of whom `--replace` leaves nothing, and whom the files don't name, is removed. */
function prunedUser(stored: string, id: string, isInChanges: boolean, plan: ImportPlan): UserRecord | null {
  const { replace, owned } = plan;
  const record: UserRecord = JSON.parse(stored);
  const kept = isInChanges ? record : withoutReplaced(record, replace);
  if (replace.has("lists") && !owned.has(id)) delete kept.lists;
  if (isInChanges || Object.keys(kept).length > 0) return kept;
  // A record that was empty before stands for a row of the users table, or for a friend of someone erased.
  return stored === "{}" && !replace.has("users") ? kept : null;
}

/** What `--replace` must still take out of records that the changes don't rewrite. */
export function findRemovals(survey: Survey, plan: ImportPlan): Revision[] {
  const { changes, replace } = plan;
  if (replace.size === 0) return [];
  const touchesUsers = [...replace].some((name) => name === "lists" || USER_PARTS.has(name));
  const places = replace.has("places") ? idsOf(changes.places()) : null;
  const lists = replace.has("lists") ? idsOf(changes.lists()) : null;
  const users = touchesUsers ? idsOf(changes.users()) : null;

  const removals: Revision[] = [];
  for (const [pk, items] of survey) {
    if (!items.some(({ sk }) => sk === IMPORTED)) continue;
    const id = idIn(pk);
    if (pk.startsWith(USER) && users) {
      const revise = (stored: string | null) => (stored ? prunedUser(stored, id, users.has(id), plan) : null);
      const stored = recordText(items, IMPORTED);
      if (stored && JSON.stringify(revise(stored)) !== stored) removals.push({ pk, revise });
    }
    const isDropped = pk.startsWith(PLACE)
      ? places?.has(id) === false
      : lists?.has(id) === false && pk.startsWith(LIST);
    if (isDropped) removals.push({ pk, revise: () => null });
  }
  return removals;
}
