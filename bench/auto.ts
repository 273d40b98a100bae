// Switches each of auto's mechanisms off in turn, and measures accuracy, themes and how far fake accounts can push a place.
import { loadCity } from "../cli/city-files.ts";
import { buildModel, type City, type Query } from "../shared/engine/index.ts";
import { hasTimes, randomSplit, sampleOf, timeSplit } from "../shared/evaluation/split.ts";
import { buildOnWorkers } from "../shared/jobs/workers.ts";
import { measureAccuracy } from "./support/accuracy.ts";
import { cityBenchmark } from "./support/command.ts";
import { measurePushing, withFakeAccounts } from "./support/pushing.ts";
import { measureThemes } from "./support/themes.ts";

/** The parameters that switch each mechanism off. Those of `at` and of no profile are covered by tests instead. */
const SWITCHES: Record<string, Query["parameters"]> = {
  "all on": {},
  "advice network": { adviceWeight: 0 },
  "tempered lift": { liftPower: 1 },
  taste: { tasteOdds: 0 },
  agreement: { agreementPower: 0 },
  "excuse for unknown places": { unknownExcused: 0 },
  "words of names": { wordWeight: 0 },
  "carry-over": { carryOver: 0 },
  "popularity discount": { discountAtDefault: 0 },
  "dislikes by links": { dislikeLinks: 0 },
  "dislikes by taste": { dislikeTaste: 0 },
  calibration: { calibrationStated: 0 },
  balance: { balance: 0 },
};

interface Options {
  novelty?: number;
  users: number;
  show?: boolean;
  switches: boolean;
}

async function measure(city: City, { novelty, users, show, switches }: Options) {
  const split = hasTimes(city) ? timeSplit(city) : randomSplit(city, 1);
  const testUsers = sampleOf(split.testUsers, users, 1);
  const model = await buildOnWorkers(split.training);
  // The pushed city keeps the honest one's ranker, which spares a second fit.
  const { city: pushedCity, target } = withFakeAccounts(model);
  const unfitted = await buildModel(pushedCity, { methods: [] });
  const pushed = { ...unfitted, auto: { ...model.auto, signals: unfitted.auto.signals } };
  const rows = Object.entries(SWITCHES)
    .slice(0, switches ? undefined : 1)
    .map(([name, parameters], row) => [
      row === 0 ? name : `no ${name}`,
      {
        ...measureAccuracy(model, testUsers, { novelty, parameters }),
        ...measureThemes(model, { novelty, parameters }, show && row === 0),
        pushed: measurePushing(pushed, testUsers, { novelty, parameters }, target),
      },
    ]);
  console.table(Object.fromEntries(rows));
}

await cityBenchmark("measure auto's default answer, with each mechanism switched off in turn")
  .option("--novelty <n>", "the default unless given", Number)
  .option("--users <n>", "test a sample of at most this many users", Number, 2_000)
  .option("--no-switches", "measure only the defaults")
  .option("--show", "print one answer for each theme")
  .action(async (folder: string, options: Options) => measure((await loadCity(folder)).city, options))
  .parseAsync();
