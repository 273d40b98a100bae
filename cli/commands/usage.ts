import { Command } from "commander";
import type { InputOf, Usage } from "../../client/index.ts";
import { type ConnectionOptions, connectionOptions, withCity } from "../connection.ts";
import { printJson, printTable, say, type TableCell } from "../output.ts";

type Actions = Omit<Usage["totals"], "answers">;

const HEAD = ["shown", "clicked", "saved", "click rate"];

const cellsOf = ({ shown, clicked, saved }: Actions): TableCell[] => [
  ...[shown, clicked, saved],
  shown > 0 ? `${((100 * clicked) / shown).toFixed(1)}%` : "-",
];

function printUsage({ from, until, totals, days, scenarios, positions, places }: Usage, limit: number): void {
  if (days.length === 0) {
    say(`No feedback arrived from ${from} to ${until}. An app sends it with POST /v1/feedback.`);
    return;
  }
  say(`From ${from} to ${until}, in UTC:`);
  printTable(
    ["day", "answers", ...HEAD],
    [...days, { day: "all", ...totals }].map((row) => [row.day, row.answers, ...cellsOf(row)]),
  );
  printTable(
    ["scenario", "answers", ...HEAD],
    scenarios.map((row) => [row.scenario ?? "(none)", row.answers, ...cellsOf(row)]),
  );
  printTable(
    ["position", ...HEAD],
    positions.slice(0, limit).map((row) => [row.position, ...cellsOf(row)]),
  );
  printTable(
    ["place", "name", ...HEAD],
    places.map((row) => [row.placeId, row.name, ...cellsOf(row)]),
  );
}

const SHOWN_ROWS = 20;

export function usageCommand(): Command {
  return connectionOptions(new Command("usage"))
    .description("count what was shown, clicked and saved, by day, scenario, position and place")
    .option("--from <day>", "the first day, as 2027-05-08 (default: there are 30 days)")
    .option("--until <day>", "the last day (default: today)")
    .option("--scenario <name>", "only this scenario")
    .option("--place <id>", "only this place")
    .option("--limit <n>", "how many places and positions to list", Number, SHOWN_ROWS)
    .action((options: ConnectionOptions & InputOf<"getUsage"> & { place?: string; limit: number }) =>
      withCity(options, async (client) => {
        const { from, until, scenario, place: placeId, limit } = options;
        const usage = await client.getUsage({ from, until, scenario, placeId, limit });
        return options.json ? printJson(usage) : printUsage(usage, limit);
      }),
    );
}
