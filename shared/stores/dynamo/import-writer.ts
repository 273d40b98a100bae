import { withPlausibleTimes } from "../../domain/edit.ts";
import { becomesPrivateHome } from "../../domain/private-homes.ts";
import type { Changes } from "../../intake/changes.ts";
import { separateEdits } from "../../intake/separate-edits.ts";
import type { ImportOptions, ImportOutcome } from "../../ports/fact-store.ts";
import {
  deleteItem,
  deleteItems,
  getItems,
  type Item,
  inGroupsOf,
  type Key,
  putItems,
  type Table,
} from "./client.ts";
import { mark, reviseImportedHidden } from "./hidden-places.ts";
import { findRemovals, type ImportPlan, importStages, listsByOwner, type Revision } from "./import-plan.ts";
import { editKey, IMPORTED, idIn, importedKey, PLACE } from "./layout.ts";
import { absorbedCounts, droppedMergedRows } from "./merged-rows.ts";
import { deleteRecord, isChunked, packRecord, readPartition, recordText, writeRecord } from "./records.ts";
import { addBarred, deleteBarredLists, eraseBarredUsers, type Restoring, restoringSteps } from "./restore.ts";
import { inParallel } from "./retries.ts";
import type { Survey } from "./survey.ts";

/**
 * Gives a function that takes revisions of distinct partitions, reads their records, and writes those that come out
 * different. It doesn't read a partition that the survey lacks: only the job creates imported records, and an edit
 * made since the survey is later than the import.
 */
function recordReviser({ table, survey, now, beforeChange }: Restoring) {
  const written = new Set<string>();
  const mayExist = ({ pk }: Key) => survey.has(pk) || written.has(pk);
  const read = (keys: Key[]) => getItems(table, keys.filter(mayExist));

  return async (revisions: readonly Revision[]): Promise<void> => {
    const heads = await read(revisions.map(({ pk }) => importedKey(pk)));
    const headOf = new Map(heads.map((head) => [head.pk, head]));
    const puts: Item[] = [];
    const deletions: Item[] = [];
    const chunkedWrites: (() => Promise<void>)[] = [];
    const corrections = new Map<string, () => Promise<void>>();

    for (const { pk, revise, correctEdit } of revisions) {
      const old = headOf.get(pk);
      const stored = old
        ? recordText(isChunked(old) ? await readPartition(table, pk) : [old], IMPORTED)
        : null;
      const record = revise(stored);
      const json = record && JSON.stringify(record);
      if (json === stored) continue;
      if (json !== null) {
        if (correctEdit) corrections.set(pk, () => correctEdit(table, stored, now()));
        const packed = packRecord(importedKey(pk), json, now());
        if (isChunked(old) || isChunked(packed.head)) chunkedWrites.push(() => writeRecord(table, packed));
        else puts.push(packed.head);
      } else if (old) {
        if (isChunked(old)) chunkedWrites.push(() => deleteRecord(table, old));
        else deletions.push(old);
      }
    }

    if (puts.length + deletions.length + chunkedWrites.length > 0) await beforeChange();
    // Edits go first: once a record is written, a second attempt can't tell what the file changed.
    await inParallel(await read([...corrections.keys()].map(editKey)), async ({ pk }) =>
      corrections.get(pk)?.(),
    );
    await putItems(table, puts);
    await deleteItems(table, deletions);
    await inParallel(chunkedWrites, (write) => write());
    for (const { pk } of revisions) written.add(pk);
  };
}

/** Enough to keep several batches under way, and few enough that the job can stop within a second or two. */
const RECORDS_PER_STEP = 1_000;

/** Each takes a few calls of its own. */
const RESTORATIONS_PER_STEP = 200;

function* stepsOf(revisions: Iterable<Revision>, skipped: number): Generator<Revision[]> {
  let step: Revision[] = [];
  let seen = 0;
  for (const revision of revisions) {
    if (seen++ >= skipped) step.push(revision);
    if (step.length < RECORDS_PER_STEP) continue;
    yield step;
    step = [];
  }
  if (step.length > 0) yield step;
}

