import { expect, test } from "vitest";
import { NoSuchUserError } from "../../../shared/ports/fact-store.ts";
import { backUp, checkedChanges, importTexts, restore } from "../../support/backup.ts";
import { atEachStep, bulkyIds, startTable } from "../../support/table.ts";

const FILES = {
  "places.csv": "place_id,name,closed\ntower,Tower,no\nquay,Quay,no\nkiosk,Kiosk,no\n",
  "lists.csv": "list_id,place_id,user_id\nzelda-spots,quay,zelda\nwalk,tower,\nwalk,kiosk,\nold,quay,\n",
  "visits.csv": "user_id,place_id,time,count\nana,tower,2024-01-01,1\nana,kiosk,,3\nzelda,quay,,2\n",
  "tips.csv": "user_id,place_id,text\nzelda,quay,secret words\nana,quay,regretted words\n",
  "ratings.csv": "user_id,place_id,rating\nana,quay,2\nana,tower,4\n",
  "friends.csv": "user_id,friend_id\nana,zelda\nana,bo\n",
  "users.csv": "user_id,city\nana,Volos\nzelda,Secret Town\n",
};

async function editedCity() {
  const city = await startTable();
  const { facts } = city;
  await importTexts(city, FILES);
  await facts.reviseOwnList("zelda", "mine", () => ({ name: "secret list", placeIds: ["tower"] }));
  await facts.eraseUser("zelda");
  await facts.deleteEvents("visits", "ana", "tower");
  await facts.deleteEvents("tips", "ana", "quay");
  await facts.putEvent("ratings", "ana", { placeId: "quay", rating: 5 });
  await facts.deleteFriend("ana", "bo");
  await facts.editHome("ana", { city: "Patras" });
  await facts.editInterests("ana", new Map([["museum", 5]]));
  await facts.reviseOwnList("ana", "saved", () => ({ name: "=Saved; +1", placeIds: ["kiosk", "quay"] }));
  await facts.deletePlace("kiosk");
  await facts.patchPlace("quay", { closed: true });
  await facts.deleteList("old");
  return city;
}

const stateOf = async ({ scan, facts }) => ({
  ...(await scan()),
  hidden: new Set(await facts.hiddenPlaces()),
});

test.each(["jsonl", "csv"])("after a backup as %s, the original files undo nothing", async (format) => {
  const [city, second, third] = [await editedCity(), await startTable(), await startTable()];
  const expected = await stateOf(city);
  await restore(city, second, format);
  await restore(second, third, format);
  for (const one of [second, third]) {
    await importTexts(one, FILES);
    await importTexts(one, { "lists.csv": "list_id,place_id\nzelda-spots,quay\n" });
    expect(await stateOf(one)).toEqual(expected);
    await expect(one.facts.editHome("zelda", {})).rejects.toThrow(NoSuchUserError);
    await expect(one.facts.addFriend("ana", "zelda")).rejects.toThrow(NoSuchUserError);
    expect(Object.values(await backUp(one)).join()).not.toMatch(/zelda|secret|regretted/i);
  }
  expect(Object.values(await backUp(city, format)).join()).not.toMatch(/zelda|secret|regretted/i);
});

test("a backup also acts on a city that has the original files, however often it is cut short", async () => {
  const city = await editedCity();
  const [expected, backup] = [await stateOf(city), await backUp(city)];
  await atEachStep(async (other, cutShort) => {
    await importTexts(other, FILES);
    await cutShort(() => importTexts(other.faulty, backup));
    await other.bulk.finishIntents();
    await importTexts(other, backup);
    expect(await stateOf(other)).toEqual(expected);
  });
});

test("an old backup undoes nothing that the API has written since", async () => {
  // First, since its writes take the real time, which this city's clock must start after.
  const original = await editedCity();
  let now = Date.now() + 1;
  const city = await startTable({ now: () => now++ });
  const { facts } = city;
  await restore(original, city);
  await facts.putEvent("visits", "ana", { placeId: "quay", time: 5, count: 1 });
  const backup = await backUp(city);
  await facts.deleteEvents("visits", "ana", "quay");
  await facts.patchPlace("quay", { closed: false });
  await facts.putPlace("kiosk", { name: "Back" });
  await facts.putEvent("ratings", "ana", { placeId: "quay", rating: 1 });
  await facts.reviseOwnList("ana", "saved", () => null);
  const expected = await stateOf(city);
  await importTexts(city, backup);
  expect(await stateOf(city)).toEqual(expected);
});

