import { isKind, KINDS, type Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { wordsOf } from "../fold-text.ts";
import { lexicon } from "./lexicon.ts";
import { readName } from "./names.ts";
import table from "./words/categories.json" with { type: "json" };
import vocabulary from "./words/vocabulary.json" with { type: "json" };

// words/categories.json sorts the sources' categories into kinds. Letter case, separators and plurals don't matter.
//
//   kinds   `town_hall` is that category, `*_law` any that ends so, `*ologist` likewise within a word, and
//           `auto_*` any that starts so
//   broad   categories such as "Shopping", with the kinds and groups that a name or a later category may narrow them to
//   keys    the same for OpenStreetMap's keys: `office=religion` is an office, whatever "religion" means alone

export interface CategoryReading {
  kind: Kind | null;
  tastes: string[];
  /** For a broad category, the names of the kinds and groups that it covers. */
  narrowsTo?: string[];
}

/** Whether a kind is among some names of kinds and groups. */
export const isAmong = (kind: Kind, names: readonly string[]): boolean =>
  names.includes(kind) || names.includes(KINDS[kind].group);

/** Crude, but the same for the table and for what is looked up in it. */
const singular = (word: string): string =>
  word.replace(/ies$/, "y").replace(/(?<=[cs]h|ss|x)es$|(?<!s)s$/, "");
const keyOf = (category: string): string => wordsOf(category).map(singular).join(" ");

const indexOf = cachedPer(({ kinds, broad }: typeof table) => {
  const whole = new Map<string, Kind>();
  const endings = new Map<string, Kind>();
  const starts = new Map<string, Kind>();
  for (const [kind, lines] of Object.entries(kinds) as [Kind, string[]][]) {
    for (const pattern of lines.join(" ").split(" ")) {
      const key = keyOf(pattern);
      if (pattern.startsWith("*")) endings.set(pattern[1] === "_" ? ` ${key}` : key, kind);
      else (pattern.endsWith("*") ? starts : whole).set(key, kind);
    }
  }
  // Not by `keyOf`: Yelp's "Restaurants" is broad, and OpenStreetMap's "restaurant" is not.
  const broadOnes = new Map(
    broad.flatMap(({ kind, narrowsTo, categories }) =>
      categories
        .split(" ")
        .map((name) => [wordsOf(name).join(" "), { kind: kind as Kind, narrowsTo: narrowsTo.split(" ") }]),
    ),
  );
  return { whole, endings, starts, broadOnes };
});

const translationsOf = cachedPer(
  ({ categories }: typeof vocabulary) =>
    new Map(
      Object.entries(categories).flatMap(([kind, list]) =>
        list.split("|").map((name) => [name, kind as Kind]),
      ),
    ),
);

function kindByPattern(key: string): Kind | undefined {
  const { endings, starts } = indexOf(table);
  const spaced = ` ${key}`;
  let byEnding: Kind | undefined;
  for (let from = 0; from < spaced.length && !byEnding; from++) byEnding = endings.get(spaced.slice(from));
  // An auto parts store is for cars, but a car museum is a museum.
  if (byEnding && !KINDS[byEnding].errand && byEnding !== "shop") return byEnding;
  return starts.get(key.split(" ")[0]) ?? byEnding;
}

function readStep(step: string, usesTranslations: boolean): CategoryReading {
  const { whole, broadOnes } = indexOf(table);
  const folded = wordsOf(step).join(" ");
  // Overture's newer names often add a word to the older ones, as in "circus_venue".
  const stem = keyOf(step).replace(/ (venue|space)$/, "");
  const key = [keyOf(step), stem].find((each) => whole.has(each) || kindByPattern(each)) ?? keyOf(step);
  const { kind: byWords, tastes } = readName(step, "category");
  const broad = broadOnes.get(folded);
  if (broad) return { ...broad, tastes: [] };
  // A "Sushi Bar" and a "Bagel Shop" go by their taste.
  const isByTaste = tastes.length > 0 && /^\S+( \S+)? (bar|shop|store|garden)$/.test(key) && byWords;
  const kind =
    (isKind(step) ? step : whole.get(key)) ??
    (isByTaste || kindByPattern(key)) ??
    (usesTranslations ? translationsOf(vocabulary).get(folded) : undefined) ??
    byWords;
  // "Chinese Medicine" is no cuisine, so an errand keeps only the tastes of its own kind, as a gym does yoga.
  const isErrand = kind && KINDS[kind].errand;
  return { kind, tastes: tastes.filter((taste) => !isErrand || lexicon().tasteKinds.get(taste) === kind) };
}

const KEYS = table.keys as Record<string, { kind: Kind; narrowsTo?: string }>;
export const OPENSTREETMAP_KEYS = Object.keys(KEYS);

/** `usesTranslations` is off only for the script that writes them. */
export function readCategory(category: string, usesTranslations = true): CategoryReading {
  const [key, value] = category.split("=");
  if (value !== undefined && Object.hasOwn(KEYS, key)) {
    const listed = indexOf(table).whole.get(keyOf(category));
    if (listed) return { kind: listed, tastes: [] };
    const { kind, narrowsTo } = KEYS[key];
    const reading = readStep(value, usesTranslations);
    const fits = reading.kind && (narrowsTo === undefined || isAmong(reading.kind, narrowsTo.split(" ")));
    if (fits) return reading;
    const isFood = key === "shop" && reading.kind && isAmong(reading.kind, ["meals", "nightlife"]);
    return { kind: isFood ? "food_shop" : kind, tastes: [] };
  }
  // Of a path such as "Retail > Food and Beverage Retail > Butcher", the last known step counts.
  const steps = category.split(/[>=]/).map((step) => readStep(step.trim(), usesTranslations));
  return steps.findLast(({ kind }) => kind !== null) ?? steps[0];
}
