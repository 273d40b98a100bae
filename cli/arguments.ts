import { type Command, InvalidArgumentError, Option } from "commander";
import { BBOX_RULE, type Bbox, bboxIn, DATE_ORDERS, type ReadOptions } from "../shared/intake/options.ts";

export function integerArgument(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export const commaList = (text: string): string[] => text.split(",").map((part) => part.trim());

/** For an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function mapArgument(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [field, path] = text.split(/=(.*)/s).map((part) => part.trim());
  if (!field || !path) throw new InvalidArgumentError("It must be FIELD=PATH, as in name=names.primary.");
  return { ...earlier, [field]: path };
}

function bboxArgument(text: string): Bbox {
  const bbox = bboxIn(text);
  if (!bbox) throw new InvalidArgumentError(`It ${BBOX_RULE}.`);
  return bbox;
}

/** For the commands that import. Those that answer have a filter of this name. */
export const bboxOption = (): Option =>
  new Option("--bbox <west,south,east,north>", "leave out the places outside this box").argParser(
    bboxArgument,
  );

export const noCacheOption = (): Option =>
  new Option("--no-cache", "build the model anew, and keep no copy of it");

/** How to read a city's files. Error messages suggest these options, so every command that reads files takes them. */
export type FileOptions = Omit<ReadOptions, "as">;

const FILE_OPTIONS: (keyof FileOptions)[] = [
  "columns",
  "encoding",
  "dateOrder",
  "map",
  "attributes",
  "user",
  "bbox",
];

export const fileOptionsOf = (options: FileOptions): FileOptions =>
  Object.fromEntries(FILE_OPTIONS.map((name) => [name, options[name]]));

export const withFileOptions = (
  command: Command,
  user = "whose rows they are, where they name no user",
): Command =>
  command
    .option(
      "--map <field=path>",
      "where the files keep a field, as in name=names.primary; repeatable",
      mapArgument,
    )
    .option(
      "--attributes <names>",
      "more columns to keep as details of places, which anybody can then read",
      (text, earlier: string[] = []) => [...earlier, ...commaList(text)],
    )
    .option("--user <id>", user)
    .option("--columns <names>", "for files with no header, as a,b,-,c; - passes over a column", commaList)
    .option("--encoding <name>", "the files' encoding, if not UTF-8")
    .addOption(new Option("--date-order <order>", "how to read dates like 01/02/2024").choices(DATE_ORDERS));
