import { expect, test } from "vitest";
import { listFact, placeFact as place } from "../support/cities.ts";
import {
  button,
  card,
  column,
  drawer,
  eventually,
  expectAnswer,
  idsOf,
  PHONE,
  pageWidth,
  pin,
  rate,
  rows,
  search,
  TWO_PLACES,
  useBrowser,
} from "./browser.ts";

const { open, start, app } = useBrowser();

test("markup in a name, a category or an id is only text, everywhere", async () => {
  const markup = (word) => `<img src=x onerror="document.title='${word}'">`;
  const details = (word, lat) => ({ name: markup(word), categories: [markup("category")], lat, lon: 1 });
  const ids = ["__proto__", markup("id"), "a/b"];
  const facts = [place(ids[0], details("first", 1)), place(ids[1], details("second", 1.01))];
  const service = await start({
    facts: [...facts, place(ids[2], { lat: 1.02, lon: 1.01 }), listFact("list", ids)],
  });
  const page = await open(service);
  await rate(page, "first", "__proto__", 5);
  await (await drawer(page, "Methods")).getByRole("combobox").selectOption("lists");
  await (await drawer(page, "Filters")).getByLabel("Category").selectOption(markup("category"));
  const request = { ratings: Object.fromEntries([[ids[0], 5]]), method: "lists" };
  await expectAnswer(page, service, { ...request, categories: [markup("category")] });
  await pin(page, 1).click();
  await button(column(page), "Copy as curl").click();

  for (const shown of [rows(page).first(), card(page)]) {
    expect(await shown.textContent()).toContain(markup("second"));
    expect(await shown.textContent()).toContain(`Because of ${markup("first")}`);
  }
  expect(await page.locator(".pin-label").allTextContents()).toContain(markup("second"));
  await eventually(() => page.locator(".dot title").allTextContents()).toContain(markup("second"));
  await page.getByText("Copied.").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('"ratings":{"__proto__":5}');
  expect(await page.locator("img[onerror]").count()).toBe(0);
});

test("a city with no names, categories or coordinates, and a very long id, works without a map", async () => {
  const long = "x".repeat(250);
  const service = await start({ facts: [place("007"), place(long), listFact("list", ["007", long])] });
  const page = await open(service, { device: PHONE });
  await page.getByText("no coordinates").waitFor();
  expect(await (await drawer(page, "Filters")).getByLabel("Within a circle").count()).toBe(0);
  await button(rows(page).filter({ hasText: "007" }), "5 of 5").click();
  await expectAnswer(page, service, { ratings: { "007": 5 } });
  expect(await pageWidth(page)).toBeLessThanOrEqual(PHONE.viewport.width);
});

test("a far place is pointed to from the map's edge, and a new circle starts among the rest", async () => {
  const town = [0, 1, 2, 3].map((step) =>
    place(`town-${step}`, { lat: 1 + step / 1000, lon: 1 + step / 1000 }),
  );
  const service = await start({ facts: [...town, place("airport", { lat: 1, lon: 1.3 })] });
  const page = await open(service);
  await expectAnswer(page, service, {});
  const map = await page.locator(".map").boundingBox();
  const airport = await page.getByRole("button", { name: /^airport, number/ }).boundingBox();
  expect(map.x + map.width - airport.x).toBeGreaterThan(airport.width);
  expect(map.x + map.width - airport.x).toBeLessThan(100);
  expect(await page.locator(".pin-stem[data-arrow]").count()).toBe(1);

  await (await drawer(page, "Filters")).getByLabel("Within a circle").check();
  await eventually(() => rows(page).count()).toBe(town.length);
});

test("a card links only to web addresses, and loads a photo only when asked", async () => {
  const script = " JavaScript:document.title='ran'";
  const good = { website: "www.example.com/menu", image: "https://example.com/a.svg", phone: "+30 231 0" };
  const service = await start({
    facts: [
      place("odd", {
        lat: 1,
        lon: 1,
        attributes: { website: script, image: "data:text/html,<b>", phone: script },
      }),
      place("good", { lat: 1.01, lon: 1, attributes: good, openingHours: "24/7" }),
    ],
  });
  const page = await open(service);
  const links = () =>
    card(page)
      .locator("a")
      .evaluateAll((found) => found.map(({ href }) => href));
  await button(column(page), "odd").click();
  await card(page).getByText(script.trim()).first().waitFor();
  expect(await links()).toEqual([]);
  expect(await card(page).getByText("photo").count()).toBe(0);

  await button(column(page), "good").click();
  await card(page).getByText("Always open").waitFor();
  expect(await links()).toEqual(["https://www.example.com/menu", "tel:+302310"]);
  expect(await card(page).locator("img").count()).toBe(0);
  await Promise.all([
    page.waitForRequest(good.image),
    button(page, "Show the photo from example.com").click(),
  ]);
});

