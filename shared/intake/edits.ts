import * as z from "zod";
import type { Edit } from "../domain/edit.ts";
import { columnsOf, EVENT_KIND_NAMES, type EventKind, RATING_RANGE } from "../domain/event.ts";
import { FACT_LIMITS } from "../domain/limits.ts";
import { placeFieldsSchema } from "../domain/place-checks.ts";
import { PLACE_FIELD_SHAPES } from "../domain/place-schema.ts";
import { HOME_LEVELS } from "../domain/profile.ts";
import { columnCheck, id, text } from "../domain/schemas.ts";
import { quote, RowFault } from "./input-file.ts";
import type { Row } from "./values/row.ts";

/** The rows of an export's table of edits: the edit's type, the id that it is about, and the rest of it as JSON. */

/** Exports of format 1 have no edits, and those of format 2 don't say when each was made. */
const EXPORT_FORMAT = 3;
/** Keeps a row far below the longest that an import reads. */
const PLACES_PER_ROW = 500;

type EditRow = [edit: string, id: string, value: object | string];

export const FORMAT_ROW: EditRow = ["format", "placewise", { version: EXPORT_FORMAT }];

/** An import reads a whole number of 16 digits or more as text, in case it is an id. Inside JSON text it stays a number. */
const LONG_INTEGER = /[:,[]-?\d{16}/;

function cellOf(value: object): object | string {
  const json = JSON.stringify(value);
  return LONG_INTEGER.test(json) ? json : value;
}

export function editRows({ type, id, ...value }: Edit): EditRow[] {
  if (!("placeIds" in value)) return [[type, id, cellOf(value)]];
  const { placeIds } = value;
  const rows: EditRow[] = [[type, id, { ...value, placeIds: placeIds.slice(0, PLACES_PER_ROW) }]];
  for (let from = PLACES_PER_ROW; from < placeIds.length; from += PLACES_PER_ROW) {
    rows.push(["more-places", id, { placeIds: placeIds.slice(from, from + PLACES_PER_ROW) }]);
  }
  return rows;
}

const time = z.int().min(-8.64e15).max(8.64e15);
const placeIds = z.array(id);
const times = z.record(id, time).optional();
const hash = z.hex().max(64).optional();
const dated = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject({ ...shape, at: time.optional() });
const nothing = dated({});
const cityList = dated({
  placeIds,
  ownerId: id.nullable(),
  size: z.int32().min(0).nullable(),
  collaborative: z.boolean(),
});

function eventEdit(kind: EventKind) {
  const columns = columnsOf(kind).map(([name, column]) => {
    const check = columnCheck(column, time);
    return [name, column.required || column.fallback !== undefined ? check : check.nullable()];
  });
  const event = z.strictObject({ placeId: id, ...Object.fromEntries(columns) });
  return dated({ kind: z.literal(kind), event, origin: hash, fromFilesOf: hash });
}

const [firstKind, ...otherKinds] = EVENT_KIND_NAMES.map(eventEdit);
const anyEvent = z.discriminatedUnion("kind", [firstKind, ...otherKinds]);

const VALUES: Record<Edit["type"] | "format" | "more-places", z.ZodType> = {
  format: z.object({ version: z.int().max(EXPORT_FORMAT, "is that of a newer release: upgrade Placewise") }),
  "more-places": z.strictObject({ placeIds }),
  "erased-user": nothing,
  "deleted-list": nothing,
  "deleted-place": nothing,
  place: dated({
    fields: placeFieldsSchema,
    imported: z.strictObject(PLACE_FIELD_SHAPES).partial(),
    times,
    created: z.literal(true).optional(),
  }),
  list: cityList,
  "imported-list": cityList,
  event: anyEvent,
  "dormant-event": anyEvent,
  deletion: dated({
    kind: z.enum(EVENT_KIND_NAMES),
    placeId: id,
    until: z.number(),
    later: z.array(time),
  }),
  home: dated({
    times,
    home: z.partialRecord(z.enum(HOME_LEVELS), text(FACT_LIMITS.homeLength).nullable()),
  }),
  interests: dated({
    interests: z.array(z.tuple([id, z.number().min(RATING_RANGE.min).max(RATING_RANGE.max)])),
  }),
  friendship: dated({ friendId: id, holds: z.boolean() }),
  "own-list": dated({ listId: id, name: text(FACT_LIMITS.nameLength).nullable(), placeIds }),
  "deleted-own-list": dated({ listId: id }),
  "reset-own-list": dated({ listId: id }),
};

const CHECKS = new Map(Object.entries(VALUES));

function parsed(cell: unknown): unknown {
  try {
    return typeof cell === "string" ? JSON.parse(cell) : cell;
  } catch {
    throw new RowFault(`value ${quote(cell)} is not JSON`);
  }
}

/** A row's edit, or null for a row that holds none. A long list's further rows add to the edit before them. */
export function readEdit(row: Row<"edit" | "id" | "value">, previous: Edit | undefined): Edit | null {
  const type = row.id("edit");
  const check = CHECKS.get(type);
  if (!check) throw new RowFault(`edit ${quote(type)} is none that this release exports`);
  const value = parsed(row.cell("value") || {});
  const issue = check.safeParse(value).error?.issues[0];
  if (issue) throw new RowFault(`${["value", ...issue.path].join(".")}: ${issue.message}`);
  // The value is kept as it was written, since a check may tidy what it passes.
  const edit = Object.assign({}, value, { type, id: row.id("id") }) as Edit;
  if (type === "format") return null;
  if (type !== "more-places") return edit;
  if (!(previous && "placeIds" in previous && previous.id === edit.id && "placeIds" in edit)) {
    throw new RowFault("more-places must follow the row of its list");
  }
  previous.placeIds.push(...edit.placeIds);
  return null;
}
