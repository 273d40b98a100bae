/** All that follows CloudFormation's step. Each part looks at what is there first, so it may be run again. */
import { createHash, hash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEnv } from "node:util";
import { type Client, createClient, PlacewiseError } from "../../client/index.ts";
import type { CityEntry, CityOutputs } from "../../infra/cities.ts";
import { ROLES, type Role } from "../../shared/domain/role.ts";
import type { KeyStore } from "../../shared/ports/key-store.ts";
import { hashKey, issueKey } from "../../shared/service/keys.ts";
import { connectTable, putItems, queryItems, type Table } from "../../shared/stores/dynamo/client.ts";
import { dynamoControlStore } from "../../shared/stores/dynamo/control-store.ts";
import { dynamoKeyStore } from "../../shared/stores/dynamo/keys.ts";
import type { DiskFile } from "../city-files.ts";
import { note, printCounts } from "../output.ts";
import { uploadAndWait } from "../upload-import.ts";
import { describeRebuild } from "../wait.ts";

const KEY_VARIABLES = {
  public: "PLACEWISE_PUBLIC_KEY",
  server: "PLACEWISE_SERVER_KEY",
  admin: "PLACEWISE_KEY",
};
/** The admin key that one run uses and then revokes. Its secret is only ever in that run's memory. */
const OWN_KEY_NAME = "npm run deploy (temporary)";
/** The partition that holds a hash of each file that a deploy has imported, by the file's name. */
const IMPORTED_FILES = "deployed-files";
/** Its item for all the files together. No file can have this name. */
const ALL_FILES = "/";
/** An instance of the request function may take 5 seconds to see a new key or model. */
const SETTLING_TRIES = 20;

export interface Launch {
  entry: CityEntry;
  outputs: CityOutputs;
  /** Those of the city's `data` folder. */
  files: DiskFile[];
  keysFolder: string;
}

/** Makes the first keys, imports what is new, asks for a recommendation, and gives what to tell the operator. */
export async function launchCity({ entry, outputs, files, keysFolder }: Launch): Promise<string> {
  const table = connectTable({ name: outputs.Table, region: outputs.Region });
  const store = dynamoKeyStore(table);
  for (const { id, name } of await store.list()) if (name === OWN_KEY_NAME) await store.delete(id);

  // By table, since a city of the same name may be deployed to another account or region.
  const keysFile = join(keysFolder, `${outputs.Table}.env`);
  await mkdir(keysFolder, { recursive: true, mode: 0o700 });
  await saveUrl(keysFile, outputs.PrivateUrl);
  const keys = await firstKeys(store, keysFile);

  const own = await issueKey(store, { role: "admin", name: OWN_KEY_NAME, createdAt: Date.now() });
  try {
    const admin = createClient({ url: outputs.PrivateUrl, key: own.key });
    await onceSettled(() => admin.listKeys());
    await importChanged(files, table, admin);
    const hasModel = (await admin.listModels()).items.some(({ active }) => active);
    // A custom domain's DNS may not be in place yet, so this goes to the gateway's own address.
    const app = createClient({ url: outputs.GatewayUrl ?? outputs.Url, key: keys.public ?? own.key });
    const answer = hasModel ? await onceSettled(() => app.recommend({ limit: 1 })) : null;
    const first = answer?.items[0];
    const state = answer
      ? `is live${first ? `, and recommends "${first.name ?? first.placeId}" first` : ""}.`
      : 'is deployed, and has no places yet. Name their folder as its "data" in cdk.json, and deploy again.';
    return `\n${entry.city} ${state}\n${handover(entry, outputs, keys, keysFile)}`;
  } finally {
    await store.delete(own.record.id);
  }
}

/** A stack that is made anew on its old table has new URLs. The last line that sets a variable is the one that counts. */
export async function saveUrl(file: string, url: string): Promise<void> {
  const saved = existsSync(file) ? parseEnv(await readFile(file, "utf8")).PLACEWISE_URL : undefined;
  if (saved !== url) await appendFile(file, `export PLACEWISE_URL=${url}\n`, { mode: 0o600 });
}

