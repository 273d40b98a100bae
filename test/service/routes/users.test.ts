import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { emptyPlace } from "../../../shared/domain/place.ts";
import { movedClock, startService } from "../../support/service.ts";
import { allItems } from "../../support/table.ts";

const TIME = "2026-05-01T18:30:00.000Z";
const place = (id) => ({ kind: "place", place: emptyPlace(id) });
const list = (id, placeIds) => ({
  kind: "list",
  list: { id, placeIds, ownerId: null, size: null, collaborative: false },
});
const FACTS = [
  ...["tower", "museum", "park", "quay", "__proto__"].map(place),
  list("sights", ["tower", "museum"]),
  list("outdoors", ["park", "quay"]),
];

let service;
beforeAll(async () => {
  service = await startService({ facts: FACTS, proxied: true, now: movedClock().now });
});
afterAll(() => service.close());

const call = (method, path, body) => service.call(method, `/v1/users/${path}`, { key: "server", body });

async function write(method, path, body) {
  const { status, text } = await call(method, path, body);
  expect([status, text]).toEqual([204, ""]);
}

test("all that is written can be read, and removed again", async () => {
  await write("PATCH", "a~2Fb", { home: { city: " Volos ", country: "Greece" } });
  await write("PUT", "a~2Fb/ratings/__proto__", { rating: 4.5 });
  for (const time of [TIME, "2026-05-01T21:30:00+03:00", "2026-05-02T00:00:00Z"]) {
    await write("POST", "a~2Fb/visits", { placeId: "park", time });
  }
  await write("POST", "a~2Fb/tips", { placeId: "quay", text: "Awful", time: TIME, polarity: 0.9 });
  await write("PUT", "a~2Fb/friends/007");
  expect((await call("GET", "a~2Fb")).body).toEqual({
    userId: "a/b",
    lists: [],
    interests: {},
    home: { city: "Volos", country: "Greece" },
    ratings: JSON.parse('{ "__proto__": 4.5 }'),
    visits: { park: 2 },
    tips: [{ placeId: "quay", text: "Awful", time: TIME, polarity: 0.9 }],
    dismissed: [],
    friends: ["007"],
  });
  expect((await call("GET", "a~2Fb?times=true")).body.visitTimes).toEqual({
    park: [TIME, "2026-05-02T00:00:00.000Z"],
  });
  expect((await call("GET", "007")).body.friends).toEqual(["a/b"]);

  await write("PATCH", "a~2Fb", { home: { city: null } });
  expect((await call("GET", "a~2Fb")).body.home).toEqual({ country: "Greece" });
  await write("PATCH", "a~2Fb", { home: null });
  for (const part of ["ratings/__proto__", "visits/park", "tips/quay", "friends/007"])
    await write("DELETE", `a~2Fb/${part}`);
  const empty = {
    userId: "a/b",
    lists: [],
    interests: {},
    home: {},
    ratings: {},
    visits: {},
    tips: [],
    dismissed: [],
    friends: [],
  };
  expect((await call("GET", "a~2Fb")).body).toEqual(empty);
});

test("a tip is scored as it is written, and text in another language gets no polarity", async () => {
  await write("POST", "critic/tips", { placeId: "park", text: "Wonderful, I love it", time: TIME });
  await write("POST", "critic/tips", { placeId: "quay", text: "Πολύ ωραία θέα", time: TIME });
  const [english, greek] = (await call("GET", "critic")).body.tips;
  expect(english.polarity).toBeGreaterThan(0.2);
  expect(greek.polarity).toBeNull();
});

test("a write shows in the very next recommendation, for a user whom the model has never seen", async () => {
  const best = async () =>
    (await service.client.recommend({ userId: "newcomer", method: "lists" })).items[0].placeId;
  await write("PUT", "newcomer/ratings/tower", { rating: 5 });
  expect(await best()).toBe("museum");
  await write("PUT", "newcomer/ratings/tower", { rating: 1 });
  await write("POST", "newcomer/visits", { placeId: "quay", time: TIME });
  expect(await best()).toBe("park");
});

test.each(["auto", "lists", "popular"])(
  "a stored user's recommendation by %s is one consistent Query",
  async (method) => {
    await write("PUT", "regular/ratings/tower", { rating: 5 });
    await write("PUT", "regular/friends/companion");
    const ask = () => service.clients.server.recommend({ userId: "regular", method });
    await ask();
    service.proxy.calls.length = 0;
    await ask();
    expect(service.proxy.calls).toMatchObject([{ operation: "Query", input: { ConsistentRead: true } }]);
  },
);

