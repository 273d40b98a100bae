import { expect, test } from "vitest";
import { placeFact } from "../support/cities.ts";
import {
  button,
  card,
  column,
  eventually,
  IS_FIREFOX,
  idsOf,
  PHONE,
  pageWidth,
  requestAfter,
  SIDEWAYS,
  search,
  useBrowser,
} from "./browser.ts";

const { open, start, shared, download } = useBrowser();
const KINDS = ["museum", "park", "restaurant", "cafe", "viewpoint", "market", "gallery"];
const townOf = (prefix, count, fields = {}) =>
  Array.from({ length: count }, (_, step) => {
    const position = { lat: 40.63 + step / 1000, lon: 22.94 + (step % 3) / 500 };
    const kind = KINDS[step % KINDS.length];
    return placeFact(`${prefix}${kind}-${step}`, { kind, openingHours: "24/7", ...position, ...fields });
  });
const facts = [
  ...townOf("", 14),
  placeFact("shut", { kind: "gallery", lat: 40.631, lon: 22.945, openingHours: "off" }),
];
const town = shared({ facts });
const TRIP = "#trip?date=2031-05-03";

const stops = (page, day) => page.locator(day ? `[aria-label="Day ${day}"] li` : ".timeline li");
const settled = (page) =>
  page.locator(".timeline ol[aria-busy=false]").first().waitFor({ state: "attached" });
const timetable = (page) =>
  stops(page).evaluateAll((rows) =>
    rows.map((row) => [row.dataset.id, row.querySelector("time").textContent]),
  );

/** Waits until the page shows the service's own plan for the request that `act` causes. */
async function expectPlan(page, service, act, isWanted) {
  const request = await requestAfter(page, act, isWanted, "/v1/trips");
  const trip = await service.client.planTrip(request);
  const times = trip.days.flatMap((day) =>
    day.stops.map(({ placeId, arrive }) => [placeId, arrive.slice(11, 16)]),
  );
  await eventually(async () => (await timetable(page)).filter(([, time]) => time)).toEqual(times);
  await settled(page);
  return { request, trip, times };
}

async function openTrip(service, query = "", options = {}) {
  const page = await open(service, options);
  await column(page).getByRole("listitem").first().waitFor();
  return { page, ...(await expectPlan(page, service, () => page.goto(`${service.url}/${TRIP}${query}`))) };
}

