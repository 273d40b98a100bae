import { join } from "node:path";
import { handle, type LambdaEvent } from "hono/aws-lambda";
import { createApp } from "../shared/service/app.ts";
import { readConsoleAssets } from "../shared/service/console-assets.ts";
import type { Services } from "../shared/service/services.ts";
import { valhallaRouter } from "../shared/service/valhalla.ts";
import { variable } from "./environment.ts";
import { encodeGatewayPath } from "./gateway-path.ts";

export type HttpApiEvent = Extract<LambdaEvent, { rawPath: string }>;

/** The whole app, behind an HTTP API. */
export function gatewayApp(services: Services) {
  const routingUrl = process.env.PLACEWISE_ROUTING_URL;
  const router = routingUrl ? valhallaRouter(routingUrl) : undefined;
  const answer = handle(
    createApp(
      { ...services, router },
      {
        consoleAssets: readConsoleAssets(join(import.meta.dirname, "console"), {
          tileUrl: process.env.PLACEWISE_TILE_URL,
          tileCredit: process.env.PLACEWISE_TILE_CREDIT,
          uploadOrigin: variable("PLACEWISE_BUCKET_ORIGIN"),
        }),
        // Each gateway adds the CORS headers that it was given.
        allowedOrigins: [],
        mcpOrigins: process.env.PLACEWISE_ALLOWED_ORIGINS?.split(",") ?? [],
        addressOf: (env) => (env as { event: HttpApiEvent }).event.requestContext.http.sourceIp,
      },
    ),
  );

  return (event: HttpApiEvent) => {
    // The gateway passes on the body of a GET, which a `Request` can't hold. The local server ignores it too.
    const body = ["GET", "HEAD"].includes(event.requestContext.http.method) ? null : event.body;
    return answer({ ...event, body, rawPath: encodeGatewayPath(event.rawPath) });
  };
}
