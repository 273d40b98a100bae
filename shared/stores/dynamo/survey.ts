import { isGuestId } from "../../domain/guest.ts";
import type { Item, Table } from "./client.ts";
import { EDIT, IMPORTED, idIn, importedKey, LIST, PLACE, USER } from "./layout.ts";
import { scanPartitions } from "./scan.ts";

/**
 * The places, lists and users as an import found them, by partition key. One scan serves all of its steps: which
 * places exist, which rows will have no effect, which records must be read, and what `--replace` removes.
 */
export type Survey = ReadonlyMap<string, Item[]>;

export async function surveyTable(table: Table): Promise<Survey> {
  const survey = new Map<string, Item[]>();
  for await (const { pk, items } of scanPartitions(table)) {
    if (pk.startsWith(USER) && !isGuestId(idIn(pk))) survey.set(pk, items);
    if (!pk.startsWith(PLACE) && !pk.startsWith(LIST)) continue;
    // Of a place or list that the API has not touched, only the key is needed.
    if (items.some(({ sk }) => sk === EDIT)) survey.set(pk, items);
    else if (items.some(({ sk }) => sk === IMPORTED)) survey.set(pk, [importedKey(pk)]);
  }
  return survey;
}

/** The ids and items of the partitions whose keys start with `prefix`. */
export function* surveyed(survey: Survey, prefix: string): Generator<[id: string, items: Item[]]> {
  for (const [pk, items] of survey) if (pk.startsWith(prefix)) yield [idIn(pk), items];
}
