import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type BuildOptions, buildModel } from "../engine/build/build.ts";
import type { City } from "../engine/dataset/city.ts";
import type { Model } from "../engine/model/model.ts";
import type { Block, Parallel } from "../engine/model/parallel.ts";
import { collectGarbageIfLarge, share } from "./shared-memory.ts";

/** Below this many visits and list entries, starting threads takes longer than it saves. */
const FEWEST_ENTRIES_FOR_THREADS = { full: 20_000, reusing: 400_000 };

/** `buildModel`, with its row blocks spread over the machine's cores. */
export function buildOnWorkers(city: City, options: Omit<BuildOptions, "parallel"> = {}): Promise<Model> {
  const entries = city.activity.columns.length + city.lists.places.columns.length;
  const fewest = FEWEST_ENTRIES_FOR_THREADS[options.reuse ? "reusing" : "full"];
  if (entries < fewest || defaultThreadCount() === 1) return buildModel(city, options);
  return withWorkerPool(workerFile(), (parallel) => buildModel(city, { ...options, parallel }));
}

/** The worker threads' entry: beside the bundle that this code is in or, when run from source, the source through tsx. */
export function workerFile(): URL {
  if (!import.meta.url.endsWith(".ts")) return new URL("./rebuild-worker.mjs", import.meta.url);
  return new URL("../../functions/rebuild-worker.source.mjs", import.meta.url);
}

/** The first block of a call that a thread gets brings the task and its input; later ones reuse them. Null ends the call. */
export interface WorkOrder {
  call?: { task: string; input: unknown };
  block: Block;
}

/** Lambda's largest function has six cores, and each thread has scratch arrays of its own. */
const defaultThreadCount = (): number => Math.min(6, availableParallelism());

/** Runs `use` with threads that take blocks as they come free, and ends them afterwards. */
export async function withWorkerPool<Result>(
  workerFile: string | URL,
  use: (parallel: Parallel) => Promise<Result>,
  threads = defaultThreadCount(),
): Promise<Result> {
  const workers = Array.from({ length: threads }, () => new Worker(workerFile));
  // A thread can fail while nobody is waiting on it, at start-up for one.
  const failure = Promise.race(workers.map((worker) => once(worker, "error"))).then(([error]) =>
    Promise.reject(error),
  );
  let lastCall: Promise<unknown> = Promise.resolve();

  const parallel: Parallel = (task, input, blocks) => {
    const call = lastCall.then(() =>
      runBlocks<ReturnType<typeof task.run>>(workers, task.name, input, blocks),
    );
    lastCall = call;
    return call;
  };
  try {
    return await Promise.race([use(parallel), failure]);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

async function runBlocks<Output>(workers: Worker[], task: string, input: object, blocks: readonly Block[]) {
  collectGarbageIfLarge();
  const call = { task, input: share(input) };
  const outputs = new Array<Output>(blocks.length);
  let next = 0;
  const drain = async (worker: Worker) => {
    for (let isFirst = true; next < blocks.length; isFirst = false) {
      const index = next++;
      const order: WorkOrder = { call: isFirst ? call : undefined, block: blocks[index] };
      worker.postMessage(order);
      [outputs[index]] = await once(worker, "message");
    }
  };
  await Promise.all(workers.map(drain));
  for (const worker of workers) worker.postMessage(null);
  return outputs;
}
