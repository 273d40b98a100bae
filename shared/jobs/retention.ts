import { challengerModelId } from "../control/experiments.ts";
import { hasEnded } from "../control/import-records.ts";
import { EXPORTS, MODELS, modelKey, ownerOf, REPORTS, snapshotKey, UPLOADS } from "../control/names.ts";
import { hasExpired } from "../control/pointer.ts";
import {
  type ControlRecords,
  DAY_MS,
  type ImportRecord,
  type ModelRecord,
  type RecordKind,
} from "../control/records.ts";
import type { Run } from "./context.ts";

/** How long things are kept. The sums that docs/operating.md gives under "Erasure" must stay within 30 days. */
export const KEPT_MS = {
  uncommittedImport: DAY_MS,
  stalledImport: DAY_MS,
  fileAwaitingPlaces: DAY_MS,
  skippedInboxFile: 7 * DAY_MS,
  importReport: 7 * DAY_MS,
  export: 7 * DAY_MS,
  rebuildRecord: 7 * DAY_MS,
  /** The last model of each day, however many follow it. */
  dailyModel: 7 * DAY_MS,
  modelAfterErasure: 14 * DAY_MS,
} as const;

const KEPT_MODELS = 10;
/** Counted apart, so that no number of edits pushes out the model from before a bad import. */
const KEPT_EDIT_MODELS = 5;
const KEPT_REBUILDS = 200;

/** Deletes every record and file that is older than `KEPT_MS` allows. */
export async function tidy(run: Run): Promise<void> {
  const isOlder = (time: number, keptMs: number) => run.now() - time >= keptMs;

  // Listed before the records and the lease are read, so that a file whose record is missing is truly an orphan.
  const [uploads, reports, exportFiles] = await Promise.all([UPLOADS, REPORTS, EXPORTS].map(run.blobs.list));

  await abandonUncommitted(run, (record) => isOlder(record.createdAt, KEPT_MS.uncommittedImport));
  const imports = await prune(
    run,
    "import",
    (record) => hasEnded(record) && isOlder(record.updatedAt, KEPT_MS.importReport),
  );
  const exports = await prune(run, "export", (record) => isOlder(record.createdAt, KEPT_MS.export));
  await prune(
    run,
    "rebuild",
    (record, newer) => newer >= KEPT_REBUILDS || isOlder(record.finishedAt, KEPT_MS.rebuildRecord),
  );

  await run.lease.check();
  const owned = [
    { files: uploads, owners: imports.filter((record) => !hasEnded(record)) },
    { files: reports, owners: imports },
    { files: exportFiles, owners: exports },
  ];
  for (const { files, owners } of owned) {
    const ids = new Set(owners.map((owner) => owner.id));
    for (const { key } of files) if (!ids.has(ownerOf(key))) await run.blobs.delete(key);
  }
  await pruneModels(run);
}

async function abandonUncommitted(run: Run, isLate: (record: ImportRecord) => boolean): Promise<void> {
  const isAbandoned = (record: ImportRecord) => record.status === "uploading" && isLate(record);
  const error = "It was not committed within a day. Nothing was stored.";
  for (const { id } of (await run.control.listRecords("import")).filter(isAbandoned)) {
    await run.control.updateRecord("import", id, (record) =>
      isAbandoned(record) ? { ...record, status: "failed", error, updatedAt: run.now() } : record,
    );
  }
}

/** Gives the records that stay. */
async function prune<Kind extends RecordKind>(
  run: Run,
  kind: Kind,
  isDue: (record: ControlRecords[Kind], newerRecords: number) => boolean,
): Promise<ControlRecords[Kind][]> {
  const kept: ControlRecords[Kind][] = [];
  for (const record of (await run.control.listRecords(kind)).reverse()) {
    if (isDue(record, kept.length)) await run.control.deleteRecord(kind, record.id);
    else kept.push(record);
  }
  return kept;
}

/** Gives an expiry date to each model that was built before the latest erasure. Later erasures don't move it. */
async function withExpiries(run: Run, models: ModelRecord[]): Promise<ModelRecord[]> {
  const erasureAt = await run.facts.lastErasureAt();
  if (erasureAt === null) return models;
  const expiresAt = erasureAt + KEPT_MS.modelAfterErasure;
  return Promise.all(
    models.map(async (model) => {
      if (model.expiresAt !== null || model.erasureAt === erasureAt) return model;
      await run.control.updateRecord("model", model.id, (record) => ({ ...record, expiresAt }));
      return { ...model, expiresAt };
    }),
  );
}

/** Each day's last model is kept too, since with frequent imports the newest few may all come after a bad one. */
function lastOfRecentDays(newestFirst: readonly string[], models: ModelRecord[], now: number): Set<string> {
  const lastByDay = new Map<number, string>();
  for (const id of newestFirst.toReversed()) {
    const model = models.find((record) => record.id === id);
    if (model && now - model.builtAt < KEPT_MS.dailyModel)
      lastByDay.set(Math.floor(model.builtAt / DAY_MS), id);
  }
  return new Set(lastByDay.values());
}

/** Deletes expired and surplus models, and whatever failed builds left. Never the active model. */
export async function pruneModels(run: Run): Promise<void> {
  // Listed before the lease is checked, so that nothing here can be a later run's work.
  const files = await run.blobs.list(MODELS);
  const models = await withExpiries(run, await run.control.listRecords("model"));
  const expired = new Set(models.filter((model) => hasExpired(model, run.now())).map((model) => model.id));
  const forEdits = new Set(models.filter((model) => model.forEdits).map((model) => model.id));

  // A model leaves the list before its file goes, and only a listed model can be activated.
  const { modelIds } = await run.lease.update((state) => {
    const wanted = new Set([
      ...state.modelIds.filter((id) => !forEdits.has(id)).slice(0, KEPT_MODELS),
      ...state.modelIds.filter((id) => forEdits.has(id)).slice(0, KEPT_EDIT_MODELS),
      ...lastOfRecentDays(state.modelIds, models, run.now()),
      challengerModelId(state.experiments),
    ]);
    const kept = state.modelIds.filter(
      (id) => id === state.active?.id || (wanted.has(id) && !expired.has(id)),
    );
    return kept.length === state.modelIds.length ? state : { ...state, modelIds: kept };
  });
  // Only the newest model's snapshot is ever read, and not after an erasure.
  const newest = models.filter(({ id, expiresAt }) => id === modelIds[0] && expiresAt === null);
  const keys = [...modelIds.map(modelKey), ...newest.map(({ id }) => snapshotKey(id))];
  for (const { key } of files) if (!keys.includes(key)) await run.blobs.delete(key);
  for (const { id } of models) if (!modelIds.includes(id)) await run.control.deleteRecord("model", id);
}
