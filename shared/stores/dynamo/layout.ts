import { createHash } from "node:crypto";
import { UNDATED_IN_TABLE } from "../../domain/edit.ts";
import { Problem } from "../../ports/problem.ts";
import { getItem, type Item, type Key, putItem, type Table } from "./client.ts";

/**
 * The table's keys. Those of events follow from their kinds, in user-items.ts. docs/internals/storage.md
 * describes the items; stored tables rely on each string here.
 */

export const PLACE = "place#";
export const LIST = "list#";
export const USER = "user#";

export const placePartition = (id: string): string => PLACE + id;
export const listPartition = (id: string): string => LIST + id;
export const userPartition = (id: string): string => USER + id;

/** What follows the first `#`. Ids may hold `#` themselves, so they always come last or before a number. */
export const idIn = (key: string): string => key.slice(key.indexOf("#") + 1);

/** The record that only imports write. */
export const IMPORTED = "imported";
/** What the API wrote of a place or a list, with what files have corrected since. */
export const EDIT = "edit";
export const CHUNK = "chunk#";

export const importedKey = (pk: string): Key => ({ pk, sk: IMPORTED });
export const editKey = (pk: string): Key => ({ pk, sk: EDIT });

/** It sorts before every other item of a user, so a partition's first item tells erased, known and unknown apart. */
export const TOMBSTONE = "!erased";
export const HOME = "home";
export const INTERESTS = "interests";
export const GUEST = "guest";
export const FRIEND = "friend#";
export const OWN_LIST = "list#";
/** Points to a list of the city that the API gave this user. */
export const OWNS = "owns#";

export const userKey = (id: string, sk: string): Key => ({ pk: userPartition(id), sk });

/** The ids that a backup named as erased or deleted are known only by their digest. */
export const BARRED_USERS = "barred#users";
export const BARRED_LISTS = "barred#lists";
export const digestOf = (id: string): string => createHash("sha256").update(id).digest("hex");

/** When the API wrote an item. */
export const writtenAt = (item: Item): number => Number(item.at ?? UNDATED_IN_TABLE);

export const FORMAT_KEY: Key = { pk: "format", sk: "format" };
export const ERASURES = "erasures";
export const FRIENDSHIP_INTENTS = "friendships";
export const HIDDEN = "hidden";
export const HIDDEN_VERSIONS_KEY: Key = { pk: HIDDEN, sk: "versions" };
export const HIDDEN_SHARDS = 16;
export const hiddenShardPartition = (shard: number): string => `${HIDDEN}#${shard}`;

const TABLE_FORMAT = 3;
/** Each format has only added items and attributes, so an older table needs nothing but the new number. */
const KNOWN_FORMATS: unknown[] = [1, 2, TABLE_FORMAT];

/** A table that nothing has written to yet has no format item. */
function assertKnownFormat(item: Item | null | undefined): void {
  if (!item || KNOWN_FORMATS.includes(item.version)) return;
  throw new Problem(
    503,
    `This city's table is in format ${item.version}, and this release of Placewise reads format ${TABLE_FORMAT}. ` +
      "A newer release wrote it: upgrade Placewise.",
  );
}

export interface FormatGuard {
  /** Costs a read the first time only. */
  beforeReading(): Promise<void>;
  /** For a change to something that exists: it stamps an older table, but not an empty one. */
  beforeChanging(): Promise<void>;
  /** Also stamps an empty table. */
  beforeWriting(): Promise<void>;
  /** Takes the item from a poll, so that an instance which outlives an upgrade stops. */
  observe(item: Item | null | undefined): void;
}

export function formatGuard(table: Table): FormatGuard {
  let seen: { item: Item | null | undefined } | undefined;

  function observe(item: Item | null | undefined) {
    seen = { item };
    assertKnownFormat(item);
  }

  async function beforeReading() {
    observe(seen ? seen.item : await getItem(table, FORMAT_KEY));
  }

  async function beforeWriting() {
    await beforeReading();
    if (seen?.item?.version === TABLE_FORMAT) return;
    const stamp = { ...FORMAT_KEY, version: TABLE_FORMAT };
    const condition = "attribute_not_exists(#pk) OR #version < :version";
    const stamped = await putItem(table, stamp, { condition, values: stamp });
    observe(stamped ? stamp : await getItem(table, FORMAT_KEY));
  }

  async function beforeChanging() {
    await beforeReading();
    if (seen?.item) await beforeWriting();
  }

  return { beforeReading, beforeChanging, beforeWriting, observe };
}
