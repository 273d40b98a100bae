// In a new process: loads the request function's bundle as Lambda does, and sends it HTTP API events.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export interface Workload {
  bundle: string;
  key: string;
  bodies: object[];
  heaviest: object[];
  /** Models to activate in turn, with all the bodies and the heaviest ones sent after each. */
  swaps: string[];
}

export interface Measurements {
  /** From the start of the process. */
  loadedMs: number;
  firstAnswerMs: number;
  firstAnswerCpuMs: number;
  /** Of each request from an activation until the new model answers. */
  swapWaitsMs: number[];
  memoryBytes: number;
  peakMemoryBytes: number;
}

/** Between requests nothing runs, as in a frozen function. */
const FROZEN_MS = 20;

const plan: Workload = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { handler } = await import(pathToFileURL(plan.bundle).href);
const loadedMs = performance.now();

async function post(path: string, body: object = {}): Promise<{ model: string }> {
  const answer = await handler({
    version: "2.0",
    rawPath: path,
    rawQueryString: "",
    headers: { authorization: `Bearer ${plan.key}`, "content-type": "application/json" },
    requestContext: { domainName: "localhost", http: { method: "POST", path } },
    body: JSON.stringify(body),
  });
  if (answer.statusCode >= 300) throw new Error(`${path}: ${answer.body}`);
  return JSON.parse(answer.body);
}

async function sendAll(bodies: object[]): Promise<void> {
  for (const body of bodies) await post("/v1/recommendations", body);
}

await post("/v1/recommendations", plan.bodies[0]);
const firstAnswerMs = performance.now();
const { user, system } = process.cpuUsage();
await sendAll(plan.bodies);
const swapWaitsMs: number[] = [];
const memoryBytes = process.memoryUsage.rss();
for (const id of plan.swaps) {
  await post(`/v1/models/${id}/activate`);
  for (let model = ""; model !== id; ) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FROZEN_MS);
    const start = performance.now();
    ({ model } = await post("/v1/recommendations", plan.bodies[0]));
    swapWaitsMs.push(performance.now() - start);
  }
  await sendAll([...plan.bodies, ...plan.heaviest]);
}
const outcome: Measurements = {
  loadedMs,
  firstAnswerMs,
  firstAnswerCpuMs: (user + system) / 1000,
  swapWaitsMs,
  memoryBytes,
  peakMemoryBytes: 1024 * process.resourceUsage().maxRSS,
};
process.send?.(outcome, () => process.exit());
