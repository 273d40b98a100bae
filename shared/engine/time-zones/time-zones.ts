import { nearestPoints, type SpatialIndex } from "../../math/spatial-index.ts";

export interface PlaceZones {
  /** IANA names, the zone with the most places first. */
  names: string[];
  /** Each place's index into `names`; 0 for a place with no position. */
  codes: Uint16Array;
}

export interface TimeZones {
  /** The zone that most places are in; null if no place has a position. */
  timeZone: string | null;
  /** Null where all places are in that one zone. */
  placeZones: PlaceZones | null;
}

/** The zone of the place that is nearest to a position. Without a position, the zone that most places are in. */
export function timeZoneAt(
  { timeZone, placeZones, spatial }: TimeZones & { spatial: SpatialIndex },
  { lat, lon }: { lat?: number; lon?: number } = {},
): string | null {
  if (!placeZones || lat === undefined || lon === undefined) return timeZone;
  const [nearest] = nearestPoints(spatial, lat, lon, 1);
  return placeZones.names[placeZones.codes[nearest]];
}
