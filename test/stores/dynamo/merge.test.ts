import { expect, test } from "vitest";
import { GUEST_ID_PREFIX } from "../../../shared/domain/guest.ts";
import { NoSuchUserError } from "../../../shared/ports/fact-store.ts";
import { putItem } from "../../../shared/stores/dynamo/client.ts";
import { restore } from "../../support/backup.ts";
import { atEachStep, importOf, interleave, openTable, startTable, tipOn } from "../../support/table.ts";

const FILES = importOf({
  places: ["park", "quay", "tower"].map((id) => ({ id })),
  lists: [{ id: "walk", placeIds: ["park"], ownerId: "old" }],
  users: [
    { id: "bo", friends: ["old"] },
    {
      id: "new",
      home: { city: "Volos" },
      ratings: { tower: 2 },
      visits: { park: 2, tower: [10] },
      friends: ["old"],
    },
    {
      id: "old",
      home: { city: "Patras", country: "Greece" },
      ratings: { tower: 5, park: 4 },
      visits: { park: 3, quay: [5], tower: [10, 20] },
      tips: [tipOn("park", "Shady"), tipOn("park", "Busy", 0), tipOn("park", "Green", 0)],
      friends: ["bo", "new"],
    },
  ],
});

const guest = GUEST_ID_PREFIX + "0".repeat(32);
const GUEST_MARK = { pk: `user#${guest}`, sk: "guest", activeAt: Date.now() };

const save = (facts, id, placeIds, name = null) =>
  facts.reviseOwnList(id, "saved", () => ({ name, placeIds }));

async function fill({ facts, bulk }) {
  await bulk.importChanges(FILES);
  await facts.deleteEvents("visits", "old", "quay");
  await facts.deleteEvents("ratings", "new", "park");
  await facts.deleteEvents("tips", "new", "park");
  await save(facts, "old", ["quay", "tower"], "Saved");
  await save(facts, "new", ["tower", "park"]);
  await facts.editInterests("old", new Map([["park", 5]]));
}

const MERGED = {
  id: "new",
  home: { city: "Volos", country: "Greece" },
  ratings: new Map(Object.entries({ park: 4, tower: 2 })),
  visits: new Map(
    Object.entries({ park: { times: [], untimed: 5 }, tower: { times: [10, 20], untimed: 0 } }),
  ),
  dismissed: [],
  tips: [tipOn("park", "Shady"), tipOn("park", "Busy", 0), tipOn("park", "Green", 0)],
  friends: ["bo"],
  lists: [
    { id: "saved", name: "Saved", placeIds: ["tower", "park", "quay"] },
    { id: "walk", name: null, placeIds: ["park"] },
  ],
  interests: new Map([["park", 5]]),
};

async function expectMerged({ facts }) {
  expect(await facts.describeUser("new")).toEqual(MERGED);
  expect(await facts.readUser("old")).toBeNull();
  expect((await facts.describeUser("bo")).friends).toEqual(["new"]);
}

test("a merge loses nothing, and stays the same through a repeat, the old files and a backup", async () => {
  const [city, restored] = [await startTable(), await startTable()];
  await fill(city);
  for (let tries = 0; tries < 2; tries++) await city.facts.mergeUser("new", "old");
  await expectMerged(city);
  await restore(city, restored);
  for (const one of [restored, city]) {
    await expectMerged(one);
    await one.bulk.importChanges(FILES);
    await expectMerged(one);
  }
  await expect(city.facts.mergeUser("bo", "old")).rejects.toThrow(NoSuchUserError);
  await city.facts.deleteEvents("visits", "new", "park");
  expect((await city.facts.readUser("new")).visits.has("park")).toBe(false);
});

test("a merge that is cut short at any step outlasts a scan, and a retry or the job finishes it", async () => {
  let attempts = 0;
  const steps = await atEachStep(async (city, cutShort) => {
    await fill(city);
    await cutShort(() => city.faulty.facts.mergeUser("new", "old"));
    await city.scan();
    await (attempts++ % 2 === 0 ? city.facts.mergeUser("new", "old") : city.bulk.finishIntents());
    await expectMerged(city);
  });
  expect(steps).toBeGreaterThan(10);
});

test("a save that a merge overtakes is moved or refused, and takes no earlier one with it", async () => {
  for (let call = 0, raced = true; raced; call++) {
    const city = await openTable();
    await save(city.facts, "old", ["park"]);
    const merge = () => city.facts.mergeUser("new", "old");
    const race = interleave(city.proxy, () => city.proxy.calls.length > call, merge);
    const isSaved = await save(city.faulty.facts, "old", ["park", "quay"]).then(Boolean, () => false);
    raced = race.happened;
    await merge();
    const { lists } = await city.facts.readUser("new").finally(city.close);
    expect(lists[0].placeIds).toEqual(expect.arrayContaining(isSaved ? ["park", "quay"] : ["park"]));
  }
});

test("a guest's write that a whole merge overtakes is moved or refused, and leaves nothing", async () => {
  for (let call = 0, raced = true; raced; call++) {
    const city = await openTable();
    await putItem(city.table, GUEST_MARK);
    const merge = () => city.facts.mergeUser("new", guest);
    const race = interleave(city.proxy, () => city.proxy.calls.length > call, merge);
    const write = city.faulty.facts.putEvent("ratings", guest, { placeId: "park", rating: 5 });
    const refusal = await write.catch((error) => error);
    raced = race.happened;
    await merge();
    if (refusal) expect(refusal).toBeInstanceOf(NoSuchUserError);
    else expect((await city.facts.readUser("new")).ratings.get("park")).toBe(5);
    expect(JSON.stringify(await city.items().finally(city.close))).not.toContain(guest);
  }
});

test.each([
  ["a further merge of its target", "c", "b"],
  ["the opposite merge", "a", "b"],
])("a merge loses nothing to %s at any of its calls", async (_, into, from) => {
  for (let call = 0, raced = true; raced; call++) {
    const city = await openTable();
    for (const id of "abc") await city.facts.putEvent("ratings", id, { placeId: id, rating: 5 });
    const refused = (error) => expect(error).toBeInstanceOf(NoSuchUserError);
    const other = () => city.facts.mergeUser(into, from).catch(refused);
    const race = interleave(city.proxy, () => city.proxy.calls.length > call, other);
    await city.faulty.facts.mergeUser("b", "a").catch(refused);
    raced = race.happened;
    const { users } = await city.scan().finally(city.close);
    expect([...users.values()].flatMap(({ ratings }) => [...ratings.keys()]).sort()).toEqual(["a", "b", "c"]);
  }
});

test("a merged guest leaves no trace, and the merge may be repeated", async () => {
  await atEachStep(async (city, cutShort) => {
    await putItem(city.table, GUEST_MARK);
    await save(city.facts, guest, ["park"]);
    await cutShort(() => city.faulty.facts.mergeUser("new", guest));
    // No model holds a guest, so none must expire.
    expect(await city.bulk.lastErasureAt()).toBeNull();
    await city.scan();
    await city.facts.mergeUser("new", guest);
    expect((await city.facts.readUser("new")).lists).toEqual([
      { id: "saved", name: null, placeIds: ["park"] },
    ]);
    expect(JSON.stringify(await city.items())).not.toContain(guest);
  });
});
