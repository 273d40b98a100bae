import { firstIndex } from "../../../domain/collections.ts";
import type { ElementReader, OsmElement, OsmPoint } from "./elements.ts";

// A way lists its nodes by id, and a relation its ways, so their positions stand elsewhere in the file.

type Line = [lon: number, lat: number][];
type Drawing = Pick<OsmElement, "nodes" | "geometry">;

const lineOf = (points: readonly (Partial<OsmPoint> | null | undefined)[]): Line =>
  points.flatMap((point): Line => (point?.lat === undefined ? [] : [[Number(point.lon), point.lat]]));

const isRing = (line: Line): boolean => line.length > 3 && String(line[0]) === String(line.at(-1));

/** Joins lines that share an end, since a large outline is drawn as several ways, in any order and direction. */
function joinedLines(lines: Line[]): Line[] {
  const byEnd = new Map<string, Line[]>();
  for (const line of lines)
    for (const end of [String(line[0]), String(line.at(-1))])
      byEnd.get(end)?.push(line) ?? byEnd.set(end, [line]);
  const left = new Set(lines);
  const joined: Line[] = [];
  for (const first of left) {
    left.delete(first);
    const line = [...first];
    while (!isRing(line)) {
      const end = String(line.at(-1));
      const next = byEnd.get(end)?.pop();
      if (!next) break;
      if (!left.delete(next)) continue;
      for (const point of (String(next[0]) === end ? next : next.toReversed()).slice(1)) line.push(point);
    }
    joined.push(line);
  }
  return joined;
}

/** The outline as GeoJSON. `others` count for the position, but add nothing to the area. */
function shapeOf(outer: Line[], others: Line[] = []): object | undefined {
  const lines = joinedLines(outer.filter((line) => line.length > 0));
  const rings = lines.filter(isRing);
  const points = [...lines.filter((line) => !isRing(line)), ...others].flat();
  if (rings.length + points.length === 0) return undefined;
  const geometries = [
    { type: "MultiPolygon", coordinates: rings.map((ring) => [ring]) },
    { type: "MultiPoint", coordinates: points },
  ];
  return { type: "GeometryCollection", geometries };
}

const isOuter = ({ role }: { role?: string }): boolean => /^(outer|outline|perimeter|)$/.test(role ?? "");

/** The shape that Overpass wrote into the element itself, if any. */
export function ownShape({ center, bounds, geometry, members }: OsmElement): object | undefined {
  if (center) return center;
  const outer = [
    geometry,
    ...(Array.isArray(members) ? members : []).map((m) => m && isOuter(m) && m.geometry),
  ];
  const shape = shapeOf(outer.flatMap((points) => (Array.isArray(points) ? [lineOf(points)] : [])));
  if (shape || !bounds) return shape;
  return { xmin: bounds.minlon, ymin: bounds.minlat, xmax: bounds.maxlon, ymax: bounds.maxlat };
}

/** The index of an id among sorted ones, or -1. */
function indexIn(ids: Float64Array, id: number): number {
  const index = firstIndex(0, ids.length, (at) => ids[at] >= id);
  return ids[index] === id ? index : -1;
}

/** The positions of these nodes and no others, at 24 bytes each. */
async function positionsOf(lists: number[][], read: ElementReader): Promise<(id: number) => OsmPoint | null> {
  const ids = new Float64Array(lists.reduce((sum, list) => sum + list.length, 0));
  let count = 0;
  for (const list of lists) for (const id of list) ids[count++] = id;
  ids.sort();
  const [lats, lons] = [new Float64Array(count).fill(Number.NaN), new Float64Array(count)];
  for await (const nodes of read("node")) {
    for (const { id, lat, lon } of nodes) {
      const at = indexIn(ids, id);
      if (at < 0 || lat === undefined || lon === undefined) continue;
      lats[at] = lat;
      lons[at] = lon;
    }
  }
  return (id) => {
    const at = indexIn(ids, id);
    return at < 0 || Number.isNaN(lats[at]) ? null : { lat: lats[at], lon: lons[at] };
  };
}

const refsOf = ({ members = [] }: OsmElement, type: string): number[] =>
  members.filter((member) => member.type === type).map(({ ref }) => ref);

/**
 * Reads the file twice more, for its ways and then their nodes, and keeps only what these relations and the wanted
 * ways are drawn with. Gives those ways, and the shape of any of them or of the relations.
 */
export async function readOutlines(
  relations: readonly OsmElement[],
  isWanted: (way: OsmElement) => boolean,
  read: ElementReader,
) {
  const memberIds = new Set(relations.flatMap((relation) => refsOf(relation, "way")));
  const memberWays = new Map<number, Drawing>();
  const ways: OsmElement[] = [];
  for await (const batch of read("way")) {
    for (const way of batch) {
      if (way.nodes && memberIds.has(way.id))
        memberWays.set(way.id, { nodes: way.nodes, geometry: way.geometry });
      if (isWanted(way)) ways.push(way);
    }
  }
  const positionOf = await positionsOf(
    [
      ...[...ways, ...memberWays.values()].map(({ nodes = [] }) => nodes),
      ...relations.map((relation) => refsOf(relation, "node")),
    ],
    read,
  );
  const lineThrough = ({ nodes = [], geometry }: Drawing = {}): Line =>
    lineOf(Array.isArray(geometry) ? geometry : nodes.map(positionOf));

  function outlineOf(element: OsmElement): object | undefined {
    if (element.type === "way") return shapeOf([lineThrough(element)]);
    const members = (element.members ?? []).filter(({ type }) => type === "way");
    const linesOf = (some: typeof members) => some.map(({ ref }) => lineThrough(memberWays.get(ref)));
    return shapeOf(linesOf(members.filter(isOuter)), [
      ...linesOf(members.filter((member) => !isOuter(member))),
      lineThrough({ nodes: refsOf(element, "node") }),
    ]);
  }
  return { ways, outlineOf };
}
