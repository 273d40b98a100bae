import { join } from "node:path";
import { handle, type LambdaEvent } from "hono/aws-lambda";
import { createApp } from "../shared/service/app.ts";
import { readConsoleAssets } from "../shared/service/console-assets.ts";
import { createServices } from "../shared/service/services.ts";
import { valhallaRouter } from "../shared/service/valhalla.ts";
import { connectTable } from "../shared/stores/dynamo/client.ts";
import { dynamoControlStore } from "../shared/stores/dynamo/control-store.ts";
import { dynamoFactStore } from "../shared/stores/dynamo/fact-store.ts";
import { dynamoGuestStore } from "../shared/stores/dynamo/guests.ts";
import { dynamoKeyStore } from "../shared/stores/dynamo/keys.ts";
import { dynamoUsageStore } from "../shared/stores/dynamo/usage.ts";
import { s3BlobStore } from "../shared/stores/s3.ts";
import { variable } from "./environment.ts";
import { encodeGatewayPath } from "./gateway-path.ts";

type HttpApiEvent = Extract<LambdaEvent, { rawPath: string }>;

const table = connectTable({ name: variable("PLACEWISE_TABLE") });
const rebuildFunction = variable("PLACEWISE_REBUILD_FUNCTION");
const routingUrl = process.env.PLACEWISE_ROUTING_URL;
/** Few instances ever wake the job, so a cold start doesn't load Lambda's client. */
let wake: (() => Promise<void>) | undefined;

const services = createServices({
  city: variable("PLACEWISE_CITY"),
  facts: dynamoFactStore(table),
  control: dynamoControlStore(table),
  keys: dynamoKeyStore(table),
  guests: dynamoGuestStore(table),
  usage: dynamoUsageStore({ ...table, name: variable("PLACEWISE_USAGE_TABLE") }),
  blobs: s3BlobStore({ bucket: variable("PLACEWISE_BUCKET") }),
  requestMemoryMb: Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE ?? Infinity),
  swapSliceMs: 120,
  router: routingUrl ? valhallaRouter(routingUrl) : undefined,
  async wakeJob() {
    wake ??= (await import("../shared/stores/lambda.ts")).lambdaWaker(rebuildFunction);
    await wake();
  },
});

const answer = handle(
  createApp(services, {
    consoleAssets: readConsoleAssets(join(import.meta.dirname, "console"), {
      tileUrl: process.env.PLACEWISE_TILE_URL,
      tileCredit: process.env.PLACEWISE_TILE_CREDIT,
      uploadOrigin: variable("PLACEWISE_BUCKET_ORIGIN"),
    }),
    // Each gateway adds the CORS headers that it was given.
    allowedOrigins: [],
    mcpOrigins: process.env.PLACEWISE_ALLOWED_ORIGINS?.split(",") ?? [],
    addressOf: (env) => (env as { event: HttpApiEvent }).event.requestContext.http.sourceIp,
  }),
);

export function handler(event: HttpApiEvent) {
  // The gateway passes on the body of a GET, which a `Request` can't hold. The local server ignores it too.
  const body = ["GET", "HEAD"].includes(event.requestContext.http.method) ? null : event.body;
  return answer({ ...event, body, rawPath: encodeGatewayPath(event.rawPath) });
}
