/**
 * An object appears in S3 whole, but a file appears in a folder as soon as its copy starts. So the local inbox hides
 * files that may still be arriving, and keeps those that the job removes for a while, in case more of them comes.
 */

import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join } from "node:path";
import { INBOX } from "../../shared/control/names.ts";
import type { BlobInfo, BlobStore } from "../../shared/ports/blob-store.ts";

const QUIET_MS = 6_000;
/** For a file whose last row may have been cut, though many programs end a whole file that way. */
const UNENDED_QUIET_MS = 30_000;
const REMOVED = ".removed/";
const REMOVED_LIFETIME_MS = 3_600_000;
/** A cut file of any other format can't be read at all. */
const READ_BY_LINE = /\.(csv|tsv|txt|jsonl|ndjson|geojsonl|json)$/i;

async function endsMidLine(path: string, bytes: number): Promise<boolean> {
  if (bytes === 0) return true;
  if (!READ_BY_LINE.test(path)) return false;
  const file = await fs.open(path);
  const { buffer } = await file.read(Buffer.alloc(1), 0, 1, bytes - 1).finally(() => file.close());
  // A cut JSON value does not end in its bracket.
  return !(/json/i.test(path.slice(-8)) ? /[\n\]}]/ : /[\n\r]/).test(buffer.toString());
}

/** Linux shows the files that this user's processes have open, each as a link that has its mode of access. */
async function filesBeingWritten(): Promise<Set<string>> {
  const paths = new Set<string>();
  const entries = (folder: string) => fs.readdir(folder).catch(() => []);
  for (const processId of (await entries("/proc")).filter(Number)) {
    const links = (await entries(`/proc/${processId}/fd`)).map((name) => `/proc/${processId}/fd/${name}`);
    const addIfWritable = async (link: string) =>
      (await fs.lstat(link)).mode & fs.constants.S_IWUSR && paths.add(await fs.readlink(link));
    await Promise.allSettled(links.map(addIfWritable));
  }
  return paths;
}

export function withSettledInbox<Store extends BlobStore>(
  blobs: Store,
  folder: string,
  now = Date.now,
): Store {
  let settled = new Set<string>();
  const idOf = ({ key, version }: BlobInfo) => `${version} ${key}`;

  async function listSettled(): Promise<BlobInfo[]> {
    await reviewRemoved();
    let beingWritten: Promise<Set<string>> | undefined;
    async function hasSettled({ key, bytes }: BlobInfo): Promise<boolean> {
      const path = await fs.realpath(join(folder, key));
      // A copy may set the time of modification, but not this one.
      const quietMs = now() - (await fs.stat(path)).ctimeMs;
      if (quietMs < QUIET_MS || (quietMs < UNENDED_QUIET_MS && (await endsMidLine(path, bytes))))
        return false;
      beingWritten ??= filesBeingWritten();
      return !(await beingWritten).has(path);
    }
    const files: BlobInfo[] = [];
    for (const file of await blobs.list(INBOX)) {
      if (settled.has(idOf(file)) || (await hasSettled(file).catch(() => false))) files.push(file);
    }
    settled = new Set(files.map(idOf));
    return files;
  }

  async function move(from: string, to: string): Promise<void> {
    await fs.mkdir(dirname(join(folder, to)), { recursive: true });
    await fs.rename(join(folder, from), join(folder, to));
  }

  /** A moved file keeps its version, and whoever has it open goes on writing to it. */
  async function remove(key: string, version: string): Promise<void> {
    if ((await blobs.stat(key))?.version === version) await move(key, `${REMOVED}${now()}/${version}/${key}`);
  }

  async function reviewRemoved(): Promise<void> {
    for (const file of await blobs.list(REMOVED)) {
      const [, removedAt, version, ...path] = file.key.split("/");
      const key = path.join("/");
      // The server and its job both look, and the other may come first.
      if (file.version !== version && !existsSync(join(folder, key)))
        await move(file.key, key).catch(() => {});
      else if (now() - Number(removedAt) < REMOVED_LIFETIME_MS) continue;
      await blobs.delete(file.key, file.version);
    }
  }

  return {
    ...blobs,
    list: (prefix) => (prefix === INBOX ? listSettled() : blobs.list(prefix)),
    delete: (key, version) =>
      key.startsWith(INBOX) && version ? remove(key, version) : blobs.delete(key, version),
  };
}
