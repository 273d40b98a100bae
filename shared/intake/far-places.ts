// Notes on places that are probably in another city, or whose coordinates are wrong.
import type { PartialPlace } from "../domain/place.ts";
import { findTimeZones } from "../engine/time-zones/find.ts";
import { distanceMeters, type Points } from "../math/geography.ts";
import { formatCount, someOf } from "./input-file.ts";

const FAR_METERS = 100_000;
/** In a region's data, far is this many times the usual distance from the middle. */
const FAR_FACTOR = 10;

/** The middle of some places, and the distance from it beyond which a place is far from them. */
export interface Extent {
  lat: number;
  lon: number;
  farMeters: number;
}

const median = (values: Float64Array): number => values.toSorted()[(values.length - 1) >> 1];

/** Null if no point has a position. */
export function extentOf(points: Points): Extent | null {
  const [lats, lons] = [points.lat, points.lon].map((all) => Float64Array.from(all).filter(Number.isFinite));
  if (lats.length === 0) return null;
  const [lat, lon] = [median(lats), median(lons)];
  const distances = lats.map((_, i) => distanceMeters(lats[i], lons[i], lat, lon));
  return { lat, lon, farMeters: Math.max(FAR_METERS, FAR_FACTOR * median(distances)) };
}

function locatedAmong(places: Iterable<PartialPlace>) {
  const located = [...places].filter(({ lat, lon }) => typeof lat === "number" && typeof lon === "number");
  const column = (field: "lat" | "lon") => Float64Array.from(located, (place) => Number(place[field]));
  return { ids: located.map(({ id }) => id), lat: column("lat"), lon: column("lon") };
}

function notesOutside(
  extent: Extent,
  { ids, lat, lon }: ReturnType<typeof locatedAmong>,
  others: string,
): string[] {
  const isFar = (lat: number, lon: number) =>
    distanceMeters(lat, lon, extent.lat, extent.lon) > extent.farMeters;
  const far = [...ids.keys()].filter((i) => isFar(lat[i], lon[i]));
  if (far.length === 0) return [];
  const hint = far.some((i) => !isFar(lon[i], lat[i])) ? "; lat and lon may be swapped" : "";
  const subject = far.length === 1 ? "place lies" : "places lie";
  return [
    `${formatCount(far.length)} ${subject} far from ${others}: ${someOf(far.map((i) => ids[i]))}${hint}`,
  ];
}

/** Compares an import's places with each other. */
export function farPlaceNotes(places: Iterable<PartialPlace>): string[] {
  const located = locatedAmong(places);
  const extent = located.ids.length >= 3 && extentOf(located);
  return extent ? notesOutside(extent, located, "the others") : [];
}

/** Compares an import's places with the city that they go into. */
export function otherCityNotes(
  places: Iterable<PartialPlace>,
  city: { extent?: Extent | null; timeZone?: string | null },
): string[] {
  const located = locatedAmong(places);
  const notes = city.extent ? notesOutside(city.extent, located, "the city's other places") : [];
  const { timeZone } = findTimeZones(located);
  if (timeZone && city.timeZone && timeZone !== city.timeZone) {
    notes.push(
      `most of these places are in the time zone ${timeZone}, and the city's is ${city.timeZone}; ` +
        "a request with no position will use whichever has more places",
    );
  }
  return notes;
}
