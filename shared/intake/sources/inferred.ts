import { hash } from "node:crypto";
import { plainCharacters } from "../values/numbers.ts";
import { areaOf, degreesIn, positionOf, type WrittenPosition } from "../values/positions.ts";
import { isObject, itemsOf, structured } from "../values/printed.ts";
import type { Fields } from "./source.ts";

// Works out a place's position, area, closure and id from a file that has no columns for them.

/** By column. */
export type RowValues = Record<string, unknown>;

/** Under these, a bare pair of numbers has the latitude first. Elsewhere it has it last, as in GeoJSON. */
const LAT_FIRST = ["geo_point_2d", "geo_point", "lat_lon", "lat_lng", "lat_long", "gps"];

const GEOMETRIES = ["geometry", "wkt", "the_geom", "geom", "wkb_geometry", "geometry_wkt"];
export const SHAPES = [
  ...GEOMETRIES,
  ...LAT_FIRST,
  ...["geolocation", "coordinates", "coordinate", "coords", "coord", "location", "position", "point"],
  ...["georeference", "location_1", "shape", "bbox"],
];
const STATUSES = ["operating_status", "business_status", "status"];
const OPEN_FLAGS = ["is_open", "open"];

/** Columns of degrees win, unless they are empty or hold another system's metres. */
export function positionIn(
  row: Fields,
  { lat, lon }: RowValues,
  note: (text: string) => void,
): Partial<WrittenPosition> {
  if ((lat === 0 || lat) && Math.abs(roughDegrees(lat, "lat")) <= 90) {
    // A shape beside them says the same, and needs no note that it wasn't read.
    row.get("geometry", "geom", "wkt", "the_geom");
    return { lat, lon };
  }
  for (const heading of SHAPES) {
    const position = positionOf(row.peek(heading));
    if (!position || !row.get(heading)) continue;
    if (heading === "geometry" || !Array.isArray(structured(row.peek(heading)))) return position;
    if (LAT_FIRST.includes(heading)) return { lat: position.lon, lon: position.lat };
    note(
      `"${heading}" was read as [lon, lat]; if it isn't, pass --map lat=${heading}.0 --map lon=${heading}.1`,
    );
    return position;
  }
  return lat === undefined && row.get("wkt", "the_geom") === null ? { lat: null, lon: null } : { lat, lon };
}

/** The headings that may hold an outline. Overture's `bbox` is only a margin around a point. */
const OUTLINES = [...GEOMETRIES, "geo_shape", "shape"];

/** The attribute `area_m2`, which tells a palace from a plaque. Null for a shape with none, which clears a stored one. */
export function areaIn(row: Fields): number | null | undefined {
  const shape = OUTLINES.map(row.peek).find(Boolean);
  // A shape in another system's metres would give a wrong area.
  return shape && Math.abs(Number(positionOf(shape)?.lat)) <= 90 ? (areaOf(shape) ?? null) : undefined;
}

/** Overture's object of categories, which stays in the cell when a data frame is saved under other headings. */
export function listedCategories(cell: unknown): unknown[] | undefined {
  const value = typeof cell === "string" && cell[0] !== "{" ? cell : structured(cell);
  if (!isObject(value) || !("primary" in value || "main" in value)) return undefined;
  return [value.primary ?? value.main, value.alternate].flatMap(itemsOf);
}

/** Under a heading such as "POI" or "Venue", this says whether the row is one, and not which. */
export const isYesOrNo = (cell: unknown): boolean => /^(y|n|yes|no|true|false)$/i.test(String(cell));

/** Whether a place has closed, going by a closing date, an `is_open` flag or a status column. */
export function closedIn(row: Fields): boolean | undefined {
  const closedOn = row.get("date_closed", "closed_date", "closed_at");
  if (closedOn !== undefined) return /\d/.test(String(closedOn));
  for (const heading of [...OPEN_FLAGS, ...STATUSES]) {
    const text = String(row.peek(heading));
    const isFlag = OPEN_FLAGS.includes(heading);
    const isClosed = (isFlag ? /^(false|no|n|0(\.0)?|closed)$/i : /^(\w+[ _-])?closed([ _-]\w+)?$/i).test(
      text,
    );
    const isOpen = (isFlag ? /^(true|yes|y|1(\.0)?|open)$/i : /^(open|operational)$/i).test(text);
    if ((isClosed || isOpen) && row.get(heading) !== undefined) return isClosed;
  }
  return undefined;
}

const roughDegrees = (cell: unknown, axis: "lat" | "lon"): number =>
  degreesIn(String(cell), axis) || Number.parseFloat(plainCharacters(String(cell)).replace(",", "."));

/** How the id ends that `madeId` gives a place with a name. */
export const MADE_ID = /-[\da-f]{10}$/;

/** An id from a name and a position. It is the same at every import, and in every format: five decimals of a degree are about a metre. */
export function madeId({ name, lat, lon }: RowValues, row: Fields): string | undefined {
  const words = String(name ?? "")
    .normalize()
    .replace(/[\s\0]+/g, " ")
    .trim();
  const degrees = [roughDegrees(lat, "lat"), roughDegrees(lon, "lon")];
  const hasPosition = degrees.every(Number.isFinite) && degrees.some(Boolean);
  if (words === "" && !hasPosition) return undefined;
  const where = hasPosition ? degrees.map((value) => value.toFixed(5)).join() : row.text("address");
  const slug =
    words
      .toLowerCase()
      .normalize("NFD")
      .replace(/[\p{M}'’]/gu, "")
      .match(/[a-z\d]+/g)
      ?.join("-")
      .slice(0, 40)
      .replace(/-$/, "") ?? "place";
  return `${slug}-${hash("sha256", `${words}\n${where}`, "hex").slice(0, words === "" ? 16 : 10)}`;
}

/**
 * Map programs number each file's features afresh, and Overpass's CSV may not say whether a number is a node's or a
 * way's. The test tells whether a number has already gone to a place of another name and position.
 */
export function numberClashTest(): (place: RowValues) => boolean {
  const first = new Map<string, RowValues>();
  return ({ place_id: id, name, lat }) => {
    if (!/^\d{1,12}$/.test(String(id))) return false;
    const earlier = first.get(String(id));
    if (!earlier) first.set(String(id), { name, lat });
    return earlier !== undefined && Number(earlier.lat) !== Number(lat) && !(name && earlier.name === name);
  };
}
