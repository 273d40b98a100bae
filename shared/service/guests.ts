import { randomBytes } from "node:crypto";
import { GUEST_ACTIVITY_STEP_MS, GUEST_ID_PREFIX, GUEST_IDLE_DAYS, isIdleGuest } from "../domain/guest.ts";
import { Problem } from "../ports/problem.ts";
import type { Caller } from "./caller.ts";
import type { Services } from "./services.ts";
import { checkAllowance, GUEST_LIMITS } from "./write-limits.ts";

type GuestServices = Pick<Services, "guests" | "now">;

export async function createGuest(caller: Caller, services: GuestServices): Promise<string> {
  const charge = await checkAllowance(caller, GUEST_LIMITS.newGuestBytes, services);
  const id = GUEST_ID_PREFIX + randomBytes(16).toString("hex");
  await services.guests.create(id, services.now());
  await charge(GUEST_LIMITS.newGuestBytes);
  return id;
}

/** Refuses a guest who is gone. Otherwise it notes that they are active, which keeps them from being deleted. */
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
