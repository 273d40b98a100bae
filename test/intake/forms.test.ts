import fc from "fast-check";
import { expect, test } from "vitest";
import { emptyPlace } from "../../shared/domain/place.ts";
import { anyPlace, csv, jsonLines, read, recordsOf, townAs } from "./files.ts";

const clean = await read(townAs("csv", (rows) => csv(rows)));

const withHeader = (rename) => (rows) => csv([rows[0].map(rename), ...rows.slice(1)]);
const withCells = (change, options) => (rows) =>
  csv([rows[0], ...rows.slice(1).map((row) => row.map((cell, i) => change(cell, rows[0][i])))], options);
const withText = (change) => withCells((cell) => (typeof cell === "string" ? change(cell) : cell));
const withEmptyAs = (word) =>
  withCells(
    (cell, column) =>
      cell ?? (/^(lat|lon|rating|likes|size|count|time|polarity)$/.test(column) ? word : null),
  );
const decimalComma = (cell) => (typeof cell === "number" ? String(cell).replace(".", ",") : cell);
const SYNONYMS = { lat: "Latitude", lon: "lng", rating: "stars", time: "timestamp", user_id: "user" };

test("the clean files give what they say", () => {
  expect(clean.problems).toEqual([]);
  expect(clean.notes).toBe("");
  expect(clean.places.map(({ id }) => id)).toEqual(["007", "7", "p1"]);
  expect(clean.places[2]).toEqual({
    ...emptyPlace("p1"),
    name: "Café Noir, Old Town",
    lat: 40.6264,
    lon: 22.9484,
    categories: ["cafe", "bar"],
    rating: 8.5,
    likes: 1250,
    closed: false,
  });
  expect(clean.lists).toEqual([
    { id: "l1", placeIds: ["p1", "007"], ownerId: "u1", size: 20, collaborative: true },
    { id: "l2", placeIds: ["7"], ownerId: null, size: null, collaborative: false },
  ]);
  const time = Date.UTC(2024, 2, 25, 18, 30);
  expect(clean.users[0]).toEqual({
    id: "u1",
    home: { county: "Kings", city: "New York", state: "NY", country: "US" },
    ratings: new Map([["p1", 4.5]]),
    visits: new Map([
      ["p1", { times: [time], untimed: 0 }],
      ["007", { times: [], untimed: 3 }],
    ]),
    tips: [{ placeId: "p1", text: 'Great coffee;\n\n"friendly" staff', time, polarity: 0.5, judgedWords: 2 }],
    dismissed: [],
    friends: ["u2", "u3"],
  });
  expect(clean.users[2]).toMatchObject({ home: { country: "NA" }, friends: ["u1"] });
});

