import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { recommend, understand } from "../../shared/engine/index.ts";
import phrases from "../../shared/engine/wishes/phrases.json" with { type: "json" };
import { modelOf, placeFact } from "../support/cities.ts";

// A made-up town, in which each place is 100 m north of the one before.
const six = (id, category, attributes = (_i) => ({})) =>
  [0, 1, 2, 3, 4, 5].map((i) => [`${id}${i}`, `Z${id}${"uvwxyz"[i]}`, category, attributes(i)]);
const PLACES = [
  ["tower", "Greywater Tower", "attraction"],
  ["station", "North Gate", "railway station"],
  ...six("pizza", "pizzeria", (i) => ({ price: i < 5 ? 1 : 3, outdoor_seating: i === 4 })),
  ...six("thai", "thai restaurant", (i) => ({
    price: 2,
    "diet:vegan": i < 5,
    wheelchair: "no",
    "Ambience.romantic": i > 0,
  })),
  ...six("museum", "museum", (i) => ({ audio_guide: i > 0 })),
  ...six("bar", "bar"),
  ...six("park", "park", () => ({ neighbourhood: "Elmslöv/Ashby" })),
  ["deli", "Orlov's Delicatessen", "deli", { price: 2 }],
  ...[0, 1, 2, 3, 4].map((i) => [`shop${i}`, `Oakmere ${"vwxyz"[i]}`, "shop"]),
  ["zoo", "Hillside Zoo", "zoo"],
  ["fish", "Bayside Aquarium", "aquarium"],
  ["home", "Quillfeather", "home (private)", { neighbourhood: "Larkhollow" }],
  ["books", "Strand Books", "bookshop"],
  ["gallery", "Galleria Bellaventi", "museum"],
  ["dogs", "Wagtail Green", "dog_park"],
];
/** A Wednesday, at 10:00 in Athens. */
const context = { now: Date.UTC(2027, 4, 5, 7) };
let model;
beforeAll(async () => {
  model = await modelOf(
    PLACES.map(([id, name, category, attributes = {}], i) =>
      placeFact(id, {
        ...{
          name,
          categories: [category],
          attributes,
          lat: 40.6 + 0.0009 * i,
          lon: id.startsWith("shop") ? 23 : 22.9,
          rating: 3 + (i % 3),
        },
        openingHours: id.startsWith("bar") ? `Mo-Su 17:00-${id === "bar0" ? "22:00" : "02:00"}` : null,
      }),
    ),
  );
});

function ask(text, request = {}) {
  const { query, ...said } = understand(model, text, request, context);
  const { items } = recommend(model, { limit: 50, ...query }, context);
  return { ...said, items, ids: items.map(({ placeId }) => placeId) };
}
const DAY = { from: "2027-05-05T10:00" };

