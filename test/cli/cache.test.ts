import { mkdir, readdir, readFile, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCached, writeCached } from "../../cli/cache.ts";
import { terminal } from "../support/command-line.ts";

const TOWN = {
  "town/places.csv": "place_id,name\na,First\nb,Second\n",
  "town/visits.csv": "user_id,place_id\nann,a\nann,nowhere\n",
};

async function startAsking() {
  const { cwd, run, write } = await terminal(TOWN);
  const folder = join(cwd, "cache/placewise");
  async function ask(...options) {
    const args = ["recommend", "town", "--json", "--user", "ann", ...options];
    const { code, stdout, stderr } = await run(args, { XDG_CACHE_HOME: join(cwd, "cache") });
    return { code, stdout, findings: stderr.replace(/.*…\n/g, ""), hasBuilt: stderr.includes("…") };
  }
  return { folder, write, ask };
}

test("the same files answer from the cache, with the same findings, until they or their options change", async () => {
  const { folder, write, ask } = await startAsking();
  const [first, rival] = await Promise.all([ask("--skip-invalid"), ask("--skip-invalid")]);
  expect(first).toMatchObject({
    code: 0,
    stdout: rival.stdout,
    findings: expect.stringContaining("nowhere"),
  });
  expect(JSON.parse(first.stdout).items).toMatchObject([{ name: "Second" }]);
  expect(await ask("--skip-invalid")).toEqual({ ...first, hasBuilt: false });
  const [entry, ...others] = (await readdir(folder)).map((name) => join(folder, name));
  expect([others, (await stat(folder)).mode & 0o777, (await stat(entry)).mode & 0o777]).toEqual([
    [],
    0o700,
    0o600,
  ]);

  await writeFile(entry, (await readFile(entry)).subarray(0, -1));
  expect(await ask("--skip-invalid")).toEqual({ ...first, hasBuilt: true });
  expect((await ask()).code).toBe(1);
  await write({ "town/places.csv": TOWN["town/places.csv"].replace("Second", "Sequel") });
  expect((await ask("--skip-invalid")).stdout).toContain("Sequel");
});

test("--no-cache keeps nothing, and a folder that can't be made costs only a note", async () => {
  const { folder, write, ask } = await startAsking();
  expect((await ask("--skip-invalid", "--no-cache")).code).toBe(0);
  await expect(stat(folder)).rejects.toThrow("ENOENT");
  await write({ cache: "a file" });
  expect(await ask("--skip-invalid")).toMatchObject({
    code: 0,
    findings: expect.stringContaining("could not be cached"),
  });
});

test("the least recently used entries make room, unused ones go, and other files stay", async () => {
  const folder = join((await terminal()).cwd, "cache");
  await mkdir(folder);
  await writeFile(join(folder, "notes.txt"), "mine");
  const [a, b, c, d] = [..."abcd"].map((letter) => letter.repeat(64));
  const limits = { bytes: 2_500, unusedMs: 100_000 };
  const put = (key, bytes = 1_000) => writeCached(key, new Uint8Array(bytes), folder, limits);
  const age = (key, seconds) => utimes(join(folder, key), 0, Date.now() / 1_000 - seconds);
  await put(a);
  await put(b);
  await Promise.all([age(a, 20), age(b, 10)]);
  expect(await readCached(a, folder)).toHaveLength(1_000);
  await put(c);
  await put(d, 3_000);
  expect((await readdir(folder)).sort()).toEqual([a, c, "notes.txt"]);
  await age(c, 200);
  await put(d, 1);
  expect((await readdir(folder)).sort()).toEqual([a, d, "notes.txt"]);
});
