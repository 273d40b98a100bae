import { expect, test } from "vitest";
import { loadCity } from "../../../cli/city-files.ts";
import { buildModel } from "../../../shared/engine/build/build.ts";
import {
  assertModelFits,
  largestModelBytes,
  leastModelBytes,
} from "../../../shared/engine/build/capacity.ts";
import { modelMemoryBytes } from "../../../shared/engine/model-file/file.ts";
import { SAMPLE_CITY } from "../../support/command-line.ts";

test("the size by which a city is refused before its build is below its model's, even with no stored rows", async () => {
  const { city } = await loadCity(SAMPLE_CITY);
  const length = modelMemoryBytes(await buildModel(city, { requestMemoryMb: 0 }));
  expect(leastModelBytes(city)).toBeLessThan(length);
  expect(leastModelBytes(city)).toBeGreaterThan(length / 6);
});

test("a refusal names a memory size at which the model fits", () => {
  const bytes = 2 * largestModelBytes(1024);
  const needed = 1898;
  expect(() => assertModelFits({ bytes: 1, memoryBytes: bytes }, 1024)).toThrow(
    `Set requestMemoryMb to at least ${needed}`,
  );
  expect(() => assertModelFits({ bytes: 1, memoryBytes: bytes }, needed)).not.toThrow();
});

test("a file that would take too long to download is refused at any memory size", () => {
  expect(() => assertModelFits({ bytes: 1001 * 2 ** 20 }, 10_240)).toThrow(/download only 1000 MB/);
});
