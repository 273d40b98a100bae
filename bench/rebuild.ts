import { loadCity } from "../cli/city-files.ts";
import { buildModel } from "../shared/engine/build/build.ts";
import type { City } from "../shared/engine/dataset/city.ts";
import { onThisThread, type Parallel } from "../shared/engine/model/parallel.ts";
import { encodeModel, modelChecksum } from "../shared/engine/model-file/file.ts";
import { defaultThreadCount, withWorkerPool, workerFile } from "../shared/jobs/workers.ts";
import { cityBenchmark } from "./support/command.ts";
import { MB, note, printFigures, timed } from "./support/measure.ts";

/** One build, with the time that each kind of row block took. The rest ran on the main thread alone. */
async function build(city: City, parallel: Parallel) {
  const blockSeconds: Record<string, number> = {};
  const clocked: Parallel = async (task, input, blocks) => {
    const { seconds, result } = await timed(() => parallel(task, input, blocks));
    blockSeconds[task.name] = (blockSeconds[task.name] ?? 0) + seconds;
    return result;
  };
  const bytes = encodeModel(await buildModel(city, { parallel: clocked, onStep: note }));
  return { blockSeconds, modelMb: bytes.length / MB, checksum: modelChecksum(bytes) };
}

await cityBenchmark("build a city's model on one thread and on several, and compare")
  .option("--threads <n>", "how many", Number, defaultThreadCount())
  .action(async (folder: string, { threads }: { threads: number }) => {
    const { city } = await loadCity(folder);
    const many = await timed(() =>
      withWorkerPool(workerFile(), (parallel) => build(city, parallel), threads),
    );
    const one = await timed(() => build(city, onThisThread));
    printFigures({
      modelMb: one.result.modelMb,
      oneThread: { seconds: one.seconds, blockSeconds: one.result.blockSeconds },
      threads: { count: threads, seconds: many.seconds, blockSeconds: many.result.blockSeconds },
      speedUp: one.seconds / many.seconds,
      sameBytes: one.result.checksum === many.result.checksum,
    });
  })
  .parseAsync();
