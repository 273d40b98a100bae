import { Command } from "commander";
import { fromUsersFolder } from "./support/command.ts";
import { writeMadeUpCity } from "./support/made-up-city.ts";

await new Command()
  .description("write a made-up power-law city, for the other benchmarks")
  .argument("<folder>", "where to write it", fromUsersFolder)
  .option("--scale <n>", "1 is 40,000 places, 30,000 users and 800,000 visits", Number, 1)
  .action(writeMadeUpCity)
  .parseAsync();
