import { setTimeout as sleep } from "node:timers/promises";
import { StoreUnavailableError } from "../../ports/problem.ts";

const CALLS_AT_ONCE = 8;
/** With the pauses below, about 3 s without progress. */
const MOST_IDLE_TRIES = 8;

/** Waits up to 25 ms, 50 ms, 100 ms and so on; at random, so that callers who collided don't collide again. */
export function backOff(tries: number): Promise<void> {
  return sleep(Math.random() * Math.min(25 * 2 ** tries, 2_000));
}

/** These mean that the call itself was wrong, so waiting can't help. */
const CALLER_FAULTS = new Set(["ConditionalCheckFailedException", "ValidationException"]);

/** Turns whatever outlasted the SDK's own retries into a StoreUnavailableError. */
export async function guarded<Answer>(call: Promise<Answer>): Promise<Answer> {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof Error) || CALLER_FAULTS.has(error.name)) throw error;
    const kind = "code" in error ? String(error.code) : error.name;
    throw new StoreUnavailableError(`The DynamoDB table can't be used (${kind}).`, { cause: error });
  }
}

/** Sends a batch, then whatever DynamoDB hands back as unprocessed, for as long as that shrinks. */
export async function untilProcessed<T>(batch: T[], send: (pending: T[]) => Promise<T[]>): Promise<void> {
  let pending = batch;
  let idleTries = 0;
  while (true) {
    const left = await send(pending);
    if (left.length === 0) return;
    idleTries = left.length < pending.length ? 0 : idleTries + 1;
    if (idleTries === MOST_IDLE_TRIES) {
      throw new StoreUnavailableError("The DynamoDB table stayed throttled, and left a batch unprocessed.");
    }
    pending = left;
    await backOff(idleTries);
  }
}

/** Runs a few at a time. After a failure it starts no more, and throws only once none is still under way. */
export async function inParallel<T>(all: readonly T[], run: (one: T) => Promise<unknown>): Promise<void> {
  const queue = all.values();
  const failures: unknown[] = [];
  async function work() {
    for (const one of queue) {
      if (failures.length > 0) return;
      await run(one).catch((error) => failures.push(error));
    }
  }
  await Promise.all(Array.from({ length: Math.min(CALLS_AT_ONCE, all.length) }, work));
  if (failures.length > 0) throw failures[0];
}
