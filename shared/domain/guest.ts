import { DAY_MS } from "./time-zone.ts";

/**
 * Anyone with a public key can make a guest, so a guest's facts affect only their own answers, never a model.
 * A guest is known by the form of the id alone, so that no half-finished write can turn a guest into an ordinary user.
 */

export const GUEST_ID_PREFIX = "pw_guest_";
const GUEST_ID = new RegExp(`^${GUEST_ID_PREFIX}[0-9a-f]{32}$`);

export const isGuestId = (userId: string): boolean => GUEST_ID.test(userId);

export const GUEST_IDLE_DAYS = 90;

/** A guest's `activeAt` is written at most this often, so it may be this much before their last request. */
export const GUEST_ACTIVITY_STEP_MS = DAY_MS / 2;

/** Times are in milliseconds since 1970. No `activeAt` means that the guest was deleted, and only stray items remain. */
export const isIdleGuest = (activeAt: number | undefined, now: number): boolean =>
  activeAt === undefined || now - activeAt >= GUEST_IDLE_DAYS * DAY_MS + GUEST_ACTIVITY_STEP_MS;
