import type { Scenario } from "./scenarios.ts";

const WISHES = [
  "cheap vegan lunch near the station",
  "museums open now",
  "rainy day with kids, no museums",
  "romantic dinner with outdoor seating",
  "coffee and a bakery, wheelchair accessible",
];
const KINDS = ["museum", "cafe", "restaurant", "park", "bar", "bakery"];
const INTERESTS = ["food", "culture", "nightlife", "outdoors", "shopping", "history", "architecture", "kids"];
const BODIES = 20;

const some = <Value>(count: number, make: (i: number) => Value) =>
  Array.from({ length: count }, (_, i) => make(i));
const dateOf = (day: number) => `2027-05-${10 + day}`;
const dayOf = (day: number) => ({ from: `${dateOf(day)}T09:30`, until: `${dateOf(day)}T21:30` });

/** Requests that need no stored user, of the usual size or, as far as the limits allow, `times` as large. */
export function featureScenarios(placeIds: string[], times: number): Record<string, Scenario> {
  const placeAt = (i: number) => placeIds[i % placeIds.length];
  const ratings = (i: number) =>
    Object.fromEntries(some(5 * times, (k) => [placeAt(7 * i + 3 * k), 4 + (k % 2)]));
  const interests = (i: number) => ({ [INTERESTS[i % INTERESTS.length]]: 5 });
  const wish = (i: number) => some(Math.min(times, 5), (k) => WISHES[(i + k) % WISHES.length]).join(", ");
  const plan = (i: number) => ({ start: { placeId: placeAt(i) }, ratings: ratings(i) });
  const limit = Math.min(10 * times, 100);
  const days = Math.min(3 * times, 14);

  const post = (path: string, body: (i: number) => Scenario["bodies"][number]): Scenario => ({
    role: "public",
    path,
    bodies: some(BODIES, body),
  });
  const recommend = (fields: (i: number) => object) =>
    post("/v1/recommendations", (i) => ({ limit, ...fields(i) }));
  const tool = (name: string, input: (i: number) => object) =>
    post("/mcp", (id) => ({
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params: { name, arguments: input(id) },
    }));

  return {
    ratings: recommend((i) => ({ ratings: ratings(i) })),
    interests: recommend((i) => ({ interests: interests(i) })),
    wish: recommend((i) => ({ q: wish(i) })),
    party: recommend((i) => ({
      ratings: ratings(i),
      party: { children: true, wheelchair: true, diet: ["vegan"] },
    })),
    people: recommend((i) => ({
      people: some(Math.min(2 * times, 8), (k) => ({ ratings: ratings(i + k), interests: interests(i + k) })),
    })),
    rows: post("/v1/rows", (i) => ({
      ratings: ratings(i),
      limit: Math.min(limit, 20),
      rows: some(Math.min(4 * times, 12), (k) => ({ kinds: [KINDS[k % KINDS.length]] })),
    })),
    day: post("/v1/itineraries", (i) => ({ ...plan(i), ...dayOf(0) })),
    edit: post("/v1/itineraries", (i) => ({
      ...plan(i),
      ...dayOf(0),
      stops: some(Math.min(6 * times, 20), (k) => ({ placeId: placeAt(i + k + 1) })),
      keepOrder: true,
      fill: false,
    })),
    trip: post("/v1/trips", (i) => ({ ...plan(i), days: some(days, dayOf) })),
    "MCP describe_city": tool("describe_city", () => ({})),
    "MCP search_places": tool("search_places", (i) => ({
      q: KINDS[i % KINDS.length],
      limit: Math.min(limit, 50),
    })),
    "MCP get_place": tool("get_place", (i) => ({ place: placeAt(i) })),
    "MCP recommend": tool("recommend", (i) => ({ q: wish(i), limit: Math.min(limit, 50) })),
    "MCP plan_day": tool("plan_day", (i) => ({ date: dateOf(0), interests: interests(i) })),
    "MCP plan_trip": tool("plan_trip", (i) => ({
      days: some(days, (day) => ({ date: dateOf(day) })),
      interests: interests(i),
    })),
  };
}