function updateHiddenPlaces(
  table: Table,
  plan: ImportPlan,
  removals: Revision[],
  now: number,
): Promise<void> {
  return reviseImportedHidden(table, now, ({ closed, removed, homes }) => {
    if (plan.replace.has("places")) for (const ids of [closed, homes]) ids.clear();
    for (const place of plan.changes.places()) {
      removed.delete(place.id);
      mark(closed, place.id, place.closed);
      mark(homes, place.id, becomesPrivateHome(place));
    }
    for (const { pk } of removals) if (pk.startsWith(PLACE)) removed.add(idIn(pk));
  });
}

export async function importChanges(
  table: Table,
  survey: Survey,
  given: Changes,
  { replace = [], ifMissing, from = 0, shouldStop, onProgress, onChange }: ImportOptions,
  now: () => number,
): Promise<ImportOutcome> {
  let announced: Promise<void> | undefined;
  const beforeChange = async () => {
    announced ??= onChange?.();
    await announced;
  };
  const changes = separateEdits(given);
  const startedAt = now();
  const edits = changes.edits?.map((edit) => withPlausibleTimes(startedAt, edit)) ?? [];
  const barred = await addBarred(table, edits);
  const restoring: Restoring = { table, barred, survey, now, beforeChange };
  const planOf = (rows: Changes): ImportPlan => ({
    changes: rows,
    replace: new Set(replace),
    barred,
    owned: listsByOwner(rows),
  });
  const plan = planOf(changes);
  const stages = [
    ...(ifMissing ? importStages(planOf(ifMissing), { onlyMissing: true }) : []),
    ...importStages(plan),
  ];
  const restorations = restoringSteps(edits, restoring);
  const total = stages.reduce((sum, { count }) => sum + count, restorations.length);
  const applyRevisions = recordReviser(restoring);

  if (barred.lists.size > 0) {
    const listIds = [...changes.lists(), ...(ifMissing?.lists() ?? [])].map(({ id }) => id);
    await deleteBarredLists(listIds, edits, restoring);
  }

  const absorbed = absorbedCounts(survey, plan, ifMissing);
  if (absorbed.length > 0) await beforeChange();
  await deleteItems(table, absorbed);

  let next = from;
  async function stopsAfter(count: number): Promise<boolean> {
    next += count;
    await onProgress?.(next, total);
    return shouldStop?.() ?? false;
  }

  let stageStart = 0;
  for (const { count, revisions } of stages) {
    const skipped = next - stageStart;
    stageStart += count;
    if (skipped >= count) continue;
    for (const step of stepsOf(revisions, skipped)) {
      await applyRevisions(step);
      if (await stopsAfter(step.length)) return { done: false, next };
    }
  }
  for (const step of inGroupsOf(RESTORATIONS_PER_STEP, restorations.slice(next - stageStart))) {
    await inParallel(step, (restore) => restore());
    if (await stopsAfter(step.length)) return { done: false, next };
  }

  await eraseBarredUsers(edits, restoring);
  await inParallel(droppedMergedRows(survey, plan), async (item) => {
    await beforeChange();
    // The user may have rated the place since the survey, in the same item.
    await deleteItem(table, item, {
      condition: "attribute_not_exists(#at) OR #at = :at",
      values: { at: item.at ?? 0 },
    });
  });

  // Removals are found afresh by each call, so they need no checkpoint. A place is hidden before it is removed,
  // since afterwards a second call would not find it.
  const removals = findRemovals(survey, plan);
  await updateHiddenPlaces(table, plan, removals, now());
  for (const step of inGroupsOf(RECORDS_PER_STEP, removals)) {
    await applyRevisions(step);
    if (shouldStop?.()) return { done: false, next };
  }
  return { done: true, next };
}
