import type { Sparse } from "../../../math/sparse.ts";
import { placeCount, userCount } from "../../dataset/city.ts";
import { HUB_COUNT, type NeighbourModel } from "../../model/neighbour-index.ts";

/** A set of users, arranged to tell quickly whether another user has two visited places in common with one of them. */
export interface Frontier {
  isLinkedTo(user: number): boolean;
}

/** The scratch memory of one search. Each pass marks users with a new number, so the arrays never need clearing. */
export interface SearchScratch {
  /** How many visits it has read so far. */
  reads: number;
  lastMark: number;
  /** By user, the last test of a frontier in which they were met. */
  tested: Uint32Array;
  /** By user, the last mark that `someCovisitor` gave them. */
  marks: Uint32Array;
}

export const createSearchScratch = (model: NeighbourModel): SearchScratch => ({
  reads: 0,
  lastMark: 0,
  tested: new Uint32Array(userCount(model)),
  marks: new Uint32Array(userCount(model)),
});

/** Indexing a visit costs about as much as reading this many. */
const INDEXING_COST = 4;

/**
 * Hubs are the 32 most popular places, and each user has a bit for each that they visited. So shared hubs are found
 * from bits, and only the visitors of other places are read, until one member turns up twice.
 */
export function frontierOf(model: NeighbourModel, members: readonly number[], work: SearchScratch): Frontier {
  const { activity } = model;
  const { hubs, visitedCounts } = model.neighbourIndex;
  const partners = hubPartners(hubs.ofUser, members);
  const isMember = new Uint8Array(userCount(model));
  let indexAfter = work.reads + placeCount(model);
  for (const user of members) {
    isMember[user] = 1;
    indexAfter += INDEXING_COST * visitedCounts[user];
  }
  let visitors: Sparse & { entries?: Uint32Array } = model.visitors;

  function meetsMemberTwice(user: number, ownHubs: number): boolean {
    const { offsets, columns, entries } = visitors;
    const { tested } = work;
    const test = ++work.lastMark;
    for (let entry = activity.offsets[user]; entry < activity.offsets[user + 1]; entry++) {
      const place = activity.columns[entry];
      const start = offsets[place];
      const end = offsets[place + 1];
      if (start === end || activity.visits[entry] === 0 || hubs.ofPlace[place] !== 0) continue;
      work.reads += end - start;
      for (let at = start; at < end; at++) {
        const other = columns[at];
        if (entries && (isMember[other] === 0 || activity.visits[entries[at]] === 0)) continue;
        if (tested[other] === test || (hubs.ofUser[other] & ownHubs) !== 0) {
          work.reads -= end - at;
          return true;
        }
        tested[other] = test;
      }
    }
    return false;
  }

  return {
    isLinkedTo(user) {
      const ownHubs = hubs.ofUser[user];
      for (let left = ownHubs; left !== 0; left &= left - 1) {
        if ((partners[lowestBit(left)] & ownHubs) !== 0) return true;
      }
      // The members get an index of their own once passing over other visitors has cost as much as making one.
      if (visitors === model.visitors && work.reads > indexAfter) visitors = visitorsAmong(model, members);
      work.reads += visitedCounts[user];
      return meetsMemberTwice(user, ownHubs);
    },
  };
}

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** For each hub, the other hubs that some member visited as well as it. */
function hubPartners(hubsOfUser: Int32Array, members: readonly number[]): Int32Array {
  const partners = new Int32Array(HUB_COUNT);
  for (const user of members) {
    const bits = hubsOfUser[user];
    for (let left = bits; left !== 0; left &= left - 1) partners[lowestBit(left)] |= bits & ~(left & -left);
  }
  return partners;
}

/** Place → the members who visited it. */
function visitorsAmong(model: NeighbourModel, members: readonly number[]): Sparse {
  const { offsets: rows, columns: places, visits } = model.activity;
  const offsets = new Uint32Array(placeCount(model) + 1);
  for (const user of members) {
    for (let entry = rows[user]; entry < rows[user + 1]; entry++)
      if (visits[entry] > 0) offsets[places[entry]]++;
  }
  for (let place = 1; place < offsets.length; place++) offsets[place] += offsets[place - 1];
  const columns = new Uint32Array(offsets[offsets.length - 1]);
  for (const user of members) {
    for (let entry = rows[user]; entry < rows[user + 1]; entry++) {
      if (visits[entry] > 0) columns[--offsets[places[entry]]] = user;
    }
  }
  return { offsets, columns };
}

/**
 * Reports each user who visited at least two of these visited places, once, until `isEnough` returns true.
 * Returns whether it did.
 */
export function someCovisitor(
  model: NeighbourModel,
  visited: Uint32Array,
  work: SearchScratch,
  isEnough: (user: number) => boolean,
): boolean {
  const { offsets, columns, entries } = model.visitors;
  const { visits } = model.activity;
  const { hubs } = model.neighbourIndex;
  const { marks } = work;
  const met = ++work.lastMark;
  const reported = ++work.lastMark;
  const ownHubs = visited.reduce((bits, place) => bits | hubs.ofPlace[place], 0);
  const busiestHub = ownHubs & -ownHubs;

  for (const place of visited) {
    // Whoever shares the busiest hub and another place is met at the other.
    if ((hubs.ofPlace[place] & busiestHub) !== 0) continue;
    const otherHubs = ownHubs & ~hubs.ofPlace[place];
    for (let at = offsets[place]; at < offsets[place + 1]; at++) {
      const user = columns[at];
      const mark = marks[user];
      work.reads++;
      if (mark === reported || visits[entries[at]] === 0) continue;
      const isLinked = mark === met || (hubs.ofUser[user] & otherHubs) !== 0;
      marks[user] = isLinked ? reported : met;
      if (isLinked && isEnough(user)) return true;
    }
  }
  return false;
}
