/** `plan_day` and `plan_trip`. They take a date and clock times, where their routes take full times. */
import * as z from "zod";
import { DAY_MS } from "../../domain/time-zone.ts";
import { MEAL_NAMES } from "../../engine/itinerary/meals.ts";
import { ITINERARY_LIMITS } from "../../engine/itinerary/query.ts";
import { Problem } from "../../ports/problem.ts";
import { boundedList } from "../routes/fields.ts";
import { itineraryRequest } from "../routes/itinerary-fields.ts";
import { q } from "../routes/wish-fields.ts";
import { compactPlace, localTime, noteUnknown, weekdayOf, wishOf } from "./compact.ts";
import { bestKnown } from "./describe-city.ts";
import { language, type Position, place, places, position, travellerFields, where } from "./fields.ts";
import { type PlaceFinder, placeFinder } from "./place-names.ts";
import { type AnswerOf, callRoute, type ToolCall, tool } from "./tool.ts";

const USUAL_DAY = { from: "09:30", until: "22:00" };

const { meals, pace, travel, maxWalkMeters, keepOrder, fill } = itineraryRequest.shape;

const clockTime = z
  .string()
  .regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, "must be a 24-hour time such as 19:30");

/** Spells "9:00" and "24:00" as the routes do, which also makes times comparable as text. */
const padded = (clock: string): string => clock.padStart(5, "0").replace(/^24/, "00");

const stop = z.strictObject({
  place: place.describe("Its name or id."),
  at: clockTime.optional().describe('A booking, as "19:30".'),
  minutes: z.int().min(1).max(ITINERARY_LIMITS.visitMinutes).optional().describe("How long to stay."),
  meal: z.enum(MEAL_NAMES).optional(),
});

const day = z.strictObject({
  date: z.iso.date("must be a date such as 2027-05-08").describe("YYYY-MM-DD. describe_city gives today's."),
  from: clockTime.optional().describe(`Local time, HH:MM. Default ${USUAL_DAY.from}.`),
  until: clockTime.optional().describe(`Default ${USUAL_DAY.until}. A time before from is after midnight.`),
  start: position.optional(),
  end: position.optional(),
  stops: boundedList(stop, ITINERARY_LIMITS.stops)
    .optional()
    .describe("Places that must be visited this day. The planner adds others around them."),
  meals: meals.describe(
    'Meals are added at local mealtimes. false leaves one out; ["20:30","22:00"] is when it may start.',
  ),
});

const planFields = {
  q: q.describe(
    'A short wish in English, as "relaxed, art and parks, vegan, no bars". It is read by keywords, and sets no dates, hours or start.',
  ),
  start: position
    .optional()
    .describe(
      "Where they set out, such as their hotel: a name, an id or a point. Default: the city's centre.",
    ),
  end: position.optional().describe("Where they must be at the end. Default: the last stop."),
  ...travellerFields,
  pace,
  travel,
  maxWalkMeters,
  keepOrder,
  fill: fill.describe("false adds no places, and only times the given stops."),
  where,
  language,
};

/** One day, as the routes take it. */
async function dayFor(asked: z.input<typeof day>, finder: PlaceFinder, call: ToolCall, path = "") {
  const { date, start, end, stops } = asked;
  const [from, until] = [asked.from ?? USUAL_DAY.from, asked.until ?? USUAL_DAY.until].map(padded);
  if (until <= from && asked.until === undefined)
    throw new Problem(400, `${path}until: is needed for a day that starts as late as ${from}`);
  // Assistants often assume the year in which they were trained.
  const today = localTime(call.model, call.context.now).slice(0, 10);
  if (date < today) call.notes.push(`${date} is in the past. Today is ${weekdayOf(today)} ${today}.`);

  const nextDate = new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10);
  const timeOf = (clock: string) => `${until <= from && clock <= until ? nextDate : date}T${clock}`;
  const chosen = stops?.map(async ({ place, at, ...rest }, i) => ({
    ...rest,
    placeId: await finder.idOf(place, `${path}stops.${i}.place`),
    at: at && timeOf(padded(at)),
  }));
  return {
    stops: chosen && (await Promise.all(chosen)),
    from: `${date}T${from}`,
    until: timeOf(until),
    start: start && (await finder.endpoint(start, `${path}start`)),
    end: end && (await finder.endpoint(end, `${path}end`)),
    meals: asked.meals,
  };
}

async function centreAsStart(call: ToolCall): Promise<Position> {
  const { centre } = await bestKnown(call);
  if (!centre)
    throw new Problem(400, "start: is required, since this city's best-known places have no positions");
  call.notes.push("No start was given, so the plan starts in the city's centre.");
  return centre;
}

