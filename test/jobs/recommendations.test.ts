import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { placeFact, profilesIn, userFact } from "../support/cities.ts";
import { terminal } from "../support/command-line.ts";
import { smallTown } from "../support/small-town.ts";
import { startRig } from "./rig.ts";

const USERS = profilesIn(smallTown)
  .map(({ id }) => id)
  .sort();

async function fileOf({ client }, id) {
  const { files } = await client.getExport(id);
  expect(files).toHaveLength(1);
  return (await fetch(files[0].url)).text();
}
const linesOf = (text) => text.trim().split("\n").map(JSON.parse);

test.each([undefined, "museums or bars, not place 2"])(
  "each user's line is the API's answer to the wish %j, with live writes, closures and erasures",
  async (q) => {
    const rig = await startRig({ facts: smallTown });
    const { client } = rig;
    await client.addBookmark("newcomer", "saved", "p1");
    await client.patchPlace("p3", { closed: true });
    await client.eraseUser("dan");
    const recommendations = { q, limit: 4, ratings: { p2: 1 }, exclude: ["p4"] };
    const { id } = await client.startExport({ recommendations });
    const expected = [];
    for (const userId of [...USERS.filter((user) => user !== "dan"), "newcomer"].sort()) {
      const { model, items } = await client.recommend({ ...recommendations, userId });
      expected.push({ userId, model, items });
    }
    await rig.run();
    expect(linesOf(await fileOf(rig, id))).toEqual(expected);
  },
);

test("it goes on past the time limit, lets a rebuild in, and has each user once", async () => {
  const rig = await startRig({ facts: smallTown });
  const { id } = await rig.client.startExport({ recommendations: { limit: 2 } });
  const hurried = () => rig.run({ remainingMs: () => 1_000 });
  expect((await hurried()).status).toBe("continued");
  expect(await rig.client.getExport(id)).toMatchObject({ status: "running", files: [] });
  await rig.requestRebuild();
  expect((await hurried()).built).toHaveLength(1);
  while ((await hurried()).status === "continued");
  expect(linesOf(await fileOf(rig, id)).map(({ userId }) => userId)).toEqual(USERS);
});

test("more users than memory takes at once come out whole, and in CSV a name stays text", async () => {
  const users = Array.from({ length: 130 }, (_, n) => userFact(`u${n}`, ["a"]));
  const rig = await startRig({ facts: [placeFact("a"), placeFact("b", { name: "=1+1" }), ...users] });
  const { id } = await rig.client.startExport({ format: "csv", recommendations: {} });
  await rig.run({ rebuildMemoryMb: 1 });
  const rows = parse(await fileOf(rig, id), { bom: true, columns: true });
  expect(rows.map((row) => row.user_id)).toEqual(users.map(({ profile }) => profile.id).sort());
  expect(rows[0]).toMatchObject({ rank: "1", place_id: "b", name: "'=1+1" });
});

test("a request for one user, a bad one, or one to a city with no model is refused", async () => {
  const { client } = await startRig();
  const start = (recommendations) => expect(client.startExport({ recommendations })).rejects;
  await start({ userId: "ann" }).toMatchObject({ status: 400, field: "recommendations.userId" });
  await start({ limit: 0 }).toMatchObject({ status: 400, field: "recommendations.limit" });
  await start({}).toMatchObject({ status: 409 });
});

test("placewise export --recommendations saves the file", async () => {
  const { run } = await terminal({
    "town/places.csv": "place_id\na\nb\nc\n",
    "town/visits.csv": "user_id,place_id\nann,a\n",
  });
  await run(["import", "town"]);
  const { stdout } = await run(["export", "--recommendations", "--limit", "1", "--json"]);
  expect(JSON.parse(stdout).files).toEqual([
    { path: "town-recommendations/recommendations.jsonl", bytes: expect.any(Number) },
  ]);
});
