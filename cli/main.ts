#!/usr/bin/env node
import { parentPort, workerData } from "node:worker_threads";

// Commands start this same file as their threads, so that the command line is one bundle.
if (parentPort && "path" in workerData) {
  const { runFilesThread } = await import("./local/files-thread.ts");
  await runFilesThread(workerData, parentPort);
} else if (parentPort) {
  const { runJobThread } = await import("./local/job-thread.ts");
  const port = parentPort;
  port.on("message", (data) => runJobThread(data, port));
} else {
  // The job's code loads on another core while the server's does.
  if (process.argv[2] === "serve") (await import("./local/start-job-thread.ts")).jobThread();
  const { runProgram } = await import("./program.ts");
  await runProgram(process.argv.slice(2));
}
