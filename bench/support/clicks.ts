// Simulated users, and the two tests that try to tell from their clicks which of two rankings is better.
import { mean } from "../../shared/evaluation/statistics.ts";
import { type Pick, teamDraft } from "../../shared/feedback/team-draft.ts";
import { addTally, NO_VOTES, tallyOf, type Verdict, verdictOf } from "../../shared/feedback/verdict.ts";
import { type Random, seededRandom } from "../../shared/math/random.ts";

export const PAGE = 10;
/** The chance of a click on a place that is looked at: one where the user later went, and any other. */
const CLICK = { wanted: 0.8, other: 0.02 };
/** So many pages are drafted, and each one's chance of every vote is worked out. Runs then draw from those. */
const DRAFTS = 20_000;

export interface Person {
  wanted: ReadonlySet<number>;
  /** How many times they go over the page, on average. */
  keenness: number;
  current: number[];
  challenger: number[];
}

/** Each time, the user looks at position k with chance 1/k. */
const clickChance = ({ wanted, keenness }: Person, place: number, index: number): number =>
  1 - (1 - (wanted.has(place) ? CLICK.wanted : CLICK.other) / (index + 1)) ** keenness;

/** The truth that both tests look for. */
export const clicksPerAnswer = (people: Person[], side: "current" | "challenger"): number =>
  mean(
    people.map((person) => person[side].reduce((sum, place, i) => sum + clickChance(person, place, i), 0)),
  );

/** The chance of each value. */
type Chances = Map<number, number>;

function add(chances: Chances, value: number, chance: number): void {
  const tenths = Math.round(10 * value) / 10;
  chances.set(tenths, (chances.get(tenths) ?? 0) + chance);
}

/** The sum of the credits of the places that are clicked, on one of these pages. */
function clickedCredit(pages: [Person, Pick[]][]): Chances {
  const all: Chances = new Map();
  for (const [person, picks] of pages) {
    let sums: Chances = new Map([[0, 1 / pages.length]]);
    for (const [index, { place, credit }] of picks.entries()) {
      if (credit === 0) continue;
      const click = clickChance(person, place, index);
      const next: Chances = new Map();
      for (const [sum, chance] of sums) {
        add(next, sum, chance * (1 - click));
        add(next, sum + credit, chance * click);
      }
      sums = next;
    }
    for (const [sum, chance] of sums) add(all, sum, chance);
  }
  return all;
}

export interface Design {
  /** The votes that are no tie, the likeliest first. */
  votes: [vote: number, chance: number][];
  /** How many answers it takes to get one. */
  answersPerVote: number;
}

function designOf(leads: Chances, mostVote: number, answersEach: number): Design {
  const votes: Chances = new Map();
  for (const [lead, chance] of leads) {
    if (lead !== 0) add(votes, Math.max(-mostVote, Math.min(mostVote, lead)), chance);
  }
  const decisive = 1 - (leads.get(0) ?? 0);
  return {
    votes: [...votes].sort((a, b) => b[1] - a[1]).map(([vote, chance]) => [vote, chance / decisive]),
    answersPerVote: answersEach / decisive,
  };
}

/** `adjust` changes each place's credit. */
export function interleaving(people: Person[], adjust = (credit: number) => credit): Design {
  const pages: [Person, Pick[]][] = [];
  for (let seed = 0; pages.length < DRAFTS || seed % people.length > 0; seed++) {
    const person = people[seed % people.length];
    const [heads, tails] = [seededRandom(seed), seededRandom(seed)];
    // Each draft comes with its opposite, so that the luck of these coins favours neither side.
    for (const coins of [heads, () => 1 - tails()]) {
      const picks = teamDraft(person.current, person.challenger, PAGE, coins);
      pages.push([person, picks.map(({ place, credit }) => ({ place, credit: adjust(credit) }))]);
    }
  }
  return designOf(clickedCredit(pages), 1, 1);
}

/**
 * Two users get a ranking each, and the vote is the difference of their clicks, up to `mostVote`. With no limit this is
 * the usual always-valid test of two means. The sequential test is the same, and so is its guarantee.
 */
export function splitTest(people: Person[], mostVote: number): Design {
  const [ours, theirs] = (["current", "challenger"] as const).map((side) =>
    clickedCredit(people.map((person) => [person, person[side].map((place) => ({ place, credit: 1 }))])),
  );
  const leads: Chances = new Map();
  for (const [ourClicks, ourChance] of ours) {
    for (const [clicks, chance] of theirs) add(leads, clicks - ourClicks, chance * ourChance);
  }
  return designOf(leads, mostVote, 2);
}

function drawVote({ votes }: Design, random: Random): number {
  let left = random();
  for (const [vote, chance] of votes) {
    left -= chance;
    if (left < 0) return vote;
  }
  return votes[0][0];
}

/** One experiment, whose verdict is read after every vote, until it is one of `endings`. */
export function runUntil(endings: Verdict[], mostVotes: number, design: Design, random: Random) {
  let [tally, votes] = [NO_VOTES, 0];
  let verdict: Verdict = "undecided";
  for (; votes < mostVotes && !endings.includes(verdict); votes++) {
    tally = addTally(tally, tallyOf(drawVote(design, random)));
    verdict = verdictOf(tally);
  }
  return { verdict, answers: votes * design.answersPerVote };
}
