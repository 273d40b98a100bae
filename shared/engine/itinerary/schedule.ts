/** States what makes a good day as an orienteering problem, and solves it. */
import { type Kind, kindInfo } from "../../domain/kinds.ts";
import type { Problem, Stop } from "../../math/orienteering/problem.ts";
import { solveOrienteering } from "../../math/orienteering/solve.ts";
import { strengthAt } from "../auto/candidates/links.ts";
import type { Model } from "../model/model.ts";
import type { Candidate } from "./candidates.ts";
import type { Day } from "./day.ts";
import type { PlannerParameters } from "./parameters.ts";
import { type Point, type Travel, travelMinutes } from "./travel.ts";
import { isForFood, type Visit } from "./visits.ts";

export interface Outing {
  day: Day;
  travel: Travel;
  start: Point;
  end?: Point;
  parameters: PlannerParameters;
}

/** One stop of the solver's. */
export interface Choice {
  candidate: Candidate;
  visit: Visit;
  isRequired: boolean;
  /** Its place among the outing's points. */
  point: number;
}

/** Times are in minutes after the day's start. */
export interface Schedule {
  /** When to set out. */
  leave: number;
  stops: (Choice & { arrive: number; leave: number })[];
  /** The meals that have time left for them, and no place. */
  freeTimes: Schedule["stops"];
  finish: number;
}

/** The share of its preference that even the shortest visit is worth. */
const LEAST_SHARE = 0.01;
const MOST_OF_A_KIND = 16;

export const pointOf = ({ places }: Model, place: number): Point => ({
  lat: places.lat[place],
  lon: places.lon[place],
});

function scoreOf(
  { candidate: { preference, availability, isFreeTime }, visit }: Choice,
  parameters: PlannerParameters,
): number {
  if (isFreeTime) return parameters.scores.freeTime;
  // A meal is no better for being long.
  if (visit.slot !== null) return visit.fit * (preference + (visit.isDue ? parameters.scores.dueMeal : 0));
  const hours = availability.minutes / 60;
  const worth =
    preference * hours ** parameters.lengthPower - parameters.costs.shortStop * Math.max(0, 1 - hours);
  return visit.fit < 0 ? visit.fit : Math.max(LEAST_SHARE * preference, worth);
}

/** Nobody walks straight in and out, so a leg has a few minutes to spare, and ends on a round time. */
const withSpare = (minutes: number): number => 5 * Math.ceil((minutes + 1) / 5);

/** From 0 to 1, by place: how often people go on there from this one, on the same outing. */
function usualNextOf(model: Model, place: number): Map<number, number> {
  const links = model.auto.signals.links.transitions;
  const [first, end] = [links.offsets[place], links.offsets[place + 1]];
  const shares = new Map<number, number>();
  for (let link = first; link < end; link++)
    shares.set(links.columns[link], strengthAt(links, place, link) / strengthAt(links, place, first));
  return shares;
}

/** Shops are much alike to someone who didn't come to shop. */
function familyOf(kind: Kind | null): string {
  const { group } = kindInfo(kind);
  return (group === "shopping" && kind !== "market") || group === "nightlife" || group === "shows"
    ? group
    : String(kind);
}

/** With few kinds to choose from, a repeat must still beat an empty afternoon. */
function sharesOf({ candidate, visit }: Choice, parameters: PlannerParameters, families: number): number[] {
  if (visit.group) return [1];
  const { kind } = candidate.availability;
  if (
    !candidate.isAskedFor &&
    kindInfo(kind).visitMinutes >= parameters.onceADayMinutes &&
    candidate.role === "sights"
  )
    return [1];
  const share =
    parameters.repeatShare[kind === null ? "unknownKind" : candidate.isAskedFor ? "askedFor" : "usual"];
  return Array.from({ length: MOST_OF_A_KIND }, (_, repeats) => Math.max(share, 1 - families / 7) ** repeats);
}

