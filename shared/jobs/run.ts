import { awaitEarlierRun, LeaseLostError, takeLease } from "../control/lease.ts";
import { JOB_METRICS } from "../control/names.ts";
import { dueRequest } from "../control/pacing.ts";
import { KILLED, withRequest } from "../control/queue.ts";
import type { ControlState, RunningRebuild } from "../control/records.ts";
import type { BlobInfo } from "../ports/blob-store.ts";
import { describeError } from "../ports/log.ts";
import {
  causeOf,
  type Ending,
  type JobOutcome,
  type JobServices,
  type JobTrigger,
  KilledError,
  type Run,
} from "./context.ts";
import { runExports } from "./exports.ts";
import { unfinishedImports } from "./imports.ts";
import { lookAtInbox } from "./inbox.ts";
import { recordFailure, runRebuild } from "./rebuild.ts";

/** A run is fresh while this much of its time is left. A new run costs next to nothing, and starts with free memory. */
const FRESH_SHARE = 0.9;

/** Does all the work that is waiting. It throws on failure, and the next run tries again. */
export async function runJob(job: JobServices, trigger: JobTrigger): Promise<JobOutcome> {
  try {
    const outcome = await runWithLease(job, trigger);
    job.log.info("job ended", { trigger, outcome: outcome.status, count: outcome.built.length });
    return outcome;
  } catch (error) {
    const cause = causeOf(error);
    job.log.error("job failed", { trigger, outcome: cause, cause: describeError(error) });
    job.log.metric(JOB_METRICS.failed, 1);
    // Lambda logs what is thrown, and the original could quote users' data.
    throw new Error(cause);
  }
}

async function runWithLease(job: JobServices, trigger: JobTrigger): Promise<JobOutcome> {
  const budgetMs = job.remainingMs();
  const earlier = await awaitEarlierRun(job);
  if (earlier === "alive") return { status: "busy", built: [] };
  if (trigger === "schedule")
    await job.control.updateState((state) => withRequest(state, "schedule", job.now()));
  const lease = await takeLease(job);
  if (!lease) return { status: "busy", built: [] };

  const run: Run = { ...job, lease, built: [], isFresh: () => job.remainingMs() >= FRESH_SHARE * budgetMs };
  // Waiting for the killed run has used up this one's time. It wakes no other, or a job that always dies would never stop.
  const work = earlier === "dead" ? Promise.reject(new KilledError(KILLED)) : workUntilIdle(run);
  const status = await work.catch(async (error: unknown) => {
    // If the table is what failed, this fails too, and the expired lease later shows that the run failed.
    const second = await leaveAfterFailure(run, error).catch((thrown: unknown) => thrown);
    // The run that took over may have deleted what this one was working on, which is no failure of the city's.
    if (second instanceof LeaseLostError) return "busy" as const;
    throw error;
  });
  // If this fails, so does the run, and Lambda's retry takes the lease that was passed.
  if (status === "continued") await job.wakeJob();
  return { status, built: run.built };
}

async function workUntilIdle(run: Run): Promise<JobOutcome["status"]> {
  if (run.lease.tookOver && (await recordFailure(run, KILLED))) run.log.metric(JOB_METRICS.failed, 1);
  do {
    const ending = await doOneRound(run);
    if (ending === "finished" && (await run.lease.release())) return "done";
    if (ending === "out of time") break;
  } while (run.isFresh());
  await run.lease.pass();
  return "continued";
}

async function doOneRound(run: Run): Promise<Ending> {
  const { running: resumed } = await run.lease.update((state) =>
    state.lookAgain && !state.running ? { ...state, lookAgain: false } : state,
  );
  if (resumed) return runRebuild(run, resumed, await inboxOnResuming(run, resumed));

  // Before the rebuild, so that a city which can't be built can still be exported, and after it for an
  // export that had to wait for an import.
  if ((await runExports(run)) === "out of time") return "out of time";
  const inbox = await lookAtInbox(run);
  const { running } = await run.lease.update((state) => withRebuildStarted(state, inbox.isDue, run.now()));
  if (!running) return "finished";
  if ((await runRebuild(run, running, inbox.files)) === "out of time") return "out of time";
  return runExports(run);
}

/** The inbox is tried again, since a waiting file may need places from the long upload that this run is finishing. */
async function inboxOnResuming(run: Run, { stage }: RunningRebuild): Promise<BlobInfo[]> {
  const isClaimed = (await unfinishedImports(run)).some(({ source }) => source === "inbox");
  return stage === "import" && !isClaimed ? (await lookAtInbox(run)).files : [];
}

function withRebuildStarted(stored: ControlState, inboxIsDue: boolean, now: number): ControlState {
  if (stored.running) return stored;
  let state = inboxIsDue ? withRequest(stored, "inbox", now) : stored;
  if (state.failed) state = withRequest(state, "retry", now);
  const pending = dueRequest(state, now);
  if (!pending) return state;
  const endsRollback = pending.endsRollback || state.failed?.endsRollback === true;
  const running = { ...pending, endsRollback, startedAt: now, stage: "import" as const };
  return { ...state, pending: null, failed: null, running };
}

async function leaveAfterFailure(run: Run, error: unknown): Promise<void> {
  // A request that the run never reached fails with it, so that whoever waits for it learns the cause.
  await run.lease.update((state) => withRebuildStarted(state, false, run.now()));
  await recordFailure(run, causeOf(error));
  // What arrived meanwhile gets a run of its own, since this may be Lambda's last retry.
  if (await run.lease.release()) return;
  await run.lease.pass();
  await run.wakeJob();
}
