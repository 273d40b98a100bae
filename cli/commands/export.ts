import { mkdir, readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import type { Client, InputOf, RecommendationRequest } from "../../client/index.ts";
import { EXPORT_FORMATS, type ExportRecord } from "../../shared/control/records.ts";
import { integerArgument } from "../arguments.ts";
import { type ConnectionOptions, connectionOptions, withCity } from "../connection.ts";
import { note, printJson, printTable } from "../output.ts";
import { downloadFile } from "../transfer.ts";
import { poll } from "../wait.ts";

interface ExportOptions extends ConnectionOptions {
  format: ExportRecord["format"];
  recommendations?: boolean;
  request?: RecommendationRequest;
  limit?: number;
}

function requestArgument(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It must be JSON, such as {"kinds":["museum"]}.');
  }
}

async function exportTo(client: Client, folder: string, request: InputOf<"startExport">) {
  await mkdir(folder, { recursive: true });
  // Older files beside the new ones would be imported with them.
  if ((await readdir(folder)).some((name) => !name.startsWith("."))) {
    throw new Error(`${folder} is not empty. Name a new folder.`);
  }
  const { id } = await client.startExport(request);
  note("Writing the files...");
  const { status, error, files } = await poll(() => client.getExport(id));
  if (status === "failed") throw new Error(`The export failed. ${error}`);

  const saved = [];
  for (const { name, bytes, url } of files) {
    const path = join(folder, basename(name));
    await downloadFile(url, path);
    saved.push({ path, bytes });
  }
  return saved;
}

function runExport(folder: string | undefined, options: ExportOptions): Promise<void> {
  const { format, request, limit = request?.limit } = options;
  const recommendations = options.recommendations ? { ...request, limit } : undefined;
  return withCity(options, async (client, city) => {
    const usualFolder = `${city.replace(/[\\/]/g, "-")}-${recommendations ? "recommendations" : "export"}`;
    const files = await exportTo(client, folder ?? usualFolder, { format, recommendations });
    if (options.json) return printJson({ files });
    printTable(
      ["file", "bytes"],
      files.map(({ path, bytes }) => [path, bytes]),
    );
  });
}

export function exportCommand(): Command {
  const format = new Option("--format <format>", "jsonl imports again exactly; csv is for spreadsheets");
  const limit = new Option("--limit <n>", "how many places for each user; 10 unless given");
  const request = new Option("--request <json>", "the other fields of the request to answer for each user");
  return connectionOptions(new Command("export"))
    .description("write the city's files back out, or every user's recommendations")
    .argument("[folder]", "a new or empty folder (default: CITY-export, or CITY-recommendations)")
    .addOption(format.choices(EXPORT_FORMATS).default("jsonl"))
    .option("--recommendations", "write every user's recommendations to one file")
    .addOption(limit.argParser(integerArgument).implies({ recommendations: true }))
    .addOption(request.argParser(requestArgument).implies({ recommendations: true }))
    .action(runExport);
}
