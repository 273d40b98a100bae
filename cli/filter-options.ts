import { type Command, InvalidArgumentError, Option } from "commander";
import type { Filters, Presentation } from "../shared/engine/pipeline/query.ts";
import { queryFilters } from "../shared/service/routes/filter-fields.ts";

type FilterField = keyof (Filters & Presentation);

/** Each is read as the same parameter of a URL is. */
const OPTIONS: Record<FilterField, { flags: string; help: string; repeats?: true }> = {
  near: { flags: "--near <lat,lon[,metres]>", help: "only within this circle" },
  awayFrom: { flags: "--away-from <lat,lon,metres>", help: "leave this circle out", repeats: true },
  bbox: { flags: "--bbox <west,south,east,north>", help: "only within this box" },
  kinds: { flags: "--kind <name>", help: "only this kind, such as cafe", repeats: true },
  excludeKinds: { flags: "--exclude-kind <name>", help: "leave this kind out", repeats: true },
  tastes: { flags: "--taste <name>", help: "only this taste, such as pizza", repeats: true },
  excludeTastes: { flags: "--exclude-taste <name>", help: "leave this taste out", repeats: true },
  minRating: { flags: "--min-rating <n>", help: "only places with at least this rating" },
  minPrice: { flags: "--min-price <n>", help: "only places with at least this price, from 1 to 4" },
  indoors: { flags: "--indoors <yes|no>", help: "only places known to be indoors, or outdoors" },
  categories: { flags: "--category <name>", help: "only this category", repeats: true },
  allCategories: { flags: "--all-categories <name>", help: "a category that a place needs", repeats: true },
  excludeCategories: { flags: "--exclude-category <name>", help: "leave this category out", repeats: true },
  where: {
    flags: "--where <condition>",
    help: "NAME=VALUE, NAME<=N or NAME>=N on an attribute",
    repeats: true,
  },
  openAt: { flags: "--open-at <time>", help: "only places known to be open at this time, or now" },
  unknownHours: { flags: "--unknown-hours <keep|drop>", help: "for --open-at; drop unless given" },
  exclude: { flags: "--exclude <id>", help: "leave this place out", repeats: true },
  candidates: { flags: "--candidate <id>", help: "rank only this place", repeats: true },
  attributes: { flags: "--show <attribute>", help: "give only this attribute in JSON", repeats: true },
  language: { flags: "--language <tag>", help: "give names in this language, such as en" },
};
const FIELDS = Object.keys(OPTIONS) as FilterField[];

function optionFor(field: FilterField): Option {
  const { flags, help, repeats } = OPTIONS[field];
  return new Option(flags, repeats ? `${help}; may be repeated` : help).argParser<string | string[]>(
    (text, earlier) => {
      const value = repeats ? [earlier ?? [], text].flat() : text;
      const { error } = queryFilters[field].safeParse(value);
      if (error) throw new InvalidArgumentError(`${error.issues[0].message}.`);
      return value;
    },
  );
}

export function withFilterOptions(command: Command): Command {
  for (const field of FIELDS) command.addOption(optionFor(field));
  return command;
}

/** A command's options, with those above turned into the fields of a request's body. */
export function withFilterFields(options: Record<string, unknown>): Record<string, unknown> {
  const fields = { ...options };
  for (const field of FIELDS) {
    const option = optionFor(field).attributeName();
    delete fields[option];
    fields[field] = queryFilters[field].parse(options[option]);
  }
  return fields;
}
