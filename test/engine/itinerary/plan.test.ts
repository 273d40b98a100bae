import { describe, expect, test } from "vitest";
import { emptyProfile } from "../../../shared/domain/profile.ts";
import { planItinerary } from "../../../shared/engine/itinerary/plan.ts";
import { modelOf, userFact } from "../../support/cities.ts";
import { CENTRE, DAY, placeAt, town } from "./town.ts";

const autoModelOf = (facts) => modelOf(facts, { methods: ["auto"] });
const model = await autoModelOf([
  ...town,
  placeAt("shut on wednesdays", "museum", 0, 1, { openingHours: "Th-Tu 10:00-18:00" }),
  placeAt("long tour", "attraction", 1, 0, {
    openingHours: "14:00-17:00",
    attributes: { visitMinutes: 180 },
  }),
  placeAt("gone", "museum", 1, 1, { closed: true }),
  placeAt("far", "museum", 4_000, 0),
  placeAt("nowhere", "museum", 0, 0, { lat: null, lon: null }),
  placeAt("someone's home", null, 0, 2, { categories: ["Home (private)"] }),
]);
const plan = (fields = {}, context = {}) => planItinerary(model, { ...DAY, ...fields }, context);
const clockOf = (time) => time.slice(11, 16);
const idsOf = ({ stops }) => stops.map(({ placeId }) => placeId);

