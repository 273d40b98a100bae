import { type Command, InvalidArgumentError, Option } from "commander";
import { BBOX_RULE, type Bbox, bboxIn, DATE_ORDERS, type ReadOptions } from "../shared/intake/options.ts";

export function integerArgument(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export const integerFrom =
  (least: number, most = Infinity) =>
  (text: string): number => {
    const value = integerArgument(text);
    if (value >= least && value <= most) return value;
    const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be ${range}.`);
  };

export const textMatching =
  (pattern: RegExp, form: string) =>
  (text: string): string => {
    if (!pattern.test(text)) throw new InvalidArgumentError(`It must be ${form}.`);
    return text;
  };

export const choice = (flags: string, description: string, names: readonly string[]): Option =>
  new Option(flags, description).choices(names);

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

export function fileOptionsOf(options: FileOptions): FileOptions {
  const { columns, encoding, dateOrder, map, attributes, user, bbox } = options;
  return { columns, encoding, dateOrder, map, attributes, user, bbox };
}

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
    .addOption(choice("--date-order <order>", "how to read dates like 01/02/2024", DATE_ORDERS));
