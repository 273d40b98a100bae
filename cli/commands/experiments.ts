import { Command, InvalidArgumentError } from "commander";
import type { Experiment, InputOf } from "../../client/index.ts";
import { type ConnectionOptions, connectionOptions, withCity } from "../connection.ts";
import { printJson, printTable, say } from "../output.ts";

type Challenger = InputOf<"startExperiment">["challenger"];

interface StartOptions extends ConnectionOptions, Omit<Challenger, "parameters"> {
  parameter?: Challenger["parameters"];
  scenario?: string;
  signedInOnly?: boolean;
}

const MEANINGS: Record<Experiment["verdict"], string> = {
  undecided: "It is too early to tell.",
  challenger: "The challenger is better.",
  current: "The current ranking is better.",
  "no difference": "Neither is better by enough to matter.",
};

const challengerText = ({ challenger: { parameters, ...fields } }: Experiment): string =>
  Object.entries({ ...fields, ...parameters })
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");

const intervalText = ({ interval }: Experiment): string =>
  interval.map((share) => `${(100 * share).toFixed(0)}%`).join(" to ");

function printExperiment(experiment: Experiment, { json }: ConnectionOptions): void {
  const { id, name, scenario, status, verdict, wins, losses } = experiment;
  if (json) printJson(experiment);
  else {
    say(`${id}, "${name}", is ${status}: ${challengerText(experiment)} in ${scenario ?? "every scenario"}.`);
    say(
      `Wins ${wins}, losses ${losses}; its true share of wins is ${intervalText(experiment)}. ${MEANINGS[verdict]}`,
    );
  }
}

function numberIn(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It needs a number.");
  return Number(text);
}

function withParameter(text: string, earlier: Challenger["parameters"]): Challenger["parameters"] {
  const [, name, value] = /^(.+?)=(.*)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("It must be NAME=NUMBER.");
  return { ...earlier, [name]: numberIn(value) };
}

async function list(options: ConnectionOptions): Promise<void> {
  const answer = await withCity(options, (client) => client.listExperiments());
  if (options.json) return printJson(answer);
  if (answer.items.length === 0)
    return say('There is no experiment yet. "placewise experiments start" begins one.');
  printTable(
    ["id", "name", "scenario", "challenger", "status", "wins", "losses", "share of wins", "verdict"],
    answer.items.map((each) => [
      ...[each.id, each.name, each.scenario ?? "(all)", challengerText(each), each.status],
      ...[each.wins, each.losses, intervalText(each), each.verdict],
    ]),
  );
}

async function start(name: string, options: StartOptions): Promise<void> {
  const { scenario, signedInOnly, novelty, method, similarity, strategy, model, parameter } = options;
  const challenger = { novelty, method, similarity, strategy, model, parameters: parameter };
  const request = { name, scenario, signedInOnly, challenger };
  printExperiment(await withCity(options, (client) => client.startExperiment(request)), options);
}

async function show(id: string, options: ConnectionOptions): Promise<void> {
  printExperiment(await withCity(options, (client) => client.getExperiment(id)), options);
}

async function adopt(id: string, options: ConnectionOptions & { force?: boolean }): Promise<void> {
  const adopted = await withCity(options, (client) => client.adoptExperiment(id, { force: options.force }));
  printExperiment(adopted, options);
  if (options.json) return;
  if (adopted.challenger.model)
    say('Its model serves the whole city, and new models wait, until "placewise rebuild" or an import.');
  say(`"placewise experiments stop ${id}" undoes this.`);
}

async function stop(id: string, options: ConnectionOptions): Promise<void> {
  const stopped = await withCity(options, (client) =>
    client.stopExperiment(id).then(() => client.getExperiment(id)),
  );
  printExperiment(stopped, options);
}

async function scenarios(options: ConnectionOptions & { add?: string[]; remove?: string[] }): Promise<void> {
  const { add = [], remove = [] } = options;
  const answer = await withCity(options, async (client) => {
    const listed = await client.listScenarios();
    if (add.length + remove.length === 0) return listed;
    return client.putScenarios({
      scenarios: [...listed.scenarios, ...add].filter((name) => !remove.includes(name)),
    });
  });
  return options.json ? printJson(answer) : say(answer.scenarios.join("\n"));
}

const subcommand = (name: string, description: string) =>
  connectionOptions(new Command(name).description(description));

const onExperiment = (name: string, description: string) =>
  subcommand(name, description).argument("<id>", "as `experiments list` shows it");

export function experimentsCommand(): Command {
  return new Command("experiments")
    .description("try a change against the city's defaults, and adopt it if users prefer it")
    .addCommand(subcommand("list", "list the experiments and their verdicts").action(list), {
      isDefault: true,
    })
    .addCommand(
      subcommand("start", "draw answers from both the defaults and a challenger")
        .argument("<name>", "a note of what is tried")
        .option("--novelty <n>", "try this novelty, from 0 to 1", numberIn)
        .option("--method <name>", "try this method")
        .option("--similarity <name>", "try lists with this measure")
        .option("--strategy <name>", "try neighbours with this strategy")
        .option(
          "--parameter <name=n>",
          "try this value of one of auto's parameters; may be repeated",
          withParameter,
        )
        .option("--model <id>", "try this model, of those that `models` lists")
        .option("--scenario <name>", "only in this scenario")
        .option("--signed-in-only", "only for stored users who are not guests")
        .action(start),
    )
    .addCommand(onExperiment("show", "read one experiment's verdict").action(show))
    .addCommand(
      onExperiment("adopt", "end it, and make its challenger the default")
        .option("--force", "even if the challenger lost")
        .action(adopt),
    )
    .addCommand(onExperiment("stop", "stop it, or undo its adoption").alias("undo").action(stop))
    .addCommand(
      subcommand("scenarios", "list or change the labels that a request's scenario may be")
        .option("--add <names...>", "allow these")
        .option("--remove <names...>", "refuse these from now on")
        .action(scenarios),
    );
}
