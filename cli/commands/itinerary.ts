/** `itinerary` and `trip`, which differ only in the number of days. */

import { type Command, InvalidArgumentError, Option } from "commander";
import { kindInfo } from "../../shared/domain/kinds.ts";
import { DAY_MS } from "../../shared/domain/time-zone.ts";
import { ITINERARY_FORMATS, type ItineraryFormat } from "../../shared/engine/itinerary/formats.ts";
import { PACE_NAMES } from "../../shared/engine/itinerary/parameters.ts";
import { type Arrival, ITINERARY_LIMITS, type PlannedDay } from "../../shared/engine/itinerary/query.ts";
import { TRAVEL_MODES, TRAVEL_WORDS } from "../../shared/engine/itinerary/travel.ts";
import { validate } from "../../shared/service/http/validation.ts";
import { numberFromText } from "../../shared/service/routes/fields.ts";
import { answerItinerary, answerTrip } from "../../shared/service/routes/itineraries.ts";
import { itineraryRequest, tripRequest } from "../../shared/service/routes/itinerary-fields.ts";
import { choice, commaList, integerFrom, repeated } from "../arguments.ts";
import { type AskingOptions, askFiles, askingCommand, noteUnknown, requestFieldsOf } from "../asking.ts";
import { note, printJson, printTable, say } from "../output.ts";
import { routingOption } from "../routing-option.ts";

interface PlanOptions extends AskingOptions {
  from: string;
  until: string;
  days?: number;
  format?: ItineraryFormat;
}

function endpointArgument(text: string): object {
  const [lat, lon, ...rest] = commaList(text).map(numberFromText);
  const isPoint = typeof lat === "number" && typeof lon === "number" && rest.length === 0;
  return isPoint ? { lat, lon } : { placeId: text };
}

const timeArgument = (text: string): string => text.trim().replace(" ", "T");

/** An id may hold commas too, so only the known settings are split off. */
function stopArgument(text: string, earlier: object[] = []): object[] {
  const [placeId, ...settings] = text.split(/,\s*(?=(?:at|minutes|meal)=)/);
  const entries = settings
    .map((setting) => setting.split("="))
    .map(([name, value]) => [name, numberFromText(timeArgument(value))]);
  return [...earlier, { placeId, ...Object.fromEntries(entries) }];
}

function mealArgument(text: string, earlier: object = {}): object {
  const [, meal, first, last] = /^(\w+)=(?:no|(\d\d?:\d\d)-(\d\d?:\d\d))$/.exec(text) ?? [];
  if (!meal) throw new InvalidArgumentError("It must be like lunch=no or dinner=20:30-22:00.");
  return { ...earlier, [meal]: first ? [first, last].map((time) => time.padStart(5, "0")) : false };
}

/** The same time on a later date. What is no date is left for the request's own check to refuse. */
function daysLater(time: string, days: number): string {
  const date = days > 0 && new Date(Date.parse(time.slice(0, 10)) + days * DAY_MS).toJSON();
  return date ? date.slice(0, 10) + time.slice(10) : time;
}

function fieldsOf({ format, routingUrl, days, from, until, stop, meal, ...options }: PlanOptions) {
  const isClockTime = /^\d\d:\d\d$/.test(until);
  const end = isClockTime
    ? daysLater(`${from.slice(0, 10)}T${until}`, Number(until <= from.slice(11, 16)))
    : until;
  return { from, until: end, stops: stop, meals: meal, ...requestFieldsOf(options) };
}

type Remarks = Pick<PlannedDay, "leftOut" | "notes">;
const leftOutLines = ({ leftOut }: Remarks) =>
  leftOut.map(({ placeId, name, reason }) => `${name ?? placeId} is left out. ${reason}`);

