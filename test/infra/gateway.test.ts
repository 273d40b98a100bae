import { beforeAll, expect, test } from "vitest";
import { ROUTES } from "../../shared/service/routes/index.ts";
import { resourceOf, scratchFolder, synthesize } from "./synth.ts";
import { gatewayOf } from "./template.ts";

const RATES = {
  public: 101,
  server: 102,
  admin: 103,
  private: 104,
  user: 105,
  guests: 106,
  itineraries: 107,
  trips: 108,
  rows: 109,
  feedback: 110,
  mcp: 111,
};
const folder = scratchFolder();
let marked;
let plain;

beforeAll(() => {
  const assembly = synthesize(folder, { marked: { requestsPerSecond: RATES }, plain: {} });
  marked = assembly.getStackByName("placewise-marked").template;
  plain = assembly.getStackByName("placewise-plain").template;
});

function rateFor(name, method, path) {
  const { stage, routeFor } = gatewayOf(marked, name);
  return stage.Properties.RouteSettings[routeFor(method, path.replace(/\{\w+\}/g, "x"))]?.ThrottlingRateLimit;
}

test("every route of the service is reachable, under the throttle of its role", () => {
  expect(ROUTES.length).toBeGreaterThan(25);
  for (const { method, path, role } of ROUTES) {
    const own = {
      users: RATES.user,
      guests: RATES.guests,
      itineraries: RATES.itineraries,
      trips: RATES.trips,
      rows: RATES.rows,
      feedback: RATES.feedback,
    }[path.split("/")[2]];
    expect(rateFor("Public", method, path), `${method} ${path}`).toBe(own ?? RATES[role ?? "public"]);
    expect(rateFor("Private", method, path), `${method} ${path}`).toBe(RATES.private);
  }
  for (const path of ["/", "/assets/console.js", "/openapi.json"]) {
    expect(rateFor("Public", "GET", path)).toBe(RATES.admin);
  }
});

test("assistants have a throttle of their own", () => {
  expect(rateFor("Public", "POST", "/mcp")).toBe(RATES.mcp);
  expect(gatewayOf(marked, "Private").routeFor("POST", "/mcp")).toBe("POST /mcp");
});

test("no public route takes preflights, which the gateway then answers itself", () => {
  const { routeFor } = gatewayOf(plain, "Public");
  for (const { path } of ROUTES) expect(routeFor("OPTIONS", path)).toBeUndefined();
});

test("route keys are only ever added, since a deployed stage can't lose one", () => {
  const keysOf = (name) => Object.keys(gatewayOf(plain, name).stage.Properties.RouteSettings).join(", ");
  expect(keysOf("Public")).toMatchInlineSnapshot(
    `"POST /v1/recommendations, GET /{proxy+}, POST /v1/itineraries, POST /v1/trips, POST /v1/rows, POST /v1/feedback, POST /mcp, POST /v1/predictions, POST /v1/tokens, GET /v1/users/{proxy+}, POST /v1/users/{proxy+}, PUT /v1/users/{proxy+}, PATCH /v1/users/{proxy+}, DELETE /v1/users/{proxy+}, POST /v1/guests, POST /{proxy+}, PUT /{proxy+}, PATCH /{proxy+}, DELETE /{proxy+}, GET /v1/imports/{proxy+}, GET /v1/exports/{proxy+}, GET /v1/rebuilds/{proxy+}, GET /v1/lists/{proxy+}, GET /v1/experiments/{proxy+}, GET /v1/imports, GET /v1/rebuilds, GET /v1/models, GET /v1/keys, GET /v1/usage, GET /v1/scenarios, GET /v1/experiments, GET /, GET /assets/{proxy+}, GET /openapi.json, HEAD /v1/health"`,
  );
  expect(keysOf("Private")).toMatchInlineSnapshot(
    `"POST /v1/recommendations, POST /v1/itineraries, POST /v1/trips, POST /v1/rows, POST /v1/feedback, POST /v1/predictions, POST /v1/tokens, POST /mcp, ANY /v1/users/{proxy+}, $default"`,
  );
});

test("the stage's default throttle can't hold back the preflights of public requests", () => {
  const { DefaultRouteSettings } = gatewayOf(marked, "Public").stage.Properties;
  expect(DefaultRouteSettings.ThrottlingRateLimit).toBeGreaterThanOrEqual(RATES.public);
});

test.each(["Public", "Private"])("the %s stage waits for the routes that it throttles", (name) => {
  const { stage, routes } = gatewayOf(plain, name);
  expect(Object.keys(stage.Properties.RouteSettings).sort()).toEqual(
    routes.map(({ Properties }) => Properties.RouteKey).sort(),
  );
  expect(stage.DependsOn).toEqual(expect.arrayContaining(routes.map(({ id }) => id)));
});

test.each(["Public", "Private"])(
  "the %s access log is a vended one, and holds nothing that a caller wrote",
  (name) => {
    expect(JSON.stringify(resourceOf(plain, "AWS::Logs::LogGroup", name))).toContain("/aws/vendedlogs/");
    const { Format } = gatewayOf(plain, name).stage.Properties.AccessLogSettings;
    expect(Format).toContain("$context.requestId");
    expect(Format).not.toMatch(/path|identity|header|query|message/i);
  },
);
