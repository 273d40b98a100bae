import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, createClient } from "../../client/index.ts";
import { DIST, OFFLINE_ENVIRONMENT } from "./scratch.ts";

export interface Server {
  url: string;
  adminKey: string;
  client: Client;
  /** Changes a fact, so that there is something new, and waits for the model that has it. */
  rebuild(): Promise<void>;
  /** The processor time that it has used so far, on all threads. */
  cpuMs(): Promise<number>;
}

/** Loaded before the server's own code, so that any release can be asked for its processor time. */
const CPU_PROBE = `data:text/javascript,
  process.on("message", () => process.send(process.cpuUsage()));
  if (process.channel) process.channel.unref();`;

/** Runs the built `placewise serve` on a city, for as long as `use` takes. */
export async function withServer<Result>(
  { city, dataDir, dist = DIST }: { city: string; dataDir: string; dist?: string },
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  const command = [join(dist, "cli.mjs"), "serve", city, "--data-dir", dataDir, "--port", "0", "--json"];
  const child = spawn(process.execPath, ["--import", CPU_PROBE, ...command], {
    env: OFFLINE_ENVIRONMENT,
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  }) as ChildProcessByStdio<null, Readable, null>;
  async function cpuMs(): Promise<number> {
    child.send("");
    const [{ user, system }] = await once(child, "message");
    return (user + system) / 1000;
  }
  const exited = once(child, "exit");
  try {
    const failed = exited.then(([code]) =>
      Promise.reject(new Error(`placewise serve ended with code ${code}.`)),
    );
    const [welcome] = await Promise.race([once(child.stdout, "data"), failed]);
    const { url, key }: { url: string; key: string } = JSON.parse(String(welcome));
    const client = createClient({ url, key });
    return await use({ url, adminKey: key, client, cpuMs, rebuild: () => rebuild(client) });
  } finally {
    child.kill();
    await exited;
  }
}

async function rebuild(client: Client): Promise<void> {
  const [{ placeId }] = (await client.starterPlaces({ limit: 1 })).items;
  await client.putRating(`bench-${Date.now()}`, placeId, { rating: 5 });
  const { id } = await client.startRebuild();
  for (;;) {
    const outcome = await client.getRebuild(id);
    if (outcome.status === "succeeded") return;
    if (outcome.status === "failed") throw new Error(`The rebuild failed: ${JSON.stringify(outcome)}`);
    await sleep(100);
  }
}

/** Runs this release and, if a checkout is given, that one beside it. Each keeps its data in a part of `folder`. */
export function withReleases<Result>(
  { city, folder, against }: { city: string; folder: string; against?: string },
  use: (servers: Server[]) => Promise<Result>,
): Promise<Result> {
  return withServer({ city, dataDir: join(folder, "ours") }, (ours) =>
    against
      ? withServer({ city, dataDir: join(folder, "theirs"), dist: join(against, "dist") }, (theirs) =>
          use([ours, theirs]),
        )
      : use([ours]),
  );
}
