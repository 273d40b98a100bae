import { expect, test } from "vitest";
import { planItinerary } from "../../../shared/engine/itinerary/plan.ts";
import { modelOf } from "../../support/cities.ts";
import { DAY, placeAt, sentBack, town } from "./town.ts";

const model = await modelOf([...town, placeAt("mornings", "museum", 0, 1, { openingHours: "09:00-12:00" })], {
  methods: ["auto"],
});
const plan = (fields) => planItinerary(model, { ...DAY, ...fields });
const idsOf = (stops) => stops.map(({ placeId }) => placeId);
const byId = (...ids) => ids.map((placeId) => ({ placeId }));
const at = (time) => `2027-05-05T${time}`;
const { stops } = plan();

test.each([{}, { fill: false }, { keepOrder: true }])(
  "an answer sent back with %j is the same day",
  (fields) => {
    expect(plan({ stops: sentBack(stops), ...fields }).stops).toEqual(stops);
  },
);

test("removing a stop changes no other", () => {
  for (const [position, { placeId }] of stops.entries()) {
    const rest = sentBack(stops.toSpliced(position, 1));
    expect(sentBack(plan({ stops: rest, keepOrder: true, fill: false }).stops)).toEqual(rest);
    expect(idsOf(plan({ stops: rest, exclude: [placeId] }).stops)).toEqual(
      expect.arrayContaining(idsOf(rest)),
    );
  }
});

test("a booking at 19:30 is the day's dinner", () => {
  const answer = plan({ stops: [{ placeId: "restaurant-47", at: at("19:30"), minutes: 120 }] });
  expect(answer.stops.filter(({ meal }) => meal === "dinner")).toMatchObject([
    {
      placeId: "restaurant-47",
      at: at("19:30:00+01:00"),
      arrive: at("19:30:00+01:00"),
      leave: at("21:30:00+01:00"),
    },
  ]);
});

test("a booking stands against the hours that we have, with a warning, and against any number of unbooked stops", () => {
  const others = byId("park-3", "park-12").map((stop) => ({ ...stop, minutes: 45 }));
  const answer = plan({
    from: at("14:00"),
    until: at("16:00"),
    stops: [...others, { placeId: "mornings", at: at("14:15") }],
  });
  expect(idsOf(answer.stops)).toEqual(["mornings"]);
  expect(answer.notes).toContainEqual(expect.stringContaining("Check your booking at mornings"));
});

test("an order that wastes time is improved, unless it is to be kept", () => {
  const zigzag = byId("park-3", "park-48", "viewpoint-7", "viewpoint-52");
  const orderOf = (keepOrder) => idsOf(plan({ stops: zigzag, fill: false, keepOrder }).stops);
  expect(orderOf(true)).toEqual(idsOf(zigzag));
  expect(orderOf(false)).not.toEqual(idsOf(zigzag));
});

test("a day can come back to a place", () => {
  const there = byId("hotel-8", "park-3", "hotel-8");
  expect(idsOf(plan({ stops: there, keepOrder: true, fill: false }).stops)).toEqual(idsOf(there));
});

test.each([
  [[{ placeId: "park-3", at: "2027-05-06T10:00" }], /outside the hours/],
  [[{ placeId: "park-3", at: at("09:31") }], /too long for its booking/],
  [[{ placeId: "park-3", at: at("22:00") }], /past the end of the day/],
  [byId("park-3", "park-12").map((stop) => ({ ...stop, at: at("11:00") })), /clashes/],
  [[{ placeId: "park-3", at: at("13:00") }, { placeId: "mornings" }], /at this point in the day/],
])("what doesn't fit is left out, with what would fix it: %j", (stops, reason) => {
  expect(plan({ stops, keepOrder: true, fill: false }).leftOut).toMatchObject([
    { reason: expect.stringMatching(reason) },
  ]);
});
