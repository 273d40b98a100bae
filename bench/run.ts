// `npm run bench -- NAME [ARGUMENTS]` runs bench/NAME.ts. docs/performance.md says what each measures.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { buildSync } from "esbuild";

/** These time small functions, so they run bundled, as the product does. tsx would slow them by a third. */
const BUNDLED = ["projection", "itinerary", "feedback"];

const names = readdirSync("bench").flatMap((file) => /^(?!run\.)(.+)\.ts$/.exec(file)?.[1] ?? []);
const [name, ...args] = process.argv.slice(2);
if (!names.includes(name)) {
  console.error(`Name a benchmark: ${names.join(", ")}. Each has --help.`);
  process.exit(1);
}

const [source, outfile] = [`bench/${name}.ts`, `dist/.bench/${name}.mjs`];
if (BUNDLED.includes(name))
  buildSync({
    entryPoints: [source],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });
const program = BUNDLED.includes(name) ? [outfile] : ["--import", "tsx", source];
process.exitCode = spawnSync(process.execPath, [...program, ...args], { stdio: "inherit" }).status ?? 1;
