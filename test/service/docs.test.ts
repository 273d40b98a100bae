import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PUBLIC_LIMITS, TRUSTED_LIMITS } from "../../shared/service/caller.ts";
import { ROUTES } from "../../shared/service/routes/index.ts";
import { recommendationRequest } from "../../shared/service/routes/recommendations.ts";
import { GUEST_LIMITS, TOKEN_STORED_BYTES } from "../../shared/service/write-limits.ts";
import { SAMPLE_CITY, terminal } from "../support/command-line.ts";
import { examplesIn, pageText, runExample } from "../support/doc-examples.ts";

const PAGE = "docs/api.md";
const text = pageText(PAGE);

test("the API page's examples run on the sample city, and name only places that it has", async () => {
  const { cwd, serve } = await terminal();
  const { url, key } = await serve([SAMPLE_CITY]);
  for (const example of examplesIn(PAGE)) {
    const printed = await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } });
    expect(printed, example.where).not.toMatch(/"unknownPlaces":\["|"items":\[\]|"unknownUser":true/);
  }
});

test("the guide to feedback runs on the sample city", async () => {
  const { cwd, serve } = await terminal();
  const { url, key } = await serve([SAMPLE_CITY]);
  for (const example of examplesIn("docs/guide/7-feedback.md")) {
    await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } });
  }
});

test("its tables of routes are the service's", () => {
  const headings = { public: "a public key", server: "a server key", admin: "an admin key" };
  const routes = ROUTES.filter(({ role }) => role).map(({ method, path, role, ownToken, name }) => [
    headings[role] + (ownToken ? " or the user's token" : ""),
    `${method} ${path}`,
    name,
  ]);
  const documented = [...text.matchAll(/^\| with (an? [^|]+) \| client.*?\n\n/gms)].flatMap(
    ([table, heading]) =>
      [...table.matchAll(/^\| `([^`]+)` \| `(\w+)`/gm)].map(([, route, name]) => [heading, route, name]),
  );
  expect(documented.toSorted()).toEqual(routes.toSorted());
});

test("it has every field and choice of a recommendation request, and the limits of each key", () => {
  const fields = Object.entries(recommendationRequest.shape);
  const names = fields.flatMap(([name, schema]) => [name, ...Object.keys(schema.unwrap().enum ?? {})]);
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);

  const cells = (format) => [PUBLIC_LIMITS, TRUSTED_LIMITS].map(format).join(" | ");
  expect(text).toContain(
    `| body | ${cells(({ bodyBytes }) => `${(bodyBytes / 1024).toLocaleString("en")} KiB`)} |`,
  );
  for (const field of ["ratings", "exclude", "candidates"]) {
    expect(text).toContain(`| \`${field}\` | ${cells((limits) => limits[field].toLocaleString("en"))} |`);
  }
});

test("the guide to users runs on the sample city, and states the limits of tokens and guests", async () => {
  const guide = "docs/guide/4-users.md";
  const { cwd, serve } = await terminal();
  const { url, key } = await serve([SAMPLE_CITY]);
  for (const example of examplesIn(guide)) {
    await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } });
  }
  const { storedBytes, writesPerMinute, cityBytesPerDay } = GUEST_LIMITS;
  const sizes = [storedBytes, TOKEN_STORED_BYTES].map(
    (bytes) => `${(bytes / 1024).toLocaleString("en")} KiB`,
  );
  for (const limit of [...sizes, `${writesPerMinute} a minute`, `${cityBytesPerDay / 1e6} MB`]) {
    expect(pageText(guide)).toContain(`| ${limit}`);
  }
});

test("the guide to wishes runs on the sample city", async () => {
  const { cwd, serve } = await terminal();
  await cp(SAMPLE_CITY, join(cwd, "sample/thessaloniki"), { recursive: true });
  const { url, key } = await serve(["sample/thessaloniki"]);
  for (const example of examplesIn("docs/guide/9-wishes.md")) {
    expect(await runExample(example, { cwd, env: { PLACEWISE_URL: url, PLACEWISE_KEY: key } })).not.toBe("");
  }
});
