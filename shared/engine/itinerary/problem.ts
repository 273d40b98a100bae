/** States what makes a good trip as a team orienteering problem, and solves it. */
import { type Kind, kindInfo } from "../../domain/kinds.ts";
import type { Problem, Stop as SolverStop } from "../../math/orienteering/problem.ts";
import { solveOrienteering } from "../../math/orienteering/solve.ts";
import { strengthAt } from "../auto/candidates/links.ts";
import type { Model } from "../model/model.ts";
import { FREE_MEAL_MINUTES, type Stop, withSpare } from "./timetable.ts";
import type { Leg, Point } from "./travel.ts";
import { legBetween, type Trip, type TripDay } from "./trip.ts";
import {
  availabilityOf,
  type Candidate,
  fitOf,
  isForFood,
  isVaried,
  promiseOf,
  type Visit,
} from "./visits.ts";

/** One way to visit a candidate on one day. */
export interface Option {
  candidate: Candidate;
  day: number;
  visit: Visit;
  /** It is no visit, but an hour left for a meal near this place. */
  isFreeHour?: boolean;
}

export interface SearchSettings {
  steps: number;
  /** For each day, stops to start from. */
  initial: Candidate[][];
  /** Lists of stops whose order is fixed. */
  sequences: Candidate[][];
  /** For each day. */
  maxStops?: number[];
  /** Legs between chosen stops have no time to spare, because they would not all fit otherwise. */
  isTight?: boolean;
  /** Scales every cost. */
  costShare?: number;
}

export interface Found {
  /** For each day. */
  plan: Stop[][];
  /** The priorities of the chosen stops that it has, added up. */
  priority: number;
  value: number;
}

/** One booking counts for more than all of a day's other chosen stops. */
const BOOKING_PRIORITY = 100;
const priorityOf = ({ choice }: Candidate): number =>
  choice ? (choice.booking === undefined ? 1 : BOOKING_PRIORITY) : 0;

/** Below anything that the stop could earn at a good time. */
const LAST_RESORT_SCORE = -3;
const MOST_OF_A_KIND = 16;

/** What counts as more of the same. Shops are much alike to someone who didn't come to shop, and so are bars. */
function likenessOf({ kind, wantedAs }: Candidate): string {
  if (wantedAs === "for children") return wantedAs;
  const { group } = kindInfo(kind);
  return (group === "shopping" && kind !== "market") || group === "nightlife" || group === "shows"
    ? group
    : String(kind);
}

/** The one time of a day that best suits a kind of food, so that a taste for sushi doesn't take both lunch and dinner. */
const bestMealtimeFor = ({ mealtimes }: TripDay, kind: Kind | null) =>
  mealtimes
    .filter(({ isDue, meal }) => isDue || !meal)
    .sort((a, b) => fitOf(kind, a) - fitOf(kind, b))
    .at(-1);

function scoreOf(
  { parameters, days }: Trip,
  { candidate, day, visit, isFreeHour }: Option,
  minutes: number,
): number {
  const { kind, role, worth, choice, wantedAs } = candidate;
  const { mealtime, isLastResort } = visit;
  if (isLastResort) return LAST_RESORT_SCORE;
  const due = mealtime?.isDue ? parameters.scores.dueMeal : 0;
  if (isFreeHour) return due - parameters.costs.freeHour;
  const named = parameters.scores.namedKind * promiseOf(kind, wantedAs);
  if (mealtime) {
    // A meal is no better for being long.
    const fit = choice || wantedAs === "saved" ? 1 : fitOf(kind, mealtime);
    const isEncore = named > 0 && mealtime !== bestMealtimeFor(days[day], kind);
    const earned = isEncore ? parameters.repeatShare.afterNamedKind * worth * fit : named + worth * fit;
    return due + earned - (mealtime.meal ? parameters.costs.poorMeal * (1 - fit) : 0);
  }
  // A chosen café earns more in a break, which then needs no other.
  if (choice && isForFood(role)) return 0;
  return named + worth * (minutes / 60) ** parameters.lengthPower;
}

