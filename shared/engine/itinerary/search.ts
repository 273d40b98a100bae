/** Finds each day's stops: first the chosen ones alone, then a rough route among the best places, then the final one. */
import { type ChosenStop, candidatesIn } from "./chosen.ts";
import { bestPlan, type Found, type Option, type SearchSettings } from "./problem.ts";
import { FREE_MEAL_MINUTES, type Stop } from "./timetable.ts";
import { estimatedLeg, type Point } from "./travel.ts";
import type { Trip, TripDay } from "./trip.ts";
import { type Candidate, promiseOf, ROLES, spanOf, visitsOf } from "./visits.ts";

/** The solver's steps for a few chosen stops, times the square of their number. */
const STEPS_PER_PAIR = 500;
/** So many of the first shortlist's best places stay in the second, wherever they are. */
const KEPT_BEST = 20;

const candidatesOf = (stops: Stop[]): Candidate[] => stops.map(({ candidate }) => candidate);

const optionsOn = (trip: Trip, day: TripDay, candidates: Candidate[], isCrawl = false): Option[] =>
  candidates.flatMap((candidate) =>
    visitsOf(trip, candidate, day, isCrawl).map((visit) => ({ candidate, day: day.index, visit })),
  );

interface Arrangement extends Found, Pick<SearchSettings, "sequences" | "isTight"> {}

/** As many of the chosen stops as fit, in the order given unless another is clearly better. */
export function arrange(trip: Trip, chosen: ChosenStop[]): Arrangement {
  const { days, query, parameters } = trip;
  const all = candidatesIn(chosen);
  const options = days.flatMap((day) => optionsOn(trip, day, all));
  const listedOn = (day?: number) =>
    candidatesIn(chosen.filter((stop) => stop.isOrdered && stop.listedOn === day));
  const initial = days.map(({ index }) => listedOn(index));
  const given = [...initial, listedOn(undefined)];
  const sequences = query.keepOrder ? given : [];
  const steps = Math.min(STEPS_PER_PAIR * (all.length + 2) ** 2, parameters.steps.arrange * days.length);

  function arranged(isTight: boolean): Arrangement {
    const inOrder = bestPlan(trip, options, { steps, initial, sequences: given, isTight });
    if (query.keepOrder || given.every(({ length }) => length < 2)) return { ...inOrder, sequences, isTight };
    const free = bestPlan(trip, options, {
      steps,
      initial: inOrder.plan.map(candidatesOf),
      sequences,
      isTight,
    });
    const gain = free.priority - inOrder.priority || free.value - inOrder.value - parameters.costs.reordering;
    return { ...(gain > 0 ? free : inOrder), sequences, isTight };
  }
  const easy = arranged(false);
  if (easy.plan.flat().length === all.length) return easy;
  const tight = arranged(true);
  return tight.priority > easy.priority ? tight : easy;
}

