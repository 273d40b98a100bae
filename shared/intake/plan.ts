import { extname } from "node:path";
import { compareIds } from "../engine/dataset/strings.ts";
import { TABLES, type Table } from "./changes.ts";
import { CARRIED_PLACES, SCHEMAS } from "./columns.ts";
import { fileRows, formatOf, isMap, mendedTables, whyUnreadable } from "./formats/index.ts";
import { fileStemOf, type InputFile, IntakeError } from "./input-file.ts";
import { type Layout, layoutReader, missingColumns, namesOf, type Schema, type SourceRow } from "./layout.ts";
import { BBOX_RULE, bboxIn, DATE_ORDERS, type ReadOptions } from "./options.ts";
import { sourceOf } from "./sources/index.ts";
import { mappedSchema } from "./sources/mapping.ts";
import { fieldsReader, pathFinder } from "./sources/source.ts";

/** A file is planned once for each table that it holds. */
export interface PlannedFile {
  file: InputFile;
  table: Table;
  options: ReadOptions;
  /** The places that a file of check-ins describes, of which only new ones are taken. */
  isCarried?: boolean;
  /** Its name doesn't say that it holds places, but its content does. Its ids may then be mere row numbers. */
  isGuess?: boolean;
}

/** Files that lie beside a table and must not be added to it. Takeout's labelled places are its owner's home and work. */
const SIDE_FILE_WORDS = new Set(["test", "copy", "backup", "bak", "rejected", "labeled", "labelled"]);
/** Yelp's, Personalize's and RecBole's words. They count only if the file has the table's columns. */
const WEAK_NAMES: [RegExp, Table[]][] = [
  [/^(business(es)?|items?|place|venue|poi)$/, ["places"]],
  [/^(inter|interactions?|checkin|visit)$/, ["visits"]],
  [/^reviews?$/, ["ratings", "tips"]],
  [/^tip$/, ["tips"]],
  [/^user$/, ["users"]],
];

/** Files that may fill a second table: lists and check-ins can describe places, Yelp's users list their friends, and
 * a file whose name says nothing (null) may hold any table. */
const MAY_HOLD_MORE: (Table | null)[] = ["lists", "visits", "users", null];

function wordsOf(name: string): string[] | null {
  const stem = fileStemOf(name).toLowerCase();
  if (formatOf(name) === null || /^[.~]/.test(stem)) return null;
  const words = stem.replace(/check[ _-]in/, "checkin").split(/[^a-z]+/);
  return words.some((word) => SIDE_FILE_WORDS.has(word)) || words.at(-1) === "old" ? null : words;
}

/** The table that a file's name stands for: `visits.csv`, `Check-ins 2024.tsv`, `nyc_visits.jsonl`. */
export function tableOfFile(name: string): Table | null {
  const words = wordsOf(name) ?? [];
  // Only an export writes this table, so `place-edits.csv` holds places.
  if (words.join() === "edits") return "edits";
  // A singular counts only as the whole name: user.csv holds users, but user_visits.csv doesn't.
  if (words.length === 1) words.push(`${words[0]}s`);
  const tables = TABLES.filter(
    (table) => table !== "edits" && namesOf(SCHEMAS[table]).some((word) => words.includes(word)),
  );
  return tables.length === 1 ? tables[0] : null;
}

/** The inbox has no command line, so there a file's folders give its options: `user=ana/map=name=Titel/x.csv`. */
function optionsOf({ name }: InputFile, given: ReadOptions): ReadOptions {
  const options = { ...given };
  for (const [, key, value] of name.matchAll(/(?<=^|\/)([a-z-]+)=([^/]+)(?=\/)/g)) {
    if (key === "user" || key === "encoding") options[key] = value;
    else if (key === "attributes" || key === "columns") options[key] = value.split(",");
    else if (key === "as") options.as = TABLES.find((table) => table === value);
    else if (key === "date-order") options.dateOrder = DATE_ORDERS.find((order) => order === value);
    else if (key === "map") options.map = { ...options.map, ...Object.fromEntries([value.split(/=(.*)/s)]) };
    else if (key === "bbox") {
      options.bbox = bboxIn(value);
      if (!options.bbox) throw new IntakeError(name, `bbox ${BBOX_RULE}`);
    }
  }
  return options;
}

