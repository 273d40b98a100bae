import { setTimeout as sleep } from "node:timers/promises";
import type { MessagePort } from "node:worker_threads";
import { editGapMs, type RebuildCost } from "../../shared/control/pacing.ts";
import { DEFAULT_REBUILD_MEMORY_MB } from "../../shared/engine/build/capacity.ts";
import type { JobTrigger } from "../../shared/jobs/context.ts";
import { runJob } from "../../shared/jobs/run.ts";
import { createLog } from "../../shared/ports/log.ts";
import { dynamoBulkFactStore } from "../../shared/stores/dynamo/bulk-fact-store.ts";
import { dynamoControlStore } from "../../shared/stores/dynamo/control-store.ts";
import { folderBlobStore } from "../../shared/stores/folder.ts";
import { connectLocalTable } from "../../shared/stores/local-table.ts";
import { withSettledInbox } from "./inbox.ts";
import { machineMemoryMb } from "./start-job-thread.ts";

export interface JobThreadData {
  city: string;
  tableEndpoint: string;
  blobFolder: string;
  requestMemoryMb: number;
  trigger: JobTrigger;
}

export type JobThreadMessage =
  { kind: "wake" } | { kind: "log"; line: string } | { kind: "ended"; hasFailed: boolean };

const INBOX_QUIET_MS = 1_500;

/** One run of the job that Lambda runs, on a thread of its own. */
export async function runJobThread(data: JobThreadData, port: MessagePort): Promise<void> {
  const post = (message: JobThreadMessage) => port.postMessage(message);
  const table = connectLocalTable(data.tableEndpoint);
  const { city, requestMemoryMb } = data;
  const job = {
    city,
    facts: dynamoBulkFactStore(table),
    control: dynamoControlStore(table),
    blobs: withSettledInbox(folderBlobStore(data.blobFolder), data.blobFolder),
    log: createLog({ city, write: (line) => post({ kind: "log", line }) }),
    now: Date.now,
    sleep: (ms: number) => sleep(ms),
    wakeJob: async () => post({ kind: "wake" }),
    remainingMs: () => Number.POSITIVE_INFINITY,
    requestMemoryMb,
    rebuildMemoryMb: machineMemoryMb(),
    isAlone: true,
    // Paced as a deployed city is, whatever this machine's memory.
    editGapMs: (cost: RebuildCost) => editGapMs({ ...cost, memoryMb: DEFAULT_REBUILD_MEMORY_MB }),
    inboxQuietMs: INBOX_QUIET_MS,
  };
  // The job has logged and recorded its own failure, and there is no failure queue to pass it to.
  const outcome = await runJob(job, data.trigger).catch(() => null);
  table.disconnect();
  post({ kind: "ended", hasFailed: outcome === null });
}
