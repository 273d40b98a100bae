import { distanceMeters } from "../../../math/geography.ts";
import { assertAtMost, FILE_LIMITS, IntakeError, SHAPE_LIMIT } from "../../input-file.ts";
import { positionOf, type WrittenPosition } from "../../values/positions.ts";
import { plainText } from "../../values/row.ts";
import { type XmlHandlers, xmlItems } from "../xml.ts";
import { descriptionIn } from "./balloon.ts";
import { featureOf, fieldSetter, type MapContext, type MarkFields } from "./marks.ts";

const FIELDS = ["name", "address", "phoneNumber", "description", "styleUrl"];
/** Columns that say how a mark is drawn, and nothing of the place. */
const DRAWING = /^(style|stroke|fill|icon|label|visibility$|open$|time|gx_media_links$)/;
const CATEGORY = /^(categor(y|ies)|type|amenity|tourism|historic|leisure|shop)$/i;
const UNNAMED_LAYER = /^((untitled|layer|my places|temporary places|waypoints)\b|$)/i;
/** My Maps moves a stop of its directions onto the nearest street. */
const SAME_STOP_METERS = 250;
/** The style that My Maps draws directions in. */
const DIRECTIONS_STYLE = /^#line-1267FF/;
const ROWS_PER_BATCH = 1_000;

interface Folder {
  name: string;
  /** My Maps saves directions as a folder with a line, named alike until the user renames one, and then a mark for each stop. */
  isDirections?: boolean;
}

interface Placemark {
  fields: MarkFields;
  shapes: { type: "Point" | "LineString" | "Polygon"; coordinates: unknown }[];
  corners: number;
  folder?: Folder;
}

/** KML writes "lon,lat,height lon,lat,height", and some programs put a space after each comma. */
function* pointsIn(text: string): Generator<number[]> {
  for (const [, lon, lat] of text.matchAll(/(?<!\S)([^\s,]+)\s*,\s*([^\s,]+)(?:\s*,\s*[^\s,]*)?/g)) {
    const point = [Number.parseFloat(lon), Number.parseFloat(lat)];
    if (point.every(Number.isFinite)) yield point;
  }
}

function addShape(fileName: string, mark: Placemark, path: readonly string[], text: string): void {
  const points: number[][] = [];
  for (const point of pointsIn(text)) {
    points.push(point);
    assertAtMost(fileName, ++mark.corners, FILE_LIMITS.shapeCorners, SHAPE_LIMIT);
  }
  if (points.length === 0 || path.includes("innerBoundaryIs")) return;
  if (path.includes("Point")) mark.shapes.push({ type: "Point", coordinates: points[0] });
  else if (path.includes("LinearRing")) mark.shapes.push({ type: "Polygon", coordinates: [points] });
  else mark.shapes.push({ type: "LineString", coordinates: points });
}

function placemarkHandlers(
  { name: fileName, countMark }: MapContext,
  emit: (mark: Placemark) => void,
  onLink: () => void,
): XmlHandlers {
  const folders: Folder[] = [];
  let mark: Placemark | undefined;
  let column = "";
  return {
    open(path, attributes) {
      const [name, parent] = [path[path.length - 1], path[path.length - 2]];
      const folder = folders.at(-1);
      if (name === "Placemark") {
        countMark();
        mark = { fields: new Map(), shapes: [], corners: 0, folder };
      } else if (name === "Folder") folders.push({ name: "" });
      else if (name === "NetworkLink") onLink();
      else if (name === "name" && parent === "Folder" && folder)
        return (text) => Object.assign(folder, { name: plainText(text.trim()) });

      const current = mark;
      if (!current) return;
      if (name === "Data" || name === "SimpleData") column = attributes.name ?? "";
      if (name === "SimpleData" || (name === "value" && parent === "Data"))
        return fieldSetter(fileName, current.fields, column);
      if (parent === "Placemark" && FIELDS.includes(name)) return fieldSetter(fileName, current.fields, name);
      if (name === "coordinates") return (text) => addShape(fileName, current, path, text);
      // Of a recorded track, which can be very long, the first point is enough.
      if (name === "coord" && current.shapes.length === 0)
        return (text) => addShape(fileName, current, path, text.trim().replace(/\s+/g, ","));
    },
    close(name) {
      if (name === "Folder") folders.pop();
      if (name !== "Placemark" || !mark) return;
      emit(mark);
      mark = undefined;
    },
  };
}

