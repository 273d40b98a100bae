import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SAMPLE_CITY, terminal } from "../../support/command-line.ts";
import { examplesIn, pageText, runExample } from "../../support/doc-examples.ts";

test.for(["docs/evaluation.md", "docs/methods.md", "docs/guide/1-recommendations.md"])(
  "the examples in %s run, in order",
  { timeout: 600_000 },
  async (page) => {
    const { cwd, serve } = await terminal();
    const server = pageText(page).includes("PLACEWISE_URL") ? await serve([SAMPLE_CITY]) : null;
    const env = server ? { PLACEWISE_URL: server.url, PLACEWISE_KEY: server.key } : {};
    await cp(SAMPLE_CITY, join(cwd, "sample/thessaloniki"), { recursive: true });
    const examples = examplesIn(page);
    for (const example of examples)
      expect(await runExample(example, { cwd, env }), example.where).not.toBe("");
  },
);
