import type { Profile } from "../domain/profile.ts";
import type { Role } from "../domain/role.ts";
import type { FactStore } from "../ports/fact-store.ts";
import { Problem } from "../ports/problem.ts";

/** Who is asking. A token has the role `public`, and the rights of one user besides. */
export interface Caller {
  /** Null on a route that needs no key. */
  role: Role | null;
  /** Absent for a token. */
  key?: { id: string; guests?: boolean };
  /** A token's user. */
  userId?: string;
  /** That user's profile, where checking the token has read it already; null if nothing is stored. */
  profile?: Profile | null;
  /** The size of that user's items in the table. */
  storedBytes?: number;
  /** The IP address that a gateway saw. It is never stored or logged. */
  address?: string;
}

export interface RequestLimits {
  bodyBytes: number;
  ratings: number;
  exclude: number;
  candidates: number;
}

/** Anyone can read a public key out of a page, so the work that one of its requests can cause is capped lower. */
export const PUBLIC_LIMITS: RequestLimits = {
  bodyBytes: 256 * 1024,
  ratings: 500,
  exclude: 2_000,
  candidates: 2_000,
};

/** Lambda takes events of 6 MB, and a body grows when it is quoted inside one. */
export const TRUSTED_LIMITS: RequestLimits = {
  bodyBytes: 4096 * 1024,
  ratings: 20_000,
  exclude: 20_000,
  candidates: 20_000,
};

/** How deep a body's arrays and objects may nest. No request needs more than three levels. */
export const MAX_NESTING = 16;

export const isTrusted = ({ role }: Caller): boolean => role === "server" || role === "admin";

export const requestLimits = (caller: Caller): RequestLimits =>
  isTrusted(caller) ? TRUSTED_LIMITS : PUBLIC_LIMITS;

/** The refusal is the same whether or not the user exists, so it gives nothing away. */
export function checkActsFor(caller: Caller, userId: string | undefined, field = "userId"): void {
  if (userId === undefined || isTrusted(caller) || caller.userId === userId) return;
  const yours = caller.userId === undefined ? "a public key" : "another user's token";
  throw new Problem(403, `${field}: needs a server key or this user's token, and yours is ${yours}`, field);
}

/** The stored profile of a request's `userId`, in no more than one round trip with a token's check. */
export async function profileFor(
  caller: Caller,
  userId: string | undefined,
  facts: FactStore,
): Promise<Profile | null> {
  if (userId === undefined) return null;
  checkActsFor(caller, userId);
  return caller.profile === undefined ? facts.readUser(userId) : caller.profile;
}
