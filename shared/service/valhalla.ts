/** A client for the `/route` action of a Valhalla server: https://github.com/valhalla/valhalla */
import { decode } from "@googlemaps/polyline-codec/dist/index.esm.js";
import * as z from "zod";
import type { RoutedLeg, RoutedMode, Router } from "../engine/itinerary/router.ts";
import { type Point, WALKING_KM_PER_HOUR } from "../engine/itinerary/travel.ts";

/** The planner adds `/route`, so the address takes no query. Fetch refuses one with a password. */
export const ROUTING_URL = /^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/;
export const ROUTING_URL_FORM = "the address of a Valhalla server, such as https://valhalla.example.com";

const TIMEOUT_MS = 2_000;
/** Valhalla's default limit for a car's route, which is its lowest. */
const MOST_POINTS = 20;
/** Valhalla otherwise starts from any street within 35 km, and answers for a town that it has no map of. */
const NEAREST_STREET_METERS = 500;
const SHAPE_DECIMALS = 6;

const COSTINGS: Record<RoutedMode, object> = {
  walk: { costing: "pedestrian", costing_options: { pedestrian: { walking_speed: WALKING_KM_PER_HOUR } } },
  wheelchair: { costing: "pedestrian", costing_options: { pedestrian: { type: "wheelchair" } } },
  bike: { costing: "bicycle" },
  drive: { costing: "auto" },
};

const amount = z.number().min(0);
const answer = z.object({
  trip: z.object({
    legs: z.array(z.object({ summary: z.object({ time: amount, length: amount }), shape: z.string() })),
  }),
});

export function valhallaRouter(url: string, timeoutMs = TIMEOUT_MS): Router {
  async function route(mode: RoutedMode, points: readonly Point[]): Promise<RoutedLeg[]> {
    const response = await fetch(`${url.replace(/\/+$/, "")}/route`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({
        locations: points.map(({ lat, lon }) => ({ lat, lon, search_cutoff: NEAREST_STREET_METERS })),
        ...COSTINGS[mode],
        units: "kilometers",
        directions_type: "none",
      }),
      // A traveller's whereabouts go to the operator's own choice of server, and no further.
      redirect: "error",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`The router answered ${response.status}.`);
    const { legs } = answer.parse(JSON.parse(text)).trip;
    if (legs.length !== points.length - 1) throw new Error("The router gave the wrong number of legs.");
    return legs.map(({ summary, shape }) => ({
      seconds: summary.time,
      meters: 1_000 * summary.length,
      path: decode(shape, SHAPE_DECIMALS).map(([lat, lon]) => [lon, lat]),
    }));
  }

  return async (mode, points) => {
    const calls: Promise<RoutedLeg[]>[] = [];
    for (let first = 0; first < points.length - 1; first += MOST_POINTS - 1)
      calls.push(route(mode, points.slice(first, first + MOST_POINTS)));
    return (await Promise.all(calls)).flat();
  };
}