test("backups from a clock that is a little ahead keep their order, and one from far ahead blocks no later one", async () => {
  let now = Date.now();
  const city = await startTable({ now: () => now++ });
  async function backupWith(rating, aheadMs) {
    const source = await startTable({ now: () => now + aheadMs });
    await source.facts.putPlace("quay", {});
    await source.facts.putEvent("ratings", "ana", { placeId: "quay", rating });
    return backUp(source);
  }
  await importTexts(city, await backupWith(1, 1e11));
  await importTexts(city, await backupWith(3, 120_000));
  await importTexts(city, await backupWith(2, 60_000));
  expect((await city.facts.readUser("ana")).ratings.get("quay")).toBe(3);
});

test("a value that was changed in an exported table counts", async () => {
  const [city, other] = [await editedCity(), await startTable()];
  await city.facts.patchPlace("tower", { name: "Towr" });
  const backup = await backUp(city, "csv");
  const changed = { ...backup, "places.csv": backup["places.csv"].replace("Towr", "White Tower") };
  for (const one of [city, other]) {
    await importTexts(one, changed);
    expect((await one.facts.readPlace("tower")).name).toBe("White Tower");
  }
});

test("a list longer than any row comes back whole", async () => {
  const [city, other] = [await startTable(), await startTable()];
  const list = { id: "long", placeIds: bulkyIds(25_000), ownerId: null, size: null, collaborative: false };
  await city.facts.putList(list);
  await restore(city, other);
  expect(await other.facts.readList("long")).toEqual(list);
});

test.each([
  ['{"edit":"format","id":"placewise","value":{"version":4}}', /upgrade Placewise/],
  ['{"edit":"__proto__","id":"a","value":{}}', /none that this release exports/],
  [
    '{"edit":"event","id":"a","value":{"kind":"ratings","event":{"placeId":"p","rating":9}}}',
    /value.event.rating/,
  ],
  ['{"edit":"more-places","id":"a","value":{"placeIds":[]}}', /must follow/],
])("the edit %s is rejected", async (row, cause) => {
  const problems = await checkedChanges(await startTable(), { "edits.jsonl": row }).catch(
    ({ actual }) => actual,
  );
  expect(problems).toMatchObject([{ line: 1, cause: expect.stringMatching(cause) }]);
});

test("rows that would have no effect are counted by table and cause", async () => {
  const city = await editedCity();
  const countsOf = async (files, options) => {
    const ignored = await city.bulk.ignoredRows(await checkedChanges(city, files), options);
    return Object.fromEntries(ignored.map(({ table, cause, rows }) => [`${table} ${cause}`, rows]));
  };
  expect(await countsOf(FILES)).toEqual({
    "places edited": 1,
    "places deleted-place": 1,
    "lists erased-user": 1,
    "lists deleted-list": 1,
    "lists deleted-place": 1,
    "visits deleted-activity": 1,
    "visits deleted-place": 1,
    "visits erased-user": 1,
    "tips deleted-activity": 1,
    "tips erased-user": 1,
    "ratings outranked": 1,
    "friends outranked": 1,
    "friends erased-user": 1,
    "users outranked": 1,
    "users erased-user": 1,
  });
  await importTexts(city, { "visits.csv": "user_id,place_id,count\nbo,quay,7\n" });
  const smaller = { "visits.csv": "user_id,place_id,count\nbo,quay,2\n" };
  expect(await countsOf(smaller)).toEqual({ "visits smaller-count": 1 });
  expect(await countsOf(smaller, { replace: ["visits"] })).toEqual({});
  expect(await countsOf({ "ratings.csv": "user_id,place_id,rating\nana,quay,5\nbo,quay,1\n" })).toEqual({});
});
