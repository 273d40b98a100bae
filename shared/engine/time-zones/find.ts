import tzLookup from "@photostructure/tz-lookup";
import type { Places } from "../dataset/place-columns.ts";
import type { TimeZones } from "./time-zones.ts";

/** Looks up each place's zone on a map of the world. A model keeps the result, so that requests need no map. */
export function findTimeZones({ lat, lon }: Pick<Places, "lat" | "lon">): TimeZones {
  const zones = Array.from(lat, (_, place) =>
    Math.abs(lat[place]) <= 90 && Math.abs(lon[place]) <= 180 ? tzLookup(lat[place], lon[place]) : null,
  );
  const counts = new Map<string, number>();
  for (const zone of zones) if (zone) counts.set(zone, (counts.get(zone) ?? 0) + 1);
  const names = [...counts].sort(([, a], [, b]) => b - a).map(([name]) => name);
  const codes = Uint16Array.from(zones, (zone) => (zone ? names.indexOf(zone) : 0));
  return { timeZone: names[0] ?? null, placeZones: names.length > 1 ? { names, codes } : null };
}
