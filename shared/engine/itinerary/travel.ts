import { distanceMeters } from "../../math/geography.ts";

export interface Point {
  lat: number;
  lon: number;
}

/** Streets are about this much longer than the straight line. */
const DETOUR = 1.3;

/** The minutes lost at both ends of a leg, as in parking, and the speed between them. */
type Pace = readonly [setupMinutes: number, kmPerHour: number];
export const WALKING_KM_PER_HOUR = 4.8;
const ON_FOOT: Pace = [0, WALKING_KM_PER_HOUR];

/**
 * A leg takes the quickest of its mode's paces: nobody drives to the next door, and a long drive leaves the streets.
 * That keeps time concave in distance, so that no detour is quicker than the direct way, as the solver requires.
 */
const PACES = {
  walk: [ON_FOOT],
  bike: [ON_FOOT, [4, 14]],
  drive: [ON_FOOT, [8, 22], [22, 65]],
} satisfies Record<string, Pace[]>;

export type Travel = keyof typeof PACES;
export const TRAVEL_MODES = Object.keys(PACES) as [Travel, ...Travel[]];

export const travelMeters = (from: Point, to: Point): number =>
  DETOUR * distanceMeters(from.lat, from.lon, to.lat, to.lon);

/** In whole minutes, rounded up. */
export function travelMinutes(travel: Travel, from: Point, to: Point): number {
  const km = travelMeters(from, to) / 1_000;
  let least = Number.POSITIVE_INFINITY;
  for (const [setupMinutes, kmPerHour] of PACES[travel])
    least = Math.min(least, setupMinutes + (60 * km) / kmPerHour);
  return Math.ceil(least);
}
