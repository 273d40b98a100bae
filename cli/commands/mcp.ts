/** Serves a city's files to a desktop assistant. Standard output carries the protocol, and nothing else. */
import { once } from "node:events";
import { parse, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Command } from "commander";
import { NO_EXPERIMENTS } from "../../shared/control/experiments.ts";
import { findPlace } from "../../shared/engine/catalogue.ts";
import { openModel } from "../../shared/engine/model-file/file.ts";
import { createLog } from "../../shared/ports/log.ts";
import { Problem } from "../../shared/ports/problem.ts";
import { mcpServer } from "../../shared/service/mcp/server.ts";
import type { Services } from "../../shared/service/services.ts";
import { bboxOption, type FileOptions, fileOptionsOf, noCacheOption, withFileOptions } from "../arguments.ts";
import { type FilesToBuild, profileOf } from "../built-files.ts";
import { inputFiles } from "../city-files.ts";
import type { FilesThreadMessage } from "../local/files-thread.ts";
import { threadEntry } from "../local/start-job-thread.ts";
import { describeFailure, note } from "../output.ts";
import { type RoutingOptions, routerOf, routingOption } from "../routing-option.ts";

interface McpOptions extends FileOptions, RoutingOptions {
  city?: string;
  skipInvalid?: boolean;
  cache: boolean;
  public?: boolean;
}

/** Clients commonly give up on a call after 60 seconds. */
const BUILD_PATIENCE_MS = 45_000;

async function build(data: FilesToBuild) {
  const worker = new Worker(threadEntry(), { workerData: data, stdout: true });
  worker.stdout.pipe(process.stderr, { end: false });
  const [message]: FilesThreadMessage[] = await once(worker, "message");
  if ("failure" in message) throw new Error(message.failure);
  const { modelBytes, profiles, closed, homes } = message;
  const { user } = data.options;
  if (user !== undefined && !profiles.has(user))
    note("The city has no such user, so nothing stored counts in answers.");
  const hidden = Object.assign(new Set([...closed, ...homes]), { homes: new Set(homes) });
  return { model: openModel(modelBytes), files: message, hidden };
}

/** Gives the built city. If the build failed or takes long, the assistant is told, and can tell its user. */
function startBuilding(data: FilesToBuild) {
  const building = build(data).catch((error) => {
    note(`error: ${describeFailure(error)}`);
    return new Problem(503, `The city's files can't be used: ${describeFailure(error)}`);
  });
  return async () => {
    const waiting = new AbortController();
    const built = await Promise.race([building, sleep(BUILD_PATIENCE_MS, null, waiting)]);
    waiting.abort();
    if (built instanceof Problem) throw built;
    if (!built) throw new Problem(503, "The city's model is still being built. Send the same call again.");
    return built;
  };
}

/** The part of the services that the reading routes use, from memory. There is no table, so nothing can be written. */
function servicesFromFiles(path: string, options: McpOptions): Services {
  const city = options.city ?? parse(resolve(path)).name;
  const skipInvalid = options.skipInvalid ?? false;
  const built = startBuilding({
    path,
    options: { ...fileOptionsOf(options), skipInvalid },
    needsAuto: true,
    usesCache: options.cache,
  });
  const live: Partial<Services["live"]> = {
    model: async () => ({ id: "files", model: (await built()).model }),
    hidden: async () => (await built()).hidden,
    experiments: async () => NO_EXPERIMENTS,
    // It signs answers' ids, which no tool shows.
    tokenSecret: async () => "files",
    now: Date.now,
  };
  const facts: Partial<Services["facts"]> = {
    readPlace: async (id) => findPlace((await built()).model, id),
    readUser: async (id) => profileOf((await built()).files, id),
  };
  const log = createLog({ city, write: note });
  return { city, live, facts, log, now: Date.now, router: routerOf(options) } as Services;
}

async function serveFiles(path: string, options: McpOptions): Promise<void> {
  // A mistyped path fails the start, which is where an assistant's settings show it.
  await inputFiles([path]);
  const services = servicesFromFiles(path, options);
  const caller = { role: options.public ? "public" : "server", userId: options.user } as const;
  serveStdio(() => mcpServer(services, caller));
  // The assistant has gone, so a build that is still running is of no use.
  process.stdin.once("end", () => process.stdout.write("", () => process.exit()));
  note(`Placewise is serving ${services.city} to an assistant, over standard input and output.`);
}

export function mcpCommand(): Command {
  return withFileOptions(new Command("mcp"), "who the advice is for, and the owner of rows that name no user")
    .description("serve a city's files to an AI assistant, over standard input and output")
    .argument("<city>", "a file of places, or the city's folder")
    .option("--city <name>", "the city's name (default: its file's or folder's)")
    .addOption(bboxOption())
    .option("--skip-invalid", "answer from the good rows even if some are bad")
    .addOption(noCacheOption())
    .option("--public", "answer as for a public key, under the privacy floor")
    .addOption(routingOption())
    .action(serveFiles);
}
