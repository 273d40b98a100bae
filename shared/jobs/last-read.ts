/**
 * What a local city's folder said when it was last read, as a hash of each value. `serve` imports only the values that
 * are new since, so that a restart doesn't undo what later imports have changed.
 */

import { hash } from "node:crypto";
import { LAST_READ, UPLOADS } from "../control/names.ts";
import {
  byEventKind,
  EVENT_KINDS,
  eventsOf,
  fileColumnsOf,
  type UserEvent,
  type UserEvents,
  valueIn,
} from "../domain/event.ts";
import type { Changes, PlaceChange, UserChange } from "../intake/changes.ts";
import type { BlobStore } from "../ports/blob-store.ts";

/** Left beside an upload by a command that has the data folder at hand. */
export interface FolderMark {
  folderName: string;
  /** Which values to store. All are remembered. */
  store: "all" | "new" | "none";
}

const markKey = (importId: string): string => `${UPLOADS}${importId}/folder.json`;
const memoryKey = (folderName: string): string => LAST_READ + hash("sha256", folderName);

export const markAsFolder = (blobs: BlobStore, importId: string, mark: FolderMark): Promise<void> =>
  blobs.write(markKey(importId), Buffer.from(JSON.stringify(mark)));

export const isRemembered = async (blobs: BlobStore, folderName: string): Promise<boolean> =>
  (await blobs.stat(memoryKey(folderName))) !== null;

/** Takes a value, with all that says whose it is. */
type IsNew = (...value: unknown[]) => boolean;

function newFields<Fields extends object>(fields: Fields, isNew: IsNew): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter((field) => isNew(...field))) as Partial<Fields>;
}

function narrowPlace({ id, lat, lon, covered = {}, ...fields }: PlaceChange, isNew: IsNew): PlaceChange {
  const point = isNew("point", lat, lon) && lat !== undefined ? { lat, lon } : {};
  const narrowed: PlaceChange = { id, ...point };
  // Each language or attribute that has a column is a value of its own. Left covered, an unchanged one would be cleared.
  for (const field of ["names", "attributes"] as const) {
    const keys = covered[field];
    if (!keys) continue;
    const values = new Map<string, unknown>(Object.entries(fields[field] ?? {}));
    delete fields[field];
    const changed = [...new Set([...keys, ...values.keys()])].filter((key) =>
      isNew(field, key, values.get(key)),
    );
    if (changed.length === 0) continue;
    Reflect.set(narrowed, field, Object.fromEntries([...values].filter(([key]) => changed.includes(key))));
    narrowed.covered = { ...narrowed.covered, [field]: changed };
  }
  return { ...narrowed, ...newFields(fields, isNew) };
}

function narrowUser(user: UserChange, isNew: IsNew): UserChange {
  const visits: UserChange["visits"] = new Map();
  for (const [placeId, visit] of user.visits) {
    const times = visit.times.filter((time) => isNew("visit", placeId, time));
    const untimed = visit.untimed !== null && isNew("count", placeId, visit.untimed) ? visit.untimed : null;
    if (times.length > 0 || untimed !== null) visits.set(placeId, { times, untimed });
  }
  // Visits and tips are narrowed by their own rules, and every other kind by its columns.
  const others = { ...user, visits: new Map(), tips: [] };
  const events = byEventKind<UserEvents>((kind) => {
    const { singular, gather } = EVENT_KINDS[kind];
    const valuesOf = (event: UserEvent) => fileColumnsOf(kind).map(([name]) => valueIn(event, name));
    return gather(
      eventsOf(kind, others).filter((event) => isNew(singular, event.placeId, ...valuesOf(event))),
    );
  });
  return {
    ...events,
    id: user.id,
    visits,
    home: newFields(user.home, isNew),
    tips: user.tips.filter((tip) =>
      isNew("tip", tip.placeId, tip.time, tip.text, tip.judgedWords === null ? tip.polarity : null),
    ),
    friends: user.friends.filter((friend) => isNew("friend", friend)),
  };
}

/** The records that are new or have a new value, each with only those values. `isNew` is asked about every value. */
function narrow(changes: Changes, isNew: IsNew): Changes {
  function changed<Change extends { id: string }>(
    kind: string,
    all: Iterable<Change>,
    narrowOne: (change: Change, isNew: IsNew) => Change,
  ): Change[] {
    const kept: Change[] = [];
    for (const change of all) {
      let hasNews = isNew(kind, change.id);
      const narrowed = narrowOne(change, (...value) => {
        const isNews = isNew(kind, change.id, ...value);
        hasNews ||= isNews;
        return isNews;
      });
      if (hasNews) kept.push(narrowed);
    }
    return kept;
  }
  const places = changed("place", changes.places(), narrowPlace);
  const users = changed("user", changes.users(), narrowUser);
  const lists = [...changes.lists()].filter((list) => isNew("list", Object.entries(list).sort()));
  const counts = { ...changes.counts, places: places.length, lists: lists.length, users: users.length };
  return { ...changes, counts, places: () => places, lists: () => lists, users: () => users };
}

/** 48 bits of it, which a double holds exactly. */
const hashOf = (value: unknown[]): number =>
  Number.parseInt(hash("sha256", JSON.stringify(value)).slice(0, 12), 16);

function includesSorted(sorted: Float64Array, value: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === value;
}

/** The changes that an import should store, and what to call once they are stored. */
export async function sinceLastRead(blobs: BlobStore, importId: string, changes: Changes) {
  const markBytes = await blobs.read(markKey(importId));
  if (!markBytes) return { changes, remember: async () => {} };
  const { folderName, store }: FolderMark = JSON.parse(new TextDecoder().decode(markBytes));
  const stored = store === "new" ? await blobs.read(memoryKey(folderName)) : null;
  const before = stored && new Float64Array(stored.buffer);
  const hashes: number[] = [];
  const narrowed = narrow(changes, (...value) => {
    const hashed = hashOf(value);
    hashes.push(hashed);
    return before !== null && !includesSorted(before, hashed);
  });
  return {
    changes: before || store === "none" ? narrowed : changes,
    remember: () =>
      blobs.write(memoryKey(folderName), new Uint8Array(Float64Array.from(hashes).sort().buffer)),
  };
}