function sharesOf(
  { parameters, query }: Trip,
  { candidate: { kind, role, wantedAs }, visit }: Option,
): number[] {
  const isLong = kindInfo(kind).visitMinutes >= parameters.onceADayMinutes;
  if (
    visit.mealtime ||
    role === "meals" ||
    wantedAs === "contested interest" ||
    wantedAs === "for children" ||
    (isLong && wantedAs !== "filter")
  )
    return [1];
  const { usual, afterNamedKind, varied, withChildren } = parameters.repeatShare;
  const share =
    isVaried(kind) || wantedAs === "filter" ? varied : query.party?.children ? withChildren : usual;
  return Array.from(
    { length: wantedAs === "interest" ? parameters.mostOfANamedKind : MOST_OF_A_KIND },
    (_, repeats) =>
      wantedAs === "interest" && repeats > 0 ? afterNamedKind * share ** (repeats - 1) : share ** repeats,
  );
}

/** From 0 to 1, by place: how often people go on there from this one, on the same outing. */
function usualNextOf(model: Model, place: number): Map<number, number> {
  const links = model.auto.signals.links.transitions;
  const [first, end] = [links.offsets[place], links.offsets[place + 1]];
  const shares = new Map<number, number>();
  for (let link = first; link < end; link++)
    shares.set(links.columns[link], strengthAt(links, place, link) / strengthAt(links, place, first));
  return shares;
}

/** A place of the solver's. Those without a candidate are free hours, and the days' starts and ends. */
interface Site {
  point: Point;
  candidate?: Candidate;
  minutes: number;
  isTerminal?: boolean;
  /** The end of a day that has none. It lies at the start, and takes no time to reach. */
  isOpenEnd?: boolean;
}

/** What it costs to go from one stop straight to another, apart from the travel itself. */
function moveCostOf({ parameters }: Trip, { minutes, meters }: Leg): number {
  const { costs, easyLegMinutes, nextDoorMeters } = parameters;
  const long = Math.min(costs.longLeg * Math.max(0, minutes - easyLegMinutes) ** 2, costs.longestLeg);
  return long + costs.movingOn * Math.min(1, meters / nextDoorMeters);
}

function legsBetween(trip: Trip, sites: Site[], { isTight, costShare = 1 }: SearchSettings) {
  const { costs, scores, nextDoorMeters } = trip.parameters;
  const count = sites.length;
  const [time, cost, walk] = [0, 1, 2].map(() => new Float64Array(count * count));
  const likeness = sites.map(({ candidate }) =>
    candidate && !isVaried(candidate.kind) ? likenessOf(candidate) : null,
  );
  const isFood = sites.map(({ candidate }) => candidate !== undefined && isForFood(candidate.role));
  const isSight = sites.map(({ candidate }) => candidate?.role === "sights");
  const hasSights = isSight.includes(true);
  const isFixed = sites.map(({ candidate, isTerminal }) => isTight && (isTerminal || candidate?.choice));

  function monotonyOf(here: number, there: number, isNextDoor: boolean): number {
    if (!hasSights) return 0;
    if (isFood[here] && isFood[there]) return costs.foodAfterFood;
    return likeness[here] && likeness[here] === likeness[there] && !isNextDoor ? costs.sameKindInARow : 0;
  }

  sites.forEach((from, here) => {
    const usualNext = from.candidate && usualNextOf(trip.model, from.candidate.place);
    for (let there = 0; there < count; there++) {
      const { point, candidate, isTerminal, isOpenEnd, minutes: stay } = sites[there];
      const way = legBetween(trip, from.point, point);
      const leg = here * count + there;
      let sum = costs.travelMinute * way.minutes;
      if (isOpenEnd) {
        cost[leg] = costShare * costs.wayBack * sum;
        continue;
      }
      const isNextDoor = way.meters <= nextDoorMeters;
      if (!from.isTerminal && !isTerminal) sum += moveCostOf(trip, way) + monotonyOf(here, there, isNextDoor);
      if (candidate) sum += costs.stop - (hasSights && !isSight[there] ? 0 : scores.occupiedMinute * stay);
      if (candidate && from.candidate) {
        // Sights that stand together are seen together, whether or not anyone has been seen to.
        const habit = isNextDoor && isSight[here] && isSight[there] ? 1 : usualNext?.get(candidate.place);
        if (habit) sum -= scores.usualNext * habit * Math.min(from.candidate.worth, candidate.worth);
      }
      cost[leg] = costShare * sum;
      time[leg] =
        isTerminal || (isFixed[here] && isFixed[there]) ? way.minutes : withSpare(trip, way.minutes);
      walk[leg] = way.walkMeters;
    }
  });
  const reader = (matrix: Float64Array) => (from: number, to: number) => matrix[from * count + to];
  return { travelTime: reader(time), travelCost: reader(cost), effort: reader(walk) };
}