/** The first row, under whichever header looks most like one of any table. */
async function firstRowOf(
  file: InputFile,
  options: ReadOptions,
  table: Table,
): Promise<SourceRow | undefined> {
  const all = { ...SCHEMAS.tips.columns, ...SCHEMAS[table].columns };
  const columns = Object.fromEntries(
    Object.entries(all).map(([name, spec]) => [name, { ...spec, required: false }]),
  );
  const schema = mappedSchema({ ...SCHEMAS[table], columns }, { file, options });
  for await (const rows of fileRows(file, schema, options, () => {})) {
    const row = rows.find(({ fault }) => fault === null);
    if (row) return row;
  }
  return undefined;
}

interface Holding {
  tables: Table[];
  /** Only its content says that it holds places. */
  isGuess?: boolean;
  carriesPlaces?: boolean;
}

/** What a file holds, by its first row. `named` is the table of its name or of --as. */
function holdingByRow(file: InputFile, options: ReadOptions, named: Table | null, row: SourceRow): Holding {
  const { headings } = row.layout;
  const source = sourceOf(headings, "places");
  if (source?.holds && options.as !== "places" && named !== "visits" && named !== "users") {
    const fields = fieldsReader(headings, pathFinder(headings), { fileStem: "", user: options.user })(
      row.cells,
    );
    return { tables: options.as === "lists" ? ["places", "lists"] : source.holds(fields), isGuess: true };
  }
  const layoutAs = (schema: Schema, user?: string): Layout =>
    layoutReader(mappedSchema(schema, { file, options: { ...options, user } }))(headings);
  const fits = (table: Table) =>
    missingColumns(SCHEMAS[table], layoutAs(SCHEMAS[table], options.user)).length === 0;
  /** A column called "position" or "location" may hold anything. */
  function hasPosition({ own, positions, complete }: Layout): boolean {
    return own.has("lat") || Boolean(complete?.(row.cells, () => {})[0]?.[positions.get("lat") ?? -1]);
  }

  const place = layoutAs(SCHEMAS.places);
  const isPublished = Boolean(source?.name) && (place.positions.has("name") || hasPosition(place));
  if (!named && isPublished) return { tables: ["places"], isGuess: true };
  const carried = layoutAs(CARRIED_PLACES);
  const carriesPlaces = carried.own.has("name") || carried.own.has("categories") || hasPosition(carried);
  const lastWords = [wordsOf(file.name)?.at(-1) ?? "", extname(file.name).slice(1)];
  const weak = WEAK_NAMES.flatMap(([pattern, tables]) =>
    lastWords.some((word) => pattern.test(word)) ? tables : [],
  );
  const visit = layoutAs(SCHEMAS.visits).positions;
  const isCheckIns = carriesPlaces && ["user_id", "place_id", "time"].every((column) => visit.has(column));
  // A list of people has names and addresses too, so a name alone is no sign of places.
  const isPlaces = isGeoJson(file) || (!visit.has("user_id") && (hasPosition(place) || options.map?.name));
  const table = named ?? weak.find(fits) ?? (isCheckIns ? "visits" : isPlaces ? "places" : null);
  if (table === "users" && !options.as && sourceOf(headings, "friends"))
    return { tables: ["friends", "users"] };
  return {
    tables: table ? [table] : [],
    carriesPlaces: table === "visits" && carriesPlaces,
    isGuess: !named && table === "places",
  };
}

const isGeoJson = ({ name }: InputFile): boolean => /\.geojson(l|s|seq)?(\.gz)?$/i.test(name);

async function holdingOf(file: InputFile, options: ReadOptions): Promise<Holding> {
  const mended = file.optional ? new Set() : await mendedTables(file, options);
  if (mended.size > 0) return { tables: TABLES.filter((table) => mended.has(table)) };
  const named = options.as ?? tableOfFile(file.name);
  const byName: Holding = { tables: named ? [named] : [] };
  const format = formatOf(file.name);
  if (!named && (whyUnreadable(file.name) || (file.optional && !wordsOf(file.name)))) return byName;
  if (isMap(file.name)) return { tables: ["places"], isGuess: !named };
  if (options.columns)
    return { ...byName, carriesPlaces: named === "visits" && options.columns.some(isCarriedColumn) };
  const mayHoldMore =
    named === "places" ? format === "csv" || format === "json" : MAY_HOLD_MORE.includes(named);
  if (!mayHoldMore) return byName;
  try {
    const row = await firstRowOf(file, options, named ?? "places");
    return row ? holdingByRow(file, options, named, row) : byName;
  } catch (error) {
    // A file named for a table gets this error later, when it is read. Any other file in a folder is passed over.
    if (error instanceof IntakeError && (named || (file.optional && !isGeoJson(file)))) return byName;
    throw error;
  }
}

