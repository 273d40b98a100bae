import { randomBytes } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { StoreUnavailableError } from "../../ports/problem.ts";
import {
  deleteItem,
  deleteItems,
  type Item,
  type Key,
  putItem,
  putItems,
  queryItems,
  swapItem,
  type Table,
  type Values,
} from "./client.ts";
import { CHUNK, TOMBSTONE } from "./layout.ts";
import { backOff } from "./retries.ts";

/**
 * A record is JSON text of any length under one key. Its head item holds the text, or the text deflated, or else
 * names a generation of chunks. Chunks never change and are written before their head, so a record changes at once.
 */

/** DynamoDB bills writes by the kilobyte, so below that packing saves nothing. */
const PLAIN_BYTES = 900;
/** An item holds 400 KB, keys included. */
const CHUNK_BYTES = 380_000;
/** Longer than any function runs, so nobody is still about to write the head of such chunks. */
const ORPHAN_AGE_MS = 60 * 60 * 1000;
const MOST_READS = 8;

/** The attributes of a head that holds its text itself. */
export function inlineText(json: string): { json: string } | { zlib: Buffer } {
  return Buffer.byteLength(json) <= PLAIN_BYTES ? { json } : { zlib: deflateSync(json) };
}

export const isChunked = (head: Values | null | undefined): boolean => head?.generation !== undefined;

function chunkKeys({ pk, generation, chunks = 0 }: Item): Key[] {
  return Array.from({ length: Number(chunks) }, (_, index) => ({ pk, sk: `${CHUNK}${generation}#${index}` }));
}

export interface PackedRecord {
  head: Item;
  chunks: Item[];
}

/** Any other attributes of `key` go into the head. */
export function packRecord(key: Item, json: string, now: number): PackedRecord {
  const text = inlineText(json);
  if ("json" in text || text.zlib.length <= CHUNK_BYTES) return { head: { ...key, ...text }, chunks: [] };
  const generation = `${Math.floor(now)}-${randomBytes(6).toString("hex")}`;
  const head = { ...key, generation, chunks: Math.ceil(text.zlib.length / CHUNK_BYTES) };
  const chunks = chunkKeys(head).map((chunkKey, index) => ({
    ...chunkKey,
    bytes: text.zlib.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
  }));
  return { head, chunks };
}

/** The chunks that a head names, or null if any is not among the items. */
function chunksOf(head: Item, items: readonly Item[]): Uint8Array[] | null {
  const parts = chunkKeys(head).map(({ sk }) => items.find((item) => item.sk === sk)?.bytes);
  return parts.every((part) => part instanceof Uint8Array) ? parts : null;
}

/** The text under a sort key among a partition's items; null if there is none. */
export function recordText(items: readonly Item[], sk: string): string | null {
  const head = items.find((item) => item.sk === sk);
  if (!head) return null;
  if (typeof head.json === "string") return head.json;
  if (head.zlib instanceof Uint8Array) return inflateSync(head.zlib).toString();
  const chunks = isChunked(head) ? chunksOf(head, items) : null;
  return chunks && inflateSync(Buffer.concat(chunks)).toString();
}

export function parseRecord<Record>(items: readonly Item[], sk: string): Record | null {
  return JSON.parse(recordText(items, sk) ?? "null");
}

/** False if the read overlapped a rewrite, and so has one generation's head without all of its chunks. */
export function isWhole(items: readonly Item[]): boolean {
  return items.every((item) => !isChunked(item) || chunksOf(item, items) !== null);
}

/** A partition's items, with every record whole unless it is an erased user's. */
export async function readPartition(table: Table, pk: string): Promise<Item[]> {
  for (let tries = 0; tries < MOST_READS; tries++) {
    const items = await queryItems(table, pk);
    if (items[0]?.sk === TOMBSTONE || isWhole(items)) return items;
    await backOff(tries);
  }
  throw new StoreUnavailableError("A large record in the table keeps changing, or has lost a chunk.");
}

export async function writeRecord(table: Table, { head, chunks }: PackedRecord): Promise<void> {
  await putItems(table, chunks);
  const old = await swapItem(table, head);
  // A retried swap finds its own head as the old one.
  if (old && old.generation !== head.generation) await deleteItems(table, chunkKeys(old));
}

/** Replaces the head that was read, or gives false: a record that someone has written since then stays. */
export async function replaceUnlessRewritten(
  table: Table,
  read: Item | undefined,
  { head, chunks }: PackedRecord,
): Promise<boolean> {
  await putItems(table, chunks);
  const version = ["json", "zlib", "generation", "at"].find((name) => read?.[name] !== undefined);
  const condition = version ? `#${version} = :${version}` : `attribute_not_exists(#${read ? "at" : "pk"})`;
  const replaced = await putItem(table, head, { condition, values: read });
  if (replaced && read) await deleteItems(table, chunkKeys(read));
  return replaced;
}

/** Stores an item unless the stored one has the same `turn` or a higher one. */
export function putIfLater(table: Table, item: Item, turn: number): Promise<boolean> {
  const condition = "attribute_not_exists(#turn) OR #turn < :turn";
  return putItem(table, { ...item, turn }, { condition, values: { turn } });
}

export async function deleteRecord(table: Table, head: Item): Promise<void> {
  await deleteItem(table, head);
  await deleteItems(table, chunkKeys(head));
}

function orphanChunks(items: readonly Item[], now: number): Item[] {
  return items.filter(({ sk }) => {
    if (!sk.startsWith(CHUNK)) return false;
    const [, generation] = sk.split("#");
    const isOld = now - Number.parseInt(generation, 10) > ORPHAN_AGE_MS;
    return isOld && !items.some((item) => item.generation === generation);
  });
}

/** Removes chunks that an interrupted write left behind. A Query confirms that they have no head, in case the Scan missed it. */
export async function deleteOrphanChunks(table: Table, scanned: readonly Item[], now: number): Promise<void> {
  const [suspect] = orphanChunks(scanned, now);
  if (suspect) await deleteItems(table, orphanChunks(await queryItems(table, suspect.pk), now));
}
