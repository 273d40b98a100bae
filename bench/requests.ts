import type { Request } from "autocannon";
import { loadCity } from "../cli/city-files.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { HEALTH, requestWriter, timeInTurns } from "./support/load.ts";
import { printFigures } from "./support/measure.ts";
import { scenariosFor } from "./support/scenarios.ts";
import { withScratchFolder } from "./support/scratch.ts";
import { type Server, withReleases } from "./support/server.ts";

interface RequestOptions {
  against?: string;
  keepIn?: string;
  only: string;
  seconds: number;
  connections: number;
}

const MAIN = "^(popular|auto|lists, cosine|stored user, (auto|neighbours))$";

async function measure(city: string, folder: string, { against, only, ...pace }: RequestOptions) {
  const scenarios = Object.entries(scenariosFor((await loadCity(city)).city));
  async function loadsFor(server: Server): Promise<Record<string, Request[]>> {
    const write = await requestWriter(server);
    const all = [
      ["health", HEALTH] as const,
      ...scenarios.map(([name, each]) => [name, write(each)] as const),
    ];
    return Object.fromEntries(all.filter(([name]) => new RegExp(only).test(name)));
  }
  return withReleases({ city, folder, against }, (servers) => timeInTurns(servers, loadsFor, pace));
}

await cityBenchmark("load `placewise serve` over loopback, and time whole requests")
  .option("--against <folder>", "take turns with a built checkout of another release", fromUsersFolder)
  .option("--keep-in <folder>", "keep the built city there, and use it again", fromUsersFolder)
  .option("--only <pattern>", 'the kinds of request to time; "." for all', MAIN)
  .option("--seconds <n>", "processor time for each kind, and as much to warm up", Number, 2.5)
  .option("--connections <n>", "requests under way at once; a Lambda instance gets one", Number, 1)
  .action(async (city: string, options: RequestOptions) => {
    printFigures(await withScratchFolder((folder) => measure(city, folder, options), options.keepIn));
  })
  .parseAsync();
