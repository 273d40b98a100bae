import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS } from "../../shared/control/records.ts";
import { readAnswerId, signAnswer } from "../../shared/feedback/answer-id.ts";
import { dayOf, foldLog } from "../../shared/feedback/log.ts";
import { recordFeedback } from "../../shared/feedback/record.ts";
import { readTallies, readUsage } from "../../shared/feedback/usage.ts";
import { signToken } from "../../shared/service/auth.ts";
import { putItem } from "../../shared/stores/dynamo/client.ts";
import { dynamoUsageStore } from "../../shared/stores/dynamo/usage.ts";
import { deleteExpired } from "../../shared/stores/local-expiry.ts";
import { movedClock } from "../support/service.ts";
import { bulkyIds, largestItemBytes, openDirectTable } from "../support/table.ts";

const START = Date.UTC(2030, 0, 1);
const ALL = { from: "2030-01-01", until: "2031-01-01", limit: 5_000 };
const answerOf = (key, fields = {}) => ({
  ...{ key, time: START, model: "m", scenario: null, offset: 0, placeIds: ["a", "b", "c"], draft: null },
  ...fields,
});

async function openUsage() {
  const { table, items } = await openDirectTable();
  return { table, items, store: dynamoUsageStore(table), clock: movedClock(START) };
}

test("an id gives back its answer, and no change of one letter passes", () => {
  const { key, ...answer } = answerOf("", { placeIds: ["東.京", '"'], scenario: "home" });
  const id = signAnswer(answer, "secret");
  expect(readAnswerId(id, "secret", START + 7 * DAY_MS - 1)).toMatchObject(answer);
  const altered = [...id].map((letter, i) => id.slice(0, i) + (letter === "A" ? "B" : "A") + id.slice(i + 1));
  for (const other of [...altered, "", `${id}.`, id.slice(0, -1), signToken({ userId: "ann" }, "secret")]) {
    expect(() => readAnswerId(other, "secret", START)).toThrow(/damaged/);
  }
  expect(() => readAnswerId(id, "another", START)).toThrow(/another city/);
  expect(() => readAnswerId(id, "secret", START + 7 * DAY_MS)).toThrow(/week/);
});

/** A store whose call number `failAt` fails, before or after it takes effect. */
function failing(store, failAt, isAfter) {
  let calls = 0;
  const wrap =
    (call) =>
    async (...inputs) => {
      if (calls++ !== failAt) return call(...inputs);
      if (isAfter) await call(...inputs);
      throw new Error("lost");
    };
  return Object.fromEntries(Object.entries(store).map(([name, call]) => [name, wrap(call)]));
}

test("whatever is repeated, retried, raced or folded, each action counts once", async () => {
  const answers = [0, 1, 2].map((i) =>
    answerOf(`k${i}`, {
      offset: i,
      scenario: [null, "home"][i % 2],
      draft: { experiment: "e", credits: [1, -1, 0], voter: null },
    }),
  );
  const places = fc.subarray(["a", "b", "c"]);
  const report = fc.record({ shown: places, clicked: places, saved: places }, { requiredKeys: [] });
  const step = fc.record({
    reports: fc.array(fc.tuple(fc.nat(2), report), { maxLength: 3 }),
    folds: fc.nat(2),
    failAt: fc.nat(6),
    isAfter: fc.boolean(),
    waitMs: fc.constantFrom(0, 61_000, DAY_MS),
  });
  async function holds(steps) {
    const { store, clock } = await openUsage();
    const done = new Map();
    for (const { reports, folds, failAt, isAfter, waitMs } of steps) {
      const faulty = reports.length === 1 ? failing(store, failAt, isAfter) : store;
      const send = (to, [i, each]) => recordFeedback(to, answers[i], each, clock.now);
      await Promise.all([
        ...reports.map((each) => send(faulty, each).catch(() => send(store, each))),
        ...Array.from({ length: folds }, (_, i) =>
          foldLog(failing(store, failAt + 3 * i, isAfter), clock.now()).catch(() => {}),
        ),
      ]);
      for (const [i, { shown = [], clicked = [], saved = [] }] of reports) {
        const was = done.get(i) ?? { shown: [], clicked: [], saved: [] };
        const all = { shown: [...shown, ...clicked, ...saved], clicked, saved };
        for (const action in all) was[action] = [...new Set([...was[action], ...all[action]])];
        done.set(i, was);
      }
      clock.advance(waitMs);
    }
    const usage = await readUsage(store, ALL);
    const count = (action, passes = () => true) =>
      [...done].flatMap(([i, each]) => each[action].filter((place) => passes(i, place))).length;
    const counts = (passes) =>
      Object.fromEntries(["shown", "clicked", "saved"].map((action) => [action, count(action, passes)]));
    expect(usage.totals).toEqual({ answers: done.size, ...counts() });
    for (const row of usage.places) expect(row).toMatchObject(counts((_, place) => place === row.placeId));
    for (const row of usage.scenarios)
      expect(row).toMatchObject(counts((i) => answers[i].scenario === row.scenario));
    for (const row of usage.positions) {
      expect(row).toMatchObject(counts((i, place) => i + "abc".indexOf(place) + 1 === row.position));
    }
    const chosen = [...done.values()].map(({ clicked, saved }) => [...clicked, ...saved]);
    const ledBy = (one, other) => chosen.filter((each) => each.includes(one) && !each.includes(other)).length;
    const tally = (await readTallies(store, ALL.from, ALL.until)).get("e") ?? { wins: 0, losses: 0 };
    expect(tally).toMatchObject({ wins: ledBy("a", "b"), losses: ledBy("b", "a") });
  }
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 7 }), holds), {
    seed: 1,
    numRuns: 40,
  });
});

