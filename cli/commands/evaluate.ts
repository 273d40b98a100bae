import { basename, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { QUERY_LIMITS } from "../../shared/domain/limits.ts";
import { SIMILARITY_NAMES } from "../../shared/engine/methods/lists/measures.ts";
import {
  NEIGHBOUR_DEFAULTS,
  PREFERENCE_SOURCES,
  STRATEGY_NAMES,
} from "../../shared/engine/methods/neighbours/options.ts";
import { METHOD_NAMES } from "../../shared/engine/pipeline/query.ts";
import { DEFAULT_FOLDS } from "../../shared/evaluation/lists.ts";
import { DEFAULT_SIZES } from "../../shared/evaluation/neighbours.ts";
import { DIVISORS } from "../../shared/evaluation/survey.ts";
import { DATE_ORDERS } from "../../shared/intake/options.ts";
import { numberFromText } from "../../shared/service/routes/fields.ts";
import { novelty } from "../../shared/service/routes/method-fields.ts";
import { choice, commaList, integerArgument, integerFrom } from "../arguments.ts";
import { checkReportPath, type ProtocolResult, present } from "../evaluate/outputs.ts";
import {
  type CommonOptions,
  runJudged,
  runLists,
  runNeighbours,
  runNext,
  runRanking,
  runSights,
  runSurvey,
} from "../evaluate/protocols.ts";

const MOST_FOLDS = 1_000;

const neighbourCount = integerFrom(1, QUERY_LIMITS.neighbours);

function noveltyArgument(text: string): number {
  const { data } = novelty.safeParse(numberFromText(text));
  if (data === undefined) throw new InvalidArgumentError("It must be from 0 to 1.");
  return data;
}

function someOf(flags: string, names: readonly string[]): Option {
  return new Option(flags, `any of ${names.join(", ")}, with commas between`).argParser((text) => {
    const stray = commaList(text).find((name) => !names.includes(name));
    if (stray !== undefined) throw new InvalidArgumentError(`"${stray}" is not one of ${names.join(", ")}.`);
    return commaList(text);
  });
}

const measuresOption = (): Option =>
  someOf("--similarity <names>", SIMILARITY_NAMES).default(SIMILARITY_NAMES, "all");

const heldOutOptions = (): Option[] => [
  new Option("--test <file>", "test on this file, and not on a part of the city's own"),
  choice("--as <table>", "what the test file holds", PREFERENCE_SOURCES),
  new Option("--users <n>", "test a random sample of this many users").argParser(integerFrom(1)),
];

/** The command as a report quotes it. Files are named without their folders, since reports get passed around. */
function commandLineOf(command: Command): string {
  const settings = command.options.flatMap((option) => {
    const name = option.attributeName();
    const isTyped = command.getOptionValueSource(name) === "cli" && name !== "json" && name !== "report";
    return isTyped || name === "seed" ? [option.long, basename(String(command.getOptionValue(name)))] : [];
  });
  return ["placewise evaluate", command.name(), basename(resolve(command.args[0])), ...settings].join(" ");
}

function protocol<Options extends CommonOptions>(
  name: string,
  description: string,
  run: (cityPath: string, options: Options) => Promise<ProtocolResult | null>,
  options: Option[],
): Command {
  const command = new Command(name).description(description).argument("<city>", "the city's folder");
  for (const option of options) command.addOption(option);
  return command
    .option("--seed <n>", "decides every random choice", integerArgument, 1)
    .option("--encoding <name>", "the files' encoding, if not UTF-8")
    .addOption(choice("--date-order <order>", "how to read dates like 01/02/2024", DATE_ORDERS))
    .option("--json", "print the result as JSON")
    .option("--report <file.html>", "also write one page with figures")
    .action(async (cityPath: string, given: Options) => {
      if (given.report !== undefined) await checkReportPath(given.report);
      const outcome = await run(cityPath, given);
      if (outcome) await present(commandLineOf(command), outcome, given);
    });
}

export function evaluateCommand(): Command {
  const protocols = [
    protocol("ranking", "Recall@20 and NDCG@20 of each method, on held-out places", runRanking, [
      ...heldOutOptions(),
      choice(
        "--split <by>",
        "the last 20% of visits, or 30% of each user's places; time where there are times",
        ["time", "random"],
      ),
      new Option("--novelty <numbers>", "for auto, with commas between; 0 unless given").argParser((text) =>
        commaList(text).map(noveltyArgument),
      ),
      someOf("--method <names>", METHOD_NAMES).default(["auto", "popular"], "auto,popular"),
      choice("--similarity <name>", "for lists", SIMILARITY_NAMES),
      choice("--strategy <name>", "for neighbours", STRATEGY_NAMES),
      new Option("--level <level>", "for neighbours").argParser(numberFromText),
      new Option("--k <n>", "for neighbours").argParser(neighbourCount),
      choice("--preferences <source>", "for neighbours", PREFERENCE_SOURCES),
    ]),
    protocol("next", "how high the place that a user goes to next is ranked, there and then", runNext, [
      new Option("--test <file>", "the later visits: user_id, place_id, time, and perhaps trip and scored"),
      new Option("--history <file>", "visits before those, which only join their users' profiles"),
      new Option("--novelty <n>", "from 0 to 1").argParser(noveltyArgument).default(0),
      new Option("--visits <n>", "score a random sample of this many visits").argParser(integerFrom(1)),
    ]),
    protocol("sights", "how many of a travel guide's sights a newcomer's top 20 holds", runSights, [
      new Option("--test <file>", "the guide: place_id, and perhaps name").makeOptionMandatory(),
    ]),
    protocol("lists", "how high each similarity measure ranks a place hidden from its list", runLists, [
      measuresOption(),
      new Option("--folds <n>", "how often SimRank is rebuilt")
        .argParser(integerFrom(1, MOST_FOLDS))
        .default(DEFAULT_FOLDS),
    ]),
    protocol(
      "neighbours",
      "error and coverage of each neighbour strategy, on held-out places",
      runNeighbours,
      [
        ...heldOutOptions(),
        choice("--preferences <source>", "what to predict", PREFERENCE_SOURCES).default(
          NEIGHBOUR_DEFAULTS.preferences,
        ),
        someOf("--strategy <names>", STRATEGY_NAMES),
        new Option("--k <sizes>", "numbers of neighbours, with commas between")
          .argParser((text) => commaList(text).map(neighbourCount))
          .default(DEFAULT_SIZES, DEFAULT_SIZES.join()),
      ],
    ),
    protocol("survey", "how well each measure predicts people's ratings of a few places", runSurvey, [
      new Option("--test <file>", "the survey: user_id, place_id, rating").makeOptionMandatory(),
      measuresOption(),
      choice("--divisor <form>", "what scores are divided by", Object.keys(DIVISORS)).default("absolute"),
    ]),
    protocol("judged", "what people make of each measure's top 5 for them, in two rounds", runJudged, [
      new Option("--survey <file>", "the survey whose answers are the profiles").makeOptionMandatory(),
      new Option("--questionnaire <file>", "first round: write the questionnaire here").conflicts([
        "test",
        "report",
      ]),
      new Option("--test <file>", "second round: the questionnaire, filled in"),
      measuresOption(),
    ]),
  ];
  const command = new Command("evaluate").description(
    "measure the methods on a city's files, with no server",
  );
  for (const each of protocols) command.addCommand(each);
  return command;
}
