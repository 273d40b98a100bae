import { createServices } from "../shared/service/services.ts";
import { connectTable } from "../shared/stores/dynamo/client.ts";
import { dynamoControlStore } from "../shared/stores/dynamo/control-store.ts";
import { dynamoFactStore } from "../shared/stores/dynamo/fact-store.ts";
import { dynamoGuestStore } from "../shared/stores/dynamo/guests.ts";
import { dynamoKeyStore } from "../shared/stores/dynamo/keys.ts";
import { dynamoUsageStore } from "../shared/stores/dynamo/usage.ts";
import { s3BlobStore } from "../shared/stores/s3.ts";
import { variable } from "./environment.ts";
import { gatewayHandler } from "./gateway-handler.ts";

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

export const handler = gatewayHandler(services);
