import type { EventKind, UserEvent } from "../../domain/event.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import { HOME_LEVELS, type Home } from "../../domain/profile.ts";
import type { ColumnOf } from "../columns.ts";
import { readEdit } from "../edits.ts";
import { RowFault } from "../input-file.ts";
import type { Row } from "../values/row.ts";
import type { ImportDraft, RowOutcome } from "./draft.ts";
import { readEvent } from "./events.ts";
import { overrides } from "./places.ts";

export function addEvent<Kind extends EventKind>(
  kind: Kind,
  draft: ImportDraft,
  row: Row<string>,
  file: number,
): RowOutcome {
  const userId = row.id("user_id");
  const event = readEvent(kind, row);
  // The place is checked last, so that "unknown place" means that nothing else is wrong with the row.
  const place = draft.knownPlace(event.placeId);
  return draft.events[kind].add(event, { user: draft.userIds.add(userId), place, file, line: row.line() });
}

/** Every row counts as new here. `PairLog.settle` finds the repeats once all are read. */
export function addFriendship(draft: ImportDraft, row: Row<ColumnOf<"friends">>, file: number): RowOutcome {
  const ids = [row.id("user_id"), row.id("friend_id")];
  if (ids[0] === ids[1]) throw new RowFault("user_id and friend_id are the same user");
  const [user, other] = ids.map(draft.userIds.add);
  draft.friends.add({ user, other, key: 0, value: 0, file, line: row.line() });
  draft.friends.add({ user: other, other: user, key: 0, value: 0, file, line: row.line() });
  return "new";
}

export function addUser(draft: ImportDraft, row: Row<ColumnOf<"users">>): RowOutcome {
  const userId = row.id("user_id");
  const home: Home = {};
  for (const level of HOME_LEVELS) {
    if (row.has(level)) home[level] = row.text(level, FACT_LIMITS.homeLength) ?? "";
  }
  const user = draft.userIds.add(userId);
  const earlier = draft.homes.get(user);
  draft.homes.set(user, { ...earlier, ...home });
  if (!earlier) return "new";
  return overrides(earlier, home) ? "differs" : "repeats";
}

/** Edits are read last, so the place of a dormant event stays unknown to every other table. */
export function addEdit(draft: ImportDraft, row: Row<ColumnOf<"edits">>, file: number): RowOutcome {
  if (row.id("edit") === "format" && ++draft.backups > 1) {
    throw new RowFault(
      "an import takes one backup, since the visits of two would add up; import them in turn",
    );
  }
  const edit = readEdit(row, draft.edits.at(-1));
  if (edit?.type !== "dormant-event") {
    if (edit) draft.edits.push(edit);
    return "new";
  }
  const add = <Kind extends EventKind>(kind: Kind, event: UserEvent<Kind>) => {
    const source = { user: draft.userIds.add(edit.id), place: draft.placeIds.add(event.placeId) };
    return draft.events[kind].add(event, { ...source, file, line: row.line() });
  };
  return add(edit.kind, edit.event);
}
