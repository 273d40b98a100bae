import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildConsole } from "../../console/build.ts";

let folder;
let outputs;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "placewise-console-"));
  outputs = Object.values((await buildConsole(folder)).outputs);
});
afterAll(() => rm(folder, { recursive: true, force: true }));

test("the page links to the files that the build writes, and to nothing else", async () => {
  const page = await readFile(join(folder, "index.html"), "utf8");
  const links = new Set([...page.matchAll(/(?:src|href)="([^"]*)"/g)].map(([, link]) => link));
  const assets = (await readdir(folder)).filter((name) => name !== "index.html");
  expect(links).toEqual(new Set(assets.map((name) => `/assets/${name}`)));
});

test("it stays small, since it travels in the request function's package", () => {
  expect(outputs.reduce((total, { bytes }) => total + bytes, 0)).toBeLessThan(300_000);
});

test("Leaflet and Preact are its only libraries, and it holds nothing of the service", () => {
  const inputs = outputs.flatMap((output) => Object.keys(output.inputs));
  expect(
    inputs.filter((path) => !/^(console|client)\/|^<define|node_modules\/(leaflet|preact)\//.test(path)),
  ).toEqual([]);
});
