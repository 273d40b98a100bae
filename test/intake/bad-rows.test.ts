import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyListChange, applyPlaceChange, applyUserChange } from "../../shared/intake/apply-changes.ts";
import { describeProblems } from "../../shared/intake/report.ts";
import { anyPlace, csv, jsonLines, read, recordsOf, TOWN, townAs } from "./files.ts";

/** Imports into a city kept in a Map, as the table does. */
async function importInto(city, files) {
  const result = await read(files, { knownPlaces: async () => ({ has: (id) => city.has(`place ${id}`) }) });
  const apply = (kind, changes, merge) => {
    for (const change of changes)
      city.set(`${kind} ${change.id}`, merge(city.get(`${kind} ${change.id}`) ?? null, change));
  };
  apply("place", result.changes.places(), applyPlaceChange);
  apply("list", result.changes.lists(), (stored, change) =>
    applyListChange(stored, { ...change, placeIds: change.placeIds.toSorted() }),
  );
  apply("user", result.changes.users(), applyUserChange);
  return result;
}

const faulty = (fault) => ({
  "places.csv": `Places\n\nid,name,lat,lon\na,A,40,-73.5\nb,=B,${fault("140", "14")},-73.5\nc,C,1,2\n`,
  "lists.jsonl": `{"id":"l","place":"a","owner":"u"}\n{"id":"l","place":"c"}\n{"id":"l","places":["b","c"],"owner":null}\n`,
  "visits.csv": `user;place;time;count\nu;a;;2\nu;a;;${fault("many", "3")}\nu;c;${fault("01/02/2024", "2024-02-01")};\n`,
  "ratings.tsv": `user\tplace\tstars\nu\ta\t${fault("9.5", "4")}\nu\t${fault("typo", "c")}\t5\n`,
});
const FAULTY = faulty((bad) => bad);

test("bad rows are reported by file, line and cause", async () => {
  const { problems, report } = await read(FAULTY);
  expect(problems).toEqual([
    'places.csv, line 5: lat "140" is not a number from -90 to 90; lat and lon look swapped, so swap them back',
    'lists.jsonl, line 3: unknown place "b": its own row was rejected',
    'visits.csv, line 3: count "many" is not a whole number from 0 to 1,000,000',
    expect.stringContaining('visits.csv, line 4: time "01/02/2024" is ambiguous'),
    'ratings.tsv, line 2: rating "9.5" is not a number from 1 to 5',
    'ratings.tsv, line 3: unknown place "typo": add it to the places file',
  ]);
  expect(report.tables.visits).toEqual({ read: 3, accepted: 1, duplicates: 0, rejected: 2 });
  expect(report.files.map((file) => file.onlyUnknownPlaces)).toEqual([false, true, false, false]);
  expect(describeProblems(report, 1)).toBe(`${problems[0]}\nand 5 more`);
});

test.for([
  ["places.csv", "id,name\na,Bar, Grill\n", /3 cells for 2 columns; put quotes/],
  ["places.csv", "id,name,likes\na,Bar\n", /2 cells for 3 columns/],
  ["places.csv", "id,likes\na,2\nTotal,2\n", /row of totals/],
  ["lists.csv", "list,place,owner\nl,a,u\nl,b,v\n", /differs from an earlier row of list "l"/],
  ["friends.csv", "user,friend\nu,u\n", /the same user/],
  ["tips.csv", "user,place,text\nu,a,\n", /text is missing/],
  ["ratings.csv", "user,place,rating\nu,a,N/A\n", /rating is missing/],
  ["visits.csv", "user,place,time,count\nu,a,2024-01-01,0\n", /count is 0/],
])("%s rejects %j, and so does its file of rejected rows", async ([name, text, cause]) => {
  const { problems, rejected } = await read({ [name]: text }, anyPlace);
  expect(problems).toEqual([expect.stringMatching(cause)]);
  expect((await read({ "again.csv": rejected() }, anyPlace)).problems).toHaveLength(1);
});

const spreadsheetSaves = (text) => {
  const rows = parse(text, { bom: true, relax_column_count: true });
  const width = Math.max(...rows.map((row) => row.length));
  return csv(
    rows.map((row) => Array.from({ length: width }, (_, i) => row[i])),
    { delimiter: ";", record_delimiter: "\r\n" },
  );
};

test.for([
  ["an editor", (text) => text],
  ["a spreadsheet", spreadsheetSaves],
])("rejected rows, mended in %s and imported, give the city of mended files", async ([, save]) => {
  const fixes = [];
  const whole = new Map();
  await importInto(
    whole,
    faulty((bad, good) => fixes.push([bad, good]) && good),
  );

  const city = new Map();
  const rejected = (await importInto(city, FAULTY)).rejected();
  expect(rejected).toContain(",b,'=B,140,-73.5\n");
  const mended = fixes.reduce((text, [bad, good]) => text.replaceAll(bad, good), rejected);
  expect((await importInto(city, { "any name.csv": save(mended) })).problems).toEqual([]);
  expect(city).toEqual(whole);
});

