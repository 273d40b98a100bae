// Writes shared/engine/places/words/vocabulary.json from two packages of the OpenStreetMap community.
// They unpack to 150 MB, so they are no dependency, and the result is committed. To refresh it:
//
//   npm install --no-save @openstreetmap/id-tagging-schema@6 name-suggestion-index
//   npx tsx scripts/vocabulary.ts node_modules/@openstreetmap/id-tagging-schema node_modules/name-suggestion-index

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KINDS, type Kind } from "../shared/domain/kinds.ts";
import { wordsOf } from "../shared/engine/fold-text.ts";
import { readCategory as readWith } from "../shared/engine/places/categories.ts";
import { isGenericWord } from "../shared/engine/places/lexicon.ts";
import { nameKey } from "../shared/engine/places/names.ts";

const LANGUAGES =
  "en en-GB de fr es it pt nl da sv no fi pl cs hu el tr ru uk ro ca hr zh-CN zh-TW ja ko th vi id ar".split(
    " ",
  );

/** The keys whose presets are places. */
const KEYS = "shop office craft healthcare amenity historic tourism leisure aeroway railway".split(" ");

/** Shops that people go to on an errand. */
const EVERYDAY_SHOPS = new Set(
  `appliance bathroom_furnishing bed bookmaker building_materials car car_parts carpet copyshop country_store doityourself
  e-cigarette electrical flooring frozen_food funeral_directors garden_centre hearing_aids kitchen lottery medical_supply
  money_lender motorcycle newsagent optician paint pawnbroker pet pet_grooming rental stationery telecommunication tiles
  tobacco tool_hire trade travel_agency variety_store wholesale`.split(/\s+/),
);
const STREET_FURNITURE =
  /table$|box$|dropoff|seating|bleachers|firepit|(dump|polling|transfer)_station|^(bbq|kitchen)$/;

const [schema, index] = process.argv.slice(2);
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const readCategory = (category: string) => readWith(category, false);

function kindOfTag(key: string, value: string): Kind | undefined {
  if (!KEYS.includes(key) || value === "*" || value === "yes") return undefined;
  if (STREET_FURNITURE.test(value)) return "service";
  if (key === "shop" && EVERYDAY_SHOPS.has(value)) return "service";
  return readCategory(`${key}=${value}`).kind ?? undefined;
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
        .filter((name) => readCategory(name).kind === null)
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
        .flatMap((name) => (name ? nameKey(name) : []))
        .filter((name) => isEuropeanScript(name) && !isGenericWord(name));
      const cuisines = (tags.cuisine?.split(";") ?? []).map((cuisine) => readCategory(cuisine));
      const snack = cuisines[0]?.kind && KINDS[cuisines[0].kind].group === "snacks" ? cuisines[0].kind : null;
      const tastes = (tagged === "shop" ? [readCategory(value)] : cuisines).flatMap(({ tastes }) => tastes);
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
  new URL("../shared/engine/places/words/vocabulary.json", import.meta.url),
  `${JSON.stringify({ credits, categories: categories(), brands: brands() }, null, 2)}\n`,
);
