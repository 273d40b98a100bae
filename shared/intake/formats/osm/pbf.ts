import { inflateSync } from "node:zlib";
import { PbfReader } from "pbf";
import { type InputFile, IntakeError, quote } from "../../input-file.ts";
import type { Tags } from "../../sources/osm-places.ts";
import { parsing } from "../archives.ts";
import { ELEMENT_TYPES, type ElementReader, type ElementType, type OsmElement } from "./elements.ts";

// The field numbers are those of fileformat.proto and osmformat.proto: https://wiki.openstreetmap.org/wiki/PBF_Format

/** The format's own limits. */
const HEADER_BYTES = 64 * 1024;
const BLOB_BYTES = 32 * 1024 ** 2;
/** Writers put 8,000 elements in a block, and a way has at most 2,000 nodes. */
const ELEMENTS_PER_BLOCK = 500_000;
const KNOWN_FEATURES = ["OsmSchema-V0.6", "DenseNodes"];
/** By the field of a PrimitiveGroup. */
const GROUP_TYPES: Record<number, ElementType> = { 1: "node", 2: "node", 3: "way", 4: "relation" };

function eachField(bytes: Uint8Array, onField: (field: number, pbf: PbfReader) => void): void {
  new PbfReader(bytes).readFields((field, _, pbf) => onField(field, pbf), null);
}

/** A list of numbers. The library would read on past the end of damaged bytes, so it is given only the list's own. */
function readList(pbf: PbfReader, isDeltaCoded = false): number[] {
  const list = new PbfReader(pbf.readBytes());
  const values: number[] = [];
  let sum = 0;
  while (list.pos < list.length) {
    if (isDeltaCoded) sum += list.readSVarint();
    values.push(isDeltaCoded ? sum : list.readVarint());
  }
  return values;
}

interface Block {
  strings: string[];
  /** In nanodegrees. */
  granularity: number;
  latOffset: number;
  lonOffset: number;
}

const degrees = (block: Block, offset: number, value: number): number =>
  (offset + block.granularity * value) / 1e9;

function readDenseNodes(bytes: Uint8Array, block: Block, add: (node: OsmElement) => void): void {
  const lists: Record<number, number[]> = {};
  eachField(bytes, (field, pbf) => {
    if (field === 1 || (field >= 8 && field <= 10)) lists[field] = readList(pbf, field !== 10);
  });
  const { 1: ids = [], 8: lats = [], 9: lons = [], 10: keysAndValues = [] } = lists;
  if (lats.length !== ids.length || lons.length !== ids.length) throw new Error("nodes lack positions");
  let at = 0;
  for (let i = 0; i < ids.length; i++, at++) {
    let tags: Record<string, string> | undefined;
    // Each node's tags end with a 0.
    for (; keysAndValues[at]; at += 2) {
      tags ??= {};
      tags[block.strings[keysAndValues[at]]] = block.strings[keysAndValues[at + 1]];
    }
    const lat = degrees(block, block.latOffset, lats[i]);
    add({ type: "node", id: ids[i], lat, lon: degrees(block, block.lonOffset, lons[i]), tags });
  }
}

function readElement(bytes: Uint8Array, type: ElementType, block: Block): OsmElement {
  const element: OsmElement = { type, id: 0 };
  const lists: Record<number, number[]> = {};
  eachField(bytes, (field, pbf) => {
    if (field === 1) element.id = type === "node" ? pbf.readSVarint() : pbf.readVarint(true);
    else if (field === 2 || field === 3) lists[field] = readList(pbf);
    else if (field < 8 || field > 10) return;
    else if (type !== "node") lists[field] = readList(pbf, type === "way" || field === 9);
    else if (field === 8) element.lat = degrees(block, block.latOffset, pbf.readSVarint());
    else if (field === 9) element.lon = degrees(block, block.lonOffset, pbf.readSVarint());
  });
  const { 2: keys = [], 3: values = [], 8: first = [], 9: second = [], 10: third = [] } = lists;
  const tags: Record<string, string> = {};
  for (let i = 0; i < keys.length; i++) tags[block.strings[keys[i]]] = block.strings[values[i]];
  element.tags = tags as Tags;
  if (type === "relation")
    element.members = second.map((ref, i) => ({
      type: ELEMENT_TYPES[third[i]],
      ref,
      role: block.strings[first[i]],
    }));
  if (type === "way") element.nodes = first;
  // `osmium add-locations-to-ways` moves the corners' positions into the way, and puts a missing one off the globe.
  if (type === "way" && second.length > 0)
    element.geometry = second
      .map((lat, i) => ({
        lat: degrees(block, block.latOffset, lat),
        lon: degrees(block, block.lonOffset, third[i]),
      }))
      .filter(({ lat }) => Math.abs(lat) <= 90);
  return element;
}

