import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const file = (name, lat, lon, count) => ({
  "places.csv": `place_id,name,lat,lon\n${Array.from({ length: count }, (_, i) => `${name}-${i},Place,${lat + i / 1_000},${lon}\n`).join("")}`,
});

test("places from another city get a note, and a change of the city's clock is logged", async () => {
  const rig = await startRig();
  const notesOn = async (...args) => (await rig.importFiles(...args)).report.notes;
  expect(await notesOn(file("athens", 37.98, 23.73, 3))).toEqual([]);
  expect(await notesOn(file("piraeus", 37.94, 23.65, 2))).toEqual([]);
  expect(await notesOn(file("heraklion", 35.33, 25.13, 1))).toEqual([
    `1 place lies far from the city's other places: "heraklion-0"`,
  ]);
  const changes = () => rig.logLines.filter((line) => JSON.stringify(line).includes("time zone changed"));
  expect(changes()).toEqual([]);

  expect(await notesOn(file("london", 51.51, -0.13, 9))).toEqual([
    expect.stringContaining("9 places lie far from the city's other places"),
    expect.stringContaining("Europe/London, and the city's is Europe/Athens"),
  ]);
  expect(changes()).toHaveLength(1);
  expect(await notesOn(file("athens", 37.98, 23.73, 3), { replace: ["places"] })).toEqual([
    expect.stringContaining("Europe/Athens, and the city's is Europe/London"),
  ]);
});
