import { expect, test } from "vitest";
import { buildModel } from "../../shared/engine/build/build.ts";
import { encodeModel, modelChecksum, openModel } from "../../shared/engine/model-file/file.ts";
import { intercepted, MINUTE, placesFile, startRig } from "./rig.ts";

/** Made up: 40 users of 5 places each, which is enough to fit weights. */
const VISITS = Array.from(
  { length: 200 },
  (_, i) => `user-${i % 40},p${(i * i + (i % 40)) % (7 + Math.floor(i / 40) * 4)}\n`,
);

async function startTown() {
  const rig = await startRig();
  await rig.importFiles({
    "places.csv": placesFile(100),
    "visits.csv": `user_id,place_id\n${VISITS.join("")}`,
  });

  /** Runs the job, and says whether it scanned the table, and how it built. */
  async function work(trigger = "wake") {
    rig.clock.advance(MINUTE);
    const steps = [];
    const stores = intercepted(rig.job, (call) => call === "facts.scanFacts" && steps.push("scan"));
    function build(city, options) {
      steps.push(options.reuse ? "reuse" : "fit");
      return buildModel(city, options);
    }
    await rig.run({ ...stores, build }, trigger);
    return steps.join(" and ");
  }
  const activeModel = async () => openModel(await rig.blobs.read(`models/${(await rig.active()).id}.bin`));
  const reviseRecord = async (change) =>
    rig.job.control.updateRecord("model", (await rig.active()).id, change);
  return { ...rig, work, activeModel, reviseRecord };
}

const weightsOf = ({ auto: { signals, ...fitted } }) => fitted;

test("edits of places and lists need neither a scan nor a fit, and the night fits once", async () => {
  const town = await startTown();
  const { builtAt } = await town.active();
  const fitted = weightsOf(await town.activeModel());
  expect(fitted.validation).not.toBeNull();
  await town.client.putPlace("inn", { name: "New Inn" });
  await town.client.deletePlace("p99");
  await town.client.putList("walk", { placeIds: ["inn", "p1"] });
  expect(await town.work()).toBe("reuse");
  expect((await town.client.searchPlaces({ q: "new inn" })).items).toMatchObject([{ placeId: "inn" }]);
  expect(await town.active()).toMatchObject({ fittedAt: builtAt, counts: { places: 100, lists: 1 } });
  expect(weightsOf(await town.activeModel())).toEqual(fitted);

  await town.client.putPlace("inn", { name: "New Inn" });
  expect(await town.work()).toBe("");
  // A scan finds the very facts that the edits gave.
  await town.commit({ "places.csv": "place_id\np1\n" });
  expect(await town.work()).toBe("scan");
  expect([await town.work("schedule"), await town.work("schedule")]).toEqual(["scan and fit", "scan"]);
  const night = await town.active();
  expect(night.fittedAt).toBe(night.builtAt);
  expect((await town.keysUnder("models/")).filter((key) => !key.endsWith(".bin"))).toEqual([
    `models/${night.id}.facts`,
  ]);
});

test("small changes add up to a fit", async () => {
  const town = await startTown();
  const works = [];
  for (let round = 0; round < 4; round++) {
    await town.addPlace(`a${round}`);
    await town.addPlace(`b${round}`);
    works.push(await town.work());
  }
  expect(works).toEqual(["reuse", "reuse", "fit", "reuse"]);
});

const upload = (text) => (town) => town.commit({ "visits.csv": `user_id,place_id\n${text}` });
const spoil = (ending) => async (town) =>
  town.blobs.write(`models/${(await town.active()).id}.${ending}`, Buffer.from("no"));

