import { OPERATIONS } from "./operations.ts";
import { type ClientOptions, createTransport, encodeId } from "./transport.ts";
import type { ItineraryRequest, Operations, TripRequest } from "./types.ts";

export type { ClientOptions, RequestOptions } from "./transport.ts";
export { encodeId, PlacewiseError } from "./transport.ts";
export type * from "./types.ts";

const ITINERARY_TYPES = { geojson: "application/geo+json", gpx: "application/gpx+xml", ics: "text/calendar" };

export interface Client extends Operations {
  /** The text of a file for a map, a navigator or a calendar. */
  planItineraryAs(format: keyof typeof ITINERARY_TYPES, request: ItineraryRequest): Promise<string>;
  planTripAs(format: keyof typeof ITINERARY_TYPES, request: TripRequest): Promise<string>;
  /** Sends the `confirm` that the route needs. */
  eraseUser(id: string): Promise<void>;
  /** Any route by its method and path, with the same key and retries. Ids in the path need `encodeId`. */
  request: ReturnType<typeof createTransport>;
}

/** A client for one city, for browsers and Node. Refusals and failures reject with a `PlacewiseError`. */
export function createClient(options: ClientOptions): Client {
  const request = createTransport(options);
  const operations = Object.entries(OPERATIONS).map(([name, [method, template]]) => {
    async function call(...args: unknown[]) {
      const path = template.replace(/\{\w+\}/g, () => encodeId(args.shift()));
      const input = args[0] ?? undefined;
      return request(method, path, method === "GET" ? { query: input } : { body: input });
    }
    return [name, call];
  });
  const eraseUser = async (id: string) =>
    request("DELETE", `/v1/users/${encodeId(id)}`, { query: { confirm: id } });
  const planItineraryAs: Client["planItineraryAs"] = (format, body) =>
    request("POST", "/v1/itineraries", { body, accept: ITINERARY_TYPES[format] });
  const planTripAs: Client["planTripAs"] = (format, body) =>
    request("POST", "/v1/trips", { body, accept: ITINERARY_TYPES[format] });
  return { ...Object.fromEntries(operations), planItineraryAs, planTripAs, eraseUser, request };
}
