import { firstIndex } from "../../domain/collections.ts";
import { cachedPer } from "../../math/cached.ts";

/** Strings by index, packed as UTF-8 so that a model opens without decoding them all. */
export interface Strings {
  offsets: Uint32Array;
  utf8: Uint8Array;
}

export const compareIds = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const byId = (a: { id: string }, b: { id: string }): number => compareIds(a.id, b.id);

export function packStrings(strings: readonly string[]): Strings {
  const offsets = new Uint32Array(strings.length + 1);
  for (let i = 0; i < strings.length; i++) offsets[i + 1] = offsets[i] + Buffer.byteLength(strings[i]);
  const utf8 = new Uint8Array(offsets[strings.length]);
  const writer = Buffer.from(utf8.buffer);
  for (let i = 0; i < strings.length; i++) writer.write(strings[i], offsets[i]);
  return { offsets, utf8 };
}

export const stringCount = (strings: Strings): number => strings.offsets.length - 1;

const decoderOf = cachedPer((strings: Strings) => ({
  bytes: Buffer.from(strings.utf8.buffer, strings.utf8.byteOffset, strings.utf8.length),
  decoded: new Array<string | undefined>(stringCount(strings)),
}));

export function stringAt(strings: Strings, index: number): string {
  const { bytes, decoded } = decoderOf(strings);
  decoded[index] ??= bytes.toString("utf8", strings.offsets[index], strings.offsets[index + 1]);
  return decoded[index];
}

/** Remembers only strings that were found, so that requests for unknown ids can't make it grow. */
const foundIn = cachedPer((_strings: Strings) => new Map<string, number>());

/** The index of a string among strings sorted by `compareIds`, or -1. */
export function indexOfString(strings: Strings, wanted: string): number {
  const found = foundIn(strings);
  const known = found.get(wanted);
  if (known !== undefined) return known;
  const index = firstIndex(0, stringCount(strings), (at) => stringAt(strings, at) >= wanted);
  if (index === stringCount(strings) || stringAt(strings, index) !== wanted) return -1;
  found.set(stringAt(strings, index), index);
  return index;
}
