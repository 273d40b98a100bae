import { expect, onTestFinished, test } from "vitest";
import { emptyPlace } from "../../../shared/domain/place.ts";
import { restore } from "../../support/backup.ts";
import { movedClock, startService } from "../../support/service.ts";
import { allItems } from "../../support/table.ts";

async function start(options) {
  const facts = ["museum", "park", "tower"].map((id) => ({
    kind: "place",
    place: { ...emptyPlace(id), name: id },
  }));
  const service = await startService({ facts, ...options });
  onTestFinished(service.close);
  return service;
}

const offered = async ({ client }) => (await client.recommend({})).items.map(({ placeId }) => placeId).sort();

test("a new place can be read and rated at once, and is recommended after the rebuild that it queues", async () => {
  const service = await start();
  const { client } = service;
  const stored = await client.putPlace("node/1", {
    name: "Quay",
    lat: 40.6,
    lon: 22.9,
    categories: ["walk", "walk"],
  });
  expect(stored).toMatchObject({ placeId: "node/1", categories: ["walk"], likes: null, closed: false });
  expect(await client.getPlace("node/1")).toEqual(stored);
  expect(await client.putPlace("node/1", stored)).toEqual(stored);
  expect(await client.patchPlace("node/1", { likes: 3 })).toEqual({ ...stored, likes: 3 });
  await client.putRating("ana", "node/1", { rating: 5 });
  await service.runJob();
  expect(await offered(service)).toContain("node/1");
});

test("closed and deleted places leave another instance within 10 s, and stay out after a rollback", async () => {
  const clock = movedClock();
  const service = await start({ now: clock.now });
  const other = await service.startInstance();
  const { model } = await other.client.recommend({});
  await service.client.patchPlace("park", { closed: true });
  await service.client.deletePlace("tower");
  clock.advance(10_000);
  expect(await offered(other)).toEqual(["museum"]);

  await service.runJob();
  await service.client.activateModel(model);
  clock.advance(10_000);
  expect(await other.client.recommend({})).toMatchObject({ model, items: [{ placeId: "museum" }] });
});

test("a list is stored whole, reaches the next model, and can be deleted", async () => {
  const service = await start();
  const { client, call } = service;
  const stored = await client.putList("walk", { placeIds: ["tower", "park", "tower"], userId: "ana" });
  expect(stored).toEqual({
    listId: "walk",
    placeIds: ["tower", "park"],
    userId: "ana",
    size: null,
    collaborative: false,
  });
  expect(await client.putList("walk", await client.getList("walk"))).toEqual(stored);
  await service.runJob();
  const { items } = await client.recommend({ method: "lists", ratings: { tower: 5 } });
  expect(items[0]).toMatchObject({ placeId: "park", source: "lists" });
  await client.deleteList("walk");
  expect((await call("GET", "/v1/lists/walk")).status).toBe(404);
});

test("an export of the most extreme values that the API takes can be imported again", async () => {
  const { client, job } = await start();
  const most = { lat: -90, lon: 180, rating: Number.MAX_VALUE, likes: Number.MAX_SAFE_INTEGER };
  await client.putPlace(" a ", { ...most, name: "", categories: [" x|y "] });
  await client.putList("null", { placeIds: [" a ", "park"], userId: "N/A", size: 2 ** 31 - 1 });
  await client.patchUser("N/A", { home: { city: "", state: "None" } });
  await client.addVisit("N/A", { placeId: " a ", time: "1900-01-01T00:00:00Z" });
  await client.addTip("N/A", {
    placeId: " a ",
    time: "2199-12-31T23:59:59.999Z",
    text: "=1\r\n",
    polarity: -1,
  });

  const stored = [];
  for await (const fact of job.facts.scanFacts()) stored.push(fact);
  const empty = await startService();
  onTestFinished(empty.close);
  const copy = { bulk: empty.job.facts };
  await restore({ bulk: job.facts }, copy);
  const restored = [];
  for await (const fact of copy.bulk.scanFacts()) restored.push(fact);
  expect(new Set(restored)).toEqual(new Set(stored));
});

test("spaces around a name or a category are dropped, as in a spreadsheet's cell", async () => {
  const { client } = await start();
  const place = await client.putPlace("new", { name: " ", categories: "bar, cafe,cafe".split(",") });
  expect(place).toMatchObject({ name: null, categories: ["bar", "cafe"] });
});

test("a put whose body was forgotten doesn't empty a place", async () => {
  const { call, client } = await start();
  expect((await call("PUT", "/v1/places/park")).status).toBe(400);
  expect((await client.getPlace("park")).name).toBe("park");
  expect((await client.putPlace("park", { name: null })).name).toBeNull();
  expect((await client.putPlace("park", {})).name).toBeNull();
});

test("bad edits name their field, store nothing and queue nothing", async () => {
  const { call, client, table, wakes } = await start();
  await client.patchUser("leaver", {});
  await client.eraseUser("leaver");
  const before = [await allItems(table), wakes.count];
  for (const [method, path, body, status, field] of [
    ["PUT", "places/new", { lat: 140, lon: 0 }, 400, "lat"],
    ["PUT", "places/new", { lat: 40 }, 400, "lon"],
    ["PATCH", "places/park", { lon: 20 }, 400, "lat"],
    ["PATCH", "places/park", { lat: null }, 400, "lon"],
    ["PATCH", "places/park", { lon: null }, 400, "lat"],
    ["PATCH", "places/park", { categories: ["cafe", " "] }, 400, "categories.1"],
    ["PATCH", "places/park", { rating: -1 }, 400, "rating"],
    ["PATCH", "places/park", { likes: 1.5 }, 400, "likes"],
    ["PUT", "lists/walk", { placeIds: ["park"], size: 2 ** 31 }, 400, "size"],
    ["PUT", "lists/walk", { placeIds: Array(50_001).fill("park") }, 400, "placeIds"],
    ["PATCH", "places/park", { closed: "yes" }, 400, "closed"],
    ["PUT", "places/new", { placeId: "other" }, 400, "placeId"],
    ["PATCH", "places/moon", { closed: true }, 404, "id"],
    ["DELETE", "places/moon", undefined, 404, "id"],
    ["PUT", "lists/walk", { placeIds: [] }, 400, "placeIds"],
    ["PUT", "lists/walk", { placeIds: ["park", "moon"] }, 400, "placeIds"],
    ["PUT", "lists/walk", { placeIds: ["park"], userId: "leaver" }, 404, "userId"],
    ["DELETE", "lists/walk", undefined, 404, "id"],
  ]) {
    expect(await call(method, `/v1/${path}`, { body })).toMatchObject({ status, body: { field } });
  }
  expect([await allItems(table), wakes.count]).toEqual(before);
});

test("closing the place that is shown closes its duplicate, but not the other way round", async () => {
  const facts = ["Clock Museum", "Clock Museum", "Linden Park", "Linden Park"].map((name, i) => ({
    kind: "place",
    place: { ...emptyPlace(`p${i}`), name, lat: 48.2, lon: 16.37 },
  }));
  const service = await start({ facts });
  const { client } = service;
  const duplicate = await client.getPlace("p3");
  expect(duplicate.duplicateOf).toBe("p2");
  await client.putPlace("p3", { ...duplicate, closed: true });
  await client.patchPlace("p0", { closed: true });
  await service.runJob();
  expect(await offered(service)).toEqual(["p2"]);
});
