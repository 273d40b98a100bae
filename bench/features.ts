import type { Request } from "autocannon";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { featureScenarios } from "./support/feature-scenarios.ts";
import { requestWriter, timeInTurns } from "./support/load.ts";
import { printFigures } from "./support/measure.ts";
import { withScratchFolder } from "./support/scratch.ts";
import { type Server, withReleases } from "./support/server.ts";

/** More than are sent, since a repeated report is cheaper than a new one. */
const REPORTS = 2_000;

async function loadsFor(server: Server, times: number): Promise<Record<string, Request[]>> {
  const write = await requestWriter(server);
  const popular = (limit: number) => server.client.recommend({ method: "popular", limit });
  const placeIds = (await popular(100)).items.flatMap(({ placeId, lat }) => (lat === null ? [] : placeId));
  const bodies = [];
  while (bodies.length < REPORTS) {
    const { answerId, items } = await popular(Math.min(10 * times, 100));
    bodies.push({ answerId, shown: items.map(({ placeId }) => placeId), clicked: [items[0].placeId] });
  }
  const scenarios = Object.entries(featureScenarios(placeIds, times));
  return {
    ...Object.fromEntries(scenarios.map(([name, scenario]) => [name, write(scenario)])),
    feedback: write({ role: "public", path: "/v1/feedback", bodies }),
    "list of interests": [
      { method: "GET", path: "/v1/interests", headers: { authorization: `Bearer ${server.adminKey}` } },
    ],
  };
}

await cityBenchmark("time wishes, groups, rows, plans, feedback and MCP's tools over loopback")
  .option("--times <n>", "make each request so many times as large, up to its limits", Number, 1)
  .option("--keep-in <folder>", "keep the built city there, and use it again", fromUsersFolder)
  .action(async (city: string, { times, keepIn }: { times: number; keepIn?: string }) => {
    const pace = { seconds: 0.5, connections: 1 };
    const measure = (servers: Server[]) => timeInTurns(servers, (server) => loadsFor(server, times), pace);
    printFigures(await withScratchFolder((folder) => withReleases({ city, folder }, measure), keepIn));
  })
  .parseAsync();
