import { afterAll, beforeAll, expect, test } from "vitest";
import { createClient } from "../../../client/index.ts";
import { DAY_MS } from "../../../shared/control/records.ts";
import { movedClock, startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";
import { allItems } from "../../support/table.ts";

const clock = movedClock();
let service;
let city;
beforeAll(async () => {
  service = await startService({ facts: smallTown, now: clock.now, proxied: true });
  city = service.clients.public;
});
afterAll(() => service.close());

async function callsDuring(work) {
  const before = service.proxy.calls.length;
  await work();
  return service.proxy.calls.slice(before);
}

test("an instance's first answer reads the secret with the keys, and no answer writes", async () => {
  const cold = await service.startInstance();
  const calls = await callsDuring(() => cold.clients.public.recommend({ scenario: "home" }));
  expect(calls.filter(({ isWrite }) => isWrite)).toEqual([]);
  expect(JSON.stringify(calls)).not.toContain("token-secret");
});

test("usage counts by day, scenario, position across pages, and place; it names no user", async () => {
  const facts = await allItems(service.table);
  const request = { userId: "ann", scenario: "home", limit: 2 };
  const first = await service.client.recommend(request);
  const second = await service.client.recommend({ ...request, cursor: first.nextCursor });
  const [, clicked] = placeIdsOf(second);
  await city.sendFeedback({ answerId: first.answerId, shown: placeIdsOf(first) });
  clock.advance(DAY_MS);
  const other = await service.startInstance();
  for (const client of [city, other.clients.public, city]) {
    await client.sendFeedback({ answerId: second.answerId, clicked: [clicked, clicked] });
  }
  const usage = await service.client.getUsage();
  expect(usage).toMatchObject({
    totals: { answers: 2, shown: 3, clicked: 1, saved: 0 },
    days: [
      { day: "2030-01-01", shown: 2 },
      { day: "2030-01-02", clicked: 1 },
    ],
    scenarios: [{ scenario: "home", answers: 2 }],
    positions: [{ position: 1 }, { position: 2 }, { position: 4, clicked: 1 }],
  });
  expect(usage.places[0]).toEqual({
    placeId: clicked,
    name: second.items[1].name,
    shown: 1,
    clicked: 1,
    saved: 0,
  });
  const totals = async (query) => (await service.client.getUsage(query)).totals;
  expect(await totals({ until: "2030-01-01" })).toMatchObject({ shown: 2 });
  expect(await totals({ placeId: clicked })).toMatchObject({ shown: 1 });
  expect(await totals({ scenario: "email" })).toMatchObject({ answers: 0 });
  expect(await totals({ from: "2001-01-01", until: "2001-02-01" })).toMatchObject({ answers: 0 });

  expect(await allItems(service.table)).toHaveLength(facts.length);
  expect(JSON.stringify(await allItems(service.usageTable))).not.toMatch(/\bann\b/);
});

test("bad feedback is refused whole, and stores nothing", async () => {
  const answer = await city.recommend({ limit: 2 });
  const { answerId } = answer;
  const refuses = (body, field) =>
    expect(city.sendFeedback(body)).rejects.toMatchObject({ status: 400, field });
  const calls = await callsDuring(async () => {
    await refuses({ answerId, shown: placeIdsOf(answer), clicked: ["hideout"] }, "clicked.0");
    await refuses({ answerId: answerId.replace("1_", "1_A") }, "answerId");
    clock.advance(7 * DAY_MS);
    await refuses({ answerId }, "answerId");
  });
  expect(calls.filter(({ isWrite }) => isWrite)).toEqual([]);
  for (const query of [{ from: "yesterday" }, { from: "2030-02-30" }, { from: "2031-01-01" }]) {
    await expect(service.client.getUsage(query)).rejects.toMatchObject({ status: 400, field: "from" });
  }
});

test("a scenario must be on the city's list", async () => {
  await expect(city.recommend({ scenario: "map" })).rejects.toThrow(/home, nearby/);
  await service.client.putScenarios({ scenarios: ["home", "map"] });
  expect((await city.recommend({ scenario: "map" })).items).toHaveLength(10);
});

test("the client asks the browser to finish sending feedback after its page closes", async () => {
  const sent = [];
  const spy = (url, init) => sent.push(init.keepalive) && fetch(url, init);
  const client = createClient({ url: service.url, key: service.keys.public, fetch: spy });
  await client.sendFeedback({ answerId: (await client.recommend()).answerId });
  expect(sent).toEqual([false, true]);
});

test("rows read the profile once, repeat no place, and are the answers that they would be apart", async () => {
  const own = [
    { limit: 3 },
    { kinds: ["cafe"], limit: 2 },
    { similarity: "cosine", limit: 100, exclude: ["p9"] },
  ];
  await service.client.recommend();
  let rows;
  const calls = await callsDuring(async () => {
    ({ rows } = await service.client.recommendRows({ userId: "ann", scenario: "home", rows: own }));
  });
  expect(calls.filter((call) => JSON.stringify(call).includes("user#ann"))).toHaveLength(1);
  const shown = [];
  for (const [i, row] of own.entries()) {
    const apart = await service.client.recommend({
      userId: "ann",
      ...row,
      exclude: [...(row.exclude ?? []), ...shown],
    });
    expect([rows[i].method, rows[i].items]).toEqual([apart.method, apart.items]);
    shown.push(...placeIdsOf(apart));
    await city.sendFeedback({ answerId: rows[i].answerId, shown: placeIdsOf(apart) });
  }
  const next = await service.client.recommend({
    userId: "ann",
    ...own[1],
    cursor: rows[1].nextCursor ?? undefined,
  });
  expect(placeIdsOf(next).filter((id) => placeIdsOf(rows[1]).includes(id))).toEqual([]);
});

test.each([
  [{ rows: [] }, 400, "rows"],
  [{ limit: 100, rows: [{}, {}, {}] }, 400, "rows"],
  [{ rows: [{}, { limt: 3 }] }, 400, "rows.1.limt"],
  [{ rows: [{}, { cursor: "abc" }] }, 400, "rows.1.cursor"],
  [{ rows: [{ scenario: "nowhere" }] }, 400, "rows.0.scenario"],
  [{ rows: [{}, { userId: "ann" }] }, 403, "rows.1.userId"],
  [{ userId: "ann", rows: [{}] }, 403, "userId"],
])("rows %j are refused", async (body, status, field) => {
  await expect(city.recommendRows(body)).rejects.toMatchObject({ status, field });
});