test.each([
  ["a small import", "scan and reuse", upload("new,p1\n")],
  ["a large import", "scan and fit", upload(VISITS.slice(0, 40).join("").replaceAll("user", "new"))],
  [
    "a user's list",
    "scan and reuse",
    (town) => town.client.putList("l", { placeIds: ["p1"], userId: "user-1" }),
  ],
  ["a request", "scan and fit", (town) => town.requestRebuild()],
  ["a damaged snapshot", "scan and fit", spoil("facts")],
  ["a damaged model", "fit", spoil("bin")],
  [
    "another engine version",
    "scan and fit",
    (town) => town.reviseRecord((record) => ({ ...record, recipe: "other" })),
  ],
  [
    "an earlier release's model",
    "scan and fit",
    (town) => town.reviseRecord(({ recipe, ...record }) => record),
  ],
  [
    "a failed rebuild",
    "scan and fit",
    (town) => town.run({ build: () => Promise.reject(new Error("no")) }).catch(() => {}),
  ],
  [
    "a flood of others",
    "scan and fit",
    (town) =>
      Promise.all(Array.from({ length: 110 }, (_, i) => town.client.putPlace(`n${i}`, { name: "N" }))),
  ],
])("an edit, with %s: %s", async (_, expected, change) => {
  const town = await startTown();
  await town.addPlace("inn");
  await change(town);
  expect(await town.work()).toBe(expected);
  expect((await town.client.searchPlaces({ q: "inn" })).items).toHaveLength(1);
});

test("a place that comes back has its visits again", async () => {
  const town = await startTown();
  const { counts } = await town.active();
  await town.client.deletePlace("p1");
  await town.work();
  expect((await town.active()).counts.visits).toBeLessThan(counts.visits);
  await town.addPlace("p1");
  await town.work();
  expect((await town.active()).counts).toEqual(counts);
});

test("a list that its owner has changed leaves the model when it is deleted", async () => {
  const town = await startTown();
  await town.client.putList("walk", { placeIds: ["p1", "p2"], userId: "user-1" });
  await town.client.putUserList("user-1", "walk", { placeIds: ["p1", "p3"] });
  await town.work();
  expect((await town.active()).counts.lists).toBe(1);
  await town.client.deleteList("walk");
  await town.work();
  expect((await town.active()).counts.lists).toBe(0);
});

test("an edit's rebuild has the rows of an inbox file that was waiting for that place", async () => {
  const town = await startTown();
  await town.drop({ "visits.csv": "user_id,place_id\nguest,inn\n" });
  await town.work();
  await town.addPlace("inn");
  await town.work();
  expect((await town.active()).counts.users).toBe(41);
});

test("after an erasure, the model is the one that a city without that user would build", async () => {
  const [town, without] = [await startTown(), await startRig()];
  const others = VISITS.filter((row) => !row.startsWith("user-7,")).join("");
  await without.importFiles({ "places.csv": placesFile(100), "visits.csv": `user_id,place_id\n${others}` });
  const expected = await without.blobs.read(`models/${(await without.active()).id}.bin`);
  await town.call("DELETE", "/v1/users/user-7?confirm=user-7");
  expect(await town.work()).toBe("scan and fit");
  expect(modelChecksum(encodeModel(await town.activeModel()))).toBe(modelChecksum(expected));
});

test("an erasure fits again even if only the reused weights knew the user", async () => {
  const town = await startTown();
  await town.client.putRating("passing", "p1", { rating: 5 });
  await town.work("schedule");
  await town.client.deleteRating("passing", "p1");
  await town.commit({ "places.csv": "place_id\np1\n" });
  expect(await town.work()).toBe("scan and reuse");
  const reusing = await town.active();
  await town.call("DELETE", "/v1/users/passing?confirm=passing");
  expect(await town.work()).toBe("scan and fit");
  expect((await town.models()).find(({ id }) => id === reusing.id).expiresAt).not.toBeNull();
});

test("during a rollback, edits build on the newest model, and wait", async () => {
  const town = await startTown();
  const old = await town.active();
  await town.addPlace("first");
  await town.work();
  await town.client.activateModel(old.id);
  await town.addPlace("second");
  expect(await town.work()).toBe("reuse");
  expect((await town.active()).id).toBe(old.id);
  expect((await town.models())[0].counts.places).toBe(102);
});
