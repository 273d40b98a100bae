import { type Random, randomBelow } from "../random.ts";
import type { Graph } from "./problem.ts";
import { follow, gainOf, type Tour } from "./tour.ts";

/** The longest run of nodes that one removal takes out. */
const RUN = 10;
const FORCE_SHARE = 0.5;
const REORDER_SHARE = 0.2;
/** A refill favours or slights each node by up to e to this power. */
const NOISE = 0.5;
const NOISE_DRAWS = 4096;
/** A wait counts as this much less than other delay, since a later insertion can still fill it. */
const WAIT_DISCOUNT = 0.5;

export interface Workspace {
  graph: Graph;
  tour: Tour;
  random: Random;
  /** Pairs: a node, then the node of the tour that it could follow. */
  insertions: Int32Array;
  /** Random factors, of which each refill reads a stretch. */
  noise: Float64Array;
}

export const workspaceFor = (graph: Graph, tour: Tour, random: Random): Workspace => ({
  graph,
  tour,
  random,
  insertions: new Int32Array(2 * graph.size ** 2),
  noise: Float64Array.from({ length: NOISE_DRAWS + graph.size }, () => Math.exp(NOISE * (2 * random() - 1))),
});

/** A random change to an order of nodes. It need not be feasible: `follow` skips what no longer fits. */
export function ruin({ graph, random }: Workspace, current: readonly number[]): number[] {
  const nodes = current.slice();
  const choice = random();
  if (choice < FORCE_SHARE) {
    const node = randomBelow(random, graph.start);
    const position = likelyPosition(graph, nodes, node, random);
    const from = Math.max(0, position - randomBelow(random, RUN / 2));
    nodes.splice(from, position - from + randomBelow(random, RUN / 2), node);
  } else if (choice < FORCE_SHARE + REORDER_SHARE) {
    const from = randomBelow(random, nodes.length);
    const run = nodes.splice(from, 1 + randomBelow(random, RUN));
    const to = random() < 0.5 ? from : Math.max(0, from - RUN + randomBelow(random, 2 * RUN));
    nodes.splice(to, 0, ...(to === from || random() < 0.5 ? run.reverse() : run));
  } else {
    for (let runs = 1 + randomBelow(random, 3); runs > 0; runs--) {
      nodes.splice(randomBelow(random, nodes.length), 1 + randomBelow(random, RUN * random()));
    }
  }
  return nodes;
}

/** A position where the node is on time and delays the others little, whether or not they can bear it. */
function likelyPosition(graph: Graph, nodes: readonly number[], node: number, random: Random): number {
  const { size, travel, earliest, latest, duration } = graph;
  let best = 0;
  let least = Infinity;
  let before = graph.start;
  let time = earliest[before];
  for (let position = 0; position <= nodes.length; position++) {
    const after = position < nodes.length ? nodes[position] : graph.end;
    const reached = time + travel[before * size + node];
    if (reached > latest[node]) break;
    const direct = time + travel[before * size + after];
    const delay = (Math.max(reached, earliest[node]) + travel[node * size + after] - direct) * (1 + random());
    if (delay < least) {
      least = delay;
      best = position;
    }
    time = Math.max(direct, earliest[after]) + duration[after];
    before = after;
  }
  return best;
}

/**
 * Inserts nodes until none fits and pays, each time the one with the most gain for the delay that it causes.
 * It returns the steps spent. An insertion never makes room, so the list of those that fit only needs sifting.
 */
export function refill(workspace: Workspace): number {
  const { graph, tour, insertions, noise, random } = workspace;
  const { size, travel, cost, travelInto, costInto, earliest, latest, duration, place, waitCost } = graph;
  const { next, leave, deadline, waitFrom, visited } = tour;
  const stretch = randomBelow(random, NOISE_DRAWS);
  let { count, steps } = listInsertions(workspace);
  while (count > 0) {
    let best = -1;
    let bestRatio = 0;
    let kept = 0;
    for (let index = 0; index < count; index += 2) {
      const node = insertions[index];
      const before = insertions[index + 1];
      const after = next[before];
      const reached = leave[before] + travel[before * size + node];
      if (visited[place[node]] || reached > latest[node]) continue;
      const wait = Math.max(0, earliest[node] - reached);
      const onward = reached + wait + duration[node] + travelInto[after * size + node];
      if (onward > deadline[after]) continue;
      const earned = gainOf(graph, tour, node);
      if (earned === -Infinity) continue;
      const delay = onward - leave[before] - travel[before * size + after];
      const detour = cost[before * size + node] + costInto[after * size + node] - cost[before * size + after];
      const gain = earned - detour - waitCost * (wait - Math.min(delay, waitFrom[after]));
      const ratio = (gain * noise[stretch + node]) / Math.max(Number.EPSILON, delay - WAIT_DISCOUNT * wait);
      if (ratio > bestRatio) {
        bestRatio = ratio;
        best = kept;
      }
      insertions[kept++] = node;
      insertions[kept++] = before;
    }
    steps += count + 4 * tour.nodes.length;
    if (best < 0) break;

    const node = insertions[best];
    const before = insertions[best + 1];
    // What fitted where the node goes may now fit on either side of it.
    count = kept;
    for (let index = 0; index < kept; index += 2) {
      if (insertions[index + 1] !== before) continue;
      insertions[count++] = insertions[index];
      insertions[count++] = node;
    }
    const { length } = tour.nodes;
    tour.nodes.splice(tour.nodes.indexOf(before) + 1, 0, node);
    follow(graph, tour, tour.nodes);
    // Fractional times can round so that the node pushes another out, which leaves the list stale.
    if (tour.nodes.length <= length) break;
  }
  return steps;
}

function listInsertions({ graph, tour, insertions }: Workspace): { count: number; steps: number } {
  const { size, travel, travelInto, earliest, latest, duration, place } = graph;
  const { next, leave, deadline, visited } = tour;
  let count = 0;
  let steps = 0;
  for (let before = graph.start; before !== graph.end; before = next[before]) {
    const after = next[before];
    const successors = graph.successors[before];
    const left = leave[before];
    const due = deadline[after];
    let index = 0;
    for (; index < successors.length; index++) {
      const node = successors[index];
      const reached = left + travel[before * size + node];
      if (reached + duration[node] > due) break;
      if (visited[place[node]] || reached > latest[node]) continue;
      if (Math.max(reached, earliest[node]) + duration[node] + travelInto[after * size + node] > due)
        continue;
      insertions[count++] = node;
      insertions[count++] = before;
    }
    steps += index;
  }
  return { count, steps };
}
