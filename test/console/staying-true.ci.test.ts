// What is on screen stays true while time passes, writes are slow, and the city changes underneath.
import { expect, test } from "vitest";
import { placeFact as place, userFact } from "../support/cities.ts";
import { movedClock } from "../support/service.ts";
import {
  button,
  card,
  column,
  drawer,
  eventually,
  expectAnswer,
  idsOf,
  rows,
  useBrowser,
} from "./browser.ts";

const { open, start } = useBrowser();
const save = (scope) => scope.getByRole("button", { name: /^Save / });

test("a stored user's stars and all their bookmarks show, through slow saves, another user and a mistyped one", async () => {
  const ids = Array.from({ length: 140 }, (_, step) => `place-${step}`);
  const service = await start({
    facts: [
      ...ids.map((id, step) => place(id, { lat: 1 + step / 1000, lon: 1 })),
      userFact("ann", [], { ratings: new Map([["place-0", 4]]) }),
      userFact("bob", ["place-1"]),
    ],
  });
  const { client } = service;
  await client.putUserList("ann", "saved", { placeIds: ids.slice(0, 130) });
  await client.putUserList("bob", "saved", { placeIds: ["place-5"] });
  const page = await open(service, { role: "server" });
  const savedRows = page.getByRole("list", { name: "Saved places" }).getByRole("listitem");
  async function become(userId, words = "Answering for") {
    await (await drawer(page, "Who")).getByLabel("stored user").fill(userId);
    await page.getByText(`${words} the user “${userId}”`).waitFor();
    await expectAnswer(page, service, { userId });
    await drawer(page, "Saved");
  }

  await become("ann");
  await eventually(() => idsOf(savedRows)).toEqual(ids.slice(0, 130).toReversed());
  const stored = (await drawer(page, "Taste")).getByRole("list", { name: "Stored ratings" });
  expect(await button(stored, "4 of 5").getAttribute("aria-pressed")).toBe("true");

  let held;
  await page.route("**/lists/saved/places/*", (route) => (held = route), { times: 1 });
  const [slow] = await idsOf(rows(page));
  await save(rows(page).first()).click();
  await page.getByText("Saving…").waitFor();
  await become("bob");
  await eventually(() => held).toBeDefined();
  await held.continue();
  await page.getByText("Saving…").waitFor({ state: "detached" });
  await eventually(() => idsOf(savedRows)).toEqual(["place-5"]);
  expect((await client.getUserList("ann", "saved")).placeIds).toContain(slow);

  await become("anne", "Nothing is stored for");
  await save(rows(page).first()).click();
  await eventually(() => savedRows.count()).toBe(1);
  await expect(client.getUser("anne")).rejects.toMatchObject({ status: 404 });
});

test("rows and cards agree as a place opens, distances are from the reader, gone places say so, and Back closes a card", async () => {
  const clock = movedClock(Date.UTC(2030, 0, 1, 8, 58));
  const at = (id, step, fields) =>
    place(id, { kind: "museum", lat: 51.5 + step / 1000, lon: -0.12, ...fields });
  const service = await start({
    now: clock.now,
    facts: [
      at("early", 0, { openingHours: "09:00-17:00", rating: 4.5, likes: 1200 }),
      at("shut", 2),
      at("razed", 4),
    ],
  });
  const device = {
    viewport: { width: 1360, height: 820 },
    geolocation: { latitude: 51.52, longitude: -0.12 },
  };
  const page = await open(service, { device, prepare: (tab) => tab.clock.setFixedTime(clock.now()) });
  const row = (id) => rows(page).filter({ hasText: id });
  await row("early").getByText("Rated 4.5 (1,200)").waitFor();
  await button(column(page), "early").click();
  const both = async (text) => {
    for (const shown of [row("early"), card(page)]) await shown.getByText(text).waitFor();
  };
  await both("Closed until 09:00");
  clock.advance(180_000);
  await page.clock.setFixedTime(clock.now());
  await both("Open until 17:00");

  const openAt = page.getByRole("combobox", { name: "Open" });
  await openAt.selectOption("at");
  await eventually(() => idsOf(rows(page))).toEqual(["early"]);
  await page.goBack();
  await card(page).waitFor({ state: "detached" });
  expect(page.url()).toContain("open=2030-01-01T09:01");
  await page.getByLabel("Local time").fill("2030-01-02T18:00");
  await page.getByText("No place is left").waitFor();
  await openAt.selectOption("");

  await (await drawer(page, "Filters")).getByLabel("Within a circle").check();
  await page.context().grantPermissions(["geolocation"]);
  await button(page, "I am here").click();
  await button(page, "Locate me").click();
  await row("early").getByText("2.2 km").waitFor();

  for (const id of ["shut", "razed"]) await save(row(id)).click();
  await service.client.patchPlace("shut", { closed: true });
  await service.client.deletePlace("razed");
  const saved = (await drawer(page, "Saved")).getByRole("listitem");
  await saved.filter({ hasText: "shut" }).getByText("Closed for good").waitFor();
  await saved.filter({ hasText: "razed" }).getByText("No longer in this city").waitFor();
  expect(await button(saved, "Add to my trip").count()).toBe(0);
});
