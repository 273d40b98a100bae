import { type Command, Option } from "commander";
import { kindInfo } from "../../shared/domain/kinds.ts";
import { ITINERARY_FORMATS, type ItineraryFormat } from "../../shared/engine/itinerary/formats.ts";
import type { Itinerary } from "../../shared/engine/itinerary/plan.ts";
import { TRAVEL_MODES } from "../../shared/engine/itinerary/travel.ts";
import { validate } from "../../shared/service/http/validation.ts";
import { numberFromText } from "../../shared/service/routes/fields.ts";
import { answerItinerary, itineraryRequest } from "../../shared/service/routes/itineraries.ts";
import { commaList, repeated } from "../arguments.ts";
import { type AskingOptions, askFiles, askingCommand, noteUnknown, requestFieldsOf } from "../asking.ts";
import { note, printJson, printTable, say } from "../output.ts";

function endpointArgument(text: string): object {
  const [lat, lon, ...rest] = commaList(text).map(numberFromText);
  const isPoint = typeof lat === "number" && typeof lon === "number" && rest.length === 0;
  return isPoint ? { lat, lon } : { placeId: text };
}

const timeArgument = (text: string): string => text.trim().replace(" ", "T");

function printItinerary({ start, stops, end, leftOut, notes, timeZone }: Itinerary): void {
  const clock = (time: string) => time.slice(11, 16);
  const way = (leg: { travelMinutes: number; travelMeters: number }) =>
    `${leg.travelMinutes} min, ${(leg.travelMeters / 1_000).toFixed(1)} km`;
  printTable(
    [`${start.leave.slice(0, 10)}, ${timeZone}`, "place", "name", "what", "way there"],
    [
      [clock(start.leave), start.placeId, start.name, "start", ""],
      ...stops.map((stop) => [
        `${clock(stop.arrive)} to ${clock(stop.leave)}`,
        stop.placeId,
        stop.name,
        stop.meal ?? kindInfo(stop.kind).label.toLowerCase(),
        way(stop),
      ]),
      ...(end ? [[clock(end.arrive), end.placeId, end.name, "end", way(end)]] : []),
    ],
  );
  for (const { placeId, name, reason } of leftOut) say(`${name ?? placeId} is left out. ${reason}`);
  for (const text of notes) say(text);
}

async function planFromFiles(
  path: string,
  { format, ...options }: AskingOptions & { format?: ItineraryFormat },
) {
  const request = validate(itineraryRequest, requestFieldsOf(options));
  const answer = await askFiles(path, options, request, answerItinerary);
  if (options.json) return printJson(answer);
  noteUnknown(answer);
  if (format === undefined) return printItinerary(answer);
  for (const { placeId, name, reason } of answer.leftOut) note(`${name ?? placeId} is left out. ${reason}`);
  process.stdout.write(ITINERARY_FORMATS[format].write(answer, Date.now()));
}

export function itineraryCommand(): Command {
  const format = new Option("--format <format>", "print a file for a map, a navigator or a calendar");
  return askingCommand("itinerary")
    .description("plan a day from a city's files, with no server")
    .requiredOption("--start <lat,lon|id>", "where the day starts: a point, or a place", endpointArgument)
    .option("--end <lat,lon|id>", "where it ends; at the last stop unless given", endpointArgument)
    .requiredOption(
      "--from <time>",
      "when it starts, as in 2027-05-01T10:00 for the city's own time",
      timeArgument,
    )
    .requiredOption("--until <time>", "when it ends", timeArgument)
    .addOption(new Option("--travel <way>", "walk unless given").choices(TRAVEL_MODES))
    .option("--include <id>", "visit this place; may be repeated", repeated)
    .addOption(format.choices(Object.keys(ITINERARY_FORMATS)).conflicts("json"))
    .action(planFromFiles);
}
