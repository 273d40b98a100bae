import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { loadCity } from "../../cli/city-files.ts";

export const loadSample = () =>
  loadCity(fileURLToPath(new URL("../../sample/thessaloniki", import.meta.url)));

const listRows = parse(readFileSync(new URL("../../sample/thessaloniki/lists.csv", import.meta.url)), {
  columns: true,
});

/** The made-up tastes, in the order in which users take them. Each has a list of its places, the best known first. */
export const TASTES = [...new Set(listRows.map((row) => row.list_id))]
  .filter((name) => name !== "first-day" && !/\d/.test(name))
  .map((name) => ({
    name,
    placeIds: listRows.filter((row) => row.list_id === name).map((row) => row.place_id),
  }));
