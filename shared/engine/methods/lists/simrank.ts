import { cachedPer } from "../../../math/cached.ts";
import { rowCount, rowLength } from "../../../math/sparse.ts";
import { walkableSides } from "../../../math/walk.ts";
import { createWorkspace, scratchPer } from "../../../math/workspace.ts";
import type { Diagonal, SimRankGraph } from "../../model/list-index.ts";
import { MEASURES, type MeasureOf } from "./measures.ts";

const MOST_STEPS = Math.max(
  ...Object.values(MEASURES).map((measure) => ("steps" in measure ? measure.steps : 0)),
);

/** A walk leaves nothing here that outlasts its call, so all callers share it. */
const sidesOf = cachedPer((graph: SimRankGraph) =>
  walkableSides(graph, graph.diagonals.length + 1 + MOST_STEPS / 2).map((side, i) => {
    const edges = i === 0 ? graph.groupsOf : graph.placesOf;
    // A walk is kept as what each edge of a node carries on, so each diagonal is multiplied by the degree.
    const diagonals = graph.diagonals.map(({ places, lists }, decay) => {
      const [values, vector] = [i === 0 ? places : lists, side.vectors[decay]];
      for (let row = 0; row < side.nodes.length; row++)
        vector[row] = values[side.nodes[row]] * rowLength(edges, side.nodes[row]);
      return vector;
    });
    return { ...side, diagonals, walks: side.vectors.slice(diagonals.length) };
  }),
);

const scoresOf = scratchPer((graph: SimRankGraph) => new Float64Array(rowCount(graph.groupsOf)));

export function diagonalFor({ diagonals }: SimRankGraph, { decay }: MeasureOf<"simrank">): Diagonal {
  const diagonal = diagonals.find((stored) => stored.decay === decay);
  if (!diagonal) throw new Error(`The model has no SimRank diagonal for decay ${decay}.`);
  return diagonal;
}

/**
 * S·P for a profile P, as Σₜ decayᵗ (Wᵀ)ᵗ D Wᵗ P (Maehara, Kusumoto and Kawarabayashi 2014): walk out
 * from the profile, then back in Horner's order. With fewer `steps` than the measure's, it counts only
 * meetings within that many. The scores are by place, and live in the workspace.
 */
export function simRankScores(
  graph: SimRankGraph,
  measure: MeasureOf<"simrank">,
  places: ArrayLike<number>,
  weights: ArrayLike<number>,
  workspace = createWorkspace(),
  steps = measure.steps,
): Float64Array {
  const { decay } = measure;
  const sides = sidesOf(graph);
  const diagonal = graph.diagonals.indexOf(diagonalFor(graph, measure));
  /** Where the walks stand after so many steps: on places for an even number, on lists for an odd one. */
  const walkAt = (step: number) => sides[step % 2].walks[step >> 1];

  const start = walkAt(0).fill(0);
  for (let i = 0; i < places.length; i++) {
    const degree = rowLength(graph.groupsOf, places[i]);
    if (degree > 0) start[sides[0].rows[places[i]]] = weights[i] / degree;
  }
  for (let step = 1; step <= steps; step++) sides[step % 2].step(walkAt(step - 1), walkAt(step), 1);

  // Walks have all but settled by the last two steps, so these stand for every later pair of steps too.
  const tail = steps === measure.steps ? 1 / (1 - decay ** 2) : 1;
  // In place of its walk, each node gets the walks that meet at it, and the decayed mean of its neighbours' later ones.
  for (let step = steps; step >= 0; step--) {
    const side = sides[step % 2];
    const meeting = {
      weight: step >= steps - 1 ? tail : 1,
      left: side.diagonals[diagonal],
      right: walkAt(step),
    };
    if (step === steps) side.step(walkAt(step - 1), walkAt(step), 0, meeting);
    else side.step(walkAt(step + 1), walkAt(step), decay, meeting);
  }
  const scores = scoresOf(workspace, graph);
  const { nodes } = sides[0];
  for (let row = 0; row < nodes.length; row++) scores[nodes[row]] = start[row];
  return scores;
}
