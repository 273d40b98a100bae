import { type Experiments, NO_EXPERIMENTS } from "../control/experiments.ts";
import { wakeIfDue } from "../control/queue.ts";
import type { HiddenPlaces } from "../domain/private-homes.ts";
import type { Model } from "../engine/model/model.ts";
import { type ModelPart, PART_NAMES } from "../engine/model-file/parts.ts";
import type { FactStore } from "../ports/fact-store.ts";
import type { KeyRecord, KeyStore } from "../ports/key-store.ts";
import { describeError } from "../ports/log.ts";
import { Problem } from "../ports/problem.ts";
import { challengerModelCache } from "./challenger-model.ts";
import { indexKeys, type KeyIndex } from "./keys.ts";
import { type ModelSources, modelCache, type ServedModel } from "./model-cache.ts";
import { refreshing } from "./refreshing.ts";

/** Cached state that requests need, at most 5 seconds old. Each value is read separately, so a rollback works even if no model loads. */
export interface Live {
  /** With its core and these parts. Null before the first build. */
  model(parts?: readonly ModelPart[]): Promise<ServedModel | null>;
  /** They come with the pointer, at no further read. */
  experiments(): Promise<Experiments>;
  /** The earlier model that an experiment tries. Null if it can't be had. */
  challengerModel(parts: readonly ModelPart[]): Promise<Model | null>;
  /** The places that are closed, deleted or private homes now. */
  hidden(): Promise<HiddenPlaces>;
  now(): number;
  key(find: (keys: KeyIndex) => KeyRecord | undefined): Promise<KeyRecord | undefined>;
  tokenSecret(): Promise<string>;
  /** Makes the next request read the pointer and the hidden places again. */
  expire(): void;
  expireKeys(): void;
}

/** An unknown key causes at most one read in this time. So a new key works soon, and a flood of wrong ones is cheap. */
const UNKNOWN_KEY_AGE_MS = 1_000;

type LiveSources = ModelSources & Parameters<typeof wakeIfDue>[0] & { facts: FactStore; keys: KeyStore };

export function createLive(services: LiveSources): Live {
  const { control, facts, log, now } = services;
  const cache = <T>(step: string, load: () => Promise<T>) =>
    refreshing({
      load,
      now,
      onFailure: (error) => log.warn("refresh failed", { step, cause: describeError(error) }),
    });

  const challenger = challengerModelCache(services);
  const pointer = cache("pointer", async () => {
    const state = await control.readState();
    await wakeIfDue(services, state).catch((error) =>
      log.warn("job not woken", { cause: describeError(error) }),
    );
    challenger.follow(state);
    return state;
  });
  const hidden = cache("hidden places", () => facts.hiddenPlaces());
  const keys = cache("keys", async () => {
    const { records, secret } = await services.keys.listWithSecret();
    return { ...indexKeys(records), secret };
  });
  const secret = cache("token secret", () => services.keys.tokenSecret());
  const modelFor = modelCache(services);

  return {
    async model(parts = []) {
      const { active } = await pointer.get();
      return active && modelFor(active, parts);
    },
    experiments: async () => (await pointer.get()).experiments ?? NO_EXPERIMENTS,
    challengerModel: challenger.get,
    hidden: async () => hidden.get(),
    now,
    key: async (find) => find(await keys.get()) ?? find(await keys.get(UNKNOWN_KEY_AGE_MS)),
    tokenSecret: async () => (await keys.get()).secret ?? secret.get(),
    expire() {
      pointer.expire();
      hidden.expire();
    },
    expireKeys: keys.expire,
  };
}

export interface Serving extends ServedModel {
  hidden: HiddenPlaces;
  now: number;
}

/** The model to answer from, with the places to keep out of its answers. Only the parts named are downloaded. */
export async function serving(
  live: Pick<Live, "model" | "hidden" | "now">,
  parts: readonly ModelPart[] = PART_NAMES,
): Promise<Serving> {
  const [served, hidden] = await Promise.all([live.model(parts), live.hidden()]);
  if (served) return { id: served.id, model: served.model, hidden, now: live.now() };
  throw new Problem(503, "This city has no model yet. Import its data, or wait for the first build.");
}
