import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startSampleService } from "../../sample/sample-service.ts";
import { assistantAt } from "../../support/assistant.ts";

const WEDNESDAY = "2027-05-05";
let service;
beforeAll(async () => {
  service = await startSampleService({ now: () => Date.parse("2027-05-03T09:00Z") });
});
afterAll(() => service.close());

const assistant = (role = "public") => assistantAt(service.url, service.keys[role]);
const idsOf = (places) => places.map((place) => place.id ?? place.placeId);

test("the tool list is short, only reads, and holds nothing of the city's", async () => {
  const { client } = await assistant();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "describe_city search_places get_place recommend plan_day plan_trip",
  );
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  const text = JSON.stringify([tools, client.getInstructions()]);
  expect(text.length).toBeLessThan(24_000);
  expect(text).not.toMatch(/thessaloniki|white.tower|`auto`|\/v1\//i);
});

test("describe_city gives the clock, the bounds, and words that the other tools take", async () => {
  const { ask } = await assistant();
  const city = await ask("describe_city");
  expect(city).toMatchObject({ timeZone: "Europe/Athens", now: "2027-05-03T12:00", weekday: "Monday" });
  expect(city.bounds.south).toBeLessThan(city.centre.lat);
  expect(city.bounds.east).toBeGreaterThan(city.centre.lon);

  const museums = await ask("recommend", { kinds: ["museum"], limit: 50 });
  expect(museums.places).toHaveLength(city.kinds.museum);
  const interests = Object.fromEntries(Object.keys(city.interests).map((name) => [name, 4]));
  expect((await ask("recommend", { interests })).notes).toBeUndefined();
  const [fee] = city.attributes.fee.values;
  expect((await ask("recommend", { where: { fee }, limit: 1 })).places[0].attributes).toEqual({ fee });
});

test("recommend answers as its route does, with reasons, in far fewer characters", async () => {
  const { ask } = await assistant();
  const asked = { interests: { jazz: 5 }, party: { wheelchair: true } };
  const result = await ask("recommend", { ...asked, ratings: { "White Tower": 5 }, exclude: ["Rotunda"] });
  const answer = await service.clients.public.recommend({
    ...asked,
    ratings: { "white-tower": 5 },
    exclude: ["rotunda"],
  });
  expect(idsOf(result.places)).toEqual(idsOf(answer.items));
  expect(result.places[0].why[0]).toMatch(/^(you like|goes with) /);
  expect(JSON.stringify(result).length).toBeLessThan(JSON.stringify(answer).length / 2);
});

test("a wish in words reaches recommendations and plans, and the result says how it was read", async () => {
  const { ask } = await assistant();
  const q = "zorbing museums open on Wednesday morning";
  const result = await ask("recommend", { q });
  expect(idsOf(result.places)).toEqual(idsOf((await service.clients.public.recommend({ q })).items));
  expect(result).toMatchObject({
    understood: { kinds: expect.arrayContaining(["museum"]) },
    ignoredWords: ["zorbing"],
  });
  expect(result.places[0]).toMatchObject({ openThen: true });

  const day = await ask("plan_day", { date: WEDNESDAY, q: "relaxed, no museums" });
  expect(day.understood.pace).toBe("relaxed");
  expect(day.stops.map(({ kind }) => kind)).not.toContain("museum");
  const trip = await ask("plan_trip", { days: [{ date: WEDNESDAY }], q: "with kids" });
  expect(trip.understood.party).toEqual({ children: true });
});

test("several people may each rate places by name", async () => {
  const { ask } = await assistant();
  const { places } = await ask("recommend", {
    people: [{ ratings: { "White Tower": 5 } }, { interests: { bar: 5 } }],
  });
  expect(new Set(places.flatMap(({ suits = [] }) => suits))).toEqual(new Set([0, 1]));
});

test("search_places measures from a named place", async () => {
  const { ask } = await assistant();
  const { places } = await ask("search_places", { q: "cafe", near: "Rotunda", radiusMeters: 900 });
  expect(places.length).toBeGreaterThan(0);
  expect(Math.max(...places.map(({ meters }) => meters))).toBeLessThanOrEqual(900);
});

