import { expect, test } from "vitest";
import { StoreUnavailableError } from "../../shared/ports/problem.ts";
import { DAY, FILES, intercepted, placesFile, runUntil, startCityRig, startRig } from "./rig.ts";

const BAD_RATINGS = "user_id,place_id,rating\nuser-cy,p1,4\nuser-cy,p2,9\nuser-cy,nowhere,3\n";
const almostOver = { remainingMs: () => 1_000 };

test("an import reports its counts, names its rebuild and leaves no upload behind", async () => {
  const rig = await startRig();
  const { status, report, rebuild } = await rig.importFiles(FILES);
  expect(status).toBe("succeeded");
  expect(report.tables.visits).toEqual({ read: 3, accepted: 3, duplicates: 0, rejected: 0 });
  expect((await rig.get(`/v1/rebuilds/${rebuild}`)).model).toBe((await rig.active()).id);
  expect(await rig.keysUnder("uploads/")).toEqual([]);
});

test("bad rows are reported by file, line and cause, and nothing is stored", async () => {
  const rig = await startCityRig();
  const { status, report } = await rig.importFiles({
    "ratings.csv": BAD_RATINGS,
    "places.csv": "place_id\np4\n",
  });
  expect(status).toBe("failed");
  expect(report.problems.map(({ file, line }) => `${file}:${line}`)).toEqual([
    "ratings.csv:3",
    "ratings.csv:4",
  ]);
  expect((await rig.active()).counts).toMatchObject({ places: 3, users: 2 });
  expect(rig.logLines.join()).not.toMatch(/user-cy|nowhere|ratings\.csv/);
});

test("skipInvalid stores the other rows, and offers the rejected ones", async () => {
  const rig = await startCityRig();
  const { status, rejectedRowsUrl } = await rig.importFiles(
    { "ratings.csv": BAD_RATINGS },
    { skipInvalid: true },
  );
  expect(status).toBe("succeeded");
  expect((await rig.get("/v1/users/user-cy")).ratings).toEqual({ p1: 4 });
  expect(await (await fetch(rejectedRowsUrl)).text()).toContain("nowhere");
});

test("a file that can't be read fails the import, even with skipInvalid", async () => {
  const rig = await startRig();
  const files = { ...FILES, "ratings.csv": "colour,shape\nred,round\n" };
  const { status, report } = await rig.importFiles(files, { skipInvalid: true });
  expect([status, report.unreadable[0].file]).toEqual(["failed", "ratings.csv"]);
  expect(await rig.models()).toEqual([]);
});

test("replacing places makes rows that name the old ones bad", async () => {
  const rig = await startCityRig();
  const places = { "places.csv": "place_id\np1\n" };
  expect((await rig.importFiles({ ...FILES, ...places }, { replace: ["places"] })).status).toBe("failed");
  expect((await rig.importFiles(places, { replace: ["places"] })).status).toBe("succeeded");
  expect((await rig.active()).counts.places).toBe(1);
});

test("replacing a table that the files don't hold removes nothing", async () => {
  const rig = await startCityRig();
  const { status } = await rig.importFiles({ "places.csv": FILES["places.csv"] }, { replace: ["visits"] });
  expect([status, (await rig.active()).counts.visits]).toEqual(["failed", 3]);
});

test("a commit needs every file, and may be repeated", async () => {
  const rig = await startRig();
  const files = [{ name: "places.csv", bytes: 12 }];
  const { body } = await rig.call("POST", "/v1/imports", { body: { files } });
  const commit = () => rig.call("POST", `/v1/imports/${body.id}/commit`);
  expect(await commit()).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining("places.csv") },
  });
  await fetch(body.files[0].url, { method: "PUT", body: "place_id\np1\n" });
  const first = await commit();
  expect([first.status, (await commit()).body]).toEqual([202, first.body]);
  await rig.run();
  expect((await commit()).body).toMatchObject({ status: "succeeded", rebuild: first.body.rebuild });
  expect((await rig.run()).built).toEqual([]);
});

test.each([
  [{ files: [] }, "files"],
  [{ files: [{ name: "a.csv", bytes: 2 ** 31 + 1 }] }, "files"],
  [{ files: Array(2).fill({ name: "a.csv", bytes: 1 }) }, "files"],
  [{ files: [{ name: "a.csv", bytes: 1 }], as: "people" }, "as"],
])("%j is refused by field", async (body, field) => {
  const rig = await startRig();
  const answer = await rig.call("POST", "/v1/imports", { body });
  expect([answer.status, answer.body.field]).toEqual([400, expect.stringContaining(field)]);
});

test("a file that is uploaded again after the commit isn't imported in its place", async () => {
  const rig = await startCityRig();
  const { id } = await rig.commit({ "places.csv": "place_id\np4\n" });
  await rig.blobs.write(`uploads/${id}/0`, Buffer.from("place_id\np5\n"));
  await rig.run();
  expect([(await rig.get(`/v1/imports/${id}`)).status, (await rig.active()).counts.places]).toEqual([
    "failed",
    3,
  ]);
});

test("imports are applied in the order of their commits", async () => {
  const rig = await startRig();
  const second = await rig.upload({ "places.csv": "place_id,name\np1,Second\n" });
  rig.clock.advance(1_000);
  await rig.commit({ "places.csv": "place_id,name\np1,First\n" });
  rig.clock.advance(1_000);
  await rig.call("POST", `/v1/imports/${second}/commit`);
  await rig.run();
  expect((await rig.get("/v1/places/p1")).name).toBe("Second");
});

