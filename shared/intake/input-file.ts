export interface InputFile {
  /** Says which table the file holds and in which format; may start with folders. */
  name: string;
  /** In bytes. */
  size: number;
  /** The whole file, or a range of its bytes, without `to`. A second reading may begin while the first is under way. */
  open(range?: { from: number; to: number }): AsyncIterable<Uint8Array>;
  /** Found in a folder rather than named by the user: if it is no table, that is a note and not an error. */
  optional?: boolean;
}

/** A file that can't be read at all. The message starts with its name. */
export class IntakeError extends Error {
  override name = "IntakeError";
  readonly file: string;

  constructor(file: string, cause: string, line?: number) {
    super(line === undefined ? `${file}: ${cause}` : `${file}, line ${line}: ${cause}`);
    this.file = file;
  }
}

export const FILE_LIMITS = {
  fileBytes: 2 * 1024 ** 3,
  /** A workbook is unpacked into memory. */
  workbookBytes: 200 * 1024 ** 2,
  workbookCells: 20_000_000,
  /** For KML and GPX. */
  xmlBytes: 50 * 1024 ** 2,
  parquetValues: 1_000_000_000,
  rowsPerImport: 30_000_000,
  /** Well below the 16.7 million entries at which a Map fails. */
  idsPerTable: 5_000_000,
  rowLength: 1_000_000,
  /** A national park has many corners. */
  shapeLength: 50_000_000,
  shapeCorners: 2_000_000,
  /** OSMnx writes a column for every tag in a city. */
  columns: 5_000,
  linesAboveHeader: 50,
  /** Beyond one for each row. A spreadsheet may save a million empty rows. */
  blankLines: 2_000_000,
  jsonDepth: 32,
  xmlDepth: 500,
  xmlTextLength: 20_000_000,
  /** In KML, GPX or an OpenStreetMap extract. */
  mapPlaces: 1_000_000,
  extractCorners: 10_000_000,
} as const;

/** A file's name without its folders and its extension. */
export const fileStemOf = (name: string): string =>
  (name.split(/[/\\]/).at(-1) ?? "").replace(/(\.osm)?\.\w+(\.gz)?$/i, "");

export const formatCount = (count: number): string => count.toLocaleString("en-GB");

/** `limit` is written as in "a shape may have at most N corners", and `most` takes the place of N. */
export function assertAtMost(file: string, count: number, most: number, limit: string, line?: number): void {
  if (count > most) throw new IntakeError(file, limit.replace(/\bN\b/, formatCount(most)), line);
}

export const ROW_LIMIT = "a row may have at most N characters";
export const SHAPE_LIMIT = "a shape may have at most N corners";

export const damaged = (file: string, format: string, cause: string): IntakeError =>
  new IntakeError(file, `is not valid ${format}, or was cut short (${cause.slice(0, 80)})`);

/** A user's value inside a message: short, and with no character that a terminal would act on. */
export function quote(value: unknown): string {
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const short = text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
  return JSON.stringify(short).replace(/[\u007f-\u009f]/g, "\ufffd");
}

/** The first few values, for a message. */
export function someOf(values: readonly (string | number)[], most = 5): string {
  const more = values.length > most ? ` and ${formatCount(values.length - most)} more` : "";
  const shown = values.slice(0, most).map((value) => (typeof value === "string" ? quote(value) : value));
  return shown.join(", ") + more;
}

export type ProblemKind = "malformed" | "invalid" | "ambiguous" | "conflict" | "unknown-place";

/** Thrown to reject one row. It is no Error, since a stack trace for each of a million bad rows takes seconds. */
export class RowFault {
  readonly cause: string;
  readonly kind: ProblemKind;

  constructor(cause: string, kind: ProblemKind = "invalid") {
    this.cause = cause;
    this.kind = kind;
  }
}