/** A block's elements of the wanted types, and all the types that it holds. */
function readBlock(bytes: Uint8Array, wanted: ElementType[]) {
  const block: Block = { strings: [], granularity: 100, latOffset: 0, lonOffset: 0 };
  const groups: Uint8Array[] = [];
  eachField(bytes, (field, pbf) => {
    if (field === 1) eachField(pbf.readBytes(), (_, table) => block.strings.push(table.readString()));
    else if (field === 2) groups.push(pbf.readBytes());
    else if (field === 17) block.granularity = pbf.readVarint();
    else if (field === 19) block.latOffset = pbf.readVarint(true);
    else if (field === 20) block.lonOffset = pbf.readVarint(true);
  });
  const elements: OsmElement[] = [];
  function add(element: OsmElement): void {
    if (elements.push(element) > ELEMENTS_PER_BLOCK) throw new Error("a block has too many elements");
  }
  const types = new Set<ElementType>();
  for (const group of groups) {
    eachField(group, (field, pbf) => {
      const type = GROUP_TYPES[field];
      types.add(type);
      if (!wanted.includes(type)) return;
      if (field === 2) readDenseNodes(pbf.readBytes(), block, add);
      else add(readElement(pbf.readBytes(), type, block));
    });
  }
  return { elements, types };
}

function unpacked(file: InputFile, blob: Uint8Array): Uint8Array {
  let data: Uint8Array | undefined;
  eachField(blob, (field, pbf) => {
    if (field === 1) data = pbf.readBytes();
    else if (field === 3) data = inflateSync(pbf.readBytes(), { maxOutputLength: BLOB_BYTES });
  });
  if (data) return data;
  throw new IntakeError(file.name, "is not compressed with zlib; convert it with `osmium cat`");
}

function assertKnownFeatures(file: InputFile, header: Uint8Array): void {
  eachField(header, (field, pbf) => {
    const feature = field === 4 ? pbf.readString() : undefined;
    if (feature && !KNOWN_FEATURES.includes(feature))
      throw new IntakeError(file.name, `needs ${quote(feature)}, which can't be read; use a plain extract`);
  });
}

/** Each blob follows a header, which follows its own length. */
async function* blobsOf(file: InputFile): AsyncGenerator<{ type: string; blob: Uint8Array }> {
  const damaged = () => new IntakeError(file.name, "is not valid OpenStreetMap PBF, or was cut short");
  let chunks: Uint8Array[] = [];
  let held = 0;
  let next: "length" | "header" | "blob" = "length";
  let size = 4;
  let type = "";
  for await (const chunk of file.open()) {
    chunks.push(chunk);
    held += chunk.length;
    if (held < size) continue;
    let bytes = Buffer.concat(chunks);
    while (bytes.length >= size) {
      const part = bytes.subarray(0, size);
      bytes = bytes.subarray(size);
      if (next === "length") [next, size] = ["header", part.readUInt32BE()];
      else if (next === "header") {
        [next, size] = ["blob", 0];
        await parsing(file, "OpenStreetMap PBF", () =>
          eachField(part, (field, pbf) => {
            if (field === 1) type = pbf.readString();
            else if (field === 3) size = pbf.readVarint();
          }),
        );
      } else {
        yield { type, blob: part };
        [next, size] = ["length", 4];
      }
      if (size === 0 || size > (next === "blob" ? BLOB_BYTES : HEADER_BYTES)) throw damaged();
    }
    [chunks, held] = [[bytes], bytes.length];
  }
  if (held > 0 || next !== "length" || type === "") throw damaged();
}

export function pbfReader(file: InputFile): ElementReader {
  // After the first reading, blocks that hold nothing of use are not unpacked again.
  const typesByBlock: Set<ElementType>[] = [];
  return async function* read(...wanted) {
    let index = 0;
    for await (const { type, blob } of blobsOf(file)) {
      const known = typesByBlock[++index];
      if (known && !wanted.some((each) => known.has(each))) continue;
      yield await parsing(file, "OpenStreetMap PBF", () => {
        if (type === "OSMHeader") assertKnownFeatures(file, unpacked(file, blob));
        if (type !== "OSMData") return [];
        const { elements, types } = readBlock(unpacked(file, blob), wanted);
        typesByBlock[index] = types;
        return elements;
      });
    }
  };
}