function featureIn({ fields, shapes, folder }: Placemark): object {
  const columns = [...fields.keys()].filter((key) => key !== "description");
  const own: MarkFields = new Map([...fields].filter(([key]) => !DRAWING.test(key)));
  own.set("description", descriptionIn(fields.get("description")?.toString(), columns));
  own.set("image", fields.get("image") ?? fields.get("gx_media_links")?.toString().match(/\S+/)?.[0]);
  const isCategory = folder && !folder.isDirections && !UNNAMED_LAYER.test(folder.name);
  if (isCategory && !columns.some((key) => CATEGORY.test(key))) own.set("categories", [folder.name]);
  return featureOf(
    shapes.length > 1 ? { type: "GeometryCollection", geometries: shapes } : (shapes[0] ?? null),
    own,
  );
}

const isLine = ({ shapes }: Placemark): boolean =>
  shapes.length > 0 && shapes.every(({ type }) => type === "LineString");

/** Remembers where the marks of each name are, to tell whether a stop of some directions is one of them. */
function markFinder() {
  const byName = new Map<unknown, WrittenPosition[]>();
  return {
    add({ fields, shapes }: Placemark): void {
      const [name, position] = [fields.get("name"), positionOf(shapes)];
      if (position) byName.get(name)?.push(position) ?? byName.set(name, [position]);
    },
    has({ fields, shapes }: Placemark): boolean {
      const at = positionOf(shapes);
      const isNear = ({ lat, lon }: WrittenPosition) =>
        distanceMeters(Number(lat), Number(lon), Number(at?.lat), Number(at?.lon)) <= SAME_STOP_METERS;
      // The latest hundred are enough, and keep a map of one name from taking quadratic time.
      return byName.get(fields.get("name"))?.slice(-100).some(isNear) ?? false;
    },
  };
}

/**
 * The places in a map's KML documents. Beside other marks, lines are routes and are passed over; a map of nothing but
 * lines, such as a city's promenades, has them as its places.
 */
export async function* placemarks(
  documents: AsyncIterable<string>[],
  context: MapContext,
): AsyncGenerator<object[]> {
  const given = markFinder();
  const lines: Placemark[] = [];
  const stops: Placemark[] = [];
  let hasOthers = false;
  let hasLink = false;

  function take(mark: Placemark): object[] {
    const { folder, fields, shapes } = mark;
    if (isLine(mark)) {
      const isDirections =
        DIRECTIONS_STYLE.test(String(fields.get("styleUrl"))) || folder?.name === fields.get("name");
      if (folder && isDirections) folder.isDirections = true;
      const { lat, lon } = positionOf(shapes) ?? {};
      lines.push({ ...mark, shapes: [{ type: "Point", coordinates: [lon, lat] }] });
      return [];
    }
    hasOthers = true;
    if (folder?.isDirections) stops.push(mark);
    else given.add(mark);
    return folder?.isDirections ? [] : [featureIn(mark)];
  }

  for (const text of documents) {
    const marks = xmlItems<Placemark>({ name: context.name, format: "KML" }, text, (emit) =>
      placemarkHandlers(context, emit, () => {
        hasLink = true;
      }),
    );
    for await (const batch of marks) yield batch.flatMap(take);
  }
  if (hasLink && !hasOthers && lines.length === 0)
    throw new IntakeError(
      context.name,
      "only links to a map that is online; export it again without the network link",
    );
  if (hasOthers && lines.length > 0) context.note("lines, such as routes, were not read");

  const newStops = stops.filter((stop) => {
    const isNew = !given.has(stop);
    if (isNew) given.add(stop);
    return isNew;
  });
  const rest = hasOthers ? newStops : lines;
  for (let at = 0; at < rest.length; at += ROWS_PER_BATCH)
    yield rest.slice(at, at + ROWS_PER_BATCH).map(featureIn);
}
