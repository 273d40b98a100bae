import { describe, expect, test } from "vitest";
import { EVENT_KIND_NAMES } from "../../../shared/domain/event.ts";
import { emptyProfile } from "../../../shared/domain/profile.ts";
import { NoSuchUserError } from "../../../shared/ports/fact-store.ts";
import { putItem } from "../../../shared/stores/dynamo/client.ts";
import { importTexts } from "../../support/backup.ts";
import { bulkyIds, importOf, largestItemBytes, startTable, tipOn } from "../../support/table.ts";

const NOW = 1_000_000;
const now = () => NOW;
const importUser = (bulk, user, options) =>
  bulk.importChanges(importOf({ users: [{ id: "ana", ...user }] }), options);

test("an ordinary profile is one consistent round trip", async () => {
  const { facts, bulk, faulty, proxy } = await startTable();
  await importUser(bulk, { visits: Object.fromEntries(bulkyIds(200).map((id) => [id, 1])), friends: ["bo"] });
  await facts.putEvent("ratings", "ana", { placeId: "tower", rating: 4 });
  await faulty.facts.hiddenPlaces();
  proxy.calls.length = 0;
  expect((await faulty.facts.readUser("ana")).visits.size).toBe(200);
  expect(proxy.calls).toMatchObject([{ operation: "Query", input: { ConsistentRead: true } }]);
});

test("concurrent writes to one user, and an import among them, lose nothing", async () => {
  const { facts, bulk } = await startTable();
  const twenty = Array.from({ length: 20 }, (_, n) => n);
  await Promise.all([
    ...twenty.flatMap((n) => [
      facts.putEvent("ratings", "ana", { placeId: `p${n}`, rating: 4 }),
      facts.putEvent("visits", "ana", { placeId: "tower", time: n, count: 1 }),
      facts.putEvent("tips", "ana", tipOn("tower", `tip ${n}`, n)),
      facts.addFriend("ana", `friend${n}`),
    ]),
    facts.editHome("ana", { city: "Volos" }),
    facts.editHome("ana", { country: "Greece" }),
    importUser(bulk, { visits: { tower: 3 } }),
  ]);
  const { ratings, visits, tips, friends, home } = await facts.readUser("ana");
  expect([ratings.size, tips.length, friends.length]).toEqual([20, 20, 20]);
  expect(visits.get("tower")).toEqual({ times: twenty, untimed: 3 });
  expect(home).toEqual({ city: "Volos", country: "Greece" });
});

test("a write whose answer is lost, and which is sent again, counts once", async () => {
  const { facts, faulty, proxy } = await startTable();
  let writes = 0;
  proxy.inject(({ isWrite }) => (isWrite && writes++ % 2 === 0 ? "lose-answer" : undefined));
  for (let tries = 0; tries < 2; tries++) {
    await faulty.facts.putEvent("visits", "ana", { placeId: "tower", time: 5, count: 1 });
    await faulty.facts.putEvent("tips", "ana", tipOn("tower", "Fine", 5));
    await faulty.facts.addFriend("ana", "bo");
  }
  expect(await facts.readUser("ana")).toEqual({
    ...emptyProfile("ana"),
    visits: new Map([["tower", { times: [5], untimed: 0 }]]),
    tips: [tipOn("tower", "Fine", 5)],
    friends: ["bo"],
  });
});

test("ids that look like keys, or fill their 256 bytes, stay apart", async () => {
  const { facts } = await startTable({ now });
  const ids = ["a", "a#1", "a#1#2", "#", "__proto__", "007", "7", "a/b", "\u0000", "😀".repeat(64)];
  const user = ids.at(-1);
  for (const id of ids)
    await facts.putEvent("visits", user, { placeId: id, time: -62_000_000_000_000, count: 1 });
  await facts.addFriend(user, "😁".repeat(64));
  await facts.deleteEvents("visits", user, "a");
  expect([...(await facts.readUser(user)).visits.keys()]).toEqual(ids.slice(1).sort());
});

test("removing something from an unknown user creates nothing", async () => {
  const { facts, items } = await startTable();
  for (const remove of [
    ...EVENT_KIND_NAMES.map((kind) => (id, placeId) => facts.deleteEvents(kind, id, placeId)),
    facts.deleteFriend,
    facts.eraseUser,
  ]) {
    await expect(remove("nobody", "tower")).rejects.toThrow(NoSuchUserError);
  }
  expect(await items()).toEqual([]);
});

