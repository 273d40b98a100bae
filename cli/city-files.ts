import { createReadStream, type Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { City } from "../shared/engine/dataset/city.ts";
import { cityFromChanges } from "../shared/intake/apply-changes.ts";
import { type CheckedImport, type CheckOptions, readImport } from "../shared/intake/import.ts";
import { formatCount, type InputFile, IntakeError } from "../shared/intake/input-file.ts";
import type { ReadOptions } from "../shared/intake/options.ts";
import { planFiles } from "../shared/intake/plan.ts";
import { describeProblems, rejectedCount } from "../shared/intake/report.ts";

export interface DiskFile extends InputFile {
  path: string;
}

async function statOf(path: string): Promise<Stats> {
  try {
    return await stat(path);
  } catch (error) {
    const isMissing = error instanceof Error && "code" in error && error.code === "ENOENT";
    throw isMissing ? new IntakeError(path, "there is no such file or folder") : error;
  }
}

const diskFile = (path: string, size: number, optional: boolean): DiskFile => ({
  path,
  name: basename(path),
  size,
  optional,
  open: (range) => createReadStream(path, range && { start: range.from, end: range.to - 1 }),
});

async function filesAt(path: string): Promise<DiskFile[]> {
  const stats = await statOf(path);
  if (stats.isFile()) return [diskFile(path, stats.size, false)];
  if (!stats.isDirectory()) throw new IntakeError(path, "is a pipe or a device; save its content as a file");

  const files: DiskFile[] = [];
  // Hidden files and the lock files of an open spreadsheet are not the user's.
  for (const name of (await readdir(path)).filter((entry) => !/^(\.|~\$)/.test(entry)).sort()) {
    const entry = await statOf(join(path, name));
    if (entry.isFile()) files.push(diskFile(join(path, name), entry.size, true));
  }
  if (files.length === 0)
    throw new IntakeError(path, "the folder has no files; a city needs at least places.csv");
  return files;
}

/** The files at these paths, each once. A folder stands for the files directly in it. */
export async function inputFiles(paths: readonly string[]): Promise<DiskFile[]> {
  const byRealPath = new Map<string, DiskFile>();
  for (const path of paths) {
    for (const file of await filesAt(path)) byRealPath.set(await realpath(file.path), file);
  }
  const files = [...byRealPath.values()];
  const isUnique = (file: DiskFile): boolean =>
    files.every((other) => other === file || other.name !== file.name);
  // Reports go by name, so files of one name in two folders need their paths.
  return files.map((file) => (isUnique(file) ? file : { ...file, name: file.path }));
}

/** One file that is given as a city holds places, unless its name or its columns say more. */
export async function cityOptions<Options extends ReadOptions>(
  path: string | undefined,
  options: Options,
): Promise<Options & ReadOptions> {
  if (path === undefined || !(await statOf(path)).isFile()) return options;
  try {
    await planFiles(await filesAt(path), options, []);
    return options;
  } catch (error) {
    if (!(error instanceof IntakeError)) throw error;
    return { ...options, as: options.columns?.some((name) => /^user/.test(name)) ? "visits" : "places" };
  }
}

/**
 * A city straight from its files, with no table in between. Throws if any row is bad, unless `skipInvalid`
 * is true. Where it is false rather than absent, the error offers the option.
 */
export async function loadCity(
  path: string,
  { skipInvalid, ...options }: CheckOptions & { skipInvalid?: boolean } = {},
): Promise<CheckedImport & { city: City }> {
  const checked = await readImport(await inputFiles([path]), await cityOptions(path, options));
  if (!checked.changes.tables.has("places"))
    throw new IntakeError(path, "a city needs a places file, such as places.csv");
  const rejected = rejectedCount(checked.report);
  if (rejected > 0 && !skipInvalid) {
    const rows = rejected === 1 ? "1 row is" : `${formatCount(rejected)} rows are`;
    const way = skipInvalid === false ? "; --skip-invalid uses the others" : "";
    throw new IntakeError(path, `${rows} invalid${way}\n${describeProblems(checked.report)}`);
  }
  return { ...checked, city: cityFromChanges(checked.changes) };
}
