// Made-up wishes for sights and days, asked of the sample city.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { loadCity } from "../../cli/city-files.ts";
import { buildModel, recommend, understand } from "../../shared/engine/index.ts";

const context = { now: Date.UTC(2027, 4, 5, 7) };
let model;
beforeAll(async () => {
  const { city } = await loadCity(join(import.meta.dirname, "../../sample/thessaloniki"));
  model = await buildModel(city, { methods: ["auto"] });
});
const topFive = (text) =>
  recommend(model, understand(model, text, { limit: 5 }, context).query, context).items;

const SIGHTS = "attraction historic_site museum viewpoint monument square place_of_worship";
const OUTDOORS = "park garden beach waterfront nature viewpoint monument square zoo playground neighbourhood";

test.each([
  ["what should I see first", `${SIGHTS} waterfront`],
  ["top sights", SIGHTS],
  ["must-see landmarks near the White Tower", SIGHTS],
  ["we love museums", "museum"],
  ["any good museums open on Sunday?", "museum"],
  ["μουσείο", "museum"],
  ["old churches", "place_of_worship"],
  ["Byzantine churches", "place_of_worship"],
  ["ancient ruins", "historic_site"],
  ["I'm into history", "historic_site museum"],
  ["art", "museum gallery monument"],
  ["somewhere to watch the sunset", "viewpoint"],
  ["a nice view of the city", "viewpoint"],
  ["somewhere green for a picnic", OUTDOORS],
  ["a walk by the sea", OUTDOORS],
  ["it's sunny, let's be outside", `${OUTDOORS} amusement`],
  ["it's raining, what can we do?", "museum gallery library cinema amusement attraction historic_site"],
  ["where can the kids run around", "park playground beach garden zoo amusement waterfront"],
  ["parks or gardens, not beaches", "park garden"],
  ["local markets", "market"],
  ["go shopping for souvenirs", "market mall bookshop clothes_shop shop"],
  ["a drink tonight", "bar brewery"],
  ["where to go out at night", "bar brewery nightclub music_venue"],
  ["coffee near the Rotunda", "cafe"],
  ["something sweet", "dessert bakery"],
])("%s", (text, kinds) => {
  const items = topFive(text);
  expect(items.length).toBeGreaterThan(0);
  expect(items.map(({ kind }) => kind).filter((kind) => !kinds.split(" ").includes(kind))).toEqual([]);
});

test.each([
  ["anything but museums", "museum"],
  ["we're sick of churches and museums", "museum place_of_worship"],
  ["my husband doesn't like museums", "museum"],
  ["sightseeing without museums", "museum restaurant bar cafe"],
  ["with a 5 year old", "bar nightclub"],
])("%s", (text, kinds) => {
  expect(understand(model, text, {}, context).understood).not.toEqual({});
  expect(topFive(text).filter(({ kind }) => kinds.split(" ").includes(kind))).toEqual([]);
});

test.each([
  ["white tower", "white-tower"],
  ["take me to the Rotunda", "rotunda"],
  ["how do I get to the war museum", "war-museum"],
  ["whte tower", "white-tower"],
  ["Terkenlis", "terkenlis"],
])("%s", (text, id) => {
  expect(topFive(text)[0].placeId).toBe(id);
});

test.each([
  ["a lazy day", { pace: "relaxed" }],
  ["take it easy, we have a toddler", { pace: "relaxed", party: { children: true } }],
  ["see as much as possible", { pace: "full" }],
  ["not too rushed", { pace: "relaxed" }],
  ["history and good food", { interests: { history: 5, food: 5 } }],
  ["museums in the morning, then a park", { interests: { museum: 5, park: 5 } }],
  ["no museums or churches", { excludeKinds: ["museum", "place_of_worship"] }],
  ["we're vegetarian and on a budget", { party: { diet: ["vegetarian"], maxPrice: 1 } }],
  ["my mother uses a wheelchair", { party: { wheelchair: true } }],
  ["we can't walk far", { maxWalkMeters: 4000 }],
  ["not much walking", { maxWalkMeters: 4000 }],
  ["by bike", { travel: "bike" }],
  ["skip lunch", { meals: { lunch: false } }],
  ["start with breakfast, and a late dinner", { meals: { breakfast: true, dinner: ["20:30", "22:00"] } }],
  ["dinner at 9 pm", { meals: { dinner: ["21:00", "21:00"] } }],
  ["a rainy day", { indoors: true }],
  ["must include the White Tower and the Rotunda", { include: ["white-tower", "rotunda"] }],
  ["we've already seen the White Tower", { exclude: ["white-tower"] }],
  ["off the beaten track", { novelty: 1 }],
  ["end with drinks", { interests: { bar: 5 } }],
])("a day: %s", (text, fields) => {
  expect(understand(model, text, { from: "2027-05-05T10:00" }, context).understood).toMatchObject(fields);
});
