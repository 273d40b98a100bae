import { expect, test } from "vitest";
import { autoRecipe } from "../../../shared/engine/auto/build.ts";
import { requestFeatures } from "../../../shared/engine/auto/features/feature.ts";
import { FEATURE_GROUPS } from "../../../shared/engine/auto/features/features.ts";
import { DEFAULT_PARAMETERS } from "../../../shared/engine/auto/parameters.ts";
import { recommend } from "../../../shared/engine/index.ts";
import { placeFact, userFact } from "../../support/cities.ts";
import { at, CENTRE, cityFacts } from "./named-city.ts";
import { idsOf, linksOf, placesOf, rated, themeOf, townFacts, unfittedModelOf } from "./towns.ts";

const busy = await unfittedModelOf(cityFacts());
const HOURS = { "museum-0": "08:00-09:00", "museum-2": "24/7" };
const quiet = await unfittedModelOf([
  ...cityFacts({ users: 0, fieldsOf: (id) => ({ openingHours: HOURS[id] ?? null }) }),
  ...placesOf("gallery", 8).map((id, i) => placeFact(id, { name: `Zga${i} Gallery` })),
  ...placesOf("rooftop", 9).map((id, i) => placeFact(id, { name: `Zro${i} Skyline Restaurant` })),
  placeFact("mystery-0", { name: "Zorbu" }),
  placeFact("mystery-1", { name: "Quellin" }),
  ...placesOf("other", 150).map((id, i) => placeFact(id, { name: `Zot${i} Restaurant` })),
]);
const rare = await unfittedModelOf([
  ...cityFacts(),
  ...placesOf("bookshop", 3).map((id, i) => placeFact(id, { name: `Zbo${i} Bookshop` })),
]);
const town = await unfittedModelOf(townFacts(["visits"], { users: 1_200, placesPerTheme: 150 }));

const likes = (...sorts) => rated(sorts.flatMap(([sort, count]) => placesOf(sort, count)));
const interests = (wishes) => new Map(Object.entries(wishes));
const visitor = (...ids) => userFact("new", ids).profile;
/** Each of these gives a number from the overridden parameters. */
const count = (model, query, sort) => (parameters) =>
  idsOf(model, { limit: 10, ...query, parameters }).filter((id) => themeOf(id) === sort).length;
const sorts = (model, query) => (parameters) =>
  new Set(idsOf(model, { ...query, parameters }).map(themeOf)).size;
const lead = (model, query, first, second) => (parameters) => {
  const { items } = recommend(model, { ...query, candidates: [first, second], parameters });
  const scoreOf = (id) => items.find(({ placeId }) => placeId === id).score;
  return scoreOf(first) / scoreOf(second);
};
const fewer = (measure) => (parameters) => -measure(parameters);

