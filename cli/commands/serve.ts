import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import type { Client } from "../../client/index.ts";
import { writeSourceReading } from "../../shared/control/import-records.ts";
import { INBOX } from "../../shared/control/names.ts";
import { readConsoleAssets, TILE_URL, TILE_URL_FORM } from "../../shared/service/console-assets.ts";
import {
  bboxOption,
  type FileOptions,
  fileOptionsOf,
  integerArgument,
  integerFrom,
  textMatching,
  withFileOptions,
} from "../arguments.ts";
import { cityOptions } from "../city-files.ts";
import { claimFolder } from "../local/claim-folder.ts";
import { findLocalCity } from "../local/find-city.ts";
import { DEFAULT_PORT } from "../local/listener.ts";
import { readingOnStart } from "../local/source.ts";
import { type RunningCity, startCity } from "../local/start-city.ts";
import { note, printJson, say } from "../output.ts";
import { type RoutingOptions, routerOf, routingOption } from "../routing-option.ts";
import { filesToImport, uploadAndWait } from "../upload-import.ts";
import { describeRebuild } from "../wait.ts";

const PARENT_CHECK_MS = 250;
const firstParent = process.ppid;

/** An npm script, or npx's command, that runs nothing but this program, and not in the background. */
const OWN_SCRIPT = /^"?(placewise|node \S*cli\.mjs)\b[^&;|]*$/;

/** Closes the city and exits on Ctrl+C or a kill. Gives a way to ask whether that has begun. */
function closeWhenAsked(running: Pick<RunningCity, "close">): () => boolean {
  let isClosing = false;
  async function stop(): Promise<void> {
    // npm passes on the Ctrl+C that the terminal has already sent, so a second signal is no reason to hurry.
    if (isClosing) return;
    isClosing = true;
    await running.close();
    process.exit(0);
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);
  // npm passes a kill on to its shell, and dash dies without passing it further, which would leave the port taken.
  if (OWN_SCRIPT.test(process.env.npm_lifecycle_script ?? "")) {
    setInterval(() => process.ppid !== firstParent && stop(), PARENT_CHECK_MS).unref();
  }
  return () => isClosing;
}

/** Ids and keys are users' text, which a shell must not expand. */
const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

async function curlLine(client: Client, url: string, key: string): Promise<string> {
  const { items } = await client.starterPlaces({ limit: 1 });
  const body = { ratings: Object.fromEntries(items.map(({ placeId }) => [placeId, 5])), limit: 3 };
  const headers = [`Authorization: Bearer ${key}`, "Content-Type: application/json"];
  const flags = headers.map((header) => `-H ${shellQuoted(header)}`).join(" ");
  return `curl -s ${url}/v1/recommendations ${flags} -d ${shellQuoted(JSON.stringify(body))}`;
}

/** What a new user needs next. The key is in the link's fragment, which a browser sends to no server. */
export async function welcome({ url, adminKey, client, services }: RunningCity, folder: string) {
  const served = await Promise.resolve(services.live.model()).catch(() => null);
  return {
    city: services.city,
    url,
    key: adminKey,
    console: `${url}/#key=${encodeURIComponent(adminKey)}`,
    dataDir: folder,
    inbox: join(folder, INBOX),
    model: served?.id ?? null,
    curl: served ? await curlLine(client, url, adminKey) : `curl -s ${url}/v1/health`,
  };
}

function welcomeText(facts: Awaited<ReturnType<typeof welcome>>): string {
  const next = facts.model
    ? "Try it:"
    : 'It has no model yet. Add data with "placewise import FILE...", and check on it with:';
  return [
    `Placewise is serving ${facts.city}. Stop it with Ctrl+C.`,
    "",
    `  Address    ${facts.url}`,
    `  Admin key  ${facts.key}`,
    `  Console    ${facts.console}`,
    `  Data       ${facts.dataDir}`,
    `  Inbox      ${facts.inbox}`,
    "",
    next,
    "",
    `  ${facts.curl}`,
    "",
  ].join("\n");
}

