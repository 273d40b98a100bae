import { Command, InvalidArgumentError } from "commander";
import { refusalOf } from "../../shared/control/import-records.ts";
import type { ImportOptions } from "../../shared/control/records.ts";
import { TABLES, type Table } from "../../shared/intake/changes.ts";
import { readImport } from "../../shared/intake/import.ts";
import { planFiles } from "../../shared/intake/plan.ts";
import type { ImportReport } from "../../shared/intake/report.ts";
import { bboxOption, choice, commaList, fileOptionsOf, withFileOptions } from "../arguments.ts";
import type { DiskFile } from "../city-files.ts";
import { type ConnectionOptions, connectionOptions, withCity } from "../connection.ts";
import { note, noteFindings, printCounts, printJson, say } from "../output.ts";
import { withProgress } from "../progress.ts";
import { filesToImport, type Imported, uploadAndWait } from "../upload-import.ts";
import { describeRebuild } from "../wait.ts";

interface ImportCommandOptions extends ConnectionOptions, ImportOptions {
  dryRun?: boolean;
  rejected?: string;
}

function tablesArgument(text: string, earlier: Table[] = []): Table[] {
  const names = commaList(text);
  if (!names.every((name) => TABLES.some((table) => table === name))) {
    throw new InvalidArgumentError(`Allowed choices are ${TABLES.join(", ")}.`);
  }
  return TABLES.filter((table) => earlier.includes(table) || names.includes(table));
}

function importOptionsOf({ as, replace, skipInvalid, ...options }: ImportCommandOptions): ImportOptions {
  return { ...fileOptionsOf(options), as, replace, skipInvalid };
}

async function dryRun(files: DiskFile[], options: ImportCommandOptions): Promise<void> {
  const hasPlaces = (await planFiles(files, options, [])).some(({ table }) => table === "places");
  async function knownPlaces() {
    note(
      hasPlaces
        ? "A dry run knows only the places in these files, not those that the city already has."
        : "There is no places file, so a dry run can't check that the places exist.",
    );
    return { has: () => !hasPlaces };
  }
  const { report } = await withProgress("Checking", (onProgress) =>
    readImport(files, { ...importOptionsOf(options), knownPlaces, onProgress }),
  );
  noteFindings(report);
  if (options.json) printJson({ ...report, unreadable: [] });
  else printCounts(report);
  const refusal = refusalOf(report, options);
  if (refusal !== null) throw new Error(refusal);
  if (!options.json) say("This was a dry run: nothing was stored.");
}

async function runImport(paths: string[], options: ImportCommandOptions): Promise<void> {
  // Before a city is reached, so that a mistyped path leaves no data folder behind.
  const files = await filesToImport(paths, options);
  if (options.dryRun) return dryRun(files, options);

  let report: ImportReport | undefined;
  let imported: Imported | undefined;
  function onReport(given: ImportReport): void {
    report = given;
    if (!options.json) printCounts(given);
  }
  try {
    imported = await withCity({ ...options, importing: paths }, (client, _, beforeCommit) =>
      uploadAndWait(client, files, {
        ...importOptionsOf(options),
        rejected: options.rejected,
        beforeCommit,
        onReport,
      }),
    );
    if (!options.json) say(describeRebuild(imported.rebuild));
  } finally {
    // A refused import has its counts too.
    if (options.json && report) printJson({ ...report, ...imported });
  }
}

export function importCommand(): Command {
  const command = new Command("import")
    .description("check a city's files, store their rows, and wait for the new model")
    .argument("<paths...>", "a city's folder, or files")
    .option("--dry-run", "only check the files; needs no service and writes nothing")
    .addOption(bboxOption())
    .option("--skip-invalid", "store the good rows even if some are bad, and save the bad ones")
    .option("--rejected <file>", "where to save them (default: rejected-rows.csv, or the next free name)")
    .option(
      "--replace <table>",
      "remove the rows that earlier imports gave this table; repeatable",
      tablesArgument,
    )
    .addOption(choice("--as <table>", "the table that the files hold, whatever their names", TABLES));
  return connectionOptions(withFileOptions(command)).action(runImport);
}
