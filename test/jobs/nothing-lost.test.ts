import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { importChanged } from "../../cli/deploy/launch.ts";
import { filesToImport } from "../../cli/upload-import.ts";
import { backUp } from "../support/backup.ts";
import { startService } from "../support/service.ts";
import { MINUTE, startRig } from "./rig.ts";

/** Orders of events in which data is easily lost. whose-change-wins.test.ts tries random ones. */

const PLACES = { "places.csv": "place_id,name\np1,Market\np2,Tower\np3,Harbour\n" };
const visits = (rows) => ({ "visits.csv": `user_id,place_id,count\n${rows}\n` });

async function startCity(files) {
  const rig = await startRig();
  if (files) await rig.importFiles({ ...PLACES, ...files });
  async function backup(format) {
    rig.clock.advance(MINUTE);
    return backUp({ bulk: rig.job.facts }, format);
  }
  return { ...rig, backup };
}

async function twoBackups() {
  const { client, backup } = await startCity({ "lists.csv": "list_id,place_id\nwalk,p1\n" });
  await client.putRating("ann", "p1", { rating: 2 });
  await client.putRating("ann", "p2", { rating: 3 });
  await client.addBookmark("ann", "saved", "p1");
  await client.addVisit("ann", { placeId: "p3", time: "2026-05-01T10:00:00Z" });
  await client.patchPlace("p1", { name: "Old Market" });
  await client.putList("walk", { placeIds: ["p2"] });
  const older = await backup();
  await client.putRating("ann", "p1", { rating: 5 });
  await client.deleteRating("ann", "p2");
  await client.addBookmark("ann", "saved", "p2");
  await client.deleteVisits("ann", "p3");
  await client.patchPlace("p1", { name: "New Market" });
  await client.deleteList("walk");
  return { older, newer: await backup() };
}

async function expectNewer({ client, call }) {
  const { ratings, visits, lists } = await client.getUser("ann");
  expect([ratings, visits, lists[0].placeIds]).toEqual([{ p1: 5 }, {}, ["p1", "p2"]]);
  expect((await client.getPlace("p1")).name).toBe("New Market");
  expect((await call("GET", "/v1/lists/walk")).status).toBe(404);
}

test.each([
  ["older", "newer"],
  ["newer", "older"],
])("of two backups the newer wins, when the %s is imported before the %s", async (...order) => {
  const [backups, city] = [await twoBackups(), await startCity()];
  for (const name of order) await city.importFiles(backups[name]);
  await expectNewer(city);
});

const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

test("two backups in the inbox are imported in turn, and one import refuses to mix them", async () => {
  const [{ older, newer }, city] = [await twoBackups(), await startCity()];
  const both = { ...inFolder("may", older), ...inFolder("june", newer) };
  const { status, report } = await city.importFiles(both);
  expect([status, JSON.stringify(report)]).toEqual(["failed", expect.stringContaining("one backup")]);
  await city.drop(both);
  await city.run();
  await expectNewer(city);
});

test("inbox files that arrive together add up, though one waits for a place", async () => {
  const city = await startCity({});
  await city.drop({
    "lists-1.csv": "list_id,place_id\nwalk,p1\nwalk,p2\n",
    "lists-2.csv": "list_id,place_id\nwalk,p3\nwalk,later\n",
    "visits-1.csv": "user_id,place_id,count\nann,p1,2\n",
    "visits-2.csv": "user_id,place_id,count\nann,p1,1\nann,later,1\n",
  });
  await city.run();
  expect((await city.client.getList("walk")).placeIds).toEqual(["p1", "p2"]);
  await city.drop({ "places.csv": "place_id\nlater\n" });
  await city.run();
  expect((await city.client.getList("walk")).placeIds).toEqual(["p1", "p2", "p3", "later"]);
  expect((await city.client.getUser("ann")).visits).toEqual({ p1: 3, later: 1 });
});

test.each([
  ["waited", "walk,p33"],
  ["was set aside", ",p3"],
])("a mended inbox file that %s adds to those that it first came with", async (_, badRow) => {
  const city = await startCity({});
  const lists = (row) => `list_id,place_id\n${row}\n`;
  await city.drop({ "lists-1.csv": lists("walk,p1"), "lists-2.csv": lists(badRow) });
  await city.run();
  await city.drop({ "lists-2.csv": lists("walk,p3") });
  await city.run();
  expect((await city.client.getList("walk")).placeIds).toEqual(["p1", "p3"]);
});

