import type { Table } from "./changes.ts";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** In degrees, and in GeoJSON's order. West lies east of east where the box crosses the 180th meridian. */
export type Bbox = [west: number, south: number, east: number, north: number];

export const BBOX_RULE = "must be WEST,SOUTH,EAST,NORTH in degrees, as in 22.9,40.58,23,40.66";

export function isBbox(numbers: readonly number[]): numbers is Bbox {
  const isInRange = (degrees: number, index: number) => Math.abs(degrees) <= (index % 2 === 0 ? 180 : 90);
  return numbers.length === 4 && numbers.every(isInRange) && numbers[1] < numbers[3];
}

/** Undefined unless the text follows `BBOX_RULE`. */
export function bboxIn(text: string): Bbox | undefined {
  const numbers = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  return isBbox(numbers) ? numbers : undefined;
}

export function isInside([west, south, east, north]: Bbox, lat: unknown, lon: unknown): boolean {
  const [y, x] = [Number(lat), Number(lon)];
  return y >= south && y <= north && (west <= east ? x >= west && x <= east : x >= west || x <= east);
}

/** What a user may say about files that don't explain themselves. */
export interface ReadOptions {
  /** The table that every file holds, whatever its name. */
  as?: Table;
  /** The columns of a file with no header; "-" passes over one. */
  columns?: string[];
  encoding?: string;
  /** How to read 01/02/2024. Without it, the file's other dates must settle that. */
  dateOrder?: DateOrder;
  /** Where the files keep a field: a heading, or a path into JSON such as `names.primary`. */
  map?: Record<string, string>;
  /** Columns to keep as public attributes of places, besides the well-known ones. */
  attributes?: string[];
  /** Whose rows they are, where they name no user. */
  user?: string;
  /** Places outside this box are left out. */
  bbox?: Bbox;
}
