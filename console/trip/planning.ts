/**
 * From the address to a request, and from its answer back into the address. Once the planner has chosen the stops, the
 * address names them, and further requests only time them. So a link gives the same trip to anyone, under any model.
 */
import { useRef } from "preact/hooks";
import type { PlannedStop, Question } from "../address.ts";
import type { Point, Trip, TripRequest } from "../api.ts";
import { clockOf, daysAfter, localTime } from "../format.ts";
import { noveltyOf, orNone, profileOf, sharedFiltersOf } from "../request-fields.ts";
import { type Asked, useAnswer, useWhenChanged } from "../requests.ts";
import { type Session, useSession } from "../session.tsx";

export const TRAVEL = { transit: "Walk and ride", walk: "On foot", bike: "By bike", drive: "By car" };
export const PACES = { relaxed: "Relaxed", normal: "Normal", full: "Full" };
export const MAX_DAYS = 14;
const MAX_INCLUDED = 20;
const PAUSE_MS = 250;

const clockOr = (text: string, usual: string) => (/^([01]\d|2[0-3]):[0-5]\d$/.test(text) ? text : usual);
const choiceOr = <Name extends string>(choices: Record<Name, string>, text: string, usual: NoInfer<Name>) =>
  Object.hasOwn(choices, text) ? (text as Name) : usual;

/** What the reader has chosen. Unless they have, it is the next whole day on the city's clocks. */
export function spanOf({ question, timeZone }: Session) {
  const [today, now] = localTime(timeZone).split("T");
  const from = clockOr(question.from, "10:00");
  const isDate = /^\d{4}-\d\d-\d\d$/.test(question.date) && !Number.isNaN(Date.parse(question.date));
  return {
    date: isDate ? question.date : daysAfter(today, now < from ? 0 : 1),
    days: Math.min(Math.max(Number.parseInt(question.days, 10) || 1, 1), MAX_DAYS),
    from,
    until: clockOr(question.until, "21:00"),
    travel: choiceOr(TRAVEL, question.travel, "transit"),
    pace: choiceOr(PACES, question.pace, "normal"),
  };
}

function requestFor(session: Session, start: Point): TripRequest {
  const { question } = session;
  const { date, days, from, until, travel, pace } = spanOf(session);
  const plan = question.plan.filter(({ day }) => day < days);
  const unplaced = question.added.filter((id) => !plan.some(({ placeId }) => placeId === id));
  // A day may run past midnight.
  const timeOn = (day: number, clock: string, isNext: boolean) =>
    `${daysAfter(date, day + Number(isNext))}T${clock}`;
  const stopOf = ({ day, placeId, minutes, meal, at }: PlannedStop) => ({
    placeId,
    minutes,
    meal,
    at: at && timeOn(day, at, until <= from && at < from),
  });
  const profile = profileOf(session);
  const filters = sharedFiltersOf(session);
  const isTimed = question.plan.length > 0 || question.edited !== "";
  return {
    start,
    end: question.end ? start : undefined,
    days: Array.from({ length: days }, (_, day) => ({
      from: timeOn(day, from, false),
      until: timeOn(day, until, until <= from),
      stops: orNone(plan.filter((stop) => stop.day === day).map(stopOf)),
    })),
    ...(isTimed && { keepOrder: true, fill: question.fill !== "" }),
    include: orNone(unplaced.slice(0, MAX_INCLUDED)),
    stops: orNone(unplaced.slice(MAX_INCLUDED).map((placeId) => ({ placeId }))),
    travel,
    pace,
    ...profile,
    novelty: noveltyOf(question),
    ...filters,
    exclude: orNone([...(filters.exclude ?? []), ...question.skipped]),
  };
}

/** The trip's stops. One that was left out keeps its position, so that it can be moved or made room for. */
function planOf({ days }: Trip, before: PlannedStop[]): PlannedStop[] {
  return days.flatMap(({ stops, leftOut }, day) => {
    const planned = stops.map(
      ({ placeId, minutes, meal, at }): PlannedStop => ({
        day,
        placeId,
        minutes,
        meal,
        at: at ? clockOf(at) : undefined,
      }),
    );
    for (const [index, stop] of before.filter((each) => each.day === day).entries()) {
      if (leftOut.some(({ placeId }) => placeId === stop.placeId)) planned.splice(index, 0, stop);
    }
    return planned;
  });
}

export interface Planning extends Omit<Asked<unknown>, "answer"> {
  trip: Trip | undefined;
  /** Gives the trip on show again. */
  request: TripRequest;
}

export function usePlanning(start: Point): Planning {
  const session = useSession();
  const { client, question, ask } = session;
  const request = requestFor(session, start);
  const key = JSON.stringify(request);
  // Writing an answer into the address changes the request, and asking that one would only give the answer again.
  const written = useRef<{ key: string; trip: Trip }>(undefined);
  async function plan() {
    const known = written.current?.key === key ? written.current.trip : undefined;
    written.current = undefined;
    return { key, trip: known ?? (await client.planTrip(request)) };
  }
  const { answer, ...progress } = useAnswer(plan, [key], written.current?.key === key ? 0 : PAUSE_MS);

  useWhenChanged(() => {
    if (answer?.key !== key) return;
    const { date, days } = spanOf(session);
    const later = question.plan.filter(({ day }) => day >= days);
    const stops = planOf(answer.trip, question.plan);
    const kept = later.filter(({ placeId }) => !stops.some((stop) => stop.placeId === placeId));
    const settled: Partial<Question> = { plan: [...stops, ...kept], fill: "", date, start };
    const next = JSON.stringify(requestFor({ ...session, question: { ...question, ...settled } }, start));
    if (next !== key) written.current = { key: next, trip: answer.trip };
    ask(settled);
  }, [answer]);
  return { ...progress, trip: answer?.trip, request };
}

/** Among its day's stops, from 0. */
export const positionOf = (stop: PlannedStop, { question }: Session): number =>
  question.plan.filter(({ day }) => day === stop.day).indexOf(stop);

/** The reader's changes to the plan. The browser's Back undoes each. */
export function editsOf({ question, ask }: Session) {
  const { plan, added, skipped } = question;
  const edit = (changes: Partial<Question>) => ask({ ...changes, edited: "yes" }, "push");
  const without = (id: string) => plan.filter(({ placeId }) => placeId !== id);
  return {
    has: (id: string) => added.includes(id) || plan.some(({ placeId }) => placeId === id),
    add: (id: string) =>
      ask({ added: [...added, id], skipped: skipped.filter((other) => other !== id) }, "push"),
    remove: (id: string) =>
      (plan.some(({ placeId }) => placeId === id) ? edit : ask)({
        plan: without(id),
        added: added.filter((other) => other !== id),
        skipped: [...skipped, id],
      }),
    /** To this position among the day's other stops. There a place to eat may be for another meal, or none. */
    move(stop: PlannedStop, day: number, position: number): void {
      const others = without(stop.placeId);
      const before = others.filter((each) => each.day < day).length;
      const count = others.filter((each) => each.day === day).length;
      edit({
        plan: others.toSpliced(before + Math.min(position, count), 0, { ...stop, day, meal: undefined }),
      });
    },
    fill: () => edit({ fill: "yes" }),
    startAgain: () => ask({ plan: [], skipped: [], edited: "" }, "push"),
  };
}

/** Hues a golden angle apart, which keeps those of any number of days far apart. */
export const colourOf = (day: number): string => `oklch(0.5 0.13 ${(205 + 137.5 * day) % 360})`;
