import {
  type Deletion,
  type EventEdit,
  fieldTimes,
  isHiddenBy,
  UNDATED_IN_TABLE,
  type UserEdit,
} from "../../domain/edit.ts";
import {
  byEventKind,
  columnsOf,
  EVENT_KIND_NAMES,
  EVENT_KINDS,
  type EventKind,
  eventFrom,
  eventsOf,
  isTimed,
  mergeEvents,
  timeOf,
  type UserEvent,
  type UserEvents,
  valueIn,
} from "../../domain/event.ts";
import { HOME_LEVELS, type Profile } from "../../domain/profile.ts";
import { compareIds } from "../../engine/dataset/strings.ts";
import type { Item } from "./client.ts";
import {
  CHUNK,
  FRIEND,
  HOME,
  IMPORTED,
  INTERESTS,
  idIn,
  OWN_LIST,
  OWNS,
  TOMBSTONE,
  userKey,
  writtenAt,
} from "./layout.ts";
import { type PackedRecord, packRecord, parseRecord, recordText } from "./records.ts";
import { fromUserRecord, type UserRecord } from "./user-record.ts";

/** Each edit of a user is one item of their partition, beside the imported record. */

export const isErased = (items: readonly Item[]): boolean => items[0]?.sk === TOMBSTONE;
export const withoutTombstone = (items: readonly Item[]): Item[] => items.slice(isErased(items) ? 1 : 0);
export const withPrefix = (items: readonly Item[], prefix: string): Item[] =>
  items.filter((item) => item.sk.startsWith(prefix));

/** A friendship's turn counts its changes: odd while it holds, even once it has ended. */
export const isFriendly = (turn: number): boolean => turn % 2 === 1;

const eventPrefix = (kind: EventKind): string => `${EVENT_KINDS[kind].singular}#`;
/** A kind without times has one item for each place, which holds either the event or its deletion. */
const deletionPrefix = (kind: EventKind): string => (isTimed(kind) ? `${kind}-deleted#` : eventPrefix(kind));

const KIND_BY_PREFIX = new Map(
  EVENT_KIND_NAMES.flatMap((kind) =>
    [eventPrefix(kind), deletionPrefix(kind)].map((prefix) => [prefix, kind]),
  ),
);

function eventItem(id: string, { kind, event, origin, fromFilesOf }: EventEdit): Item {
  const suffix = isTimed(kind) ? `#${timeOf(event) ?? ""}${origin ? `~${origin}` : ""}` : "";
  const item: Item = { ...userKey(id, eventPrefix(kind) + event.placeId + suffix), fromFilesOf };
  for (const [name, { type, fallback }] of columnsOf(kind)) {
    if (type !== "time" && valueIn(event, name) !== fallback) item[name] = valueIn(event, name);
  }
  return item;
}

function deletionItem(id: string, { kind, placeId, until, later }: Deletion): Item {
  const key = userKey(id, deletionPrefix(kind) + placeId);
  if (!isTimed(kind)) return { ...key, deleted: true };
  return { ...key, until, later: later.length > 0 ? JSON.stringify(later) : undefined };
}

/** The attribute of the home's item that says when one level was written. */
export const levelTime = (level: string): string => `${level}At`;

/** An edit without a time of its own is made `now`. */
export function packEdit(id: string, edit: UserEdit, now: number): PackedRecord {
  const { at = now } = edit;
  const plain = (head: Item): PackedRecord => ({ head: { ...head, at }, chunks: [] });
  const record = (sk: string, value: unknown) =>
    packRecord({ ...userKey(id, sk), at }, JSON.stringify(value), now);
  switch (edit.type) {
    case "event":
      return plain(eventItem(id, edit));
    case "deletion":
      return plain(deletionItem(id, edit));
    case "home":
      return plain({ ...userKey(id, HOME), ...edit.home });
    case "friendship":
      return plain({ ...userKey(id, FRIEND + edit.friendId), turn: edit.holds ? 1 : 2 });
    case "interests":
      return record(INTERESTS, edit.interests);
    case "own-list":
      return record(OWN_LIST + edit.listId, { name: edit.name, placeIds: edit.placeIds });
    case "deleted-own-list":
      return record(OWN_LIST + edit.listId, null);
    case "reset-own-list":
      return record(OWN_LIST + edit.listId, false);
  }
}

function eventEditIn(item: Item, kind: EventKind): EventEdit | Deletion {
  const { sk, until = 0, later = "[]" } = item;
  // Before format 3, a deleted rating was a null one.
  const isDeletion = isTimed(kind)
    ? sk.startsWith(deletionPrefix(kind))
    : item.deleted || item.rating === null;
  if (isDeletion) {
    return {
      type: "deletion",
      kind,
      placeId: idIn(sk),
      until: Number(until),
      later: JSON.parse(String(later)),
    };
  }
  const cut = isTimed(kind) ? sk.lastIndexOf("#") : sk.length;
  const [time, origin] = sk.slice(cut + 1).split("~");
  const event = eventFrom(kind, idIn(sk.slice(0, cut)), (name, { type }) => {
    if (type !== "time") return item[name];
    return time === "" ? null : Number(time);
  });
  // Before format 3, a merge didn't mark what came from files. Only files give counts without a time, though.
  const fromFilesOf = item.fromFilesOf?.toString() ?? (time === "" && "count" in event ? origin : undefined);
  return { type: "event", kind, event, origin, fromFilesOf };
}

