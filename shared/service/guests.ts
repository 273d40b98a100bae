/** Anyone can make guests, and any user can hold a token, so all that they may store is capped here. */

import { randomBytes } from "node:crypto";
import {
  GUEST_ACTIVITY_STEP_MS,
  GUEST_ID_PREFIX,
  GUEST_IDLE_DAYS,
  isGuestId,
  isIdleGuest,
} from "../domain/guest.ts";
import type { GuestStore } from "../ports/guest-store.ts";
import { Problem } from "../ports/problem.ts";
import type { Caller } from "./caller.ts";

interface GuestServices {
  guests: GuestStore;
  now(): number;
}

export const GUEST_LIMITS = {
  storedBytes: 64 * 1024,
  writesPerMinute: 120,
  /** What all of a city's guests may add in a day. It bounds the table, and so the bill and the nightly scan. */
  cityBytesPerDay: 20_000_000,
  /** What a new guest counts as. */
  newGuestBytes: 1_000,
};

/** What one read of the table returns. */
export const TOKEN_STORED_BYTES = 1024 * 1024;

/** An item's keys, and the 100 bytes that DynamoDB bills on top. */
const ITEM_BYTES = 200;
/** A removal must work on a full user, yet it can leave a marker, so it has a limit too. */
const REMOVAL_HEADROOM = 1.25;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

async function spendOfCity(bytes: number, { guests, now }: GuestServices): Promise<void> {
  const today = { window: Math.floor(now() / DAY_MS), amount: bytes, limit: GUEST_LIMITS.cityBytesPerDay };
  if (await guests.spendOfCity(today)) return;
  throw new Problem(
    429,
    "This city's guests have stored all that they may today. The allowance starts again at 00:00 UTC.",
  );
}

export async function createGuest(services: GuestServices): Promise<string> {
  await spendOfCity(GUEST_LIMITS.newGuestBytes, services);
  const id = GUEST_ID_PREFIX + randomBytes(16).toString("hex");
  await services.guests.create(id, services.now());
  return id;
}

/** Any request keeps a guest from being deleted. */
export async function admitGuest(
  id: string,
  activeAt: number | undefined,
  { guests, now }: GuestServices,
): Promise<void> {
  if (activeAt === undefined || isIdleGuest(activeAt, now())) {
    throw new Problem(401, `This guest was erased, merged into a user, or idle for ${GUEST_IDLE_DAYS} days.`);
  }
  if (now() - activeAt >= GUEST_ACTIVITY_STEP_MS) await guests.markActive(id, now());
}

/** Refuses a token's write to its own user if that user is full, or if a guest is past a rate. */
export async function chargeWrite(
  { userId, storedBytes = 0 }: Caller,
  { method, params, body }: { method: string; params: unknown; body: unknown },
  services: GuestServices,
): Promise<void> {
  if (userId === undefined) return;
  const isGuest = isGuestId(userId);
  const limit = isGuest ? GUEST_LIMITS.storedBytes : TOKEN_STORED_BYTES;
  const added = ITEM_BYTES + Buffer.byteLength(JSON.stringify([params, body]));
  if (storedBytes + added > (method === "DELETE" ? REMOVAL_HEADROOM * limit : limit)) {
    throw new Problem(
      409,
      `A ${isGuest ? "guest" : "token"} may store ${limit / 1024} KiB, and this would be more. Remove something first.`,
    );
  }
  if (!isGuest) return;
  const minute = {
    window: Math.floor(services.now() / MINUTE_MS),
    amount: 1,
    limit: GUEST_LIMITS.writesPerMinute,
  };
  if (!(await services.guests.spendOfGuest(userId, minute))) {
    throw new Problem(429, `A guest may make ${minute.limit} changes a minute.`);
  }
  await spendOfCity(added, services);
}
