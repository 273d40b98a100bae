/** What the planner asks of a street router. The engine does no I/O, so its caller passes one in. */
import type { Point } from "./travel.ts";

export type RoutedMode = "walk" | "wheelchair" | "bike" | "drive";

export interface RoutedLeg {
  seconds: number;
  meters: number;
  /** GeoJSON positions. */
  path: [lon: number, lat: number][];
}

/** The legs between each point and the next. It rejects if it can't give them all, or not soon. */
export type Router = (mode: RoutedMode, points: readonly Point[]) => Promise<RoutedLeg[]>;
