import { placeFact } from "../../support/cities.ts";

/** In Lisbon's time zone, which is an hour ahead of UTC in May. */
export const CENTRE = { lat: 38.71, lon: -9.14 };
export const DAY = { start: CENTRE, from: "2027-05-05T09:30", until: "2027-05-05T22:30" };

/** `north` and `east` are in about 100 m. */
export const placeAt = (id, kind, north, east, fields = {}) =>
  placeFact(id, {
    name: id,
    kind,
    lat: CENTRE.lat + north / 1_000,
    lon: CENTRE.lon + east / 1_000,
    ...fields,
  });

const KINDS = [
  "place_of_worship",
  "museum",
  "restaurant",
  "park",
  "cafe",
  "bar",
  "bank",
  "viewpoint",
  "hotel",
];

/** A made-up town with no activity: six places of each kind, on a grid. */
export const town = Array.from({ length: 54 }, (_, n) =>
  placeAt(`${KINDS[n % 9]}-${n}`, KINDS[n % 9], 2 * (n % 7) - 6, 2 * Math.floor(n / 7) - 7),
);

/** An answer's stops as a request takes them. */
export const sentBack = (stops) =>
  stops.map(({ placeId, at, minutes, meal }) => ({ placeId, at, minutes, meal }));
