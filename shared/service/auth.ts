import { isGuestId } from "../domain/guest.ts";
import { ROLES } from "../domain/role.ts";
import { hmacWith, readSigned, signValue } from "../feedback/signature.ts";
import { Problem } from "../ports/problem.ts";
import { type Caller, checkActsFor } from "./caller.ts";
import { admitGuest } from "./guests.ts";
import type { RequestParts } from "./http/request-parts.ts";
import type { Route } from "./routes/route.ts";
import type { Services } from "./services.ts";

/** What a token says. It is signed and never stored, so a forged one costs no read and a new one no write. */
interface TokenClaims {
  userId: string;
  /** Milliseconds since 1970. A guest's token has none, and lasts as long as the guest. */
  expiresAt?: number;
  /** The server key that asked for it: revoking a leaked key must also end the tokens that it made. */
  keyId?: string;
}

/** The prefix also stands for the format. */
const TOKEN_PREFIX = "pw_token_";

const isToken = (credential: string): boolean => credential.startsWith(TOKEN_PREFIX);

export const signToken = (claims: TokenClaims, secret: string): string =>
  signValue(TOKEN_PREFIX, claims, hmacWith(secret));

const BEARER = /^bearer +(\S+)$/i;

/** Who is asking, by their key or token. */
export async function authenticate(
  request: RequestParts,
  services: Services,
  route?: Route,
): Promise<Caller> {
  const credential = BEARER.exec(request.headers.get("authorization") ?? "")?.[1];
  if (credential === undefined) {
    throw new Problem(401, 'Send a key in the header "Authorization: Bearer KEY".');
  }
  if (isToken(credential)) return tokenCaller(credential, services, route);
  const key = await services.live.key((keys) => keys.bySecret(credential));
  if (!key) throw new Problem(401, "This city has no such key. It may have been revoked.");
  return { role: key.role, key };
}

/** The one read of the table tells whether the user still exists, and gives the profile that the route may want. */
async function tokenCaller(token: string, services: Services, route?: Route): Promise<Caller> {
  const { live, facts, now } = services;
  const claims = readSigned<TokenClaims>(TOKEN_PREFIX, token, hmacWith(await live.tokenSecret()));
  if (!claims) throw new Problem(401, "This token is damaged, or is another city's.");
  const { userId, expiresAt, keyId } = claims;
  if (expiresAt !== undefined && now() >= expiresAt) throw new Problem(401, "This token has expired.");
  // A route that takes no token refuses it here, before it costs a read.
  if (route) authorise({ role: "public", userId }, route, userId);

  // Any key that allows guests will do for a guest, so that replacing that key loses nobody's bookmarks.
  const [issuer, account] = await Promise.all([
    live.key(({ records }) => records.find((key) => (keyId === undefined ? key.guests : key.id === keyId))),
    facts.readAccount(userId),
  ]);
  if (!issuer && keyId === undefined) throw new Problem(403, "No key of this city allows guests now.");
  if (!issuer) throw new Problem(401, "The key that made this token was revoked.");
  if (account.erased) throw new Problem(401, "This token's user was erased, or merged into another.");
  if (isGuestId(userId)) await admitGuest(userId, account.guest?.activeAt, services);
  return { role: "public", userId, profile: account.profile, storedBytes: account.bytes };
}

/** Refuses a caller whom the route doesn't let in. `pathId` is the path's `{id}`. */
export function authorise(caller: Caller, { role, ownToken }: Route, pathId: string | undefined): void {
  if (role === null || (caller.role && ROLES.indexOf(caller.role) >= ROLES.indexOf(role))) return;
  if (ownToken && pathId !== undefined) {
    checkActsFor(caller, pathId, "id");
    return;
  }
  const allowed = role === "admin" ? "an admin key" : "a server or admin key";
  const yours = caller.userId === undefined ? `a ${caller.role} key` : "a token";
  throw new Problem(403, `This needs ${allowed}, and yours is ${yours}.`);
}
