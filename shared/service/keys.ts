import { hash, randomBytes } from "node:crypto";
import type { Role } from "../domain/role.ts";
import type { KeyRecord, KeyStore } from "../ports/key-store.ts";
import { Problem } from "../ports/problem.ts";

/** Every instance reads all keys every few seconds, so they must stay within a page of the table. */
const MAX_KEYS = 1_000;

/** Keys hold 192 random bits, so a fast hash is enough: there is no dictionary to try. */
export const hashKey = (key: string): string => hash("sha256", key, "hex");

export interface KeyIndex {
  records: readonly KeyRecord[];
  bySecret(key: string): KeyRecord | undefined;
}

export function indexKeys(records: readonly KeyRecord[]): KeyIndex {
  const byHash = new Map(records.map((record) => [record.hash, record]));
  return { records, bySecret: (key) => byHash.get(hashKey(key)) };
}

/** The prefix shows whoever finds a key in a page or a repository what it opens. */
export const generateKey = (role: Role): string => `pw_${role}_${randomBytes(24).toString("hex")}`;

export async function issueKey(
  store: KeyStore,
  wanted: Pick<KeyRecord, "role" | "guests" | "name" | "createdAt">,
): Promise<{ key: string; record: KeyRecord }> {
  if (wanted.guests && wanted.role !== "public")
    throw new Problem(400, "guests: is for public keys", "guests");
  if ((await store.list()).length >= MAX_KEYS) {
    throw new Problem(409, `A city holds at most ${MAX_KEYS} keys. Revoke one first.`);
  }
  const key = generateKey(wanted.role);
  const record = { ...wanted, id: randomBytes(8).toString("hex"), hash: hashKey(key) };
  await store.put(record);
  return { key, record };
}

export async function revokeKey(store: KeyStore, id: string): Promise<void> {
  const records = await store.list();
  if (!records.some((record) => record.id === id)) throw new Problem(404, "No key has this id.", "id");
  await store.delete(id);
}

/** Oldest first, as the API shows them. */
export async function listKeys(store: KeyStore) {
  const records = await store.list();
  return records.toSorted((a, b) => a.createdAt - b.createdAt).map(describeKey);
}

export function describeKey({ id, role, guests = false, name, createdAt }: KeyRecord) {
  return { id, role, guests, name, createdAt: new Date(createdAt).toISOString() };
}
