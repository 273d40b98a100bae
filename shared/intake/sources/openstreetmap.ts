import { type Fields, joined, type Source } from "./source.ts";

// Overpass, overpass-turbo, OSMnx, QuickOSM, GDAL, osmium and Geofabrik each keep the id in their own way.

/** The keys that say what a place is, the most telling first. */
const MAIN_KEYS = ["tourism", "amenity", "historic", "leisure", "shop"];
const OTHER_KEYS = [
  "craft",
  "natural",
  "man_made",
  "healthcare",
  "office",
  "club",
  "aeroway",
  "railway",
  "public_transport",
  "place",
  "fclass",
];
/** Too general to count beside another key, or to make a place of something with no name. */
const LAST_KEYS = ["highway", "waterway", "landuse", "building"];
const ID_HEADINGS = ["@id", "osm_id", "osmid", "osm_way_id", "full_id", "other_tags", "element_type"];
const ELEMENTS: Record<string, string> = { n: "node", w: "way", r: "relation" };
/** node/1, n1, ('node', 1) and the address of its page. */
const FULL_ID = /(?:^|^\('|openstreetmap\.org\/)(n|w|r|node|way|relation)(?:\/|', )?(\d+)\)?$/i;

function valuesOf(row: Fields, keys: string[], prefix = ""): string[] {
  return keys.flatMap((key) =>
    row
      .text(prefix + key)
      .split(";")
      .map((value) => (value === "yes" ? key : value.trim()))
      .filter((value) => value !== "" && value !== "no"),
  );
}

const mainValuesOf = (row: Fields, prefix = ""): string[] =>
  valuesOf(row, [...MAIN_KEYS, ...OTHER_KEYS], prefix);
/** Before a key, these say that a place was, or will be, what the tag says. */
const LIFECYCLE_PREFIXES =
  "disused abandoned was former closed demolished razed removed destroyed construction proposed planned".split(
    " ",
  );
const formerValuesOf = (row: Fields): string[] =>
  LIFECYCLE_PREFIXES.flatMap((prefix) => valuesOf(row, [...MAIN_KEYS, "building"], `${prefix}:`));
const isRuin = (row: Fields): boolean => row.text("ruins") === "yes" || row.text("building") === "ruins";

/** A table with categories of its own only refers to OpenStreetMap, and keeps its own ids too. */
const isOwnTable = (row: Fields): boolean =>
  Boolean(row.peek("categories") || (row.peek("category") && !(isRawExport(row) && row.text(...MAIN_KEYS))));

/** In a raw export every column is a tag, and a mapper may have invented one such as `rating` or `closed`. */
const isRawExport = ({ headings }: Fields): boolean =>
  ["@id", "full_id", "element_type", "element"].some((heading) => headings.includes(heading));

/** Such a tag is dropped, where it would reject the row. A number or a flag is one that the user has added. */
const unlessStray =
  (form: RegExp, ...headings: string[]) =>
  (row: Fields): null | undefined => {
    const cell = isRawExport(row) ? headings.map(row.peek).find(Boolean) : undefined;
    return cell && !form.test(String(cell)) ? null : undefined;
  };
const NUMBER = /^[\d.,]+$/;
const strayClosed = unlessStray(/^(true|false|yes|no|[01])$/i, "closed");

function categoriesOf(row: Fields): string[] | undefined {
  if (isOwnTable(row)) return undefined;
  let values = mainValuesOf(row);
  if (values.length === 0)
    values = isRuin(row) ? ["ruins"] : [...formerValuesOf(row), ...valuesOf(row, LAST_KEYS)];
  // "Attraction" says that a place is worth seeing, not what it is.
  if (values.length > 0)
    return values.sort((a, b) => Number(a === "attraction") - Number(b === "attraction"));
  const isMapped = /^(node|way|relation|multipolygon|boundary|site)$/.test(row.text("type"));
  return isMapped || Object.keys(row.tags).length > 0 ? [] : undefined;
}

/** GDAL gives only the number, and puts each type of element in a layer of its own shape. */
function elementByShape(row: Fields): string | undefined {
  const shape = row.text("geometry.type", "wkt", "geometry").toLowerCase();
  if (shape.startsWith("point")) return "node";
  if (shape === "") return undefined;
  return row.get("osm_way_id") === undefined ? "way" : "relation";
}

function idOf(row: Fields): unknown {
  const own = row.get("poi_id", "venue_id", "item_id", "location_id");
  if (own) return own;
  if (isOwnTable(row) && row.peek("osm_id") && row.get("id")) return row.get("id");
  if (row.text("osm_way_id")) return `way/${row.text("osm_way_id").replace(/\.0$/, "")}`;
  // A data frame with an empty cell writes its other numbers as 7.0.
  const ids = ["full_id", "@id", "osm_id", "osmid", "id"].map((heading) =>
    row.text(heading).replace(/(?<=^\d+)\.0$/, ""),
  );
  const type = ["@type", "osm_type", "element_type", "element"]
    .map((heading) => row.text(heading).toLowerCase())
    .find((text) => /^([nwr]$|node|way|relation)/.test(text));
  const isKnownExport = type !== undefined || row.headings.some((heading) => ID_HEADINGS.includes(heading));
  const full = ids
    .map((id) => FULL_ID.exec(id))
    .find((match) => match && (isKnownExport || match[1].length > 1));
  if (full) return `${ELEMENTS[full[1][0].toLowerCase()]}/${full[2]}`;

  const number = ids.find((id) => /^-?\d+$/.test(id));
  const element = type ? ELEMENTS[type[0]] : row.text("osm_id") && elementByShape(row);
  if (!number || !element) return ids.find((id) => id !== "");
  // osm2pgsql marks a relation with a minus.
  return number.startsWith("-") && !type ? `relation/${number.slice(1)}` : `${element}/${number}`;
}

