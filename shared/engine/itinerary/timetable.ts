/**
 * Gives times to a day's stops. They follow from the list alone, not from how it was found, which is why an answer that is
 * sent back gives the same day.
 */
import { overlap, type Window } from "./day.ts";
import { type Meal, type Mealtime, mealtimeNear } from "./meals.ts";
import type { Leg, Point } from "./travel.ts";
import { legBetween, type Trip, type TripDay } from "./trip.ts";
import { availabilityOf, type Candidate, isForFood, spanOf } from "./visits.ts";

export interface Stop {
  candidate: Candidate;
  meal: Meal | null;
}

/** Times are in minutes after the day's start. */
export interface Timetable {
  /** When to set out, and when the day is over. */
  leave: number;
  finish: number;
  stops: (Stop & { arrive: number; leave: number; leg: Leg })[];
  /** To the day's end, if it has one. */
  lastLeg?: Leg;
  walkMeters: number;
  /** The meals that are due and have no stop, with the time left free for each, where there is any. */
  missedMeals: { mealtime: Mealtime; free?: Window }[];
}

export const FREE_MEAL_MINUTES = 60;

/** Nobody walks straight in and out, so a leg has a few minutes to spare, and ends on a round time. */
export const withSpare = ({ pace }: Trip, minutes: number): number =>
  5 * Math.ceil((minutes + pace.spareMinutes) / 5);

/** Something that takes time: a stop, or an hour for a meal. It must lie in a `possible` window, and should in a `preferred` one. */
interface Activity {
  travelMinutes: number;
  minutes: number;
  possible: Window[];
  preferred: Window[];
  /** For a free hour. Its `travelMinutes` are the part of the way to the next stop that is done before it. */
  mealtime?: Mealtime;
}

function windowsOf(trip: Trip, day: TripDay, { candidate, meal }: Stop): Omit<Activity, "travelMinutes"> {
  const { minutes, open, wellTimed } = availabilityOf(trip, candidate, day);
  const booking = candidate.choice?.booking;
  if (booking !== undefined) {
    const booked: Window[] = [[booking, booking + minutes]];
    return { minutes, possible: booked, preferred: booked };
  }
  const spans = day.mealtimes
    .filter((mealtime) => mealtime.meal === meal)
    .map((mealtime) => spanOf(mealtime, minutes));
  return {
    minutes,
    possible: open,
    preferred: meal ? overlap(open, spans) : isForFood(candidate.role) ? open : wellTimed,
  };
}

/** Each activity as early as a preferred window allows, unless the rest then can't be done. Null if they can't anyway. */
function startsOf(activities: Activity[], until: number) {
  const travelTo = (index: number) => {
    const before = activities[index - 1];
    return Math.max(0, activities[index].travelMinutes - (before?.mealtime ? before.travelMinutes : 0));
  };
  const latest: number[] = [];
  let deadline = until;
  for (let index = activities.length - 1; index >= 0; index--) {
    const { possible, minutes } = activities[index];
    const starts = possible.map(([from, closes]) => [from, Math.min(closes, deadline) - minutes]);
    latest[index] = Math.max(...starts.filter(([from, last]) => from <= last).map(([, last]) => last));
    deadline = latest[index] - travelTo(index);
  }
  if (deadline < 0) return null;

  let [time, mistimed, waited] = [0, 0, 0];
  const starts = activities.map(({ possible, preferred, minutes }, index) => {
    const reached = time + travelTo(index);
    const earliestIn = (windows: Window[]) =>
      Math.min(
        ...windows.map(([from, closes]) =>
          Math.max(from, reached) + minutes <= closes ? Math.max(from, reached) : Infinity,
        ),
      );
    const isWellTimed = earliestIn(preferred) <= latest[index];
    const start = earliestIn(isWellTimed ? preferred : possible);
    mistimed += Number(!isWellTimed);
    waited += start - reached;
    time = start + minutes;
    return start;
  });
  return { activities, starts, mistimed, waited, done: time };
}

