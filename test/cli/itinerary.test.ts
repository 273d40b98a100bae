import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../client/index.ts";
import { terminal } from "../support/command-line.ts";
import { madeUpStreets, startRouter } from "../support/routers.ts";

const PLACES = `place_id,name,lat,lon,kind
inn,Harbour Inn,-33.860,-70.650,hotel
salt,"Salt \u001b[31m& <Museum>",-33.861,-70.651,museum
moss,Moss Kitchen,-33.862,-70.650,restaurant
`;
const DAY = [
  "--start",
  "-33.86, -70.65",
  "--end",
  "inn",
  "--from",
  "2027-05-05 10:00",
  "--until",
  "2027-05-05T15:00",
];

test("a file of places gives a day as a table or a file, and an impossible one gives its cause", async () => {
  const { run } = await terminal({ "places.csv": PLACES });
  const plan = (...args) => run(["itinerary", "places.csv", ...DAY, ...args]);

  const table = await plan("--include", "lost");
  expect(table.stdout).toMatch(/10:10 to 11:40.*Salt {2}\[31m& <Museum>.*Moss Kitchen.*lunch.*Harbour Inn/s);
  expect(table.stdout).toContain("lost is left out. No place has this id.");

  const calendar = await plan("--include", "lost", "--format", "ics");
  expect(calendar.stdout).toMatch(/^BEGIN:VCALENDAR.*DTSTART:20270505T141000Z.*END:VCALENDAR\r\n$/s);
  expect(calendar.stderr).toContain("lost is left out.");

  expect(await plan("--until", "2027-05-05T09:00")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("must be later than"),
  });
});

test("a trip repeats the first day's hours, and takes bookings and mealtimes", async () => {
  const { run } = await terminal({ "places.csv": PLACES });
  const wishes = [
    "--stop",
    "moss, at=2027-05-06 20:00, minutes=45",
    "--meal",
    "lunch=no",
    "--until",
    "22:00",
  ];
  const { stdout } = await run(["trip", "places.csv", "--days", "2", ...DAY, ...wishes]);
  expect(stdout).toMatch(/2027-05-05.*2027-05-06.*20:00 to 20:45.*Moss Kitchen.*dinner, booked/s);
  expect(stdout).not.toContain("lunch");
});

test("a server with --routing-url gives each leg its path", async () => {
  const router = await startRouter(madeUpStreets(1.5));
  onTestFinished(router.close);
  const { serve } = await terminal({ "places.csv": PLACES });
  const city = createClient(await serve(["places.csv", "--routing-url", router.url]));
  const day = { start: { placeId: "inn" }, from: "2027-05-05T10:00", until: "2027-05-05T15:00" };
  expect((await city.planItinerary(day)).stops.map(({ path }) => path.length)).toEqual([3, 3]);
  expect(await city.planItineraryAs("gpx", day)).toContain("<trkpt");
});