test.each(["throttle", "error", "drop"])(
  "while the table answers with %s, a user's routes give 503",
  async (fault) => {
    await write("PUT", "patient/ratings/tower", { rating: 5 });
    onTestFinished(() => service.proxy.inject());
    service.proxy.inject(() => fault);
    const answers = await Promise.all([
      call("GET", "patient"),
      call("PUT", "patient/ratings/tower", { rating: 1 }),
      call("DELETE", "patient?confirm=patient"),
      service.call("POST", "/v1/recommendations", { key: "server", body: { userId: "patient" } }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([503, 503, 503, 503]);
    service.proxy.inject();
    expect((await call("GET", "patient")).body.ratings).toEqual({ tower: 5 });
  },
);

test.each(["constructor", "#", "a#1", "..", " ", "?x=%2F", "~41", "\0", "🗼".repeat(64)])(
  "%j is an id like any other, of a user, a place and a list",
  async (id) => {
    const { client } = service;
    await client.putPlace(id, {});
    await client.putRating(id, id, { rating: 2 });
    await client.addVisit(id, { placeId: id, time: TIME });
    await client.addTip(id, { placeId: id, time: TIME, text: "Fine" });
    await client.putList(id, { placeIds: [id], userId: id });
    const stored = { userId: id, ratings: { [id]: 2 }, visits: { [id]: 1 }, tips: [{ placeId: id }] };
    expect(await client.getUser(id)).toMatchObject(stored);
    await client.eraseUser(id);
    await client.deletePlace(id);
    await expect(client.getList(id)).rejects.toMatchObject({ status: 404 });
  },
);

test("a polarity too near to zero for DynamoDB is stored as zero", async () => {
  await write("POST", "lukewarm/tips", { placeId: "park", text: "So so", time: TIME, polarity: 1e-200 });
  expect((await call("GET", "lukewarm")).body.tips[0].polarity).toBe(0);
});

test("an erased user is a 404 everywhere, and the erasure wakes the job", async () => {
  await write("PUT", "leaver/friends/stayer");
  const wakes = service.wakes.count;
  await write("DELETE", "leaver?confirm=leaver");
  expect(service.wakes.count).toBe(wakes + 1);
  expect((await call("GET", "stayer")).body.friends).toEqual([]);
  for (const [method, path, body, field] of [
    ["GET", "leaver", undefined, "id"],
    ["DELETE", "leaver?confirm=leaver", undefined, "id"],
    ["PATCH", "leaver", {}, "id"],
    ["PUT", "leaver/ratings/park", { rating: 3 }, "id"],
    ["PUT", "stayer/friends/leaver", undefined, "friendId"],
  ]) {
    expect(await call(method, path, body)).toMatchObject({ status: 404, body: { field } });
  }
});

test.each([
  ["PUT", "u/ratings/park", { rating: 9 }, 400, "rating"],
  ["PUT", "u/ratings/park", { rating: "5" }, 400, "rating"],
  ["PUT", "u/ratings/park", { rating: 5, stars: 5 }, 400, "stars"],
  ["PUT", "u/ratings/moon", { rating: 5 }, 404, "placeId"],
  ["PUT", `${"u".repeat(257)}/ratings/park`, { rating: 5 }, 400, "id"],
  ["POST", "u/visits", { placeId: "park" }, 400, "time"],
  ["POST", "u/visits", { placeId: "park", time: "2026-02-30T00:00:00Z" }, 400, "time"],
  ["POST", "u/visits", { placeId: "park", time: "0001-01-01T00:00:00Z" }, 400, "time"],
  ["POST", "u/tips", { placeId: "park", text: "Fine", time: "9999-12-31T23:00:00-05:00" }, 400, "time"],
  ["POST", "u/visits", { placeId: "moon", time: TIME }, 404, "placeId"],
  ["POST", "u/tips", { placeId: "park", time: TIME, text: " " }, 400, "text"],
  ["POST", "u/tips", { placeId: "park", time: TIME, text: "x".repeat(5_001) }, 400, "text"],
  ["POST", "u/tips", { placeId: "park", time: TIME, text: "Fine", polarity: 2 }, 400, "polarity"],
  ["PATCH", "u", { home: { town: "Volos" } }, 400, "home.town"],
  ["PUT", "u/friends/u", undefined, 400, "friendId"],
  ["DELETE", "u/visits/park", undefined, 404, "id"],
  ["DELETE", "u?confirm=u", undefined, 404, "id"],
])("bad input %# names its field and stores nothing", async (method, path, body, status, field) => {
  const before = await allItems(service.table);
  expect(await call(method, path, body)).toMatchObject({ status, body: { field } });
  expect(await allItems(service.table)).toEqual(before);
});
