import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { terminal, tinyCity } from "../support/command-line.ts";
import { examplesIn, runExample } from "../support/doc-examples.ts";
import { startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";

async function operator(options, files) {
  const service = await startService({ autoJob: true, ...options });
  onTestFinished(service.close);
  const { cwd, run } = await terminal(files);
  const env = { PLACEWISE_URL: service.url, PLACEWISE_KEY: service.keys.admin };
  return { ...service, cwd, env, run: (...args) => run(args, env) };
}

test("the examples in docs/operating.md work, one after another", async () => {
  const { cwd, env, client } = await operator({}, tinyCity("my-city"));
  // Revoking a key in the table needs a deployed city, so test/e2e runs that one.
  const examples = examplesIn("docs/operating.md").filter(({ code }) => !code.includes("keys revoke"));
  for (const example of examples) await runExample(example, { cwd, env });
  expect(await readdir(join(cwd, "backup"))).toHaveLength(9);
  expect((await client.getPlace("pier")).name).toBe("The Pier");
});

test("rollback serves the model before, or says that there is none", async () => {
  const { run, client } = await operator({ facts: smallTown });
  const first = (await client.health()).model;
  expect(await run("rollback")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No model is older"),
  });
  const { model } = JSON.parse((await run("rebuild", "--json")).stdout);
  expect((await run("rollback")).stdout).toContain(`Model ${first} is serving.`);
  expect(JSON.parse((await run("models", "--json")).stdout)).toMatchObject({
    rolledBack: true,
    items: [
      { id: model, active: false },
      { id: first, active: true, counts: { places: 15, lists: 4, users: 6 } },
    ],
  });
});

test("export refuses a folder that holds other files", async () => {
  const { run } = await operator({}, { "taken/places.csv": "place_id\n" });
  expect(await run("export", "taken")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not empty"),
  });
});
