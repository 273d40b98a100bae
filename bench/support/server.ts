import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, createClient } from "../../client/index.ts";
import { DIST, OFFLINE_ENVIRONMENT } from "./scratch.ts";

export interface Server {
  url: string;
  adminKey: string;
  client: Client;
  /** Changes a fact, so that there is something new, and waits for the model that has it. */
  rebuild(): Promise<void>;
}

/** Runs the built `placewise serve` on a city, for as long as `use` takes. */
export async function withServer<Result>(
  { city, dataDir, dist = DIST }: { city: string; dataDir: string; dist?: string },
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  const command = [join(dist, "cli.mjs"), "serve", city, "--data-dir", dataDir, "--port", "0", "--json"];
  const child = spawn(process.execPath, command, {
    env: OFFLINE_ENVIRONMENT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  try {
    const failed = exited.then(([code]) =>
      Promise.reject(new Error(`placewise serve ended with code ${code}.`)),
    );
    const [welcome] = await Promise.race([once(child.stdout, "data"), failed]);
    const { url, key }: { url: string; key: string } = JSON.parse(String(welcome));
    const client = createClient({ url, key });
    return await use({ url, adminKey: key, client, rebuild: () => rebuild(client) });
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
