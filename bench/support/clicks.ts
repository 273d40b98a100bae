// Simulated users, and the two tests that try to tell from their clicks which of two rankings is better.
import { mean } from "../../shared/evaluation/statistics.ts";
import { teamDraft, winnerOf } from "../../shared/feedback/team-draft.ts";
import { type Verdict, verdictOf } from "../../shared/feedback/verdict.ts";
import { type Random, randomBelow } from "../../shared/math/random.ts";

export const PAGE = 10;
/** The chance of a click on a place that is looked at: one where the user later went, and any other. */
const CLICK = { wanted: 0.8, other: 0.02 };
/** Answers that are played out click by click. Runs then draw from their outcomes, which is much quicker. */
const PLAYED = 400_000;

export interface Person {
  wanted: ReadonlySet<number>;
  current: number[];
  challenger: number[];
}

/** The user looks at position k with chance 1/k. */
const clickChance = ({ wanted }: Person, place: number, index: number): number =>
  (wanted.has(place) ? CLICK.wanted : CLICK.other) / (index + 1);

const clicksOn = (person: Person, page: number[], random: Random): number[] =>
  page.flatMap((place, index) => (random() < clickChance(person, place, index) ? index : []));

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

function outcomesOf(answersEach: number, compare: () => number): Outcomes {
  let [wins, losses] = [0, 0];
  for (let i = 0; i < PLAYED; i++) {
    const winner = compare();
    wins += Number(winner > 0);
    losses += Number(winner < 0);
  }
  return { decisive: (wins + losses) / PLAYED, won: wins / (wins + losses), answersEach };
}

export const interleaving = (people: Person[], random: Random): Outcomes =>
  outcomesOf(1, () => {
    const person = people[randomBelow(random, people.length)];
    const picks = teamDraft(person.current, person.challenger, PAGE, random);
    const clicks = clicksOn(
      person,
      picks.map(({ place }) => place),
      random,
    );
    return winnerOf(
      picks.map(({ side }) => side),
      clicks,
    );
  });

/** Two users get a ranking each, and the one with more clicks wins. The same sequential test then gives the same guarantee. */
export function splitTest(people: Person[], random: Random): Outcomes {
  function clicksWith(side: "current" | "challenger"): number {
    const person = people[randomBelow(random, people.length)];
    return clicksOn(person, person[side], random).length;
  }
  return outcomesOf(2, () => clicksWith("challenger") - clicksWith("current"));
}

/** One experiment, whose verdict is read whenever it could have changed, until it is one of `endings`. */
export function runUntil(endings: Verdict[], mostVotes: number, outcomes: Outcomes, random: Random) {
  const tally = { wins: 0, losses: 0 };
  let verdict: Verdict = "undecided";
  while (!endings.includes(verdict) && tally.wins + tally.losses < mostVotes) {
    if (random() < outcomes.won) tally.wins++;
    else tally.losses++;
    // No test at 95% names a winner within two standard errors, so those readings can be skipped.
    const [votes, lead] = [tally.wins + tally.losses, tally.wins - tally.losses];
    const mayBeEqual = votes >= 10_000 && endings.includes("no difference");
    if (lead * lead >= 4 * votes || mayBeEqual) verdict = verdictOf(tally);
  }
  return { verdict, answers: (outcomes.answersEach * (tally.wins + tally.losses)) / outcomes.decisive };
}
