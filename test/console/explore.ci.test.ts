import { exec } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lasting } from "../../console/api.ts";
import { distanceMeters } from "../../shared/math/geography.ts";
import { startSampleService } from "../sample/sample-service.ts";
import {
  button,
  card,
  column,
  drawer,
  eventually,
  expectAnswer,
  IS_FIREFOX,
  idsOf,
  PHONE,
  pageWidth,
  pin,
  rate,
  requestAfter,
  rows,
  search,
  useBrowser,
} from "./browser.ts";

const { open, app } = useBrowser();
let service;
beforeAll(async () => {
  // The city is a day ahead of the page, which so never asks again in mid-test because a place has opened.
  service = await startSampleService({ app: app(), now: () => Date.now() + 86_400_000 });
});
afterAll(() => service.close());

const ratings = { "agia-sofia": 5 };
const RECOMMENDATIONS = "**/v1/recommendations";
const clickMap = (page) => page.locator(".map").click({ position: { x: 8, y: 300 } });

/** A tab that remembers a rating, which is quicker than giving one in each test. */
async function openWithRating(options) {
  const [place] = (await service.client.searchPlaces({ candidates: ["agia-sofia"] })).items;
  const taste = JSON.stringify({ ratings: [{ place: lasting(place), rating: 5 }] });
  function remember(text) {
    // Firefox also runs it in the blank tab, which has no storage.
    if (location.protocol === "http:") sessionStorage["taste:thessaloniki"] ??= text;
  }
  const page = await open(service, { ...options, prepare: (tab) => tab.addInitScript(remember, taste) });
  await expectAnswer(page, service, { ratings });
  return page;
}

test("a rating changes the list and the map, gives reasons, and outlives a reload", async () => {
  const page = await open(service);
  await rate(page, "agia sofia", "agia-sofia", 5);
  const items = await expectAnswer(page, service, { ratings });
  expect((await idsOf(page.locator(".pin"))).sort()).toEqual(
    [...items.map(({ placeId }) => placeId), "agia-sofia"].sort(),
  );
  await page.getByText(`Answered by auto, model ${(await service.client.health()).model}`).waitFor();

  const explained = rows(page).filter({ hasText: "Because of Agia Sofia." }).first();
  await explained.hover();
  await page.locator(".reason-line").waitFor({ state: "attached" });
  expect(await idsOf(page.locator(".pin[data-highlighted]"))).toEqual(await idsOf(explained));

  await page.reload();
  await expectAnswer(page, service, { ratings });
  await (await drawer(page, "Taste")).getByRole("button", { name: /^Forget Agia Sofia/ }).click();
  await expectAnswer(page, service, {});
});

// In Firefox, Playwright can send no lone second click, and imitate no touch screen.
const inChromium = test.skipIf(IS_FIREFOX);

inChromium("a double click rates one place, though another slides under the pointer", async () => {
  const page = await open(service);
  const [{ placeId }] = await expectAnswer(page, service, {});
  await button(rows(page).first(), "5 of 5").click();
  await expectAnswer(page, service, { ratings: { [placeId]: 5 } });
  await button(rows(page).first(), "5 of 5").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  const rated = (await drawer(page, "Taste")).getByRole("list", { name: "Your ratings" });
  await rated.waitFor();
  expect(await idsOf(rated.getByRole("listitem"))).toEqual([placeId]);

  await pin(page, 1).click();
  await button(card(page), "4 of 5").dblclick();
  await eventually(() => rated.getByRole("listitem").count()).toBe(2);
});

test("a pin opens a card that rates; a click closes it without moving the circle; it leaves with its place", async () => {
  const page = await openWithRating();
  const [first] = await idsOf(rows(page));
  await pin(page, 1).click();
  await button(card(page), "1 of 5").click();
  const both = { ...ratings, [first]: 1 };
  await expectAnswer(page, service, { ratings: both });

  const filters = await drawer(page, "Filters");
  const { near } = await requestAfter(page, () => filters.getByLabel("Within a circle").check());
  await expectAnswer(page, service, { ratings: both, near });
  const address = page.url();
  await pin(page, 1).click();
  await card(page).waitFor();
  await clickMap(page);
  await card(page).waitFor({ state: "detached" });
  expect(page.url()).toBe(address);

  await pin(page, 1).click();
  await card(page).waitFor();
  await filters.getByLabel("Category").selectOption("beach");
  await card(page).waitFor({ state: "detached" });
});

