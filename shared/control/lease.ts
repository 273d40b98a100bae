import { randomUUID } from "node:crypto";
import { dueRequest } from "./pacing.ts";
import { type ControlState, type ControlStore, DAY_MS, type Lease, MINUTE_MS } from "./records.ts";

/** How long a passed lease waits for its run before the rebuild reads as failed. */
const PASSING_MS = 15 * MINUTE_MS;

export class LeaseLostError extends Error {
  override name = "LeaseLostError";

  constructor() {
    super("Another run has taken over the lease.");
  }
}

export interface Claimant {
  control: ControlStore;
  now(): number;
  /** Until this run is killed; Infinity where it has no limit. */
  remainingMs(): number;
  sleep(ms: number): Promise<void>;
  /** On Lambda the request id, which both the retry of an event and its duplicate keep. */
  eventId?: string;
  /** No other run can be under way, as in a process that has the table to itself, so any lease is a dead run's. */
  isAlone?: boolean;
}

export interface HeldLease {
  /** The run before this one died, or never came for the lease that was passed to it. */
  tookOver: boolean;
  /** Changes the state only while this run holds the lease, in the same write. Otherwise throws `LeaseLostError`. */
  update(change: (state: ControlState) => ControlState): Promise<ControlState>;
  /** The state, or `LeaseLostError`. */
  check(): Promise<ControlState>;
  /** Gives the lease up unless some work is due, and says whether it did. */
  release(): Promise<boolean>;
  /** Leaves the lease, and whatever is pending, to a new run, which the caller must wake. */
  pass(): Promise<void>;
}

export const isLive = (lease: Lease | null, now: number): boolean => lease !== null && now < lease.expiresAt;

const WATCH_MS = 5_000;

/**
 * Where an earlier run of the same event holds the lease, this run is either its duplicate or, if it died, its retry.
 * Only time tells which: a live run gives the lease up before it expires.
 */
export async function awaitEarlierRun(job: Claimant): Promise<"none" | "alive" | "dead"> {
  for (let hasWaited = false; ; hasWaited = true) {
    const { lease } = await job.control.readState();
    if (!lease || lease.runner !== job.eventId) return hasWaited ? "alive" : "none";
    if (!isLive(lease, job.now())) return hasWaited ? "dead" : "none";
    if (job.remainingMs() < 4 * WATCH_MS) return "alive";
    await job.sleep(WATCH_MS);
  }
}

/**
 * Null if another run holds it, in which case that run has been told to look again.
 * The lease lasts as long as the run can, since a build blocks the event loop and could not renew it.
 */
export async function takeLease(job: Claimant): Promise<HeldLease | null> {
  const token = randomUUID();
  const runner = job.eventId ?? null;
  const isFree = (lease: Lease) => lease.token === null || !isLive(lease, job.now()) || job.isAlone;

  let tookOver = false;
  const taken = await job.control.updateState((state) => {
    const { lease } = state;
    if (lease?.token === token) return state;
    if (lease && !isFree(lease)) return state.lookAgain ? state : { ...state, lookAgain: true };
    tookOver = lease !== null && (lease.token !== null || !isLive(lease, job.now()));
    return { ...state, lease: { token, runner, expiresAt: job.now() + Math.min(job.remainingMs(), DAY_MS) } };
  });
  if (taken.lease?.token !== token) return null;

  function whileHeld(state: ControlState): ControlState {
    if (state.lease?.token !== token) throw new LeaseLostError();
    return state;
  }
  const update: HeldLease["update"] = (change) =>
    job.control.updateState((state) => change(whileHeld(state)));

  return {
    tookOver,
    update,
    check: async () => whileHeld(await job.control.readState()),

    async release() {
      const after = await job.control.updateState((state) => {
        const hasWork = dueRequest(state, job.now()) !== null || state.lookAgain;
        return state.lease?.token !== token || hasWork ? state : { ...state, lease: null };
      });
      return after.lease?.token !== token;
    },

    async pass() {
      const lease = { token: null, runner: null, expiresAt: job.now() + PASSING_MS };
      await update((state) => ({ ...state, lease, lookAgain: true }));
    },
  };
}
