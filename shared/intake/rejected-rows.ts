import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Table } from "./changes.ts";
import { SCHEMAS } from "./columns.ts";
import { sectionHeadings } from "./formats/mended.ts";
import { cellOf, type Schema, type SourceRow } from "./layout.ts";
import type { RejectedRow } from "./report.ts";
import { BYTE_ORDER_MARK, type SheetCell, spreadsheetCsv } from "./spreadsheet.ts";
import type { ImportDraft } from "./tables/draft.ts";
import { visitsOf } from "./tables/draft.ts";
import { detached } from "./tables/pair-log.ts";

const BATCH_LENGTH = 256 * 1024;

function sheetCell(cell: unknown): SheetCell {
  if (cell === undefined || cell === null) return null;
  const text = typeof cell === "string" ? cell : JSON.stringify(cell);
  // A longitude is no formula, and needs no apostrophe.
  return text[0] === "-" && String(Number(text)) === text ? Number(text) : text;
}

/** A row's values. One that couldn't be split stands whole after the columns, where it is rejected until it is mended. */
function valuesOf(row: SourceRow, table: Table, columns: readonly string[]): SheetCell[][] {
  if (row.fault !== null) return [[...columns.map(() => null), row.raw]];
  const place = cellOf(row, "place_id");
  const places: unknown[] = table === "lists" && Array.isArray(place) && place.length > 0 ? place : [place];
  return places.map((placeId) =>
    columns.map((column) => sheetCell(column === "place_id" ? placeId : cellOf(row, column))),
  );
}

/** A list in a file replaces the stored list, so its mended rows need the accepted ones beside them. */
function* restOfLists(draft: ImportDraft, listIds: ReadonlySet<string>): Generator<string> {
  for (const id of listIds) {
    const list = draft.lists.get(id);
    if (!list) continue;
    const values = { user_id: list.ownerId, size: list.size, collaborative: list.collaborative };
    const given = Object.entries(values).filter(([, value]) => value !== undefined);
    const why = [null, null, "accepted; keep it, since a list is replaced whole"];
    yield spreadsheetCsv([
      [...sectionHeadings("lists"), "list_id", "place_id", ...given.map(([column]) => column)],
      ...Array.from(list.places, (place) => [
        ...why,
        id,
        draft.placeIds.names[place],
        ...given.map(([, value]) => value ?? null),
      ]),
    ]);
  }
}

/** Likewise, visits without a time replace the stored count. */
function* restOfCounts(
  draft: ImportDraft,
  placesByUser: ReadonlyMap<string, Set<string>>,
): Generator<string> {
  let header = spreadsheetCsv([[...sectionHeadings("visits"), "user_id", "place_id", "count"]]);
  for (const [userId, placeIds] of placesByUser) {
    const user = draft.userIds.find(userId);
    if (user === undefined) continue;
    for (const [placeId, { untimed }] of visitsOf(draft, user)) {
      if (!untimed || !placeIds.has(placeId)) continue;
      const why = "accepted; keep it, since a count is replaced whole";
      yield header + spreadsheetCsv([[null, null, why, userId, placeId, untimed]]);
      header = "";
    }
  }
}

/** Every rejected row, kept compressed: a worldwide check-in file cut down to one city rejects millions. */
export function createRejectedRows() {
  const packed: Uint8Array[] = [];
  const listIds = new Set<string>();
  const placesByUser = new Map<string, Set<string>>();
  let batch: SheetCell[][] = [];
  let length = 0;
  let section: { layout?: SourceRow["layout"]; header?: string; columns: string[] } = { columns: [] };

  function enterSection(table: Table, row: SourceRow): void {
    const { layout } = row;
    if (layout === section.layout && !layout.complete) return;
    const specs: Schema["columns"] = SCHEMAS[table].columns;
    // An empty cell would clear what an absent column keeps.
    const has = (name: string) =>
      layout.own.has(name) || (row.fault === null && cellOf(row, name) !== undefined);
    const columns = Object.keys(specs).filter((name) => specs[name].required || has(name));
    const headings = [...sectionHeadings(table), ...columns];
    if (headings.join() !== section.header) batch.push(headings);
    section = { layout, header: headings.join(), columns };
  }

  function noteWhatItReplaces(table: Table, { kind }: RejectedRow, row: SourceRow): void {
    const id = (column: string): string => detached(String(cellOf(row, column)));
    if (table === "lists") listIds.add(id("list_id"));
    // An unknown place has no accepted count, and a row with a time and no count leaves it alone.
    const mayCount = row.layout.positions.has("count") || !cellOf(row, "time") || kind === "malformed";
    if (table !== "visits" || kind === "unknown-place" || !mayCount) return;
    const userId = id("user_id");
    placesByUser.set(userId, (placesByUser.get(userId) ?? new Set<string>()).add(id("place_id")));
  }

  return {
    add(table: Table, problem: RejectedRow, row: SourceRow): void {
      enterSection(table, row);
      noteWhatItReplaces(table, problem, row);
      for (const values of valuesOf(row, table, section.columns)) {
        batch.push([problem.file, problem.line, problem.cause, ...values]);
        length += problem.cause.length + values.join().length;
      }
      if (length < BATCH_LENGTH) return;
      packed.push(new Uint8Array(deflateRawSync(spreadsheetCsv(batch), { level: 1 })));
      batch = [];
      length = 0;
    },
    *csv(draft: ImportDraft): Generator<string> {
      yield BYTE_ORDER_MARK;
      for (const bytes of packed) yield inflateRawSync(bytes).toString();
      yield spreadsheetCsv(batch);
      yield* restOfLists(draft, listIds);
      yield* restOfCounts(draft, placesByUser);
    },
  };
}
