import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { getItem, putItems } from "../../../shared/stores/dynamo/client.ts";
import { importTexts, restore } from "../../support/backup.ts";
import { startService } from "../../support/service.ts";
import { startTable } from "../../support/table.ts";

/**
 * A made-up city as the first release left it after importing `files` and taking some writes: its table's `items`,
 * its `exports`, and its `answers` to GET requests. Never change the file.
 */
const OLD = JSON.parse(readFileSync(new URL("fixtures/written-by-format-1.json", import.meta.url)));

async function startCity() {
  const service = await startService();
  onTestFinished(service.close);
  return { ...service, bulk: service.job.facts };
}

async function expectAnswers({ call }, answers) {
  for (const [path, answer] of Object.entries(answers)) {
    const { body } = await call("GET", `/v1/${path}`);
    expect(Object.fromEntries(Object.keys(answer).map((field) => [field, body[field]]))).toEqual(answer);
  }
}

test("a table of format 1 answers as it did, with its owned lists, also after its files come again", async () => {
  const city = await startCity();
  await putItems(city.table, OLD.items);
  await expectAnswers(city, OLD.answers);
  expect((await city.client.getUser("bo")).lists).toEqual([
    { listId: "views", name: null, placeIds: ["pier", "tower"] },
  ]);
  await importTexts(city, OLD.files);
  await expectAnswers(city, OLD.answers);
  await expect(city.client.getUser("zelda")).rejects.toMatchObject({ status: 404 });
});

test("reads leave a table in format 1, and the first change raises it", async () => {
  const { table, facts } = await startTable();
  const version = async () => (await getItem(table, { pk: "format", sk: "format" })).version;
  await putItems(table, OLD.items);
  await Promise.all([facts.describeUser("ana"), facts.hiddenPlaces()]);
  expect(await version()).toBe(1);
  await facts.deleteEvents("visits", "ana", "tower");
  expect(await version()).toBe(3);
});

test.each(["jsonl", "csv"])("an export of format 1 as %s still imports", async (format) => {
  const city = await startCity();
  await importTexts(city, OLD.exports[format]);
  // That format left out what names a deleted place.
  const bo = { ...OLD.answers["users/bo?times=true"], visits: {}, visitTimes: {} };
  await expectAnswers(city, { ...OLD.answers, "users/bo?times=true": bo });
});

/** The same from release 0.2, with edits of every type, a merge and an erasure. Never change the file. */
const SECOND = JSON.parse(readFileSync(new URL("fixtures/written-by-format-2.json", import.meta.url)));
/** These follow from the model, which the fixture leaves out. */
const withoutKinds = ({ kind, derivedKind, ...answer }) => answer;
const SECOND_ANSWERS = Object.fromEntries(
  Object.entries(SECOND.answers).map(([path, answer]) => [path, withoutKinds(answer)]),
);

test("a table of format 2 answers as it did, and so does a city restored from it", async () => {
  const [city, restored] = [await startCity(), await startCity()];
  await putItems(city.table, SECOND.items);
  await restore(city, restored);
  for (const one of [city, restored]) {
    await expectAnswers(one, SECOND_ANSWERS);
    await expect(one.client.patchUser("zelda", {})).rejects.toMatchObject({ status: 404 });
    // The merge moved 3 visits from "ana-phone" to the 2 of "ana".
    for (const file of [SECOND.files["visits.csv"], "user_id,place_id,count\nana,park,5\n"]) {
      await importTexts(one, { "visits.csv": file }, { replace: ["visits"] });
      expect((await one.client.getUser("ana")).visits.park).toBe(5);
    }
  }
});

test.each(["jsonl", "csv"])("an export of format 2 as %s still imports", async (format) => {
  const city = await startCity();
  await importTexts(city, SECOND.exports[format]);
  // That format left out a city list that its owner had changed, and kept only the owner's version.
  const { "lists/views": _, ...answers } = SECOND_ANSWERS;
  await expectAnswers(city, answers);
});

test("exports of format 2 win in the order of their imports, and undo no write in a table", async () => {
  const [restored, upgraded] = [await startCity(), await startCity()];
  await putItems(upgraded.table, SECOND.items);
  const older = SECOND.exports.jsonl;
  const newer = Object.fromEntries(
    Object.entries(older).map(([name, text]) => [name, text.replaceAll('"rating":5', '"rating":3')]),
  );
  for (const city of [restored, upgraded])
    for (const backup of [older, newer]) await importTexts(city, backup);
  expect((await restored.client.getUser("ana")).ratings.park).toBe(3);
  expect((await upgraded.client.getUser("ana")).ratings.park).toBe(5);
});
