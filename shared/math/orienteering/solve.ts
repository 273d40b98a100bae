import { seededRandom } from "../random.ts";
import { type Graph, graphOf } from "./graph.ts";
import type { Problem, Solution } from "./problem.ts";
import { refill, type Workspace, workspaceFor } from "./refill.ts";
import { ruin } from "./ruin.ts";
import { adopt, emptyTours, type Orders, type Tours, totalValue } from "./tours.ts";

/** Good tours lie in different parts of a city, so many chains start, and each stage drops the weakest. */
const STAGES = 20;
const chainsFor = (steps: number, tours: number) => Math.ceil(Math.sqrt(steps) / 150 / tours);
/** Temperatures, as shares of what a typical stop earns and costs. */
const HOT = 1;
const COLD = 0.1;
/** Among tours of like value the shorter has room for more, so a chain pays this share of the going rate for travel. */
const TRAVEL_PRICE = 0.2;
/** What a round costs apart from its refill. */
const ROUND_STEPS = 100;

/**
 * The best solution found by ruin and recreate (Schrimpf et al. 2000) under simulated annealing. The same problem and
 * `steps` give the same solution. A step is about one insertion weighed, so time grows with `steps` alone.
 */
export function solveOrienteering(problem: Problem, steps: number): Solution {
  const graph = graphOf(problem);
  const tours = emptyTours(graph);
  adopt(
    graph,
    tours,
    problem.tours.map((_, tour) => earliestNodes(graph, tour, problem.initial?.[tour] ?? [])),
  );
  if (graph.visits > 0) adopt(graph, tours, anneal(workspaceFor(graph, tours, seededRandom(1)), steps));
  return {
    tours: tours.orders.map((nodes) => nodes.map((node) => graph.stop[node])),
    value: totalValue(graph, tours),
  };
}

/** For each place in turn, the node that can be left soonest: if any choice of nodes is on time, this one is. */
function earliestNodes(graph: Graph, tour: number, places: readonly number[]): number[] {
  const { width, travel, place, earliest, latest, duration } = graph;
  let last = graph.tours[tour].start;
  let time = earliest[last];
  return places.flatMap((next) => {
    const reached = time + travel[place[last] * width + next];
    const leave = (node: number) => Math.max(reached, earliest[node]) + duration[node];
    const onTime = graph.nodesAt[next].filter((node) => graph.tour[node] === tour && reached <= latest[node]);
    if (onTime.length === 0) return [];
    [last] = onTime.sort((a, b) => leave(a) - leave(b));
    time = leave(last);
    return last;
  });
}

function sumOf({ totals }: Tours, field: keyof Tours["totals"][number]): number {
  let sum = 0;
  for (const tour of totals) sum += tour[field];
  return sum;
}

function anneal(workspace: Workspace, steps: number): Orders {
  const { graph, tours, random } = workspace;
  const initial = tours.orders.slice();
  let best = { orders: initial, value: -Infinity };
  function valueNow(): number {
    const value = totalValue(graph, tours) + sumOf(tours, "bonus");
    if (value > best.value) best = { orders: tours.orders.slice(), value };
    return value;
  }
  valueNow();
  refill(workspace, []);
  valueNow();

  const visited = tours.orders.flat();
  const earned = visited.reduce((sum, node) => sum + (graph.typicalScore ?? graph.score[node]), 0);
  const costs = Math.abs(earned - sumOf(tours, "value"));
  const stopWorth =
    graph.typicalScore ?? ((earned + costs) / visited.length || graph.score.reduce((a, b) => Math.max(a, b)));
  const price = (TRAVEL_PRICE * earned) / (graph.tours.reduce((sum, { length }) => sum + length, 0) || 1);

  const starters = chainsFor(steps, initial.length);
  let chains = Array.from({ length: starters }, () => ({ orders: initial, merit: -Infinity, peak: 0 }));
  let allowed = 0;
  for (let stage = 1; stage <= STAGES; stage++) {
    const temperature = stopWorth * HOT * (COLD / HOT) ** (stage / STAGES);
    for (const chain of chains) {
      allowed += steps / STAGES / chains.length;
      chain.peak = -Infinity;
      while (workspace.steps < allowed) {
        adopt(graph, tours, ruin(graph, chain.orders, random));
        refill(workspace, chain.merit === -Infinity ? [] : chain.orders);
        workspace.steps += ROUND_STEPS;
        const value = valueNow();
        chain.peak = Math.max(chain.peak, value);
        const merit = value - price * sumOf(tours, "travel");
        if (merit < chain.merit + temperature * Math.log(random())) continue;
        chain.orders = tours.orders.slice();
        chain.merit = merit;
      }
    }
    chains = chains.sort((a, b) => b.peak - a.peak).slice(0, Math.ceil(starters ** (1 - stage / STAGES)));
  }
  return best.orders;
}
