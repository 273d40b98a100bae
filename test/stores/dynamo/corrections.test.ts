import { expect, test } from "vitest";
import { atEachStep, bulkyIds, importOf, interleave, startTable } from "../../support/table.ts";

const importing = (bulk, files, options) => bulk.importChanges(importOf(files), options);
const walk = (placeIds, ownerId = null) => ({
  id: "walk",
  placeIds,
  ownerId,
  size: null,
  collaborative: false,
});

test("a file that closes a place is heard, though the API once reopened it", async () => {
  const { facts, bulk } = await startTable();
  await importing(bulk, { places: [{ id: "tower", closed: false }] });
  await facts.patchPlace("tower", { closed: true });
  await importing(bulk, { places: [{ id: "tower", closed: false, likes: 2 }] });
  expect([...(await facts.hiddenPlaces())]).toEqual(["tower"]);

  await facts.patchPlace("tower", { closed: false });
  await importing(bulk, { places: [{ id: "tower", closed: true }] });
  expect([...(await facts.hiddenPlaces())]).toEqual(["tower"]);
  await importing(bulk, { places: [{ id: "tower", closed: false }] });
  expect([...(await facts.hiddenPlaces())]).toEqual([]);
});

test("a corrected position replaces both coordinates of an edited one", async () => {
  const { facts, bulk } = await startTable();
  await importing(bulk, { places: [{ id: "tower", name: "Towr", lat: 40, lon: 22 }] });
  await facts.patchPlace("tower", { name: "Tower", lat: 41, lon: 23 });
  await importing(bulk, { places: [{ id: "tower", name: "Towr", lat: 40.6, lon: 22 }] });
  expect(await facts.readPlace("tower")).toMatchObject({ name: "Tower", lat: 40.6, lon: 22 });
});

test("a changed list replaces the API's, and keeps the owner that the file doesn't name", async () => {
  const { facts, bulk, items } = await startTable();
  await importing(bulk, { lists: [{ id: "walk", placeIds: ["tower"] }] });
  await facts.putList(walk(bulkyIds(20_000), "ann"));
  await importing(bulk, { lists: [{ id: "walk", placeIds: ["tower"] }] }, { replace: ["lists"] });
  expect((await facts.readList("walk")).placeIds).toHaveLength(20_000);

  const placeIds = bulkyIds(20_000, "later");
  await importing(bulk, { lists: [{ id: "walk", placeIds }] });
  expect(await facts.readList("walk")).toEqual(walk(placeIds, "ann"));
  const inList = (await items()).filter(({ pk }) => pk === "list#walk");
  expect(inList).toHaveLength(inList.reduce((sum, { chunks = 0 }) => sum + chunks, 2));

  await facts.eraseUser("ann");
  await importing(bulk, { lists: [{ id: "walk", placeIds: ["park"] }] });
  expect(await facts.readList("walk")).toBeNull();
});

test("an owner whom a file gave to the API's list keeps it after --replace", async () => {
  const { facts, bulk } = await startTable();
  await facts.putList(walk(["tower"]));
  await importing(bulk, { lists: [walk(["park"], "ann")] });
  await importing(bulk, {}, { replace: ["lists"] });
  expect((await facts.describeUser("ann")).lists).toMatchObject([{ id: "walk" }]);
});

test("a list that is put while an import corrects it stays as put", async () => {
  const { facts, faulty, proxy } = await startTable();
  await facts.putList(walk(["tower"]));
  const isCorrection = ({ input }) => input.Item?.sk.S === "edit";
  const race = interleave(proxy, isCorrection, () => facts.putList(walk(["quay"])));
  await importing(faulty.bulk, { lists: [{ id: "walk", placeIds: ["park"] }] });
  expect(race.happened).toBe(true);
  expect(await facts.readList("walk")).toEqual(walk(["quay"]));
});

test("corrections that are cut short are completed by importing again", async () => {
  const files = { places: [{ id: "tower", closed: true }], lists: [{ id: "walk", placeIds: ["park"] }] };
  const steps = await atEachStep(async ({ facts, bulk, faulty }, cutShort) => {
    await facts.putPlace("tower", {});
    await facts.putList(walk(["tower"]));
    await cutShort(() => importing(faulty.bulk, files));
    await importing(bulk, files);
    expect([...(await facts.hiddenPlaces())]).toEqual(["tower"]);
    expect(await facts.readList("walk")).toEqual(walk(["park"]));
  });
  expect(steps).toBeGreaterThan(5);
});
