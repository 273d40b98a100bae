import { createHash } from "node:crypto";
import { JOB_METRICS, modelKey, newId, snapshotKey } from "../control/names.ts";
import { editGapMs, isForEdits, withEditsCharged } from "../control/pacing.ts";
import { hasExpired, withPublished } from "../control/pointer.ts";
import { failedRebuild, withoutResult } from "../control/queue.ts";
import type {
  ControlState,
  ModelRecord,
  RebuildReason,
  RebuildRecord,
  RunningRebuild,
} from "../control/records.ts";
import { autoRecipe } from "../engine/auto/build.ts";
import { type Reusable, reusableOf } from "../engine/build/build.ts";
import { assertBuildFits, assertModelFits, fitsMemory, leastModelBytes } from "../engine/build/capacity.ts";
import { driftBetween, MOST_DRIFT } from "../engine/build/drift.ts";
import { type City, placeCount } from "../engine/dataset/city.ts";
import { fieldAt } from "../engine/dataset/place-columns.ts";
import { stringCount } from "../engine/dataset/strings.ts";
import { ModelFileError } from "../engine/errors.ts";
import { compiledYears } from "../engine/hours/hours.ts";
import { ENGINE_VERSION, type Model, summariseModel } from "../engine/model/model.ts";
import { encodeModel, modelChecksum, modelMemoryBytes } from "../engine/model-file/file.ts";
import { stageOf } from "../engine/places/gone.ts";
import { extentOf } from "../intake/far-places.ts";
import type { BlobInfo } from "../ports/blob-store.ts";
import { activeRecord, type Ending, type Run } from "./context.ts";
import { editedCity, openIfIntact, readSnapshot, scanCity } from "./current-facts.ts";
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
  const { scanned, ...result } = await (isNeedless ? keepModel(run) : publishCurrentModel(run, rebuild));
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
  await run.lease.update((state) => withRebuildEnded(state, run, scanned));

  run.log.info("rebuild succeeded", {
    job: id,
    model: result.modelId ?? undefined,
    outcome: result.built ? "built" : "nothing new",
    durationMs: finishedAt - startedAt,
  });
  if (!isNeedless && (result.activated || result.modelId === null)) run.log.metric(JOB_METRICS.current, 1);
  return "finished";
}

function withRebuildEnded(state: ControlState, run: Run, scanned: boolean): ControlState {
  const ended = { ...state, running: null };
  if (!state.running || !isForEdits(state.running)) return ended;
  const durationMs = run.now() - state.running.startedAt;
  const gapMs = (run.editGapMs ?? editGapMs)({ durationMs, memoryMb: run.rebuildMemoryMb, scanned });
  return withEditsCharged(ended, gapMs, run.now());
}

/** Marks the running rebuild as failed and owed another try. False if none was running. */
export async function recordFailure(run: Run, cause: string): Promise<boolean> {
  const { running } = await run.lease.check();
  if (!running) return false;
  await run.control.addRecord("rebuild", failedRebuild(running, cause, run.now()));
  await run.lease.update((state) => ({
    ...withRebuildEnded(state, run, true),
    failed: state.running ?? state.failed,
  }));
  run.log.error("rebuild failed", { job: running.id, cause });
  return true;
}

type Published = Pick<RebuildRecord, "modelId" | "built" | "activated"> & { scanned: boolean };

/** The rebuilds that fit `auto` again, however little has changed since it was fitted. */
const REFITTING: RebuildReason[] = ["request", "schedule", "retry"];

/** The facts as they are now, and how far they are from those of the `base` model, if its snapshot can be read. */
async function currentFacts(run: Run, { id, edited }: RunningRebuild, base: ModelRecord | null) {
  const before = base && (await readSnapshot(run, base));
  // Any rebuild takes along the imports that it finds.
  const hasImported = async () =>
    (await run.control.listRecords("import")).some((one) => one.rebuildId === id);
  const patched = before && edited && !(await hasImported()) ? await editedCity(run, before, edited) : null;
  const city = patched ?? (await scanCity(run));
  return { city, scanned: !patched, drift: before ? driftBetween(before, city) : Infinity };
}

/** What a new model can take from the `base`, and the record of that. Null where `auto` must be fitted again. */
async function reusableFit(run: Run, base: ModelRecord, drift: number) {
  const { fittedAt = base.builtAt, drift: earlierDrift = 0 } = base.reusedFit ?? {};
  if (earlierDrift + drift > MOST_DRIFT) return null;
  const model = await readModel(run, base);
  return model && { reuse: reusableOf(model), reusedFit: { fittedAt, drift: earlierDrift + drift } };
}

