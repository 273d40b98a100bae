import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { terminal } from "../support/command-line.ts";

test("places that --replace removed stay away until their file changes, and then return whole", async () => {
  const file = (...rows) => `place_id,name,lat,lon,categories\na,First,40,22,Park\n${rows.join("\n")}\n`;
  const [second, third] = ["b,Second,40.1,22.1,Museum", "c,Third,40.2,22.2,Cafe"];
  const { serve, run, write } = await terminal({
    "places.csv": file(second, third),
    "fewer/places.csv": file(),
  });
  await (await serve(["places.csv"])).stop();
  await run(["import", "fewer/places.csv", "--replace", "places"]);
  await write({ "places.csv": file(second, third) });
  const unchanged = await serve(["places.csv"]);
  await expect(unchanged.client.getPlace("b")).rejects.toMatchObject({ status: 404 });
  await unchanged.stop();

  await write({ "places.csv": file(second, third.replace("Third", "Renamed")) });
  const { client } = await serve(["places.csv"]);
  expect(await client.getPlace("b")).toMatchObject({ name: "Second", lat: 40.1, categories: ["Museum"] });
  expect(await client.getPlace("c")).toMatchObject({ name: "Renamed", lat: 40.2, categories: ["Cafe"] });
});

test("the first start on a data folder of 0.1 adds what a changed file brings, and undoes no later import", async () => {
  const places = "place_id,name\na,First\nb,Second\n";
  const { cwd, serve, write } = await terminal({ "town/places.csv": places });
  await cp(join(import.meta.dirname, "local/fixtures/format-1"), join(cwd, ".placewise/town"), {
    recursive: true,
  });
  await write({ "town/places.csv": `${places}c,Third\n` });
  const { client, output } = await serve(["town"]);
  expect(await client.getPlace("b")).toMatchObject({ name: "Renamed by a later import" });
  expect(await client.getPlace("c")).toMatchObject({ name: "Third" });
  expect(output.stderr).toContain("placewise import");
});

test("a data folder of 0.2 opens whole, and still knows what its files said", async () => {
  const fixture = join(import.meta.dirname, "../stores/dynamo/fixtures/written-by-format-2.json");
  const { files, answers } = JSON.parse(await readFile(fixture, "utf8"));
  const { cwd, serve, write } = await terminal();
  await cp(join(import.meta.dirname, "local/fixtures/format-2"), join(cwd, ".placewise/town"), {
    recursive: true,
  });
  const changed = { ...files, "places.csv": `${files["places.csv"]}quay,Quay,,,,\n` };
  await write(Object.fromEntries(Object.entries(changed).map(([name, text]) => [`town/${name}`, text])));
  const { client } = await serve(["town"]);
  for (const [path, { kind, derivedKind, ...answer }] of Object.entries(answers)) {
    expect(await client.request("GET", `/v1/${path}`)).toMatchObject(answer);
  }
  expect(await client.getPlace("quay")).toMatchObject({ name: "Quay" });
});

test("a value that was imported from a source file, and is then changed back in it, is stored", async () => {
  const file = (name) => ({ "town/places.csv": `place_id,name\na,${name}\n` });
  const { serve, run, write } = await terminal({
    ...file("First"),
    "town/lists.csv": "list_id,place_id\none,a\n",
  });
  await run(["import", "town"]);
  await write(file("Renamed"));
  await run(["import", "town/places.csv"]);
  await write(file("First"));
  expect(await (await serve(["town"])).client.getPlace("a")).toMatchObject({ name: "First" });
});
