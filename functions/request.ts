import { OTHER_ORIGIN } from "../shared/service/http/responses.ts";
import { routeRunner } from "../shared/service/http/run-route.ts";
import { recommendationRoutes } from "../shared/service/routes/recommendations.ts";
import { createServices } from "../shared/service/services.ts";
import { connectTable } from "../shared/stores/dynamo/client.ts";
import { dynamoControlStore } from "../shared/stores/dynamo/control-store.ts";
import { dynamoFactStore } from "../shared/stores/dynamo/fact-store.ts";
import { dynamoGuestStore } from "../shared/stores/dynamo/guests.ts";
import { dynamoKeyStore } from "../shared/stores/dynamo/keys.ts";
import { dynamoUsageStore } from "../shared/stores/dynamo/usage.ts";
import { s3BlobStore } from "../shared/stores/s3.ts";
import { variable } from "./environment.ts";
import type { gatewayApp, HttpApiEvent } from "./gateway-app.ts";

const table = connectTable({ name: variable("PLACEWISE_TABLE") });
const rebuildFunction = variable("PLACEWISE_REBUILD_FUNCTION");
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
  async wakeJob() {
    wake ??= (await import("../shared/stores/lambda.ts")).lambdaWaker(rebuildFunction);
    await wake();
  },
});

const [recommendation] = recommendationRoutes;
const runRecommendation = routeRunner(recommendation, services);

async function recommend(event: HttpApiEvent) {
  const bytes = new Uint8Array(Buffer.from(event.body ?? "", event.isBase64Encoded ? "base64" : "utf8"));
  const request = {
    url: event.rawQueryString ? `${event.rawPath}?${event.rawQueryString}` : event.rawPath,
    // The gateway gives names in lower case.
    headers: {
      get: (name: string) => (name === "content-length" ? `${bytes.length}` : (event.headers[name] ?? null)),
    },
    body: null,
    arrayBuffer: async () => bytes.buffer,
  };
  const { status, headers, body } = await runRecommendation(
    request,
    {},
    OTHER_ORIGIN,
    event.requestContext.http.sourceIp,
  );
  return { statusCode: status, headers, body, isBase64Encoded: false };
}

let app: ReturnType<typeof gatewayApp> | undefined;

/** Most requests are for recommendations, so a cold start loads the other routes and the web framework only if asked. */
export async function handler(event: HttpApiEvent) {
  if (event.rawPath === recommendation.path && event.requestContext.http.method === recommendation.method)
    return recommend(event);
  app ??= (await import("./gateway-app.ts")).gatewayApp(services);
  return app(event);
}
