import type { Settings } from "./settings.ts";

/** Requests a second, by the gateway's route key. Each route has a token bucket of its own. */
export type RouteRates = Record<string, number>;

const WRITES = ["POST", "PUT", "PATCH", "DELETE"];

/**
 * The gateway picks the most specific match. There is no ANY or $default route, which would catch
 * browsers' preflights: the gateway answers those itself, without running the function.
 *
 * Once released, a route key must stay: a stage keeps the throttle of a removed route, and then refuses updates.
 */
const ROUTES_BY_SETTING = {
  public: ["POST /v1/recommendations", "GET /{proxy+}"],
  itineraries: ["POST /v1/itineraries"],
  trips: ["POST /v1/trips"],
  rows: ["POST /v1/rows"],
  feedback: ["POST /v1/feedback"],
  mcp: ["POST /mcp"],
  server: ["POST /v1/predictions", "POST /v1/tokens"],
  user: ["GET", ...WRITES].map((method) => `${method} /v1/users/{proxy+}`),
  guests: ["POST /v1/guests"],
  admin: [
    ...WRITES.map((method) => `${method} /{proxy+}`),
    ...["imports", "exports", "rebuilds", "lists", "experiments"].map(
      (resource) => `GET /v1/${resource}/{proxy+}`,
    ),
    ...["imports", "rebuilds", "models", "keys", "usage", "scenarios", "experiments"].map(
      (resource) => `GET /v1/${resource}`,
    ),
    // These need no key, but they are large and seldom asked for: at the public rate they would be most of a flood's bill.
    "GET /",
    "GET /assets/{proxy+}",
    "GET /openapi.json",
    // Uptime monitors ask this way.
    "HEAD /v1/health",
  ],
};

export function publicRates({ requestsPerSecond }: Settings): RouteRates {
  const names = Object.keys(ROUTES_BY_SETTING) as (keyof typeof ROUTES_BY_SETTING)[];
  return Object.fromEntries(
    names.flatMap((name) => ROUTES_BY_SETTING[name].map((routeKey) => [routeKey, requestsPerSecond[name]])),
  );
}

/** A busy backend leaves the operator's routes their own allowance here too. */
export function privateRates({ requestsPerSecond }: Settings): RouteRates {
  const backend = [
    ...["recommendations", "itineraries", "trips", "rows", "feedback", "predictions", "tokens"].map(
      (name) => `POST /v1/${name}`,
    ),
    "POST /mcp",
    "ANY /v1/users/{proxy+}",
    "$default",
  ];
  return Object.fromEntries(backend.map((routeKey) => [routeKey, requestsPerSecond.private]));
}

const LEAST_BURST = 10;
/** A stage can't exceed its account's quota, which is this low in some regions. */
const MOST_BURST = 1_250;

/** Room for a page that loads several things at once, or a command that makes several calls. */
export const burstFor = (requestsPerSecond: number): number =>
  Math.min(MOST_BURST, Math.max(LEAST_BURST, 2 * requestsPerSecond));