describe("a place's name", () => {
  test.each(["white-tower", "white tower", "Λευκός Πύργος", "Whyte Tower", "White Tower, Thessaloniki"])(
    "%s finds it",
    async (place) => {
      const { ask } = await assistant();
      expect(await ask("get_place", { place })).toMatchObject({
        id: "white-tower",
        openNow: false,
        opensAt: "2027-05-04T10:00",
        attributes: { fee: "yes" },
      });
    },
  );

  test("that had to be guessed is reported", async () => {
    const { ask } = await assistant();
    expect((await ask("get_place", { place: "Whyte Tower" })).notes[0]).toMatch(
      /^Took "Whyte Tower" to mean "White/,
    );
  });

  test.each(["Eiffel Tower", "Rotonde", " "])(
    "that the city lacks, %j, is never taken for another",
    async (name) => {
      const { ask, refusal } = await assistant();
      expect(await refusal("plan_day", { date: WEDNESDAY, start: name })).toMatch(
        /^start: No place is called .*"lat"/,
      );
      const rated = await ask("recommend", { ratings: { [name]: 5 } });
      expect(rated.notes[0]).toContain("no effect in ratings");
      expect(idsOf(rated.places)).toEqual(idsOf((await ask("recommend")).places));
    },
  );
});

test("plan_day gives its route's day, and keeps a booking after midnight", async () => {
  const { ask } = await assistant();
  const day = await ask("plan_day", { date: WEDNESDAY, start: "White Tower", pace: "relaxed", end: null });
  const plan = await service.clients.public.planItinerary({
    start: { placeId: "white-tower" },
    from: `${WEDNESDAY}T09:30`,
    until: `${WEDNESDAY}T22:00`,
    pace: "relaxed",
  });
  expect(day.weekday).toBe("Wednesday");
  expect(day.stops.map(({ id, arrive }) => [id, arrive])).toEqual(
    plan.stops.map(({ placeId, arrive }) => [placeId, arrive.slice(11, 16)]),
  );
  expect(day.notes).toEqual(expect.arrayContaining(plan.notes));

  const stops = [{ place: "Rotunda", at: "0:30", minutes: 20 }];
  const night = await ask("plan_day", { date: WEDNESDAY, from: "21:00", until: "2:00", stops });
  expect(night.stops).toContainEqual(expect.objectContaining({ id: "rotunda", arrive: "00:30" }));
});

test("a plan says what is shut, and that its date has passed", async () => {
  const { ask } = await assistant();
  const day = await ask("plan_day", { date: "2027-04-26", stops: [{ place: "white-tower" }] });
  expect(day.leftOut).toMatchObject([{ id: "white-tower", reason: expect.stringContaining("closed") }]);
  expect(day.notes).toContain("2027-04-26 is in the past. Today is Monday 2027-05-03.");
});

test("plan_trip needs only dates, and puts a must-see on a day when it is open", async () => {
  const { ask } = await assistant();
  const { days } = await ask("plan_trip", {
    days: [{ date: "2027-05-03" }, { date: "2027-05-04", until: "16:00" }],
    include: ["White Tower"],
  });
  expect(idsOf(days[1].stops)).toContain("white-tower");
  expect(days[0].notes?.filter((note) => days[1].notes?.includes(note)) ?? []).toEqual([]);
  expect(idsOf(days[0].stops).filter((id) => idsOf(days[1].stops).includes(id))).toEqual([]);
});

test.each([
  ["recommend", { query: "jazz" }, /^query: is not a field.* recommend takes .*interests/],
  ["recommend", { kinds: ["pizza"] }, /^kinds.0: .*describe_city.*tastes/],
  ["plan_day", { date: WEDNESDAY, excludeKinds: ["churches"] }, /^excludeKinds.0: .*"place_of_worship"/],
  ["recommend", { radiusMeters: 500 }, /^radiusMeters: needs near/],
  ["search_places", {}, /^q: is required/],
  ["get_place", { place: 7 }, /^place: /],
  ["plan_day", { date: "tomorrow" }, /^date: must be a date such as/],
  ["plan_day", { date: WEDNESDAY, from: "23:00" }, /^until: is needed/],
  ["plan_trip", { days: [] }, /^days: /],
])("%s refuses %j, and shows a call that is valid", async (name, args, expected) => {
  const { client, refusal } = await assistant();
  const text = await refusal(name, args);
  expect(text).toMatch(expected);
  const { content } = await client.callTool({ name, arguments: JSON.parse(text.split("A valid call: ")[1]) });
  expect(content[0].text).not.toContain("A valid call");
});

test("an empty answer and an unknown word are explained", async () => {
  const { ask } = await assistant();
  expect(await ask("recommend", { kinds: ["casino"], interests: { zorbing: 5 } })).toEqual({
    places: [],
    notes: [expect.stringContaining("no effect: zorbing"), expect.stringContaining("has no casino")],
  });
});
