// Writes shared/engine/places/vocabulary.json from two packages of the OpenStreetMap community.
// They unpack to 150 MB, so they are no dependency, and the result is committed. To refresh it:
//
//   npm install --no-save @openstreetmap/id-tagging-schema@6 name-suggestion-index
//   npx tsx scripts/vocabulary.ts node_modules/@openstreetmap/id-tagging-schema node_modules/name-suggestion-index

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KINDS, type Kind } from "../shared/domain/kinds.ts";
import { wordsOf } from "../shared/engine/fold-text.ts";
import { buildLexicon, isGenericWord, nameKey, readCategory } from "../shared/engine/places/classify.ts";

const LANGUAGES = "en en-GB de fr es it pt nl da sv no fi pl cs hu el tr ru uk ro ca hr".split(" ");

/** The kind of a tag whose value our own words don't know. */
const KIND_BY_KEY: Record<string, Kind> = {
  shop: "shop",
  office: "office",
  craft: "service",
  healthcare: "clinic",
  amenity: "service",
  historic: "historic_site",
  tourism: "attraction",
  leisure: "sports",
  aeroway: "airport",
  railway: "station",
};

/** Shops that people go to on an errand. */
const EVERYDAY_SHOPS = new Set(
  `appliance bathroom_furnishing bed bookmaker building_materials car car_parts carpet copyshop country_store doityourself
  e-cigarette electrical flooring frozen_food funeral_directors garden_centre hearing_aids kitchen lottery medical_supply
  money_lender motorcycle newsagent optician paint pawnbroker pet pet_grooming rental stationery telecommunication tiles
  tobacco tool_hire trade travel_agency variety_store wholesale`.split(/\s+/),
);
const STREET_FURNITURE =
  /table$|box$|dropoff|seating|bleachers|firepit|(dump|polling|transfer)_station|^(bbq|kitchen)$/;
/** Tags whose value means something else as a word on its own. */
const SPECIAL_TAGS: Record<string, Kind> = {
  "tourism=information": "service",
  "tourism=chalet": "hotel",
  "tourism=caravan_site": "hotel",
  "tourism=picnic_site": "park",
  "shop=sports": "shop",
  "shop=wine": "food_shop",
  "shop=beverages": "food_shop",
  "shop=seafood": "food_shop",
  "shop=deli": "food_shop",
};

const [schema, index] = process.argv.slice(2);
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const lexicon = buildLexicon();

function kindOfTag(key: string, value: string): Kind | undefined {
  if (!KIND_BY_KEY[key] || value === "*" || value === "yes") return undefined;
  if (["office", "healthcare", "aeroway", "railway"].includes(key)) return KIND_BY_KEY[key];
  if (STREET_FURNITURE.test(value)) return "service";
  if (key === "shop" && EVERYDAY_SHOPS.has(value)) return "service";
  return SPECIAL_TAGS[`${key}=${value}`] ?? readCategory(lexicon, value).kind ?? KIND_BY_KEY[key];
}

/** Turns text → kind into kind → texts. A text that stands for two kinds is left out. */
function grouped(pairs: [text: string, group: string][]): Record<string, string> {
  const groups = new Map<string, string | null>();
  for (const [text, group] of pairs)
    groups.set(text, (groups.get(text) ?? group) === group && groups.get(text) !== null ? group : null);
  const texts: Record<string, string[]> = {};
  for (const [text, group] of groups) if (text && group) texts[group] = [...(texts[group] ?? []), text];
  return Object.fromEntries(
    Object.keys(texts)
      .sort()
      .map((group) => [group, texts[group].sort().join("|")]),
  );
}

function categories(): Record<string, string> {
  const presets: Record<string, { tags: Record<string, string> }> = readJson(schema, "dist/presets.json");
  const translations = LANGUAGES.map(
    (code) => readJson(schema, `dist/translations/${code}.json`)[code].presets.presets,
  );
  return grouped(
    Object.entries(presets).flatMap(([id, { tags }]) => {
      const [[key, value] = [], ...others] = Object.entries(tags);
      const kind = key && value && others.length === 0 ? kindOfTag(key, value) : undefined;
      if (!kind || !value) return [];
      const names: string[] = [value, ...translations.flatMap((presets) => presets[id]?.name ?? [])];
      return names
        .filter((name) => readCategory(lexicon, name).kind === null)
        .map((name): [string, string] => [wordsOf(name).join(" "), kind]);
    }),
  );
}

interface Brand {
  locationSet: { include?: unknown[] };
  matchNames?: string[];
  tags: Record<string, string>;
}

const isEuropeanScript = (name: string) => /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d ]{2,}$/u.test(name);

/** A brand of this many countries may turn up anywhere. */
const WORLDWIDE = 6;

/** "kind,taste,…" → brands, each as "spelling=spelling…", and "@country,…" unless it is known worldwide. */
function brands(): Record<string, string> {
  const trees: Record<string, { items: Brand[] }> = readJson(index, "dist/json/nsi.min.json").nsi;
  const pairs: [string, string][] = [];
  for (const [path, { items }] of Object.entries(trees)) {
    const [tree, key, value] = path.split("/");
    const isSkipped = tree !== "brands" || /atm|vending|charging|bicycle_rental|locker|^car$/.test(value);
    const tagged = isSkipped ? undefined : kindOfTag(key, value);
    if (!tagged) continue;
    for (const { locationSet, matchNames = [], tags } of items) {
      const spellings = [tags.name ?? tags.brand, tags.alt_name, tags["name:en"], ...matchNames]
        .flatMap((name) => (name ? nameKey(lexicon, name) : []))
        .filter((name) => isEuropeanScript(name) && !isGenericWord(lexicon, name));
      const cuisines = (tags.cuisine?.split(";") ?? []).map((cuisine) => readCategory(lexicon, cuisine));
      const snack = cuisines[0]?.kind && KINDS[cuisines[0].kind].group === "snacks" ? cuisines[0].kind : null;
      const tastes = (tagged === "shop" ? [readCategory(lexicon, value)] : cuisines).flatMap(
        ({ tastes }) => tastes,
      );
      const regions = (locationSet.include ?? []).map(String);
      const countries = new Set(regions.flatMap((region) => region.match(/^[a-z]{2}(?=$|-)/) ?? []));
      const isWorldwide = regions.includes("001") || countries.size >= WORLDWIDE;
      if (spellings.length === 0 || (!isWorldwide && countries.size === 0)) continue;
      pairs.push([
        [...new Set(spellings)].join("=") + (isWorldwide ? "" : `@${[...countries]}`),
        [snack ?? tagged, ...new Set(tastes)].join(),
      ]);
    }
  }
  return grouped(pairs);
}

const credits = [schema, index].map((folder) => {
  const { name, version } = readJson(folder, "package.json");
  return `${name} ${version}\n\n${readFileSync(join(folder, "LICENSE.md"), "utf8").trim()}`;
});
writeFileSync(
  new URL("../shared/engine/places/vocabulary.json", import.meta.url),
  `${JSON.stringify({ credits, categories: categories(), brands: brands() }, null, 2)}\n`,
);
