import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../client/index.ts";
import { DAY_MS } from "../../shared/domain/time-zone.ts";
import { CITY_COUNTER, GUEST_LIMITS, TOKEN_STORED_BYTES } from "../../shared/service/write-limits.ts";
import { movedClock, startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";

const { cityBytesPerDay, reserve, newGuestBytes, writesPerMinute, writeFee } = GUEST_LIMITS;
const clock = movedClock();
const service = await startService({
  facts: smallTown,
  now: clock.now,
  app: { addressOf: (env) => env?.address },
});
afterAll(service.close);
const { guests, facts } = service.services;
const { key } = await service.client.createKey({ role: "public", guests: true });

// Each test starts at midnight, with the whole allowance.
beforeEach(() => clock.advance(DAY_MS - (clock.now() % DAY_MS)));
const today = () => Math.floor(clock.now() / DAY_MS);
const spent = () => guests.spent(CITY_COUNTER, today());
const spendUpTo = async (bytes) => guests.spend(CITY_COUNTER, today(), bytes - (await spent()));
const sizeOf = async (id) => (await facts.readAccount(id)).bytes;

const clientWith = (key, address) =>
  createClient({
    url: service.url,
    key,
    retries: 0,
    fetch: (url, init) => service.app.fetch(new Request(url, init), { address }),
  });
async function newGuest(address) {
  const { userId, token } = await clientWith(key, address).createGuest();
  return { id: userId, client: clientWith(token, address) };
}
const tip = (second) => ({
  placeId: "p0",
  text: "x".repeat(1_500),
  time: new Date(1_000 * second).toISOString(),
});

/** Repeats a call until it is refused. */
async function untilRefused(call) {
  for (let done = 0; ; done++) {
    const error = await call(done).then(
      () => null,
      (error) => error,
    );
    if (error) return { done, error };
  }
}

const chargeFor = async (write) => {
  const before = await spent();
  await write();
  return (await spent()) - before;
};

test("a guest is charged what is stored and a small fee, and nothing for a refusal or a deletion", async () => {
  const { id, client } = await newGuest();
  const reads = vi.spyOn(facts, "readPlaces");
  onTestFinished(() => reads.mockRestore());
  const placeIds = Array.from({ length: 2_000 }, (_, i) => `nowhere-${i}`);
  await expect(client.putUserList(id, "saved", { placeIds })).rejects.toMatchObject({ status: 400 });
  expect(await spent()).toBe(newGuestBytes);
  expect(reads.mock.calls.flat(2)).toHaveLength(4);

  const empty = await sizeOf(id);
  const charged = await chargeFor(() => client.addTip(id, tip(0)));
  expect(charged / ((await sizeOf(id)) - empty)).toBeCloseTo(1, 1);
  expect(await chargeFor(() => client.addTip(id, tip(0)))).toBeLessThan(2 * writeFee.bytes);
  expect(await chargeFor(() => client.deleteTips(id, "p0"))).toBe(0);
});

test("writes that leave a guest no larger still use the allowance, in step with their work", async () => {
  const { id, client } = await newGuest();
  await facts.putEvent("tips", id, { placeId: "p0", text: "x".repeat(60_000), time: 1, polarity: null });
  const rewrite = 60_000 * writeFee.shareOfGuest;
  const placeIds = Array.from({ length: 10 }, (_, i) => `p${i}`);
  const put = (ids) => () => client.putUserList(id, "saved", { placeIds: ids });
  const refused = () => expect(put([...placeIds, "nowhere"])()).rejects.toMatchObject({ status: 400 });
  expect(await chargeFor(refused)).toBe(10 * GUEST_LIMITS.bytesPerPlaceRead);
  expect(await chargeFor(put(placeIds))).toBeGreaterThan(11 * rewrite);
  expect(await chargeFor(put(placeIds.toReversed()))).toBeGreaterThan(rewrite);
  for (let round = 0; round < 2; round++) {
    expect(await chargeFor(() => client.deleteBookmark(id, "saved", "p0"))).toBe(0);
    expect(await chargeFor(() => client.addBookmark(id, "saved", "p0"))).toBeGreaterThan(2 * rewrite);
  }
});

test("a token costs no read on a route that takes none", async () => {
  const { client } = await newGuest();
  const reads = vi.spyOn(facts, "readAccount");
  onTestFinished(() => reads.mockRestore());
  await expect(client.listKeys()).rejects.toMatchObject({ status: 403 });
  expect(reads).not.toHaveBeenCalled();
});

test("with no allowance left, a guest can read and remove, and is told when it starts again", async () => {
  const { id, client } = await newGuest();
  await client.putUserList(id, "saved", { placeIds: ["p0", "p1", "p2"] });
  await client.patchUser(id, { interests: { bar: 5 } });
  await spendUpTo(cityBytesPerDay);
  clock.advance(DAY_MS - 3_600_000);
  const refusal = { status: 429, retryAfterSeconds: 3_600 };
  await expect(client.addBookmark(id, "saved", "p3")).rejects.toMatchObject(refusal);
  await expect(newGuest()).rejects.toMatchObject(refusal);

  await client.deleteBookmark(id, "saved", "p0");
  await client.putUserList(id, "saved", { placeIds: ["p2"] });
  await client.patchUser(id, { interests: { bar: null } });
  expect(await client.getUser(id)).toMatchObject({ lists: [{ placeIds: ["p2"] }], interests: {} });
  await clientWith((await service.client.createToken({ userId: "ann" })).token).addBookmark(
    "ann",
    "saved",
    "p0",
  );
  clock.advance(3_600_000);
  await client.addBookmark(id, "saved", "p3");
});

test("past the rate of a minute, a guest can still delete, and is told when the minute ends", async () => {
  const { id, client } = await newGuest();
  clock.advance(15_000);
  expect(await untilRefused(() => client.putRating(id, "p0", { rating: 4 }))).toMatchObject({
    done: writesPerMinute,
    error: { status: 429, retryAfterSeconds: 45 },
  });
  await client.deleteRating(id, "p0");
});

test("strangers who take all that they can leave the reserve to others", async () => {
  await spendUpTo(cityBytesPerDay - reserve.bytes);
  const greedy = await newGuest("192.0.2.1");
  expect(await untilRefused((second) => greedy.client.addTip(greedy.id, tip(second)))).toMatchObject({
    error: { status: 429, message: expect.stringContaining("This guest") },
  });
  expect((await untilRefused(() => newGuest("192.0.2.1"))).error.message).toContain("this network");
  expect((await spent()) - (cityBytesPerDay - reserve.bytes)).toBeLessThanOrEqual(reserve.bytesPerAddress);

  const { id, client } = await newGuest("192.0.2.2");
  await client.addBookmark(id, "saved", "p0");
  expect((await client.getUserList(id, "saved")).placeIds).toEqual(["p0"]);
});

test("a user far past a token's size can delete, but not grow by deleting what isn't there", async () => {
  const id = "hoarder";
  await service.client.putRating(id, "p1", { rating: 5 });
  await service.client.addBookmark(id, "saved", "p1");
  const text = "x".repeat(100_000);
  for (let time = 1; time < 15; time++)
    await facts.putEvent("tips", id, { placeId: "p0", text, time, polarity: null });
  expect(await sizeOf(id)).toBeGreaterThan(1.25 * TOKEN_STORED_BYTES);
  const phone = clientWith((await service.client.createToken({ userId: id })).token);
  await expect(phone.addBookmark(id, "saved", "p2")).rejects.toMatchObject({ status: 409 });

  const full = await sizeOf(id);
  await phone.deleteRating(id, "nowhere");
  expect(await sizeOf(id)).toBe(full);
  await phone.deleteRating(id, "p1");
  await phone.deleteBookmark(id, "saved", "p1");
  await phone.deleteTips(id, "p0");
  const { ratings, tips, lists } = await phone.getUser(id);
  expect([ratings, tips, lists[0].placeIds]).toEqual([{}, [], []]);
});