/** For each parameter: what it is for, the value that switches it off, and a measure that must then fall. */
const CASES = {
  liftPower: [
    "a link doesn't outweigh all else",
    1,
    fewer(
      lead(
        town,
        { ratings: likes(["art", 3]) },
        [...linksOf(town, "covisits", "art-0").keys()].find((id) => id.startsWith("art-1")),
        "bars-9",
      ),
    ),
  ],
  tasteOdds: ["a stated taste beats popularity", 0, count(busy, { ratings: likes(["jazz", 3]) }, "jazz")],
  agreementPower: [
    "unrelated likes state less",
    0,
    lead(busy, { ratings: likes(["jazz", 1], ["park", 1], ["thai", 1]) }, "museum-50", "jazz-50"),
  ],
  unknownExcused: [
    "likes of no known taste don't weaken the one that is known",
    0,
    lead(quiet, { ratings: likes(["jazz", 1], ["mystery", 2]) }, "jazz-50", "park-50"),
  ],
  visitWeight: [
    "a visit counts for less than a rating",
    1,
    lead(busy, { profile: visitor("park-1"), ratings: likes(["jazz", 1]) }, "jazz-50", "park-50"),
  ],
  interestWeight: [
    "an interest counts for more than a rating",
    1,
    count(quiet, { ratings: likes(["thai", 1]), interests: interests({ jazz: 5 }) }, "jazz"),
  ],
  leastTasteShare: [
    "a very rare taste doesn't drown all else",
    0,
    fewer(lead(rare, { ratings: likes(["bookshop", 1]), isCalibrated: false }, "bookshop-2", "museum-50")),
  ],
  wordWeight: [
    "a word of the liked names is a taste",
    0,
    lead(quiet, { ratings: likes(["rooftop", 3]) }, "rooftop-8", "other-1"),
  ],
  carryOver: [
    "related kinds follow a taste",
    0,
    lead(quiet, { ratings: likes(["museum", 3]) }, "gallery-1", "park-1"),
  ],
  bestKnownShare: [
    "the discount spares places that few people know",
    1,
    fewer(lead(busy, { profile: visitor("cafe-1"), novelty: 1 }, "jazz-50", "park-30")),
  ],
  discountAtDefault: [
    "popular places count for less",
    0,
    fewer(lead(busy, { profile: visitor("cafe-1"), isCalibrated: false }, "chain-0", "jazz-50")),
  ],
  discountAtMost: [
    "novelty 1 favours lesser places",
    0.2,
    lead(busy, { profile: visitor("cafe-1"), novelty: 1 }, "park-30", "square-0"),
  ],
  halfDistanceMeters: [
    "answers are near",
    1e9,
    (parameters) =>
      -Math.max(
        ...recommend(busy, { at: CENTRE, near: CENTRE, parameters }).items.map((item) => item.distanceMeters),
      ),
  ],
  closedFactor: [
    "a closed place falls",
    1,
    lead(quiet, { at: { time: at(11).time } }, "museum-1", "museum-0"),
  ],
  offHourFactor: [
    "no nightclub in the morning",
    1,
    fewer(
      count(
        quiet,
        { interests: interests({ nightclub: 5, cafe: 5 }), at: { time: at(9).time } },
        "nightclub",
      ),
    ),
  ],
  unusualHourFactor: [
    "a place that is known to be open counts, at an hour unusual for its kind",
    0,
    lead(quiet, { at: { time: at(3).time } }, "museum-2", "museum-1"),
  ],
  dislikeLinks: [
    "places with a disliked one's audience fall",
    0,
    fewer(count(town, { ratings: rated(placesOf("bars", 3), 1), limit: 100 }, "bars")),
  ],
  dislikeTaste: [
    "places of a disliked one's kind fall",
    0,
    lead(quiet, { ratings: rated(["park-0"], 1) }, "cafe-50", "park-50"),
  ],
  lowInterestFactor: [
    "a low interest keeps its kind away",
    1,
    fewer(count(quiet, { interests: interests({ museum: 1 }) }, "museum")),
  ],
  calibrationStated: [
    "each stated taste gets places",
    0,
    sorts(quiet, { ratings: likes(["museum", 4], ["jazz", 2]) }),
  ],
  calibrationNoProfile: ["no kind fills the page", 0, sorts(quiet, {})],
  calibrationDepth: [
    "the quotas hold for a whole page",
    1,
    (parameters) =>
      Math.min(
        ...["museum", "jazz"].map((sort) =>
          count(quiet, { ratings: likes(["museum", 3], ["jazz", 3]) }, sort)(parameters),
        ),
      ),
  ],
  otherShare: [
    "another kind can get in",
    0,
    lead(busy, { ratings: likes(["jazz", 3]) }, "museum-0", "jazz-50"),
  ],
  balance: [
    "a weak taste isn't crowded out",
    0,
    count(busy, { ratings: likes(["museum", 4], ["jazz", 1]) }, "jazz"),
  ],
  mostRaise: [
    "a weaker taste may be raised",
    1,
    lead(busy, { ratings: likes(["museum", 4], ["jazz", 1]) }, "jazz-50", "museum-50"),
  ],
};

// predict.test.ts has the case of `adviceWeight`, which needs a fitted model.
test("every parameter has a case", () =>
  expect([...Object.keys(CASES), "adviceWeight"].sort()).toEqual(Object.keys(DEFAULT_PARAMETERS).sort()));

test.each(Object.entries(CASES).map(([name, rest]) => [name, ...rest]))("%s: %s", (name, _, off, measure) =>
  expect(measure({})).toBeGreaterThan(measure({ [name]: off })),
);

test("at a novelty of 1, the best-known places make way, and places that people know lead", () => {
  const popular = recommend(busy, { method: "popular", limit: 100 }).items;
  const gems = idsOf(busy, { novelty: 1 });
  const visitors = gems.map((id) => recommend(busy, { method: "popular", candidates: [id] }).items[0].score);
  expect(Math.max(...visitors)).toBeLessThan(popular[9].score);
  expect(visitors.toSorted((a, b) => a - b)[5]).toBeGreaterThanOrEqual(5);
});

test("a liked square asks for sights, and not for every square", async () => {
  const castles = placesOf("castle", 9).map((id, i) =>
    placeFact(id, { name: `Zca${i}`, categories: ["castle"] }),
  );
  const model = await unfittedModelOf([...cityFacts({ users: 0 }), ...castles]);
  expect(count(model, { ratings: likes(["square", 1]) }, "castle")({})).toBeGreaterThanOrEqual(3);
});

test.each([{ noSuch: 1 }, { balance: -1 }, { balance: NaN }])("%o is refused", (parameters) =>
  expect(() => recommend(busy, { parameters })).toThrow(Object.keys(parameters)[0]),
);

test("a new feature changes the recipe, which makes the next nightly run rebuild", () => {
  const before = autoRecipe();
  FEATURE_GROUPS.push(requestFeatures("next", { added: () => 0 }));
  expect(autoRecipe()).not.toEqual(before);
  FEATURE_GROUPS.pop();
});
