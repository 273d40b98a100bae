import { FILE_LIMITS, formatCount, type InputFile, IntakeError } from "../../input-file.ts";
import { type Bbox, isInside, type ReadOptions } from "../../options.ts";
import { isPlace } from "../../sources/osm-places.ts";
import { positionOf } from "../../values/positions.ts";
import type { OsmElement } from "./elements.ts";
import { ownShape, readOutlines } from "./outlines.ts";
import { pbfReader } from "./pbf.ts";
import { xmlReader } from "./xml.ts";

const ROWS_PER_BATCH = 1_000;
const FILTER_BITS = 2 ** 27;

/**
 * Remembers which nodes lie inside the box, in a fixed 16 MB: one bit for each remainder of an id. It may wrongly say
 * yes, which only keeps a way until its real position is known.
 */
function boxFilter(bbox: Bbox) {
  const bytes = new Uint8Array(FILTER_BITS / 8);
  const bitOf = (id: number): number => id & (FILTER_BITS - 1);
  return {
    add({ id, lat, lon }: OsmElement): void {
      if (isInside(bbox, lat, lon)) bytes[bitOf(id) >> 3] |= 1 << (id & 7);
    },
    mayHold: (id: number): boolean => (bytes[bitOf(id) >> 3] & (1 << (id & 7))) !== 0,
  };
}

/**
 * The places of an .osm or .osm.pbf file, as Overpass's elements with a `geometry`. The file is read three times, so
 * that nothing of its streets and houses needs to be kept.
 */
export async function* extractPlaces(
  file: InputFile,
  format: "osm" | "pbf",
  { bbox, encoding }: ReadOptions,
  note: (text: string) => void,
): AsyncGenerator<object[]> {
  const read = format === "pbf" ? pbfReader(file) : xmlReader(file, encoding);
  const box = bbox && boxFilter(bbox);
  let places = 0;
  let corners = 0;
  function isKept(element: OsmElement): boolean {
    const { tags, nodes, members, lat, lon } = element;
    if (!tags || !isPlace(tags)) return false;
    if (bbox && element.type === "node" && !isInside(bbox, lat, lon)) return false;
    if (box && nodes && !ownShape(element) && !nodes.some(box.mayHold)) return false;
    // A copy, since a part of a string keeps the whole piece of the file in memory.
    if (format === "osm") element.tags = structuredClone(tags);
    corners += (nodes ?? members ?? []).length;
    if (++places <= FILE_LIMITS.mapPlaces && corners <= FILE_LIMITS.extractCorners) return true;
    const most = `${formatCount(FILE_LIMITS.mapPlaces)} places with ${formatCount(FILE_LIMITS.extractCorners)} corners`;
    throw new IntakeError(file.name, `an extract may have at most ${most}; cut a city from it with --bbox`);
  }

  const relations: OsmElement[] = [];
  for await (const elements of read("node", "relation")) {
    if (box) for (const element of elements) if (element.type === "node") box.add(element);
    const kept = elements.filter(isKept);
    for (const element of kept) if (element.type === "relation") relations.push(element);
    yield kept.filter(({ type }) => type === "node");
  }

  const { ways, outlineOf } = await readOutlines(relations, isKept, read);
  const shaped = [...ways, ...relations];
  for (let at = 0; at < shaped.length; at += ROWS_PER_BATCH) {
    yield shaped.slice(at, at + ROWS_PER_BATCH).flatMap((element) => {
      const geometry = ownShape(element) ?? outlineOf(element);
      const position = positionOf(geometry);
      if (!position && !bbox) note("places whose outline is not in the file were left out");
      if (!position || (bbox && !isInside(bbox, position.lat, position.lon))) return [];
      return { type: element.type, id: element.id, tags: element.tags, geometry };
    });
  }
}
