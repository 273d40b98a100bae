import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { parse } from "csv-parse/sync";
import { groupBy } from "../shared/domain/collections.ts";
import { mean } from "../shared/evaluation/statistics.ts";
import type { Problem, Solution } from "../shared/math/orienteering/problem.ts";
import { solveOrienteering } from "../shared/math/orienteering/solve.ts";
import { fromUsersFolder } from "./support/command.ts";

/** For each tour. One setting serves every instance. */
const STEPS = 50_000_000;

const familyOf = (instance: string) => (instance.startsWith("pr") ? "Cordeau" : "Solomon");

/**
 * After two lines of headers, each line is: number, x, y, visit time, score, …, earliest start, latest start.
 * Point 0 is the start and the end. Distances are rounded down to `1 / ticks`, and times are counted in such
 * ticks, so that the sums are exact.
 */
function readInstance(path: string, ticks: number, tours: number): Problem {
  const lines = readFileSync(path, "utf8").trim().split("\n").slice(2);
  const points = lines.map((line) => {
    const [, x, y, visit, score, ...rest] = line.trim().split(/\s+/).map(Number);
    const [earliest, latest] = rest.slice(-2);
    return { x, y, score, duration: visit * ticks, earliest: earliest * ticks, latest: latest * ticks };
  });
  return {
    places: points.length,
    stops: Array.from({ length: tours }, (_, tour) =>
      points.slice(1).map(({ score, duration, earliest, latest }, index) => ({
        place: index + 1,
        tour,
        score,
        duration,
        windows: [[earliest, latest + duration] as const],
      })),
    ).flat(),
    tours: Array(tours).fill({ start: 0, end: 0, from: 0, until: points[0].latest }),
    travelTime: (from, to) =>
      Math.floor(
        ticks * Math.sqrt((points[from].x - points[to].x) ** 2 + (points[from].y - points[to].y) ** 2),
      ),
  };
}

/** Walks the tours again, so that the score printed owes nothing to the solver's own sums. */
function checkedScore({ stops, travelTime, tours }: Problem, solution: Solution): number {
  const scores = new Map<number, number>();
  for (const tour of solution.tours) {
    let time = 0;
    let at = 0;
    for (const { place, duration, windows, score } of tour.map((stop) => stops[stop])) {
      time = Math.max(time + travelTime(at, place), windows[0][0]) + duration;
      if (time > windows[0][1]) throw new Error(`Point ${place} is visited too late.`);
      scores.set(place, score);
      at = place;
    }
    if (time + travelTime(at, 0) > tours[0].until) throw new Error("A tour ends too late.");
  }
  return [...scores.values()].reduce((sum, score) => sum + score, 0);
}

function solveInstance(folder: string, instance: string, tours: number, steps: number) {
  const problem = readInstance(
    join(folder, `${instance}.txt`),
    familyOf(instance) === "Cordeau" ? 100 : 10,
    tours,
  );
  const before = process.cpuUsage();
  const solution = solveOrienteering(problem, steps * tours);
  const { user, system } = process.cpuUsage(before);
  return { score: checkedScore(problem, solution), seconds: (user + system) / 1e6 / tours };
}

function bestKnownIn(folder: string) {
  const rowsOf = (file: string) =>
    parse<Record<string, string>>(readFileSync(join(folder, file)), { columns: true });
  return [
    ...rowsOf("best_known.csv").map((row) => ({
      instance: row.instance,
      tours: 1,
      best: Number(row.best_known),
    })),
    ...rowsOf("cordeau_teams.csv")
      .map((row) => ({ instance: row.instance, tours: Number(row.m), best: Number(row.BKS) }))
      .filter(({ tours }) => tours > 1),
  ];
}

const percent = (share: number) => `${(100 * share).toFixed(2)}%`;

new Command()
  .description(
    "measure the planner's solver against the best known scores of team orienteering with time windows",
  )
  .argument(
    "<folder>",
    "the Solomon and Cordeau instances, with best_known.csv and cordeau_teams.csv",
    fromUsersFolder,
  )
  .option("--steps <n>", "the solver's steps for each tour", Number, STEPS)
  .option("--only <pattern>", "a regular expression for names such as pr05x3, which has 3 tours", "")
  .action((folder: string, { steps, only }: { steps: number; only: string }) => {
    const results = bestKnownIn(folder)
      .filter(({ instance, tours }) => new RegExp(only).test(`${instance}x${tours}`))
      .map(({ instance, tours, best }) => {
        const { score, seconds } = solveInstance(folder, instance, tours, steps);
        const gap = 1 - score / best;
        console.log(
          `${instance}x${tours}\t${score} of ${best}\t${percent(gap)}\t${seconds.toFixed(2)} s a tour`,
        );
        return { set: `${familyOf(instance)}, ${tours > 1 ? "several tours" : "one tour"}`, gap, seconds };
      });
    for (const [set, own] of groupBy(results, ({ set }) => set)) {
      const gap = mean(own.map((result) => result.gap));
      const slowest = Math.max(...own.map((result) => result.seconds));
      console.log(
        `${set}: mean gap ${percent(gap)} on ${own.length} instances, at most ${slowest.toFixed(2)} s of CPU a tour`,
      );
    }
  })
  .parse();
