import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { REGION } from "../infra/template.ts";

const NODE_24 = process.env.NODE_24_BIN ?? join(import.meta.dirname, "../../.ci/tools/bin/node");

/** Lambda gives new objects a tenth of a function's memory, in two halves. Without this, V8 sizes its heap for the whole machine. */
function heapLimits(memoryMb) {
  const newMb = Math.floor(memoryMb / 10);
  return [`--max-semi-space-size=${Math.floor(newMb / 2)}`, `--max-old-space-size=${memoryMb - newMb}`];
}

/**
 * Runs a synthesized function from its asset folder, one event at a time in each of as many processes as it takes.
 * Its environment is the template's, what Lambda itself sets, and `endpoints`.
 */
export function hostFunction({ id, Properties }, assemblyFolder, { endpoints, credentials }) {
  const name = id.toLowerCase();
  const hosted = { name, logs: "", errors: [], workers: 0, peakMb: 0, invoke, close };
  const instances = [];
  const idle = [];

  async function reply(instance) {
    const settled = new AbortController();
    const died = once(instance, "exit", settled).then(() =>
      Promise.reject(new Error(`${id} died:\n${hosted.logs}`)),
    );
    const [message] = await Promise.race([once(instance, "message", settled), died]).finally(() =>
      settled.abort(),
    );
    return message;
  }

  async function coldStart() {
    const instance = fork(join(import.meta.dirname, "runtime.mjs"), {
      execPath: NODE_24,
      execArgv: heapLimits(Properties.MemorySize),
      cwd: join(assemblyFolder, `asset.${Properties.Code.S3Key.replace(".zip", "")}`),
      silent: true,
      env: {
        ...Properties.Environment.Variables,
        ...endpoints,
        _HANDLER: Properties.Handler,
        AWS_LAMBDA_FUNCTION_NAME: name,
        AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(Properties.MemorySize),
        AWS_REGION: REGION,
        AWS_ACCESS_KEY_ID: credentials.accessKeyId,
        AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
        AWS_EC2_METADATA_DISABLED: "true",
      },
    });
    instances.push(instance);
    for (const stream of [instance.stdout, instance.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        hosted.logs += text;
      });
    }
    const { node } = await reply(instance);
    if (`nodejs${node.split(".")[0]}.x` !== Properties.Runtime)
      throw new Error(`${NODE_24} is Node ${node}.`);
    return instance;
  }

  async function invoke(event, timeoutMs = Properties.Timeout * 1000) {
    const instance = idle.pop() ?? (await coldStart());
    instance.send({ event, awsRequestId: randomUUID(), deadline: Date.now() + timeoutMs });
    const { result, error, workers, peakMb } = await reply(instance);
    idle.push(instance);
    hosted.workers = Math.max(hosted.workers, workers);
    hosted.peakMb = Math.max(hosted.peakMb, peakMb);
    if (error) hosted.errors.push(error);
    return result;
  }

  function close() {
    for (const instance of instances) instance.kill("SIGKILL");
  }

  return hosted;
}