/** A disused castle or mill is still a sight. */
const isRelic = (row: Fields): boolean =>
  mainValuesOf(row).includes("attraction") || isRuin(row) || valuesOf(row, ["historic"]).length > 0;

function isPrivate(row: Fields): boolean {
  const access = row.text("access") || row.text("garden:type");
  if (
    !/^(private|no|residents|residential)$/.test(access) ||
    /^(yes|designated|permissive)$/.test(row.text("foot"))
  )
    return false;
  // People come to see a famous palace from the street.
  return !(isRelic(row) && row.text("wikipedia", "wikidata"));
}

/** Whether the tags say that a place has closed. The engine checks dates and names too, at each build. */
function isClosed(row: Fields): true | undefined {
  const values = mainValuesOf(row);
  // Some mappers give the date in place of "yes".
  const says = (...keys: string[]) =>
    keys.some((key) => /^(yes|permanently|(19|20)\d\d(-\d\d)*)$/.test(row.text(key)));
  const isGone =
    values.length === 0
      ? !isRuin(row) && (formerValuesOf(row).length > 0 || valuesOf(row, LAST_KEYS).includes("construction"))
      : /^(vacant|disused|abandoned|closed|construction|proposed)$/.test(values[0]);
  const isOutOfUse =
    says("disused", "abandoned", "construction", "destroyed") || row.text("building") === "construction";
  const isShut =
    /^(Mo-Su |24\/7 )?(closed|off)( "[^"]*")?$/.test(row.text("opening_hours")) ||
    row.text("operational_status") === "closed";
  return (
    isGone ||
    says("demolished", "razed", "removed", "proposed", "planned", "closed") ||
    (isOutOfUse && !isRelic(row)) ||
    isShut ||
    isPrivate(row) ||
    undefined
  );
}

/** English and French streets, whose house number comes first. */
const NUMBER_FIRST =
  /^(rue|avenue|boulevard|place|quai) | (street|road|avenue|lane|place|square|drive|way|boulevard|terrace|row|walk|crescent|court|close|west|east|north|south)$/i;

function addressOf(row: Fields): string | null | undefined {
  const [street, number] = [row.text("addr:street", "addr:place"), row.text("addr:housenumber")];
  if (street === "") return undefined;
  const line = joined(NUMBER_FIRST.test(street) ? [number, street] : [street, number], " ") ?? "";
  return joined([line, joined([row.text("addr:postcode"), row.text("addr:city")], " ") ?? ""]);
}

/** Kept even where each tag is a column. All but the first tell the engine what a place is. */
const KEPT_TAGS = ["stars", "attraction", "historic", "office", "kids_area"];

export const OPENSTREETMAP: Source = {
  name: "OpenStreetMap",
  recognises: (has) =>
    has(...ID_HEADINGS) ||
    (has("type") && has("id") && has("tags")) ||
    (has(...MAIN_KEYS, "all_tags") && !has("categories", "category")),
  tables: {
    places: {
      place_id: idOf,
      name: ["name", "name:en", "int_name", "official_name", "brand"],
      categories: categoriesOf,
      opening_hours: ["opening_hours"],
      closed: (row) => isClosed(row) ?? strayClosed(row),
      rating: unlessStray(NUMBER, "rating", "score"),
      likes: unlessStray(NUMBER, "likes"),
      boost: unlessStray(NUMBER, "boost"),
    },
  },
  details: { address: addressOf, ...Object.fromEntries(KEPT_TAGS.map((tag) => [tag, [tag]])) },
  // A hotel's stars are no rating, and `place=square` is no id.
  hides: ["stars", "place", "kind"],
  // A query that recurses also gives each corner and entrance of a building.
  skips: (row) =>
    (/^(count|area)$/.test(String(row.peek("type"))) &&
      (Object.keys(row.tags).length > 0 || row.headings.includes("@type"))) ||
    (!row.text("name", "name:en") &&
      !isOwnTable(row) &&
      row.get("name", "lat", "geometry", "nodes") !== undefined &&
      mainValuesOf(row).length === 0 &&
      /^(node|way|relation)\//.test(String(idOf(row)))),
};

/** A table of the user's own, with OpenStreetMap's tags in one column. */
export const TAGGED: Source = {
  recognises: (has) => has("tags") && !has("categories", "category"),
  tables: {
    places: {
      name: ["name"],
      categories: (row) => (Object.keys(row.tags).length > 0 ? categoriesOf(row) : undefined),
      opening_hours: ["opening_hours"],
    },
  },
  details: { address: addressOf },
};
