import { FACT_LIMITS } from "../../domain/limits.ts";
import { type ColumnOf, SCHEMAS } from "../columns.ts";
import { sourceRows } from "../formats/index.ts";
import { formatCount, type InputFile, IntakeError, quote, RowFault } from "../input-file.ts";
import { cellOf, type Schema } from "../layout.ts";
import type { ReadOptions } from "../options.ts";
import { mappedSchema } from "../sources/mapping.ts";
import { checkedId, type Row } from "../values/row.ts";
import type { ImportDraft, ListDraft, RowOutcome } from "./draft.ts";
import { detached } from "./pair-log.ts";

const SIZE_RANGE = { min: 0, max: 2 ** 31 - 1, whole: true };

/** A list's own values may stand on one of its rows or on all, but they must agree: two owners mean two lists. */
function agreed<T>(listId: string, column: string, earlier: T | null | undefined, value: T | null): T | null {
  if (earlier === undefined || earlier === null) return value;
  if (value === null || value === earlier) return earlier;
  throw new RowFault(
    `${column} ${quote(value)} differs from an earlier row of list ${quote(listId)}; give each list its own list_id`,
    "conflict",
  );
}

export function addListRow(draft: ImportDraft, row: Row<ColumnOf<"lists">>): RowOutcome {
  const id = row.id("list_id");
  const earlier = draft.lists.get(id);
  const ownerId = agreed(id, "user_id", earlier?.ownerId, row.optionalId("user_id"));
  const size = agreed(id, "size", earlier?.size, row.number("size", SIZE_RANGE));
  const collaborative = agreed(id, "collaborative", earlier?.collaborative, row.flag("collaborative"));
  const cell = row.cell("place_id");
  const placeIds = Array.isArray(cell)
    ? cell.map((item) => checkedId("place_id", item))
    : [row.id("place_id")];
  const added = placeIds.map(draft.knownPlace).filter((place) => !earlier?.places.has(place));
  if ((earlier?.places.size ?? 0) + added.length > FACT_LIMITS.placesPerList) {
    throw new RowFault(`a list may have at most ${formatCount(FACT_LIMITS.placesPerList)} places`);
  }

  const list: ListDraft = earlier ?? { id: detached(id), places: new Set() };
  if (!earlier) draft.lists.set(list.id, list);
  for (const place of added) list.places.add(place);
  if (row.has("user_id"))
    list.ownerId = ownerId === null ? null : draft.userIds.names[draft.userIds.add(ownerId)];
  if (row.has("size")) list.size = size;
  if (row.has("collaborative")) list.collaborative = collaborative;
  return earlier && added.length === 0 ? "repeats" : "new";
}

/**
 * A column called just "id" may number the rows, as in a database's join table. It names the lists only if
 * some id has several places, and no id has two list names. Otherwise the list's name does.
 */
export async function listSchemaOf(file: InputFile, options: ReadOptions): Promise<Schema> {
  const { lists } = SCHEMAS;
  const ids = lists.columns.list_id.synonyms.filter((name) => name !== "id");
  const names = ["list_name", "list_title"];
  const apart: Schema = {
    ...lists,
    columns: {
      ...lists.columns,
      list_id: { synonyms: ids.filter((name) => !names.includes(name)) },
      id: {},
      list_name: { synonyms: names.slice(1) },
    },
  };
  const firstRows = new Map<string, { place: unknown; name: unknown }>();
  let hasNames = false;
  let hasOwners = true;
  let isGrouped = false;
  let isMixed = false;
  for await (const rows of sourceRows(file, mappedSchema(apart, { file, options }), options, () => {})) {
    for (const row of rows.filter(({ fault }) => fault === null)) {
      const [id, place, name] = ["id", "place_id", "list_name"].map((column) => cellOf(row, column));
      if (id === undefined || row.layout.positions.has("list_id") || Array.isArray(place)) return lists;
      const first = firstRows.get(String(id)) ?? { place, name };
      firstRows.set(String(id), first);
      hasNames ||= name !== undefined;
      hasOwners &&= (cellOf(row, "user_id") ?? "") !== "";
      isGrouped ||= first.place !== place;
      isMixed ||= Boolean(name && first.name && name !== first.name);
    }
  }
  if (isGrouped && !isMixed) return lists;
  if (hasNames) {
    return {
      ...lists,
      columns: { ...lists.columns, list_id: { required: true, synonyms: ids } },
      // Many users have a list called "Favourites", so the id starts with the owner's.
      rewrites: hasOwners ? { list_id: (row) => row.list_id && `${row.user_id}/${row.list_id}` } : undefined,
    };
  }
  if (![...firstRows.keys()].some((id) => /^\d+$|^[\da-f-]{24,}$/i.test(id))) return lists;
  throw new IntakeError(
    file.name,
    '"id" differs on every row, so it numbers the rows and not the lists; say which column names the list with --map list_id=HEADING',
  );
}
