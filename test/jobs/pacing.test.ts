import { expect, test } from "vitest";
import { dueRequest, editGapMs, withEditsCharged } from "../../shared/control/pacing.ts";
import { withRequest } from "../../shared/control/queue.ts";
import { INITIAL_STATE } from "../../shared/control/records.ts";
import { DAY, MINUTE, startCityRig } from "./rig.ts";

const SECOND = 1_000;
const USD = { gbSecond: 0.0000133334, scanOf20Mb: 0.00061, otherCalls: 0.00007, metric: 0.3 };

function monthlyUsd(editEveryMs, buildMs, memoryMb) {
  let state = INITIAL_STATE;
  let rebuilds = 0;
  for (let now = 0; now < 30 * DAY; now += editEveryMs) {
    state = withRequest(state, "edit", now);
    if (!dueRequest(state, now)) continue;
    rebuilds++;
    now += buildMs;
    state = withEditsCharged({ ...state, pending: null }, editGapMs(buildMs, memoryMb), now);
  }
  const lambda = (buildMs / SECOND) * (memoryMb / 1024) * USD.gbSecond;
  return USD.metric + rebuilds * (lambda + USD.scanOf20Mb + USD.otherCalls);
}

test.each([
  [10 * SECOND, 10 * SECOND, 3008],
  [10 * SECOND, 30 * SECOND, 3008],
  [MINUTE, MINUTE, 3008],
  [20 * MINUTE, MINUTE, 3008],
  [MINUTE, 10 * MINUTE, 10_240],
])("an edit every %i ms, with builds of %i ms at %i MB, costs under 5 US dollars a month", (...trickle) => {
  expect(monthlyUsd(...trickle)).toBeLessThan(5);
});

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
    await after(10 * SECOND);
    if (edit === 0) expect(builds).toBe(1);
  }
  await after(3 * MINUTE);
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
