import { EVENT_KIND_NAMES, type EventKind, eventKey, eventsOf, type UserEvent } from "../../domain/event.ts";
import { applyUserChange } from "../../intake/apply-changes.ts";
import type { Changes } from "../../intake/changes.ts";
import type { Item } from "./client.ts";
import { shortDigest } from "./copy-user.ts";
import type { ImportPlan } from "./import-plan.ts";
import { IMPORTED, USER, userPartition } from "./layout.ts";
import { parseRecord } from "./records.ts";
import { editsByUser, idsIn } from "./restore.ts";
import { type Survey, surveyed } from "./survey.ts";
import { editIn, packEdit } from "./user-items.ts";
import { fromUserRecord } from "./user-record.ts";

/**
 * Imported events that a merge has moved to another user still count as imported. So `--replace` removes them, unless
 * its files still list them under the merged id. So does a backup that was made after the merge and lacks them, and so
 * does a count for the remaining user that has grown enough to include them.
 */

const rowKey = (mergedIdHash: string, kind: EventKind, event: UserEvent): string =>
  `${mergedIdHash} ${kind} ${eventKey(kind, event) ?? event.placeId}`;

function rowsOfMergedIds({ changes, barred }: ImportPlan, unchanged?: Changes): Set<string> {
  const rows = new Set<string>();
  for (const change of [...changes.users(), ...(unchanged?.users() ?? [])]) {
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
  const mergedThere = new Set(Array.from(idsIn(edits, "erased-user"), (digest) => digest.slice(0, 16)));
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

/**
 * The items of merged counts that the files have added into the remaining user's own count, as when a backend exports its
 * visits again after a merge. Remove them before that count is stored, since the comparison is with the earlier one.
 */
export function absorbedCounts(survey: Survey, plan: ImportPlan, unchanged?: Changes): Item[] {
  if (plan.changes.isSeparated || plan.replace.has("visits")) return [];
  let listed: Set<string> | undefined;
  const absorbed: Item[] = [];
  for (const { id, visits } of plan.changes.users()) {
    const items = survey.get(userPartition(id)) ?? [];
    const merged = new Map<string, { copies: Item[]; count: number }>();
    for (const item of items) {
      const edit = item.sk.includes("#~") ? editIn(item, items) : null;
      if (edit?.type !== "event" || !edit.fromFilesOf || !("count" in edit.event)) continue;
      listed ??= rowsOfMergedIds(plan, unchanged);
      if (listed.has(rowKey(edit.fromFilesOf, edit.kind, edit.event))) continue;
      const { copies = [], count = 0 } = merged.get(edit.event.placeId) ?? {};
      merged.set(edit.event.placeId, { copies: [...copies, item], count: count + edit.event.count });
    }
    if (merged.size === 0) continue;
    const stored = fromUserRecord(id, parseRecord(items, IMPORTED) ?? {}).visits;
    for (const [placeId, { copies, count }] of merged) {
      const growth = (visits.get(placeId)?.untimed ?? 0) - (stored.get(placeId)?.untimed ?? 0);
      if (growth >= count) absorbed.push(...copies);
    }
  }
  return absorbed;
}
