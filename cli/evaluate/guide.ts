import { FACT_LIMITS } from "../../shared/domain/limits.ts";
import type { Guide } from "../../shared/evaluation/sights.ts";
import { PLACE_ID } from "../../shared/intake/columns.ts";
import { readRecords, type Schema } from "../../shared/intake/read-rows.ts";
import { note } from "../output.ts";
import { type DecodingOptions, oneFile } from "./inputs.ts";

const GUIDE = { name: "guide", columns: { place_id: PLACE_ID, name: {}, mentions: {} } } satisfies Schema;

/** Rows with one `name` are one sight. A row without a name is a sight of its own. */
export async function readGuide(path: string, { encoding }: DecodingOptions = {}): Promise<Guide> {
  const guide: Guide = new Map();
  const { records, notes } = await readRecords(
    await oneFile(path),
    GUIDE,
    (row) => [row.id("place_id"), row.text("name", FACT_LIMITS.nameLength)] as const,
    { encoding },
  );
  for (const text of notes) note(text);
  for (const [id, name] of records) guide.set(name ?? id, [...(guide.get(name ?? id) ?? []), id]);
  return guide;
}
