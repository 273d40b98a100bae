// A stored model must open in every later release. This file says what to use for the fields that it was built without.
import { COLUMN_LAYOUT } from "../dataset/place-columns.ts";
import type { Model } from "../model/model.ts";
import { MODEL_PARTS, type ModelPart, PART_NAMES, valueAt } from "./parts.ts";

/** By path in the model. Each may read the model's core, the parts that its path is in, and the entries above it. */
type Defaults = Record<string, (model: Model) => unknown>;

export const EMPTY_PLACE_COLUMNS: Defaults = Object.fromEntries(
  COLUMN_LAYOUT.map(({ path, emptyColumn }) => [
    `places.${path}`,
    ({ places }: Model) => emptyColumn(places),
  ]),
);

/**
 * Every field that was added to `Model` after format 2 was released needs an entry. It serves until the next rebuild,
 * and is computed inside a request, so give a neutral value and import no word list or other large table.
 */
const ADDED_FIELDS: Defaults = {
  ...EMPTY_PLACE_COLUMNS,
  placeZones: () => null,
  "search.letterFolds": () => [],
  "content.traits": ({ content }) => new Uint32Array(content.kinds.length),
  "content.wholes": ({ content }) => new Uint32Array(content.kinds.length),
  "auto.general.ranker.adviceNetwork": () => null,
  "auto.next.ranker.adviceNetwork": () => null,
};

const isInPart = (path: string, part: ModelPart): boolean =>
  MODEL_PARTS[part].some((root) => path === root || path.startsWith(`${root}.`));

/** Gives a stored model the fields that it lacks, in its core and in these parts. It changes the model in place. */
export function withAddedFields(
  stored: Partial<Model>,
  parts: readonly ModelPart[],
  defaults: Defaults = ADDED_FIELDS,
): Model {
  const model = stored as Model;
  const otherParts = PART_NAMES.filter((part) => !parts.includes(part));
  for (const [path, defaultOf] of Object.entries(defaults)) {
    if (otherParts.some((part) => isInPart(path, part))) continue;
    const keys = path.split(".");
    const key = keys[keys.length - 1];
    // A holder may be null, as a ranker is in a small city.
    const holder = valueAt(model, keys.slice(0, -1)) as Record<string, unknown> | null | undefined;
    if (holder && !(key in holder)) holder[key] = defaultOf(model);
  }
  return model;
}
