import * as z from "zod";
import { ROLES } from "../../domain/role.ts";
import { describeKey, issueKey, listKeys, revokeKey } from "../keys.ts";
import { collection, idParams, isoTime, text } from "./fields.ts";
import { route } from "./route.ts";

const keyRequest = z.strictObject({
  role: z.enum(ROLES),
  guests: z.boolean().optional().describe("Lets a public key make guests."),
  name: text(100).optional().describe("A note of what the key is for."),
});

const keyDetails = z.object({
  id: z.string(),
  role: z.enum(ROLES),
  guests: z.boolean(),
  name: z.string().nullable(),
  createdAt: isoTime,
});

export const keyRoutes = [
  route({
    name: "listKeys",
    method: "GET",
    path: "/v1/keys",
    summary: "List the keys, without their secrets",
    role: "admin",
    answer: collection(keyDetails),
    handle: async (_, { keys }) => ({ items: await listKeys(keys) }),
  }),
  route({
    name: "createKey",
    method: "POST",
    path: "/v1/keys",
    summary: "Make a key. It is shown this once",
    role: "admin",
    body: keyRequest,
    status: 201,
    answer: keyDetails.extend({ key: z.string() }),
    async handle({ body: { role, guests, name = null } }, { keys, live, now }) {
      const { key, record } = await issueKey(keys, { role, guests, name, createdAt: now() });
      live.expireKeys();
      return { ...describeKey(record), key };
    },
  }),
  route({
    name: "revokeKey",
    method: "DELETE",
    path: "/v1/keys/{id}",
    summary: "Revoke a key",
    role: "admin",
    params: idParams,
    status: 204,
    async handle({ params }, { keys, live }) {
      await revokeKey(keys, params.id);
      live.expireKeys();
    },
  }),
];
