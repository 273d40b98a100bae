import { expect, test } from "vitest";
import { planTrip } from "../../../shared/engine/itinerary/plan.ts";
import { modelOf } from "../../support/cities.ts";
import { CENTRE, placeAt, town } from "./town.ts";

const autoModelOf = (facts) => modelOf(facts, { methods: ["auto"] });
/** From Monday. */
const daysOf = (count) =>
  [3, 4, 5]
    .slice(0, count)
    .map((date) => ({ from: `2027-05-0${date}T09:30`, until: `2027-05-0${date}T19:00` }));
const idsOf = ({ stops }) => stops.map(({ placeId }) => placeId);
const model = await autoModelOf([
  ...town,
  placeAt("palace", "museum", 0, 1, { openingHours: "Tu-Su 10:00-18:00" }),
]);

test("a museum that shuts on Monday goes on Tuesday, unless it was asked for on Monday", () => {
  const [monday, tuesday] = daysOf(2);
  expect(
    idsOf(planTrip(model, { start: CENTRE, days: [monday, tuesday], include: ["palace"] }).days[1]),
  ).toContain("palace");
  const { days } = planTrip(model, { start: CENTRE, days: [{ ...monday, include: ["palace"] }, tuesday] });
  expect(days[0].leftOut).toMatchObject([
    { placeId: "palace", reason: expect.stringContaining("another day") },
  ]);
});

test("each day keeps to a part of town", async () => {
  const kinds = ["museum", "park", "restaurant", "viewpoint", "historic_site", "market", "gallery"];
  const quarter = (name, north) => kinds.map((kind, east) => placeAt(`${name} ${kind}`, kind, north, east));
  const city = await autoModelOf([...quarter("north", 30), ...quarter("south", -30)]);
  const { days } = planTrip(city, { start: CENTRE, days: daysOf(2) });
  expect(days.map((day) => [...new Set(idsOf(day).map((id) => id.split(" ")[0]))]).sort()).toEqual([
    ["north"],
    ["south"],
  ]);
});

test("no day gets the leftovers", async () => {
  const kinds = ["museum", "park", "viewpoint", "historic_site", "market", "garden"];
  const city = await autoModelOf(kinds.map((kind, east) => placeAt(kind, kind, 0, east)));
  const { days } = planTrip(city, { start: CENTRE, days: daysOf(3) });
  for (const { stops } of days)
    expect(stops.reduce((sum, { minutes }) => sum + minutes, 0)).toBeGreaterThan(60);
});

test("a day's own start, end and meals win over the trip's, and a booking finds its day", () => {
  const [first, second] = daysOf(2);
  const hotel = { placeId: "hotel-8" };
  const { days } = planTrip(model, {
    start: CENTRE,
    stops: [{ placeId: "park-3", at: "2027-05-04T15:00" }],
    days: [first, { ...second, start: hotel, end: hotel, meals: { lunch: false } }],
  });
  expect(
    days.map(({ start, end, stops }) => [start.name, end?.name, stops.some(({ meal }) => meal === "lunch")]),
  ).toEqual([
    [null, undefined, true],
    ["hotel-8", "hotel-8", false],
  ]);
  expect(idsOf(days[1])).toContain("park-3");
});

test.each([
  [{ days: [] }, "days"],
  [{ days: daysOf(2).reverse() }, "days.1.from"],
  [{ days: daysOf(1), start: undefined }, "days.0.start"],
  [{ days: [{ ...daysOf(1)[0], until: "2027-05-09T10:00" }] }, "days.0.until"],
])("%j is refused by its field", (fields, field) => {
  expect(() => planTrip(model, { start: CENTRE, ...fields })).toThrow(expect.objectContaining({ field }));
});
