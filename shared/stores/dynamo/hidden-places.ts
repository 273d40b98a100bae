import type { HiddenPlaces } from "../../domain/private-homes.ts";
import { compareIds } from "../../engine/dataset/strings.ts";
import { getItem, getItems, type Item, queryItems, type Table, updateItem } from "./client.ts";
import type { FormatGuard } from "./layout.ts";
import {
  digestOf,
  FORMAT_KEY,
  HIDDEN,
  HIDDEN_SHARDS,
  HIDDEN_VERSIONS_KEY,
  hiddenShardPartition,
  IMPORTED,
  importedKey,
} from "./layout.ts";
import { packRecord, parseRecord, putIfLater, readPartition, writeRecord } from "./records.ts";
import { inParallel } from "./retries.ts";

/**
 * Which places no answer may show, apart from any model. Imports keep one packed record, and the API one small item
 * for each place that it has decided on, in shards. One item holds the version of each part, and is all that a poll reads.
 */

interface ImportedHidden {
  closed: string[];
  /** By `--replace places`. An older model still has them. */
  removed: string[];
  /** Private homes; absent where there are none. */
  homes?: string[];
}

type HiddenSets = Record<keyof ImportedHidden, Set<string>>;

const setsOf = ({ closed, removed, homes }: ImportedHidden): HiddenSets => ({
  closed: new Set(closed),
  removed: new Set(removed),
  homes: new Set(homes),
});

/** Puts an id into a set or takes it out, unless nothing is said of it. */
export function mark(ids: Set<string>, id: string, isMember: unknown): void {
  if (isMember === true) ids.add(id);
  if (isMember === false) ids.delete(id);
}

const NOTHING_HIDDEN: ImportedHidden = { closed: [], removed: [] };
const SHARDS = Array.from({ length: HIDDEN_SHARDS }, (_, shard) => shard);

const shardOf = (placeId: string) => Number.parseInt(digestOf(placeId).slice(0, 2), 16) % HIDDEN_SHARDS;
const versionOf = (hidden: ImportedHidden) => digestOf(JSON.stringify(hidden)).slice(0, 32);
const importedVersion = (versions: Item | null | undefined) =>
  versions?.imported ?? versionOf(NOTHING_HIDDEN);

/** `closed` and `home` outrank the imported ones where they are given; `created` outranks a removal. */
export async function announceVisibility(
  table: Table,
  placeId: string,
  turn: number,
  visibility: { closed?: boolean; home?: boolean; created?: true },
): Promise<void> {
  const shard = shardOf(placeId);
  await putIfLater(table, { pk: hiddenShardPartition(shard), sk: placeId, ...visibility }, turn);
  await updateItem(table, HIDDEN_VERSIONS_KEY, { update: `ADD #shard${shard} :one`, values: { one: 1 } });
}

async function readImportedHidden(table: Table): Promise<ImportedHidden> {
  return parseRecord(await readPartition(table, HIDDEN), IMPORTED) ?? NOTHING_HIDDEN;
}

/** For the job alone. `revise` changes the sets in place; nothing is written if they end up the same. */
export async function reviseImportedHidden(
  table: Table,
  now: number,
  revise: (sets: HiddenSets) => void,
): Promise<void> {
  const stored = await readImportedHidden(table);
  const sets = setsOf(stored);
  revise(sets);
  const sorted = (ids: Set<string>) => [...ids].sort(compareIds);
  const homes = sets.homes.size > 0 ? sorted(sets.homes) : undefined;
  const revised = { closed: sorted(sets.closed), removed: sorted(sets.removed), homes };
  const version = versionOf(revised);
  if (version !== versionOf(stored)) {
    await writeRecord(table, packRecord(importedKey(HIDDEN), JSON.stringify(revised), now));
  }
  if (version !== importedVersion(await getItem(table, HIDDEN_VERSIONS_KEY))) {
    await updateItem(table, HIDDEN_VERSIONS_KEY, { update: "SET #imported = :version", values: { version } });
  }
}

interface Snapshot {
  imported: ImportedHidden & { version: string };
  shards: { version: number; items: Item[] }[];
  ids: HiddenPlaces;
}

function hiddenIds({ imported, shards }: Omit<Snapshot, "ids">): HiddenPlaces {
  const { closed, removed, homes } = setsOf(imported);
  for (const item of shards.flatMap((shard) => shard.items)) {
    if (item.created) removed.delete(item.sk);
    mark(closed, item.sk, item.closed);
    mark(homes, item.sk, item.home);
  }
  const gone = new Set([...closed, ...removed]);
  for (const id of gone) homes.delete(id);
  return homes.size === 0 ? gone : Object.assign(new Set([...gone, ...homes]), { homes });
}

/** Writers store first and change the version after, so what is read here is never older than its version. */
async function refreshed(table: Table, old: Snapshot, versions: Item | undefined): Promise<Snapshot> {
  const shardVersion = (shard: number) => Number(versions?.[`shard${shard}`] ?? 0);
  const staleShards = SHARDS.filter((shard) => old.shards[shard].version !== shardVersion(shard));
  let { imported } = old;
  if (imported.version !== importedVersion(versions)) {
    const read = await readImportedHidden(table);
    imported = { ...read, version: versionOf(read) };
  }
  if (imported.version === old.imported.version && staleShards.length === 0) return old;
  const shards = [...old.shards];
  await inParallel(staleShards, async (shard) => {
    shards[shard] = {
      version: shardVersion(shard),
      items: await queryItems(table, hiddenShardPartition(shard)),
    };
  });
  return { imported, shards, ids: hiddenIds({ imported, shards }) };
}

export function hiddenPlacesReader(table: Table, format: FormatGuard): () => Promise<HiddenPlaces> {
  let snapshot: Snapshot = {
    imported: { ...NOTHING_HIDDEN, version: versionOf(NOTHING_HIDDEN) },
    shards: SHARDS.map(() => ({ version: 0, items: [] })),
    ids: new Set(),
  };
  return async () => {
    const found = await getItems(table, [FORMAT_KEY, HIDDEN_VERSIONS_KEY]);
    format.observe(found.find(({ pk }) => pk === FORMAT_KEY.pk));
    const versions = found.find(({ pk }) => pk === HIDDEN);
    snapshot = await refreshed(table, snapshot, versions);
    return snapshot.ids;
  };
}
