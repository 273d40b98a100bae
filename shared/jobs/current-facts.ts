/** Finds what the city's facts are now: from the last model's snapshot and the edits since, or else by a scan. */
import { snapshotKey } from "../control/names.ts";
import type { Edited, ModelRecord } from "../control/records.ts";
import { createCityBuilder, type Snapshot } from "../engine/dataset/builder.ts";
import type { City } from "../engine/dataset/city.ts";
import { withEdits } from "../engine/dataset/edits.ts";
import { ModelFileError } from "../engine/errors.ts";
import type { Model } from "../engine/model/model.ts";
import { openModel } from "../engine/model-file/file.ts";
import type { Run } from "./context.ts";

/** Null for a file that is missing or damaged. */
export function openIfIntact<Tree extends City = Model>(bytes: Uint8Array | null) {
  try {
    return bytes && openModel<Tree>(bytes);
  } catch (error) {
    if (error instanceof ModelFileError) return null;
    throw error;
  }
}

export const readSnapshot = async (run: Run, { id }: ModelRecord): Promise<Snapshot | null> =>
  openIfIntact<Snapshot>(await run.blobs.read(snapshotKey(id)));

export async function scanCity(run: Run): Promise<Snapshot> {
  const builder = createCityBuilder();
  for await (const fact of run.facts.scanFacts()) builder.add(fact);
  return builder.snapshot();
}

async function readEach<Row>(ids: string[], read: (id: string) => Promise<Row>): Promise<Map<string, Row>> {
  return new Map(await Promise.all(ids.map(async (id) => [id, await read(id)] as const)));
}

/** Null where only a scan can tell. */
export async function editedCity({ facts }: Run, before: Snapshot, edited: Edited): Promise<Snapshot | null> {
  const [places, lists] = await Promise.all([
    readEach(edited.places, facts.readPlace),
    readEach(edited.lists, facts.readList),
  ]);
  return withEdits(before, { places, lists });
}
