import { plainName } from "../layout.ts";
import { itemsOf } from "../values/printed.ts";
import { GOOGLE_PLACES } from "./google-places.ts";
import { OPENSTREETMAP, TAGGED } from "./openstreetmap.ts";
import { OVERTURE } from "./overture.ts";
import { joined, type Source } from "./source.ts";
import { TAKEOUT } from "./takeout.ts";
import { FRIEND_LISTS, YELP } from "./yelp.ts";

const FOURSQUARE: Source = {
  name: "Foursquare OS Places",
  recognises: (has) => has("fsq_place_id", "fsq_id", "fsq_category_labels"),
  tables: {
    places: {
      place_id: ["fsq_place_id", "fsq_id"],
      lat: ["geocodes.main.latitude"],
      lon: ["geocodes.main.longitude"],
      // A label is a path, "Dining and Drinking > Bar > Pub", whose first step is too wide to be of use.
      categories(row) {
        if (row.get("fsq_category_labels") === undefined) return undefined;
        const paths = itemsOf(row.get("fsq_category_labels")).map((label) => String(label).split(" > "));
        return [...paths.map((path) => path.at(-1)), ...paths.flatMap((path) => path.slice(1, -1).reverse())];
      },
      closed: (row) =>
        itemsOf(row.get("unresolved_flags")).some((flag) =>
          /^(closed|doesnt_exist|delete|privatevenue)$/.test(String(flag)),
        ) || undefined,
    },
  },
  details: {
    address: (row) =>
      row.text("address")
        ? joined([row.text("address"), row.text("locality"), row.text("postcode")])
        : undefined,
  },
};

/** A file's source is the first that recognises its headings. */
const SOURCES = [FOURSQUARE, OVERTURE, YELP, GOOGLE_PLACES, TAKEOUT, OPENSTREETMAP, TAGGED, FRIEND_LISTS];

export function sourceOf(headings: readonly string[], table?: string): Source | undefined {
  const plain = new Set(headings.map(plainName));
  const hasOne = (name: string) => (name[0] === "@" ? headings.includes(name) : plain.has(plainName(name)));
  const has = (...names: string[]): boolean => names.some(hasOne);
  return SOURCES.find((source) => (!table || table in source.tables) && source.recognises(has, headings));
}
