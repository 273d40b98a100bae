import { realpath, stat } from "node:fs/promises";
import type { Command } from "commander";
import { type Client, createClient, PlacewiseError } from "../client/index.ts";
import { writeSourceReading } from "../shared/control/import-records.ts";
import { folderBlobStore } from "../shared/stores/folder.ts";
import { claimFolder } from "./local/claim-folder.ts";
import { cityNameOf, type FolderLock, givenAdminKey, keptAdminKey, partsOf } from "./local/data-folder.ts";
import { findLocalCity, type LocalCity } from "./local/find-city.ts";
import { readingOnImport } from "./local/source.ts";
import { note } from "./output.ts";

export interface ConnectionOptions {
  url?: string;
  key?: string;
  city?: string;
  dataDir?: string;
  json?: boolean;
}

/** `beforeCommit` records that a local city's source files were imported, so that `serve` doesn't import them again. */
export type UseCity<Result> = (
  client: Client,
  city: string,
  beforeCommit?: (importId: string) => Promise<void>,
) => Promise<Result>;

const FOLDER_PATIENCE_MS = 15 * 60_000;

export function connectionOptions(command: Command): Command {
  return command
    .option("--url <url>", "a running city's address (default: $PLACEWISE_URL, or else the local city)")
    .option("--key <key>", "an admin key (default: $PLACEWISE_KEY)")
    .option("--city <name>", "refuse any other city; locally, choose this one")
    .option("--data-dir <folder>", "the local city's data folder")
    .option("--json", "print one JSON value");
}

/**
 * Reaches the city at a URL, else the running local server, else starts the local city for as long as `use` takes.
 * `importing` names an import's paths: a city's folder belongs with its own data folder, which may be new.
 */
export async function withCity<Result>(
  options: ConnectionOptions & { importing?: readonly string[] },
  use: UseCity<Result>,
): Promise<Result> {
  const { city, dataDir, importing } = options;
  if (options.url !== undefined && dataDir !== undefined)
    throw new Error("Give --url or --data-dir, not both.");
  const url = options.url ?? (dataDir === undefined ? process.env.PLACEWISE_URL || undefined : undefined);
  const environmentKey = process.env.PLACEWISE_KEY || undefined;
  if (url !== undefined) return useServer(url, options.key ?? environmentKey ?? localKeyFor(url), city, use);

  const create = importing !== undefined;
  const source = await cityFolderAmong(importing);
  const local = await findLocalCity({ city, dataDir, create, source });
  const useLocal: UseCity<Result> = (client, name) =>
    use(client, name, async (importId) => {
      const reading = await readingOnImport(importing ?? [], local);
      if (reading) await writeSourceReading(folderBlobStore(partsOf(local.folder).blobs), importId, reading);
    });
  const claim = await claimFolder(local.folder, FOLDER_PATIENCE_MS);
  if ("lock" in claim) return useFolder(local, claim.lock, useLocal);
  // With PLACEWISE_URL set, PLACEWISE_KEY is that other city's.
  const ownKey = process.env.PLACEWISE_URL ? undefined : environmentKey;
  const key = options.key ?? givenAdminKey() ?? ownKey ?? (await keptAdminKey(local.folder));
  return useServer(claim.servedAt, key, city, useLocal);
}

const localKeyFor = (url: string) =>
  /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?\/?$/.test(url) ? givenAdminKey() : undefined;

async function cityFolderAmong(paths: readonly string[] = []): Promise<string | undefined> {
  return paths.length === 1 && (await stat(paths[0])).isDirectory() ? realpath(paths[0]) : undefined;
}

async function useServer<Result>(
  url: string,
  key: string | undefined,
  expectedCity: string | undefined,
  use: UseCity<Result>,
): Promise<Result> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error(`"${url}" is not an address. It must start with https:// or http://.`);
  }
  if (key === undefined) throw new Error(`${url} needs an admin key. Give --key, or set PLACEWISE_KEY.`);
  const city = await cityAt(url);
  if (expectedCity !== undefined && city !== expectedCity) {
    throw new Error(`${url} is the city "${city}", not "${expectedCity}". Nothing was changed.`);
  }
  note(`City: ${city} (${url})`);
  return use(createClient({ url, key: key.trim() }), city);
}

/**
 * The city's name. `/v1/health` fails while no model loads, which is when a rollback is needed, so OpenAPI is the
 * fallback.
 */
async function cityAt(url: string): Promise<string> {
  let name: unknown;
  try {
    name = (await createClient({ url, retries: 0 }).health())?.city;
  } catch (error) {
    if (!(error instanceof PlacewiseError) || ![0, 429, 503].includes(error.status)) {
      throw new Error(`${url} is not a Placewise city.`, { cause: error });
    }
    const client = createClient({ url, retries: 2 });
    name = (await client.request<{ info?: Record<string, unknown> }>("GET", "/openapi.json")).info?.[
      "x-city"
    ];
  }
  if (typeof name !== "string") throw new Error(`${url} is not a Placewise city.`);
  return name;
}

async function useFolder<Result>(local: LocalCity, lock: FolderLock, use: UseCity<Result>): Promise<Result> {
  const city = cityNameOf(local.manifest);
  note(`City: ${city} (${local.folder})`);
  const { startCity } = await import("./local/start-city.ts");
  const running = await startCity(local, lock, { port: 0 });
  try {
    const result = await use(running.client, city);
    await running.job.idle();
    return result;
  } finally {
    await running.close();
  }
}
