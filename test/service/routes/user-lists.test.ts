import { afterAll, beforeAll, expect, test } from "vitest";
import { FACT_LIMITS } from "../../../shared/domain/limits.ts";
import { listFact, placeFact } from "../../support/cities.ts";
import { startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";

let service;
let client;
beforeAll(async () => {
  const owned = ["ida", "jo", "kit", "lee"].map((id) => listFact(`${id}'s`, ["p0", "p1"], { ownerId: id }));
  const others = [placeFact("station", { categories: ["Train Station"] }), placeFact("x"), placeFact("y")];
  service = await startService({ facts: [...smallTown, ...owned, ...others], proxied: true });
  client = service.client;
});
afterAll(() => service.close());

const answerFor = async (request) => (await client.recommend({ limit: 100, ...request })).items;
const listsOf = async (userId) => (await client.listUserLists(userId)).items;

test("lists belong to their user, keep their order, and queue no rebuild", async () => {
  const wakes = service.wakes.count;
  expect(await listsOf("ava")).toEqual([]);
  for (const placeId of ["p5", "node/123", "p1", "p5"]) await client.addBookmark("ava", "saved", placeId);
  await client.putUserList("ava", "__proto__", { name: " Lunch ", placeIds: ["p2", "p2"] });
  await client.putUserList("ben", "saved", { placeIds: [] });
  await client.deleteBookmark("ava", "saved", "p1");
  await client.putUserList("ava", "__proto__", { placeIds: ["p3", "p2"] });
  const lists = [
    { listId: "__proto__", name: "Lunch", placeIds: ["p3", "p2"] },
    { listId: "saved", name: null, placeIds: ["p5", "node/123"] },
  ];
  expect(await listsOf("ava")).toEqual(lists);
  expect((await client.getUser("ava")).lists).toEqual(lists);
  expect(await client.getUserList("ben", "saved")).toEqual({ listId: "saved", name: null, placeIds: [] });
  await client.deleteUserList("ava", "saved");
  for (const call of [client.getUserList, client.deleteUserList])
    await expect(call("ava", "saved")).rejects.toMatchObject({ status: 404, field: "listId" });
  expect(service.wakes.count).toBe(wakes);
});

test.each([
  ["PUT", "lists/a/places/nowhere", undefined, 404, "placeId"],
  ["PUT", "lists/a", { placeIds: ["p0", "nowhere"] }, 400, "placeIds"],
  ["PUT", "lists/a", { listId: "b", placeIds: [] }, 400, "listId"],
  ["PUT", "lists/a~3Fb", { placeIds: [] }, 400, "listId"],
  ["DELETE", "lists/a/places/p0", undefined, 404, "listId"],
  ["POST", "merge", { from: "ann" }, 400, "from"],
  ["POST", "merge", {}, 400, "from"],
  ["POST", "merge", { from: `pw_guest_${"0".repeat(32)}`, fromAccount: "ann" }, 400, "from"],
  ["POST", "merge", { fromAccount: "nobody" }, 400, "fromAccount"],
  ["POST", "merge", { fromAccount: "no one" }, 404, "fromAccount"],
  ["GET", "interests", undefined, 404, "id"],
])("%s %s is refused, and creates no user", async (method, path, body, status, field) => {
  expect(await service.call(method, `/v1/users/nobody/${path}`, { body })).toMatchObject({
    status,
    body: { field },
  });
  await expect(client.getUser("nobody")).rejects.toMatchObject({ status: 404 });
});

test("devices that change one list at the same time lose nothing", async () => {
  const placeIds = Array.from({ length: 12 }, (_, n) => `p${n}`);
  await client.putUserList("busy", "saved", { placeIds: ["x", "y"] });
  await Promise.all([
    ...placeIds.map((placeId) => client.addBookmark("busy", "saved", placeId)),
    client.deleteBookmark("busy", "saved", "x"),
  ]);
  expect((await client.getUserList("busy", "saved")).placeIds.sort()).toEqual([...placeIds, "y"].sort());
});

test("past the limit of saved places, a list may still shrink", async () => {
  const placeIds = ["p0", ...Array.from({ length: FACT_LIMITS.savedPlacesPerUser - 1 }, (_, n) => `old${n}`)];
  await service.services.facts.reviseOwnList("hoarder", "all", () => ({ name: null, placeIds }));
  await expect(client.addBookmark("hoarder", "more", "p1")).rejects.toMatchObject({ status: 409 });
  await client.deleteBookmark("hoarder", "all", "p0");
  await client.addBookmark("hoarder", "more", "p1");
});

test("a save counts in the next answer as a top rating does, from one read, and only for auto", async () => {
  await client.patchUser("cleo", {});
  const byLists = await answerFor({ userId: "cleo", method: "lists" });
  await client.addBookmark("cleo", "saved", "p0");
  service.proxy.calls.length = 0;
  const answer = await answerFor({ userId: "cleo" });
  expect(service.proxy.calls.filter(({ input }) => JSON.stringify(input).includes("cleo"))).toHaveLength(1);
  expect(answer).toEqual(await answerFor({ ratings: { p0: 5 } }));
  expect(await answerFor({ userId: "cleo", method: "lists" })).toEqual(byLists);
  expect(await answerFor({ userId: "cleo", ratings: { p0: 1 } })).toEqual(
    await answerFor({ ratings: { p0: 1 } }),
  );
});

test("an imported list is its owner's to see, to be answered by, and to change", async () => {
  const savedBy = async (userId) => {
    const offered = placeIdsOf({ items: await answerFor({ userId }) });
    return ["p0", "p1", "p2"].filter((placeId) => !offered.includes(placeId));
  };
  expect((await client.getUser("ida")).lists).toEqual([
    { listId: "ida's", name: null, placeIds: ["p0", "p1"] },
  ]);
  expect(await savedBy("ida")).toEqual(["p0", "p1"]);

  await client.deleteBookmark("ida", "ida's", "p0");
  await client.addBookmark("ida", "ida's", "p2");
  await client.deleteUserList("jo", "jo's");
  await client.eraseUser("kit");
  await client.addBookmark("lee", "lee's", "p5");
  await client.putList("lee's", { placeIds: ["p2"], userId: "lee" });
  expect([await savedBy("ida"), await savedBy("jo"), await savedBy("kit")]).toEqual([["p1", "p2"], [], []]);

  await service.addFacts(["ida", "jo"].map((id) => listFact(`${id}'s`, ["p0", "p1"], { ownerId: id })));
  expect([await savedBy("ida"), await savedBy("jo"), await savedBy("lee")]).toEqual([
    ["p1", "p2"],
    [],
    ["p2"],
  ]);
  expect((await client.getList("ida's")).placeIds).toEqual(["p1", "p2"]);
  await expect(client.getList("jo's")).rejects.toMatchObject({ status: 404 });
});

test("saves reach others at a rebuild, once enough people share them", async () => {
  const scoreOfY = async () => {
    await service.rebuild();
    const { items } = await service.clients.public.recommend({
      method: "lists",
      ratings: { x: 5 },
      candidates: ["y"],
    });
    return items[0]?.score ?? 0;
  };
  await client.deleteUserList("busy", "saved");
  const save = (n) => client.putUserList(`saver${n}`, "saved", { placeIds: ["x", "y", `p${n}`] });
  await save(1);
  expect(await scoreOfY()).toBe(0);
  await Promise.all([2, 3].map(save));
  expect(await scoreOfY()).toBeGreaterThan(0);
});

test("interests are read by kind from a history, and those that were set win", async () => {
  const time = "2029-01-01T10:00:00Z";
  await client.addBookmark("dora", "saved", "p2");
  await client.putRating("dora", "p5", { rating: 5 });
  await client.putRating("dora", "p1", { rating: 1 });
  for (const placeId of ["p0", "station"]) await client.addVisit("dora", { placeId, time });
  expect((await client.getInterests("dora")).interests).toEqual({ museum: 5, cafe: 4, bar: 1 });

  await client.patchUser("dora", { interests: { bar: 3.5, jazz: 5, park: 4 } });
  await client.patchUser("dora", { interests: { park: null } });
  expect((await client.getUser("dora")).interests).toEqual({ bar: 3.5, jazz: 5 });
  expect((await client.getInterests("dora")).interests).toEqual({ museum: 5, jazz: 5, cafe: 4, bar: 3.5 });
  await client.patchUser("dora", { interests: null });
  expect((await client.getUser("dora")).interests).toEqual({});
});
