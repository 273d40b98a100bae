import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createClient } from "../../client/index.ts";
import { GUEST_ID_PREFIX } from "../../shared/domain/guest.ts";
import { GUEST_LIMITS } from "../../shared/service/write-limits.ts";
import { queryItems } from "../../shared/stores/dynamo/client.ts";
import { digestOf } from "../../shared/stores/dynamo/layout.ts";
import { backUp, checkedChanges } from "../support/backup.ts";
import { movedClock, startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";
import { importOf } from "../support/table.ts";

const DAY_MS = 86_400_000;
const clock = movedClock();
let service;
let guestKey;
beforeAll(async () => {
  service = await startService({ facts: smallTown, now: clock.now, proxied: true });
  guestKey = await service.client.createKey({ role: "public", guests: true });
});
afterAll(() => service.close());

const clientWith = (key, { url } = service) => createClient({ url, key, retries: 0 });
const statusOf = (call) =>
  call.then(
    () => 200,
    ({ status }) => status,
  );
const standing = (client) => statusOf(client.listCategories());
const itemsOf = (id) => queryItems(service.table, `user#${id}`);
const tokenOf = async (userId, options) =>
  (await service.clients.server.createToken({ userId, ...options })).token;
const longTip = (time) => ({ placeId: "p0", text: "x".repeat(1_500), time: new Date(time).toISOString() });

async function newGuest() {
  const { userId, token } = await clientWith(guestKey.key).createGuest();
  return { id: userId, client: clientWith(token) };
}

describe("a token", () => {
  test("acts for its user on any instance, even a user of whom nothing is stored yet", async () => {
    const id = "new/ü.1";
    const phone = clientWith(await tokenOf(id), await service.startInstance());
    expect((await phone.recommend({ userId: id })).unknownUser).toBe(true);
    await phone.putRating(id, "p0", { rating: 5 });
    const { items, unknownUser } = await phone.recommend({ userId: id });
    expect([unknownUser, items.some(({ placeId }) => placeId === "p0")]).toEqual([false, false]);
  });

  test("has a public key's limits and privacy floor, and no other user or neighbours", async () => {
    const phone = clientWith(await tokenOf("ann"));
    for (const userId of ["bob", "nobody"]) {
      await expect(phone.recommend({ userId })).rejects.toMatchObject({ status: 403, field: "userId" });
    }
    expect(await statusOf(phone.recommend({ userId: "ann", method: "neighbours" }))).toBe(403);
    const exclude = Array.from({ length: 2_001 }, (_, i) => `x${i}`);
    await expect(phone.recommend({ exclude })).rejects.toMatchObject({ status: 400, field: "exclude" });
    const ask = async (client) =>
      (await client.recommend({ method: "lists", ratings: { hideout: 5 }, limit: 100 })).items;
    expect(await ask(phone)).toEqual(await ask(service.clients.public));
    expect(await ask(phone)).not.toEqual(await ask(service.clients.server));
  });

  test("costs a recommendation one round trip to the table, as does a guest's", async () => {
    const guest = await newGuest();
    for (const { id, client } of [guest, { id: "ann", client: clientWith(await tokenOf("ann")) }]) {
      await client.recommend({ userId: id });
      const before = service.proxy.calls.length;
      await client.recommend({ userId: id });
      expect(service.proxy.calls.slice(before).map(({ operation }) => operation)).toEqual(["Query"]);
    }
  });

  test("expires when it says", async () => {
    const { token, expiresAt } = await service.client.createToken({ userId: "ann", ttlSeconds: 60 });
    expect(Date.parse(expiresAt)).toBe(clock.now() + 60_000);
    clock.advance(59_999);
    expect(await standing(clientWith(token))).toBe(200);
    clock.advance(1);
    expect(await standing(clientWith(token))).toBe(401);
  });

  test("dies with its user's erasure, and with the key that made it", async () => {
    const phone = clientWith(await tokenOf("leaver"));
    await phone.putRating("leaver", "p0", { rating: 5 });
    await phone.eraseUser("leaver");
    expect(await standing(phone)).toBe(401);
    expect(await statusOf(tokenOf("leaver"))).toBe(404);

    const leaked = await service.client.createKey({ role: "server" });
    const { token } = await clientWith(leaked.key).createToken({ userId: "ann" });
    await service.client.revokeKey(leaked.id);
    expect(await standing(clientWith(token))).toBe(401);
  });

  test("is not made for a user whom a backup names as erased, or for a guest who is gone", async () => {
    const edits = [{ type: "erased-user", id: digestOf("left-elsewhere") }];
    await service.job.facts.importChanges({ ...importOf({}), edits });
    for (const id of ["left-elsewhere", GUEST_ID_PREFIX + "0".repeat(32)]) {
      expect([await statusOf(tokenOf(id)), await statusOf(service.client.listUserLists(id))]).toEqual([
        404, 404,
      ]);
    }
  });

  test("opens nothing once altered, or in another city", async () => {
    const [ann, bob] = [await tokenOf("ann"), await tokenOf("bob")].map(String);
    const [[, annSignature], [bobClaims]] = [ann.split("."), bob.split(".")];
    for (const token of [
      `${bobClaims}.${annSignature}`,
      bobClaims,
      `${bobClaims}.`,
      `${ann}.x`,
      ann.slice(0, -1),
      "pw_token_",
    ]) {
      expect(await standing(clientWith(token))).toBe(401);
    }
    const other = await startService({ now: clock.now });
    expect((await other.call("GET", "/v1/users/ann", { key: ann })).status).toBe(401);
    await other.close();
  });

  test("is never sent to the table or the log", async () => {
    const token = await tokenOf("ann");
    await clientWith(token).getUser("ann");
    expect(JSON.stringify([service.proxy.calls, service.logLines])).not.toContain("pw_token_");
  });
});

describe("a guest", () => {
  test("is made only by a public key that allows it", async () => {
    for (const client of [...Object.values(service.clients), (await newGuest()).client]) {
      expect(await statusOf(client.createGuest())).toBe(403);
    }
    await expect(service.client.createKey({ role: "server", guests: true })).rejects.toMatchObject({
      field: "guests",
    });
  });

  test("shapes their own answers, and never a model", async () => {
    await service.rebuild();
    const { id, client } = await newGuest();
    const [{ placeId }] = (await client.recommend({ userId: id })).items;
    await client.addBookmark(id, "saved", placeId);
    await client.putRating(id, "p1", { rating: 5 });
    await client.addTip(id, longTip(clock.now()));
    expect((await client.recommend({ userId: id })).items[0].placeId).not.toBe(placeId);
    expect(await service.runJob("schedule")).toEqual({ status: "done", built: [] });
  });

  test("can erase themselves, which leaves nothing and wakes no job", async () => {
    const { id, client } = await newGuest();
    await client.putRating(id, "p1", { rating: 5 });
    const wakes = service.wakes.count;
    await client.eraseUser(id);
    expect([await standing(client), await itemsOf(id), service.wakes.count]).toEqual([401, [], wakes]);
  });

  test("can't be a friend or own a list of the city, and takes no write once gone", async () => {
    const { id, client } = await newGuest();
    const admin = service.client;
    await expect(admin.addFriend("ann", id)).rejects.toMatchObject({ status: 400, field: "friendId" });
    await expect(admin.putList("l", { placeIds: ["p0"], userId: id })).rejects.toMatchObject({
      field: "userId",
    });
    await admin.putRating(id, "p0", { rating: 5 });
    await client.eraseUser(id);
    expect([await statusOf(admin.putRating(id, "p0", { rating: 5 })), await itemsOf(id)]).toEqual([404, []]);
  });

  test("is kept out of the city by an import, which says so", async () => {
    const { id } = await newGuest();
    const city = { bulk: service.job.facts };
    const changes = await checkedChanges(city, {
      "visits.csv": `user_id,place_id\n${id},p0\n`,
      "lists.csv": `list_id,place_id,user_id\ntheirs,p0,${id}\n`,
      "friends.csv": `user_id,friend_id\nann,${id}\n`,
    });
    const ignored = await city.bulk.ignoredRows(changes);
    expect(ignored.map(({ table, cause }) => `${table} ${cause}`).sort()).toEqual([
      "friends guest",
      "lists guest",
      "visits guest",
    ]);
    await city.bulk.importChanges(changes);
    expect(JSON.stringify(await backUp(city))).not.toContain(id);
  });

  test("ends with a merge", async () => {
    const { id, client } = await newGuest();
    await client.addBookmark(id, "saved", "p3");
    await service.client.mergeUser("member", { from: id });
    expect(await standing(client)).toBe(401);
    expect((await service.client.getUserList("member", "saved")).placeIds).toEqual(["p3"]);
  });

  test("is capped in size, and can make room", async () => {
    const { id, client } = await newGuest();
    let status = 200;
    for (let time = 0; status === 200; time += 1_000)
      status = await statusOf(client.addTip(id, longTip(time)));
    expect(status).toBe(409);
    const { bytes } = await service.services.facts.readAccount(id);
    expect(bytes / GUEST_LIMITS.storedBytes).toBeCloseTo(0.975, 1);
    await client.deleteTips(id, "p0");
    await client.addTip(id, longTip(clock.now() + 1_000));
  });

  test("gets back the room of all that they remove", async () => {
    const { id, client } = await newGuest();
    await client.putRating(id, "p0", { rating: 5 });
    await client.addTip(id, longTip(0));
    await client.deleteRating(id, "p0");
    await client.deleteTips(id, "p0");
    expect((await itemsOf(id)).map(({ sk }) => sk)).toEqual(["guest"]);
  });

  test("can put a list of hundreds of places in a new order", async () => {
    const { id, client } = await newGuest();
    const placeIds = Array.from({ length: 500 }, (_, i) => `shop-${i}`);
    await service.job.facts.importChanges(importOf({ places: placeIds.map((id) => ({ id })) }));
    for (const order of [placeIds, placeIds.toReversed()]) {
      expect((await client.putUserList(id, "saved", { placeIds: order })).placeIds).toEqual(order);
    }
  });

  test("is capped in rate, exactly, however many requests come at once", async () => {
    const { id, client } = await newGuest();
    const rate = () => statusOf(client.putRating(id, "p0", { rating: 4 }));
    const statuses = await Promise.all(Array.from({ length: GUEST_LIMITS.writesPerMinute + 5 }, rate));
    expect(statuses.filter((status) => status !== 200)).toEqual(Array(5).fill(429));
    expect(await standing(client)).toBe(200);
    clock.advance(60_000);
    expect(await rate()).toBe(200);
  });

  test("is deleted by the night after 90 idle days, while one who only reads stays", async () => {
    const [idle, reader] = [await newGuest(), await newGuest()];
    for (const { id, client } of [idle, reader]) await client.addBookmark(id, "saved", "p0");
    clock.advance(89 * DAY_MS);
    await service.runJob("schedule");
    expect(await itemsOf(idle.id)).not.toEqual([]);
    expect(await standing(reader.client)).toBe(200);

    clock.advance(2 * DAY_MS);
    expect(await standing(idle.client)).toBe(401);
    await service.runJob("schedule");
    expect(await itemsOf(idle.id)).toEqual([]);
    expect((await reader.client.getUserList(reader.id, "saved")).placeIds).toEqual(["p0"]);
  });

  test("is shut out while no key allows guests, and outlasts the key's replacement", async () => {
    const { client } = await newGuest();
    await service.client.revokeKey(guestKey.id);
    expect(await standing(client)).toBe(403);
    guestKey = await service.client.createKey({ role: "public", guests: true });
    expect(await standing(client)).toBe(200);
  });
});
