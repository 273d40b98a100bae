import { isObject, type JsonObject } from "../../values/printed.ts";
import type { JsonValue } from "../json.ts";
import type { ElementReader, OsmElement } from "./elements.ts";
import { ownShape, readOutlines } from "./outlines.ts";

// In Overpass's own JSON a way or a relation has a centre, bounds or a shape only if the query asked for one.
// Otherwise it lists its members, whose positions come further down.

const isElement = (value: unknown): value is JsonObject & OsmElement =>
  isObject(value) &&
  /^(node|way|relation)$/.test(String(value.type)) &&
  /^\d+$/.test(String(value.id)) &&
  (value.nodes === undefined || Array.isArray(value.nodes)) &&
  (value.members === undefined || (Array.isArray(value.members) && value.members.every(isObject)));

const hasTags = ({ tags }: OsmElement): boolean => Object.keys(tags ?? {}).length > 0;

async function outlinesIn(readAgain: () => AsyncIterable<JsonValue[]>) {
  const read: ElementReader = async function* (type) {
    for await (const values of readAgain())
      yield values.flatMap(({ value }) => (isElement(value) && value.type === type ? [value] : []));
  };
  const relations: OsmElement[] = [];
  for await (const batch of read("relation")) for (const relation of batch) relations.push(relation);
  return (await readOutlines(relations, hasTags, read)).outlineOf;
}

/** Gives each way and relation a `geometry`. The file is read again only if one has no shape of its own. */
export async function* withOutlines(
  batches: AsyncIterable<JsonValue[]>,
  readAgain: () => AsyncIterable<JsonValue[]>,
  note: (text: string) => void,
): AsyncGenerator<JsonValue[]> {
  let outlineOf: Awaited<ReturnType<typeof outlinesIn>> | undefined;
  for await (const values of batches) {
    for (const item of values) {
      if (!isElement(item.value)) continue;
      // A corner of a way has no tags, and must be known for an element all the same.
      item.value.tags ??= {};
      if (item.value.type === "node") continue;
      // Other programs write a GeoJSON geometry here.
      let geometry = ownShape(item.value) ?? item.value.geometry;
      if (!geometry && hasTags(item.value)) {
        outlineOf ??= await outlinesIn(readAgain);
        geometry = outlineOf(item.value);
        if (!geometry) note('some ways have no position; end the query with "out center"');
      }
      const { center, bounds, nodes, members, ...rest } = item.value;
      item.value = { ...rest, geometry: geometry ?? [] };
    }
    yield values;
  }
}
