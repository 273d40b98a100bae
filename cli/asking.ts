/** What the commands that answer from a city's files share: who asks, what they filter by, and the model that answers. */

import { Command, InvalidArgumentError } from "commander";
import { DIETS } from "../shared/domain/kinds.ts";
import { modelChecksum, openModel } from "../shared/engine/model-file/file.ts";
import { DEFAULT_METHOD } from "../shared/engine/pipeline/query.ts";
import { isExtract } from "../shared/intake/formats/index.ts";
import { bboxIn } from "../shared/intake/options.ts";
import type { Caller } from "../shared/service/caller.ts";
import { numberFromText } from "../shared/service/routes/fields.ts";
import { type StoredProfiles, userIdsIn } from "../shared/service/routes/party-fields.ts";
import {
  type AnswerSource,
  checkRecommendationRequest,
  type RecommendationRequest,
} from "../shared/service/routes/recommendations.ts";
import {
  commaList,
  type FileOptions,
  fileOptionsOf,
  noCacheOption,
  repeated,
  withFileOptions,
} from "./arguments.ts";
import { builtFiles, profileOf } from "./built-files.ts";
import { withFilterFields, withFilterOptions } from "./filter-options.ts";
import { note } from "./output.ts";
import { type RoutingOptions, routerOf } from "./routing-option.ts";

/** The options that aren't named here have the names of the request's fields. */
export interface AskingOptions extends FileOptions, RoutingOptions, Record<string, unknown> {
  rate?: [string, unknown][];
  interest?: [string, unknown][];
  skipInvalid?: boolean;
  cache: boolean;
  public?: boolean;
  json?: boolean;
}

function rateArgument(text: string, earlier: [string, unknown][] = []): [string, unknown][] {
  // An id may hold "=" too, and a rating never does.
  const split = text.lastIndexOf("=");
  if (split < 1) throw new InvalidArgumentError("It must end in a rating from 1 to 5, as in ID=5.");
  return [...earlier, [text.slice(0, split), numberFromText(text.slice(split + 1))]];
}

/** A user's id, or interests as in "park=5,museum=1". */
function personArgument(text: string, earlier: object[] = []): object[] {
  if (!/=\s*[\d.]+$/.test(text)) return [...earlier, { userId: text }];
  return [
    ...earlier,
    { interests: Object.fromEntries(commaList(text).flatMap((each) => rateArgument(each))) },
  ];
}

export function askingCommand(name: string): Command {
  const whoAsks = "who asks: a user in the files, or the owner of rows that name none";
  return withFileOptions(withFilterOptions(new Command(name)), whoAsks)
    .argument("<city>", "a file of places, or the city's folder")
    .option("--wish <text>", 'ask in words, as in "cheap vegan lunch near the station"')
    .option("--rate <id=n>", "rate a place from 1 to 5; may be repeated", rateArgument)
    .option(
      "--interest <kind=n>",
      "rate a kind, taste or category from 1 to 5; may be repeated",
      rateArgument,
    )
    .option("--person <user|kind=n,…>", "one of 2 to 8 people: a user, or their interests", personArgument)
    .option("--children", "choose places that suit children")
    .option("--wheelchair", "choose places that a wheelchair can enter")
    .option("--diet <diet>", `${DIETS.join(", ")}; may be repeated`, repeated)
    .option("--max-price <n>", "the most to pay for food and drink, from 1 to 4", numberFromText)
    .option("--novelty <n>", "from 0, the plain prediction, to 1; 0.5 unless given", numberFromText)
    .option("--include-seen", "let the profile's own places be recommended")
    .option("--skip-invalid", "answer from the good rows even if some are bad")
    .addOption(noCacheOption())
    .option("--public", "answer as for a public key, under the privacy floor")
    .option("--json", "print the API's JSON");
}

/** The body of a request, not yet checked. */
export function requestFieldsOf(options: AskingOptions): object {
  const {
    columns,
    encoding,
    dateOrder,
    map,
    attributes,
    skipInvalid,
    cache,
    public: _,
    json,
    ...asked
  } = options;
  const { wish, user, rate, interest, person, children, wheelchair, diet, maxPrice, ...fields } = asked;
  const party = { children, wheelchair, diet, maxPrice };
  return {
    ...withFilterFields(fields),
    q: wish,
    userId: user,
    people: person,
    party: Object.values(party).some((value) => value !== undefined) ? party : undefined,
    ratings: rate && Object.fromEntries(rate),
    interests: interest && Object.fromEntries(interest),
  };
}

/** Builds the model that the request needs, and answers as its route does. */
export async function askFiles<Request extends RecommendationRequest, Answer>(
  path: string,
  options: AskingOptions,
  request: Request,
  answer: (source: AnswerSource, request: Request, stored: StoredProfiles, caller: Caller) => Answer,
): Promise<Answer> {
  // The box filters the answer. It also cuts an OpenStreetMap extract, which may be too large to read whole.
  const files = {
    ...fileOptionsOf(options),
    bbox: isExtract(path) ? bboxIn(String(options.bbox)) : undefined,
  };
  const caller = { role: options.public ? "public" : "admin" } as const;
  checkRecommendationRequest(request, caller);
  const built = await builtFiles({
    path,
    options: { ...files, skipInvalid: options.skipInvalid ?? false },
    needsAuto: (request.method ?? DEFAULT_METHOD) === "auto",
    usesCache: options.cache,
  });
  const { modelBytes } = built;
  const served = { id: `files-${modelChecksum(modelBytes).slice(0, 12)}`, model: openModel(modelBytes) };
  const stored = new Map(userIdsIn(request).map((id) => [id, profileOf(built, id)]));
  const source = { ...served, router: routerOf(options) };
  return answer(source, request, stored, caller);
}

interface Unknowns {
  understood?: object;
  ignored?: string[];
  unknownUser: boolean;
  unknownPlaces: string[];
  unknownCategories: string[];
  unknownAttributes?: string[];
  unknownInterests?: string[];
}

export function noteUnknown(answer: Unknowns): void {
  const noteAny = (text: string, names: string[] = []) =>
    names.length > 0 && note(`${text}: ${names.join(", ")}`);
  if (answer.understood) note(`Understood as ${JSON.stringify(answer.understood)}`);
  noteAny("These words had no effect", answer.ignored);
  if (answer.unknownUser) note("The city has no such user, so nothing stored counts in this answer.");
  noteAny("The city has no such places", answer.unknownPlaces);
  noteAny("The city has no such categories", answer.unknownCategories);
  noteAny("No place has these attributes", answer.unknownAttributes);
  noteAny("These interests name no kind or category", answer.unknownInterests);
}
