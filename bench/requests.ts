import { join } from "node:path";
import type { Request } from "autocannon";
import { loadCity } from "../cli/city-files.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { HEALTH, requestWriter, sendLoad } from "./support/load.ts";
import { median, note, percentile, printFigures } from "./support/measure.ts";
import { scenariosFor } from "./support/scenarios.ts";
import { withScratchFolder } from "./support/scratch.ts";
import { withServer } from "./support/server.ts";

type Loads = Record<string, Request[]>;

const ROUNDS = 3;
const CONNECTIONS = 16;

/** The loads take turns, so that a busy spell of the machine slows them all. */
async function throughputs(url: string, loads: Loads, seconds: number) {
  const rounds: Record<string, number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    note(`throughput, round ${round + 1} of ${ROUNDS}`);
    rounds.push({});
    for (const [name, requests] of Object.entries(loads))
      rounds[round][name] = (
        await sendLoad(url, requests, { connections: CONNECTIONS, duration: seconds })
      ).perSecond;
  }
  const perSecond = (name: string) => Math.round(median(rounds.map((round) => round[name])));
  return Object.fromEntries(Object.keys(loads).map((name) => [name, perSecond(name)]));
}

/** One request at a time, as a Lambda instance gets them. */
async function latencies(url: string, loads: Loads, seconds: number) {
  const figures: Record<string, object> = {};
  for (const [name, requests] of Object.entries(loads)) {
    note(`latency, ${name}`);
    const { timesMs } = await sendLoad(url, requests, { connections: 1, duration: seconds });
    figures[name] = {
      requests: timesMs.length,
      p50Ms: percentile(timesMs, 50),
      p99Ms: percentile(timesMs, 99),
    };
  }
  return figures;
}

await cityBenchmark("load `placewise serve` over loopback, and time whole requests")
  .option("--seconds <n>", "the length of each measurement", Number, 1)
  .option("--checkout <folder>", "measure a built checkout of another release", fromUsersFolder)
  .action(async (city: string, { seconds, checkout }: { seconds: number; checkout?: string }) => {
    const scenarios = Object.entries(scenariosFor((await loadCity(city)).city));
    await withScratchFolder((dataDir) =>
      withServer({ city, dataDir, dist: checkout && join(checkout, "dist") }, async (server) => {
        const write = await requestWriter(server);
        const loads: Loads = Object.fromEntries(scenarios.map(([name, scenario]) => [name, write(scenario)]));
        const main = { lists: loads["lists, cosine"], auto: loads.auto };
        printFigures({
          requestsPerSecond: await throughputs(server.url, main, seconds),
          latency: await latencies(server.url, { health: HEALTH, ...loads }, seconds),
        });
      }),
    );
  })
  .parseAsync();
