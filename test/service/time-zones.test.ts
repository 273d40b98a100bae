import { afterAll, expect, test } from "vitest";
import { placeFact } from "../support/cities.ts";
import { startService } from "../support/service.ts";

const ATHENS = { lat: 37.98, lon: 23.73 };
const LONDON = { lat: 51.51, lon: -0.13 };

/** Made-up museums that open at ten, and bars with no hours. */
const town = (name, { lat, lon }, count) =>
  Array.from({ length: count }, (_, i) =>
    placeFact(`${name}-${i}`, {
      lat: lat + i / 1_000,
      lon,
      ...(i % 2 ? { kind: "bar" } : { kind: "museum", openingHours: "10:00-12:00" }),
    }),
  );

const service = await startService({ facts: [...town("athens", ATHENS, 4), ...town("london", LONDON, 8)] });
afterAll(service.close);
const post = async (path, body) => (await service.call("POST", path, { body })).body;
const townsOf = ({ items }) => [...new Set(items.map(({ placeId }) => placeId.split("-")[0]))];

test.each([
  [ATHENS, "Europe/Athens", "+03:00"],
  [{ placeId: "athens-1" }, "Europe/Athens", "+03:00"],
  [LONDON, "Europe/London", "+01:00"],
])("a day that starts at %j is on that place's clocks", async (start, timeZone, offset) => {
  const day = await post("/v1/itineraries", { start, from: "2027-05-05T09:00", until: "2027-05-05T18:00" });
  expect(day).toMatchObject({ timeZone, start: { leave: expect.stringContaining(offset) } });
});

test.each([
  [{ near: ATHENS }, "athens"],
  [{ at: ATHENS }, "athens"],
  [{ bbox: [23, 37, 24, 39] }, "athens"],
  [{ near: LONDON }, "london"],
  [{}, "london"],
])("openAt with %j is on the clocks of %s", async (position, name) => {
  const answer = await post("/v1/recommendations", { ...position, openAt: "2027-05-05T10:30" });
  expect(townsOf(answer)).toEqual([name]);
});

test("so is the time of `at`, and that of a request about one place", async () => {
  const { items } = await post("/v1/recommendations", { at: { ...ATHENS, time: "2027-05-05T10:30" } });
  expect(items[0]).toMatchObject({ kind: "museum", open: true });
  const similar = await service.call("GET", "/v1/places/athens-1/similar?openAt=2027-05-05T10:30");
  expect(townsOf(similar.body)).toEqual(["athens"]);
});
