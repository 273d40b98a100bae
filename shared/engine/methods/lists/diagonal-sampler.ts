import { cachedPer } from "../../../math/cached.ts";
import { type Random, randomBelow, seededRandom } from "../../../math/random.ts";
import { rowCount, rowLength, type Sparse } from "../../../math/sparse.ts";
import type { DiagonalInput } from "../../model/list-index.ts";
import type { Task } from "../../model/parallel.ts";

/** One bit each in a 32-bit word. */
const WALKERS = 32;
const STEPS = 20;
const PILOT_ROUNDS = 2;
/** More rounds go to nodes whose walks meet often: their estimates vary most, and weigh most in a score. */
const ROUNDS_PER_MEETING_RATE = 40;

/**
 * Estimates D(k) = 1 − decay × (mean SimRank of k's neighbours), by when random walks from those neighbours
 * first meet (Tian and Xiao 2016). Every two of 32 walkers count as a pair, which gives 496 pairs for the
 * price of 16. Nodes are the places, then the lists; the output has one array per decay.
 */
export const sampleDiagonals: Task<DiagonalInput, Float32Array[]> = {
  name: "sample-simrank-diagonals",
  run(input, from, to) {
    const walk = walkOf(input);
    const diagonals = input.decays.map(() => new Float32Array(to - from));
    for (let node = from; node < to; node++) {
      const degree = rowLength(walk.graph, node);
      const rates = degree > 1 ? firstMeetingRates(walk, node) : [];
      for (const [i, decay] of input.decays.entries()) {
        // Two walks take the same neighbour with probability 1 / degree, which needs no sampling.
        const mean = degree === 0 ? 0 : 1 / degree + (1 - 1 / degree) * discounted(rates, decay);
        diagonals[i][node - from] = 1 - decay * mean;
      }
    }
    return diagonals;
  },
};

interface Walk {
  graph: Sparse;
  /** For each node, a bit for each walker that stands on it. */
  occupants: Int32Array;
  positions: Uint32Array;
  /** For each walker, a bit for each earlier walker that it has met. */
  met: Int32Array;
}

const walkOf = cachedPer(({ groupsOf, placesOf }: DiagonalInput): Walk => {
  const places = rowCount(groupsOf);
  const entries = groupsOf.columns.length;
  const offsets = new Uint32Array(places + placesOf.offsets.length);
  offsets.set(groupsOf.offsets);
  offsets.set(
    placesOf.offsets.map((offset) => entries + offset),
    places,
  );
  const columns = new Uint32Array(2 * entries);
  columns.set(groupsOf.columns.map((list) => places + list));
  columns.set(placesOf.columns, entries);
  return {
    graph: { offsets, columns },
    occupants: new Int32Array(offsets.length),
    positions: new Uint32Array(WALKERS),
    met: new Int32Array(WALKERS),
  };
});

const discounted = (rates: readonly number[], decay: number): number =>
  rates.reduceRight((later, rate) => decay * (rate + later), 0);

/** For each step, the share of pairs from different neighbours of the node that first meet then. */
function firstMeetingRates(walk: Walk, node: number): number[] {
  const random = seededRandom(node);
  const meetings = new Array<number>(STEPS).fill(0);
  let pairs = 0;
  for (let round = 0; round < PILOT_ROUNDS; round++) pairs += walkRound(walk, node, random, meetings);
  const moreRounds = Math.floor((ROUNDS_PER_MEETING_RATE * discounted(meetings, 0.8)) / pairs);
  for (let round = 0; round < moreRounds; round++) pairs += walkRound(walk, node, random, meetings);
  return meetings.map((count) => count / pairs);
}

/** Adds one round's first meetings by step, and gives the number of pairs that started apart. */
function walkRound(walk: Walk, node: number, random: Random, meetings: number[]): number {
  const { positions } = walk;
  const { offsets, columns } = walk.graph;
  const degree = offsets[node + 1] - offsets[node];
  // An equal number on each neighbour, where there are enough walkers for that.
  const walkers = degree <= WALKERS ? WALKERS - (WALKERS % degree) : WALKERS;
  for (let walker = 0; walker < walkers; walker++) {
    positions[walker] =
      columns[offsets[node] + (degree <= WALKERS ? walker % degree : randomBelow(random, degree))];
  }
  walk.met.fill(0);
  const pairs = (walkers * (walkers - 1)) / 2 - countNewMeetings(walk, walkers);
  // Xorshift, inline: a call per step would double the time.
  let bits = (random() * 2 ** 32) | 1;
  for (let step = 0; step < STEPS; step++) {
    for (let walker = 0; walker < walkers; walker++) {
      bits ^= bits << 13;
      bits ^= bits >>> 17;
      bits ^= bits << 5;
      const first = offsets[positions[walker]];
      const choices = offsets[positions[walker] + 1] - first;
      positions[walker] = columns[first + (((bits >>> 1) * 2 ** -31 * choices) | 0)];
    }
    meetings[step] += countNewMeetings(walk, walkers);
  }
  return pairs;
}

function countNewMeetings({ occupants, positions, met }: Walk, walkers: number): number {
  let count = 0;
  for (let walker = 0; walker < walkers; walker++) {
    const here = occupants[positions[walker]];
    count += bitCount(here & ~met[walker]);
    met[walker] |= here;
    occupants[positions[walker]] = here | (1 << walker);
  }
  for (let walker = 0; walker < walkers; walker++) occupants[positions[walker]] = 0;
  return count;
}

function bitCount(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
