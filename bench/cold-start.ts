import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { loadCity } from "../cli/city-files.ts";
import { partsOf } from "../cli/local/data-folder.ts";
import { startLocalTable } from "../shared/stores/local-table.ts";
import type { Measurements, Workload } from "./probes/request-function.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { MB, median, note, printFigures } from "./support/measure.ts";
import { type Scenario, scenariosFor } from "./support/scenarios.ts";
import { compileProbe, DIST, OFFLINE_ENVIRONMENT, withScratchFolder } from "./support/scratch.ts";
import { withServer } from "./support/server.ts";
import { serveModels } from "./support/slow-bucket.ts";

const STARTS = 7;
const SWAPS = 4;

interface ColdStartOptions {
  against?: string;
  firstByteMs: number;
  keepIn?: string;
}

/** One release's request function, with the table and the two models that the same release made of the city. */
async function prepare(dist: string, city: string, dataDir: string, { firstByteMs }: ColdStartOptions) {
  note(`building with ${dist}`);
  const { key, models } = await withServer({ city, dataDir, dist }, async ({ adminKey, client, rebuild }) => {
    if ((await client.listModels()).items.length < 2) await rebuild();
    return { key: adminKey, models: (await client.listModels()).items };
  });
  const probe = await compileProbe("request-function", dataDir);
  const table = await startLocalTable(partsOf(dataDir).table);
  const bucket = await serveModels(join(dataDir, "models"), firstByteMs);
  const bundle = join(dist, "request/index.mjs");
  const env = {
    ...OFFLINE_ENVIRONMENT,
    AWS_ENDPOINT_URL: bucket.endpoint,
    AWS_ENDPOINT_URL_DYNAMODB: table.endpoint,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: "1024",
    PLACEWISE_TABLE: table.table.name,
    PLACEWISE_USAGE_TABLE: "unused",
    PLACEWISE_BUCKET: "bench",
    PLACEWISE_CITY: "bench",
    PLACEWISE_BUCKET_ORIGIN: bucket.endpoint,
    PLACEWISE_REBUILD_FUNCTION: "bench",
  };

  async function run(bodies: object[], heaviest: object[] = [], swapCount = 0): Promise<Measurements> {
    const swaps = Array.from({ length: swapCount }, (_, i) => models[(i + 1) % 2].id);
    await writeFile(
      `${probe}.json`,
      JSON.stringify({ bundle, key, bodies, heaviest, swaps } satisfies Workload),
    );
    const child = fork(probe, [`${probe}.json`], {
      env,
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    let outcome: Measurements | undefined;
    child.on("message", (sent: Measurements) => {
      outcome = sent;
    });
    const [code] = await once(child, "close");
    if (!outcome) throw new Error(`The request function ended with code ${code}.`);
    return outcome;
  }
  const files = readdirSync(join(dist, "request"), { recursive: true, encoding: "utf8" });
  const bundleBytes = files.reduce((sum, file) => sum + statSync(join(dist, "request", file)).size, 0);
  const sizes = { bundleMb: bundleBytes / MB, modelMb: models[0].bytes / MB };
  return {
    run,
    sizes,
    starts: [] as Measurements[],
    close: () => Promise.all([bucket.close(), table.close()]),
  };
}

type Release = Awaited<ReturnType<typeof prepare>>;

async function figuresOf({ run, sizes, starts }: Release, scenarios: Record<string, Scenario>) {
  const bodiesOf = (isHeaviest: boolean) =>
    Object.entries(scenarios).flatMap(([name, { path, bodies }]) =>
      !path && name.startsWith("heaviest") === isHeaviest ? bodies.slice(0, 5) : [],
    );
  const busy = await run(bodiesOf(false), bodiesOf(true), SWAPS);
  return {
    ...sizes,
    bundleLoadedMs: median(starts.map(({ loadedMs }) => loadedMs)),
    firstAnswerMs: median(starts.map(({ firstAnswerMs }) => firstAnswerMs)),
    firstAnswerCpuMs: median(starts.map(({ firstAnswerCpuMs }) => firstAnswerCpuMs)),
    swap: { longestWaitMs: Math.max(...busy.swapWaitsMs), requests: busy.swapWaitsMs.length / SWAPS },
    memoryMb: {
      afterFirstAnswer: median(starts.map(({ memoryBytes }) => memoryBytes)) / MB,
      afterEveryMethod: busy.memoryBytes / MB,
      peakOverSwapsAndHeaviestRequests: busy.peakMemoryBytes / MB,
    },
  };
}

async function measure(city: string, folder: string, options: ColdStartOptions) {
  const scenarios = scenariosFor((await loadCity(city)).city);
  const releases: Release[] = [];
  try {
    releases.push(await prepare(DIST, city, join(folder, "ours"), options));
    if (options.against)
      releases.push(await prepare(join(options.against, "dist"), city, join(folder, "theirs"), options));
    // They take turns, so that a busy spell of the machine slows both.
    for (let start = 0; start < STARTS; start++) {
      for (const { run, starts } of releases) starts.push(await run([scenarios.auto.bodies[0]]));
    }
    const ours = await figuresOf(releases[0], scenarios);
    if (releases.length === 1) return ours;
    const theirs = await figuresOf(releases[1], scenarios);
    return { ours, theirs, timesAsFast: theirs.firstAnswerMs / ours.firstAnswerMs };
  } finally {
    for (const release of releases) await release.close();
  }
}

await cityBenchmark("start the request function's bundle cold and swap its model, at Lambda's bandwidth")
  .option("--against <folder>", "take turns with a built checkout of another release", fromUsersFolder)
  .option("--first-byte-ms <n>", "how long the stand-in for S3 waits before each answer", Number, 150)
  .option("--keep-in <folder>", "keep the built city there, and use it again", fromUsersFolder)
  .action(async (city: string, options: ColdStartOptions) => {
    printFigures(await withScratchFolder((folder) => measure(city, folder, options), options.keepIn));
  })
  .parseAsync();