const FORMS = {
  "semicolons and decimal commas": ["csv", withCells(decimalComma, { delimiter: ";" })],
  "quoted decimal commas": ["csv", withCells(decimalComma)],
  tabs: ["tsv", (rows) => csv(rows, { delimiter: "\t" })],
  "tabs in a .csv": ["csv", (rows) => csv(rows, { delimiter: "\t" })],
  bars: ["txt", (rows) => csv(rows, { delimiter: "|" })],
  "a byte order mark": ["csv", (rows) => `\ufeff${csv(rows, { quoted: true })}`],
  CRLF: ["csv", (rows) => csv(rows).replaceAll("\n", "\r\n")],
  CR: ["csv", (rows) => csv(rows).replaceAll("\n", "\r")],
  "no last line end": ["CSV", (rows) => csv(rows).trimEnd()],
  "Excel's sep= line": ["csv", (rows) => `sep=;\n${csv(rows, { delimiter: ";" })}`],
  "title rows": ["csv", (rows, table) => `${table}\n"Exported, by us",2024\n,,\n\n${csv(rows)}`],
  "blank rows": ["csv", (rows) => rows.map((row) => `${csv([row])}\n  \n,,\n`).join("")],
  "dashes below the header": ["csv", ([head, ...rows]) => csv([head, head.map(() => "---"), ...rows])],
  "a repeated header": ["csv", ([head, ...rows]) => rows.map((row) => `\ufeff${csv([head, row])}`).join("")],
  "a header repeated in another case": [
    "csv",
    ([head, first, ...rows]) => csv([head, first, head.map((name) => name.toUpperCase()), ...rows]),
  ],
  "trailing separators": ["csv", (rows) => csv(rows.map((row) => [...row, null, null]))],
  "trailing separators below the header": [
    "csv",
    withCells((cell) => cell, { record_delimiter: ",\n", quoted_match: /\n/ }),
  ],
  "spaces after separators": ["csv", (rows) => csv(rows, { delimiter: ", ", quoted_match: /,/ })],
  "reversed columns": ["csv", (rows) => csv(rows.map((row) => row.toReversed()))],
  "an index and an extra column": ["csv", (rows) => csv(rows.map((row, i) => [i || null, ...row, "extra"]))],
  "headings as words": ["csv", withHeader((name) => ` ${name.replace("_", " ").toUpperCase()} `)],
  "headings in camel case": ["csv", withHeader((name) => name.replace("_id", "Id"))],
  synonyms: ["csv", withHeader((name) => ({ ...SYNONYMS, place_id: "venue_id" })[name] ?? name)],
  "poi for place_id": ["csv", withHeader((name) => name.replace("place_id", "poi"))],
  "item_id for place_id": ["csv", withHeader((name) => name.replace("place", "item"))],
  None: ["csv", withEmptyAs("None")],
  NULL: ["csv", withEmptyAs("NULL")],
  "N/A": ["csv", withEmptyAs("N/A")],
  "whole numbers with a point": [
    "csv",
    withCells((cell) => (Number.isInteger(cell) ? cell.toFixed(1) : cell)),
  ],
  "flags as words": [
    "csv",
    withCells((cell) => (typeof cell === "boolean" ? (cell ? "Yes" : "FALSCH") : cell)),
  ],
  "split accents": ["csv", withText((text) => text.normalize("NFD"))],
  "no-break spaces": ["csv", withText((text) => text.replaceAll(" ", "\u00a0"))],
  'ids as ="007"': [
    "csv",
    withCells((cell, column) => (cell && column.endsWith("_id") ? `="${cell}"` : cell)),
  ],
  "JSON Lines": ["jsonl", (rows) => jsonLines(recordsOf(rows))],
  "JSON Lines with a mark, CRLF and blank lines": [
    "ndjson",
    (rows) => `\ufeff${jsonLines(recordsOf(rows)).replaceAll("\n", "\r\n\r\n")}`,
  ],
  "JSON Lines in a .json": ["json", (rows) => jsonLines(recordsOf(rows))],
  "a JSON array": ["json", (rows) => JSON.stringify(recordsOf(rows))],
  "a JSON array in a .jsonl": ["jsonl", (rows) => JSON.stringify(recordsOf(rows), null, 2)],
  "wrapped JSON": ["json", (rows, table) => JSON.stringify({ n: 3, [table]: recordsOf(rows) }, null, 2)],
  "JSON wrapped under a table's other name": [
    "json",
    (rows, table) =>
      JSON.stringify({ [{ places: "venues", visits: "check_ins" }[table] ?? table]: recordsOf(rows) }),
  ],
  "JSON with numbers as text": [
    "json",
    (rows) => JSON.stringify(recordsOf(rows), (_, value) => (typeof value === "number" ? `${value}` : value)),
  ],
};

test.for(Object.keys(FORMS))("all seven tables read the same with %s", async (form) => {
  for (const chunkBytes of [1, 65_536]) {
    const { facts, problems, report } = await read(townAs(...FORMS[form]), { chunkBytes });
    expect(problems).toEqual([]);
    expect(facts).toEqual(clean.facts);
    expect(report.tables).toEqual(clean.report.tables);
  }
});

