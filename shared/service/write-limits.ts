/** Anyone can make guests, and any user can hold a token, so all that they may store is capped here. */
import { createHash } from "node:crypto";
import { isGuestId } from "../domain/guest.ts";
import { DAY_MS, MINUTE_MS } from "../domain/time-zone.ts";
import { Problem, RateLimitProblem } from "../ports/problem.ts";
import type { Caller } from "./caller.ts";
import { FIRST_PLACES_READ } from "./routes/fact-checks.ts";
import type { Route, RouteInput } from "./routes/route.ts";
import type { Services } from "./services.ts";

export const GUEST_LIMITS = {
  storedBytes: 64 * 1024,
  writesPerMinute: 120,
  /** What all of a city's guests may add in a day. It bounds the table, and so the bill and the nightly scan. */
  cityBytesPerDay: 20_000_000,
  /** The last part of that is rationed by guest and by network address, so that a few callers can't take it all. */
  reserve: { bytes: 10_000_000, bytesPerGuest: 5_000, bytesPerAddress: 100_000 },
  /** What a new guest counts as. */
  newGuestBytes: 1_000,
  /** The table bills for work too. So each accepted write counts as `bytes` more, and a share of its guest's size. */
  writeFee: { bytes: 50, shareOfGuest: 1 / 200 },
  /** What each stored place that had to be read counts as, when a long list is then refused. */
  bytesPerPlaceRead: 4,
};

/** What one read of the table returns. */
export const TOKEN_STORED_BYTES = 1024 * 1024;

/** An upper estimate of an item's keys and attribute names. */
const ITEM_BYTES = 200;
export const CITY_COUNTER = "allowance";

/** About what storing these values takes, and no less. */
const estimatedBytes = (...values: unknown[]): number =>
  ITEM_BYTES +
  Buffer.byteLength(JSON.stringify(values, (_key, value) => (value instanceof Map ? [...value] : value)));

const sizeLimitOf = (userId: string): number =>
  isGuestId(userId) ? GUEST_LIMITS.storedBytes : TOKEN_STORED_BYTES;

/** Whether the caller is a token whose user has no room for so many more bytes. */
export const isFull = ({ userId, storedBytes = 0 }: Caller, addedBytes = 0): boolean =>
  userId !== undefined && storedBytes + addedBytes > sizeLimitOf(userId);

const secondsLeft = (windowMs: number, now: number): number =>
  Math.ceil((windowMs - (now % windowMs)) / 1_000);

/** One of 4,096 counters, drawn anew each day. So the table holds no address, and no counter needs deleting. */
const counterOf = (kind: string, name: string, day: number): string =>
  `${kind}#${createHash("sha256").update(`${day} ${name}`).digest("hex").slice(0, 3)}`;

/** Refuses unless today's allowance has room for these bytes. Gives the function that charges what was then stored. */
export async function checkAllowance(
  { userId, address }: Caller,
  bytes: number,
  { guests, now }: Pick<Services, "guests" | "now">,
): Promise<(storedBytes: number) => Promise<unknown>> {
  const { cityBytesPerDay, reserve } = GUEST_LIMITS;
  const day = Math.floor(now() / DAY_MS);
  const refusal = (who: string) =>
    new RateLimitProblem(
      `${who} stored all that is allowed today. The allowance starts again at 00:00 UTC.`,
      secondsLeft(DAY_MS, now()),
    );
  const counters = [CITY_COUNTER];
  async function ration(counter: string, limit: number, who: string): Promise<void> {
    if ((await guests.spent(counter, day)) + bytes > limit) throw refusal(who);
    counters.push(counter);
  }

  const total = (await guests.spent(CITY_COUNTER, day)) + bytes;
  if (total > cityBytesPerDay) throw refusal("This city's guests have");
  if (total > cityBytesPerDay - reserve.bytes) {
    if (userId) await ration(counterOf("guest", userId, day), reserve.bytesPerGuest, "This guest has");
    if (address)
      await ration(
        counterOf("address", address, day),
        reserve.bytesPerAddress,
        "Guests on this network have",
      );
  }
  return (storedBytes) => Promise.all(counters.map((counter) => guests.spend(counter, day, storedBytes)));
}

/**
 * A list is one record, which is rewritten whole for each change. Removals are never refused, so each entry that is
 * added pays ahead for the rewrite that may remove it.
 */
function writeFee(guestBytes: number, entries: number): number {
  const { bytes, shareOfGuest } = GUEST_LIMITS.writeFee;
  return bytes + Math.floor((1 + entries) * guestBytes * shareOfGuest);
}

/** Runs a route that may write to the caller's own user. Keys have no limits here, and a removal is never refused. */
export async function handleWithinLimits(
  route: Route,
  input: RouteInput<unknown, unknown, unknown>,
  services: Services,
): Promise<unknown> {
  const { caller, params, body } = input;
  const { userId, storedBytes: before = 0 } = caller;
  const handle = () => route.handle(input, services);
  if (userId === undefined || route.method === "DELETE") return handle();

  const isGuest = isGuestId(userId);
  const entries = route.addedEntries ? route.addedEntries(input) : [[params, body]];
  if (entries === null) return handle();
  const added = entries.length > 0 ? estimatedBytes(entries) : 0;
  if (added > 0 && isFull(caller, added)) {
    const most = `A ${isGuest ? "guest" : "token"} may store ${sizeLimitOf(userId) / 1024} KiB`;
    throw new Problem(409, `${most}, and this would be more. Remove something first.`);
  }
  if (!isGuest) return handle();

  const { guests, facts, now } = services;
  const { writesPerMinute } = GUEST_LIMITS;
  if (!(await guests.countWrite(userId, Math.floor(now() / MINUTE_MS), writesPerMinute))) {
    throw new RateLimitProblem(
      `A guest may make ${writesPerMinute} changes a minute.`,
      secondsLeft(MINUTE_MS, now()),
    );
  }

  const fee = writeFee(before + added, entries.length);
  const charge = await checkAllowance(caller, added + fee, services);
  let placesRead = 0;
  async function readPlaces(ids: readonly string[]) {
    const places = await facts.readPlaces(ids);
    placesRead += places.length;
    return places;
  }
  try {
    const answer = await route.handle(input, { ...services, facts: { ...facts, readPlaces } });
    const { bytes: after } = await facts.readAccount(userId);
    // Growth beyond `added` comes from another write at the same time, which pays for itself.
    await charge(fee + Math.max(0, Math.min(added, after - before)));
    return answer;
  } catch (error) {
    if (placesRead > FIRST_PLACES_READ) await charge(placesRead * GUEST_LIMITS.bytesPerPlaceRead);
    throw error;
  }
}
