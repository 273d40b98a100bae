import { expect, test } from "vitest";
import { terminal, tinyCity } from "../support/command-line.ts";

const csv = (header, count, rowAt) =>
  [header, ...Array.from({ length: count }, (_, i) => rowAt(i))].join("\n");
const KINDS = ["cafe", "bar", "museum"];

/** Made up: 13 places on a line, and 9 users in a ring of friends. */
const town = {
  "town/places.csv": csv(
    "place_id,lat,lon,categories",
    13,
    (i) => `p${i},${40 + i / 1000},22,${KINDS[i % 3]}`,
  ),
  "town/visits.csv": csv("user_id,place_id", 54, (i) => `u${i % 9},p${((i % 9) + Math.floor(i / 9)) % 13}`),
  "town/ratings.csv": csv("user_id,place_id,rating", 9, (i) => `u${i},p${i},${1 + (i % 5)}`),
  "town/lists.csv": csv("list_id,place_id,user_id", 20, (i) => `l${i % 6},p${i % 13},u${i % 6}`),
  "town/friends.csv": csv("user_id,friend_id", 9, (i) => `u${i},u${(i + 1) % 9}`),
};

test("it gives the API's answer", async () => {
  const { run, serve } = await terminal(town);
  const { client } = await serve(["town"]);
  const near = { lat: 40, lon: 22, radiusMeters: 900 };
  const cases = [
    [
      "--wish cafes --person u1 --person bar=5,museum=1 --children --diet vegan --max-price 2 --exclude-kind zoo",
      {
        q: "cafes",
        people: [{ userId: "u1" }, { interests: { bar: 5, museum: 1 } }],
        party: { children: true, diet: ["vegan"], maxPrice: 2 },
        excludeKinds: ["zoo"],
      },
    ],
    [
      "--user u1 --rate p0=1 --near 40,22,900 --category museum --category bar",
      { userId: "u1", ratings: { p0: 1 }, near, categories: ["museum", "bar"] },
    ],
    [
      "--user u1 --method neighbours --strategy friends --level 2 --k 20 --limit 3",
      { userId: "u1", method: "neighbours", strategy: "friends", level: 2, k: 20, limit: 3 },
    ],
    [
      "--user u2 --similarity phi --order worst --exclude p1 --include-seen",
      {
        userId: "u2",
        method: "lists",
        similarity: "phi",
        order: "worst",
        exclude: ["p1"],
        includeSeen: true,
      },
    ],
  ];
  for (const [flags, request] of cases) {
    const { stdout } = await run(["recommend", "town", "--json", ...flags.split(" ")]);
    const { answerId, ...served } = await client.recommend(request);
    expect(served.items[0].source).toBe(served.method);
    expect(JSON.parse(stdout)).toEqual({ ...served, model: expect.any(String) });
  }
});

test("it and serve take the options that a refused file asks for, and say what was not read", async () => {
  const { run, serve } = await terminal({
    "town/places.csv": Buffer.from("place_id,name\na,Café\n", "latin1"),
    "town/visits.csv": "user_id,place_id,time\nann,a,01/02/2024\n",
    "town/opening-hours.csv": "place_id,opens\na,9\n",
  });
  const flags = ["town", "--encoding", "latin1", "--date-order", "dmy"];
  expect(await run(["recommend", ...flags])).toMatchObject({
    stdout: expect.stringContaining("Café"),
    stderr: expect.stringContaining("opening-hours.csv"),
  });
  const { client } = await serve(flags);
  expect((await client.getPlace("a")).name).toBe("Café");
  expect((await client.getUser("ann", { times: true })).visitTimes).toEqual({
    a: ["2024-02-01T00:00:00.000Z"],
  });
});

test("its table keeps a name's escape sequences from the terminal, and it names what it doesn't know", async () => {
  const { run } = await terminal({
    "town/places.jsonl": '{"place_id":"a=b"}\n{"place_id":"c","name":"\\u001b[2JCafé"}\n',
  });
  const { code, stdout, stderr } = await run([
    "recommend",
    "town",
    "--rate",
    "a=b=5",
    "--rate",
    "z=4",
    "--user",
    "x",
  ]);
  expect(code).toBe(0);
  expect(stdout).toContain("Café");
  expect(stdout).not.toContain("\u001b");
  expect(stdout).not.toContain("a=b");
  expect(stderr).toMatch(/no such user[\s\S]*no such places: z\n/);
});

test("in a city with no hours, an empty answer to --open-at names the way out", async () => {
  const { run } = await terminal({ "town/places.csv": "place_id\ntower\n" });
  const ask = (...more) => run(["recommend", "town", "--open-at", "now", ...more]);
  expect((await ask()).stderr).toContain("--unknown-hours keep");
  expect((await ask("--unknown-hours", "keep")).stdout).toContain("tower");
});

test.each([
  ["--rate b=9", /ratings\.b/],
  ["--rate b", /ID=5/],
  ["--k 5", /is for method "neighbours"/],
  ["--near 40", /LAT,LON/],
])("it refuses %s in one line", async (flags, cause) => {
  const { run } = await terminal(tinyCity("town"));
  const { code, stdout, stderr } = await run(["recommend", "town", ...flags.split(" ")]);
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringMatching(cause)]]);
});

test.for([
  ["recommend", (answer) => answer.items],
  ["itinerary --start 48.2,16.37 --from 2027-05-05T10:00 --until 2027-05-05T16:00", (answer) => answer.stops],
])("%s can skip invalid rows and cut a city from a region", async ([command, placesOf]) => {
  const rows = [
    "near,Clock Museum,48.201,16.37",
    "far,Salt Museum,48.204,16.37",
    "bad,Kite Museum,148.2,16.37",
  ];
  const { run } = await terminal({ "places.csv": `place_id,name,lat,lon\n${rows.join("\n")}` });
  const [name, ...flags] = command.split(" ");
  const ask = (...more) => run([name, "places.csv", "--json", ...flags, ...more]);
  const idsOf = ({ stdout }) => placesOf(JSON.parse(stdout)).flatMap(({ placeId }) => placeId ?? []);
  expect((await ask()).stderr).toContain("--skip-invalid");
  expect(idsOf(await ask("--skip-invalid")).sort()).toEqual(["far", "near"]);
  expect(idsOf(await ask("--skip-invalid", "--bbox", "16.3,48.1,16.4,48.202"))).toEqual(["near"]);
});
