import { beforeAll, describe, expect, test } from "vitest";
import { emptyProfile } from "../../shared/domain/profile.ts";
import { buildModel } from "../../shared/engine/build/build.ts";
import { searchPlaces, starterPlaces } from "../../shared/engine/index.ts";
import { SIMILARITY_NAMES } from "../../shared/engine/methods/lists/measures.ts";
import { PREFERENCE_SOURCES, STRATEGY_NAMES } from "../../shared/engine/methods/neighbours/options.ts";
import { recommend } from "../../shared/engine/recommend.ts";
import { applyUserChange } from "../../shared/intake/apply-changes.ts";
import { loadSample, TASTES } from "./sample-city.ts";

let model;
let profiles;
beforeAll(async () => {
  const { city, changes } = await loadSample();
  model = await buildModel(city);
  profiles = [...changes.users()].map((change) => applyUserChange(emptyProfile(change.id), change));
});

const idsOf = (query) => recommend(model, query).items.map(({ placeId }) => placeId);
const shareOf = (taste, ids) => ids.filter((id) => taste.placeIds.includes(id)).length / ids.length;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const rated = (placeIds, rating) => new Map(placeIds.map((id) => [id, rating]));

describe.each([
  { method: "auto", novelty: 0 },
  ...SIMILARITY_NAMES.map((similarity) => ({ method: "lists", similarity })),
])("%o", (method) => {
  test("someone who loves Byzantine churches gets more of them", () => {
    const ratings = rated(["agia-sofia", "osios-david", "panagia-chalkeon"], 5);
    const { items } = recommend(model, { ...method, ratings, limit: 5 });
    expect(items.filter(({ categories }) => /byzantine|church/.test(categories)).length).toBeGreaterThan(3);
  });

  test("three places of any taste bring mostly that taste", () => {
    for (const taste of TASTES) {
      const ids = idsOf({ ...method, ratings: rated(taste.placeIds.slice(1, 4), 5), limit: 5 });
      expect(shareOf(taste, ids), taste.name).toBeGreaterThan(0.5);
    }
  });
});

// Three monuments on the waterfront also state a taste for monuments, so not every made-up taste is kept to.
test("by default, answers keep to most tastes", () => {
  const answerFor = (taste) => idsOf({ ratings: rated(taste.placeIds.slice(1, 4), 5), limit: 5 });
  expect(mean(TASTES.map((taste) => shareOf(taste, answerFor(taste))))).toBeGreaterThan(0.6);
});

test.each([
  { method: "auto" },
  { method: "lists" },
  ...STRATEGY_NAMES.map((strategy) => ({ method: "neighbours", strategy })),
  ...PREFERENCE_SOURCES.map((preferences) => ({ method: "neighbours", preferences })),
])("%o gives stored users far more of their taste than popularity does", (method) => {
  const share = (options) =>
    mean(
      profiles.slice(0, 50).map((profile, index) => {
        return shareOf(TASTES[index % TASTES.length], idsOf({ ...options, profile, limit: 3 }));
      }),
    );
  expect(share(method)).toBeGreaterThan(Math.max(0.3, 3 * share({ method: "popular" })));
});

test("hating a taste keeps it away", () => {
  const [churches] = TASTES;
  const ratings = new Map([...rated(["white-tower"], 5), ...rated(churches.placeIds.slice(1, 4), 1)]);
  for (const method of ["auto", "lists"]) {
    expect(shareOf(churches, idsOf({ method, ratings, limit: 5 })), method).toBe(0);
  }
});

test("the popular places are the landmarks, and the starter places are varied", () => {
  expect(idsOf({ method: "popular", limit: 3 })).toContain("white-tower");
  const starters = starterPlaces(model, { limit: 10 });
  expect(new Set(starters.map(({ categories }) => categories[0])).size).toBeGreaterThan(6);
});

test.each(["λευκος πυργος", "ΛΕΥΚΌΣ", "white tow"])("%s finds the White Tower", (text) => {
  expect(searchPlaces(model, text, {})[0].placeId).toBe("white-tower");
});
