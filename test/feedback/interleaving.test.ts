import fc from "fast-check";
import { expect, test } from "vitest";
import { teamDraft, winnerOf } from "../../shared/feedback/team-draft.ts";
import { intervalOf, verdictOf } from "../../shared/feedback/verdict.ts";
import { seededRandom } from "../../shared/math/random.ts";

const ranking = fc.uniqueArray(fc.nat(15), { maxLength: 12 });
const drafts = [ranking, ranking, fc.integer({ min: 1, max: 12 }), fc.nat()];
const check = (arbitraries, holds) =>
  fc.assert(fc.property(...arbitraries, holds), { seed: 1, numRuns: 300 });

test("a draft fills the page, repeats no place, and gives each side its best in turn", () => {
  check(drafts, (current, challenger, size, seed) => {
    const picks = teamDraft(current, challenger, size, seededRandom(seed));
    expect(picks).toHaveLength(Math.min(size, new Set([...current, ...challenger]).size));
    const taken = new Set();
    let lead = 0;
    for (const { place, side } of picks) {
      const [ours, theirs] = [current, challenger].map((each) => each.find((other) => !taken.has(other)));
      expect(place).toBe(side === 1 ? theirs : side === -1 ? ours : (ours ?? theirs));
      taken.add(place);
      lead += side;
      expect(Math.abs(lead)).toBeLessThanOrEqual(1);
    }
  });
});

test("neither side is favoured: swapping the sides and the coins gives the same page", () => {
  check(drafts, (current, challenger, size, seed) => {
    const coins = seededRandom(seed);
    const swapped = teamDraft(challenger, current, size, () => 1 - coins());
    const picks = teamDraft(current, challenger, size, seededRandom(seed));
    expect(swapped.map(({ place, side }) => ({ place, side: 0 - side }))).toEqual(picks);
  });
});

test("two equal rankings are that ranking, and nobody's", () => {
  const picks = teamDraft([3, 1, 2], [3, 1, 2], 3, Math.random);
  expect(picks).toEqual([3, 1, 2].map((place) => ({ place, side: 0 })));
});

test("a limit that either ranking keeps is kept by the page", () => {
  const limit = { groupOf: (place) => place % 5, most: () => 1 };
  const varied = fc.uniqueArray(fc.nat(20), { minLength: 4, maxLength: 4, selector: limit.groupOf });
  check([varied, ranking, fc.nat()], (current, challenger, seed) => {
    const picks = teamDraft(current, challenger, 4, seededRandom(seed), [limit]);
    expect(new Set(picks.map(({ place }) => limit.groupOf(place))).size).toBe(4);
  });
});

test("a place that is both clicked and saved counts once for its side", () => {
  expect(winnerOf([1, -1, 0], [0, 0, 1, 2])).toBe(0);
  expect(winnerOf([1, -1, 0], [1, 2])).toBe(-1);
});

test("the interval ends where the mixture's likelihood ratio, worked out bet by bet, is 20", () => {
  check([fc.integer({ min: 1, max: 400 }), fc.integer({ min: 1, max: 400 })], (wins, losses) => {
    for (const share of intervalOf({ wins, losses }).filter((end) => end > 1e-4 && end < 1 - 1e-4)) {
      let logRatio = 0;
      for (let i = 0; i < wins; i++) logRatio += Math.log((20 + i) / (40 + i) / share);
      for (let i = 0; i < losses; i++) logRatio += Math.log((20 + i) / (40 + wins + i) / (1 - share));
      expect(logRatio).toBeCloseTo(Math.log(20), 4);
    }
  });
});

test("the verdict is what the interval says", () => {
  expect(intervalOf({ wins: 0, losses: 0 })).toEqual([0, 1]);
  check([fc.nat(20_000), fc.integer({ min: -400, max: 400 })], (wins, gap) => {
    const tally = { wins, losses: Math.max(0, wins + gap) };
    const [low, high] = intervalOf(tally);
    const narrow = low >= 0.48 && high <= 0.52 ? "no difference" : "undecided";
    expect(verdictOf(tally)).toBe(low > 0.5 ? "challenger" : high < 0.5 ? "current" : narrow);
  });
  expect([19, 20].map((wins) => verdictOf({ wins, losses: 0 }))).toEqual(["undecided", "challenger"]);
  expect(verdictOf({ wins: 8_000, losses: 8_000 })).toBe("no difference");
});

test("a fair coin seldom gets a winner, though the verdict is read after every toss", () => {
  const random = seededRandom(1);
  function getsWinner() {
    for (const tally = { wins: 0, losses: 0 }; tally.wins + tally.losses < 1_000; ) {
      tally[random() < 0.5 ? "wins" : "losses"]++;
      if (verdictOf(tally) !== "undecided") return true;
    }
    return false;
  }
  expect(Array.from({ length: 500 }, getsWinner).filter(Boolean).length).toBeLessThan(25);
});
