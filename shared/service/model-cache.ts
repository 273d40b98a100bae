import { type QueueServices, queueRebuild } from "../control/queue.ts";
import type { ActiveModel } from "../control/records.ts";
import { fitTogether } from "../engine/build/capacity.ts";
import { ModelFileError } from "../engine/errors.ts";
import type { Model } from "../engine/model/model.ts";
import type { ModelPart } from "../engine/model-file/parts.ts";
import type { BlobStore } from "../ports/blob-store.ts";
import { describeError, type Log } from "../ports/log.ts";
import { Problem } from "../ports/problem.ts";
import { type ModelLoader, modelLoader } from "./model-loader.ts";

export interface ServedModel {
  id: string;
  model: Model;
}

export interface ModelSources extends QueueServices {
  blobs: BlobStore;
  log: Log;
  /**
   * How long each of the first two requests works on loading a new model before it answers from the old one. Without it,
   * as suits a local disk, a request waits for the new one.
   */
  swapSliceMs?: number;
  requestMemoryMb?: number;
}

/** A damaged file is large and likely to stay damaged, while a failing store is cheap to ask again. */
const RETRY_DAMAGED_MS = 60_000;
const RETRY_UNREACHABLE_MS = 5_000;
const FALLBACKS_TRIED = 2;
/** If a swap has taken this long even so, requests wait for all of it. */
const LONGEST_SWAP_MS = 300_000;
/** One request waits for the rest of a new model: this one, or the first to come so long after the swap began. */
const INSISTING = { request: 3, afterMs: 2_000, patienceMs: 10_000 };

type Outcome = "loaded" | "damaged" | "unreachable";

/**
 * Gives the model that a pointer names, with the parts asked for or, until that one is loaded, the last good one.
 * Swaps run one at a time, so an instance holds the old model and the new, never a third.
 */
