import { squareMetersBetween } from "../../../math/geography.ts";
import { range, rowOf, type Sparse, sparseFromRows } from "../../../math/sparse.ts";
import { placeCount } from "../../dataset/city.ts";
import type { Places } from "../../dataset/place-columns.ts";
import { indexOfString, stringAt } from "../../dataset/strings.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { LINKS } from "../parameters.ts";
import { FIND_NEAREST, placePositions } from "./content-links.ts";

/** An earlier model's places, and the nearest of each. */
export interface EarlierNearest extends Pick<Places, "ids" | "lat" | "lon"> {
  nearest: Sparse;
}

/** Each new position is compared with every place, so with more a new search is as quick. */
const MOST_NEW_POSITIONS = 500;

/** What `nearestPlaces` gives, in any order, searching again only around places that came, went or moved. */
export function nearestAgain(earlier: EarlierNearest, { places, spatial }: IndexedCity): Sparse | null {
  const { ids, lat, lon } = places;
  const count = placeCount({ places });
  const oldNumbers = new Int32Array(count).fill(-1);
  const newNumbers = new Int32Array(earlier.lat.length).fill(-1);
  for (let old = 0; old < newNumbers.length; old++) {
    const place = indexOfString(ids, stringAt(earlier.ids, old));
    if (place < 0 || lat[place] !== earlier.lat[old] || lon[place] !== earlier.lon[old]) continue;
    [oldNumbers[place], newNumbers[old]] = [old, place];
  }
  const arrived = range(count).filter((place) => oldNumbers[place] < 0 && !Number.isNaN(lat[place]));
  if (arrived.length > MOST_NEW_POSITIONS) return null;

  const positions = placePositions(places);
  const apart = (a: number, b: number) => squareMetersBetween(positions, a, positions, b);
  function keptRow(place: number): Uint32Array | null {
    if (oldNumbers[place] < 0) return null;
    const row = rowOf(earlier.nearest, oldNumbers[place]).slice();
    let farthest = 0;
    for (let i = 0; i < row.length; i++) {
      if (newNumbers[row[i]] < 0) return null;
      row[i] = newNumbers[row[i]];
      farthest = Math.max(farthest, apart(place, row[i]));
    }
    const isFull = row.length === LINKS.distance.linksPerPlace;
    return isFull && arrived.every((other) => apart(place, other) > farthest) ? row : null;
  }
  const input = { lat, lon, spatial };
  return sparseFromRows(
    Array.from(
      { length: count },
      (_, place) => keptRow(place) ?? FIND_NEAREST.run(input, place, place + 1)[0],
    ),
  );
}
