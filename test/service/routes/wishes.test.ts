import { afterAll, beforeAll, expect, test } from "vitest";
import { startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";

let service;
let city;
beforeAll(async () => {
  service = await startService({ facts: smallTown });
  city = service.clients.public;
});
afterAll(() => service.close());

const day = { start: { lat: 40, lon: 22 }, from: "2027-05-05T10:00", until: "2027-05-05T22:00" };

test.each([
  "cosy cafes near place 3",
  "no bars, with kids",
  "something like place 2 tomorrow evening",
  "Καφέ Ρωμαϊκό",
  "",
])("what was understood of %j gives the same answer in its place", async (q) => {
  const request = { ratings: { p1: 4 }, party: { wheelchair: true } };
  const { items, understood } = await city.recommend({ ...request, q });
  expect(items.length).toBeGreaterThan(0);
  expect((await city.recommend({ ...request, ...understood })).items).toEqual(items);
});

test("awayFrom leaves a circle out, in a body and in a query", async () => {
  const { items } = await city.searchPlaces({ limit: 100 });
  const [{ lat, lon, placeId }] = items;
  const request = { awayFrom: [{ lat, lon, radiusMeters: 1 }], limit: 100 };
  expect((await city.searchPlaces(request)).items).toEqual(items.slice(1));
  expect(placeIdsOf(await city.recommend(request))).not.toContain(placeId);
  await expect(city.searchPlaces({ awayFrom: [{ lat, lon }] })).rejects.toMatchObject({ status: 400 });
});

test("a wish pages, and works in rows", async () => {
  const first = await city.recommend({ q: "cosy museums", limit: 3 });
  expect(first).toMatchObject({ understood: { kinds: ["museum"] }, ignored: ["cosy"], notes: [] });
  const second = await city.recommend({ q: "cosy museums", cursor: first.nextCursor });
  expect([first, second].flatMap(placeIdsOf).sort()).toEqual(["p11", "p2", "p5", "p8"]);
  const { rows } = await city.recommendRows({ limit: 2, rows: [{ q: "bars" }, { q: "museums" }] });
  expect(rows.map(({ items }) => items.map(({ kind }) => kind).join())).toEqual(["bar,bar", "museum,museum"]);
});

test("a day and a trip take a wish", async () => {
  const q = "relaxed, no museums";
  const { stops, understood } = await city.planItinerary({ ...day, q });
  expect(understood).toEqual({ pace: "relaxed", excludeKinds: ["museum"] });
  expect((await city.planItinerary({ ...day, ...understood })).stops).toEqual(stops);
  const { start, ...span } = day;
  expect(await city.planTrip({ start, days: [span], q })).toMatchObject({ understood, days: [{ stops }] });
});

test("an answer says nothing of wishes unless asked, and a long one is refused", async () => {
  expect(await city.recommend({})).not.toHaveProperty("understood");
  await expect(city.recommend({ q: "a ".repeat(200) })).rejects.toMatchObject({ status: 400, field: "q" });
});
