import { loadCity } from "../cli/city-files.ts";
import { stringAt } from "../shared/engine/dataset/strings.ts";
import { cityBenchmark } from "./support/command.ts";
import { median, percentile, printFigures, timed } from "./support/measure.ts";
import { withScratchFolder } from "./support/scratch.ts";
import { withServer } from "./support/server.ts";

const WARM_UP = 5;
const TRAVEL = ["transit", "transit", "walk", "bike", "drive"] as const;
const DAYS = [5, 6, 7].map((date) => ({ from: `2027-05-0${date}T09:30`, until: `2027-05-0${date}T22:30` }));

await cityBenchmark(
  "time whole requests over loopback: a day of 13 hours, an edit of it, and a trip of three such days",
)
  .option("--requests <n>", "how many of each", Number, 60)
  .action(async (city: string, { requests }: { requests: number }) => {
    const userIds = (await loadCity(city)).city.users.ids;
    await withScratchFolder((dataDir) =>
      withServer({ city, dataDir }, async ({ client, cpuMs }) => {
        async function measured<Result>(request: () => Promise<Result>) {
          const before = await cpuMs();
          return { ...(await timed(request)), cpuMs: (await cpuMs()) - before };
        }
        const starts = (await client.recommend({ method: "popular", limit: 100 })).items.filter(
          ({ lat }) => lat,
        );
        const users = userIds.offsets.length - 1;
        const runs = [];
        for (let n = 0; n < WARM_UP + requests; n++) {
          const shared = {
            start: { placeId: starts[n % starts.length].placeId },
            travel: TRAVEL[n % TRAVEL.length],
            userId: users > 0 ? stringAt(userIds, (n * 7_919) % users) : undefined,
          };
          const day = await measured(() => client.planItinerary({ ...shared, ...DAYS[0] }));
          const stops = day.result.stops
            .slice(1)
            .map(({ placeId, at, minutes, meal }) => ({ placeId, at, minutes, meal }));
          const edit = await measured(() =>
            client.planItinerary({ ...shared, ...DAYS[0], stops, keepOrder: true, fill: false }),
          );
          runs.push({ day, edit, trip: await measured(() => client.planTrip({ ...shared, days: DAYS })) });
        }
        const figures: Record<string, number> = { firstMs: 1_000 * runs[0].day.seconds };
        for (const name of ["day", "edit", "trip"] as const) {
          const timesMs = runs.slice(WARM_UP).map((run) => 1_000 * run[name].seconds);
          figures[`${name}P50Ms`] = median(timesMs);
          figures[`${name}P95Ms`] = percentile(timesMs, 95);
          figures[`${name}CpuP50Ms`] = median(runs.slice(WARM_UP).map((run) => run[name].cpuMs));
        }
        printFigures({ ...figures, medianStops: median(runs.map(({ day }) => day.result.stops.length)) });
      }),
    );
  })
  .parseAsync();
