/** Against Valhalla itself, with the streets of Midtown Manhattan. `.ci/run` installs it, since it takes 264 MB. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loadCity } from "../../cli/city-files.ts";
import { buildModel } from "../../shared/engine/build/build.ts";
import { planRoutedItinerary } from "../../shared/engine/itinerary/plan.ts";
import { distanceMeters } from "../../shared/math/geography.ts";
import { valhallaRouter } from "../../shared/service/valhalla.ts";
import { realData } from "../support/real-data.ts";
import { startRouter } from "../support/routers.ts";

const VALHALLA = resolve(
  process.env.PLACEWISE_VALHALLA ?? ".ci/tools/valhalla",
  "node_modules/@valhallajs/valhallajs",
);
const STREETS = realData("sights/midtown/midtown.osm.pbf");
const TIMES_SQUARE = { lat: 40.758, lon: -73.9855 };
const LIBRARY = { lat: 40.7532, lon: -73.9822 };
const EMPIRE_STATE = { lat: 40.7484, lon: -73.9857 };
const PATIENT_MS = 60_000;

const metersBetween = ([lon, lat], point) => distanceMeters(lat, lon, point.lat, point.lon);

describe.skipIf(!existsSync(STREETS))("a real Valhalla, where there is real city data", () => {
  let folder;
  let server;
  let model;
  beforeAll(async () => {
    // First, since the router shares this thread: after a long pause it would drop a connection as it is used again.
    model = await buildModel((await loadCity(STREETS)).city, { methods: ["auto"] });
    folder = await mkdtemp(join(tmpdir(), "placewise-valhalla-"));
    const run = (...args) =>
      promisify(execFile)(process.execPath, [join(VALHALLA, "bin/valhalla-cli.js"), ...args]);
    const config = join(folder, "config.json");
    await writeFile(config, (await run("build_config", "--mjolnir-tile-dir", folder)).stdout);
    await run("build_tiles", "--config", config, "--concurrency", "1", STREETS);
    // The package has the router and no HTTP server, so the request's body is passed to it as it is.
    const actor = await createRequire(import.meta.url)(VALHALLA).Actor.fromConfigFile(config);
    server = await startRouter((body) => actor.route(body));
  });
  afterAll(async () => {
    await server?.close();
    await rm(folder, { recursive: true, force: true });
  });

  test.each(["walk", "wheelchair", "bike", "drive"])(
    "gives each leg's time, length and path for %s",
    async (mode) => {
      const points = [TIMES_SQUARE, LIBRARY, EMPIRE_STATE];
      const legs = await valhallaRouter(server.url, PATIENT_MS)(mode, points);
      expect(legs).toHaveLength(2);
      legs.forEach(({ seconds, meters, path }, index) => {
        expect(metersBetween(path[0], points[index])).toBeLessThan(100);
        expect(metersBetween(path.at(-1), points[index + 1])).toBeLessThan(100);
        expect(meters).toSatisfy((length) => length > 450 && length < 2_000);
        expect(seconds).toSatisfy((time) => time > 45 && time < 1_200);
      });
    },
  );

  test("gives a day in Midtown its paths, and times that can be walked", async () => {
    const day = {
      start: TIMES_SQUARE,
      end: LIBRARY,
      from: "2027-05-05T09:30",
      until: "2027-05-05T19:00",
      travel: "walk",
    };
    const { start, stops, end, walkMeters, notes } = await planRoutedItinerary(
      model,
      day,
      valhallaRouter(server.url, PATIENT_MS),
    );
    expect(stops.length).toBeGreaterThan(5);
    [...stops, end].forEach((stop, index) => {
      const before = stops[index - 1] ?? start;
      expect(metersBetween(stop.path[0], before)).toBeLessThan(150);
      expect(metersBetween(stop.path.at(-1), stop)).toBeLessThan(150);
      expect(Date.parse(stop.arrive) - Date.parse(before.leave)).toBeGreaterThanOrEqual(
        60_000 * stop.travelMinutes,
      );
    });
    expect(walkMeters).toBeLessThanOrEqual(10_000);
    expect(notes.join()).not.toContain("estimates");
  });

  test("fails for a point that is off its map", async () => {
    const brooklyn = { lat: 40.66, lon: -73.97 };
    await expect(valhallaRouter(server.url, PATIENT_MS)("walk", [LIBRARY, brooklyn])).rejects.toThrow("400");
  });
});
