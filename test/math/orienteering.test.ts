import fc from "fast-check";
import { expect, test } from "vitest";
import { solveOrienteering } from "../../shared/math/orienteering/solve.ts";

const STEPS = 200_000;
const SHARES = [[1], [1, 0.5], [1, 0.75, 0.25]];
const whole = (min, max) => fc.integer({ min, max });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const sum = (values) => values.reduce((total, value) => total + value, 0);

function problems(places, maxStops, maxTours) {
  const place = whole(0, places - 1);
  const window = fc.tuple(whole(0, 80), whole(0, 100)).map(([opens, length]) => [opens, opens + length]);
  const stop = fc.record({
    place,
    tour: whole(0, 5),
    score: whole(0, 20),
    duration: whole(0, 20),
    windows: fc.array(window, { minLength: 1, maxLength: 3 }),
    group: maybe(whole(0, 2)),
    priority: fc.constantFrom(0, 0, 0, 0, 0, 1, 2),
  });
  const tour = fc.record({
    start: place,
    end: place,
    from: whole(0, 20),
    until: whole(85, 160),
    maxEffort: maybe(whole(25, 60)),
    maxStops: maybe(whole(1, 6)),
  });
  return fc
    .record({
      points: fc.array(fc.tuple(whole(0, 25), whole(0, 25)), { minLength: places, maxLength: places }),
      stops: fc.array(stop, { maxLength: maxStops, size: "max" }),
      tours: fc.array(tour, { minLength: 1, maxLength: maxTours }),
      sequences: fc.uniqueArray(place, { maxLength: 6 }).map((sequence) => [sequence]),
      travelRate: fc.constantFrom(0, 0.125, 0.5),
      waitCost: fc.constantFrom(0, 0.125, 0.5),
      fairness: fc.constantFrom(0, 0.5),
    })
    .map(({ points, travelRate, stops, ...problem }) => {
      // Uphill takes longer than downhill.
      const travelTime = (a, b) =>
        Math.ceil(Math.hypot(points[a][0] - points[b][0], points[a][1] - points[b][1])) +
        Math.max(0, points[b][1] - points[a][1]);
      return {
        ...problem,
        places,
        stops: stops.map(({ group, ...stop }) => {
          const tour = stop.tour % problem.tours.length;
          return { ...stop, tour, group: group === undefined ? group : SHARES.length * tour + group };
        }),
        groups: problem.tours.flatMap(() => SHARES),
        travelTime,
        travelCost: (a, b) => Math.max(travelRate, problem.waitCost) * travelTime(a, b),
        effort: (a, b) => Math.abs(points[a][0] - points[b][0]),
      };
    });
}

/** The value of a tour that visits these stops in order, each as early as it can be; NaN if a rule forbids it. */
function tourValue(problem, order, tour) {
  const { stops, groups, travelTime, travelCost, effort, waitCost } = problem;
  const { start, end, from, until, maxEffort = Infinity, maxStops = Infinity } = problem.tours[tour];
  const chosen = order.map((index) => stops[index]);
  if (chosen.length > maxStops || chosen.some((stop) => stop.tour !== tour)) return NaN;
  let value = sum(chosen.filter(({ group }) => group === undefined).map(({ score }) => score));
  for (const [group, shares] of groups.entries()) {
    const scores = chosen.filter((stop) => stop.group === group).map(({ score }) => score);
    value += sum(scores.sort((a, b) => b - a).map((score, rank) => score * shares[rank]));
  }
  let [time, at, exerted] = [from, start, 0];
  const last = { place: end, duration: 0, windows: [[from, until]] };
  for (const { place, duration, windows } of [...chosen, last]) {
    const reached = time + travelTime(at, place);
    const open = windows.filter(([opens, closes]) => Math.max(opens, reached) + duration <= closes);
    const arrive = Math.min(...open.map(([opens]) => Math.max(opens, reached)));
    value -= travelCost(at, place) + waitCost * (arrive - reached);
    exerted += effort(at, place);
    [time, at] = [arrive + duration, place];
  }
  return time <= until && exerted <= maxEffort ? value : NaN;
}

