import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Request } from "autocannon";
import { Command } from "commander";
import { seededRandom } from "../shared/math/random.ts";
import { fromUsersFolder } from "./support/command.ts";
import { timeInTurns } from "./support/load.ts";
import { MB, note, printFigures } from "./support/measure.ts";
import { withScratchFolder } from "./support/scratch.ts";
import { type Server, withReleases } from "./support/server.ts";

const CATEGORIES = "restaurant cafe bar museum park bakery hotel pharmacy theatre books".split(" ");
const SYLLABLES = "ba co di fen gar hol is ja kel lo mar no or pel qui ro sa tum ul ver wil yo zan".split(
  " ",
);
const DAYS = ["Mo-Fr", "Mo-Th", "Tu-Sa", "Mo-Su", "We-Fr"];
const EXCEPTIONS = ["; PH off", "; Dec 24-26 off", "; Jul off", "; Nov-Mar Su off"];

/** Made-up places. As in OpenStreetMap's Copenhagen, half have hours, few share them, and a tenth of those vary by date. */
function placesFile(count: number): string {
  const random = seededRandom(1);
  const below = (end: number) => Math.floor(random() * end);
  const oneOf = <Value>(values: Value[]) => values[below(values.length)];
  const word = () => Array.from({ length: 2 + below(2) }, () => oneOf(SYLLABLES)).join("");
  const clock = (earliest: number) =>
    `${String((earliest + below(7)) % 24).padStart(2, "0")}:${oneOf(["00", "30"])}`;
  const range = () => `${clock(6)}-${clock(19)}`;
  function hours(): string {
    const weekly = `${oneOf(DAYS)} ${range()}; ${oneOf(["Sa", "Su", "Sa,Su"])} ${range()}`;
    if (random() < 0.02) return `${oneOf(DAYS)} ${clock(12)}+`;
    return random() < 0.1 ? weekly + oneOf(EXCEPTIONS) : weekly;
  }
  const place = (i: number) => ({
    place_id: `p${i}`,
    name: `${word()} ${word()}`,
    lat: 55.6 + 0.2 * random(),
    lon: 12.3 + 0.3 * random(),
    categories: [oneOf(CATEGORIES)],
    rating: 1 + below(9) / 2,
    likes: below(300),
    names: random() < 0.2 ? { en: `${word()} ${word()}` } : {},
    opening_hours: random() < 0.5 ? hours() : null,
    attributes: {
      address: `${word()} street ${1 + below(200)}`,
      website: `https://example.com/${i}`,
      phone: `+45 ${1e7 + below(9e7)}`,
      wheelchair: oneOf(["yes", "no", "limited"]),
      price: 1 + below(4),
      description: Array.from({ length: 12 }, word).join(" "),
    },
  });
  return Array.from({ length: count }, (_, i) => `${JSON.stringify(place(i))}\n`).join("");
}

const where = { wheelchair: "yes", price: { max: 2 } };
const FILTERS: Record<string, (i: number) => object> = {
  plain: () => ({}),
  "where and openAt": () => ({ where, openAt: "2027-05-01T12:30" }),
  "the same at 5:00, when nothing is open": () => ({ where, openAt: "2027-05-01T05:00" }),
  // The engine keeps the last few conditions and minutes, which these never repeat in time.
  "another range and minute each time": (i) => ({
    where: { ...where, price: { max: 2 + i / 100 } },
    openAt: `2027-05-01T12:${10 + i}`,
  }),
};
const SEARCHES = ["barosa", "cafe marlo", "kelmarsa verrotmu"];

function loadsFor({ adminKey }: Server, count: number): Record<string, Request[]> {
  const headers = { authorization: `Bearer ${adminKey}` };
  const ratings = (i: number) => Object.fromEntries([1, 2, 3].map((k) => [`p${(7919 * i * k) % count}`, 5]));
  return Object.fromEntries([
    ...Object.entries(FILTERS).map(([name, filters]) => [
      name,
      Array.from({ length: 50 }, (_, i) => ({
        method: "POST",
        path: "/v1/recommendations",
        headers,
        body: JSON.stringify({ ratings: ratings(i + 1), ...filters(i) }),
      })),
    ]),
    ...SEARCHES.map((q) => [
      `search for "${q}"`,
      [{ method: "GET", path: `/v1/places?q=${encodeURIComponent(q)}`, headers }],
    ]),
  ]);
}

interface DetailsOptions {
  places: number;
  write?: string;
  against?: string;
  keepIn?: string;
}

async function measure(folder: string, { places, write, against }: DetailsOptions): Promise<void> {
  const city = write ?? join(folder, `city-${places}`);
  await mkdir(city, { recursive: true });
  await writeFile(join(city, "places.jsonl"), placesFile(places));
  if (write) return;
  note("importing and building");
  await withReleases({ city, folder, against }, async (servers) => {
    const [{ buildMs, bytes }] = (await servers[0].client.listModels()).items;
    const pace = { seconds: 2, connections: 1 };
    const requests = await timeInTurns(servers, async (server) => loadsFor(server, places), pace);
    printFigures({ buildSeconds: buildMs / 1000, modelMb: bytes / MB, ...requests });
  });
}

await new Command()
  .description("import made-up places with details, and time filters and search on them")
  .option("--places <n>", "how many", Number, 100_000)
  .option("--against <folder>", "take turns with a built checkout of another release", fromUsersFolder)
  .option("--keep-in <folder>", "keep the built city there, and use it again", fromUsersFolder)
  .option("--write <folder>", "only write the city there, for the other benchmarks")
  .action((options: DetailsOptions) =>
    withScratchFolder((folder) => measure(folder, options), options.keepIn),
  )
  .parseAsync();
