import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { StoreUnavailableError } from "../../shared/ports/problem.ts";
import { placeFact, userFact } from "../support/cities.ts";
import { smallTown } from "../support/small-town.ts";
import { intercepted, MINUTE, runUntil, startCityRig, startRig } from "./rig.ts";

const TIME = "2029-05-01T18:30:00.250Z";

async function exported(rig, format) {
  const { id } = await rig.client.startExport({ format });
  await rig.run();
  const { files } = await rig.client.getExport(id);
  const texts = files.map(async ({ name, url }) => [name, await (await fetch(url)).text()]);
  return Object.fromEntries(await Promise.all(texts));
}

async function answersOf({ client }) {
  const answers = [];
  for (const userId of ["ann", "eve", "007"]) {
    for (const method of ["auto", "lists", "neighbours", "popular"]) {
      answers.push((await client.recommend({ userId, method, limit: 20 })).items);
    }
    answers.push((await client.predict({ userId, placeIds: ["p3", "p5"] })).predictions);
  }
  return answers;
}

test("a city that is exported and imported gives the same answers, live writes included", async () => {
  const rig = await startRig({ facts: smallTown });
  const { client } = rig;
  await client.putRating("007", "__proto__", { rating: 4.5 });
  await client.addVisit("007", { placeId: "p0", time: TIME });
  await client.patchUser("007", { home: { city: "Θεσσαλονίκη" } });
  await client.addFriend("007", "eve");
  await client.addTip("ann", { placeId: "p1", text: 'Great, "lovely"\ncoffee', time: TIME });
  await client.addTip("bob", { placeId: "p3", text: "Awful", time: TIME });
  await client.putList("new", { placeIds: ["p5", "p2", "p6"], userId: "007" });
  await client.patchPlace("p7", { closed: true });
  await client.deletePlace("p2");
  await client.eraseUser("dan");
  await rig.rebuild();

  const files = await exported(rig, "jsonl");
  expect(Object.keys(files)).toHaveLength(9);
  expect(Object.values(files).join()).not.toContain('"dan"');
  const copy = await startRig();
  expect(await copy.importFiles(files)).toMatchObject({ status: "succeeded", rejectedRowsUrl: null });
  expect(await answersOf(copy)).toEqual(await answersOf(rig));
  for (const id of ["007", "eve"]) expect(await copy.client.getUser(id)).toEqual(await client.getUser(id));
  expect((await copy.client.getUser("ann")).tips).toEqual((await client.getUser("ann")).tips);
  expect((await copy.active()).counts).toEqual((await rig.active()).counts);
});

test("no cell of a CSV export starts a formula", async () => {
  const texts = ["=1+1", "+a", "-a", "@a", "\t=a"];
  const places = texts.map((text) => placeFact(text, { name: text, categories: [text] }));
  const rig = await startRig({ facts: [...places, userFact("=user", texts)] });
  const files = Object.values(await exported(rig, "csv"));
  const cells = files.flatMap((text) => parse(text, { bom: true }).flat());
  expect(cells.filter((cell) => cell.includes("=1+1"))).toHaveLength(4);
  expect(cells.filter((cell) => /^[=+\-@\t]/.test(cell))).toEqual([]);
});

test("an export that is larger than its buffers comes out whole, or fails with its cause", async () => {
  const times = Array.from({ length: 40_000 }, (_, minute) => minute * MINUTE);
  const visits = new Map([["p1", { times, untimed: 0 }]]);
  const rig = await startRig({ facts: [placeFact("p1"), userFact("regular", [], { visits })] });
  expect((await exported(rig, "jsonl"))["visits.jsonl"].trim().split("\n")).toHaveLength(times.length);

  for (const isFaulty of [(_, [key]) => /visits/.test(key), (call) => call === "facts.scanWithEdits"]) {
    const { id } = await rig.client.startExport();
    const failing = intercepted(rig.job, (call, args) => {
      if (isFaulty(call, args)) throw new StoreUnavailableError("It is down.");
    });
    await expect(rig.run(failing)).rejects.toThrow("It is down.");
    expect(await rig.client.getExport(id)).toMatchObject({
      status: "failed",
      error: "It is down.",
      files: [],
    });
  }
});

test("an export that kills the job reads as failed, and holds up no rebuild", async () => {
  const rig = await startCityRig();
  const { id } = await rig.client.startExport();
  await rig.requestRebuild();
  await runUntil(rig, (call) => call === "facts.scanWithEdits");
  rig.clock.advance(16 * MINUTE);
  const failure = { status: "failed", error: expect.stringContaining("killed") };
  expect(await rig.client.getExport(id)).toMatchObject(failure);
  expect((await rig.run()).built).toHaveLength(1);
  expect(await rig.client.getExport(id)).toMatchObject(failure);
});

test("an export that is asked for during a failing rebuild is written by a new run", async () => {
  const rig = await startCityRig();
  await rig.addPlace("new");
  let id;
  let wakes;
  async function buildOnce() {
    ({ id } = await rig.client.startExport());
    await rig.run();
    wakes = rig.wakes.count;
    throw new Error("no");
  }
  await expect(rig.run({ build: buildOnce })).rejects.toThrow();
  expect(rig.wakes.count).toBe(wakes + 1);
  await expect(rig.run({ build: () => Promise.reject(new Error("no")) })).rejects.toThrow();
  expect(rig.wakes.count).toBe(wakes + 1);
  expect((await rig.client.getExport(id)).status).toBe("succeeded");
});
