import { HOME_LEVELS } from "../../../domain/profile.ts";
import { rowLength } from "../../../math/sparse.ts";
import { placeCount, userCount } from "../../dataset/city.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import {
  HUB_COUNT,
  type Hubs,
  type NeighbourIndex,
  type PreferenceSource,
  type PreferenceTotals,
} from "../../model/neighbour-index.ts";
import type { BuildContext } from "../../model/parallel.ts";
import { blocksOf } from "../../model/parallel.ts";
import { CENTRES_TASK } from "./centre.ts";
import { preferenceColumn, totalsOf } from "./preferences.ts";

export async function buildNeighbourIndex(city: IndexedCity, context: BuildContext): Promise<NeighbourIndex> {
  const centres = await findCentres(city, context);
  const centredUsers = new Uint32Array(placeCount(city));
  for (const centre of centres) if (centre >= 0) centredUsers[centre]++;
  const { offsets, visits } = city.activity;
  return {
    totals: {
      visits: preferenceTotals(city, "visits"),
      tips: preferenceTotals(city, "tips"),
      ratings: preferenceTotals(city, "ratings"),
    },
    visitedCounts: Uint32Array.from(
      centres.keys(),
      (user) => totalsOf(visits, offsets[user], offsets[user + 1]).count,
    ),
    hubs: markHubs(city),
    centres,
    centredUsers,
    hasCentres: centres.some((centre) => centre >= 0),
    homeLevels: HOME_LEVELS.filter((level) => city.users.homes[level].some((name) => name > 0)),
  };
}

function preferenceTotals(city: IndexedCity, source: PreferenceSource): PreferenceTotals | null {
  const column = preferenceColumn(city.activity, source);
  if (!column.some((value) => value > 0)) return null;
  const { offsets } = city.activity;
  const means = new Float64Array(userCount(city));
  const sumsOfSquares = new Float64Array(userCount(city));
  for (let user = 0; user < means.length; user++) {
    const { mean, sumOfSquares } = totalsOf(column, offsets[user], offsets[user + 1]);
    means[user] = mean;
    sumsOfSquares[user] = sumOfSquares;
  }
  return { means, sumsOfSquares };
}

function markHubs(city: IndexedCity): Hubs {
  const { offsets, columns, entries } = city.visitors;
  const ofPlace = new Int32Array(placeCount(city));
  const ofUser = new Int32Array(userCount(city));
  city.byPopularity.subarray(0, HUB_COUNT).forEach((place, rank) => {
    ofPlace[place] = 1 << rank;
    for (let at = offsets[place]; at < offsets[place + 1]; at++) {
      if (city.activity.visits[entries[at]] > 0) ofUser[columns[at]] |= 1 << rank;
    }
  });
  return { ofPlace, ofUser };
}

async function findCentres(city: IndexedCity, { parallel }: BuildContext): Promise<Int32Array> {
  const centres = new Int32Array(userCount(city)).fill(-1);
  if (city.spatial.points.length === 0) return centres;
  const { offsets, columns, visits } = city.activity;
  const input = { lat: city.places.lat, lon: city.places.lon, offsets, columns, visits };
  const blocks = blocksOf(centres.length, (user) => 1 + rowLength(city.activity, user));
  const found = await parallel(CENTRES_TASK, input, blocks);
  for (const [block, [from]] of blocks.entries()) centres.set(found[block], from);
  return centres;
}
