// Simulates experiments on a city's held-out visits. docs/internals/feedback.md has the method and the figures.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { loadCity } from "../cli/city-files.ts";
import {
  buildModel,
  type City,
  encodeModel,
  type Model,
  openModel,
  type Query,
} from "../shared/engine/index.ts";
import { topPlaces } from "../shared/evaluation/ranking.ts";
import { hasTimes, newPlacesOf, randomSplit, sampleOf, timeSplit } from "../shared/evaluation/split.ts";
import { mean } from "../shared/evaluation/statistics.ts";
import type { Verdict } from "../shared/feedback/verdict.ts";
import { seededRandom } from "../shared/math/random.ts";
import { createWorkspace } from "../shared/math/workspace.ts";
import { measureAnswerTime } from "./support/answer-time.ts";
import { clicksPerAnswer, interleaving, PAGE, type Person, runUntil, splitTest } from "./support/clicks.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { median, note, printFigures } from "./support/measure.ts";

const CHALLENGERS: Record<string, Query> = {
  "novelty 0": { novelty: 0 },
  "novelty 0.4": { novelty: 0.4 },
  "novelty 0.8": { novelty: 0.8 },
  popular: { method: "popular" },
  lists: { method: "lists" },
};
const USERS = 2_000;
const RUNS = 200;
const EQUAL_RUNS = 1_000;
/** Past the point at which most equal rankings get "no difference". */
const EQUAL_VOTES = 20_000;
const MOST_VOTES = 100_000;
const WINNERS: Verdict[] = ["challenger", "current"];

const random = seededRandom(1);
const repeat = <Result>(count: number, run: () => Result) => Array.from({ length: count }, run);

function falseVerdictShare(people: Person[]): number {
  const outcomes = interleaving(people, random);
  const runs = repeat(EQUAL_RUNS, () => runUntil(WINNERS, EQUAL_VOTES, outcomes, random));
  return mean(runs.map(({ verdict }) => Number(WINNERS.includes(verdict))));
}

function compare(people: Person[]) {
  const gain = clicksPerAnswer(people, "challenger") / clicksPerAnswer(people, "current") - 1;
  const [drafted, split] = [interleaving(people, random), splitTest(people)];
  const runs = repeat(RUNS, () => runUntil([...WINNERS, "no difference"], MOST_VOTES, drafted, random));
  const answers = median(runs.map((run) => run.answers));
  const splitAnswers = median(repeat(RUNS, () => runUntil(WINNERS, MOST_VOTES, split, random).answers));
  return {
    percentMoreClicks: 100 * gain,
    shareOfWins: drafted.won,
    namedTheBetter: mean(
      runs.map(({ verdict }) => Number(verdict === (gain > 0 ? "challenger" : "current"))),
    ),
    answers: Math.round(answers),
    splitAnswers: Math.round(splitAnswers),
    shareOfSplit: answers / splitAnswers,
  };
}

async function modelOf(training: City, keptIn?: string): Promise<Model> {
  if (keptIn && existsSync(keptIn)) return openModel(new Uint8Array(await readFile(keptIn)));
  note("building the model");
  const model = await buildModel(training);
  if (keptIn) await writeFile(keptIn, encodeModel(model));
  return model;
}

async function measure(city: City, { keepIn, timeOnly }: { keepIn?: string; timeOnly?: boolean }) {
  const split = hasTimes(city) ? timeSplit(city) : randomSplit(city, 1);
  const model = await modelOf(split.training, keepIn);
  const time = await measureAnswerTime(model);
  if (timeOnly) return printFigures(time);

  const users = sampleOf(
    split.testUsers.filter((user) => newPlacesOf(user).size > 0),
    USERS,
    1,
  );
  const workspace = createWorkspace();
  const rankingsBy = (query: Query) =>
    users.map(({ history }) =>
      topPlaces(model, history, query, (place) => !history.places.includes(place), PAGE, workspace),
    );
  const current = rankingsBy({});
  const pairs = Object.entries(CHALLENGERS).map(([name, query]) => ({
    name,
    people: rankingsBy(query).map((challenger, i) => ({
      wanted: newPlacesOf(users[i]),
      current: current[i],
      challenger,
    })),
  }));

  const { people } = pairs[2];
  const swapped = people.map((person) => ({
    ...person,
    current: person.challenger,
    challenger: person.current,
  }));
  printFigures({
    users: users.length,
    falseVerdicts: {
      eachBetterForHalf: falseVerdictShare([...people, ...swapped]),
      clicksByPositionAlone: falseVerdictShare(people.map((person) => ({ ...person, wanted: new Set() }))),
    },
    challengers: Object.fromEntries(pairs.map((pair) => [pair.name, compare(pair.people)])),
    time,
  });
}

await cityBenchmark("simulate experiments against split tests, and time what they add to a request")
  .option("--keep-in <file>", "save the model here, or use the one that is here", fromUsersFolder)
  .option("--time-only", "skip the simulation")
  .action(async (folder: string, options) => measure((await loadCity(folder)).city, options))
  .parseAsync();
