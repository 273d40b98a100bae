import { columnCounts, filterEntries } from "../../math/sparse.ts";
import { type City, placeCount } from "../dataset/city.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import type { Description } from "./identify.ts";

/** In a file of no more places than this, somebody chose each one. */
const MOST_HAND_PICKED = 300;
/** In a larger one, a place is well known if it is among this share with the most visitors or likes, and has this many. */
const WELL_KNOWN = { share: 0.01, people: 20 };

export function describePlaces(city: City): Description[] {
  const { places, activity, lists } = city;
  const count = placeCount(city);
  const people = columnCounts(activity, count).map(
    (visitors, place) => visitors + (places.likes[place] || 0),
  );
  const least = Math.max(
    WELL_KNOWN.people,
    people.slice().sort()[Math.floor(count * (1 - WELL_KNOWN.share))],
  );
  const editorial = columnCounts(
    filterEntries(lists.places, (list) => lists.owner[list] < 0),
    count,
  );
  return Array.from({ length: count }, (_, place) => ({
    name: fieldAt(places, place, "name") ?? "",
    names: fieldAt(places, place, "names"),
    categories: fieldAt(places, place, "categories"),
    kind: fieldAt(places, place, "kind"),
    attributes: fieldAt(places, place, "attributes"),
    isWellKnown: count <= MOST_HAND_PICKED || people[place] >= least || editorial[place] > 0,
  }));
}

/** The radius of a circle as large as the place's outline; 0 for a point. */
export const radiusMetersOf = ({ attributes }: Description): number =>
  Math.sqrt(Math.max(Number(attributes.area_m2) || 0, 0) / Math.PI);
