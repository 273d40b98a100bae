import { expect, test } from "vitest";
import { isKind } from "../../../shared/domain/kinds.ts";
import { cityFromFacts, emptyPlace, KINDS } from "../../../shared/engine/index.ts";
import { buildContent } from "../../../shared/engine/places/build.ts";
import { meaningOf } from "../../../shared/engine/places/meaning.ts";
import * as traits from "../../../shared/engine/places/traits.ts";
import categories from "../../../shared/engine/places/words/categories.json" with { type: "json" };
import names from "../../../shared/engine/places/words/names.json" with { type: "json" };

const modelOf = (...places) => ({
  content: buildContent(
    cityFromFacts(
      places.map((fields, i) => ({ kind: "place", place: { ...emptyPlace(`p${i}`), ...fields } })),
    ),
  ),
});
const place = (name, category, attributes = {}) => ({ name, categories: [category], attributes });

test.each([
  [place("Moss", "zoo"), true, false],
  [place("Children's Museum", "museum"), true, false],
  [place("Salt Museum", "museum"), null, false],
  [place("Essex Museum", "museum"), null, false],
  [place("Museum of Erotic Art", "museum"), false, true],
  [place("Moss", "stripclub"), false, true],
  [place("Moss", "Arts and Entertainment > Strip Club"), false, true],
  [place("Moss", "casino"), false, true],
  [place("Moss", "bar", { min_age: 21 }), false, false],
  [place("Moss", "pub", { good_for_children: "yes" }), true, false],
  [place("Moss", "restaurant", { good_for_children: false }), false, false],
  [place("Moss", "spa", { adults_only: "yes" }), false, true],
])("%j suits children: %s, and is for adults only: %s", (fields, children, adults) => {
  const model = modelOf(fields);
  expect([traits.suitsChildren(model, 0), traits.isAdultsOnly(model, 0)]).toEqual([children, adults]);
});

test("diets come from attributes, cuisines and names, and vegan food is vegetarian", () => {
  const model = modelOf(
    place("Moss", "restaurant", { "diet:vegan": "only", "diet:gluten_free": "no" }),
    place("Moss Halal Grill", "restaurant"),
    place("Fern", "restaurant", { cuisine: "vegetarian" }),
  );
  const diets = (at) =>
    ["vegan", "vegetarian", "halal", "gluten_free"].map((diet) => traits.servesDiet(model, at, diet));
  expect([0, 1, 2].map(diets)).toEqual([
    [true, true, null, false],
    [null, null, true, null],
    [null, true, null, null],
  ]);
});

test("a steakhouse has no meal for a vegetarian, unless it says so", () => {
  const model = modelOf(
    place("Moss Steakhouse", "restaurant"),
    place("Fern Steakhouse", "restaurant", { "diet:vegetarian": "yes" }),
  );
  expect([0, 1].map((at) => traits.servesDiet(model, at, "vegetarian"))).toEqual([false, true]);
  expect(traits.servesDiet(model, 0, "halal")).toBe(null);
});

test("access, price and being indoors are unknown unless something says so", () => {
  const model = modelOf(
    place("Moss", "cafe", { wheelchair: "limited", price: 4 }),
    place("Moss", "aquarium", { wheelchair: true, price: "€€" }),
    place("Moss Open Air Museum", "museum", { wheelchair: "no", price: 25 }),
    place("Moss", "attraction"),
  );
  const read = (at) => [
    traits.wheelchairAccess(model, at),
    traits.priceLevel(model, at),
    traits.isIndoors(model, at),
  ];
  expect([0, 1, 2, 3].map(read)).toEqual([
    ["limited", 4, true],
    ["yes", 2, true],
    ["no", null, false],
    [null, null, null],
  ]);
});

