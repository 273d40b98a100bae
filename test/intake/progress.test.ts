import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { withSteps } from "../../cli/progress.ts";
import { read } from "./files.ts";

/** What is written when these steps are reported, each at its time. */
async function written(isTTY, reports) {
  const stream = Object.assign(new PassThrough({ encoding: "utf8" }), { isTTY });
  let now = 0;
  const work = async (show) => {
    for (const [time, step, done] of reports) {
      now = time;
      show(step, done, 10);
    }
  };
  await withSteps(work, stream, () => now);
  return stream.read();
}

const HALF = `Checking [${"=".repeat(15)}${"-".repeat(15)}] 50%`;

test("progress shows only once the work has proved long, and a log gets no line twice", async () => {
  expect(await written(false, [[0, "Checking", 1]])).toBeNull();
  expect(
    await written(false, [
      [1000, "Checking", 5],
      [2000, "Checking", 6],
      [60_000, "Checking", 5],
    ]),
  ).toBe(`${HALF}\n`);
});

test("on a terminal each bar replaces the last, and the line is left empty", async () => {
  const text = await written(true, [
    [1000, "Checking", 5],
    [1001, "Storing", 0],
  ]);
  expect(text.split("\r\x1b[K")).toEqual(["", HALF, `Storing [${"-".repeat(30)}] 0%`, ""]);
});

test("progress counts each byte once, though an ambiguous date has the file read twice", async () => {
  const files = {
    "places.csv": "id\np\n",
    "visits.csv": "user,place,time\nu,p,01/02/2024\nu,p,25/02/2024\n",
  };
  const steps = [];
  await read(files, { chunkBytes: 8, onProgress: (done, total) => steps.push(done / total) });
  expect(steps).toEqual(steps.toSorted((a, b) => a - b));
  expect(steps.at(-1)).toBe(1);
});
