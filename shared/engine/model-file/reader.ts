// Reads a model file block by block, so that a service downloads only the parts that it needs.
import { createHash } from "node:crypto";
import { inflateRawSync } from "node:zlib";
import { ARRAY_TYPES, type ArrayType, type NumberArray } from "../../math/sparse.ts";
import { ModelFileError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import { withAddedFields } from "./added-fields.ts";
import { BLOCK_ITEMS, decodeBlock } from "./blocks.ts";
import { type ModelPart, valueAt } from "./parts.ts";

// docs/model-format.md specifies these bytes.
export const MODEL_FORMAT_VERSION = 2;
export const HEADER_BYTES = 56;
export const MAGIC = "PLACEWSE";
export const AT = { version: 8, checksum: 12, directoryLength: 44, fileLength: 48 };

export interface Directory {
  /** Their blocks follow the directory in this order. */
  arrays: { type: ArrayType; length: number; blocks: [bytes: number, checksum: string][] }[];
  /** The model's tree in pieces, each after the one that holds it. */
  fields: { part: ModelPart | "core"; path: string[]; json: string; arrays: number[] }[];
}

export const asBuffer = (view: ArrayBufferView): Buffer =>
  Buffer.from(view.buffer, view.byteOffset, view.byteLength);
export const sha256 = (bytes: Uint8Array): Buffer => createHash("sha256").update(bytes).digest();
export const blockChecksum = (block: Uint8Array): string => sha256(block).toString("base64", 0, 12);

export interface Header {
  version: number;
  fileLength: number;
  /** How many bytes, from the file's start, `openFile` needs. */
  headLength: number;
}

/** Takes the file's first `HEADER_BYTES`, or all of a shorter one. */
export function readHeader(bytes: Uint8Array): Header {
  const file = asBuffer(bytes);
  if (file.length === 0) throw new ModelFileError("The model file is empty.");
  if (!MAGIC.startsWith(file.toString("latin1", 0, MAGIC.length))) {
    throw new ModelFileError("This is not a Placewise model file.");
  }
  if (file.length < HEADER_BYTES) throw new ModelFileError("The model file is truncated inside its header.");
  const version = file.readUInt32LE(AT.version);
  if (version < 1 || version > MODEL_FORMAT_VERSION) {
    throw new ModelFileError(
      `The model file has format version ${version}, and this release reads up to version ${MODEL_FORMAT_VERSION}. ` +
        "Upgrade Placewise, or rebuild the model.",
    );
  }
  const fileLength = Number(file.readBigUInt64LE(AT.fileLength));
  const headLength = version === 1 ? fileLength : HEADER_BYTES + file.readUInt32LE(AT.directoryLength);
  return { version, fileLength, headLength };
}

export function checkLength(actual: number, { fileLength, headLength }: Header): void {
  if (actual < fileLength) {
    throw new ModelFileError(`The model file is truncated: it has ${actual} of its ${fileLength} bytes.`);
  }
  if (actual > fileLength || headLength > fileLength) throw damaged();
}

const damaged = () =>
  new ModelFileError("The model file was altered or damaged: its checksum doesn't match.");

/** A stretch of the file that holds some of one array. */
export interface Block {
  from: number;
  to: number;
  /** Checks the bytes, and decodes them into the model. */
  fill(bytes: Uint8Array): void;
}

/** A model file of which only some blocks may have been read. */
export interface ModelFile {
  /** With every part loaded. */
  memoryBytes: number;
  /** The blocks of the core and of these parts that are not yet filled, in the file's order. */
  missingBlocks(parts: readonly ModelPart[]): Block[];
  /** Once no block is missing, the model with at least these parts. It is the same object each time. */
  modelWith(parts: readonly ModelPart[]): Model;
}

/** Takes the first `headLength` bytes of a file of the current format. */
export function openFile(headBytes: Uint8Array): ModelFile {
  const head = checkedHead(headBytes);
  const directory: Directory = JSON.parse(inflateRawSync(head.subarray(HEADER_BYTES)).toString());
  const arrays: NumberArray[] = [];
  const arrayAt = (index: number): NumberArray => {
    const { type, length } = directory.arrays[index];
    arrays[index] ??= new ARRAY_TYPES[type](length);
    return arrays[index];
  };

  const missing = new Set<Block & { array: number }>();
  let end = head.length;
  for (const [array, { blocks }] of directory.arrays.entries()) {
    for (const [i, [length, checksum]] of blocks.entries()) {
      const fill = (bytes: Uint8Array) => {
        if (blockChecksum(bytes) !== checksum) throw damaged();
        decodeBlock(asBuffer(bytes), arrayAt(array).subarray(i * BLOCK_ITEMS, (i + 1) * BLOCK_ITEMS));
        missing.delete(block);
      };
      const block = { array, from: end, to: end + length, fill };
      missing.add(block);
      end = block.to;
    }
  }

  const root: { model?: Model } = {};
  const unattached = new Set(directory.fields);
  const fieldsOf = (parts: readonly ModelPart[]) =>
    [...unattached].filter(({ part }) => part === "core" || parts.includes(part));
  return {
    memoryBytes: directory.arrays.reduce(
      (sum, { type, length }) => sum + length * ARRAY_TYPES[type].BYTES_PER_ELEMENT,
      0,
    ),
    missingBlocks(parts) {
      const wanted = new Set(fieldsOf(parts).flatMap((field) => field.arrays));
      return [...missing].filter(({ array }) => wanted.has(array));
    },
    modelWith(parts) {
      for (const field of fieldsOf(parts)) {
        const path = ["model", ...field.path];
        const holder = valueAt(root, path.slice(0, -1)) as Record<string, unknown>;
        holder[path[path.length - 1]] = JSON.parse(field.json, (_key, value) =>
          typeof value?.$array === "number" ? arrayAt(value.$array) : value,
        );
        unattached.delete(field);
      }
      return withAddedFields(root.model as Model, parts);
    },
  };
}

/** The head lists each block's checksum, so checking it and each block checks the whole file. */
export function checkedHead(bytes: Uint8Array): Buffer {
  const head = asBuffer(bytes);
  if (!sha256(head.subarray(AT.directoryLength)).equals(head.subarray(AT.checksum, AT.directoryLength)))
    throw damaged();
  return head;
}