export function modelCache(sources: ModelSources) {
  const { blobs, control, log, now, swapSliceMs, requestMemoryMb = Infinity } = sources;
  let served: ModelLoader | undefined;
  /** Kept after a failed download, which the next try continues. */
  let incoming: ModelLoader | undefined;
  /** The model that the latest request's pointer named. */
  let wantedId: string | undefined;
  /** How many requests have worked on loading that model, and whether one has insisted. */
  let tries = { count: 0, hasInsisted: false };
  let refused: { id: string; until: number } | undefined;
  let swap: { done: Promise<void>; startedAt: number } | undefined;

  async function load(loader: ModelLoader, parts: readonly ModelPart[]): Promise<Outcome> {
    const startedAt = performance.now();
    try {
      await loader.load(parts);
      const durationMs = Math.round(performance.now() - startedAt);
      log.info("model loaded", { model: loader.id, step: parts.join() || "core", durationMs });
      return "loaded";
    } catch (error) {
      const isDamaged = error instanceof ModelFileError;
      log.error("model not loaded", {
        model: loader.id,
        cause: isDamaged ? error.message : describeError(error),
      });
      log.metric("ModelLoadFailures", 1);
      return isDamaged ? "damaged" : "unreachable";
    }
  }

  const onOutdated = () => askForUpgrade(sources);

  /** Where two models don't fit, the old one goes first, and requests wait as at a cold start. */
  function makeRoom(memoryBytes: number): void {
    if (served && !fitTogether(served.memoryBytes, memoryBytes, requestMemoryMb)) served = undefined;
  }

  /** Also loads the parts that the old model had loaded, so that no request waits for them afterwards. */
  async function replaceWith(
    record: ActiveModel,
    parts: readonly ModelPart[],
    isStillWanted = () => true,
  ): Promise<Outcome> {
    const loader =
      incoming?.id === record.id ? incoming : modelLoader(blobs, record, { makeRoom, onOutdated });
    incoming = loader;
    const outcome = await load(loader, [...new Set([...parts, ...(served?.parts ?? [])])]);
    if (outcome !== "unreachable") incoming = undefined;
    if (outcome === "loaded" && isStillWanted()) served = loader;
    return outcome;
  }

  /** A new instance has no last good model, so it tries the models that came before the damaged one. */
  async function replaceWithEarlier(damagedId: string, parts: readonly ModelPart[]): Promise<void> {
    const { modelIds } = await control.readState();
    const next = modelIds.indexOf(damagedId) + 1;
    for (const id of modelIds.slice(next, next + FALLBACKS_TRIED)) {
      const record = await control.readRecord("model", id);
      if (record && (await replaceWith(record, parts)) === "loaded") return;
    }
  }

  async function swapTo(active: ActiveModel, parts: readonly ModelPart[]): Promise<void> {
    // A rollback may return to the served model while the new one is on its way.
    const download = () => replaceWith(active, parts, () => served?.id !== wantedId);
    const startedAt = now();
    let outcome = await download();
    // S3 hangs up on a function that was frozen half way through a download.
    if (outcome === "unreachable" && now() - startedAt >= INSISTING.afterMs) outcome = await download();
    if (outcome === "damaged" && !served) await replaceWithEarlier(active.id, parts);
    const waitMs = outcome === "damaged" ? RETRY_DAMAGED_MS : served ? RETRY_UNREACHABLE_MS : 0;
    refused = outcome === "loaded" ? undefined : { id: active.id, until: now() + waitMs };
  }

  function startSwap(work: () => Promise<void>) {
    const done = work().finally(() => {
      swap = undefined;
    });
    swap = { done, startedAt: now() };
    return swap;
  }

  const isRefused = (id: string) => refused?.id === id && now() < refused.until;
  const isSettled = ({ id }: ActiveModel) => served?.id === id || isRefused(id);
  const servedWith = (parts: readonly ModelPart[]): ServedModel | undefined =>
    served?.model && parts.every((part) => served?.parts.has(part))
      ? { id: served.id, model: served.model }
      : undefined;

  /** Lambda freezes a function between requests, so each request spends a little time downloading the new model. */
  async function advanceSwap(
    active: ActiveModel,
    parts: readonly ModelPart[],
    sliceMs: number,
  ): Promise<void> {
    const { done, startedAt } = swap ?? startSwap(() => swapTo(active, parts));
    if (now() - startedAt > LONGEST_SWAP_MS) return done;
    const insists =
      !tries.hasInsisted && (++tries.count >= INSISTING.request || now() - startedAt >= INSISTING.afterMs);
    tries.hasInsisted ||= insists;
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      // The swap under way may be to a model that is no longer wanted.
      insists ? finishSwap(active, parts) : done,
      new Promise((resolve) => {
        timer = setTimeout(resolve, insists ? INSISTING.patienceMs : sliceMs);
      }),
    ]);
    clearTimeout(timer);
  }

  async function finishSwap(active: ActiveModel, parts: readonly ModelPart[]): Promise<void> {
    while (swap) await swap.done;
    if (!isSettled(active)) await startSwap(() => swapTo(active, parts)).done;
  }

  /** Damage may lie in a part that is first asked for long after the core. */
  async function addParts(loader: ModelLoader, parts: readonly ModelPart[]): Promise<void> {
    if (isRefused(loader.id) || (await load(loader, parts)) !== "damaged") return;
    refused = { id: loader.id, until: now() + RETRY_DAMAGED_MS };
    await (swap ?? startSwap(() => replaceWithEarlier(loader.id, parts))).done;
  }

  async function obtain(active: ActiveModel, parts: readonly ModelPart[]): Promise<ServedModel> {
    if (swapSliceMs !== undefined && servedWith(parts)) await advanceSwap(active, parts, swapSliceMs);
    else await finishSwap(active, parts);
    // Another request's swap may end meanwhile, with a model that lacks these parts.
    for (let tried: ModelLoader | undefined; served && served !== tried && !servedWith(parts); ) {
      tried = served;
      await addParts(tried, parts);
    }
    // The old model may have had to make room meanwhile.
    if (!served) await swap?.done;
    const result = servedWith(parts);
    if (result) return result;
    throw new Problem(503, "The city's model can't be loaded. The service's log has the cause.");
  }

  return (active: ActiveModel, parts: readonly ModelPart[]): ServedModel | Promise<ServedModel> => {
    if (active.id !== wantedId) tries = { count: 0, hasInsisted: false };
    wantedId = active.id;
    return (isSettled(active) && servedWith(parts)) || obtain(active, parts);
  };
}

/** A rollback, or a rebuild that is under way or has failed, is left alone. If this fails, the nightly run rebuilds. */
async function askForUpgrade(sources: ModelSources): Promise<void> {
  try {
    const { rolledBack, pending, running, failed } = await sources.control.readState();
    if (!(rolledBack || pending || running || failed)) await queueRebuild(sources, "upgrade");
  } catch (error) {
    sources.log.warn("job not woken", { cause: describeError(error) });
  }
}
