import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  type RowGroup,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { assertAtMost, FILE_LIMITS, type InputFile } from "../input-file.ts";
import { isObject, type JsonObject } from "../values/printed.ts";
import { parsing, tooLarge } from "./archives.ts";

// A few bytes of Parquet can stand for millions of values, so memory is bounded by counting values. A row group is
// read in slices of rows, and a slice a few columns at a time.

const ROWS_PER_SLICE = 250_000;
const VALUES_PER_SLICE = 20_000_000;
const BYTES_PER_SLICE = 100 * 1024 ** 2;
/** The library may unpack the whole of a column to give a slice of it. */
const VALUES_PER_READ = 2_000_000;
const VALUES_PER_BATCH = 50_000;

/** A value as JSON would hold it. A 64-bit integer stays exact, as text if need be. */
function plainValue(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== "object" || value === null) return Number.isNaN(value) ? null : (value ?? null);
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  if (Array.isArray(value)) return value.map(plainValue);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plainValue(inner)]));
}

/** By top-level column, how many values it has in the group. A column of lists has more values than rows. */
function valueCounts({ columns }: RowGroup): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { meta_data: chunk } of columns) {
    const name = chunk?.path_in_schema[0];
    if (name !== undefined) counts.set(name, (counts.get(name) ?? 0) + Number(chunk?.num_values));
  }
  return counts;
}

function assertWithinLimits(file: InputFile, { row_groups: groups }: FileMetaData): void {
  const { fileBytes, rowsPerImport, columns, parquetValues } = FILE_LIMITS;
  if (groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0) > fileBytes)
    throw tooLarge(file, fileBytes);
  let values = 0;
  for (const group of groups) {
    const counts = valueCounts(group);
    assertAtMost(file.name, counts.size, columns, "a file may have at most N columns; split it");
    for (const count of [Number(group.num_rows), ...counts.values()]) {
      const limit = "a row group may have at most N rows, or values in a column; split it";
      assertAtMost(file.name, count, rowsPerImport, limit);
      values += count;
    }
  }
  const limit = "a Parquet file may have at most N values, empty ones included; split it";
  assertAtMost(file.name, values, parquetValues, limit);
}

/** The group's columns, in sets that are small enough to unpack at once. */
function columnSets(counts: Map<string, number>): string[][] {
  const sets: string[][] = [];
  let values = Infinity;
  for (const [name, count] of counts) {
    if (values + count > VALUES_PER_READ) {
      sets.push([]);
      values = 0;
    }
    sets[sets.length - 1].push(name);
    values += count;
  }
  return sets;
}

interface ParquetInput {
  file: AsyncBuffer;
  metadata: FileMetaData;
  utf8: boolean;
}

/** The values of the group's rows from `from` on, by column. Empty columns are left out. It may end before `to`. */
async function readSlice(source: ParquetInput, group: RowGroup, from: number, to: number) {
  const counts = valueCounts(group);
  const columns = new Map<string, unknown[]>();
  const share = Math.min(1, BYTES_PER_SLICE / Number(group.total_byte_size));
  let rows = Math.min(to - from, ROWS_PER_SLICE, Math.ceil(share * Number(group.num_rows)));
  for (const names of columnSets(counts)) {
    await parquetRead({
      ...source,
      compressors,
      columns: names,
      rowStart: from,
      rowEnd: from + rows,
      onChunk({ columnName, columnData, rowStart, rowEnd }) {
        let values = columns.get(columnName);
        for (let row = Math.max(rowStart, from); row < Math.min(rowEnd, from + rows); row++) {
          const value: unknown = columnData[row - rowStart];
          if (value === null || value === undefined) continue;
          if (!values) {
            values = new Array(rows);
            columns.set(columnName, values);
          }
          values[row - from] = value;
        }
      },
    });
    const perRow =
      [...columns.keys()].reduce((sum, name) => sum + (counts.get(name) ?? 0), 0) / Number(group.num_rows);
    if (perRow * rows <= VALUES_PER_SLICE) continue;
    rows = Math.ceil(VALUES_PER_SLICE / perRow / 2);
    for (const [name, values] of columns) columns.set(name, values.slice(0, rows));
  }
  return { columns, rows };
}

/** GeoParquet's main shape, whose column may have any name. */
function primaryColumn({ key_value_metadata: entries }: FileMetaData): unknown {
  const geo: unknown = JSON.parse(entries?.find(({ key }) => key === "geo")?.value ?? "{}");
  return isObject(geo) ? geo.primary_column : undefined;
}

/** A Parquet file's rows. It is read by ranges of bytes. */
export async function* parquetRecords(file: InputFile): AsyncGenerator<unknown[]> {
  let storeFailure: unknown;
  async function slice(start: number, end = file.size): Promise<ArrayBuffer> {
    const chunks: Uint8Array[] = [];
    try {
      if (end > start) for await (const chunk of file.open({ from: start, to: end })) chunks.push(chunk);
    } catch (error) {
      storeFailure = error;
      throw error;
    }
    return new Uint8Array(Buffer.concat(chunks)).buffer;
  }
  // A failing store is no fault of the file's.
  const parse = <T>(step: () => T | Promise<T>): Promise<T> =>
    parsing(file, "Parquet", step).catch((error) => Promise.reject(storeFailure ?? error));

  const bytes = { byteLength: file.size, slice };
  const metadata = await parse(() => parquetMetadataAsync(bytes));
  assertWithinLimits(file, metadata);
  const primary = await parse(() => primaryColumn(metadata));
  // Older files keep their geometry as bytes that nothing marks as such, and that must not be decoded as text.
  const utf8 = !metadata.schema.some(({ name, logical_type }) => /^geom(etry)?$/.test(name) && !logical_type);

  let from = 0;
  let groupEnd = 0;
  for (const group of metadata.row_groups) {
    groupEnd += Number(group.num_rows);
    const names = [...valueCounts(group).keys()];
    // The main shape is called "geometry", and another column of that name takes its name in exchange.
    const fieldOf = (name: string): string =>
      name === primary
        ? "geometry"
        : name === "geometry" && names.includes(String(primary))
          ? String(primary)
          : name;
    // Copying one record is much faster than making each, key by key.
    const empty: JsonObject = Object.fromEntries(names.map((name) => [fieldOf(name), null]));
    const rowsPerBatch = Math.min(1_000, Math.ceil(VALUES_PER_BATCH / names.length));
    while (from < groupEnd) {
      const { columns, rows } = await parse(() =>
        readSlice({ file: bytes, metadata, utf8 }, group, from, groupEnd),
      );
      const filled = [...columns].map(([name, values]) => ({ field: fieldOf(name), values }));
      for (let first = 0; first < rows; first += rowsPerBatch) {
        yield Array.from({ length: Math.min(rowsPerBatch, rows - first) }, (_, index) => {
          const record = { ...empty };
          for (const { field, values } of filled) record[field] = plainValue(values[first + index]);
          return record;
        });
      }
      from += rows;
    }
  }
}
