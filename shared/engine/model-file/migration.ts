import { ARRAY_TYPES, type ArrayType, type Sparse } from "../../math/sparse.ts";
import { unfittedAuto } from "../auto/build.ts";
import type { Activity, City } from "../dataset/city.ts";
import type { PlaceDetails } from "../dataset/place-columns.ts";
import { createTermIndex } from "../dataset/term-index.ts";
import { noHours } from "../hours/hours.ts";
import { flooredGraph } from "../methods/lists/build.ts";
import { indexCity } from "../model/index-city.ts";
import type { Diagonal, ListGraph } from "../model/list-index.ts";
import type { Model } from "../model/model.ts";
import type { SearchIndex } from "../model/search-index.ts";
import { buildSearchIndex } from "../search/search-index.ts";
import { findTimeZones } from "../time-zones/find.ts";
import { EMPTY_PLACE_COLUMNS, withAddedFields } from "./added-fields.ts";
import { PART_NAMES } from "./parts.ts";
import { AT, checkedHead, HEADER_BYTES, type ModelFile } from "./reader.ts";

/** What is still read of a format-1 model. */
interface Format1 extends Omit<City, "activity">, Pick<Model, "neighbourIndex"> {
  activity: Omit<Activity, "times"> & Record<"firstSeconds" | "lastSeconds", Uint32Array | null>;
  listIndex: { all: Omit<ListGraph, "simRank" | "floor"> & { diagonals: Diagonal[] } };
}

const ALIGNMENT = 16;
/** A migration runs inside a request, and in a larger city the signals from times would take many seconds. */
const MOST_PAIRS_LINKED_BY_TIME = 300_000;

/** Takes a whole file of format 1, which has no parts. */
export function openFormat1(bytes: Uint8Array): ModelFile {
  const file = checkedHead(bytes);
  const old = readFormat1(file, HEADER_BYTES, HEADER_BYTES + file.readUInt32LE(AT.directoryLength));
  const model = withAddedFields(migrated(old), PART_NAMES);
  return { memoryBytes: file.length, missingBlocks: () => [], modelWith: () => model };
}

/** Keeps the facts, and the indexes of the papers' methods, which are slow to build. It derives the rest again. */
function migrated(old: Format1): Partial<Model> {
  const { users, lists, neighbourIndex } = old;
  const { places } = withAddedFields(
    { places: { ...old.places, details: {} as PlaceDetails } },
    ["details"],
    EMPTY_PLACE_COLUMNS,
  );
  const { timeZone, placeZones } = findTimeZones(places);
  const { firstSeconds, lastSeconds, ...activity } = old.activity;
  const times = firstSeconds && lastSeconds && timesOf(firstSeconds, lastSeconds);
  const city = indexCity({ places, users, lists, activity: { ...activity, times } }, undefined, timeZone);
  const { diagonals, ...graph } = old.listIndex.all;
  const simRank = { groupsOf: graph.groupsOf, placesOf: graph.placesOf, diagonals };
  const isSmall = activity.columns.length <= MOST_PAIRS_LINKED_BY_TIME;
  let search: SearchIndex | undefined;
  return {
    ...city,
    placeZones,
    // Built at the first search, so that other requests don't wait for it.
    get search() {
      search ??= buildSearchIndex(city);
      return search;
    },
    attributeIndex: createTermIndex().finish(),
    hours: noHours(),
    listIndex: { all: { ...graph, simRank, floor: null }, floored: flooredGraph(city) },
    neighbourIndex,
    auto: unfittedAuto(isSmall ? city : { ...city, activity: { ...city.activity, times: null } }),
  };
}

/** The directory is the model's tree, and names each array's place among the plain bytes that follow it. */
function readFormat1(bytes: Buffer, directoryStart: number, directoryEnd: number): Format1 {
  // Typed views need an aligned start, which a pooled buffer may lack.
  const file = bytes.byteOffset % Float64Array.BYTES_PER_ELEMENT === 0 ? bytes : new Uint8Array(bytes);
  const firstArray = file.byteOffset + Math.ceil(directoryEnd / ALIGNMENT) * ALIGNMENT;
  return JSON.parse(bytes.toString("utf8", directoryStart, directoryEnd), (_key, value) => {
    if (!value?.$array) return value;
    const View: new (buffer: ArrayBufferLike, byteOffset: number, length: number) => unknown =
      ARRAY_TYPES[value.$array as ArrayType];
    return new View(file.buffer, firstArray + value.offset, value.length);
  });
}

/** Format 1 kept the first and last time of each user at each place. */
function timesOf(firstSeconds: Uint32Array, lastSeconds: Uint32Array): Sparse {
  const offsets = new Uint32Array(firstSeconds.length + 1);
  const seconds = new Uint32Array(2 * firstSeconds.length);
  let count = 0;
  for (let entry = 0; entry < firstSeconds.length; entry++) {
    if (firstSeconds[entry] > 0) seconds[count++] = firstSeconds[entry];
    if (lastSeconds[entry] > firstSeconds[entry]) seconds[count++] = lastSeconds[entry];
    offsets[entry + 1] = count;
  }
  return { offsets, columns: seconds.slice(0, count) };
}