/** The edit that one of a partition's items holds, if it holds one. */
export function editIn(item: Item, items: readonly Item[]): UserEdit | null {
  const edit = undatedEditIn(item, items);
  if (edit && edit.type !== "home") edit.at = writtenAt(item);
  return edit;
}

function undatedEditIn(item: Item, items: readonly Item[]): UserEdit | null {
  const { sk } = item;
  const prefix = sk.slice(0, sk.indexOf("#") + 1);
  const kind = KIND_BY_PREFIX.get(prefix);
  if (kind) return eventEditIn(item, kind);
  if (prefix === FRIEND)
    return { type: "friendship", friendId: idIn(sk), holds: isFriendly(Number(item.turn)) };
  if (sk === HOME) {
    const levels = HOME_LEVELS.filter((level) => item[level] !== undefined);
    const home = Object.fromEntries(levels.map((level) => [level, item[level]]));
    const times = fieldTimes(home, (level) => Number(item[levelTime(level)] ?? UNDATED_IN_TABLE));
    return { type: "home", home, times };
  }
  if (sk !== INTERESTS && prefix !== OWN_LIST) return null;
  const value = JSON.parse(recordText(items, sk) ?? "null");
  if (sk === INTERESTS) return { type: "interests", interests: value ?? [] };
  if (value) return { type: "own-list", listId: idIn(sk), ...value };
  return { type: value === null ? "deleted-own-list" : "reset-own-list", listId: idIn(sk) };
}

export const editsIn = (items: readonly Item[]): UserEdit[] =>
  items.flatMap((item) => editIn(item, items) ?? []);

/** The ids of the city's lists that were given to this user. Some may have changed hands since. */
export function listPointers(items: readonly Item[]): string[] {
  const imported = parseRecord<UserRecord>(items, IMPORTED)?.lists ?? [];
  return [...new Set([...imported, ...withPrefix(items, OWNS).map(({ sk }) => idIn(sk))])];
}

/** One kind's edits. `posted` is in rising order of rank: what a merge brought, then the user's own. */
export function editsOfKind<Kind extends EventKind>(kind: Kind, edits: readonly UserEdit[]) {
  const deletions = new Map<string, Deletion>();
  const [fromFiles, merged, own]: EventEdit<Kind>[][] = [[], [], []];
  const isEvent = (edit: UserEdit): edit is EventEdit<Kind> => edit.type === "event" && edit.kind === kind;
  for (const edit of edits) {
    if (edit.type === "deletion" && edit.kind === kind) deletions.set(edit.placeId, edit);
    if (isEvent(edit)) (edit.fromFilesOf ? fromFiles : edit.origin ? merged : own).push(edit);
  }
  function isDeleted(imported: UserEvent): boolean {
    const deletion = deletions.get(imported.placeId);
    return deletion !== undefined && isHiddenBy(deletion, imported);
  }
  return { fromFiles, posted: [...merged, ...own], deletions, isDeleted };
}

function withEdits(imported: Profile, edits: readonly UserEdit[]): Profile {
  const events = byEventKind<UserEvents>((kind) => {
    const { fromFiles, posted, deletions, isDeleted } = editsOfKind(kind, edits);
    if (fromFiles.length + posted.length + deletions.size === 0) return imported[kind];
    return mergeEvents(kind, [
      ...fromFiles.map(({ event }) => event),
      ...eventsOf(kind, imported).filter((event) => !isDeleted(event)),
      ...posted.map(({ event }) => event),
    ]);
  });
  const profile: Profile = { ...imported, ...events };
  const friends = new Set(imported.friends);
  for (const edit of edits) {
    if (edit.type === "home") {
      const home = { ...imported.home, ...edit.home };
      profile.home = Object.fromEntries(
        HOME_LEVELS.flatMap((level) => (home[level] ? [[level, home[level]]] : [])),
      );
    } else if (edit.type === "friendship") {
      if (edit.holds) friends.add(edit.friendId);
      else friends.delete(edit.friendId);
    } else if (edit.type === "interests" && edit.interests.length > 0) {
      profile.interests = new Map(edit.interests);
    } else if (edit.type === "own-list") {
      profile.lists ??= [];
      profile.lists.push({ id: edit.listId, name: edit.name, placeIds: edit.placeIds });
    } else if (edit.type === "deleted-own-list") {
      profile.deletedLists ??= [];
      profile.deletedLists.push(edit.listId);
    }
  }
  return { ...profile, friends: [...friends].sort(compareIds) };
}

/** A user's partition as a profile: the imported record, with the edits laid over it. Null if unknown or erased. */
export function profileIn(id: string, items: readonly Item[]): Profile | null {
  if (isErased(items) || items.every(({ sk }) => sk.startsWith(CHUNK))) return null;
  const imported = fromUserRecord(id, parseRecord<UserRecord>(items, IMPORTED) ?? {});
  const edits = editsIn(items);
  return edits.length > 0 ? withEdits(imported, edits) : imported;
}
