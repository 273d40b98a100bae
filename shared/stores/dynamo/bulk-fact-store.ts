import type { BulkFactStore } from "../../ports/fact-store.ts";
import type { Item, Table } from "./client.ts";
import { finishErasure, readErasures } from "./erasure.ts";
import { dynamoFactStore } from "./fact-store.ts";
import { finishFriendships } from "./friendships.ts";
import { findIgnoredRows } from "./ignored-rows.ts";
import { importChanges } from "./import-writer.ts";
import { EDIT, formatGuard, IMPORTED, idIn, PLACE } from "./layout.ts";
import { mergePlace, type PlaceEditRecord } from "./places.ts";
import { parseRecord } from "./records.ts";
import { scanPartitions } from "./scan.ts";
import { scanTable } from "./scan-facts.ts";

/** A place that the API deleted still counts, or else one deletion would make every old file of visits invalid. */
function isNameable(id: string, items: Item[]): boolean {
  return mergePlace(id, items) !== null || parseRecord<PlaceEditRecord>(items, EDIT)?.deleted === true;
}

export function dynamoBulkFactStore(table: Table, now: () => number = Date.now): BulkFactStore {
  // Jobs are few and long, so each operation checks the format afresh.
  const checkFormat = () => formatGuard(table).beforeChanging();

  return {
    hiddenPlaces: dynamoFactStore(table, now).hiddenPlaces,

    async *scanFacts() {
      await checkFormat();
      for await (const { fact } of scanTable(table, now, false)) if (fact) yield fact;
    },

    async *scanWithEdits() {
      await checkFormat();
      yield* scanTable(table, now, true);
    },

    async ignoredRows(changes, { replace = [] } = {}) {
      await checkFormat();
      return findIgnoredRows(table, changes, new Set(replace));
    },

    async placeIds({ replacingPlaces = false } = {}) {
      await checkFormat();
      const ids = new Set<string>();
      for await (const { pk, items } of scanPartitions(table, PLACE)) {
        const lasting = replacingPlaces ? items.filter(({ sk }) => sk !== IMPORTED) : items;
        if (isNameable(idIn(pk), lasting)) ids.add(idIn(pk));
      }
      return ids;
    },

    async importChanges(changes, options = {}) {
      await formatGuard(table).beforeWriting();
      return importChanges(table, changes, options, now);
    },

    async finishIntents() {
      await checkFormat();
      const friendships = await finishFriendships(table);
      const unfinished = (await readErasures(table)).filter(({ done }) => !done);
      for (const erasure of unfinished) await finishErasure(table, erasure, now);
      return friendships + unfinished.length;
    },

    async lastErasureAt() {
      await checkFormat();
      const times = (await readErasures(table)).map(({ at }) => at);
      return times.length > 0 ? times.reduce((latest, at) => Math.max(latest, at)) : null;
    },
  };
}
