import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { assistantOn, ERAS } from "../support/assistant.ts";
import { BUNDLE, terminal, userEnvironment } from "../support/command-line.ts";
import { examplesIn, fencedBlocks, runExample } from "../support/doc-examples.ts";

const GUIDE = "docs/guide/8-assistants.md";
const PLACES = `name,lat,lon,category,closed
Hill Fort,40.01,22,castle,
Town Museum,40,22.01,museum,
Corner Cafe,40,22,cafe,
Shut Gallery,40,22,gallery,true
`;

const desktop = (cwd, args, era) =>
  assistantOn(
    new StdioClientTransport({
      command: process.execPath,
      args: [BUNDLE, "mcp", ...args],
      cwd,
      env: userEnvironment,
      stderr: "ignore",
    }),
    era,
  );
const namesOf = (places) => places.map(({ name }) => name);

test.each(Object.keys(ERAS))("one file of places serves every tool, with the %s protocol", async (era) => {
  const { cwd } = await terminal({ "town.csv": PLACES });
  const { ask } = await desktop(cwd, ["town.csv"], era);
  expect(await ask("describe_city")).toMatchObject({ city: "town", placeCount: 3 });
  expect(namesOf((await ask("search_places", { q: "fort" })).places)).toEqual(["Hill Fort"]);
  expect((await ask("get_place", { place: "Town Museum" })).kind).toBe("museum");
  expect(namesOf((await ask("recommend")).places).sort()).toEqual([
    "Corner Cafe",
    "Hill Fort",
    "Town Museum",
  ]);
  expect(namesOf((await ask("plan_day", { date: "2040-05-09" })).stops)).toContain("Town Museum");
  expect(
    (await ask("plan_trip", { days: [{ date: "2040-05-09" }, { date: "2040-05-10" }] })).days,
  ).toHaveLength(2);
});

test("--user makes the advice that user's", async () => {
  const { cwd } = await terminal({
    "town/places.csv": "place_id,name\na,First\nb,Second\n",
    "town/visits.csv": "user_id,place_id\nann,a\n",
  });
  const { ask } = await desktop(cwd, ["town", "--user", "ann"]);
  expect(namesOf((await ask("recommend")).places)).toEqual(["Second"]);
});

test("files that can't be used don't fail the start, and each tool reports why", async () => {
  const { cwd } = await terminal({ "town.csv": `${PLACES}Lost,400,22,cafe,\n` });
  const { client, refusal } = await desktop(cwd, ["town.csv"]);
  expect((await client.listTools()).tools).toHaveLength(6);
  expect(await refusal("describe_city")).toMatch(/files can't be used.*--skip-invalid/);
});

test("standard output holds only the protocol, and the end of input ends the command", async () => {
  const { child, output, ended } = (await terminal({ "town.csv": PLACES })).start(["mcp", "town.csv"]);
  const opening = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  for (const [id, method, params] of [
    [1, "initialize", opening],
    [2, "tools/call", { name: "recommend" }],
  ]) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  }
  await expect.poll(() => output.stdout, { timeout: 100_000 }).toContain('"id":2');
  child.stdin.end();
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
});

test("a mistyped path fails the start", async () => {
  const { code, stdout, stderr } = await (await terminal()).run(["mcp", "nowhere.csv"]);
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain("no such file");
});

test("the guide's settings are JSON, and its example runs", async () => {
  for (const { language, code } of fencedBlocks(GUIDE)) if (language === "json") JSON.parse(code);
  const { cwd, serve } = await terminal({ "town.csv": "place_id,name\nwhite-tower,White Tower\n" });
  const { url, key } = await serve(["town.csv"]);
  for (const example of examplesIn(GUIDE))
    await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } });
});
