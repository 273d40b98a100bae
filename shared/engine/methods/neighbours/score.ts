import { touchedCells } from "../../../math/accumulator.ts";
import { findEntry } from "../../../math/sparse.ts";
import { createWorkspace } from "../../../math/workspace.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import type { NeighbourOptions } from "../../pipeline/method-options.ts";
import type { Contribution, Scoring } from "../../pipeline/scoring.ts";
import { type Neighbourhood, neighbourhoodOf } from "./neighbourhood.ts";
import { preferenceColumn } from "./preferences.ts";
import { STRATEGIES } from "./strategies.ts";
import { startVotes, type Votes } from "./votes.ts";

/** A single neighbour is too little evidence, and recommending from them would reveal their history. */
const FEWEST_VOTERS = 2;

/** Scores are predictions; between equal ones, the neighbours' summed weight decides. */
export function scoreNeighbours(
  model: NeighbourModel,
  history: UserHistory,
  options: NeighbourOptions,
  workspace = createWorkspace(),
): Scoring {
  const neighbourhood = neighbourhoodOf(model, history, options, { workspace });
  const votes = startVotes(neighbourhood);
  votes.add(neighbourhood.neighbours);
  const isReached = (place: number): boolean => votes.voters.values[place] >= FEWEST_VOTERS;
  return {
    score: (place) => (isReached(place) ? votes.prediction(place) : Number.NaN),
    tieBreak: (place) => votes.weights[place],
    reached: touchedCells(votes.voters).filter(isReached),
    rest: [],
    isReached,
    because(places) {
      const reasonsFor = explain(neighbourhood, votes);
      return places.map((place) => (isReached(place) ? reasonsFor(place) : []));
    },
  };
}

/**
 * Divides a prediction among the user's own places, by how much each place adds to the voting neighbours'
 * similarity.
 */
function explain(neighbourhood: Neighbourhood, votes: Votes): (place: number) => Contribution[] {
  const { model, source, settings, neighbours } = neighbourhood;
  const { weighting } = STRATEGIES[settings.strategy];
  const theirs = preferenceColumn(model.activity, source);
  const voters = neighbours.map(({ user }) => ({ user, parts: weighting.partsOf(neighbourhood, user) }));

  return (recommended) => {
    const sums = new Map<number, number>();
    for (const { user, parts } of voters) {
      const entry = findEntry(model.activity, user, recommended);
      if (entry < 0 || theirs[entry] === 0) continue;
      for (const { place, part } of parts) if (part > 0) sums.set(place, (sums.get(place) ?? 0) + part);
    }
    const scale = votes.prediction(recommended) / votes.weights[recommended];
    return Array.from(sums, ([place, sum]) => ({ place, contribution: sum * scale }));
  };
}