test("rides, and small things inside a sight, are its parts", () => {
  const at = (meters, fields) => ({ ...fields, lat: 50 + meters / 111_000, lon: 8 });
  const model = modelOf(
    at(0, place("Moss World", "theme_park")),
    at(200, place("Comet", "attraction", { attraction: "roller_coaster" })),
    at(100, place("Moss Grill", "restaurant")),
    at(5000, place("Linden Park", "park", { area_m2: 200_000 })),
    at(5100, place("Reader", "artwork")),
    at(5100, place("Victory Column", "monument", { wikidata: "Q1" })),
    at(5050, place("Salt Museum", "museum")),
    at(5400, place("Runner", "artwork")),
  );
  expect([0, 1, 2, 3, 4, 5, 6, 7].map((part) => traits.wholeOf(model, part))).toEqual([
    -1, 0, -1, -1, 3, -1, -1, -1,
  ]);
  // The statue in the park ranks below its like outside.
  expect(model.content.prior[4]).toBeLessThan(model.content.prior[7]);
});

test("an attraction among rides is a ride, and one that is named after its square is part of it", () => {
  const at = (meters, fields) => ({ ...fields, lat: 50 + meters / 111_000, lon: 8 });
  const model = modelOf(
    at(0, place("Comet", "attraction", { attraction: "roller_coaster" })),
    at(40, place("Plummet", "attraction", { attraction: "drop_tower" })),
    at(80, place("Mirage", "attraction", { wikidata: "Q1" })),
    at(5000, place("Linden Square", "square", { area_m2: 6_000 })),
    at(5130, place("Linden Square Ball", "attraction", { wikidata: "Q2" })),
  );
  expect([0, 1, 2, 3, 4].map((part) => traits.wholeOf(model, part))).toEqual([-1, 0, 0, -1, 3]);
});

test("the prior favours a bridge that is called an attraction, and a known sight in the centre", () => {
  const known = (lat, id) => ({ ...place(`Villa ${id}`, "castle", { wikidata: id }), lat, lon: 8 });
  const cafes = [1, 2, 3].map((n) => ({ ...place(`Fig${n}`, "cafe"), lat: 50, lon: 8 }));
  const { prior } = modelOf(
    known(50, "Q1"),
    known(51, "Q2"),
    { name: "Moss", categories: ["bridge", "attraction"] },
    { name: "Fern", categories: ["attraction"] },
    ...cafes,
  ).content;
  expect(prior[0]).toBeGreaterThan(prior[1]);
  expect(prior[2]).toBe(prior[3]);
});

test.each([
  ["Museums", ["museum"], []],
  ["musée", ["museum"], []],
  ["博物館", ["museum"], []],
  ["historic sites", ["historic_site"], []],
  ["pizza", ["restaurant"], ["pizza"]],
  ["thai food", ["restaurant"], ["Thai food"]],
  ["ice cream", ["dessert"], ["ice cream"]],
])("%s means %j and %j", (phrase, kinds, tastes) => expect(meaningOf(phrase)).toEqual({ kinds, tastes }));

test("a phrase that the word lists lack means nothing", () => {
  expect(["cosy", "constructor", ""].map(meaningOf)).toEqual([null, null, null]);
});

test("the word lists name only kinds and groups that exist, and no category twice", () => {
  const groups = Object.values(KINDS).map(({ group }) => group);
  const broad = [...categories.broad, ...Object.values(categories.keys)];
  const kinds = [
    ...Object.keys(categories.kinds),
    ...Object.keys(names.kinds),
    ...[...broad, ...Object.values(names.tastes)].flatMap(({ kind }) => kind ?? []),
  ];
  expect(kinds.filter((kind) => !isKind(kind))).toEqual([]);
  const covered = broad.flatMap(({ narrowsTo }) => narrowsTo?.split(" ") ?? []).filter(Boolean);
  expect(covered.filter((name) => !isKind(name) && !groups.includes(name))).toEqual([]);
  const patterns = Object.values(categories.kinds).flat().join(" ").split(" ");
  expect(patterns.filter((pattern, i) => patterns.indexOf(pattern) !== i)).toEqual([]);
});
