import { WIDTH } from "../../../math/dense.ts";
import { createFactorSolver, dot, type Factors } from "../../../math/factors.ts";
import { seededRandom, shuffle } from "../../../math/random.ts";
import {
  columnCounts,
  filterEntries,
  range,
  rowCount,
  rowLength,
  rowOf,
  type Sparse,
  sparseFromRows,
  transpose,
} from "../../../math/sparse.ts";
import { scratchPer } from "../../../math/workspace.ts";
import type { LowRank, Signals } from "../../model/auto-index.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { shareOf } from "../candidates/candidates.ts";
import { SOURCE_NAMES } from "../candidates/sources.ts";
import { featureGroup } from "./feature.ts";

// Implicit ALS over a city's busiest places. Where most people have been to most of them, links say little,
// and latent tastes say more.

/** A place with fewer users has no vector worth its time. */
const FEWEST_USERS = 12;
/** So few dimensions can't tell more places apart, and the build's cost stays bounded. */
const MOST_PLACES = 4_000;
const MOST_USERS = 10_000;
const ROUNDS = 5;
const STEPS = 3;
const PROFILE_STEPS = 4;

export const SOLVE_VECTORS: Task<{ matrix: Sparse; other: Factors; start: Float32Array }, Float32Array> = {
  name: "auto/solve-vectors",
  run({ matrix, other, start }, from, to) {
    const { solveVector } = createFactorSolver();
    const vectors = start.slice(from * WIDTH, to * WIDTH);
    for (let row = from; row < to; row++) {
      const at = (row - from) * WIDTH;
      solveVector(other, rowOf(matrix, row), vectors.subarray(at, at + WIDTH), STEPS);
    }
    return vectors;
  },
};

/** Factorises who likes which of the most popular places. Null where none is busy enough. */
export async function lowRankOf(
  liked: Sparse,
  byPopularity: Uint32Array,
  parallel: Parallel,
): Promise<LowRank | null> {
  const userCounts = columnCounts(liked, byPopularity.length);
  const places = byPopularity.filter((place) => userCounts[place] >= FEWEST_USERS).subarray(0, MOST_PLACES);
  if (places.length < WIDTH) return null;
  const rows = new Int32Array(byPopularity.length).fill(-1);
  for (const [row, place] of places.entries()) rows[place] = row;
  const known = filterEntries(liked, (_user, place) => rows[place] >= 0);
  const telling = range(rowCount(known)).filter((user) => rowLength(known, user) > 1);
  const random = seededRandom(1);
  const byUser = sparseFromRows(
    Array.from(shuffle(telling, random).subarray(0, MOST_USERS), (user) =>
      rowOf(known, user).map((place) => rows[place]),
    ),
  );
  const byPlace = transpose(byUser, places.length);

  const { factorsOf } = createFactorSolver();
  async function solve(matrix: Sparse, other: Float32Array, vectors: Float32Array): Promise<void> {
    const blocks = blocksOf(rowCount(matrix), (row) => WIDTH + rowLength(matrix, row), 4);
    const input = { matrix, other: factorsOf(other.slice()), start: vectors.slice() };
    for (const [i, part] of (await parallel(SOLVE_VECTORS, input, blocks)).entries())
      vectors.set(part, blocks[i][0] * WIDTH);
  }
  const users = new Float32Array(rowCount(byUser) * WIDTH);
  const vectors = new Float32Array(places.length * WIDTH).map(() => (random() - 0.5) / 10);
  for (let round = 0; round < ROUNDS; round++) {
    await solve(byUser, vectors, users);
    await solve(byPlace, users, vectors);
  }
  return { rows, ...factorsOf(vectors) };
}

const solverOf = scratchPer((_: Signals) => createFactorSolver());
const [COVISITS, NEIGHBOURS] = [SOURCE_NAMES.indexOf("covisits"), SOURCE_NAMES.indexOf("neighbours")];

/** The live profile's vector times the place's. By the privacy floor, only a place that people tie to the profile has it. */
export const LOW_RANK = featureGroup({
  task: "general",
  features: { lowRank: "linear", lowRankLog: 0.02 },
  write({ request: { signals, likes, isShortProfile, workspace }, candidates, places }, out) {
    if (!signals.lowRank || isShortProfile) return;
    const { rows, vectors } = signals.lowRank;
    const liked = likes.map(({ place }) => rows[place]).filter((row) => row >= 0);
    const vector = new Float32Array(WIDTH);
    solverOf(workspace, signals).solveVector(signals.lowRank, liked, vector, PROFILE_STEPS);
    for (let row = 0; row < places.length; row++) {
      const place = places[row];
      if (rows[place] < 0) continue;
      if (shareOf(candidates, COVISITS, place) + shareOf(candidates, NEIGHBOURS, place) === 0) continue;
      out.lowRank[row] = dot(vector, vectors, rows[place] * WIDTH);
      out.lowRankLog[row] = Math.max(0, out.lowRank[row]);
    }
  },
});