describe("imports and API writes", () => {
  test("a visit or tip that is both imported and posted counts once", async () => {
    const { facts, bulk } = await startTable();
    await facts.putEvent("visits", "ana", { placeId: "tower", time: 10, count: 1 });
    await facts.putEvent("tips", "ana", tipOn("tower", "Posted", 10));
    await importUser(bulk, { visits: { tower: [10, 20] }, tips: [tipOn("tower", "Imported", 10)] });
    const { visits, tips } = await facts.readUser("ana");
    expect(visits.get("tower").times).toEqual([10, 20]);
    expect(tips).toEqual([tipOn("tower", "Posted", 10)]);
  });

  test("deleted visits stay deleted, while later ones count from either side", async () => {
    const { facts, bulk } = await startTable({ now });
    const old = { visits: { tower: [10, NOW + 5], park: 4 } };
    await importUser(bulk, old);
    await facts.putEvent("visits", "ana", { placeId: "tower", time: 30, count: 1 });
    await facts.deleteEvents("visits", "ana", "tower");
    await facts.deleteEvents("visits", "ana", "park");
    await importUser(bulk, old);
    expect((await facts.readUser("ana")).visits).toEqual(new Map());

    await facts.putEvent("visits", "ana", { placeId: "tower", time: 10, count: 1 });
    await importUser(bulk, { visits: { tower: [30, NOW + 60] } });
    expect((await facts.readUser("ana")).visits).toEqual(
      new Map([["tower", { times: [10, NOW + 60], untimed: 0 }]]),
    );
  });

  test("tips with a date but no time of day all stay, also through a second import", async () => {
    const city = await startTable();
    const tips = (...rows) => ({
      "places.csv": "place_id\ninn\n",
      "tips.csv": ["user_id,place_id,text,date", ...rows].join("\n"),
    });
    const first = tips(
      "ana,inn,Good broth,2024-05-02",
      "ana,inn,Slow service,2024-05-02",
      "ana,inn,Draft,2024-05-02 19:05",
    );
    await importTexts(city, first);
    await importTexts(city, first);
    await importTexts(city, tips("ana,inn,Came back,2024-05-02", "ana,inn,Final,2024-05-02 19:05"));
    const texts = (await city.facts.readUser("ana")).tips.map(({ text }) => text);
    expect(texts).toEqual(["Came back", "Good broth", "Slow service", "Final"]);
  });

  test.each([
    ["a deletion", ({ facts }) => facts.deleteEvents("visits", "ana", "tower")],
    [
      "a deletion in format 1",
      async ({ table, scan }) => {
        await putItem(table, { pk: "user#ana", sk: "visits-deleted#tower", until: Date.UTC(2099, 0) });
        await scan();
      },
    ],
  ])("%s of a visit dated 2099 doesn't hide tomorrow's", async (_, remove) => {
    const city = await startTable({ now });
    const [tomorrow, far] = [NOW + 86_400_000, Date.UTC(2099, 0)];
    await importUser(city.bulk, { visits: { tower: [10, far] } });
    await remove(city);
    await importUser(city.bulk, { visits: { tower: [10, tomorrow, far] } });
    expect((await city.facts.readUser("ana")).visits.get("tower").times).toEqual([tomorrow]);
  });

  test("replacing a table removes imported rows and keeps posted ones", async () => {
    const { facts, bulk } = await startTable();
    await importUser(bulk, { ratings: { tower: 2, park: 3 }, visits: { park: 1 } });
    await facts.putEvent("ratings", "ana", { placeId: "quay", rating: 5 });
    await importUser(bulk, { ratings: { park: 4, quay: 1 } }, { replace: ["ratings"] });
    const { ratings, visits } = await facts.readUser("ana");
    expect(Object.fromEntries(ratings)).toEqual({ park: 4, quay: 5 });
    expect(visits.size).toBe(1);
  });
});

test("a user with 20,000 places and 5,000 friends fits, by bytes, and is read through pages", async () => {
  const { facts, bulk, items, faulty, proxy } = await startTable();
  const visits = Object.fromEntries(bulkyIds(20_000).map((id, n) => [id, [n]]));
  const ratings = Object.fromEntries(bulkyIds(10_000, "rated").map((id) => [id, 4]));
  await importUser(bulk, { visits, ratings, friends: bulkyIds(5_000, "friend") });
  await facts.putEvent("visits", "ana", { placeId: "tower", time: 1, count: 1 });
  const profile = await faulty.facts.readUser("ana");
  expect([profile.visits.size, profile.ratings.size, profile.friends.length]).toEqual([
    20_001, 10_000, 5_000,
  ]);
  expect(proxy.calls.filter(({ operation }) => operation === "Query").length).toBeGreaterThan(1);
  expect(largestItemBytes(await items())).toBeLessThan(400 * 1024);
});
