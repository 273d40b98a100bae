import { inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { NoSuchUserError } from "../../../shared/ports/fact-store.ts";
import {
  atEachStep,
  bulkyIds,
  importOf,
  interleave,
  openTable,
  startTable,
  tipOn,
} from "../../support/table.ts";

const listBy = (id, ownerId) => ({
  id,
  placeIds: ["secret-spot"],
  ownerId,
  size: null,
  collaborative: false,
});

const OLD_FILES = importOf({
  lists: [listBy("imported", "zelda")],
  users: [
    { id: "bo", friends: ["zelda"] },
    { id: "zelda", visits: { "secret-spot": 2 }, tips: [tipOn("tower", "secret words")], friends: ["bo"] },
  ],
});

async function fill({ facts, bulk }) {
  await bulk.importChanges(OLD_FILES);
  await facts.putEvent("ratings", "zelda", { placeId: "secret-spot", rating: 5 });
  await facts.addFriend("zelda", "cy");
  await facts.putList(listBy("posted", "zelda"));
}

async function expectUnseen({ facts }) {
  expect(await facts.readUser("zelda")).toBeNull();
  for (const id of ["bo", "cy"]) expect((await facts.describeUser(id))?.friends ?? []).toEqual([]);
  for (const id of ["imported", "posted"]) expect(await facts.readList(id)).toBeNull();
}

async function itemsMentioning(city, word) {
  const textOf = ({ zlib, ...rest }) => JSON.stringify(rest) + (zlib ? inflateSync(zlib) : "");
  const items = (await city.items()).filter((item) => textOf(item).includes(word));
  return items.map(({ pk, sk }) => `${pk} ${sk}`).sort();
}

/** After a scan, the table holds the id twice and nothing else of the user. */
async function expectGone(city) {
  await expectUnseen(city);
  const first = await city.scan();
  expect([...first.users.values()].flatMap(({ id, friends }) => [id, ...friends])).not.toContain("zelda");
  expect(first.lists.size).toBe(0);
  expect(await itemsMentioning(city, "zelda")).toEqual(["erasures zelda", "user#zelda !erased"]);
  expect(await itemsMentioning(city, "secret")).toEqual([]);
  expect(await city.scan()).toEqual(first);
}

test("erasure removes the profile, both ends of friendships and owned lists at once", async () => {
  const city = await startTable({ now: () => 1234 });
  await fill(city);
  expect(await city.bulk.lastErasureAt()).toBeNull();
  await city.facts.eraseUser("zelda");
  for (const id of ["bo", "cy"]) expect((await city.facts.readUser(id)).friends).toEqual([]);
  expect(await itemsMentioning(city, "secret")).toEqual([]);
  expect(await city.bulk.lastErasureAt()).toBe(1234);
  await expectGone(city);
});

test("old files bring nothing back, not even without their owner column", async () => {
  const city = await startTable();
  await fill(city);
  await city.facts.eraseUser("zelda");
  await city.bulk.importChanges(OLD_FILES, { replace: ["users", "friends", "lists"] });
  expect(await itemsMentioning(city, "secret")).toEqual([]);
  await expectGone(city);
  await city.bulk.importChanges(importOf({ lists: [{ id: "imported", placeIds: ["secret-spot"] }] }));
  await expectUnseen(city);
});

test("a list that has changed hands outlives its first owner", async () => {
  const { facts, bulk } = await startTable();
  await bulk.importChanges(OLD_FILES);
  await facts.putList(listBy("imported", "bo"));
  await facts.eraseUser("zelda");
  expect(await facts.readList("imported")).toEqual(listBy("imported", "bo"));
});

test("a list that changes hands during the erasure of its owner keeps the new version", async () => {
  for (const id of ["imported", "posted"]) {
    const city = await startTable();
    await fill(city);
    const isRemoval = ({ input }) => input.Item?.pk.S === `list#${id}`;
    const race = interleave(city.proxy, isRemoval, () => city.facts.putList(listBy(id, "bo")));
    await city.faulty.facts.eraseUser("zelda");
    expect([race.happened, await city.facts.readList(id)]).toEqual([true, listBy(id, "bo")]);
  }
});

test("a user with 5,000 friends and a list of several chunks is erased whole", async () => {
  const { facts, bulk, items } = await startTable();
  const friends = bulkyIds(5_000);
  await bulk.importChanges(
    importOf({
      users: [
        { id: "zelda", friends },
        { id: friends[4_999], friends: ["zelda"] },
      ],
    }),
  );
  await facts.putList({ ...listBy("long", "zelda"), placeIds: bulkyIds(15_000) });
  await facts.eraseUser("zelda");
  const left = await items();
  expect(left.filter(({ sk }) => sk === "friend#zelda")).toHaveLength(5_000);
  expect(left.filter(({ pk }) => pk === "list#long")).toEqual([
    { pk: "list#long", sk: "edit", json: "null", at: expect.any(Number) },
  ]);
  expect((await facts.readUser(friends[4_999])).friends).toEqual([]);
});

test.each([
  ["a retry", ({ facts }) => facts.eraseUser("zelda")],
  ["the job", ({ bulk }) => bulk.finishIntents()],
])("%s finishes an erasure that was cut short at any step", async (finisher, finish) => {
  let attempts = 0;
  const steps = await atEachStep(async (city, cutShort) => {
    await fill(city);
    if (await cutShort(() => city.faulty.facts.eraseUser("zelda"))) await finish(city);
    const leftNoIntent = attempts++ === 0 && finisher === "the job";
    if (leftNoIntent) expect((await city.facts.readUser("zelda")).friends).toEqual(["bo", "cy"]);
    else await expectGone(city);
  });
  expect(steps).toBeGreaterThan(6);
});

const WRITES = {
  rating: ({ facts }) => facts.putEvent("ratings", "zelda", { placeId: "secret-spot", rating: 1 }),
  tip: ({ facts }) => facts.putEvent("tips", "zelda", tipOn("tower", "more secrets", 1)),
  home: ({ facts }) => facts.editHome("zelda", { city: "secret town" }),
  friendship: ({ facts }) => facts.addFriend("cy", "zelda"),
  list: ({ facts }) => facts.putList(listBy("posted", "zelda")),
};

test("the id of an erased user takes no more writes", async () => {
  const city = await startTable();
  await fill(city);
  await city.facts.eraseUser("zelda");
  const before = await city.items();
  for (const write of [...Object.values(WRITES), ({ facts }) => facts.eraseUser("zelda")]) {
    await expect(write(city)).rejects.toThrow(NoSuchUserError);
  }
  expect(await city.items()).toEqual(before);
});

test.each(Object.entries({ ...WRITES, import: ({ bulk }) => bulk.importChanges(OLD_FILES) }))(
  "an erasure before any call of a racing %s wins",
  async (name, write) => {
    for (let call = 0, raced = true; raced; call++) {
      const city = await openTable();
      await city.facts.editHome("zelda", {});
      const erase = () => city.facts.eraseUser("zelda");
      const race = interleave(city.proxy, () => city.proxy.calls.length > call, erase);
      await write(city.faulty).catch((error) => expect(error).toBeInstanceOf(NoSuchUserError));
      raced = race.happened;
      if (!raced) await erase();
      if (name !== "import") expect(await itemsMentioning(city, "secret")).toEqual([]);
      await expectGone(city).finally(city.close);
    }
  },
);