test("Excel's Unicode text asks for its encoding, and then reads the same", async () => {
  const unicode = (mark) =>
    townAs("txt", (rows) => Buffer.from(mark + csv(rows, { delimiter: "\t" }), "utf16le"));
  await expect(read(unicode("\ufeff"))).rejects.toThrow(/--encoding.*utf-16le/);
  await expect(read({ "friends.txt": unicode("")["friends.txt"] })).rejects.toThrow(/--encoding.*utf-16le/);
  expect((await read(unicode("\ufeff"), { encoding: "utf-16le", chunkBytes: 3 })).facts).toEqual(clean.facts);
});

test("a legacy encoding is never guessed", async () => {
  const files = { "places.csv": Buffer.from("place_id,name\n1,Caf\xe9 d\x92or\n", "latin1") };
  await expect(read(files)).rejects.toThrow(/places.csv: is not valid utf-8.*--encoding/);
  await expect(read(files, { encoding: "klingon" })).rejects.toThrow(/"klingon" is unknown/);
  expect((await read(files, { encoding: "latin1" })).places[0].name).toBe("Café d’or");
});

test.for([",", "\t", ";"])("a bare quote in a name is text, with %j between cells", async (delimiter) => {
  const names = ['12" Pizza', '"Best" Grill', 'The "Den"', '"Open end', "Plain", 'A "b" c'];
  const text = [["place_id", "rating", "name", "likes"], ...names.map((name, i) => [i, "", name, i])]
    .map((row) => row.join(delimiter))
    .join("\n");
  const { places } = await read({ "places.csv": text });
  expect(places.map(({ name, likes }) => [name, likes])).toEqual(names.map((name, i) => [name, i]));
});

test.for([",", "\t", ";"])("quotes in two names swallow no row, with %j between cells", async (delimiter) => {
  const text = 'id,name,likes\n1,"One,1\n2,Two,2\n3,Three",3\n'.replaceAll(",", delimiter);
  const { places } = await read({ "places.csv": text });
  expect(places.map(({ name }) => name)).toEqual(['"One', "Two", 'Three"']);
});

test("any text that a CSV library writes is read back, however the bytes arrive", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "😀", " ", ",", ";", "\t", "|", '"', "\n") });
  const delimiter = fc.constantFrom(",", ";", "\t");
  const property = fc.asyncProperty(
    fc.array(text),
    delimiter,
    fc.integer({ min: 1, max: 40 }),
    async (texts, delimiter, chunkBytes) => {
      // A name whose every line would make a whole row can't be told from several rows.
      const linesOf = (name) => `p${delimiter}${delimiter}${name}${delimiter}0`.split("\n").filter(Boolean);
      const isRows = (name) => linesOf(name).every((line) => line.split(delimiter).length >= 4);
      fc.pre(!texts.some((name) => name.includes("\n") && isRows(name)));
      const rows = texts.map((name, i) => [`p${i}`, null, name, i]);
      const file = csv([["place_id", "rating", "name", "likes"], ...rows], { delimiter });
      const { places, problems } = await read({ "places.csv": file }, { chunkBytes });
      expect(problems).toEqual([]);
      const names = places.toSorted((a, b) => a.likes - b.likes).map(({ name }) => name ?? "");
      expect(names).toEqual(texts.map((name) => name.trim()));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a quoted name may have a line break and a comma", async () => {
  const { places } = await read({ "places.csv": 'id,name\n1,"Den\nBar, Grill"\n' });
  expect(places).toMatchObject([{ name: "Den\nBar, Grill" }]);
});

test("a tip stays one row, though each of its lines has a row's commas", async () => {
  const { users } = await read({ "tips.csv": 'user,poi,text\nu,p,"Go\ngood,cheap,fast"\n' }, anyPlace);
  expect(users).toMatchObject([{ tips: [{ text: "Go\ngood,cheap,fast" }] }]);
});

test.for([
  ["id,Venue\n1,Den\n", "Den"],
  ["Place,place_id\nDen,1\n", "Den"],
  ["id,poi,title\n1,x,Den\n", "Den"],
  ["poi\n1\n", null],
])("beside an id, a place's column holds its name: %j", async ([text, name]) => {
  expect((await read({ "places.csv": text })).places).toMatchObject([{ id: "1", name }]);
});

