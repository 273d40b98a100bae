import { expect, onTestFinished, test } from "vitest";
import { planItinerary, planRoutedItinerary } from "../../../shared/engine/itinerary/plan.ts";
import { recommend } from "../../../shared/engine/recommend.ts";
import { valhallaRouter } from "../../../shared/service/valhalla.ts";
import { modelOf } from "../../support/cities.ts";
import { madeUpStreets, startRouter } from "../../support/routers.ts";
import { CENTRE, DAY, sentBack, town } from "./town.ts";

const model = await modelOf(town, { methods: ["auto"] });
const request = { ...DAY, end: CENTRE, travel: "walk" };

async function routedBy(answer, timeoutMs = 60_000) {
  const { url, calls, close } = await startRouter(answer);
  onTestFinished(close);
  return {
    calls,
    plan: (fields) => planRoutedItinerary(model, { ...request, ...fields }, valhallaRouter(url, timeoutMs)),
  };
}

test("a day that still fits takes one call, and has the router's paths", async () => {
  const { plan, calls } = await routedBy(madeUpStreets(1.2));
  const { stops, end, notes } = await plan();
  expect(calls).toHaveLength(1);
  expect(sentBack(stops)).toEqual(sentBack(planItinerary(model, request).stops));
  for (const { path, lat, lon } of [...stops, end])
    expect(path.at(-1)).toEqual([expect.closeTo(lon, 5), expect.closeTo(lat, 5)]);
  expect(notes.join()).not.toContain("estimates");
});

test("where the streets are far longer, the day is planned again, keeps its limits, and can be sent back", async () => {
  const { plan } = await routedBy(madeUpStreets(3));
  const fields = { maxWalkMeters: 5_000, stops: [{ placeId: "park-30", at: "2027-05-05T15:00" }] };
  const { stops, end, walkMeters, leftOut } = await plan(fields);
  expect([leftOut, stops.length > 3, walkMeters <= 5_000]).toEqual([[], true, true]);
  [...stops.slice(1), end].forEach(({ arrive, travelMinutes, travelMeters }, before) => {
    expect(travelMinutes).toBeGreaterThanOrEqual(Math.floor(travelMeters / 80));
    expect(Date.parse(arrive) - Date.parse(stops[before].leave)).toBeGreaterThanOrEqual(
      60_000 * travelMinutes,
    );
  });
  expect((await plan({ ...fields, stops: sentBack(stops), keepOrder: true, fill: false })).stops).toEqual(
    stops,
  );
});

test("another request that is answered during the wait changes nothing", async () => {
  const fields = { interests: new Map([["park", 5]]) };
  const busy = await routedBy(
    (body) => recommend(model, { interests: new Map([["bar", 5]]) }) && madeUpStreets(1.2)(body),
  );
  const quiet = await routedBy(madeUpStreets(1.2));
  expect(await busy.plan(fields)).toEqual(await quiet.plan(fields));
});

test.each([
  ["slow", () => {}, 200],
  ["failing", (_, response) => void response.writeHead(500).end()],
])("a %s router is asked once, and leaves the estimates and a note", async (_, answer, timeoutMs) => {
  const { plan, calls } = await routedBy(answer, timeoutMs);
  const { stops, notes } = await plan();
  expect(stops).toEqual(planItinerary(model, request).stops);
  expect(notes[0]).toBe(
    "Travel times are estimates from distance, because the street router gave no answer.",
  );
  expect(calls.length).toBeLessThanOrEqual(1);
});
