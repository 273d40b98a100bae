import { BROAD_INTERESTS, DIETS, KIND_NAMES, KINDS, type Kind, tasteOfDiet } from "../domain/kinds.ts";
import type { Place } from "../domain/place.ts";
import { cachedPer } from "../math/cached.ts";
import { rowOf } from "../math/sparse.ts";
import { categoryTableOf } from "./dataset/categories.ts";
import { type Places, placeNumber } from "./dataset/city.ts";
import { placeAt } from "./dataset/place-columns.ts";
import { stringAt } from "./dataset/strings.ts";
import type { Model } from "./model/model.ts";
import type { ServingContext } from "./pipeline/query.ts";
import { hiddenMask } from "./pipeline/visibility.ts";
import type { Content } from "./places/content.ts";

export interface CategoryCount {
  name: string;
  places: number;
}

/** A place as it was when the model was built. */
export function findPlace({ places }: Model, id: string): Place | null {
  const place = placeNumber(places, id);
  return place < 0 ? null : placeAt(places, place);
}

const categoryCountsOf = cachedPer((places: Places) =>
  cachedPer((closed: Uint8Array): CategoryCount[] => {
    const { canonical } = categoryTableOf(places);
    const counts = new Map<number, number>();
    for (let place = 0; place < closed.length; place++) {
      if (closed[place]) continue;
      for (const category of new Set(
        rowOf(places.categories, place).map((spelling) => canonical[spelling]),
      )) {
        counts.set(category, (counts.get(category) ?? 0) + 1);
      }
    }
    return [...counts]
      .sort(([a, aCount], [b, bCount]) => bCount - aCount || a - b)
      .map(([category, count]) => ({ name: stringAt(places.categoryNames, category), places: count }));
  }),
);

/** The categories of open places, largest first. */
export const listCategories = ({ places }: Model, context: ServingContext = {}): CategoryCount[] => [
  ...categoryCountsOf(places)(hiddenMask(places, context)),
];

const kindCountsOf = cachedPer(({ kinds, kindNames }: Content) =>
  cachedPer((hidden: Uint8Array) => {
    const counts = new Uint32Array(kindNames.length + 1);
    for (let place = 0; place < kinds.length; place++) if (!hidden[place]) counts[kinds[place]]++;
    return new Map(kindNames.map((kind, position) => [kind, counts[position + 1]]));
  }),
);

/** Every kind, with the number of the city's open places that are of it. */
export function listKinds({ places, content }: Model, context: ServingContext = {}) {
  const counts = kindCountsOf(content)(hiddenMask(places, context));
  return KIND_NAMES.map((kind) => {
    const { label, group, errand, visitMinutes } = KINDS[kind];
    return { kind, label, group, errand, visitMinutes, places: counts.get(kind) ?? 0 };
  });
}

/** By the number of each taste, how many open places that are no errands have it. */
const tasteCountsOf = cachedPer(({ tastes, firstCategory, errands }: Content) =>
  cachedPer((hidden: Uint8Array) => {
    const counts = new Uint32Array(firstCategory);
    for (let place = 0; place < hidden.length; place++) {
      if (hidden[place] || errands[place]) continue;
      for (const taste of rowOf(tastes, place)) if (taste < firstCategory) counts[taste]++;
    }
    return counts;
  }),
);

export const INTEREST_TYPES = ["broad", "kind", "taste", "diet"] as const;

export interface InterestCount {
  interest: string;
  label: string;
  type: (typeof INTEREST_TYPES)[number];
  places: number;
}

/** The names for `interests` that some open place answers to, without errands: by type, and then largest first. */
export function listInterests({ places, content }: Model, context: ServingContext = {}): InterestCount[] {
  const hidden = hiddenMask(places, context);
  const countOf = (kind: Kind) => kindCountsOf(content)(hidden).get(kind) ?? 0;
  const entry = (type: InterestCount["type"], interest: string, label: string, count: number) => ({
    interest,
    label: label[0].toUpperCase() + label.slice(1),
    type,
    places: count,
  });
  const order = ({ type }: InterestCount) => INTEREST_TYPES.indexOf(type);
  return [
    ...Object.entries(BROAD_INTERESTS).map(([name, kinds]) =>
      entry(
        "broad",
        name,
        name,
        kinds.map(countOf).reduce((sum, count) => sum + count),
      ),
    ),
    ...KIND_NAMES.filter((kind) => !KINDS[kind].errand).map((kind) =>
      entry("kind", kind, KINDS[kind].plural, countOf(kind)),
    ),
    ...Array.from(tasteCountsOf(content)(hidden), (count, taste) => {
      const name = stringAt(content.tasteNames, taste);
      const diet = DIETS.find((each) => tasteOfDiet(each) === name);
      // A taste with a broad interest's name is part of that interest.
      return entry(diet ? "diet" : "taste", diet ?? name, name, name in BROAD_INTERESTS ? 0 : count);
    }),
  ]
    .filter((interest) => interest.places > 0)
    .sort((a, b) => order(a) - order(b) || b.places - a.places);
}
