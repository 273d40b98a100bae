import { randomBytes } from "node:crypto";
import * as z from "zod";
import { ROLES } from "../../domain/role.ts";
import type { KeyStore } from "../../ports/key-store.ts";
import { deleteItem, getItem, putItem, queryItems, type Table, updateItem } from "./client.ts";

/** All keys share one partition, so that one query refreshes them. The sort key is the key's id. */
const PARTITION = "keys";
const FORMAT = 1;
/** It lies among the keys, which the rebuild function may not write. */
const TOKEN_SECRET = { pk: PARTITION, sk: "!token-secret" };

const storedKey = z.object({
  format: z.literal(FORMAT),
  sk: z.string(),
  hash: z.string(),
  role: z.enum(ROLES),
  guests: z.boolean().optional(),
  name: z.string().nullable(),
  createdAt: z.number(),
});

export function dynamoKeyStore(table: Table): KeyStore {
  async function listWithSecret() {
    const items = await queryItems(table, PARTITION);
    // A key that a later release wrote may carry limits unknown here, so it opens nothing.
    const records = items.flatMap((item) => {
      const { data } = storedKey.safeParse(item);
      if (!data) return [];
      const { sk: id, hash, role, guests, name, createdAt } = data;
      return [{ id, hash, role, guests, name, createdAt }];
    });
    const stored = items.find(({ sk }) => sk === TOKEN_SECRET.sk);
    return { records, secret: stored && String(stored.secret) };
  }

  async function tokenSecret() {
    const stored = await getItem(table, TOKEN_SECRET);
    if (stored) return String(stored.secret);
    const made = await updateItem(table, TOKEN_SECRET, {
      update: "SET #secret = if_not_exists(#secret, :secret)",
      values: { secret: randomBytes(32).toString("hex") },
    });
    if (!made) throw new Error("An update with no condition was refused.");
    return String(made.secret);
  }

  return {
    listWithSecret,
    tokenSecret,
    list: async () => (await listWithSecret()).records,
    async put({ id, ...fields }) {
      await tokenSecret();
      await putItem(table, { pk: PARTITION, sk: id, format: FORMAT, ...fields });
    },
    async delete(id) {
      await deleteItem(table, { pk: PARTITION, sk: id });
    },
  };
}
