import { challengerModelId } from "../control/experiments.ts";
import type { ControlState } from "../control/records.ts";
import type { Model } from "../engine/model/model.ts";
import type { ModelPart } from "../engine/model-file/parts.ts";
import { describeError } from "../ports/log.ts";
import type { ModelSources } from "./model-cache.ts";
import { type ModelLoader, modelLoader } from "./model-loader.ts";

const RETRY_MS = 60_000;

/** Holds the earlier model that an experiment tries, beside the active one. A failure here never fails a request. */
export function challengerModelCache({ blobs, control, log, now }: ModelSources) {
  let held: { id: string; loader?: Promise<ModelLoader>; failedAt?: number } | undefined;

  async function open(id: string): Promise<ModelLoader> {
    const record = await control.readRecord("model", id);
    if (!record) throw new Error("The model is no longer kept.");
    return modelLoader(blobs, record, { makeRoom() {}, async onOutdated() {} });
  }

  return {
    /** Lets go of a model that is no longer tried, or no longer kept. */
    follow({ experiments, modelIds, active }: ControlState): void {
      const id = challengerModelId(experiments);
      if (id === undefined || id === active?.id || !modelIds.includes(id)) held = undefined;
      else if (held?.id !== id) held = { id };
    },
    /** Null while there is none to compare with. */
    async get(parts: readonly ModelPart[]): Promise<Model | null> {
      const wanted = held;
      if (!wanted || now() - (wanted.failedAt ?? -Infinity) < RETRY_MS) return null;
      try {
        wanted.loader ??= open(wanted.id);
        const loader = await wanted.loader;
        return (parts.every((part) => loader.parts.has(part)) && loader.model) || (await loader.load(parts));
      } catch (error) {
        log.warn("challenger not loaded", { model: wanted.id, cause: describeError(error) });
        Object.assign(wanted, { loader: undefined, failedAt: now() });
        return null;
      }
    },
  };
}
