import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { runJob } from "../../shared/jobs/run.ts";
import { movedClock, startService } from "../support/service.ts";

export const MINUTE = 60_000;
export const DAY = 86_400_000;

/** A made-up city. */
export const FILES = {
  "places.csv": "place_id,name\np1,Market\np2,Tower\np3,Harbour\n",
  "visits.csv": "user_id,place_id\nuser-ann,p1\nuser-ann,p2\nuser-bob,p2\n",
};

export const placesFile = (count) =>
  `place_id\n${Array.from({ length: count }, (_, i) => `p${i}\n`).join("")}`;

/** A city whose job runs only when told, with 15 minutes to a run, on a clock that moves only when told. */
export async function startRig(options = {}) {
  const clock = movedClock();
  const job = {
    remainingMs: () => 15 * MINUTE,
    sleep: async (ms) => clock.advance(ms),
    inboxQuietMs: 20_000,
  };
  const service = await startService({ now: clock.now, job, ...options });
  onTestFinished(service.close);
  const { call, blobs } = service;
  const get = async (path) => (await call("GET", path)).body;

  async function upload(files, importOptions = {}) {
    const listed = Object.entries(files).map(([name, text]) => ({ name, bytes: Buffer.byteLength(text) }));
    const { body } = await call("POST", "/v1/imports", { body: { files: listed, ...importOptions } });
    for (const { name, url } of body.files) await fetch(url, { method: "PUT", body: files[name] });
    return body.id;
  }

  async function commit(files, importOptions) {
    const id = await upload(files, importOptions);
    return (await call("POST", `/v1/imports/${id}/commit`)).body;
  }

  const run = (overrides = {}, trigger = "wake") => runJob({ ...service.job, ...overrides }, trigger);

  /** The keys of the stored files that hold this text. */
  async function filesHolding(text) {
    const keys = [];
    for (const key of await readdir(service.folder, { recursive: true })) {
      const bytes = await readFile(join(service.folder, key)).catch(() => null);
      if (bytes?.includes(text)) keys.push(key);
    }
    return keys;
  }

  return {
    ...service,
    clock,
    get,
    upload,
    commit,
    run,
    filesHolding,
    async importFiles(files, importOptions) {
      const { id } = await commit(files, importOptions);
      await run();
      return get(`/v1/imports/${id}`);
    },
    async night(overrides) {
      clock.advance(DAY);
      return run(overrides, "schedule");
    },
    async drop(files) {
      for (const [name, text] of Object.entries(files)) await blobs.write(`inbox/${name}`, Buffer.from(text));
    },
    requestRebuild: async () => (await call("POST", "/v1/rebuilds")).body.id,
    addPlace: (id) => call("PUT", `/v1/places/${id}`, { body: { name: id } }),
    models: async () => (await get("/v1/models")).items,
    active: async () => (await get("/v1/models")).items.find((model) => model.active),
    keysUnder: async (prefix) => (await blobs.list(prefix)).map((blob) => blob.key),
    modelFiles: async () =>
      (await blobs.list("models/")).map((blob) => blob.key).filter((key) => key.endsWith(".bin")),
    metric: (name) => service.logLines.reduce((sum, line) => sum + (JSON.parse(line)[name] ?? 0), 0),
  };
}

export async function startCityRig(options) {
  const rig = await startRig(options);
  await rig.importFiles(FILES);
  return rig;
}

const STREAMS = new Set(["stream", "scanFacts", "scanWithEdits"]);

/** The job's stores, with `before("store.method", args)` awaited ahead of every call. */
export function intercepted(job, before) {
  function wrap(name, method) {
    const call = job[name][method];
    if (!STREAMS.has(method)) {
      return async (...args) => {
        await before(`${name}.${method}`, args);
        return call(...args);
      };
    }
    return async function* (...args) {
      await before(`${name}.${method}`, args);
      yield* call(...args);
    };
  }
  const storeOf = (name) =>
    Object.fromEntries(Object.keys(job[name]).map((method) => [method, wrap(name, method)]));
  return { facts: storeOf("facts"), control: storeOf("control"), blobs: storeOf("blobs") };
}

/**
 * Runs the job until `isPoint(call, args)`, where it freezes. Left so, it is a killed run: it cleans nothing up.
 * Null if it ended without reaching the point.
 */
export async function runUntil(rig, isPoint, overrides = {}) {
  let reach;
  let thaw;
  const reached = new Promise((resolve) => {
    reach = resolve;
  });
  let frozen;
  const stores = intercepted(rig.job, (call, args) => {
    if (!frozen && isPoint(call, args)) {
      frozen = new Promise((resolve) => {
        thaw = resolve;
      });
      reach(true);
    }
    return frozen;
  });
  const outcome = rig.run({ ...stores, ...overrides });
  if (!(await Promise.race([reached, outcome.then(() => false)]))) return null;
  return {
    resume() {
      thaw();
      return outcome;
    },
  };
}