/** Numbers things from 0, in the order in which they are first met. */
function numbering<Key, Item>() {
  const numbers = new Map<Key, number>();
  const items: Item[] = [];
  function numberOf(key: Key, make: () => Item): number {
    if (!numbers.has(key)) numbers.set(key, items.push(make()) - 1);
    return numbers.get(key) as number;
  }
  return { numbers, items, numberOf };
}

export function bestPlan(trip: Trip, options: Option[], settings: SearchSettings): Found {
  const { days, parameters } = trip;
  const sites = numbering<object, Site>();
  const groups = numbering<unknown, number[]>();
  const stops = options.map((option): SolverStop => {
    const { candidate, day, visit, isFreeHour } = option;
    const minutes = isFreeHour ? FREE_MEAL_MINUTES : availabilityOf(trip, candidate, days[day]).minutes;
    const site = () => ({ point: candidate, candidate: isFreeHour ? undefined : candidate, minutes });
    const group = visit.mealtime ?? `${day} ${likenessOf(candidate)}`;
    const shares = sharesOf(trip, option);
    // A group's cap must not keep out a chosen stop, nor its shares make a saved one less wanted.
    const isExempt =
      visit.isLastResort ||
      candidate.wantedAs === "saved" ||
      (candidate.choice && (shares.length === 1 || visit.meal));
    return {
      place: sites.numberOf(isFreeHour ? option : candidate, site),
      tour: day,
      score: scoreOf(trip, option, minutes),
      duration: minutes,
      windows: visit.windows,
      group: isExempt && !visit.mealtime ? undefined : groups.numberOf(group, () => shares),
      priority: isFreeHour ? 0 : priorityOf(candidate),
    };
  });
  const terminal = (point: Point) => sites.numberOf(point, () => ({ point, minutes: 0, isTerminal: true }));
  const tours = days.map(({ start, end, minutes, maxWalkMeters, index }) => ({
    start: terminal(start),
    end: end
      ? terminal(end)
      : sites.numberOf({}, () => ({ point: start, minutes: 0, isTerminal: true, isOpenEnd: true })),
    from: 0,
    until: minutes,
    maxEffort: maxWalkMeters,
    maxStops: settings.maxStops?.[index],
  }));
  const placesOf = (candidates: Candidate[]) =>
    candidates.flatMap((candidate) => sites.numbers.get(candidate) ?? []);
  const problem: Problem = {
    places: sites.items.length,
    stops,
    tours,
    ...legsBetween(trip, sites.items, settings),
    waitCost: (settings.costShare ?? 1) * parameters.costs.waitMinute,
    groups: groups.items,
    sequences: settings.sequences.map(placesOf),
    typicalScore: (settings.costShare ?? 1) * parameters.scores.typical,
    fairness: parameters.costs.unevenDays,
    initial: settings.initial.map(placesOf),
  };
  const { tours: found, value } = solveOrienteering(problem, settings.steps);
  const plan = found.map((tour) =>
    tour
      .map((stop) => options[stop])
      .flatMap(({ candidate, visit, isFreeHour }) => (isFreeHour ? [] : { candidate, meal: visit.meal })),
  );
  return {
    plan,
    value,
    priority: plan.flat().reduce((sum, { candidate }) => sum + priorityOf(candidate), 0),
  };
}
