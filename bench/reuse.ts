// What reusing auto's weights costs at worst: they are fitted before the city's latest activity, as much as may drift.
import { loadCity } from "../cli/city-files.ts";
import { reusableOf } from "../shared/engine/build/build.ts";
import { driftBetween, MOST_DRIFT } from "../shared/engine/build/drift.ts";
import { type City, firstTime, gatherInteractions } from "../shared/engine/dataset/city.ts";
import { hasTimes, randomSplit, timeSplit } from "../shared/evaluation/split.ts";
import { buildOnWorkers } from "../shared/jobs/workers.ts";
import { mix } from "../shared/math/random.ts";
import { filterEntries, range } from "../shared/math/sparse.ts";
import { measureAccuracy } from "./support/accuracy.ts";
import { cityBenchmark } from "./support/command.ts";
import { printFigures } from "./support/measure.ts";

/** Without the pairs of a user and a place that came last or, where there are no times, some at random. */
function earlier(city: City): City {
  const { activity } = city;
  const order = range(activity.columns.length).sort(
    (a, b) => firstTime(activity, a) - firstTime(activity, b) || mix(a) - mix(b),
  );
  const later = new Set(order.subarray(Math.ceil(order.length / (1 + MOST_DRIFT))));
  const { entries, ...kept } = filterEntries(activity, (_user, _place, entry) => !later.has(entry));
  return { ...city, activity: { ...kept, ...gatherInteractions(activity, entries) } };
}

async function measure(city: City) {
  const { training, testUsers } = hasTimes(city) ? timeSplit(city) : randomSplit(city, 1);
  const before = earlier(training);
  const reuse = reusableOf(await buildOnWorkers(before));
  const models = [await buildOnWorkers(training, { reuse }), await buildOnWorkers(training)];
  const [reused, full] = models.map((model) => measureAccuracy(model, testUsers, {}));
  const ways = ["visits", "ratings", "filtered"] as const;
  const percentChange = Object.fromEntries(ways.map((way) => [way, 100 * (reused[way] / full[way] - 1)]));
  printFigures({
    drift: driftBetween(before, training),
    users: testUsers.length,
    reused,
    full,
    percentChange,
  });
}

await cityBenchmark("compare NDCG@20 with reused weights and with a full build, on held-out visits")
  .action(async (folder: string) => measure((await loadCity(folder)).city))
  .parseAsync();
