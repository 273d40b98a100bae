import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { encode } from "@googlemaps/polyline-codec/dist/index.esm.js";
import { distanceMeters } from "../../shared/math/geography.ts";

/** A server on the loopback address. `answer` turns the body of a `/route` call into Valhalla's JSON, or writes its own reply. */
export async function startRouter(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    try {
      const body = JSON.parse(await text(request));
      calls.push({ path: request.url, ...body });
      const reply = await answer(body, response);
      if (reply) response.end(JSON.stringify(reply));
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: error.message }));
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, calls, close };
}

/** Made-up streets, which are `detour` times as long as the straight line, and are walked at 80 m a minute. */
export const madeUpStreets =
  (detour) =>
  ({ locations }) => ({
    trip: {
      legs: locations.slice(1).map((to, index) => {
        const from = locations[index];
        const meters = detour * distanceMeters(from.lat, from.lon, to.lat, to.lon);
        const corner = [from.lat, to.lon];
        return {
          summary: { time: (60 * meters) / 80, length: meters / 1_000 },
          shape: encode([[from.lat, from.lon], corner, [to.lat, to.lon]], 6),
        };
      }),
    },
  });
