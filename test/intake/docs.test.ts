import { expect, test } from "vitest";
import { FACT_LIMITS } from "../../shared/domain/limits.ts";
import { SCHEMAS } from "../../shared/intake/columns.ts";
import { FILE_LIMITS, formatCount } from "../../shared/intake/input-file.ts";
import PUBLIC_DETAILS from "../../shared/intake/sources/public-details.json" with { type: "json" };
import { SAMPLE_CITY, terminal } from "../support/command-line.ts";
import { examplesIn, pageText, runExample } from "../support/doc-examples.ts";
import { feature, geoJson } from "./files.ts";

const PAGE = "docs/data-files.md";

test("the page's examples run, in order", async () => {
  const { cwd, serve } = await terminal({ "start/places.csv": "place_id\ntower\n" });
  const { url, key, client } = await serve(["start"]);
  for (const example of examplesIn(PAGE)) {
    await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } });
  }
  expect((await client.getUser("ana")).ratings).toEqual({ tower: 5, quay: 4 });
});

test("the page has every column, public detail and limit", () => {
  const page = pageText(PAGE).replace(/ +/g, " ");
  for (const name of Object.keys(PUBLIC_DETAILS)) expect(page).toContain(`\`${name}\``);
  for (const { name, columns } of Object.values(SCHEMAS).filter((schema) => schema !== SCHEMAS.edits)) {
    const row = page.split("\n").find((line) => line.startsWith(`| \`${name}\` |`));
    expect(row.match(/\w+/g)).toEqual([name, ...Object.keys(columns)]);
  }
  // No file of a user's can reach these three, which the API's page states.
  const { listsPerUser, savedPlacesPerUser, interestsPerUser, ...ofRows } = FACT_LIMITS;
  const inLargestUnit = (bytes) => (bytes % 1024 === 0 ? inLargestUnit(bytes / 1024) : bytes);
  const limits = Object.entries({ ...ofRows, ...FILE_LIMITS }).map(([name, limit]) =>
    name.endsWith("Bytes") ? inLargestUnit(limit) : limit,
  );
  const stated = page.split("## Limits")[1].match(/\d+(,\d{3})*/g);
  expect(stated).toEqual(expect.arrayContaining(limits.map(formatCount)));
});

test("the guide makes a city of overpass-turbo's export", async () => {
  const tags = { "@id": "way/7", name: "Tide Mill", tourism: "museum", "@geometry": "center" };
  const { cwd, serve } = await terminal({
    "export.geojson": geoJson(feature({ type: "Point", coordinates: [4.25, 51.5] }, tags, "way/7")),
  });
  const [server, ...others] = examplesIn("docs/guide/2-your-own-city.md");
  const { client } = await serve(server.code.trim().split(" ").slice(2));
  expect((await client.recommend({})).items).toMatchObject([{ placeId: "way/7", kind: "museum" }]);
  expect(await runExample(others[0], { cwd })).toContain("Tide Mill");
  expect(await runExample(others[1], { cwd })).toContain("Old Tower");
});

test("the guide to places runs on the sample city", async () => {
  const { cwd, serve } = await terminal();
  const { url, key } = await serve([SAMPLE_CITY]);
  const answers = [];
  for (const example of examplesIn("docs/guide/3-places-and-search.md"))
    answers.push(
      JSON.parse(await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } })),
    );
  const [found, filtered, interests, edited] = answers;
  expect(interests.items).toContainEqual(expect.objectContaining({ interest: "culture", type: "broad" }));
  expect(found.items[0].name).toBe("Λευκός Πύργος");
  expect(filtered.items[0]).toMatchObject({ kind: "museum", open: true });
  expect(edited.attributes).toEqual({ wheelchair: "limited", price: 1 });
});
