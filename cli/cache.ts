/** Files in the user's cache folder, by key. They hold personal data, so only their owner may read them. */
import { hash, randomUUID } from "node:crypto";
import { chmod, mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { DAY_MS } from "../shared/control/records.ts";

export const CACHE_LIMITS = { bytes: 500e6, unusedMs: 30 * DAY_MS };

const CHECKSUM_BYTES = 32;
/** An entry, or one that is being written. Nothing else in the folder is ever deleted. */
const OWN_FILE = /^[0-9a-f]{64}(\.[\w-]+\.part)?$/;

export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return join(XDG_CACHE_HOME || LOCALAPPDATA || usual, "placewise");
}

const checksumOf = (bytes: Uint8Array): Buffer => hash("sha256", bytes, "buffer");

/** `key` is a SHA-256 in hex. Null for an entry that is missing or damaged. */
export async function readCached(key: string, folder = cacheFolder()): Promise<Buffer | null> {
  const path = join(folder, key);
  const file = await readFile(path).catch(() => null);
  const bytes = file?.subarray(CHECKSUM_BYTES);
  if (!file || !bytes || !checksumOf(bytes).equals(file.subarray(0, CHECKSUM_BYTES))) return null;
  // Marks it as used. Another process may just have deleted it.
  await utimes(path, new Date(), new Date()).catch(() => {});
  return bytes;
}

/** An entry appears whole or not at all, so processes need no lock. */
export async function writeCached(
  key: string,
  bytes: Uint8Array,
  folder = cacheFolder(),
  limits = CACHE_LIMITS,
): Promise<void> {
  const room = limits.bytes - CHECKSUM_BYTES - bytes.length;
  if (room < 0) return;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await chmod(folder, 0o700);
  await shrink(folder, room, Date.now() - limits.unusedMs);
  const unfinished = join(folder, `${key}.${randomUUID()}.part`);
  try {
    await writeFile(unfinished, [checksumOf(bytes), bytes], { mode: 0o600 });
    await rename(unfinished, join(folder, key));
  } finally {
    await rm(unfinished, { force: true });
  }
}

/** Keeps the most recently used files that fit. */
async function shrink(folder: string, mostBytes: number, usedAfter: number): Promise<void> {
  const files = [];
  for (const name of (await readdir(folder)).filter((entry) => OWN_FILE.test(entry))) {
    const stats = await stat(join(folder, name)).catch(() => null);
    if (stats) files.push({ name, bytes: stats.size, usedAt: stats.mtimeMs });
  }
  let total = 0;
  for (const { name, bytes, usedAt } of files.sort((a, b) => b.usedAt - a.usedAt)) {
    total += bytes;
    if (total > mostBytes || usedAt < usedAfter) await rm(join(folder, name), { force: true });
  }
}
