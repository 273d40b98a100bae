import { FACT_LIMITS } from "../../shared/domain/limits.ts";
import type { Guide } from "../../shared/evaluation/sights.ts";
import { PLACE_ID } from "../../shared/intake/columns.ts";
import type { Schema } from "../../shared/intake/layout.ts";
import { type DecodingOptions, readRecords } from "./records.ts";

const GUIDE = { name: "guide", columns: { place_id: PLACE_ID, name: {}, mentions: {} } } satisfies Schema;

/** Rows with one `name` are one sight. A row without a name is a sight of its own. */
export async function readGuide(path: string, options: DecodingOptions = {}): Promise<Guide> {
  const guide: Guide = new Map();
  await readRecords(path, GUIDE, options, (row) => {
    const id = row.id("place_id");
    const name = row.text("name", FACT_LIMITS.nameLength) ?? id;
    guide.set(name, [...(guide.get(name) ?? []), id]);
  });
  return guide;
}
