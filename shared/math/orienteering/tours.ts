/** The tours that the search is changing, and the rules that they keep. */
import type { Graph } from "./graph.ts";

/** For each tour, its nodes between the start and the end. A list is never changed, so equal references mean no change. */
export type Orders = (readonly number[])[];

export type Tours = ReturnType<typeof emptyTours>;

export const emptyTours = ({ size, width, groups, tours }: Graph) => ({
  orders: tours.map((): readonly number[] => []),
  /** By tour. `value` is scores less costs, without the bonuses of required stops. */
  totals: tours.map(() => ({ value: 0, bonus: 0, travel: 0, effort: 0 })),
  /** By node, from here on. */
  next: new Int32Array(size),
  /** 0 for a start, 1 for the first stop, and so on. */
  position: new Int32Array(size),
  /** When the visit ends, if nothing is put off. */
  leave: new Float64Array(size),
  /** The latest arrival that keeps the rest of the tour feasible. */
  deadline: new Float64Array(size),
  /** The waiting at this node and after it. */
  waitFrom: new Float64Array(size),
  /** By place: the node that visits it, or -1. */
  visitor: new Int32Array(width).fill(-1),
  /** By group: the scores of its nodes that are visited, highest first. */
  members: groups.map((): number[] => []),
});

/** What a node would earn, before costs and bonus; -Infinity if its group is full. */
export function gainOf(graph: Graph, tours: Tours, node: number): number {
  const group = graph.group[node];
  const score = graph.score[node];
  if (group < 0) return score;
  const shares = graph.groups[group];
  const members = tours.members[group];
  if (members.length >= shares.length) return -Infinity;
  let gain = 0;
  let rank = members.length;
  for (; rank > 0 && members[rank - 1] < score; rank--)
    gain += members[rank - 1] * (shares[rank] - shares[rank - 1]);
  return gain + score * shares[rank];
}

/** Whether a node keeps the order of its sequence if it comes directly after `before`. */
export function keepsOrder(
  graph: Graph,
  { visitor, position }: Tours,
  node: number,
  before: number,
): boolean {
  const sequence = graph.sequenceOf[graph.place[node]];
  if (!sequence) return true;
  let mustPrecede = true;
  for (const place of sequence) {
    const other = visitor[place];
    if (place === graph.place[node]) mustPrecede = false;
    else if (other >= 0) {
      const precedes = (graph.tour[other] - graph.tour[node] || position[other] - position[before]) <= 0;
      if (precedes !== mustPrecede) return false;
    }
  }
  return true;
}

/** Makes the tours visit the given nodes, as far as the rules allow. Only the tours that change cost any time. */
export function adopt(graph: Graph, tours: Tours, wanted: Orders): void {
  for (let tour = 0; tour < wanted.length; tour++)
    if (wanted[tour] !== tours.orders[tour]) release(graph, tours, tour);
  for (let tour = 0; tour < wanted.length; tour++)
    if (wanted[tour] !== tours.orders[tour]) follow(graph, tours, tour, wanted[tour]);
}

export function release({ place, group }: Graph, { orders, visitor, members }: Tours, tour: number): void {
  for (const node of orders[tour]) {
    visitor[place[node]] = -1;
    if (group[node] >= 0) while (members[group[node]].length > 0) members[group[node]].pop();
  }
}

/** Makes a released tour visit the given nodes in order. It skips any that would break a rule. */
export function follow(graph: Graph, tours: Tours, tour: number, wanted: readonly number[]): void {
  const { width, travel, cost, effort, earliest, latest, duration, place, group } = graph;
  const { next, position, leave, deadline, waitFrom, visitor, members } = tours;
  const { start, end, maxEffort, maxStops } = graph.tours[tour];
  let last = start;
  let value = 0;
  let bonus = 0;
  let travelled = 0;
  let exerted = 0;
  leave[start] = earliest[start];
  for (let index = 0; index < wanted.length && position[last] < maxStops; index++) {
    const node = wanted[index];
    const leg = place[last] * width + place[node];
    const reached = leave[last] + travel[leg];
    if (reached > latest[node] || visitor[place[node]] >= 0) continue;
    if (maxEffort < Infinity) {
      if (exerted + effort[leg] + effort[place[node] * width + place[end]] > maxEffort) continue;
    }
    const gain = gainOf(graph, tours, node);
    if (gain === -Infinity || !keepsOrder(graph, tours, node, last)) continue;
    if (group[node] >= 0) addInOrder(members[group[node]], graph.score[node]);
    const begins = Math.max(reached, earliest[node]);
    visitor[place[node]] = node;
    position[node] = position[last] + 1;
    waitFrom[node] = begins - reached;
    leave[node] = begins + duration[node];
    value += gain - cost[leg];
    bonus += graph.bonus[node];
    travelled += travel[leg];
    if (maxEffort < Infinity) exerted += effort[leg];
    next[last] = node;
    last = node;
  }
  next[last] = end;

  let nodes = wanted;
  if (position[last] < wanted.length) {
    const kept: number[] = [];
    for (let node = next[start]; node !== end; node = next[node]) kept.push(node);
    nodes = kept;
  }
  deadline[end] = latest[end];
  let after = end;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const onward = travel[place[node] * width + place[after]];
    deadline[node] = Math.min(latest[node], deadline[after] - onward - duration[node]);
    waitFrom[node] += waitFrom[after];
    after = node;
  }
  const lastLeg = place[last] * width + place[end];
  const totals = tours.totals[tour];
  totals.value = value - cost[lastLeg] - graph.waitCost * waitFrom[after];
  totals.bonus = bonus;
  totals.travel = travelled + travel[lastLeg];
  totals.effort = exerted + effort[lastLeg];
  tours.orders[tour] = nodes;
}

function addInOrder(scores: number[], score: number): void {
  let rank = scores.length;
  for (; rank > 0 && scores[rank - 1] < score; rank--) scores[rank] = scores[rank - 1];
  scores[rank] = score;
}

/** The tours' values together, less what their unevenness costs. */
export function totalValue(graph: Graph, { totals }: Tours): number {
  let value = 0;
  let length = 0;
  for (let tour = 0; tour < totals.length; tour++) {
    value += totals[tour].value;
    length += graph.tours[tour].length;
  }
  let shortfall = 0;
  for (let tour = 0; graph.fairness > 0 && tour < totals.length; tour++)
    shortfall += Math.max(0, (value * graph.tours[tour].length) / length - totals[tour].value);
  return value - graph.fairness * shortfall;
}
