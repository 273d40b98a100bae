import type { Points } from "../../../math/geography.ts";
import { EARTH_RADIUS_METERS } from "../../../math/geography.ts";
import type { Sparse } from "../../../math/sparse.ts";
import type { Task } from "../../model/parallel.ts";

export const CENTRE_RADIUS_METERS = 1_000;

/** On the unit sphere, where comparing chords is comparing great-circle distances without the trigonometry. */
const RADIUS_SQUARED = (2 * Math.sin(CENTRE_RADIUS_METERS / EARTH_RADIUS_METERS / 2)) ** 2;

/** Up to this many candidates are quicker to try one by one than to split. */
const FEW_CANDIDATES = 24;

const AXES = ["x", "y", "z"] as const;
type Vector = Record<(typeof AXES)[number], number>;

interface VisitedPoint extends Vector {
  place: number;
  visits: number;
}

interface Best {
  place: number;
  visits: number;
}

/**
 * The visited place with the most of one user's visits within 1 km (Algorithm 1 of the neighbour-selection
 * paper), or -1 if none has coordinates. Ties go to the lower place.
 */
export function centreOf({ lat, lon }: Points, places: Uint32Array, visits: Uint32Array): number {
  const points: VisitedPoint[] = [];
  for (let i = 0; i < places.length; i++) {
    const place = places[i];
    if (visits[i] === 0 || Number.isNaN(lat[place] + lon[place])) continue;
    const north = (lat[place] * Math.PI) / 180;
    const east = (lon[place] * Math.PI) / 180;
    const ring = Math.cos(north);
    points.push({
      x: ring * Math.cos(east),
      y: ring * Math.sin(east),
      z: Math.sin(north),
      place,
      visits: visits[i],
    });
  }
  const best = { place: -1, visits: 0 };
  search(points, points, 0, best);
  return best.place;
}

/**
 * Branch and bound, so that a user with thousands of places doesn't take quadratic time. `sureVisits` counts the
 * visits known to be near every candidate, and `points` are those still undecided. Each split of the candidates
 * decides more of them.
 */
function search(candidates: VisitedPoint[], points: VisitedPoint[], sureVisits: number, best: Best): void {
  if (candidates.length <= FEW_CANDIDATES || points.length === 0) {
    for (const candidate of candidates) tryCandidate(candidate, points, sureVisits, best);
    return;
  }
  const { low, high } = boxOf(candidates);
  const unsure: VisitedPoint[] = [];
  let sure = sureVisits;
  let atMost = sureVisits;
  for (const point of points) {
    if (nearestSquared(point, low, high) > RADIUS_SQUARED) continue;
    atMost += point.visits;
    if (farthestSquared(point, low, high) <= RADIUS_SQUARED) sure += point.visits;
    else unsure.push(point);
  }
  if (atMost < best.visits) return;

  const axis = AXES.reduce((a, b) => (high[a] - low[a] >= high[b] - low[b] ? a : b));
  const middle = (low[axis] + high[axis]) / 2;
  const below = candidates.filter((point) => point[axis] < middle);
  if (below.length === 0) {
    for (const candidate of candidates) tryCandidate(candidate, unsure, sure, best);
    return;
  }
  const above = candidates.filter((point) => point[axis] >= middle);
  // The fuller half more likely holds the centre, which then rules out more of the other.
  for (const half of below.length >= above.length ? [below, above] : [above, below]) {
    search(half, unsure, sure, best);
  }
}

function tryCandidate(
  { x, y, z, place }: VisitedPoint,
  points: VisitedPoint[],
  sureVisits: number,
  best: Best,
): void {
  let visits = sureVisits;
  for (const point of points) {
    if (lengthSquared(point.x - x, point.y - y, point.z - z) <= RADIUS_SQUARED) visits += point.visits;
  }
  if (visits > best.visits || (visits === best.visits && place < best.place)) {
    best.place = place;
    best.visits = visits;
  }
}

function boxOf(points: VisitedPoint[]): { low: Vector; high: Vector } {
  const low = { x: Infinity, y: Infinity, z: Infinity };
  const high = { x: -Infinity, y: -Infinity, z: -Infinity };
  for (const { x, y, z } of points) {
    low.x = Math.min(low.x, x);
    low.y = Math.min(low.y, y);
    low.z = Math.min(low.z, z);
    high.x = Math.max(high.x, x);
    high.y = Math.max(high.y, y);
    high.z = Math.max(high.z, z);
  }
  return { low, high };
}

const lengthSquared = (x: number, y: number, z: number): number => x * x + y * y + z * z;

const nearestSquared = ({ x, y, z }: Vector, low: Vector, high: Vector): number =>
  lengthSquared(
    Math.max(low.x - x, x - high.x, 0),
    Math.max(low.y - y, y - high.y, 0),
    Math.max(low.z - z, z - high.z, 0),
  );

const farthestSquared = ({ x, y, z }: Vector, low: Vector, high: Vector): number =>
  lengthSquared(
    Math.max(x - low.x, high.x - x),
    Math.max(y - low.y, high.y - y),
    Math.max(z - low.z, high.z - z),
  );

export const CENTRES_TASK: Task<Points & Sparse & { visits: Uint32Array }, Int32Array> = {
  name: "neighbour-centres",
  run(input, from, to) {
    const { offsets, columns, visits } = input;
    return Int32Array.from({ length: to - from }, (_, i) => {
      const start = offsets[from + i];
      const end = offsets[from + i + 1];
      return centreOf(input, columns.subarray(start, end), visits.subarray(start, end));
    });
  },
};
