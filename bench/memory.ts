import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { loadCity } from "../cli/city-files.ts";
import { neededRebuildMb, neededRequestMb } from "../shared/engine/build/capacity.ts";
import type { Model } from "../shared/engine/model/model.ts";
import { encodeModel, modelMemoryBytes, openModel } from "../shared/engine/model-file/file.ts";
import type { BuildOutcome } from "./probes/build.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { writeMadeUpCity } from "./support/made-up-city.ts";
import { MB, printFigures } from "./support/measure.ts";
import { compileProbe, DIST, withScratchFolder } from "./support/scratch.ts";

const WORKER = join(DIST, "rebuild-worker.mjs");

interface MemoryOptions {
  scale?: number;
  threads: string;
  keepIn?: string;
}

async function measure(city: string, folder: string, { scale, threads }: MemoryOptions) {
  await mkdir(folder, { recursive: true });
  const [columnsFile, modelFile, madeUp] = ["columns.bin", "model.bin", "made-up"].map((name) =>
    join(folder, name),
  );
  if (!existsSync(columnsFile)) {
    if (scale) await writeMadeUpCity(madeUp, { scale });
    // The model's file format holds any tree of arrays.
    await writeFile(columnsFile, encodeModel((await loadCity(scale ? madeUp : city)).city as Model));
  }
  const args = [await compileProbe("build", folder), columnsFile, modelFile, WORKER, threads];
  const build: BuildOutcome = JSON.parse(
    execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }),
  );
  const file = await readFile(modelFile);
  const model = openModel(file);
  const memoryBytes = modelMemoryBytes(model);
  return {
    build,
    model: { fileMb: file.length / MB, memoryMb: memoryBytes / MB },
    settingsAskedFor: {
      rebuildMemoryMb: neededRebuildMb(model),
      requestMemoryMb: neededRequestMb(memoryBytes),
    },
  };
}

await cityBenchmark(
  "build a model in a process of its own, and set its peak memory beside the capacity rules",
)
  .option("--scale <n>", "use a made-up city of this size instead", Number)
  .option("--threads <n>", "how many", "2")
  .option("--keep-in <folder>", "keep the city's columns there, and use them again", fromUsersFolder)
  .action(async (city: string, options: MemoryOptions) => {
    printFigures(await withScratchFolder((folder) => measure(city, folder, options), options.keepIn));
  })
  .parseAsync();
