import { EVENT_KIND_NAMES, type EventKind, eventKey, eventsOf, type UserEvent } from "../../domain/event.ts";
import { applyUserChange } from "../../intake/apply-changes.ts";
import type { Item } from "./client.ts";
import { shortDigest } from "./copy-user.ts";
import type { ImportPlan } from "./import-plan.ts";
import { USER } from "./layout.ts";
import { digestsIn, editsByUser } from "./restore.ts";
import { type Survey, surveyed } from "./survey.ts";
import { editIn, packEdit } from "./user-items.ts";

/**
 * Imported events that a merge has moved to another user still count as imported. So `--replace` removes them, unless
 * its files still list them under the merged id. So does a backup that was made after the merge and lacks them.
 */

const rowKey = (mergedIdHash: string, kind: EventKind, event: UserEvent): string =>
  `${mergedIdHash} ${kind} ${eventKey(kind, event) ?? event.placeId}`;

function rowsOfMergedIds({ changes, barred }: ImportPlan): Set<string> {
  const rows = new Set<string>();
  for (const change of changes.users()) {
    if (!barred.isBarredUser(change.id)) continue;
    const profile = applyUserChange(null, change);
    // The second is how a merge marked a count before format 3.
    for (const hash of [change.id, `${change.id} null`].map(shortDigest)) {
      for (const kind of EVENT_KIND_NAMES) {
        for (const event of eventsOf(kind, profile)) rows.add(rowKey(hash, kind, event));
      }
    }
  }
  return rows;
}

/** The items of such events that this import removes. */
export function droppedMergedRows(survey: Survey, plan: ImportPlan): Item[] {
  const { replace, changes } = plan;
  const { edits = [] } = changes;
  const mergedThere = new Set(Array.from(digestsIn(edits, "erased-user"), (digest) => digest.slice(0, 16)));
  if (replace.size + mergedThere.size === 0) return [];
  const backedUp = editsByUser(edits);
  let listed: Set<string> | undefined;
  const dropped: Item[] = [];
  for (const [id, items] of surveyed(survey, USER)) {
    let inBackup: Set<string> | undefined;
    for (const item of items) {
      const edit = item.fromFilesOf || item.sk.includes("#~") ? editIn(item, items) : null;
      if (edit?.type !== "event" || !edit.fromFilesOf) continue;
      if (!replace.has(edit.kind) && !mergedThere.has(edit.fromFilesOf)) continue;
      listed ??= rowsOfMergedIds(plan);
      inBackup ??= new Set(backedUp.get(id)?.map((other) => packEdit(id, other, 0).head.sk));
      if (!listed.has(rowKey(edit.fromFilesOf, edit.kind, edit.event)) && !inBackup.has(item.sk))
        dropped.push(item);
    }
  }
  return dropped;
}
