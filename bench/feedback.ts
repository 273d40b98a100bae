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
import {
  clicksPerAnswer,
  type Design,
  interleaving,
  PAGE,
  type Person,
  runUntil,
  splitTest,
} from "./support/clicks.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { median, note, printFigures } from "./support/measure.ts";

const CHALLENGERS: Record<string, Query> = {
  "novelty 0": { novelty: 0 },
  "novelty 0.8": { novelty: 0.8 },
  popular: { method: "popular" },
  lists: { method: "lists" },
};
const USERS = 2_000;
/** The keenest fifth of users go over a page 30 times as often as the least keen. */
const KEENNESS = [0.1, 0.3, 0.6, 1, 3];
const RUNS = 1_000;
/** Past the point at which most equal rankings get "no difference". */
const EQUAL_VOTES = 20_000;
const MOST_VOTES = 100_000;
/** For a smaller difference in clicks, a split test seldom ends within `MOST_VOTES`. */
const LEAST_GAIN = 0.02;
const WINNERS: Verdict[] = ["challenger", "current"];

const random = seededRandom(1);
const repeat = <Result>(count: number, run: () => Result) => Array.from({ length: count }, run);

function falseVerdictShare(people: Person[]): number {
  const design = interleaving(people);
  const runs = repeat(RUNS, () => runUntil(WINNERS, EQUAL_VOTES, design, random));
  return mean(runs.map(({ verdict }) => Number(WINNERS.includes(verdict))));
}

const runsOf = (design: Design, endings = WINNERS) =>
  repeat(RUNS, () => runUntil(endings, MOST_VOTES, design, random));
const answersIn = (runs: { answers: number }[]) => Math.round(median(runs.map((run) => run.answers)));

/** A split test is run on mean clicks and on who clicked more, and the quicker counts. */
const splitAnswersOf = (people: Person[]) =>
  Math.min(...[Infinity, 1].map((mostVote) => answersIn(runsOf(splitTest(people, mostVote)))));

function compare(people: Person[]) {
  const gain = clicksPerAnswer(people, "challenger") / clicksPerAnswer(people, "current") - 1;
  const runs = runsOf(interleaving(people), [...WINNERS, "no difference"]);
  const shareNaming = (wanted: Verdict) => mean(runs.map(({ verdict }) => Number(verdict === wanted)));
  const figures = {
    percentMoreClicks: 100 * gain,
    namedTheBetter: shareNaming(gain > 0 ? "challenger" : "current"),
    namedTheWorse: shareNaming(gain > 0 ? "current" : "challenger"),
    answers: answersIn(runs),
  };
  if (Math.abs(gain) < LEAST_GAIN) return figures;
  const splitAnswers = splitAnswersOf(people);
  const alike = people.filter(({ keenness }) => keenness === 1);
  return {
    ...figures,
    splitAnswers,
    shareOfSplit: figures.answers / splitAnswers,
    withEqualCredits: answersIn(runsOf(interleaving(people, Math.sign))) / splitAnswers,
    withEquallyKeenUsers: answersIn(runsOf(interleaving(alike))) / splitAnswersOf(alike),
  };
}

async function modelOf(training: City, keptIn?: string): Promise<Model> {
  if (keptIn && existsSync(keptIn)) return openModel(new Uint8Array(await readFile(keptIn)));
  note("building the model");
  const model = await buildModel(training);
  if (keptIn) await writeFile(keptIn, encodeModel(model));
  return model;
}

async function measure(city: City, { keepIn, time }: { keepIn?: string; time?: boolean }) {
  const split = hasTimes(city) ? timeSplit(city) : randomSplit(city, 1);
  const model = await modelOf(split.training, keepIn);
  if (time) return printFigures(await measureAnswerTime(model));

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
    people: rankingsBy(query).flatMap((challenger, i) => {
      const wanted = newPlacesOf(users[i]);
      return KEENNESS.map((keenness) => ({ wanted, keenness, current: current[i], challenger }));
    }),
  }));

  const { people } = pairs[1];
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
  });
}

await cityBenchmark("simulate experiments against split tests, or time what they add to a request")
  .option("--keep-in <file>", "save the model here, or use the one that is here", fromUsersFolder)
  .option("--time", "time requests, in place of the simulation")
  .action(async (folder: string, options) => measure((await loadCity(folder)).city, options))
  .parseAsync();
