import { UPLOADS } from "../control/names.ts";
import type { ImportRecord } from "../control/records.ts";
import type { Run } from "./context.ts";

type ImportEdit = Partial<ImportRecord>;

/** Also where a run that has lost its lease finds out, and stops importing. */
export async function updateImport(
  run: Run,
  id: string,
  edit: ImportEdit | ((record: ImportRecord) => ImportEdit),
): Promise<ImportRecord> {
  await run.lease.check();
  const record = await run.control.updateRecord("import", id, (stored) => ({
    ...stored,
    ...(typeof edit === "function" ? edit(stored) : edit),
  }));
  if (!record) throw new Error("An import's record has gone.");
  return record;
}

export async function deleteUploads(run: Run, id: string): Promise<void> {
  for (const { key } of await run.blobs.list(`${UPLOADS}${id}/`)) await run.blobs.delete(key);
}

/** `error` is null for a success. */
export async function endImport(run: Run, id: string, error: string | null): Promise<void> {
  const status = error === null ? "succeeded" : "failed";
  await updateImport(run, id, { status, error, progress: null, updatedAt: run.now() });
  await deleteUploads(run, id);
  run.log.info("import ended", { job: id, outcome: status });
}
