import { expect, test } from "vitest";
import { loadCity } from "../../cli/city-files.ts";
import { buildModel } from "../../shared/engine/build/build.ts";
import { encodeModel, modelChecksum } from "../../shared/engine/model-file/file.ts";
import { share } from "../../shared/jobs/shared-memory.ts";
import { withWorkerPool, workerFile } from "../../shared/jobs/workers.ts";

test("threads build the same bytes as one thread does", async () => {
  const { city } = await loadCity("sample/thessaloniki");
  const onThreads = await withWorkerPool(workerFile(), (parallel) => buildModel(city, { parallel }), 3);
  expect(modelChecksum(encodeModel(onThreads))).toBe(modelChecksum(encodeModel(await buildModel(city))));
});

test("a thread that fails, or never starts, fails the build", async () => {
  const unknownTask = (parallel) => parallel({ name: "unknown" }, {}, [[0, 1]]);
  await expect(withWorkerPool(workerFile(), unknownTask, 1)).rejects.toThrow("No task is called unknown");
  await expect(withWorkerPool("./no-such-worker.mjs", unknownTask, 1)).rejects.toThrow(/no-such-worker/);
});

test("an array that changed between calls is shared as it is now", () => {
  const weights = Float32Array.of(1, 2);
  share({ weights });
  weights[1] = 5;
  const shared = share({ nested: [{ weights }] }).nested[0].weights;
  expect(shared.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect([...shared]).toEqual([1, 5]);
});
