import fc from "fast-check";
import { expect, test } from "vitest";
import { buildModel } from "../../../shared/engine/build/build.ts";
import { cityFromFacts } from "../../../shared/engine/dataset/builder.ts";
import { ModelFileError } from "../../../shared/engine/errors.ts";
import { BLOCK_ITEMS } from "../../../shared/engine/model-file/blocks.ts";
import { encodeModel, modelChecksum, openModel } from "../../../shared/engine/model-file/file.ts";
import { ARRAY_TYPES } from "../../../shared/math/sparse.ts";
import { cityFacts, listFact, placeFact } from "../../support/cities.ts";

const fileOf = async (facts) => encodeModel(await buildModel(cityFromFacts(facts)));
const file = await fileOf([placeFact("a"), placeFact("b"), listFact("l", ["a", "b"])]);

test("a model opens as it was built, and the same facts in any order give the same bytes", async () => {
  const twoOrders = cityFacts.chain((facts) =>
    fc.tuple(fc.constant(facts), fc.shuffledSubarray(facts, { minLength: facts.length })),
  );
  await fc.assert(
    fc.asyncProperty(twoOrders, async ([facts, shuffled]) => {
      const model = await buildModel(cityFromFacts(facts));
      const bytes = encodeModel(model);
      expect(openModel(bytes)).toEqual(model);
      expect(modelChecksum(await fileOf(shuffled))).toBe(modelChecksum(bytes));
    }),
    { numRuns: 25 },
  );
});

test("bytes that start off alignment open too", () => {
  const shifted = new Uint8Array(file.length + 1);
  shifted.set(file, 1);
  expect(openModel(shifted.subarray(1))).toEqual(openModel(file));
});

test("arrays of every type and size come back bit for bit", () => {
  const model = openModel(file);
  const values = fc.array(fc.oneof(fc.nat(3), fc.integer(), fc.double()), { maxLength: 200, size: "max" });
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(ARRAY_TYPES)), values, (Type, numbers) => {
      const arrays = { any: Type.from(numbers), ascending: Type.from(numbers).sort(), zeros: new Type(9) };
      expect(openModel(encodeModel({ ...model, arrays })).arrays).toEqual(arrays);
    }),
    { numRuns: 100 },
  );
  const long = new Uint32Array(2 * BLOCK_ITEMS + 5).map((_, i) => 7 * i);
  const bytes = encodeModel({ ...model, long });
  expect(bytes.length - file.length).toBeLessThan(long.length / 100);
  expect(Buffer.from(openModel(bytes).long.buffer).equals(Buffer.from(long.buffer))).toBe(true);
});

test.each([
  ["an empty file", new Uint8Array(0), /empty/],
  ["another kind of file", Buffer.from("place_id,name\n"), /not a Placewise model/],
  ["half a header", file.slice(0, 20), /truncated/],
  ["a truncated file", file.slice(0, -1), /truncated/],
  ["a file with more after it", Buffer.concat([file, Buffer.from("x")]), /altered/],
  ["an altered array", file.with(-20, file.at(-20) ^ 1), /altered/],
  ["a future version", file.with(8, 99), /version 99.*Upgrade/],
])("refuses %s", (_name, bytes, message) => {
  expect(() => openModel(bytes)).toThrow(message);
});

test("refuses a file with any one bit changed", () => {
  fc.assert(
    fc.property(fc.oneof(fc.nat(63), fc.nat(file.length - 1)), fc.nat(7), (at, bit) => {
      expect(() => openModel(file.with(at, file[at] ^ (1 << bit)))).toThrow(ModelFileError);
    }),
    { numRuns: 300 },
  );
});
