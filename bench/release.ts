import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { indexOfString, stringAt } from "../shared/engine/dataset/strings.ts";
import { historyFromCity } from "../shared/engine/dataset/user-history.ts";
import type * as Engine from "../shared/engine/index.ts";
import { rowOf } from "../shared/math/sparse.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { cpuTimed, MB, median, note, printFigures } from "./support/measure.ts";
import { type Scenario, scenariosFor } from "./support/scenarios.ts";
import { DIST } from "./support/scratch.ts";

const ROUNDS = 3;
const WARM_UP_TURNS = 4;
const COMPARED_PER_SCENARIO = 25;
/** Relative. SimRank's walks are in single precision. */
const TOLERANCE = 1e-5;

interface ReleaseOptions {
  against: string;
  keepIn?: string;
  only: RegExp;
  ms: number;
}

type Ask = (query: Engine.Query, isPublic: boolean) => Engine.Recommendation[];

/** A checkout's library, with the model that it builds from the city's files on one thread. */
async function releaseAt(checkout: string, city: string, keptFile?: string) {
  const load = (path: string) => import(pathToFileURL(join(checkout, path)).href);
  const engine: typeof Engine = await load("dist/engine.mjs");
  const recommenderOf = (file: Uint8Array): Ask => {
    const model = engine.openModel(file);
    return (query, privacyFloor) => engine.recommend(model, query, { privacyFloor }).items;
  };
  if (keptFile && existsSync(keptFile))
    return { recommenderOf, engine, file: await readFile(keptFile), buildMs: NaN };

  note(`building with ${checkout}`);
  const { city: facts } = await (await load("cli/city-files.ts")).loadCity(city);
  const { ms, result: file } = await cpuTimed(async () => engine.encodeModel(await engine.buildModel(facts)));
  if (keptFile) await writeFile(keptFile, file);
  return { recommenderOf, engine, file, buildMs: ms };
}

/** The profile that the table would give for a user. */
function profileOf(model: Engine.Model, engine: typeof Engine, user: number): Engine.Profile {
  const { places, visits, ratings, times, friends, home } = historyFromCity(model, user);
  const entries = Array.from(places, (place, entry) => ({ id: stringAt(model.places.ids, place), entry }));
  const visitsAt = (entry: number) => {
    const timed = times ? Array.from(rowOf(times, entry), (seconds) => 1000 * seconds) : [];
    return { times: timed, untimed: visits[entry] - timed.length };
  };
  return {
    ...engine.emptyProfile(stringAt(model.users.ids, user)),
    home,
    friends: Array.from(friends, (friend) => stringAt(model.users.ids, friend)),
    ratings: new Map(entries.flatMap(({ id, entry }) => (ratings?.[entry] ? [[id, ratings[entry]]] : []))),
    visits: new Map(entries.flatMap(({ id, entry }) => (visits[entry] ? [[id, visitsAt(entry)]] : []))),
  };
}

/** The mean time of a query, over batches that double until one takes this much of the processor's time. */
async function queryMs(ask: Ask, queries: Engine.Query[], isPublic: boolean, leastMs: number) {
  for (let count = 1; ; count *= 2) {
    const { ms } = await cpuTimed(() => {
      for (let i = 0; i < count; i++) ask(queries[i % queries.length], isPublic);
    });
    if (ms >= leastMs) return ms / count;
  }
}

/** Counts the answers with the same score at each rank, and of those the ones with the same places too. */
function agreement(ours: Ask, theirs: Ask, queries: Engine.Query[]) {
  const counts = { answers: 0, sameScores: 0, samePlaces: 0 };
  for (const query of queries.slice(0, COMPARED_PER_SCENARIO)) {
    const [a, b] = [ours(query, false), theirs(query, false)];
    const isClose = (x: number, y: number) => Math.abs(x - y) <= TOLERANCE * Math.abs(y);
    counts.answers++;
    if (a.length !== b.length || !a.every(({ score }, i) => isClose(score ?? 0, b[i].score ?? 0))) continue;
    counts.sameScores++;
    counts.samePlaces += Number(a.every(({ placeId }, i) => placeId === b[i].placeId));
  }
  return Object.values(counts).join(" / ");
}

async function compare(city: string, { against, keepIn, only, ms }: ReleaseOptions) {
  if (keepIn) await mkdir(keepIn, { recursive: true });
  const kept = (name: string) => keepIn && join(keepIn, `${basename(city)}.${name}.bin`);
  const ours = await releaseAt(join(DIST, ".."), city, kept("ours"));
  const theirs = await releaseAt(against, city, kept("theirs"));
  const recommenders = [ours.recommenderOf(ours.file), theirs.recommenderOf(theirs.file)];
  const migration = await cpuTimed(() => ours.recommenderOf(theirs.file));

  const model = ours.engine.openModel(ours.file);
  const queriesOf = ({ bodies }: Scenario): Engine.Query[] =>
    bodies.map(({ ratings, userId, ...fields }) => ({
      ...fields,
      ratings: ratings && new Map(Object.entries(ratings)),
      profile: userId ? profileOf(model, ours.engine, indexOfString(model.users.ids, userId)) : undefined,
    }));

  const figures: Record<string, object> = {};
  for (const [name, scenario] of Object.entries(scenariosFor(model))) {
    if (scenario.path || !only.test(name)) continue;
    note(name);
    const queries = queriesOf(scenario);
    const rounds: number[][] = [];
    // They take turns, so that a busy spell of the machine slows both. The first turn warms the code.
    for (let round = 0; round <= ROUNDS; round++) {
      rounds.push([]);
      const leastMs = round === 0 ? WARM_UP_TURNS * ms : ms;
      for (const ask of recommenders)
        rounds[round].push(await queryMs(ask, queries, scenario.role === "public", leastMs));
    }
    const [oursMs, theirsMs] = [0, 1].map((side) => median(rounds.slice(1).map((round) => round[side])));
    figures[name] = {
      oursMs,
      theirsMs,
      timesAsFast: theirsMs / oursMs,
      ...(queries[0].method && {
        agreement: agreement(recommenders[0], recommenders[1], queries),
        agreementFromTheirFile: agreement(migration.result, recommenders[1], queries),
      }),
    };
  }
  printFigures({
    modelMb: { ours: ours.file.length / MB, theirs: theirs.file.length / MB },
    buildSeconds: { ours: ours.buildMs / 1000, theirs: theirs.buildMs / 1000 },
    openingTheirFileMs: migration.ms,
    ...figures,
  });
}

await cityBenchmark(
  "compare the library with another release's: bytes, processor time, and how many answers have the same scores / places",
)
  .requiredOption("--against <folder>", "a built checkout of the other release", fromUsersFolder)
  .option("--keep-in <folder>", "keep both models there, and use them again", fromUsersFolder)
  .option("--only <pattern>", "the kinds of request to try", (text) => new RegExp(text), /./)
  .option("--ms <n>", "the length of each turn", Number, 100)
  .action(compare)
  .parseAsync();
