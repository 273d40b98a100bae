// How long users wait for a model: at a first start, after adding a place, and at a second command.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Option } from "commander";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { median, printFigures, timed } from "./support/measure.ts";
import { DIST, OFFLINE_ENVIRONMENT, withScratchFolder } from "./support/scratch.ts";
import { withServer } from "./support/server.ts";

interface Trial {
  city: string;
  dist: string;
  /** One for each release. */
  folder: string;
}

/** Each gives the seconds that one wait took. */
const WAITS: Record<string, (trial: Trial) => Promise<number>> = {
  start: ({ city, dist }) =>
    withScratchFolder((dataDir) => {
      const startedAt = performance.now();
      return withServer({ city, dataDir, dist }, async ({ client }) => {
        await client.recommend();
        return (performance.now() - startedAt) / 1000;
      });
    }),

  place: ({ city, dist, folder }) =>
    withServer({ city, dataDir: join(folder, "data"), dist }, async ({ client }) => {
      const [{ lat, lon }] = (await client.starterPlaces({ limit: 1 })).items;
      const id = `bench${Date.now()}`;
      const isFound = async () =>
        (await client.searchPlaces({ q: id })).items.some(({ placeId }) => placeId === id);
      await isFound();
      const { seconds } = await timed(async () => {
        await client.putPlace(id, { name: `Hotel ${id}`, lat, lon });
        while (!(await isFound())) await sleep(50);
      });
      return seconds;
    }),

  async command({ city, dist, folder }) {
    const env = { ...OFFLINE_ENVIRONMENT, XDG_CACHE_HOME: folder };
    const ask = () =>
      promisify(execFile)(process.execPath, [join(dist, "cli.mjs"), "recommend", city], { env });
    await ask();
    return (await timed(ask)).seconds;
  },
};

interface Options {
  wait: string;
  against?: string;
  rounds: number;
  keepIn?: string;
}

async function measure(city: string, scratch: string, { wait, against, rounds }: Options) {
  const dists = against ? [DIST, join(against, "dist")] : [DIST];
  const seconds = dists.map((): number[] => []);
  // They take turns, so that a busy spell of the machine slows both.
  for (let round = 0; round < rounds; round++) {
    for (const [i, dist] of dists.entries())
      seconds[i].push(await WAITS[wait]({ city, dist, folder: join(scratch, `release-${i}`) }));
  }
  const [ours, theirs] = seconds;
  return { ours, theirs, timesAsFast: theirs && median(theirs) / median(ours) };
}

await cityBenchmark(
  "time a first start, a new place until it is searchable, or a second `placewise recommend`",
)
  .addOption(new Option("--wait <name>", "which to time").choices(Object.keys(WAITS)).default("place"))
  .option("--against <folder>", "take turns with a built checkout of another release", fromUsersFolder)
  .option("--rounds <n>", "how many times; edits in quick succession are paced", Number, 1)
  .option("--keep-in <folder>", "keep the built city there, and use it again", fromUsersFolder)
  .action(async (city: string, options: Options) => {
    printFigures(await withScratchFolder((folder) => measure(city, folder, options), options.keepIn));
  })
  .parseAsync();