test("a long import goes on in new runs, and no model or export is made until it is complete", async () => {
  const rig = await startCityRig();
  const visits = Array.from({ length: 1_100 }, (_, user) => `u${user},p3\n`).join("");
  const { id, rebuild } = await rig.commit({ "visits.csv": `user_id,place_id\n${visits}` });
  const wakes = rig.wakes.count;
  expect(await rig.run(almostOver)).toEqual({ status: "continued", built: [] });
  expect(rig.wakes.count).toBe(wakes + 1);
  expect(await rig.get(`/v1/imports/${id}`)).toMatchObject({ status: "running", progress: { done: 1_000 } });
  expect((await rig.get(`/v1/rebuilds/${rebuild}`)).status).toBe("running");

  // The rows were checked against the places of that moment, and must not turn bad half way.
  await rig.call("DELETE", "/v1/places/p3");
  const exported = (await rig.call("POST", "/v1/exports", { body: {} })).body.id;
  while ((await rig.run(almostOver)).status === "continued") expect(await rig.models()).toHaveLength(1);
  expect((await rig.get(`/v1/imports/${id}`)).status).toBe("succeeded");
  expect((await rig.active()).counts.users).toBe(1_102);
  expect((await rig.get(`/v1/exports/${exported}`)).status).toBe("succeeded");
});

/** A city in which an import of places has stored its first thousand, and then failed for a day. */
async function givenUpHalfWay() {
  const rig = await startCityRig();
  const { id } = await rig.commit({ "places.csv": placesFile(1_100) });
  await rig.run(almostOver);
  const stuck = intercepted(rig.job, (call) => {
    if (call === "facts.importChanges") throw new Error("stuck");
  });
  for (let attempt = 0; attempt < 3; attempt++) await expect(rig.run(stuck)).rejects.toThrow("Unexpected");
  await expect(rig.night(stuck)).rejects.toThrow(/given up.*: places\./);
  const error = expect.stringContaining("Some rows were stored");
  expect(await rig.get(`/v1/imports/${id}`)).toMatchObject({ status: "failed", error });
  return rig;
}

test("an import that is given up half way holds back every model until its tables are imported again", async () => {
  const rig = await givenUpHalfWay();
  await rig.requestRebuild();
  await rig.commit({ "visits.csv": FILES["visits.csv"] });
  await rig.drop({ "places.csv": "place_id\np1\n" });
  await expect(rig.run()).rejects.toThrow("given up");
  expect(await rig.models()).toHaveLength(1);
  await rig.importFiles({ "places.csv": placesFile(1_100) });
  expect((await rig.active()).counts.places).toBe(1_100);
});

test("it doesn't keep an erased user in the active model", async () => {
  const rig = await givenUpHalfWay();
  await rig.client.eraseUser("user-ann");
  rig.clock.advance(13 * DAY);
  await rig.night();
  expect(await rig.filesHolding("user-ann")).toEqual([]);
});

test("an outage doesn't count against an import's files", async () => {
  const rig = await startRig();
  const { id } = await rig.commit(FILES);
  const down = intercepted(rig.job, (call) => {
    if (call === "blobs.stream") throw new StoreUnavailableError("The bucket is down.");
  });
  for (let attempt = 0; attempt < 4; attempt++) await expect(rig.run(down)).rejects.toThrow("down");
  await rig.run();
  expect((await rig.get(`/v1/imports/${id}`)).status).toBe("succeeded");
});

test("an upload that is never committed blocks nothing, and is deleted after a day", async () => {
  const rig = await startCityRig();
  const id = await rig.upload(FILES);
  await rig.requestRebuild();
  const paused = await runUntil(rig, (call) => call === "facts.scanFacts");
  expect((await paused.resume()).built).toHaveLength(1);
  expect(await rig.keysUnder("uploads/")).toHaveLength(2);
  await rig.night();
  expect(await rig.keysUnder("uploads/")).toEqual([]);
  expect((await rig.call("POST", `/v1/imports/${id}/commit`)).status).toBe(409);
});

test("a refused import builds nothing, even where live writes are new", async () => {
  const rig = await startCityRig();
  await rig.client.putRating("user-ann", "p3", { rating: 5 });
  const { rebuild } = await rig.importFiles({ "ratings.csv": BAD_RATINGS });
  expect(await rig.client.getRebuild(rebuild)).toMatchObject({ status: "succeeded", built: false });
});

test("skipping every row doesn't empty the table that they were to replace", async () => {
  const rig = await startCityRig();
  const files = { "visits.csv": "user_id,place_id\nuser-ann,nowhere\n" };
  const { status } = await rig.importFiles(files, { replace: ["visits"], skipInvalid: true });
  expect([status, (await rig.client.getUser("user-ann")).visits]).toEqual(["failed", { p1: 1, p2: 1 }]);
});

test("a commit that can't wake the job answers 503, and is mended by sending it again", async () => {
  const rig = await startRig();
  const id = await rig.upload(FILES);
  const { wakeJob } = rig.services;
  rig.services.wakeJob = () => Promise.reject(new StoreUnavailableError("Lambda is down."));
  await expect(rig.client.commitImport(id)).rejects.toMatchObject({ status: 503 });
  rig.services.wakeJob = wakeJob;
  const { rebuild } = await rig.client.commitImport(id);
  expect(rig.wakes.count).toBe(1);
  await rig.run();
  expect(await rig.client.getRebuild(rebuild)).toMatchObject({ status: "succeeded", built: true });
});

test("a long check shows its progress", async () => {
  const rig = await startRig();
  const { id } = await rig.commit(FILES);
  const slow = intercepted(rig.job, (call) => call === "blobs.stream" && rig.clock.advance(2_000));
  const paused = await runUntil({ ...rig, job: slow }, (call) => call === "blobs.write");
  const bytes = Object.values(FILES).join("").length;
  expect((await rig.client.getImport(id)).progress).toEqual({ step: "checking", done: bytes, total: bytes });
  await paused.resume();
});
