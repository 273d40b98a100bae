import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The commands that tests run share one cache of models, so the sample is built once. It is not the developer's own. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "placewise-cache-"));
  process.env.XDG_CACHE_HOME = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
