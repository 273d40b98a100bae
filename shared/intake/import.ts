import { byEventKind, type EventKind } from "../domain/event.ts";
import { type Changes, TABLES, type Table } from "./changes.ts";
import { CARRIED_PLACES, SCHEMAS } from "./columns.ts";
import {
  assertAtMost,
  FILE_LIMITS,
  formatCount,
  type InputFile,
  IntakeError,
  quote,
  someOf,
} from "./input-file.ts";
import type { Schema } from "./layout.ts";
import { dropFlagNames, odditiesOf } from "./oddities.ts";
import { type Bbox, isInside, type ReadOptions } from "./options.ts";
import { type PlannedFile, planFiles } from "./plan.ts";
import { readRows, type UnreadColumns, unreadNotes } from "./read-rows.ts";
import { createRejectedRows } from "./rejected-rows.ts";
import {
  countsByTable,
  type FileReport,
  type ImportReport,
  REPORTED_PROBLEMS,
  type RejectedRow,
} from "./report.ts";
import { isDetail } from "./sources/details.ts";
import { numberClashTest } from "./sources/inferred.ts";
import { mappedSchema, targetOf } from "./sources/mapping.ts";
import {
  changesOf,
  createDraft,
  type ImportDraft,
  type KnownPlaces,
  type RowOutcome,
} from "./tables/draft.ts";
import { addListRow, listSchemaOf } from "./tables/lists.ts";
import type { Pair } from "./tables/pair-log.ts";
import { addPlace } from "./tables/places.ts";
import { addEdit, addEvent, addFriendship, addUser } from "./tables/users.ts";
import type { Row } from "./values/row.ts";

export { type InputFile, IntakeError } from "./input-file.ts";
export type { ImportReport } from "./report.ts";

export interface CheckOptions extends ReadOptions {
  /** The places that the city already has. Called at most once, and only if a row names one that the files lack. */
  knownPlaces?: KnownPlaces;
  onProgress?(readBytes: number, totalBytes: number): void;
}

export interface CheckedImport {
  /** The valid rows. */
  changes: Changes;
  report: ImportReport;
  /** Every rejected row as CSV, in pieces. It is safe to open in a spreadsheet, and can be mended and imported. */
  rejectedCsv(): Iterable<string>;
}

type AddRow = (draft: ImportDraft, row: Row<string>, file: number) => RowOutcome;

const ADD_ROW: Record<Table, AddRow> = {
  places: addPlace,
  lists: addListRow,
  ...byEventKind<Record<EventKind, AddRow>>((kind) => (draft, row, file) => addEvent(kind, draft, row, file)),
  friends: addFriendship,
  users: addUser,
  edits: addEdit,
};

/** One file as it is being read. */
interface Reading extends PlannedFile {
  read: number;
  duplicates: number;
  rejected: number;
  unknownPlaces: number;
  /** The lines of duplicates that changed a value. */
  differingLines: number[];
  unread: UnreadColumns;
}

function noteRepeat(reading: Reading, line: number, differs: boolean): void {
  reading.duplicates++;
  if (differs) reading.differingLines.push(line);
}

/** A place with no position is not known to be outside. */
function isOutside(bbox: Bbox, row: Row<string>): boolean {
  const lat = row.number("lat", { min: -90, max: 90 });
  const lon = row.number("lon", { min: -180, max: 180 });
  return lat !== null && lon !== null && !(lat === 0 && lon === 0) && !isInside(bbox, lat, lon);
}

function settle(draft: ImportDraft, readings: readonly Reading[]): void {
  const userCount = draft.userIds.names.length;
  const onRepeat = (pair: Pair, differs: boolean): void =>
    noteRepeat(readings[pair.file], pair.line, differs);
  for (const log of Object.values(draft.events)) log.settle(userCount, onRepeat);
  // A friendship is logged from both ends, but was one row.
  draft.friends.settle(userCount, (pair) => pair.user < pair.other && onRepeat(pair, false));
}

function assertWithinLimits(
  { placeIds, userIds, lists }: ImportDraft,
  rows: number,
  { name }: InputFile,
): void {
  const { rowsPerImport, idsPerTable } = FILE_LIMITS;
  assertAtMost(name, rows, rowsPerImport, "one import may have at most N rows; import the files in turns");
  const ids = Math.max(placeIds.names.length, userIds.names.length, lists.size);
  assertAtMost(name, ids, idsPerTable, "one import may name at most N each of places, lists and users");
}

function fileReport({ file, table, read, duplicates, rejected, unknownPlaces }: Reading): FileReport {
  const onlyUnknownPlaces = rejected > 0 && rejected === unknownPlaces;
  return {
    name: file.name,
    table,
    read,
    accepted: read - duplicates - rejected,
    duplicates,
    rejected,
    onlyUnknownPlaces,
  };
}

function differenceNotes({ file, differingLines }: Reading): string[] {
  if (differingLines.length === 0) return [];
  const sorted = [...Uint32Array.from(differingLines).sort()];
  const lines = `${sorted.length === 1 ? "line" : "lines"} ${someOf(sorted)}`;
  return [`${file.name}: ${lines} gave other values for an earlier row; the later row was kept`];
}

