import { isGuestId } from "../../domain/guest.ts";
import { cachedPer } from "../../math/cached.ts";
import type { BulkFactStore } from "../../ports/fact-store.ts";
import type { Item, Table } from "./client.ts";
import { finishErasure, readErasures } from "./erasure.ts";
import { dynamoFactStore } from "./fact-store.ts";
import { finishFriendships } from "./friendships.ts";
import { findIgnoredRows } from "./ignored-rows.ts";
import { importChanges } from "./import-writer.ts";
import { EDIT, formatGuard, IMPORTED, PLACE } from "./layout.ts";
import type { PlaceEditRecord } from "./places.ts";
import { parseRecord } from "./records.ts";
import { scanTable } from "./scan-facts.ts";
import { surveyed, surveyTable } from "./survey.ts";

/** A place that the API deleted still counts, or else one deletion would make every old file of visits invalid. */
function isNameable(items: Item[], replacingPlaces: boolean): boolean {
  const edit = parseRecord<PlaceEditRecord>(items, EDIT);
  return (
    Boolean(edit?.created || edit?.deleted) || (!replacingPlaces && items.some(({ sk }) => sk === IMPORTED))
  );
}

export function dynamoBulkFactStore(table: Table, now: () => number = Date.now): BulkFactStore {
  // Jobs are few and long, so each operation checks the format afresh.
  const checkFormat = () => formatGuard(table).beforeChanging();
  const surveyOnce = cachedPer((_session: object) => surveyTable(table));
  const surveyFor = (session: object = {}) => surveyOnce(session);

  const { hiddenPlaces, readPlace, readList } = dynamoFactStore(table, now);
  return {
    hiddenPlaces,
    readPlace,
    readList,

    async *scanFacts() {
      await checkFormat();
      for await (const { fact } of scanTable(table, now, false)) if (fact) yield fact;
    },

    async *scanWithEdits() {
      await checkFormat();
      yield* scanTable(table, now, true);
    },

    async ignoredRows(changes, { replace = [], session } = {}) {
      await checkFormat();
      return findIgnoredRows(table, await surveyFor(session), changes, new Set(replace));
    },

    async placeIds({ replacingPlaces = false, session } = {}) {
      await checkFormat();
      const ids = new Set<string>();
      for (const [id, items] of surveyed(await surveyFor(session), PLACE)) {
        if (isNameable(items, replacingPlaces)) ids.add(id);
      }
      return ids;
    },

    async importChanges(changes, options = {}) {
      await formatGuard(table).beforeWriting();
      return importChanges(table, await surveyFor(options.session), changes, options, now);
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
      // A guest is among these while being merged, but is in no model.
      const times = (await readErasures(table)).flatMap(({ userId, at }) => (isGuestId(userId) ? [] : at));
      return times.length > 0 ? times.reduce((latest, at) => Math.max(latest, at)) : null;
    },
  };
}
