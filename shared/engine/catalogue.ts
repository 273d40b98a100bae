import { KIND_NAMES, KINDS } from "../domain/kinds.ts";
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
