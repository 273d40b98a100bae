import autocannon, { type Options, type Request } from "autocannon";
import type { Scenario } from "./scenarios.ts";
import type { Server } from "./server.ts";

export const HEALTH: Request[] = [{ method: "GET", path: "/v1/health" }];

/** Makes a key of each role, and gives a function that turns a scenario into HTTP requests. */
export async function requestWriter({ client }: Server): Promise<(scenario: Scenario) => Request[]> {
  const keys = {
    public: (await client.createKey({ role: "public" })).key,
    server: (await client.createKey({ role: "server" })).key,
  };
  return ({ role, path = "/v1/recommendations", bodies }) =>
    bodies.map((body) => ({
      method: "POST",
      path,
      headers: { authorization: `Bearer ${keys[role]}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    }));
}

type Amount = Pick<Options, "connections" | "duration" | "amount">;

/** Gives each request's own time, since the tool's histogram counts only whole milliseconds. Throws if any fails. */
export function sendLoad(url: string, requests: Request[], amount: Amount) {
  return new Promise<{ perSecond: number; timesMs: number[] }>((resolve, reject) => {
    const timesMs: number[] = [];
    const run = autocannon({ url, requests, timeout: 30, ...amount }, (error, result) => {
      if (error || result.errors + result.non2xx > 0)
        reject(error ?? new Error(`Requests failed, such as ${requests[0].path} ${requests[0].body ?? ""}`));
      else resolve({ perSecond: timesMs.length / result.duration, timesMs });
    });
    run.on("response", (_client, _status, _bytes, milliseconds) => timesMs.push(milliseconds));
  });
}
