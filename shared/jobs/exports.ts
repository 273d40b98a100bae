import { once } from "node:events";
import { PassThrough } from "node:stream";
import { exportFolder } from "../control/names.ts";
import { dueRequest } from "../control/pacing.ts";
import { EXPORT_KILLED } from "../control/queue.ts";
import type { ExportRecord } from "../control/records.ts";
import { QueryError } from "../engine/errors.ts";
import { TABLES, type Table } from "../intake/changes.ts";
import { exportFileName, exportPieces } from "../intake/export.ts";
import { causeOf, type Ending, type Run } from "./context.ts";
import { unfinishedImports } from "./imports.ts";
import { writeRecommendations } from "./recommendations.ts";

async function updateExport(run: Run, id: string, edit: Partial<ExportRecord>): Promise<void> {
  await run.lease.check();
  await run.control.updateRecord("export", id, (record) => ({ ...record, ...edit }));
}

async function runExport(run: Run, record: ExportRecord): Promise<Ending> {
  const update = (edit: Partial<ExportRecord>) => updateExport(run, record.id, edit);
  await update({ status: "running" });
  try {
    if (record.recommendations === undefined) await writeExport(run, record);
    else if (
      (await writeRecommendations(run, record, (checkpoint) => update({ checkpoint }))) !== "finished"
    ) {
      await update({ status: "queued" });
      return "out of time";
    }
  } catch (error) {
    // A request that can't be answered is no failure of the city's.
    if (error instanceof QueryError) {
      await update({ status: "failed", error: error.message, checkpoint: undefined });
      return "finished";
    }
    await update({ status: "failed", error: causeOf(error), checkpoint: undefined }).catch(() => {});
    throw error;
  }
  await update({ status: "succeeded", checkpoint: undefined });
  run.log.info("export written", { job: record.id });
  return "finished";
}

/** Writes the queued exports, unless half an import is stored. */
export async function runExports(run: Run): Promise<Ending> {
  const records = await run.control.listRecords("export");
  // Not tried again: an export that kills the job would keep every rebuild from starting.
  for (const { id, status } of records)
    if (status === "running") await updateExport(run, id, { status: "failed", error: EXPORT_KILLED });

  // An export that takes many runs lets rebuilds in between them.
  const isRebuildDue = dueRequest(await run.lease.check(), run.now()) !== null;
  const queued = records.filter(
    ({ status, checkpoint }) => status === "queued" && !(checkpoint && isRebuildDue),
  );
  if (queued.length === 0) return "finished";
  if ((await unfinishedImports(run)).some(({ checkpoint }) => checkpoint !== null)) return "finished";
  for (const record of queued) {
    if (!run.isFresh() || (await runExport(run, record)) === "out of time") return "out of time";
  }
  return "finished";
}

const BUFFER_BYTES = 1024 ** 2;

/** Streams all the tables at once, each to its own file. */
async function writeExport(run: Run, record: ExportRecord): Promise<void> {
  const failure = new AbortController();
  const { signal } = failure;
  const fail = (error: unknown) => failure.abort(error);
  const sinks = TABLES.map(() =>
    new PassThrough({ highWaterMark: BUFFER_BYTES, signal }).on("error", () => {}),
  );
  const keyOf = (table: Table) => exportFolder(record.id) + exportFileName(table, record.format);

  async function fill(): Promise<void> {
    await run.facts.finishIntents();
    for await (const { table, text } of exportPieces(() => run.facts.scanWithEdits(), record.format)) {
      const sink = sinks[TABLES.indexOf(table)];
      if (!sink.write(text)) await once(sink, "drain", { signal });
    }
    for (const sink of sinks) sink.end();
  }

  const writes = TABLES.map((table, position) => run.blobs.write(keyOf(table), sinks[position]));
  await Promise.all([...writes, fill()].map((part) => part.catch(fail)));
  signal.throwIfAborted();
}