/** Makes a key of each role that the city has none of, and gives the working keys that the file holds. */
async function firstKeys(store: KeyStore, file: string): Promise<Partial<Record<Role, string>>> {
  const saved: Record<string, string | undefined> = { ...parseEnv(await readFile(file, "utf8")) };
  const stored = await store.list();
  const keys: Partial<Record<Role, string>> = {};
  for (const role of ROLES) {
    if (stored.some((record) => record.role === role)) {
      const key = saved[KEY_VARIABLES[role]];
      if (key && stored.some(({ hash }) => hash === hashKey(key))) keys[role] = key;
    } else {
      keys[role] = (await issueKey(store, { role, name: `first ${role} key`, createdAt: Date.now() })).key;
      await appendFile(file, `export ${KEY_VARIABLES[role]}=${keys[role]}\n`);
    }
  }
  return keys;
}

async function onceSettled<Answer>(call: () => Promise<Answer>): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (
        tries === SETTLING_TRIES ||
        !(error instanceof PlacewiseError) ||
        ![401, 503].includes(error.status)
      )
        throw error;
      await sleep(500);
    }
  }
}

async function hashOfFile({ path }: DiskFile): Promise<string> {
  const digest = createHash("sha256");
  await pipeline(createReadStream(path), digest);
  return digest.digest("hex");
}

/** If any file has changed, all are read together, and the job stores only the values that are new since the last deploy. */
export async function importChanged(files: DiskFile[], table: Table, admin: Client): Promise<void> {
  if (files.length === 0) return;
  const before = new Map(
    (await queryItems(table, IMPORTED_FILES)).map((item) => [item.sk, String(item.hash)]),
  );
  const hashes = new Map<string, string>();
  for (const file of files) hashes.set(file.name, await hashOfFile(file));
  const name = hash("sha256", JSON.stringify([...hashes]));
  if (name === before.get(ALL_FILES)) {
    note("No file has changed since the last deploy, so nothing is imported.");
    return;
  }
  const changedFiles = files.flatMap((file, position) =>
    hashes.get(file.name) === before.get(file.name) ? [] : position,
  );
  const reading = { name, previousName: before.get(ALL_FILES), changedFiles };
  async function beforeCommit(importId: string): Promise<void> {
    await dynamoControlStore(table).updateRecord("import", importId, (record) => ({ ...record, reading }));
  }
  const { rebuild } = await uploadAndWait(admin, files, { onReport: printCounts, beforeCommit });
  const items = [...hashes, [ALL_FILES, name]].map(([sk, digest]) => ({
    pk: IMPORTED_FILES,
    sk,
    hash: digest,
  }));
  await putItems(table, items);
  note(describeRebuild(rebuild));
}

/** Shows no server or admin key, since a build's log may be public. */
function handover(
  { alarmEmail, domain }: CityEntry,
  outputs: CityOutputs,
  keys: Partial<Record<Role, string>>,
  keysFile: string,
): string {
  const create = `npx placewise keys create --table ${outputs.Table} --region ${outputs.Region} --role`;
  const notes = [
    keys.admin
      ? `For the command line and your backend, load the secret keys: source ${keysFile}`
      : `The city's admin key is not on this machine. To make another: ${create} admin`,
    !keys.public && `The city's public key is not on this machine. To make another: ${create} public`,
    domain && !domain.hostedZoneId && `Point ${domain.name} at ${outputs.DomainTarget} with a CNAME record.`,
    alarmEmail && `Alarms reach ${alarmEmail} once the link that AWS sent there is opened.`,
  ];
  return `
  Public URL   ${outputs.Url}   for browsers and apps
  Private URL  ${outputs.PrivateUrl}   for your backend and for you; don't publish it
  Inbox        s3://${outputs.Bucket}/inbox/

Paste this into your app:

  import { createClient } from "placewise";
  const city = createClient({ url: "${outputs.Url}", key: "${keys.public ?? "YOUR_PUBLIC_KEY"}" });
  const { items } = await city.recommend({ limit: 10 });

${notes.filter(Boolean).join("\n")}`;
}
