import { type Deletion, type EventEdit, isHiddenBy, type UserEdit } from "../../domain/edit.ts";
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
/** Where a user has one event a place, its deletion takes its item. */
const deletionPrefix = (kind: EventKind): string => (isTimed(kind) ? `${kind}-deleted#` : eventPrefix(kind));

/** Such a deletion sets the kind's columns to null. A kind with no columns needs an attribute to say so. */
const nulledOnDeletion = (kind: EventKind): string[] =>
  columnsOf(kind).length > 0 ? columnsOf(kind).map(([name]) => name) : ["event"];

const KIND_BY_PREFIX = new Map(
  EVENT_KIND_NAMES.flatMap((kind) =>
    [eventPrefix(kind), deletionPrefix(kind)].map((prefix) => [prefix, kind]),
  ),
);

function eventItem(id: string, { kind, event, origin }: EventEdit): Item {
  const suffix = isTimed(kind) ? `#${timeOf(event) ?? ""}${origin ? `~${origin}` : ""}` : "";
  const item: Item = userKey(id, eventPrefix(kind) + event.placeId + suffix);
  for (const [name, { type, fallback }] of columnsOf(kind)) {
    if (type !== "time" && valueIn(event, name) !== fallback) item[name] = valueIn(event, name);
  }
  return item;
}

function deletionItem(id: string, { kind, placeId, until, later }: Deletion): Item {
  const key = userKey(id, deletionPrefix(kind) + placeId);
  if (!isTimed(kind))
    return { ...key, ...Object.fromEntries(nulledOnDeletion(kind).map((name) => [name, null])) };
  return { ...key, until, later: later.length > 0 ? JSON.stringify(later) : undefined };
}

export function packEdit(id: string, edit: UserEdit, now: number): PackedRecord {
  const plain = (head: Item): PackedRecord => ({ head, chunks: [] });
  const record = (sk: string, value: unknown) => packRecord(userKey(id, sk), JSON.stringify(value), now);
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
  }
}

function eventEditIn(item: Item, kind: EventKind): EventEdit | Deletion {
  const { sk, until = 0, later = "[]" } = item;
  const isDeletion = isTimed(kind)
    ? sk.startsWith(deletionPrefix(kind))
    : nulledOnDeletion(kind).every((name) => item[name] === null);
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
  return { type: "event", kind, event, origin };
}

/** The edit that one of a partition's items holds, if it holds one. */
export function editIn(item: Item, items: readonly Item[]): UserEdit | null {
  const { sk } = item;
  const prefix = sk.slice(0, sk.indexOf("#") + 1);
  const kind = KIND_BY_PREFIX.get(prefix);
  if (kind) return eventEditIn(item, kind);
  if (prefix === FRIEND)
    return { type: "friendship", friendId: idIn(sk), holds: isFriendly(Number(item.turn)) };
  if (sk === HOME) {
    const levels = HOME_LEVELS.filter((level) => item[level] !== undefined);
    return { type: "home", home: Object.fromEntries(levels.map((level) => [level, item[level]])) };
  }
  if (sk !== INTERESTS && prefix !== OWN_LIST) return null;
  const value = JSON.parse(recordText(items, sk) ?? "null");
  if (sk === INTERESTS) return { type: "interests", interests: value ?? [] };
  return value
    ? { type: "own-list", listId: idIn(sk), ...value }
    : { type: "deleted-own-list", listId: idIn(sk) };
}

export const editsIn = (items: readonly Item[]): UserEdit[] =>
  items.flatMap((item) => editIn(item, items) ?? []);

/** The ids of the city's lists that were given to this user. Some may have changed hands since. */
export function listPointers(items: readonly Item[]): string[] {
  const imported = parseRecord<UserRecord>(items, IMPORTED)?.lists ?? [];
  return [...new Set([...imported, ...withPrefix(items, OWNS).map(({ sk }) => idIn(sk))])];
}

/** One kind's edits. Events that a merge brought come first, so that the user's own outrank them. */
export function editsOfKind<Kind extends EventKind>(kind: Kind, edits: readonly UserEdit[]) {
  const deletions = new Map<string, Deletion>();
  const moved: UserEvent<Kind>[] = [];
  const own: UserEvent<Kind>[] = [];
  const isEvent = (edit: UserEdit): edit is EventEdit<Kind> => edit.type === "event" && edit.kind === kind;
  for (const edit of edits) {
    if (edit.type === "deletion" && edit.kind === kind) deletions.set(edit.placeId, edit);
    if (isEvent(edit)) (edit.origin ? moved : own).push(edit.event);
  }
  function isDeleted(imported: UserEvent): boolean {
    const deletion = deletions.get(imported.placeId);
    return deletion !== undefined && isHiddenBy(deletion, imported);
  }
  return { posted: [...moved, ...own], deletions, isDeleted };
}

function withEdits(imported: Profile, edits: readonly UserEdit[]): Profile {
  const events = byEventKind<UserEvents>((kind) => {
    const { posted, deletions, isDeleted } = editsOfKind(kind, edits);
    if (posted.length + deletions.size === 0) return imported[kind];
    return mergeEvents(kind, [...eventsOf(kind, imported).filter((event) => !isDeleted(event)), ...posted]);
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
