import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listInterests } from "../../../shared/engine/catalogue.ts";
import {
  buildModel,
  cityFromFacts,
  emptyPlace,
  emptyProfile,
  encodeModel,
  findPlace,
  openModel,
  recommend,
  searchPlaces,
} from "../../../shared/engine/index.ts";
import { withEachPlaceOnce } from "../../../shared/engine/places/duplicates.ts";

const NOW = Date.UTC(2027, 4, 5);
/** A made-up place, so many metres north of one point. */
const at = (meters, name, category, fields = {}) => ({
  name,
  lat: 48.2 + meters / 111_000,
  lon: 16.37,
  categories: category ? [category] : [],
  ...fields,
});
const cityOf = (places) =>
  cityFromFacts(places.map((fields, i) => ({ kind: "place", place: { ...emptyPlace(`p${i}`), ...fields } })));
const shownAs = (...places) => [...(withEachPlaceOnce(cityOf(places), NOW).places.shownAs ?? places.keys())];
const wikidata = (id) => ({ attributes: { wikidata: id } });

test.each([
  [true, at(0, "Clock Museum", "museum"), at(120, "The CLOCK museum", "attraction")],
  [true, at(0, "Moss", "hotel"), at(30, "Hotel Moss", "hotel")],
  [true, at(0, "Uhrenmuseum", "museum", wikidata("Q1")), at(400, "Clock Museum", "museum", wikidata("Q1"))],
  [true, at(0, "時計館", "museum", { names: { en: "Clock House" } }), at(20, "Clock House", "museum")],
  [true, at(0, "St. Anne's Church", "church"), at(20, "Saint Annes Church", "church")],
  [true, at(0, "Black Bird", "bar"), at(20, "Blackbird", "pub")],
  [false, at(0, "Clock Museum", "museum"), at(900, "Clock Museum", "museum")],
  [false, at(0, "Linden Square", "square"), at(10, "Linden Square", "bus_stop")],
  [false, at(0, "Linden Square", "attraction"), at(10, "Linden Square", "cafe")],
  [false, at(0, "Moss Pizza", "restaurant"), at(10, "Moss Sushi", "restaurant")],
  [false, at(0, "Starbucks", "cafe"), at(40, "Starbucks", "cafe")],
  [false, at(0, "Moss", "cafe", wikidata("Q1")), at(500, "Moss", "cafe", wikidata("Q1"))],
  [false, at(0, "Untitled", "artwork", wikidata("Q1")), at(10, "Untitled", "artwork", wikidata("Q2"))],
  [false, at(0, "Moss", "cafe", { closed: true }), at(0, "Moss", "cafe")],
  [false, at(0, null, "cafe"), at(0, null, "cafe")],
])("are one place: %s, for %j and %j", (areOne, first, second) => {
  expect(new Set(shownAs(first, second)).size).toBe(areOne ? 1 : 2);
});

