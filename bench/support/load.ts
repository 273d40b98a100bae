import autocannon, { type Request } from "autocannon";
import { median, note, percentile } from "./measure.ts";
import type { Scenario } from "./scenarios.ts";
import type { Server } from "./server.ts";

export const HEALTH: Request[] = [{ method: "GET", path: "/v1/health" }];

/** MCP refuses a caller who takes only JSON. */
const ACCEPTED = "application/json, text/event-stream";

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
      headers: {
        authorization: `Bearer ${keys[role]}`,
        "content-type": "application/json",
        accept: ACCEPTED,
      },
      body: JSON.stringify(body),
    }));
}

export interface Pace {
  /** The processor time that the slower release spends on each kind of request, after warming up for as long. */
  seconds: number;
  connections: number;
}

/** An MCP tool's failure has the status 200. */
const verifyBody = (body: unknown): boolean => !String(body).includes('"isError":true');

/** Gives each request's own time, since the tool's histogram counts only whole milliseconds. Throws if any fails. */
function sendLoad(url: string, requests: Request[], connections: number, amount: number) {
  return new Promise<number[]>((resolve, reject) => {
    const timesMs: number[] = [];
    // The tool ends a run only when it takes a sample.
    const options = { url, requests, connections, amount, timeout: 30, sampleInt: 5, verifyBody };
    const run = autocannon(options, (error, result) => {
      if (error || result.errors + result.non2xx + result.mismatches > 0)
        reject(error ?? new Error(`Requests failed, such as ${requests[0].path} ${requests[0].body ?? ""}`));
      else resolve(timesMs);
    });
    run.on("response", (_client, _status, _bytes, milliseconds) => timesMs.push(milliseconds));
  });
}

const ROUNDS = 12;

/** Sends `amount` requests from the position `first` on, and starts again at the end of the list. */
async function takeTurn(server: Server, all: Request[], first: number, amount: number, connections: number) {
  const start = first % all.length;
  const requests = [...all.slice(start), ...all.slice(0, start)];
  const cpuBefore = await server.cpuMs();
  const timesMs = await sendLoad(server.url, requests, connections, amount);
  return { timesMs, p50Ms: median(timesMs), cpuMs: ((await server.cpuMs()) - cpuBefore) / amount };
}

type Turn = Awaited<ReturnType<typeof takeTurn>>;

function figuresOf(turns: Turn[]) {
  const timesMs = turns.flatMap((turn) => turn.timesMs);
  const cpuMs = median(turns.map((turn) => turn.cpuMs));
  return { requests: timesMs.length, p50Ms: median(timesMs), p99Ms: percentile(timesMs, 99), cpuMs };
}

function compared([ours, theirs]: Turn[][]) {
  if (!theirs) return figuresOf(ours);
  const ratio = (figure: "p50Ms" | "cpuMs") =>
    median(ours.map((turn, i) => theirs[i][figure] / turn[figure]));
  const timesAsFast = { p50: ratio("p50Ms"), cpu: ratio("cpuMs") };
  return { ours: figuresOf(ours), theirs: figuresOf(theirs), timesAsFast };
}

/**
 * Times each kind of request on one or two servers. They take short turns at the same requests, so that a busy spell of
 * the machine slows both. `cpuMs` is the server's processor time for a request, which such a spell disturbs least.
 */
export async function timeInTurns(
  servers: Server[],
  loadsFor: (server: Server) => Promise<Record<string, Request[]>>,
  { seconds, connections }: Pace,
) {
  const loads = await Promise.all(servers.map(loadsFor));
  async function takeTurns(name: string): Promise<Turn[][]> {
    const turns = servers.map((): Turn[] => []);
    for (let round = 0, sent = 0, amount = 2 * connections; round < ROUNDS; round++) {
      for (const [i, server] of servers.entries())
        turns[i].push(await takeTurn(server, loads[i][name], sent, amount, connections));
      sent += amount;
      const slowestMs = Math.max(...turns.map((each) => each[round].cpuMs));
      amount = Math.max(connections, Math.ceil((1000 * seconds) / ROUNDS / slowestMs));
    }
    // The first turn only tells how many requests the next should have.
    return turns.map((each) => each.slice(1));
  }
  const figures: Record<string, object> = {};
  for (const pass of ["warming up", "timing"]) {
    for (const name of Object.keys(loads[0])) {
      note(`${pass}: ${name}`);
      figures[name] = compared(await takeTurns(name));
    }
  }
  return figures;
}
