import { readdirSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildFunctions } from "../../scripts/bundles.ts";
import { bundledFiles } from "../../scripts/notices.ts";
import { scratchFolder } from "../infra/synth.ts";

const MAX_BYTES = 1_450_000;
const MAX_COLD_BYTES = 780_000;
const MAX_MCP_BYTES = 450_000;

/** Code that only a rebuild, an import or an evaluation runs. */
const JOB_ONLY = [
  /^shared\/evaluation\//,
  // The API judges tips itself, and shares the constants of an import's options and report.
  /^shared\/intake\/(?!(sentiment|changes|apply-changes|input-file|options|report(-schema)?|ignored-causes)\.ts)/,
  /^shared\/math\/train-network\.ts/,
  // The migration of an old model derives a little of `auto` and `lists` itself.
  /^shared\/engine\/(?!auto\/|methods\/lists\/).*\/(build|builder|tasks)\.ts/,
  /^shared\/engine\/auto\/training\//,
  /^shared\/jobs\/(run|rebuild|inbox|imports|exports|retention|workers)\.ts/,
  /^shared\/stores\/dynamo\/(bulk-|import-|scan)/,
  /node_modules\/(csv-parse|csv-stringify|date-fns|@streamparser|@observablehq|linkedom|dynalite)\//,
];

const folder = scratchFolder();
let metafiles;
const filesOf = (entry) =>
  bundledFiles(
    metafiles.find(({ outputs }) => Object.values(outputs).some(({ entryPoint }) => entryPoint === entry)),
  );

beforeAll(async () => {
  metafiles = await buildFunctions(folder);
});

test("the request function is at most 1.45 MB, console included, and 0.45 MB more for assistants", () => {
  const files = readdirSync(join(folder, "request"), { recursive: true });
  expect(files).toEqual(expect.arrayContaining(["index.mjs", join("console", "index.html")]));
  const sizes = files
    .map((file) => statSync(join(folder, "request", file)))
    .filter((stats) => stats.isFile());
  const mcp = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .find(({ entryPoint }) => entryPoint === "shared/service/mcp/http.ts");
  expect(sizes.reduce((sum, { size }) => sum + size, 0) - mcp.bytes).toBeLessThanOrEqual(MAX_BYTES);
  expect(mcp.bytes).toBeLessThanOrEqual(MAX_MCP_BYTES);
});

test("a cold start loads only what a recommendation needs, which is at most 0.78 MB", () => {
  const outputs = Object.assign({}, ...metafiles.map((metafile) => metafile.outputs));
  const loadedBy = ({ inputs, imports }) => [
    ...Object.entries(inputs),
    ...imports.flatMap(({ path, kind }) =>
      kind === "import-statement" && outputs[path] ? loadedBy(outputs[path]) : [],
    ),
  ];
  const loaded = new Map(
    loadedBy(Object.values(outputs).find(({ entryPoint }) => entryPoint === "functions/request.ts")),
  );
  const isSeldomUsed = (file) =>
    /wink-sentiment|client-lambda|tz-lookup|@modelcontextprotocol|lib-storage|hono-base|service\/mcp\/|engine\/(itinerary|wishes)\//.test(
      file,
    );
  expect(filesOf("functions/request.ts").some(isSeldomUsed)).toBe(true);
  expect([...loaded.keys()].filter(isSeldomUsed)).toEqual([]);
  const bytes = [...loaded.values()].reduce((sum, { bytesInOutput }) => sum + bytesInOutput, 0);
  expect(bytes).toBeLessThanOrEqual(MAX_COLD_BYTES);
});

test("it holds no rebuild, import-parsing or evaluation code", () => {
  const isJobOnly = (file) => JOB_ONLY.some((pattern) => pattern.test(file));
  expect(filesOf("functions/request.ts").filter(isJobOnly)).toEqual([]);
  // The patterns still name real files.
  const inRebuild = filesOf("functions/rebuild.ts");
  const unmatched = JOB_ONLY.filter((pattern) => !inRebuild.some((file) => pattern.test(file)));
  expect(unmatched).toEqual([JOB_ONLY[0]]);
});

test("the functions import nothing but Node's own modules", () => {
  const imports = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => output.imports.filter(({ external }) => external));
  expect(imports.filter(({ path, kind }) => kind !== "url-token" && !isBuiltin(path))).toEqual([]);
});