type Timing = NonNullable<ReturnType<typeof startsOf>>;

/** The same with an hour for a meal, before or after the leg where it puts no stop at a worse time and causes the least waiting. */
function withFreeHour(timing: Timing, mealtime: Mealtime, until: number): Timing | undefined {
  const span = [spanOf(mealtime, FREE_MEAL_MINUTES)];
  const withHourAt = (position: number, travelMinutes: number) => {
    const hour = { travelMinutes, minutes: FREE_MEAL_MINUTES, possible: span, preferred: span, mealtime };
    return startsOf(timing.activities.toSpliced(position, 0, hour), until) ?? [];
  };
  return timing.activities
    .flatMap(({ travelMinutes }, position) =>
      [withHourAt(position, 0), withHourAt(position, travelMinutes)].flat(),
    )
    .concat(withHourAt(timing.activities.length, 0))
    .filter(({ mistimed }) => mistimed <= timing.mistimed)
    .sort((a, b) => a.waited - b.waited)[0];
}

/** Null if the stops can't be visited in this order within their hours, their bookings and the day's limits. */
export function timetableOf(trip: Trip, day: TripDay, stops: Stop[]): Timetable | null {
  const points: Point[] = [day.start, ...stops.map(({ candidate }) => candidate)];
  const legs = stops.map(({ candidate }, index) => legBetween(trip, points[index], candidate));
  const lastLeg = day.end && legBetween(trip, points[stops.length], day.end);
  const walkMeters = legs.reduce((sum, leg) => sum + leg.walkMeters, lastLeg?.walkMeters ?? 0);
  const until = day.minutes - (lastLeg?.minutes ?? 0);
  if (walkMeters > day.maxWalkMeters) return null;

  // Time to spare must not keep out a stop that was asked for, or put one at a bad hour.
  const windows = stops.map((stop) => windowsOf(trip, day, stop));
  const [easy, tight] = [true, false].map((hasSpare) =>
    startsOf(
      legs.map(({ minutes }, index) => ({
        ...windows[index],
        travelMinutes: hasSpare ? withSpare(trip, minutes) : minutes,
      })),
      until,
    ),
  );
  const visits = easy && easy.mistimed <= (tight?.mistimed ?? Infinity) ? easy : tight;
  if (!visits) return null;

  const had = stops.map(
    ({ meal }, index) =>
      meal && mealtimeNear(day.mealtimes, visits.starts[index], (mealtime) => mealtime.meal === meal),
  );
  const missed = day.mealtimes.filter((mealtime) => mealtime.isDue && !had.includes(mealtime));
  let timing = visits;
  for (const mealtime of day.minutes < trip.parameters.longDayMinutes ? [] : missed) {
    // A day that is over before the meal needs no gap for it.
    if (mealtime.meal !== "breakfast" && timing.done > mealtime.starts[0])
      timing = withFreeHour(timing, mealtime, until) ?? timing;
  }
  function spanOfFirst(test: (activity: Activity) => boolean): Window | undefined {
    const index = timing.activities.findIndex(test);
    return index < 0
      ? undefined
      : [timing.starts[index], timing.starts[index] + timing.activities[index].minutes];
  }
  const timed = stops.map((stop, index) => {
    const [arrive, leave] = spanOfFirst((activity) => activity === visits.activities[index]) as Window;
    return { ...stop, arrive, leave, leg: legs[index] };
  });
  return {
    leave: timed.length > 0 ? timed[0].arrive - visits.activities[0].travelMinutes : 0,
    finish: timing.done + (lastLeg?.minutes ?? 0),
    stops: timed,
    lastLeg,
    walkMeters,
    missedMeals: missed.map((mealtime) => ({
      mealtime,
      free: spanOfFirst((activity) => activity.mealtime === mealtime),
    })),
  };
}
