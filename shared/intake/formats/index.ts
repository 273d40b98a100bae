import { FILE_LIMITS, formatCount, type InputFile, IntakeError } from "../input-file.ts";
import type { Schema, SourceRow } from "../layout.ts";
import type { ReadOptions } from "../options.ts";
import { gunzipped, tooLarge } from "./archives.ts";
import { delimitedRows } from "./csv.ts";
import { type JsonValue, jsonDocumentValues, jsonLineValues } from "./json.ts";
import { mendedRows, sectionOf } from "./mended.ts";
import { withOutlines } from "./osm/overpass.ts";
import { recordRows } from "./records.ts";
import { blankLineCounter, lineBatches, peek, textPieces } from "./text.ts";

const EXTENSIONS = {
  csv: /\.(csv|tsv|tab|txt|item|inter|user)$/i,
  json: /\.(json|jsonl|ndjson|geojson|geojsonl|geojsons|geojsonseq)$/i,
  xlsx: /\.xls[xm]$/i,
  parquet: /\.(geo)?parquet$/i,
  kml: /\.kml$/i,
  kmz: /\.kmz$/i,
  gpx: /\.gpx$/i,
  osm: /\.osm(\.xml)?$/i,
  pbf: /\.pbf$/i,
};
export type Format = keyof typeof EXTENSIONS;

const UNREADABLE: [RegExp, string][] = [
  [/\.(zip|bz2|xz|zst|7z|tar|tgz|parquet\.gz|tar\.gz)$/i, "unpack it"],
  [/\.(xls|xlsb|ods|numbers|pdf|sqlite|db)$/i, "save it as CSV or xlsx"],
  [/\.(shp|gpkg|fgb)$/i, "save it as GeoJSON, in WGS 84"],
  [/\.(o5m|osc)$/i, "save it as .osm.pbf"],
];

const withoutGz = (name: string): string => name.replace(/\.gz$/i, "");

/** Null where the name doesn't say, and the file is taken to be CSV if it is read at all. */
export const formatOf = (name: string): Format | null =>
  (Object.keys(EXTENSIONS) as Format[]).find((format) => EXTENSIONS[format].test(withoutGz(name))) ?? null;

/** Why files of this name's format can't be read, if so. */
export function whyUnreadable(name: string): string | null {
  const advice = UNREADABLE.find(([pattern]) => pattern.test(name))?.[1];
  return advice ? `its format can't be read; ${advice}` : null;
}

/** Whether a person may have typed the cells, or a spreadsheet saved them. */
export const isSheet = (name: string): boolean => [null, "csv", "xlsx"].includes(formatOf(name));

/** Whether the format holds nothing but places. */
export const isMap = (name: string): boolean => /^(km[lz]|gpx|osm|pbf)$/.test(formatOf(name) ?? "");

/** Whether it is OpenStreetMap's own data, streets and all. */
export const isExtract = (name: string): boolean => /^(osm|pbf)$/.test(formatOf(name) ?? "");

const unpacked = (file: InputFile): InputFile =>
  file.name === withoutGz(file.name) ? file : gunzipped(file);

