import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { EVENT_KINDS } from "../../../shared/domain/event.ts";
import { cityFromFacts } from "../../../shared/engine/dataset/builder.ts";
import { interactionsOf, joinedPolarity, tipLevel } from "../../../shared/engine/dataset/interactions.ts";
import { stringAt } from "../../../shared/engine/dataset/strings.ts";
import { historyFromCity, historyFromProfile } from "../../../shared/engine/dataset/user-history.ts";
import { rowOf } from "../../../shared/math/sparse.ts";
import { cityFacts, profilesIn, userFact } from "../../support/cities.ts";

const tip = (polarity, judgedWords, time = null) => ({
  placeId: "a",
  text: "made-up",
  time,
  polarity,
  judgedWords,
});

test("each cut belongs to the level above it", () => {
  expect([-1, -0.61, -0.6, -0.21, -0.2, 0.19, 0.2, 0.59, 0.6, 1].map(tipLevel)).toEqual([
    1, 1, 2, 2, 3, 3, 4, 4, 5, 5,
  ]);
});

test("tips join by their judged words, and the user's own polarity comes first", () => {
  expect(joinedPolarity([tip(0.6, 3), tip(-0.2, 1), tip(null, 0)])).toBeCloseTo(0.4);
  expect(joinedPolarity([tip(0.6, 3), tip(-1, null)])).toBe(-1);
  expect(joinedPolarity([tip(null, 0)])).toBeNull();
});

test("a tip counts as a visit, even one that gives no preference", () => {
  const { profile } = userFact("u", [], {
    visits: new Map([["a", { times: [5000], untimed: 2 }]]),
    tips: [tip(null, 0, 9000)],
  });
  expect(interactionsOf(profile, () => 7)).toEqual([
    { place: 7, visits: 4, rating: 0, tipLevel: 0, times: [5, 9] },
  ]);
});

test("the dataset and a live history both keep every visit's time, in order", () => {
  fc.assert(
    fc.property(cityFacts, (facts) => {
      const city = cityFromFacts(facts);
      for (const profile of profilesIn(facts)) {
        const live = historyFromProfile(city, profile, true);
        for (const history of [live, historyFromCity(city, live.user)]) {
          history.places.forEach((place, entry) => {
            const id = stringAt(city.places.ids, place);
            const tipTimes = profile.tips.filter((tip) => tip.placeId === id).map((tip) => tip.time);
            const times = [...(profile.visits.get(id)?.times ?? []), ...tipTimes].sort((a, b) => a - b);
            const kept = history.times ? [...rowOf(history.times, entry)] : [];
            expect(kept).toEqual(times.map((time) => time / 1000));
          });
        }
      }
    }),
    { numRuns: 30 },
  );
});

test("light events add up to whole visits, and count for nothing until they do", () => {
  const weight = vi.spyOn(EVENT_KINDS.tips, "weight").mockReturnValue(0.1);
  onTestFinished(() => weight.mockRestore());
  const after = (count) => {
    const tips = Array.from({ length: count }, (_, i) => tip(null, 0, 1000 * (i + 1)));
    return interactionsOf(userFact("u", [], { tips }).profile, () => 7);
  };
  expect(after(9)).toEqual([]);
  expect(after(10)).toMatchObject([{ visits: 1, times: [10] }]);
  expect(after(29)).toMatchObject([{ visits: 2, times: [10, 20] }]);
});