test.each([
  ["Cheap PIZZA!", { tastes: ["pizza"], party: { maxPrice: 1 } }],
  ["pizza under $10", { party: { maxPrice: 1 } }],
  ["thai, not too expensive", { tastes: ["Thai food"], party: { maxPrice: 2 } }],
  ["vegan lunch", { party: { diet: ["vegan"] }, openAt: "2027-05-05T13:00:00+03:00", unknownHours: "keep" }],
  ["vegeterian resturant", { party: { diet: ["vegetarian"] } }],
  ["rainy day with kids", { indoors: true, party: { children: true } }],
  ["no museums, bars or parks", { excludeKinds: ["museum", "bar", "park"] }],
  ["no museums, parks please", { excludeKinds: ["museum"], kinds: ["park"] }],
  ["dinner, but I can't eat pizza", { excludeTastes: ["pizza"], kinds: ["restaurant"] }],
  ["museums and parks", { kinds: ["museum", "park"] }],
  ["thai restaurant with a bar", { tastes: ["Thai food"] }],
  ["musées", { kinds: ["museum"] }],
  ["博物館", { kinds: ["museum"] }],
  ["museum with an audio guide", { where: { audio_guide: "yes" } }],
  ["4.5 stars", { minRating: 4.5 }],
  ["bars open late", { openAt: "2027-05-05T23:15:00+03:00" }],
  ["bars open now or never", { openAt: undefined }],
  ["Sunday brunch", { openAt: "2027-05-09T11:30:00+03:00" }],
  ["dinner tomorrow at 7:30", { openAt: "2027-05-06T19:30:00+03:00" }],
  ["bar open until 1 am on friday", { openAt: "2027-05-08T00:45:00+03:00" }],
  ["pizza near the station", { near: { lat: 40.6009, lon: 22.9, radiusMeters: 700 } }],
  ["within 300 m of greywater tower", { near: { lat: 40.6, lon: 22.9, radiusMeters: 300 } }],
  ["something like the Hillside Zoo", { ratings: { zoo: 5 } }],
  ["shops in oakmere", { near: { radiusMeters: 700 } }],
  ["dinner before the museum", { kinds: ["restaurant"] }],
  ["aquarium", { pinned: ["fish"] }],
  ["dinner, not indoors", { where: { outdoor_seating: "yes" } }],
  ["a quick bite at a place that is a deli", { tastes: ["delis"], kinds: ["fast_food"] }],
  ["romantic thai", { where: { "Ambience.romantic": "yes" } }],
  ["parks in elmslov", { where: { neighbourhood: "elmslöv/ashby" } }],
  ["the Strand", { candidates: ["books"] }],
  ["belaventi", { candidates: ["gallery"] }],
  ["musuems or piza", { tastes: ["museum", "pizza"] }],
  ["drinks with a view", { kinds: ["bar", "brewery"] }],
  ["a bite before a show", { kinds: ["restaurant", "fast_food"] }],
  ["I can't have gluten, and dad can't do stairs", { party: { diet: ["gluten_free"], wheelchair: true } }],
  ["I don't eat meat or fish", { party: { diet: ["vegetarian"] }, excludeTastes: ["seafood"] }],
  ["not too spicy thai", { tastes: ["Thai food"] }],
  ["why not pizza", { tastes: ["pizza"] }],
  ["no bars, parks and museums", { excludeKinds: ["bar"], kinds: ["park", "museum"] }],
  ["no pizza near greywater tower", { excludeTastes: ["pizza"], near: { lat: 40.6 } }],
])("%s", (text, fields) => {
  const { understood, ids } = ask(text);
  expect({ openAt: undefined, ...understood }).toMatchObject(fields);
  expect(ids.length).toBeGreaterThan(0);
});

test("a name finds its place, even one that the user knows, but never a private home", () => {
  expect(ask("greywater tower", { ratings: new Map([["tower", 5]]) }).ids).toEqual(["tower"]);
  expect(ask("is orlov open").ids).toEqual(["deli"]);
  for (const text of ["quillfeather", "near quillfeather", "like quillfeather"])
    expect(ask(text).understood).toEqual({});
});

test.each([
  "not interested in museums",
  "I don't want to see any more museums",
  "I don't really like museums",
  "don't send me to a museum",
  "I am not a big fan of museums",
  "we hate bars, zoos and museums",
  "bars and museums are boring",
  "a museum-free day",
  "pas de musées",
])("%s", (text) => {
  for (const request of [{}, DAY])
    expect(understand(model, text, request, context).understood.excludeKinds).toContain("museum");
});

test("a wish can keep away from a place or a district", () => {
  expect(ask("pizza away from greywater tower").ids.sort()).toEqual(["pizza5"]);
  expect(ask("pizza, not near greywater tower").ids.sort()).toEqual(["pizza5"]);
  expect(ask("not in Ashby").ids.filter((id) => id.startsWith("park"))).toEqual([]);
});

test("a district tells nothing of a private home in it", () => {
  for (const text of ["near larkhollow", "not in larkhollow"]) expect(ask(text).understood).toEqual({});
});

test("an ingredient gets a warning, and its 'free' is not a fee", () => {
  expect(ask("dairy free", DAY)).toMatchObject({
    ignored: ["not dairy"],
    notes: [expect.stringContaining("allergens")],
  });
});

test("food that the town lacks gives other food, or nothing", () => {
  const { items, notes } = ask("ice cream");
  expect(items.filter(({ kind }) => !/restaurant|fast_food|bar/.test(kind))).toEqual([]);
  expect(notes).toEqual(['No place is known for "ice cream", so these are the next best.']);
  expect(ask("pizza", { candidates: ["tower"] })).toMatchObject({
    ids: [],
    notes: ['No place is known for "pizza".'],
  });
});

test("art is in a museum that is called a gallery", () => {
  expect(ask("art").ids).toEqual(["gallery"]);
});