type Day = AnswerOf<"planTrip">["days"][number];

const clockOf = (time: string) => time.slice(11, 16);
const legOf = (to: NonNullable<Day["end"]> | Day["stops"][number]) =>
  `${to.travel}, ${Math.round(to.travelMinutes)} min`;
const leftOutOf = ({ leftOut }: Pick<Day, "leftOut">) =>
  leftOut.map(({ placeId, name, reason }) => ({ id: placeId, name, reason }));

const compactDay = ({ start, stops, end, ...rest }: Day, date: string, call: ToolCall) => ({
  date,
  weekday: weekdayOf(date),
  start: { name: start.name, leave: clockOf(start.leave) },
  stops: stops.map((each) => ({
    arrive: clockOf(each.arrive),
    leave: clockOf(each.leave),
    meal: each.meal,
    reachedBy: legOf(each),
    ...compactPlace(each, call),
    hoursAssumed: each.hoursAssumed || null,
  })),
  end: end && { name: end.name, arrive: clockOf(end.arrive), reachedBy: legOf(end) },
  walkMeters: Math.round(rest.walkMeters),
  leftOut: leftOutOf(rest),
  notes: rest.notes,
});

export const planDay = tool({
  name: "plan_day",
  title: "Plan a day",
  description:
    "Plans one day or part of one: chooses and orders sights and meals to suit the traveller, within opening hours, " +
    "with travel times. Only date is required. Pass on `notes`, `leftOut` and `hoursAssumed` (the hours are a guess). " +
    "Nothing is stored or booked: to change a plan, call again with all the same arguments, the places to keep in stops " +
    "and the unwanted ones in exclude. Free time is filled again unless fill is false. For several days use plan_trip, since separate days would repeat places.",
  input: day.extend(planFields),
  example: {
    date: "2027-05-08",
    from: "10:00",
    until: "18:00",
    stops: [{ place: "Old Market Hall", at: "11:00" }],
  },
  async run({ date, from, until, start, end, stops, meals, ...fields }, call) {
    const finder = placeFinder(call);
    const asked = { date, from, until, start: start ?? (await centreAsStart(call)), end, stops, meals };
    const body = {
      ...fields,
      ...(await finder.traveller(fields)),
      ...(await dayFor(asked, finder, call)),
      attributes: [],
    };
    const answer = await callRoute("planItinerary", { body }, call);
    noteUnknown(answer, call);
    return { ...compactDay(answer, date, call), ...wishOf(answer) };
  },
});

export const planTrip = tool({
  name: "plan_trip",
  title: "Plan several days",
  description:
    `Plans a weekend or up to ${ITINERARY_LIMITS.days} days together, each like plan_day's. No place comes twice, ` +
    "and the best sights go on days when they are open. Put must-see places in include, and bookings in a day's stops.",
  input: z.strictObject({
    days: boundedList(day, ITINERARY_LIMITS.days).describe(
      "In order. A day's own start, end and meals win over the trip's.",
    ),
    include: places(ITINERARY_LIMITS.include).describe(
      "Places to visit on whichever day suits, by name or id.",
    ),
    meals: meals.describe("As a day's, for every day."),
    ...planFields,
  }),
  example: {
    days: [{ date: "2027-05-08" }, { date: "2027-05-09", until: "16:00" }],
    interests: { history: 5 },
  },
  async run({ days, include, start, end, ...fields }, call) {
    const finder = placeFinder(call);
    const base = start ?? (days.every((each) => each.start) ? undefined : await centreAsStart(call));
    const body = {
      ...fields,
      ...(await finder.traveller(fields)),
      start: base && (await finder.endpoint(base, "start")),
      end: end && (await finder.endpoint(end, "end")),
      include: include && (await Promise.all(include.map((text, i) => finder.idOf(text, `include.${i}`)))),
      days: await Promise.all(days.map((each, i) => dayFor(each, finder, call, `days.${i}.`))),
      attributes: [],
    };
    const answer = await callRoute("planTrip", { body }, call);
    noteUnknown(answer, call);
    // What holds for every day is said once.
    const common = answer.days[0].notes.filter((note) =>
      answer.days.every(({ notes }) => notes.includes(note)),
    );
    return {
      days: answer.days.map((each, i) =>
        compactDay(
          { ...each, notes: each.notes.filter((note) => !common.includes(note)) },
          days[i].date,
          call,
        ),
      ),
      leftOut: leftOutOf(answer),
      ...wishOf(answer),
      notes: [...answer.notes, ...common],
    };
  },
});
