import { expect, test } from "vitest";
import { dueRequest, editGapMs, withEditsCharged } from "../../shared/control/pacing.ts";
import { withRequest } from "../../shared/control/queue.ts";
import { INITIAL_STATE } from "../../shared/control/records.ts";
import { DAY, MINUTE, startCityRig } from "./rig.ts";

const SECOND = 1_000;
const USD = { gbSecond: 0.0000133334, scanOf20Mb: 0.00061, otherCalls: 0.00007, metric: 0.3 };

function trickle(editEveryMs, durationMs, memoryMb, scanned) {
  let state = INITIAL_STATE;
  let [rebuilds, lastAt, longestGapMs] = [0, 0, 0];
  for (let now = 0; now < 30 * DAY; now += editEveryMs) {
    state = withRequest(state, "edit", now);
    if (!dueRequest(state, now)) continue;
    rebuilds++;
    now += durationMs;
    [lastAt, longestGapMs] = [now, Math.max(longestGapMs, now - lastAt)];
    state = withEditsCharged({ ...state, pending: null }, editGapMs({ durationMs, memoryMb, scanned }), now);
  }
  const lambda = (durationMs / SECOND) * (memoryMb / 1024) * USD.gbSecond;
  return { longestGapMs, usd: USD.metric + rebuilds * (lambda + scanned * USD.scanOf20Mb + USD.otherCalls) };
}

test.each([
  [10 * SECOND, 10 * SECOND, 3008],
  [10 * SECOND, 30 * SECOND, 3008],
  [MINUTE, MINUTE, 3008],
  [20 * MINUTE, MINUTE, 3008],
  [MINUTE, 10 * MINUTE, 10_240],
])(
  "an edit every %i ms, with scans and builds of %i ms at %i MB, costs under 5 US dollars a month",
  (...edits) => {
    expect(trickle(...edits, true).usd).toBeLessThan(5);
  },
);

test.each([
  [SECOND / 2, 1],
  [3 * SECOND, 2],
  [10 * SECOND, 5],
])(
  "with rebuilds of %i ms and no scan, a trickle is built within %i minutes, for under 5 dollars",
  (durationMs, minutes) => {
    const { usd, longestGapMs } = trickle(5 * SECOND, durationMs, 3008, false);
    expect(usd).toBeLessThan(5);
    expect(longestGapMs).toBeLessThanOrEqual(minutes * MINUTE);
  },
);

test("a lone edit is built at once, and a run of them is gathered and keeps the day's earlier models", async () => {
  const rig = await startCityRig();
  await rig.rebuild();
  const earlier = (await rig.models()).map(({ id }) => id);
  const other = await rig.startInstance();
  let wakes = rig.wakes.count;
  let builds = 0;
  async function after(ms) {
    rig.clock.advance(ms);
    await Promise.all([rig.client.health(), other.client.health()]);
    if (rig.wakes.count > wakes) builds += (await rig.run({ editGapMs })).built.length;
    wakes = rig.wakes.count;
  }
  for (let edit = 0; edit < 14; edit++) {
    await rig.addPlace(`place-${edit}`);
    await after(SECOND / 2);
    if (edit === 0) expect(builds).toBe(1);
  }
  await after(MINUTE);
  expect([builds, (await rig.active()).counts.places]).toEqual([3, 17]);

  for (let edit = 0; edit < 11; edit++) {
    await rig.addPlace(`later-${edit}`);
    await after(20 * MINUTE);
  }
  expect((await rig.models()).map(({ id }) => id)).toEqual(expect.arrayContaining(earlier));
});

test("held edits wake the job once, and go along with any other rebuild", async () => {
  const rig = await startCityRig();
  await rig.addPlace("first");
  await rig.run({ editGapMs });
  const wakes = rig.wakes.count;
  await rig.addPlace("held");
  expect(await rig.run({ editGapMs })).toEqual({ status: "done", built: [] });
  expect(rig.wakes.count).toBe(wakes);
  for (let minute = 0; minute < 3; minute++) {
    rig.clock.advance(MINUTE);
    await rig.client.health();
  }
  expect(rig.wakes.count).toBe(wakes + 1);
  await rig.run({ editGapMs });
  await rig.addPlace("taken along");
  await rig.run({ editGapMs }, "schedule");
  expect((await rig.active()).counts.places).toBe(6);
});

test("a request lists 100 edited ids, and none once it is for more than those", () => {
  const edit = (state, i) => withRequest(state, "edit", 0, ["places", `p${i}`]);
  const full = [...Array(100).keys(), 7].reduce(edit, INITIAL_STATE);
  expect(full.pending.edited.places).toHaveLength(100);
  for (const state of [edit(full, 100), withRequest(edit(INITIAL_STATE, 0), "import", 0)])
    expect(edit(state, 0).pending.edited).toBeUndefined();
});
