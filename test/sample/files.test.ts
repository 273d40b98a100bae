import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";

const read = (name) => readFileSync(new URL(`../../sample/thessaloniki/${name}`, import.meta.url), "utf8");
const places = parse(read("places.csv"), { columns: true });

test("every place has a name and a category, and lies around Thessaloniki", () => {
  for (const place of places) {
    expect(place.name && place.categories).toBeTruthy();
    expect(Math.abs(place.lat - 40.6)).toBeLessThan(0.25);
    expect(Math.abs(place.lon - 22.95)).toBeLessThan(0.25);
  }
});
