import {
  columnCounts,
  filterEntries,
  range,
  rowLength,
  type Sparse,
  transposeWithEntries,
} from "../../math/sparse.ts";
import { buildSpatialIndex, type SpatialIndex } from "../../math/spatial-index.ts";
import { type City, placeCount } from "../dataset/city.ts";
import { findPeople, type People } from "../dataset/privacy.ts";
import { type Content, unknownContent } from "../places/content.ts";

/** A city with the indexes that every method shares. */
export interface IndexedCity extends City {
  content: Content;
  /** Place → the users who visited, tipped or rated it, and each pair's entry in `activity`. */
  visitors: Sparse & { entries: Uint32Array };
  /** Places by distinct users, then by number of lists, then by their prior, then by id. */
  byPopularity: Uint32Array;
  /** The same under the privacy floor, where nobody counts for a place that is not common. */
  byFlooredPopularity: Uint32Array;
  people: People;
  spatial: SpatialIndex;
  /** The IANA name of the zone that most places are in; null where that isn't known. */
  timeZone: string | null;
}

export function indexCity(
  city: City,
  content: Content = unknownContent(placeCount(city)),
  timeZone: string | null = null,
): IndexedCity {
  const { places, users, activity, lists } = city;
  const visitors = transposeWithEntries(activity, placeCount(city));
  const people = findPeople(city);

  /** Personal data counts only for the places that pass. */
  function orderByPopularity(counts: (place: number) => boolean): Uint32Array {
    const userCounts = range(placeCount(city)).map((place) =>
      counts(place) ? rowLength(visitors, place) : 0,
    );
    const listed = filterEntries(lists.places, (list, place) => lists.owner[list] < 0 || counts(place));
    const listCounts = columnCounts(listed, placeCount(city));
    return range(placeCount(city)).sort(
      (a, b) =>
        userCounts[b] - userCounts[a] ||
        listCounts[b] - listCounts[a] ||
        content.prior[b] - content.prior[a] ||
        a - b,
    );
  }

  return {
    places,
    users,
    activity,
    lists,
    content,
    visitors,
    people,
    byPopularity: orderByPopularity(() => true),
    byFlooredPopularity: orderByPopularity((place) => people.isCommon[place] === 1),
    timeZone,
    spatial: buildSpatialIndex(places),
  };
}
