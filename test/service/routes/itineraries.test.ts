import { gpx } from "@tmcw/togeojson";
import { DOMParser } from "@xmldom/xmldom";
import ICAL from "ical.js";
import { afterAll, expect, test } from "vitest";
import { DAY, placeAt, sentBack, town } from "../../engine/itinerary/town.ts";
import { SAMPLE_CITY, terminal } from "../../support/command-line.ts";
import { examplesIn, runExample } from "../../support/doc-examples.ts";
import { startService } from "../../support/service.ts";

const NAME = `</name><b>&"Ωμέγα", 1;2\\3 ${"🏛".repeat(30)}\r\nEND:VEVENT`;
let now = 1_000 * Math.floor(Date.now() / 1_000);
const service = await startService({
  now: () => now,
  facts: [...town, placeAt("odd", "museum", 0, 0, { name: NAME })],
});
afterAll(service.close);
const { public: client, server } = service.clients;
const request = { ...DAY, include: ["odd"], attributes: [] };
const { stops } = await client.planItinerary(request);

test("a stored user needs a server key, and their day leaves out what they disliked and what has closed", async () => {
  const [seen, closed] = stops.map(({ placeId }) => placeId).filter((id) => id !== "odd");
  await server.putRating("ann", seen, { rating: 2 });
  await service.client.patchPlace(closed, { closed: true });
  await expect(client.planItinerary({ ...DAY, userId: "ann" })).rejects.toMatchObject({ status: 403 });
  const ids = (await server.planItinerary({ ...DAY, userId: "ann" })).stops.map(({ placeId }) => placeId);
  expect(ids.filter((id) => id === seen || id === closed)).toEqual([]);
  await service.client.patchPlace(closed, { closed: false });
});

test.each([
  [{ from: "tomorrow" }, "from"],
  [{ start: { lat: 91, lon: 0 } }, "start"],
  [{ travel: "fly" }, "travel"],
  [{ until: DAY.from }, "until"],
  [{ stops: [{ placeId: "odd", minutes: 0 }] }, "stops"],
  [{ stops: [{ placeId: "odd", at: "19:30" }] }, "stops"],
  [{ meals: { dinner: ["8pm", "9pm"] } }, "meals.dinner"],
  [{ meals: { dinner: ["22:00", "20:00"] } }, "meals.dinner"],
  [{ pace: "brisk" }, "pace"],
  [{ include: Array(21).fill("odd") }, "include"],
])("%j is refused by its field", async (fields, field) => {
  await expect(client.planItinerary({ ...DAY, ...fields })).rejects.toMatchObject({
    status: 400,
    field: expect.stringContaining(field),
  });
});

test("an answer's stops are a valid request, and give the same day", async () => {
  const again = await client.planItinerary({
    ...request,
    stops: sentBack(stops),
    keepOrder: true,
    fill: false,
  });
  expect(again.stops).toEqual(stops);
});

test("a place that no model has yet can be the start and the end, unless it is someone's home", async () => {
  await service.client.putPlace("new inn", { name: "New Inn", ...DAY.start });
  await service.client.putPlace("new home", { kind: "home", ...DAY.start });
  const { start, end } = await client.planItinerary({
    ...DAY,
    start: { placeId: "new inn" },
    end: { placeId: "new inn" },
  });
  expect([start, end]).toMatchObject(Array(2).fill({ placeId: "new inn", name: "New Inn", ...DAY.start }));
  await expect(client.planItinerary({ ...DAY, start: { placeId: "new home" } })).rejects.toMatchObject({
    field: "start.placeId",
  });
});

