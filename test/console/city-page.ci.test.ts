import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../client/index.ts";
import { placeFact as place } from "../support/cities.ts";
import { changesOf } from "../support/service.ts";
import { button, card, column, eventually, expectAnswer, rows, TWO_PLACES, useBrowser } from "./browser.ts";

const { open, start } = useBrowser();

test("an admin builds the first model, rebuilds, sees a failure's cause, and rolls back", async () => {
  const service = await start({ autoJob: true });
  const page = await open(service);
  const store = (facts) => service.job.facts.importChanges(changesOf(facts));
  const placeCount = () => page.locator(".counts dd").first().innerText();
  await page.getByText("no model yet").waitFor();

  await store(TWO_PLACES);
  await page.getByRole("link", { name: "City" }).click();
  await button(page, "Rebuild now").click();
  await eventually(placeCount).toBe("2");
  const first = (await service.client.health()).model;

  await store([place("tower", { lat: 1.02, lon: 1 })]);
  const { build } = service.job;
  service.job.build = () => Promise.reject(new Error("Out of luck."));
  await button(page, "Rebuild now").click();
  expect(await page.getByText(/The rebuild of .* failed: ./).innerText()).not.toMatch(/\bat .*:\d+:\d+/);
  service.job.build = build;
  await button(page, "Rebuild now").click();
  await eventually(placeCount).toBe("3");

  page.once("dialog", (dialog) => dialog.dismiss());
  await button(page, "Roll back to this").click();
  expect((await service.client.health()).model).not.toBe(first);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Roll back to this").click();
  await page.getByText("Rolled back.").waitFor();
  expect((await service.client.health()).model).toBe(first);

  await page.getByRole("link", { name: "Explore" }).click();
  expect(await expectAnswer(page, service, {})).toHaveLength(2);
  await eventually(() => page.locator(".pin-label:visible").count()).toBe(2);
  const [pier, park] = await Promise.all(
    ["pier", "park"].map((id) => page.locator(`.pin[data-id=${id}] .pin-head`).boundingBox()),
  );
  expect(pier.y - park.y).toBeGreaterThan(200);
  await page.getByText(`model ${first}`).waitFor();
});

/** Damages the active model's file, and opens the console on an instance that has loaded nothing yet. */
async function openDamaged(service) {
  const { blobKey } = await service.job.control.activeModel();
  await writeFile(join(service.folder, blobKey), "not a model");
  return open({ ...(await service.startInstance()), keys: service.keys });
}

test("a model that couldn't be loaded is pointed out, and can be rolled back", async () => {
  const service = await start({ facts: TWO_PLACES });
  const { model } = await service.client.health();
  await service.addFacts([place("tower", { lat: 1.02, lon: 1 })]);
  const page = await openDamaged(service);
  await page.getByRole("link", { name: "City" }).click();
  await page.getByText(`Answers come from ${model}.`).waitFor();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Roll back to this").click();
  await page.getByText("Rolled back.").waitFor();
  expect(await page.getByText("isn't loaded").count()).toBe(0);
});

test("a city with no model that loads says so, and its admin can still rebuild", async () => {
  const page = await openDamaged(await start({ facts: TWO_PLACES, autoJob: true }));
  await page.getByRole("alert").getByText("can't be loaded").waitFor();
  await page.getByRole("link", { name: "City" }).click();
  await page.getByText("The city can't answer.").waitFor();
  await button(page, "Rebuild now").click();
  await page.getByText("isn't loaded").waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Explore" }).click();
  await eventually(() => rows(page).count()).toBe(2);
});

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((named) => {
    const dropped = new DataTransfer();
    for (const [name, text] of Object.entries(named)) dropped.items.add(new File([text], name));
    return dropped;
  }, files);
  await page.locator(".drop-zone").dispatchEvent("drop", { dataTransfer });
}

