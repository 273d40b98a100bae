import { boxAround, distanceMeters } from "../../math/geography.ts";
import { columnCounts } from "../../math/sparse.ts";
import { buildSpatialIndex, pointsInBox, type SpatialIndex } from "../../math/spatial-index.ts";
import type { City } from "../dataset/city.ts";
import { wordsOf } from "../fold-text.ts";
import { isAmong } from "./categories.ts";
import { radiusMetersOf } from "./describe.ts";
import type { Description, Identity } from "./identify.ts";
import { isGenericWord } from "./lexicon.ts";

/** Grounds with one entrance: all that there is to see inside is seen on that one visit. */
const ENCLOSED = ["zoo", "amusement", "museum", "historic_site", "place_of_worship", "garden"];
/** Open grounds. Only small things in them are parts. */
const OPEN = ["park", "square", "cemetery", "attraction", "market"];
const SMALL = ["monument", "attraction", "viewpoint", "garden", "playground"];
const TO_SEE = [
  ...SMALL,
  "historic_site",
  "place_of_worship",
  "museum",
  "gallery",
  "zoo",
  "amusement",
  "bridge",
];

/** How far a ride, or a place that is named after a sight, may be from the middle of a sight that has no outline. */
const REACH_METERS = 400;
/** Outlines are taken as circles, which reach past a long, thin one. So only the inner part counts, and only so far. */
const INSIDE = { shareOfRadius: 0.8, mostMeters: 600 };

/** The values of OpenStreetMap's key `attraction` that are found in parks and zoos. */
const RIDES_AND_ANIMALS =
  /^(animal|carousel|train|maze|big_wheel|drop_tower|pirate_ship|bumper_car|log_flume|river_rafting)$|_(ride|slide|coaster|carousel)$/;

const isRideOrAnimal = ({ attributes, categories }: Description): boolean =>
  RIDES_AND_ANIMALS.test(String(attributes.attraction)) ||
  categories.some((category) => /roller.coaster|theme park ride|zoo exhibit/i.test(category));

/** An attraction with no outline is a ride too, if it stands this near to so many that are known to be. */
const AMONG_RIDES = { meters: 100, rides: 2 };

function findRides(
  { places }: City,
  spatial: SpatialIndex,
  descriptions: Description[],
  identities: Identity[],
) {
  const isKnown = descriptions.map(isRideOrAnimal);
  return descriptions.map((description, place) => {
    if (isKnown[place] || identities[place].kind !== "attraction" || radiusMetersOf(description) > 0)
      return isKnown[place];
    const near = pointsInBox(spatial, boxAround(places.lat[place], places.lon[place], AMONG_RIDES.meters));
    return near.filter((other) => isKnown[other]).length >= AMONG_RIDES.rides;
  });
}

/** For each place, the sight that it is part of, plus 1; 0 for none. A whole is never a part itself. */
export function findWholes(city: City, descriptions: Description[], identities: Identity[]): Uint32Array {
  const { lat, lon, closed, shownAs } = city.places;
  const wholes = new Uint32Array(descriptions.length);
  const isOf = (place: number, kinds: string[]) => isAmong(identities[place].kind ?? "service", kinds);
  const isShown = (place: number) => !closed[place] && (shownAs?.[place] ?? place) === place;
  const grounds = [...descriptions.keys()].filter(
    (place) =>
      isOf(place, [...ENCLOSED, ...OPEN]) &&
      isShown(place) &&
      !Number.isNaN(lat[place]) &&
      descriptions[place].name !== "",
  );
  if (grounds.length === 0) return wholes;
  const spatial = buildSpatialIndex(city.places);
  const visitors = columnCounts(city.activity, descriptions.length);
  const spacedNames = descriptions.map(({ name }, place) =>
    isOf(place, [...TO_SEE, ...OPEN]) ? ` ${wordsOf(name).join(" ")} ` : "",
  );
  const radii = descriptions.map(radiusMetersOf);
  const isWhole = new Uint8Array(descriptions.length);

  // The largest first, so that a ride goes to the park and not to one of its lands. Rides come last: where the file
  // lacks their park, one of them stands for it.
  const isRide = findRides(city, spatial, descriptions, identities);
  for (const whole of grounds.sort((a, b) => Number(isRide[a]) - Number(isRide[b]) || radii[b] - radii[a])) {
    if (wholes[whole] > 0) continue;
    const words = spacedNames[whole].trim().split(" ");
    const lendsName = words.length > 1 && !words.every(isGenericWord);
    const inside = Math.min(INSIDE.shareOfRadius * radii[whole], INSIDE.mostMeters);
    const hasRides =
      isRide[whole] ||
      isOf(whole, ["zoo"]) ||
      descriptions[whole].categories.some((category) => /(theme|amusement|water).park/i.test(category));
    const outline = Math.max(2 * Math.min(radii[whole], INSIDE.mostMeters), REACH_METERS / 2);
    const reach = radii[whole] > 0 && !isRide[whole] ? outline : REACH_METERS;
    const partKinds = isOf(whole, ENCLOSED) ? TO_SEE : SMALL;
    const isPart = (place: number, meters: number): boolean => {
      const description = descriptions[place];
      if (isRide[place] && hasRides) return true;
      if (!isOf(place, partKinds) || visitors[place] > visitors[whole] || radii[place] > radii[whole])
        return false;
      if (meters < inside && hasRides && isOf(place, SMALL)) return true;
      const isNamesake = lendsName && spacedNames[place].includes(spacedNames[whole]);
      // What has an article of its own is worth a stop of its own, unless it is a square's ball or a park's fountain.
      if (description.attributes.wikipedia || description.attributes.wikidata)
        return isNamesake && isOf(place, SMALL);
      return meters < inside || isNamesake;
    };
    for (const place of pointsInBox(spatial, boxAround(lat[whole], lon[whole], reach))) {
      if (place === whole || wholes[place] > 0 || isWhole[place] || !isShown(place)) continue;
      const meters = distanceMeters(lat[whole], lon[whole], lat[place], lon[place]);
      if (meters > reach || !isPart(place, meters)) continue;
      wholes[place] = whole + 1;
      isWhole[whole] = 1;
    }
  }
  return wholes;
}
