import { cachedPer } from "../../../math/cached.ts";
import { type Points, positionsOf, squareMetersBetween } from "../../../math/geography.ts";
import { mix } from "../../../math/random.ts";
import {
  columnCounts,
  filterEntries,
  range,
  rowLength,
  rowOf,
  type Sparse,
  sparseFromRows,
  transpose,
} from "../../../math/sparse.ts";
import { nearestPoints, type SpatialIndex } from "../../../math/spatial-index.ts";
import { placeCount } from "../../dataset/city.ts";
import { stringCount } from "../../dataset/strings.ts";
import type { Links } from "../../model/auto-index.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { blocksOf, type Parallel, type Task } from "../../model/parallel.ts";
import { LINKS } from "../parameters.ts";
import { linkWriter, type Projection } from "./links.ts";

// Links from what places are and where. They hold nothing personal, so the privacy floor doesn't apply.

const NEAREST_PLACES = LINKS.distance.linksPerPlace;
const MOST_TASTES = 12;
/** A category or word leads to this many of its places, the most popular. */
const PLACES_PER_TASTE = 48;

/** Derived on first use, which costs less than reading them from a model file. */
export const placePositions = cachedPer(positionsOf);

export const FIND_NEAREST: Task<Points & { spatial: SpatialIndex }, Uint32Array[]> = {
  name: "auto/find-nearest",
  run: ({ lat, lon, spatial }, from, to) =>
    Array.from({ length: to - from }, (_, i) => {
      const place = from + i;
      const found = Number.isNaN(lat[place])
        ? []
        : nearestPoints(spatial, lat[place], lon[place], NEAREST_PLACES + 1);
      return new Uint32Array(found.filter((other) => other !== place).slice(0, NEAREST_PLACES));
    }),
};

/** Place → its nearest places. Holding activity aside doesn't change them, so all folds share one search. */
export async function nearestPlaces(city: IndexedCity, parallel: Parallel): Promise<Sparse> {
  const input = { lat: city.places.lat, lon: city.places.lon, spatial: city.spatial };
  const blocks = blocksOf(placeCount(city), () => 1, 8);
  return sparseFromRows((await parallel(FIND_NEAREST, input, blocks)).flat());
}

const MOST_PLACES_SEARCHED_QUICKLY = 10_000;

/** The same on this thread, or none where the search would take long. */
export function quickNearestPlaces({ places: { lat, lon }, spatial }: IndexedCity): Sparse {
  return spatial.points.length <= MOST_PLACES_SEARCHED_QUICKLY
    ? sparseFromRows(FIND_NEAREST.run({ lat, lon, spatial }, 0, lat.length))
    : { offsets: new Uint32Array(lat.length + 1), columns: new Uint32Array(0) };
}

/** A gravity model: each place shares one unit among its nearest by popularity and closeness. `density` is the sum before sharing. */
export function distanceLinks(
  { places }: IndexedCity,
  nearest: Sparse,
  popularity: Float32Array,
): { links: Links; density: Float32Array } {
  const positions = placePositions(places);
  const appeal = popularity.map((share) => (share * popularity.length) ** LINKS.distance.popularityPower);
  const density = new Float32Array(popularity.length);
  const values = new Float32Array(NEAREST_PLACES);
  const writer = linkWriter(popularity.length, nearest.columns.length > 0 ? NEAREST_PLACES : 0);
  for (let place = 0; place < popularity.length; place++) {
    const cells = rowOf(nearest, place);
    for (let i = 0; i < cells.length; i++) {
      const steps =
        1 + Math.sqrt(squareMetersBetween(positions, place, positions, cells[i])) / LINKS.distance.stepMeters;
      values[i] = appeal[cells[i]] / (steps * Math.sqrt(steps));
      density[place] += values[i];
    }
    for (let i = 0; i < cells.length; i++) values[i] /= density[place];
    writer.add({ cells, values, count: cells.length });
  }
  return { links: writer.finish(), density };
}

/** Place → its rarest tastes, categories and words of its name, with a weight for each. */
const rarestTastesOf = cachedPer(({ tastes, tasteNames, firstWord, kinds }: IndexedCity["content"]) => {
  const holders = columnCounts(tastes, stringCount(tasteNames));
  // Squared inverse document frequency, so that sums over shared tastes are the cosine's numerator.
  const weights = new Float32Array(holders).map(
    (held, taste) =>
      (Math.log(kinds.length / (held || 1)) * (taste < firstWord ? 1 : LINKS.categories.wordWeight)) ** 2,
  );
  const rows = Array.from(range(kinds.length), (place) =>
    rowOf(tastes, place)
      .filter((taste) => holders[taste] > 1 && holders[taste] < kinds.length)
      .sort((a, b) => weights[b] - weights[a])
      .subarray(0, MOST_TASTES),
  );
  return { rarest: sparseFromRows(rows), weights };
});

/** The cosine of two places' tastes, tilted towards the more popular target. */
export function categoryProjection({ content }: IndexedCity, popularity: Float32Array): Projection {
  const { rarest, weights } = rarestTastesOf(content);
  const holders = transpose(rarest, weights.length);
  for (let taste = 0; taste < weights.length; taste++) {
    if (rowLength(holders, taste) <= PLACES_PER_TASTE) continue;
    rowOf(holders, taste).sort((a, b) => popularity[b] - popularity[a] || mix(a) - mix(b));
  }
  const originScales = popularity.map(
    (_, place) => 1 / Math.sqrt(rowOf(rarest, place).reduce((sum, taste) => sum + weights[taste], 0) || 1),
  );
  return {
    groupsOf: rarest,
    placesOf: filterEntries(holders, (taste, _, entry) => entry - holders.offsets[taste] < PLACES_PER_TASTE),
    weights,
    originScales,
    targetScales: originScales.map(
      (scale, place) => scale * (popularity[place] * popularity.length) ** LINKS.categories.popularityPower,
    ),
    power: LINKS.categories.power,
    linksPerPlace: LINKS.categories.linksPerPlace,
    owners: null,
    keepsSupport: false,
  };
}