interface ServeOptions extends FileOptions, RoutingOptions {
  port?: number;
  dataDir?: string;
  city?: string;
  skipInvalid?: boolean;
  requestMemory?: number;
  tileUrl?: string;
  tileCredit?: string;
  verbose?: boolean;
  json?: boolean;
}

const FOLDER_PATIENCE_MS = 900;

/** Beside the bundle or, when run from source, where the last build left it. */
function consoleAssets({ tileUrl, tileCredit }: ServeOptions) {
  const place = import.meta.url.endsWith(".ts") ? "../../dist/console" : "./console";
  const folder = fileURLToPath(new URL(place, import.meta.url));
  return existsSync(folder) ? readConsoleAssets(folder, { tileUrl, tileCredit }) : undefined;
}

async function serve(source: string | undefined, options: ServeOptions): Promise<void> {
  const { dataDir, city, port, verbose, skipInvalid } = options;
  const importOptions = { ...(await cityOptions(source, fileOptionsOf(options))), skipInvalid };
  // A mistyped folder should leave no data folder behind.
  const files = source === undefined ? [] : await filesToImport([source], importOptions);
  const { folder, manifest } = await findLocalCity({ dataDir, city, source, create: true });
  const claim = await claimFolder(folder, FOLDER_PATIENCE_MS);
  if ("servedAt" in claim) {
    throw new Error(
      `The data folder ${folder} is in use by the server at ${claim.servedAt}. Stop it, or give --data-dir.`,
    );
  }
  const requestMemoryMb = options.requestMemory ?? manifest.requestMemoryMb;
  const local = { folder, manifest: { ...manifest, requestMemoryMb } };
  const running = await startCity(local, claim.lock, {
    port,
    verbose,
    consoleAssets: consoleAssets(options),
    router: routerOf(options),
  });
  const isClosing = closeWhenAsked(running);
  try {
    if (source === undefined) {
      // It takes up whatever a killed process left unfinished, and deletes what has had its time since the last run.
      running.job.wake("schedule");
    } else {
      const { client, services } = running;
      note(`Importing what is new in ${source} into the city ${services.city}`);
      const reading = await readingOnStart(source, files, local, services.control);
      const beforeCommit = (importId: string) => writeSourceReading(services.blobs, importId, reading);
      const { rebuild } = await uploadAndWait(client, files, { ...importOptions, beforeCommit });
      if (!rebuild.activated) note(describeRebuild(rebuild));
    }
    const facts = await welcome(running, folder);
    await running.open();
    if (options.json) printJson(facts);
    else say(welcomeText(facts));
  } catch (error) {
    // An import that Ctrl+C cut short has not failed: the next start takes it up.
    if (isClosing()) return;
    await running.close();
    throw error;
  }
}

export function serveCommand(): Command {
  const port = new Option("--port <n>", `0 takes any (default: the first free one from ${DEFAULT_PORT})`);
  // An empty PORT is no PORT.
  if (process.env.PORT) port.env("PORT");
  return withFileOptions(new Command("serve"))
    .description("run a city on this machine, at 127.0.0.1")
    .argument("[city]", "a file of places, or a folder of the city's files, to import and build first")
    .addOption(port.argParser(integerFrom(0, 65_535)))
    .option("--data-dir <folder>", "where the city is kept (default: .placewise/NAME)")
    .option("--city <name>", "the city's name (default: its folder's)")
    .addOption(bboxOption())
    .option("--skip-invalid", "import the good rows even if some are bad")
    .option(
      "--request-memory <mb>",
      "size models for a request function this large; remembered",
      integerArgument,
    )
    .option(
      "--tile-url <url>",
      "the console's map tiles, or none (default: OpenStreetMap's)",
      textMatching(TILE_URL, TILE_URL_FORM),
    )
    .option("--tile-credit <text>", "the credit that those tiles need")
    .addOption(routingOption())
    .option("--verbose", "log every request and every step of the job")
    .option("--json", "print the address and the key as one JSON value")
    .action(serve);
}
