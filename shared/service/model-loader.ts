import { setImmediate as yieldToRequests } from "node:timers/promises";
import type { ActiveModel } from "../control/records.ts";
import { canServe } from "../engine/auto/ranker.ts";
import { ModelFileError } from "../engine/errors.ts";
import type { Model } from "../engine/model/model.ts";
import type { ModelPart } from "../engine/model-file/parts.ts";
import {
  type Block,
  checkLength,
  HEADER_BYTES,
  MODEL_FORMAT_VERSION,
  type ModelFile,
  openFile,
  readHeader,
} from "../engine/model-file/reader.ts";
import { BlobGoneError, type BlobStore } from "../ports/blob-store.ts";

/** A stored model, whose parts are downloaded when they are first asked for. */
export interface ModelLoader {
  id: string;
  /** With every part loaded; 0 until the file is open. */
  memoryBytes: number;
  /** The parts loaded so far, besides the core. */
  parts: Set<ModelPart>;
  /** Null until the core is loaded. */
  model: Model | null;
  /** After a failure, the next call goes on from the blocks that had arrived. */
  load(parts: readonly ModelPart[]): Promise<Model>;
}

/** Reading through a gap of this size is quicker than starting another download. */
const LARGEST_GAP_BYTES = 1_000_000;

interface LoadHooks {
  /**
   * Called for a file of an earlier format, before the migration, which may time out on a large file. Also called for
   * a model whose ranker reads features that this release lacks.
   */
  onOutdated(): Promise<void>;
  /** Before any of the model's memory is taken. */
  makeRoom(memoryBytes: number): void;
}

export function modelLoader(
  blobs: BlobStore,
  { id, blobKey, bytes }: ActiveModel,
  { onOutdated, makeRoom }: LoadHooks,
): ModelLoader {
  let file: ModelFile | undefined;
  let lastLoad: Promise<unknown> = Promise.resolve();

  async function open(reader: RangeReader): Promise<ModelFile> {
    const start = await reader.read(0, HEADER_BYTES);
    const header = readHeader(start);
    checkLength(bytes, header);
    if (header.version < MODEL_FORMAT_VERSION) await onOutdated();
    // Imported only for an old file, so that no other cold start parses the migration and its map of time zones.
    const openHead =
      header.version === 1 ? (await import("../engine/model-file/migration.ts")).openFormat1 : openFile;
    const opened = openHead(await reader.read(HEADER_BYTES, header.headLength, start));
    loader.memoryBytes = opened.memoryBytes;
    makeRoom(opened.memoryBytes);
    return opened;
  }

  const loader: ModelLoader = {
    id,
    memoryBytes: 0,
    parts: new Set(),
    model: null,
    load(parts) {
      const result = lastLoad.then(() => load(parts));
      lastLoad = result.catch(() => {});
      return result;
    },
  };

  async function load(parts: readonly ModelPart[]): Promise<Model> {
    const reader = rangeReader(blobs, blobKey);
    try {
      file ??= await open(reader);
      const blocks = file.missingBlocks(parts);
      for (const [i, block] of blocks.entries()) {
        if (!reader.isNear(block.from)) await reader.seek(block.from, endOfRun(blocks, i));
        block.fill(await reader.read(block.from, block.to));
        await yieldToRequests();
      }
      const model = file.modelWith(parts);
      const { ranker } = model.auto.general;
      if (!loader.model && ranker && !canServe(ranker)) await onOutdated();
      loader.model = model;
      for (const part of parts) loader.parts.add(part);
      return model;
    } catch (error) {
      throw error instanceof BlobGoneError ? new ModelFileError("The model file is missing.") : error;
    } finally {
      await reader.close();
    }
  }
  return loader;
}

function endOfRun(blocks: Block[], first: number): number {
  let last = first;
  while (last + 1 < blocks.length && blocks[last + 1].from - blocks[last].to <= LARGEST_GAP_BYTES) last++;
  return blocks[last].to;
}

type RangeReader = ReturnType<typeof rangeReader>;

/** Reads ascending stretches of a blob from one download, which starts at the blob's start unless `seek` says otherwise. */
function rangeReader(blobs: BlobStore, key: string) {
  let chunks: AsyncIterator<Uint8Array> | undefined;
  let chunk: Uint8Array = new Uint8Array(0);
  let chunkStart = 0;
  let end = Infinity;
  const close = async () => void (await chunks?.return?.());

  return {
    close,
    isNear: (offset: number) =>
      chunks !== undefined && offset < end && offset - chunkStart - chunk.length <= LARGEST_GAP_BYTES,
    async seek(from: number, to: number): Promise<void> {
      await close();
      chunks = blobs.stream(key, undefined, { from, to })[Symbol.asyncIterator]();
      [chunk, chunkStart, end] = [new Uint8Array(0), from, to];
    },
    /** The bytes `from` up to `to`, after a copy of `prefix`; fewer where the blob ends. */
    async read(from: number, to: number, prefix: Uint8Array = new Uint8Array(0)): Promise<Uint8Array> {
      chunks ??= blobs.stream(key)[Symbol.asyncIterator]();
      const bytes = new Uint8Array(prefix.length + to - from);
      bytes.set(prefix);
      for (let at = from; ; ) {
        const piece = chunk.subarray(at - chunkStart, to - chunkStart);
        bytes.set(piece, prefix.length + at - from);
        at += piece.length;
        if (at === to) return bytes;
        const next = await chunks.next();
        if (next.done) return bytes.subarray(0, prefix.length + at - from);
        chunkStart += chunk.length;
        chunk = next.value;
      }
    },
  };
}
