import { seededRandom } from "../random.ts";
import { refill, ruin, type Workspace, workspaceFor } from "./moves.ts";
import { type Graph, graphOf, type Plan, type Problem } from "./problem.ts";
import { emptyTour, follow, type Tour } from "./tour.ts";

/** Good tours lie in different parts of a city, so many chains start, and each stage drops the weakest. */
const STAGES = 20;
const chainsFor = (steps: number) => Math.ceil(Math.sqrt(steps) / 150);
/** Temperatures, as shares of what a typical stop earns and costs. */
const HOT = 1;
const COLD = 0.1;
/** Among tours of like value the shorter has room for more, so a chain pays this share of the going rate for travel. */
const TRAVEL_PRICE = 0.3;
/** What a round costs apart from its refill: once, and for each node of the tour. */
const ROUND_STEPS = 100;
const NODE_STEPS = 8;

/**
 * The best plan found, or null if the end can't be reached in time even with no stop. The same problem and
 * `steps` give the same plan. A step is about one insertion weighed, so time grows with `steps` alone.
 */
export function solveOrienteering(problem: Problem, steps: number): Plan | null {
  const graph = graphOf(problem);
  const tour = emptyTour(graph);
  follow(graph, tour, []);
  if (tour.leave[graph.end] > problem.until) return null;
  if (graph.start > 0) follow(graph, tour, anneal(workspaceFor(graph, tour, seededRandom(1)), steps));
  useEarliestWindows(graph, tour);
  return {
    visits: tour.nodes.map((node) => ({
      stop: graph.stop[node],
      arrive: tour.leave[node] - graph.duration[node],
      leave: tour.leave[node],
    })),
    finish: tour.leave[graph.end],
    value: plainValue(graph, tour),
  };
}

const plainValue = ({ bonus }: Graph, { nodes, value }: Tour): number =>
  nodes.reduce((rest, node) => rest - bonus[node], value);

/** Ruin and recreate under simulated annealing. It gives the nodes of the best tour that it met. */
function anneal(workspace: Workspace, steps: number): number[] {
  const { graph, tour, random } = workspace;
  let spent = refill(workspace);
  let best = { nodes: tour.nodes, value: tour.value };
  const earned = tour.nodes.reduce((sum, node) => sum + graph.score[node], 0);
  const costs = Math.abs(earned - plainValue(graph, tour));
  const stopWorth = (earned + costs) / tour.nodes.length || Math.max(...graph.score);
  const price = (TRAVEL_PRICE * earned) / (graph.latest[graph.end] - graph.earliest[graph.start] || 1);

  const starters = chainsFor(steps);
  let chains = Array.from({ length: starters }, () => ({ nodes: [] as number[], merit: -Infinity, peak: 0 }));
  let allowed = 0;
  for (let stage = 1; stage <= STAGES; stage++) {
    const temperature = stopWorth * HOT * (COLD / HOT) ** (stage / STAGES);
    for (const chain of chains) {
      allowed += steps / STAGES / chains.length;
      chain.peak = -Infinity;
      while (spent < allowed) {
        follow(graph, tour, ruin(workspace, chain.nodes));
        spent += refill(workspace) + ROUND_STEPS + NODE_STEPS * tour.nodes.length;
        if (tour.value > best.value) best = { nodes: tour.nodes, value: tour.value };
        chain.peak = Math.max(chain.peak, tour.value);
        const merit = tour.value - price * tour.travel;
        if (merit < chain.merit + temperature * Math.log(random())) continue;
        chain.nodes = tour.nodes;
        chain.merit = merit;
      }
    }
    chains = chains.sort((a, b) => b.peak - a.peak).slice(0, Math.ceil(starters ** (1 - stage / STAGES)));
  }
  return best.nodes;
}

/** The search may leave a stop in a later window than it needs. */
function useEarliestWindows(graph: Graph, tour: Tour): void {
  const { size, stop, travel, earliest, latest } = graph;
  for (let index = 0; index < tour.nodes.length; index++) {
    let chosen = tour.nodes[index];
    const before = tour.nodes[index - 1] ?? graph.start;
    const reached = tour.leave[before] + travel[before * size + chosen];
    for (let node = 0; node < graph.start; node++) {
      if (stop[node] === stop[chosen] && reached <= latest[node] && earliest[node] < earliest[chosen])
        chosen = node;
    }
    follow(graph, tour, tour.nodes.with(index, chosen));
  }
}
