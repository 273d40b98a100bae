import { expect, test } from "vitest";
import { listInterests } from "../../../shared/engine/catalogue.ts";
import { recommend } from "../../../shared/engine/index.ts";
import { tastesNamed } from "../../../shared/engine/places/taste-names.ts";
import { modelOf, placeFact } from "../../support/cities.ts";

let places = 0;
const made = (category, count, attributes = {}) =>
  Array.from({ length: count }, () =>
    placeFact(`p${++places}`, { name: `Moss${places}`, categories: [category], attributes }),
  );
const model = await modelOf([
  ...["museum", "park", "bar", "restaurant", "hotel"].flatMap((category) => made(category, 6)),
  ...made("restaurant", 3, { "diet:gluten_free": "yes" }),
]);

test.each([
  ["food", "restaurant"],
  ["outdoors", "park"],
  ["nightlife", "bar"],
])("an interest in %s leads with the kind %s", (name, kind) => {
  const { items } = recommend(model, { interests: new Map([[name, 5]]), limit: 3 });
  expect(items.map((item) => item.kind)).toEqual([kind, kind, kind]);
});

test.each(["gluten_free", "Gluten-free"])("an interest in %s leads with places that serve it", (name) => {
  const { items } = recommend(model, { interests: new Map([[name, 5]]), limit: 2 });
  expect(items.map(({ attributes }) => attributes["diet:gluten_free"])).toEqual(["yes", "yes"]);
});

test("each listed interest is one that a request can name, and none is an errand", () => {
  const listed = listInterests(model);
  expect(listed).toContainEqual({
    interest: "gluten_free",
    label: "Gluten-free food",
    type: "diet",
    places: 3,
  });
  expect(
    listed.filter(
      ({ interest }) => interest === "hotel" || tastesNamed(model.content, interest).length === 0,
    ),
  ).toEqual([]);
});
