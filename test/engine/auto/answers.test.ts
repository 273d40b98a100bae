import { beforeAll, describe, expect, test } from "vitest";
import { emptyProfile } from "../../../shared/domain/profile.ts";
import { recommend } from "../../../shared/engine/recommend.ts";
import { modelOf, profilesIn, userFact } from "../../support/cities.ts";
import {
  EVERYTHING,
  idsOf,
  LANDMARKS,
  linksOf,
  placesOf,
  rated,
  scoresOf,
  themeOf,
  townFacts,
  townWithNetwork,
} from "./towns.ts";

describe.each([
  ["the mixture alone", async () => modelOf(townFacts(EVERYTHING)), false],
  ["a network", () => townWithNetwork(townFacts(EVERYTHING)), true],
])("with %s", (_, build, hasNetwork) => {
  let model;
  beforeAll(async () => {
    model = await build();
    expect(model.auto.general.ranker !== null).toBe(hasNetwork);
  });
  const artLover = rated(placesOf("art", 3));

  test("an empty or neutral profile gets the popular places", () => {
    for (const query of [{}, { profile: emptyProfile("new") }, { ratings: rated(["art-1"], 3) }]) {
      expect(idsOf(model, { ...query, limit: 2 }).sort()).toEqual(LANDMARKS.toSorted());
    }
  });

  test("a live profile counts, not the user's row in the model", () => {
    const [stored] = profilesIn(townFacts(EVERYTHING));
    const themesFor = (profile) => idsOf(model, { profile, exclude: LANDMARKS, limit: 3 }).map(themeOf);
    expect(themesFor(stored)).toEqual(["art", "art", "art"]);
    for (const id of [stored.id, "stranger"]) {
      const { profile } = userFact(id, placesOf("parks", 4), { deletedLists: ["ownedLists0"] });
      expect(themesFor(profile)).toEqual(["parks", "parks", "parks"]);
    }
  });

  test("filters change no score", () => {
    const all = scoresOf(model, { ratings: artLover, includeSeen: true });
    for (const filter of [
      { categories: ["bars"] },
      { candidates: ["parks-3", "art-9"] },
      { exclude: placesOf("art", 12) },
      { near: { lat: 40.1, lon: 22, radiusMeters: 2_000 } },
      { maxPerCategory: 1, limit: 4 },
    ]) {
      const some = scoresOf(model, { ratings: artLover, ...filter });
      expect(some.size).toBeGreaterThan(1);
      for (const [id, score] of some) expect(score).toBe(all.get(id));
    }
  });

  test("an answer doesn't depend on the request before it", () => {
    const first = recommend(model, { ratings: artLover });
    recommend(model, { ratings: new Map([...rated(placesOf("bars", 9)), ["art-5", 1]]) });
    expect(recommend(model, { ratings: artLover })).toEqual(first);
  });

  test("a dislike pushes its look-alikes down, further than other places and the more the stronger it is", () => {
    const likes = rated(["art-0", "art-1", "bars-0", "bars-1"]);
    const scoresWith = (rating) => scoresOf(model, { ratings: new Map([...likes, ["bars-2", rating]]) });
    const [neutral, cool, hated] = [3, 2, 1].map(scoresWith);
    for (const [id, score] of neutral) expect(hated.get(id)).toBeLessThanOrEqual(score);
    const lookAlikes = [...linksOf(model, "categories", "bars-2").keys()].filter((id) => neutral.has(id));
    expect(lookAlikes.length).toBeGreaterThan(10);
    for (const id of lookAlikes) {
      expect(hated.get(id)).toBeLessThan(cool.get(id));
      expect(hated.get(id) / neutral.get(id)).toBeLessThan(hated.get("art-9") / neutral.get("art-9"));
    }
  });

  test.each([1, 2, 10])("a dislike added to %i likes raises no score", (count) => {
    const likes = rated(placesOf("art", count));
    const before = scoresOf(model, { ratings: likes, includeSeen: true });
    for (const disliked of ["art-12", "tower", "bars-2"]) {
      const after = scoresOf(model, { ratings: new Map([...likes, [disliked, 2.5]]), includeSeen: true });
      for (const [id, score] of after) expect(score).toBeLessThanOrEqual(before.get(id));
    }
  });

  test("with includeSeen, disliked places come last, the worst at the end", () => {
    const ratings = new Map([...artLover, ["tower", 1], ["art-5", 2]]);
    expect(idsOf(model, { ratings, includeSeen: true, limit: 100 }).slice(-2)).toEqual(["art-5", "tower"]);
  });

  test("because stays within the score of a dislike's look-alike", () => {
    const { items } = recommend(model, {
      ratings: new Map([...artLover, ["art-5", 1]]),
      categories: ["art"],
    });
    for (const { score, because } of items) {
      expect(because.length).toBeGreaterThan(0);
      expect(because.reduce((sum, { contribution }) => sum + contribution, 0)).toBeLessThanOrEqual(score);
    }
  });

  test("a profile of dislikes alone keeps away from them", () => {
    expect(idsOf(model, { ratings: rated(["bars-0", "bars-1"], 1), limit: 30 }).map(themeOf)).not.toContain(
      "bars",
    );
  });

  test("because names the liked places that lead to an item, and gives them no more than its score", () => {
    const ratings = new Map([...rated(["art-0", "art-1", "bars-0", "bars-1"]), ["parks-0", 1]]);
    for (const { placeId, score, because } of recommend(model, { ratings, exclude: LANDMARKS }).items) {
      expect(themeOf(because[0].placeId)).toBe(themeOf(placeId));
      for (const reason of because) expect(ratings.get(reason.placeId)).toBe(5);
      expect(because.reduce((sum, { contribution }) => sum + contribution, 0)).toBeLessThanOrEqual(score);
    }
  });

  test("similar places are related, not merely popular", () => {
    for (const id of ["art-3", "bars-7", "parks-11"]) {
      expect(idsOf(model, { ratings: rated([id]), limit: 8 }).map(themeOf)).toEqual(
        Array(8).fill(themeOf(id)),
      );
    }
  });
});