test("a tip of a thousand lines is one row, and later rows keep their line numbers", async () => {
  const text = Array(1000).fill("ok").join("\n");
  const file = `user_id,place_id,text\nu,p,"${text}"\nu,,x\n`;
  const { users, problems } = await read({ "tips.csv": file }, { ...anyPlace, chunkBytes: 500 });
  expect(users[0].tips[0].text).toBe(text);
  expect(problems).toEqual(["tips.csv, line 1002: place_id is missing"]);
});

test.for([
  ["no header", "a;b\nb;c\n"],
  ["a sep= line", "sep=;\na;b\nb;c\n"],
  ["a header all the same", "user;pal\na;b\nb;c\n"],
  ["a title and a header", "Friends;\n\nuser_id;friend_id\na;b\nb;c\n"],
])("--columns reads a file with %s", async ([, text]) => {
  const { users } = await read({ "edges.dat": text }, { as: "friends", columns: ["user_id", "friend_id"] });
  expect(users.map(({ id, friends }) => `${id}:${friends}`)).toEqual(["a:b", "b:a,c", "c:b"]);
});

test("--columns passes over a column, and keeps a first row that only resembles a header", async () => {
  const options = { as: "places", columns: ["place_id", "-", "name"] };
  expect((await read({ a: "1,skip,Spot\n" }, options)).places).toMatchObject([{ id: "1", name: "Spot" }]);
  const words = await read({ a: "tower,Place\n" }, { as: "places", columns: ["place_id", "name"] });
  expect(words.places).toMatchObject([{ id: "tower", name: "Place" }]);
  const numbered = await read(
    { a: "user1,user2\nuser3,user4\n" },
    { as: "friends", columns: ["user", "friend"] },
  );
  expect(numbered.users.map(({ id }) => id)).toEqual(["user1", "user2", "user3", "user4"]);
});

test.for([
  ["id,list_name,place_id\n1,Views,a\n2,Views,b\n3,Food,c\n", ["Food:c", "Views:a,b"]],
  ["ID,List Title,place_id\n1,Views,a\n2,Food,b\n1,Food,c\n", ["Food:b,c", "Views:a"]],
  ["id,list_name,place_id\n1,Views,a\n1,Views,b\n2,Views,c\n", ["1:a,b", "2:c"]],
  ["id,user_id,list_name,place_id\n1,u,Best,a\n2,u,Best,b\n3,v,Best,c\n", ["u/Best:a,b", "v/Best:c"]],
  ["id,list_id,place_id\n1,7,a\n2,7,b\n", ["7:a,b"]],
  ["id,place_id\n1,a\n2,b\n1,c\n", ["1:a,c", "2:b"]],
])("a row's number is never its list's id: %j", async ([text, expected]) => {
  const { lists } = await read({ "lists.csv": text }, anyPlace);
  expect(lists.map(({ id, placeIds }) => `${id}:${placeIds}`)).toEqual(expected);
});

test("numbered rows that name no list are refused", async () => {
  const files = { "lists.csv": "id,user_id,place_id\n1,ann,a\n2,ann,b\n" };
  await expect(read(files, anyPlace)).rejects.toThrow(/numbers the rows.*list_id/);
});

test("a typed header is no row, and a foreign one gets a note, or is read through --map", async () => {
  const columns = ["place_id", "name"];
  const typed = await read(
    { "a.item": "item_id:token\tname:token_seq\np1\tKeg\n" },
    { as: "places", columns },
  );
  expect(typed.places).toMatchObject([{ id: "p1" }]);
  const foreign = { "places.csv": "Nummer,Benaming\np1,Keg\n" };
  expect((await read(foreign, { columns })).notes).toMatch(/line 1 was read as data.*--map/);
  expect((await read(foreign, { map: { place_id: "Nummer", name: "Benaming" } })).places).toMatchObject([
    { id: "p1", name: "Keg" },
  ]);
});
