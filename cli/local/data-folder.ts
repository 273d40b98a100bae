import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import * as z from "zod";
import type { KeyStore } from "../../shared/ports/key-store.ts";
import { generateKey, hashKey } from "../../shared/service/keys.ts";

const FORMAT = 1;
const MANIFEST = "placewise.json";

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  /** Null until the city is given a name. */
  city: z.string().nullable(),
  /** The folder of files that it came from, relative to the data folder. */
  source: z.string().nullable(),
  requestMemoryMb: z.number().nullable(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const EMPTY_MANIFEST: Manifest = { format: FORMAT, city: null, source: null, requestMemoryMb: null };

export const cityNameOf = (manifest: Manifest): string => manifest.city ?? "local";

/** What a data folder holds. The last is the blob store, with `inbox/` and `models/`. */
export const partsOf = (folder: string) => ({
  table: join(folder, "table"),
  usageTable: join(folder, "table", "usage"),
  lock: join(folder, "lock"),
  adminKey: join(folder, "admin-key"),
  address: join(folder, "address"),
  blobs: folder,
});

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && "code" in error && codes.includes(String(error.code));

export async function readIfPresent(path: string): Promise<string | null> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return null;
    throw error;
  }
}

/** Whole or not at all, and for the owner's eyes only. */
export async function writePrivate(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

/** Null where the folder holds no city. */
export async function readManifest(folder: string): Promise<Manifest | null> {
  const path = join(folder, MANIFEST);
  const text = await readIfPresent(path);
  if (text === null) return null;
  let stored: { format?: unknown } | null;
  try {
    stored = JSON.parse(text);
  } catch {
    stored = null;
  }
  if (typeof stored?.format === "number" && stored.format > FORMAT) {
    throw new Error(`${folder} was written by a later release of Placewise. Upgrade to open it.`);
  }
  const { data } = manifestSchema.safeParse(stored);
  if (!data) throw new Error(`${path} is damaged.`);
  return data;
}

export const writeManifest = (folder: string, manifest: Manifest): Promise<void> =>
  writePrivate(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);

/** The job deletes what it finds in these, so a folder that has one of its own is never taken over. */
const OWN_NAMES = ["table", "inbox", "models", "uploads", "exports", "reports", "admin-key", "address"];

export async function createDataFolder(folder: string): Promise<void> {
  const made = await mkdir(folder, { recursive: true, mode: 0o700 }).catch((cause) => {
    throw new Error(`The data folder ${folder} can't be made. Choose another with --data-dir.`, { cause });
  });
  // It holds an admin key and users' histories, and by default lies in someone's project.
  if (made !== undefined) await writeFile(join(folder, ".gitignore"), "*\n");
  const taken = (await readdir(folder)).find((name) => OWN_NAMES.includes(name));
  if (taken && !(await readManifest(folder))) {
    throw new Error(
      `${folder} is not a Placewise data folder, and already has "${taken}". Choose an empty one.`,
    );
  }
}

export interface FolderLock {
  release(): Promise<void>;
}

/**
 * Null while another process holds it. An empty LevelDB lends its file lock, which the system drops when the holder
 * dies, whereas a file with a process id would outlive `kill -9` and a reboot.
 */
export async function lockDataFolder(folder: string): Promise<FolderLock | null> {
  const database = new ClassicLevel(partsOf(folder).lock);
  try {
    await database.open();
    return { release: () => database.close() };
  } catch (error) {
    if (error instanceof Error && hasCode(error.cause, "LEVEL_LOCKED")) return null;
    throw error;
  }
}

/** One id for every start, so that a changed key replaces the one before. */
const KEY_ID = "local-admin";

export function givenAdminKey(): string | undefined {
  const key = process.env.PLACEWISE_ADMIN_KEY || undefined;
  if (key !== undefined && !/^[!-~]+$/.test(key)) {
    throw new Error(
      "PLACEWISE_ADMIN_KEY must be printable ASCII without spaces, since it travels in a header.",
    );
  }
  return key;
}

export async function keptAdminKey(folder: string): Promise<string | undefined> {
  return (await readIfPresent(partsOf(folder).adminKey))?.trim();
}

/** The given key, which is never written down; else the kept one, unless it was revoked or replaced; else a new one. */
export async function installAdminKey(folder: string, keys: KeyStore): Promise<string> {
  const stored = (await keys.list()).find(({ id }) => id === KEY_ID);
  const given = givenAdminKey();
  const known = given ?? (await keptAdminKey(folder));
  if (known !== undefined && stored?.hash === hashKey(known)) return known;

  const key = given ?? generateKey("admin");
  if (given === undefined) await writePrivate(partsOf(folder).adminKey, `${key}\n`);
  await keys.put({
    id: KEY_ID,
    hash: hashKey(key),
    role: "admin",
    name: "local admin",
    createdAt: Date.now(),
  });
  return key;
}
