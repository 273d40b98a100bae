import { StoreUnavailableError } from "../ports/problem.ts";

const REFRESH_AFTER_MS = 5_000;
const UNUSABLE_AFTER_MS = 60_000;
/** While a store is failing, requests use the cached value, so that they don't each wait for the same failure. */
const RETRY_AFTER_MS = 1_000;
/** The SDK takes some 20 seconds to give up on a store that hangs. A request that has a usable value waits this long. */
const PATIENCE_MS = 2_000;

export interface Refreshing<T> {
  /** The value, read again first if it is `maxAgeMs` old. A fresh one comes without a promise. */
  get(maxAgeMs?: number): T | Promise<T>;
  /** Makes the next `get` read again. */
  expire(): void;
}

interface RefreshOptions<T> {
  load(): Promise<T>;
  now(): number;
  onFailure(error: unknown): void;
}

/** A value from a store, refreshed inside the request that finds it old, since timers don't run in a frozen function. */
export function refreshing<T>({ load, now, onFailure }: RefreshOptions<T>): Refreshing<T> {
  let held: { value: T; readAt: number; generation: number } | undefined;
  let loading: Promise<void> | undefined;
  let failure: { at: number; cause?: unknown } | undefined;
  // Goes up at each expiry, so that a read which began before a write is not taken as fresh.
  let generation = 0;

  function isYoungerThan(since: number, ageMs: number): boolean {
    const elapsed = now() - since;
    return elapsed >= 0 && elapsed < ageMs;
  }

  const usable = () => (held && isYoungerThan(held.readAt, UNUSABLE_AFTER_MS) ? held : undefined);

  async function read(): Promise<void> {
    const start = { readAt: now(), generation };
    try {
      held = { ...start, value: await load() };
      failure = undefined;
    } catch (cause) {
      failure = { at: now(), cause };
      onFailure(cause);
    }
  }

  function sharedRead(): Promise<void> {
    loading ??= read().finally(() => {
      loading = undefined;
    });
    return loading;
  }

  async function refresh(): Promise<T> {
    const wanted = { generation, since: now() - REFRESH_AFTER_MS };
    const isCurrent = () => held && held.generation >= wanted.generation && held.readAt > wanted.since;
    const isJoining = loading !== undefined;
    await sharedRead();
    // The read that was under way may have begun before a write, or before the function was frozen.
    if (isJoining && !isCurrent()) await sharedRead();
    const result = usable();
    if (result) return result.value;
    throw new StoreUnavailableError("The city's storage can't be read.", { cause: failure?.cause });
  }

  function refreshOrKeep(value: T): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        failure = { at: now() };
        resolve(value);
      }, PATIENCE_MS);
      refresh()
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  return {
    get(maxAgeMs = REFRESH_AFTER_MS) {
      if (held?.generation === generation && isYoungerThan(held.readAt, maxAgeMs)) return held.value;
      const old = usable();
      if (!old) return refresh();
      if (failure && isYoungerThan(failure.at, RETRY_AFTER_MS)) return old.value;
      return old.generation === generation ? refreshOrKeep(old.value) : refresh();
    },
    expire() {
      generation++;
      failure = undefined;
    },
  };
}
