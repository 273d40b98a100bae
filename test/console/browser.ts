import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { buildConsole } from "../../console/build.ts";
import { readConsoleAssets } from "../../shared/service/console-assets.ts";
import { placeFact } from "../support/cities.ts";
import { startService } from "../support/service.ts";

const DESKTOP = { viewport: { width: 1360, height: 820 } };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 844, height: 390 } };
export const TWO_PLACES = [placeFact("pier", { lat: 1, lon: 1 }), placeFact("park", { lat: 1.01, lon: 1 })];
const PATIENCE_MS = 60_000;

export const IS_FIREFOX = process.env.TEST_BROWSER === "firefox";

function findProgram(variable, names) {
  const onPath = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`${names[0]} isn't on PATH. Install it, or set ${variable}.`);
  return path;
}

export function launchChromium() {
  const executablePath = findProgram("CHROMIUM_PATH", ["chromium", "chromium-browser", "google-chrome"]);
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", loopbackOnly] });
}

/**
 * Mozilla's own build, driven over WebDriver BiDi. It resolves no name, so nothing that it sends by itself leaves the
 * machine. Playwright is held at 1.64, since 1.65 needs a BiDi command that Firefox ESR 153 lacks.
 */
const launchFirefox = (downloadsPath) =>
  firefox.launch({
    downloadsPath,
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX_PATH", ["firefox-esr", "firefox"]),
    firefoxUserPrefs: { "network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0 },
  });

/** Runs in the page. Firefox doesn't give Playwright a request's body, so the page logs each one. */
function logBodies() {
  const send = window.fetch;
  window.fetch = (url, init) => {
    if (typeof init?.body === "string") console.debug(`${url} ${init.body}`);
    return send(url, init);
  };
}

/** Waits for the page to come to a state: `await eventually(() => ...).toBe(...)`. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/**
 * Builds the console and starts a browser for one test file. `start` gives one test a service, `app` is for starting
 * others, and `open` gives a tab whose requests never leave the service.
 * A test fails if its page throws or breaks its security policy.
 */
export function useBrowser() {
  let browser;
  let folder;
  let downloads;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "placewise-console-"));
    downloads = await mkdtemp(join(tmpdir(), "placewise-downloads-"));
    await buildConsole(folder);
    browser = await (IS_FIREFOX ? launchFirefox(downloads) : launchChromium());
  });
  afterAll(async () => {
    await browser?.close();
    for (const each of [folder, downloads]) await rm(each, { recursive: true, force: true });
  });

  async function open(service, { role = "admin", link, device = DESKTOP, prepare, allowedFault } = {}) {
    const context = await browser.newContext({
      ...device,
      permissions: IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(PATIENCE_MS);
    await context.route(
      (url) => url.origin !== service.url,
      (route) => route.abort(),
    );
    await context.addInitScript(logBodies);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults.filter((fault) => !allowedFault?.test(fault))).toEqual([]);
    });
    await prepare?.(page);
    await page.goto(link ?? (role ? `${service.url}/#key=${service.keys[role]}` : service.url));
    return page;
  }

  const app = (settings) => ({ consoleAssets: readConsoleAssets(folder, settings) });

  async function start(options) {
    const service = await startService({ app: app(), ...options });
    onTestFinished(service.close);
    return service;
  }

  /** For the tests of a file that change nothing in their city: the function gives them all one service. */
  function shared(options) {
    let started;
    afterAll(async () => (await started)?.close());
    return () => (started ??= startService({ app: app(), ...options }));
  }

  /** The file that `act` saves. Firefox doesn't report one that the page made itself, so its folder is watched. */
  async function download(page, act) {
    if (!IS_FIREFOX) {
      const [saved] = await Promise.all([page.waitForEvent("download"), act()]);
      return { name: saved.suggestedFilename(), text: await readFile(await saved.path(), "utf8") };
    }
    async function read() {
      const [name, partial] = await readdir(downloads);
      return {
        name,
        text: name && !partial && (await readFile(join(downloads, name), "utf8").catch(() => "")),
      };
    }
    await act();
    await eventually(async () => (await read()).text).toBeTruthy();
    return read();
  }
  return { open, start, shared, app, download };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const column = (page, side = "A") => page.getByRole("region", { name: `Method ${side}` });
export const rows = (page, side) => column(page, side).getByRole("listitem");
export const idsOf = (locator) => locator.evaluateAll((found) => found.map(({ dataset }) => dataset.id));

export const card = (page) => page.getByRole("dialog");
export const pin = (page, rank) => page.getByRole("button", { name: new RegExp(`, number ${rank}$`) });
export const pageWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth);

/** Opens a drawer of the toolbar, and gives it. */
export async function drawer(page, name) {
  await page.locator(".toolbar").getByRole("button", { name }).click();
  return page.getByRole("complementary", { name });
}

/** Types into the search box, and gives the rows of its matches. */
export async function search(page, text) {
  await page.getByRole("searchbox").fill(text);
  await page.getByText(`Matches for “${text}”`).waitFor();
  return page.getByRole("list", { name: "Matches" }).getByRole("listitem");
}

/** Searches for a place, rates the one with this id, and returns to the recommendations. */
export async function rate(page, text, placeId, rating) {
  const found = await search(page, text);
  await button(found.nth((await idsOf(found)).indexOf(placeId)), `${rating} of 5`).click();
  await button(page, "Back to recommendations").click();
}

/** The body of the next request to this path that passes `isWanted`, once `act` has been done. */
export async function requestAfter(page, act, isWanted = () => true, path = "/v1/recommendations") {
  const bodyOf = (message) => JSON.parse(message.text().replace(/^\S+/, ""));
  const matches = (message) => message.text().split(" ")[0].endsWith(path) && isWanted(bodyOf(message));
  const [message] = await Promise.all([page.waitForEvent("console", matches), act()]);
  return bodyOf(message);
}

/** Waits until a column shows the service's own answer to this request, and gives that answer's items. */
export async function expectAnswer(page, service, request, side = "A") {
  const { items } = await service.client.recommend(request);
  await eventually(() => idsOf(rows(page, side))).toEqual(items.map(({ placeId }) => placeId));
  await column(page, side).locator("ol[aria-busy=false]").waitFor({ state: "attached" });
  return items;
}
