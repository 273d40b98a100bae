// Simulated users, and the two tests that try to tell from their clicks which of two rankings is better.
import { mean } from "../../shared/evaluation/statistics.ts";
import { type Pick, teamDraft } from "../../shared/feedback/team-draft.ts";
import { type Verdict, verdictOf } from "../../shared/feedback/verdict.ts";
import type { Random } from "../../shared/math/random.ts";

export const PAGE = 10;
/** The chance of a click on a place that is looked at: one where the user later went, and any other. */
const CLICK = { wanted: 0.8, other: 0.02 };
/** So many pages are drafted, and each one's chances of a win and a loss are worked out. Runs then draw from those. */
const DRAFTS = 50_000;

export interface Person {
  wanted: ReadonlySet<number>;
  current: number[];
  challenger: number[];
}

/** The user looks at position k with chance 1/k. */
const clickChance = ({ wanted }: Person, place: number, index: number): number =>
  (wanted.has(place) ? CLICK.wanted : CLICK.other) / (index + 1);

/** The truth that both tests look for. */
export const clicksPerAnswer = (people: Person[], side: "current" | "challenger"): number =>
  mean(
    people.map((person) => person[side].reduce((sum, place, i) => sum + clickChance(person, place, i), 0)),
  );

export interface Outcomes {
  /** The share of comparisons that are no tie, and the challenger's share of those. */
  decisive: number;
  won: number;
  answersEach: number;
}

/** The chance of each lead, from -PAGE to PAGE, when a click on each place of a page adds its side. */
function leadChances(person: Person, picks: Pick[]): number[] {
  let chances = Array.from({ length: 2 * PAGE + 1 }, (_, i) => Number(i === PAGE));
  for (const [index, { place, side }] of picks.entries()) {
    const click = clickChance(person, place, index);
    chances = chances.map((chance, i, before) => (1 - click) * chance + click * (before[i - side] ?? 0));
  }
  return chances;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const outcomesOf = (wins: number, losses: number, answersEach: number): Outcomes => ({
  decisive: wins + losses,
  won: wins / (wins + losses),
  answersEach,
});

export function interleaving(people: Person[], random: Random): Outcomes {
  let [wins, losses] = [0, 0];
  const drafts = people.length * Math.ceil(DRAFTS / people.length);
  for (let i = 0; i < drafts; i++) {
    const person = people[i % people.length];
    const chances = leadChances(person, teamDraft(person.current, person.challenger, PAGE, random));
    wins += sum(chances.slice(PAGE + 1));
    losses += sum(chances.slice(0, PAGE));
  }
  return outcomesOf(wins / drafts, losses / drafts, 1);
}

/** Two users get a ranking each, and the one with more clicks wins. The same sequential test then gives the same guarantee. */
export function splitTest(people: Person[]): Outcomes {
  const [ours, theirs] = (["current", "challenger"] as const).map((ranking) => {
    const byPerson = people.map((person) =>
      leadChances(
        person,
        person[ranking].map((place) => ({ place, side: 1 })),
      ),
    );
    return byPerson[0].map((_, clicks) => mean(byPerson.map((chances) => chances[clicks])));
  });
  const beats = (one: number[], other: number[]) =>
    sum(one.map((chance, clicks) => chance * sum(other.slice(0, clicks))));
  return outcomesOf(beats(theirs, ours), beats(ours, theirs), 2);
}

/** One experiment, whose verdict is read whenever it could have changed, until it is one of `endings`. */
export function runUntil(endings: Verdict[], mostVotes: number, outcomes: Outcomes, random: Random) {
  const tally = { wins: 0, losses: 0 };
  let verdict: Verdict = "undecided";
  while (!endings.includes(verdict) && tally.wins + tally.losses < mostVotes) {
    if (random() < outcomes.won) tally.wins++;
    else tally.losses++;
    // No test at 95% names a winner within two standard errors, and "no difference" needs about 7,000 votes.
    const [votes, lead] = [tally.wins + tally.losses, tally.wins - tally.losses];
    const mayBeEqual = votes >= 7_000 && endings.includes("no difference");
    if (lead * lead >= 4 * votes || mayBeEqual) verdict = verdictOf(tally);
  }
  return { verdict, answers: (outcomes.answersEach * (tally.wins + tally.losses)) / outcomes.decisive };
}
