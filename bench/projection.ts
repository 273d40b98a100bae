import { execFileSync } from "node:child_process";
import { loadCity } from "../cli/city-files.ts";
import { placeCount, userCount } from "../shared/engine/dataset/city.ts";
import { historyFromCity } from "../shared/engine/dataset/user-history.ts";
import { scoreLists } from "../shared/engine/methods/lists/score.ts";
import { indexCity } from "../shared/engine/model/index-city.ts";
import type { ListGraph } from "../shared/engine/model/list-index.ts";
import type { IndexedCity } from "../shared/engine/model/model.ts";
import { rankPlaces } from "../shared/engine/pipeline/rank.ts";
import { range, rowLength, type Sparse, transpose } from "../shared/math/sparse.ts";
import { strongestRows } from "../shared/math/strongest-rows.ts";
import { createWorkspace } from "../shared/math/workspace.ts";
import { cityBenchmark } from "./support/command.ts";
import { median, percentile, printFigures, timed } from "./support/measure.ts";

const USERS_ASKED = 2_000;
const ROUNDS_SIDE_BY_SIDE = 5;

interface Figures {
  buildSeconds: number;
  entries: number;
  queryMsP50: number;
  queryMsP99: number;
}

/** Each user's places count as one list. A row keeps its `keep` highest cosines, in no order. */
function buildProjection(placesOf: Sparse, places: number, keep: number): ListGraph {
  const graph = { placesOf, groupsOf: transpose(placesOf, places) };
  const scales = new Float32Array(places).map((_, place) => 1 / Math.sqrt(rowLength(graph.groupsOf, place)));
  const offsets = new Uint32Array(places + 1);
  const columns = new Uint32Array(places * keep);
  const values = new Float32Array(places * keep);
  const rowOf = strongestRows(graph, null, keep, scales);
  for (let place = 0; place < places; place++) {
    const row = rowOf(place);
    columns.set(row.cells.subarray(0, row.count), offsets[place]);
    values.set(row.values.subarray(0, row.count), offsets[place]);
    offsets[place + 1] = offsets[place] + row.count;
  }
  const listed = range(places).filter((place) => rowLength(graph.groupsOf, place) > 0);
  return {
    ...graph,
    listed,
    shared: { offsets, columns, values },
    sizes: new Uint32Array(0),
    simRank: { ...graph, diagonals: [] },
    floor: null,
  };
}

/** The top ten unvisited places for evenly spaced users. */
function queryTimesMs(city: IndexedCity, graph: ListGraph): number[] {
  const index = { all: graph, floored: null };
  const workspace = createWorkspace();
  const times: number[] = [];
  const stride = Math.max(1, Math.floor(userCount(city) / USERS_ASKED));
  for (let user = 0; user < userCount(city); user += stride) {
    const history = historyFromCity(city, user);
    const start = performance.now();
    const own = new Set(history.places);
    const scoring = scoreLists(index, history, { similarity: "cosine" }, workspace);
    rankPlaces(city, scoring, { allows: (place) => !own.has(place), within: null }, 10);
    times.push(performance.now() - start);
  }
  return times;
}

async function measure(city: IndexedCity, keep: number): Promise<Figures> {
  const { seconds, result: graph } = await timed(() =>
    buildProjection(city.activity, placeCount(city), keep),
  );
  const times = queryTimesMs(city, graph);
  return {
    buildSeconds: seconds,
    entries: graph.shared.offsets[placeCount(city)],
    queryMsP50: percentile(times, 50),
    queryMsP99: percentile(times, 99),
  };
}

/** Takes turns, so that a busy spell of the machine slows both sides. */
async function compare(city: IndexedCity, keep: number, runOther: () => string) {
  const rounds: { ours: Figures; theirs: Figures }[] = [];
  for (let round = 0; round < ROUNDS_SIDE_BY_SIDE; round++) {
    const theirs = JSON.parse(runOther());
    rounds.push({ ours: await measure(city, keep), theirs });
  }
  const medians = (name: keyof Figures) => ({
    ours: median(rounds.map(({ ours }) => ours[name])),
    theirs: median(rounds.map(({ theirs }) => theirs[name])),
    ratio: median(rounds.map(({ ours, theirs }) => theirs[name] / ours[name])),
  });
  const names = ["buildSeconds", "entries", "queryMsP50", "queryMsP99"] as const;
  return Object.fromEntries(names.map((name) => [name, medians(name)]));
}

await cityBenchmark("time a cosine projection of the visits, and top-ten queries on it, on one thread")
  .argument("[keep]", "entries kept in each row", Number, 300)
  .option("--scipy", "take turns with scipy_baseline.py, and give the ratios")
  .action(async (folder: string, keep: number, { scipy }: { scipy?: true }) => {
    const city = indexCity((await loadCity(folder)).city);
    const runSciPy = () =>
      execFileSync("python3", ["bench/scipy_baseline.py", folder, String(keep)], { encoding: "utf8" });
    printFigures(await (scipy ? compare(city, keep, runSciPy) : measure(city, keep)));
  })
  .parseAsync();
