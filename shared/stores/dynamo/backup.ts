import { type Edit, type EditOf, fieldTimes, UNDATED_IN_TABLE } from "../../domain/edit.ts";
import { emptyPlace } from "../../domain/place.ts";
import type { Item } from "./client.ts";
import type { Barred } from "./erasure.ts";
import { digestOf, EDIT, IMPORTED, writtenAt } from "./layout.ts";
import type { ListRecord } from "./lists.ts";
import type { PlaceEditRecord } from "./places.ts";
import { parseRecord } from "./records.ts";

/** The edits that a backup carries beside its tables. restore.ts stores them again. */

export function barredEdits({ erasures, users, lists }: Barred): Edit[] {
  const erased = new Set([
    ...users,
    ...erasures.filter(({ done }) => done).map(({ userId }) => digestOf(userId)),
  ]);
  return [
    ...[...erased].map((id): Edit => ({ type: "erased-user", id })),
    ...[...lists].map(([id, at]): Edit => ({ type: "deleted-list", id, at })),
  ];
}

export function placeEdits(id: string, items: readonly Item[]): EditOf<"place" | "deleted-place">[] {
  const edit = parseRecord<PlaceEditRecord>(items, EDIT);
  if (!edit) return [];
  const { fields, created, at = UNDATED_IN_TABLE } = edit;
  if (edit.deleted) return [{ type: "deleted-place", id, at }];
  const before = Object.entries({ ...emptyPlace(id), ...parseRecord<object>(items, IMPORTED) });
  const imported = Object.fromEntries(before.filter(([field]) => field in fields));
  const times = fieldTimes(fields, (field) => edit.times?.[field] ?? UNDATED_IN_TABLE);
  return [{ type: "place", id, fields, times, imported, ...(created && { created, at }) }];
}

export function listEdits(id: string, items: readonly Item[]): Edit[] {
  const head = items.find(({ sk }) => sk === EDIT);
  if (!head) return [];
  const [edited, imported] = [EDIT, IMPORTED].map((sk) => parseRecord<ListRecord>(items, sk));
  if (!edited) return [{ type: "deleted-list", id: digestOf(id), at: writtenAt(head) }];
  const edit: Edit = { type: "list", id, ...edited, at: writtenAt(head) };
  return imported ? [edit, { type: "imported-list", id, ...imported }] : [edit];
}