test("a trip shows each day in its colour on the city's clocks, and its address and downloads outlive the model", async () => {
  const service = await start({ facts });
  const device = { viewport: { width: 1360, height: 820 }, timezoneId: "America/Lima" };
  const { page, trip, times } = await openTrip(service, "&days=2&until=16:00", { device });
  await page.getByRole("heading", { name: /Sunday,? 4 May 2031/ }).waitFor();
  await page.getByText("Europe/Athens").waitFor();
  expect(await idsOf(page.locator(".pin"))).toEqual(await idsOf(stops(page)));
  const colours = (locator, property) =>
    locator.evaluateAll(
      (found, name) => [...new Set(found.map((each) => getComputedStyle(each)[name]))],
      property,
    );
  const routes = await colours(page.locator(".route"), "stroke");
  expect(routes).toHaveLength(2);
  expect(await colours(stops(page).locator(".rank"), "backgroundColor")).toEqual(routes);
  expect(await colours(page.locator(".pin .rank"), "backgroundColor")).toEqual(routes);

  const [first] = trip.days[0].stops;
  await button(stops(page).first(), first.placeId).click();
  await card(page)
    .getByText(`Your visit: Sat ${first.arrive.slice(11, 16)}`)
    .waitFor();

  await service.addFacts(townOf("new-", 7, { boost: 5 }));
  const file = await download(page, () => button(page, "GeoJSON").click());
  expect(file.name).toBe("trip-2031-05-03.geojson");
  const { features } = JSON.parse(file.text);
  expect(
    features.flatMap(({ properties: { placeId, arrive } }) =>
      placeId ? [[placeId, arrive.slice(11, 16)]] : [],
    ),
  ).toEqual(times);

  // Another reader, who is asked for a key first.
  const other = await open(service, { link: page.url() });
  await other.getByLabel("Key").fill(service.keys.public);
  await button(other, "Open").click();
  await eventually(() => timetable(other)).toEqual(times);

  await service.client.patchPlace(first.placeId, { closed: true });
  await button(page, "GeoJSON").click();
  await page.getByText("so has this plan").waitFor();
  await stops(page).first().getByText("It has closed").waitFor();

  // Playwright can't make Firefox show its print layout.
  if (IS_FIREFOX) return;
  await page.emulateMedia({ media: "print" });
  expect(await page.locator(".toolbar, .grip, .panel-foot").filter({ visible: true }).count()).toBe(0);
  expect(await page.locator(".scrolls").evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
});

test("stops are added, removed, dragged, moved by keys, booked and lengthened, and Back undoes an edit", async () => {
  const service = await town();
  const { page } = await openTrip(
    service,
    "&days=2&stop=1,30,,,museum-0&stop=1,30,,,park-1&stop=1,30,,,cafe-3&edited=yes",
  );
  const after = async (act, ...days) => {
    const planned = await expectPlan(page, service, act);
    expect([await idsOf(stops(page, 1)), await idsOf(stops(page, 2))]).toEqual(days);
    return planned;
  };
  const grip = (id) => page.getByRole("button", { name: `Move ${id},` });

  await after(
    () => grip("museum-0").dragTo(grip("cafe-3"), { targetPosition: { x: 5, y: 5 } }),
    ["park-1", "museum-0", "cafe-3"],
    [],
  );
  await after(() => grip("cafe-3").press("ArrowDown"), ["park-1", "museum-0"], ["cafe-3"]);
  await after(() => page.keyboard.press("ArrowUp"), ["park-1", "museum-0", "cafe-3"], []);
  await after(() => button(page, "Remove park-1").click(), ["museum-0", "cafe-3"], []);
  await after(() => page.goBack(), ["park-1", "museum-0", "cafe-3"], []);

  // A booking moves the first stop to its time, and the others close up.
  await stops(page)
    .first()
    .getByRole("button", { name: /^until/ })
    .click();
  await page.getByLabel("Booked for").fill("15:10");
  await page.getByLabel("Minutes").press("ControlOrMeta+a");
  await page.keyboard.type("100");
  await after(() => button(page, "Set").click(), ["museum-0", "cafe-3", "park-1"], []);
  expect(await stops(page).last().innerText()).toMatch(/15:10.*Booked.*until 16:50/s);
  expect(await page.getByLabel("Booked for").count()).toBe(0);

  const add = async (id) => button((await search(page, id)).first(), "Add to my trip").click();
  await expectPlan(page, service, () => add("viewpoint-4"));
  expect((await idsOf(stops(page))).sort()).toEqual(["cafe-3", "museum-0", "park-1", "viewpoint-4"]);
  const { trip } = await expectPlan(page, service, () => add("shut"));
  await page.getByText(trip.leftOut[0].reason).waitFor();
  await expectPlan(page, service, () => button(page, "Do without it").click());

  const filled = await expectPlan(page, service, () => button(page, "Fill the gaps").click());
  expect(filled.times.length).toBeGreaterThan(6);
  expect(filled.times).toContainEqual(["park-1", "15:10"]);
  expect((await expectPlan(page, service, () => page.reload())).times).toEqual(filled.times);
});

test("the fields follow Back, a start far away has a way back, and a circle and true paths are drawn", async () => {
  const service = await town();
  const device = {
    viewport: { width: 1360, height: 820 },
    geolocation: { latitude: 48.86, longitude: 2.35 },
  };
  const { page } = await openTrip(service, "&near=40.636,22.942,2000", { device });
  await page.locator(".circle-outline").waitFor({ state: "attached" });
  await page.context().grantPermissions(["geolocation"]);
  await button(page, "Locate me").click();
  expect(await page.getByRole("alert").innerText()).not.toMatch(/lat and lon|includeSeen|Try again/);
  await page.reload();
  await page.getByRole("alert").waitFor();
  await expectPlan(page, service, () => button(page, "Start from the centre").click());

  await expectPlan(page, service, () =>
    page
      .getByRole("button", { name: /^Remove/ })
      .first()
      .click(),
  );
  await expectPlan(page, service, () => page.getByLabel("Date").fill("2031-05-10"));
  await expectPlan(page, service, () => page.goBack());
  expect(await page.getByLabel("Date").inputValue()).toBe("2031-05-03");

  // The router is tested elsewhere. Here the first leg gets a detour, which the line must follow.
  const corners = async () => (await page.locator(".route").getAttribute("d")).split("L").length;
  let held;
  await page.route("**/v1/trips", (route) => (held = route));
  const request = await requestAfter(
    page,
    () => page.getByLabel("Until").fill("01:00"),
    undefined,
    "/v1/trips",
  );
  const json = await service.client.planTrip(request);
  const zigzag = (_, step) => [22.939 + (step % 2) / 250, 40.632 + step / 2000];
  json.days[0].stops[0].path = Array.from({ length: 12 }, zigzag);
  await eventually(() => held).toBeDefined();
  await held.fulfill({ json });
  expect(request.days[0].until).toBe("2031-05-04T01:00");
  await eventually(corners).toBeGreaterThan(json.days[0].stops.length + 8);
});

test("twelve chosen places leave a list to read on a phone, upright with large text or sideways", async () => {
  const service = await town();
  const added = facts
    .slice(0, 12)
    .map(({ place }) => `&add=${place.id}`)
    .join("");
  const { page } = await openTrip(service, `&until=13:00&days=soon${added}`, {
    device: SIDEWAYS,
    role: "public",
  });
  const hidden = () =>
    page
      .locator(".scrolls, .panel")
      .evaluateAll((all) => all.map((box) => box.scrollHeight - box.clientHeight));
  expect(await hidden()).toEqual([0, 0]);
  await page.getByRole("link", { name: "Explore" }).click();
  await column(page).getByRole("listitem").first().waitFor();
  expect(await hidden()).toEqual([0, 0]);

  await page.setViewportSize(PHONE.viewport);
  await page.getByRole("link", { name: "Trip" }).click();
  await stops(page)
    .first()
    .getByRole("button", { name: /^until/ })
    .click();
  await page.evaluate(() => document.documentElement.style.setProperty("font-size", "200%"));
  expect(await pageWidth(page)).toBeLessThanOrEqual(PHONE.viewport.width);
});
