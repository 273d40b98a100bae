import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect } from "vitest";
import { BUNDLE, userEnvironment } from "./command-line.ts";

const ROOT = join(import.meta.dirname, "../..");
const FENCE = /^( *)```(\w*)([^\n]*)\n(.*?)^\1```/gms;

export const pageText = (page) => readFileSync(join(ROOT, page), "utf8");

/** The fenced blocks of a page such as `docs/api.md`. `tags` are the words after the language. */
export function fencedBlocks(page) {
  const text = pageText(page);
  return [...text.matchAll(FENCE)].map(({ 1: indent, 2: language, 3: tags, 4: code, index }) => ({
    where: `${page}:${text.slice(0, index).split("\n").length}`,
    language,
    tags: tags.split(" ").filter(Boolean),
    code: code.replaceAll(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

/**
 * The `sh`, `js` and `ts` blocks without the tag `no-run`, each with the next block if that has the tag `output`.
 * A page with none fails, so that no loop over them passes by doing nothing.
 */
export function examplesIn(page) {
  const blocks = fencedBlocks(page);
  const examples = blocks
    .map((block, i) => ({ ...block, output: blocks[i + 1]?.tags.includes("output") ? blocks[i + 1] : null }))
    .filter(({ language, tags }) => ["sh", "js", "ts"].includes(language) && !tags.includes("no-run"));
  expect(examples, `${page} has no examples`).not.toEqual([]);
  return examples;
}

/** Stands in for an installed package, and makes curl fail on a refusal. */
async function installTools(folder) {
  const scripts = {
    placewise: `exec "${process.execPath}" "${BUNDLE}" "$@"`,
    npx: '[ "$1" = placewise ] && exec "$@"',
    curl: `PATH="\${PATH#*${delimiter}}" exec curl --fail-with-body --show-error --noproxy "*" "$@"`,
  };
  for (const [name, line] of Object.entries(scripts)) {
    await writeFile(join(folder, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  }
}

async function commandFor({ language, code }, folder) {
  if (language === "sh") return ["bash", ["-euo", "pipefail", "-c", code]];
  const client = join(ROOT, "client/index.ts");
  const alias = {
    placewise: client,
    "placewise/client": client,
    "placewise/engine": join(ROOT, "shared/engine/index.ts"),
  };
  const outfile = join(folder, "example.mjs");
  await build({
    stdin: { contents: code, loader: language },
    alias,
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
  });
  return [process.execPath, [outfile]];
}

/** Every shown field must be there with the same kind of value, since scores and ids differ from build to build. */
function expectShape(actual, shown, path) {
  const kindOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
  expect(kindOf(actual), path).toBe(kindOf(shown));
  if (typeof shown !== "object" || shown === null) return;
  const entries = Array.isArray(shown) ? shown.slice(0, 1).entries() : Object.entries(shown);
  for (const [key, value] of entries) expectShape(actual[key], value, `${path}.${key}`);
}

/**
 * Runs an example in `cwd` and gives its standard output. It must succeed, or fail if it has the tag `fails`. Shown
 * JSON must match in shape, and every line of other output must be printed, with `…` standing for anything.
 */
export async function runExample(example, { cwd = ROOT, env = {} } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "placewise-example-"));
  try {
    await installTools(folder);
    const [program, args] = await commandFor(example, folder);
    const PATH = `${folder}${delimiter}${process.env.PATH}`;
    const options = { cwd, env: { ...userEnvironment, ...env, PATH } };
    const ended = await promisify(execFile)(program, args, options).catch((error) => error);
    const { stdout, stderr } = ended;
    expect(ended instanceof Error, `${example.where}\n${stdout}${stderr}`).toBe(
      example.tags.includes("fails"),
    );
    const { output } = example;
    if (output?.language === "json") expectShape(JSON.parse(stdout), JSON.parse(output.code), output.where);
    else
      for (const part of output?.code.split(/[\n…]/) ?? [])
        expect(stdout, output.where).toContain(part.trim());
    return stdout;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
