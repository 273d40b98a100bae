import * as z from "zod";
import { Problem } from "../../ports/problem.ts";
import { signToken } from "../auth.ts";
import { createGuest } from "../guests.ts";
import { namingUsers } from "./fact-checks.ts";
import { id, isoTime, toIsoTime } from "./fields.ts";
import { route } from "./route.ts";

const DEFAULT_TTL_SECONDS = 3_600;
const MAX_TTL_SECONDS = 30 * 86_400;

const token = z.string().describe("Goes where a key does.");

export const tokenRoutes = [
  route({
    name: "createToken",
    method: "POST",
    path: "/v1/tokens",
    summary: "Make a token with which a browser or a phone acts as one user",
    role: "server",
    body: z.strictObject({
      userId: id.describe("Need not be stored yet."),
      ttlSeconds: z.int().min(1).max(MAX_TTL_SECONDS).optional().describe("An hour unless given."),
    }),
    status: 201,
    answer: z.object({ token, expiresAt: isoTime }),
    async handle({ body: { userId, ttlSeconds = DEFAULT_TTL_SECONDS }, caller }, { facts, live, now }) {
      const [secret] = await Promise.all([
        live.tokenSecret(),
        namingUsers({ userId }, facts.assertNotErased(userId)),
      ]);
      const expiresAt = now() + 1_000 * ttlSeconds;
      return {
        token: signToken({ userId, expiresAt, keyId: caller.key?.id }, secret),
        expiresAt: toIsoTime(expiresAt),
      };
    },
  }),
  route({
    name: "createGuest",
    method: "POST",
    path: "/v1/guests",
    summary: "Make a guest and their token, with a public key that allows guests",
    role: "public",
    status: 201,
    answer: z.object({ userId: z.string(), token }),
    async handle({ caller }, services) {
      if (!caller.key?.guests) {
        throw new Problem(
          403,
          "This needs a public key that allows guests: placewise keys create --role public --guests",
        );
      }
      const [secret, userId] = await Promise.all([
        services.live.tokenSecret(),
        createGuest(caller, services),
      ]);
      return { userId, token: signToken({ userId }, secret) };
    },
  }),
];