/** Makes sure that the newest model is of the current facts, and serves it unless a rollback holds. */
async function publishCurrentModel(run: Run, rebuild: RunningRebuild): Promise<Published> {
  await assertNothingHalfImported(run);
  await run.facts.finishIntents();
  // Read first: the scan is only sure to honour erasures that came before it.
  const erasureAt = await run.facts.lastErasureAt();
  const [newestId] = (await run.lease.check()).modelIds;
  const newest = newestId === undefined ? null : await run.control.readRecord("model", newestId);
  // Weights have learnt from every user, so after an erasure nothing of an earlier model is used.
  const mayReuse = !rebuild.reasons.some((reason) => REFITTING.includes(reason));
  const base =
    mayReuse && newest?.recipe === currentRecipe() && newest.erasureAt === erasureAt ? newest : null;
  const { city, scanned, drift } = await currentFacts(run, rebuild, base);
  if (placeCount(city) === 0 && newestId === undefined)
    return { modelId: null, built: false, activated: false, scanned };

  const snapshotBytes = encodeModel(city);
  const fingerprint = fingerprintOf(run, city, snapshotBytes);
  const isCurrent = newest?.fingerprint === fingerprint && (!newest.reusedFit || base !== null);
  const isDamaged = isCurrent && !(await readModel(run, newest));
  const kept = isCurrent && !isDamaged && !rebuild.reasons.includes("request") ? newest : null;
  const model =
    kept ??
    (await buildModelFile(run, city, snapshotBytes, {
      ...(base && (await reusableFit(run, base, drift))),
      fingerprint,
      erasureAt,
      forEdits: isForEdits(rebuild),
    }));
  if (kept) await clearOfErasures(run, kept, erasureAt);

  const unusableId = await unusableRollback(run);
  const state = await run.lease.update((stored) => {
    const published = withPublished(stored, model, unusableId);
    const isUseless = (id: string) => (isDamaged && id === newestId) || id === unusableId;
    const modelIds = published.modelIds.filter((id) => id === published.active?.id || !isUseless(id));
    return { ...published, modelIds };
  });
  if (isDamaged) run.log.warn("damaged model replaced", { model: newestId });
  if (!kept) run.built.push(model.id);
  return { modelId: model.id, built: !kept, activated: state.active?.id === model.id, scanned };
}

/** The outcome of a rebuild that has no reason to look at the facts. */
async function keepModel(run: Run): Promise<Published> {
  const { active } = await run.lease.check();
  return { modelId: active?.id ?? null, built: false, activated: active !== null, scanned: false };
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
  return model && (await readModel(run, model)) ? null : "its file is damaged or missing";
}

/** Null unless the stored file is the one that was built, and opens. */
async function readModel(run: Run, model: Pick<ModelRecord, "blobKey" | "sha256">): Promise<Model | null> {
  const bytes = await run.blobs.read(model.blobKey);
  return bytes && sha256(bytes) === model.sha256 ? openIfIntact(bytes) : null;
}

// A function of its own, so that the model and its bytes are free before the file is read back.
async function buildAndWrite(run: Run, city: City, reuse?: Reusable) {
  assertBuildFits(city, run.rebuildMemoryMb);
  assertModelFits({ bytes: 0, memoryBytes: leastModelBytes(city) }, run.requestMemoryMb);
  const model = await (run.build ?? buildOnWorkers)(city, {
    requestMemoryMb: run.requestMemoryMb,
    now: run.now(),
    reuse,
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
  snapshotBytes: Uint8Array,
  {
    reuse,
    ...source
  }: Pick<ModelRecord, "fingerprint" | "erasureAt" | "forEdits" | "reusedFit"> & { reuse?: Reusable },
): Promise<ModelRecord> {
  const startedAt = run.now();
  const file = await buildAndWrite(run, city, reuse);
  await run.blobs.write(snapshotKey(file.id), snapshotBytes);
  if (!(await readModel(run, file)))
    throw new ModelFileError("The new model did not read back as it was written.");
  const builtAt = run.now();
  const record = {
    ...file,
    ...source,
    recipe: currentRecipe(),
    builtAt,
    buildMs: builtAt - startedAt,
    expiresAt: null,
  };
  const { timeZone } = (await activeRecord(run)) ?? {};
  if (timeZone && timeZone !== record.timeZone) {
    run.log.warn("time zone changed", { model: record.id, cause: `from ${timeZone} to ${record.timeZone}` });
  }
  await run.control.addRecord("model", record);
  run.log.info("model written", { model: record.id, bytes: record.bytes, durationMs: record.buildMs });
  return record;
}

/** A hash of how this release builds a model. */
const currentRecipe = (): string => sha256(JSON.stringify([ENGINE_VERSION, autoRecipe()]));

/**
 * A hash of all that decides a model. Time is a part of it: opening hours are compiled for some years, and a place's
 * opening date or end date may have passed.
 */
function fingerprintOf(run: Run, city: City, snapshotBytes: Uint8Array): string {
  const { places } = city;
  const now = run.now();
  const years = stringCount(places.openingHours.values) > 1 ? compiledYears(now) : null;
  const stages = Array.from({ length: placeCount(city) }, (_, place) =>
    stageOf(fieldAt(places, place, "attributes"), now),
  );
  return sha256(
    JSON.stringify([currentRecipe(), run.requestMemoryMb, years, stages, modelChecksum(snapshotBytes)]),
  );
}

export const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");
