import { createHash } from "node:crypto";
import { JOB_METRICS, modelKey, newId } from "../control/names.ts";
import { editGapMs, isForEdits, withEditsCharged } from "../control/pacing.ts";
import { hasExpired, withPublished } from "../control/pointer.ts";
import { failedRebuild, withoutResult } from "../control/queue.ts";
import type { ControlState, ModelRecord, RebuildRecord, RunningRebuild } from "../control/records.ts";
import type { Fact } from "../domain/fact.ts";
import { autoRecipe } from "../engine/auto/build.ts";
import { assertBuildFits, assertModelFits, fitsMemory, leastModelBytes } from "../engine/build/capacity.ts";
import { createCityBuilder } from "../engine/dataset/builder.ts";
import type { City } from "../engine/dataset/city.ts";
import { ModelFileError } from "../engine/errors.ts";
import { compiledYears } from "../engine/hours/hours.ts";
import { ENGINE_VERSION, summariseModel } from "../engine/model/model.ts";
import { encodeModel, modelMemoryBytes, openModel } from "../engine/model-file/file.ts";
import { extentOf } from "../intake/far-places.ts";
import type { BlobInfo } from "../ports/blob-store.ts";
import { activeRecord, type Ending, type Run } from "./context.ts";
import { assertNothingHalfImported, runImports, wasForNothing } from "./imports.ts";
import { pruneModels, tidy } from "./retention.ts";
import { buildOnWorkers } from "./workers.ts";

/** One rebuild, or the rest of it: the waiting imports, then the model. */
export async function runRebuild(run: Run, rebuild: RunningRebuild, inbox: BlobInfo[]): Promise<Ending> {
  run.log.info("rebuild running", { job: rebuild.id, step: rebuild.stage, trigger: rebuild.reasons.join() });
  if (rebuild.stage === "import") {
    // First, so that old data goes even while every build fails.
    await tidy(run);
    if ((await runImports(run, rebuild, inbox)) === "out of time") return "out of time";
    await run.lease.update((state) => ({
      ...state,
      running: state.running && { ...state.running, stage: "build" },
    }));
    if (!run.isFresh()) return "out of time";
  }

  const isNeedless = await wasForNothing(run, rebuild);
  const result = await (isNeedless ? keepModel(run) : publishCurrentModel(run, rebuild));
  await pruneModels(run);
  const { id, startedAt } = rebuild;
  const finishedAt = run.now();
  await run.control.addRecord("rebuild", {
    ...withoutResult(rebuild),
    ...result,
    status: "succeeded",
    startedAt,
    finishedAt,
  });
  await run.lease.update((state) => withRebuildEnded(state, run));

  run.log.info("rebuild succeeded", {
    job: id,
    model: result.modelId ?? undefined,
    outcome: result.built ? "built" : "nothing new",
    durationMs: finishedAt - startedAt,
  });
  if (!isNeedless && (result.activated || result.modelId === null)) run.log.metric(JOB_METRICS.current, 1);
  return "finished";
}

function withRebuildEnded(state: ControlState, run: Run): ControlState {
  const ended = { ...state, running: null };
  if (!state.running || !isForEdits(state.running)) return ended;
  const gapMs = (run.editGapMs ?? editGapMs)(run.now() - state.running.startedAt, run.rebuildMemoryMb);
  return withEditsCharged(ended, gapMs, run.now());
}

/** Marks the running rebuild as failed and owed another try. False if none was running. */
export async function recordFailure(run: Run, cause: string): Promise<boolean> {
  const { running } = await run.lease.check();
  if (!running) return false;
  await run.control.addRecord("rebuild", failedRebuild(running, cause, run.now()));
  await run.lease.update((state) => ({
    ...withRebuildEnded(state, run),
    failed: state.running ?? state.failed,
  }));
  run.log.error("rebuild failed", { job: running.id, cause });
  return true;
}

type Published = Pick<RebuildRecord, "modelId" | "built" | "activated">;

async function scanCity(run: Run) {
  await run.facts.finishIntents();
  // Read first: the scan is only sure to honour erasures that came before it.
  const erasureAt = await run.facts.lastErasureAt();
  const builder = createCityBuilder();
  const fingerprint = createFingerprint({ requestMemoryMb: run.requestMemoryMb }, run.now());
  let hasPlaces = false;
  for await (const fact of run.facts.scanFacts()) {
    builder.add(fact);
    fingerprint.add(fact);
    hasPlaces ||= fact.kind === "place";
  }
  return { city: builder.finish(), hasPlaces, source: { fingerprint: fingerprint.finish(), erasureAt } };
}

/** Makes sure that the newest model is of the current facts, and serves it unless a rollback holds. */
async function publishCurrentModel(run: Run, rebuild: RunningRebuild): Promise<Published> {
  await assertNothingHalfImported(run);
  const { city, hasPlaces, source } = await scanCity(run);
  const [newestId] = (await run.lease.check()).modelIds;
  if (!hasPlaces && newestId === undefined) return { modelId: null, built: false, activated: false };

  const newest = newestId === undefined ? null : await run.control.readRecord("model", newestId);
  const isCurrent = newest?.fingerprint === source.fingerprint;
  const isDamaged = isCurrent && !(await isIntact(run, newest));
  const reused = isCurrent && !isDamaged && !rebuild.reasons.includes("request") ? newest : null;
  const model = reused ?? (await buildModelFile(run, city, { ...source, forEdits: isForEdits(rebuild) }));
  if (reused) await clearOfErasures(run, reused, source.erasureAt);

  const unusableId = await unusableRollback(run);
  const state = await run.lease.update((stored) => {
    const published = withPublished(stored, model, unusableId);
    const isUseless = (id: string) => (isDamaged && id === newestId) || id === unusableId;
    const modelIds = published.modelIds.filter((id) => id === published.active?.id || !isUseless(id));
    return { ...published, modelIds };
  });
  if (isDamaged) run.log.warn("damaged model replaced", { model: newestId });
  if (!reused) run.built.push(model.id);
  return { modelId: model.id, built: !reused, activated: state.active?.id === model.id };
}

