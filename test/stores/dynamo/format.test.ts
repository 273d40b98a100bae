import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { emptyPlace } from "../../../shared/domain/place.ts";
import { emptyProfile } from "../../../shared/domain/profile.ts";
import { putItem, putItems } from "../../../shared/stores/dynamo/client.ts";
import { importOf, startTable } from "../../support/table.ts";

/** Made-up items as format 1 stores them, with binary attributes in base64. Never change them: tables like this exist. */
const FORMAT_1 = JSON.parse(readFileSync(new URL("fixtures/format-1.json", import.meta.url)), (key, value) =>
  key === "zlib" || key === "bytes" ? Buffer.from(value, "base64") : value,
);

const byId = (records) => new Map(records.map((record) => [record.id, record]));
const listOf = (id, fields) => ({ id, ownerId: null, size: null, collaborative: false, ...fields });

const EXPECTED = {
  places: byId([
    {
      ...emptyPlace("tower"),
      name: "Πύργος",
      lat: 40.6,
      lon: 22.9,
      categories: ["sight"],
      rating: 9.1,
      likes: 7,
      closed: false,
    },
    { ...emptyPlace("park"), closed: true },
    { ...emptyPlace("quay#1"), name: "Quay", closed: true },
  ]),
  lists: byId([
    listOf("walk", { placeIds: ["tower", "park"], ownerId: "ana", size: 5, collaborative: true }),
    listOf("posted", { placeIds: ["quay#1"], ownerId: "bo" }),
  ]),
  users: byId([
    {
      id: "ana",
      home: { city: "Volos", country: "Greece" },
      ratings: new Map([
        ["quay#1", 2],
        ["tower", 4.5],
      ]),
      visits: new Map([
        ["park", { times: [], untimed: 3 }],
        ["quay#1", { times: [500], untimed: 0 }],
        ["tower", { times: [3000], untimed: 0 }],
      ]),
      dismissed: [],
      tips: [
        { placeId: "quay#1", text: "Windy", time: 500, polarity: -0.5, judgedWords: null },
        { placeId: "tower", text: "Fine view", time: null, polarity: 0.4, judgedWords: 1 },
      ],
      friends: ["bo"],
    },
    { ...emptyProfile("bo"), friends: ["ana", "cy"] },
    { ...emptyProfile("cy"), friends: ["bo"] },
  ]),
};

test("a table in format 1 keeps opening, with its unfinished changes", async () => {
  const { table, facts, bulk, scan } = await startTable();
  await putItems(table, FORMAT_1);
  expect(await facts.readUser("ana")).toEqual(EXPECTED.users.get("ana"));
  expect(await facts.readUser("zelda")).toBeNull();
  expect(await bulk.lastErasureAt()).toBe(4000);
  expect(await facts.hiddenPlaces()).toEqual(new Set(["park", "old-mill", "kiosk"]));
  expect(await bulk.finishIntents()).toBe(1);
  expect(await scan()).toEqual(EXPECTED);
  expect(await facts.hiddenPlaces()).toEqual(new Set(["park", "old-mill", "kiosk", "quay#1"]));

  await facts.putPlace("kiosk", {});
  await facts.eraseUser("ana");
  await facts.eraseUser("bo");
  expect((await facts.hiddenPlaces()).has("kiosk")).toBe(false);
  expect((await scan()).lists.size).toBe(0);
});

test("the first write stamps the table, and reads don't", async () => {
  const { facts, scan, items } = await startTable();
  await Promise.all([facts.readUser("ana"), facts.hiddenPlaces(), scan()]);
  expect(await items()).toEqual([]);
  await Promise.all([facts.editHome("ana", {}), facts.putPlace("tower", {})]);
  expect(await items()).toContainEqual({ pk: "format", sk: "format", version: 3 });
});

test("a newer table is refused by every operation, and by a running instance from its next poll", async () => {
  const { table, facts: running, faulty: starting, bulk, scan, items } = await startTable();
  await running.editHome("ana", {});
  await putItem(table, { pk: "format", sk: "format", version: 4 });
  const before = await items();
  const jobs = [
    scan,
    bulk.placeIds,
    bulk.finishIntents,
    bulk.lastErasureAt,
    () => bulk.importChanges(importOf({})),
  ];
  for (const operation of [
    ...Object.values(starting.facts),
    running.hiddenPlaces,
    running.readUser,
    ...jobs,
  ]) {
    await expect(operation("ana")).rejects.toThrow(/format 4.*upgrade Placewise/);
  }
  expect(await items()).toEqual(before);
});
