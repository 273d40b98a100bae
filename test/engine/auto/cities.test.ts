import { describe, expect, test } from "vitest";
import { recommend } from "../../../shared/engine/recommend.ts";
import { listFact, modelOf, placeFact, userFact } from "../../support/cities.ts";
import { idsOf, LANDMARKS, placesOf, rated, themeOf, townFacts } from "./towns.ts";

describe("auto works with whatever a city has", () => {
  test.each(["visits", "lists", "ownedLists", "visits and times"])("only %s", async (has) => {
    const model = await modelOf(townFacts(has.split(" and ")));
    for (const novelty of [0, undefined]) {
      const ids = idsOf(model, {
        ratings: rated(placesOf("bars", 3)),
        exclude: LANDMARKS,
        limit: 5,
        novelty,
      });
      expect(ids.filter((id) => themeOf(id) === "bars").length).toBeGreaterThanOrEqual(4);
    }
    const { validation } = model.auto;
    expect(Math.max(validation.blend, validation.bestSignal.score)).toBeGreaterThan(validation.popularity);
  });

  test.each(["coordinates", "categories"])("no activity, and only %s", async (has) => {
    const model = await modelOf(townFacts([has]));
    expect(model.auto.validation).toBeNull();
    expect(idsOf(model, { ratings: rated(placesOf("art", 2)), limit: 5 }).map(themeOf)).toEqual(
      Array(5).fill("art"),
    );
  });

  test("nothing but ids", async () => {
    const model = await modelOf(placesOf("p", 4).map((id) => placeFact(id)));
    const { items } = recommend(model, { ratings: rated(["p-1"]) });
    expect(items.map(({ placeId }) => placeId)).toEqual(["p-0", "p-2", "p-3"]);
    for (const { score } of items) expect(Number.isFinite(score)).toBe(true);
  });

  test("some 20 places", async () => {
    const model = await modelOf(townFacts(["visits"], { placesPerTheme: 5 }));
    const ids = idsOf(model, { ratings: rated(placesOf("art", 2)), limit: 100, novelty: 0 });
    expect(ids).toHaveLength(20);
    expect(ids.slice(0, 4).map(themeOf).sort()).toEqual(["art", "art", "square", "tower"]);
  });

  test("a list of 10,000 places, a user who has been to all of them, and a place that everyone visits", async () => {
    const many = placesOf("far", 10_000);
    const model = await modelOf([
      ...["hub", ...many].map((id) => placeFact(id)),
      listFact("all", many),
      userFact("everywhere", many),
      ...many
        .slice(0, 250)
        .map((_, i) => userFact(`u${i}`, ["hub", many[i % 50], many[50 + (i % 50)], many[100 + i]])),
    ]);
    expect(idsOf(model, { ratings: rated(["hub", "far-7"]), limit: 1 })).toEqual(["far-57"]);
    expect(idsOf(model, { profile: userFact("new", many).profile })).toEqual(["hub"]);
  });
});
