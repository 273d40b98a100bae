import { randomUUID } from "node:crypto";
import type { BigIntStats, Dirent } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { INBOX } from "../control/names.ts";
import { BlobGoneError, type BlobInfo, type BlobStore, type ByteRange } from "../ports/blob-store.ts";
import { StoreUnavailableError } from "../ports/problem.ts";
import { type SignedUrlOptions, signedUrls } from "./folder-urls.ts";

export { BLOB_PATH } from "./folder-urls.ts";

export interface FolderBlobStore extends BlobStore {
  /** Answers requests to its upload and download URLs, whose paths start with `BLOB_PATH`. */
  handle(request: Request): Promise<Response>;
}

interface FolderOptions extends SignedUrlOptions {
  /** Called at each listing, for a file or folder in the inbox that is left out of it. */
  onUnusable?(key: string, code: string): void;
}

const SCRATCH = ".scratch";
const SCRATCH_LIFETIME_MS = 86_400_000;

const versionOf = (stats: BigIntStats): string => `${stats.ino}-${stats.size}-${stats.mtimeNs}`;

const MISSING = ["ENOENT", "ENOTDIR"];
const DISK_FULL = ["ENOSPC", "EDQUOT", "EFBIG"];
const UNUSABLE = ["EACCES", "EPERM", "EROFS", "ELOOP"];

const codeOf = (error: unknown): string =>
  error instanceof Error && "code" in error ? String(error.code) : "";

async function unless<Result>(codes: string[], action: Promise<Result>): Promise<Result | null> {
  try {
    return await action;
  } catch (error) {
    if (codes.includes(codeOf(error))) return null;
    throw error;
  }
}

const unlessMissing = <Result>(action: Promise<Result>) => unless(MISSING, action);

/** Each blob is the file at its key under `folder`, so that people can copy files into `inbox/`. */
export function folderBlobStore(folder: string, options: FolderOptions = {}): FolderBlobStore {
  const root = resolve(folder);
  const scratchFolder = join(root, SCRATCH);

  function pathOf(key: string): string {
    const path = resolve(root, key);
    if (!path.startsWith(root + sep)) throw new Error("A blob's key must stay inside the folder.");
    return path;
  }

  async function scratchPath(): Promise<string> {
    await fs.mkdir(scratchFolder, { recursive: true });
    return join(scratchFolder, `${Date.now()}-${randomUUID()}`);
  }

  // What a killed process left may hold users' data. Done with listings, since the job lists even on a quiet night.
  async function sweepScratch(): Promise<void> {
    for (const name of (await unlessMissing(fs.readdir(scratchFolder))) ?? []) {
      const isOld = Date.now() - Number.parseInt(name, 10) > SCRATCH_LIFETIME_MS;
      if (isOld) await fs.rm(join(scratchFolder, name), { force: true });
    }
  }

  async function stat(key: string): Promise<BlobInfo | null> {
    const stats = await unlessMissing(fs.stat(pathOf(key), { bigint: true }));
    return stats?.isFile() ? { key, bytes: Number(stats.size), version: versionOf(stats) } : null;
  }

  // Linked folders are not entered: the job deletes what it imports, and must not delete outside the inbox.
  async function list(prefix: string): Promise<BlobInfo[]> {
    const entries = (await unlessMissing(fs.readdir(pathOf(prefix), { withFileTypes: true }))) ?? [];
    const listEntry = prefix.startsWith(INBOX) ? listUsable : listAny;
    const found = await Promise.all(entries.map((entry) => listEntry(prefix + entry.name, entry)));
    const blobs = found.flat().filter((blob) => blob !== null);
    return blobs.sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  const listAny = (key: string, entry: Dirent) => (entry.isDirectory() ? list(`${key}/`) : stat(key));

  /** Other accounts copy into the inbox. What this one couldn't read and then delete would fail every run of the job. */
  async function listUsable(key: string, entry: Dirent): Promise<BlobInfo[] | BlobInfo | null> {
    try {
      await fs.access(pathOf(key), fs.constants.R_OK);
      await fs.access(dirname(pathOf(key)), fs.constants.W_OK);
      return await listAny(key, entry);
    } catch (error) {
      const code = codeOf(error);
      if (UNUSABLE.includes(code)) options.onUnusable?.(key, code);
      else if (!MISSING.includes(code)) throw error;
      return null;
    }
  }

  async function read(key: string): Promise<Uint8Array | null> {
    const bytes = await unlessMissing(fs.readFile(pathOf(key)));
    if (!bytes) return null;
    const ownsBuffer = bytes.byteLength === bytes.buffer.byteLength;
    return ownsBuffer ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
  }

  async function* stream(key: string, version?: string, range?: ByteRange): AsyncIterable<Uint8Array> {
    const file = await unlessMissing(fs.open(pathOf(key)));
    if (!file) throw new BlobGoneError();
    const assertVersion = async () => {
      if (version !== undefined && versionOf(await file.stat({ bigint: true })) !== version) {
        throw new BlobGoneError();
      }
    };
    try {
      await assertVersion();
      yield* file.createReadStream({ autoClose: false, start: range?.from, end: range && range.to - 1 });
      // Unlike an object, a file can be rewritten in place while it is read.
      await assertVersion();
    } finally {
      await file.close();
    }
  }

  const write: BlobStore["write"] = (key, body) =>
    writeWhole(key, body).catch((cause) => {
      throw DISK_FULL.includes(codeOf(cause))
        ? new StoreUnavailableError("The disk is full.", { cause })
        : cause;
    });

  async function writeWhole(key: string, body: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    const path = pathOf(key);
    const scratch = await scratchPath();
    try {
      const file = await fs.open(scratch, "wx");
      try {
        await fs.writeFile(file, body);
        await file.sync();
      } finally {
        await file.close();
      }
      await fs.mkdir(dirname(path), { recursive: true });
      await fs.rename(scratch, path);
    } finally {
      await fs.rm(scratch, { force: true });
    }
  }

  async function deleteVersion(key: string, version: string): Promise<void> {
    if ((await stat(key))?.version !== version) return;
    // Moved aside and then checked, so that a file which arrived since the look above can be put back.
    const aside = await scratchPath();
    await unlessMissing(fs.rename(pathOf(key), aside));
    const moved = await unlessMissing(fs.stat(aside, { bigint: true }));
    if (moved && versionOf(moved) !== version) await unless(["EEXIST"], fs.link(aside, pathOf(key)));
    await fs.rm(aside, { force: true });
  }

  async function remove(key: string, version?: string): Promise<void> {
    await (version === undefined ? fs.rm(pathOf(key), { force: true }) : deleteVersion(key, version));
    // Folders in the inbox are their owners', who may be about to copy into them.
    if (key.startsWith(INBOX)) return;
    for (let parent = dirname(pathOf(key)); dirname(parent).length > root.length; parent = dirname(parent)) {
      await unless(["ENOENT", "ENOTEMPTY", "EEXIST"], fs.rmdir(parent));
    }
  }

  return {
    stat,
    list: (prefix) => sweepScratch().then(() => list(prefix)),
    read,
    stream,
    write,
    copy: (source, key) => write(key, stream(source.key, source.version)),
    delete: remove,
    ...signedUrls({ stat, stream, write }, options),
  };
}
