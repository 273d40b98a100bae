/** Writes out a plan: each day's stops with their times and legs, what was left out, and the notes. */
import { toZonedTime } from "../../domain/time-zone.ts";
import { openingAt } from "../hours/hours.ts";
import type { Findings, Scores } from "./candidates.ts";
import { type ChosenStop, candidatesIn, reasonFor } from "./chosen.ts";
import { notesOn, notesOnWanted } from "./notes.ts";
import type { ItineraryStop, LeftOut, PlannedDay, PlannedTrip } from "./query.ts";
import type { Timetable } from "./timetable.ts";
import type { Leg } from "./travel.ts";
import type { Trip, TripDay } from "./trip.ts";
import { availabilityOf } from "./visits.ts";

/** With fewer sights than this left over, no change of pace would fill a gap. */
const FEW_SIGHTS = 5;

const wayOf = ({ travel, minutes, meters, path }: Leg) => ({
  travel,
  travelMinutes: minutes,
  travelMeters: meters,
  ...(path && { path }),
});

function describeDay(
  trip: Trip,
  day: TripDay,
  timetable: Timetable,
  scores: Scores,
  leftOut: LeftOut[],
  hasFewSights: boolean,
): PlannedDay {
  const clock = (minute: number) => toZonedTime(day.zone, day.timeAt(minute));
  const stops = timetable.stops.map(({ candidate, meal, arrive, leave, leg }): ItineraryStop => {
    const { place, lat, lon, choice } = candidate;
    const { certain } = availabilityOf(trip, candidate, day);
    return {
      ...scores.describe([place])[0],
      ...openingAt(trip.model, place, day.timeAt(arrive)),
      lat,
      lon,
      arrive: clock(arrive),
      leave: clock(leave),
      at: choice?.booking === undefined ? null : clock(arrive),
      minutes: leave - arrive,
      meal,
      ...wayOf(leg),
      hoursAssumed: !certain.some(([opens, closes]) => opens <= arrive && leave <= closes),
    };
  });
  const { lastLeg, walkMeters } = timetable;
  return {
    timeZone: day.zone,
    travel: trip.travel,
    start: { ...day.start, leave: clock(timetable.leave) },
    stops,
    end: day.end && lastLeg ? { ...day.end, arrive: clock(timetable.finish), ...wayOf(lastLeg) } : null,
    walkMeters,
    leftOut,
    notes: notesOn(trip, day, timetable, stops, hasFewSights),
  };
}

export function describeTrip(
  trip: Trip,
  timetables: Timetable[],
  { chosen, candidates, interests, scores }: Findings & { chosen: ChosenStop[]; scores: Scores },
): PlannedTrip {
  const plan = timetables.map(({ stops }) => stops);
  const visited = plan.flat().map(({ candidate }) => candidate);
  const leftOutOf = (day?: number) =>
    chosen.flatMap(({ placeId, name, listedOn, candidate }): LeftOut[] => {
      if (listedOn !== day) return [];
      if (typeof candidate === "string") return [{ placeId, name, reason: candidate }];
      return visited.includes(candidate) ? [] : [{ placeId, name, reason: reasonFor(trip, candidate, plan) }];
    });

  const reached = new Set([
    ...visited.map(({ place }) => place),
    ...trip.days.flatMap(({ terminals }) => terminals),
  ]);
  const unreached = candidates.filter(({ place }) => !reached.has(place));
  const hasFewSights = unreached.filter(({ role }) => role === "sights").length < FEW_SIGHTS;
  // Where a chosen stop would have met an interest, `leftOut` already says why it can't.
  const tried = [...visited, ...candidatesIn(chosen)];
  const unmet = interests.filter(({ has }) => !tried.some(({ place }) => has(place)));
  return {
    days: trip.days.map((day) =>
      describeDay(trip, day, timetables[day.index], scores, leftOutOf(day.index), hasFewSights),
    ),
    leftOut: leftOutOf(undefined),
    notes: notesOnWanted(trip, plan, unmet, unreached),
    unknownPlaces: scores.unknownPlaces,
  };
}
