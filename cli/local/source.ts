/** Tells the job what it needs to know when a local city's source files are read. See shared/jobs/last-read.ts. */
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { LAST_READ, lastReadKey } from "../../shared/control/names.ts";
import type { ControlStore, SourceReading } from "../../shared/control/records.ts";
import { TABLES } from "../../shared/intake/changes.ts";
import { tableOfFile } from "../../shared/intake/plan.ts";
import type { DiskFile } from "../city-files.ts";
import { note } from "../output.ts";
import { type LocalCity, sourceOf } from "./find-city.ts";

/** When the job last kept the hashes of this source; null if it never has. */
async function rememberedAt(folder: string, name: string): Promise<number | null> {
  const keys = (await readdir(join(folder, LAST_READ)).catch(() => [])).map((entry) => LAST_READ + entry);
  const own = keys.filter((key) => key.startsWith(lastReadKey(name)));
  const times = await Promise.all(own.map(async (key) => (await stat(join(folder, key))).mtimeMs));
  return times.length > 0 ? Math.max(...times) : null;
}

/** The files' positions. A copy or a move may keep the time of modification, but not this one. */
async function savedAfter(time: number, files: DiskFile[]): Promise<number[]> {
  const stats = await Promise.all(files.map((file) => stat(file.path)));
  return [...files.keys()].filter((position) => stats[position].ctimeMs > time);
}

/** For `serve`. */
export async function readingOnStart(
  source: string,
  files: DiskFile[],
  local: LocalCity,
  control: ControlStore,
): Promise<SourceReading> {
  const path = await realpath(source);
  const name = basename(path);
  const readAt = await rememberedAt(local.folder, name);
  if (readAt !== null) return { name, changedFiles: await savedAfter(readAt, files) };
  if (sourceOf(local) !== path || !(await control.activeModel())) return { name, storesAll: true };

  // Release 0.1 kept no hashes. Its records of imports say when the files were read, and what has been imported since.
  const listOf = (all: { name: string }[]) => all.map((file) => file.name).join("/");
  const imports = (await control.listRecords("import")).sort((a, b) => a.createdAt - b.createdAt);
  const last = imports.findLast(
    ({ status, files: read }) => status === "succeeded" && listOf(read) === listOf(files),
  );
  const later = imports.filter(({ createdAt }) => createdAt > (last?.createdAt ?? 0));
  const keptTables = TABLES.filter((table) => !last || later.some(({ tables }) => tables.includes(table)));
  const changedFiles = await savedAfter(
    Math.max((await stat(local.folder)).birthtimeMs, last?.createdAt ?? 0),
    files,
  );
  for (const file of changedFiles.map((position) => files[position])) {
    if (!keptTables.includes(tableOfFile(file.name) ?? "places")) continue;
    note(
      `${file.path} has changed, and later imports may have changed the same rows. Its new rows are added, and stored ` +
        `values stay. To store all of its values instead, run "placewise import ${file.path}".`,
    );
  }
  return { name, changedFiles, keptTables };
}

/** For `import`: null unless the paths are the city's source, or all of its files for some tables. */
export async function readingOnImport(
  paths: readonly string[],
  local: LocalCity,
): Promise<SourceReading | null> {
  const source = sourceOf(local);
  if (!source) return null;
  const reading: SourceReading = { name: basename(source), storesAll: true };
  const given = await Promise.all(paths.map((path) => realpath(path)));
  if (given.length === 1 && given[0] === source) return reading;
  if (!given.every((path) => dirname(path) === source)) return null;
  const tables = given.map((path) => tableOfFile(basename(path)));
  const others = (await readdir(source)).filter((entry) => !given.includes(join(source, entry)));
  return tables.includes(null) || others.some((entry) => tables.includes(tableOfFile(entry)))
    ? null
    : reading;
}
