import { Command } from "commander";
import type { AnswerOf, Client } from "../../client/index.ts";
import { type ConnectionOptions, connectionOptions, withCity } from "../connection.ts";
import { note, printJson, printTable, say, type TableCell } from "../output.ts";
import { describeRebuild, waitForRebuild } from "../wait.ts";

type Models = AnswerOf<"listModels">;

const HEAD = [
  "",
  "model",
  "places",
  "lists",
  "users",
  "visits",
  "ratings",
  "MB",
  "auto",
  "best signal",
  "popular",
];

function rowOf({ id, active, counts, bytes, validation }: Models["items"][number]): TableCell[] {
  const scores = validation && [validation.blend, validation.bestSignal.score, validation.popularity];
  return [
    active ? "active" : "",
    id,
    ...[counts.places, counts.lists, counts.users, counts.visits, counts.ratings],
    (bytes / 2 ** 20).toFixed(1),
    ...(scores?.map((score) => score.toFixed(3)) ?? ["-", "-", "-"]),
  ];
}

function printModels({ items, rolledBack }: Models): void {
  printTable(HEAD, items.map(rowOf));
  const metric = items.find((model) => model.validation)?.validation?.metric;
  say(
    metric ? `Scores are ${metric} on data held aside.` : "There is too little data for validation scores.",
  );
  if (rolledBack) say('Rolled back: new models wait until "placewise rebuild", or an import of new data.');
  for (const { id, expiresAt } of items) {
    if (expiresAt) say(`${id} may hold an erased user, and goes on ${expiresAt.slice(0, 10)}.`);
  }
}

export function modelsCommand(): Command {
  return connectionOptions(new Command("models"))
    .description("list the models that are kept, newest first, with their counts and validation scores")
    .action((options: ConnectionOptions) =>
      withCity(options, async (client) => {
        const [models, rebuilds] = await Promise.all([client.listModels(), client.listRebuilds()]);
        if (options.json) printJson(models);
        else if (models.items.length > 0) printModels(models);
        else say('There is no model yet. Run "placewise import".');
        const latest = rebuilds.items.at(0);
        if (latest?.status === "failed") note(`The last rebuild, ${latest.id}, failed. ${latest.error}`);
        else if (latest && latest.status !== "succeeded") note(`Rebuild ${latest.id} is ${latest.status}.`);
      }),
    );
}

export function rebuildCommand(): Command {
  return connectionOptions(new Command("rebuild"))
    .description("build a new model and serve it; this also ends a rollback")
    .option("--no-wait", "only ask for it")
    .action((options: ConnectionOptions & { wait: boolean }) =>
      withCity(options, async (client) => {
        const { id } = await client.startRebuild();
        if (!options.wait) return options.json ? printJson({ id }) : say(`Rebuild ${id} is queued.`);
        note("Building the model...");
        const rebuild = await waitForRebuild(client, id);
        return options.json ? printJson(rebuild) : say(describeRebuild(rebuild));
      }),
    );
}

async function modelBeforeActive(client: Client): Promise<string> {
  const { items } = await client.listModels();
  const earlier = items.at(items.findIndex((model) => model.active) + 1);
  if (!earlier) throw new Error('No model is older than the active one. "placewise models" lists them.');
  return earlier.id;
}

export function rollbackCommand(): Command {
  return connectionOptions(new Command("rollback"))
    .description("serve another model")
    .argument("[model]", "its id (default: the one before the active model)")
    .action((id: string | undefined, options: ConnectionOptions) =>
      withCity(options, async (client) => {
        const model = await client.activateModel(id ?? (await modelBeforeActive(client)));
        if (options.json) return printJson(model);
        say(`Model ${model.id} is serving.`);
        if (!(await client.listModels()).rolledBack) return;
        say('It stays until "placewise rebuild", or an import of new data; nightly runs leave it alone.');
        if (model.expiresAt)
          say(`It may hold an erased user, so it goes on ${model.expiresAt.slice(0, 10)}.`);
      }),
    );
}
