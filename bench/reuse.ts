// What reusing auto's weights costs: they are fitted before the latest 5% of the city's activity.
import { loadCity } from "../cli/city-files.ts";
import { reusableOf } from "../shared/engine/build/build.ts";
import { driftBetween, MOST_DRIFT } from "../shared/engine/build/drift.ts";
import { type City, firstTime, gatherInteractions } from "../shared/engine/dataset/city.ts";
import { hasTimes, randomSplit, type Split, timeSplit } from "../shared/evaluation/split.ts";
import { mean } from "../shared/evaluation/statistics.ts";
import { buildOnWorkers } from "../shared/jobs/workers.ts";
import { mix } from "../shared/math/random.ts";
import { filterEntries, range } from "../shared/math/sparse.ts";
import { measureAccuracy } from "./support/accuracy.ts";
import { cityBenchmark } from "./support/command.ts";
import { note, printFigures } from "./support/measure.ts";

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

const WAYS = ["visits", "ratings", "filtered"] as const;

/** For each way of asking, by how many percent NDCG@20 is higher with the reused weights. */
async function compare({ training, testUsers }: Split) {
  const before = earlier(training);
  const reuse = reusableOf(await buildOnWorkers(before));
  const models = [await buildOnWorkers(training, { reuse }), await buildOnWorkers(training)];
  const [reused, full] = models.map((model) => measureAccuracy(model, testUsers, {}));
  const changes = WAYS.map((way) => 100 * (reused[way] / full[way] - 1));
  note(
    `drift ${driftBetween(before, training).toFixed(3)}: ${changes.map((change) => change.toFixed(1)).join(", ")}`,
  );
  return changes;
}

/** Two fits differ by chance, so one split says little. */
async function measure(city: City, splits: number) {
  const rows: number[][] = [];
  for (let seed = 1; seed <= splits; seed++)
    rows.push(await compare(seed === 1 && hasTimes(city) ? timeSplit(city) : randomSplit(city, seed)));
  const figures = WAYS.map((way, i) => {
    const changes = rows.map((row) => row[i]);
    return [way, { meanPercent: mean(changes), least: Math.min(...changes), most: Math.max(...changes) }];
  });
  printFigures(Object.fromEntries(figures));
}

await cityBenchmark("compare NDCG@20 with reused weights and with a full build, on held-out visits")
  .option("--splits <n>", "the first is by time, where visits have times, and the others random", Number, 1)
  .action(async (folder: string, { splits }: { splits: number }) =>
    measure((await loadCity(folder)).city, splits),
  )
  .parseAsync();
