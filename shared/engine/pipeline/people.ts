/** One ranking for several people, in which each gets their turn and nobody's dislike leads. */
import type { Model } from "../model/model.ts";
import { type Eligibility, narrowed } from "./filters.ts";
import { popularityOrder, rankPlaces, ranksOf } from "./rank.ts";
import type { Scoring } from "./scoring.ts";
import type { PlaceTest } from "./visibility.ts";

/** So many of each person's places have exact ranks. Further down, a rank is estimated from the score. */
const DEPTH = 60;
/** A place suits someone who has a taste for it, or has it among this many favourites. */
const FAVOURITES = 20;
/** What one person loves and another dislikes gets a turn this many times less often: about once on a couple's page. */
const CONTESTED_TURNS = 3.5;
/** Ranks past those of any place that has a score, and then past those of any that nobody dislikes. */
const UNSCORED_RANK = 1e50;
const DISLIKED_RANK = 1e100;

const opinionOf = (scoring: Scoring, place: number): number =>
  scoring.opinion?.(place) ?? (scoring.score(place) < 0 ? -1 : 0);

/** A place's position, from 1, in one person's ranking of the eligible places. */
function ranksIn(model: Model, scoring: Scoring, eligibility: Eligibility): (place: number) => number {
  const best = rankPlaces(model, scoring, eligibility, DEPTH);
  const ranks = new Map<number, number>();
  const chains = new Set<number>();
  let rank = 0;
  for (const place of best) {
    // A page shows one branch of a chain, so the others must not use up this person's turns.
    const chain = scoring.chains?.[place] ?? 0;
    rank += chain > 0 && chains.has(chain) ? 1 / DEPTH : 1;
    chains.add(chain);
    ranks.set(place, rank);
  }
  const least = best.length > 0 ? scoring.score(best[best.length - 1]) : NaN;
  const byPopularity = ranksOf(popularityOrder(model, eligibility));
  function estimate(place: number): number {
    const score = scoring.score(place);
    return score > 0 && least > 0
      ? (rank + 1) * Math.max(1, least / score)
      : UNSCORED_RANK * (1 + byPopularity[place]);
  }
  return (place) => ranks.get(place) ?? estimate(place);
}

/**
 * A place scores 1 over the best rank that anyone gives it. So everyone's first choice comes before anyone's second,
 * whatever the scale of their scores. `suits` gives the positions of the people whom a place suits.
 */
export function scoreTogether(model: Model, scorings: Scoring[], eligibility: Eligibility) {
  const isAgreed: PlaceTest = (place) => scorings.every((scoring) => opinionOf(scoring, place) >= 0);
  const people = scorings.map((scoring) => {
    const isContested: PlaceTest = (place) => opinionOf(scoring, place) > 0 && !isAgreed(place);
    const agreedRank = ranksIn(model, scoring, narrowed(eligibility, isAgreed));
    let contestedRank: typeof agreedRank | undefined;
    function rankOf(place: number): number {
      if (isAgreed(place)) return agreedRank(place);
      if (!isContested(place)) return DISLIKED_RANK * agreedRank(place);
      contestedRank ??= ranksIn(model, scoring, narrowed(eligibility, isContested));
      return CONTESTED_TURNS * contestedRank(place);
    }
    return { scoring, rankOf };
  });
  const valuesOf = (place: number) => people.map(({ rankOf }) => 1 / rankOf(place));
  function keenestOn(place: number): Scoring {
    const values = valuesOf(place);
    return scorings[values.indexOf(Math.max(...values))];
  }

  const scoring: Scoring = {
    score: (place) => Math.max(...valuesOf(place)),
    tieBreak: (place) => valuesOf(place).reduce((sum, value) => sum + value),
    shortlist: (allowed, count) =>
      scorings.flatMap((each) => [
        ...rankPlaces(model, each, narrowed(allowed, isAgreed), count),
        ...rankPlaces(model, each, allowed, count),
      ]),
    reached: new Uint32Array(0),
    rest: [],
    isReached: () => false,
    chains: scorings[0].chains,
    because: (places) =>
      places.map((place) => {
        const keenest = keenestOn(place);
        const [reasons] = keenest.because([place]);
        const total = reasons.reduce((sum, { contribution }) => sum + Math.abs(contribution), 0);
        const scale = scoring.score(place) / Math.max(total, (keenest.shown ?? keenest.score)(place) || 0);
        return reasons.map((reason) => ({ ...reason, contribution: reason.contribution * scale }));
      }),
    suits: (place) =>
      people.flatMap(({ scoring, rankOf }, position) => {
        const opinion = opinionOf(scoring, place);
        return opinion > 0 || (opinion === 0 && rankOf(place) <= FAVOURITES) ? position : [];
      }),
  };
  return scoring;
}
