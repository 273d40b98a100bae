// In a new process: does with a city's columns what a rebuild does after its scan, and watches the memory.

import { readFileSync, writeFileSync } from "node:fs";
import { buildModel } from "../../shared/engine/build/build.ts";
import type { Parallel } from "../../shared/engine/model/parallel.ts";
import { encodeModel, openModel } from "../../shared/engine/model-file/file.ts";
import { withWorkerPool } from "../../shared/jobs/workers.ts";
import { MB } from "../support/measure.ts";

export interface BuildOutcome {
  peakMb: number;
  seconds: number;
  cpuSeconds: number;
}

const [columnsFile, modelFile, workerFile, threads] = process.argv.slice(2);
const peakMb = () => Math.round((1024 * process.resourceUsage().maxRSS) / MB);
const onStep = (step: string) => console.error(`${peakMb()} MB at most, before ${step}`);

async function buildAndWrite(): Promise<void> {
  const city = openModel(readFileSync(columnsFile));
  const build = (parallel: Parallel) => buildModel(city, { parallel, onStep });
  const model = await withWorkerPool(workerFile, build, Number(threads));
  onStep("writing and reading back");
  writeFileSync(modelFile, encodeModel(model));
}

await buildAndWrite();
openModel(readFileSync(modelFile));

const { user, system } = process.cpuUsage();
const outcome: BuildOutcome = {
  peakMb: peakMb(),
  seconds: process.uptime(),
  cpuSeconds: (user + system) / 1e6,
};
console.log(JSON.stringify(outcome));