test("inbox files that arrive apart don't add up, though they are imported together", async () => {
  const city = await startCity({});
  await city.drop(inFolder("monday", visits("ann,later,3")));
  await city.run();
  await city.drop(inFolder("tuesday", { ...visits("ann,later,4"), "places.csv": "place_id\nlater\n" }));
  await city.run();
  expect((await city.client.getUser("ann")).visits).toEqual({ later: 4 });
});

test("a deploy reads all of its files together, and undoes no later import", async () => {
  const { client, table, folder, close, addFacts } = await startService({ autoJob: true });
  onTestFinished(close);
  await mkdir(join(folder, "data"));
  async function deploy(files) {
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, "data", name), text);
    await importChanged(await filesToImport([join(folder, "data")], {}), table, client);
  }
  const lists = (rows) => `list_id,place_id\n${rows}\n`;
  await deploy({ ...PLACES, "lists-1.csv": lists("walk,p1\ntop,p1"), "lists-2.csv": lists("walk,p2") });
  await addFacts([{ kind: "list", list: { id: "top", placeIds: ["p3"] } }]);
  await deploy({ "lists-2.csv": lists("walk,p2\nwalk,p3") });
  expect((await client.getList("walk")).placeIds).toEqual(["p1", "p2", "p3"]);
  expect((await client.getList("top")).placeIds).toEqual(["p3"]);
});

test.each([
  ["the remaining id", "kept,p1,5", { p1: 5 }],
  ["both ids", "kept,p1,2\nmerged,p1,3", { p1: 5 }],
  ["neither", "bo,p1,1", {}],
])("after a merge, --replace visits gives what a file with %s says", async (_, rows, expected) => {
  const [city, standby] = [await startCity(visits("kept,p1,2\nmerged,p1,3")), await startCity()];
  await city.services.facts.mergeUser("kept", "merged");
  await standby.importFiles(await city.backup());
  await city.importFiles(visits(rows), { replace: ["visits"] });
  await standby.importFiles(await city.backup(), rows.startsWith("bo") ? { replace: ["visits"] } : {});
  for (const { client } of [city, standby]) expect((await client.getUser("kept")).visits).toEqual(expected);
});

test.each([
  ["the sum under the remaining id", "kept,p1,5", 5],
  ["the sum and a new visit", "kept,p1,6", 6],
  ["only the remaining user's own count", "kept,p1,2", 5],
  ["both ids, and new visits", "kept,p1,6\nmerged,p1,3", 9],
])("after a merge, a plain import of %s counts each visit once", async (_, rows, p1) => {
  const [city, standby] = [await startCity(visits("kept,p1,2\nmerged,p1,3")), await startCity()];
  await city.services.facts.mergeUser("kept", "merged");
  await standby.importFiles(await city.backup());
  await city.importFiles(visits(rows));
  await standby.importFiles(await city.backup());
  for (const { client } of [city, standby]) expect((await client.getUser("kept")).visits).toEqual({ p1 });
});

test("a merged id is gone from lists' ids and from a backup", async () => {
  const city = await startCity({
    "lists.csv": "list_id,place_id,user_id\nzelda/Saved,p1,zelda\nann/Saved,p2,ann\n",
  });
  await city.services.facts.mergeUser("ann", "zelda");
  expect((await city.client.getUser("ann")).lists).toEqual([
    { listId: "ann/Saved", name: null, placeIds: ["p2", "p1"] },
  ]);
  expect(Object.values(await city.backup()).join()).not.toContain("zelda");
});

test.each(["jsonl", "csv"])(
  "a city list that its owner has changed outlasts a backup as %s",
  async (format) => {
    const city = await startCity({ "lists.csv": "list_id,place_id,user_id,size\nwalk,p1,ann,9\n" });
    await city.client.addBookmark("ann", "walk", "p2");
    const restored = await startCity();
    await restored.importFiles(await city.backup(format));
    expect(await restored.client.getList("walk")).toMatchObject({ placeIds: ["p1", "p2"], size: 9 });
  },
);

test("an import scans the table once, even with --replace and rows that name stored places", async () => {
  const { job, table, commit, run } = await startCity(visits("ann,p1,1"));
  await commit(visits("bo,p2,1"), { replace: ["visits"] });
  const call = vi.spyOn(table, "call");
  await run({ facts: { ...job.facts, scanFacts: () => [] } });
  expect(call.mock.calls.filter(([action]) => action === "Scan")).toHaveLength(1);
});