test("two methods stand side by side for a typed user, and a reload keeps them and the filters", async () => {
  const page = await openWithRating({ role: "server" });
  const methods = await drawer(page, "Methods");
  const choose = (label, value) =>
    methods.getByRole("group", { name: "Method B" }).getByLabel(label).selectOption(value);
  await methods.getByLabel("Compare").check();
  await choose("Similarity", "jaccard");
  const second = await expectAnswer(page, service, { ratings, method: "lists", similarity: "jaccard" }, "B");
  const first = await idsOf(rows(page));
  await page.getByText(`${second.filter(({ placeId }) => first.includes(placeId)).length} in both`).waitFor();

  await choose("Method", "neighbours");
  await page.getByText("Give a user id").waitFor();
  await (await drawer(page, "Who")).getByLabel("stored user").fill("user-009");
  await drawer(page, "Methods");
  await choose("Strategy", "residence");
  await choose("Level", "city");
  await page.getByLabel("Kind").selectOption("cafe");

  await page.reload();
  const request = { ratings, userId: "user-009", kinds: ["cafe"] };
  await expectAnswer(page, service, request);
  await expectAnswer(
    page,
    service,
    { ...request, method: "neighbours", strategy: "residence", level: "city" },
    "B",
  );
});

test("a stored user's reasons are drawn, and the list follows their bookmarks and dismissals", async () => {
  const page = await open(service, { role: "server" });
  const request = { userId: "user-001" };
  await (await drawer(page, "Who")).getByLabel("stored user").fill("user-001");
  await page.getByText(/Answering for the user “user-001”: \d+ rating/).waitFor();
  const items = await expectAnswer(page, service, request);
  const index = items.findIndex(({ because }) => because.some(({ placeId }) => placeId));
  await rows(page).nth(index).hover();
  await eventually(() => page.locator(".reason-line").count()).toBe(
    items[index].because.filter(({ placeId }) => placeId).length,
  );

  const record = () => service.client.getUser("user-001");
  const saved = async () => (await record()).lists.find(({ listId }) => listId === "saved")?.placeIds;
  await rows(page).first().getByRole("button", { name: /^Save/ }).click();
  await eventually(saved).toEqual([items[0].placeId]);
  const [{ placeId }] = await expectAnswer(page, service, request);
  await rows(page)
    .first()
    .getByRole("button", { name: /^Not interested/ })
    .click();
  await eventually(async () => (await record()).dismissed).toEqual([{ placeId }]);
  const after = await expectAnswer(page, service, request);
  expect(after.map((item) => item.placeId)).not.toContain(placeId);

  await (await drawer(page, "Taste")).getByRole("button", { name: /^Allow/ }).click();
  await (await drawer(page, "Saved")).getByRole("button", { name: /^Save/ }).click();
  await eventually(saved).toEqual([]);
  await eventually(async () => (await record()).dismissed).toEqual([]);
});

test("who is travelling, a companion and “not interested” shape the answer", async () => {
  const page = await openWithRating({ role: "public" });
  const [placeId] = await idsOf(rows(page));
  await rows(page)
    .first()
    .getByRole("button", { name: /^Not interested/ })
    .click();
  const who = await drawer(page, "Who");
  await who.getByLabel("With children").check();
  await button(who, "Vegan").click();
  await who.getByLabel("Price").selectOption("Cheap");
  const shared = { party: { children: true, diet: ["vegan"], maxPrice: 1 }, exclude: [placeId] };
  await expectAnswer(page, service, { ratings, ...shared });

  await who.getByRole("button", { name: "Add a companion" }).click();
  await button(who, "Outdoors").click();
  await page.reload();
  await expectAnswer(page, service, { people: [{ ratings }, { interests: { outdoors: 5 } }], ...shared });
  await rows(page)
    .getByText(/Suits.* companion 1/)
    .first()
    .waitFor();
});

test("a wish shows as chips, each of which can be removed, and the address keeps what is left", async () => {
  const page = await openWithRating({ role: "public" });
  const q = "qwzx museums with kids, not near the Rotunda";
  await page.getByRole("searchbox").fill(q);
  await page.keyboard.press("Enter");
  await expectAnswer(page, service, { ratings, q });
  const chips = page.getByRole("group", { name: "Your wish" }).getByRole("button");
  await eventually(async () => (await chips.allInnerTexts()).sort()).toEqual([
    "Away from Rotunda",
    "Museums",
    "With children",
  ]);
  await page.getByText("Not used: “qwzx”.").waitFor();

  await page.locator(".circle-outline.avoided").waitFor({ state: "attached" });
  await button(page, "Remove: Away from Rotunda").click();
  await expectAnswer(page, service, { ratings, party: { children: true }, kinds: ["museum"] });
  await button(page, "Remove: Museums").click();
  await page.reload();
  await expectAnswer(page, service, { ratings, party: { children: true } });
  await button(page, "Remove: With children").click();
  await expectAnswer(page, service, { ratings });
  await eventually(() => page.getByRole("searchbox").inputValue()).toBe("");
});

