import { existsSync } from "node:fs";
import type { AnswerOf, Client } from "../client/index.ts";
import { FILE_SIZE_RULE, MAX_IMPORT_FILES } from "../shared/control/import-records.ts";
import type { ImportOptions } from "../shared/control/records.ts";
import { FILE_LIMITS, IntakeError } from "../shared/intake/input-file.ts";
import { planFiles } from "../shared/intake/plan.ts";
import type { ImportReport } from "../shared/intake/report.ts";
import { type DiskFile, inputFiles } from "./city-files.ts";
import { note, noteFindings } from "./output.ts";
import { withProgress, withSteps } from "./progress.ts";
import { downloadFile, uploadFile } from "./transfer.ts";
import { poll, type Rebuild, waitForRebuild } from "./wait.ts";

type Import = AnswerOf<"getImport">;

interface UploadOptions extends ImportOptions {
  /** Where skipped rows are saved; a new file in the working directory unless given. */
  rejected?: string;
  beforeCommit?(importId: string): Promise<void>;
  /** Called once the rows are stored or refused, before any failure is thrown. */
  onReport?(report: ImportReport): void;
}

export interface Imported {
  id: string;
  /** Where the skipped rows were saved, if there were any. */
  rejectedRows: string | null;
  rebuild: Rebuild;
}

/** The files that will be read. Other files in a city's folder are never uploaded. */
export async function filesToImport(paths: readonly string[], options: ImportOptions): Promise<DiskFile[]> {
  const found = await inputFiles(paths);
  const notes: string[] = [];
  const planned = new Set((await planFiles(found, options, notes)).map(({ file }) => file));
  const files = found.filter((file) => planned.has(file));
  if (files.length > MAX_IMPORT_FILES) {
    throw new Error(
      `One import takes up to ${MAX_IMPORT_FILES} files, not ${files.length}. Import them in turns.`,
    );
  }
  const tooLarge = files.find(({ size }) => size > FILE_LIMITS.fileBytes);
  if (tooLarge) throw new IntakeError(tooLarge.name, FILE_SIZE_RULE);
  // The notes on the files that are read come back in the report.
  const passedOver = found.filter((file) => !planned.has(file));
  for (const text of notes) if (passedOver.some(({ name }) => text.startsWith(`${name} `))) note(text);
  return files;
}

async function upload(client: Client, files: DiskFile[], options: ImportOptions): Promise<string> {
  const listed = files.map(({ name, size }) => ({ name, bytes: size }));
  const started = await client.startImport({ files: listed, ...options });
  const total = files.reduce((sum, { size }) => sum + size, 0);
  await withProgress("Uploading", async (update) => {
    let sent = 0;
    for (const [position, file] of files.entries()) {
      await uploadFile(started.files[position].url, file, (bytes) => update(sent + bytes, total));
      sent += file.size;
    }
  });
  return started.id;
}

const STEP_LABELS = { checking: "Checking", storing: "Storing" };

/** A job that fails or is killed never ends its import, so the import's rebuild is watched too. */
function waitForImport(client: Client, id: string, rebuildId: string): Promise<Import> {
  return withSteps((show) => {
    async function onWait({ progress }: Import): Promise<void> {
      if (progress) show(STEP_LABELS[progress.step], progress.done, progress.total);
      const { status, error } = await client.getRebuild(rebuildId);
      if (status !== "failed" || (await client.getImport(id)).report) return;
      throw new Error(
        `The import was cut short, and the model is unchanged. Running it again is safe. ${error}`,
      );
    }
    return poll(() => client.getImport(id), onWait);
  });
}

/** A name that is not taken, since the user may be correcting an earlier file of rejected rows. */
function newRejectedPath(): string {
  for (let number = 1; ; number++) {
    const path = number === 1 ? "rejected-rows.csv" : `rejected-rows-${number}.csv`;
    if (!existsSync(path)) return path;
  }
}

/** Uploads the files, and waits for their model. Throws if they are refused, or the rebuild fails. */
export async function uploadAndWait(
  client: Client,
  files: DiskFile[],
  { rejected, beforeCommit, onReport, ...options }: UploadOptions,
): Promise<Imported> {
  const id = await upload(client, files, options);
  await beforeCommit?.(id);
  const queuedId = String((await client.commitImport(id)).rebuild);
  const { status, error, report, rejectedRowsUrl, rebuild } = await waitForImport(client, id, queuedId);
  const rebuildId = rebuild ?? queuedId;
  if (report) {
    noteFindings(report);
    onReport?.(report);
  }
  if (status === "failed") {
    // A local job that is stopped before it has finished would be reported as killed.
    await poll(() => client.getRebuild(rebuildId));
    const [unreadable] = report?.unreadable ?? [];
    throw new Error(unreadable ? `${unreadable.message}\nNothing was stored.` : String(error));
  }

  let rejectedRows: string | null = null;
  if (rejectedRowsUrl) {
    rejectedRows = rejected ?? newRejectedPath();
    await downloadFile(rejectedRowsUrl, rejectedRows).catch((cause) => {
      throw new Error(
        `The good rows are stored, but the rejected ones could not be saved to ${rejectedRows}.`,
        { cause },
      );
    });
    note(`The rejected rows are in ${rejectedRows}.`);
  }
  note("The rows are stored. Building the model...");
  return { id, rejectedRows, rebuild: await waitForRebuild(client, rebuildId) };
}