test("a place that stands for another is always shown itself", () => {
  const place = fc
    .tuple(
      fc.nat(300),
      fc.constantFrom("Moss", "Moss Park", "Moss (closed)"),
      fc.constantFrom("park", "cafe", null),
    )
    .map((fields) => at(...fields));
  fc.assert(
    fc.property(fc.array(place, { maxLength: 9 }), (places) => {
      const shown = shownAs(...places);
      return shown.every((main) => main < 0 || shown[main] === main);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("visits, ratings and lists count as if they had named the record that is shown", () => {
  const places = [
    at(0, "Moss", "cafe"),
    at(900, "Fig", "cafe"),
    at(5, "Moss", "cafe"),
    at(9, "Moss", "cafe"),
  ].map((fields, i) => ({ kind: "place", place: { ...emptyPlace(`p${i}`), ...fields } }));
  const cityWith = (users, idOf) =>
    cityFromFacts([
      ...places,
      ...users.flatMap((visits, user) => {
        const placeIds = visits.map(([place]) => idOf(place));
        const timesAt = (id) => visits.filter((_, i) => placeIds[i] === id).map(([, day]) => day * 864e5);
        const profile = {
          ...emptyProfile(`u${user}`),
          visits: new Map([...new Set(placeIds)].map((id) => [id, { times: timesAt(id), untimed: 0 }])),
          ratings: new Map(placeIds.slice(0, 1).map((id) => [id, 4])),
        };
        const list = { id: `l${user}`, placeIds, ownerId: null, size: 9, collaborative: false };
        return [
          { kind: "profile", profile },
          { kind: "list", list },
        ];
      }),
    ]);
  const visit = fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 9999 }));
  fc.assert(
    fc.property(fc.array(fc.array(visit, { maxLength: 5 }), { maxLength: 4 }), (users) => {
      const merged = withEachPlaceOnce(
        cityWith(users, (place) => `p${place}`),
        NOW,
      );
      const { activity, lists } = cityWith(users, (place) => `p${merged.places.shownAs[place]}`);
      expect(new Set(merged.places.shownAs).size).toBe(2);
      expect([merged.activity, merged.lists]).toEqual([activity, lists]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

describe("a node and a way for one museum", async () => {
  const places = [
    at(0, "Clock Museum", "attraction", { openingHours: "09:00-18:00" }),
    at(13, "Clock Museum", "museum", { attributes: { wheelchair: "yes" } }),
    at(300, "Linden Park", "park"),
  ];
  const model = openModel(encodeModel(await buildModel(cityOf(places), { now: NOW })));
  const idsOf = (query) => recommend(model, query).items.map(({ placeId }) => placeId);

  test("are shown once, with the details of both", () => {
    expect(recommend(model, {}).items).toMatchObject([
      { placeId: "p1", kind: "museum", openingHours: "09:00-18:00", attributes: { wheelchair: "yes" } },
      { placeId: "p2" },
    ]);
    expect(searchPlaces(model, "clock").map(({ placeId }) => placeId)).toEqual(["p1"]);
  });

  test("count once among the interests", () => {
    expect(listInterests(model).map(({ interest, places }) => `${interest} ${places}`)).toEqual([
      "culture 1",
      "outdoors 1",
      "history 1",
      "kids 1",
      "museum 1",
      "park 1",
    ]);
  });

  test.each(["p0", "p1"])("answer to the id %s", (id) => {
    expect(findPlace(model, id).id).toBe("p1");
    expect(idsOf({ candidates: [id] })).toEqual(["p1"]);
    expect(idsOf({ exclude: [id] })).toEqual(["p2"]);
    expect(idsOf({ ratings: new Map([[id, 5]]) })).toEqual(["p2"]);
  });
});

test.each([
  [true, "Linden Bistro (closed)", {}],
  [true, "Linden Bistro [NOW CLOSED]", {}],
  [true, "Linden Bistro - closed in 2019", {}],
  [true, "CLOSED: Linden Bistro", {}],
  [true, "菩提亭（閉店）", {}],
  [false, "Linden Bistro (closed Mondays)", {}],
  [true, "Linden Bistro CLOSED", {}],
  [true, "Kite Museum (under construction)", {}],
  [true, "Tram Museum", { end_date: "~2015" }],
  [false, "CASE CLOSED", {}],
  [false, "The Closed Door", {}],
  [true, "Tram Museum", { end_date: "2019" }],
  [true, "Tram Museum", { end_date: "2027-05-04" }],
  [true, "Tram Museum", { end_date: "25/03/2019" }],
  [true, "Tram Museum", { end_date: "Mar 25, 2019" }],
  [false, "Tram Museum", { end_date: "04/05/2027" }],
  [false, "Tram Museum", { end_date: 2027 }],
  [true, "Kite Museum", { opening_date: "2035-05" }],
  [false, "Kite Museum", { opening_date: "2027-05" }],
  [false, "Moss Abbey", { end_date: "1539", historic: "ruins" }],
])("is gone: %s, for %s with %j", (isGone, name, attributes) => {
  expect(shownAs(at(0, name, null, { attributes }))).toEqual([isGone ? -1 : 0]);
});