test("every rejected row is saved, though the report holds only the first hundred", async () => {
  const rows = Array.from({ length: 12_000 }, (_, i) => `u${i},elsewhere\n`).join("");
  const { problems, rejected } = await read({ "visits.csv": `user,place\n${rows}` });
  expect(problems).toHaveLength(100);
  expect((await read({ "rejected-rows.csv": rejected() }, anyPlace)).users).toHaveLength(12_000);
});

test("the counts equal those of a plain tally, in any format", async () => {
  const row = fc.tuple(
    fc.constantFrom("u", "v", "w", ""),
    fc.constantFrom("u", "v", "x"),
    fc.constantFrom(1, 2, null),
  );
  const property = fc.asyncProperty(fc.array(row, { size: "medium" }), fc.boolean(), async (rows, isJson) => {
    const day = (n) => n && `2024-01-0${n}`;
    const isKnown = ([user, place]) => user !== "" && place !== "x";
    // For each table: its columns, a row's cells, whether it is valid, and what identifies it.
    const tables = {
      lists: [["list", "place"], (r) => r.slice(0, 2), isKnown, (r) => r.slice(0, 2)],
      visits: [["user", "place", "time"], (r) => r.with(2, day(r[2])), isKnown, (r, i) => (r[2] ? r : i)],
      tips: [["user", "place", "text"], (r) => r, (r) => isKnown(r) && r[2], (r) => r],
      ratings: [["user", "place", "rating"], (r) => r, (r) => isKnown(r) && r[2], (r) => r.slice(0, 2)],
      friends: [
        ["user", "friend"],
        (r) => r.slice(0, 2),
        (r) => r[0] && r[0] !== r[1],
        (r) => r.slice(0, 2).sort(),
      ],
      users: [["user", "city"], (r) => r.slice(0, 2), (r) => r[0], (r) => r[0]],
    };
    const files = { "places.csv": "id\nu\nv\nu\n" };
    const expected = { places: { read: 3, accepted: 2, duplicates: 1, rejected: 0 } };
    for (const [table, [header, cellsOf, isValid, keyOf]] of Object.entries(tables)) {
      const all = [header, ...rows.map(cellsOf)];
      files[`${table}.${isJson ? "jsonl" : "csv"}`] = isJson ? jsonLines(recordsOf(all)) : csv(all);
      const valid = rows.filter(isValid);
      const accepted = new Set(valid.map((r, i) => String(keyOf(r, i)))).size;
      expected[table] = {
        read: rows.length,
        accepted,
        duplicates: valid.length - accepted,
        rejected: rows.length - valid.length,
      };
    }
    const { report, rejected } = await read(files);
    expect(report.tables).toEqual(expected);
    const total = Object.values(expected).reduce((sum, counts) => sum + counts.rejected, 0);
    expect(rejected().match(/^\w+\.(csv|jsonl),\d+,/gm) ?? []).toHaveLength(total);
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

test("damaged files give a report or a clear refusal, never a crash", async () => {
  const files = Object.entries({
    ...townAs("csv", (rows) => csv(rows)),
    ...townAs("jsonl", (rows) => jsonLines(recordsOf(rows))),
    ...townAs("json", (rows) => JSON.stringify(recordsOf(rows))),
  });
  const damage = fc.tuple(
    fc.nat(400),
    fc.nat(5),
    fc.constantFrom("", '"', ",", "\n", "[", "}", "null", "\\", "-", "9"),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...files),
    fc.array(damage, { maxLength: 3 }),
    async ([name, text], edits) => {
      const damaged = edits.reduce(
        (old, [at, cut, put]) => old.slice(0, at % old.length) + put + old.slice((at % old.length) + cut),
        text,
      );
      const outcome = await read({ [name]: damaged }, anyPlace).catch((error) => error);
      if (outcome instanceof Error) return void expect(outcome.name, outcome.stack).toBe("IntakeError");
      expect(outcome.rejected().length > 1).toBe(outcome.problems.length > 0);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 400 });
});

test("importing twice changes nothing", async () => {
  const city = new Map();
  const files = { ...townAs("csv", (rows) => csv(rows)), "visits-2.csv": csv(TOWN.visits) };
  await importInto(city, files);
  const once = structuredClone(city);
  await importInto(city, files);
  expect(city).toEqual(once);
});

test("a later import adds and updates, and keeps what it doesn't mention", async () => {
  const city = new Map();
  await importInto(
    city,
    townAs("csv", (rows) => csv(rows)),
  );
  const { notes } = await importInto(city, {
    "places.csv": "id,likes,rating\np1,1,\np1,7,\n",
    "lists.csv": "list,place\nl1,7\n",
    "visits.csv": "user,place,time\nu1,007,\nu1,007,\nu1,p1,2020-01-01\n",
    "users.csv": "user,county\nu1,\n",
  });
  expect(notes).toMatch(/line 3 gave other values/);
  expect(city.get("place p1")).toMatchObject({ name: "Café Noir, Old Town", likes: 7, rating: null });
  expect(city.get("list l1")).toMatchObject({ placeIds: ["7"], ownerId: "u1" });
  const { home, visits, ratings } = city.get("user u1");
  expect(home).toEqual({ city: "New York", state: "NY", country: "US" });
  expect([visits.get("007").untimed, visits.get("p1").times.length, ratings.size]).toEqual([2, 2, 1]);
});