/** The outcome of a rebuild that has no reason to look at the facts. */
async function keepModel(run: Run): Promise<Published> {
  const { active } = await run.lease.check();
  return { modelId: active?.id ?? null, built: false, activated: active !== null };
}

/** If a later scan finds the same facts, the model holds nobody who was erased in between, and need not expire. */
async function clearOfErasures(run: Run, model: ModelRecord, erasureAt: number | null): Promise<void> {
  if (model.erasureAt === erasureAt) return;
  await run.control.updateRecord("model", model.id, (record) => ({ ...record, erasureAt, expiresAt: null }));
}

/** The model that an operator rolled back to, if it can't serve any longer. */
async function unusableRollback(run: Run): Promise<string | null> {
  const { rolledBack, active } = await run.lease.check();
  if (!rolledBack || !active) return null;
  const model = await run.control.readRecord("model", active.id);
  const cause = await faultOf(run, model);
  if (cause === null) return null;
  run.log.warn("rollback ended", { model: active.id, cause });
  return active.id;
}

async function faultOf(run: Run, model: ModelRecord | null): Promise<string | null> {
  if (model && hasExpired(model, run.now())) return "it may hold an erased user";
  if (model && !fitsMemory(model, run.requestMemoryMb)) return "the request function can no longer hold it";
  return model && (await isIntact(run, model)) ? null : "its file is damaged or missing";
}

/** Whether the stored file is the one that was built, and opens. */
async function isIntact(run: Run, model: Pick<ModelRecord, "blobKey" | "sha256">): Promise<boolean> {
  const bytes = await run.blobs.read(model.blobKey);
  if (!bytes || sha256(bytes) !== model.sha256) return false;
  try {
    openModel(bytes);
    return true;
  } catch (error) {
    if (error instanceof ModelFileError) return false;
    throw error;
  }
}

// A function of its own, so that the model and its bytes are free before the file is read back.
async function buildAndWrite(run: Run, city: City) {
  assertBuildFits(city, run.rebuildMemoryMb);
  assertModelFits({ bytes: 0, memoryBytes: leastModelBytes(city) }, run.requestMemoryMb);
  const model = await (run.build ?? buildOnWorkers)(city, {
    requestMemoryMb: run.requestMemoryMb,
    now: run.now(),
    onStep: (step) => run.log.info("building", { step }),
  });
  const bytes = encodeModel(model);
  const size = { bytes: bytes.byteLength, memoryBytes: modelMemoryBytes(model) };
  assertModelFits(size, run.requestMemoryMb);
  await run.lease.check();
  const id = newId(run.now());
  const blobKey = modelKey(id);
  await run.blobs.write(blobKey, bytes);
  const location = { extent: extentOf(city.places), timeZone: model.timeZone };
  return { id, blobKey, ...size, ...location, sha256: sha256(bytes), summary: summariseModel(model) };
}

/** Builds, writes, reads back and records a model. Nothing serves it yet. */
async function buildModelFile(
  run: Run,
  city: City,
  source: Pick<ModelRecord, "fingerprint" | "erasureAt" | "forEdits">,
): Promise<ModelRecord> {
  const startedAt = run.now();
  const file = await buildAndWrite(run, city);
  if (!(await isIntact(run, file)))
    throw new ModelFileError("The new model did not read back as it was written.");
  const builtAt = run.now();
  const record = { ...file, ...source, builtAt, buildMs: builtAt - startedAt, expiresAt: null };
  const { timeZone } = (await activeRecord(run)) ?? {};
  if (timeZone && timeZone !== record.timeZone) {
    run.log.warn("time zone changed", { model: record.id, cause: `from ${timeZone} to ${record.timeZone}` });
  }
  await run.control.addRecord("model", record);
  run.log.info("model written", { model: record.id, bytes: record.bytes, durationMs: record.buildMs });
  return record;
}

/** JSON would write every Map as {}. Interests shape only their user's answers, so they call for no new model. */
function plain(fact: Fact): unknown {
  if (fact.kind !== "user") return fact;
  const { interests, ...profile } = fact.profile;
  return Object.entries(profile).map(([name, part]) => [name, part instanceof Map ? [...part] : part]);
}

/** A hash of all that decides a model. The facts' hashes are added up, since a scan has no order. */
function createFingerprint(settings: { requestMemoryMb: number }, now: number) {
  let sum = 0n;
  // Opening hours are compiled for some years, so with them a new year calls for a new model.
  let years: number[] | undefined;
  return {
    add(fact: Fact): void {
      if (fact.kind === "place" && fact.place.openingHours) years ??= compiledYears(now);
      sum += BigInt(`0x${sha256(JSON.stringify(plain(fact)))}`);
    },
    finish: (): string =>
      sha256(JSON.stringify([ENGINE_VERSION, autoRecipe(), { ...settings, years }, sum.toString(16)])),
  };
}

export const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");
