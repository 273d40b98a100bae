import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { terminal } from "../support/command-line.ts";

test("places that --replace removed stay away until their file is saved again, and then return whole", async () => {
  const file = (...rows) => `place_id,name,lat,lon,categories\na,First,40,22,Park\n${rows.join("\n")}\n`;
  const [second, third] = ["b,Second,40.1,22.1,Museum", "c,Third,40.2,22.2,Cafe"];
  const { serve, run, write } = await terminal({
    "places.csv": file(second, third),
    "fewer/places.csv": file(),
  });
  await (await serve(["places.csv"])).stop();
  await run(["import", "fewer/places.csv", "--replace", "places"]);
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
