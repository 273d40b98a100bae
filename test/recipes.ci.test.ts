// Follows the recipes of docs/architecture.md in a copy of the source, and uses what they add.
import { execFile } from "node:child_process";
import { cp, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { terminal } from "./support/command-line.ts";
import { fencedBlocks } from "./support/doc-examples.ts";

const ROOT = join(import.meta.dirname, "..");
const COPIED =
  "bench cli client console functions infra sample scripts shared test package.json tsconfig.json";
const snippet = (start) =>
  fencedBlocks("docs/architecture.md").find(({ code }) => code.startsWith(start)).code;

const OPERATIONS = ["client/operations.ts", /const OPERATIONS.* = \{\n/];
const EVENT_TYPES = ["shared/domain/event.ts", /interface EventTypes \{\n/];
const EVENT_RULES = ["shared/domain/event.ts", /const RULES = \{\n/];
const METHOD_OPTIONS = "shared/engine/pipeline/method-options.ts";

/** Each is a file, the text in it to add after, and what to add. */
const EDITS = [
  ["shared/domain/place.ts", /const PLACE_FIELDS = \{\n/, snippet("storey:")],
  [...EVENT_TYPES, snippet("views: { one")],
  [...EVENT_RULES, snippet("views: {\n")],
  [...OPERATIONS, snippet("addView:")],

  // A kind with no time, no other column and no weight.
  [...EVENT_TYPES, 'pins: { one: object; all: UserEvent<"pins">[] };'],
  [
    ...EVENT_RULES,
    'pins: { singular: "pin", summary: "Pin", columns: {}, key: () => 0, weight: () => 0, gather: (all) => all, list: (all) => all },',
  ],
  [...OPERATIONS, 'putPin: ["PUT", "/v1/users/{id}/pins/{placeId}"],'],
  [...OPERATIONS, 'deletePin: ["DELETE", "/v1/users/{id}/pins/{placeId}"],'],

  [
    "shared/service/routes/health.ts",
    /const healthRoutes = \[\n/,
    'route({ name: "ping", method: "GET", path: "/v1/ping", summary: "Ping", role: "public", answer: z.object({ pong: z.int() }), handle: () => ({ pong: 1 }) }),',
  ],
  [...OPERATIONS, 'ping: ["GET", "/v1/ping"],'],
  [
    "shared/intake/sources/index.ts",
    /const SOURCES = \[/,
    '{ recognises: (has) => has("zz_key"), tables: { places: { place_id: ["zz_key"], name: ["zz_label"] } } } satisfies Source,',
  ],

  [METHOD_OPTIONS, /type Similarity =/, '| "squared"'],
  [
    "shared/engine/methods/lists/measures.ts",
    /const MEASURES.* = \{\n/,
    'squared: { kind: "counts", similarity: (n) => 7 * n * n },',
  ],
  [METHOD_OPTIONS, /type StrategyName =/, '"anyone" |'],
  [
    "shared/engine/methods/neighbours/strategies.ts",
    /const STRATEGIES = \{\n/,
    "anyone: strategy<null>({ levels: [], weighting: COSINE, candidates: everyone, missingData: () => null }),",
  ],
];

const viewTimes = [1, 2, 3, 4, 5].map((day) => `2024-05-0${day}T10:00:00.000Z`);
const CITY = {
  "city/places.csv": "place_id,name,storey\na,Attic,4\nb,Bar,\nc,Cellar,0\n",
  "city/more-places.csv": "zz_key,zz_label\nd,Dome\n",
  "city/lists.csv": "list_id,place_id\nl,a\nl,b\n",
  "city/visits.csv": "user_id,place_id\nbob,a\nbob,b\n",
  "city/views.csv": `user_id,place_id,time\n${viewTimes
    .slice(0, 4)
    .map((time) => `ann,a,${time}\n`)
    .join("")}`,
  "city/pins.csv": "user_id,place_id\nann,c\nann,c\n",
};

const USE = `
  import { loadCity } from "./cli/city-files.ts";
  import { exportPieces } from "./shared/intake/export.ts";
  import { startService } from "./test/support/service.ts";

  const { client, job, rebuild, close } = await startService();
  await job.facts.importChanges((await loadCity("city")).changes);
  await rebuild();
  const best = async () => (await client.recommend({ userId: "ann", method: "lists", similarity: "squared" })).items[0];
  const afterFourViews = await best();
  await client.addView("ann", { placeId: "a", time: "${viewTimes[4]}" });
  await client.putPin("ann", "b");
  await client.putPin("ann", "a");
  await client.deletePin("ann", "c");
  const exported = {};
  for await (const { table, text } of exportPieces(job.facts.scanWithEdits, "csv"))
    exported[table] = (exported[table] ?? "") + text;
  console.log(JSON.stringify({
    afterFourViews,
    afterFiveViews: await best(),
    predicted: await client.predict({ userId: "ann", placeIds: ["b"], strategy: "anyone" }),
    ping: await client.ping(),
    fromNewSource: await client.getPlace("d"),
    place: await client.getPlace("a"),
    user: await client.getUser("ann"),
    exported,
  }));
  await close();
`;

test("the recipes compile, and what they add is imported, stored, served and exported", async () => {
  const { cwd } = await terminal({ ...CITY, "use.ts": USE });
  for (const name of COPIED.split(" ")) await cp(join(ROOT, name), join(cwd, name), { recursive: true });
  await symlink(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  for (const [file, after, addition] of EDITS) {
    const text = await readFile(join(cwd, file), "utf8");
    expect(text).toMatch(after);
    await writeFile(
      join(cwd, file),
      text.replace(after, (found) => found + addition),
    );
  }
  async function run(tool, ...args) {
    const ended = await promisify(execFile)(join(ROOT, "node_modules/.bin", tool), args, { cwd }).catch(
      (error) => error,
    );
    expect(ended instanceof Error, ended.stdout + ended.stderr).toBe(false);
    return ended.stdout;
  }

  await run("tsc", "-p", ".");
  const { exported, ...answers } = JSON.parse(await run("tsx", "use.ts"));
  expect(answers).toMatchObject({
    afterFourViews: { score: null },
    afterFiveViews: { placeId: "b", score: 7 },
    predicted: { compared: 1 },
    ping: { pong: 1 },
    fromNewSource: { name: "Dome" },
    place: { storey: 4 },
    user: {
      views: viewTimes.map((time) => ({ placeId: "a", time })),
      pins: [{ placeId: "a" }, { placeId: "b" }],
    },
  });
  expect(exported.places).toContain("storey");
  expect(exported.views.match(/^ann,a,2024/gm)).toHaveLength(5);
  expect(exported.pins.match(/^ann,\w/gm)).toEqual(["ann,a", "ann,b"]);
});
