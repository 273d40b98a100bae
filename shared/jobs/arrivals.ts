/**
 * Inbox files that arrive together count as one import: their rows of a list are joined, and their visits without a
 * time add up. That must hold even if they are stored in several imports, because some wait for a place, must be mended,
 * or are too many. Such an import keeps its lists and counts beside its report, and the later ones add to them.
 */
import { posix } from "node:path";
import { MAX_IMPORT_FILES } from "../control/import-records.ts";
import { INBOX, storedPartKey } from "../control/names.ts";
import type { ImportRecord } from "../control/records.ts";
import { FACT_LIMITS } from "../domain/limits.ts";
import type { Changes, ListChange, UserChange } from "../intake/changes.ts";
import { tableOfFile } from "../intake/plan.ts";
import type { BlobInfo } from "../ports/blob-store.ts";
import type { Run } from "./context.ts";
import type { NewRows } from "./last-read.ts";

/** The files of one import. */
export interface Batch {
  arrival: string;
  files: BlobInfo[];
}

const tableOf = ({ key }: BlobInfo) => tableOfFile(posix.basename(key));
const folderOf = ({ key }: BlobInfo) => posix.dirname(key);

function batchesOf(files: BlobInfo[], arrivalOf: (file: BlobInfo) => string): Batch[] {
  const batches: Batch[] = [];
  for (const file of files) {
    const arrival = arrivalOf(file);
    const open = batches.findLast((batch) => batch.arrival === arrival);
    if (open && open.files.length < MAX_IMPORT_FILES) open.files.push(file);
    else batches.push({ arrival, files: [file] });
  }
  return batches;
}

/**
 * The arrival of each file that is a mended version of one that waited or was set aside. Empty if other files came
 * with them, apart from places, since then they are all a new delivery.
 */
export function mendedFiles(fresh: BlobInfo[], imports: ImportRecord[]): Map<BlobInfo, string> {
  const leftOut = new Map<string, string | undefined>();
  for (const { files, arrival } of imports.toSorted((a, b) => a.updatedAt - b.updatedAt)) {
    for (const { name, fate } of files)
      if (fate) leftOut.set(INBOX + name, fate === "imported" ? undefined : arrival);
  }
  const mended = new Map<BlobInfo, string>();
  for (const file of fresh.filter((one) => tableOf(one) !== "places")) {
    const arrival = leftOut.get(file.key);
    if (!arrival) return new Map();
    mended.set(file, arrival);
  }
  return mended;
}

/**
 * The inbox as imports, in the order of arrival. New places go first, since the waiting files may need them.
 * `waiting` is oldest first. A folder that holds a backup is an arrival of its own.
 */
export function inboxBatches(waiting: Map<BlobInfo, string>, fresh: BlobInfo[], rebuildId: string): Batch[] {
  const backups = [...new Set(fresh.filter((file) => tableOf(file) === "edits").map(folderOf))];
  const arrivalOf = (file: BlobInfo) => `${rebuildId}/${backups.indexOf(folderOf(file)) + 1}`;
  const goesFirst = (file: BlobInfo) =>
    waiting.size > 0 && tableOf(file) === "places" && !backups.includes(folderOf(file));
  return [
    ...batchesOf(fresh.filter(goesFirst), arrivalOf),
    ...batchesOf([...waiting.keys()], (file) => waiting.get(file) ?? ""),
    ...batchesOf(
      fresh.filter((file) => !goesFirst(file)),
      arrivalOf,
    ),
  ];
}

/** What one import of an arrival has stored. `position` counts the imports before it. */
interface StoredPart {
  position: number;
  lists: ListChange[];
  counts: [userId: string, placeId: string, count: number][];
}

function partOf(changes: Changes, position: number): StoredPart {
  const counts: StoredPart["counts"] = [];
  for (const { id, visits } of changes.users()) {
    for (const [placeId, { untimed }] of visits) if (untimed) counts.push([id, placeId, untimed]);
  }
  return { position, lists: [...changes.lists()], counts };
}

const importedNames = ({ files }: ImportRecord) =>
  files.filter(({ fate }) => fate === "imported").map(({ name }) => name);

async function earlierParts(run: Run, record: ImportRecord): Promise<StoredPart[]> {
  const own = new Set(importedNames(record));
  const parts: StoredPart[] = [];
  for (const other of await run.control.listRecords("import")) {
    if (other.arrival !== record.arrival || other.status !== "succeeded") continue;
    // A newer version of a file replaces the older one's rows.
    if (importedNames(other).some((name) => own.has(name))) continue;
    const bytes = await run.blobs.read(storedPartKey(other.id));
    if (bytes) parts.push(JSON.parse(new TextDecoder().decode(bytes)));
  }
  return parts.sort((a, b) => a.position - b.position);
}

/** As within one import, a list's owner, size and the like may stand in any of its rows. */
function joinLists(earlier: ListChange | undefined, later: ListChange): ListChange {
  if (!earlier) return later;
  const stillEmpty = Object.entries(earlier).filter(([field]) => !Reflect.get(later, field));
  const placeIds = [...new Set([...earlier.placeIds, ...later.placeIds])];
  return { ...later, ...Object.fromEntries(stillEmpty), placeIds };
}

function addedTo(parts: StoredPart[], changes: Changes): Changes {
  const lists = new Map<string, ListChange>();
  const counts = new Map<string, number>();
  const keyOf = (userId: string, placeId: string) => JSON.stringify([userId, placeId]);
  for (const part of parts) {
    for (const list of part.lists) lists.set(list.id, joinLists(lists.get(list.id), list));
    for (const [userId, placeId, count] of part.counts) {
      counts.set(keyOf(userId, placeId), count + (counts.get(keyOf(userId, placeId)) ?? 0));
    }
  }
  function withCounts(user: UserChange): UserChange {
    const visits = new Map(user.visits);
    for (const [placeId, { times, untimed }] of user.visits) {
      if (untimed === null) continue;
      const sum = untimed + (counts.get(keyOf(user.id, placeId)) ?? 0);
      visits.set(placeId, { times, untimed: Math.min(sum, FACT_LIMITS.visitCount) });
    }
    return { ...user, visits };
  }
  return {
    ...changes,
    lists: () => Array.from(changes.lists(), (list) => joinLists(lists.get(list.id), list)),
    *users() {
      for (const user of changes.users()) yield withCounts(user);
    },
  };
}

/** An inbox import's rows, added to those that earlier imports of the same arrival have stored. */
export async function withEarlierParts(run: Run, record: ImportRecord, changes: Changes): Promise<NewRows> {
  const parts = await earlierParts(run, record);
  const mayHaveMore =
    record.files.length === MAX_IMPORT_FILES || record.files.some(({ fate }) => fate !== "imported");
  async function remember(): Promise<void> {
    if (!mayHaveMore) return;
    await run.blobs.write(
      storedPartKey(record.id),
      Buffer.from(JSON.stringify(partOf(changes, parts.length))),
    );
  }
  return { changes: parts.length > 0 ? addedTo(parts, changes) : changes, remember };
}
