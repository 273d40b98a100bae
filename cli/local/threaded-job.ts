import { Worker } from "node:worker_threads";
import type { JobTrigger } from "../../shared/jobs/context.ts";
import { describeError, type Log } from "../../shared/ports/log.ts";
import { type JobThreadData, type JobThreadMessage, machineMemoryMb } from "./job-thread.ts";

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

/** The bundle is its own thread entry: see main.ts. */
const entry = () =>
  new URL(import.meta.url.endsWith(".ts") ? "./job-thread.source.mjs" : import.meta.url, import.meta.url);

/** Each run gets a new thread, so that requests are answered meanwhile and the build's memory is given back. */
export function threadedJob(
  data: Omit<JobThreadData, "trigger">,
  { log, write, afterRun }: Surroundings,
): ThreadedJob {
  let thread: Worker | undefined;
  let isStopped = false;

  /** False if the thread died, for lack of memory say, before the job ended. */
  function runThread(trigger: JobTrigger): Promise<boolean> {
    const worker = new Worker(entry(), {
      workerData: { ...data, trigger },
      resourceLimits: { maxOldGenerationSizeMb: machineMemoryMb() },
    });
    thread = worker;
    let hasEnded = false;
    worker.on("message", (message: JobThreadMessage) => {
      if (message.kind === "log") write(message.line);
      if (message.kind === "wake") runner.wake();
      if (message.kind === "ended") {
        hasEnded = true;
        void worker.terminate();
      }
    });
    worker.on("error", (error) => log.error("job thread died", { cause: describeError(error) }));
    return new Promise((resolve) => worker.once("exit", () => resolve(hasEnded)));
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
