import { expect, test } from "vitest";
import { chipsOf } from "../../console/explore/chip-words.ts";
import { keyOf, withoutDropped } from "../../console/explore/wish.ts";
import { KINDS } from "../../shared/domain/kinds.ts";

const request = { ratings: { pier: 5 }, party: { diet: ["halal"] }, kinds: undefined };
const understood = {
  kinds: ["cafe", "bakery"],
  party: { diet: ["halal", "vegan"], maxPrice: 1 },
  ratings: { pier: 5, park: 5 },
  where: { fee: ["no", "false"] },
  openAt: "now",
  unknownHours: "keep",
};

test("the parts of a wish are what its words added to the request, and together they give its fields back", () => {
  const { parts, fields } = withoutDropped({ ...understood, pinned: ["pier"] }, request, []);
  expect(parts.map(keyOf).join(" ")).toBe(
    "kinds.cafe kinds.bakery party.diet.vegan party.maxPrice ratings.park where.fee openAt",
  );
  expect(fields).toEqual(understood);
});

test("dropping every part leaves only what the request said itself", () => {
  const all = withoutDropped(understood, request, []).parts.map(keyOf);
  expect(withoutDropped(understood, request, [...all, "ratings.pier"])).toEqual({
    parts: [],
    fields: request,
  });
});

const [station, district] = [1, 2].map((lat) => ({ lat, lon: 1, radiusMeters: 700 }));
const names = {
  kinds: KINDS,
  ofPlace: (id) => id.toUpperCase(),
  ofPoint: ({ lat }) => (lat === station.lat ? "the Station" : undefined),
};

test.each([
  [
    { kinds: ["bakery", "fast_food"], categories: ["Bakery", "coffee_shop"] },
    "Bakeries; Quick bites; Coffee shop",
  ],
  [{ kinds: ["museum", "gallery", "viewpoint", "park", "garden"] }, "Things to do"],
  [{ kinds: ["restaurant", "fast_food", "cafe", "bakery", "dessert"] }, "Meals and snacks"],
  [{ excludeKinds: ["bar", "brewery", "nightclub", "museum"] }, "No nightlife; No museums"],
  [{ tastes: ["sushi"], excludeTastes: ["Indian food"] }, "Sushi; No Indian food"],
  [{ party: { diet: ["gluten_free"] }, tastes: ["gluten-free food"] }, "Gluten-free food"],
  [{ party: { maxPrice: 1, wheelchair: true }, minPrice: 1 }, "Cheap; Wheelchair access"],
  [
    { minPrice: 3, minRating: 4, indoors: true, novelty: 1 },
    "Upmarket; Rated 4 or more; Indoors; Discoveries",
  ],
  [
    { where: { fee: false, smoking: false, outdoor_seating: ["yes", "only"] } },
    "Free entry; No smoking; Outdoor seating",
  ],
  [{ where: { neighbourhood: "Harlem" }, near: station }, "In Harlem; Within 700 m of the Station"],
  [{ awayFrom: [station, district] }, "Away from the Station; Away from the dashed circle"],
  [{ openAt: "2031-05-03T13:00:00+02:00", unknownHours: "keep" }, "Open Sat 13:00"],
  [{ candidates: ["a"], includeSeen: true, pinned: ["a"] }, "A"],
  [
    { exclude: ["own", "a", "b"], ratings: { c: 5 }, interests: { park: 1 } },
    "Without A and B; Like C; Less: parks",
  ],
])("%j reads as “%s”, and each chip can be removed alone", (fields, expected) => {
  const own = { exclude: ["own"] };
  const chipsWithout = (dropped) => chipsOf(withoutDropped(fields, own, dropped).parts, names);
  const labels = (chips) => chips.map(({ label }) => label);
  const chips = chipsWithout([]);
  expect(labels(chips).join("; ")).toBe(expected);
  for (const [index, { parts }] of chips.entries())
    expect(labels(chipsWithout(parts.map(keyOf)))).toEqual(labels(chips.toSpliced(index, 1)));
});
