/** Imports nothing of the product, so that `serve` can start the thread before it loads its own code. */
import { totalmem } from "node:os";
import { Worker } from "node:worker_threads";

/** Locally, this stands for the memory of both functions. */
export const machineMemoryMb = (): number => Math.floor(totalmem() / 2 ** 20);

/** The bundle is its own thread entry: see main.ts. */
export const threadEntry = () =>
  new URL(import.meta.url.endsWith(".ts") ? "./job-thread.source.mjs" : import.meta.url, import.meta.url);

let thread: Worker | undefined;

/** The process's one thread for the job, which is started if it isn't running. Idle, it keeps no process alive. */
export function jobThread(): Worker {
  if (thread) return thread;
  thread = new Worker(threadEntry(), {
    workerData: {},
    resourceLimits: { maxOldGenerationSizeMb: machineMemoryMb() },
  });
  thread.unref();
  // A run reports its own thread's death. Between runs, the next one just starts another.
  thread.on("error", () => {});
  return thread.once("exit", () => {
    thread = undefined;
  });
}
