/** Greedy insertion, which makes a ruined solution whole again. */
import { type Random, randomBelow } from "../random.ts";
import { type Graph, successorsOf } from "./graph.ts";
import { follow, gainOf, keepsOrder, type Orders, release, type Tours } from "./tours.ts";

/** A refill favours or slights each node by up to e to this power. */
const NOISE = 0.3;
const NOISE_DRAWS = 4096;
/** A wait counts as this much less than other delay, since a later insertion can still fill it. */
const WAIT_DISCOUNT = 0.5;

export type Workspace = ReturnType<typeof workspaceFor>;

export const workspaceFor = (graph: Graph, tours: Tours, random: Random) => ({
  graph,
  tours,
  random,
  /** Pairs: a node, then the visited node that it could follow. `count` numbers are in use. */
  insertions: new Int32Array(4 * graph.size),
  count: 0,
  /** Random factors, of which each refill reads a stretch. */
  noise: new Float64Array(NOISE_DRAWS + graph.size).map(() => Math.exp(NOISE * (2 * random() - 1))),
  /** The work done so far. A step is about one insertion weighed. */
  steps: 0,
});

/**
 * Fills the tours that differ from `unchanged`. It inserts nodes until none fits and pays, each time the one with the most
 * gain for the delay that it causes. An insertion never makes room, so the list of those that fit only needs sifting.
 */
export function refill(workspace: Workspace, unchanged: Orders): void {
  const { graph, tours, random } = workspace;
  workspace.count = 0;
  for (let tour = 0; tour < tours.orders.length; tour++)
    if (tours.orders[tour] !== unchanged[tour]) listInsertions(workspace, tour);
  const stretch = randomBelow(random, NOISE_DRAWS);
  for (let best = sift(workspace, stretch); best >= 0; best = sift(workspace, stretch)) {
    const insertions = withRoom(workspace, 2 * graph.size);
    const node = insertions[best];
    const before = insertions[best + 1];
    // What fitted where the node goes may now fit on either side of it.
    let { count } = workspace;
    for (let index = 0, end = count; index < end; index += 2) {
      if (insertions[index + 1] !== before) continue;
      insertions[count++] = insertions[index];
      insertions[count++] = node;
    }
    workspace.count = count;
    const tour = graph.tour[node];
    const order = tours.orders[tour].toSpliced(tours.position[before], 0, node);
    release(graph, tours, tour);
    follow(graph, tours, tour, order);
    workspace.steps += 4 * order.length;
    // Where a detour is less effort than the direct way, a node can be skipped after all, which leaves the list stale.
    if (tours.orders[tour] !== order) break;
  }
}

function withRoom(workspace: Workspace, more: number): Int32Array {
  if (workspace.count + more > workspace.insertions.length) {
    const larger = new Int32Array(2 * (workspace.count + more));
    larger.set(workspace.insertions);
    workspace.insertions = larger;
  }
  return workspace.insertions;
}

function listInsertions(workspace: Workspace, tour: number): void {
  const { graph, tours } = workspace;
  const { width, travel, earliest, latest, duration, place } = graph;
  const { next, leave, deadline, visitor } = tours;
  const { start, end } = graph.tours[tour];
  for (let before = start; before !== end; before = next[before]) {
    const { nodes, travel: travelTo } = successorsOf(graph, before);
    const insertions = withRoom(workspace, 2 * nodes.length);
    const onward = place[next[before]];
    const left = leave[before];
    const due = deadline[next[before]];
    let { count } = workspace;
    let index = 0;
    for (; index < nodes.length; index++) {
      const node = nodes[index];
      const reached = left + travelTo[index];
      if (reached + duration[node] > due) break;
      if (reached > latest[node] || visitor[place[node]] >= 0) continue;
      if (Math.max(reached, earliest[node]) + duration[node] + travel[place[node] * width + onward] > due)
        continue;
      insertions[count++] = node;
      insertions[count++] = before;
    }
    workspace.count = count;
    workspace.steps += index + 8;
  }
}

/** Drops the insertions that no longer fit or pay, and gives the index of the best one; -1 if none pays. */
function sift(workspace: Workspace, stretch: number): number {
  const { graph, tours, insertions, count, noise } = workspace;
  const { width, travel, cost, earliest, latest, duration, place, bonus, waitCost } = graph;
  const { next, leave, deadline, waitFrom, visitor } = tours;
  let best = -1;
  let bestRatio = 0;
  let kept = 0;
  for (let index = 0; index < count; index += 2) {
    const node = insertions[index];
    const here = place[node];
    if (visitor[here] >= 0) continue;
    const before = insertions[index + 1];
    const into = place[before] * width + here;
    const reached = leave[before] + travel[into];
    if (reached > latest[node]) continue;
    const after = next[before];
    const out = here * width + place[after];
    const wait = Math.max(0, earliest[node] - reached);
    const onward = reached + wait + duration[node] + travel[out];
    if (onward > deadline[after]) continue;
    const earned = gainOf(graph, tours, node);
    if (earned === -Infinity) continue;
    const direct = place[before] * width + place[after];
    const delay = onward - leave[before] - travel[direct];
    const detour = cost[into] + cost[out] - cost[direct];
    const gain = earned + bonus[node] - detour - waitCost * (wait - Math.min(delay, waitFrom[after]));
    // It might pay after other insertions, but so seldom that the time is better spent on more rounds.
    if (gain <= 0) continue;
    const ratio = (gain * noise[stretch + node]) / Math.max(0.5, delay - WAIT_DISCOUNT * wait);
    if (ratio > bestRatio) {
      // The rarer rules are checked last, and only for an insertion that would win.
      const { maxEffort, maxStops } = graph.tours[graph.tour[node]];
      const { effort } = graph;
      if (tours.orders[graph.tour[node]].length >= maxStops) continue;
      const exerted = tours.totals[graph.tour[node]].effort + effort[into] + effort[out] - effort[direct];
      if (exerted <= maxEffort && keepsOrder(graph, tours, node, before)) {
        bestRatio = ratio;
        best = kept;
      }
    }
    insertions[kept++] = node;
    insertions[kept++] = before;
  }
  workspace.count = kept;
  workspace.steps += count;
  return best;
}
