/** What a plan assumes and what it couldn't do, in a traveller's words. */

import { tasteOfDiet } from "../../domain/kinds.ts";
import { toZonedTime } from "../../domain/time-zone.ts";
import { stringAt } from "../dataset/strings.ts";
import { placeName } from "../pipeline/place-summary.ts";
import { servesDiet, suitsChildren, wheelchairAccess } from "../places/traits.ts";
import { couldBeChosen } from "./chosen.ts";
import type { NamedInterest } from "./preferences.ts";
import type { ItineraryStop } from "./query.ts";
import { type Stop, type Timetable, withSpare } from "./timetable.ts";
import { inKm, type Trip, type TripDay } from "./trip.ts";
import { availabilityOf, type Candidate, hasProgramme, isLook } from "./visits.ts";

/** A gap this long, between stops or before the day's end, is worth explaining. */
const LONG_GAP_MINUTES = 120;
/** A day that walks this share of its limit has no room for another stop. */
const NEAR_LIMIT = 0.8;
/** Of more saved places than this, a note gives only the number. */
const MOST_NAMED = 5;
/** A short day leaves out most of a long list of interests, and only the strongest get a note. */
const MOST_INTERESTS_NOTED = 3;
/** Of an interest's best places, so many are tried as an offer. */
const MOST_OFFERS_TRIED = 12;

const LIST = new Intl.ListFormat("en-GB");
const namesOf = (places: { name: string | null; placeId: string }[]): string =>
  LIST.format(places.map(({ name, placeId }) => name ?? placeId));

function travelNote({ travel, hasRouterFailed }: Trip, { stops, lastLeg }: Timetable): string[] {
  const legs = [...stops.map(({ leg }) => leg), ...(lastLeg ? [lastLeg] : [])];
  const estimated = legs.filter(({ path, meters, travel }) => !path && meters > 0 && travel !== "transit");
  const traffic = travel === "drive" ? ", without traffic" : "";
  const which = legs.some(({ path }) => path) ? "Some travel times" : "Travel times";
  return [
    estimated.length > 0 &&
      `${which} are estimates from distance${traffic}${hasRouterFailed ? ", because the street router gave no answer" : ""}.`,
    legs.some((leg) => leg.travel === "transit") &&
      "Times by public transport are estimates, so check the timetable.",
  ].filter((note) => note !== false);
}

/** Open data seldom says whom a place suits, so the traveller is told where it doesn't. */
function partyNotes({ model, query: { party = {} } }: Trip, stops: Stop[], shown: ItineraryStop[]): string[] {
  const { wheelchair, children, diet = [] } = party;
  const note = (test: (place: number, stop: Stop) => unknown, text: (names: string) => string) => {
    const some = shown.filter((_, index) => test(stops[index].candidate.place, stops[index]));
    if (some.length === 0) return [];
    return [text(some.length > 2 && some.length === shown.length ? "all these stops" : namesOf(some))];
  };
  const hasAccess = (access: string | null) => (place: number) =>
    wheelchair && wheelchairAccess(model, place) === access;
  return [
    ...note(hasAccess("no"), (names) => `There is said to be no wheelchair access at ${names}.`),
    ...note(hasAccess("limited"), (names) => `Wheelchair access is limited at ${names}.`),
    ...note(hasAccess(null), (names) => `Wheelchair access is unknown at ${names}, so check before you go.`),
    ...note(
      (place) => children && suitsChildren(model, place) === false,
      (names) => `Children may not be welcome at ${names}.`,
    ),
    ...note(
      (place, { meal }) => meal && diet.some((each) => !servesDiet(model, place, each)),
      (names) => `Ask about ${LIST.format(diet.map(tasteOfDiet))} at ${names} before you go.`,
    ),
  ];
}

