import { deflateRawSync } from "node:zlib";
import type { ArrayType, NumberArray } from "../../math/sparse.ts";
import type { City } from "../dataset/city.ts";
import type { Model } from "../model/model.ts";
import { BLOCK_ITEMS, encodeBlock } from "./blocks.ts";
import { openFormat1 } from "./migration.ts";
import { MODEL_PARTS, PART_NAMES, valueAt } from "./parts.ts";
import {
  AT,
  asBuffer,
  blockChecksum,
  checkLength,
  type Directory,
  HEADER_BYTES,
  MAGIC,
  MODEL_FORMAT_VERSION,
  openFile,
  readHeader,
  sha256,
} from "./reader.ts";

/** A city alone, such as a snapshot, is stored in the same way. */
export function encodeModel(model: City): Uint8Array {
  const { fields, arrays } = splitTree(model);
  const blocks: Buffer[] = [];
  const describe = (array: NumberArray): Directory["arrays"][number] => ({
    type: array.constructor.name as ArrayType,
    length: array.length,
    blocks: Array.from({ length: Math.ceil(array.length / BLOCK_ITEMS) }, (_, i) => {
      const block = encodeBlock(array.subarray(i * BLOCK_ITEMS, (i + 1) * BLOCK_ITEMS));
      blocks.push(block);
      return [block.length, blockChecksum(block)];
    }),
  });
  const directory = deflateRawSync(JSON.stringify({ arrays: arrays.map(describe), fields }));
  const bytes = new Uint8Array(
    blocks.reduce((sum, block) => sum + block.length, HEADER_BYTES + directory.length),
  );
  const file = asBuffer(bytes);
  file.write(MAGIC);
  file.writeUInt32LE(MODEL_FORMAT_VERSION, AT.version);
  file.writeUInt32LE(directory.length, AT.directoryLength);
  file.writeBigUInt64LE(BigInt(file.length), AT.fileLength);
  let end = HEADER_BYTES;
  for (const piece of [directory, ...blocks]) end += piece.copy(file, end);
  file.set(sha256(file.subarray(AT.directoryLength, HEADER_BYTES + directory.length)), AT.checksum);
  return bytes;
}

/** The bytes that a model's arrays take in memory, with every part loaded. */
export const modelMemoryBytes = (model: Model): number =>
  splitTree(model).arrays.reduce((sum, array) => sum + array.byteLength, 0);

/** An array that the model holds in two places is listed once, where it is first needed. */
function splitTree(model: City): { fields: Directory["fields"]; arrays: NumberArray[] } {
  const detached = PART_NAMES.flatMap((part) =>
    MODEL_PARTS[part].map((path) => ({ part, path: path.split(".") })),
  )
    .filter(({ path }) => valueAt(model, path))
    .map((field) => ({ ...field, holder: valueAt(model, field.path.slice(0, -1)) }));
  const numbers = new Map<NumberArray, number>();
  const fields = [{ part: "core" as const, path: [] }, ...detached].map(({ part, path }) => {
    const arrays: number[] = [];
    const json = JSON.stringify(valueAt(model, path), function (this: unknown, key, value: unknown) {
      if (detached.some((field) => field.holder === this && field.path.at(-1) === key)) return undefined;
      if (typeof value === "number" && !Number.isFinite(value))
        throw new Error(`The model's ${key} is ${value}.`);
      if (!ArrayBuffer.isView(value)) return value;
      const $array = numbers.get(value as NumberArray) ?? numbers.size;
      numbers.set(value as NumberArray, $array);
      arrays.push($array);
      return { $array };
    });
    return { part, path, json, arrays };
  });
  return { fields, arrays: [...numbers.keys()] };
}

/** Checks a whole file, of any format that this release reads, and gives its model. */
export function openModel<Tree extends City = Model>(bytes: Uint8Array): NoInfer<Tree> {
  const header = readHeader(bytes);
  checkLength(bytes.length, header);
  const file = (header.version === 1 ? openFormat1 : openFile)(bytes.subarray(0, header.headLength));
  for (const block of file.missingBlocks(PART_NAMES)) block.fill(bytes.subarray(block.from, block.to));
  return file.modelWith(PART_NAMES) as City as Tree;
}

/** The checksum that a file declares, in hex. Equal models have equal checksums. */
export const modelChecksum = (bytes: Uint8Array): string =>
  asBuffer(bytes).toString("hex", AT.checksum, AT.directoryLength);
