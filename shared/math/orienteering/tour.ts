import type { Graph } from "./problem.ts";

/** A tour that is being changed, as a linked list from the graph's start to its end. Columns are by node. */
export interface Tour {
  next: Int32Array;
  /** When the visit ends, if nothing is put off. */
  leave: Float64Array;
  /** The latest arrival that keeps the rest of the tour feasible. */
  deadline: Float64Array;
  /** The waiting at this node and after it. */
  waitFrom: Float64Array;
  /** By place: 1 if the tour visits it. */
  visited: Uint8Array;
  /** By group: the scores of its nodes on the tour, highest first. */
  members: number[][];
  /** The nodes between the start and the end, in order. */
  nodes: number[];
  travel: number;
  /** Scores and bonuses, less costs. */
  value: number;
}

export const emptyTour = ({ size, groups }: Graph): Tour => ({
  next: new Int32Array(size),
  leave: new Float64Array(size),
  deadline: new Float64Array(size),
  waitFrom: new Float64Array(size),
  visited: new Uint8Array(size),
  members: groups.map(() => []),
  nodes: [],
  travel: 0,
  value: 0,
});

/** What a node would add to the tour, before costs; -Infinity if its group is full. */
export function gainOf(graph: Graph, tour: Tour, node: number): number {
  const group = graph.group[node];
  const score = graph.score[node];
  if (group < 0) return score + graph.bonus[node];
  const shares = graph.groups[group];
  const members = tour.members[group];
  if (members.length >= shares.length) return -Infinity;
  let gain = graph.bonus[node];
  let rank = members.length;
  for (; rank > 0 && members[rank - 1] < score; rank--) {
    gain += members[rank - 1] * (shares[rank] - shares[rank - 1]);
  }
  return gain + score * shares[rank];
}

/** Makes the tour visit the given nodes in order. It skips any that is late, a repeat, or over its group's cap. */
export function follow(graph: Graph, tour: Tour, wanted: readonly number[]): void {
  const { size, start, end, travel, cost, earliest, latest, duration, place, group } = graph;
  const { next, leave, deadline, waitFrom, visited, members } = tour;
  for (const node of tour.nodes) {
    visited[place[node]] = 0;
    if (group[node] >= 0) members[group[node]].length = 0;
  }
  const nodes: number[] = [];
  let last = start;
  let value = 0;
  let travelled = 0;
  leave[start] = earliest[start];
  for (const node of wanted) {
    const leg = last * size + node;
    const reached = leave[last] + travel[leg];
    if (reached > latest[node] || visited[place[node]]) continue;
    const gain = gainOf(graph, tour, node);
    if (gain === -Infinity) continue;
    if (group[node] >= 0) addInOrder(members[group[node]], graph.score[node]);
    const begins = Math.max(reached, earliest[node]);
    visited[place[node]] = 1;
    waitFrom[node] = begins - reached;
    leave[node] = begins + duration[node];
    value += gain - cost[leg];
    travelled += travel[leg];
    next[last] = node;
    nodes.push(node);
    last = node;
  }
  next[last] = end;
  leave[end] = leave[last] + travel[last * size + end];
  deadline[end] = latest[end];
  let after = end;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    deadline[node] = Math.min(latest[node], deadline[after] - travel[node * size + after] - duration[node]);
    waitFrom[node] += waitFrom[after];
    after = node;
  }
  tour.nodes = nodes;
  tour.travel = travelled + travel[last * size + end];
  tour.value = value - cost[last * size + end] - graph.waitCost * waitFrom[after];
}

function addInOrder(scores: number[], score: number): void {
  let rank = scores.length;
  for (; rank > 0 && scores[rank - 1] < score; rank--) scores[rank] = scores[rank - 1];
  scores[rank] = score;
}