/** Joins a note that several files share into one, which names them all. */
function joinedNotes(notes: readonly string[], files: readonly InputFile[]): string[] {
  const byText = new Map<string, string[]>();
  for (const note of new Set(notes)) {
    const name = files.find((file) => note.startsWith(`${file.name}: `))?.name;
    const text = name === undefined ? note : note.slice(name.length);
    byText.set(text, [...(byText.get(text) ?? []), name ?? ""]);
  }
  return [...byText].map(([text, names]) => names.join(", ") + text);
}

async function schemaOf({ file, table, options, isCarried }: PlannedFile): Promise<Schema> {
  if (isCarried) return CARRIED_PLACES;
  return table === "lists" ? listSchemaOf(file, options) : SCHEMAS[table];
}

/** Notes on unread columns. A file may fill several tables, and a column is unread only if none of them used it. */
function columnNotes(readings: readonly Reading[]): string[] {
  return readings.flatMap(({ file, table, unread, isCarried }) => {
    const all = readings.filter((other) => other.file === file);
    if (all[0].table !== table) return [];
    const byNone = [...unread].filter(([heading]) => all.every((other) => other.unread.has(heading)));
    return unreadNotes(file, new Map(byNone), table === "places" && !isCarried);
  });
}

/** A mistyped option would otherwise import everything but what it asked for. */
function assertMappingUsed({ file, options, read }: Reading, found: ReadonlySet<string>): void {
  const { map = {}, attributes = [] } = options;
  const stray = Object.keys(map).find((field) => TABLES.every((table) => !targetOf(field, SCHEMAS[table])));
  if (stray !== undefined)
    throw new IntakeError(
      file.name,
      `--map can't set ${quote(stray)}; name a column, attributes.NAME or names.LANGUAGE`,
    );
  const missing = [...Object.values(map), ...attributes.filter((name) => !isDetail(name))].find(
    (path) => !found.has(path),
  );
  if (missing !== undefined && read > 0)
    throw new IntakeError(
      file.name,
      `no row has ${quote(missing)} in a table that can use it; check --map and --attributes`,
    );
}

/** Reads and checks a city's files, and stores nothing. Throws IntakeError for a file that can't be read at all. */
export async function readImport(
  files: readonly InputFile[],
  options: CheckOptions = {},
): Promise<CheckedImport> {
  const notes: string[] = [];
  const problems: RejectedRow[] = [];
  const rejectedRows = createRejectedRows();
  const draft = createDraft(options.knownPlaces);
  const readings = (await planFiles(files, options, notes)).map(
    (planned): Reading => ({
      ...planned,
      read: 0,
      duplicates: 0,
      rejected: 0,
      unknownPlaces: 0,
      differingLines: [],
      unread: new Map(),
    }),
  );
  const totalBytes = readings.reduce((sum, { file }) => sum + file.size, 0);
  let readBytes = 0;
  let rows = 0;
  const found = new Set<string>();
  const isTaken = numberClashTest();

  for (const [number, reading] of readings.entries()) {
    const schema = mappedSchema(await schemaOf(reading), {
      ...reading,
      onFound: (path) => found.add(path),
      isTaken: reading.isGuess && !reading.options.map?.place_id ? isTaken : undefined,
    });
    const addRow = ADD_ROW[reading.table];
    const bbox = reading.table === "places" ? reading.options.bbox : undefined;
    let passed = 0;
    let outside = 0;
    const result = await readRows(reading.file, schema, reading.options, {
      prepare: reading.table === "places" && !reading.isCarried ? undefined : draft.lookUpPlaces,
      accept(row) {
        if (reading.isCarried && draft.hasPlace(row.id("place_id"))) return void passed++;
        if (bbox && isOutside(bbox, row)) return void outside++;
        const outcome = addRow(draft, row, number);
        if (outcome !== "new") noteRepeat(reading, row.line(), outcome === "differs");
        assertWithinLimits(draft, ++rows, reading.file);
      },
      reject(problem, row) {
        reading.rejected++;
        if (problem.kind === "unknown-place") reading.unknownPlaces++;
        if (problems.length < REPORTED_PROBLEMS) problems.push(problem);
        rejectedRows.add(reading.table, problem, row);
        assertWithinLimits(draft, ++rows, reading.file);
      },
      onBytes(count) {
        readBytes += count;
        options.onProgress?.(readBytes, totalBytes);
      },
    });
    reading.read = result.read - passed - outside;
    if (outside > 0) notes.push(`${reading.file.name}: --bbox left out ${formatCount(outside)} of its rows`);
    reading.unread = result.unread;
    notes.push(...result.notes);
    if (reading.isCarried && reading.read > 0)
      notes.push(`${reading.file.name}: the places that the city lacked were taken from it`);
  }
  const cut = readings.find(
    ({ table, options, isCarried }) => table === "places" && options.bbox && !isCarried,
  );
  if (cut && rows === 0)
    throw new IntakeError(
      cut.file.name,
      `no place lies inside --bbox ${cut.options.bbox}; its order is west, south, east, north`,
    );
  for (const reading of readings) assertMappingUsed(reading, found);
  settle(draft, readings);
  dropFlagNames(draft);
  notes.push(...columnNotes(readings), ...readings.flatMap(differenceNotes), ...odditiesOf(draft));

  const fileReports = readings.map(fileReport);
  return {
    changes: changesOf(draft, new Set(readings.map(({ table }) => table))),
    report: {
      tables: countsByTable(fileReports),
      files: fileReports,
      problems,
      notes: joinedNotes(notes, files),
    },
    rejectedCsv: () => rejectedRows.csv(draft),
  };
}
