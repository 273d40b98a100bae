/** The stops that the traveller chose, in `stops` and `include`, and why any of them can't be had. */
import { kindInfo } from "../../domain/kinds.ts";
import { MINUTE_MS } from "../../domain/time-zone.ts";
import { placeNumber } from "../dataset/city.ts";
import { QueryError } from "../errors.ts";
import { placeName } from "../pipeline/place-summary.ts";
import { isKnownPlace, visibilityOf } from "../pipeline/visibility.ts";
import { candidateAt } from "./candidates.ts";
import { ITINERARY_LIMITS, type StopQuery } from "./query.ts";
import { type Stop, timetableOf } from "./timetable.ts";
import { inKm, legBetween, type Trip, type TripDay, timeOf } from "./trip.ts";
import { availabilityOf, type Candidate } from "./visits.ts";

export interface ChosenStop {
  placeId: string;
  name: string | null;
  /** The day in whose own lists it stands. */
  listedOn?: number;
  /** It stands in a list of `stops`, whose order may count. */
  isOrdered: boolean;
  /** Or else why no plan can have it. */
  candidate: Candidate | string;
}

/** Without the stops that no plan can have. */
export const candidatesIn = (chosen: ChosenStop[]): Candidate[] =>
  chosen.flatMap(({ candidate }) => (typeof candidate === "string" ? [] : candidate));

export function chosenStopsOf(trip: Trip): ChosenStop[] {
  const { model, query, context, days } = trip;
  const lists = [
    ...query.days.map((own, listedOn) => ({ ...own, listedOn })),
    { ...query, listedOn: undefined },
  ];
  const entries = [
    ...lists.flatMap(({ stops = [], listedOn }) =>
      stops.map((stop) => ({ stop, listedOn, isOrdered: true })),
    ),
    ...lists.flatMap(({ include = [], listedOn }) =>
      include.map((placeId) => ({ stop: { placeId }, listedOn, isOrdered: false })),
    ),
  ];
  if (entries.length > ITINERARY_LIMITS.chosen)
    throw new QueryError(
      "stops",
      `stops: a trip takes at most ${ITINERARY_LIMITS.chosen} chosen places in all.`,
    );

  const isVisible = visibilityOf(model.places, context, query.profile);
  const named = new Set<string | number>();
  return entries.flatMap(({ stop, ...entry }): ChosenStop[] => {
    const { placeId } = stop;
    // A place may stand twice in `stops`, as a hotel does for a rest, but `include` only asks that it is there.
    const place = placeNumber(model.places, placeId);
    const key = place < 0 ? placeId : place;
    if (named.has(key) && !entry.isOrdered) return [];
    named.add(key);
    const refused = (candidate: string) => [{ ...entry, placeId, name: null, candidate }];
    if (!isKnownPlace(model.places, placeId, context, query.profile)) return refused("No place has this id.");
    if (!isVisible(place)) return refused("It has closed, or is not open to the public.");
    const field = entry.listedOn === undefined ? "stops" : days[entry.listedOn].field("stops");
    const candidate = candidateFor(trip, place, stop, entry.listedOn, field);
    return [{ ...entry, placeId, name: placeName(model.places, place, query), candidate }];
  });
}

function candidateFor(
  trip: Trip,
  place: number,
  stop: StopQuery,
  listedOn: number | undefined,
  field: string,
) {
  const { at, minutes, meal } = stop;
  const candidate = candidateAt(trip, place);
  if (Number.isNaN(candidate.lat)) return "It has no position.";
  const choice = { day: listedOn, minutes: minutes ?? undefined, meal };
  if (at === undefined || at === null) return { ...candidate, choice };
  for (const day of listedOn === undefined ? trip.days : [trip.days[listedOn]]) {
    const booking = Math.floor((timeOf(field, at, day.zone) - day.timeAt(0)) / MINUTE_MS);
    if (booking >= 0 && booking < day.minutes)
      return { ...candidate, choice: { ...choice, day: day.index, booking } };
  }
  return "Its booking is outside the hours being planned. Check the date, or start earlier or end later.";
}

function fitsAmongChosen(trip: Trip, candidate: Candidate, day: TripDay, plan: Stop[][]): boolean {
  const stops = plan[day.index].filter((stop) => stop.candidate.choice);
  return Array.from({ length: stops.length + 1 }, (_, at) =>
    stops.toSpliced(at, 0, { candidate, meal: null }),
  ).some((longer) => timetableOf(trip, day, longer));
}

/** Whether a place would get into the plan if the traveller chose it too. */
export function couldBeChosen(trip: Trip, place: number, plan: Stop[][]): boolean {
  const candidate = { ...candidateAt(trip, place), choice: {} };
  return trip.days.some(
    (day) => obstacleOn(trip, candidate, day) === undefined && fitsAmongChosen(trip, candidate, day, plan),
  );
}

/** Why a chosen stop is not in a plan, and what would let it in. `plan` has each day's stops. */
export function reasonFor(trip: Trip, candidate: Candidate, plan: Stop[][]): string {
  const days = trip.days.filter(({ index }) => index === (candidate.choice?.day ?? index));
  const obstacles = days.map((day) => obstacleOn(trip, candidate, day));
  const possible = days.filter((_, index) => obstacles[index] === undefined);
  if (possible.length === 0) return obstacles[0] as string;

  const fitsOn = (day: TripDay) => fitsAmongChosen(trip, candidate, day, plan);
  if (trip.query.keepOrder && possible.some(fitsOn))
    return "It doesn't fit at this point in the day. Move it to another.";
  const tooFar = possible.find((day) => fitsOn({ ...day, maxWalkMeters: Infinity }) && !fitsOn(day));
  if (tooFar) {
    const ride = trip.travel === "walk" ? ", or take public transport" : "";
    return `It would take the day past ${inKm(tooFar.maxWalkMeters)} on foot. Allow more walking${ride}.`;
  }
  if (candidate.choice?.booking !== undefined)
    return "Its booking clashes with another. Move one of them, or shorten the first.";
  return "It doesn't fit in with the other places that were asked for. Drop or shorten one, or allow more time.";
}

/** What keeps a stop out of a day even if it is the only one. */
function obstacleOn(trip: Trip, candidate: Candidate, day: TripDay): string | undefined {
  const { minutes, open, notClosed, certain } = availabilityOf(trip, candidate, day);
  const first = legBetween(trip, day.start, candidate).minutes;
  const last = day.minutes - (day.end ? legBetween(trip, candidate, day.end).minutes : 0);
  const booking = candidate.choice?.booking;
  if (booking !== undefined) {
    if (booking < first)
      return `The way there takes about ${first} minutes, too long for its booking. Start earlier.`;
    return booking + minutes > last
      ? `Its booking, of ${minutes} minutes, runs past the end of the day. End later, or shorten it.`
      : undefined;
  }
  const isAssumed = certain.length === 0 && notClosed.length > 0;
  const closed = isAssumed
    ? `Its hours are unknown, and ${kindInfo(candidate.kind).plural} are usually closed`
    : "It is closed";
  const remedy = isAssumed
    ? "If you know that it is open, give it a time."
    : "Try other hours, or another day.";
  if (open.length === 0) return `${closed} at these times. ${remedy}`;
  if (first + minutes > last)
    return `There is no time for it: the way takes ${first + day.minutes - last} minutes, and a visit ${minutes}. Allow more time.`;
  if (!open.some(([opens, closes]) => Math.max(opens, first) + minutes <= Math.min(closes, last)))
    return `${closed} for part of any ${minutes}-minute visit that there is time for. ${remedy}`;
}
