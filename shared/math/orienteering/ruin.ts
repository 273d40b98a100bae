/** Random changes to a solution. They need not be feasible: `adopt` skips what no longer fits. */
import { type Random, randomBelow } from "../random.ts";
import type { Graph } from "./graph.ts";
import type { Orders } from "./tours.ts";

/** The longest run of nodes that one removal takes out. */
const RUN = 7;
/** The chances of each change. What is left goes to plain removals. */
const CHANCES = { swapTails: 0.15, force: 0.5, reorder: 0.2 };
/** How often another tour loses its nodes near the change too, so that the two can trade. */
const NEIGHBOUR_CHANCE = 0.3;

export function ruin(graph: Graph, current: Orders, random: Random): Orders {
  const orders = current.slice();
  const tour = randomBelow(random, orders.length);
  const other = (tour + 1 + randomBelow(random, orders.length - 1)) % orders.length;
  if (other !== tour && random() < CHANCES.swapTails) {
    swapTails(graph, orders, tour, other, random);
    return orders;
  }

  const nodes = current[tour].slice();
  const choices = graph.tours[tour].nodes;
  const choice = random();
  let from = randomBelow(random, nodes.length);
  let centre = nodes[from];
  if (choice < CHANCES.force && choices.length > 0) {
    // Put in a node whatever it costs, which takes the tour to where refilling never would.
    centre = choices[randomBelow(random, choices.length)];
    const position = likelyPosition(graph, nodes, centre, random);
    from = Math.max(0, position - randomBelow(random, RUN / 2));
    nodes.splice(from, position - from + randomBelow(random, RUN / 2), centre);
    for (let holder = 0; holder < orders.length; holder++) {
      if (holder !== tour && orders[holder].some((node) => graph.place[node] === graph.place[centre]))
        orders[holder] = withoutRunNear(graph, orders[holder], centre, random);
    }
  } else if (choice < CHANCES.force + CHANCES.reorder) {
    const run = nodes.splice(from, 1 + randomBelow(random, RUN));
    const to = random() < 0.5 ? from : Math.max(0, from - RUN + randomBelow(random, 2 * RUN));
    nodes.splice(to, 0, ...(to === from || random() < 0.5 ? run.reverse() : run));
  } else {
    for (let runs = 1 + randomBelow(random, 3); runs > 0; runs--) {
      nodes.splice(from, 1 + randomBelow(random, RUN * random()));
      from = randomBelow(random, nodes.length);
    }
  }
  orders[tour] = nodes;
  if (centre !== undefined && orders[other] === current[other] && random() < NEIGHBOUR_CHANCE)
    orders[other] = withoutRunNear(graph, orders[other], centre, random);
  return orders;
}

function withoutRunNear(graph: Graph, nodes: readonly number[], centre: number, random: Random): number[] {
  const { travel, place } = graph;
  const row = place[centre] * graph.width;
  let nearest = 0;
  for (let index = 1; index < nodes.length; index++)
    if (travel[row + place[nodes[index]]] < travel[row + place[nodes[nearest]]]) nearest = index;
  const length = 1 + randomBelow(random, RUN * random());
  return nodes.toSpliced(Math.max(0, nearest - randomBelow(random, length)), length);
}

/** Two tours trade what they do after about the same time (2-opt*), or trade everything. */
function swapTails(graph: Graph, orders: Orders, first: number, second: number, random: Random): void {
  const share = random();
  const [ours, theirs] = [orders[first], orders[second]];
  const cut = Math.floor(share * ours.length);
  const theirCut = Math.max(0, Math.floor(share * theirs.length) + randomBelow(random, 3) - 1);
  orders[first] = withTwins(graph, ours.slice(0, cut), theirs.slice(theirCut), first);
  orders[second] = withTwins(graph, theirs.slice(0, theirCut), ours.slice(cut), second);
}

/** Adds to a tour's nodes the same places as some of another tour's, each at the most similar time. */
function withTwins(graph: Graph, nodes: number[], foreign: number[], tour: number): number[] {
  const { nodesAt, place, latest } = graph;
  for (const node of foreign) {
    let twin = -1;
    for (const other of nodesAt[place[node]]) {
      if (graph.tour[other] !== tour) continue;
      if (twin < 0 || Math.abs(latest[other] - latest[node]) < Math.abs(latest[twin] - latest[node]))
        twin = other;
    }
    if (twin >= 0) nodes.push(twin);
  }
  return nodes;
}

/** A position where the node is on time and delays the others little, whether or not they can bear it. */
function likelyPosition(graph: Graph, nodes: readonly number[], node: number, random: Random): number {
  const { width, travel, place, earliest, latest, duration } = graph;
  const { start, end } = graph.tours[graph.tour[node]];
  let best = 0;
  let least = Infinity;
  let before = start;
  let time = earliest[before];
  for (let position = 0; position <= nodes.length; position++) {
    const after = position < nodes.length ? nodes[position] : end;
    const reached = time + travel[place[before] * width + place[node]];
    if (reached > latest[node]) break;
    const direct = time + travel[place[before] * width + place[after]];
    const onward = Math.max(reached, earliest[node]) + travel[place[node] * width + place[after]];
    const delay = (onward - direct) * (1 + random());
    if (delay < least) {
      least = delay;
      best = position;
    }
    time = Math.max(direct, earliest[after]) + duration[after];
    before = after;
  }
  return best;
}
