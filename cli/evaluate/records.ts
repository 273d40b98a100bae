import { IntakeError } from "../../shared/intake/input-file.ts";
import type { Schema } from "../../shared/intake/layout.ts";
import type { ReadOptions } from "../../shared/intake/options.ts";
import { readRows, unreadNotes } from "../../shared/intake/read-rows.ts";
import type { Row } from "../../shared/intake/values/row.ts";
import { type DiskFile, inputFiles } from "../city-files.ts";
import { note } from "../output.ts";

/** `encoding` and `dateOrder` hold for every file that the command reads. */
export type DecodingOptions = Pick<ReadOptions, "encoding" | "dateOrder">;

export async function oneFile(path: string): Promise<DiskFile> {
  const [file] = await inputFiles([path]);
  if (file.path !== path) throw new IntakeError(path, "is a folder; name one file");
  return file;
}

/** All of a small file's rows. It prints the file's notes, and the first bad row throws an IntakeError with its line. */
export async function readRecords<Column extends string, Result>(
  path: string,
  schema: Schema<Column>,
  { encoding, dateOrder }: DecodingOptions,
  recordOf: (row: Row<Column>) => Result,
): Promise<Result[]> {
  const file = await oneFile(path);
  const records: Result[] = [];
  const options = { encoding, dateOrder };
  const { notes, unread } = await readRows(file, schema, options, {
    accept: (row) => records.push(recordOf(row)),
    reject({ line, cause }) {
      throw new IntakeError(file.name, cause, line);
    },
  });
  for (const text of [...unreadNotes(file, unread), ...notes]) note(text);
  return records;
}