/** `shown` are the timetable's stops as the answer gives them. */
export function notesOn(
  trip: Trip,
  day: TripDay,
  timetable: Timetable,
  shown: ItineraryStop[],
  hasFewSights: boolean,
): string[] {
  const { stops, missedMeals, walkMeters, finish } = timetable;
  const clock = (minute: number) => toZonedTime(day.zone, day.timeAt(minute)).slice(11, 16);
  const notes = travelNote(trip, timetable);

  const assumed = shown.filter(({ hoursAssumed, at }) => hoursAssumed && at === null);
  if (assumed.length > 0) {
    const most = assumed.length === shown.length ? "these stops" : "most of these stops";
    const which = 2 * assumed.length > shown.length ? most : namesOf(assumed);
    notes.push(
      `Opening hours are unknown for ${which}, so the usual ones of each kind of place are assumed.`,
    );
  }
  const shut = shown.filter((_, index) => {
    const { candidate, arrive } = stops[index];
    return !availabilityOf(trip, candidate, day).notClosed.some(
      ([from, until]) => from <= arrive && arrive < until,
    );
  });
  if (shut.length > 0)
    notes.push(`Check your booking at ${namesOf(shut)}: by the hours that we have, it is closed then.`);
  const looks = shown.filter(({ kind, minutes }) => isLook(kind, minutes));
  if (looks.length > 0) notes.push(`The time at ${namesOf(looks)} is to see the building, not a show.`);
  const shows = shown.filter((stop) => hasProgramme(stop.kind) && stop.at === null && !looks.includes(stop));
  if (shows.length > 0) notes.push(`Check what is on at ${namesOf(shows)}.`);

  notes.push(...partyNotes(trip, stops, shown));

  const isFilled = trip.query.fill !== false;
  for (const { mealtime, free } of missedMeals) {
    const { meal, starts } = mealtime;
    const cause = isFilled ? `No place for ${meal} was found on the way` : `No ${meal} is planned`;
    if (free) notes.push(`${cause}, so ${clock(free[0])} to ${clock(free[1])} is left free for it.`);
    else if (finish > starts[1] && meal !== "breakfast")
      notes.push(`There is no time for ${meal}. To make room, drop or shorten a stop.`);
    else if (isFilled) notes.push(`No place for ${meal} was found, so it is yours to choose.`);
  }

  const busy = [
    ...stops.map(({ arrive, leave, leg }) => [arrive - withSpare(trip, leg.minutes), leave]),
    ...missedMeals.flatMap(({ free }) => (free ? [free] : [])),
  ];
  const gaps = [[0, 0], ...busy.sort((a, b) => a[0] - b[0])].flatMap(([, from], index) => {
    const until = busy[index]?.[0] ?? day.minutes - (timetable.lastLeg?.minutes ?? 0);
    const isEveningOver =
      index === busy.length &&
      [...stops, ...missedMeals.map(({ mealtime }) => mealtime)].some(({ meal }) => meal === "dinner");
    return until - from >= LONG_GAP_MINUTES && !isEveningOver ? `${clock(from)} to ${clock(until)}` : [];
  });
  if (isFilled && gaps.length > 0) {
    const isNearLimit = walkMeters >= NEAR_LIMIT * day.maxWalkMeters;
    const remedy = hasFewSights
      ? "We know of little else to see that fits your wishes, so add a stop of your own."
      : isNearLimit
        ? `The day is near its limit of ${inKm(day.maxWalkMeters)} on foot. To see more, allow more walking.`
        : "To fill that time, add a stop of your own, choose a fuller pace, or loosen any filters.";
    notes.push(`Nothing is planned from ${LIST.format(gaps)}. ${remedy}`);
  }
  return notes;
}

/** Notes on the saved places and the `unmet` interests. `unreached` are the candidates that no day visits, the best first. */
export function notesOnWanted(
  trip: Trip,
  plan: Stop[][],
  unmet: NamedInterest[],
  unreached: Candidate[],
): string[] {
  const { places } = trip.model;
  const named = ({ place }: Candidate) => ({
    placeId: stringAt(places.ids, place),
    name: placeName(places, place, trip.query),
  });
  const notes: string[] = [];

  const saved = unreached.filter(({ wantedAs }) => wantedAs === "saved");
  if (saved.length > 0) {
    const which = saved.length > MOST_NAMED ? `${saved.length} others` : namesOf(saved.map(named));
    notes.push(
      `Of your saved places, ${which} didn't fit these hours. Add one as a stop to put it first, or plan another day.`,
    );
  }

  for (const { label, has } of unmet.filter(({ label }) => label).slice(0, MOST_INTERESTS_NOTED)) {
    const offer = unreached
      .filter((candidate) => has(candidate.place) && named(candidate).name)
      .slice(0, MOST_OFFERS_TRIED)
      .find(({ place }) => couldBeChosen(trip, place, plan));
    const remedy = offer
      ? `To have one, add ${named(offer).name} as a stop.`
      : "To have one, try other hours, another day, more walking or fewer limits.";
    notes.push(`This plan has no stop for your interest in ${label}. ${remedy}`);
  }
  return notes;
}