test("a token answers for its own user", async () => {
  const { token } = await service.clients.server.createToken({ userId: "zoé" });
  await service.client.addBookmark("zoé", "saved", "rotunda");
  const page = await open(service, { link: `${service.url}/#key=${token}` });
  const saved = (await drawer(page, "Saved")).getByRole("listitem");
  await eventually(() => idsOf(saved)).toEqual(["rotunda"]);
});

test("a public key is offered no user or neighbours, and keeps its bookmarks in the browser", async () => {
  const page = await open(service, { role: "public" });
  await page.getByText("Answered by auto").waitFor();
  await page.goto(`${service.url}/#explore?method=neighbours`);
  const methods = await drawer(page, "Methods");
  expect(await methods.getByRole("combobox").inputValue()).toBe("auto");
  expect(await methods.innerText()).not.toMatch(/neighbours|user/);

  const [placeId] = await idsOf(rows(page));
  await rows(page).first().getByRole("button", { name: /^Save/ }).click();
  const otherTab = await page.context().newPage();
  await otherTab.goto(`${service.url}/#key=${service.keys.public}`);
  const saved = (await drawer(otherTab, "Saved")).getByRole("listitem");
  await eventually(() => idsOf(saved)).toEqual([placeId]);
});

test("interests, novelty and “I am here” shape the answer", async () => {
  const page = await open(service);
  const taste = await drawer(page, "Taste");
  await button(taste, "All interests").click();
  await button(taste, "Museums").click();
  await button(taste, "Cafés").click();
  await button(taste, "Cafés: more").click();
  await taste.getByLabel("Novelty").fill("0.9");
  const wishes = { interests: { museum: 5, cafe: 1 }, novelty: 0.9 };
  await expectAnswer(page, service, wishes);
  await rows(page).getByText("You like museums.").first().waitFor();

  const before = await requestAfter(
    page,
    () => button(page, "I am here").click(),
    ({ at }) => at,
  );
  const { at } = await requestAfter(
    page,
    () => clickMap(page),
    ({ at }) => at.lon < before.at.lon,
  );
  await expectAnswer(page, service, { ...wishes, at });
  expect(await rows(page).first().innerText()).toMatch(/\d k?m/);
});

test("a category and a circle filter the answer, and an empty one offers a way out", async () => {
  const page = await openWithRating();
  const filters = await drawer(page, "Filters");
  await filters.getByLabel("Category").selectOption("church");
  const { near } = await requestAfter(
    page,
    () => filters.getByLabel("Within a circle").check(),
    ({ near }) => near,
  );
  const items = await expectAnswer(page, service, { ratings, categories: ["church"], near });
  expect(items.length).toBeGreaterThan(0);
  for (const { lat, lon } of items) expect(distanceMeters(lat, lon, near.lat, near.lon)).toBeLessThan(800);

  const dragged = await requestAfter(page, async () => {
    const { x, y } = await page.locator(".circle-handle").boundingBox();
    await page.mouse.move(x + 12, y + 12);
    await page.mouse.down();
    await page.mouse.move(x + 12, y - 50, { steps: 3 });
    await page.mouse.up();
  });
  expect(dragged.near.lat).toBeGreaterThan(near.lat);
  expect((await requestAfter(page, () => clickMap(page))).near.lon).toBeLessThan(near.lon);

  await filters.getByLabel("Category").selectOption("beach");
  await button(column(page), "Clear filters").click();
  await expectAnswer(page, service, { ratings });
  expect(await page.locator(".circle-handle").count()).toBe(0);
});

test("“Show more” fails in view, works again, and the copied curl then gives every page, with no key", async () => {
  const page = await openWithRating();
  const fail = (route) => route.fulfill({ status: 500, json: { detail: "Something broke." } });
  await page.route(RECOMMENDATIONS, fail, { times: 1 });
  await button(page, "Show more").click();
  const { y, height } = await page.getByRole("alert").boundingBox();
  expect(y + height).toBeLessThan(page.viewportSize().height);
  await button(page, "Show more").click();
  await eventually(() => idsOf(column(page).locator("li:focus-within"))).toHaveLength(1);
  expect(await idsOf(column(page).locator("li:focus-within"))).toEqual(await idsOf(rows(page).nth(10)));

  await button(page, "Copy as curl").click();
  await page.getByText("Copied.").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(command).not.toContain(service.keys.admin);
  const { stdout } = await promisify(exec)(command, {
    env: { PATH: process.env.PATH, PLACEWISE_KEY: service.keys.admin },
  });
  expect(JSON.parse(stdout).items.map(({ placeId }) => placeId)).toEqual(await idsOf(rows(page)));
});