function printDay({ start, stops, end, timeZone }: PlannedDay): void {
  const clock = (time: string) => time.slice(11, 16);
  const way = (leg: Arrival) =>
    `${leg.travelMinutes} min ${TRAVEL_WORDS[leg.travel]}, ${(leg.travelMeters / 1_000).toFixed(1)} km`;
  printTable(
    [`${start.leave.slice(0, 10)}, ${timeZone}`, "place", "name", "what", "way there"],
    [
      [clock(start.leave), start.placeId, start.name, "start", ""],
      ...stops.map((stop) => [
        `${clock(stop.arrive)} to ${clock(stop.leave)}`,
        stop.placeId,
        stop.name,
        `${stop.meal ?? kindInfo(stop.kind).label.toLowerCase()}${stop.at ? ", booked" : ""}`,
        way(stop),
      ]),
      ...(end ? [[clock(end.arrive), end.placeId, end.name, "end", way(end)]] : []),
    ],
  );
}

function print(
  answer: Awaited<ReturnType<typeof answerItinerary | typeof answerTrip>>,
  { json, format }: PlanOptions,
) {
  if (json) return printJson(answer);
  noteUnknown(answer);
  const parts = "days" in answer ? [...answer.days, answer] : [answer];
  if (format) {
    for (const line of parts.flatMap(leftOutLines)) note(line);
    return void process.stdout.write(ITINERARY_FORMATS[format].write(answer, Date.now()));
  }
  for (const part of parts) {
    if ("stops" in part) printDay(part);
    for (const line of [...leftOutLines(part), ...part.notes]) say(line);
  }
}

function planningCommand(name: string): Command {
  const format = new Option("--format <format>", "print a file for a map, a navigator or a calendar");
  return askingCommand(name)
    .requiredOption("--start <lat,lon|id>", "where a day starts: a point, or a place", endpointArgument)
    .option("--end <lat,lon|id>", "where it ends; at the last stop unless given", endpointArgument)
    .requiredOption(
      "--from <time>",
      "when the first day starts, as in 2027-05-01T10:00 for local time",
      timeArgument,
    )
    .requiredOption("--until <time>", "when it ends, as in 21:00 or 2027-05-01T21:00", timeArgument)
    .addOption(choice("--travel <way>", "transit unless given", TRAVEL_MODES))
    .addOption(choice("--pace <pace>", "normal unless given", PACE_NAMES))
    .option("--max-walk-meters <n>", "the most walking in a day; the pace gives the default", numberFromText)
    .option("--include <id>", "visit this place; may be repeated", repeated)
    .option(
      "--stop <id[,at=TIME][,minutes=N][,meal=MEAL]>",
      "the same, with a booking, a length or a meal",
      stopArgument,
    )
    .option("--keep-order", "keep the stops in the order given")
    .option("--no-fill", "add nothing: only time the stops that are given")
    .option("--meal <meal=when>", "as in lunch=no or dinner=20:30-22:00; may be repeated", mealArgument)
    .addOption(routingOption())
    .addOption(format.choices(Object.keys(ITINERARY_FORMATS)).conflicts("json"));
}

export const itineraryCommand = (): Command =>
  planningCommand("itinerary")
    .description("plan a day from a city's files, with no server")
    .action(async (path: string, options: PlanOptions) => {
      const request = validate(itineraryRequest, fieldsOf(options));
      print(await askFiles(path, options, request, answerItinerary), options);
    });

export const tripCommand = (): Command =>
  planningCommand("trip")
    .description("plan several days, each with the same hours, from a city's files")
    .requiredOption("--days <n>", "how many days", integerFrom(1, ITINERARY_LIMITS.days))
    .action(async (path: string, options: PlanOptions) => {
      const { from, until, ...fields } = fieldsOf(options);
      const days = Array.from({ length: options.days ?? 1 }, (_, day) => ({
        from: daysLater(from, day),
        until: daysLater(until, day),
      }));
      const request = validate(tripRequest, { ...fields, days });
      print(await askFiles(path, options, request, answerTrip), options);
    });