test("a voter's first answer with a winner counts, and a later click on it can still change that", async () => {
  const { store, clock } = await openUsage();
  const draft = { experiment: "e", credits: [0.7, -0.4, 0], voter: "v" };
  const click = async (key, place) => {
    await recordFeedback(store, answerOf(key, { draft }), { clicked: [place] }, clock.now);
    return (await readTallies(store, ALL.from, ALL.until)).get("e");
  };
  expect(await click("tie", "c")).toBeUndefined();
  expect(await click("first", "a")).toEqual({ wins: 0.7, losses: 0, squares: 0.49 });
  expect(await click("second", "b")).toEqual({ wins: 0.7, losses: 0, squares: 0.49 });
  expect(await click("first", "b")).toEqual({ wins: 0.3, losses: 0, squares: 0.09 });
});

test("the largest reports fold into items that DynamoDB takes, and all expire in time", async () => {
  const { store, clock, table, items } = await openUsage();
  for (let i = 0; i < 24; i++) {
    const placeIds = bulkyIds(100, i).map((id, k) => bulkyIds(5, `${i}-${k}`).join("") + id.slice(0, 20));
    await recordFeedback(store, answerOf(`k${i}`, { placeIds }), { clicked: placeIds }, clock.now);
  }
  clock.advance(61_000);
  await foldLog(store, clock.now());
  expect(largestItemBytes(await items())).toBeLessThan(400_000);
  expect((await readUsage(store, ALL)).totals).toEqual({
    answers: 24,
    shown: 2_400,
    clicked: 2_400,
    saved: 0,
  });

  const partitionsAfter = async (days) => {
    await deleteExpired(table, START + days * DAY_MS);
    return new Set((await items()).map(({ pk }) => pk.split("#")[0]));
  };
  expect(await partitionsAfter(7)).toEqual(new Set(["answer", "summaries"]));
  expect(await partitionsAfter(397)).toEqual(new Set(["summaries"]));
  expect(await partitionsAfter(398)).toEqual(new Set());
});

test("items of format 1 are read, and those of a later format are refused", async () => {
  const { store, table } = await openUsage();
  const body =
    '{"scenarios":[{"scenario":"home","answers":1,"places":[["a",[2,1,1,0]]]}],"experiments":[["e",{"wins":1,"losses":0,"squares":1}]]}';
  const item = { pk: "log#0", sk: "2030-01-02T10:00:00.000Z#k#1", format: 1, body };
  await putItem(table, item);
  const day = dayOf(START + DAY_MS);
  expect((await readUsage(store, ALL)).days).toEqual([{ day, answers: 1, shown: 1, clicked: 1, saved: 0 }]);
  await putItem(table, { ...item, format: 2 });
  await expect(readUsage(store, ALL)).rejects.toThrow(/newer release/);
});