test("an unknown word is listed, and changes nothing", () => {
  expect(ask("cosy xyzzy pizza")).toMatchObject({ ignored: ["cosy", "xyzzy"], ids: ask("pizza").ids });
  expect(ask("pizza near elmwood park")).toMatchObject({
    ignored: ["near elmwood park"],
    ids: ask("pizza").ids,
  });
});

test("near me needs a position", () => {
  expect(ask("bars near me")).toMatchObject({
    ignored: ["near me"],
    notes: [expect.stringContaining("position")],
  });
  expect(ask("bars near me", { at: { lat: 40.62, lon: 22.9 } }).understood.near).toMatchObject({
    lat: 40.62,
  });
});

test("the weakest wish is relaxed, with a note, and a need never is", () => {
  const seated = ask("thai with outdoor seating");
  expect(seated).toMatchObject({
    ignored: ["outdoor seating"],
    notes: [expect.stringContaining("outdoor seating")],
  });
  expect(seated.ids).toHaveLength(6);
  expect(ask("cheap thai")).toMatchObject({
    understood: { party: { maxPrice: 2 } },
    notes: [expect.stringContaining("cheap")],
  });
  const wheeled = ask("thai, wheelchair");
  expect(wheeled.understood.party).toEqual({ wheelchair: true });
  expect(wheeled.ids.filter((id) => id.startsWith("thai"))).toEqual([]);
});

test("the few places that meet every wish come first, and are followed by those that nearly do", () => {
  const { ids, notes } = ask("pizza with outdoor seating");
  expect([ids[0], ids.length]).toEqual(["pizza4", 6]);
  expect(notes).toEqual(['Only the first place is known to meet "outdoor seating".']);
});

test("the request's own fields win, and needs add up", () => {
  expect(ask("museums", { kinds: ["park"] })).toMatchObject({ understood: {}, ignored: ["museums"] });
  const { understood } = ask("vegan, no bars", {
    party: { diet: ["halal"], children: true },
    excludeKinds: ["park"],
  });
  expect(understood).toMatchObject({
    party: { diet: ["halal", "vegan"], children: true },
    excludeKinds: ["park", "bar"],
  });
});

test("on a plan, what is named is an interest or a stop", () => {
  expect(
    ask("a relaxed day on foot: parks, pizza and Greywater Tower, no museums, no lunch", DAY).understood,
  ).toEqual({
    ...{ pace: "relaxed", travel: "walk", interests: { park: 5, pizza: 5 }, include: ["tower"] },
    ...{ excludeKinds: ["museum"], meals: { lunch: false } },
  });
});

test.each([
  ["architecture", { architecture: 5 }],
  ["history and a night out", { history: 5, nightlife: 5 }],
  ["green spaces", { outdoors: 5 }],
  ["exhibitions", { museum: 5, gallery: 5 }],
  ["sightseeing", undefined],
  ["aquariums", { aquarium: 5 }],
  // The town has no place that is known to be one.
  ["castles", { historic_site: 5 }],
])("on a plan, '%s' is an interest as broad or as narrow as the words", (text, interests) => {
  const { understood, ignored } = ask(text, DAY);
  expect([understood.interests, ignored]).toEqual([interests, []]);
});

test("a dog park is no park, and is found by asking for one", () => {
  expect(ask("parks").ids).not.toContain("dogs");
  expect(ask("dog park").ids).toEqual(["dogs"]);
  expect(ask("dog park", DAY).ignored).toEqual(["dog park"]);
});

test("on a plan, 'must see', an attribute of one stop and a word of an obscure name add nothing", () => {
  expect(ask("must see the Bellaventi, audio guide, north", DAY).understood).toEqual({
    include: ["gallery"],
  });
});

test("no words empty an answer, and a stated need or negation always holds", () => {
  const known = JSON.stringify(phrases).match(/[a-z_]+/g);
  const word = fc.oneof(
    fc.constantFrom(...known, "pizza", "thai", "orlov", "3", ",", "constructor"),
    fc.string({ unit: "grapheme", maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 7 }), (words) => {
      const text = words.join(" ");
      expect(ask(text).ids.length).toBeGreaterThan(0);
      const { items } = ask(`no museums; wheelchair; ${text}`);
      expect(
        items.filter(({ kind, attributes }) => kind === "museum" || attributes.wheelchair === "no"),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
