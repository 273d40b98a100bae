import { isObject, itemsOf, structured } from "../values/printed.ts";
import { type Fields, joined, type Source } from "./source.ts";

function nameOf(row: Fields): unknown {
  const names = structured(row.get("names"));
  return typeof names === "string"
    ? names
    : row.get("names.primary", "primary_name", "names.common.0.value", "name");
}

/** `common` is a map by language. Releases of 2023 had a list of values and languages, as `rules` still is. */
function namesOf(row: Fields): Record<string, unknown> | undefined {
  if (row.get("names.common", "names.rules") === undefined) return undefined;
  const entries = ["names.rules", "names.common"].flatMap((path) => {
    const names = structured(row.get(path));
    if (!Array.isArray(names)) return isObject(names) ? Object.entries(names) : [];
    // Python's tools write a map as its pairs, and DuckDB prints it as {en=Tide Mill}.
    if (names.every(Array.isArray)) return names;
    if (names.every((name) => typeof name === "string")) return names.map((name) => name.split(/=(.*)/s));
    return names
      .filter(
        (name) => isObject(name) && /^(common|language|official)$/.test(String(name.variant ?? "common")),
      )
      .map((name) => [name.language ?? name.key, name.value]);
  });
  return Object.fromEntries(entries.filter(([language]) => language && language !== "local"));
}

/** The most specific first. `categories` came first, with `main` until 2024; `taxonomy` takes its place. */
function categoriesOf(row: Fields): unknown[] | undefined {
  const flat = structured(row.get("categories", "category"));
  const cells = [
    row.get(
      "categories.primary",
      "categories.main",
      "primary_category",
      "main_category",
      "category_primary",
      "category_main",
    ),
    isObject(flat) ? undefined : flat,
    row.get("taxonomy.primary"),
    row.get("basic_category"),
    row.get("categories.alternate", "alternate_categories", "taxonomy.alternates"),
  ];
  return cells.every((cell) => cell === undefined) ? undefined : cells.flatMap(itemsOf);
}

const first = (row: Fields, path: string): unknown => row.get(`${path}.0`) ?? itemsOf(row.get(path))[0];

export const OVERTURE: Source = {
  name: "Overture",
  recognises: (has) =>
    !has("place_id") &&
    (has(
      "primary_name",
      "names.primary",
      "categories.primary",
      "categories.main",
      "basic_category",
      "taxonomy",
    ) ||
      (has("names") && (has("confidence", "sources", "theme") || (!has("name") && has("categories"))))),
  tables: {
    places: {
      name: nameOf,
      // Null keeps Overture's own object from being read as names by language.
      names: (row) => namesOf(row) ?? (row.get("names") ? null : undefined),
      categories: categoriesOf,
      // A confidence of 0 means that Overture is sure that the place no longer exists.
      closed: (row) => (row.text("confidence") !== "" && Number(row.text("confidence")) === 0) || undefined,
    },
  },
  // Always "place" and "places".
  hides: ["type", "theme"],
  details: {
    address: (row) =>
      joined(
        ["freeform", "locality", "postcode"].map((part) =>
          row.text(`addresses.0.${part}`, `addresses.${part}`),
        ),
      ) ?? undefined,
    "addr:state": (row) => row.text("addresses.0.region", "addresses.region") || undefined,
    website: (row) => first(row, "websites"),
    phone: (row) => first(row, "phones"),
    brand: [
      "brand.names.primary",
      "brand.names.brand_names_common.0.value",
      "brand.names.common.0.value",
      "brand_name",
    ],
    "brand:wikidata": ["brand.wikidata"],
    confidence: (row) =>
      row.text("confidence") ? Number(Number(row.text("confidence")).toFixed(2)) : undefined,
  },
};
