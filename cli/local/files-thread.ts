import type { MessagePort } from "node:worker_threads";
import { type BuiltFiles, builtFiles, type FilesToBuild } from "../built-files.ts";
import { describeFailure } from "../output.ts";

export type FilesThreadMessage = BuiltFiles | { failure: string };

/** Reads a city's files and builds its model, on a thread of its own so that the command can answer meanwhile. */
export async function runFilesThread(files: FilesToBuild, port: MessagePort): Promise<void> {
  port.postMessage(await builtFiles(files).catch((error) => ({ failure: describeFailure(error) })));
}
