/** Checks of the values that options take. */
import { InvalidArgumentError, Option } from "commander";
import { integerArgument } from "./arguments.ts";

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
