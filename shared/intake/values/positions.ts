import { wktToGeoJSON } from "@terraformer/wkt";
import { wkbToGeojson } from "hyparquet/src/wkb.js";
import { isObject, structured } from "./printed.ts";

export interface WrittenPosition {
  lat: unknown;
  lon: unknown;
}

const WKT = /^(?:SRID=\d+;)?((?:MULTI)?(?:POINT|LINESTRING|POLYGON)\b.*|GEOMETRYCOLLECTION\b.*)$/is;
const HEX_WKB = /^(?:\\x)?(0[01](?:[\da-f]{2}){20,})$/i;
/** As open-data portals and map apps write a point, with the latitude first. */
const LAT_LON = /(?:^|\()\s*(-?\d{1,2}\.\d+)°?\s*[,;]\s*(-?\d{1,3}\.\d+)°?\s*\)?$/;

const fromWkb = (bytes: Uint8Array): unknown =>
  wkbToGeojson({ view: new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength), offset: 0 });

/** PostGIS sets a flag in the type, and puts the id of the coordinate system after it. */
function withoutSrid(bytes: Buffer): Buffer {
  const flags = bytes[0] === 1 ? 4 : 1;
  if (!(bytes[flags] & 0x20)) return bytes;
  bytes[flags] &= ~0x20;
  return Buffer.concat([bytes.subarray(0, 5), bytes.subarray(9)]);
}

function geometryIn(text: string): unknown {
  const wkt = WKT.exec(text)?.[1];
  const hex = HEX_WKB.exec(text)?.[1];
  try {
    if (wkt) return wktToGeoJSON(wkt.toUpperCase());
    if (hex) return fromWkb(withoutSrid(Buffer.from(hex, "hex")));
  } catch {
    // The row is then rejected for a latitude that is no number, which shows this text.
    return { lat: text, lon: text };
  }
  const pair = LAT_LON.exec(text);
  if (pair) return { lat: pair[1], lon: pair[2] };
  const value = structured(text);
  return typeof value === "string" ? undefined : value;
}

/** GeoJSON puts the longitude first (RFC 7946, 3.1.1). */
function pointsOf(shape: unknown): WrittenPosition[] {
  if (Array.isArray(shape)) {
    if (shape.length === 0) return [];
    return typeof shape[0] === "object" ? shape.flatMap(pointsOf) : [{ lon: shape[0], lat: shape[1] }];
  }
  if (!isObject(shape)) return [];
  if ("xmin" in shape)
    return [
      { lat: shape.ymin, lon: shape.xmin },
      { lat: shape.ymax, lon: shape.xmax },
    ];
  const lat = shape.lat ?? shape.latitude ?? shape.y;
  if (lat !== undefined) return [{ lat, lon: shape.lon ?? shape.lng ?? shape.longitude ?? shape.x }];
  return pointsOf(shape.coordinates ?? shape.geometries ?? shape.location ?? shape.rings ?? shape.paths);
}

function boundsOf(values: number[]): { middle: number; span: number } {
  const sorted = Float64Array.from(values).sort();
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  return { middle: (least + most) / 2, span: most - least };
}

/** 40°36'36"N, 40° 36.6' N, 40.61 N and N 40.61. */
const SEXAGESIMAL =
  /^([NSEW])? ?(\d{1,3}(?:[.,]\d+)?) ?[°º]? ?(?:([0-5]?\d(?:[.,]\d+)?) ?['′’] ?(?:([0-5]?\d(?:[.,]\d+)?) ?(?:["″”]|''))?)? ?([NSEW])?$/;

/** Degrees that are written with a hemisphere, which must be one of the axis's own. NaN for other text. */
export function degreesIn(text: string, axis: "lat" | "lon"): number {
  const [, before, degrees, minutes = "0", seconds = "0", after] = SEXAGESIMAL.exec(text) ?? [];
  const sign = (axis === "lat" ? ["N", "S"] : ["E", "W"]).indexOf((before ?? "") + (after ?? ""));
  if (sign < 0) return Number.NaN;
  const [d, m, s] = [degrees, minutes, seconds].map((part) => Number(part.replace(",", ".")));
  return (1 - 2 * sign) * Number((d + m / 60 + s / 3600).toFixed(7));
}

/** A point itself, or the middle of a shape's bounds: from GeoJSON, WKT, hexadecimal WKB or "lat, lon". */
export function positionOf(cell: unknown): WrittenPosition | undefined {
  const points = pointsOf(typeof cell === "string" ? geometryIn(cell) : cell);
  if (points.length <= 1) return points[0];
  const lons = points.map(({ lon }) => Number(lon));
  let { middle: lon, span } = boundsOf(lons);
  if (span > 180 && span <= 360) {
    // No place is half the world wide, so this one lies across the 180th meridian.
    lon = boundsOf(lons.map((each) => (each < 0 ? each + 360 : each))).middle;
    if (lon > 180) lon -= 360;
  }
  const lat = boundsOf(points.map((point) => Number(point.lat))).middle;
  return { lat: Number(lat.toFixed(7)), lon: Number(lon.toFixed(7)) };
}

const METERS_PER_DEGREE = 111_195;

/** The shoelace formula, on a flat map around the ring's first corner. */
function ringArea(ring: unknown): number {
  const points = pointsOf(ring).map(({ lat, lon }) => [Number(lon), Number(lat)]);
  if (points.length < 3) return 0;
  const [lon0, lat0] = points[0];
  const east = (lon: number): number => ((lon - lon0 + 540) % 360) - 180;
  let twice = 0;
  for (let i = 2; i < points.length; i++) {
    const [[lonA, latA], [lonB, latB]] = [points[i - 1], points[i]];
    twice += east(lonA) * (latB - lat0) - east(lonB) * (latA - lat0);
  }
  return Math.abs(twice / 2) * METERS_PER_DEGREE ** 2 * Math.cos((lat0 * Math.PI) / 180);
}

function shapeArea(shape: unknown): number {
  if (!isObject(shape)) return 0;
  const sum = (parts: unknown, areaOfPart: (part: unknown) => number): number =>
    Array.isArray(parts) ? parts.reduce((total: number, part) => total + areaOfPart(part), 0) : 0;
  // A polygon's first ring is its outline, and the others are holes.
  const polygonArea = (rings: unknown): number => (Array.isArray(rings) ? ringArea(rings[0]) : 0);
  if (shape.type === "Polygon" || shape.rings) return polygonArea(shape.coordinates ?? shape.rings);
  if (shape.type === "MultiPolygon") return sum(shape.coordinates, polygonArea);
  if (!("xmin" in shape)) return sum(shape.geometries, shapeArea);
  // Two opposite corners and a third one enclose half of a box.
  return 2 * ringArea([shape, { lat: shape.ymin, lon: shape.xmax }]);
}

/** The square metres inside a shape's outline, courtyards included, to three digits. Points and lines have none. */
export function areaOf(cell: unknown): number | undefined {
  const area = Math.round(shapeArea(typeof cell === "string" ? geometryIn(cell) : cell));
  return area > 0 ? Number(area.toPrecision(3)) : undefined;
}
