import { join } from "node:path";
import { expect, test } from "vitest";
import { inputFiles, loadCity } from "../../cli/city-files.ts";
import { placeCount } from "../../shared/engine/dataset/city.ts";
import { terminal } from "../support/command-line.ts";

test("a folder stands for its own visible files, each once, under names that tell them apart", async () => {
  const { cwd } = await terminal({
    "a/places.csv": "",
    "a/.hidden.csv": "",
    "a/~$places.csv": "",
    "a/inner/tips.csv": "",
    "b/places.csv": "",
    "b/visits.csv": "",
  });
  const files = await inputFiles(["a", "b", "b/visits.csv"].map((path) => join(cwd, path)));
  expect(files.map(({ name, optional }) => [name, optional])).toEqual([
    [join(cwd, "a/places.csv"), true],
    [join(cwd, "b/places.csv"), true],
    ["visits.csv", false],
  ]);
});

test("a city loads from its folder, or says why not", async () => {
  const { cwd } = await terminal({
    "good/places.csv": "id\na\nb\n",
    "bad/places.csv": "id,lat,lon\na,140,0\n",
    "placeless/users.csv": "id\nu\n",
    "empty/.keep": "",
  });
  const load = (name) => loadCity(join(cwd, name));
  expect(placeCount((await load("good")).city)).toBe(2);
  await expect(load("bad")).rejects.toThrow(/1 row is invalid\nplaces.csv, line 2: lat "140".*swapped/);
  await expect(load("placeless")).rejects.toThrow(/needs a places file/);
  await expect(load("empty")).rejects.toThrow(/has no files/);
  await expect(load("absent")).rejects.toThrow(/no such file or folder/);
});
