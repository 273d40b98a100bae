import { afterAll, beforeAll, expect, test } from "vitest";
import { backUp } from "../../support/backup.ts";
import { startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";
import { allItems } from "../../support/table.ts";

let service;
let client;
beforeAll(async () => {
  service = await startService({ facts: smallTown });
  ({ client } = service);
});
afterAll(() => service.close());

test.each(["auto", "lists", "neighbours", "popular"])(
  "under %s a dismissed place leaves the answer, every other score stays, and it can come back",
  async (method) => {
    const ask = async (userId = "ann") => (await client.recommend({ userId, method, limit: 100 })).items;
    const [before, others] = [await ask(), await ask("eve")];
    await client.putDismissal("ann", before[0].placeId);
    expect([await ask(), await ask("eve")]).toEqual([before.slice(1), others]);
    await client.deleteDismissal("ann", before[0].placeId);
    expect(await ask()).toEqual(before);
  },
);

test("rows, experiments and plans leave it out too, even if it is saved; a named stop stays", async () => {
  const day = { from: "2030-01-02T10:00:00Z", until: "2030-01-02T18:00:00Z" };
  const plan = { userId: "eve", start: { lat: 40, lon: 22 } };
  await client.addBookmark("eve", "saved", "p5");
  expect(placeIdsOf({ items: (await client.planItinerary({ ...plan, ...day })).stops })).toContain("p5");

  await client.putDismissal("eve", "p5");
  const { id } = await client.startExperiment({ name: "Test", challenger: { method: "popular" } });
  const everything = { userId: "eve", includeSeen: true, limit: 100 };
  const answers = [
    await client.recommend(everything),
    await client.recommend({
      people: [{ userId: "eve" }, { userId: "loner" }],
      includeSeen: true,
      limit: 100,
    }),
    await client.recommendRows({ ...everything, rows: [{ candidates: ["p5"] }, {}] }),
  ];
  const stops = [
    await client.planItinerary({ ...plan, ...day }),
    ...(await client.planTrip({ ...plan, days: [day] })).days,
  ];
  const pages = [answers[0], answers[1], ...answers[2].rows, ...stops.map(({ stops: items }) => ({ items }))];
  expect(pages.flatMap(placeIdsOf)).not.toContain("p5");
  const named = await client.planItinerary({ ...plan, ...day, stops: [{ placeId: "p5" }] });
  expect(placeIdsOf({ items: named.stops })).toContain("p5");
  await client.stopExperiment(id);
});

test("a guest dismisses with their token, and it follows a merge, is in a backup, and is erased", async () => {
  const { key } = await client.createKey({ role: "public", guests: true });
  const guest = (await service.call("POST", "/v1/guests", { key })).body;
  const dismiss = (placeId) =>
    service.call("PUT", `/v1/users/${guest.userId}/dismissed/${placeId}`, { key: guest.token });
  expect([
    (await dismiss("p7")).status,
    (await dismiss("p7")).status,
    (await dismiss("moon")).status,
  ]).toEqual([204, 204, 404]);
  await client.putDismissal("zoe", "p8");
  await client.mergeUser("zoe", { from: guest.userId });
  expect((await client.getUser("zoe")).dismissed).toEqual([{ placeId: "p7" }, { placeId: "p8" }]);
  const backup = async () => Object.values(await backUp({ bulk: service.job.facts }, "csv")).join();
  expect(await backup()).toMatch(/zoe,p7\s+zoe,p8/);
  await client.eraseUser("zoe");
  expect(await backup()).not.toContain("zoe");
  expect((await allItems(service.table)).filter(({ pk }) => pk === "user#zoe")).toHaveLength(1);
});