test("a card folds a long list of details away, and making room for it doesn't hold the map still", async () => {
  const attributes = {
    ...Object.fromEntries([..."abcdefgh"].map((name) => [name, `${name} value`])),
    address: "3 Mill Lane",
    cuisine: "coffee_shop",
    "brand:wikidata": "Q37158",
    type: "multipolygon",
    tourism: "artwork",
  };
  const service = await start({
    facts: [
      place("west", { lat: 1, lon: 1 }),
      place("east", { lat: 1, lon: 1.05, categories: ["artwork"], attributes }),
    ],
  });
  const page = await open(service);
  await button(column(page), "east").click();
  await card(page).getByText("3 Mill Lane").waitFor();
  expect(await card(page).getByText("h value").isVisible()).toBe(false);
  await card(page).getByText("More details").click();
  await card(page).getByText("h value").waitFor();
  expect(await card(page).innerText()).toContain("coffee shop");
  expect(await card(page).innerText()).not.toMatch(/Q37158|Popular|multipolygon|Tourism/);
  expect(await button(page, "Recentre").count()).toBe(0);
  await page.locator(".leaflet-container").press("ArrowUp");
  await button(page, "Recentre").waitFor();
});

test("kinds, opening hours and attributes filter the answer", async () => {
  const at = (id, step, fields) => place(id, { lat: 1 + step / 1000, lon: 1, ...fields });
  const service = await start({
    facts: [
      at("always", 0, { kind: "cafe", openingHours: "24/7", attributes: { wheelchair: "yes", price: 3 } }),
      at("never", 1, { kind: "cafe", openingHours: "off", attributes: { wheelchair: "no", price: 1 } }),
      at("unknown", 2, { kind: "cafe", attributes: { wheelchair: "yes", price: 2 } }),
      at("park", 3, { kind: "park" }),
    ],
  });
  const page = await open(service, { role: "public" });
  const expectIds = (...ids) => eventually(async () => (await idsOf(rows(page))).sort()).toEqual(ids);
  await page.getByLabel("Kind").selectOption("cafe");
  await expectIds("always", "never", "unknown");
  expect(await rows(page).filter({ hasText: "never" }).innerText()).toContain("Closed");
  await page.getByRole("combobox", { name: "Open" }).selectOption("now");
  await expectIds("always");
  await page.getByLabel("hours are unknown").check();
  await expectIds("always", "unknown");
  await page.getByRole("combobox", { name: "Open" }).selectOption("");

  const filters = await drawer(page, "Filters");
  await filters.getByLabel("Attribute").fill("price");
  await filters.getByLabel("Value").fill("<=2");
  await button(filters, "Add").click();
  await expectIds("never", "unknown");
  await filters.getByLabel("Wheelchair access").check();
  await expectIds("unknown");
});

test("search finds categories, tells branches apart, and marks the one that is pointed at", async () => {
  const branch = (id, lat, attributes = {}) =>
    place(id, { name: "Beans", categories: ["roastery"], lat, lon: 1, attributes });
  const service = await start({
    facts: [branch("a", 1), branch("b", 1.01), branch("c", 1.02, { address: "3 Mill Lane" })],
  });
  const page = await open(service);
  const found = await search(page, "roastery");
  expect((await found.locator(".reasons").allInnerTexts()).sort()).toEqual([
    "1.1 km south of the centre",
    "3 Mill Lane",
    "In the centre",
  ]);
  const colourOf = (badge) => badge.first().evaluate((target) => getComputedStyle(target).backgroundColor);
  expect(await colourOf(found.locator(".rank"))).toBe(await colourOf(page.locator(".pin .rank")));
  await found.filter({ hasText: "Mill Lane" }).hover();
  await eventually(() => idsOf(page.locator(".pin[data-highlighted]"))).toEqual(["c"]);
});

test.each([
  ["https://tile.openstreetmap.org/", "OpenStreetMap", {}],
  [
    "https://tiles.example.com/",
    "<b>Ours</b>",
    { tileUrl: "https://tiles.example.com/{z}/{x}/{y}", tileCredit: "<b>Ours</b>" },
  ],
])(
  "tiles from %s are asked for with a referrer, without the key, and are credited",
  async (host, credit, settings) => {
    const service = await start({ facts: TWO_PLACES, app: app(settings) });
    const asked = [];
    const body = '<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>';
    const prepare = (page) =>
      page.route(`${host}**`, (route) => {
        asked.push(route.request().headers());
        return route.fulfill({ contentType: "image/svg+xml", body });
      });
    const page = await open(service, { prepare });
    await page.locator(".streets .leaflet-tile-loaded").first().waitFor();
    await page.getByText(credit).waitFor();
    expect(asked[0].referer).toBe(`${service.url}/`);
    expect(JSON.stringify(asked)).not.toContain(service.keys.admin);
    expect(await page.getByText("No street tiles").count()).toBe(0);
  },
);