test("a hung request says so, its late answer never replaces a newer one, and a failure can be tried again", async () => {
  const page = await openWithRating();
  let held;
  await page.route(RECOMMENDATIONS, (route) => (held = route), { times: 1 });
  await page.getByLabel("Kind").selectOption("museum");
  await column(page).getByText("Still waiting").waitFor();
  await eventually(() => held).toBeDefined();
  await page.getByLabel("Kind").selectOption("cafe");
  await expectAnswer(page, service, { ratings, kinds: ["cafe"] });
  await Promise.all([
    page.waitForEvent("requestfinished", (request) => request === held.request()),
    held.continue(),
  ]);
  // A later round trip, by which time the page has read the late answer.
  await search(page, "zzzz");
  await button(page, "Back to recommendations").click();
  await expectAnswer(page, service, { ratings, kinds: ["cafe"] });

  const fail = (route) => route.fulfill({ status: 500, json: { detail: "Something broke." } });
  await page.route(RECOMMENDATIONS, fail, { times: 1 });
  await page.getByLabel("Kind").selectOption("");
  await page.getByRole("alert").getByText("Something broke.").waitFor();
  await eventually(() => rows(page).count()).toBe(0);
  await button(page.getByRole("alert"), "Try again").click();
  await expectAnswer(page, service, { ratings });
});

test("the keyboard alone can rate, read a card and move the circle, and never loses its place", async () => {
  const page = await open(service);
  const [{ placeId }] = await expectAnswer(page, service, {});
  const hasFocus = (locator) => locator.evaluate((target) => target.contains(document.activeElement));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await button(page, "Skip to the list").press("Enter");
  await press("Tab", "Enter");
  await eventually(() => hasFocus(card(page))).toBe(true);
  await press("Escape");
  await eventually(() => hasFocus(rows(page).first())).toBe(true);
  await press("Tab", "Tab", "Tab", "ArrowLeft", "Enter");
  const [next] = await expectAnswer(page, service, { ratings: { [placeId]: 4 } });
  expect(await hasFocus(rows(page).first().locator(".stars"))).toBe(true);
  // A held key goes down again and again, and by then another row has the focus.
  const both = { ratings: { [placeId]: 4, [next.placeId]: 2 } };
  await page.keyboard.down("2");
  await expectAnswer(page, service, both);
  await page.keyboard.down("2");
  await page.keyboard.up("2");
  expect(await page.getByRole("button", { name: "Taste" }).locator(".count").innerText()).toBe("2");

  const filters = await drawer(page, "Filters");
  const { near } = await requestAfter(page, () => filters.getByLabel("Within a circle").press("Space"));
  expect((await requestAfter(page, () => press("Tab", "ArrowRight"))).near.radiusMeters).toBe(1000);
  const moved = await requestAfter(page, () => page.locator(".circle-handle").press("ArrowUp"));
  expect(moved.near.lat).toBeGreaterThan(near.lat);
});

inChromium(
  "a phone with no tiles gets labelled pins and large stars, and large text never scrolls sideways",
  async () => {
    const page = await openWithRating({ device: PHONE });
    await page.getByText("No street tiles").waitFor();
    await page.locator(".dot").first().waitFor();
    expect(await page.locator(".pin-label:visible").count()).toBeGreaterThan(3);
    const star = await button(rows(page).first(), "1 of 5").boundingBox();
    expect(Math.min(star.width, star.height)).toBeGreaterThanOrEqual(44);

    await page.evaluate(() => document.documentElement.style.setProperty("font-size", "200%"));
    await (await drawer(page, "Methods")).getByLabel("Compare").check();
    await rows(page, "B").first().getByRole("button").first().click();
    await button(card(page), "Close").click();
    for (const name of ["Who", "Taste", "Filters", "Methods"]) {
      await (await drawer(page, name)).waitFor();
      expect(await pageWidth(page)).toBeLessThanOrEqual(PHONE.viewport.width);
    }
    await page.getByRole("link", { name: "City" }).click();
    await page.getByRole("table", { name: "Models" }).waitFor();
    expect(await pageWidth(page)).toBeLessThanOrEqual(PHONE.viewport.width);
  },
);

test("the city's page shows the serving model's counts and scores", async () => {
  const page = await open(service);
  await page.getByRole("link", { name: "City" }).click();
  const [{ id, counts, validation }] = (await service.client.listModels()).items;
  await page.getByRole("cell", { name: id }).waitFor();
  const figures = await page.locator(".counts").first().locator("dd").allInnerTexts();
  expect(figures.map((figure) => Number(figure.replaceAll(",", "")))).toEqual(Object.values(counts));
  const scores = [validation.blend, validation.bestSignal.score, validation.popularity];
  expect(await page.locator(".scores strong").allInnerTexts()).toEqual(
    scores.map((score) => score.toFixed(3)),
  );
});