/** Adds the candidates that make the best trip around the chosen stops. */
export function fill(trip: Trip, arrangement: Arrangement, candidates: Candidate[]): Stop[][] {
  const { days, parameters, pace, model } = trip;
  const chosen = candidatesOf(arrangement.plan.flat());
  const isCrawl = ![...chosen, ...candidates].some(({ role }) => role === "sights");
  const settings = {
    ...arrangement,
    initial: arrangement.plan.map(candidatesOf),
    maxStops: days.map(({ minutes, index }) =>
      Math.max(Math.ceil((pace.stopsPerHour * minutes) / 60 + 0.5), arrangement.plan[index].length),
    ),
  };

  // Of each chain, the whole trip has one branch.
  const branches = new Map<number, Candidate>();
  const chainOf = ({ place }: Candidate) => model.content.chains[place] || -1 - place;
  for (const candidate of chosen) branches.set(chainOf(candidate), candidate);

  /** Of each role, the places that are best for their distance from some points, and can be visited on one of these days. */
  function shortlist(on: TripDay[], points: Point[], stage: "best" | "nearby", scale = 1): Candidate[] {
    const halving = parameters.halvingMinutes[stage === "best" ? "start" : "route"];
    const priorityOf = (candidate: Candidate) => {
      let away = Infinity;
      for (const point of points) away = Math.min(away, estimatedLeg(trip.travel, point, candidate).minutes);
      return candidate.worth / (1 + away / halving);
    };
    return ROLES.flatMap((role) => {
      const ranked = candidates
        .filter((candidate) => candidate.role === role)
        .map((candidate) => ({ candidate, priority: priorityOf(candidate) }))
        .sort((a, b) => b.priority - a.priority);
      const room = scale * parameters.roles[role][stage];
      const taken: Candidate[] = [];
      let promised = 0;
      for (const { candidate } of ranked) {
        if (taken.length >= room) break;
        // A taste for sushi must leave room for a lunch of something else.
        const isPromised = promiseOf(candidate.kind, candidate.wantedAs) > 0;
        if (isPromised && role !== "sights" && promised >= room / 2) continue;
        if ((branches.get(chainOf(candidate)) ?? candidate) !== candidate) continue;
        if (!on.some((day) => visitsOf(trip, candidate, day, isCrawl).length > 0)) continue;
        branches.set(chainOf(candidate), candidate);
        taken.push(candidate);
        promised += Number(isPromised);
      }
      return taken;
    });
  }
  const terminalsOf = ({ start, end }: TripDay): Point[] => [start, end ?? start];

  const best = shortlist(
    days,
    [...days.flatMap(terminalsOf), ...chosen],
    "best",
    1 + parameters.shortlistPerDay * (days.length - 1),
  );
  const first = days.flatMap((day) => optionsOn(trip, day, [...chosen, ...best], isCrawl));
  const sketch = bestPlan(trip, first, { ...settings, steps: parameters.steps.sketch * days.length }).plan;

  const saved = best.filter(({ wantedAs }) => wantedAs === "saved");
  const kept = [...chosen, ...saved, ...candidatesOf(sketch.flat()), ...best.slice(0, KEPT_BEST)];
  const options = days.flatMap((day) => {
    const nearby = shortlist([day], [...terminalsOf(day), ...candidatesOf(sketch[day.index])], "nearby");
    return [
      ...optionsOn(trip, day, [...new Set([...kept, ...nearby])], isCrawl),
      ...freeHoursOn(trip, day, sketch[day.index]),
    ];
  });
  const final = {
    ...settings,
    initial: sketch.map(candidatesOf),
    steps: parameters.steps.final * days.length,
  };
  const { plan } = bestPlan(trip, options, final);
  if (plan.flat().some(({ candidate }) => !candidate.choice)) return plan;
  if (chosen.length > 0) return arrangement.plan;
  // Where no place is worth its way, the traveller would still rather go somewhere.
  return bestPlan(trip, first, { ...settings, steps: parameters.steps.sketch, costShare: 1e-4 }).plan;
}

/** For each meal that a day lacks, or has to go far for, an hour near any of its stops. */
function freeHoursOn({ parameters, travel }: Trip, day: TripDay, stops: Stop[]): Option[] {
  if (day.minutes < parameters.longDayMinutes) return [];
  const isOnTheWay = (stop: Stop, index: number) =>
    [stops[index - 1], stops[index + 1]].some(
      (next) =>
        next && estimatedLeg(travel, stop.candidate, next.candidate).minutes <= parameters.easyLegMinutes,
    );
  const had = stops.filter(isOnTheWay).map(({ meal }) => meal);
  return day.mealtimes
    .filter(({ isDue, meal }) => isDue && meal !== "breakfast" && !had.includes(meal))
    .flatMap((mealtime) =>
      stops.map(({ candidate }) => ({
        candidate,
        day: day.index,
        visit: { windows: [spanOf(mealtime, FREE_MEAL_MINUTES)], meal: mealtime.meal, mealtime },
        isFreeHour: true,
      })),
    );
}