function solutionValue(problem, orders) {
  const places = orders.flat().map((stop) => problem.stops[stop].place);
  const [sequence] = problem.sequences;
  const isInOrder =
    `${places.filter((place) => sequence.includes(place))}` ===
    `${sequence.filter((place) => places.includes(place))}`;
  if (new Set(places).size < places.length || !isInOrder) return NaN;
  const values = orders.map((order, tour) => tourValue(problem, order, tour));
  const lengths = problem.tours.map(({ from, until }) => until - from);
  const shortfalls = values.map((value, tour) =>
    Math.max(0, (sum(values) * lengths[tour]) / sum(lengths) - value),
  );
  return sum(values) - problem.fairness * sum(shortfalls);
}

/** Each feasible solution once: stops are added to the tours from `first` on. */
function everySolution(problem, orders = problem.tours.map(() => []), first = 0) {
  if (Number.isNaN(solutionValue(problem, orders))) return [];
  const longer = problem.stops.flatMap(({ tour }, stop) =>
    tour < first ? [] : everySolution(problem, orders.with(tour, [...orders[tour], stop]), tour),
  );
  return [orders, ...longer];
}

test("every solution keeps its windows, caps, limits and order, and visits a place once", () => {
  fc.assert(
    fc.property(problems(30, 70, 3), fc.constantFrom(0, 1000, 30_000), (problem, steps) => {
      expect(solutionValue(problem, solveOrienteering(problem, steps).tours)).not.toBeNaN();
    }),
    { seed: 1, numRuns: 200 },
  );
});

// The search is a heuristic, so it may miss an optimum that needs several stops which don't pay one by one.
test("a tiny problem's solution keeps its priorities, is worth what it says, and 99 times in 100 is the best of all", () => {
  const tiny = fc.sample(problems(8, 7, 2), { seed: 1, numRuns: 300 });
  const missed = tiny.filter((problem) => {
    const priorityOf = (orders) => sum(orders.flat().map((stop) => problem.stops[stop].priority));
    const [best] = everySolution(problem).sort(
      (a, b) => priorityOf(b) - priorityOf(a) || solutionValue(problem, b) - solutionValue(problem, a),
    );
    const { tours, value } = solveOrienteering(problem, STEPS);
    expect(priorityOf(tours)).toBe(priorityOf(best));
    expect(value).toBeCloseTo(solutionValue(problem, tours));
    return value < solutionValue(problem, best) - 0.005;
  });
  expect(missed.length).toBeLessThanOrEqual(tiny.length / 100);
});

test("the same problem gives the same solution", () => {
  for (const problem of fc.sample(problems(30, 50, 3), { seed: 1, numRuns: 10 }))
    expect(solveOrienteering(problem, 20_000)).toEqual(solveOrienteering(problem, 20_000));
});

const street = {
  places: 11,
  stops: [7, 2, 9, 4, 1, 8, 3, 6, 5].map((place) => ({
    place,
    tour: 0,
    score: 1,
    duration: 5,
    windows: [[0, 500]],
  })),
  tours: [{ start: 0, end: 10, from: 0, until: 500 }],
  travelTime: (a, b) => Math.abs(a - b),
};
const placesOf = ({ tours }) => tours[0].map((stop) => street.stops[stop].place);

test("stops along a street are visited without doubling back", () => {
  const solution = solveOrienteering({ ...street, travelCost: (a, b) => 0.01 * Math.abs(a - b) }, STEPS);
  expect(placesOf(solution)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test("an initial order stands unless another is better", () => {
  const order = [5, 1, 9, 2, 8, 3, 7, 4, 6];
  expect(placesOf(solveOrienteering({ ...street, initial: [order] }, STEPS))).toEqual(order);
});
