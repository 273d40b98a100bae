import type { Tags } from "../../sources/osm-places.ts";

export const ELEMENT_TYPES = ["node", "way", "relation"] as const;
export type ElementType = (typeof ELEMENT_TYPES)[number];

export interface OsmPoint {
  lat: number;
  lon: number;
}

export interface Member {
  type: string;
  ref: number;
  role?: string;
  geometry?: (OsmPoint | null)[];
}

/** One OpenStreetMap element, as Overpass's JSON has it. The readers of PBF and XML give the same form. */
export interface OsmElement extends Partial<OsmPoint> {
  type: ElementType;
  id: number;
  tags?: Tags;
  /** The ids of a way's corners. */
  nodes?: number[];
  members?: Member[];
  /** Overpass gives these three only where the query asks for them. */
  center?: OsmPoint;
  bounds?: { minlat: number; minlon: number; maxlat: number; maxlon: number };
  geometry?: (OsmPoint | null)[];
}

/** Reads a file from its start, and gives its elements of these types in batches. */
export type ElementReader = (...types: ElementType[]) => AsyncIterable<OsmElement[]>;
