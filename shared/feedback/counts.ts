import type { Counts, Tally } from "../ports/usage-store.ts";
import { addTally, NO_VOTES } from "./verdict.ts";

/** The length of a `Cell`. */
export const CELL = 4;

export function entryIn<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

function addCells(sum: number[], cells: readonly number[]): void {
  for (let from = 0; from < cells.length; from += CELL) {
    let to = 0;
    while (to < sum.length && sum[to] !== cells[from]) to += CELL;
    if (to === sum.length) sum.push(cells[from], 0, 0, 0);
    for (let i = 1; i < CELL; i++) sum[to + i] += cells[from + i];
  }
}

/** Every count keeps its scenario, place and position. */
export function sumOf(all: readonly Counts[]): Counts {
  const scenarios = new Map<string | null, { answers: number; places: Map<string, number[]> }>();
  const experiments = new Map<string, Tally>();
  for (const counts of all) {
    for (const { scenario, answers, places } of counts.scenarios) {
      const sum = entryIn(scenarios, scenario, () => ({ answers: 0, places: new Map() }));
      sum.answers += answers;
      for (const [placeId, cells] of places)
        addCells(
          entryIn(sum.places, placeId, () => []),
          cells,
        );
    }
    for (const [id, tally] of counts.experiments)
      experiments.set(id, addTally(experiments.get(id) ?? NO_VOTES, tally));
  }
  return {
    scenarios: Array.from(scenarios, ([scenario, { answers, places }]) => ({
      scenario,
      answers,
      places: [...places],
    })),
    experiments: [...experiments],
  };
}
