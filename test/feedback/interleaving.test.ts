import fc from "fast-check";
import { expect, test } from "vitest";
import { teamDraft, voteOf } from "../../shared/feedback/team-draft.ts";
import { addTally, intervalOf, NO_VOTES, tallyOf, verdictOf } from "../../shared/feedback/verdict.ts";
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
    for (const { place, credit } of picks) {
      const side = Math.sign(credit);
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
    expect(swapped.map(({ place, credit }) => ({ place, credit: 0 - credit }))).toEqual(picks);
  });
});

test("two equal rankings are that ranking, and nobody's", () => {
  const picks = teamDraft([3, 1, 2], [3, 1, 2], 3, Math.random);
  expect(picks).toEqual([3, 1, 2].map((place) => ({ place, credit: 0 })));
});

test("a limit that either ranking keeps is kept by the page", () => {
  const limit = { groupOf: (place) => place % 5, most: () => 1 };
  const varied = fc.uniqueArray(fc.nat(20), { minLength: 4, maxLength: 4, selector: limit.groupOf });
  check([varied, ranking, fc.nat()], (current, challenger, seed) => {
    const picks = teamDraft(current, challenger, 4, seededRandom(seed), [limit]);
    expect(new Set(picks.map(({ place }) => limit.groupOf(place))).size).toBe(4);
  });
});

test("no position favours a side, even where a limit passes over places", () => {
  const limit = { groupOf: (place) => place % 4, most: () => 1 };
  check([ranking, ranking, fc.integer({ min: 1, max: 5 })], (current, challenger, size) => {
    const tenths = Array(size).fill(0);
    for (let tosses = 0; tosses < 2 ** size; tosses++) {
      let toss = 0;
      const picks = teamDraft(current, challenger, size, () => (tosses >> toss++) & 1, [limit]);
      for (const [position, { credit }] of picks.entries()) tenths[position] += Math.round(10 * credit);
    }
    expect(tenths).toEqual(Array(size).fill(0));
  });
});

test("a place that the other side wouldn't show earns a whole vote, and a swap of neighbours little", () => {
  const picks = teamDraft([1, 2, 3, 4], [1, 3, 2, 5], 5, () => 0);
  expect(picks.map(({ credit }) => credit)).toEqual([0, -0.3, 0.3, -1, 1]);
});

test("an answer's vote counts each place once, and is at most 1", () => {
  expect(voteOf([0.3, -0.1, -0.2, 0], [0, 0, 1, 2, 3])).toBe(0);
  expect(voteOf([1, -0.4, 0], [1, 2])).toBe(-0.4);
  expect(voteOf([1, 1, 1], [0, 1, 2])).toBe(1);
});

test("the interval ends where the mixture of bets, summed one by one, has grown 20 times", () => {
  check([fc.integer({ min: 50, max: 400 }), fc.integer({ min: 50, max: 400 })], (wins, losses) => {
    const squares = 0.7 * (wins + losses);
    for (const share of intervalOf({ wins, losses, squares })) {
      const lead = 2 * (wins - share * (wins + losses));
      let wealth = 0;
      for (let bet = -2; bet < 2; bet += 0.01) {
        const weight = 0.01 * Math.sqrt(40 / (2 * Math.PI)) * Math.exp(-20 * bet ** 2);
        wealth += weight * Math.exp(bet * lead - (bet ** 2 * squares) / 2);
      }
      expect(wealth).toBeCloseTo(20, 4);
    }
  });
});

test("a winner takes 20 straight votes, and no difference thousands", () => {
  const verdict = (wins, losses) => verdictOf({ wins, losses, squares: wins + losses });
  expect(intervalOf(NO_VOTES)).toEqual([0, 1]);
  expect([verdict(19, 0), verdict(20, 0), verdict(0, 20)]).toEqual(["undecided", "challenger", "current"]);
  expect([verdict(3_000, 3_000), verdict(8_000, 8_000)]).toEqual(["undecided", "no difference"]);
});

test.each([
  ["a fair coin", 1],
  ["many slight wins against a few whole losses", 0.1],
])("%s seldom gets a winner, though the verdict is read after every vote", (_, win) => {
  const random = seededRandom(1);
  function getsWinner() {
    for (let tally = NO_VOTES, votes = 0; votes < 2_000; votes++) {
      tally = addTally(tally, tallyOf(random() < 1 / (1 + win) ? win : -1));
      if (verdictOf(tally) !== "undecided") return true;
    }
    return false;
  }
  expect(Array.from({ length: 500 }, getsWinner).filter(Boolean).length).toBeLessThan(25);
});
