import { getHeapStatistics } from "node:v8";
import { isExtract, isSheet, sourceRows } from "./formats/index.ts";
import { type InputFile, IntakeError, quote, RowFault, someOf } from "./input-file.ts";
import { cellOf, type Layout, type Schema, type SourceRow } from "./layout.ts";
import type { ReadOptions } from "./options.ts";
import type { RejectedRow } from "./report.ts";
import { type Conventions, conventionsOf, isInDoubt, noConventions } from "./values/numbers.ts";
import { type Row, rowReader } from "./values/row.ts";

interface RowHandlers<Column extends string> {
  /** Sees each batch before its rows are accepted, to fetch what they need. */
  prepare?(rows: readonly SourceRow[]): Promise<void>;
  accept(row: Row<Column>): void;
  reject(problem: RejectedRow, row: SourceRow): void;
  /** Told how many bytes were just read. */
  onBytes?(count: number): void;
}

const NOTES_PER_FILE = 30;
const NAME_LENGTH = 60;

/** Up to this many unread columns get a note each. */
const NAMED_COLUMNS = 2;
/** V8 collects garbage well before this share of its heap is used, so what is there by then is mostly alive. */
const FULL_HEAP = 0.85;
/** Part of the heap's limit, but no room for what is kept. */
const YOUNG_GENERATION_BYTES = 48 * 1024 ** 2;

function counting(file: InputFile, onBytes: (count: number) => void): InputFile {
  // The counts add up to the file's size, though an extract is read three times and other files may be read again.
  const passes = isExtract(file.name) ? 3 : 1;
  let left = file.size;
  async function* open(range?: { from: number; to: number }): AsyncGenerator<Uint8Array> {
    for await (const chunk of file.open(range)) {
      yield chunk;
      const count = Math.min(Math.ceil(chunk.length / passes), left);
      onBytes(count);
      left -= count;
    }
  }
  return { name: file.name, size: file.size, open };
}

/** An import is held in memory until all of it is checked. Running out would end the process, and a server with it. */
function assertMemoryLeft(file: InputFile): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used > FULL_HEAP * (limit - YOUNG_GENERATION_BYTES))
    throw new IntakeError(
      file.name,
      "the import is too large for this machine's memory; split it, and import the parts in turns",
    );
}

/** By heading, a note on each column that nothing was taken from. */
export type UnreadColumns = Map<string, string>;

function addUnread(unread: UnreadColumns, { unknown, outranked }: Layout, table: string): void {
  for (const heading of unknown)
    if (!unread.has(heading))
      unread.set(heading, `column ${quote(heading)} is not a column of ${table}, and was not read`);
  for (const { heading, by } of outranked)
    unread.set(heading, `column ${quote(heading)} was not read: ${quote(by)} takes its place`);
}

export function unreadNotes(file: InputFile, unread: UnreadColumns, isPlaces = false): string[] {
  const notes =
    unread.size > NAMED_COLUMNS
      ? [`columns ${someOf([...unread.keys()], 8)} were not read`]
      : [...unread.values()];
  if (isPlaces && notes.length > 0)
    notes.push(`${notes.pop()}; --attributes a,b keeps columns as public details`);
  return notes.map((text) => `${file.name}: ${text}`);
}

/** Streams a file of any supported format and schema. Throws IntakeError if it can't be read at all. */
export async function readRows<Column extends string>(
  file: InputFile,
  schema: Schema<Column>,
  options: ReadOptions,
  { prepare, accept, reject, onBytes = () => {} }: RowHandlers<Column>,
): Promise<{ read: number; notes: string[]; unread: UnreadColumns }> {
  const notes = new Set<string>();
  const note = (text: string): void => {
    notes.add(notes.size < NOTES_PER_FILE || notes.has(text) ? text : "further notes were left out");
  };
  let current: SourceRow;
  let conventions: Conventions | undefined;
  const row = rowReader<Column>({
    current: () => current,
    conventions: () => conventions ?? noConventions(),
    note,
    dateOrder: options.dateOrder,
    isDelimited: isSheet(file.name),
  });

  const refuse = ({ cause, kind }: RowFault): void => {
    const { line, item } = current;
    const name = cellOf(current, "name");
    const named = typeof name === "string" && name.trim() && { name: name.trim().slice(0, NAME_LENGTH) };
    reject(
      { file: file.name, line, ...named, cause: item ? `item ${item}: ${cause}` : cause, kind },
      current,
    );
  };

  const unread: UnreadColumns = new Map();
  let layout: Layout | undefined;
  let read = 0;
  for await (const rows of sourceRows(counting(file, onBytes), schema, options, note)) {
    if (!conventions && rows.some(isInDoubt))
      conventions = await conventionsOf(sourceRows(file, schema, options, () => {}));
    assertMemoryLeft(file);
    await prepare?.(rows);
    for (current of rows) {
      if (current.layout !== layout) addUnread(unread, current.layout, schema.name);
      layout = current.layout;
      try {
        if (current.fault === null) accept(row);
        else refuse(new RowFault(current.fault, "malformed"));
      } catch (thrown) {
        if (!(thrown instanceof RowFault)) throw thrown;
        refuse(thrown);
      }
    }
    read += rows.length;
  }
  if (read === 0) note("has no rows");
  for (const heading of schema.wasRead ?? []) unread.delete(heading);
  return { read, unread, notes: [...notes].map((text) => `${file.name}: ${text}`) };
}
