import { kindInfo } from "../../domain/kinds.ts";
import { boxAround } from "../../math/geography.ts";
import { buildSpatialIndex, pointsInBox } from "../../math/spatial-index.ts";
import type { Places } from "../dataset/city.ts";
import type { Description, Identity } from "./identify.ts";

/** A place with this many gates, terminals or lounges within this distance is inside an airport. */
const AIRPORT = { parts: 3, radiusMeters: 400 };

/** An airport's terminals go by the code that its name starts with: "Terminal 4 at BOS". */
const LEADING_CODE = /^[A-Z]{3}(?= .*(Airport|International))/g;
const CODES = /\b[A-Z]{3}\b/g;

/**
 * 1 for each place of an errand's kind, and for each one inside an airport. It also gives an airport's terminals the
 * kind `airport`, since by their names they could be stations.
 */
export function findErrands(identities: Identity[], descriptions: Description[], places: Places): Uint8Array {
  const errands = Uint8Array.from(identities, ({ kind }) => Number(kindInfo(kind).errand));
  const isAirport = (place: number) => identities[place].kind === "airport";
  const codes = new Set(
    descriptions.flatMap(({ name }, place) => (isAirport(place) && name.match(LEADING_CODE)) || []),
  );
  const airportParts = [...identities.keys()].filter(
    (place) =>
      isAirport(place) ||
      (errands[place] && descriptions[place].name.match(CODES)?.some((code) => codes.has(code))),
  );
  for (const part of airportParts) {
    if (identities[part].kind === "station" && identities[part].isByName) identities[part].kind = "airport";
  }
  if (airportParts.length < AIRPORT.parts) return errands;
  const spatial = buildSpatialIndex(places);
  const partsNearby = new Uint32Array(errands.length);
  for (const part of airportParts) {
    if (Number.isNaN(places.lat[part])) continue;
    for (const place of pointsInBox(
      spatial,
      boxAround(places.lat[part], places.lon[part], AIRPORT.radiusMeters),
    )) {
      if (++partsNearby[place] >= AIRPORT.parts) errands[place] = 1;
    }
  }
  return errands;
}
