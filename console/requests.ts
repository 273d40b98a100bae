import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** After this long, the page says that it is still waiting, and offers to ask again. */
const SLOW_MS = 3000;

export interface Progress {
  state: "idle" | "waiting" | "slow" | "failed";
  error?: unknown;
  retry(): void;
}

export interface Task extends Progress {
  /**
   * Answers can arrive out of order, so only the newest run's is reported. A run first waits `pauseMs`, so that
   * a burst of typing or dragging costs one request.
   */
  run<Answer>(ask: () => Promise<Answer>, onAnswer: (answer: Answer) => void, pauseMs?: number): void;
  cancel(): void;
}

export const isBusy = ({ state }: Progress): boolean => state === "waiting" || state === "slow";

const IDLE: Progress = { state: "idle", retry() {} };

export function useTask(): Task {
  const [progress, setProgress] = useState(IDLE);
  const newest = useRef(0);
  useEffect(() => () => void newest.current++, []);

  const run: Task["run"] = (ask, onAnswer, pauseMs = 0) => {
    const turn = ++newest.current;
    const isNewest = () => turn === newest.current;
    const retry = () => run(ask, onAnswer);
    setProgress({ state: "waiting", retry });
    setTimeout(async () => {
      if (!isNewest()) return;
      const slow = setTimeout(() => isNewest() && setProgress({ state: "slow", retry }), SLOW_MS);
      try {
        const answer = await ask();
        if (!isNewest()) return;
        setProgress(IDLE);
        onAnswer(answer);
      } catch (error) {
        if (isNewest()) setProgress({ state: "failed", error, retry });
      } finally {
        clearTimeout(slow);
      }
    }, pauseMs);
  };

  function cancel(): void {
    newest.current++;
    setProgress(IDLE);
  }
  return { ...progress, run, cancel };
}

export interface Asked<Answer> extends Progress {
  /** The last answer stays on show while the next is awaited, but not once that has failed. */
  answer: Answer | undefined;
  refresh(): void;
}

/** Asks now, and again whenever `inputs` change as JSON. A null `ask` has no answer. */
export function useAnswer<Answer>(
  ask: (() => Promise<Answer>) | null,
  inputs: unknown[],
  pauseMs = 0,
): Asked<Answer> {
  const { run, cancel, ...progress } = useTask();
  const [answer, setAnswer] = useState<Answer>();

  function refresh(): void {
    if (ask) run(ask, setAnswer, pauseMs);
    else {
      cancel();
      setAnswer(undefined);
    }
  }

  useWhenChanged(refresh, [ask === null, ...inputs]);
  useWhenChanged(() => progress.state === "failed" && setAnswer(undefined), [progress.state]);
  return { ...progress, answer, refresh };
}

/** Acts before the first paint, and whenever `inputs` change as JSON. */
export function useWhenChanged(act: () => unknown, inputs: unknown[]): void {
  useLayoutEffect(() => void act(), [JSON.stringify(inputs)]);
}

const POLL_MS = 1500;

/** Asks again after each answer, for as long as `isUnderWay`. */
export function usePolling({ answer, refresh }: Asked<unknown>, isUnderWay: boolean): void {
  useEffect(() => {
    const timer = isUnderWay ? setTimeout(refresh, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [answer, isUnderWay]);
}

const CLOCK_CHECK_MS = 5000;

/** Acts once one of these places has opened or closed. It watches the clock, since a timer stands still during sleep. */
export function useWhenPast(places: { nextChange?: string | null }[], act: () => void): void {
  const due = Math.min(...places.map(({ nextChange }) => Date.parse(nextChange ?? "") || Infinity));
  const latest = useRef(act);
  latest.current = act;
  useEffect(() => {
    // Where this clock is ahead of the city's, the answer stays the same for a while, and each wait is twice the last.
    let [next, waitMs] = [due, CLOCK_CHECK_MS];
    const timer = setInterval(() => {
      if (Date.now() < next) return;
      waitMs *= 2;
      next = Date.now() + waitMs;
      latest.current();
    }, CLOCK_CHECK_MS);
    return () => clearInterval(timer);
  }, [due]);
}
