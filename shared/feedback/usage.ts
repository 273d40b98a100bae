import type { Action, Tally, UsageStore } from "../ports/usage-store.ts";
import { CELL, entryIn } from "./counts.ts";
import { countsBetween } from "./log.ts";
import { addTally, NO_VOTES } from "./verdict.ts";

type Actions = Record<Action, number>;
type Totals = Actions & { answers: number };

const noActions = (): Actions => ({ shown: 0, clicked: 0, saved: 0 });
const noTotals = (): Totals => ({ answers: 0, ...noActions() });

export interface UsageQuery {
  /** Days, both included. */
  from: string;
  until: string;
  /** Count only this scenario, or only this place. */
  scenario?: string;
  placeId?: string;
  /** How many places to list. */
  limit: number;
}

/** Sums the counts four ways. Days and positions are in order, and scenarios and places go by their clicks. */
export async function readUsage(store: UsageStore, query: UsageQuery) {
  const totals = noTotals();
  const days = new Map<string, Totals>();
  const scenarios = new Map<string | null, Totals>();
  const positions = new Map<number, Actions>();
  const places = new Map<string, Actions>();

  for await (const counts of countsBetween(store, query.from, query.until)) {
    for (const { scenario, answers, places: cellsByPlace } of counts.scenarios()) {
      if (query.scenario !== undefined && scenario !== query.scenario) continue;
      const sums = [totals, entryIn(days, counts.day, noTotals), entryIn(scenarios, scenario, noTotals)];
      for (const sum of sums) sum.answers += answers;
      for (const [placeId, cells] of cellsByPlace) {
        if (query.placeId !== undefined && placeId !== query.placeId) continue;
        const place = entryIn(places, placeId, noActions);
        for (let at = 0; at < cells.length; at += CELL) {
          for (const sum of sums) addCell(sum, cells, at);
          addCell(place, cells, at);
          addCell(entryIn(positions, cells[at], noActions), cells, at);
        }
      }
    }
  }
  const mostClicked = (a: Actions, b: Actions) =>
    b.clicked - a.clicked || b.saved - a.saved || b.shown - a.shown;
  return {
    totals,
    days: Array.from(days, ([day, sum]) => ({ day, ...sum })),
    scenarios: Array.from(scenarios, ([scenario, sum]) => ({ scenario, ...sum })).sort(mostClicked),
    positions: Array.from(positions, ([position, sum]) => ({ position, ...sum })).sort(
      (a, b) => a.position - b.position,
    ),
    places: Array.from(places, ([placeId, sum]) => ({ placeId, ...sum }))
      .sort((a, b) => mostClicked(a, b) || (a.placeId < b.placeId ? -1 : 1))
      .slice(0, query.limit),
  };
}

function addCell(sum: Actions, cells: readonly number[], at: number): void {
  sum.shown += cells[at + 1];
  sum.clicked += cells[at + 2];
  sum.saved += cells[at + 3];
}

/** Each experiment's wins and losses over these days, by its id. */
export async function readTallies(
  store: UsageStore,
  from: string,
  until: string,
): Promise<Map<string, Tally>> {
  const tallies = new Map<string, Tally>();
  for await (const { experiments } of countsBetween(store, from, until)) {
    for (const [id, tally] of experiments) tallies.set(id, addTally(tallies.get(id) ?? NO_VOTES, tally));
  }
  // Sums of tenths drift. And a vote that was lost to a failure, or has expired, may still have been taken back.
  const tidy = (sum: number) => Math.max(0, Math.round(100 * sum) / 100);
  for (const [id, { wins, losses, squares }] of tallies)
    tallies.set(id, { wins: tidy(wins), losses: tidy(losses), squares: tidy(squares) });
  return tallies;
}