test("the listed files are imported, the report names the rows in the way, and Trip opens once a model is built", async () => {
  const service = await start({ autoJob: true });
  const page = await open(service);
  await page.getByRole("link", { name: "City" }).click();
  await page.route("**/*", (route) =>
    route.request().method() === "PUT" ? route.abort() : route.fallback(),
  );
  await drop(page, { "wrong.csv": "place_id,lat,lon\nwrong,1,1\n" });
  await button(page, "Import").click();
  await page.getByText("wrong.csv could not be uploaded").waitFor();
  await page.unroute("**/*");

  const header = "place_id,name,kind,lat,lon\n";
  await button(page, "Remove wrong.csv").click();
  await drop(page, { "places.csv": `${header}pier,Pier,viewpoint,1,1\nlost,Lost Inn,bar,400,1\n` });
  await drop(page, { "places.csv": `${header}park,Park,park,1.01,1\n` });
  await button(page.getByRole("alert"), "Try again").click();
  await page.getByText(/The import of .* failed/).waitFor();
  await page.getByText("places.csv, line 3 (Lost Inn): lat").waitFor();
  expect(await page.getByRole("table", { name: "Files" }).innerText()).not.toMatch(/Accepted|Stored|wrong/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Download every rejected row").click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toContain("lost");

  const { build } = service.job;
  let finish;
  const held = new Promise((resolve) => (finish = resolve));
  onTestFinished(() => finish());
  service.job.build = (...inputs) => held.then(() => build(...inputs));
  await page.getByLabel("Store the good rows").check();
  await button(page, "Import").click();
  await page.getByText("Building the model").waitFor();
  await button(page, "Import").waitFor({ state: "detached" });
  expect(await page.getByText("is stored").count()).toBe(0);

  await page.getByRole("link", { name: "Trip" }).click();
  await page.getByText("no model yet").waitFor();
  finish();
  await page.locator(".timeline li").first().waitFor();
  await page.getByRole("link", { name: "City" }).click();
  await page.getByText("is stored").waitFor();
  const { items } = await service.client.searchPlaces();
  expect(items.map(({ placeId }) => placeId).sort()).toEqual(["park", "pier"]);
});

test("an app's feedback is charted, the console's clicks aren't, and an experiment is started, read and adopted", async () => {
  const service = await start({ facts: TWO_PLACES });
  const { client } = service;
  const page = await open(service);
  await button(column(page), "pier").click();
  await card(page).getByRole("button", { name: /^Save/ }).click();
  await page.getByRole("link", { name: "City" }).click();
  await page.getByText("Nothing has been counted").waitFor();

  const experiments = page.getByRole("region", { name: "Experiments" });
  await experiments.getByLabel("Name").fill("<b>Bold</b>");
  await button(experiments, "Start").click();
  const experiment = page.getByRole("article", { name: "<b>Bold</b>" });
  await experiment.getByText("Undecided so far. Votes: 0 for it, 0 against.").waitFor();
  expect(await button(experiments, "Start").isDisabled()).toBe(true);
  for (const position of [0, 0, 0, 1]) {
    const { answerId, items } = await client.recommend({ scenario: "home" });
    const shown = items.map(({ placeId }) => placeId);
    await client.sendFeedback({ answerId, shown, clicked: [shown[position]] });
  }
  const usage = page.getByRole("region", { name: "Usage" });
  await usage.getByLabel("Scenario").selectOption("home");
  for (const name of [/: 4 answers, 4 clicked, 0 saved$/, "1: 75% clicked", "2: 25% clicked"])
    await usage.getByRole("img", { name }).waitFor();

  page.on("dialog", (dialog) => dialog.accept());
  await button(experiment, "Adopt").click();
  await experiment.getByText("Adopted").waitFor();
  expect((await client.listExperiments()).items).toMatchObject([
    { status: "adopted", challenger: { novelty: 0.8 } },
  ]);
  await button(experiment, "Undo").click();
  await experiment.getByText("Stopped").waitFor();

  const { model } = await client.health();
  await service.addFacts([place("tower", { lat: 1.02, lon: 1 })]);
  await client.startExperiment({ name: "Earlier", challenger: { model } });
  await client.activateModel(model);
  await button(experiments, "Refresh").click();
  const paused = page.getByRole("article", { name: "Earlier" });
  await paused.getByText("It gets no votes").waitFor();
  expect(await paused.getByRole("button").allInnerTexts()).toEqual(["Stop"]);
});

test("a key that is made works, is shown once, and can be revoked", async () => {
  const service = await start({ facts: TWO_PLACES });
  const page = await open(service);
  await page.getByRole("link", { name: "City" }).click();
  await page.getByLabel("What it is for").fill("the kiosk");
  await button(page, "Make a key").click();
  const key = await page.locator(".secret").innerText();
  const kiosk = createClient({ url: service.url, key });
  expect((await kiosk.recommend()).items).toHaveLength(2);
  await expect(kiosk.listKeys()).rejects.toMatchObject({ status: 403 });

  await page.reload();
  const row = page.getByRole("row", { name: "the kiosk" });
  await row.waitFor();
  expect(await page.content()).not.toContain(key);
  page.once("dialog", (dialog) => dialog.accept());
  await button(row, "Revoke").click();
  await row.waitFor({ state: "detached" });
  await expect(kiosk.recommend()).rejects.toMatchObject({ status: 401 });
});
