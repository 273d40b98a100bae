import { type Command, InvalidArgumentError } from "commander";
import type * as z from "zod";
import { SIMILARITY_NAMES } from "../../shared/engine/methods/lists/measures.ts";
import { PREFERENCE_SOURCES, STRATEGY_NAMES } from "../../shared/engine/methods/neighbours/options.ts";
import { METHOD_NAMES, type Recommendation } from "../../shared/engine/pipeline/query.ts";
import { validate } from "../../shared/service/http/validation.ts";
import { numberFromText } from "../../shared/service/routes/fields.ts";
import {
  answerRecommendation,
  type recommendationAnswer,
  recommendationRequest,
} from "../../shared/service/routes/recommendations.ts";
import { choice, commaList } from "../arguments.ts";
import { type AskingOptions, askFiles, askingCommand, noteUnknown, requestFieldsOf } from "../asking.ts";
import { note, printJson, printTable } from "../output.ts";

type Answer = z.output<typeof recommendationAnswer>;

function pointArgument(text: string) {
  const [lat, lon, ...rest] = commaList(text).map(numberFromText);
  if (lon === undefined || rest.length > 0) throw new InvalidArgumentError("It must be LAT,LON.");
  return { lat, lon };
}

/** Steps that changed no score on the page are left out. */
function printSteps(items: (Answer["items"][number] & Pick<Recommendation, "steps">)[]): void {
  const names = Object.keys(items[0]?.steps ?? {}).filter((name) =>
    items.some(({ steps }) => steps?.[name] !== 1),
  );
  const rows = items.map(({ placeId, name, steps = {} }) => {
    const factors = names.map((step) => steps[step]);
    const score = factors.reduce((product, factor) => product * factor, 1);
    return [placeId, name, ...[...factors, score].map((value) => Number(value.toPrecision(3)))];
  });
  if (names.length === 0) note("Only auto has steps to explain, and only where it scores the places.");
  else printTable(["place", "name", names[0], ...names.slice(1).map((name) => `× ${name}`), "= score"], rows);
}

function printAnswer(answer: Answer, hasDistances: boolean): void {
  const { items, nextCursor } = answer;
  noteUnknown(answer);
  const rows = items.map((item) => [
    item.placeId,
    item.name,
    item.categories[0],
    ...(hasDistances ? [item.distanceMeters && Math.round(item.distanceMeters)] : []),
    item.score === null ? "(popular)" : Number(item.score.toPrecision(4)),
    item.because.map(({ text, name, placeId }) => text ?? name ?? placeId).join("\n"),
  ]);
  printTable(["place", "name", "category", ...(hasDistances ? ["metres"] : []), "score", "because of"], rows);
  for (const line of answer.notes ?? []) note(line);
  if (nextCursor) note("There are more: raise --limit, or page with --json and --cursor.");
}

async function recommendFromFiles(
  path: string,
  { at, time, explain, ...options }: AskingOptions & { at?: object },
) {
  const request = validate(recommendationRequest, {
    ...requestFieldsOf(options),
    at: (at ?? time) && { ...at, time },
  });
  const answer = await askFiles(
    path,
    options,
    { ...request, explain: explain === true },
    answerRecommendation,
  );
  if (options.json) printJson(answer);
  else printAnswer(answer, request.near !== undefined);
  if (explain && !options.json) printSteps(answer.items);
  if (answer.items.length === 0 && request.openAt !== undefined && request.unknownHours !== "keep")
    note("No such place is known to be open then. --unknown-hours keep adds those whose hours are unknown.");
}

export function recommendCommand(): Command {
  return askingCommand("recommend")
    .description("give the API's answer from a city's files, with no server")
    .option("--at <lat,lon>", "where the user is", pointArgument)
    .option("--time <time>", "when, as in 2027-05-01T18:30:00+02:00")
    .addOption(choice("--method <name>", "auto unless given", METHOD_NAMES))
    .addOption(choice("--similarity <name>", "for lists; cosine unless given", SIMILARITY_NAMES))
    .addOption(choice("--order <order>", "worst is for lists", ["best", "worst"]))
    .addOption(choice("--strategy <name>", "for neighbours; covisits unless given", STRATEGY_NAMES))
    .option("--level <level>", "for neighbours: 1 to 5, or county, city, state or country", numberFromText)
    .option("--k <n>", "for neighbours: how many; 50 unless given", numberFromText)
    .addOption(choice("--preferences <source>", "for neighbours; visits unless given", PREFERENCE_SOURCES))
    .option("--limit <n>", "how many places, up to 100; 10 unless given", numberFromText)
    .option("--cursor <text>", "the nextCursor of the page before")
    .option("--max-per-category <n>", "demote further places of one category", numberFromText)
    .option("--explain", "for auto: show the factors whose product is each score")
    .action(recommendFromFiles);
}
