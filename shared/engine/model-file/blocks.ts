import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { NumberArray } from "../../math/sparse.ts";

// A stretch of a typed array as few bytes, without loss: differences where they are smaller, then one plane for each
// byte of an item, each deflated (the shuffle filter of Blosc and HDF5). Small numbers leave whole planes empty, so a
// wide type costs nothing in the file. docs/model-format.md specifies the bytes.

/** A block decodes in a few milliseconds, so a model can load between requests. */
export const BLOCK_ITEMS = 2 ** 18;
/** Inflating takes about a quarter of the time that Lambda takes to download the same bytes. */
const WORTH_DEFLATING = 0.75;

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const wordsOf = (view: NumberArray) => new Int32Array(view.buffer, view.byteOffset, view.length);

export function encodeBlock(items: NumberArray): Buffer {
  const width = items.BYTES_PER_ELEMENT;
  const differences =
    items instanceof Uint32Array || items instanceof Int32Array ? smallerDifferences(wordsOf(items)) : null;
  const bytes = bytesOf(differences ?? items);
  const head = Buffer.alloc(1 + 4 * width);
  head[0] = Number(differences !== null);
  const planes = Array.from({ length: width }, (_, byte) => {
    const plane = packPlane(planeOf(bytes, byte, width), width === 1);
    head.writeUInt32LE(plane.length, 1 + 4 * byte);
    return plane;
  });
  return Buffer.concat([head, ...planes]);
}

/** The difference between each item and the one before, zigzag-coded to keep negative ones small; null if that saves no bits. */
function smallerDifferences(words: Int32Array): Int32Array | null {
  const differences = new Int32Array(words.length);
  let bitsSaved = 0;
  for (let i = 0, last = 0; i < words.length; last = words[i++]) {
    const step = (words[i] - last) | 0;
    differences[i] = (step << 1) ^ (step >> 31);
    bitsSaved += Math.clz32(differences[i]) - Math.clz32(words[i]);
  }
  return bitsSaved > 0 ? differences : null;
}

function planeOf(bytes: Uint8Array, byte: number, width: number): Uint8Array {
  const plane = new Uint8Array(bytes.length / width);
  for (let i = 0; i < plane.length; i++) plane[i] = bytes[i * width + byte];
  return plane;
}

/** Numbers get run-length coding only, which is several times faster than full deflate. */
function packPlane(plane: Uint8Array, mayBeText: boolean): Uint8Array {
  if (Buffer.alloc(plane.length).equals(plane)) return new Uint8Array(0);
  const deflated = deflateRawSync(plane, mayBeText ? { level: 3 } : { strategy: constants.Z_RLE });
  return deflated.length < WORTH_DEFLATING * plane.length ? deflated : plane;
}

/** Fills `items`, which has the type and length that were encoded, and is all 0. */
export function decodeBlock(block: Buffer, items: NumberArray): void {
  const { length, BYTES_PER_ELEMENT: width } = items;
  let at = 1 + 4 * width;
  const planes = Array.from({ length: width }, (_, byte) => {
    const packed = block.subarray(at, at + block.readUInt32LE(1 + 4 * byte));
    at += packed.length;
    if (packed.length === 0) return Buffer.alloc(length);
    return packed.length === length ? packed : inflateRawSync(packed, { chunkSize: length + 64 });
  });
  if (width === 1) bytesOf(items).set(planes[0]);
  else if (width === 4) joinWords(planes, wordsOf(items), block[0] === 1);
  else for (const [byte, plane] of planes.entries()) spreadPlane(plane, bytesOf(items), byte, width);
}

function joinWords([a, b, c, d]: Buffer[], words: Int32Array, areDifferences: boolean): void {
  for (let i = 0, last = 0; i < words.length; i++) {
    const word = a[i] | (b[i] << 8) | (c[i] << 16) | (d[i] << 24);
    last = areDifferences ? (last + ((word >>> 1) ^ -(word & 1))) | 0 : word;
    words[i] = last;
  }
}

function spreadPlane(plane: Buffer, bytes: Uint8Array, byte: number, width: number): void {
  for (let i = 0; i < plane.length; i++) bytes[i * width + byte] = plane[i];
}
