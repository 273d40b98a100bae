/** Work that ends sooner than this shows no bar. */
const QUIET_MS = 500;
const BAR_WIDTH = 30;
/** Where standard error is not a terminal, each bar is a line of its own, at most this often. */
const LOG_INTERVAL_MS = 5_000;
const ERASE_LINE = "\r\x1b[K";

/** `done` and `total` may be in any one unit. */
type ShowStep = (step: string, done: number, total: number) => void;

/** Runs `work` under a progress bar on standard error, which is taken down however the work ends. */
export async function withSteps<Result>(
  work: (show: ShowStep) => Promise<Result>,
  stream: NodeJS.WritableStream & { isTTY?: boolean } = process.stderr,
  now: () => number = Date.now,
): Promise<Result> {
  let dueAt = now() + QUIET_MS;
  let shown = "";
  function erase(): void {
    if (stream.isTTY && shown) stream.write(ERASE_LINE);
    shown = "";
  }
  try {
    return await work((step, done, total) => {
      if (done >= total) return erase();
      const percent = Math.floor((100 * done) / total);
      const bar = `${step} [${"=".repeat((BAR_WIDTH * percent) / 100).padEnd(BAR_WIDTH, "-")}] ${percent}%`;
      if (now() < dueAt || bar === shown) return;
      stream.write(stream.isTTY ? ERASE_LINE + bar : `${bar}\n`);
      shown = bar;
      dueAt = now() + (stream.isTTY ? 0 : LOG_INTERVAL_MS);
    });
  } finally {
    erase();
  }
}

/** The same, for work of one step. */
export const withProgress = <Result>(
  step: string,
  work: (update: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> => withSteps((show) => work((done, total) => show(step, done, total)));
