/** How long the way between two points takes: an estimate from distance, unless a router has given it. */
import { distanceMeters } from "../../math/geography.ts";

export interface Point {
  lat: number;
  lon: number;
}

/** As in GeoJSON. */
export type Position = [lon: number, lat: number];

export const TRAVEL_MODES = ["transit", "walk", "bike", "drive"] as const;
export type Travel = (typeof TRAVEL_MODES)[number];

export const TRAVEL_WORDS: Record<Travel, string> = {
  transit: "by public transport",
  walk: "on foot",
  bike: "by bike",
  drive: "by car",
};

/** Streets are about this much longer than the straight line. */
const DETOUR = 1.3;
export const WALKING_KM_PER_HOUR = 4.8;

/**
 * For each vehicle: the minutes lost at both ends of a leg, as in waiting or parking; its speed in town; the metres on foot
 * to it and from it; and the same minutes and speed for a long leg, which leaves the streets.
 */
const VEHICLES = {
  transit: { lostMinutes: 12, kmPerHour: 20, walkMeters: 500, far: { lostMinutes: 22, kmPerHour: 40 } },
  bike: { lostMinutes: 4, kmPerHour: 14, walkMeters: 0, far: { lostMinutes: 4, kmPerHour: 14 } },
  drive: { lostMinutes: 8, kmPerHour: 22, walkMeters: 200, far: { lostMinutes: 22, kmPerHour: 65 } },
};

export interface Leg {
  travel: Travel;
  /** Whole minutes, rounded up. */
  minutes: number;
  meters: number;
  walkMeters: number;
  path?: Position[];
}

const minutesFor = (meters: number, kmPerHour: number): number => (0.06 * meters) / kmPerHour;

/** On foot where that is quickest: nobody drives to the next door. So no detour is quicker than the direct way. */
export function estimatedLeg(travel: Travel, from: Point, to: Point, slowdown = 1): Leg {
  const meters = Math.round(slowdown * DETOUR * distanceMeters(from.lat, from.lon, to.lat, to.lon));
  return quickest(travel, meters, minutesFor(meters, WALKING_KM_PER_HOUR));
}

function quickest(travel: Travel, meters: number, walkMinutes: number): Leg {
  if (travel !== "walk") {
    const { lostMinutes, kmPerHour, walkMeters, far } = VEHICLES[travel];
    const minutes = Math.min(
      lostMinutes + minutesFor(meters, kmPerHour),
      far.lostMinutes + minutesFor(meters, far.kmPerHour),
    );
    if (minutes < walkMinutes) return { travel, minutes: Math.ceil(minutes), meters, walkMeters };
  }
  return { travel: "walk", minutes: Math.ceil(walkMinutes), meters, walkMeters: meters };
}

/** A routed walk becomes a ride only where it is this much longer than one, as round a river. */
const RIDE_INSTEAD_MINUTES = 10;

/** What a router found for a leg that was estimated to go by `mode`. */
export function routedLeg(
  travel: Travel,
  mode: Travel,
  { seconds, meters: exactMeters, path }: { seconds: number; meters: number; path: Position[] },
): Leg {
  const [minutes, meters] = [Math.ceil(seconds / 60), Math.round(exactMeters)];
  if (mode !== "walk") {
    const { lostMinutes, walkMeters } = VEHICLES[mode];
    return { travel: mode, minutes: lostMinutes + minutes, meters, walkMeters, path };
  }
  const ride = quickest(travel, meters, minutes - RIDE_INSTEAD_MINUTES);
  return ride.travel === "walk" ? { travel: "walk", minutes, meters, walkMeters: meters, path } : ride;
}