test("a trip comes as JSON, GeoJSON, GPX and iCalendar, with the same stops in each", async () => {
  const trip = {
    start: DAY.start,
    days: [5, 6].map((date) => ({ from: `2027-05-0${date}T10:00`, until: `2027-05-0${date}T15:00` })),
  };
  const { days } = await client.planTrip(trip);
  const names = days.flatMap(({ stops }) => stops.map(({ name }) => name.slice(0, 8)));
  const points = ({ features }) =>
    features
      .filter(({ geometry }) => geometry.type === "Point")
      .map(({ properties }) => properties.name.slice(0, 8));
  expect(days.map(({ stops }) => stops.length > 2)).toEqual([true, true]);
  expect(points(JSON.parse(await client.planTripAs("geojson", trip)))).toEqual(names);
  const navigator = gpx(new DOMParser().parseFromString(await client.planTripAs("gpx", trip), "text/xml"));
  expect([points(navigator), navigator.features.length]).toEqual([names, names.length + days.length]);
  expect(eventsIn(await client.planTripAs("ics", trip)).map(({ summary }) => summary.slice(0, 8))).toEqual(
    names,
  );
  await expect(client.planTrip({ ...trip, days: Array(15).fill(trip.days[0]) })).rejects.toMatchObject({
    status: 400,
    field: "days",
  });
});

test("GeoJSON has each stop, and the way through them", async () => {
  const { features } = JSON.parse(await client.planItineraryAs("geojson", request));
  const points = stops.map(({ lat, lon }) => [lon, lat]);
  expect(features.map(({ geometry }) => geometry.coordinates)).toEqual([
    ...points,
    [[DAY.start.lon, DAY.start.lat], ...points],
  ]);
});

test("in GPX a name stays text", async () => {
  const text = await client.planItineraryAs("gpx", request);
  const { features } = gpx(new DOMParser().parseFromString(text, "text/xml"));
  const waypoints = features.filter(({ geometry }) => geometry.type === "Point");
  expect(waypoints.map(({ properties }) => [properties.name, Date.parse(properties.time)])).toEqual(
    stops.map(({ name, arrive }) => [name.replace("\r\n", "  "), Date.parse(arrive)]),
  );
});

const eventsIn = (text) =>
  ICAL.Component.fromString(text)
    .getAllSubcomponents("vevent")
    .map((event) => new ICAL.Event(event));
const msOf = (time) => 1_000 * time.toUnixTime();

test("in iCalendar a name stays text, in lines of at most 75 bytes", async () => {
  const text = await client.planItineraryAs("ics", request);
  expect(text.split("\r\n").filter((line) => Buffer.byteLength(line) > 75 || /[\r\n]/.test(line))).toEqual(
    [],
  );
  expect(
    eventsIn(text).map(({ summary, startDate, endDate }) => [summary, msOf(startDate), msOf(endDate)]),
  ).toEqual(
    stops.map(({ name, arrive, leave }) => [name.replace("\r", ""), Date.parse(arrive), Date.parse(leave)]),
  );
});

test("a calendar takes a later plan's event as a new revision, even if that plan sets out earlier", async () => {
  const eventFrom = async (from) =>
    eventsIn(await client.planItineraryAs("ics", { ...request, from })).find(({ summary }) =>
      summary.includes("Ωμέγα"),
    );
  const first = await eventFrom("2027-05-05T11:00");
  now += 5_000;
  const second = await eventFrom("2027-05-05T09:00");
  expect(second.uid).toBe(first.uid);
  expect(second.sequence).toBeGreaterThan(first.sequence);
  expect([first, second].map(({ component }) => msOf(component.getFirstPropertyValue("dtstamp")))).toEqual([
    now - 5_000,
    now,
  ]);
});

test.each([
  ["*/*", "application/json"],
  ["text/calendar;q=0.5, Application/GPX+xml", "application/gpx+xml"],
  ["application/json, text/calendar", "application/json"],
])("Accept: %s gives %s", async (accept, type) => {
  const { headers } = await service.call("POST", "/v1/itineraries", { body: DAY, headers: { accept } });
  expect(headers.get("content-type")).toContain(type);
});

test("the guide's examples run on the sample city", async () => {
  const { url, key } = await (await terminal()).serve([SAMPLE_CITY]);
  for (const example of examplesIn("docs/guide/5-itineraries.md"))
    await runExample(example, { env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } });
});
