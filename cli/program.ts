import { Command } from "commander";
import packageJson from "../package.json" with { type: "json" };
import { describeFailure, note } from "./output.ts";

/** Loaded on demand: between them, the commands bring the AWS SDK, the file readers and the plotting library. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["serve", async () => (await import("./commands/serve.ts")).serveCommand()],
  ["import", async () => (await import("./commands/import.ts")).importCommand()],
  ["recommend", async () => (await import("./commands/recommend.ts")).recommendCommand()],
  ["itinerary", async () => (await import("./commands/itinerary.ts")).itineraryCommand()],
  ["trip", async () => (await import("./commands/itinerary.ts")).tripCommand()],
  ["mcp", async () => (await import("./commands/mcp.ts")).mcpCommand()],
  ["evaluate", async () => (await import("./commands/evaluate.ts")).evaluateCommand()],
  ["rebuild", async () => (await import("./commands/models.ts")).rebuildCommand()],
  ["models", async () => (await import("./commands/models.ts")).modelsCommand()],
  ["rollback", async () => (await import("./commands/models.ts")).rollbackCommand()],
  ["usage", async () => (await import("./commands/usage.ts")).usageCommand()],
  ["experiments", async () => (await import("./commands/experiments.ts")).experimentsCommand()],
  ["keys", async () => (await import("./commands/keys.ts")).keysCommand()],
  ["export", async () => (await import("./commands/export.ts")).exportCommand()],
]);

export async function createProgram(commandName = ""): Promise<Command> {
  const program = new Command("placewise")
    .description("A point-of-interest recommender: one command on a laptop, one stack per city on AWS.")
    .version(packageJson.version)
    .enablePositionalOptions();
  const named = COMMANDS.get(commandName);
  for (const load of named ? [named] : COMMANDS.values()) program.addCommand(await load());
  return program;
}

function report(error: unknown): void {
  note(`error: ${describeFailure(error)}`);
  if (process.env.PLACEWISE_DEBUG) console.error(error);
}

function fail(error: unknown): never {
  report(error);
  process.exit(1);
}

export async function runProgram(args: string[]): Promise<void> {
  // The SDK is bundled at a release that supports this Node, so its advice to upgrade is not the user's to follow.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  process.on("uncaughtException", fail);
  // A reader such as `head` may close the pipe early. The command still finishes its work.
  process.stdout.on("error", (error) => error.code === "EPIPE" || fail(error));
  // A server must not end because its log is on a full disk.
  process.stderr.on("error", () => {});
  try {
    await (await createProgram(args[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    // Not `process.exit`, which would cut short a report that is still flowing into a pipe.
    report(error);
    process.exitCode = 1;
  }
}
