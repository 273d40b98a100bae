import { on } from "node:events";
import type { Worker } from "node:worker_threads";
import type { JobTrigger } from "../../shared/jobs/context.ts";
import { describeError, type Log } from "../../shared/ports/log.ts";
import type { JobThreadData, JobThreadMessage } from "./job-thread.ts";
import { jobThread } from "./start-job-thread.ts";

export interface JobRunner {
  /** Starts a run, or one more after the run under way. */
  wake(trigger?: JobTrigger): void;
  /** Resolves once no run is under way or due. */
  idle(): Promise<void>;
}

/** Runs the job one at a time, as the lease would have it. `run` reports its own failures and never rejects. */
export function jobRunner(run: (trigger: JobTrigger) => Promise<void>): JobRunner {
  let due: JobTrigger | undefined;
  let running: Promise<void> | undefined;

  async function drain(): Promise<void> {
    while (due) {
      const trigger = due;
      due = undefined;
      await run(trigger);
    }
    running = undefined;
  }

  return {
    wake(trigger = "wake") {
      // A scheduled run does all that a woken one does.
      if (due !== "schedule") due = trigger;
      running ??= Promise.resolve().then(drain);
    },
    async idle() {
      while (running) await running;
    },
  };
}

export interface ThreadedJob extends JobRunner {
  /** Ends the run under way as a kill would, which the job survives, and starts no other. */
  stop(): Promise<void>;
}

interface Surroundings {
  log: Log;
  write(line: string): void;
  afterRun(startedAt: number): Promise<void>;
}

/** Lambda tries a run that died this many times, too. */
const CRASH_RETRIES = 2;

/** In a process this large, the job's thread ends after its run, which gives the build's memory back. */
const LARGE_PROCESS_BYTES = 2 ** 30;

/**
 * Runs the job on a thread, so that requests are answered meanwhile. As on Lambda, the next run finds the code loaded
 * and compiled, which is half of a small rebuild's time.
 */
export function threadedJob(
  data: Omit<JobThreadData, "trigger">,
  { log, write, afterRun }: Surroundings,
): ThreadedJob {
  let thread: Worker | undefined;
  let isStopped = false;

  /** False if the thread died, for lack of memory say, before the job ended. */
  async function runThread(trigger: JobTrigger): Promise<boolean> {
    const worker = jobThread();
    thread = worker;
    worker.postMessage({ ...data, trigger } satisfies JobThreadData);
    try {
      for await (const [message] of on(worker, "message", { close: ["exit"] }) as AsyncIterable<
        [JobThreadMessage]
      >) {
        if (message.kind === "log") write(message.line);
        if (message.kind === "wake") runner.wake();
        if (message.kind !== "ended") continue;
        // A failed run may have left calls under way.
        if (message.hasFailed || process.memoryUsage.rss() > LARGE_PROCESS_BYTES) await worker.terminate();
        return true;
      }
    } catch (error) {
      log.error("job thread died", { cause: describeError(error) });
      await worker.terminate();
    }
    return false;
  }

  const runner = jobRunner(async (trigger) => {
    const startedAt = Date.now();
    for (let retry = 0; retry <= CRASH_RETRIES && !isStopped; retry++) {
      if (await runThread(trigger)) break;
    }
    await afterRun(startedAt);
  });

  return {
    ...runner,
    async stop() {
      isStopped = true;
      await thread?.terminate();
      await runner.idle();
    },
  };
}
