/**
 * `serve` and `npm run deploy` read a city's source files again and again. The job keeps a hash of each value that they
 * last gave, and stores only the values that are new, so that reading them again undoes no later import.
 */

import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { LAST_READ, lastReadKey } from "../control/names.ts";
import type { SourceReading } from "../control/records.ts";
import {
  byEventKind,
  EVENT_KINDS,
  type EventKind,
  eventsOf,
  fileColumnsOf,
  isTimed,
  timeOf,
  type UserEvents,
  valueIn,
} from "../domain/event.ts";
import type { Changes, PlaceChange, Table, UserChange } from "../intake/changes.ts";
import { separateEdits } from "../intake/separate-edits.ts";
import type { BlobStore } from "../ports/blob-store.ts";

/** Whether to keep a value of a table. Its parts say whose it is, and stored hashes rely on their order. */
type Test = (table: Table, ...value: unknown[]) => boolean;

function keptFields<Fields extends object>(table: Table, fields: Fields, keeps: Test): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter((field) => keeps(table, ...field)),
  ) as Partial<Fields>;
}

function filterPlace({ id, lat, lon, covered = {}, ...fields }: PlaceChange, keeps: Test): PlaceChange {
  const point = keeps("places", "point", lat, lon) && lat !== undefined ? { lat, lon } : {};
  const place: PlaceChange = { id, ...point };
  // Each language or attribute that has a column is a value of its own. One that stayed in `covered` would be cleared.
  for (const field of ["names", "attributes"] as const) {
    const keys = covered[field];
    if (!keys) continue;
    const values = new Map<string, unknown>(Object.entries(fields[field] ?? {}));
    delete fields[field];
    const kept = [...new Set([...keys, ...values.keys()])].filter((key) =>
      keeps("places", field, key, values.get(key)),
    );
    if (kept.length === 0) continue;
    Reflect.set(place, field, Object.fromEntries([...values].filter(([key]) => kept.includes(key))));
    place.covered = { ...place.covered, [field]: kept };
  }
  return { ...place, ...keptFields("places", fields, keeps) };
}

function filterEvents<Kind extends EventKind>(kind: Kind, user: UserEvents, keeps: Test): UserEvents[Kind] {
  const { singular, gather, asGiven = (event) => event } = EVENT_KINDS[kind];
  const columns = fileColumnsOf(kind).filter(([, { type }]) => type !== "time");
  const kept = eventsOf(kind, user).filter((event) => {
    const values = columns.map(([name]) => valueIn(asGiven(event), name));
    return keeps(kind, singular, event.placeId, ...(isTimed(kind) ? [timeOf(event)] : []), ...values);
  });
  return gather(kept);
}

function filterUser(user: UserChange, keeps: Test): UserChange {
  const visits: UserChange["visits"] = new Map();
  for (const [placeId, visit] of user.visits) {
    const times = visit.times.filter((time) => keeps("visits", "visit", placeId, time));
    const hasCount = visit.untimed !== null && keeps("visits", "count", placeId, visit.untimed);
    if (times.length > 0 || hasCount)
      visits.set(placeId, { times, untimed: hasCount ? visit.untimed : null });
  }
  const others: UserEvents = { ...user, visits: new Map() };
  return {
    id: user.id,
    ...byEventKind<UserEvents>((kind) => filterEvents(kind, others, keeps)),
    visits,
    home: keptFields("users", user.home, keeps),
    friends: user.friends.filter((friend) => keeps("friends", "friend", friend)),
  };
}

/** The records that have a value to keep, each with only those values. `keeps` is asked about every value. */
function filterChanges(changes: Changes, keeps: Test): Changes {
  function filterAll<Change extends { id: string }>(
    [table, word]: [Table, string],
    all: Iterable<Change>,
    filterOne: (change: Change, keeps: Test) => Change,
  ): Change[] {
    const kept: Change[] = [];
    for (const change of all) {
      // A row with nothing but an id is a value too.
      let isKept = changes.tables.has(table) && keeps(table, word, change.id);
      const filtered = filterOne(change, (ofTable, ...value) => {
        const isValueKept = keeps(ofTable, word, change.id, ...value);
        isKept ||= isValueKept;
        return isValueKept;
      });
      if (isKept) kept.push(filtered);
    }
    return kept;
  }
  const places = filterAll(["places", "place"], changes.places(), filterPlace);
  const users = filterAll(["users", "user"], changes.users(), filterUser);
  const lists = [...changes.lists()].filter((list) => keeps("lists", "list", Object.entries(list).sort()));
  return {
    ...changes,
    counts: { places: places.length, lists: lists.length, users: users.length },
    places: () => places,
    lists: () => lists,
    users: () => users,
    edits: changes.edits?.filter((edit) => keeps("edits", edit)),
  };
}

/** The first 48 bits of the SHA-256, which a double holds exactly. */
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

/** Each table's hashes. Release 0.2 kept those of all tables in one blob. */
async function readHashes(blobs: BlobStore, name: string, tables: Iterable<Table>) {
  const ofAllTables = await blobs.read(lastReadKey(name));
  const hashes = new Map<Table, Float64Array>();
  for (const table of tables) {
    const bytes = (await blobs.read(lastReadKey(name, table))) ?? ofAllTables;
    if (bytes) hashes.set(table, new Float64Array(Uint8Array.from(bytes).buffer));
  }
  return hashes;
}

export interface NewRows {
  changes: Changes;
  /** All rows of the tables whose files have changed. Those that the city lacks, as after `--replace`, come back. */
  ifMissing?: Changes;
  /** To call once the rows are stored. */
  remember?(): Promise<void>;
}

export async function sinceLastRead(
  blobs: BlobStore,
  { name, previousName = name, storesAll, keptTables = [] }: SourceReading,
  given: Changes,
  changedTables: ReadonlySet<Table>,
): Promise<NewRows> {
  const all = separateEdits(given);
  const before = await readHashes(blobs, previousName, storesAll ? [] : all.tables);
  const isReadAfresh = (table: Table) =>
    !before.has(table) && changedTables.has(table) && !keptTables.includes(table);
  const storesEverything = storesAll || [...all.tables].every(isReadAfresh);
  const hashes = new Map(Array.from(all.tables, (table): [Table, number[]] => [table, []]));
  const changes = filterChanges(all, (table, ...value) => {
    const hashed = hashOf(value);
    hashes.get(table)?.push(hashed);
    const known = before.get(table);
    return !storesEverything && (known ? !includesSorted(known, hashed) : isReadAfresh(table));
  });

  async function remember(): Promise<void> {
    for (const [table, values] of hashes) {
      await blobs.write(lastReadKey(name, table), new Uint8Array(Float64Array.from(values).sort().buffer));
    }
    if (previousName === name) return;
    for (const { key } of await blobs.list(LAST_READ))
      if (key.startsWith(lastReadKey(previousName))) await blobs.delete(key);
  }
  if (storesEverything) return { changes: all, remember };
  // A file that was only touched, or saved again with the same values, has not changed.
  const isAsBefore = (table: Table) =>
    isDeepStrictEqual(before.get(table), Float64Array.from(hashes.get(table) ?? []).sort());
  const changed = new Set([...changedTables].filter((table) => !isAsBefore(table)));
  // A place must never be made from only its new values, whatever the files' times say.
  const isChanged = (table: Table) => changed.has(table) || (table === "places" && changes.counts.places > 0);
  return { changes, ifMissing: filterChanges(all, isChanged), remember };
}
