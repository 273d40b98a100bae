import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { parse } from "csv-parse/sync";
import { loadCity } from "../cli/city-files.ts";
import { buildModel, findPlace, planItinerary } from "../shared/engine/index.ts";
import { roleOf } from "../shared/engine/itinerary/visits.ts";
import { fromUsersFolder } from "./support/command.ts";
import { median } from "./support/measure.ts";

/** A Wednesday, a Saturday and a Friday in three seasons. Each starts this many degrees north and east of the guide's middle. */
const DAYS = [
  { date: "2027-05-05", offset: 0 },
  { date: "2027-09-11", offset: 0.005 },
  { date: "2027-02-12", offset: -0.005 },
];

const share = (named: number, sights: number) =>
  `${named} of ${sights} sights, ${((100 * named) / sights).toFixed(0)}%`;

await new Command()
  .description("count the sights on default days, 09:30 to 19:00, that a travel guide names")
  .argument(
    "<folder>",
    "for each city a folder, and CITY.guide.csv with the columns place_id and name",
    fromUsersFolder,
  )
  .action(async (folder: string) => {
    const totals = { named: 0, sights: 0 };
    for (const name of readdirSync(folder).flatMap((file) => /^(.+)\.guide\.csv$/.exec(file)?.[1] ?? [])) {
      const model = await buildModel((await loadCity(join(folder, name), { skipInvalid: true })).city, {
        methods: ["auto"],
      });
      const rows = parse<Record<string, string>>(readFileSync(join(folder, `${name}.guide.csv`)), {
        columns: true,
      });
      const guide = rows.flatMap((row) => {
        const { id: placeId, lat, lon } = findPlace(model, row.place_id) ?? {};
        return placeId && lat && lon ? { placeId, lat, lon, sight: row.name } : [];
      });
      const [lat, lon] = [median(guide.map(({ lat }) => lat)), median(guide.map(({ lon }) => lon))];
      let [named, sights] = [0, 0];
      for (const { date, offset } of DAYS) {
        const start = { lat: lat + offset, lon: lon + offset };
        const { stops } = planItinerary(model, { start, from: `${date}T09:30`, until: `${date}T19:00` });
        const seen = stops.filter(({ kind }) => roleOf(kind) === "sights").map(({ placeId }) => placeId);
        named += new Set(guide.filter(({ placeId }) => seen.includes(placeId)).map(({ sight }) => sight))
          .size;
        sights += seen.length;
      }
      console.log(`${name}\t${share(named, sights)}`);
      totals.named += named;
      totals.sights += sights;
    }
    console.log(`all\t${share(totals.named, totals.sights)}`);
  })
  .parseAsync();