const isCarriedColumn = (name: string): boolean =>
  name !== "-" &&
  layoutReader(SCHEMAS.visits)([name]).unknown.length > 0 &&
  (name === "name" || layoutReader(CARRIED_PLACES)([name]).unknown.length === 0);

/** With --columns, each of a check-in file's two readings passes over the other's columns. */
function readingsOf(
  file: InputFile,
  options: ReadOptions,
  holding: Holding,
  hasPlaces: boolean,
): PlannedFile[] {
  const { tables, carriesPlaces, isGuess } = holding;
  if (!carriesPlaces) return tables.map((table) => ({ file, table, options, isGuess }));
  const only = (keep: (name: string) => boolean): ReadOptions => ({
    ...options,
    columns: options.columns?.map((name) => (keep(name) ? name.replace(/^name$/, "place_name") : "-")),
  });
  const visits: PlannedFile = { file, table: "visits", options: only((name) => !isCarriedColumn(name)) };
  const isPlaceColumn = (name: string) =>
    isCarriedColumn(name) || layoutReader(CARRIED_PLACES)([name]).positions.size > 0;
  return hasPlaces
    ? [visits]
    : [{ file, table: "places", options: only(isPlaceColumn), isCarried: true }, visits];
}

/** A note on a file that holds no table, or an error where the user must have meant it to be read. */
function passOver(file: InputFile, planned: readonly PlannedFile[]): string {
  const unreadable = whyUnreadable(file.name);
  const why =
    unreadable ??
    `its name stands for no table; name it after its table (${TABLES.join(", ")}), as in places.csv, or pass --as TABLE`;
  // Beside visits.csv, visits.ods is only its original. Alone, it holds the city's visits and must not be skipped.
  const table = unreadable && tableOfFile(file.name.replace(/\w+$/, "csv"));
  const isOnlyFile = table && planned.every((other) => other.table !== table);
  if (!file.optional || planned.length === 0 || isOnlyFile) throw new IntakeError(file.name, why);
  return `${file.name} was not read: ${why}`;
}

/** Whether a workbook or an archive lies in a folder beside a text file of the same name, which was made from it. */
function isOriginal(file: InputFile, files: readonly InputFile[]): boolean {
  const isPacked = ({ name }: InputFile) => /\.(gz|xls[xm]|parquet|kmz|pbf)$/i.test(name);
  const isTwin = (other: InputFile) =>
    !isPacked(other) && formatOf(other.name) && fileStemOf(other.name) === fileStemOf(file.name);
  return Boolean(file.optional) && isPacked(file) && files.some(isTwin);
}

/** Places come first, since other tables refer to them; then by name, so that the order of arrival doesn't matter. */
export async function planFiles(
  files: readonly InputFile[],
  given: ReadOptions,
  notes: string[],
): Promise<PlannedFile[]> {
  const found: { file: InputFile; options: ReadOptions; holding: Holding }[] = [];
  const originals = files.filter((file) => isOriginal(file, files));
  for (const { name } of originals)
    notes.push(`${name} was not read: a text file of the same name takes its place`);
  for (const file of files.filter((each) => !originals.includes(each))) {
    const options = optionsOf(file, given);
    found.push({ file, options, holding: await holdingOf(file, options) });
  }
  const withPlaces = found.filter(({ holding }) => holding.tables.includes("places"));
  // Beside a file that is named for places, a folder's other maps are its borders and routes.
  const hasNamedPlaces = withPlaces.some(({ holding }) => !holding.isGuess);
  const planned = found
    .filter(
      ({ file, holding }) => !(hasNamedPlaces && holding.isGuess && file.optional && !tableOfFile(file.name)),
    )
    .flatMap(({ file, options, holding }) => readingsOf(file, options, holding, withPlaces.length > 0));
  for (const { file } of found)
    if (planned.every((each) => each.file !== file)) notes.push(passOver(file, planned));

  const visitFiles = planned.filter(({ table }) => table === "visits").length;
  if (visitFiles > 1) notes.push(`visits came from ${visitFiles} files; their rows without a time add up`);
  const rank = ({ table }: PlannedFile): number => TABLES.indexOf(table);
  return planned.sort((a, b) => rank(a) - rank(b) || compareIds(a.file.name, b.file.name));
}
