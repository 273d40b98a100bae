import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "aws-lambda";
import type { JobOutcome } from "../shared/jobs/context.ts";
import { runJob } from "../shared/jobs/run.ts";
import { createLog } from "../shared/ports/log.ts";
import { dynamoBulkFactStore } from "../shared/stores/dynamo/bulk-fact-store.ts";
import { connectTable } from "../shared/stores/dynamo/client.ts";
import { dynamoControlStore } from "../shared/stores/dynamo/control-store.ts";
import { lambdaWaker } from "../shared/stores/lambda.ts";
import { s3BlobStore } from "../shared/stores/s3.ts";
import { variable } from "./environment.ts";

const city = variable("PLACEWISE_CITY");
// A new on-demand table throttles its first large import, which is worth waiting out.
const table = connectTable({ name: variable("PLACEWISE_TABLE"), maxAttempts: 10, timeoutMs: 15_000 });

const services = {
  city,
  facts: dynamoBulkFactStore(table),
  control: dynamoControlStore(table),
  blobs: s3BlobStore({ bucket: variable("PLACEWISE_BUCKET") }),
  log: createLog({ city }),
  now: Date.now,
  sleep,
  requestMemoryMb: Number(variable("PLACEWISE_REQUEST_MEMORY_MB")),
  rebuildMemoryMb: Number(variable("PLACEWISE_REBUILD_MEMORY_MB")),
};

/** An event only wakes the job, which finds its work in the table and the bucket. */
export function handler(event: { source?: string }, context: Context): Promise<JobOutcome> {
  const run = {
    wakeJob: lambdaWaker(context.functionName),
    remainingMs: () => context.getRemainingTimeInMillis(),
    eventId: context.awsRequestId,
  };
  return runJob({ ...services, ...run }, event.source === "aws.events" ? "schedule" : "wake");
}
