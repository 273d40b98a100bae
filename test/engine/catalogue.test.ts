import { expect, test } from "vitest";
import { findPlace, listCategories } from "../../shared/engine/catalogue.ts";
import { searchPlaces } from "../../shared/engine/search/search.ts";
import { starterPlaces } from "../../shared/engine/starters.ts";
import { modelOf, placeFact, userFact } from "../support/cities.ts";

// Made-up places, most popular first.
const places = [
  placeFact("c1", { name: "Skylark Café", categories: ["cafe"] }),
  placeFact("c2", { name: "Sailor’s Café", categories: ["Cafe", "bar"] }),
  placeFact("c3", { name: "Larkspur", categories: ["cafe"] }),
  placeFact("m1", { name: "Λευκός Πύργος", categories: ["museum"], lat: 40.6, lon: 22.9, rating: 9.1 }),
  placeFact("p1", { name: "Lark", categories: ["park"] }),
  placeFact("p2", { name: "Große Straße – Łąka", categories: ["park"] }),
  placeFact("shut", { name: "Lark Inn", categories: ["inn"], closed: true }),
  placeFact("node/123"),
];
const users = places.map((_, i) =>
  userFact(
    `u${i}`,
    places.slice(0, i + 1).map(({ place }) => place.id),
  ),
);
const model = await modelOf([...places, ...users]);
const ids = (items) => items.map((item) => item.placeId);

test.each([
  ["CAFE", ["c1", "c2", "c3"]],
  ["cafe sailors", ["c2"]],
  ["sailor's", ["c2"]],
  ["ΛΕΥΚΟΣ ΠΥΡΓΟΣ", ["m1"]],
  ["πυργ", ["m1"]],
  ["grosse laka", ["p2"]],
  ["lark", ["p1", "c3", "c1"]],
  ["node/123", ["node/123"]],
  ["m1", ["m1"]],
  ["cafesailors", []],
  [".*", []],
  [" ", ["c1", "c2", "c3", "m1", "p1", "p2", "node/123"]],
])("searching for %j", (text, expected) => {
  expect(ids(searchPlaces(model, text))).toEqual(expected);
});

test("search keeps to filters, and to the places that are open now", () => {
  expect(ids(searchPlaces(model, "lark", { categories: ["cafe"], limit: 1 }))).toEqual(["c3"]);
  expect(ids(searchPlaces(model, "lark", {}, { hidden: new Set(["p1"]) }))).toEqual(["c3", "shut", "c1"]);
});

test("starter places are well known, and of different kinds", () => {
  expect(ids(starterPlaces(model, { limit: 3 })).sort()).toEqual(["c1", "m1", "p1"]);
  expect(new Set(ids(starterPlaces(model, { limit: 100 }))).size).toBe(7);
});

test("categories count open places, whatever the letter case", () => {
  expect(listCategories(model, { hidden: new Set(["shut", "m1"]) })).toEqual([
    { name: "Cafe", places: 3 },
    { name: "park", places: 2 },
    { name: "bar", places: 1 },
  ]);
});

test("a place comes back as it was given", () => {
  for (const { place } of places) expect(findPlace(model, place.id)).toEqual(place);
  expect(findPlace(model, "constructor")).toBeNull();
});

test("a category matches however its spaces were typed", async () => {
  const spaced = await modelOf([placeFact("a", { categories: ["wine\u00a0bar"] }), placeFact("b")]);
  expect(ids(searchPlaces(spaced, "", { categories: ["Wine bar"] }))).toEqual(["a"]);
});

test("a category filter ignores accents, unless they tell two categories apart", async () => {
  const names = { a: "café", b: "καφέ", c: "pâté", d: "pâte" };
  const city = await modelOf(
    Object.entries(names).map(([id, name]) => placeFact(id, { categories: [name] })),
  );
  const found = (name) => ids(searchPlaces(city, "", { categories: [name] }));
  expect(["cafe", "ΚΑΦΕ", "PÂTÉ", "pate", "-"].map(found)).toEqual([["a"], ["b"], ["c"], ["c", "d"], []]);
});

test("without categories, starter places differ in their names", async () => {
  const names = ["North Airport", "South Airport", "Old Bridge"];
  const city = await modelOf(names.map((name, i) => placeFact(`p${i}`, { name })));
  expect(ids(starterPlaces(city, { limit: 2 }))).toEqual(["p2", "p0"]);
});