function stopsOf(
  choices: Choice[],
  parameters: PlannerParameters,
  familyCount: number,
): Pick<Problem, "stops" | "groups"> {
  const names: string[] = [];
  const groups: number[][] = [];
  const stops = choices.map((choice): Stop => {
    const { candidate, visit, isRequired, point } = choice;
    const name = visit.group ?? familyOf(candidate.availability.kind);
    if (!names.includes(name)) groups[names.push(name) - 1] = sharesOf(choice, parameters, familyCount);
    return {
      place: point,
      tour: 0,
      score: scoreOf(choice, parameters),
      duration: candidate.availability.minutes,
      windows: visit.windows,
      // A group's cap must not keep out a required stop, though a required restaurant does take a meal's slot.
      group: isRequired && visit.slot === null ? undefined : names.indexOf(name),
      required: isRequired,
    };
  });
  return { stops, groups };
}

const legCost = (minutes: number, parameters: PlannerParameters): number =>
  parameters.costs.travelMinute * minutes +
  parameters.costs.longLeg * Math.max(0, minutes - parameters.easyLegMinutes) ** 2;

/** `costShare` scales every cost. The outing's end must be within reach. */
export function bestSchedule(
  model: Model,
  outing: Outing,
  candidates: Candidate[],
  required: Candidate[],
  steps: number,
  costShare = 1,
): Schedule {
  const { parameters } = outing;
  const all = [...required, ...candidates];
  const choices = all.flatMap((candidate, point) =>
    candidate.visits.map((visit) => ({ candidate, visit, isRequired: point < required.length, point })),
  );
  const points = [...all.map(({ place }) => pointOf(model, place)), outing.start, outing.end ?? outing.start];
  const [start, end] = [all.length, all.length + 1];
  const minutes = points.map((from) => points.map((to) => travelMinutes(outing.travel, from, to)));
  // Spare minutes must not keep out a place that was asked for, or make the end unreachable.
  const isFixed = (point: number) => point < required.length || point === start;
  const travelTime = (from: number, to: number) =>
    to === end || (isFixed(from) && isFixed(to)) ? minutes[from][to] : withSpare(minutes[from][to]);

  const usualNext = all.map(({ place, isFreeTime }) => (isFreeTime ? undefined : usualNextOf(model, place)));
  const families = all.map(({ availability }) => familyOf(availability.kind));
  const isFood = all.map(({ availability }) => isForFood(availability.kind));
  const familyCount = new Set(families.filter((_, point) => !isFood[point])).size;
  const { stops, groups } = stopsOf(choices, parameters, familyCount);

  function transitionCost(here: number, there: number): number {
    if (here >= start || there >= start) return 0;
    const isRepeat = families[here] === families[there] && families[here] !== "null";
    const monotony =
      isFood[here] && isFood[there]
        ? parameters.costs.foodAfterFood
        : isRepeat
          ? parameters.costs.sameKindInARow
          : 0;
    const lesser = Math.max(0, Math.min(1, all[here].preference, all[there].preference));
    const habit = parameters.scores.usualNext * lesser * (usualNext[here]?.get(all[there].place) ?? 0);
    return costShare * (parameters.costs.stop + (familyCount > 1 ? monotony : 0) - habit);
  }

  const problem: Problem = {
    stops,
    groups,
    places: points.length,
    tours: [{ start, end: outing.end && end, from: 0, until: outing.day.minutes }],
    travelTime,
    travelCost: (from, to) => costShare * legCost(minutes[from][to], parameters) + transitionCost(from, to),
    waitCost: costShare * parameters.costs.waitMinute,
  };
  let [at, time] = [start, 0];
  const timed = solveOrienteering(problem, steps).tours[0].map((stop) => {
    const { place, duration, windows } = stops[stop];
    const reached = time + travelTime(at, place);
    const [opens] = windows.find(([, closes]) => reached + duration <= closes) ?? [0];
    [at, time] = [place, Math.max(opens, reached) + duration];
    return { ...choices[stop], arrive: time - duration, leave: time };
  });
  const finish = time + (outing.end ? travelTime(at, end) : 0);
  const visited = timed.filter(({ candidate }) => !candidate.isFreeTime);
  return {
    leave: visited.length > 0 ? Math.max(0, visited[0].arrive - travelTime(start, visited[0].point)) : 0,
    stops: visited,
    freeTimes: timed.filter(({ candidate }) => candidate.isFreeTime),
    finish,
  };
}
