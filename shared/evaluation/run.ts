/** Data on which a protocol can't be run. The message says what is missing. */
export class EvaluationError extends Error {
  override name = "EvaluationError";
}

/** Told the step under way, and how many of its parts are done. */
export type OnProgress = (step: string, done: number, total: number) => void;

export interface ProtocolOptions {
  /** Decides every random choice, so that the same command gives the same figures. */
  seed: number;
  onProgress: OnProgress;
}

/** Goes through the items, reporting each as it is finished. */
export function* eachWithProgress<Item>(
  items: readonly Item[],
  step: string,
  onProgress: OnProgress,
): Generator<Item> {
  onProgress(step, 0, items.length);
  for (const [index, item] of items.entries()) {
    yield item;
    onProgress(step, index + 1, items.length);
  }
}
