import type { Problem, Stop } from "./problem.ts";

/** The nodes that can follow a node, by the time that it takes to reach and visit them. */
export interface Successors {
  nodes: Int32Array;
  travel: Float64Array;
}

/**
 * A problem as columns by node. Each window of each stop is a node of its own, so that the search knows only one window a
 * node. After these come each tour's start and end.
 */
export type Graph = ReturnType<typeof graphOf>;

type Node = Omit<Stop, "windows"> & { stop: number; earliest: number; latest: number };

/** Leaves out the windows that no tour can use. */
function visitNodes({ stops, tours, travelTime }: Problem): Node[] {
  const nodes: Node[] = [];
  stops.forEach(({ place, tour, score, duration, windows, group, priority }, stop) => {
    const { start, end, from, until } = tours[tour];
    const reached = from + travelTime(start, place);
    const left = until - travelTime(place, end);
    for (const [opens, closes] of windows) {
      const [earliest, latest] = [Math.max(opens, from), Math.min(closes, left) - duration];
      if (Math.max(earliest, reached) <= latest)
        nodes.push({ place, tour, score, duration, group, priority, stop, earliest, latest });
    }
  });
  return nodes;
}

/** Read at `from * width + to`. */
function matrixOf(width: number, read?: (from: number, to: number) => number): Float64Array {
  const matrix = new Float64Array(width * width);
  for (let from = 0; read && from < width; from++)
    for (let to = 0; to < width; to++) matrix[from * width + to] = read(from, to);
  return matrix;
}

export function graphOf(problem: Problem) {
  const { waitCost = 0, groups = [], sequences = [] } = problem;
  const width = problem.places;
  const visits = visitNodes(problem);
  const terminals = problem.tours.flatMap(({ start, end, from, until }, tour) =>
    [start, end].map(
      (place): Node => ({ place, tour, score: 0, duration: 0, stop: -1, earliest: from, latest: until }),
    ),
  );
  const nodes = [...visits, ...terminals];
  const whole = (read: (node: Node) => number) => new Int32Array(nodes.map(read));
  const real = (read: (node: Node) => number) => new Float64Array(nodes.map(read));

  const tours = problem.tours.map(({ from, until, maxEffort = Infinity, maxStops = Infinity }, tour) => ({
    start: visits.length + 2 * tour,
    end: visits.length + 2 * tour + 1,
    length: until - from,
    maxEffort,
    maxStops,
    nodes: [] as number[],
  }));
  const nodesAt = Array.from({ length: width }, (): number[] => []);
  visits.forEach(({ place, tour }, node) => {
    nodesAt[place].push(node);
    tours[tour].nodes.push(node);
  });
  const sequenceOf = nodesAt.map((): readonly number[] | undefined => undefined);
  for (const sequence of sequences) for (const place of sequence) sequenceOf[place] = sequence;

  const cost = matrixOf(width, problem.travelCost);
  let largestCost = 0;
  for (let leg = 0; leg < cost.length; leg++) largestCost = Math.max(largestCost, Math.abs(cost[leg]));
  const allScores = visits.reduce((sum, node) => sum + Math.abs(node.score), 0);
  const allCosts = nodes.length * largestCost + waitCost * tours.reduce((sum, { length }) => sum + length, 0);
  const largestShare = groups.reduce((most, shares) => Math.max(most, ...shares), 1);
  const bonus = 1 + 4 * (allScores * largestShare + allCosts);

  return {
    /** The number of nodes that are visits, and of all nodes. */
    visits: visits.length,
    size: nodes.length,
    stop: whole((node) => node.stop),
    tour: whole((node) => node.tour),
    place: whole((node) => node.place),
    /** -1 for none. */
    group: whole((node) => node.group ?? -1),
    score: real((node) => node.score),
    /** For each point of priority, more than all else in a solution can be worth. */
    bonus: real((node) => (node.priority ?? 0) * bonus),
    duration: real((node) => node.duration),
    /** The earliest and the latest time at which the visit may start. */
    earliest: real((node) => node.earliest),
    latest: real((node) => node.latest),
    /** Filled in by `successorsOf`. */
    successors: nodes.map((): Successors | undefined => undefined),
    width,
    travel: matrixOf(width, problem.travelTime),
    cost,
    effort: matrixOf(width, problem.effort),
    /** By place. */
    nodesAt,
    sequenceOf,
    tours,
    groups,
    waitCost,
    fairness: problem.fairness ?? 0,
    typicalScore: problem.typicalScore,
  };
}

/** Worked out when first needed, since many nodes are never on a tour. */
export function successorsOf(graph: Graph, from: number): Successors {
  const known = graph.successors[from];
  if (known) return known;
  const { width, travel, place, earliest, latest, duration } = graph;
  const row = place[from] * width;
  const ready = earliest[from] + duration[from];
  const able = graph.tours[graph.tour[from]].nodes.filter(
    (to) => ready + travel[row + place[to]] <= latest[to],
  );
  // A typed array sorts far faster than a comparison function does, so each node rides in the low digits of its time.
  const keys = new Float64Array(able.length);
  for (let index = 0; index < able.length; index++) {
    const to = able[index];
    keys[index] = Math.floor(travel[row + place[to]] + duration[to]) * graph.size + to;
  }
  keys.sort();
  const found = { nodes: new Int32Array(able.length), travel: keys };
  for (let index = 0; index < able.length; index++) {
    found.nodes[index] = keys[index] % graph.size;
    found.travel[index] = travel[row + place[found.nodes[index]]];
  }
  graph.successors[from] = found;
  return found;
}
