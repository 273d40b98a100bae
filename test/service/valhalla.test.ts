import { expect, onTestFinished, test } from "vitest";
import { valhallaRouter } from "../../shared/service/valhalla.ts";
import { madeUpStreets, startRouter } from "../support/routers.ts";

const points = Array.from({ length: 25 }, (_, n) => ({ lat: (38_700 + n) / 1_000, lon: -9.14 }));

async function routerFor(answer, timeoutMs) {
  const server = await startRouter(answer);
  onTestFinished(server.close);
  return { route: valhallaRouter(`${server.url}/maps/`, timeoutMs), calls: server.calls };
}

test("more points than Valhalla takes at once still give every leg, in order", async () => {
  const { route, calls } = await routerFor(madeUpStreets(2), 60_000);
  const legs = await route("drive", points);
  expect(legs.map(({ path }) => path.at(-1))).toEqual(points.slice(1).map(({ lat, lon }) => [lon, lat]));
  expect(legs[0].meters).toBeCloseTo(222.6, 0);
  expect(calls.map(({ path, costing }) => `${path} ${costing}`)).toEqual(Array(2).fill("/maps/route auto"));
});

test.each([
  ["never answers", () => {}, /timeout/],
  ["stalls in mid answer", (_, response) => void response.write("{"), /timeout/],
])("a router that %s is given up on", async (_, answer, message) => {
  const { route } = await routerFor(answer, 100);
  await expect(route("walk", points.slice(0, 3))).rejects.toThrow(message);
});

test.each([
  ["fails", (_, response) => void response.writeHead(503).end(), /503/],
  ["sends a web page", (_, response) => void response.end("<html>"), /JSON/],
  ["leaves out legs", () => ({ trip: { legs: [] } }), /number of legs/],
  ["redirects", (_, response) => void response.writeHead(307, { location: "/other" }).end(), /fetch failed/],
])("a router that %s is an error", async (_, answer, message) => {
  const { route, calls } = await routerFor(answer, 60_000);
  await expect(route("walk", points.slice(0, 3))).rejects.toThrow(message);
  expect(calls).toHaveLength(1);
});