test("a day in a town with no activity has its meals on time, a bar in the evening, and variety", () => {
  const { stops, notes } = plan();
  const startsOf = (test) => stops.filter(test).map(({ arrive }) => clockOf(arrive));
  expect(startsOf(({ kind }) => kind === "restaurant")).toEqual([
    expect.stringMatching(/^1[23]:/),
    expect.stringMatching(/^(19|20|21):/),
  ]);
  expect(stops.flatMap(({ meal }) => meal ?? [])).toEqual(["lunch", "dinner"]);
  expect(startsOf(({ kind }) => kind === "bar").toSorted()[0] >= "17:00").toBe(true);
  expect(stops.filter((stop, index) => stop.kind === stops[index - 1]?.kind && stop.kind !== "bar")).toEqual(
    [],
  );
  expect(new Set(stops.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(5);
  expect(notes.filter((note) => !note.includes("estimates"))).toEqual([expect.stringContaining("assumed")]);
  expect(plan()).toEqual(plan());
});

test("interests and filters shape the day", () => {
  const count = (kind, fields) => plan(fields).stops.filter((stop) => stop.kind === kind).length;
  expect(count("park", { interests: new Map([["park", 5]]) })).toBeGreaterThan(count("park"));
  expect(count("museum", { interests: new Map([["museum", 1]]) })).toBe(0);
  const cafes = plan({ kinds: ["cafe"] });
  expect(new Set(cafes.stops.map(({ kind }) => kind))).toEqual(new Set(["cafe"]));
  expect(cafes.notes).toContainEqual(expect.stringContaining("No place for dinner was found"));
});

test("a day has one long outing of a kind, unless the user asks for more", async () => {
  const city = await autoModelOf([1, 2, 3].map((east) => placeAt(`zoo-${east}`, "zoo", 0, east)));
  expect(planItinerary(city, DAY).stops).toHaveLength(1);
  expect(planItinerary(city, { ...DAY, kinds: ["zoo"] }).stops).toHaveLength(2);
});

test("someone who asks for restaurants between mealtimes gets one", () => {
  const { stops } = plan({ kinds: ["restaurant"], from: "2027-05-05T14:30", until: "2027-05-05T18:00" });
  expect(stops).toMatchObject([{ kind: "restaurant", meal: null }]);
});

test("a long day with nowhere to eat leaves an hour free for each meal, and says when", () => {
  const { stops, notes } = plan({ kinds: ["museum", "park", "viewpoint", "place_of_worship"] });
  const free = [...notes.join().matchAll(/for (\w+) was found on the way, so (\S+) to (\S+) is left free/g)];
  expect(free.map(([, meal, from]) => `${meal} ${from}`)).toEqual([
    expect.stringMatching(/^lunch 1[234]:/),
    expect.stringMatching(/^dinner (19|20|21):/),
  ]);
  for (const [, , from, until] of free)
    expect(stops.filter(({ arrive, leave }) => clockOf(arrive) < until && clockOf(leave) > from)).toEqual([]);
});

test("a day has an easy pace: round times, no opening coffee break, and no run of a favourite kind", () => {
  const { stops } = plan({ from: "2027-05-05T10:00", interests: new Map([["place_of_worship", 5]]) });
  expect(stops.filter(({ arrive }) => !/[05]$/.test(clockOf(arrive)))).toEqual([]);
  expect(stops[0].kind).not.toBe("cafe");
  const churches = stops.map(({ kind }) => (kind === "place_of_worship" ? "c" : "-")).join("");
  expect(churches).toMatch(/c.*c/);
  expect(churches).not.toContain("ccc");
});

test("a place that is hardly worth its way is still better than no day, and a tight wish needs no time to spare", async () => {
  const city = await autoModelOf([placeAt("statue", "monument", 60, 0), placeAt("bank", "bank", 0, 0)]);
  expect(idsOf(planItinerary(city, DAY))).toEqual(["statue"]);
  const tight = { ...DAY, until: "2027-05-05T09:40", include: ["bank"] };
  expect(idsOf(planItinerary(city, tight))).toEqual(["bank"]);
});

test("of two places that are otherwise alike, the day goes on to the one that people go on to", async () => {
  const places = [
    placeAt("tower", "viewpoint", 0, 0, { openingHours: "09:30-10:00" }),
    placeAt("east", "square", 0, 3),
    placeAt("west", "monument", 0, -3),
  ];
  for (const [usual, other] of [
    ["east", "west"],
    ["west", "east"],
  ]) {
    const users = [0, 1, 2, 3, 4, 5].flatMap((n) => {
      const times = { tower: "05-01T10", [usual]: "05-01T11", [other]: "03-01T11", [`own-${n}`]: "01-01T11" };
      const visits = Object.entries(times).map(([id, time]) => [
        id,
        { times: [Date.parse(`2026-${time}:00Z`)], untimed: 0 },
      ]);
      return [placeAt(`own-${n}`, "bank", 50, n), userFact(`user-${n}`, [], { visits: new Map(visits) })];
    });
    const city = await autoModelOf([...places, ...users]);
    const query = { ...DAY, until: "2027-05-05T10:45", include: ["tower"] };
    expect(idsOf(planItinerary(city, query))).toEqual(["tower", usual]);
  }
});

test("included places are visited whatever the filters say, or the answer says why not", () => {
  const wanted = ["bank-6", "long tour", "restaurant-2"];
  const refused = ["shut on wednesdays", "gone", "far", "nowhere", "someone's home", "unheard of"];
  const answer = plan({ include: [...wanted, ...refused], exclude: ["bank-6"] }, { privacyFloor: true });
  expect(idsOf(answer)).toEqual(expect.arrayContaining(wanted));
  expect(answer.stops.find(({ placeId }) => placeId === "long tour")).toMatchObject({
    arrive: "2027-05-05T14:00:00+01:00",
    leave: "2027-05-05T17:00:00+01:00",
    hoursAssumed: false,
  });
  expect(answer.stops.filter(({ kind }) => kind === "restaurant").map(({ meal }) => meal)).toEqual([
    "lunch",
    "dinner",
  ]);
  expect(answer.leftOut.map(({ reason }) => reason)).toEqual(
    [/is closed at/, /has closed/, /no time/, /no position/, /No place has/, /No place has/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  const rivals = plan({ include: ["museum-1", "museum-10"], until: "2027-05-05T12:00" });
  expect(rivals.leftOut).toMatchObject([{ reason: expect.stringContaining("other places") }]);
});

test("a place whose hours can't be read is not said to be closed", async () => {
  const city = await autoModelOf([placeAt("mill", "museum", 0, 1, { openingHours: "ring the bell" })]);
  const { leftOut } = planItinerary(city, { ...DAY, from: "2027-05-05T21:00", include: ["mill"] });
  expect(leftOut[0].reason).toMatch(/^Its hours are unknown, and museums are usually closed at these times/);
});

test("a wine shop is a stop only for someone who asks for one", async () => {
  const city = await autoModelOf([placeAt("mill", "museum", 0, 1), placeAt("wine", "food_shop", 0, 1)]);
  expect(idsOf(planItinerary(city, DAY))).toEqual(["mill"]);
  expect(idsOf(planItinerary(city, { ...DAY, interests: new Map([["food_shop", 5]]) }))).toContain("wine");
});

test("every kind that is named as an interest gets a stop, and a day of playgrounds has no bar", async () => {
  const city = await autoModelOf([
    ...town,
    placeAt("zoo", "zoo", 18, 0),
    placeAt("swings", "playground", 0, 9),
  ]);
  const interests = new Map(["zoo", "playground", "park", "museum"].map((kind) => [kind, 5]));
  const kinds = planItinerary(city, { ...DAY, interests }).stops.map(({ kind }) => kind);
  expect(kinds).toEqual(expect.arrayContaining([...interests.keys()]));
  expect(kinds).not.toContain("bar");
});

test("a family that asks for a zoo gets one, though a playground is nearer", async () => {
  const city = await autoModelOf([
    ...town,
    placeAt("zoo", "zoo", 40, 0),
    placeAt("swings", "playground", 0, 1),
  ]);
  const interests = new Map(["zoo", "playground", "park", "museum"].map((kind) => [kind, 5]));
  const kinds = planItinerary(city, { ...DAY, interests, party: { children: true } }).stops.map(
    ({ kind }) => kind,
  );
  expect(kinds).toEqual(expect.arrayContaining([...interests.keys()]));
});

test("a lover of nightlife gets a bar, even one that is out of the way", async () => {
  const city = await autoModelOf([
    ...town.filter(({ place }) => place.kind !== "bar"),
    placeAt("cellar", "bar", 40, 0),
  ]);
  expect(idsOf(planItinerary(city, DAY))).not.toContain("cellar");
  expect(idsOf(planItinerary(city, { ...DAY, interests: new Map([["nightlife", 5]]) }))).toContain("cellar");
});

test("a place with only a name that tells nothing is a stop only where known sights are few", async () => {
  const mystery = placeAt("Quillfeather", null, 0, 0, { likes: 900 });
  const idsAmong = async (count) => {
    const parks = Array.from({ length: count }, (_, n) => placeAt(`park-${n}`, "park", n % 7, n / 7));
    return idsOf(planItinerary(await autoModelOf([mystery, ...parks]), DAY));
  };
  expect(await idsAmong(5)).toContain("Quillfeather");
  expect(await idsAmong(50)).not.toContain("Quillfeather");
});

test("a place for adults only is a stop only for someone who names it", async () => {
  const city = await autoModelOf([
    placeAt("mill", "museum", 0, 3),
    placeAt("adults", "museum", 0, 0, { name: "Museum of Sex" }),
  ]);
  const fields = { ...DAY, interests: new Map([["museum", 5]]) };
  expect(idsOf(planItinerary(city, fields))).toEqual(["mill"]);
  expect(idsOf(planItinerary(city, { ...fields, include: ["adults"] }))).toContain("adults");
});

test("a meal is at a branch of a chain only where there is little else", async () => {
  const branches = [0, 3, 6, 9].map((east) =>
    placeAt(`chain-${east}`, "restaurant", 1, east, { name: "Gorgon Grill", likes: 900 }),
  );
  const city = await autoModelOf([
    placeAt("mill", "museum", 0, 0),
    placeAt("Quince", "restaurant", 2, 0, { likes: 9 }),
    ...branches,
  ]);
  expect(idsOf(planItinerary(city, { ...DAY, until: "2027-05-05T15:00" }))).toEqual(["mill", "Quince"]);
});

test("a party's day suits it, and notes say where that isn't known", async () => {
  const city = await autoModelOf([
    ...town,
    placeAt("swings", "playground", 0, 3),
    placeAt("stairs", "attraction", 0, 0, { attributes: { wheelchair: "no" } }),
    placeAt("greens", "restaurant", 9, 9, { attributes: { "diet:vegan": "yes" } }),
  ]);
  const { stops, notes } = planItinerary(city, {
    ...DAY,
    party: { children: true, wheelchair: true, diet: ["vegan"] },
  });
  expect(idsOf({ stops })).toEqual(expect.arrayContaining(["swings", "greens"]));
  expect(stops.filter(({ kind, placeId }) => kind === "bar" || placeId === "stairs")).toEqual([]);
  expect(notes.join()).toMatch(
    /Wheelchair access is unknown at .*Ask about vegan food at restaurant-\d+ before/,
  );
});

test("a family's day has one treat, however far down it ranks, and short museum visits", async () => {
  const zoos = [30, 32].map((north) => placeAt(`zoo-${north}`, "zoo", north, 0));
  const { stops } = planItinerary(await autoModelOf([...town, ...zoos]), {
    ...DAY,
    party: { children: true },
  });
  expect(stops.filter(({ kind }) => kind === "zoo")).toHaveLength(1);
  expect(stops.find(({ kind }) => kind === "museum").minutes).toBe(60);
});

test("a taste in food gets one meal, even out of the way, and a vegan goes where vegetarians can eat", async () => {
  const attributes = { cuisine: "sushi", "diet:vegetarian": "yes" };
  const far = [14, 15].map((north) => placeAt(`sushi-${north}`, "restaurant", north, 12, { attributes }));
  const city = await autoModelOf([...town, ...far]);
  const mealsThere = (fields) =>
    planItinerary(city, { ...DAY, ...fields }).stops.filter(({ placeId }) => placeId.startsWith("sushi"));
  expect(mealsThere({})).toEqual([]);
  expect(mealsThere({ interests: new Map([["sushi", 5]]) })).toMatchObject([{ meal: "dinner" }]);
  expect(mealsThere({ party: { diet: ["vegan"] } })).not.toEqual([]);
});

test("a guide to restaurants gives no day of pool halls, brands or banquets, and says that it has little to see", async () => {
  const city = await autoModelOf([
    placeAt("pool hall", "amusement", 0, 1, { categories: ["Pool Halls", "Nightlife"], likes: 900 }),
    placeAt("Hard Rock Cafe", "restaurant", 1, 0, { likes: 900 }),
    placeAt("banquet", "restaurant", 1, 1, { likes: 900, attributes: { price: 4 } }),
    placeAt("bistro", "restaurant", 2, 2, { likes: 10 }),
  ]);
  const day = planItinerary(city, { ...DAY, until: "2027-05-05T19:00" });
  expect(idsOf(day)).toEqual(["bistro"]);
  expect(day.notes.join()).toMatch(/We know of little else to see/);
});

test("a free hour may come after the way to the next stop", () => {
  const stops = [
    { placeId: "park-3", at: "2027-05-05T10:00", minutes: 60 },
    { placeId: "museum-46", at: "2027-05-05T13:30", minutes: 120 },
  ];
  const { notes } = plan({ stops, fill: false, until: "2027-05-05T16:00" });
  expect(notes).toContain("No lunch is planned, so 12:30 to 13:30 is left free for it.");
});

test("a day outdoors still has its lunch, and a late start the breakfast that it asks for", () => {
  const { stops } = plan({ indoors: false, meals: { breakfast: true } });
  expect(stops.flatMap(({ meal }) => meal ?? [])).toEqual(["breakfast", "lunch", "dinner"]);
  expect(stops.map(({ kind }) => kind)).not.toContain("museum");
});

test("a couple of whom one loves museums and one hates them gets one, and each gets their own", () => {
  const people = [{ museum: 5 }, { museum: 1, park: 5 }].map((own) => ({
    interests: new Map(Object.entries(own)),
  }));
  const kinds = plan({ people }).stops.map(({ kind }) => kind);
  expect(kinds.filter((kind) => kind === "museum")).toHaveLength(1);
  expect(kinds).toContain("park");
});

test("an interest in a finer taste gets its stop", async () => {
  const city = await autoModelOf([
    ...town,
    placeAt("cellar", "music_venue", 20, 0, { categories: ["Jazz Club"] }),
  ]);
  const { stops } = planItinerary(city, {
    ...DAY,
    until: "2027-05-05T23:59",
    interests: new Map([["jazz", 5]]),
  });
  expect(clockOf(stops.find(({ placeId }) => placeId === "cellar").arrive) >= "18:30").toBe(true);
});

test("a condition on price or diet chooses the meals, and leaves the sights", async () => {
  const attributes = { price: 1, "diet:vegan": "yes" };
  const city = await autoModelOf([...town, placeAt("greens", "restaurant", 9, 9, { attributes })]);
  const { stops } = planItinerary(city, { ...DAY, where: { price: { max: 2 }, "diet:vegan": "yes" } });
  expect(stops.filter(({ meal }) => meal).map(({ placeId }) => placeId)).toEqual(["greens"]);
  expect(stops.map(({ kind }) => kind)).toContain("museum");
});

test("saved places come first, unless the user has been there, and a note names those that don't fit", () => {
  const wanted = ["museum-46", "restaurant-47", "viewpoint-7"];
  const lists = [{ id: "saved", placeIds: [...wanted, "park-3", "shut on wednesdays"] }];
  const visits = new Map([["park-3", { times: [], untimed: 1 }]]);
  const answer = plan({ profile: { ...emptyProfile("ann"), lists, visits } });
  expect(idsOf(answer)).toEqual(expect.arrayContaining(wanted));
  expect(idsOf(answer)).not.toContain("park-3");
  expect(answer.notes).toContainEqual(expect.stringContaining("saved places, shut on wednesdays didn't fit"));
});

describe("an interest that gets no stop", async () => {
  const city = await autoModelOf([
    ...town,
    placeAt("shut zoo", "zoo", 1, 1, { openingHours: "Th-Tu 10:00-18:00" }),
    placeAt("far roses", "garden", 25, 0),
    placeAt("node/1", "beach", 25, 1, { name: null }),
  ]);
  const ask = (kinds, fields) =>
    planItinerary(city, { ...DAY, interests: new Map(kinds.map((kind) => [kind, 5])), ...fields });
  const notesOf = (answer) => answer.notes.filter((note) => note.includes("your interest"));

  test("has a note, which offers no place that is shut", () => {
    expect(notesOf(ask(["zoo", "museum"]))).toEqual([
      expect.stringMatching(/interest in zoos.* another day/),
    ]);
    expect(notesOf(ask(["zoo", "museum"], { from: "2027-05-06T09:30", until: "2027-05-06T22:30" }))).toEqual(
      [],
    );
  });

  test("is offered only places that have a name, and that then get into the day", () => {
    const kinds = ["garden", "beach", "museum", "park", "viewpoint"];
    let offers = 0;
    for (const until of ["10:30", "11:30", "13:00"])
      for (const limits of [{}, { end: CENTRE }, { travel: "walk", maxWalkMeters: 600 }]) {
        const fields = { until: `2027-05-05T${until}`, ...limits };
        for (const note of notesOf(ask(kinds, fields))) {
          const [, placeId] = /add (.*) as a stop/.exec(note) ?? [];
          if (!placeId) continue;
          offers++;
          expect(placeId).not.toBe("node/1");
          expect(idsOf(ask(kinds, { ...fields, stops: [{ placeId }] }))).toContain(placeId);
        }
      }
    expect(offers).toBeGreaterThan(3);
  });

  test("has no note where no plan could meet it, where `leftOut` explains it, or in an edit", () => {
    expect(notesOf(ask(["hotel", "casino", "musuem"]))).toEqual([]);
    expect(notesOf(ask(["zoo"], { include: ["shut zoo"] }))).toEqual([]);
    expect(notesOf(ask(["zoo"], { include: ["park-3"], fill: false }))).toEqual([]);
  });
});

test("five stars keep a stop in the day, and one star takes it out", () => {
  for (const id of idsOf(plan()).slice(0, 4)) {
    expect(idsOf(plan({ ratings: new Map([[id, 5]]) }))).toContain(id);
    expect(idsOf(plan({ ratings: new Map([[id, 1]]) }))).not.toContain(id);
  }
});

test("with only restaurants to choose from, a day has its lunch and its dinner", () => {
  expect(plan({ kinds: ["restaurant"] }).stops.map(({ meal }) => meal)).toEqual(["lunch", "dinner"]);
});

test("a day that starts in a restaurant at lunchtime has no second lunch, unless it asks for one", () => {
  const mealsOf = (fields) =>
    plan({ start: { placeId: "restaurant-2" }, from: "2027-05-05T13:00", ...fields }).stops.flatMap(
      ({ meal }) => meal ?? [],
    );
  expect(mealsOf()).toEqual(["dinner"]);
  expect(mealsOf({ meals: { lunch: true } })).toEqual(["lunch", "dinner"]);
});

test("mealtimes follow the country, unless the request gives its own", async () => {
  const dinnerIn = async (lat, lon, meals) => {
    const moved = town.map(({ place }) =>
      placeAt(place.id, place.kind, 0, 0, {
        lat: place.lat - CENTRE.lat + lat,
        lon: place.lon - CENTRE.lon + lon,
      }),
    );
    const { stops } = planItinerary(await autoModelOf(moved), {
      ...DAY,
      start: { lat, lon },
      until: "2027-05-05T23:30",
      meals,
    });
    return stops.filter(({ meal }) => meal === "dinner").map(({ arrive }) => clockOf(arrive))[0];
  };
  const [madrid, oslo] = [
    [40.42, -3.7],
    [59.91, 10.75],
  ];
  expect(await dinnerIn(...madrid)).toSatisfy((time) => time >= "20:30");
  expect(await dinnerIn(...oslo)).toSatisfy((time) => time <= "19:45");
  expect(await dinnerIn(...oslo, { dinner: ["22:00", "22:00"] })).toBe("22:00");
  expect(await dinnerIn(...madrid, { dinner: false })).toBeUndefined();
});

test("each pace has more stops than the one before, and fills the day", () => {
  const days = ["relaxed", "normal", "full"].map((pace) => plan({ pace, until: "2027-05-05T19:00" }).stops);
  expect(days.map(({ length }) => length)).toSatisfy(([a, b, c]) => a < b && b <= c && b <= 10);
  for (const stops of days) expect(clockOf(stops.at(-1).leave) >= "17:45").toBe(true);
});

test("a long leg is ridden, and on foot the walking limit says why a place is left out", async () => {
  const city = await autoModelOf([...town, placeAt("island", "monument", 40, 0)]);
  const request = { ...DAY, end: CENTRE, include: ["island"] };
  expect(planItinerary(city, request).stops.find(({ placeId }) => placeId === "island").travel).toBe(
    "transit",
  );
  expect(planItinerary(city, { ...request, travel: "walk" }).leftOut[0].reason).toMatch(
    /past 10 km on foot.*public transport/,
  );
  expect(planItinerary(city, { ...request, travel: "walk", maxWalkMeters: 20_000 }).leftOut).toEqual([]);
});

test("a day starts and ends at a hotel, and a time with an offset is the same as the city's own", () => {
  const hotel = { placeId: "hotel-8" };
  const answer = plan({ start: hotel, end: hotel });
  expect([answer.start.name, answer.end.name]).toEqual(["hotel-8", "hotel-8"]);
  expect(clockOf(answer.end.arrive) <= "22:30").toBe(true);
  expect(plan({ start: hotel, end: hotel, from: "2027-05-05T08:30:00Z" })).toEqual(answer);
});

test.each([
  [{ until: "2027-05-05T09:00" }, /later than from/],
  [{ from: "2027-05-05T10:00:10", until: "2027-05-05T10:00:40" }, /whole minute/],
  [{ where: { weelchair: "yes" } }, /passes the filters/],
  [{ categories: ["unheard of"] }, /passes the filters/],
  [{ until: "2027-05-07T09:00" }, /at most 24 hours/],
  [{ end: { placeId: "far" }, travel: "walk" }, /takes about \d+ minutes, and there are 780/],
  [{ start: { lat: CENTRE.lon, lon: CENTRE.lat } }, /within reach of the start/],
  [{ start: { placeId: "nowhere" } }, /no position/],
  [{ start: { placeId: "someone's home" } }, /no place has this id/],
  [{ from: "2027-05-05T03:00", until: "2027-05-05T05:00" }, /open long enough/],
])("an impossible request names its cause: %j", (fields, message) => {
  expect(() => plan(fields, { privacyFloor: true })).toThrow(message);
});