const isJsonLines = (name: string, start: string): boolean =>
  /\.(jsonl|ndjson|geojson(l|s|seq))$/i.test(withoutGz(name)) && !/^\s*(\[\s*[{\]]|\{[ \t]*\n)/.test(start);

type Note = (text: string) => void;

async function* textRows(file: InputFile, schema: Schema, options: ReadOptions, note: Note) {
  const fail = (cause: string) => new IntakeError(file.name, cause);
  const format = formatOf(file.name);
  const pieces =
    format === "xlsx"
      ? (await import("./workbook.ts")).sheetText(file, schema, options, note)
      : textPieces(file, options.encoding);
  try {
    const { head, whole } = await peek(pieces, (seen) => seen.join("").length >= 1024);
    const start = head.join("");
    const section = sectionOf(start);
    if (start.length < 1024 && start.trim() === "") {
      // JSON Lines have no header, so an empty file is a table with no rows.
      if (!isJsonLines(file.name, start)) throw fail("the file is empty");
    } else if (start.slice(0, 4).includes("\0")) {
      throw fail("is not text in this encoding; name its encoding with --encoding (such as utf-16le)");
    } else if (/^\s*<(\?xml|!doctype|html|osm)/i.test(start)) {
      throw fail("is XML or a web page. Name it .kml, .gpx or .osm if it is one");
    } else if (section)
      yield* mendedRows(file.name, lineBatches(file.name, whole), section.delimiter, schema);
    // curl saves Overpass's answer under a name with no extension.
    else if (format !== "json" && (format !== null || !/^\s*\{\s*"/.test(start)))
      yield* delimitedRows(file.name, whole, schema, { ...options, isRagged: format === "xlsx" }, note);
    else if (isJsonLines(file.name, start)) yield* recordRows(jsonLineValues(file.name, whole), schema);
    else {
      const again = () => jsonDocumentValues(file.name, textPieces(file, options.encoding), schema, () => {});
      yield* recordRows(
        withOutlines(jsonDocumentValues(file.name, whole, schema, note), again, note),
        schema,
      );
    }
  } finally {
    await pieces.return(undefined);
  }
}

/** Formats without lines give each record its number in place of one. */
async function* numbered(batches: AsyncIterable<unknown[]>): AsyncGenerator<JsonValue[]> {
  let line = 0;
  for await (const values of batches) yield values.map((value) => ({ line: ++line, value }));
}

/** A file's rows in batches, whatever its format, with the cells that the file itself has. */
export async function* fileRows(
  given: InputFile,
  schema: Schema,
  options: ReadOptions,
  note: Note,
): AsyncGenerator<SourceRow[]> {
  if (given.size > FILE_LIMITS.fileBytes) throw tooLarge(given, FILE_LIMITS.fileBytes);
  const why = whyUnreadable(given.name);
  if (why) throw new IntakeError(given.name, why);
  if (options.columns && !isSheet(given.name))
    throw new IntakeError(
      given.name,
      "--columns is for files with no header; this one names its fields, so use --map",
    );

  // The larger readers are loaded only for a file that needs them.
  const file = unpacked(given);
  const format = formatOf(file.name);
  if (format === "parquet")
    yield* recordRows(numbered((await import("./parquet.ts")).parquetRecords(file)), schema);
  else if (format === "kml" || format === "kmz" || format === "gpx") {
    const { mapFeatures } = await import("./maps/index.ts");
    yield* recordRows(numbered(mapFeatures(file, format, options.encoding, note)), schema);
  } else if (format === "osm" || format === "pbf") {
    const { extractPlaces } = await import("./osm/extract.ts");
    yield* recordRows(numbered(extractPlaces(file, format, options, note)), schema);
  } else yield* textRows(file, schema, options, note);
}

/** The same rows, with the cells that the schema's mapping works out. It may drop a row, or make several of one. */
export async function* sourceRows(
  file: InputFile,
  schema: Schema,
  options: ReadOptions,
  note: Note,
): AsyncGenerator<SourceRow[]> {
  let skipped = 0;
  function complete(row: SourceRow): SourceRow | SourceRow[] {
    if (row.fault !== null || !row.layout.complete) return row;
    const rows = row.layout.complete(row.cells, note);
    if (rows.length === 0) skipped++;
    return rows.map((cells) => ({ ...row, cells }));
  }
  for await (const rows of fileRows(file, schema, options, note))
    yield rows.some(({ layout }) => layout.complete) ? rows.flatMap(complete) : rows;
  if (skipped > 0 && schema.name === "places")
    note(
      `${formatCount(skipped)} of its rows stand for no place, such as a building's corners, and were passed over`,
    );
}

/** The tables in a file of rejected rows, which may have any name; none for any other file. */
export async function mendedTables(file: InputFile, options: ReadOptions): Promise<Set<string>> {
  const tables = new Set<string>();
  const isText = (formatOf(file.name) ?? "csv") === "csv" && !whyUnreadable(file.name);
  if (file.size > FILE_LIMITS.fileBytes || !isText) return tables;
  const countLine = blankLineCounter(file.name);
  for await (const lines of lineBatches(file.name, textPieces(unpacked(file), options.encoding))) {
    for (const line of lines) {
      countLine(line !== "");
      const section = sectionOf(line);
      if (section) tables.add(section.table);
      else if (tables.size === 0) return tables;
    }
  }
  return tables;
}
